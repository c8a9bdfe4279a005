//! This facility keeps parties together: at the pace of the slowest, abreast where there is room, and in file where not.
//!
//! Each member follows a route of its own to the party's goal. Whoever has the furthest to go never waits, and nobody
//! waits in a narrow place, so a party cannot block a door or itself.

use super::{Facility, Outlook, WaitReason, news};
use crate::agents::{Aim, Intent, Memory};
use crate::behavior::{Agent, InState, World, leader_of};
use crate::explanation::Explanation;
use crate::site::{Means, Mobility};
use glam::DVec2;
use std::collections::BTreeMap;
use throng_core::frame::AgentId;
use throng_core::geom::{Bounds, Segment};

/// Those who walk abreast leave this many metres between their bodies.
const ELBOW_ROOM: f64 = 0.45;
/// At most this many walk abreast.
const MOST_ABREAST: usize = 4;
/// Each member beyond the second lowers the pace by this share, down to [`SLOWEST`].
const SLOWING: f64 = 0.05;
const SLOWEST: f64 = 0.85;
/// A member closes this share of the distance to its place in each second.
const GAIN: f64 = 1.0;
/// A member walks at up to this multiple of its own speed to catch up.
const HURRY: f64 = 1.1;
/// In file, each member may be this many metres ahead of the next. Those who are further ahead slow down, and stop after
/// `STOPPING` metres more.
const FILE_SPACING: f64 = 1.0;
const STOPPING: f64 = 2.5;
/// Nobody stops within this many metres of an opening.
const CLEAR_OF_OPENINGS: f64 = 2.0;
/// A party goes on without a member that has made no progress for this many seconds.
const PATIENCE: f32 = 20.0;

/// A cue tells a member how to change the velocity that its route gives.
#[derive(Clone, Copy)]
struct Cue {
    /// The member walks at this share of its own speed.
    pace: f64,
    /// The member adds this velocity, in metres per second, to take its place abreast.
    sideways: DVec2,
}

#[derive(Clone, Default)]
pub(super) struct Parties {
    /// Each member had this many metres to go when it last looked.
    to_go: BTreeMap<AgentId, f64>,
    cues: BTreeMap<AgentId, Cue>,
}

fn is_near_wall(agent: Agent, point: DVec2, range: f64) -> bool {
    agent.meets_wall(Segment::new(point, point), range, |wall| wall.segment.distance(point) < range)
}

fn strangers_near(agent: Agent, point: DVec2, range: f64) -> usize {
    let is_stranger =
        |other: &Agent| other.choice_key() != agent.choice_key() && other.position().distance(point) < range;
    agent.world.agents_on(agent.layer(), Bounds::at(point).grown(range)).filter(is_stranger).count()
}

/// Says whether a member would be in nobody's way if it stopped where it is.
fn may_stop(agent: Agent, direction: DVec2) -> bool {
    let position = agent.position();
    let is_near = |opening: &crate::site::Opening| {
        opening.line_on(agent.layer()).is_some_and(|line| line.distance(position) < CLEAR_OF_OPENINGS)
    };
    let is_wide = |side: f64| {
        !agent.is_walled_off(Segment::new(position, position + direction.perp() * side * (agent.radius() + 0.9)))
    };
    (is_wide(1.0) || is_wide(-1.0))
        && agent.site().layers.flight_at(position, agent.layer()).is_none()
        && !agent.site().openings.iter().any(is_near)
        && strangers_near(agent, position, 1.2) < 3
}

/// Returns each member's offset from its place in a line abreast, if the party is together and has room for one.
fn offsets_abreast(members: &[Agent], heading: DVec2) -> Option<Vec<DVec2>> {
    let first = members[0];
    let centre = members.iter().map(|member| member.position()).sum::<DVec2>() / members.len() as f64;
    let width: f64 = members.iter().take(MOST_ABREAST).map(|member| 2.0 * member.radius() + ELBOW_ROOM).sum();
    let is_together =
        members.iter().all(|it| it.layer() == first.layer() && it.position().distance(centre) < width / 2.0 + 2.0);
    let is_open =
        |point: DVec2| !is_near_wall(first, point, width / 2.0) && strangers_near(first, point, width / 2.0 + 0.3) < 3;
    let is_in_sight =
        || members.iter().all(|it| !it.is_walled_off(Segment::new(it.position(), centre + heading * 1.5)));
    (is_together && is_open(centre) && is_open(centre + heading * 1.5) && is_in_sight()).then_some(())?;
    let mut order: Vec<usize> = (0..members.len()).collect();
    order.sort_by(|&a, &b| heading.dot(members[b].position()).total_cmp(&heading.dot(members[a].position())));
    let rows = members.len().div_ceil(MOST_ABREAST);
    let mut places = vec![DVec2::ZERO; members.len()];
    for (row, own) in order.chunks_mut(members.len().div_ceil(rows)).enumerate() {
        own.sort_by(|&a, &b| {
            heading.perp_dot(members[a].position()).total_cmp(&heading.perp_dot(members[b].position()))
        });
        let mut left = -own.iter().map(|&index| members[index].radius() + ELBOW_ROOM / 2.0).sum::<f64>();
        for &index in own.iter() {
            let half = members[index].radius() + ELBOW_ROOM / 2.0;
            places[index] =
                centre + heading.rotate(DVec2::new(1.5 * ((rows - 1) as f64 / 2.0 - row as f64), left + half));
            left += 2.0 * half;
        }
    }
    Some(members.iter().zip(places).map(|(member, place)| place - member.position()).collect())
}

/// Returns the mobility that a member takes for the party's sake. It leans towards the lift or the stairs as its leader does.
fn shared_mobility(member: Agent, members: &[Agent], memories: &[Memory]) -> Mobility {
    let world = member.world;
    // With an evacuation chair, stairs are possible for both of a pair.
    let is_escorted = |agent: &Agent| {
        world.escorts.get(&agent.id()).is_some_and(|it| it.partner.is_some() && it.has_chair && it.ready_at.is_some())
    };
    let own = |agent: &Agent| {
        let mut mobility = agent.habits().mobility;
        if is_escorted(agent) {
            mobility.set(Means::Stairs, crate::site::Attitude::Avoid);
        }
        mobility
    };
    let shared = members.iter().map(own).reduce(Mobility::with).unwrap_or_default();
    let leader = leader_of(member);
    let trip = world.routing.as_ref().and_then(|routing| routing.trip(&memories[leader.slot]));
    match trip
        .filter(|_| !world.site.lifts.is_empty() && leader.slot != member.slot && leader.layer() == member.layer())
    {
        Some(trip) if trip.next_ride().is_some() => shared.avoiding(Means::Stairs).avoiding(Means::Escalator),
        Some(_) => shared.avoiding(Means::Lift),
        None => shared,
    }
}

impl Parties {
    fn look_at_routes(&mut self, world: &mut World, memories: &[Memory]) {
        self.to_go.clear();
        let mut mobilities = Vec::new();
        for ids in world.parties.all() {
            let members: Vec<Agent> =
                ids.iter().filter(|id| !world.incapacitated.contains(id)).filter_map(|&id| world.find(id)).collect();
            for &member in &members {
                let trip = world.routing.as_ref().and_then(|routing| routing.trip(&memories[member.slot]));
                let straight = || member.goal().map(|goal| goal.distance(member.position()));
                let metres = trip
                    .filter(|trip| !trip.is_direct)
                    .map(|trip| trip.length_from(member.position()))
                    .or_else(straight);
                self.to_go.extend(metres.map(|metres| (member.id(), metres)));
                let shared = shared_mobility(member, &members, memories);
                mobilities.extend((shared != member.mobility()).then_some((member.id(), shared)));
            }
        }
        let tick = world.clock.tick;
        for (id, mobility) in mobilities {
            world.mobilities.insert(id, mobility);
            world.knowledge.alert(id, tick);
        }
    }

    /// Returns how many metres a member is ahead of the hindmost. One that has gone on to a later state is far ahead.
    fn lead(&self, member: Agent, members: &[Agent]) -> f64 {
        let over = |other: &Agent| {
            let [own, others] = [member, *other].map(|agent| agent.behavior_state());
            match own.entries.cmp(&others.entries) {
                std::cmp::Ordering::Greater if own.state != others.state => {
                    member.position().distance(other.position())
                }
                _ if own.state != others.state => 0.0,
                _ => self
                    .to_go
                    .get(&other.id())
                    .zip(self.to_go.get(&member.id()))
                    .map_or(0.0, |(other, own)| other - own),
            }
        };
        members.iter().map(over).fold(0.0, f64::max)
    }

    fn give_cues(&mut self, members: &[Agent], intents: &[Intent]) {
        let slowest = members.iter().map(|member| f64::from(member.params().pref_speed)).fold(f64::MAX, f64::min);
        let speed = slowest * (1.0 - SLOWING * (members.len() - 2) as f64).max(SLOWEST);
        let direction = |member: &Agent| intents[member.slot].direction.as_dvec2();
        let heading = members.iter().map(direction).sum::<DVec2>() / members.len() as f64;
        let is_walking = |member: &Agent| {
            !matches!(member.behavior_state().aim, Aim::Placed { .. })
                && self.to_go.get(&member.id()).is_some_and(|&it| it > 1.5)
        };
        let abreast = (heading.length() > 0.8 && members.iter().all(is_walking))
            .then(|| offsets_abreast(members, heading.normalize()))
            .flatten();
        for (index, member) in members.iter().enumerate() {
            let own = f64::from(member.params().pref_speed).max(1e-6);
            let cue = match &abreast {
                Some(offsets) => {
                    let [ahead, left] = [heading.normalize(), heading.normalize().perp()];
                    let pace = ((speed + GAIN * offsets[index].dot(ahead)).max(0.3 * speed) / own).min(HURRY);
                    Cue { pace, sideways: left * (GAIN * offsets[index].dot(left)).clamp(-0.4 * speed, 0.4 * speed) }
                }
                None => {
                    let lead = self.lead(*member, members);
                    let excess = (lead - FILE_SPACING * (members.len() - 1) as f64) / STOPPING;
                    let least =
                        if excess > 0.0 && !may_stop(*member, member.motion().facing.as_dvec2()) { 0.8 } else { 0.0 };
                    let wanted =
                        if lead > 0.0 { speed * (1.0 - excess).clamp(least, 1.0) } else { own.min(HURRY * slowest) };
                    Cue { pace: wanted / own, sideways: DVec2::ZERO }
                }
            };
            self.cues.insert(member.id(), cue);
        }
    }

    fn waits(&self, id: AgentId) -> bool {
        self.cues.get(&id).is_some_and(|cue| cue.pace < 0.15)
    }
}

impl Facility for Parties {
    fn before_thinking(&mut self, world: &mut World, intents: &[Intent], memories: &[Memory]) {
        if news::is_time_to_look(world.clock) {
            self.look_at_routes(world, memories);
        }
        self.cues.clear();
        for ids in world.parties.all() {
            let counts = |member: &Agent| {
                let is_held_up = intents[member.slot].hindrance.is_some() || member.motion().blocked > PATIENCE;
                !(member.state().is_final || member.is_passive() || is_held_up)
            };
            let members: Vec<Agent> = ids.iter().filter_map(|&id| world.find(id)).filter(counts).collect();
            if members.len() > 1 {
                self.give_cues(&members, intents);
            }
        }
    }

    fn steers(&self) -> bool {
        true
    }

    fn steer(&self, agent: Agent, intent: Intent) -> Intent {
        let Some(&Cue { pace, sideways }) = self.cues.get(&agent.id()).filter(|_| intent.speed > 0.0) else {
            return intent;
        };
        if self.waits(agent.id()) {
            return Intent::default();
        }
        let share = f64::from(intent.speed / agent.params().pref_speed.max(intent.speed));
        let velocity = intent.velocity().as_dvec2() * pace + sideways * share;
        Intent { distance: intent.distance, ..Intent::along(velocity, velocity.length() as f32) }
    }

    fn wait_reason(&self, agent: Agent, _: Intent, _: bool) -> Option<WaitReason> {
        self.waits(agent.id()).then_some(WaitReason::Party)
    }

    fn outlook(&self, agent: Agent) -> Option<Outlook> {
        self.waits(agent.id()).then_some(Outlook::Undecided)
    }

    fn explain(&self, agent: Agent, out: &mut Explanation) {
        let others = agent.world.parties.members_with(agent.id()).iter().filter(|&&id| id != agent.id());
        let ids: Vec<String> = others.map(AgentId::to_string).collect();
        if !ids.is_empty() {
            out.note(
                "Party",
                format!("with {}", ids.join(", ")),
                "The agents that it stays with, and whose pace it keeps",
            );
        }
    }
}
