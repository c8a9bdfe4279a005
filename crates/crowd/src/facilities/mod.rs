//! Facilities are the things that make people wait or carry them: doors, gates, stairs, escalators, queues, lifts and
//! trains. Smoke, parties and assistants hold people up too, and work through the same hooks.
//!
//! To add one, implement [`Facility`] and list it in [`Facilities::new`]. The step and the stuck detector
//! know only the trait.

mod boarding;
mod doors;
mod escorts;
mod flights;
mod lifts;
mod news;
mod openings;
mod parties;
mod queues;
mod rakes;
mod reasons;
mod slopes;
mod smoke;
mod trains;

pub(crate) use boarding::draw_block;
pub(crate) use reasons::{Outlook, StuckCause, WaitReason, way_ahead};

use crate::agents::{Intent, Memory};
use crate::behavior::{Agent, World};
use crate::explanation::Explanation;
use crate::routing::RouteCost;
use crate::site::{Goals, Hold, Site};
use throng_core::draw::Canvas;
use throng_core::frame::{AgentId, FigureTable};

/// A facility owns its state and works through these hooks, which are listed in the order of a tick.
pub(crate) trait Facility: Duplicate + Send + Sync {
    /// Acts after the events of a tick, and before anyone thinks. The intents are those of the last tick, by slot.
    fn before_thinking(&mut self, _world: &mut World, _intents: &[Intent], _memories: &[Memory]) {}

    /// Lists the agents that wait here for a turn, so that routes and other facilities can allow for them.
    fn list_holds(&self, _holds: &mut Vec<Hold>) {}

    /// Says whether [`Self::steer`] is to be called, which costs time for every agent in every tick.
    fn steers(&self) -> bool {
        false
    }

    /// Adapts an agent's preferred velocity, after the modifiers of its behaviour.
    fn steer(&self, _agent: Agent, intent: Intent) -> Intent {
        intent
    }

    /// Looks at the crowd after everyone has thought, and before anyone moves.
    fn before_moving(&mut self, _world: &World) {}

    /// Acts after everyone has moved and the clock has advanced.
    fn after_moving(&mut self, _world: &mut World, _intents: &[Intent]) {}

    /// Looks at the crowd each time that the stuck detector has done so.
    fn after_stall_check(&mut self, _world: &World, _memories: &[Memory]) {}

    /// Acts at the end of a tick, when newcomers have entered. It is also called once at the start of a run.
    fn after_arrivals(&mut self, _world: &mut World) {}

    /// Returns what the facility adds to the cost of routes, however empty it is.
    fn route_cost(&self) -> Option<RouteCost> {
        None
    }

    /// Says why an agent waits here. `is_queueing` is true if the agent stands in a crowd that is moving up.
    fn wait_reason(&self, _agent: Agent, _intent: Intent, _is_queueing: bool) -> Option<WaitReason> {
        None
    }

    /// Says whether the agent with this id waits here for a turn that will come.
    fn will_admit(&self, id: AgentId) -> bool {
        self.has_passenger(id)
    }

    /// Says whether an agent waits for one of this facility's vehicles.
    fn has_passenger(&self, _id: AgentId) -> bool {
        false
    }

    /// Judges an agent that waits here for something that may never come. Any other agent gets `None`.
    fn outlook(&self, _agent: Agent) -> Option<Outlook> {
        None
    }

    /// Says how the facility may be the reason that an agent gets nowhere.
    fn obstruction(&self, _agent: Agent, _intent: Intent, _memory: &Memory) -> Option<StuckCause> {
        None
    }

    /// Adds the facility's notes on the selected agent to the inspector.
    fn explain(&self, _agent: Agent, _out: &mut Explanation) {}

    /// Says in a sentence what the selected agent is doing here.
    fn describe(&self, _agent: Agent) -> Option<String> {
        None
    }

    /// Returns the facility's figures for the summary.
    fn figures(&self, _world: &World) -> Option<FigureTable> {
        None
    }

    /// Draws the parts of the facility that change during a run.
    fn draw(&self, _world: &World, _canvas: &mut Canvas) {}
}

/// This trait lets a snapshot copy any facility that is `Clone`.
pub(crate) trait Duplicate {
    fn duplicate(&self) -> Box<dyn Facility>;
}

impl<F: Facility + Clone + 'static> Duplicate for F {
    fn duplicate(&self) -> Box<dyn Facility> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Facility> {
    fn clone(&self) -> Self {
        (**self).duplicate()
    }
}

/// The facilities of a scene act in a fixed order. Where several have an answer about an agent, the first counts.
#[derive(Clone)]
pub(crate) struct Facilities {
    all: Vec<Box<dyn Facility>>,
    /// These indices pick out the facilities that steer.
    steering: Vec<usize>,
}

impl Facilities {
    /// Makes the facilities that the scene has a use for.
    pub fn new(site: &Site, goals: &Goals, has_parties: bool) -> Self {
        let mut all: Vec<Box<dyn Facility>> = Vec::new();
        if !site.doors.is_empty() {
            all.push(Box::new(doors::Doors::new(site)));
        }
        let has_assistants = site.habits.iter().any(|habits| habits.assistance.is_some());
        if has_assistants {
            all.push(Box::new(escorts::Escorts));
        }
        if has_parties || has_assistants {
            all.push(Box::new(parties::Parties::default()));
        }
        if !site.lifts.is_empty() {
            all.push(Box::new(lifts::Lifts::new(site)));
        }
        if !site.trains.is_empty() {
            all.push(Box::new(trains::Trains::new(site)));
        }
        if site.smoke.is_some() {
            all.push(Box::new(smoke::Exposure::new(site)));
        }
        if !(site.doors.is_empty() && site.lifts.is_empty() && site.smoke.is_none()) {
            all.push(Box::new(news::News));
        }
        if site.has_slopes {
            all.push(Box::new(slopes::Slopes));
        }
        if !site.rakes.is_empty() {
            all.push(Box::new(rakes::Rakes));
        }
        if !site.layers.flights.is_empty() {
            all.push(Box::new(flights::Flights));
        }
        if goals.indices().any(|goal| goals.is_queue_layout(goal)) {
            all.push(Box::new(queues::Queues::default()));
        }
        // Openings come last, so that they limit the speeds that the others set, and check the moves that those make.
        if !site.openings.is_empty() {
            all.push(Box::new(openings::Openings::new(site)));
        }
        let steering = (0..all.len()).filter(|&index| all[index].steers()).collect();
        Self { all, steering }
    }

    pub fn iter(&self) -> impl Iterator<Item = &dyn Facility> {
        self.all.iter().map(|facility| &**facility)
    }

    /// Calls one hook of every facility, in order.
    pub fn each(&mut self, mut hook: impl FnMut(&mut dyn Facility)) {
        for facility in &mut self.all {
            hook(&mut **facility);
        }
    }

    /// Lets every facility act before the agents think, and then tells the world who is waiting for a turn.
    pub fn before_thinking(&mut self, world: &mut World, intents: &[Intent], memories: &[Memory]) {
        self.each(|facility| facility.before_thinking(world, intents, memories));
        world.holds.replace(|holds| self.iter().for_each(|facility| facility.list_holds(holds)));
    }

    /// Returns the first judgement that an agent is stuck, or else any other.
    pub fn outlook(&self, agent: Agent) -> Option<Outlook> {
        self.iter()
            .filter_map(|facility| facility.outlook(agent))
            .min_by_key(|outlook| matches!(outlook, Outlook::Undecided))
    }

    pub fn any_steers(&self) -> bool {
        !self.steering.is_empty()
    }

    #[inline]
    pub fn steer(&self, agent: Agent, intent: Intent) -> Intent {
        self.steering.iter().fold(intent, |intent, &index| self.all[index].steer(agent, intent))
    }

    pub fn route_costs(&self) -> Vec<RouteCost> {
        self.iter().filter_map(Facility::route_cost).collect()
    }
}
