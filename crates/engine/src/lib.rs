//! Opens, runs and measures simulations, with no window and no command line.

#![warn(missing_docs)]

mod api;
mod json;
#[doc(hidden)]
pub mod measure;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod replay;
#[doc(hidden)]
pub mod run;
#[doc(hidden)]
pub mod study;

pub use api::{Batch, History, HistoryWriter, ReadOptions, Sample, Trajectories};
pub use api::{Element, Error, Event, Group, Options, Scene, Simulation, Snapshot};
pub use glam;
pub use measure::{AreaResults, BusiestPeriod, ExitResults, LineResults, MeasurementResults, TimeStatistics};
pub use project::{PluginError, Registry};
pub use study::{CrowdSummary, EndReason, FacilityFigures, RemainingAgents, StuckAgent, Summary};
pub use throng_core::draw::{Align, Anchor, Blend, Body, Canvas, Color, Primitive, Scope, Vertices};
pub use throng_core::draw::{Context, Input, InputEvent, Pass, Selection};
pub use throng_core::frame::Scale;
pub use throng_core::frame::{AgentFrame, AgentId, Frame, Vector};
pub use throng_core::frame::{Avoidance, Change, CommandError, Destination, Drive, NewAgent};
pub use throng_core::input::{Diagnostic, Severity};
pub use throng_core::sim::{Echo, Flows, Lidar, Object, Sighting};
pub use throng_crowd::{plugin, rvo2};
