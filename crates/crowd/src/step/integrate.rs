//! This module turns the velocities that a model chose into motion: limits, walls, position and facing.

use super::trial::{self, Trial};
use super::{guard, progress};
use crate::agents::Motion;
use crate::models::{AgentView, Batch, Group, Limit};
use glam::{DVec2, Vec2};
use std::f32::consts::PI;
use throng_core::geom::WORLD_LIMIT;
use throng_core::spatial::lanes::*;

/// Two bodies are separated when their centres are nearer than this fraction of their summed radii.
const DEEP: f32 = 0.55;
/// Separation moves a body by at most this many radii per second.
const PARTING_SPEED: f32 = 3.0;
/// Each pass of a move handles this many groups in a row.
const GROUPS_PER_PASS: usize = 8;

/// Limits a model's output. It returns the next velocity, or an acceleration for a Runge-Kutta stage.
pub(super) fn limit(batch: &Batch, group: &Group, chosen: &Pairs, as_velocity: bool) -> Pairs {
    dispatch!(batch.level, simd => if as_velocity {
        next_velocity(simd, batch, group, chosen)
    } else {
        finite(chosen.load(simd)).capped(most_acceleration(simd, batch, group)).store()
    })
}

#[derive(Clone, Copy)]
pub(super) enum Decided<'a> {
    /// The model's output has one entry for each group.
    Model(&'a [Pairs]),
    /// The trials hold each agent's state at the end of the step, in the order of the spatial index.
    Trials(&'a [Trial]),
}

#[derive(Clone, Copy, Default)]
struct Move {
    /// This is the velocity at the end of the step.
    velocity: Pairs,
    /// The position advances by this mean velocity of the step.
    mean_velocity: Pairs,
    facing: Pairs,
}

/// Writes the new motion of each agent of the batch to `moved`.
pub(super) fn advance(batch: &Batch, decided: Decided, moved: &mut [Motion]) {
    dispatch!(batch.level, simd => advance_with(simd, batch, decided, moved));
}

/// Replaces a NaN or infinite vector with zero, so that a model's failure does not spread.
#[inline(always)]
fn finite<S: Simd>(vector: Wide<S>) -> Wide<S> {
    vector.when(vector.length_squared().simd_lt(f32::MAX), Wide::zero(vector.x.simd))
}

#[inline(always)]
fn most_acceleration<S: Simd>(simd: S, batch: &Batch, group: &Group) -> f32x8<S> {
    let most = load(simd, &group.max_accel);
    let any = splat(simd, f32::INFINITY);
    match batch.config.limit {
        Limit::Always => most,
        Limit::UnlessTouching => (group.touches_nearest(simd, 1.0) & most.simd_gt(0.0)).select(any, most),
        Limit::Never => any,
    }
}

#[inline(always)]
fn next_velocity<S: Simd>(simd: S, batch: &Batch, group: &Group, chosen: &Pairs) -> Pairs {
    let old = group.velocity.load(simd);
    let mut chosen = finite(chosen.load(simd));
    let most = most_acceleration(simd, batch, group);
    let mut limited = mask32x8::splat(simd, false);
    if batch.config.gives_accelerations {
        limited = chosen.length_squared().simd_gt(most * most);
        chosen = old + chosen.capped(most) * splat(simd, batch.dt);
    }
    let chosen = chosen.capped(load(simd, &group.max_speed));
    let most = most * batch.dt;
    if !(limited | (chosen - old).length_squared().simd_ge(most * most * 0.999)).any_true() {
        return chosen.store();
    }
    let size = (chosen - old).length();
    let mut velocity = (old + (chosen - old) * (most / size)).when(size.simd_gt(most), chosen).store();
    if !group.near_walls.is_empty() {
        for lane in set_lanes(limited | size.simd_gt(most)) {
            velocity.set(lane, guard::brake(group.walls(lane), velocity.get(lane), group.radius[lane], batch.dt));
        }
    }
    velocity
}

/// Returns a velocity that separates deeply overlapping agents, since not every model can part those
/// almost on one point.
#[cold]
fn parting(me: AgentView) -> Vec2 {
    let depths = me
        .others()
        .map(|other| other.offset.normalize() * (other.offset.length() - DEEP * (me.radius() + other.radius)).min(0.0));
    let mobile = me.agent().params().max_accel > 0.0;
    (depths.sum::<Vec2>() / (2.0 * me.batch.dt)).clamp_length_max(if mobile {
        me.max_speed().min(PARTING_SPEED * me.radius())
    } else {
        0.0
    })
}

/// Moves a batch in several passes.
/// Each pass is a chain of dependent roots and divisions, so the processor overlaps the chains of several groups.
#[inline(always)]
fn advance_with<S: Simd>(simd: S, batch: &Batch, decided: Decided, moved: &mut [Motion]) {
    let mut moves = [Move::default(); GROUPS_PER_PASS];
    for (groups, first) in batch.groups.chunks(GROUPS_PER_PASS).zip((0..).step_by(GROUPS_PER_PASS)) {
        for ((group, own), index) in groups.iter().zip(&mut moves).zip(first..) {
            [own.velocity, own.mean_velocity] = match decided {
                Decided::Model(chosen) => [next_velocity(simd, batch, group, &chosen[index]); 2],
                Decided::Trials(trials) => trial::outcome(batch, group, trials),
            };
        }
        for (group, own) in groups.iter().zip(&mut moves) {
            restrain(simd, batch, group, decided, own);
        }
        if !batch.config.has_kinematics {
            for (group, own) in groups.iter().zip(&mut moves) {
                let most = (load(simd, &group.max_turn) * (batch.dt * PI / 180.0)).min(splat(simd, PI));
                own.facing = turn(simd, group, own.velocity.load(simd), batch.config.sidesteps, most).store();
            }
        }
        for (group, own) in groups.iter().zip(&moves) {
            write(simd, batch, group, own, &mut moved[batch.places(group)]);
        }
    }
}

/// Corrects a move for wheel kinematics, deep overlaps and walls, in that order.
#[inline(always)]
fn restrain<S: Simd>(simd: S, batch: &Batch, group: &Group, decided: Decided, own: &mut Move) {
    let Move { velocity, mean_velocity, facing: driven } = own;

    if batch.config.has_kinematics {
        for lane in 0..group.len {
            let (rolled, facing) = batch.model.apply_kinematics(batch.agent(group, lane), velocity.get(lane), batch.dt);
            velocity.set(lane, rolled);
            driven.set(lane, facing);
            if matches!(decided, Decided::Model(_)) {
                mean_velocity.set(lane, rolled);
            }
        }
    }
    for lane in set_lanes(group.touches_nearest(simd, DEEP)) {
        mean_velocity.set(lane, mean_velocity.get(lane) + parting(AgentView { batch, group, lane }));
    }
    if !group.near_walls.is_empty() {
        for lane in 0..group.len {
            let walls = group.walls(lane);
            let wanted = mean_velocity.get(lane);
            let braked = if batch.config.separation.is_some() {
                guard::brake(walls, wanted, group.radius[lane], batch.dt)
            } else {
                wanted
            };
            let allowed = guard::slide(batch.unrestricted_agent(group, lane), walls, braked, batch.seconds);
            if allowed != wanted {
                mean_velocity.set(lane, allowed);
                velocity.set(lane, allowed);
            }
        }
    }
}

#[inline(always)]
fn write<S: Simd>(simd: S, batch: &Batch, group: &Group, own: &Move, moved: &mut [Motion]) {
    let [progress, blocked] =
        progress::update(&group.progress, load(simd, &group.radius), own.mean_velocity.load(simd), batch.dt);
    let Move { velocity, mean_velocity, facing } = own;
    let vectors = untranspose(simd, [&velocity.x, &velocity.y, &facing.x, &facing.y]);
    let scalars = untranspose(simd, [&progress, &blocked, &group.neighbours.reach, &[0.0; LANES]]);
    for (moved, lane) in moved.iter_mut().zip(0..LANES) {
        let position = group.positions[lane] + mean_velocity.get(lane).as_dvec2() * batch.seconds;
        moved.position = position.max(DVec2::splat(-WORLD_LIMIT)).min(DVec2::splat(WORLD_LIMIT));
        [moved.velocity.x, moved.velocity.y, moved.facing.x, moved.facing.y] = vectors[lane];
        [moved.progress, moved.blocked, moved.reach, moved.padding] = scalars[lane];
    }
}

/// Returns the new facings.
/// An agent turns towards its velocity and, when it is slow, partly towards its preferred direction.
#[inline(always)]
fn turn<S: Simd>(simd: S, group: &Group, velocity: Wide<S>, sidesteps: bool, most: f32x8<S>) -> Wide<S> {
    let pref_speed = load(simd, &group.pref_speed);
    let facing = group.facing.load(simd);
    let wish = if sidesteps { &group.progress.direction } else { &group.direction }.load(simd);
    let one = splat(simd, 1.0);
    let speed = velocity.length();
    let brisk = (speed * 3.0).simd_ge(pref_speed);
    let mut share = one;
    if !brisk.all_true() {
        let briskness = speed * 3.0 / pref_speed;
        share = brisk.select(one, if sidesteps { briskness * briskness * briskness } else { briskness.sqrt() });
    }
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
