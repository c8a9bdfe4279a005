//! This module fills an outline with people who touch neither each other nor a wall.

use super::Generator;
use super::spawn_area::{SpawnArea, read_outline};
use crate::agents::AgentStore;
use crate::behavior::Factory;
use crate::behavior::shapes::OptionalBoxAttrs;
use glam::DVec2;
use std::collections::HashMap;
use std::f64::consts::PI;
use std::ops::Range;
use throng_core::geom::polygon;
use throng_core::input::{Attr, Node, Report, Spec, attributes, limits};
use throng_core::sim::Stream;

/// After this many random places that are all taken, the outline counts as too full for random placement.
const ATTEMPTS: u32 = 300;
const TOO_MANY: &str = "lower the count or the radius, or draw a larger outline";

attributes! {
    struct FillAttrs<'a> {
        count: u32 = Attr::whole("count", "How many agents"),
        optional_box: OptionalBoxAttrs<'a>,
    }
}

pub(super) const FILL: Factory<dyn Generator> = Factory {
    spec: Spec::typed(
        "Generator",
        "fill",
        "Random places in a box or polygon, clear of walls and of each other. A tight crowd stands in a honeycomb",
        FillAttrs::ATTRS,
    )
    .holding(&["Vertex"]),
    read: |attrs, loader| {
        let attrs = FillAttrs::from(attrs);
        Some(Box::new(Fill {
            count: attrs.count.into(),
            outline: read_outline(attrs.optional_box, &mut loader.report)?,
        }))
    },
};

struct Fill {
    count: u64,
    outline: Vec<DVec2>,
}

impl Generator for Fill {
    fn count(&self) -> u64 {
        self.count
    }

    fn position(&self, _: u64, _: DVec2) -> DVec2 {
        self.outline[0]
    }

    fn fills(&self) -> Option<&[DVec2]> {
        Some(&self.outline)
    }
}

pub(super) struct Order<'a> {
    pub ids: Range<u32>,
    pub spawn_area: SpawnArea,
    pub stream: Stream,
    pub party_size: u32,
    pub node: Node<'a>,
}

/// A disc is a centre and a radius.
type Disc = (DVec2, f64);

/// This grid holds the bodies that have been placed, by layer and cell.
struct Taken {
    cell: f64,
    bodies: HashMap<(u8, [i64; 2]), Vec<Disc>>,
}

impl Taken {
    fn cell_of(&self, point: DVec2) -> [i64; 2] {
        (point / self.cell).floor().as_i64vec2().to_array()
    }

    fn cell(&mut self, layer: u8, point: DVec2) -> &mut Vec<Disc> {
        self.bodies.entry((layer, self.cell_of(point))).or_default()
    }

    fn has_room(&self, layer: u8, point: DVec2, radius: f64) -> bool {
        let [x, y] = self.cell_of(point);
        let cells = (0..9).filter_map(|step| self.bodies.get(&(layer, [x - 1 + step % 3, y - 1 + step / 3])));
        cells.flatten().all(|&(other, reach)| other.distance(point) >= radius + reach)
    }
}

/// Refuses a count whose bodies cover more than the outline can hold, before any agent is stored.
/// `radius` draws the radius of each agent.
pub(super) fn refuse_hopeless(
    outline: &[DVec2],
    count: u64,
    radius: impl Fn(u64) -> f64,
    node: Node,
    report: &mut Report,
) -> Option<()> {
    // A small count is quick to try, and trying gives a closer figure for the capacity.
    if count <= 10_000 {
        return Some(());
    }
    let area = polygon::signed_area(outline).abs();
    let perimeter: f64 = polygon::edges(outline).map(|edge| edge.length()).sum();
    let mut covered = 0.0;
    let mut widest = 0.0f64;
    for index in 0..count {
        let radius = radius(index);
        covered += PI * radius * radius;
        widest = widest.max(radius);
        // A body whose centre is inside may reach over the edge.
        if covered > area + perimeter * widest + PI * widest * widest {
            report
                .error(
                    node.place(),
                    format!("{count} agents do not fit here: there is room for fewer than {}", index + 1),
                )
                .hint(TOO_MANY);
            return None;
        }
    }
    Some(())
}

/// Places the agents of all fills. Fills come last, so that they avoid every agent whose position is given.
/// Slots must still equal ids.
pub(super) fn place_all(orders: &[Order], agents: &mut AgentStore, report: &mut Report) {
    if orders.is_empty() {
        return;
    }
    let mut taken = Taken { cell: 2.0 * agents.widest_radius(), bodies: HashMap::new() };
    for slot in (0..agents.len()).filter(|&slot| !orders.iter().any(|order| order.ids.contains(&(slot as u32)))) {
        let layer = agents.layers.get(slot).copied().unwrap_or(0);
        let position = agents.motion[slot].position;
        taken.cell(layer, position).push((position, agents.params[slot].radius.into()));
    }
    for order in orders.iter().filter(|order| !order.ids.is_empty()) {
        match order.scattered(agents, &mut taken).map_or_else(|| order.packed(agents, &mut taken), Ok) {
            Ok(places) => {
                order.ids.clone().zip(places).for_each(|(id, place)| agents.motion[id as usize].position = place)
            }
            Err(room) => {
                let message = format!("{} agents do not fit here: there is room for about {room}", order.ids.len());
                report.error(order.node.place(), message).hint(TOO_MANY);
            }
        }
    }
}

impl Order<'_> {
    fn scattered(&self, agents: &AgentStore, taken: &mut Taken) -> Option<Vec<DVec2>> {
        let layer = self.spawn_area.layer;
        let mut places = Vec::new();
        for id in self.ids.clone() {
            let params = &agents.params[id as usize];
            let mut draws = self.stream.draws(id - self.ids.start, 0);
            let is_free =
                |&at: &DVec2| taken.has_room(layer, at, params.radius.into()) && self.spawn_area.has_room(at, params);
            let rank = places.len() % self.party_size as usize;
            let beside = (rank > 0)
                .then(|| self.spawn_area.draw_near(places[places.len() - rank], &mut draws, is_free))
                .flatten();
            let Some(place) = beside.or_else(|| (0..ATTEMPTS).map(|_| self.spawn_area.draw(&mut draws)).find(is_free))
            else {
                places.into_iter().for_each(|place| _ = taken.cell(layer, place).pop());
                return None;
            };
            taken.cell(layer, place).push((place, params.radius.into()));
            places.push(place);
        }
        Some(places)
    }

    /// Returns places drawn from the loosest hexagonal lattice that has enough, or else how many the tightest one has.
    fn packed(&self, agents: &AgentStore, taken: &mut Taken) -> Result<Vec<DVec2>, usize> {
        let own = self.ids.clone().map(|id| &agents.params[id as usize]);
        let widest = own.reduce(|widest, params| if params.radius > widest.radius { params } else { widest });
        let Some(widest) = widest else { return Ok(Vec::new()) };
        let layer = self.spawn_area.layer;
        let bounds = self.spawn_area.bounds();
        let radius = f64::from(widest.radius);
        let row_height = 0.75f64.sqrt();
        let tightest = 2.0 * radius * (1.0 + 1e-9);
        let honeycomb = |spacing: f64| -> Vec<DVec2> {
            let pitch = DVec2::new(spacing, spacing * row_height);
            let first = bounds.min + DVec2::splat(tightest / 2.0).min(bounds.size() / 2.0);
            let [columns, rows] = ((bounds.max - first) / pitch + 1.0).to_array().map(|count| count as u64);
            let sites = (0..columns.saturating_mul(rows).min(10 * limits::AGENTS)).map(|at| {
                first
                    + DVec2::new((at % columns) as f64 + (at / columns % 2) as f64 / 2.0, (at / columns) as f64) * pitch
            });
            let is_free = |&at: &DVec2| {
                polygon::contains(&self.spawn_area.corners, at)
                    && taken.has_room(layer, at, radius)
                    && self.spawn_area.has_room(at, widest)
            };
            sites.filter(is_free).collect()
        };
        let mut spacing = (self.spawn_area.area() / self.ids.len() as f64 / row_height).sqrt().max(tightest);
        // Where there is no place at all, no lattice need be tried.
        let mut draws = self.stream.draws(0, 1);
        if !(0..10_000).any(|_| self.spawn_area.has_room(self.spawn_area.draw(&mut draws), widest)) {
            return Err(0);
        }
        let mut places = loop {
            match honeycomb(spacing) {
                sites if sites.len() >= self.ids.len() => break sites,
                sites if spacing <= tightest => return Err(sites.len()),
                sites => {
                    spacing =
                        (spacing * (sites.len() as f64 / self.ids.len() as f64).sqrt().clamp(0.5, 0.99)).max(tightest)
                }
            }
        };
        for index in 0..self.ids.len() {
            let first_of_party = places[index - index % self.party_size as usize];
            let chosen = match index % self.party_size as usize {
                0 => index + draws.below(places.len() - index),
                _ => (index..places.len())
                    .min_by_key(|&at| places[at].distance_squared(first_of_party).to_bits())
                    .unwrap_or(index),
            };
            places.swap(index, chosen);
            taken
                .cell(layer, places[index])
                .push((places[index], agents.params[self.ids.start as usize + index].radius.into()));
        }
        Ok(places)
    }
}
