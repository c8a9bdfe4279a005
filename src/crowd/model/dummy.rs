//! No avoidance: the preferred velocity, with optional noise.

use super::{Batch, Model, Scratch};
use crate::crowd::elements::Maker;
use crate::crowd::traits::Traits;
use crate::input::{Attr, Spec};
use crate::sim::Stream;
use crate::spatial::lanes::Pairs;

pub(super) const DUMMY: Maker<dyn Model> = Maker {
    spec: Spec::typed(
        "Dummy",
        "dummy",
        "Walks at the preferred velocity, through other agents",
        &[Attr::number("stddev", "m", "Random displacement in each step").or("0").at_least(0.0)],
    ),
    read: |attrs, loader| Some(Box::new(Dummy { stddev: attrs.number("stddev"), stream: loader.stream() })),
};

struct Dummy {
    stddev: f64,
    stream: Stream,
}

impl Model for Dummy {
    fn advance(&self, batch: &Batch, _: &mut Scratch, chosen: &mut [Pairs]) {
        let clock = batch.world.clock;
        for (group, chosen) in batch.groups.iter().zip(chosen) {
            for lane in 0..group.len {
                let mut velocity = group.direction.get(lane) * group.speed[lane];
                if self.stddev > 0.0 {
                    let mut draws = self.stream.draws(batch.agent(group, lane).id(), clock.tick);
                    velocity += (draws.direction() * draws.normal() * self.stddev / clock.dt).as_vec2();
                }
                chosen.set(lane, velocity);
            }
        }
    }

    fn wall_range(&self, _: &Traits) -> f32 {
        0.0
    }
}
