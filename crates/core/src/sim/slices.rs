//! Describes the results of a fire model, as horizontal slices that are read one frame at a time.

use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    /// The extinction coefficient is in 1/m.
    Extinction,
    /// Carbon monoxide is in parts per million.
    CarbonMonoxide,
    /// Carbon dioxide and oxygen are in percent by volume.
    CarbonDioxide,
    Oxygen,
}

/// A slice gives one hazard on a horizontal grid of cells. Lengths are in metres.
pub struct Slice {
    pub hazard: Hazard,
    pub height: f64,
    /// The cells lie between these increasing coordinates, along x and along y.
    pub edges: [Vec<f64>; 2],
    /// Each frame has a time in seconds. There is at least one, and the times never fall.
    pub times: Vec<f64>,
    pub read: Box<FrameReader>,
}

/// A frame reader returns the cells of the frame with this index, with x running fastest.
pub type FrameReader = dyn Fn(usize) -> io::Result<Vec<f32>> + Send + Sync;
