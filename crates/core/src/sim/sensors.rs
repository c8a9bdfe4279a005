//! Defines what a robot can sense in a crowd: ranges, the people around it, and what it has touched.

use crate::frame::{AgentId, CommandError};
use crate::geom::{Segment, unit_at};
use glam::DVec2;
use std::f64::consts::TAU;
use std::sync::Arc;

const MOST_RAYS: usize = 100_000;

/// A lidar is a planar range scanner at the centre of an agent, which turns with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Lidar {
    first_angle: f64,
    spacing: f64,
    directions: Arc<[DVec2]>,
    range: f64,
    noise: f64,
}

impl Lidar {
    /// Creates a lidar whose rays run anticlockwise across `fov` radians, centred on the heading, and reach `range` metres.
    ///
    /// The first and the last ray lie on the edges of the field of view. A full circle starts straight behind, and does not
    /// repeat that ray. `noise` is the standard deviation in metres of a normal error in each ray that hits something.
    pub fn new(rays: usize, fov: f64, range: f64, noise: f64) -> Result<Self, CommandError> {
        let refuse = |why: String| Err(CommandError::Invalid(why));
        if !(1..=MOST_RAYS).contains(&rays) {
            return refuse(format!("a lidar has from 1 to {MOST_RAYS} rays, not {rays}"));
        } else if !(fov > 0.0 && fov <= TAU + 1e-6) {
            return refuse(format!("a field of view is in radians, above 0 and at most 2π, not {fov}"));
        } else if !(range > 0.0 && range.is_finite()) {
            return refuse(format!("a lidar's range must be a positive number of metres, not {range}"));
        } else if !(noise >= 0.0 && noise.is_finite()) {
            return refuse(format!("a lidar's noise cannot be {noise} m"));
        }
        let is_full = fov > TAU - 1e-6;
        let spacing = if is_full { TAU / rays as f64 } else { fov / (rays - 1).max(1) as f64 };
        let first_angle = match (rays, is_full) {
            (1, _) => 0.0,
            (_, true) => -TAU / 2.0,
            (_, false) => -fov / 2.0,
        };
        let directions = (0..rays).map(|ray| unit_at(first_angle + spacing * ray as f64)).collect();
        Ok(Self { first_angle, spacing, directions, range, noise })
    }

    /// Returns the angle of each ray from the heading, in radians.
    pub fn angles(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.directions.len()).map(|ray| self.first_angle + self.spacing * ray as f64)
    }

    /// Returns how far the rays reach, in metres.
    pub fn range(&self) -> f64 {
        self.range
    }

    /// Returns the standard deviation of the error, in metres.
    pub fn noise(&self) -> f64 {
        self.noise
    }

    /// Returns the index and direction of every ray in the arc of `width` radians that begins at `from`, and of a few beside it.
    #[doc(hidden)]
    pub fn rays_in(&self, from: f64, width: f64) -> impl Iterator<Item = (usize, DVec2)> {
        let start = (from - self.first_angle).rem_euclid(TAU);
        let indices = move |start: f64| {
            let end = ((start + width) / self.spacing + 1.001) as usize;
            (start / self.spacing) as usize..end.min(self.directions.len())
        };
        indices(start).chain(indices(start - TAU)).map(|ray| (ray, self.directions[ray]))
    }
}

/// An object is something that a ray or a body can meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Object {
    /// The object is a wall, a shut door or the edge of a floor.
    Wall,
    /// The object is the body of this agent.
    Agent(AgentId),
}

/// An echo is the reading of one ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Echo {
    /// The range is in metres from the agent's centre. It is the lidar's own range if the ray hit nothing.
    pub range: f64,
    /// The ray hit this object.
    pub hit: Option<Object>,
}

/// A sighting describes another agent, in the scene's own axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// This is the other agent.
    pub id: AgentId,
    /// The position is in metres.
    pub position: DVec2,
    /// The velocity is in metres per second.
    pub velocity: DVec2,
    /// The radius is in metres.
    pub radius: f64,
    /// The two centres are this many metres apart.
    pub distance: f64,
}

impl Sighting {
    #[doc(hidden)]
    pub fn new(id: AgentId, [position, velocity]: [DVec2; 2], radius: f64, distance: f64) -> Self {
        Self { id, position, velocity, radius, distance }
    }
}

/// A contact is a driven agent, and something that it has run into or been run into by.
pub type Contact = (AgentId, Object);

/// These are the senses of a crowd's agents. Bodies are discs. Only an agent's own floor counts, but a ray follows a flight.
pub trait Sensors {
    /// Returns one echo for each ray.
    fn scan(&self, id: AgentId, lidar: &Lidar) -> Result<Vec<Echo>, CommandError>;

    /// Returns up to `count` others whose centres are within `range`, nearest first.
    fn nearest(&self, id: AgentId, count: usize, range: f64, occlusion: bool) -> Result<Vec<Sighting>, CommandError>;

    /// Returns the contacts of the last step, in order and each once.
    fn contacts(&self) -> &[Contact];

    /// Returns the walls that are there now, each with the index of its layer.
    fn walls(&self) -> Vec<(Segment, u8)>;
}
