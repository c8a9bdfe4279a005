//! This velocity modifier lets terrain turn agents downhill and change their speed.

use super::VelModifier;
use crate::agents::Intent;
use crate::behavior::{Factory, Steering, read_height_field};
use std::sync::Arc;
use throng_core::geom::HeightField;
use throng_core::input::{Attr, FileName, Spec, attributes};

attributes! {
    struct HeightFieldAttrs<'a> {
        file_name: Option<FileName<'a>> =
            Attr::file("file_name", "A file with a HeightField; without it, the scene's elevation").optional(),
        dir_weight: f64 = Attr::number("dir_weight", "", "How strongly the slope turns the agent").or("1.2"),
        up_hill_scale: f64 = Attr::number("up_hill_scale", "", "How strongly climbing slows it").or("1"),
        down_hill_scale: f64 = Attr::number("down_hill_scale", "", "How strongly descending hurries it").or("0.2"),
    }
}

pub(super) const HEIGHT_FIELD: Factory<dyn VelModifier> = Factory {
    spec: Spec::typed(
        "VelModifier",
        "height_field",
        "Bends the direction downhill, slows climbers and hurries descenders",
        HeightFieldAttrs::ATTRS,
    ),
    read: |attrs, loader| {
        let attrs = HeightFieldAttrs::from(attrs);
        let field = match attrs.file_name {
            Some(name) => Some(read_height_field(name, loader)?),
            None => None,
        };
        let HeightFieldAttrs { dir_weight: turning, up_hill_scale: uphill, down_hill_scale: downhill, .. } = attrs;
        Some(Box::new(Slope { field, turning, uphill, downhill }))
    },
};

struct Slope {
    field: Option<Arc<HeightField>>,
    turning: f64,
    uphill: f64,
    downhill: f64,
}

impl VelModifier for Slope {
    fn allows_for_slope(&self) -> bool {
        true
    }

    fn adapt(&self, steering: &mut Steering, intent: Intent) -> Intent {
        let agent = steering.agent;
        let direction = intent.direction.as_dvec2();
        let gradient =
            self.field.as_ref().map_or_else(|| agent.ground().gradient, |field| field.gradient(agent.position()));
        let downwards = -gradient / (1.0 + gradient.length_squared()).sqrt();
        let descent = downwards.dot(direction);
        let factor = (1.0 + descent * if descent > 0.0 { self.downhill } else { self.uphill }).max(0.0);
        Intent {
            hindrance: intent.hindrance,
            ..Intent::along(direction + downwards * self.turning, intent.speed * factor as f32)
        }
    }
}
