//! Expands the elements that describe a building and its people into the ones that the crowd's loader reads.
//!
//! The new elements are added to the same document, so messages still point at the line that was written.

mod destinations;
mod element;
mod itinerary;
mod people;
mod plans;
mod populations;
mod rooms;
mod seating;
mod stair_core;
mod storeys;

pub(super) use plans::{detached, linked_storeys};
pub(super) use rooms::warn_of_rooms_without_exit;

use super::parts::Parts;
use element::Element;
use throng_core::input::{Attrs, Document, Node, NodeId, Report, Spec};

pub(super) const POPULATIONS: &[&str] = populations::Population::NAMES;

pub(super) const TAGS: &[Spec] = &[
    people::PEOPLE,
    itinerary::VISIT,
    destinations::PLACE,
    destinations::COUNTER,
    destinations::REFUGE,
    rooms::ROOM,
    seating::SEATING,
    stair_core::STAIR_CORE,
    storeys::STOREYS,
    plans::BUILDING,
    plans::DRAWING,
];

/// Says whether a scene has elements that bring their own behaviour, so that it needs no state machine.
pub(super) fn is_in(scene: Node) -> bool {
    [people::PEOPLE, seating::SEATING, storeys::STOREYS, plans::BUILDING]
        .iter()
        .any(|spec| scene.first(spec.tag).is_some())
}

/// Expands the scene, and adds to its state machine or makes one. Returns `None` after reporting an error.
pub(super) fn expand(parts: &mut Parts, report: &mut Report) -> Option<()> {
    let Some((index, root)) = parts.scene else { return Some(()) };
    let errors = report.errors();
    let document = &mut parts.documents[index];
    storeys::expand(document, root, report);
    expand_each(document, root, plans::BUILDING, report, plans::building);
    plans::expand_drawings(document, root, report);
    rooms::build(document, root);
    expand_each(document, root, stair_core::STAIR_CORE, report, stair_core::expand);
    expand_each(document, root, seating::SEATING, report, seating::expand);
    if report.errors() > errors {
        return None;
    }
    itinerary::name_exits(document, root);

    let scene = parts.documents[index].node(root);
    let own_machine = parts.behavior.map(|(document, id)| parts.documents[document].node(id));
    let is_needed = is_in(scene) || scene.first("Exit").is_some();
    let mut machine = itinerary::Machine::new(scene, own_machine, report);
    let groups = people::expand(scene, &mut machine, report);
    let states = machine.finish();
    groups.iter().for_each(|(origin, element)| element.append(&mut parts.documents[index], root, *origin));
    if is_needed && report.errors() == errors {
        let (own, machine) =
            *parts.behavior.get_or_insert_with(|| (index, parts.documents[index].add(None, "BFSM", root, &[])));
        for (origin, element) in states {
            element.append(&mut parts.documents[own], machine, if own == index { origin } else { machine });
        }
    }
    (report.errors() == errors).then_some(())
}

/// Adds to the scene what each element of one kind stands for. `expand` also gets the root of the scene.
fn expand_each(
    document: &mut Document,
    root: NodeId,
    spec: Spec,
    report: &mut Report,
    expand: fn(Attrs, Node, &mut Report) -> Option<Vec<Element>>,
) {
    let scene = document.node(root);
    let expanded = |node: Node| Some((node.id, expand(spec.read(node, report)?, scene, report)?));
    for (origin, elements) in scene.all(spec.tag).filter_map(expanded).collect::<Vec<_>>() {
        elements.iter().for_each(|element| element.append(document, root, origin));
    }
}

/// Splits a list of names that commas separate.
fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty())
}
