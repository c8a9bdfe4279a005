//! This module adds the state machine to the world of routing. Elements, facilities and models all see this world.

use super::{Agent, Machine, Premovement, Senses, Task, VelModifier};
use crate::agents::Memory;
use crate::nav::Spot;
use crate::routing::RoutingWorld;
use crate::site::SiteWorld;
use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::Bounds;
use throng_core::input::Attr;
use throng_core::sim::Stream;

/// The behaviour plan is all that the files say about how agents decide. It never changes, so snapshots share it.
pub(crate) struct BehaviorPlan {
    pub machine: Machine,
    /// Each profile has its own list of velocity modifiers.
    pub profile_modifiers: Vec<Vec<Arc<dyn VelModifier>>>,
    /// Each profile may have its own speeds up and down stairs, as shares of its speed on the level.
    pub stair_shares: Vec<[Option<f64>; 2]>,
    pub premovement: Premovement,
    /// Each goal may stand for the exit of some index. The list is empty if nobody weighs exits.
    pub exits_of_goals: Vec<Option<u32>>,
    pub tasks: Vec<Box<dyn Task>>,
    /// These are the names of the custom variables, by column.
    pub variables: Vec<String>,
    /// These attributes declare the values that the model keeps for each agent.
    pub per_agent: &'static [Attr],
    /// A plug-in may further restrict whom an agent senses.
    pub senses: Option<Senses>,
    /// This stream gives the draws for what an agent does when it is blocked.
    pub nudges: Stream,
}

/// This is the state of a run as far as behaviour knows it. It dereferences to the worlds of routing and of the site.
#[derive(Clone)]
pub(crate) struct World {
    base: RoutingWorld,
    pub plan: Arc<BehaviorPlan>,
    /// Each state has a count of its agents. Those who were removed count for the state that removed them.
    pub populations: Vec<u32>,
    /// Elements keep here what they remember of the crowd as a whole.
    pub memory: Memory,
    /// These external triggers have been raised since the last tick.
    pub raised: BTreeSet<String>,
    /// This lists the events that have fired in this step, and the doors that have moved.
    pub fired_events: Vec<Arc<str>>,
    /// The agents with these ids have entered a state that removes them.
    pub leaving: Vec<AgentId>,
    /// These agents have entered a final state since the last stall check, each with the place where it did.
    pub finishes: Vec<(AgentId, Spot)>,
}

impl World {
    pub fn new(base: RoutingWorld, plan: Arc<BehaviorPlan>) -> Self {
        Self {
            base,
            populations: vec![0; plan.machine.states.len()],
            plan,
            memory: Memory::default(),
            raised: BTreeSet::new(),
            fired_events: Vec::new(),
            leaving: Vec::new(),
            finishes: Vec::new(),
        }
    }

    #[inline]
    pub fn agent(&self, slot: usize) -> Agent<'_> {
        Agent { world: self, slot }
    }

    pub fn find(&self, id: AgentId) -> Option<Agent<'_>> {
        self.agents.slot(id).map(|slot| self.agent(slot))
    }

    /// Returns every visible agent whose centre is in `area`, in no fixed order and perhaps twice.
    pub fn agents_in(&self, area: Bounds) -> impl Iterator<Item = Agent<'_>> {
        self.base.agents_in(area).map(|agent| self.agent(agent.slot))
    }

    /// Works like [`Self::agents_in`] for one layer.
    pub fn agents_on(&self, layer: u8, area: Bounds) -> impl Iterator<Item = Agent<'_>> {
        self.base.agents_on(layer, area).map(|agent| self.agent(agent.slot))
    }

    /// Returns all agents in order of id.
    pub fn everyone(&self) -> impl Iterator<Item = Agent<'_>> + Clone {
        self.agents.by_id.iter().map(|&slot| self.agent(slot as usize))
    }

    /// Returns all agents in order of id, except those who are driven unseen.
    pub fn visible(&self) -> impl Iterator<Item = Agent<'_>> + Clone {
        self.everyone().filter(|agent| !agent.is_unseen())
    }

    /// Says whether an agent may fail to sense one that is near and behind no wall.
    #[inline]
    pub fn is_selective(&self) -> bool {
        self.site.is_selective() || self.plan.senses.is_some() || self.drivers.any_is_unseen()
    }

    /// Says whether only their layers can hide agents from each other, and the index keeps those apart.
    pub fn is_selective_only_by_layer(&self) -> bool {
        self.agents.is_indexed_by_layer()
            && self.site.floors().is_none()
            && self.plan.senses.is_none()
            && !self.drivers.any_is_unseen()
    }
}

impl Deref for World {
    type Target = RoutingWorld;

    #[inline(always)]
    fn deref(&self) -> &RoutingWorld {
        &self.base
    }
}

impl DerefMut for World {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut RoutingWorld {
        &mut self.base
    }
}

impl Borrow<RoutingWorld> for World {
    #[inline(always)]
    fn borrow(&self) -> &RoutingWorld {
        self
    }
}

impl Borrow<SiteWorld> for World {
    #[inline(always)]
    fn borrow(&self) -> &SiteWorld {
        self
    }
}
