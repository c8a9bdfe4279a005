//! Maps the density of a crowd, and its statistics over time, on one grid for each floor.
//!
//! Densities are in persons per square metre, and times in seconds. A grid grows and coarsens to hold everyone.

mod lattice;

use glam::{DVec2, DVec3, Vec2, vec2};
use lattice::Lattice;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};
use throng_core::draw::Storeys;
use throng_core::frame::{AgentFrame, Frame};
use throng_core::geom::{Bounds, Segment, polygon};
use throng_core::sim::Simulation;

/// A place is congested above this many persons per square metre, as in IMO's MSC.1/Circ.1533.
pub const CONGESTED_DENSITY: f32 = 4.0;
/// The busiest period of a place lasts this many seconds. A period starts at every multiple of half of that.
const BUSIEST_PERIOD: f64 = 10.0;
/// A grid that has to grow gains this many metres beyond the people, so that it seldom has to.
const GROWTH: f64 = 4.0;
/// Two floors share the ground at a place if their heights there differ by less than this many metres.
const SAME_GROUND: f32 = 1.0;
const NO_HEIGHTS: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

/// `Floors` says which grid each person is counted on, and which walls stand there.
pub trait Floors {
    fn floor_of(&self, agent: &AgentFrame) -> usize;

    fn walls(&self, floor: usize) -> Vec<Segment>;
}

/// A simulated building has a grid for each layer. Anything else has one for each storey, with walls if it has only one.
impl Floors for dyn Simulation + '_ {
    fn floor_of(&self, agent: &AgentFrame) -> usize {
        let info = self.info();
        if info.layers.len() > 1 && !info.is_recording {
            agent.layer.into()
        } else {
            Storeys(&info.storeys).at(agent.position.z)
        }
    }

    fn walls(&self, floor: usize) -> Vec<Segment> {
        let info = self.info();
        if info.layers.len() > 1 && !info.is_recording {
            self.walkable(floor as u8).rings().flat_map(|ring| polygon::edges(ring)).collect()
        } else if info.is_crowd() && info.layers.len() <= 1 && info.storeys.len() <= 1 {
            info.walls.clone()
        } else {
            Vec::new()
        }
    }
}

/// A `DensityStatistic` sums up the densities that a place has had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DensityStatistic {
    /// The density is summed over time, in person-seconds per square metre.
    Cumulative,
    /// The density is averaged over all the time, whether or not anyone was there.
    Mean,
    /// This is the highest density of any sample.
    Maximum,
    /// This is the mean density of the busiest 10 s, or of all the time if that is shorter.
    BusiestPeriod,
    /// This is the time above [`CONGESTED_DENSITY`].
    CongestedTime,
}

/// A `DensityGrid` holds one value for each node of a floor.
#[derive(Clone, Debug)]
pub struct DensityGrid {
    /// The first node lies here.
    pub corner: DVec2,
    pub cell: f64,
    pub columns: usize,
    /// The nodes are listed row by row. Each holds its value in x, and the height of the ground in y. The height is
    /// known only where someone has been.
    pub nodes: Vec<Vec2>,
}

impl DensityGrid {
    fn on(lattice: &Lattice, nodes: Vec<Vec2>) -> Self {
        Self { corner: lattice.corner, cell: lattice.cell, columns: lattice.columns, nodes }
    }

    pub fn place(&self, node: usize) -> DVec2 {
        self.corner + DVec2::new((node % self.columns) as f64, (node / self.columns) as f64) * self.cell
    }

    /// Returns the standard deviation, in metres, of the Gaussian that each person is spread over.
    pub fn spread(&self) -> f64 {
        lattice::spread(self.cell)
    }
}

/// `NodeHistory` holds the running statistics of one node.
#[derive(Clone, Copy, Debug, Default)]
struct NodeHistory {
    height: f32,
    cumulative: f32,
    maximum: f32,
    congested_time: f32,
    busiest: f32,
    /// The density is summed over the last whole half-period, and over the one under way.
    halves: [f32; 2],
}

impl NodeHistory {
    fn add(&mut self, Vec2 { x: density, y: height }: Vec2, seconds: f32) {
        let amount = density * seconds;
        self.cumulative += amount;
        self.height += (height - self.height) * if self.cumulative > 0.0 { amount / self.cumulative } else { 1.0 };
        self.maximum = self.maximum.max(density);
        self.halves[1] += amount;
        if density > CONGESTED_DENSITY {
            self.congested_time += seconds;
        }
    }

    /// Takes in a node that covers a share of this one's cell. Sums are averaged, and peaks keep the highest.
    fn absorb(&mut self, other: Self, share: f32) {
        if other.maximum > self.maximum {
            self.maximum = other.maximum;
            self.height = other.height;
        }
        self.congested_time = self.congested_time.max(other.congested_time);
        self.busiest = self.busiest.max(other.busiest);
        self.cumulative += other.cumulative * share;
        self.halves = [0, 1].map(|half| self.halves[half] + other.halves[half] * share);
    }
}

fn spanning(first: [f32; 2], second: [f32; 2]) -> [f32; 2] {
    [first[0].min(second[0]), first[1].max(second[1])]
}

/// A `FloorSample` holds the density of one floor at one time.
#[derive(Clone)]
struct FloorSample {
    lattice: Arc<Lattice>,
    walls: Arc<OnceLock<Vec<Segment>>>,
    /// The floor's own people stand between these heights.
    heights: [f32; 2],
    /// Each node holds its density and the height of its ground.
    nodes: Vec<Vec2>,
}

impl FloorSample {
    fn ground_at(&self, place: DVec2) -> Option<f32> {
        let node = self.nodes[self.lattice.nearest_node(place)?];
        (node.x > 0.0).then_some(node.y)
    }

    /// Adds a node of another floor, whose cells have sides of `cell` metres.
    fn add(&mut self, place: DVec2, addition: Vec2, cell: f64) {
        let Some(index) = self.lattice.nearest_node(place) else { return };
        let density = addition.x * (cell / self.lattice.cell).min(1.0).powi(2) as f32;
        let node = &mut self.nodes[index];
        node.x += density;
        if node.x > 0.0 {
            node.y += (addition.y - node.y) * density / node.x;
        }
    }
}

#[derive(Clone, Debug)]
struct FloorHistory {
    lattice: Arc<Lattice>,
    walls: Arc<OnceLock<Vec<Segment>>>,
    /// The floor's own people have stood between these heights.
    heights: [f32; 2],
    nodes: Vec<NodeHistory>,
}

impl FloorHistory {
    fn ground_at(&self, place: DVec2) -> Option<f32> {
        let node = self.nodes[self.lattice.nearest_node(place)?];
        (node.maximum > 0.0).then_some(node.height)
    }

    fn empty_sample(&self) -> FloorSample {
        let nodes = vec![Vec2::ZERO; self.nodes.len()];
        FloorSample { lattice: Arc::clone(&self.lattice), walls: Arc::clone(&self.walls), heights: NO_HEIGHTS, nodes }
    }

    fn move_to(&mut self, lattice: Arc<Lattice>) {
        let share = (self.lattice.cell / lattice.cell).powi(2) as f32;
        let mut nodes = vec![NodeHistory::default(); lattice.node_count()];
        for (old, history) in self.nodes.iter().enumerate().filter(|(_, history)| history.maximum > 0.0) {
            if let Some(new) = lattice.nearest_node(self.lattice.place(old)) {
                nodes[new].absorb(*history, share);
            }
        }
        self.nodes = nodes;
        self.lattice = lattice;
    }
}

/// A `DensityMap` gathers the statistics of density from samples of a run.
#[derive(Clone, Debug, Default)]
pub struct DensityMap {
    floors: BTreeMap<usize, FloorHistory>,
    elapsed: f64,
    /// The last whole half-period and the one under way have lasted this long.
    halves: [f64; 2],
    whole_halves: u64,
}

fn people_by_floor(frame: &Frame, floors: &(impl Floors + ?Sized)) -> BTreeMap<usize, Vec<DVec3>> {
    let mut people = BTreeMap::<usize, Vec<DVec3>>::new();
    for agent in frame.agents.iter().filter(|agent| agent.position.is_finite()) {
        people.entry(floors.floor_of(agent)).or_default().push(agent.position);
    }
    people
}

impl DensityMap {
    /// Returns a floor's lattice, or a larger one if that does not hold the people. `walls` caches the floor's walls.
    fn lattice_for(
        &self,
        floor: usize,
        people: &[DVec3],
        floors: &(impl Floors + ?Sized),
        walls: &OnceLock<Vec<Segment>>,
    ) -> Arc<Lattice> {
        let area = Bounds::of(people.iter().map(|person| person.truncate()));
        let known = self.floors.get(&floor).map(|history| &history.lattice);
        if let Some(lattice) = known.filter(|lattice| lattice.covered.union(area) == lattice.covered) {
            return Arc::clone(lattice);
        }
        let covered = known.map_or(area, |lattice| lattice.covered.union(area.grown(GROWTH)));
        Arc::new(Lattice::over(covered, || walls.get_or_init(|| floors.walls(floor))))
    }

    /// Returns the density on each floor that has people, and on each floor that their density reaches.
    fn sample(&self, frame: &Frame, floors: &(impl Floors + ?Sized)) -> BTreeMap<usize, FloorSample> {
        let own_sample = |(floor, people): (usize, Vec<DVec3>)| {
            let walls = self.floors.get(&floor).map(|history| Arc::clone(&history.walls)).unwrap_or_default();
            let lattice = self.lattice_for(floor, &people, floors, &walls);
            let heights = people.iter().fold(NO_HEIGHTS, |heights, person| spanning(heights, [person.z as f32; 2]));
            (floor, FloorSample { nodes: lattice.density(&people), lattice, walls, heights })
        };
        let own: BTreeMap<usize, FloorSample> = people_by_floor(frame, floors).into_iter().map(own_sample).collect();
        let all: BTreeSet<usize> = own.keys().chain(self.floors.keys()).copied().collect();
        all.into_iter().filter_map(|floor| Some((floor, self.joined(floor, &own)?))).collect()
    }

    /// Returns a floor's own sample, with the density added that other floors have on the same ground.
    ///
    /// People change floors on the middle of a stair. Without this, each side would have half of the density there.
    fn joined(&self, floor: usize, own: &BTreeMap<usize, FloorSample>) -> Option<FloorSample> {
        let history = self.floors.get(&floor);
        let present = own.get(&floor);
        let [low, high] =
            spanning(history.map_or(NO_HEIGHTS, |it| it.heights), present.map_or(NO_HEIGHTS, |it| it.heights));
        let is_near =
            |other: &FloorSample| other.heights[0] < high + SAME_GROUND && other.heights[1] > low - SAME_GROUND;
        let ground_at =
            |place: DVec2| present.and_then(|sample| sample.ground_at(place)).or_else(|| history?.ground_at(place));
        let mut joined = present.cloned();
        for (_, other) in own.iter().filter(|&(&key, other)| key != floor && is_near(other)) {
            for (node, &addition) in other.nodes.iter().enumerate().filter(|(_, addition)| addition.x > 0.0) {
                let place = other.lattice.place(node);
                if ground_at(place).is_some_and(|height| (height - addition.y).abs() < SAME_GROUND) {
                    joined = joined.or_else(|| history.map(FloorHistory::empty_sample));
                    joined.as_mut()?.add(place, addition, other.lattice.cell);
                }
            }
        }
        joined
    }

    /// Adds a sample that stands for the given number of seconds. The first frame of a run stands for none.
    pub fn add(&mut self, frame: &Frame, seconds: f64, floors: &(impl Floors + ?Sized)) {
        for (floor, FloorSample { lattice, walls, heights, nodes }) in self.sample(frame, floors) {
            let history = self.floors.entry(floor).or_insert_with(|| FloorHistory {
                nodes: vec![NodeHistory::default(); lattice.node_count()],
                lattice: Arc::clone(&lattice),
                walls,
                heights,
            });
            if !Arc::ptr_eq(&history.lattice, &lattice) {
                history.move_to(lattice);
            }
            history.heights = spanning(history.heights, heights);
            for (node, sample) in history.nodes.iter_mut().zip(nodes).filter(|(_, sample)| sample.x > 0.0) {
                node.add(sample, seconds as f32);
            }
        }
        self.elapsed += seconds;
        self.halves[1] += seconds;
        if self.elapsed + 1e-6 >= (self.whole_halves + 1) as f64 * BUSIEST_PERIOD / 2.0 {
            self.close_half_period();
        }
    }

    fn close_half_period(&mut self) {
        let period = self.halves.iter().sum::<f64>() as f32;
        for node in self.floors.values_mut().flat_map(|history| &mut history.nodes) {
            if self.whole_halves > 0 {
                node.busiest = node.busiest.max((node.halves[0] + node.halves[1]) / period);
            }
            node.halves = [node.halves[1], 0.0];
        }
        self.halves = [self.halves[1], 0.0];
        self.whole_halves += 1;
    }

    /// Returns the density of one frame, on the same grids as the statistics.
    pub fn current(&self, frame: &Frame, floors: &(impl Floors + ?Sized)) -> Vec<DensityGrid> {
        self.sample(frame, floors).into_values().map(|sample| DensityGrid::on(&sample.lattice, sample.nodes)).collect()
    }

    /// Returns a statistic of the samples so far, for each floor that anyone has been on.
    pub fn statistic(&self, statistic: DensityStatistic) -> Vec<DensityGrid> {
        let elapsed = self.elapsed.max(1e-9) as f32;
        // The period under way counts as if it stayed empty from now on, so that it can only be too low.
        let open_period = self.halves.iter().sum::<f64>().max(BUSIEST_PERIOD).min(elapsed.into()) as f32;
        let value = |node: &NodeHistory| match statistic {
            DensityStatistic::Cumulative => node.cumulative,
            DensityStatistic::Mean => node.cumulative / elapsed,
            DensityStatistic::Maximum => node.maximum,
            DensityStatistic::BusiestPeriod => node.busiest.max((node.halves[0] + node.halves[1]) / open_period),
            DensityStatistic::CongestedTime => node.congested_time,
        };
        let grid = |history: &FloorHistory| {
            DensityGrid::on(&history.lattice, history.nodes.iter().map(|node| vec2(value(node), node.height)).collect())
        };
        self.floors.values().map(grid).collect()
    }

    /// Returns the floors of the grids that [`Self::statistic`] gives.
    pub fn floors(&self) -> impl Iterator<Item = usize> {
        self.floors.keys().copied()
    }

    /// Returns the bytes that a copy takes. Copies share their lattices.
    pub fn footprint(&self) -> usize {
        self.floors.values().map(|history| size_of_val(&history.nodes[..])).sum()
    }
}

#[cfg(test)]
mod tests;
