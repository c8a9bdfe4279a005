//! Lists a draft's storeys, and adds, duplicates and removes them.

use super::expressions::metres;
use super::items::{GROUND, Reach};
use super::pieces::vertex;
use super::{Change, Draft, EditError, Item, Part, Role};
use crate::project::shorthand::linked_storeys;
use glam::DVec2;
use std::collections::BTreeSet;
use throng_core::geom::{Bounds, Shape};
use throng_core::input::{Node, element};

/// A new storey is this many metres above the highest, unless the highest two are another distance apart.
const STOREY_HEIGHT: f64 = 3.5;

#[derive(Default)]
pub(super) struct Storeys {
    /// The names and heights are in order of height.
    all: Vec<(String, f64)>,
    ground: String,
    /// A model is slow to read, so its storeys are kept with the attributes that they were read by.
    linked: (String, Vec<(String, f64)>),
}

/// Returns the names and heights of the layers that a typical floor makes.
fn typical(node: Node) -> impl Iterator<Item = (String, f64)> {
    let height = node.number("height").unwrap_or(STOREY_HEIGHT);
    let count = node.number("count").unwrap_or(1.0).clamp(1.0, 120.0) as u32;
    (0..count)
        .map(move |number| (if number == 0 { GROUND.into() } else { format!("F{number}") }, height * f64::from(number)))
}

impl Draft {
    pub(super) fn read_storeys(&mut self) {
        let mut linked = std::mem::take(&mut self.storeys.linked);
        let scene = self.scene().map(|part| self.resolved(part));
        let own = |tag| scene.into_iter().flat_map(move |scene| scene.all(tag));
        let key: String = own("Building").map(|node| format!("{:?}", node.attrs().collect::<Vec<_>>())).collect();
        if key != linked.0 {
            linked = (key, own("Building").flat_map(linked_storeys).collect());
        }
        let renamed = own("Layer").find(|node| node.flag("ground") == Some(true)).and_then(|node| node.attr("name"));
        let ground = renamed.or(linked.1.first().map(|storey| storey.0.as_str())).unwrap_or(GROUND).to_owned();
        let declared =
            own("Layer").filter_map(|it| Some((it.attr("name")?.to_owned(), it.number("height").unwrap_or(0.0))));
        let mut all: Vec<_> = declared.chain(own("Storeys").flat_map(typical)).chain(linked.1.clone()).collect();
        if all.iter().all(|(name, _)| *name != ground) {
            all.insert(0, (ground.clone(), 0.0));
        }
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        self.storeys = Storeys { all, ground, linked };
    }

    /// Returns the names and heights of the layers, from the lowest up.
    pub fn layers(&self) -> &[(String, f64)] {
        &self.storeys.all
    }

    /// Returns the name of the layer that an element is on unless it names another.
    pub fn ground(&self) -> &str {
        &self.storeys.ground
    }

    pub fn height_of(&self, layer: &str) -> f64 {
        self.layers().iter().find(|(name, _)| name == layer).map_or(0.0, |&(_, height)| height)
    }

    /// Returns the layer that is so many places above this one, or below it.
    pub fn storey_beside(&self, layer: &str, places: isize) -> Option<&str> {
        let own = self.layers().iter().position(|(name, _)| name == layer)?;
        Some(&self.layers().get(own.checked_add_signed(places)?)?.0)
    }

    /// Returns the element that declares a layer, alone or as one of several.
    pub fn declaration_of(&self, layer: &str) -> Option<Part> {
        let (part, scene) = self.experiment().ok()?;
        let own = scene.all("Layer").find(|node| node.attr("name") == Some(layer));
        let among = || scene.first("Storeys").filter(|&node| typical(node).any(|(name, _)| name == layer));
        Some((part.0, own.or_else(among)?.id))
    }

    fn has_room(&self, layer: &str) -> bool {
        self.items.iter().any(|item| item.is_on(layer) && item.role == Role::Wall && self.node(item.part).is("Room"))
    }

    /// Returns the first storey that has no floor yet.
    pub fn bare_storey(&self) -> Option<&str> {
        let is_bare = |name: &&str| {
            let declared = self.declaration_of(name).map(|part| self.node(part));
            *name != self.ground()
                && declared.is_some_and(|it| it.is("Layer") && it.first("Vertex").is_none())
                && !self.has_room(name)
        };
        self.layers().iter().map(|(name, _)| name.as_str()).find(is_bare)
    }

    /// Returns the name of a storey above the highest, and the change that declares it. Above a typical floor it is another.
    fn new_storey(&self, outline: &[DVec2]) -> Result<(String, Change), EditError> {
        let (top, height) = self.layers().last().ok_or(EditError::OldDialect)?;
        if let Some(part) = self.declaration_of(top).filter(|&part| self.node(part).is("Storeys")) {
            let count = typical(self.resolved(part)).count();
            return Ok((format!("F{count}"), self.setting(part, "count", &(count + 1).to_string())));
        }
        let rise = self.storey_beside(top, -1).map(|below| height - self.height_of(below)).filter(|&rise| rise >= 2.0);
        let name = self.free_name(
            (1..).map(|number| format!("F{number}")).filter(|name| self.layers().iter().all(|it| it.0 != *name)),
        );
        let attrs = [("name", name.clone()), ("height", metres(height + rise.unwrap_or(STOREY_HEIGHT)))];
        let xml = element("Layer", &attrs, &outline.iter().copied().map(vertex).collect::<Vec<_>>());
        Ok((name, self.beside_its_like("Layer", xml)?))
    }

    /// Adds a storey above the highest, and returns its name.
    pub fn add_storey(&mut self) -> Result<String, EditError> {
        let (name, change) = self.new_storey(&[])?;
        self.change(&[change], None)?;
        self.selection.clear();
        Ok(name)
    }

    fn only_on<'a>(&'a self, layer: &'a str) -> impl Iterator<Item = (usize, &'a Item)> {
        self.items.iter().enumerate().filter(move |(_, item)| item.layer == layer && item.reach == Reach::Own)
    }

    /// Adds a copy of a storey above the highest, and returns its name. Whatever leads out of the scene is left out, since
    /// an exit upstairs would empty the floor unnoticed.
    pub fn duplicate_storey(&mut self, layer: &str) -> Result<String, EditError> {
        let is_copied =
            |item: &Item| !["Exit", "Train", "Goal", "Layer"].iter().any(|tag| self.node(item.part).is(tag));
        let copied: BTreeSet<usize> = self.only_on(layer).filter(|(_, item)| is_copied(item)).map(|it| it.0).collect();
        let declared = self.declaration_of(layer).and_then(|part| self.items.iter().find(|item| item.part == part));
        let walls = self.only_on(layer).filter(|(_, item)| item.role == Role::Wall).map(|(_, item)| item.bounds());
        let outline = match (declared, walls.reduce(Bounds::union)) {
            (Some(floor), _) => floor.handles.iter().map(|handle| handle.at).collect(),
            (None, Some(area)) if !self.has_room(layer) => Shape::aligned_box(area.min, area.max).outline(),
            _ => Vec::new(),
        };
        let (name, declaration) = self.new_storey(&outline)?;
        let copies = self.copy(&copied).map(|clipping| self.pasting(&clipping, &name, DVec2::ZERO)).transpose()?;
        self.change(&[declaration].into_iter().chain(copies.into_iter().flatten()).collect::<Vec<_>>(), None)?;
        self.selection.clear();
        Ok(name)
    }

    /// Removes a storey with all that is on it, and the flights that lead to it.
    pub fn remove_storey(&mut self, layer: &str) -> Result<(), EditError> {
        if layer == self.ground() {
            return Err(EditError::DeletingGround);
        }
        let declaration = self.declaration_of(layer).ok_or(EditError::FixedStorey)?;
        let is_on_it = |node: Node| {
            let names: &[&str] = if node.is("Stairs") || node.is("Escalator") { &["from", "to"] } else { &["layer"] };
            names.iter().any(|name| node.attr(name) == Some(layer))
        };
        let mut parts: BTreeSet<Part> = self.elements().filter(|&(_, node)| is_on_it(node)).map(|it| it.0).collect();
        let mut changes = Vec::new();
        if self.node(declaration).is("Layer") {
            parts.insert(declaration);
        } else {
            let below = typical(self.resolved(declaration)).count() - 1;
            (layer == format!("F{below}")).then_some(()).ok_or(EditError::FixedStorey)?;
            changes.push(self.setting(declaration, "count", &below.to_string()));
        }
        changes.extend(self.removals(&parts));
        self.change(&changes, None)
    }
}
