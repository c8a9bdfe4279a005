//! This module implements the Explicit Corridor Map (Geraerts, 2010; van Toll, Cook and Geraerts, 2012): the medial
//! axis of the free space, with the nearest obstacles all along it. One map serves every radius.
//!
//! Layers are mapped one by one. A flight of stairs is part of both of its layers, whose axes are joined where they
//! cross its middle. A lift joins the middles of its car on each pair of the layers that it serves.

mod density;
mod graph;
mod marks;
mod path;
mod prices;
mod refine;
mod search;
mod section;
mod sheet;
mod sight;
mod stretch;
mod voronoi;

pub(crate) use density::{CongestionCost, Cost, FREE_SPEED, Loads, Occupant, SpeedLaw};
pub(crate) use graph::Leg;
pub(crate) use marks::{Mark, MarkId, MarkShape};
pub(crate) use path::{Heading, Path, WallClearance};
pub(crate) use prices::Prices;
pub(crate) use search::{Guide, Query, Tree};
pub(crate) use sight::{Jams, View};
pub(crate) use stretch::Stretch;

use super::{FreeSpace, Lattice};
use glam::DVec2;
use graph::Graph;
use marks::Contacts;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use section::Section;
use sheet::Sheet;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use throng_core::geom::{Bounds, Segment};

/// A seam is the line at which two overlapping layers are joined.
/// Its span is a gate from the first layer to the second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    pub span: Segment,
    pub layers: [u8; 2],
}

/// A ride takes the lift of this index between two layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ride {
    pub lift: u32,
    pub layers: [u8; 2],
    /// In an evacuation, the lift goes only to this layer.
    pub home: u8,
}

/// The features are all that a map holds besides the free spaces.
#[derive(Debug, Default)]
pub(crate) struct Features {
    pub seams: Vec<Seam>,
    /// Each ride comes with the middle of its car.
    pub rides: Vec<(Ride, DVec2)>,
    pub marks: Vec<Mark>,
}

/// A spot is a point on a layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub point: DVec2,
    pub layer: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Axis,
    /// The stretch joins two layers, and has no cell.
    Join,
    /// The stretch is a ride in a lift from its end 0 to its end 1, and has no cell.
    Ride(Ride),
    /// An update has replaced the stretch. Its number is not used again.
    Gone,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    stretch: Stretch,
    nodes: [u32; 2],
    role: Role,
}

type Cell = GeomWithData<Rectangle<[f64; 2]>, u32>;

#[derive(Debug)]
pub(crate) struct CorridorMap {
    lattice: Lattice,
    features: Arc<Features>,
    contacts: Arc<Contacts>,
    /// Each layer has one sheet, and one index of its cells.
    sheets: Vec<Arc<Sheet>>,
    cells: Vec<Arc<RTree<Cell>>>,
    /// The sheets were made from these spaces. An update shares the layers whose space is the same.
    spaces: Vec<Arc<FreeSpace>>,
    entries: Vec<Entry>,
    /// These are the coarse sections that steering needs, in the order of their stretches.
    sections: Vec<Section>,
    /// Each stretch's sections start at this index in `sections`.
    first_sections: Vec<u32>,
    /// Nodes are keyed by layer and position, to a hundredth of a millimetre.
    nodes: BTreeMap<(u8, [i64; 2]), u32>,
    graph: Arc<Graph>,
    /// Stretches keep their numbers until the edition changes.
    edition: u32,
}

fn cell(stretch: &Stretch, number: u32) -> Cell {
    let Bounds { min, max } = stretch.bounds();
    Cell::new(Rectangle::from_corners(min.into(), max.into()), number)
}

/// Returns a copy with spare capacity, so that it can grow a little without reallocating.
fn with_room<T: Copy>(items: &[T]) -> Vec<T> {
    let mut copy = Vec::with_capacity(items.len() + items.len() / 16);
    copy.extend_from_slice(items);
    copy
}

/// A seam node is a node of the medial axis that lies where two layers meet.
struct SeamNode {
    node: u32,
    point: DVec2,
    clearance: f64,
}

impl CorridorMap {
    /// Builds the map from one free space for each layer. Returns `None` if no correct Voronoi diagram was found.
    pub fn build(spaces: &[FreeSpace], features: Arc<Features>, lattice: Lattice) -> Option<Self> {
        let mut map = Self {
            lattice,
            features,
            contacts: Arc::default(),
            sheets: Vec::new(),
            cells: Vec::new(),
            spaces: spaces.iter().cloned().map(Arc::new).collect(),
            entries: Vec::new(),
            sections: Vec::new(),
            first_sections: vec![0],
            nodes: BTreeMap::new(),
            graph: Arc::default(),
            edition: 0,
        };
        for (space, layer) in spaces.iter().zip(0..) {
            let (sheet, arcs) = Sheet::build(space, lattice, layer)?;
            let cells = map.add(arcs, layer);
            map.sheets.push(Arc::new(sheet));
            map.cells.push(Arc::new(RTree::bulk_load(cells)));
        }
        map.connect();
        Some(map)
    }

    /// Returns the map of the changed spaces. Only the part near a change is recomputed, unless that fails its checks.
    pub fn updated(&self, spaces: &[FreeSpace]) -> Option<Self> {
        let mut map = Self {
            features: Arc::clone(&self.features),
            contacts: Arc::default(),
            sheets: self.sheets.clone(),
            cells: self.cells.clone(),
            spaces: self.spaces.clone(),
            entries: with_room(&self.entries),
            sections: with_room(&self.sections),
            first_sections: with_room(&self.first_sections),
            nodes: self.nodes.clone(),
            graph: Arc::clone(&self.graph),
            ..*self
        };
        let mostly_gone = self.entries.len() > 2 * self.stretches().count() + 4096;
        if !mostly_gone && spaces.iter().zip(0..).all(|(space, layer)| map.update(space, layer).is_some()) {
            map.connect();
            if map.graph.loose_ends <= self.graph.loose_ends {
                return Some(map);
            }
        }
        Some(Self { edition: self.edition + 1, ..Self::build(spaces, Arc::clone(&self.features), self.lattice)? })
    }

    fn add(&mut self, mut arcs: Vec<Stretch>, layer: u8) -> Vec<Cell> {
        let seams = self.features.seams.iter().filter(|seam| seam.layers.contains(&layer));
        let spans: Vec<Segment> = seams.map(|seam| seam.span).collect();
        let mut cells = Vec::new();
        // Sorting by position keeps stretches that are close in the plane close in memory.
        arcs.sort_by_cached_key(|arc| (arc.at(0.5) / 16.0).floor().as_ivec2().to_array());
        for stretch in arcs.into_iter().flat_map(|arc| arc.pieces(&spans)) {
            let nodes = stretch.ends.map(|end| {
                // The odd offset keeps round coordinates away from where rounding could tip them.
                let key = (self.lattice.millimetres(end) * 100.0 + 0.3719).floor();
                let next = self.nodes.len() as u32;
                *self.nodes.entry((layer, [key.x as i64, key.y as i64])).or_insert(next)
            });
            cells.push(cell(&stretch, self.entries.len() as u32));
            self.entries.push(Entry { stretch, nodes, role: Role::Axis });
        }
        cells
    }

    fn update(&mut self, space: &FreeSpace, layer: u8) -> Option<()> {
        if *self.spaces[usize::from(layer)] == *space {
            return Some(());
        }
        self.spaces[usize::from(layer)] = Arc::new(space.clone());
        let Some(change) = Arc::make_mut(&mut self.sheets[usize::from(layer)]).change_to(space) else {
            return Some(());
        };
        let is_spoilt = self.sheets[usize::from(layer)].spoilt_by(&change);
        let hit = self.stretches().filter(|(_, stretch)| stretch.layer == layer && is_spoilt(stretch));
        let mut open: Vec<u32> = hit.map(|(number, _)| number).collect();
        drop(is_spoilt);
        let mut spoilt = Vec::new();
        let mut around = Vec::new();
        while let Some(number) = open.pop() {
            let Entry { stretch, nodes, role: Role::Axis } = self.entries[number as usize] else { continue };
            self.entries[number as usize].role = Role::Gone;
            Arc::make_mut(&mut self.cells[usize::from(layer)]).remove(&cell(&stretch, number));
            spoilt.push(stretch);
            for next in nodes.iter().flat_map(|&node| self.graph.hops(node)).map(|hop| hop.leg.stretch()) {
                // The other pieces of the same Voronoi arc are removed too.
                match *self.stretch(next) {
                    other if other.layer != layer => {}
                    other if other.sites == stretch.sites => open.push(next),
                    other => around.push(other),
                }
            }
        }
        let stands = |arc: &Stretch| {
            self.cells_near(Bounds::at(arc.at(0.5)).grown(1e-3), layer).map(|number| self.stretch(number)).any(|old| {
                let along = old.share_of(arc.at(0.5));
                arc.sites.iter().all(|site| old.sites.contains(site))
                    && along.min(1.0 - along) * old.length > -1e-7
                    && old.at(along).distance(arc.at(0.5)) < 1e-5
            })
        };
        let arcs = self.sheets[usize::from(layer)].update(&change, [&spoilt, &around], stands)?;
        self.add(arcs, layer)
            .into_iter()
            .for_each(|cell| Arc::make_mut(&mut self.cells[usize::from(layer)]).insert(cell));
        Some(())
    }

    /// Brings the joins between layers, and the graph, up to date.
    fn connect(&mut self) {
        let mut wanted = BTreeMap::new();
        for seam in &self.features.seams {
            let [lower, upper] = seam.layers.map(|layer| self.nodes_on(seam.span, layer));
            for (from, to) in lower.iter().flat_map(|a| upper.iter().map(move |b| (a, b))) {
                if from.point.distance(to.point) < from.clearance.min(to.clearance) {
                    let join = Stretch::join([from.point, to.point], [from.clearance, to.clearance], seam);
                    wanted.insert([from.node, to.node], (join, Role::Join));
                }
            }
        }
        for &(ride, point) in &self.features.rides {
            if let [Some(from), Some(to)] = ride.layers.map(|layer| self.node_by(Spot { point, layer })) {
                let stretch = Stretch::ride([from.point, to.point], [from.clearance, to.clearance], ride.layers[0]);
                wanted.insert([from.node, to.node], (stretch, Role::Ride(ride)));
            }
        }
        for entry in self.entries.iter_mut().filter(|entry| matches!(entry.role, Role::Join | Role::Ride(_))) {
            if wanted.get(&entry.nodes).is_some_and(|(join, _)| join.clearances == entry.stretch.clearances) {
                wanted.remove(&entry.nodes);
            } else {
                entry.role = Role::Gone;
            }
        }
        self.entries.extend(wanted.into_iter().map(|(nodes, (stretch, role))| Entry { stretch, nodes, role }));
        for entry in &self.entries[self.first_sections.len() - 1..] {
            self.sections
                .extend(Section::along(&entry.stretch, path::COARSE_TURN).filter(|_| entry.role == Role::Axis));
            self.first_sections.push(self.sections.len() as u32);
        }
        self.graph = Arc::new(Graph::new(&self.entries, self.nodes.len()));
        self.contacts = Arc::new(Contacts::of(self));
    }

    /// Returns the nearer end of the stretch whose cell holds a spot, unless that end is much the narrower.
    fn node_by(&self, spot: Spot) -> Option<SeamNode> {
        let Entry { stretch, nodes, .. } = self.entries[self.locate(spot)? as usize];
        let roomy = (0..2).filter(|&end| stretch.clearances[end] >= 0.8 * stretch.clearances[1 - end]);
        let end = roomy.min_by_key(|&end| stretch.ends[end].distance(spot.point).to_bits())?;
        Some(SeamNode { node: nodes[end], point: stretch.ends[end], clearance: stretch.clearances[end] })
    }

    /// Returns the ride that a leg makes, in the leg's direction, if it is one.
    pub fn ride(&self, leg: Leg) -> Option<Ride> {
        let Role::Ride(ride @ Ride { layers, .. }) = self.entries[leg.stretch() as usize].role else { return None };
        Some(Ride { layers: [layers[1 - leg.end()], layers[leg.end()]], ..ride })
    }

    /// Returns the rides, each with the number of its stretch.
    pub fn rides(&self) -> impl Iterator<Item = (u32, Ride)> {
        let count = if self.features.rides.is_empty() { 0 } else { self.entries.len() as u32 };
        (0..count).filter_map(|number| Some((number, self.ride(Leg::towards(number, 1))?)))
    }

    /// Returns whether the map was made of these free spaces.
    pub fn is_of(&self, spaces: &[FreeSpace]) -> bool {
        self.spaces.iter().map(|space| &**space).eq(spaces)
    }

    /// Returns the nodes of a layer that lie on a span.
    fn nodes_on(&self, span: Segment, layer: u8) -> Vec<SeamNode> {
        let entries: BTreeSet<u32> = self.cells_near(span.bounds().grown(1e-3), layer).collect();
        let ends = entries.into_iter().map(|number| &self.entries[number as usize]).flat_map(|entry| {
            [0, 1].map(|end| SeamNode {
                node: entry.nodes[end],
                point: entry.stretch.ends[end],
                clearance: entry.stretch.clearances[end],
            })
        });
        ends.filter(|end| span.distance(end.point) < 2e-4).collect()
    }

    pub fn stretch(&self, number: u32) -> &Stretch {
        &self.entries[number as usize].stretch
    }

    pub fn leg_count(&self) -> usize {
        2 * self.entries.len()
    }

    pub fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    /// Returns the stretches that have cells, each with its number.
    pub fn stretches(&self) -> impl Iterator<Item = (u32, &Stretch)> {
        (0..).zip(&self.entries).filter(|(_, entry)| entry.role == Role::Axis).map(|(at, entry)| (at, &entry.stretch))
    }

    /// Returns whether all the legs that were planned on an earlier version of the map still exist.
    pub fn keeps(&self, earlier: &Self, legs: &[Leg]) -> bool {
        self.edition == earlier.edition
            && legs.iter().all(|leg| self.entries[leg.stretch() as usize].role != Role::Gone)
    }

    /// Returns the stretches whose cells may meet an area.
    pub fn cells_near(&self, area: Bounds, layer: u8) -> impl Iterator<Item = u32> {
        let area = AABB::from_corners(area.min.into(), area.max.into());
        self.cells[usize::from(layer)].locate_in_envelope_intersecting(area).map(|cell| cell.data)
    }

    /// Returns the stretch whose cell contains a spot, or `None` if the spot is inside an obstacle.
    pub fn locate(&self, spot: Spot) -> Option<u32> {
        let holds = |&number: &u32| self.stretch(number).contains(spot.point);
        self.cells_near(Bounds::at(spot.point), spot.layer).find(holds).or_else(|| self.nearest(spot, 1e-5, |_| true))
    }

    /// Returns the `allowed` stretch whose cell is nearest to a spot, within `range` metres.
    pub fn nearest(&self, spot: Spot, range: f64, allowed: impl Fn(&Stretch) -> bool) -> Option<u32> {
        let rated = self.cells_near(Bounds::at(spot.point).grown(range), spot.layer).filter_map(|number| {
            let distance = self.stretch(number).distance_to_border(spot.point);
            (distance <= range && allowed(self.stretch(number))).then_some((distance.to_bits(), number))
        });
        rated.min().map(|(_, number)| number)
    }

    /// Returns, for each stretch of the map, whether it is connected to any of `stretches`.
    pub fn connected_to(&self, stretches: impl IntoIterator<Item = u32>) -> Vec<bool> {
        let mut reached = vec![false; self.entries.len()];
        let mut open = Vec::from_iter(stretches);
        while let Some(number) = open.pop() {
            if !std::mem::replace(&mut reached[number as usize], true) {
                let nodes = self.entries[number as usize].nodes;
                open.extend(nodes.iter().flat_map(|&node| self.graph.hops(node)).map(|hop| hop.leg.stretch()));
            }
        }
        reached
    }
}

#[cfg(test)]
mod tests;
