//! This module reads goal sets.

use super::Loader;
use super::goal::ListedAttrs;
use crate::site::{Goal, ListedGoal};
use throng_core::input::{Attr, Node, Spec, attributes};

attributes! {
    struct GoalSetAttrs<'a> {
        id: u32 = Attr::whole("id", "Its number"),
        _description: () = Attr::ignored("description"),
    }
}

pub(super) const GOAL_SET: Spec =
    Spec::tag("GoalSet", "Goals that a selector chooses among", GoalSetAttrs::ATTRS).holding(&["Goal"]);

pub(super) fn read(node: Node, loader: &mut Loader) {
    let Some(id) = GOAL_SET.read(node, &mut loader.report).map(|attrs| GoalSetAttrs::from(attrs).id) else {
        return loader.goals.note_damaged_id();
    };
    let (set, is_new) = loader.goals.open_set(id);
    if !is_new {
        loader.report.warning(node.place_of("id"), format!("goal set {id} is given twice, so the two are merged"));
    }
    for child in node.all("Goal") {
        let Some((goal, attrs)) = loader.read_with_attrs::<dyn Goal>(child) else {
            loader.goals.note_damaged_goal(set);
            continue;
        };
        let attrs = ListedAttrs::from(attrs);
        let layer = loader.layer(attrs.layer);
        let own_id = attrs.id.value;
        // Any number may head for a queue, which enforces its capacity itself, unless its places are booked.
        let is_queue_layout = goal.queue_layout().is_some();
        let capacity =
            attrs.capacity.filter(|_| !is_queue_layout || child.flag("booked") == Some(true)).unwrap_or(u32::MAX);
        let weight = attrs.weight;
        let span = child.place().span;
        if !loader.goals.add(ListedGoal { goal, set, id: own_id, capacity, weight, layer, is_queue_layout, span }) {
            let problem = loader.report.error(attrs.id.place, format!("goal set {id} already has a goal {own_id}"));
            problem.hint("give each its own id");
        }
    }
}
