//! Records what an evacuation report needs of one run.

use super::departures::{Departures, Person};
use super::hydraulic::HandCalculation;
use super::queues::{Queue, QueueMonitor};
use super::{DensityMap, DensityStatistic, ExitResults};
use crate::run::{Observer, StepState};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use throng_core::geom::rounded;
use throng_core::input::Diagnostic;
use throng_core::sim::{Clock, Egress, PassageKind, Simulation};

/// A curve keeps at most this many points.
const MOST_POINTS: usize = 150;
/// A map leaves out the places that never had this many persons per square metre.
const LEAST_MAPPED: f32 = 1.0;

/// A record holds the figures of one evacuation. Its lists by storey run from the lowest up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct EvacuationRecord {
    pub(crate) storeys: Vec<Group>,
    pub(crate) exits: Vec<Group>,
    pub(crate) populations: Vec<Group>,
    /// Each storey has the number of people on it and on the stairs above it, once in `interval` seconds.
    pub(crate) remaining: Vec<Vec<u32>>,
    pub(crate) interval: f64,
    pub(crate) passages: Vec<PassageRecord>,
    /// Each storey lists its crowded squares as x, y, side, highest density, and seconds in congestion.
    pub(crate) maps: Vec<Vec<[f64; 5]>>,
    /// The plans are the same for every seed, so a sweep keeps them only with the first.
    pub(crate) plans: Vec<Plan>,
    pub(crate) hand: HandCalculation,
    pub(crate) warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Group {
    pub name: String,
    pub people: usize,
    pub out: ExitResults,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PassageRecord {
    pub name: String,
    pub kind: String,
    pub width: f64,
    pub capacity: f64,
    pub queue: Queue,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// Each of the storey's layers has the rings of its walkable area.
    pub floors: Vec<Vec<Vec<[f64; 2]>>>,
    /// Each passage has its index, and its line or the four corners of its flight.
    pub passages: Vec<(usize, Vec<[f64; 2]>)>,
}

/// This observer follows an evacuation. It must be created before the first step.
pub struct EvacuationMonitor {
    egress: Egress,
    /// Each layer belongs to the storey of this index.
    storey_of: Vec<usize>,
    steps_per_sample: u64,
    departures: Departures,
    queues: QueueMonitor,
    density: DensityMap,
    remaining: Vec<Vec<u32>>,
    warnings: Vec<String>,
}

/// Assigns each layer to a storey. A landing belongs to the storey from which the first flight leads to it.
fn storeys_of_layers(simulation: &dyn Simulation, egress: &Egress) -> Vec<usize> {
    let info = simulation.info();
    let mut storeys: Vec<Option<usize>> =
        info.layers.iter().map(|name| info.storeys.iter().position(|it| it.0 == *name)).collect();
    let flights = || {
        egress.passages.iter().filter_map(|it| Some([it.entrances.first()?.0, it.entrances.get(1)?.0].map(usize::from)))
    };
    while let Some([from, to]) =
        flights().chain(flights().map(|[a, b]| [b, a])).find(|&[a, b]| storeys[a].is_some() && storeys[b].is_none())
    {
        storeys[to] = storeys[from];
    }
    storeys.into_iter().map(Option::unwrap_or_default).collect()
}

fn pair(point: DVec2) -> [f64; 2] {
    point.to_array().map(|value| rounded(value, 1e2))
}

impl EvacuationMonitor {
    /// Returns `None` unless the scene has exits. `warnings` are those of loading it.
    pub fn new(simulation: &dyn Simulation, warnings: &[Diagnostic]) -> Option<Self> {
        let info = simulation.info();
        let departures = Departures::of(info).filter(|_| !info.exits.is_empty())?;
        let egress = simulation.egress()?;
        Some(Self {
            storey_of: storeys_of_layers(simulation, &egress),
            steps_per_sample: Clock::steps_in(1.0, info.time_step).max(1),
            departures,
            queues: QueueMonitor::new(&egress.passages, info.layers.len()),
            density: DensityMap::default(),
            remaining: vec![Vec::new(); info.storeys.len().max(1)],
            warnings: warnings.iter().map(|warning| warning.message.clone()).collect(),
            egress,
        })
    }

    pub fn finish(mut self, simulation: &dyn Simulation, with_plans: bool) -> EvacuationRecord {
        self.queues.finish(&simulation.frame());
        let info = simulation.info();
        let interval = self.steps_per_sample as f64 * info.time_step;
        let stride = self.remaining[0].len().div_ceil(MOST_POINTS).max(1);
        let storey_names: Vec<String> = (0..self.remaining.len())
            .map(|at| info.storeys.get(at).map_or("ground".into(), |it| it.0.clone()))
            .collect();
        let mut populations = info.populations.clone();
        populations.sort();
        populations.dedup();
        let population_of: Vec<usize> =
            info.populations.iter().map(|name| populations.partition_point(|other| other < name)).collect();
        let at_end = simulation.egress().unwrap_or_default().passages;
        let changed_doors =
            self.egress.passages.iter().zip(at_end).filter(|(first, last)| first.capacity != last.capacity).count();
        let stuck = simulation.stuck().into_iter().take(3).map(|stuck| format!("stuck: {stuck}"));
        EvacuationRecord {
            storeys: self.groups(&storey_names, |person| Some(self.storey_of[usize::from(person.origin)])),
            exits: self.groups(&info.exits, |person| Some(person.exit?.0 as usize)),
            populations: self.groups(&populations, |person| population_of.get(person.population as usize).copied()),
            remaining: self.remaining.iter().map(|curve| curve.iter().copied().step_by(stride).collect()).collect(),
            interval: interval * stride as f64,
            passages: self.passages(&info.layers, interval),
            maps: self.maps(),
            plans: if with_plans { self.plans(simulation) } else { Vec::new() },
            hand: HandCalculation { changed_doors, ..HandCalculation::of(&self.egress) },
            warnings: self.warnings.into_iter().chain(stuck).collect(),
        }
    }

    fn groups(&self, names: &[String], index_of: impl Fn(&Person) -> Option<usize>) -> Vec<Group> {
        let mut groups: Vec<Group> =
            names.iter().map(|name| Group { name: name.clone(), ..Group::default() }).collect();
        for (index, person) in self.departures.people.iter().filter_map(|person| Some((index_of(person)?, person))) {
            groups[index].people += 1;
            person.exit.into_iter().for_each(|(_, time)| groups[index].out.add(time));
        }
        groups
    }

    fn passages(&self, layers: &[String], interval: f64) -> Vec<PassageRecord> {
        let record = |(passage, queue): (&throng_core::sim::Passage, Queue)| {
            let kind = match passage.kind {
                PassageKind::Door => "door",
                PassageKind::Exit => "exit",
                PassageKind::Gates => "gates",
                PassageKind::Stairs => "stairs",
                PassageKind::Escalator => "escalator",
            };
            let (layer, line) = passage.entrances[0];
            let [x, y] = pair(line.at(0.5));
            let name = if passage.name.is_empty() {
                format!("{} at ({x}, {y})", layers[usize::from(layer)])
            } else {
                passage.name.clone()
            };
            PassageRecord { name, kind: kind.into(), width: passage.width, capacity: passage.capacity, queue }
        };
        self.egress.passages.iter().zip(self.queues.queues(interval)).map(record).collect()
    }

    /// Puts the statistics of all layers onto squares that are the same in every run, so that runs can be merged.
    fn maps(&self) -> Vec<Vec<[f64; 5]>> {
        let mut maps = vec![BTreeMap::<[i64; 3], [f32; 2]>::new(); self.remaining.len()];
        let grids = self
            .density
            .statistic(DensityStatistic::Maximum)
            .into_iter()
            .zip(self.density.statistic(DensityStatistic::CongestedTime));
        for (floor, (highest, congested)) in self.density.floors().zip(grids) {
            let map = &mut maps[if self.storey_of.len() > 1 { self.storey_of[floor] } else { floor }];
            let halves = (2.0 * highest.cell - 1e-6).ceil().max(1.0);
            for (node, density) in highest.nodes.iter().enumerate().filter(|(_, density)| density.x >= LEAST_MAPPED) {
                let [x, y] = ((highest.place(node) * 2.0 / halves).floor() * halves).as_i64vec2().to_array();
                let square = map.entry([x, y, halves as i64]).or_default();
                *square = [square[0].max(density.x), square[1].max(congested.nodes[node].x)];
            }
        }
        let square = |(place, [density, seconds]): ([i64; 3], [f32; 2])| {
            let [x, y, side] = place.map(|halves| halves as f64 / 2.0);
            [x, y, side, rounded(density.into(), 1e2), rounded(seconds.into(), 1e1)]
        };
        maps.into_iter().map(|map| map.into_iter().map(square).collect()).collect()
    }

    fn plans(&self, simulation: &dyn Simulation) -> Vec<Plan> {
        let mut plans = vec![Plan::default(); self.remaining.len()];
        for (layer, &storey) in self.storey_of.iter().enumerate() {
            let floor = simulation.walkable(layer as u8);
            plans[storey].floors.push(floor.rings().map(|ring| ring.iter().copied().map(pair).collect()).collect());
        }
        for (index, passage) in self.egress.passages.iter().enumerate() {
            let ends = passage
                .entrances
                .iter()
                .zip([false, true])
                .map(|(&(_, line), is_far)| if is_far { line.reversed() } else { line });
            let corners: Vec<[f64; 2]> = ends.flat_map(|line| [line.start, line.end]).map(pair).collect();
            let mut storeys: Vec<usize> =
                passage.entrances.iter().map(|it| self.storey_of[usize::from(it.0)]).collect();
            storeys.dedup();
            storeys.into_iter().for_each(|storey| plans[storey].passages.push((index, corners.clone())));
        }
        plans
    }
}

impl<E> Observer<E> for EvacuationMonitor {
    fn observe(&mut self, state: &StepState) -> Result<(), E> {
        let frame = state.frame();
        let sample =
            frame.step.is_multiple_of(self.steps_per_sample).then_some((frame.step / self.steps_per_sample) as u32);
        self.warnings.extend(state.warnings.iter().map(|warning| warning.message.clone()));
        self.departures.see(frame);
        self.queues.see(frame, sample.filter(|&sample| sample > 0));
        if let Some(sample) = sample {
            let seconds =
                if sample == 0 { 0.0 } else { self.steps_per_sample as f64 * state.simulation.info().time_step };
            self.density.add(frame, seconds, state.simulation);
            let mut counts = vec![0; self.remaining.len()];
            frame
                .agents
                .iter()
                .filter(|it| !it.finished)
                .for_each(|it| counts[self.storey_of[usize::from(it.layer)]] += 1);
            self.remaining.iter_mut().zip(counts).for_each(|(curve, count)| curve.push(count));
        }
        Ok(())
    }
}
