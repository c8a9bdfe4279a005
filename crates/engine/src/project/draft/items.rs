//! Finds the elements that have a place on the ground, by their attributes, and the handles by which to drag them.

use crate::project::Part;
use glam::{DVec2, dvec2};
use throng_core::draw::FloorPlan;
use throng_core::geom::{Bounds, Segment, Shape, polygon, unit_at};
use throng_core::input::{Document, Node, NodeId};

pub(super) const GROUND: &str = "ground";

/// A role says what an item is. If two items overlap, a click selects the one whose role comes first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Door,
    Line,
    Wall,
    Goal,
    People,
    Area,
    Other,
    Floor,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Dots stand alone, a path joins its handles in a line, and a loop closes that line.
    Dots,
    Path,
    Loop,
    /// A box has four handles, anticlockwise from its south-west corner.
    Box,
    /// A rigid outline has these offsets from its one handle.
    Rigid(Vec<DVec2>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Handle {
    pub(super) node: NodeId,
    pub(super) names: [&'static str; 2],
    pub at: DVec2,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub part: Part,
    pub role: Role,
    pub form: Form,
    pub handles: Vec<Handle>,
    pub layer: String,
    pub(super) reach: Reach,
    /// The inside is no part of the item, whichever way its outline runs.
    is_hollow: bool,
    /// The item makes its own gap in the wall that it lies on.
    pub opens_wall: bool,
    /// A rigid item that can be turned has the name of its angle, and that angle in degrees.
    pub(super) angle: Option<(&'static str, f64)>,
}

/// A reach says which layers an item is on besides its own.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reach {
    Own,
    Also(Vec<String>),
    All,
}

impl Item {
    pub fn is_on(&self, layer: &str) -> bool {
        match &self.reach {
            Reach::Own => self.layer == layer,
            Reach::Also(others) => self.layer == layer || others.iter().any(|other| other == layer),
            Reach::All => true,
        }
    }

    /// Returns whether the item is an outline that ends where it starts.
    pub fn is_closed(&self) -> bool {
        matches!(self.outline()[..], [first, _, _, .., last] if first == last)
    }

    /// Returns the item's corners. A closed outline ends with its first corner.
    pub fn outline(&self) -> Vec<DVec2> {
        let mut corners: Vec<DVec2> = match &self.form {
            Form::Rigid(offsets) => offsets.iter().map(|&offset| self.handles[0].at + offset).collect(),
            _ => self.handles.iter().map(|handle| handle.at).collect(),
        };
        corners.extend(corners.first().copied().filter(|_| !matches!(self.form, Form::Dots | Form::Path)));
        corners
    }

    pub fn edges(&self) -> Vec<Segment> {
        match self.form {
            Form::Dots => self.handles.iter().map(|handle| Segment::new(handle.at, handle.at)).collect(),
            _ => self.outline().array_windows().map(|&[from, to]| Segment::new(from, to)).collect(),
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.outline())
    }

    /// Returns whether the inside is part of the item, as it is for a pillar but not for a room.
    pub fn is_filled(&self) -> bool {
        match self.form {
            Form::Dots | Form::Path => false,
            _ if self.is_hollow => false,
            _ => self.role != Role::Wall || polygon::signed_area(&self.outline()) > 0.0,
        }
    }

    pub fn as_segment(&self) -> Option<Segment> {
        match (&self.form, &self.handles[..]) {
            (Form::Path, [from, to]) => Some(Segment::new(from.at, to.at)),
            _ => None,
        }
    }
}

pub(super) fn of(documents: &[Document], plans: &[(Part, FloorPlan)], ground: &str) -> Vec<Item> {
    let mut items = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        gather(index, document.root(), (GROUND, &Reach::Own), &mut items);
    }
    for &(part, ref plan) in plans {
        let form = Form::Rigid(Shape::aligned_box(DVec2::ZERO, plan.bounds().size()).outline());
        let handles = vec![Handle { node: part.1, names: ["x", "y"], at: plan.corner.truncate() }];
        let layer = GROUND.into();
        let role = Role::Floor;
        items.push(Item {
            part,
            role,
            form,
            handles,
            layer,
            reach: Reach::Own,
            is_hollow: false,
            opens_wall: false,
            angle: None,
        });
    }
    items.iter_mut().filter(|item| item.layer == GROUND).for_each(|item| ground.clone_into(&mut item.layer));
    items
}

fn gather(document: usize, node: Node, (layer, reach): (&str, &Reach), items: &mut Vec<Item>) {
    let is_flight = node.is("Stairs") || node.is("Escalator");
    let spans_storeys = node.is("Lift") || node.is("StairCore");
    let listed = |name| node.attr(name).map(|list| list.split(',').map(|it| it.trim().to_owned()).collect::<Vec<_>>());
    let others = if is_flight { listed("to") } else { listed("layers").filter(|_| spans_storeys) };
    let own = match &others {
        _ if is_flight => node.attr("from"),
        Some(served) => served.first().map(String::as_str),
        None => node.attr(if node.is("Layer") { "name" } else { "layer" }),
    };
    let layer = own.unwrap_or(layer);
    let usual = if spans_storeys || node.is("Storeys") { Reach::All } else { reach.clone() };
    let reach = others.clone().map_or(usual, Reach::Also);
    if let Some((role, (form, handles))) = role(node).and_then(|role| Some((role, shape(node)?))) {
        items.push(Item {
            part: (document, node.id),
            role,
            angle: angle(node).filter(|_| matches!(form, Form::Rigid(_))),
            form,
            handles,
            layer: layer.to_owned(),
            reach: reach.clone(),
            is_hollow: node.is("Room"),
            opens_wall: node.is("Exit") || node.is("Lift") || node.flag("opens_wall") == Some(true),
        });
    }
    node.children().for_each(|child| gather(document, child, (layer, &reach), items));
}

fn role(node: Node) -> Option<Role> {
    Some(match node.tag().to_ascii_lowercase().as_str() {
        "obstacle" => Role::Wall,
        "room" if node.flag("walls") == Some(true) => Role::Wall,
        "door" | "gateline" | "exit" | "lift" => Role::Door,
        "line" => Role::Line,
        "goal" | "place" | "counter" | "refuge" => Role::Goal,
        "generator" | "people" | "seating" => Role::People,
        "area" | "room" | "smoke" | "surface" => Role::Area,
        "layer" | "floor" | "storeys" => Role::Floor,
        "stairs" | "escalator" | "staircore" | "train" | "sign" | "rake" | "stroke" | "condition" => Role::Other,
        _ => return None,
    })
}

fn angle(node: Node) -> Option<(&'static str, f64)> {
    let name = if node.is("Generator") { "rotation" } else { "angle" };
    node.attr("radius").is_none().then(|| (name, node.number(name).unwrap_or(0.0)))
}

/// Returns the ground that a stair core or seating takes up, in metres ahead of its origin and to the left of it.
/// A core's depth is that for storeys of the usual height.
fn footprint(node: Node) -> Option<Bounds> {
    let number = |name, usual| node.number(name).unwrap_or(usual);
    if node.is("StairCore") {
        let width = number("width", 1.2);
        let run = if node.attr("layout") == Some("straight") { 5.6 } else { 2.8 };
        return Some(Bounds { min: dvec2(0.0, -width - 0.05), max: dvec2(width.max(1.5) + run + width, width + 0.05) });
    }
    let blocks =
        node.attr("seats").filter(|_| node.is("Seating"))?.split(',').filter_map(|it| it.trim().parse::<f64>().ok());
    let width: f64 = blocks.map(|seats| seats * number("seat_width", 0.55) + number("aisle", 1.2)).sum();
    let far = dvec2(node.number("rows")? * number("pitch", 0.9), width - number("aisle", 1.2));
    far.is_finite().then_some(Bounds { min: DVec2::ZERO, max: far })
}

fn handle(node: Node, names: [&'static str; 2]) -> Option<Handle> {
    Some(Handle { node: node.id, names, at: dvec2(node.number(names[0])?, node.number(names[1])?) })
}

fn shape(node: Node) -> Option<(Form, Vec<Handle>)> {
    let listed = |tag: &str, names| {
        let handles = node.children().filter(|child| child.is(tag)).map(|child| handle(child, names));
        handles.collect::<Option<Vec<_>>>().filter(|handles| !handles.is_empty())
    };
    let line = |handles: Vec<Handle>, closed: bool| match handles.len() {
        1 => (Form::Dots, handles),
        count => (if closed && count > 2 { Form::Loop } else { Form::Path }, handles),
    };
    let closed = node.flag("closed").unwrap_or(false);
    let ends = || Some(vec![handle(node, ["from_x", "from_y"])?, handle(node, ["to_x", "to_y"])?]);
    (listed("Vertex", ["p_x", "p_y"]).map(|corners| line(corners, closed || !node.is("Obstacle"))))
        .or_else(|| Some(line(listed("Point", ["x", "y"])?, closed)))
        .or_else(|| Some((Form::Dots, listed("Agent", ["p_x", "p_y"])?)))
        .or_else(|| Some((Form::Path, ends()?)))
        .or_else(|| aligned_box(node))
        .or_else(|| rigid(node))
}

fn aligned_box(node: Node) -> Option<(Form, Vec<Handle>)> {
    let spellings = [["min_x", "xmin"], ["min_y", "ymin"], ["max_x", "xmax"], ["max_y", "ymax"]];
    let [west, south, east, north] =
        spellings.map(|[name, alias]| if node.attr(alias).is_some() { alias } else { name });
    let corners =
        [[west, south], [east, south], [east, north], [west, north]].into_iter().map(|names| handle(node, names));
    Some((Form::Box, corners.collect::<Option<_>>()?))
}

/// Reads a shape that is moved by one handle: a point, a circle, a rotated box, or a pattern of agents.
fn rigid(node: Node) -> Option<(Form, Vec<Handle>)> {
    let anchor = [["x", "y"], ["center_x", "center_y"], ["pivot_x", "pivot_y"], ["anchor_x", "anchor_y"]]
        .into_iter()
        .find_map(|names| handle(node, names))?;
    let pair = |x, y| Some(dvec2(node.number(x)?, node.number(y)?));
    let grid = || Some(pair("offset_x", "offset_y")? * (pair("count_x", "count_y")? - 1.0));
    let axis = unit_at(node.number("angle").or(node.number("rotation")).unwrap_or(0.0).to_radians());
    let outline = match (node.number("radius"), pair("width", "height").or_else(grid)) {
        _ if let Some(area) = footprint(node) => {
            Some(Shape::Box { corner: axis.rotate(area.min), size: area.size(), axis })
        }
        (Some(radius), _) => Some(Shape::Circle { centre: DVec2::ZERO, radius }),
        (_, size) => size.map(|size| Shape::Box { corner: DVec2::ZERO, size, axis }),
    };
    Some((outline.map_or(Form::Dots, |shape| Form::Rigid(shape.outline())), vec![anchor]))
}
