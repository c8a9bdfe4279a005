//! Measures how well a crowd moved. Each agent counts until it first finishes.

use glam::DVec2;
use throng_core::frame::STOREY;
use throng_core::frame::walking_power;
use throng_core::frame::{AgentFrame, AgentId, Frame};
use throng_core::geom::{Bounds, Segment, polygon};
use throng_core::sim::Simulation;
use throng_core::spatial::{Bvh, Disc, Strips};

/// Two bodies are in contact if their distance is below this fraction of the sum of their radii.
const CONTACT: f64 = 0.9;
/// People on different layers meet only at the middle of a flight, within this many metres of height.
const ACROSS_LAYERS: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quality {
    /// The paths of the agents that arrived exceed a straight line by this fraction. It is `None` if nobody arrived.
    pub detour: Option<f64>,
    /// The effort is the mean energy that an agent spent, in joules per kilogram.
    pub effort: f64,
    /// This is the mean magnitude of the acceleration, in metres per second squared.
    pub acceleration: f64,
    /// `overlap` and `wall_contact` are the fractions of the agents' time in contact with another agent and with a
    /// wall.
    pub overlap: f64,
    pub wall_contact: f64,
}

#[derive(Clone, Copy)]
struct Journey {
    start: DVec2,
    last: DVec2,
    velocity: DVec2,
    length: f64,
    finished: bool,
}

pub struct QualityMonitor {
    /// Each layer has its walls and a spatial index of them.
    walls: Vec<(Vec<Segment>, Bvh)>,
    /// The journeys are indexed by agent id.
    journeys: Vec<Journey>,
    /// These agents were in the last frame. Any of them that vanishes was removed, and so has finished.
    present: Vec<AgentId>,
    time: f64,
    /// `seconds` is the agents' total time, and `sums` holds the integrals over that time.
    seconds: f64,
    sums: Quality,
}

impl QualityMonitor {
    pub fn of(simulation: &dyn Simulation) -> Self {
        let info = simulation.info();
        if info.layers.len() <= 1 {
            return Self::new(vec![info.walls.clone()]);
        }
        let edges = |layer: usize| simulation.walkable(layer as u8).rings().flat_map(|it| polygon::edges(it)).collect();
        Self::new((0..info.layers.len()).map(edges).collect())
    }

    fn new(walls_by_layer: Vec<Vec<Segment>>) -> Self {
        let indexed = |walls: Vec<Segment>| {
            let index = Bvh::new(walls.iter().map(|wall| wall.bounds()));
            (walls, index)
        };
        Self {
            walls: walls_by_layer.into_iter().map(indexed).collect(),
            journeys: Vec::new(),
            present: Vec::new(),
            time: 0.0,
            seconds: 0.0,
            sums: Quality::default(),
        }
    }

    pub fn see(&mut self, frame: &Frame) {
        let dt = frame.time - std::mem::replace(&mut self.time, frame.time);
        let mut strips = Strips::default();
        strips.reset(0..frame.agents.len() as u32);
        strips.update(|index| Disc::at(frame.agents[index].position.truncate()));
        for id in std::mem::replace(&mut self.present, frame.agents.iter().map(|agent| agent.id).collect()) {
            self.journeys[id.0 as usize].finished |= frame.agent(id).is_none();
        }
        let widest = frame.agents.iter().map(narrowest).fold(0.0, f64::max);
        for agent in &frame.agents {
            let position = agent.position.truncate();
            let radius = narrowest(agent);
            let Some(journey) = self.journeys.get_mut(agent.id.0 as usize) else {
                let first = Journey {
                    start: position,
                    last: position,
                    velocity: agent.velocity().truncate(),
                    length: 0.0,
                    finished: agent.finished,
                };
                self.journeys.resize(agent.id.0 as usize + 1, first);
                continue;
            };
            if journey.finished {
                continue;
            }
            // A teleport does not count as walking, so the start moves with it.
            let mut step = position - journey.last;
            if step.length() > (agent.velocity().length() + 20.0 * radius) * dt * 2.0 {
                journey.start += step;
                step = DVec2::ZERO;
            }
            let velocity = step / dt;
            let touches = |other: &AgentFrame| {
                let apart = other.position - agent.position;
                other.id != agent.id
                    && apart.z.abs() <= if other.layer == agent.layer { STOREY } else { ACROSS_LAYERS }
                    && apart.truncate().length() < CONTACT * (radius + narrowest(other))
            };
            let mut on_wall = false;
            let (walls, wall_index) = &self.walls[usize::from(agent.layer)];
            wall_index.in_area(Bounds::at(position).grown(radius), |wall| {
                on_wall |= walls[wall as usize].distance(position) < CONTACT * radius
            });
            let overlapping = strips
                .slots_near(Bounds::at(position).grown(radius + widest))
                .any(|other| touches(&frame.agents[other]));
            self.seconds += dt;
            self.sums.effort += walking_power(velocity.length()) * dt;
            self.sums.acceleration += velocity.distance(journey.velocity);
            self.sums.overlap += if overlapping { dt } else { 0.0 };
            self.sums.wall_contact += if on_wall { dt } else { 0.0 };
            *journey = Journey {
                last: position,
                velocity,
                length: journey.length + step.length(),
                finished: agent.finished,
                ..*journey
            };
        }
    }

    pub fn quality(&self) -> Quality {
        let arrived = self.journeys.iter().filter(|journey| journey.finished);
        let (walked, straight) = arrived
            .fold((0.0, 0.0), |(walked, straight), it| (walked + it.length, straight + it.start.distance(it.last)));
        let seconds = self.seconds.max(f64::MIN_POSITIVE);
        Quality {
            detour: (straight > 0.0).then(|| walked / straight - 1.0),
            effort: self.sums.effort / self.journeys.len().max(1) as f64,
            acceleration: self.sums.acceleration / seconds,
            overlap: self.sums.overlap / seconds,
            wall_contact: self.sums.wall_contact / seconds,
        }
    }
}

fn narrowest(agent: &AgentFrame) -> f64 {
    agent.semi_axes.min_element().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Vec2, Vec3, dvec2};

    #[test]
    fn a_walk_round_two_sides_of_a_square_past_a_bystander_and_along_a_wall() {
        let mut watcher = QualityMonitor::new(vec![vec![Segment::new(dvec2(2.1, 0.5), dvec2(2.1, 9.0))]]);
        for (step, (x, y)) in [(0., 0.), (1., 0.), (2., 0.), (2., 1.), (2., 2.), (7., 7.)].into_iter().enumerate() {
            let agent = |id, x, y, finished| AgentFrame {
                id: AgentId(id),
                position: dvec2(x, y).extend(0.0),
                velocity: Vec3::X,
                semi_axes: Vec2::splat(0.2),
                finished,
                ..AgentFrame::default()
            };
            watcher.see(&Frame {
                departures: Vec::new(),
                step: step as u64,
                time: step as f64,
                agents: vec![agent(0, x, y, step >= 4), agent(1, 1.0, 0.3, true)],
            });
        }
        let root = 2f64.sqrt();
        let Quality { detour, effort, acceleration, overlap, wall_contact } = watcher.quality();
        let found = [detour.unwrap(), effort, acceleration, overlap, wall_contact];
        assert!(
            found.iter().zip([root - 1.0, 4.0 * 3.49 / 2.0, root / 4.0, 0.25, 0.5]).all(|(a, b)| (a - b).abs() < 1e-9),
            "{found:?}"
        );
    }

    #[test]
    fn people_and_walls_on_other_layers_are_not_touched() {
        let mut watcher = QualityMonitor::new(vec![Vec::new(), vec![Segment::new(dvec2(0.1, -1.0), dvec2(0.1, 1.0))]]);
        for step in 0..3 {
            let agent = |layer: u8| AgentFrame {
                id: AgentId(layer.into()),
                position: glam::DVec3::Z * 1.5 * f64::from(layer),
                semi_axes: Vec2::splat(0.2),
                layer,
                ..AgentFrame::default()
            };
            watcher.see(&Frame { step, time: step as f64, agents: vec![agent(0), agent(1)], departures: Vec::new() });
        }
        assert_eq!([watcher.quality().overlap, watcher.quality().wall_contact], [0.0, 0.5]);
    }
}
