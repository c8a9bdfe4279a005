//! Reads and writes other programs' files: trajectories, drawings, building models, results of fire models and records of vehicles.
//!
//! This crate is internal. Programs should depend on `throng` or `throng-engine`.

mod drawing;
mod dxf;
mod fds;
mod ifc;
pub mod record;
mod table;
mod tracks;
mod units;
mod vehicles;
mod wkt;

pub use drawing::{Drawing, Figure, Selection};
pub use fds::read_slices;
pub use ifc::{Building, Doorway, Flight, Level, Room};
pub use tracks::{
    Body, Columns, Heights, Hints, LayerPart, Presence, Purpose, Sample, Status, StatusChange, TrackInfo, Tracks,
    TracksByFrame, TrajectoryReader, read_walks,
};
pub use units::Quantity;
pub use vehicles::{Passage, Unplaced, Vehicle, Vehicles};
pub use wkt::read_wkt;
