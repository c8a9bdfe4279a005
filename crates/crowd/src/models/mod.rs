//! This layer holds the local models, which turn a preferred velocity and an agent's surroundings into its next
//! velocity.

mod aggregate;
mod anticipation;
mod batch;
mod cellular;
mod collision_free;
mod cones;
mod contact;
mod dummy;
mod force;
mod orca;
mod pedvo;
mod per_agent;
mod ple;
mod pressure;
mod rvo;
mod sampled;
mod sensed;
mod tiles;
mod vision;
mod walker;

pub(crate) use batch::{Batch, BatchSource, Group, Intents, NearWall, Others, Progress, Scratch};
pub(crate) use orca::Work as OrcaWork;
pub(crate) use per_agent::{AgentView, EachAlone, PerAgentModel};
pub(crate) use sensed::SensedAgent;

use crate::agents::AgentParams;
use crate::behavior::{Factory, TaskContext, VelModifier};
use crate::explanation::Explanation;
use glam::Vec2;
use throng_core::input::Law;
use throng_core::spatial::lanes::Pairs;

pub(super) const MODELS: &[Factory<dyn Model>] = &[
    walker::WALKER,
    orca::ORCA,
    pedvo::PEDVO,
    rvo::RVO,
    cones::HRVO,
    cones::CLEARPATH,
    sampled::SAMPLED,
    ple::PLE,
    force::HELBING,
    force::JOHANSSON,
    force::SHUKLA,
    force::KARAMOUZAS,
    force::ZANLUNGO,
    force::GCF,
    force::POWER_LAW,
    force::REYNOLDS,
    collision_free::COLLISION_FREE,
    anticipation::ANTICIPATION,
    aggregate::AGGREGATE,
    cellular::CELLULAR,
    vision::VISION,
    dummy::DUMMY,
];

/// A limit says when `max_accel` is applied to a model's output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    Always,
    UnlessTouching,
    Never,
}

/// A model's configuration says how the model is to be run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ModelConfig {
    /// If this is false, the model gives velocities.
    pub gives_accelerations: bool,
    pub limit: Limit,
    /// The model's step is at most this many seconds. A longer tick is divided.
    pub largest_step: f64,
    /// After moving, bodies that overlap are pushed apart four times, each by this fraction of its mean overlap.
    pub separation: Option<f32>,
    /// If this is true, [`Model::apply_kinematics`] is called.
    pub has_kinematics: bool,
    /// If this is true, a slow agent goes on facing its way while it shuffles aside.
    pub sidesteps: bool,
    pub coloured_by_speed: bool,
    /// A profile that asks for any neighbours at all gets at least this many.
    pub least_neighbours: u32,
    /// A body can turn sideways, and then needs this share of its radius. Routes count on that only as a last resort.
    pub sideways_share: f32,
    /// This is true if the model was fitted to measured crowds, so that its users expect realistic times.
    pub is_calibrated: bool,
}

impl ModelConfig {
    pub const LIMITED: Self = Self {
        gives_accelerations: false,
        limit: Limit::Always,
        largest_step: f64::INFINITY,
        separation: None,
        has_kinematics: false,
        sidesteps: false,
        coloured_by_speed: false,
        least_neighbours: 0,
        sideways_share: 1.0,
        is_calibrated: false,
    };
    pub const FIRST_ORDER: Self = Self { limit: Limit::Never, ..Self::LIMITED };
}

pub(crate) trait Model: Send + Sync {
    /// Writes a velocity or an acceleration for each agent, one `Pairs` for each group. Limits and walls are enforced
    /// afterwards.
    fn advance(&self, batch: &Batch, scratch: &mut Scratch, chosen: &mut [Pairs]);

    fn config(&self) -> ModelConfig {
        ModelConfig::LIMITED
    }

    /// Returns the common properties that the model was calibrated with. They apply where a profile gives none.
    fn default_properties(&self) -> &'static [(&'static str, Law)] {
        &[]
    }

    /// Returns the distance in metres beyond which walls cannot affect an agent.
    fn wall_range(&self, params: &AgentParams) -> f32 {
        params.neighbor_dist
    }

    /// Returns a modifier that adapts each preferred velocity, after all other modifiers and before any
    /// agent is advanced.
    fn modifier(&self) -> Option<&dyn VelModifier> {
        None
    }

    /// Works on the whole crowd before it is advanced by `context.elapsed`. This is for models that keep a grid, and is
    /// the only place where a model sees the world.
    fn prepare(&self, _context: &mut TaskContext) {}

    /// Returns the velocity and the facing that the body can really take when it wants this velocity.
    fn apply_kinematics(&self, agent: SensedAgent, wanted: Vec2, _dt: f32) -> (Vec2, Vec2) {
        (wanted, agent.motion().facing)
    }

    /// Returns half the body's depth and half its width, in metres.
    fn semi_axes(&self, agent: SensedAgent) -> Vec2 {
        Vec2::splat(agent.params().radius)
    }

    /// Shows the reasoning for a batch of one agent.
    fn explain(&self, _batch: &Batch, _out: &mut Explanation) {}
}

#[cfg(test)]
mod probe;
