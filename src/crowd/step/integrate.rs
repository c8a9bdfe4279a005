//! Turns the velocities that a model chose into motion: limits, walls, position and facing.

use super::{guard, progress};
use crate::crowd::agents::Motion;
use crate::crowd::model::{Batch, Group};
use crate::geom::WORLD_LIMIT;
use crate::spatial::lanes::*;
use glam::DVec2;
use std::f32::consts::PI;

#[inline(always)]
pub(super) fn advance<S: Simd>(simd: S, batch: &Batch, group: &Group, chosen: &Pairs, moved: &mut [Motion]) {
    let (mut max_accel, mut pref_speed, mut max_turn) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
    for lane in 0..LANES {
        let traits = batch.agent(group, lane).traits();
        (max_accel[lane], pref_speed[lane], max_turn[lane]) =
            (traits.max_accel, traits.pref_speed, traits.max_turn_degrees);
    }
    let (old, chosen) = (group.velocity.load(simd), chosen.load(simd));
    // A comparison with NaN is false, so a model's failure stops one agent for one step and spreads no further.
    let chosen =
        chosen.capped(load(simd, &group.max_speed)).when(chosen.length_squared().simd_lt(f32::MAX), Wide::zero(simd));
    let (change, most) = (chosen - old, load(simd, &max_accel) * batch.dt);
    let size = change.length();
    let limited = size.simd_gt(most);
    let mut velocity = (old + change * (most / size)).when(limited, chosen).store();

    if !group.near_walls.is_empty() {
        for lane in set_lanes(limited) {
            velocity.set(lane, guard::brake(group.walls(lane), velocity.get(lane), group.radius[lane], batch.dt));
        }
        for lane in 0..group.len {
            velocity.set(lane, guard::slide(batch.agent(group, lane), group.walls(lane), velocity.get(lane), batch.dt));
        }
    }

    let most_turn = (load(simd, &max_turn) * (batch.dt * PI / 180.0)).min(splat(simd, PI));
    let facing = turn(simd, group, velocity.load(simd), load(simd, &pref_speed), most_turn).store();
    for (lane, moved) in moved.iter_mut().enumerate() {
        let (agent, velocity) = (batch.agent(group, lane), velocity.get(lane));
        let position = agent.position() + velocity.as_dvec2() * batch.world.clock.dt;
        let (progress, blocked) = progress::update(agent, batch.intents[agent.slot], velocity, batch.dt);
        *moved = Motion {
            position: position.clamp(DVec2::splat(-WORLD_LIMIT), DVec2::splat(WORLD_LIMIT)),
            velocity,
            facing: facing.get(lane),
            progress,
            blocked,
            reach: group.neighbours.reach[lane],
        };
    }
}

/// Towards the way it moves or, when slow, partly towards the way it wants to go.
#[inline(always)]
fn turn<S: Simd>(simd: S, group: &Group, velocity: Wide<S>, pref_speed: f32x8<S>, most: f32x8<S>) -> Wide<S> {
    let (facing, wish, one) = (group.facing.load(simd), group.direction.load(simd), splat(simd, 1.0));
    let speed = velocity.length();
    let brisk = (speed * 3.0).simd_ge(pref_speed);
    let share = brisk.select(one, (speed * 3.0 / pref_speed).sqrt());
    let aim = velocity * (share / speed.max(splat(simd, 1e-12))) + wish * (one - share);
    let length = aim.length();
    let turns = length.simd_gt(1e-4) & (brisk | wish.length_squared().simd_gt(0.0));
    let aim = aim * (one / length);

    let (sin, cos) = sin_cos(most);
    let sin = facing.cross(aim).simd_lt(0.0).select(-sin, sin);
    let furthest = facing * cos + facing.perp() * sin;
    // One Newton step keeps rounding from changing the length.
    let furthest = furthest * (splat(simd, 1.5) - furthest.length_squared() * 0.5);
    aim.when(facing.dot(aim).simd_ge(cos), furthest).when(turns, facing)
}
