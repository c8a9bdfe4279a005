//! These velocity components need no map.

use super::{BlendAttrs, VelComponent};
use crate::agents::Intent;
use crate::behavior::{Agent, Factory, Steering};
use crate::explanation::Explanation;
use crate::routing::arrive;
use glam::{DVec2, Vec2};
use throng_core::input::{Attr, Spec, attributes};

pub(super) const ZERO: Factory<dyn VelComponent> = Factory {
    spec: Spec::typed("VelComponent", "zero", "Stands still", &[BlendAttrs::GROUP]),
    read: |_, _| Some(Box::new(Direct::Constant(Intent::default()))),
};

attributes! {
    struct ConstantAttrs<'a> {
        x: f64 = Attr::number("x", "m/s", "Along x"),
        y: f64 = Attr::number("y", "m/s", "Along y"),
        blend: BlendAttrs<'a>,
    }
}

pub(super) const CONST: Factory<dyn VelComponent> = Factory {
    spec: Spec::typed(
        "VelComponent",
        "const",
        "One velocity, whatever the agent's preferred speed",
        ConstantAttrs::ATTRS,
    ),
    read: |attrs, _| {
        let attrs = ConstantAttrs::from(attrs);
        let velocity = DVec2::new(attrs.x, attrs.y);
        Some(Box::new(Direct::Constant(Intent::along(velocity, velocity.length() as f32))))
    },
};

attributes! {
    struct ConstantDirectionAttrs<'a> {
        x: f64 = Attr::number("x", "", "Along x"),
        y: f64 = Attr::number("y", "", "Along y"),
        blend: BlendAttrs<'a>,
        _dist: () = Attr::ignored("dist"),
    }
}

pub(super) const CONST_DIR: Factory<dyn VelComponent> = Factory {
    spec: Spec::typed(
        "VelComponent",
        "const_dir",
        "One direction, at the preferred speed",
        ConstantDirectionAttrs::ATTRS,
    ),
    read: |attrs, _| {
        let attrs = ConstantDirectionAttrs::from(attrs);
        Some(Box::new(Direct::Heading(DVec2::new(attrs.x, attrs.y).normalize_or(DVec2::X).as_vec2())))
    },
};

pub(super) const GOAL: Factory<dyn VelComponent> = Factory {
    spec: Spec::typed(
        "VelComponent",
        "goal",
        "Straight to the nearest place in the goal where the whole body fits",
        &[BlendAttrs::GROUP],
    ),
    read: |_, _| Some(Box::new(Direct::ToGoal)),
};

/// These components cost less than a call through a trait object, so a state holds a copy and runs it in line.
#[derive(Clone, Copy)]
pub(crate) enum Direct {
    Constant(Intent),
    Heading(Vec2),
    ToGoal,
}

impl Direct {
    #[inline(always)]
    pub fn write(&self, agent: Agent, intent: &mut Intent) {
        match *self {
            Self::Constant(constant) => *intent = constant,
            Self::Heading(direction) => {
                *intent =
                    Intent { direction, speed: agent.params().pref_speed, distance: f32::INFINITY, hindrance: None }
            }
            Self::ToGoal => *intent = arrive(agent.narrow(), target(agent)),
        }
    }
}

impl VelComponent for Direct {
    fn steer(&self, steering: &mut Steering) -> Intent {
        let mut intent = Intent::default();
        self.write(steering.agent, &mut intent);
        intent
    }

    fn as_direct(&self) -> Option<Direct> {
        Some(*self)
    }

    fn explain(&self, steering: &mut Steering, out: &mut Explanation) {
        let Self::ToGoal = self else { return };
        let agent = steering.agent;
        let target = target(steering.agent);
        out.path(&[target.extend(agent.height_at(target))]);
        if let Some(span) = agent.goal().and_then(|goal| goal.span(agent.position(), agent.radius())) {
            out.span(span);
        }
    }
}

/// Returns the nearest place in the agent's goal where its body fits.
pub(super) fn target(agent: Agent) -> DVec2 {
    agent.goal().map_or(agent.position(), |goal| goal.target(agent.position(), agent.radius()))
}
