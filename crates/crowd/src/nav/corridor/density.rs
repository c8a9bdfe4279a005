//! This module estimates how crowded each region of the map is, and what that adds to the cost of its legs.
//!
//! Delays follow van Toll, Cook and Geraerts (2012), and effort follows Guy and others (2010).

use super::path::QUEUE_LENGTH;
use super::{CorridorMap, Leg};
use glam::Vec2;

/// Head counts are smoothed over this many seconds.
const COUNT_MEMORY: f64 = 1.0;
/// Velocities are smoothed over this many seconds.
const VELOCITY_MEMORY: f64 = 2.0;
/// This walking speed, in metres per second, converts seconds of waiting into metres of walking.
pub(crate) const FREE_SPEED: f32 = 1.4;
/// The specific flow through a bottleneck is this many persons per metre and second.
const SPECIFIC_FLOW: f32 = 1.3;

/// A congestion cost is what crowds add to one leg, in metres of free walking.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CongestionCost {
    pub delay: f32,
    /// Each person in the `queue` at the end of the leg adds this cost.
    pub wait: f32,
    pub queue: f32,
    /// The fixed cost counts in full, whatever the delay weight and however far away the leg is.
    pub fixed: f32,
}

impl CongestionCost {
    /// Returns the metres that crowds add for someone who joins the back of the queue.
    pub fn by_crowds(self) -> f32 {
        self.delay + self.wait * self.queue
    }

    /// Returns the cost of a share of the crowd.
    pub(super) fn scaled(self, share: f32) -> Self {
        Self { delay: self.delay * share, queue: self.queue * share, ..self }
    }
}

/// A speed law says how walking speed falls with density.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SpeedLaw {
    /// Speed falls in proportion to the fraction of the ground that bodies cover.
    Linear,
    /// Speed follows Weidmann's fundamental diagram.
    Weidmann,
}

impl SpeedLaw {
    /// Returns the speed at this density, as a fraction of the free speed.
    fn speed(self, covered: f32, per_square_metre: f32) -> f32 {
        match self {
            Self::Linear => 1.0 - covered,
            Self::Weidmann => 1.0 - libm::expf(-1.913 * (1.0 / per_square_metre - 1.0 / 5.4)),
        }
        .max(0.05)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cost {
    Time(SpeedLaw),
    /// The cost is the effort of a walker whose least tiring speed is this many centimetres per second.
    Effort(u16),
}

/// An occupant is one agent as the density estimate counts it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Occupant {
    pub stretch: u32,
    pub radius: f32,
    /// The velocity is `None` if the agent is resting.
    pub velocity: Option<Vec2>,
    /// This is the direction in which the agent wants to walk, or zero. Unlike the velocity, it holds in a jam.
    pub heading: Vec2,
    /// A queueing agent has the leg into the bottleneck ahead of it, and how much it is held up, from 0 to 1.
    pub queueing: Option<(Leg, f32)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Load {
    heads: f32,
    /// Bodies cover this many square metres of the region.
    covered: f32,
    /// The region has had walkers for this fraction of the time.
    busy: f32,
    /// The flow is the walkers' mean velocity along the region, with zero for the time without walkers.
    flow: f32,
    /// This many people head towards the region's end 0 and its end 1. Each counts by the cosine of their heading.
    heading_to: [f32; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Loads {
    regions: Vec<Load>,
    /// Each leg has this many people queueing at its end.
    queues: Vec<f32>,
}

impl Loads {
    /// Blends a new count into the one from `elapsed` seconds ago. Default loads have no history, and fit any map.
    pub fn after(&self, map: &CorridorMap, elapsed: f64, occupants: impl Iterator<Item = Occupant>) -> Self {
        let mut regions = vec![Load::default(); map.graph.region_areas.len()];
        let mut queues = vec![0.0; map.graph.heads.len()];
        let mut approaching = vec![0.0; map.graph.heads.len()];
        for Occupant { stretch, radius, velocity, heading, queueing } in occupants {
            let region = map.graph.regions[Leg::towards(stretch, 1).index()];
            let ends = map.stretch(stretch).ends;
            let along = (ends[region.end()] - ends[1 - region.end()]).as_vec2().normalize_or_zero();
            let load = &mut regions[region.stretch() as usize];
            load.heads += 1.0;
            load.covered += std::f32::consts::PI * radius * radius;
            load.heading_to[usize::from(heading.dot(along) > 0.0)] += heading.dot(along).abs();
            if let Some(velocity) = velocity {
                load.busy += 1.0;
                load.flow += velocity.dot(along);
            }
            if let Some((leg, share)) = queueing {
                queues[leg.index()] += share;
                approaching[leg.index()] += 1.0;
            }
        }
        // Those who are about to join a queue count already, or a whole stream would follow them before the queue showed.
        for (index, &count) in approaching.iter().enumerate().filter(|&(_, &count)| count > 1.0) {
            let clearance = map.stretch(index as u32 / 2).clearances[index % 2] as f32;
            let passing = SPECIFIC_FLOW * 2.0 * clearance * (QUEUE_LENGTH as f32 + clearance) / FREE_SPEED;
            queues[index] = f32::max(queues[index], count - passing);
        }
        for load in &mut regions {
            // A lone walker is not counted, because it may be the agent that is planning.
            (load.busy, load.flow) = if load.busy > 1.0 { (1.0, load.flow / load.busy) } else { (0.0, 0.0) };
        }
        let [of_counts, of_velocities] = [COUNT_MEMORY, VELOCITY_MEMORY].map(|time| libm::exp(-elapsed / time) as f32);
        let blend = |new: &mut f32, old: f32, kept: f32| *new += (old - *new) * kept;
        for (new, old) in regions.iter_mut().zip(&self.regions) {
            blend(&mut new.heads, old.heads, of_counts);
            blend(&mut new.covered, old.covered, of_counts);
            blend(&mut new.heading_to[0], old.heading_to[0], of_counts);
            blend(&mut new.heading_to[1], old.heading_to[1], of_counts);
            blend(&mut new.busy, old.busy, of_velocities);
            blend(&mut new.flow, old.flow, of_velocities);
        }
        queues.iter_mut().zip(&self.queues).for_each(|(new, &old)| blend(new, old, of_counts));
        Self { regions, queues }
    }

    /// Returns the congestion cost of each leg, indexed by leg.
    pub fn congestion_costs(&self, map: &CorridorMap, cost: Cost) -> Vec<CongestionCost> {
        let congestion_cost = |leg: Leg| {
            let stretch = map.stretch(leg.stretch());
            let region = map.graph.regions[leg.index()];
            let load = self.regions.get(region.stretch() as usize).copied().unwrap_or_default();
            let (slowness, waiting) = match cost {
                Cost::Time(_) if load.heads <= 1.0 => (1.0, 1.0),
                Cost::Time(law) => {
                    // The agent that is planning is left out of the density, and oncoming people count twice.
                    let oncoming = (load.heading_to[1 - region.end()] - 1.0).max(0.0);
                    let others = load.heads - 1.0 + oncoming;
                    let area = map.graph.region_areas[region.stretch() as usize] as f32;
                    (1.0 / law.speed(load.covered * others / load.heads / area, others / area), 1.0)
                }
                Cost::Effort(best) => {
                    let best = f32::from(best) / 100.0;
                    let flow = if region.end() == 1 { load.flow } else { -load.flow };
                    // Standing takes half the power of walking at the best speed.
                    (effort(best * (1.0 - load.busy) + flow, best), 0.5)
                }
            };
            CongestionCost {
                delay: stretch.length as f32 * (slowness - 1.0),
                wait: waiting * FREE_SPEED / (SPECIFIC_FLOW * 2.0 * stretch.clearances[leg.end()].max(0.1) as f32),
                queue: self.queues.get(leg.index()).map_or(0.0, |queue| (queue - 1.0).max(0.0)),
                fixed: 0.0,
            }
        };
        (0..map.entries.len() as u32)
            .flat_map(|stretch| [0, 1].map(|end| congestion_cost(Leg::towards(stretch, end))))
            .collect()
    }
}

/// Returns the energy per metre at `speed`, divided by that at the `best` speed.
pub(super) fn effort(speed: f32, best: f32) -> f32 {
    let speed = speed.max(0.1).min(best);
    (best / speed + speed / best) / 2.0
}
