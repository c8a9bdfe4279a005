//! Reads the plans that a scene links to: IFC models, and DXF or WKT drawings.

use super::element::Element;
use super::names;
use throng_core::geom::polygon;
use throng_core::input::{Attr, Attrs, Document, FileName, Located, Node, NodeId, Report, Spec, attributes};
use throng_formats::{Building, Drawing, Figure, Level, Selection};

/// Nobody stands inside a closed outline whose mean width is less than this many metres, so it is a solid.
const WIDEST_SOLID: f64 = 0.45;

attributes! {
    struct PlanAttrs<'a> {
        file: FileName<'a> = Attr::file("file_name", "The plan"),
        unit: Option<Located<'a, &'a str>> =
            Attr::text("unit", "Such as mm or ft, or the metres in one unit; without it, the file's own").optional(),
    }

    struct DrawingAttrs<'a> {
        plan: PlanAttrs<'a>,
        layers: Option<&'a str> =
            Attr::text("layers", "The drawing's layers that hold walls, with commas between; without it, all that are shown").optional(),
        _layer: () = Attr::text("layer", "The Layer that it is on").or("ground"),
        _class: () = Attr::mask("class", "Agents avoid these walls if their obstacleSet shares a bit with this").or("1"),
    }
}

pub(super) const BUILDING: Spec =
    Spec::tag("Building", "The storeys, walls, doors, stairs, rooms and exits of an IFC model", PlanAttrs::ATTRS);

pub(super) const DRAWING: Spec =
    Spec::typed("ObstacleSet", "file", "The walls of a DXF or WKT file", DrawingAttrs::ATTRS);

fn selection(plan: PlanAttrs, layers: &str, report: &mut Report) -> Option<Selection> {
    let unit = plan.unit.map(|unit| Selection::unit_named(unit.value).map_err(|why| _ = report.error(unit.place, why)));
    Some(Selection { layers: names(layers).map(str::to_owned).collect(), metres_per_unit: unit.transpose().ok()? })
}

fn obstacle(figure: &Figure) -> Element {
    let corners = &figure.corners;
    if corners.len() > 3
        && corners.first() == corners.last()
        && (figure.is_solid || polygon::thickness(corners) < WIDEST_SOLID)
    {
        Element::solid(&corners[1..])
    } else {
        Element::thin_wall(corners)
    }
}

fn drawing(node: Node, report: &mut Report) -> Option<Drawing> {
    let DrawingAttrs { plan, layers, .. } = DRAWING.read(node, report)?.into();
    let selection = selection(plan, layers.unwrap_or_default(), report)?;
    Drawing::open_in_metres(&node.document.source.files, &plan.file.path(), &selection, Some(plan.file.place), report)
}

fn model(attrs: Attrs, report: &mut Report) -> Option<Building> {
    let plan = PlanAttrs::from(attrs);
    let selection = selection(plan, "", report)?;
    Building::open(&attrs.node.document.source.files, &plan.file.path(), &selection, Some(plan.file.place), report)
}

/// Returns the names and heights of the storeys of a linked model, with the ground first.
pub fn linked_storeys(node: Node) -> Vec<(String, f64)> {
    let mut report = Report::default();
    let Some(mut building) = BUILDING.read(node, &mut report).and_then(|attrs| model(attrs, &mut report)) else {
        return Vec::new();
    };
    building.levels.swap(0, building.ground);
    building.levels.into_iter().filter(|level| !level.is_landing).map(|level| (level.name, level.height)).collect()
}

/// Returns the XML that a linked model or drawing stands for.
pub fn detached(node: Node, report: &mut Report) -> Option<String> {
    let elements = if node.is(BUILDING.tag) {
        building(BUILDING.read(node, report)?, node, report)?
    } else {
        let set = Element::typed(DRAWING.tag, "explicit").passing(node, &["layer", "class"]);
        vec![set.holding(drawing(node, report)?.figures.iter().map(obstacle))]
    };
    Some(elements.iter().map(Element::xml).collect::<Vec<_>>().join("\n"))
}

/// Turns each set of walls that names a drawing into one that lists them.
pub(super) fn expand_drawings(document: &mut Document, root: NodeId, report: &mut Report) {
    let linked =
        document.node(root).all(DRAWING.tag).filter(|set| set.attr("type").is_some_and(|name| DRAWING.is_named(name)));
    let read = |node: Node| Some((node.id, drawing(node, report)?));
    for (set, drawing) in linked.filter_map(read).collect::<Vec<_>>() {
        document.retain(set, |name| matches!(name, "layer" | "class"));
        document.set(set, "type", "explicit");
        drawing.figures.iter().for_each(|figure| obstacle(figure).append(document, set, set));
    }
}

pub(super) fn building(attrs: Attrs, _: Node, report: &mut Report) -> Option<Vec<Element>> {
    let building = model(attrs, report)?;
    let mut elements = Vec::new();
    for (index, own) in building.levels.iter().enumerate() {
        elements.extend(level(own, index == building.ground));
    }
    for flight in &building.flights {
        let [from, to] = flight.levels.map(|level| &building.levels[level].name);
        let stairs = Element::new("Stairs").with("name", &flight.name).with("from", from).with("to", to);
        elements.push(stairs.line(flight.run).number("width", flight.width));
    }
    Some(elements)
}

fn level(level: &Level, is_ground: bool) -> Vec<Element> {
    let on_it = |tag| Element::new(tag).with("layer", &level.name);
    let layer = Element::new("Layer").with("name", &level.name).number("height", level.height);
    let layer = layer.with("ground", u8::from(is_ground)).with("landing", u8::from(level.is_landing));
    let mut floors = level.floors.iter();
    let mut elements = vec![layer.outline(floors.next().map_or(&[], Vec::as_slice))];
    elements.extend(floors.map(|floor| on_it("Floor").outline(floor)));
    elements.push(Element::walls(&level.name, level.walls.iter().map(obstacle)));
    for door in &level.doors {
        let exit =
            door.is_outside_left.map(|is_left| on_it("Exit").with("outside", if is_left { "left" } else { "right" }));
        elements.push(exit.unwrap_or_else(|| on_it("Door")).with("name", &door.name).line(door.line));
    }
    let room = |room: &throng_formats::Room| {
        on_it("Room").with("name", &room.name).with("use", &room.long_name).outline(&room.outline)
    };
    elements.extend(level.rooms.iter().map(room));
    elements
}
