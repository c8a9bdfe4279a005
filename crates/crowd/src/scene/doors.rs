//! This module reads doors, exits and lines of gates.

use super::detectors::{EndsAttrs, read_ends};
use crate::behavior::{LAYER, Loader};
use crate::nav::{Outline, WallKind};
use crate::site::{Door, DynamicObstacleSet, Exit, on_flight};
use glam::DVec2;
use throng_core::geom::{Segment, Shape};
use throng_core::input::{Attr, Distribution, Located, Names, Node, Report, Spec, attributes, choices};

attributes! {
    struct DoorAttrs<'a> {
        name: Located<'a, Option<&'a str>> = Attr::text("name", "What effects and triggers call it").optional(),
        ends: EndsAttrs<'a>,
        flow_limit: Option<f64> = Attr::number(
            "flow_limit",
            "1/s",
            "The most persons that one opening lets through; without it, its design capacity",
        )
        .optional()
        .within(1e-6, 1e4),
        service: Option<Distribution> =
            Attr::distribution("service_", "s", "How long each person stands at it before passing, one at a time")
                .optional()
                .at_least(0.0),
        open: Option<bool> =
            Attr::flag("open", "Whether it is open at the start; without it, it is unless open_at comes first")
                .optional(),
        open_at: Option<f64> = Attr::number("open_at", "s", "When it opens").optional().at_least(0.0),
        close_at: Option<f64> = Attr::number("close_at", "s", "When it closes").optional().at_least(0.0),
        close_after: Option<u32> =
            Attr::whole("close_after", "It closes when so many have passed since it opened").optional().at_least(1.0),
        announce_after: Option<f64> =
            Attr::number("announce_after", "s", "Everyone is told this long after it shuts; without it, people must see it or hear from those who have")
                .optional()
                .at_least(0.0),
        one_way: Option<Side> =
            Attr::choice("one_way", Side::NAMES, "People may pass only to this side, as seen along the line from its start")
                .optional(),
        layer: Located<'a, &'a str> = LAYER,
    }

    struct PlainDoorAttrs<'a> {
        _door: DoorAttrs<'a>,
        opens_wall: bool = Attr::flag("opens_wall", "Whether it makes its own gap in the wall that it lies on").or("0"),
    }

    struct ExitAttrs<'a> {
        door: DoorAttrs<'a>,
        outside: Option<Side> =
            Attr::choice("outside", Side::NAMES, "The outer side, as seen along the line; without it, the walls decide")
                .optional(),
    }
}

choices! {
    enum Side {
        Left = "left",
        Right = "right",
    }
}

pub(crate) const EXIT: Spec = Spec::tag(
    "Exit",
    "A door by which people leave the scene. It opens the wall or the layer's edge that it lies on",
    ExitAttrs::ATTRS,
);

pub(crate) const DOOR: Spec =
    Spec::tag("Door", "A line across a gap in the walls, which limits the flow and can be shut", PlainDoorAttrs::ATTRS);

attributes! {
    struct GateLineAttrs<'a> {
        door: DoorAttrs<'a>,
        gates: u32 = Attr::whole("gates", "How many there are").within(1.0, 1000.0),
        width: f64 = Attr::number("width", "m", "The clear width of each").or("0.6").at_least(0.01),
        cabinet: f64 =
            Attr::number("cabinet", "m", "The thickness of what stands between two").or("0.3").at_least(0.01),
        depth: f64 = Attr::number("depth", "m", "The length of the passage").or("1.2").at_least(0.01),
    }
}

pub(crate) const GATES: Spec = Spec::tag(
    "GateLine",
    "A barrier with a row of gates in its middle. Each gate is a door, and they open and close together",
    GateLineAttrs::ATTRS,
);

/// Returns the declaration of an element that makes a door.
pub(super) fn spec_of(node: Node) -> Option<Spec> {
    [DOOR, GATES, EXIT].into_iter().find(|spec| node.is(spec.tag))
}

/// Adds the barriers, each with its element, to the `fixed` outlines, and the leaves to the `dynamic` sets.
pub(crate) fn read_all<'a>(
    root: Node<'a>,
    (fixed, nodes): (&mut Vec<Outline>, &mut Vec<Node<'a>>),
    dynamic: &mut Vec<DynamicObstacleSet>,
    loader: &mut Loader,
) -> Vec<Door> {
    let mut doors = Vec::new();
    let mut names = Names::new("door");
    let mut exit_count = 0;
    for (node, spec) in root.children().filter_map(|node| Some((node, spec_of(node)?))) {
        let attrs = spec.read(node, &mut loader.report);
        let exit = attrs.filter(|_| node.is(EXIT.tag)).map(|attrs| Exit {
            index: exit_count,
            is_outside_left: ExitAttrs::from(attrs).outside.map(|side| side == Side::Left),
        });
        exit_count += u32::from(exit.is_some());
        let gate_line = attrs.filter(|_| node.is(GATES.tag)).map(GateLineAttrs::from);
        let opens_wall = attrs.is_some_and(|attrs| node.is(DOOR.tag) && PlainDoorAttrs::from(attrs).opens_wall);
        let attrs = attrs.map(DoorAttrs::from);
        let Some((attrs, line)) = attrs.and_then(|attrs| Some((attrs, read_ends(attrs.ends, &mut loader.report)?)))
        else {
            loader.scene_failed = true;
            continue;
        };
        let name = attrs.name.value.unwrap_or_default().to_owned();
        let layer = loader.layer(attrs.layer);
        if !name.is_empty() {
            names.declare(&name, attrs.name.place, &mut loader.report);
        }
        let (openings, barriers) = match gate_line {
            Some(gate_line) => gates(gate_line, line, &mut loader.report),
            None => (vec![line], Vec::new()),
        };
        if exit.is_some() || opens_wall {
            super::breach::open_walls_at(line, layer, fixed, nodes, node);
        }
        if gate_line.is_none() && on_flight(line, layer, &loader.layers).is_none() {
            loader.layers.open_edge_at(line, layer);
        }
        nodes.extend(barriers.iter().map(|_| node));
        fixed.extend(barriers.into_iter().map(|corners| Outline { layer, ..Outline::for_everyone(corners, true) }));

        let open_at = attrs.open_at;
        let close_at = attrs.close_at;
        let opens_first = open_at.is_some_and(|open| close_at.is_none_or(|close| open < close));
        let is_open = attrs.open.unwrap_or(!opens_first && close_at != Some(0.0));
        let leaf = |(span, layer): (Segment, u8)| Outline {
            layer,
            kind: WallKind::Door,
            ..Outline::for_everyone(vec![span.start, span.end], false)
        };
        let on_other_layer = |&span: &Segment| {
            let (part, flight) = on_flight(span, layer, &loader.layers)?;
            Some((part, flight.other_layer(layer)?))
        };
        let spans = openings.iter().map(|&span| (span, layer)).chain(openings.iter().filter_map(on_other_layer));
        dynamic.push(DynamicObstacleSet {
            outlines: spans.map(leaf).collect(),
            motion: None,
            reach: 0.0,
            starts_present: !is_open,
        });
        loader.obstacle_sets.push(String::new());
        loader.doors.push((name.clone(), dynamic.len() - 1));
        doors.push(Door {
            is_gate_line: node.is(GATES.tag),
            flow_limit: attrs.flow_limit,
            service: attrs.service.map(|service| loader.set_stream_scope(&["door", &name]).random(service)),
            close_after: attrs.close_after,
            announce_after: attrs.announce_after,
            only_leftwards: attrs.one_way.map(|side| side == Side::Left),
            exit,
            span: node.place().span,
            leaves: dynamic.len() - 1,
            name,
            line,
            depth: gate_line.map_or(0.0, |gate_line| gate_line.depth),
            openings,
            layer,
            open_at,
            close_at,
        });
    }
    doors
}

/// Returns the openings of a gate line, and the solid parts beside and between them.
fn gates(attrs: GateLineAttrs, line: Segment, report: &mut Report) -> (Vec<Segment>, Vec<Vec<DVec2>>) {
    let GateLineAttrs { gates: count, width, cabinet, depth, .. } = attrs;
    let length = line.length();
    let needed = f64::from(count) * (width + cabinet) - cabinet;
    if needed > length + 1e-9 {
        let message = format!("these gates need {needed:.2} m, and the line is {length:.2} m long");
        report.error(attrs.place(), message).hint("lengthen it, or make them fewer or narrower");
    }
    let starts = (0..count).map(|gate| (length - needed) / 2.0 + f64::from(gate) * (width + cabinet));
    let marks: Vec<f64> = [0.0].into_iter().chain(starts.flat_map(|at| [at, at + width])).chain([length]).collect();
    let axis = line.vector() / length;
    let solid = |&[from, to]: &[f64; 2]| {
        let corner = line.start + axis * from - axis.perp() * depth / 2.0;
        (to - from > 1e-3).then(|| Shape::Box { corner, size: DVec2::new(to - from, depth), axis }.outline())
    };
    let opening = |&[from, to]: &[f64; 2]| Segment::new(line.at(from / length), line.at(to / length));
    (marks[1..].as_chunks().0.iter().map(opening).collect(), marks.as_chunks().0.iter().filter_map(solid).collect())
}
