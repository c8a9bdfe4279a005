//! This module takes a car through its phases: flying, opening, letting people out and in, and closing.

use super::super::boarding::{Crossing, REACH, is_at_door};
use super::car::{Load, Phase, Rider};
use super::control::{Control, is_evacuating};
use super::{Lifts, Passenger};
use crate::behavior::{Agent, World};
use crate::site::{Lift, landing_places};
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::Bounds;

/// After the first of these times without a passage, in seconds, someone further off is taken in, or a rider steps out
/// into a crowd. After the second, the doors close.
const PATIENCE: [f64; 2] = [3.0, 10.0];
/// Someone further off is within this many metres of the door.
const FAR_REACH: f64 = 4.0;
/// A car goes through at most this many phases in one tick.
const MOST_PHASES: usize = 64;

impl Lifts {
    fn control<'a>(&'a self, lifts: &'a [Lift], index: usize, time: f64) -> Control<'a> {
        Control { state: self, lifts, index, time }
    }

    /// Brings a car up to the present time. Each phase begins exactly when the last has ended, whatever the time step.
    pub(super) fn run_car(&mut self, index: usize, world: &mut World) {
        let mut time = world.clock.now();
        for _ in 0..MOST_PHASES {
            let Some(phase) = self.next_phase(index, world, &mut time) else { break };
            self.cars[index].phase = phase;
        }
        self.call_passengers(index, world);
    }

    /// Returns the phase that follows the present one, if that is over. `time` becomes the second at which it ended.
    fn next_phase(&mut self, index: usize, world: &mut World, time: &mut f64) -> Option<Phase> {
        let site = Arc::clone(&world.site);
        let lift = &site.lifts[index];
        let now = world.clock.now();
        let car = &self.cars[index];
        let end = match car.phase {
            Phase::Failed { .. } => return None,
            Phase::Flying { to, since } => since + lift.flight_time(car.landing, to),
            Phase::Opening { until } | Phase::Closing { until } => until,
            Phase::Boarding(crossing) | Phase::Alighting(crossing) => crossing.end,
            Phase::Idle | Phase::Open { .. } => *time,
        };
        let failed_at = lift.fails_at.filter(|&failure| failure <= end.min(now) + 1e-9);
        // A car that fails with its doors open still lets its riders out.
        if let Some(failure) = failed_at.filter(|_| !car.is_open()) {
            return Some(Phase::Failed { height: car.height(lift, failure) });
        }
        if end > now + 1e-9 {
            let Phase::Flying { to, since } = car.phase else { return None };
            let nearer = self.control(&site.lifts, index, now).earlier_stop(to, since)?;
            return Some(Phase::Flying { to: nearer, since });
        }
        *time = end;
        match car.phase {
            Phase::Flying { to, .. } => {
                self.cars[index].landing = to;
                for rider in &self.cars[index].riders {
                    let Some(slot) = world.agents.slot(rider.id) else { continue };
                    world.teleport(slot, rider.position, Some(lift.landings[to].layer));
                }
                Some(Phase::Opening { until: end + lift.open_time })
            }
            Phase::Alighting(crossing) => {
                self.cars[index].riders.retain(|rider| rider.id != crossing.id);
                world.carried.remove(&crossing.id);
                if let Some(slot) = world.agents.slot(crossing.id) {
                    world.agents.displace(slot, crossing.at(end));
                }
                Some(Phase::Open { since: end })
            }
            Phase::Opening { .. } | Phase::Boarding(_) => Some(Phase::Open { since: end }),
            Phase::Open { since } => self.next_transfer(index, world, [since, end], failed_at.is_some()),
            Phase::Closing { .. } => self.depart(index, &site.lifts, end, false).or(Some(Phase::Idle)),
            Phase::Idle => self.depart(index, &site.lifts, end, true),
            Phase::Failed { .. } => None,
        }
    }

    fn depart(&mut self, index: usize, lifts: &[Lift], time: f64, may_stay: bool) -> Option<Phase> {
        let (to, is_going_up) = self.control(lifts, index, time).next_stop(may_stay)?;
        let car = &mut self.cars[index];
        car.is_going_up = is_going_up;
        car.tally.trips += u32::from(to != car.landing);
        Some(if to == car.landing {
            Phase::Opening { until: time + lifts[index].open_time }
        } else {
            Phase::Flying { to, since: time }
        })
    }

    /// Lets the next person out or in, or closes the doors. They have been free from `since` until `time`.
    fn next_transfer(
        &mut self,
        index: usize,
        world: &World,
        [since, time]: [f64; 2],
        has_failed: bool,
    ) -> Option<Phase> {
        let lift = &world.site.lifts[index];
        let car = &self.cars[index];
        let span = [time, time + lift.transfer_time];
        let is_late = time - since > PATIENCE[0];
        let is_there =
            |rider: &&Rider| has_failed || car.landing == if is_evacuating(lift, time) { lift.home } else { rider.to };
        if let Some(agent) = car.riders.iter().rfind(is_there).and_then(|rider| world.find(rider.id)) {
            let has_room = |&place: &glam::DVec2| {
                let mut near = world.agents_on(agent.layer(), Bounds::at(place).grown(agent.radius() + 0.5));
                near.all(|other| {
                    world.carried.contains_key(&other.id())
                        || other.position().distance(place) > 0.7 * (agent.radius() + other.radius())
                })
            };
            let places = || landing_places(lift.door, agent.radius());
            let place = places().find(has_room).or_else(|| places().next().filter(|_| is_late))?;
            return Some(Phase::Alighting(Crossing::outwards(agent, lift.door, place, span)));
        }
        if has_failed {
            return Some(Phase::Failed { height: car.height(lift, time) });
        }
        self.call_passengers(index, world);
        let called = self.passengers.iter().filter(|(_, passenger)| passenger.called_by == Some(index));
        let called: Vec<Agent> = called.filter_map(|(&id, _)| world.find(id)).collect();
        let at_door =
            called.iter().filter(|&&agent| is_at_door(agent, lift.door, if is_late { FAR_REACH } else { REACH }));
        let Some(&agent) = at_door.min_by_key(|agent| lift.door.distance(agent.position()).to_bits()) else {
            return (called.is_empty() || time - since > PATIENCE[1])
                .then_some(Phase::Closing { until: time + lift.close_time });
        };
        let passenger = self.passengers.remove(&agent.id())?;
        let to = self.control(&world.site.lifts, index, time).destination(&passenger)?;
        let car = &mut self.cars[index];
        car.riders.push(Rider { id: agent.id(), to, area: passenger.area, position: agent.position() });
        car.tally.carried += 1;
        car.tally.most_aboard = car.tally.most_aboard.max(car.riders.len());
        car.tally.waited += (time - passenger.since).max(0.0);
        car.tally.longest_wait = car.tally.longest_wait.max(time - passenger.since);
        Some(Phase::Boarding(Crossing::inwards(agent, lift.door, span)))
    }

    /// Calls to an open car, once its riders have got out, as many of those who wait to go its way as fit. The rest of
    /// a party that has begun to board comes first, and then those who have waited longest.
    fn call_passengers(&mut self, index: usize, world: &World) {
        let lifts = &world.site.lifts;
        let lift = &lifts[index];
        let now = world.clock.now();
        self.passengers.values_mut().filter(|it| it.called_by == Some(index)).for_each(|it| it.called_by = None);
        let car = &self.cars[index];
        let stop = if is_evacuating(lift, now) {
            car.landing == lift.home && !car.riders.is_empty()
        } else {
            car.riders.iter().any(|it| it.to == car.landing)
        };
        if !car.is_open() || stop || lift.fails_at.is_some_and(|failure| failure <= now) {
            return;
        }
        if car.riders.is_empty() || is_evacuating(lift, now) {
            let evacuates_upwards = is_evacuating(lift, now).then_some(lift.home > car.landing);
            let direction = evacuates_upwards.or_else(|| Some(self.control(lifts, index, now).next_stop(true)?.1));
            self.cars[index].is_going_up = direction.unwrap_or(self.cars[index].is_going_up);
        }
        let car = &self.cars[index];
        let control = self.control(lifts, index, now);
        let is_eligible = |passenger: &Passenger| {
            let goes_its_way = control.destination(passenger).is_some_and(|to| (to > car.landing) == car.is_going_up);
            passenger.landing == car.landing && passenger.called_by.is_none() && passenger.can_board && goes_its_way
        };
        let has_begun = |id: AgentId| {
            world.parties.members_with(id).iter().any(|member| car.riders.iter().any(|it| it.id == *member))
        };
        let mut queue: Vec<(AgentId, &Passenger)> =
            self.passengers.iter().filter(|it| is_eligible(it.1)).map(|(&id, it)| (id, it)).collect();
        let distance = |id: AgentId| world.find(id).map_or(0.0, |agent| lift.door.distance(agent.position()));
        // Those who wait behind others cannot get past them, so order of coming counts only among those near the door.
        queue.sort_by_cached_key(|&(id, passenger)| {
            (!has_begun(id), (distance(id) / REACH) as u32, passenger.since.to_bits())
        });
        let mut load = car.load();
        let mut called = Vec::new();
        for &(id, passenger) in &queue {
            let is_with =
                |&&(other, _): &&(AgentId, &Passenger)| other == id || world.parties.members_with(id).contains(&other);
            let party = || queue.iter().filter(is_with).filter(|(other, _)| !called.contains(other));
            let with_party = |load: Load| party().fold(load, |load, (_, member)| load.with(member.area));
            // A party that no car could hold is split.
            if with_party(load).fits(lift) {
                load = with_party(load);
                called.extend(party().map(|&(member, _)| member).collect::<Vec<_>>());
            } else if (has_begun(id) || !with_party(Load::default()).fits(lift))
                && load.with(passenger.area).fits(lift)
                && !called.contains(&id)
            {
                load = load.with(passenger.area);
                called.push(id);
            }
        }
        for id in called {
            self.passengers.entry(id).and_modify(|passenger| passenger.called_by = Some(index));
        }
    }
}
