//! This module turns walls as people draw them, touching, overlapping or of no width, into the clean outline of where
//! one can walk.
//!
//! The outline is in whole millimetres. No two of its edges cross, and they meet only at their ends.

use super::{Outline, Spot};
use glam::{DVec2, IVec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use std::f64::consts::TAU;
use throng_core::geom::{Bounds, Region, Segment, polygon, unit_at};
use throng_core::sim::Stream;
use throng_core::spatial::Bvh;

/// A wall of no width is thickened by this many metres on each side.
pub(super) const SKIN: f64 = 0.002;
/// A floor plan may be at most this many metres wide, because the libraries need coordinates below 2³⁰ millimetres.
pub(crate) const WIDEST_PLAN: f64 = 5e5;

/// A ring is a closed outline that runs anticlockwise.
pub(crate) type Ring = Vec<DVec2>;

/// A lattice is the millimetre grid that a floor plan is snapped to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    origin: DVec2,
}

impl Lattice {
    pub fn around(bounds: Bounds) -> Self {
        Self { origin: bounds.centre().round() }
    }

    pub(super) fn millimetres(self, point: DVec2) -> DVec2 {
        (point - self.origin) * 1000.0
    }

    pub(super) fn snap(self, point: DVec2) -> IVec2 {
        self.millimetres(point).round().clamp(DVec2::splat(-1e9), DVec2::splat(1e9)).as_ivec2()
    }

    pub(super) fn place(self, millimetres: DVec2) -> DVec2 {
        self.origin + millimetres / 1000.0
    }
}

/// The free space of one layer is all that is `walkable` and in none of the `solids`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FreeSpace {
    pub walkable: Vec<Ring>,
    pub solids: Vec<Ring>,
}

impl FreeSpace {
    /// Subtracts an outline from the free space. An outline that encloses a corner of a room is left hollow.
    pub fn add_outline(&mut self, outline: &Outline, rooms: &[Spot]) {
        let is_hollow = rooms.iter().any(|room| room.layer == outline.layer && outline.encloses(room.point));
        self.solids.extend(solids_of(outline, !is_hollow));
    }

    /// Returns outlines that have the free space on their left.
    /// With a `shake`, each corner first moves by up to a millimetre.
    pub(super) fn outlines(&self, lattice: Lattice, shake: Option<Stream>) -> Vec<Vec<IVec2>> {
        self.pieces(lattice, shake).into_iter().flatten().collect()
    }

    fn pieces(&self, lattice: Lattice, shake: Option<Stream>) -> Vec<Vec<Vec<IVec2>>> {
        // Collinear corners are kept, or else an edge that another touches would not be split there.
        let mut overlay = Overlay::new_custom(0, IntOverlayOptions::keep_output_points(), Default::default());
        for (rings, role) in [(&self.walkable, ShapeType::Subject), (&self.solids, ShapeType::Clip)] {
            for ring in rings {
                let corners = ring.iter().map(|&corner| lattice.snap(corner)).map(|at| match shake {
                    Some(stream) => at + stream.draws(at.x as u32, at.y as u64).direction().round().as_ivec2(),
                    None => at,
                });
                overlay.add_path_iter(corners.map(|at| IntPoint::new(at.x, at.y)), role);
            }
        }
        let corners = |contour: Vec<IntPoint>| contour.iter().map(|at| IVec2::new(at.x, at.y)).collect();
        let shapes = overlay.overlay(OverlayRule::Difference, FillRule::NonZero).into_iter();
        shapes.map(|shape| shape.into_iter().map(corners).collect()).collect()
    }

    /// Returns the free space as a region, in metres.
    pub fn region(&self, lattice: Lattice) -> Region {
        let placed = |ring: &Vec<IVec2>| ring.iter().map(|at| lattice.place(at.as_dvec2())).collect();
        Region { pieces: self.pieces(lattice, None).iter().map(|piece| piece.iter().map(placed).collect()).collect() }
    }

    pub fn rings(&self, lattice: Lattice) -> Vec<Vec<DVec2>> {
        self.region(lattice).pieces.into_iter().flatten().collect()
    }

    /// Returns the space in which the centre of a disc of this radius can be.
    pub fn eroded(&self, lattice: Lattice, radius: f64) -> Self {
        let mut eroded = self.clone();
        for ring in self.rings(lattice) {
            for (edge, next) in polygon::edges(&ring).zip(polygon::edges(&ring).cycle().skip(1)) {
                eroded.solids.push(edge.strip(radius, 0.0));
                if edge.side(next.end) < 0.0 {
                    eroded.solids.push(disc(edge.end, radius, ((radius * 1000.0).sqrt() as u32).clamp(4, 16) * 2));
                }
            }
        }
        eroded
    }
}

/// Returns a regular polygon whose corners lie on the circle.
pub(crate) fn disc(centre: DVec2, radius: f64, corners: u32) -> Ring {
    (0..corners).map(|corner| centre + unit_at(TAU * f64::from(corner) / f64::from(corners)) * radius).collect()
}

/// Returns the solids that an outline subtracts from the free space. Unless it is `filled`, only its edges are solid.
pub(crate) fn solids_of(outline: &Outline, filled: bool) -> Vec<Ring> {
    let edges: Vec<Segment> = outline.edges().collect();
    let skin = |edge: &Segment| edge.strip(SKIN, SKIN);
    if !filled || !outline.is_solid() || outline.crosses_itself() {
        return edges.iter().map(skin).collect();
    }
    // Thin parts are thickened, because a spike or a sliver would vanish on the lattice.
    let index = Bvh::new(edges.iter().map(|edge| edge.bounds()));
    let is_thin = |&(own, edge): &(u32, &Segment)| {
        let middle = edge.at(0.5);
        let mut thin = false;
        index.in_area(Bounds::at(middle).grown(SKIN), |other| {
            thin |= other != own && edges[other as usize].distance(middle) < SKIN.min(edge.length() / 4.0);
        });
        thin
    };
    (0..).zip(&edges).filter(is_thin).map(|(_, edge)| skin(edge)).chain([outline.corners.clone()]).collect()
}
