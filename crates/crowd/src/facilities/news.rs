//! This facility lets people see exits and signs, and hear from those beside them of what is in their way.

use super::Facility;
use crate::agents::{Intent, Memory};
use crate::behavior::{Agent, World};
use crate::explanation::Explanation;
use crate::nav::MarkId;
use glam::DVec2;
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::{Bounds, Segment};
use throng_core::sim::Clock;

/// In clear air, people make out whether a door is shut from this many metres away.
const SIGHT: f64 = 30.0;
/// People notice an exit that they did not know from this many metres away.
const EXIT_SIGHT: f64 = 5.0;
/// People look about them, and pass on what they know, once in this many seconds.
const PERIOD: f64 = 0.5;
/// People tell those within this many metres.
const EARSHOT: f64 = 1.5;

/// Says whether people look about them in this tick.
pub(super) fn is_time_to_look(clock: Clock) -> bool {
    clock.tick.is_multiple_of(Clock::steps_in(PERIOD, clock.dt).max(1))
}

/// Lets those in an area of a layer learn of a mark, if they do not know of it and `notices` holds.
pub(super) fn show_to(world: &mut World, mark: MarkId, (area, layer): (Bounds, u8), notices: impl Fn(Agent) -> bool) {
    let learns = |agent: &Agent| !world.knowledge.knows(agent.id(), mark) && notices(*agent);
    let witnesses: Vec<AgentId> = world.agents_on(layer, area).filter(learns).map(Agent::id).collect();
    let tick = world.clock.tick;
    witnesses.into_iter().for_each(|id| world.knowledge.learn(id, mark, tick));
}

/// Says whether an agent sees the middle of a door's line, or the part of it that is nearest.
fn sees_door(agent: Agent, line: Segment, range: f64) -> bool {
    let in_view = |point: DVec2| agent.sees(point.move_towards(agent.position(), 0.05), range);
    in_view(line.at(0.5)) || in_view(line.nearest(agent.position()))
}

/// Lets those who can see a door on this layer learn of a mark.
pub(super) fn show(world: &mut World, mark: MarkId, line: Segment, layer: u8) {
    show_to(world, mark, (line.bounds().grown(SIGHT), layer), |agent| sees_door(agent, line, SIGHT));
}

fn show_exits_and_signs(world: &mut World) {
    let site = Arc::clone(&world.site);
    for door in site.exits().filter(|_| site.habits.iter().any(|habits| habits.known_exits.is_some())) {
        let Some(exit) = door.exit else { continue };
        let is_new =
            |agent: Agent| agent.habits().known_exits.as_ref().is_some_and(|known| !known.contains(&exit.index));
        let area = (door.line.bounds().grown(EXIT_SIGHT), door.layer);
        show_to(world, MarkId::Exit(exit.index), area, |agent| {
            is_new(agent) && sees_door(agent, door.line, EXIT_SIGHT)
        });
    }
    for sign in &site.signs {
        let heeds = |agent: Agent| sign.stream.draws(agent.choice_key(), 0).uniform() < sign.share;
        let reads = |agent: Agent| agent.sees(sign.spot.point.move_towards(agent.position(), 0.05), sign.range);
        let area = (Bounds::at(sign.spot.point).grown(sign.range), sign.spot.layer);
        show_to(world, MarkId::SignTo(sign.exit), area, |agent| heeds(agent) && reads(agent));
    }
}

/// Returns what is told in this round, with whom it is told to. A party shares all that it knows, and strangers only
/// warn each other.
fn word_of_mouth(world: &World) -> Vec<(AgentId, MarkId)> {
    let mut told = Vec::new();
    for speaker in world.knowledge.informed().filter_map(|id| world.find(id)) {
        let known = world.knowledge.personal(speaker.id());
        let warnings = &known[..known.partition_point(|&mark| mark < MarkId::Exit(0))];
        let mut tell = |listener: AgentId, marks: &[MarkId]| {
            let own = world.knowledge.personal(listener);
            if !own.starts_with(marks) {
                told.extend(marks.iter().filter(|mark| own.binary_search(mark).is_err()).map(|&mark| (listener, mark)));
            }
        };
        world.parties.members_with(speaker.id()).iter().for_each(|&member| tell(member, known));
        let is_unaware = |listener: &Agent| !world.knowledge.personal(listener.id()).starts_with(warnings);
        let hears = |listener: &Agent| {
            let between = Segment::new(speaker.position(), listener.position());
            between.length() < EARSHOT && !speaker.is_walled_off(between)
        };
        if !warnings.is_empty() {
            let near = world.agents_on(speaker.layer(), Bounds::at(speaker.position()).grown(EARSHOT));
            near.filter(is_unaware).filter(hears).for_each(|listener| tell(listener.id(), warnings));
        }
    }
    told
}

#[derive(Clone)]
pub(super) struct News;

impl Facility for News {
    fn before_thinking(&mut self, world: &mut World, _: &[Intent], _: &[Memory]) {
        if is_time_to_look(world.clock) {
            show_exits_and_signs(world);
            let tick = world.clock.tick;
            word_of_mouth(world).into_iter().for_each(|(id, mark)| world.knowledge.learn(id, mark, tick));
        }
    }

    fn explain(&self, agent: Agent, out: &mut Explanation) {
        let site = agent.site();
        let describe = |mark: &MarkId| match *mark {
            MarkId::Door(index) => match site.doors[index as usize].name.as_str() {
                "" => "a door is shut".to_owned(),
                name => format!("{name} is shut"),
            },
            MarkId::Lift(index) => format!("lift {} has failed", site.lifts[index as usize].name),
            MarkId::Evacuating(index) => format!("lift {} is evacuating", site.lifts[index as usize].name),
            MarkId::Smoke(_) | MarkId::Flight(_) => "there is smoke".to_owned(),
            MarkId::Exit(index) => format!("there is an exit {}", agent.world.info.exits[index as usize]),
            MarkId::SignTo(index) => format!("a sign points to {}", agent.world.info.exits[index as usize]),
        };
        let mut facts: Vec<String> = agent.world.knowledge.personal(agent.id()).iter().map(describe).collect();
        facts.dedup();
        if !facts.is_empty() {
            out.note("Has learnt", facts.join("; "), "What it has seen, or heard from those beside it");
        }
    }
}
