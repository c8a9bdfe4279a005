//! Every colour of the viewer. Panels are charcoal with one muted accent; saturated colour is kept for data.

use super::Color;

pub(crate) const BACKGROUND: Color = Color::hex(0x14171c);
pub(crate) const PANEL: Color = Color::hex(0x1c2027);
pub(crate) const RAISED: Color = Color::hex(0x292e37);
pub(crate) const HOVERED: Color = Color::hex(0x363d49);
pub(crate) const BORDER: Color = Color::hex(0x2c323c);
pub(crate) const TEXT: Color = Color::hex(0xdde1e8);
pub(crate) const FAINT_TEXT: Color = Color::hex(0x8c95a4);
pub(crate) const ACCENT: Color = Color::hex(0x4a7cbd);
pub(crate) const WARNING: Color = Color::hex(0xf0b558);
pub(crate) const ERROR: Color = Color::hex(0xff6b6b);

pub(crate) const GRID: Color = Color::hex(0x8fa3c4);
pub(crate) const FLOOR: Color = Color::hex(0x2b323e);
pub(crate) const LOW_GROUND: Color = Color::hex(0x33423c);
pub(crate) const HIGH_GROUND: Color = Color::hex(0x8a8571);
pub(crate) const WALL_TOP: Color = Color::hex(0x3c4452);
pub(crate) const WALL_SIDE: Color = Color::hex(0x535d6f);
pub(crate) const WALL_EDGE: Color = Color::hex(0x98a3b5);
pub(crate) const GOAL: Color = Color::hex(0x58c49a);
pub(crate) const LOOSE_WALL: Color = Color::hex(0xa8763e);
pub(crate) const SOURCE: Color = Color::hex(0x6f9fe8);
pub(crate) const GAUGE: Color = Color::hex(0xe8d27a);
pub(crate) const STROKE: Color = Color::hex(0x5fe3f0);
/// Levels of service, from A to F.
pub(crate) const SERVICE: [Color; 6] = [
    Color::hex(0x3d6fd1),
    Color::hex(0x35b8d4),
    Color::hex(0x4fc46a),
    Color::hex(0xeadb4a),
    Color::hex(0xf2933a),
    Color::hex(0xe8433f),
];
pub(crate) const AXES: [Color; 3] = [Color::hex(0xf05555), Color::hex(0x62d26a), Color::hex(0x5b8dff)];

pub(crate) const SELECTED: Color = Color::WHITE;
pub(crate) const OWN_GOAL: Color = Color::hex(0xf06bd8);
pub(crate) const PATH: Color = Color::hex(0xffd95a);
pub(crate) const NETWORK: Color = Color::hex(0x5d8fd8);
pub(crate) const TARGET: Color = Color::hex(0x5fe3f0);
pub(crate) const SPAN: Color = Color::hex(0x7be08a);
pub(crate) const VELOCITY: Color = Color::hex(0xff9a3d);
pub(crate) const PREFERRED: Color = Color::hex(0xb79bff);
pub(crate) const NEIGHBOUR: Color = Color::hex(0xa9c7e8);
pub(crate) const RANGE: Color = Color::hex(0xf2a1c0);
pub(crate) const FORBIDDEN: Color = Color::hex(0xff6464);
pub(crate) const PERMITTED: Color = Color::hex(0x7be08a);

/// The first six keep the hues that Menge gives to classes.
const CATEGORIES: [u32; 12] = [
    0xf2705f, 0x5aa2f5, 0x5fcf80, 0xf2c14e, 0x4fd6d6, 0xd884e8, 0xf59a52, 0x9a92ff, 0xb4d455, 0xf58fb4, 0xc2a383,
    0xa9c0d4,
];
const RAMP: [u32; 5] = [0x6a4fd0, 0x4a86e0, 0x35bfb0, 0x8fdc5c, 0xfdea45];

pub(crate) fn category(index: u32) -> Color {
    Color::hex(CATEGORIES[index as usize % CATEGORIES.len()])
}

/// For a quantity from 0 to 1. Lightness rises with it, so it reads without colour too.
pub(crate) fn ramp(value: f32) -> Color {
    let position = value.clamp(0.0, 1.0) * (RAMP.len() - 1) as f32;
    let stop = (position as usize).min(RAMP.len() - 2);
    Color::hex(RAMP[stop]).mix(Color::hex(RAMP[stop + 1]), position - stop as f32)
}
