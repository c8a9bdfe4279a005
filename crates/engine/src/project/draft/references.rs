//! Knows which attributes name other elements, so that forms can offer the names and a new name is followed.

use super::expressions::{is_word, renamed};
use super::{Change, Draft, EditError, Part};
use crate::project::shorthand::POPULATIONS;
use std::collections::BTreeSet;
use throng_core::input::Node;

struct Reference {
    /// An empty list stands for any tag.
    tags: &'static [&'static str],
    attr: &'static str,
    targets: &'static [&'static str],
    is_list: bool,
}

const fn one(tags: &'static [&'static str], attr: &'static str, targets: &'static [&'static str]) -> Reference {
    Reference { tags, attr, targets, is_list: false }
}

const fn list(tags: &'static [&'static str], attr: &'static str, targets: &'static [&'static str]) -> Reference {
    Reference { tags, attr, targets, is_list: true }
}

const OCCUPANTS: &[&str] = &["People", "Seating"];
const REFERENCES: &[Reference] = &[
    one(&[], "layer", &["Layer"]),
    one(&["Stairs", "Escalator"], "from", &["Layer"]),
    one(&["Stairs", "Escalator"], "to", &["Layer"]),
    one(&["Lift"], "home", &["Layer"]),
    list(&["Lift"], "priority", &["Layer"]),
    list(&["Lift", "StairCore"], "layers", &["Layer"]),
    list(&["Transition"], "from", &["State"]),
    one(&["Transition"], "to", &["State"]),
    one(&["StateSelector", "State"], "name", &["State"]),
    one(&[], "state", &["State"]),
    one(&[], "state_name", &["State"]),
    one(&["ProfileSelector", "Profile"], "name", &["AgentProfile"]),
    one(&["AgentProfile"], "inherits", &["AgentProfile"]),
    list(OCCUPANTS, "population", &["AgentProfile"]),
    one(&[], "assists", &["AgentProfile"]),
    one(&["Sign"], "exit", &["Exit"]),
    one(&[], "entrance", &["Exit"]),
    list(&[], "known_exits", &["Exit"]),
    one(&["Trigger", "Effect"], "door", &["Door", "GateLine", "Exit"]),
    list(OCCUPANTS, "to", &["Exit", "Place", "Counter", "Train"]),
    list(&["Visit"], "to", &["Place", "Counter"]),
    one(&["People"], "from", &["Train"]),
    one(&[], "train", &["Train"]),
    list(&["People"], "room", &["Room"]),
    list(&["People"], "except", &["Room"]),
    one(&["Response"], "effect", &["Effect"]),
    one(&["Response"], "target", &["Target"]),
    one(&["Effect"], "obstacle_set", &["ObstacleSet"]),
    one(&["VelComponent"], "guidance", &["Guidance"]),
    one(&[], "goal_set", &["GoalSet"]),
];
/// Several of these may have one name.
const SHARING: [&str; 5] = ["Room", "Place", "Counter", "ObstacleSet", "Guidance"];

/// The choices are the names that an attribute can take.
pub struct Choices {
    pub names: Vec<String>,
    /// The attribute can also take several, with commas between.
    pub is_list: bool,
}

fn reference(tag: &str, attr: &str) -> Option<&'static Reference> {
    let has_tag = |it: &Reference| it.tags.is_empty() || it.tags.iter().any(|own| own.eq_ignore_ascii_case(tag));
    REFERENCES.iter().find(|it| it.attr.eq_ignore_ascii_case(attr) && has_tag(it))
}

/// A state declares its name, except in the target of a transition, where it refers to one.
fn reference_of(node: Node, attr: &str) -> Option<&'static Reference> {
    let declares = attr == "name" && node.is("State") && !node.parent().is_some_and(|parent| parent.is("Target"));
    reference(node.tag(), attr).filter(|_| !declares)
}

/// Returns the attribute by which others name an element, with its value.
fn key(node: Node<'_>) -> Option<(&'static str, &str)> {
    let attr = if node.is("GoalSet") { "id" } else { "name" };
    Some((attr, node.attr(attr)?)).filter(|_| reference_of(node, attr).is_none())
}

impl Reference {
    fn can_name(&self, node: Node) -> bool {
        self.targets.iter().any(|tag| node.is(tag))
    }

    /// Returns a value with one name replaced, or `None` if it does not hold that name. Shares after a colon are kept.
    fn renamed(&self, value: &str, old: &str, new: &str) -> Option<String> {
        let entry = |entry: &str| {
            let share =
                entry.trim().strip_prefix(old).filter(|rest| rest.is_empty() || rest.trim_start().starts_with(':'));
            share.map_or(entry.to_owned(), |share| {
                format!("{}{new}{share}", &entry[..entry.len() - entry.trim_start().len()])
            })
        };
        let text = match self.is_list {
            _ if value == old => new.to_owned(),
            true => value.split(',').map(entry).collect::<Vec<_>>().join(","),
            false => value.to_owned(),
        };
        (text != value).then_some(text)
    }
}

impl Draft {
    /// Returns the names that an attribute of an element can take, if it refers to other elements.
    pub fn choices(&self, part: Part, attr: &str) -> Option<Choices> {
        reference_of(self.node(part), attr).map(|reference| self.choices_for(reference))
    }

    /// Returns the names that an attribute can take in a new element with this tag.
    pub fn choices_in(&self, tag: &str, attr: &str) -> Option<Choices> {
        reference(tag, attr).map(|reference| self.choices_for(reference))
    }

    fn choices_for(&self, reference: &Reference) -> Choices {
        let mut names: Vec<String> = match (reference.targets, reference.attr) {
            (["Layer"], _) => self.layers().iter().map(|(name, _)| name.clone()).collect(),
            (_, "population" | "assists") => POPULATIONS.iter().map(|&name| name.into()).collect(),
            _ => Vec::new(),
        };
        let mut listed: BTreeSet<String> = names.iter().cloned().collect();
        // Storeys gives each copy of a door another name.
        let is_named = |node: &Node| {
            reference.can_name(*node) && (node.is("Room") || !node.parent().is_some_and(|it| it.is("Storeys")))
        };
        let declared = self.elements().map(|it| it.1).filter(is_named).filter_map(key).map(|(_, name)| name.to_owned());
        names.extend(declared.filter(|name| listed.insert(name.clone())));
        Choices { names, is_list: reference.is_list }
    }

    /// Returns the element that an attribute names.
    pub fn named_by(&self, tag: &str, attr: &str, name: &str) -> Option<Part> {
        let reference = reference(tag, attr)?;
        let is_it = |node: Node| reference.can_name(node) && key(node).is_some_and(|(_, own)| own == name);
        self.elements().find(|&(_, node)| is_it(node)).map(|it| it.0)
    }

    /// Sets an attribute, or removes it if the text is empty. Whatever refers to a renamed element follows it.
    pub fn set(&mut self, part: Part, attr: &str, text: &str) -> Result<(), EditError> {
        let own = if text.is_empty() { Change::Unset(part, attr.into()) } else { self.setting(part, attr, text) };
        let old =
            key(self.node(part)).filter(|&(name, old)| name.eq_ignore_ascii_case(attr) && old != text).map(|it| it.1);
        let namesakes = old.map(|old| self.namesakes(part, old, text)).unwrap_or_default();
        let following = old.map(|old| self.following(part, old, text)).transpose()?;
        self.change(&following.into_iter().flatten().chain([own]).collect::<Vec<_>>(), None)?;
        let steps = self.history[0].len();
        // A study would otherwise show the old name, which another element may then take.
        namesakes.into_iter().try_for_each(|(parameter, name)| self.set(parameter, "name", &name))?;
        self.history[0].truncate(steps);
        Ok(())
    }

    /// Returns the changes that make all references follow an element from its old name to its new one.
    fn following(&self, part: Part, old: &str, new: &str) -> Result<Vec<Change>, EditError> {
        let own = self.node(part);
        let has_name = |name: &str| {
            let is_alike = |node: Node| node.is(own.tag()) && key(node).is_some_and(|(_, other)| other == name);
            self.elements().any(|(other, node)| other != part && is_alike(node))
        };
        let is_parameter = own.is("Parameter");
        if is_parameter && !(new.starts_with(char::is_alphabetic) && new.chars().all(is_word)) {
            return Err(EditError::UnusableParameterName);
        } else if !SHARING.iter().any(|tag| own.is(tag))
            && (has_name(new) || (own.is("Layer") && self.layers().iter().any(|it| it.0 == new)))
        {
            return Err(EditError::NameTaken(new.into()));
        } else if has_name(old) {
            return Ok(Vec::new());
        }
        let mut changes = Vec::new();
        for (other, _) in self.elements() {
            let node = self.node(other);
            for (attr, value) in node.attrs() {
                let reference = reference_of(node, attr).filter(|reference| reference.can_name(own));
                let text = match reference {
                    _ if is_parameter => Some(renamed(value, old, new)).filter(|text| text != value),
                    Some(reference) => reference.renamed(value, old, new),
                    None => None,
                };
                if text.is_some()
                    && (new.is_empty() || (reference.is_some_and(|it| it.is_list) && new.contains([',', ':'])))
                {
                    return Err(EditError::UnusableName);
                }
                changes.extend(text.map(|text| Change::Set(other, attr.into(), text)));
            }
        }
        if own.is("Layer") && old == self.ground() {
            changes.push(Change::Set(part, "ground".into(), "1".into()));
        }
        Ok(changes)
    }

    /// Returns the visits and transitions that name only what is among some elements, and so must go with them.
    pub(super) fn dependants(&self, going: &BTreeSet<Part>) -> Vec<Part> {
        let is_orphaned = |node: Node, attr: &str| {
            let Some((reference, name)) = reference_of(node, attr).zip(node.attr(attr)) else { return false };
            let is_named = |other: Node| reference.can_name(other) && key(other).is_some_and(|(_, own)| own == name);
            let mut named = self.elements().filter(|&(_, other)| is_named(other)).peekable();
            named.peek().is_some() && named.all(|(part, _)| going.contains(&part))
        };
        let goes = |node: Node| {
            (node.is("Visit") || node.is("Transition")) && ["from", "to"].iter().any(|attr| is_orphaned(node, attr))
        };
        self.elements().filter(|&(_, node)| goes(node)).map(|it| it.0).collect()
    }
}
