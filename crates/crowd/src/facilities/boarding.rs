//! This module holds what lifts and trains share: waiting beside a door, and being taken through it.
//!
//! People walk up to a door under the model. The facility then moves them itself, so that its times hold under any model.

use crate::agents::Intent;
use crate::behavior::{Agent, World};
use crate::routing::arrive;
use crate::site::outwards;
use glam::{DVec2, Vec2};
use throng_core::draw::{Canvas, Primitive};
use throng_core::frame::AgentId;
use throng_core::geom::{Bounds, Segment, polygon};

/// People start to wait within this many metres of a door.
const LOBBY: f64 = 3.0;
/// They also start to wait within this many metres of someone who does.
const BESIDE: f64 = 1.2;
/// Someone who has been called is taken in from within this many metres of the door.
pub(super) const REACH: f64 = 1.2;
/// Those who wait leave this many metres between their bodies.
const GAP: f64 = 0.15;
/// They leave the way clear for this many metres in front of a door.
const LANE_DEPTH: f64 = 2.0;

/// Says whether an agent is within `range` of a door, on its outer side, with no wall between.
pub(super) fn is_at_door(agent: Agent, door: Segment, range: f64) -> bool {
    let position = agent.position();
    door.distance(position) < range
        && door.side(position) < 0.0
        && !agent.is_walled_off(Segment::new(position, threshold(agent, door)))
}

/// Says whether an agent has come near enough to a door, or to those who wait for it, to wait too.
pub(super) fn has_come(agent: Agent, door: Segment, waits: impl Fn(AgentId) -> bool) -> bool {
    let is_beside = |other: Agent| {
        let between = Segment::new(agent.position(), other.position());
        waits(other.id()) && between.length() < BESIDE && !agent.is_walled_off(between)
    };
    is_at_door(agent, door, LOBBY)
        || agent.world.agents_on(agent.layer(), Bounds::at(agent.position()).grown(BESIDE)).any(is_beside)
}

/// Returns the point just outside a door from which this agent steps through it.
fn threshold(agent: Agent, door: Segment) -> DVec2 {
    let slack = (door.length() / 2.0 - agent.radius() - 0.05).max(0.0);
    door.at(0.5).move_towards(door.nearest(agent.position()), slack) + outwards(door) * (agent.radius() + 0.05)
}

/// Returns the intent of someone who has been called to a door. `routed` is that of its route, which leads round walls.
pub(super) fn called_to(agent: Agent, door: Segment, routed: Intent) -> Intent {
    if is_at_door(agent, door, f64::INFINITY) { arrive(agent.narrow(), threshold(agent, door)) } else { routed }
}

/// Returns the intent of someone who waits for a door: to move up beside it, and to leave the way out of it clear.
pub(super) fn waiting_at(agent: Agent, door: Segment, routed: Intent, waits: impl Fn(AgentId) -> bool) -> Intent {
    let position = agent.position();
    let offset = position - door.at(0.5);
    let axis = door.vector().normalize();
    let aside = if offset.dot(axis) < 0.0 { -axis } else { axis };
    let half_lane = door.length().min(1.4) / 2.0 + agent.radius();
    let beside = door.at(0.5) + aside * (half_lane + 0.1) + outwards(door) * (agent.radius() + 0.3);
    let has_room_beside = !agent.meets_wall(Segment::new(beside, beside), agent.radius(), |wall| {
        wall.segment.distance(beside) < agent.radius()
    });
    let amble =
        |intent: Intent| Intent { speed: intent.speed.min(0.7 * agent.params().pref_speed), hindrance: None, ..intent };
    let intent = match (is_at_door(agent, door, f64::INFINITY), has_room_beside) {
        (false, _) => routed,
        (true, true) if offset.dot(aside) < half_lane && offset.dot(outwards(door)) < LANE_DEPTH => {
            return amble(arrive(agent.narrow(), position + aside * (half_lane + 0.1 - offset.dot(aside))));
        }
        (true, true) if position.distance(beside) > 0.25 => arrive(agent.narrow(), beside),
        (true, false) if door.distance(position) > REACH => arrive(agent.narrow(), door.at(0.5)),
        (true, _) => Intent::default(),
    };
    let is_ahead = |other: Agent| {
        let offset = other.position() - position;
        let is_close = offset.length() < agent.radius() + other.radius() + GAP;
        is_close && offset.dot(intent.direction.as_dvec2()) > 0.5 * offset.length() && waits(other.id())
    };
    let mut near = agent.world.agents_on(agent.layer(), Bounds::at(position).grown(agent.radius() + 0.5 + GAP));
    if near.any(is_ahead) { Intent::default() } else { amble(intent) }
}

/// Returns the members of an agent's party that it will not board without: those on its layer who can still walk.
pub(super) fn companions<'a>(agent: Agent<'a>) -> impl Iterator<Item = Agent<'a>> {
    let world = agent.world;
    let members = world.parties.members_with(agent.id()).iter().filter_map(move |&id| world.find(id));
    members.filter(move |other| other.slot != agent.slot && other.layer() == agent.layer() && !other.is_passive())
}

/// A crossing is one person's walk through a door, in a set time.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub id: AgentId,
    points: [DVec2; 3],
    start: f64,
    pub end: f64,
}

impl Crossing {
    pub fn inwards(agent: Agent, door: Segment, [start, end]: [f64; 2]) -> Self {
        let outside = threshold(agent, door);
        let inside = outside - outwards(door) * 2.0 * (agent.radius() + 0.05);
        Self { id: agent.id(), points: [agent.position(), outside, inside], start, end }
    }

    pub fn outwards(agent: Agent, door: Segment, place: DVec2, [start, end]: [f64; 2]) -> Self {
        let inside = place - outwards(door) * 2.0 * (agent.radius() + 0.05);
        Self { id: agent.id(), points: [agent.position(), inside, place], start, end }
    }

    pub fn at(&self, time: f64) -> DVec2 {
        let [from, by, to] = self.points;
        let walked =
            ((time - self.start) / (self.end - self.start)).clamp(0.0, 1.0) * (from.distance(by) + by.distance(to));
        if walked < from.distance(by) {
            from.move_towards(by, walked)
        } else {
            by.move_towards(to, walked - from.distance(by))
        }
    }
}

/// Overwrites what the model did to a carried agent, which has gone along `step` in this tick.
pub(super) fn carry(world: &mut World, id: AgentId, step: Segment, height: f64, resting: DVec2) {
    let Some(slot) = world.agents.slot(id) else { return };
    let velocity = (step.vector() / world.clock.dt).as_vec2();
    world.agents.displace(slot, step.end);
    world.agents.set_velocity(slot, velocity);
    let motion = &mut world.agents.motion[slot];
    motion.facing = if velocity == Vec2::ZERO { resting.as_vec2() } else { velocity.normalize_or(motion.facing) };
    motion.blocked = 0.0;
    world.carried.insert(id, height);
}

/// Draws a lit prism over a convex, anticlockwise outline.
pub(crate) fn draw_block(canvas: &mut Canvas, outline: &[DVec2], [bottom, top]: [f64; 2]) {
    let mut canvas = canvas.push();
    let side = |edge: Segment| {
        [edge.start.extend(bottom), edge.end.extend(bottom), edge.end.extend(top), edge.start.extend(top)]
    };
    canvas.lighting(true).begin(Primitive::Quads).vertices(polygon::edges(outline).flat_map(side));
    canvas.begin(Primitive::Polygon).vertices(outline.iter().map(|corner| corner.extend(top)));
}

/// Draws the two leaves of a sliding door, which is open by this share.
pub(super) fn draw_leaves(canvas: &mut Canvas, door: Segment, openness: f64, heights: [f64; 2]) {
    let shut = (1.0 - openness.clamp(0.0, 0.96)) / 2.0;
    for [from, to] in [[0.0, shut], [1.0 - shut, 1.0]] {
        draw_block(canvas, &Segment::new(door.at(from), door.at(to)).strip(0.04, 0.0), heights);
    }
}
