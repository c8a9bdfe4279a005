//! Menge's binary trajectories, in little-endian order.

use crate::frame::Frame;

/// The versions are alternatives: each holds different values.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub(crate) enum ScbVersion {
    /// x, y and angle, with a short header
    #[value(name = "1.0")]
    Bare,
    /// x, y and angle
    #[value(name = "2.0")]
    Pose,
    /// x, y, angle and state
    #[default]
    #[value(name = "2.1")]
    State,
    /// x, y, angle, state, preferred velocity and velocity
    #[value(name = "2.2")]
    Velocities,
    /// x, y and the facing as a vector
    #[value(name = "2.3")]
    Facing,
    /// x, elevation, y and angle
    #[value(name = "2.4")]
    Elevation,
}

impl ScbVersion {
    pub const NAMES: &[&str] = &["1.0", "2.0", "2.1", "2.2", "2.3", "2.4"];

    pub(super) fn header(self, first: &Frame, time_step: f64, bytes: &mut Vec<u8>) {
        bytes.extend(Self::NAMES[self as usize].bytes().chain([0]));
        bytes.extend((first.agents.len() as u32).to_le_bytes());
        if self != Self::Bare {
            bytes.extend((time_step as f32).to_le_bytes());
            bytes.extend(first.agents.iter().flat_map(|agent| agent.class.to_le_bytes()));
        }
    }

    pub(super) fn frame(self, frame: &Frame, bytes: &mut Vec<u8>) {
        for agent in &frame.agents {
            let [x, y, z] = agent.position.as_vec3().to_array();
            let (angle, state) = (libm::atan2f(agent.facing.y, agent.facing.x), agent.state as f32);
            let values: &[f32] = match self {
                Self::Bare | Self::Pose => &[x, y, angle],
                Self::State => &[x, y, angle, state],
                Self::Velocities => {
                    &[x, y, angle, state, agent.preferred.x, agent.preferred.y, agent.velocity.x, agent.velocity.y]
                }
                Self::Facing => &[x, y, agent.facing.x, agent.facing.y],
                Self::Elevation => &[x, z, y, angle],
            };
            values.iter().for_each(|value| bytes.extend_from_slice(&value.to_le_bytes()));
        }
    }
}
