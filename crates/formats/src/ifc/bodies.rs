//! Reads the bodies of IFC products as planar faces in metres, and derives their plans and sections.

use super::areas::{self, Ring};
use super::profiles::{DEEPEST, Profiles, coordinates, indexed, operator, placement, vector};
use super::step::{Entity, Value};
use glam::{DAffine3, DVec3};
use std::cell::Cell;
use throng_core::geom::{Region, WORLD_LIMIT, polygon};

/// The bodies of one model may have this many corners in all. Mapped items can multiply them.
pub(super) const MOST_CORNERS: usize = if cfg!(fuzzing) { 100_000 } else { 30_000_000 };
/// A face is level if its heights differ by less than this many metres.
const LEVEL: f64 = 0.005;

/// A face is an outline followed by its holes.
type Face = Vec<Vec<DVec3>>;
type Solid = Vec<Face>;

#[derive(Default)]
pub(super) struct Body(Vec<Solid>);

fn flat(ring: &[DVec3]) -> Ring {
    ring.iter().map(|corner| corner.truncate()).collect()
}

/// Returns the plan of the part of a ring that is above a height.
fn above(ring: &[DVec3], height: f64) -> Ring {
    let mut kept = Ring::new();
    for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        kept.extend((from.z > height).then(|| from.truncate()));
        if (from.z > height) != (to.z > height) {
            // Both faces of an edge must find the same point, so the ends are put in order.
            let [low, high] = if from.z < to.z { [from, to] } else { [to, from] };
            kept.push(low.lerp(*high, (height - low.z) / (high.z - low.z)).truncate());
        }
    }
    kept
}

fn heights<'a>(corners: impl Iterator<Item = &'a DVec3>) -> [f64; 2] {
    corners.fold([f64::MAX, f64::MIN], |[low, high], corner| [low.min(corner.z), high.max(corner.z)])
}

impl Body {
    pub fn heights(&self) -> [f64; 2] {
        heights(self.0.iter().flatten().flatten().flatten())
    }

    /// Returns the ground that the body covers, seen from above.
    pub fn plan(&self) -> Region {
        areas::covered(self.0.iter().flatten().map(|face| face.iter().map(|ring| flat(ring)).collect()).collect())
    }

    /// Returns the horizontal section at a height. A point is inside a solid if an odd number of faces lie above it.
    pub fn section(&self, height: f64) -> Region {
        let is_cut = |solid: &&Solid| heights(solid.iter().flatten().flatten())[0] <= height;
        let of_solid =
            |solid: &Solid| areas::odd(&solid.iter().flatten().map(|ring| above(ring, height)).collect::<Vec<_>>());
        areas::union(&self.0.iter().filter(is_cut).map(of_solid).collect::<Vec<_>>())
    }

    /// Returns the level faces that one could stand on, each with its height.
    pub fn tops(&self) -> Vec<(f64, Vec<Ring>)> {
        let mut tops = Vec::new();
        for solid in &self.0 {
            // The sign of the volume tells which way the faces are wound, even after mirroring.
            let base = heights(solid.iter().flatten().flatten())[0];
            let prism = |ring: &Vec<DVec3>| {
                let fan =
                    |&[b, c]: &[DVec3; 2]| (b - ring[0]).cross(c - ring[0]).z * (ring[0].z + b.z + c.z - 3.0 * base);
                ring.array_windows().map(fan).sum::<f64>()
            };
            let upwards = if solid.iter().flatten().map(prism).sum::<f64>() < 0.0 { -1.0 } else { 1.0 };
            for face in solid {
                let [low, high] = heights(face[0].iter());
                if high - low < LEVEL && polygon::signed_area(&flat(&face[0])) * upwards > 0.0 {
                    tops.push((high, face.iter().map(|ring| flat(ring)).collect()));
                }
            }
        }
        tops
    }
}

pub(super) struct Bodies {
    pub metres: f64,
    pub profiles: Profiles,
    /// This counts the corners and items that have been read.
    pub work: Cell<usize>,
}

impl Bodies {
    pub fn placing(&self, product: &Entity) -> Option<DAffine3> {
        Some(DAffine3::from_scale(DVec3::splat(self.metres)) * placement(product.at(5), 0)?)
    }

    /// Reads a product's body. The error is a phrase that says what is not understood.
    pub fn read(&self, product: &Entity) -> Result<Body, String> {
        let placing = self.placing(product).ok_or("its placement is not understood")?;
        let shapes = product.at(6).map(|it| it.list(2)).unwrap_or_default();
        let named = |name: &str| shapes.iter().find(|shape| shape.text(1).eq_ignore_ascii_case(name));
        let shape = ["Body", "Facetation", "Body-Fallback", ""].into_iter().find_map(named).ok_or("it has no body")?;
        let mut body = Body::default();
        shape.list(3).iter().try_for_each(|item| self.add(item, placing, 0, &mut body))?;
        if body.0.is_empty() { Err("its body is empty".into()) } else { Ok(body) }
    }

    fn add(&self, item: &Entity, placing: DAffine3, depth: usize, body: &mut Body) -> Result<(), String> {
        let unread = || format!("its geometry, #{} IFC{}, is not understood", item.id, item.kind());
        self.work.set(self.work.get() + 30);
        if depth > 8 * DEEPEST || self.work.get() > MOST_CORNERS {
            return Err(unread());
        }
        let mut add = |part: Option<Entity>, placing| self.add(&part.ok_or_else(unread)?, placing, depth + 1, body);
        match item.kind() {
            "MAPPEDITEM" => {
                let map = item.at(0).ok_or_else(unread)?;
                let own =
                    item.at(1).and_then(|it| Some(operator(&it)? * placement(map.at(0), 0)?)).ok_or_else(unread)?;
                map.at(1).ok_or_else(unread)?.list(3).into_iter().try_for_each(|part| add(Some(part), placing * own))
            }
            "CSGSOLID" => add(item.at(0), placing),
            "BOOLEANRESULT" if item.word(0) == "UNION" => {
                add(item.at(1), placing).and_then(|()| add(item.at(2), placing))
            }
            // A half-space trims a wall to a roof or a stair, which leaves its foot as it is.
            "BOOLEANCLIPPINGRESULT" | "BOOLEANRESULT"
                if item.at(2).is_some_and(|it| it.kind().contains("HALFSPACE")) =>
            {
                add(item.at(1), placing)
            }
            _ => {
                let mut solid = self.solid(item).ok_or_else(unread)?;
                solid.retain(|face| face.first().is_some_and(|outline| outline.len() > 2));
                for corner in solid.iter_mut().flatten().flatten() {
                    *corner = placing.transform_point3(*corner);
                    self.work.set(self.work.get() + 1);
                    if !corner.is_finite() || corner.abs().max_element() > WORLD_LIMIT {
                        return Err(unread());
                    }
                }
                body.0.extend((!solid.is_empty()).then_some(solid));
                Ok(())
            }
        }
    }

    fn solid(&self, item: &Entity) -> Option<Solid> {
        match item.kind() {
            "EXTRUDEDAREASOLID" => {
                let shift = vector(item.at(2))?.try_normalize()? * item.number(3)?;
                Some(prism(self.profiles.read(&item.at(0)?, 0)?, shift, placement(item.at(1), 0)?))
            }
            "BLOCK" => {
                let size = glam::dvec2(item.number(1)?, item.number(2)?);
                let outline = vec![size * 0.0, size.with_y(0.0), size, size.with_x(0.0)];
                Some(prism(vec![outline], DVec3::Z * item.number(3)?, placement(item.at(0), 0)?))
            }
            "FACETEDBREP" | "FACETEDBREPWITHVOIDS" => item.at(0)?.list(0).iter().map(face).collect(),
            "SHELLBASEDSURFACEMODEL" | "FACEBASEDSURFACEMODEL" => {
                item.list(0).iter().flat_map(|shell| shell.list(0)).map(|it| face(&it)).collect()
            }
            "TRIANGULATEDFACESET" => {
                let points = points_of(item, 4)?;
                item.value(3).items().iter().map(|corners| Some(vec![indexed(&points, corners)?])).collect()
            }
            "POLYGONALFACESET" => {
                let points = points_of(item, 3)?;
                let rings = |face: &Entity| -> Option<Face> {
                    [face.value(0)]
                        .into_iter()
                        .chain(face.value(1).items())
                        .map(|ring| indexed(&points, ring))
                        .collect()
                };
                item.list(2).iter().map(rings).collect()
            }
            _ => None,
        }
    }
}

/// Returns the points of a face set, in the order of the optional index at `order`.
fn points_of(set: &Entity, order: usize) -> Option<Vec<DVec3>> {
    let points: Vec<DVec3> = set.at(0)?.value(0).items().iter().map(coordinates).collect::<Option<_>>()?;
    match set.value(order) {
        indices @ Value::List(..) => indexed(&points, indices),
        _ => Some(points),
    }
}

fn face(entity: &Entity) -> Option<Face> {
    let mut bounds = entity.list(0);
    bounds.sort_by_key(|bound| bound.kind() != "FACEOUTERBOUND");
    let ring = |bound: &Entity| {
        let corners = bound.at(0).filter(|it| it.kind() == "POLYLOOP")?.list(0);
        let mut ring: Vec<DVec3> = corners.into_iter().map(|corner| vector(Some(corner))).collect::<Option<_>>()?;
        if bound.word(1) == "F" {
            ring.reverse();
        }
        Some(ring)
    };
    bounds.iter().map(ring).collect()
}

fn prism(mut profile: Vec<Ring>, shift: DVec3, placing: DAffine3) -> Solid {
    polygon::wind_with_holes(&mut profile);
    let foot = |corner: &glam::DVec2| placing.transform_point3(corner.extend(0.0));
    let head = |corner: &glam::DVec2| placing.transform_point3(corner.extend(0.0) + shift);
    let sides = profile.iter().flat_map(|ring| polygon::edges(ring));
    let mut solid: Solid =
        sides.map(|it| vec![vec![foot(&it.start), foot(&it.end), head(&it.end), head(&it.start)]]).collect();
    solid.push(profile.iter().map(|ring| ring.iter().rev().map(foot).collect()).collect());
    solid.push(profile.iter().map(|ring| ring.iter().map(head).collect()).collect());
    solid
}
