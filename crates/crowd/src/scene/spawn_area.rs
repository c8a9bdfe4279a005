//! A spawn area is an outline that a file draws, with the places in it where a body can stand.

use super::obstacles::read_corners;
use crate::agents::AgentParams;
use crate::behavior::shapes;
use crate::nav::{Outline, StairFlight};
use crate::site::Site;
use glam::DVec2;
use throng_core::geom::{Bounds, Segment, polygon};
use throng_core::input::{Attrs, Report};
use throng_core::sim::Draws;
use throng_core::spatial::Bvh;

/// Reads an anticlockwise outline from an element's `Vertex` children, or else from its
/// [box](shapes::OptionalBoxAttrs).
pub(super) fn read_outline(attrs: shapes::OptionalBoxAttrs, report: &mut Report) -> Option<Vec<DVec2>> {
    let has_box = [attrs.min_x, attrs.min_y, attrs.max_x, attrs.max_y].iter().any(Option::is_some);
    let (message, hint) = match (has_box, attrs.node.all("Vertex").count()) {
        (true, 0) => {
            let sides = Attrs::check(attrs.node, shapes::AlignedBoxAttrs::ATTRS, report)?;
            return Some(shapes::aligned(sides.into(), report).outline());
        }
        (true, _) => ("this has both a box and vertices", "remove one of the two"),
        (false, ..3) => ("this needs an outline", "give min_x, min_y, max_x and max_y, or three or more <Vertex>"),
        (false, count) => {
            let mut corners = Some(read_corners(attrs.node, report)).filter(|corners| corners.len() == count)?;
            polygon::make_anticlockwise(&mut corners);
            let outline = Outline::for_everyone(corners, true);
            if outline.is_solid() && !outline.crosses_itself() {
                return Some(outline.corners);
            }
            ("the edges of this outline cross, or it has no area", "list the vertices in order round it")
        }
    };
    report.error(attrs.place(), message).hint(hint);
    None
}

pub(crate) struct SpawnArea {
    pub corners: Vec<DVec2>,
    pub layer: u8,
    /// These triangles fill the area. Each has the cumulative area up to and including its own.
    triangles: Vec<([DVec2; 3], f64)>,
    /// These outlines are near the area. Each has a flag that says whether its inside is out of bounds.
    walls: Vec<(Outline, bool)>,
    index: Bvh,
    /// These rooms contain the middle of the area, and no agent may be placed outside them.
    rooms: Vec<Outline>,
    /// These are the floors of the area's layer, if it has an edge.
    floors: Option<Box<[Vec<DVec2>]>>,
    /// Nobody is placed on these flights. There are none if the area is drawn on a flight.
    flights: Box<[StairFlight]>,
}

impl SpawnArea {
    /// Bodies of up to this radius, in metres, are kept off walls that lie outside the outline.
    const MARGIN: f64 = 5.0;

    /// Makes a spawn area. The direction of an outline may still be corrected later, so one that surrounds the area is
    /// never taken for solid, and a small one within it always is.
    pub(super) fn new(corners: Vec<DVec2>, layer: u8, site: &Site) -> Self {
        let bounds = Bounds::of(corners.iter().copied());
        let mut area = 0.0;
        let weigh = |triangle: &[DVec2; 3]| {
            area += polygon::signed_area(triangle).abs();
            (*triangle, area)
        };
        let triangles: Vec<_> = polygon::triangulate(&corners).as_chunks().0.iter().map(weigh).collect();
        let middle = bounds.centre();

        let shafts = site.lifts.iter().filter(|lift| lift.landing_on(layer).is_some());
        let shafts: Vec<Outline> =
            shafts.map(|lift| Outline { layer, ..Outline::for_everyone(lift.outline(), true) }).collect();
        let near = (site.avoided().chain(site.standing()).chain(&shafts))
            .filter(|outline| outline.layer == layer && outline.bounds().overlaps(bounds.grown(Self::MARGIN)));
        let is_pillar = |outline: &Outline| match outline.is_solid() {
            true => !corners.iter().all(|corner| outline.encloses(corner.move_towards(middle, 1e-3))),
            false => {
                -polygon::signed_area(&outline.corners) < area / 2.0
                    && outline.corners.iter().all(|&corner| polygon::contains(&corners, corner))
            }
        };
        let walls: Vec<(Outline, bool)> = near.map(|outline| (outline.clone(), is_pillar(outline))).collect();
        let rooms = walls.iter().filter(|(outline, is_pillar)| !is_pillar && outline.encloses(middle));
        let rooms = rooms.map(|(outline, _)| outline.clone()).collect();
        let own = &site.layers.list[usize::from(layer)];
        let is_on_flight = site
            .layers
            .flight_at(middle, layer)
            .is_some_and(|(flight, _)| area < 2.0 * flight.width * flight.run.length());
        Self {
            index: Bvh::new(walls.iter().map(|(outline, _)| outline.bounds())),
            corners,
            layer,
            triangles,
            walls,
            rooms,
            floors: own
                .outline
                .as_ref()
                .map(|ring| own.aprons[..own.floor_count].iter().chain([ring]).cloned().collect()),
            flights: site.layers.flights_of(layer).filter(|_| !is_on_flight).copied().collect(),
        }
    }

    pub fn area(&self) -> f64 {
        self.triangles.last().map_or(0.0, |&(_, area)| area)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.corners.iter().copied())
    }

    /// Draws a uniformly random point of the area. An outline without area is treated as a line or a point.
    pub fn draw(&self, draws: &mut Draws) -> DVec2 {
        let mark = draws.uniform() * self.area();
        let u = draws.uniform();
        let v = draws.uniform();
        match self.triangles.get(self.triangles.partition_point(|&(_, area)| area <= mark)) {
            Some(&([a, b, c], _)) if u + v > 1.0 => a + (b - a) * (1.0 - u) + (c - a) * (1.0 - v),
            Some(&([a, b, c], _)) => a + (b - a) * u + (c - a) * v,
            None => self.bounds().min + self.bounds().size() * u,
        }
    }

    /// Draws a free point of the area that is close to a companion, with no wall between them.
    pub fn draw_near(&self, companion: DVec2, draws: &mut Draws, is_free: impl Fn(&DVec2) -> bool) -> Option<DVec2> {
        let is_in_sight = |point: &DVec2| {
            let line = Segment::new(companion, *point);
            let mut is_clear = true;
            self.index.in_area(line.bounds(), |index| {
                is_clear &= !self.walls[index as usize].0.edges().any(|it| it.crosses(line))
            });
            is_clear
        };
        let mut points = (0..200).map(|attempt| companion + draws.direction() * (0.6 + 0.015 * f64::from(attempt)));
        points.find(|point| polygon::contains(&self.corners, *point) && is_free(point) && is_in_sight(point))
    }

    /// Returns whether a body at this point would be clear of the walls that stand at the start.
    pub fn has_room(&self, point: DVec2, params: &AgentParams) -> bool {
        let radius = f64::from(params.radius);
        let senses_wall = |outline: &Outline| outline.mask & params.wall_mask != 0;
        let mut is_free = self.rooms.iter().all(|room| !senses_wall(room) || room.encloses(point))
            && self.floors.as_ref().is_none_or(|floors| floors.iter().any(|ring| polygon::contains(ring, point)))
            && self.flights.iter().all(|flight| flight.share(point).is_none());
        self.index.in_area(Bounds::at(point).grown(radius), |index| {
            let (outline, is_pillar) = &self.walls[index as usize];
            let bars =
                || outline.edges().any(|edge| edge.distance(point) < radius) || *is_pillar && outline.encloses(point);
            is_free = is_free && !(senses_wall(outline) && bars());
        });
        is_free
    }
}
