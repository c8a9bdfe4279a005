//! This facility runs lifts. People whose route takes one wait at its bank, are called to a car, and ride in it.

mod car;
mod control;
mod cycle;
mod display;

use super::boarding::{called_to, companions, has_come, waiting_at};
use super::{Facility, Outlook, StuckCause, WaitReason, news};
use crate::agents::{Intent, Memory};
use crate::behavior::{Agent, InState, World};
use crate::nav::{CongestionCost, CorridorMap, FREE_SPEED, Leg, MarkId};
use crate::routing::RouteCost;
use crate::site::{Lift, Means, Mobility, Site};
use car::{Car, Phase, floor_space, persons_in};
use control::{is_evacuating, urgency};
use std::collections::BTreeMap;
use std::sync::Arc;
use throng_core::draw::Canvas;
use throng_core::frame::{AgentId, FigureTable};

/// People join a queue within this many metres of a lift's door.
const LONGEST_QUEUE: f64 = 25.0;
/// Someone boards without the rest of their party after this many seconds.
const WAIT_FOR_PARTY: f64 = 90.0;

/// A passenger is someone who waits at a bank.
#[derive(Clone, Copy)]
struct Passenger {
    bank: usize,
    /// The passenger waits by the door of this lift.
    lift: usize,
    /// These are indices of the bank's landings.
    landing: usize,
    to: usize,
    since: f64,
    area: f64,
    /// The passenger had entered this many states when it came.
    entries: u32,
    /// This is false while the passenger waits for its party.
    can_board: bool,
    called_by: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Lifts {
    /// Each lift of the site has one car.
    cars: Vec<Car>,
    passengers: BTreeMap<AgentId, Passenger>,
}

/// Returns the seconds that a full car takes from a landing to the lift's home and back.
fn round_trip(lift: &Lift, landing: usize) -> f64 {
    let other =
        if landing == lift.home { (landing + lift.landings.len() / 2) % lift.landings.len() } else { lift.home };
    2.0 * (lift.flight_time(landing, other)
        + lift.open_time
        + lift.close_time
        + f64::from(persons_in(lift)) * lift.transfer_time)
}

/// Gives each ride the length that could be walked while an idle car comes from mid-shaft and makes the ride.
fn ride_costs(map: &CorridorMap, site: &Site, mobility: Mobility) -> Vec<(Leg, CongestionCost)> {
    let mut costs = Vec::new();
    for (number, ride) in map.rides() {
        let lift = &site.lifts[ride.lift as usize];
        let [Some(lower), Some(upper)] = ride.layers.map(|layer| lift.landing_on(layer)) else { continue };
        let coming =
            lift.drive.flight_time((lift.landings[lift.landings.len() - 1].height - lift.landings[0].height) / 2.0);
        let seconds =
            coming + 2.0 * (lift.open_time + lift.transfer_time) + lift.close_time + lift.flight_time(lower, upper);
        let cost = CongestionCost {
            fixed: FREE_SPEED * (seconds * mobility.weight(Means::Lift)) as f32,
            ..CongestionCost::default()
        };
        costs.extend([0, 1].map(|end| (Leg::towards(number, end), cost)));
    }
    costs
}

impl Lifts {
    pub fn new(site: &Site) -> Self {
        Self { cars: site.lifts.iter().map(Car::new).collect(), passengers: BTreeMap::new() }
    }

    /// Returns the indices of the lifts of a bank that have not failed.
    fn working<'a>(&'a self, site: &'a Site, bank: usize) -> impl Iterator<Item = usize> + 'a {
        (0..self.cars.len()).filter(move |&index| {
            site.lifts[index].bank == bank && !matches!(self.cars[index].phase, Phase::Failed { .. })
        })
    }

    fn car_of(&self, id: AgentId) -> Option<usize> {
        self.cars.iter().position(|car| car.riders.iter().any(|rider| rider.id == id))
    }

    /// Keeps those waiting whose route still takes the bank. The next carload stays whatever its routes say, since they
    /// expect the wait of a newcomer.
    fn drop_leavers(&mut self, world: &World, memories: &[Memory]) {
        let mut in_order: Vec<(AgentId, Passenger)> =
            self.passengers.iter().map(|(&id, &passenger)| (id, passenger)).collect();
        in_order.sort_by_key(|(_, passenger)| passenger.since.to_bits());
        let mut ahead = BTreeMap::<[usize; 2], u32>::new();
        for (id, passenger) in in_order {
            let rank = ahead.entry([passenger.bank, passenger.landing]).or_default();
            *rank += 1;
            let lift = &world.site.lifts[passenger.bank];
            let is_served = !(is_evacuating(lift, world.clock.now()) && passenger.landing == lift.home);
            let is_next = is_served
                && self.working(&world.site, passenger.bank).any(|index| *rank <= persons_in(&world.site.lifts[index]));
            let stays = |agent: &Agent| {
                let is_as_before = agent.behavior_state().entries == passenger.entries
                    && agent.layer() == lift.landings[passenger.landing].layer;
                let wanted = wish(*agent, memories).filter(|wanted| wanted.bank == passenger.bank);
                is_as_before && !agent.is_passive() && (is_next || passenger.called_by.is_some() || wanted.is_some())
            };
            if world.find(id).filter(stays).is_none() {
                self.passengers.remove(&id);
            }
        }
    }

    fn add_newcomers(&mut self, world: &World, memories: &[Memory]) {
        let mut newcomers = Vec::new();
        for (index, lift) in world.site.lifts.iter().enumerate() {
            for landing in &lift.landings {
                let waits = |id| self.passengers.get(&id).is_some_and(|other| other.bank == lift.bank);
                let near = world.agents_on(landing.layer, lift.door.bounds().grown(LONGEST_QUEUE));
                for agent in
                    near.filter(|it| !self.passengers.contains_key(&it.id()) && !it.is_passive() && !it.is_premoving())
                {
                    let wanted = wish(agent, memories)
                        .filter(|wanted| wanted.lift == index && has_come(agent, lift.door, waits));
                    newcomers.extend(wanted.map(|passenger| (agent.id(), passenger)));
                }
            }
        }
        self.passengers.extend(newcomers);
    }

    /// Lets those board whose parties are all there.
    fn gather_parties(&mut self, world: &World) {
        let is_gathered = |(&id, passenger): (&AgentId, &Passenger)| {
            let is_there =
                |other: Agent| self.passengers.get(&other.id()).is_some_and(|other| other.bank == passenger.bank);
            world.clock.now() - passenger.since > WAIT_FOR_PARTY
                || world.find(id).is_none_or(|agent| companions(agent).all(is_there))
        };
        let gathered: Vec<bool> = self.passengers.iter().map(is_gathered).collect();
        self.passengers
            .values_mut()
            .zip(gathered)
            .for_each(|(passenger, is_gathered)| passenger.can_board = is_gathered);
    }

    /// Works out for each landing how much longer a newcomer waits because of those who will be served first.
    fn publish_delays(&self, world: &mut World) {
        let site = Arc::clone(&world.site);
        for (index, lift) in site.lifts.iter().enumerate() {
            let mut counts = vec![0.0; lift.landings.len()];
            self.passengers.values().filter(|it| it.bank == lift.bank).for_each(|it| counts[it.landing] += 1.0);
            let cars = self.working(&site, lift.bank).count().max(1) as f64;
            let evacuates = is_evacuating(lift, world.clock.now());
            let delay = |own: usize| {
                let is_before = |&other: &usize| !evacuates || urgency(lift, other) <= urgency(lift, own);
                let work = |other: usize| counts[other] / f64::from(persons_in(lift)) * round_trip(lift, other);
                ((0..counts.len()).filter(is_before).map(work).sum::<f64>() / cars) as f32
            };
            world.lift_delays[index] = (0..counts.len()).map(delay).collect();
        }
    }
}

/// Returns the passenger that an agent would be, if its route takes a lift from its layer.
fn wish(agent: Agent, memories: &[Memory]) -> Option<Passenger> {
    let ride = agent
        .world
        .routing
        .as_ref()?
        .trip(&memories[agent.slot])?
        .next_ride()
        .filter(|ride| ride.layers[0] == agent.layer())?;
    let lift = &agent.site().lifts[ride.lift as usize];
    Some(Passenger {
        bank: lift.bank,
        lift: ride.lift as usize,
        landing: lift.landing_on(ride.layers[0])?,
        to: lift.landing_on(ride.layers[1])?,
        since: agent.world.clock.now(),
        area: floor_space(agent),
        entries: agent.behavior_state().entries,
        can_board: false,
        called_by: None,
    })
}

impl Facility for Lifts {
    fn before_thinking(&mut self, world: &mut World, _: &[Intent], memories: &[Memory]) {
        let looks = news::is_time_to_look(world.clock);
        self.passengers.retain(|&id, _| world.find(id).is_some_and(|agent| !agent.is_passive()));
        if looks {
            self.drop_leavers(world, memories);
            self.add_newcomers(world, memories);
            self.gather_parties(world);
            self.publish_delays(world);
        }
        let site = Arc::clone(&world.site);
        for (index, lift) in site.lifts.iter().enumerate() {
            if is_evacuating(lift, world.clock.now()) {
                let tick = world.clock.tick;
                world.knowledge.announce(MarkId::Evacuating(index as u32), tick);
            }
            let had_failed = matches!(self.cars[index].phase, Phase::Failed { .. });
            self.cars[index].riders.retain(|rider| world.find(rider.id).is_some());
            self.run_car(index, world);
            if matches!(self.cars[index].phase, Phase::Failed { .. }) && (looks || !had_failed) {
                world.fired_events.extend((!had_failed).then(|| format!("Lift {} fails", lift.name).into()));
                let mark = MarkId::Lift(index as u32);
                match world.clock.tick {
                    0 => world.knowledge.announce(mark, 0),
                    _ => lift.landings.iter().for_each(|landing| news::show(world, mark, lift.door, landing.layer)),
                }
            }
        }
    }

    fn steers(&self) -> bool {
        true
    }

    fn steer(&self, agent: Agent, intent: Intent) -> Intent {
        let lifts = &agent.site().lifts;
        match self.passengers.get(&agent.id()) {
            Some(&Passenger { called_by: Some(index), .. }) => called_to(agent, lifts[index].door, intent),
            Some(passenger) => {
                waiting_at(agent, lifts[passenger.lift].door, intent, |id| self.passengers.contains_key(&id))
            }
            None if agent.world.carried.contains_key(&agent.id()) => Intent::default(),
            None => intent,
        }
    }

    fn after_moving(&mut self, world: &mut World, _: &[Intent]) {
        let site = Arc::clone(&world.site);
        self.cars.iter_mut().zip(&site.lifts).for_each(|(car, lift)| car.carry_riders(lift, world));
    }

    fn route_cost(&self) -> Option<RouteCost> {
        Some(Arc::new(ride_costs))
    }

    fn wait_reason(&self, agent: Agent, _: Intent, _: bool) -> Option<WaitReason> {
        let rides = agent.world.carried.contains_key(&agent.id()) && self.car_of(agent.id()).is_some();
        self.passengers.get(&agent.id()).map(|_| WaitReason::Lift).or(rides.then_some(WaitReason::InLift))
    }

    fn has_passenger(&self, id: AgentId) -> bool {
        self.passengers.contains_key(&id)
    }

    fn outlook(&self, agent: Agent) -> Option<Outlook> {
        if self.passengers.contains_key(&agent.id()) {
            return Some(Outlook::Undecided);
        }
        let car = &self.cars[agent.world.carried.get(&agent.id()).and_then(|_| self.car_of(agent.id()))?];
        Some(if matches!(car.phase, Phase::Failed { .. }) {
            Outlook::Stuck(StuckCause::TrappedInLift)
        } else {
            Outlook::Undecided
        })
    }

    fn describe(&self, agent: Agent) -> Option<String> {
        self.sentence(agent)
    }

    fn figures(&self, world: &World) -> Option<FigureTable> {
        Some(self.table(&world.site))
    }

    fn draw(&self, world: &World, canvas: &mut Canvas) {
        self.cars
            .iter()
            .zip(&world.site.lifts)
            .for_each(|(car, lift)| display::draw(car, lift, world.clock.now(), canvas));
    }
}
