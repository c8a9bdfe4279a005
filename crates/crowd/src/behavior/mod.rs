//! This layer is the state machine that gives each agent a goal and a preferred velocity, with the elements that a
//! behaviour file builds it from.

mod action;
mod agent;
mod arrival;
mod audit;
mod catalogs;
mod choice;
mod component;
mod condition;
mod effect;
mod event;
mod exit_choice;
mod goal;
mod goal_set;
mod impatience;
mod loader;
mod machine;
mod modifier;
mod premovement;
mod quantity;
mod queue_layout;
mod read;
mod region_layer;
mod rescue;
mod routed;
mod selector;
mod sensing;
pub(super) mod shapes;
mod state_selector;
mod stress;
mod target;
mod task;
mod terrain;
mod trigger;
mod world;

pub(super) use action::Action;
pub(super) use agent::{Actor, Agent, InState, Steering};
pub(super) use catalogs::{Catalogs, Factory, Part};
pub(super) use choice::{better_goal, goals_to_choose_from, leader_of, wants_another_goal};
pub(super) use component::{Planner, VelComponent, Waypoint};
pub(super) use condition::Condition;
pub(super) use effect::Effect;
pub(super) use event::EventTarget;
pub(super) use exit_choice::exits_of_goals;
pub(super) use goal::read_points;
pub(super) use impatience::{ImpatienceResponse, NUDGE_AFTER, STUCK_AFTER, nudged};
pub(super) use loader::{LAYER, Loader};
pub(super) use machine::{Machine, State};
pub(super) use modifier::{Stride, VelModifier};
pub(super) use premovement::Premovement;
pub(super) use read::declare_states;
pub(super) use selector::GoalSelector;
pub(super) use sensing::{Senses, Sensing};
pub(super) use state_selector::StateSelector;
pub(super) use target::Target;
pub(super) use task::{Task, TaskContext};
pub(super) use terrain::{HEIGHT_FIELD, read_height_field};
pub(super) use trigger::Trigger;
pub(super) use world::{BehaviorPlan, World};

use throng_core::input::Spec;

pub(super) const PLAIN_TAGS: &[Spec] = &[
    read::BFSM,
    goal_set::GOAL_SET,
    goal::POINT,
    read::STATE,
    read::TRANSITION,
    event::SYSTEM,
    event::EVENT,
    event::RESPONSE,
];

/// This module pairs each tag with the attributes that all of its types take.
pub(super) mod shared {
    type Shared = (&'static str, &'static [throng_core::input::Attr]);

    pub const COMPONENT: Shared = ("VelComponent", &[super::component::BlendAttrs::GROUP]);
    pub const SELECTOR: Shared = ("GoalSelector", &[super::selector::SelectorAttrs::GROUP]);
    pub const GOAL: Shared = ("Goal", &[super::goal::ListedAttrs::GROUP]);
    pub const EFFECT: Shared = ("Effect", &[super::effect::NAME]);
    pub const EVENT_TARGET: Shared = ("Target", &[super::event::NAME]);
    pub const TRIGGER: Shared = ("Trigger", &[super::trigger::LABEL]);
}
