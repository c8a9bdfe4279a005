//! This module reads layers, and the stairs and escalators between them.

use super::detectors::{EndsAttrs, read_ends};
use super::obstacles::read_corners;
use crate::behavior::Loader;
use crate::nav::{Layer, Layers, Outline, Pace, StairFlight, WallKind};
use crate::site::{DynamicObstacleSet, Rake, capacity};
use glam::DVec2;
use throng_core::geom::{Segment, polygon};
use throng_core::input::{Attr, Attrs, Located, Node, Spec, attributes};
use throng_core::sim::Flows;

const MOST_LAYERS: usize = 255;

attributes! {
    struct LayerAttrs<'a> {
        name: Located<'a, &'a str> = Attr::text("name", "What others call it"),
        height: f64 = Attr::number("height", "m", "The height of its floor").or("0"),
        ground: bool = Attr::flag("ground", "Whether it is the ground layer, under a name of its own").or("0"),
        landing: bool = Attr::flag("landing", "Whether it is only a landing of stairs, and no storey").or("0"),
    }

    struct FloorAttrs<'a> {
        layer: Located<'a, &'a str> = crate::behavior::LAYER,
    }
}

pub(crate) const STOREY: Spec = Spec::tag(
    "Layer",
    "A storey, with its outline. The one named ground is always there, and has no edge unless it is given one",
    LayerAttrs::ATTRS,
)
.holding(&["Vertex"]);

pub(crate) const FLOOR: Spec =
    Spec::tag("Floor", "More ground for a layer, such as an annexe or a landing", FloorAttrs::ATTRS)
        .holding(&["Vertex"]);

attributes! {
    struct FlightAttrs<'a> {
        _name: () = Attr::text("name", "What reports call it").optional(),
        from: Located<'a, &'a str> = Attr::text("from", "The layer at its one end").or("ground"),
        from_x: f64 = Attr::number("from_x", "m", "The middle of that end"),
        from_y: f64 = Attr::number("from_y", "m", "The middle of that end"),
        to: Located<'a, &'a str> = Attr::text("to", "The layer at its other end"),
        to_x: f64 = Attr::number("to_x", "m", "The middle of that end"),
        to_y: f64 = Attr::number("to_y", "m", "The middle of that end"),
        width: f64 = Attr::number("width", "m", "Between its rails").within(0.1, 1000.0),
        flow_limit: Option<f64> =
            Attr::number("flow_limit", "1/s", "The most persons that it takes; without it, its design capacity")
                .optional()
                .within(1e-6, 1e4),
    }

    struct StairsAttrs<'a> {
        flight: FlightAttrs<'a>,
        speed_up: Option<f64> = Attr::number(
            "speed_up",
            "m/s",
            "Nobody climbs faster, along the slope; without it, Fruin's speed at each person's pace",
        )
        .optional()
        .within(0.01, 100.0),
        speed_down: Option<f64> =
            Attr::number("speed_down", "m/s", "The same for descending").optional().within(0.01, 100.0),
    }
}

pub(crate) const STAIRS: Spec = Spec::tag(
    "Stairs",
    "A straight flight or ramp between two layers, with a rail on each side. It takes up room on both",
    StairsAttrs::ATTRS,
);

attributes! {
    struct EscalatorAttrs<'a> {
        flight: FlightAttrs<'a>,
        speed: f64 = Attr::number("speed", "m/s", "Of its steps, along the slope").or("0.5").within(0.01, 100.0),
        walk_speed: f64 =
            Attr::number("walk_speed", "m/s", "What people add by walking on it").or("0").within(0.0, 100.0),
    }
}

pub(crate) const ESCALATOR: Spec = Spec::tag(
    "Escalator",
    "A flight that carries people from its one end to its other. Routes do not go against it",
    EscalatorAttrs::ATTRS,
);

attributes! {
    struct RakeAttrs<'a> {
        ends: EndsAttrs<'a>,
        width: f64 = Attr::number("width", "m", "Across its centre line").within(0.1, 1e4),
        rise: f64 = Attr::number("rise", "m", "How much higher its second end is than its first").within(-1e3, 1e3),
        layer: Located<'a, &'a str> = crate::behavior::LAYER,
    }
}

pub(crate) const RAKE: Spec = Spec::tag(
    "Rake",
    "A stepped part of a layer, on which people walk as on stairs. It changes their speed, and not their height",
    RakeAttrs::ATTRS,
);

pub(crate) fn read_rakes(root: Node, loader: &mut Loader) -> Vec<Rake> {
    let rake = |node| {
        let attrs = RakeAttrs::from(RAKE.read(node, &mut loader.report)?);
        let run = read_ends(attrs.ends, &mut loader.report)?;
        Some(Rake { run, width: attrs.width, slope: attrs.rise / run.length(), layer: loader.layer(attrs.layer) })
    };
    root.all(RAKE.tag).filter_map(rake).collect()
}

pub(crate) fn read_all(root: Node, loader: &mut Loader) {
    let mut declared = throng_core::input::Names::new("layer");
    let mut has_ground = false;
    for node in root.all(STOREY.tag) {
        let Some(attrs) = STOREY.read(node, &mut loader.report).map(LayerAttrs::from) else { continue };
        let layer = read_layer(attrs, loader);
        if declared.declare(&layer.name, attrs.name.place, &mut loader.report).is_none() {
            continue;
        }
        if (attrs.ground || layer.name == loader.layers.list[0].name) && std::mem::replace(&mut has_ground, true) {
            loader.report.error(node.place(), "another layer is the ground already");
        }
        match &mut loader.layers.list {
            list if attrs.ground || list[0].name == layer.name => list[0] = layer,
            list if list.len() < MOST_LAYERS => list.push(layer),
            _ => _ = loader.report.error(node.place(), format!("this is past the limit of {MOST_LAYERS} layers")),
        }
    }
    for node in root.all(FLOOR.tag) {
        let Some(attrs) = FLOOR.read(node, &mut loader.report).map(FloorAttrs::from) else { continue };
        let layer = usize::from(loader.layer(attrs.layer));
        let mut corners = read_corners(node, &mut loader.report);
        if corners.len() < 3 {
            loader.report.error(node.place(), "a floor needs at least three vertices");
        } else if loader.layers.list[layer].outline.is_some() {
            polygon::make_anticlockwise(&mut corners);
            loader.layers.list[layer].aprons.push(corners);
            loader.layers.list[layer].floor_count += 1;
        }
    }
    for node in root.children().filter(|node| node.is(STAIRS.tag) || node.is(ESCALATOR.tag)) {
        let attrs = if node.is(STAIRS.tag) { STAIRS } else { ESCALATOR }.read(node, &mut loader.report);
        if let Some(flight) = attrs.and_then(|attrs| read_flight(attrs, loader)) {
            loader.layers.flight_names.push(node.attr("name").unwrap_or_default().to_owned());
            loader.layers.add_flight(flight);
        }
    }
}

/// Returns the paces along and against a run of this slope, which descends if it is negative.
/// `level` is the horizontal fraction of a speed along the slope.
fn read_paces(attrs: StairsAttrs, slope: f64, level: f64) -> [Pace; 2] {
    [slope >= 0.0, slope < 0.0].map(|climbs| {
        let limit = if climbs { attrs.speed_up } else { attrs.speed_down };
        limit.map_or(Pace::Share(capacity::stair_pace(slope.abs(), climbs)), |speed| Pace::AtMost(speed * level))
    })
}

/// Copies each wall that stands on a flight to the flight's other layer, because people change layer at its middle.
pub(crate) fn share_with_flights(
    layers: &Layers,
    fixed: &mut Vec<Outline>,
    nodes: &mut Vec<Node>,
    dynamic: &mut [DynamicObstacleSet],
) {
    // A wall that overhangs by more metres than this belongs to the storey, and passes under or over the flight.
    const OVERHANG: f64 = 0.3;
    let twin = |outline: &Outline| {
        let stands_on = |flight: &&StairFlight| {
            let is_within = |edge: Segment| {
                flight.clip(edge, DVec2::splat(OVERHANG)).is_some_and(|part| part.length() > edge.length() - 1e-9)
            };
            outline.edges().all(is_within)
                && outline.edges().any(|edge| flight.clip(edge, DVec2::splat(-0.05)).is_some())
        };
        Some(Outline {
            layer: layers.flights_of(outline.layer).find(stands_on)?.other_layer(outline.layer)?,
            ..outline.clone()
        })
    };
    for index in 0..fixed.len() {
        if let Some(twin) = twin(&fixed[index]) {
            fixed.push(twin);
            nodes.push(nodes[index]);
        }
    }
    for set in dynamic {
        let twins: Vec<Outline> =
            set.outlines.iter().filter(|it| it.kind == WallKind::Passing).filter_map(twin).collect();
        set.outlines.extend(twins);
    }
}

fn read_layer(attrs: LayerAttrs, loader: &mut Loader) -> Layer {
    let name = attrs.name.value.to_owned();
    let mut corners = read_corners(attrs.node, &mut loader.report);
    let area = if corners.is_empty() { 0.0 } else { polygon::signed_area(&corners) };
    if area < 0.0 {
        corners.reverse();
    }
    if area == 0.0 && (name != "ground" || !corners.is_empty()) {
        let problem = loader.report.error(attrs.place(), format!("the layer {name:?} has no area"));
        problem.hint("give its outline as three or more <Vertex p_x=\"…\" p_y=\"…\"/>");
    }
    Layer {
        name,
        height: attrs.height,
        is_landing: attrs.landing,
        outline: (area != 0.0).then_some(corners),
        aprons: Vec::new(),
        floor_count: 0,
        flights: Vec::new(),
    }
}

fn read_flight(element: Attrs, loader: &mut Loader) -> Option<StairFlight> {
    let attrs = FlightAttrs::from(element);
    let from = loader.layer_named(attrs.from);
    let to = loader.layer_named(attrs.to);
    let run = Segment::new(DVec2::new(attrs.from_x, attrs.from_y), DVec2::new(attrs.to_x, attrs.to_y));
    let [start, end] = [from?, to?].map(|layer| loader.layers.list[usize::from(layer)].height);
    let level = run.length() / DVec2::new(run.length(), end - start).length();
    let slope = (end - start) / run.length();
    let (belt, paces) = if element.node.is(ESCALATOR.tag) {
        let EscalatorAttrs { speed, walk_speed, .. } = element.into();
        (Some(speed * level), [Pace::AtMost((speed + walk_speed) * level); 2])
    } else {
        (None, read_paces(element.into(), slope, level))
    };
    let width = attrs.width;
    let design = if belt.is_some() { capacity::escalator(width) } else { capacity::stairs(width, slope.abs()) };
    let capacity = attrs.flow_limit.or((loader.flows == Flows::Design).then_some(design));
    let flight = StairFlight { run, width, layers: [from?, to?], paces, capacity, belt };
    let lands =
        |&(layer, end): &(u8, Segment)| loader.layers.list[usize::from(layer)].holds(end.at(-0.04 / end.length()));
    let clashes = |other: &StairFlight| {
        let holds = |one: &StairFlight, other: &StairFlight| {
            let inside = other.footprint().into_iter().map(|corner| corner.move_towards(other.run.at(0.5), 0.01));
            inside.chain([other.run.at(0.5)]).any(|point| one.share(point).is_some())
        };
        let meet = holds(&flight, other) || holds(other, &flight) || run.crosses(other.run);
        meet && other.layers.iter().any(|layer| flight.layers.contains(layer))
    };
    let (message, hint) = if from == to {
        ("these stairs join a layer to itself".into(), "name two different layers")
    } else if run.length() < 1.0 {
        ("these stairs are shorter than 1 m".into(), "move their ends apart")
    } else if let Some((layer, _)) = [(from?, run), (to?, run.reversed())].into_iter().find(|end| !lands(end)) {
        let name = &loader.layers.list[usize::from(layer)].name;
        (format!("these stairs do not reach the layer {name:?}"), "their end must lie on its edge or inside it")
    } else if loader.layers.flights.iter().any(clashes) {
        ("these stairs overlap others on the same layer".into(), "put them side by side")
    } else {
        return Some(flight);
    };
    loader.report.error(attrs.place(), message).hint(hint);
    None
}
