//! A velocity modifier adapts a preferred velocity before the model sees it.

mod formation;
mod slope;
mod stride;

pub(crate) use stride::Stride;

use super::{Factory, Steering};
use crate::agents::Intent;
use throng_core::input::{Attr, Spec, attributes};

pub(crate) trait VelModifier: Send + Sync {
    /// Says whether this sets the speed on slopes, so that they must not slow the agent a second time.
    fn allows_for_slope(&self) -> bool {
        false
    }

    fn adapt(&self, steering: &mut Steering, intent: Intent) -> Intent;
}

pub(crate) const MODIFIERS: &[Factory<dyn VelModifier>] =
    &[SCALE, stride::FUNDAMENTAL_DIAGRAM, slope::HEIGHT_FIELD, formation::FORMATION];

attributes! {
    struct ScaleAttrs<'a> {
        scale: f32 = Attr::number("scale", "", "The factor").within(-1e3, 1e3),
    }
}

const SCALE: Factory<dyn VelModifier> = Factory {
    spec: Spec::typed("VelModifier", "scale", "Multiplies the speed", ScaleAttrs::ATTRS),
    read: |attrs, _| {
        let attrs = ScaleAttrs::from(attrs);
        Some(Box::new(Scale(attrs.scale)))
    },
};

struct Scale(f32);

impl VelModifier for Scale {
    fn adapt(&self, _: &mut Steering, intent: Intent) -> Intent {
        Intent { direction: intent.direction * self.0.signum(), speed: intent.speed * self.0.abs(), ..intent }
    }
}
