//! Copies items, and pastes them onto the same or another storey.

use super::expressions::metres;
use super::{Change, Draft, EditError, Item, Part, Role};
use glam::{DVec2, dvec2};
use std::collections::{BTreeMap, BTreeSet};
use throng_core::geom::{Bounds, Segment};
use throng_core::input::element;

/// A copy is set off by this many metres, unless it belongs in a wall.
const OFFSET: DVec2 = dvec2(1.0, -1.0);
const COORDINATES: [[&str; 2]; 11] = [
    ["x", "y"],
    ["p_x", "p_y"],
    ["from_x", "from_y"],
    ["to_x", "to_y"],
    ["min_x", "min_y"],
    ["max_x", "max_y"],
    ["xmin", "ymin"],
    ["xmax", "ymax"],
    ["center_x", "center_y"],
    ["pivot_x", "pivot_y"],
    ["anchor_x", "anchor_y"],
];

#[derive(Clone)]
struct Copied {
    tag: String,
    /// Each attribute has its name, its text, and its value if it is a number.
    attrs: Vec<(String, String, Option<f64>)>,
    children: Vec<Self>,
}

/// A clipping holds copies of items, which outlast any change to the draft.
#[derive(Clone)]
pub struct Clipping {
    /// A goal comes with the id of its set.
    elements: Vec<(Copied, Option<String>)>,
    places: Vec<(Role, Bounds)>,
    /// A copy that would hide its original is moved by this, as often as needed.
    offset: DVec2,
}

/// Returns a key that is the same for items of one role in one place.
fn place_key(role: Role, bounds: Bounds) -> (Role, [[i64; 2]; 2]) {
    (role, [bounds.min, bounds.max].map(|corner| (corner * 100.0 + 0.123).floor().as_i64vec2().into()))
}

impl Copied {
    fn is(&self, tag: &str) -> bool {
        self.tag.eq_ignore_ascii_case(tag)
    }

    fn attr(&self, name: &str) -> Option<&str> {
        self.attrs.iter().find(|attr| attr.0 == name).map(|attr| attr.1.as_str())
    }

    fn set(&mut self, name: &str, value: Option<&str>) {
        match (self.attrs.iter().position(|attr| attr.0 == name), value) {
            (Some(index), Some(value)) => self.attrs[index].1 = value.into(),
            (Some(index), None) => _ = self.attrs.remove(index),
            (None, _) => self.attrs.extend(value.map(|value| (name.into(), value.into(), None))),
        }
    }

    fn xml(&self, shift: DVec2) -> String {
        let text = |(name, written, number): &(String, String, Option<f64>)| {
            let axis = COORDINATES.iter().find_map(|names| names.iter().position(|own| own == name));
            match axis.zip(*number) {
                Some((axis, old)) if shift[axis] != 0.0 => metres(old + shift[axis]),
                _ => written.clone(),
            }
        };
        let attrs: Vec<(&str, String)> = self.attrs.iter().map(|attr| (attr.0.as_str(), text(attr))).collect();
        element(&self.tag, &attrs, &self.children.iter().map(|child| child.xml(shift)).collect::<Vec<_>>())
    }
}

impl Draft {
    /// Copies an element with those of its children that are `wanted`. It takes the values of parameters, since a study
    /// of one door should not vary its copies unnoticed.
    fn copied(&self, part: Part, wanted: &dyn Fn(Part) -> bool) -> Copied {
        let node = self.resolved(part);
        let attr = |(name, written): (&str, &str)| (name.to_lowercase(), written.into(), node.number(name));
        let children = node.children().map(|child| (part.0, child.id)).filter(|&child| wanted(child));
        Copied {
            tag: node.tag().into(),
            attrs: node.attrs().map(attr).collect(),
            children: children.map(|child| self.copied(child, &|_| true)).collect(),
        }
    }

    /// Copies some items. Each wall, generator or stroke comes in a copy of the element that holds it.
    pub fn copy(&self, items: &BTreeSet<usize>) -> Option<Clipping> {
        let is_copied =
            |item: &&Item| !["Condition", "Storeys", "FloorPlan"].iter().any(|tag| self.node(item.part).is(tag));
        let items: Vec<&Item> = items.iter().map(|&index| &self.items[index]).filter(is_copied).collect();
        let mut held = BTreeMap::<Part, BTreeSet<Part>>::new();
        let mut elements = Vec::new();
        for part in items.iter().map(|item| item.part) {
            let node = self.node(part);
            let parent = node.parent()?;
            if ["Obstacle", "Generator", "Stroke"].iter().any(|tag| node.is(tag)) {
                held.entry((part.0, parent.id)).or_default().insert(part);
            } else {
                let set = parent.attr("id").filter(|_| node.is("Goal")).map(str::to_owned);
                elements.push((self.copied(part, &|_| true), set));
            }
        }
        for (holder, own) in held {
            let tag = self.node(*own.first()?).tag();
            elements.push((self.copied(holder, &|child| own.contains(&child) || !self.node(child).is(tag)), None));
        }
        let places = items.iter().map(|item| (item.role, item.bounds())).collect();
        let opening =
            items.iter().find(|item| item.opens_wall).filter(|_| items.iter().all(|item| item.as_segment().is_some()));
        let along_wall = opening.and_then(|item| {
            let span = item.as_segment()?;
            let step = span.vector() + 0.6 * span.vector().try_normalize()?;
            [step, -step]
                .into_iter()
                .find(|&step| self.is_in_wall(item, Segment::new(span.start + step, span.end + step)))
        });
        (!elements.is_empty()).then_some(Clipping { elements, places, offset: along_wall.unwrap_or(OFFSET) })
    }

    /// Pastes a clipping onto a layer, and selects it. It keeps its place unless it would hide its original.
    pub fn paste(&mut self, clipping: &Clipping, layer: &str) -> Result<(), EditError> {
        let keys = |shift: DVec2| {
            let moved = move |&(role, Bounds { min, max }): &(Role, Bounds)| {
                place_key(role, Bounds { min: min + shift, max: max + shift })
            };
            clipping.places.iter().map(moved)
        };
        let key_of = |item: &Item| item.is_on(layer).then(|| place_key(item.role, item.bounds()));
        let taken: BTreeSet<_> = self.items.iter().filter_map(key_of).collect();
        let is_free = |shift: &DVec2| keys(*shift).all(|key| !taken.contains(&key));
        let shift = (0..1000).map(|step| clipping.offset * f64::from(step)).find(is_free).unwrap_or(OFFSET);
        self.change(&self.pasting(clipping, layer, shift)?, None)?;
        let new: BTreeSet<_> = keys(shift).collect();
        let is_new = |item: &&Item| key_of(item).is_some_and(|key| new.contains(&key));
        self.selection = self.items.iter().filter(is_new).map(|item| item.part).collect();
        Ok(())
    }

    pub(super) fn pasting(&self, clipping: &Clipping, layer: &str, shift: DVec2) -> Result<Vec<Change>, EditError> {
        let (scene, _) = self.experiment()?;
        let mut names: BTreeSet<String> =
            self.elements().filter_map(|(_, node)| node.attr("name")).map(str::to_owned).collect();
        let goal_ids = self.elements().filter(|(_, node)| node.is("Goal")).filter_map(|(_, node)| node.number("id"));
        let mut last_id = goal_ids.fold(-1.0, f64::max);
        // Several insertions into one empty element would overlap, so those of each holder are joined.
        let mut lines = BTreeMap::<Part, Vec<String>>::new();
        for (original, set) in &clipping.elements {
            let mut copy = original.clone();
            if copy.is("Layer") {
                copy = Copied { tag: "Floor".into(), attrs: Vec::new(), ..copy };
            }
            self.put_on(&mut copy, layer);
            // Counters and places that share a name are one service, and effects find walls and guidance by theirs.
            let shares_name = ["Counter", "Place", "ObstacleSet", "Guidance"].iter().any(|tag| copy.is(tag));
            if let Some(name) = copy.attr("name").filter(|name| !shares_name && names.contains(*name)) {
                let word = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end();
                let mut numbered = (2..).map(|number| format!("{word} {number}").trim().to_owned());
                let free = numbered.find(|name| names.insert(name.clone()));
                copy.set("name", free.as_deref());
            }
            let holder = match set {
                Some(id) => {
                    last_id += 1.0;
                    copy.set("id", Some(&last_id.to_string()));
                    let mut sets =
                        self.elements().filter(|(_, node)| node.is("GoalSet") && node.attr("id") == Some(id));
                    sets.next().ok_or(EditError::Lacks("the goal's set"))?.0
                }
                None => scene,
            };
            lines.entry(holder).or_default().push(copy.xml(shift));
        }
        Ok(lines.into_iter().map(|(holder, lines)| Change::Append(holder, lines.join("\n"))).collect())
    }

    fn put_on(&self, copy: &mut Copied, layer: &str) {
        if copy.is("Stairs") || copy.is("Escalator") {
            let [from, to] = ["from", "to"].map(|end| self.height_of(copy.attr(end).unwrap_or(self.ground())));
            let step = if to > from { 1 } else { -1 };
            let stays = copy.attr("from").unwrap_or(self.ground()) == layer;
            if let Some(next) = self.storey_beside(layer, step).filter(|_| !stays) {
                copy.set("from", Some(layer));
                copy.set("to", Some(next));
            }
        } else if copy.is("Guidance") {
            copy.children.iter_mut().for_each(|stroke| self.put_on(stroke, layer));
        } else if !copy.is("Lift") && !copy.is("StairCore") {
            copy.set("layer", Some(layer).filter(|&layer| layer != self.ground()));
        }
    }
}
