//! Doors during a run. They tell those who approach when their turn is, and put back whoever slips through before it,
//! so that they hold under every model.

use super::agents::Intent;
use super::behavior::VelModifier;
use super::explanation::Explanation;
use super::scene::{Door, Site};
use super::world::{Agent, Plan, Steering, World};
use crate::geom::Segment;
use glam::{DVec2, Vec2};
use std::collections::BTreeMap;

/// Metres from which people mind a door, and from which, between body and door, they are served.
const APPROACH: f64 = 2.0;
const AT_HAND: f64 = 0.3;
/// Seconds for which the others hold back for one who has been served. Then whoever can may pass in its place.
const PRECEDENCE: f64 = 1.5;
/// Metres within which a crowd is taken to be queueing for a door, and seconds by which that may be late.
const QUEUE_RANGE: f64 = 12.0;
const OVERDUE: f64 = 10.0;
/// Someone who has passed may be jostled to and fro for so many seconds, and counts once.
const GRACE: f64 = 5.0;

#[derive(Clone, Default)]
struct Opening {
    /// The second from which the flow limit lets the next one through.
    free_at: f64,
    /// Who is being served, and until when.
    serving: Option<(u32, f64)>,
}

#[derive(Clone, Default)]
struct Record {
    openings: Vec<Opening>,
    passed: u32,
    passed_since_opening: u32,
    /// Ids and seconds.
    lately_passed: Vec<(u32, f64)>,
    /// If people are waiting at it, the second by which it should let the next one through.
    next_due: Option<f64>,
    was_shut: Option<bool>,
}

#[derive(Clone, Copy)]
enum Turn {
    /// It is to reach the line at this second.
    At(f64),
    ServedUntil(f64),
    /// It keeps this many metres from the line.
    Unknown(f64),
    /// The door is shut, with no time set for opening it.
    Barred,
}

#[derive(Clone)]
pub(crate) struct Doors {
    records: Vec<Record>,
    /// By id.
    turns: BTreeMap<u32, (Segment, Turn)>,
}

/// A door, one of its openings, and the ids and places of those who could reach it within a tick.
pub(super) type Sentry = (usize, usize, Vec<(u32, DVec2)>);

impl Doors {
    pub fn new(site: &Site) -> Self {
        let record =
            |door: &Door| Record { openings: vec![Opening::default(); door.openings.len()], ..Record::default() };
        Self { records: site.doors.iter().map(record).collect(), turns: BTreeMap::new() }
    }

    pub fn passed(&self, door: usize) -> u32 {
        self.records[door].passed
    }

    /// Whether someone is waiting for their turn.
    pub fn hold(&self, id: u32) -> bool {
        self.turns.contains_key(&id)
    }

    /// Whether it is near a door that is working, and that keeps people waiting or has a crowd before it.
    pub fn delay(&self, agent: Agent, is_in_line: impl Fn() -> bool) -> bool {
        let is_near = |door: &Door| door.openings.iter().any(|span| span.distance(agent.position()) < QUEUE_RANGE);
        let is_on_time = |record: &Record| record.next_due.is_some_and(|due| agent.world.clock.now() < due + OVERDUE);
        let is_working = |it: &Record| is_on_time(it) || (!it.lately_passed.is_empty() && is_in_line());
        agent.site().doors.iter().zip(&self.records).any(|(door, record)| is_near(door) && is_working(record))
    }

    pub fn bar(&self, id: u32) -> bool {
        matches!(self.turns.get(&id), Some((_, Turn::Barred)))
    }
}

/// On the same storey, nearest first.
fn near<'a>(world: &'a World, door: &Door, span: Segment, range: f64) -> Vec<(f64, Agent<'a>)> {
    let agents = world.agents_in(span.bounds().grown(range)).filter(|agent| agent.layer() == door.layer);
    let mut near: Vec<_> =
        agents.map(|agent| (span.distance(agent.position()), agent)).filter(|it| it.0 <= range).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.id().cmp(&b.1.id())));
    near.dedup_by_key(|it| it.1.slot);
    near
}

fn approaches(agent: Agent, direction: Vec2, span: Segment) -> bool {
    let (position, direction) = (agent.position(), direction.as_dvec2());
    let is_towards = span.side(position) * span.vector().perp_dot(direction) < 0.0;
    let sight = Segment::new(position, position + direction * (APPROACH + agent.radius()));
    is_towards
        && (sight.crosses(span) || span.distance(position) < agent.radius() + AT_HAND)
        && !agent.is_walled_off(Segment::new(position, span.nearest(position).move_towards(position, 0.01)))
}

impl World {
    fn is_shut(&self, door: &Door) -> bool {
        self.obstacles.is_present(door.leaves)
    }

    /// Opens and closes doors by the clock, and gives out turns.
    pub(super) fn tend_doors(&mut self, plan: &Plan, intents: &[Intent]) {
        self.doors.turns.clear();
        for (door, index) in plan.site.doors.iter().zip(0..) {
            let strikes = |time: Option<f64>| time.is_some_and(|time| self.clock.strikes(time, None));
            match (strikes(door.open_at), strikes(door.close_at)) {
                (_, true) => self.switch_obstacles(&[door.leaves], |_| true),
                (true, _) => self.switch_obstacles(&[door.leaves], |_| false),
                _ => {}
            }
            let (mut record, now) = (std::mem::take(&mut self.doors.records[index]), self.clock.now());
            record.next_due = None;
            if record.was_shut.replace(self.is_shut(door)).is_some_and(|was| was != self.is_shut(door)) {
                let name = if door.name.is_empty() { "A door" } else { &door.name };
                self.happenings.push(format!("{name} {}", if self.is_shut(door) { "shuts" } else { "opens" }).into());
            }
            record.lately_passed.retain(|&(_, time)| now - time < GRACE);
            if self.is_shut(door) {
                record.passed_since_opening = 0;
            }
            let is_free = !self.is_shut(door) && door.period() == 0.0;
            for (opening, &span) in record.openings.iter_mut().zip(&door.openings).filter(|_| !is_free) {
                let mut queue = near(self, door, span, APPROACH);
                queue.retain(|&(_, agent)| {
                    approaches(agent, intents[agent.slot].direction, span)
                        && record.lately_passed.iter().all(|it| it.0 != agent.id())
                });
                let shut = if door.open_at.is_some_and(|time| time > now) { Turn::Unknown(0.0) } else { Turn::Barred };
                let turns =
                    if self.is_shut(door) { vec![shut; queue.len()] } else { opening.turns(door, span, &queue, now) };
                let turns: Vec<_> =
                    queue.iter().zip(turns).map(|((_, agent), turn)| (agent.id(), (span, turn))).collect();
                if !turns.is_empty() {
                    let opened_at = door.open_at.unwrap_or(f64::MIN);
                    let due =
                        if self.is_shut(door) { opened_at } else { opening.serving.map_or(opening.free_at, |it| it.1) };
                    record.next_due = Some(record.next_due.unwrap_or(f64::MIN).max(due));
                }
                self.doors.turns.extend(turns);
            }
            self.doors.records[index] = record;
        }
    }

    /// Notes where people are before they move.
    pub(super) fn post_sentries(&self) -> Vec<Sentry> {
        let reach = |most: f32, traits: &super::traits::Traits| most.max(traits.max_speed + 3.0 * traits.radius);
        let doors = &self.plan.site.doors;
        let range = if doors.is_empty() {
            0.0
        } else {
            f64::from(self.agents.traits.iter().fold(0.0, reach)) * self.clock.dt + 0.5
        };
        let mut sentries = Vec::new();
        for (door, index) in doors.iter().zip(0..) {
            let places =
                |span| near(self, door, span, range).iter().map(|(_, agent)| (agent.id(), agent.position())).collect();
            sentries.extend(door.openings.iter().zip(0..).map(|(&span, opening)| (index, opening, places(span))));
        }
        sentries
    }

    /// Counts those who have passed during the tick that has just ended, and puts back those who should not have.
    pub(super) fn check_passes(&mut self, plan: &Plan, sentries: Vec<Sentry>) {
        let now = self.clock.now();
        for (index, number, places) in sentries {
            let (door, span) = (&plan.site.doors[index], plan.site.doors[index].openings[number]);
            for (id, before) in places {
                let Some(slot) = self.agents.slot(id) else { continue };
                let (step, record) =
                    (Segment::new(before, self.agents.motion[slot].position), &mut self.doors.records[index]);
                let has_crossed = (span.side(step.start) > 0.0) != (span.side(step.end) > 0.0)
                    && step.side(span.start) * step.side(span.end) <= 0.0;
                if !has_crossed || record.lately_passed.iter().any(|it| it.0 == id) {
                    continue;
                }
                if self.obstacles.is_present(door.leaves) || !record.openings[number].admit(door, now) {
                    self.set_velocity(slot, Vec2::ZERO);
                    self.displace(slot, before);
                    continue;
                }
                record.lately_passed.push((id, now));
                (record.passed, record.passed_since_opening) = (record.passed + 1, record.passed_since_opening + 1);
                if door.close_after == Some(record.passed_since_opening) {
                    record.passed_since_opening = 0;
                    self.switch_obstacles(&[door.leaves], |_| true);
                }
            }
        }
    }
}

impl Opening {
    /// One for each in the queue, who come with their distances.
    fn turns(&mut self, door: &Door, span: Segment, queue: &[(f64, Agent)], now: f64) -> Vec<Turn> {
        let Some(service) = &door.service else {
            return (0..queue.len())
                .map(|place| Turn::At(self.free_at.max(now - door.headway) + place as f64 * door.headway))
                .collect();
        };
        let is_within = |&(distance, agent): &(f64, Agent), gap| distance < agent.radius() + gap;
        // The time is the opening's. If the crowd carries off the one who is being served, the next takes over.
        let at_hand = |gap| queue.iter().filter(move |it| is_within(it, gap)).map(|&(_, agent)| agent);
        let off_centre = |agent: &Agent| agent.position().distance_squared(span.at(0.5)).to_bits();
        self.serving = match self.serving {
            Some((id, until)) if at_hand(2.0 * AT_HAND).any(|agent| agent.id() == id) => Some((id, until)),
            Some((_, until)) => at_hand(2.0 * AT_HAND).min_by_key(off_centre).map(|next| (next.id(), until)),
            None => at_hand(AT_HAND)
                .min_by_key(off_centre)
                .map(|it| (it.id(), (now + it.sample(service)).max(self.free_at))),
        };
        let turn = |&(_, agent): &(f64, Agent)| match self.serving {
            Some((id, until)) if id == agent.id() || now > until + PRECEDENCE => Turn::ServedUntil(until),
            Some(_) => Turn::Unknown(AT_HAND + agent.radius()),
            None => Turn::Unknown(0.0),
        };
        queue.iter().map(turn).collect()
    }

    fn admit(&mut self, door: &Door, now: f64) -> bool {
        let is_served = door.service.is_none() || self.serving.is_some_and(|(_, until)| until <= now + 1e-9);
        let admits = is_served && self.free_at <= now + 1e-9;
        if admits {
            // One who is a little late does not hold up the next.
            *self = Self { free_at: self.free_at.max(now - door.headway) + door.headway, serving: None };
        }
        admits
    }
}

/// Makes people wait for their turn.
pub(super) struct Courtesy;

impl VelModifier for Courtesy {
    fn adapt(&self, &mut Steering { agent, .. }: &mut Steering, intent: Intent) -> Intent {
        const BRAKING: f64 = 0.25;
        let Some(&(span, turn)) = agent.world.doors.turns.get(&agent.id()) else { return intent };
        let (distance, now) = (span.distance(agent.position()), agent.world.clock.now());
        let stopping = |gap: f64| (distance - agent.radius() - gap).max(0.0) / BRAKING.max(agent.world.clock.dt);
        let most = match turn {
            _ if !approaches(agent, intent.direction, span) => return intent,
            Turn::At(time) | Turn::ServedUntil(time) if time <= now + 1e-9 => return intent,
            Turn::At(time) => distance / (time - now),
            Turn::ServedUntil(_) => 0.0,
            Turn::Unknown(gap) => stopping(gap),
            Turn::Barred => stopping(0.0),
        };
        Intent { speed: intent.speed.min(most as f32), ..intent }
    }

    fn explain(&self, agent: Agent, out: &mut Explanation) {
        let left = |time: f64| (time - agent.world.clock.now()).max(0.0);
        let text = match agent.world.doors.turns.get(&agent.id()) {
            Some(&(_, Turn::At(time))) => format!("its turn is in {:.1} s", left(time)),
            Some(&(_, Turn::ServedUntil(time))) => format!("being served, {:.1} s left", left(time)),
            Some((_, Turn::Unknown(_) | Turn::Barred)) => "waiting".into(),
            None => return,
        };
        out.note("At a door", text, "A door that is shut, serves one at a time or limits the flow");
    }
}
