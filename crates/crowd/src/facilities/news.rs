//! This facility lets people learn what is in their way, by seeing it or by hearing of it from those beside them.

use super::Facility;
use crate::agents::{Intent, Memory};
use crate::behavior::{Agent, World};
use crate::explanation::Explanation;
use crate::nav::MarkId;
use glam::DVec2;
use throng_core::frame::AgentId;
use throng_core::geom::{Bounds, Segment};
use throng_core::sim::Clock;

/// In clear air, people make out whether a door is shut from this many metres away.
pub(super) const SIGHT: f64 = 30.0;
/// People look about them, and pass on what they know, once in this many seconds.
const PERIOD: f64 = 0.5;
/// People tell those within this many metres.
const EARSHOT: f64 = 1.5;

/// Says whether people look about them in this tick.
pub(super) fn is_time_to_look(clock: Clock) -> bool {
    clock.tick.is_multiple_of(Clock::steps_in(PERIOD, clock.dt).max(1))
}

/// Lets those who can see a line on this layer learn of a mark.
pub(super) fn show(world: &mut World, mark: MarkId, line: Segment, layer: u8) {
    let sees = |agent: &Agent| {
        let in_view = |point: DVec2| agent.sees(point.move_towards(agent.position(), 0.05), SIGHT);
        !world.knowledge.knows(agent.id(), mark) && (in_view(line.at(0.5)) || in_view(line.nearest(agent.position())))
    };
    let witnesses: Vec<AgentId> =
        world.agents_on(layer, line.bounds().grown(SIGHT)).filter(sees).map(Agent::id).collect();
    let tick = world.clock.tick;
    witnesses.into_iter().for_each(|id| world.knowledge.learn(id, mark, tick));
}

#[derive(Clone)]
pub(super) struct WordOfMouth;

impl Facility for WordOfMouth {
    fn before_thinking(&mut self, world: &mut World, _: &[Intent], _: &[Memory]) {
        if !is_time_to_look(world.clock) {
            return;
        }
        let mut told = Vec::new();
        for speaker in world.knowledge.informed().filter_map(|id| world.find(id)) {
            let known = world.knowledge.personal(speaker.id());
            for listener in world.agents_on(speaker.layer(), Bounds::at(speaker.position()).grown(EARSHOT)) {
                let own = world.knowledge.personal(listener.id());
                let mut news = known.iter().filter(|mark| own.binary_search(mark).is_err()).peekable();
                let between = Segment::new(speaker.position(), listener.position());
                if own != known
                    && news.peek().is_some()
                    && between.length() < EARSHOT
                    && !speaker.is_walled_off(between)
                {
                    told.extend(news.map(|&mark| (listener.id(), mark)));
                }
            }
        }
        let tick = world.clock.tick;
        told.into_iter().for_each(|(id, mark)| world.knowledge.learn(id, mark, tick));
    }

    fn explain(&self, agent: Agent, out: &mut Explanation) {
        let site = agent.site();
        let describe = |mark: &MarkId| match *mark {
            MarkId::Door(index) => match site.doors[index as usize].name.as_str() {
                "" => "a door is shut".to_owned(),
                name => format!("{name} is shut"),
            },
            MarkId::Lift(index) => format!("lift {} has failed", site.lifts[index as usize].name),
            MarkId::Smoke(_) | MarkId::Flight(_) => "there is smoke".to_owned(),
        };
        let mut facts: Vec<String> = agent.world.knowledge.personal(agent.id()).iter().map(describe).collect();
        facts.dedup();
        if !facts.is_empty() {
            out.note("Has learnt", facts.join("; "), "What it has seen, or heard from those beside it");
        }
    }
}
