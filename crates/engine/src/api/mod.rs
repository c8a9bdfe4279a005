//! The API for programs that embed throng: open or build a scene, step it, read it and change it.

mod batch;
mod changing;
mod element;
mod error;
mod events;
mod history;
mod journal;
mod measuring;
mod options;
mod origin;
mod reading;
mod repetition;
mod scene;
mod simulation;
mod trajectories;

pub use batch::Batch;
pub use element::Element;
pub use error::Error;
pub use events::Event;
pub use history::{History, HistoryWriter};
pub use options::Options;
pub use scene::{Group, Scene};
pub use simulation::{Simulation, Snapshot};
pub use trajectories::{ReadOptions, Sample, Trajectories};

#[cfg(test)]
mod tests;
