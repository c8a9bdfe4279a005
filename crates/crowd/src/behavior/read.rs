//! This module reads states and transitions.

use super::component::BlendAttrs;
use super::event::Events;
use super::machine::{Blended, GoalChoice, SpeedPolicy, Transition};
use super::target::Single;
use super::{GoalSelector, Loader, Machine, Part, State, Target, VelComponent, audit, selector};
use std::sync::Arc;
use throng_core::input::{Attr, Attrs, Document, Located, Node, Report, Severity, Spec, attributes};

pub(super) const BFSM: Spec = Spec::tag("BFSM", "The root of a behaviour", &[]).holding(&[
    "GoalSet",
    "State",
    "Transition",
    "VelModifier",
    "EventSystem",
    "Task",
]);

attributes! {
    struct StateAttrs<'a> {
        name: &'a str = Attr::text("name", "What transitions and groups call it"),
        is_final: bool = Attr::flag("final", "A run ends when everyone is in a final state").or("0"),
        remove: bool =
            Attr::flag("remove", "Agents leave the simulation on entering it, and count as finished").or("0"),
        _speed_policy: () =
            Attr::text("speedPolicy", "The speed of several blended components: min, mean or max").or("min"),
    }
}

pub(super) const STATE: Spec = Spec::tag(
    "State",
    "What agents do for a while. Without a selector they aim where they stand, and without a component they stand still",
    StateAttrs::ATTRS,
)
.holding(&["GoalSelector", "VelComponent", "Action", "VelModifier"]);

attributes! {
    struct TransitionAttrs<'a> {
        from: Located<'a, &'a str> = Attr::text("from", "One state, or several with commas between"),
        to: Option<Located<'a, &'a str>> = Attr::text("to", "The next state, unless there is a Target").optional(),
        _order: () = Attr::ignored("order"),
    }
}

pub(super) const TRANSITION: Spec = Spec::tag(
    "Transition",
    "A way out of a state. The first in the file whose condition holds is taken",
    TransitionAttrs::ATTRS,
)
.holding(&["Condition", "Target"]);

/// Declares the names of all states. They are read first, because the scene refers to them too.
pub(crate) fn declare_states(root: Node, loader: &mut Loader) {
    for node in root.all(STATE.tag) {
        if let Some(name) = node.attr("name").filter(|name| !name.is_empty()) {
            loader.states.declare(name, node.place_of("name"), &mut loader.report);
        } else {
            loader.states.is_incomplete = true;
        }
    }
}

impl Machine {
    /// Reads the state machine. It is complete only if the loader has reported no error.
    pub(crate) fn read(root: Node, loader: &mut Loader) -> Self {
        let document = root.document;
        BFSM.read_with(root, Severity::Error, &mut loader.report);
        for task in root.all("Task") {
            loader.report.warning(task.place(), "<Task> is ignored").hint("elements start the tasks that they need");
        }
        for set in root.all("GoalSet") {
            super::goal_set::read(set, loader);
        }
        let mut states: Vec<State> = Vec::new();
        for node in root.all(STATE.tag) {
            let state = read_state(node, loader);
            // A state with a missing or duplicate name has already been reported, and is skipped.
            if loader.states.get(&state.name) == Some(states.len() as u32) {
                states.push(state);
            }
        }
        link_shared_selectors(document, &mut states, loader);
        let mut unconditional = vec![None; states.len()];
        for node in root.all(TRANSITION.tag) {
            let Some((sources, transition)) = read_transition(node, loader) else { continue };
            for source in sources {
                if states[source].removes {
                    let message = format!("nobody takes this way out of {:?}, which removes them", states[source].name);
                    loader.report.warning(node.place(), message);
                    continue;
                }
                if transition.condition.constant() == Some(true) {
                    unconditional[source].get_or_insert((transition.target.options(None), node));
                }
                states[source].transitions.push(Arc::clone(&transition));
            }
        }
        audit::warn_of_idle_goals(document, &states, &mut loader.report);
        audit::warn_of_loops(&states, &unconditional, &mut loader.report);
        let modifiers = loader.set_stream_scope(&["modifiers"]).read_all(root, "VelModifier");
        let events = Events::read(root, loader.set_stream_scope(&["events"]));
        audit::warn_of_unset_variables(document, &mut loader.report);
        if !events.change_agents() && !loader.report.has_failed() {
            audit::warn_of_dead_ends(document, &states, &mut loader.report);
        }
        let teleports = states.iter().flat_map(|state| &state.actions).any(|action| action.teleports());
        Self {
            states,
            modifiers,
            events,
            teleports,
            goal_search_key: loader.state_scoped_key(),
            source: Arc::clone(&document.source),
        }
    }
}

fn read_state(node: Node, loader: &mut Loader) -> State {
    loader.set_stream_scope(&["state", node.attr("name").unwrap_or_default()]);
    let attrs = STATE.read_with(node, Severity::Error, &mut loader.report).map(StateAttrs::from);
    let selector =
        node.last("GoalSelector", &mut loader.report).and_then(|node| loader.read_with_attrs::<dyn GoalSelector>(node));
    let shared = selector.as_ref().map(|&(_, attrs)| selector::SelectorAttrs::from(attrs));
    let persistent = shared.filter(|attrs| attrs.persistent).map(|_| loader.lifetime_key());
    let together = shared.filter(|attrs| attrs.together).map(|_| loader.lifetime_key());
    let has_selector = selector.is_some();
    let selector = selector.map_or(Box::new(selector::HERE) as Box<dyn GoalSelector>, |(selector, _)| selector);
    let components = read_components(node, loader);
    let policy =
        attrs.filter(|_| components.len() > 1).and_then(|attrs| read_speed_policy(attrs.node, &mut loader.report));
    State {
        name: node.attr("name").unwrap_or_default().to_owned(),
        is_final: attrs.is_some_and(|attrs| attrs.is_final || attrs.remove),
        removes: attrs.is_some_and(|attrs| attrs.remove),
        goal_choice: GoalChoice { selector, has_selector, persistent, together },
        direct: components.first().filter(|_| components.len() == 1).and_then(|only| only.component.as_direct()),
        components,
        speed_policy: policy.unwrap_or(SpeedPolicy::Min),
        actions: loader.read_all(node, "Action"),
        modifiers: loader.read_all(node, "VelModifier"),
        transitions: Vec::new(),
        node: node.id,
        span: node.place().span,
    }
}

fn read_components(state: Node, loader: &mut Loader) -> Vec<Blended> {
    let read = |node: Node| {
        let (component, attrs) = loader.read_with_attrs::<dyn VelComponent>(node)?;
        let name = <dyn VelComponent>::catalog(&loader.catalogs).named(node.attr("type")?)?.spec.name;
        Some(Blended { name, component, share: BlendAttrs::from(attrs).weight })
    };
    let mut components: Vec<Blended> = state.all("VelComponent").filter_map(read).collect();
    if components.len() > 1 {
        components.retain(|blended| blended.share > 0.0);
        let total: f32 = components.iter().map(|blended| blended.share).sum();
        components.iter_mut().for_each(|blended| blended.share /= total);
    }
    components
}

attributes! {
    struct SpeedPolicyAttrs<'a> {
        speed_policy: SpeedPolicy = Attr::choice("speedPolicy", SpeedPolicy::NAMES, "").or("min"),
    }
}

fn read_speed_policy(state: Node, report: &mut Report) -> Option<SpeedPolicy> {
    Some(SpeedPolicyAttrs::from(Attrs::check(state, SpeedPolicyAttrs::ATTRS, report)?).speed_policy)
}

fn link_shared_selectors(document: &Document, states: &mut [State], loader: &mut Loader) {
    for index in 0..states.len() {
        let Some(owner) = states[index].goal_choice.selector.shares().map(|owner| owner.index()) else { continue };
        if states[owner].goal_choice.selector.shares().is_some() {
            let message = format!("state {:?} has no selector of its own to share", states[owner].name);
            loader
                .report
                .error(document.node(states[index].node).place(), message)
                .hint("name the state that chooses the goal");
        }
        let key = *states[owner].goal_choice.persistent.get_or_insert_with(|| loader.lifetime_key());
        states[index].goal_choice.persistent = Some(key);
        states[index].goal_choice.together = states[owner].goal_choice.together;
    }
}

fn read_transition(node: Node, loader: &mut Loader) -> Option<(Vec<usize>, Arc<Transition>)> {
    let attrs = TransitionAttrs::from(TRANSITION.read(node, &mut loader.report)?);
    let names = attrs.from.value;
    loader.set_stream_scope(&["transition", names, attrs.to.map_or("", |to| to.value)]);
    // A comma may also be part of one name.
    let names: Vec<&str> =
        if loader.states.get(names).is_some() { vec![names] } else { names.split(',').map(str::trim).collect() };
    let source =
        |name: &str| loader.states.find(name, attrs.from.place, &mut loader.report).map(|state| state as usize);
    let sources = names.into_iter().filter(|name| !name.is_empty()).filter_map(source).collect();
    let condition = node.last("Condition", &mut loader.report).or_else(|| node.lacks("Condition", &mut loader.report));
    let condition = condition.and_then(|node| loader.read(node));
    let target: Box<dyn Target> = match node.last("Target", &mut loader.report) {
        Some(target) => loader.read(target)?,
        None if let Some(to) = attrs.to => Box::new(Single(loader.state(to)?)),
        None => {
            loader.report.error(node.place(), "this transition leads nowhere").hint("add to=\"…\", or a <Target>");
            return None;
        }
    };
    Some((sources, Arc::new(Transition { condition: condition?, target })))
}
