//! A crowd simulator and viewer that opens Menge's files unchanged.
//!
//! To embed it, build a [`Scene`] or open a file as a [`Simulation`]. The crate `throng-engine` has the same API without the viewer
//! and the command line.
//!
//! To add to the program itself, fill a [`Registry`] and hand that to [`run`]:
//!
//! ```no_run
//! struct Clock;
//!
//! impl throng::Context for Clock {
//!     fn draw_ui(&mut self, pass: &mut throng::Pass) {
//!         let text = format!("{:.0} s", pass.frame().time());
//!         pass.canvas().write_text(&text, throng::glam::dvec3(20.0, 120.0, 0.0));
//!     }
//! }
//!
//! let mut registry = throng::Registry::new();
//! registry.add_context(|| Clock);
//! throng::run(registry);
//! ```

#![warn(missing_docs)]
// Without the viewer, nothing looks at drawings or inspections.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports))]

mod cli;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "viewer")]
mod render;
#[cfg(feature = "viewer")]
mod viewer;

pub use cli::{run, run_hosted};
pub use throng_engine::{AgentFrame, AgentId, Frame, PluginError, Registry, glam, plugin};
pub use throng_engine::{Align, Anchor, Blend, Body, Canvas, Color, Primitive, Scope, Vertices};
pub use throng_engine::{
    AreaResults, BusiestPeriod, ExitResults, LineResults, MeasurementResults, Scale, TimeStatistics,
};
pub use throng_engine::{Avoidance, CommandError, Destination, Diagnostic, Drive, NewAgent, Severity};
pub use throng_engine::{Batch, Change, History, HistoryWriter, ReadOptions, Sample, Trajectories, Vector};
pub use throng_engine::{Context, Input, InputEvent, Pass, Selection};
pub use throng_engine::{CrowdSummary, EndReason, FacilityFigures, Flows, RemainingAgents, StuckAgent, Summary};
pub use throng_engine::{Echo, Lidar, Object, Sighting, rvo2};
pub use throng_engine::{Element, Error, Event, Group, Options, Scene, Simulation, Snapshot};

/// The programs in the manual are compiled and run as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct Manual;
