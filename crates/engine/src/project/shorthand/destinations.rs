//! Reads what people can be sent to, and makes a goal of each: exits, places, counters, trains and refuges.

use super::element::{Element, OutlineAttrs};
use glam::DVec2;
use throng_core::geom::{Bounds, Segment, polygon};
use throng_core::input::{Attr, Distribution, Node, Report, Spec, attributes};

/// An exit's goal reaches this many metres to each side of it.
const EXIT_DEPTH: f64 = 0.45;
/// A place holds this many persons for each square metre, unless it gives its capacity.
const PLACE_DENSITY: f64 = 1.5;
/// Each place in a refuge takes this many square metres, unless the refuge gives its capacity.
const REFUGE_AREA: f64 = 1.2;

attributes! {
    struct PlaceAttrs<'a> {
        name: &'a str = Attr::text("name", "What People and Visit call it. Several places may share a name"),
        outline: OutlineAttrs<'a>,
        wait: Option<Distribution> = Attr::distribution("wait_", "s", "How long each stays").optional().at_least(0.0),
        capacity: Option<u32> =
            Attr::whole("capacity", "How many may be inside; without it, 1.5 a square metre if they stay, or else any number").optional().at_least(1.0),
        _layer: () = Attr::text("layer", "The Layer that it is on").or("ground"),
    }

    struct CounterAttrs<'a> {
        name: &'a str = Attr::text("name", "What Visit calls it. People join the shortest queue of those that share a name"),
        from_x: f64 = Attr::number("from_x", "m", "Where people are served"),
        from_y: f64 = Attr::number("from_y", "m", "Where people are served"),
        to_x: f64 = Attr::number("to_x", "m", "The back of the queue"),
        to_y: f64 = Attr::number("to_y", "m", "The back of the queue"),
        _service: () = Attr::distribution("service_", "s", "How long each is served").at_least(0.0),
        _layer: () = Attr::text("layer", "The Layer that it is on").or("ground"),
    }

    struct RefugeAttrs<'a> {
        name: &'a str = Attr::text("name", "What results call it"),
        outline: OutlineAttrs<'a>,
        capacity: Option<u32> = Attr::whole("capacity", "How many it holds; without it, one for each 1.2 m²").optional().at_least(1.0),
        _layer: () = Attr::text("layer", "The Layer that it is on").or("ground"),
    }
}

pub(super) const PLACE: Spec =
    Spec::tag("Place", "A box that people pass through, wait in, or end in", PlaceAttrs::ATTRS);
pub(super) const COUNTER: Spec = Spec::tag("Counter", "A service with a straight queue", CounterAttrs::ATTRS);
pub(super) const REFUGE: Spec =
    Spec::tag("Refuge", "A box in which People wait who have no route out", RefugeAttrs::ATTRS);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Exit,
    Place,
    Counter,
    Train,
}

pub(super) struct Destination<'a> {
    pub name: &'a str,
    pub kind: Kind,
    pub goal: Element,
}

fn exit(node: Node) -> Option<Destination> {
    let point =
        |prefix: &str| Some(DVec2::new(node.number(&format!("{prefix}_x"))?, node.number(&format!("{prefix}_y"))?));
    let line = Segment::new(point("from").unwrap_or_default(), point("to").unwrap_or(DVec2::X));
    let axis = line.vector().normalize_or(DVec2::X);
    let goal = Element::typed("Goal", "OBB")
        .point("", line.start - axis.perp() * EXIT_DEPTH)
        .number("angle", axis.to_angle().to_degrees());
    let goal =
        goal.number("width", line.length().max(0.01)).number("height", 2.0 * EXIT_DEPTH).passing(node, &["layer"]);
    Some(Destination { name: node.attr("name")?, kind: Kind::Exit, goal })
}

fn place<'a>(node: Node<'a>, report: &mut Report) -> Option<Destination<'a>> {
    let PlaceAttrs { name, outline, wait, capacity, .. } = PLACE.read(node, report)?.into();
    let corners = outline.corners(report)?;
    let fitting = (polygon::signed_area(&corners).abs() * PLACE_DENSITY).max(1.0) as u32;
    let goal = match capacity.or(wait.map(|_| fitting)) {
        Some(capacity) => Element::typed("Goal", "waiting_area").with("capacity", capacity),
        None => Element::typed("Goal", "AABB"),
    };
    let Bounds { min, max } = Bounds::of(corners);
    Some(Destination {
        name,
        kind: Kind::Place,
        goal: goal.point("min_", min).point("max_", max).passing(node, &["layer", "wait_"]),
    })
}

fn counter<'a>(node: Node<'a>, report: &mut Report) -> Option<Destination<'a>> {
    let CounterAttrs { name, from_x, from_y, to_x, to_y, .. } = COUNTER.read(node, report)?.into();
    let points = [DVec2::new(from_x, from_y), DVec2::new(to_x, to_y)].map(|at| Element::new("Point").point("", at));
    Some(Destination {
        name,
        kind: Kind::Counter,
        goal: Element::typed("Goal", "queue").passing(node, &["layer", "service_"]).holding(points),
    })
}

/// A train has a destination for each of its doors. The loader reports any fault of its attributes.
fn train_doors(node: Node) -> impl Iterator<Item = Destination> {
    let name = node.attr("name").unwrap_or_default();
    let door = move |number| {
        Element::typed("Goal", "train").with("train", name).with("door", number).passing(node, &["layer"])
    };
    let count = node.number("doors").unwrap_or(1.0).clamp(1.0, 200.0) as u32;
    (1..=count).map(move |number| Destination { name, kind: Kind::Train, goal: door(number) })
}

pub(super) fn read_all<'a>(scene: Node<'a>, report: &mut Report) -> Vec<Destination<'a>> {
    let mut destinations: Vec<Destination> = scene.all("Exit").filter_map(exit).collect();
    destinations.extend(scene.all(PLACE.tag).filter_map(|node| place(node, report)));
    destinations.extend(scene.all(COUNTER.tag).filter_map(|node| counter(node, report)));
    for train in scene.all("Train").filter(|train| destinations.iter().any(|it| Some(it.name) == train.attr("name"))) {
        report.error(train.place_of("name"), "an exit, a place or a counter has this name too");
    }
    destinations.extend(scene.all("Train").flat_map(train_doors));
    destinations
}

pub(super) struct Refuge<'a> {
    pub name: &'a str,
    pub goal: Element,
    /// This condition holds for whoever is in the refuge.
    pub is_inside: Element,
}

pub(super) fn read_refuges<'a>(scene: Node<'a>, report: &mut Report) -> Vec<Refuge<'a>> {
    let refuge = |node| {
        let RefugeAttrs { name, outline, capacity, .. } = REFUGE.read(node, report)?.into();
        let area @ Bounds { min, max } = Bounds::of(outline.corners(report)?);
        let capacity = capacity.unwrap_or((area.size().element_product() / REFUGE_AREA).max(1.0) as u32);
        let placed = |element: Element| {
            element.point("min_", min).point("max_", max).with("layer", node.attr("layer").unwrap_or("ground"))
        };
        let goal = placed(Element::typed("Goal", "waiting_area").with("capacity", capacity).with("booked", 1));
        Some(Refuge { name, goal, is_inside: placed(Element::typed("Condition", "AABB")) })
    };
    scene.all(REFUGE.tag).filter_map(refuge).collect()
}
