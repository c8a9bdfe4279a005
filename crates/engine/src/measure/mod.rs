//! Measures crowds from their frames alone, so that live, recorded and real crowds are measured alike.

mod area;
mod busiest;
mod density;
mod departures;
mod evacuation;
mod floors;
mod hydraulic;
mod journey;
mod line;
mod observation;
mod passes;
mod playback;
mod quality;
mod queues;
mod results;
mod survey;
mod tables;
mod trace;
mod voronoi;

pub use density::{CONGESTED_DENSITY, DensityGrid, DensityMap, DensityStatistic, Floors};
pub use evacuation::{EvacuationMonitor, EvacuationRecord};
pub(crate) use evacuation::{Group, Plan};
pub(crate) use floors::STATURES;
pub use floors::{Coverage, Overlap, has_elevations, ignore_heights};
pub use journey::Journey;
pub use observation::WAITING_SPEED;
pub use playback::Playback;
pub use quality::{Quality, QualityMonitor};
pub(crate) use queues::QUEUE_SPEED;
pub use results::{AreaResults, BusiestPeriod, ExitResults, LineResults, MeasurementResults, TimeStatistics};
pub use survey::{FrameMeasurements, Survey};
pub use tables::Tables;
pub use trace::{Column, Quantity, Trace};

#[cfg(test)]
mod tests;
