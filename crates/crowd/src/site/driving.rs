//! This module moves the agents that a program drives in place of the pedestrian model, and makes the others avoid
//! them.
//!
//! A driven agent stays in the columns, so every model senses it as a neighbour. What the model chooses for
//! it is overwritten.

use super::obstacles::{GAP, HORIZON, PARTS, evade, slid_along_walls};
use super::{Agent, SiteWorld};
use crate::agents::Intent;
use glam::{DVec2, Vec2};
use std::collections::BTreeMap;
use throng_core::frame::{AgentId, Avoidance, Drive};
use throng_core::geom::{Bounds, Segment, unit_at};
use throng_core::sim::{Contact, Object};

/// A change of pose that is faster than this, in metres per second, is a jump. Others are not told its velocity.
const JUMP_SPEED: f64 = 50.0;
/// An overlap counts as a contact only if it is deeper than this many metres, because models let bodies graze each other.
const GRAZE: f64 = 1e-3;

#[derive(Clone, Copy)]
struct Driver {
    control: Control,
    avoidance: Avoidance,
}

#[derive(Clone, Copy)]
enum Control {
    Velocity(DVec2),
    Wheels { speed: f64, turn: f64 },
    Pose { position: DVec2, facing: Vec2, arrival_tick: u64 },
}

/// This holds the drivers of all driven agents, by id.
#[derive(Clone, Default)]
pub(crate) struct Drivers {
    by_id: BTreeMap<AgentId, Driver>,
    /// This many driven agents are hidden from all others.
    unseen: usize,
    /// These are the contacts of this step, in order and each once.
    pub contacts: Vec<Contact>,
}

impl Drivers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    pub fn drives(&self, id: AgentId) -> bool {
        self.by_id.contains_key(&id)
    }

    /// Returns whether an agent is driven by pose, and so ignores walls and doors.
    pub fn places(&self, id: AgentId) -> bool {
        self.by_id.get(&id).is_some_and(|driver| matches!(driver.control, Control::Pose { .. }))
    }

    #[inline]
    pub fn any_is_unseen(&self) -> bool {
        self.unseen > 0
    }

    pub fn release(&mut self, id: AgentId) {
        if self.by_id.remove(&id).is_some_and(|driver| driver.avoidance == Avoidance::Unseen) {
            self.unseen -= 1;
        }
    }
}

impl Drivers {
    /// Says whether the agent with this id is driven, and hidden from all others.
    #[inline]
    pub fn hides(&self, id: AgentId) -> bool {
        self.by_id.get(&id).is_some_and(|driver| driver.avoidance == Avoidance::Unseen)
    }
}

impl Control {
    /// Returns the velocity that is asked of an agent during this tick.
    fn velocity(self, agent: Agent) -> DVec2 {
        let clock = agent.world.clock;
        match self {
            Self::Velocity(velocity) => velocity,
            Self::Wheels { speed, .. } => agent.motion().facing.as_dvec2() * speed,
            Self::Pose { arrival_tick, .. } if arrival_tick <= clock.tick => DVec2::ZERO,
            Self::Pose { position, arrival_tick, .. } => {
                (position - agent.position()) / ((arrival_tick - clock.tick) as f64 * clock.dt)
            }
        }
    }
}

/// Adapts an intent to the driven agents. A driven agent wants the velocity that it is given, and any other evades the
/// driven agents that must be avoided in full.
#[cold]
pub(crate) fn adapt(agent: Agent, intent: Intent) -> Intent {
    let world = agent.world;
    if let Some(driver) = world.drivers.by_id.get(&agent.id()) {
        let velocity = driver.control.velocity(agent);
        return Intent::along(velocity, velocity.length() as f32);
    }
    let is_near = |other: &Agent| {
        let speeds = other.motion().velocity.length() + agent.params().max_speed;
        let range = agent.radius() + other.radius() + GAP + HORIZON * f64::from(speeds);
        agent.position().distance(other.position()) < range
            && agent.shares_floor_with(*other)
            && !agent.meets_still_wall(Segment::new(agent.position(), other.position()))
    };
    let threats: Vec<Agent> = world.fully_avoided().filter(is_near).collect();
    let Some(first) = threats.first() else { return intent };
    let first_contact = |velocity| threats.iter().filter_map(|&other| contact_part(agent, velocity, other)).min();
    evade(agent, intent, first.position(), first_contact)
}

/// Returns the interval of the horizon in which two agents that keep their velocities first come too close.
fn contact_part(agent: Agent, velocity: DVec2, other: Agent) -> Option<usize> {
    let offset = other.position() - agent.position();
    let closing = velocity - other.motion().velocity.as_dvec2();
    let room = agent.radius() + other.radius() + GAP;
    let approach = offset.dot(closing);
    let discriminant = approach * approach - closing.length_squared() * (offset.length_squared() - room * room);
    if approach <= 0.0 || discriminant <= 0.0 {
        return None;
    }
    let seconds = (approach - discriminant.sqrt()) / closing.length_squared();
    (seconds < HORIZON).then(|| (seconds.max(0.0) / HORIZON * PARTS as f64) as usize)
}

/// A driven move says where a driven agent must be at the end of one part of a tick.
pub(crate) struct DrivenMove {
    slot: usize,
    position: DVec2,
    velocity: Vec2,
    facing: Vec2,
    meets_wall: bool,
}

impl SiteWorld {
    fn fully_avoided(&self) -> impl Iterator<Item = Agent<'_>> {
        let avoided = self.drivers.by_id.iter().filter(|(_, driver)| driver.avoidance == Avoidance::Full);
        avoided.filter_map(|(&id, _)| self.find(id))
    }

    pub fn start_driving(&mut self, slot: usize, drive: Drive, avoidance: Avoidance, sub_steps: u32) {
        let id = self.agents.ids[slot];
        let control = match drive {
            Drive::Pose { position, heading } => {
                if self.agent(slot).position().distance(position) > JUMP_SPEED * self.info.time_step {
                    self.teleport(slot, position, None);
                    self.agents.follow_teleports();
                }
                let arrival_tick = self.clock.tick + u64::from(sub_steps) + 1;
                Control::Pose { position, facing: unit_at(heading).as_vec2(), arrival_tick }
            }
            Drive::Velocity(velocity) => Control::Velocity(velocity),
            Drive::Wheels { speed, turn } => Control::Wheels { speed, turn },
            _ => return,
        };
        self.drivers.release(id);
        self.drivers.by_id.insert(id, Driver { control, avoidance });
        self.drivers.unseen += usize::from(avoidance == Avoidance::Unseen);
        self.agents.set_velocity(slot, control.velocity(self.agent(slot)).as_vec2());
    }

    /// Works out the moves of one part of this tick, before the model has moved anyone.
    pub fn plan_driven_moves(&self, part: u32, parts: u32) -> Vec<DrivenMove> {
        let parts = u64::from(parts);
        let seconds = self.clock.dt / parts as f64;
        let planned = |(&id, driver): (&AgentId, &Driver)| {
            let agent = self.find(id)?;
            let start = agent.position();
            let heading = agent.motion().facing;
            let (wanted, facing) = match driver.control {
                Control::Velocity(velocity) => (start + velocity * seconds, velocity.as_vec2().normalize_or(heading)),
                Control::Wheels { speed, turn } => {
                    // The move is the chord of an arc, which points half way through the turn.
                    let half = turn * seconds / 2.0;
                    let half_turn = unit_at(half);
                    let chord = speed * seconds * if half == 0.0 { 1.0 } else { half_turn.y / half };
                    let along = half_turn.rotate(heading.as_dvec2().normalize());
                    (start + along * chord, half_turn.rotate(along).as_vec2())
                }
                Control::Pose { position, facing, arrival_tick } => {
                    let left = (arrival_tick.saturating_sub(self.clock.tick) * parts).saturating_sub(part.into());
                    (if left > 1 { start.lerp(position, 1.0 / left as f64) } else { position }, facing)
                }
            };
            let path = Segment::new(start, wanted);
            let reach = agent.radius() - GRAZE;
            let (position, meets_wall) = if matches!(driver.control, Control::Pose { .. }) {
                (wanted, agent.meets_wall(path, reach, |wall| wall.segment.separation(path) < reach))
            } else {
                let end = slid_along_walls(agent, start, wanted);
                (end, end.distance(wanted) > GRAZE)
            };
            let velocity = ((position - start) / seconds).as_vec2();
            Some(DrivenMove { slot: agent.slot, position, velocity, facing, meets_wall })
        };
        self.drivers.by_id.iter().filter_map(planned).collect()
    }

    /// Notes what the driven agents have touched at any time in the last `seconds`, so that a long step misses nothing.
    fn note_contacts(&mut self, moves: &[DrivenMove], widest: f64, seconds: f64) {
        let speeds = self.agents.motion.iter().map(|motion| motion.velocity.length_squared());
        let furthest_stride = f64::from(speeds.fold(0.0, f32::max).sqrt()) * seconds;
        let mut contacts = std::mem::take(&mut self.drivers.contacts);
        for own in moves {
            let driven = self.agent(own.slot);
            let touches = |other: &Agent| {
                let offset = other.position() - own.position;
                let stride = (other.motion().velocity - own.velocity).as_dvec2() * seconds;
                other.slot != own.slot
                    && Segment::new(offset - stride, offset).distance(DVec2::ZERO)
                        < driven.radius() + other.radius() - GRAZE
                    && other.shares_floor_with(driven)
                    && !other.meets_still_wall(Segment::new(other.position(), own.position))
            };
            let around = Bounds::at(own.position).grown(driven.radius() + widest + 2.0 * furthest_stride);
            let touched = self.agents.slots_near(around).map(|slot| self.agent(slot)).filter(touches);
            let objects = touched.map(|other| Object::Agent(other.id())).chain(own.meets_wall.then_some(Object::Wall));
            contacts.extend(objects.map(|object| (driven.id(), object)));
        }
        contacts.sort_unstable();
        contacts.dedup();
        self.drivers.contacts = contacts;
    }

    /// Overwrites what the model did to the driven agents, and pushes aside those whom they have met.
    pub fn make_driven_moves(&mut self, moves: &[DrivenMove], seconds: f64) {
        if moves.is_empty() {
            return;
        }
        for &DrivenMove { slot, position, velocity, facing, .. } in moves {
            self.agents.displace(slot, position);
            self.agents.set_velocity(slot, velocity);
            let motion = &mut self.agents.motion[slot];
            motion.facing = facing;
            motion.blocked = 0.0;
        }
        let widest = self.agents.widest_radius();
        self.note_contacts(moves, widest, seconds);
        for slot in self.fully_avoided().map(|agent| agent.slot).collect::<Vec<_>>() {
            let driven = self.agent(slot);
            let centre = driven.position();
            let pushed = |other: Agent| {
                let room = driven.radius() + other.radius();
                let offset = other.position() - centre;
                let is_met = offset.length() < room
                    && !self.drivers.drives(other.id())
                    && other.shares_floor_with(driven)
                    && !other.meets_still_wall(Segment::new(other.position(), centre));
                let beside = centre + offset.normalize_or(DVec2::Y) * room;
                is_met.then(|| (other.slot, slid_along_walls(other, other.position(), beside)))
            };
            let near = self.slots_in(Bounds::at(centre).grown(driven.radius() + widest));
            let pushes: Vec<(usize, DVec2)> = near.into_iter().filter_map(|slot| pushed(self.agent(slot))).collect();
            pushes.into_iter().for_each(|(slot, position)| self.agents.displace(slot, position));
        }
        self.agents.follow_teleports();
    }
}
