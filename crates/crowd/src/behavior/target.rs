//! A target says which state a transition leads to.

use super::{Agent, Factory, Loader};
use crate::agents::StateId;
use throng_core::input::{Attr, Attrs, Located, Spec, attributes};
use throng_core::sim::Stream;

pub(crate) trait Target: Send + Sync {
    fn next(&self, agent: Agent) -> StateId;

    /// Returns the states that the target may lead an agent to. Without an agent, it returns those that the file names.
    fn options(&self, agent: Option<Agent>) -> Vec<StateId>;
}

attributes! {
    struct OptionAttrs<'a> {
        name: Located<'a, &'a str> = Attr::text("name", "A state"),
        weight: f64 = Attr::number("weight", "", "Its relative odds").or("1").at_least(0.0),
    }
}

const OPTION: Spec = Spec::tag("State", "", OptionAttrs::ATTRS);

pub(crate) const TARGETS: &[Factory<dyn Target>] = &[
    Factory {
        spec: Spec::typed(
            "Target",
            "prob",
            "In a transition: one of its <State name weight/> children, by weight",
            &[],
        )
        .holding(&["State"]),
        read: Drawn::read,
    },
    Factory {
        spec: Spec::typed("Target", "return", "In a transition: the state that the agent last spent time in", &[]),
        read: |_, _| Some(Box::new(Return)),
    },
];

/// This target is the one state that a `to` attribute names.
pub(super) struct Single(pub StateId);

impl Target for Single {
    fn next(&self, _: Agent) -> StateId {
        self.0
    }

    fn options(&self, _: Option<Agent>) -> Vec<StateId> {
        vec![self.0]
    }
}

struct Return;

impl Target for Return {
    fn next(&self, agent: Agent) -> StateId {
        agent.behavior_state().previous
    }

    fn options(&self, agent: Option<Agent>) -> Vec<StateId> {
        agent.map(|agent| self.next(agent)).into_iter().collect()
    }
}

struct Drawn {
    weights: Vec<(StateId, f64)>,
    stream: Stream,
}

impl Drawn {
    fn read(attrs: Attrs, loader: &mut Loader) -> Option<Box<dyn Target>> {
        attrs.node.first("State").or_else(|| attrs.node.lacks("State", &mut loader.report))?;
        let option = |node| {
            let attrs = OptionAttrs::from(OPTION.read(node, &mut loader.report)?);
            Some((loader.state(attrs.name)?, attrs.weight))
        };
        Some(Box::new(Self { weights: attrs.node.all("State").filter_map(option).collect(), stream: loader.stream() }))
    }
}

impl Target for Drawn {
    fn next(&self, agent: Agent) -> StateId {
        self.stream
            .draws(agent.choice_key(), agent.behavior_state().entries.into())
            .weighted(self.weights.iter().copied())
            .unwrap_or(agent.behavior_state().state)
    }

    fn options(&self, _: Option<Agent>) -> Vec<StateId> {
        self.weights.iter().map(|&(state, _)| state).collect()
    }
}
