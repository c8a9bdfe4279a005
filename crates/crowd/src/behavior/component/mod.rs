//! A velocity component turns a goal into a preferred velocity.

mod direct;
mod field;
mod guided;
mod mesh;
mod over_terrain;
mod own_mesh;
mod planned;
mod roadmap;
mod route;

pub(crate) use direct::Direct;
pub(super) use roadmap::plan_on_roadmap;
pub(crate) use route::Waypoint;

pub(crate) use planned::Planner;

use super::{Factory, Steering};
use crate::agents::{Intent, Memory};
use crate::explanation::Explanation;
use throng_core::input::{Attr, attributes};

pub(crate) trait VelComponent: Send + Sync {
    fn steer(&self, steering: &mut Steering) -> Intent;

    /// Writes the result of [`Self::steer`] in place.
    /// Each component gets its own copy of this method, which avoids the stall of passing an intent on through memory.
    fn steer_into(&self, steering: &mut Steering, intent: &mut Intent) {
        *intent = self.steer(steering);
    }

    fn as_direct(&self) -> Option<Direct> {
        None
    }

    /// Drops the path planned for an agent whose goal is about to change.
    fn forget_path(&self, _memory: &mut Memory) {}

    /// Explains the selected agent's steering. It is called after [`Self::steer`], on a copy of the agent's memory.
    fn explain(&self, _steering: &mut Steering, _out: &mut Explanation) {}
}

pub(crate) const COMPONENTS: &[Factory<dyn VelComponent>] = &[
    direct::ZERO,
    direct::CONST,
    direct::CONST_DIR,
    direct::GOAL,
    field::FIELD,
    roadmap::ROADMAP,
    mesh::MESH,
    route::ROUTE,
    guided::GUIDED,
];

attributes! {
    /// Every velocity component takes these attributes.
    pub(super) struct BlendAttrs<'a> {
        weight: f32 =
            Attr::number("weight", "", "Its share, if the state blends several components").or("1").at_least(0.0),
        _heading_delta: () = Attr::ignored("headingDelta"),
    }
}
