//! Edits what people do: the steps of their itineraries, and the graph of a state machine.

use super::{Change, Draft, EditError, Part};
use throng_core::input::{Node, element};

/// A state graph holds a machine's states and transitions as they are written.
#[derive(Default)]
pub struct StateGraph {
    pub states: Vec<(Part, String)>,
    /// Each link is a transition, with the indices of one state that it leaves and one that it can lead to.
    pub links: Vec<(Part, [usize; 2])>,
}

impl Draft {
    pub(super) fn machine(&self) -> Result<(Part, Node<'_>), EditError> {
        let part = self.parts.behavior.ok_or(EditError::Lacks("a state machine"))?;
        Some((part, self.resolved(part))).filter(|(_, node)| node.is("BFSM")).ok_or(EditError::OldDialect)
    }

    /// Says whether the scene has a state machine of its own. Without one, its people follow itineraries.
    pub fn has_states(&self) -> bool {
        self.parts.behavior.is_some_and(|part| self.node(part).first("State").is_some() || !self.node(part).is("BFSM"))
    }

    pub fn state_graph(&self) -> StateGraph {
        let Ok(((document, _), machine)) = self.machine() else { return StateGraph::default() };
        let named = |state: Node| Some(((document, state.id), state.attr("name")?.to_owned()));
        let states: Vec<(Part, String)> = machine.all("State").filter_map(named).collect();
        let index = |name: &str| states.iter().position(|(_, own)| own == name.trim());
        let mut links = Vec::new();
        for transition in machine.all("Transition") {
            let options =
                transition.all("Target").flat_map(|target| target.all("State")).filter_map(|it| it.attr("name"));
            for to in transition.attr("to").into_iter().chain(options).filter_map(index) {
                let origins = transition.attr("from").unwrap_or_default().split(',').filter_map(index);
                links.extend(origins.map(|from| ((document, transition.id), [from, to])));
            }
        }
        StateGraph { states, links }
    }

    fn add_to_machine(&mut self, tag: &str, xml: String) -> Result<(), EditError> {
        self.change(&[self.beside_its_like_in(self.machine()?.0, tag, xml)], Some(tag))
    }

    /// Adds a state in which people stand still.
    pub fn add_state(&mut self) -> Result<(), EditError> {
        self.add_to_machine("State", element("State", &[("name", self.numbered_name("State"))], &[]))
    }

    /// Adds a transition that is taken at the goal, or after a wait if its state has none.
    pub fn add_transition(&mut self, from: Part, to: Part) -> Result<(), EditError> {
        let condition: &[(&str, &str)] = match self.node(from).first("GoalSelector") {
            Some(_) => &[("type", "goal_reached")],
            None => &[("type", "timer"), ("per_agent", "1"), ("dist", "c"), ("value", "10")],
        };
        let ends =
            [("from", from), ("to", to)].map(|(end, state)| (end, self.node(state).attr("name").unwrap_or_default()));
        self.add_to_machine("Transition", element("Transition", &ends, &[element("Condition", condition, &[])]))
    }

    /// Adds a visit at the end of an itinerary.
    pub fn add_visit(&mut self, people: Part, to: &str) -> Result<(), EditError> {
        self.change(&[Change::Append(people, element("Visit", &[("to", to)], &[]))], None)
    }

    /// Moves an element to just after a later one.
    pub fn move_after(&mut self, part: Part, later: Part) -> Result<(), EditError> {
        self.change(&[Change::Remove(part), Change::After(later, self.node(part).text().to_owned())], None)
    }
}
