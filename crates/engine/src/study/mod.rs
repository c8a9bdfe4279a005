//! Compares, sweeps and summarises the runs of a scene.

mod compare;
mod error;
mod facilities;
mod html;
mod jobs;
mod page;
mod percentile;
mod program;
mod report;
mod summary;
mod sweep;
mod table;
mod trails;

pub use compare::Comparison;
pub use error::{ArgumentError, ReadError, StudyError};
pub use facilities::FacilityFigures;
pub use program::Host;
pub use report::{EvacuationReport, Overview, Report, Variant, VariantRun};
pub use summary::{CrowdSummary, EndReason, RemainingAgents, StuckAgent, Summary};
pub(crate) use sweep::digest_of;
pub use sweep::{Factor, Scheduler, Shard, Sweep};
