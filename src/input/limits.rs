//! Input past these limits is refused before anything large is allocated.
//!
//! A fuzzer meets lower ones, or it would spend its time on inputs that are only large.

pub(crate) const FILE_BYTES: u64 = 1 << 30;
pub(crate) const NESTING: usize = 64;
pub(crate) const ATTRIBUTES: usize = 256;
pub(crate) const AGENTS: u64 = if cfg!(fuzzing) { 2000 } else { 10_000_000 };
/// Cells of a vector field, and pixels of an image.
pub(crate) const GRID_CELLS: u64 = if cfg!(fuzzing) { 1 << 18 } else { 1 << 26 };
/// Any count in the header of a roadmap, mesh or formation.
pub(crate) const RESOURCE_ITEMS: u64 = 50_000_000;
pub(crate) const SUB_STEPS: u32 = if cfg!(fuzzing) { 20 } else { 10_000 };
/// In seconds.
pub(crate) const TIME_STEPS: std::ops::RangeInclusive<f64> = 1e-6..=1e6;
/// Frames per second.
pub(crate) const FRAME_RATES: std::ops::RangeInclusive<f64> = 1e-6..=1e6;
/// From the first frame of a recording to its last.
pub(crate) const FRAMES: u64 = 100_000_000;
/// Of the walls of a drawing.
pub(crate) const CORNERS: usize = 100_000;
/// Of a file in the editor.
pub(crate) const EDITED_BYTES: usize = 16 << 20;
