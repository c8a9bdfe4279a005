//! Reads the placements, curves and profiles of an IFC model, in the model's own unit.

use super::areas::Ring;
use super::step::{Entity, Value};
use crate::dxf::curves::arc;
use glam::{DAffine3, DVec2, DVec3, dvec2};
use std::f64::consts::TAU;
use throng_core::geom::unit_at;

/// References are followed at most this deep, which also ends any cycle among them.
pub(super) const DEEPEST: usize = 24;

pub(super) fn coordinates(value: &Value) -> Option<DVec3> {
    match value.numbers()?[..] {
        [x, y] => Some(DVec3::new(x, y, 0.0)),
        [x, y, z] => Some(DVec3::new(x, y, z)),
        _ => None,
    }
}

/// Reads a point or a direction.
pub(super) fn vector(entity: Option<Entity>) -> Option<DVec3> {
    coordinates(entity?.value(0))
}

/// Returns the axes that have this z, and an x as near to the given one as can be.
fn axes(x: Option<DVec3>, z: Option<DVec3>) -> [DVec3; 3] {
    let z = z.map_or(DVec3::Z, |z| z.normalize_or(DVec3::Z));
    let x = x.unwrap_or(DVec3::X).reject_from_normalized(z).normalize_or(DVec3::Y);
    [x, z.cross(x), z]
}

/// Reads a placement of any kind. One that is left out is the identity.
pub(super) fn placement(entity: Option<Entity>, depth: usize) -> Option<DAffine3> {
    let Some(entity) = entity else { return Some(DAffine3::IDENTITY) };
    let direction = |index| vector(entity.at(index));
    let [x, y, z] = match entity.kind() {
        _ if depth > DEEPEST => return None,
        "LOCALPLACEMENT" => {
            let own = entity.at(1).filter(|it| it.kind().starts_with("AXIS2"))?;
            return Some(placement(entity.at(0), depth + 1)? * placement(Some(own), depth)?);
        }
        "AXIS2PLACEMENT3D" => axes(direction(2), direction(1)),
        "AXIS2PLACEMENT2D" => axes(direction(1), None),
        _ => return None,
    };
    Some(DAffine3::from_cols(x, y, z, direction(0)?))
}

/// Reads a Cartesian transformation operator, which may scale and mirror.
pub(super) fn operator(entity: &Entity) -> Option<DAffine3> {
    let is_spatial = entity.kind().contains("3D");
    let [x, y, z] = axes(vector(entity.at(0)), vector(entity.at(4)));
    let y = if vector(entity.at(1)).is_some_and(|given| given.dot(y) < 0.0) { -y } else { y };
    let scale = entity.number(3).unwrap_or(1.0);
    let y_scale = entity.number(if is_spatial { 5 } else { 4 }).unwrap_or(scale);
    Some(DAffine3::from_cols(x * scale, y * y_scale, z * entity.number(6).unwrap_or(scale), vector(entity.at(2))?))
}

fn placed(placing: DAffine3, points: impl IntoIterator<Item = DVec2>) -> Ring {
    points.into_iter().map(|point| placing.transform_point3(point.extend(0.0)).truncate()).collect()
}

fn unit_arc(from: f64, angle: f64) -> impl Iterator<Item = DVec2> {
    arc(DVec2::ZERO, unit_at(from), angle, 0.002)
}

fn arc_through([start, middle, end]: [DVec2; 3]) -> Ring {
    let [first, second] = [middle - start, end - start];
    let turn = first.perp_dot(second);
    if turn.abs() < 1e-9 * second.length_squared() {
        return vec![start, end];
    }
    let centre = start + (first * second.length_squared() - second * first.length_squared()).perp() / (2.0 * turn);
    let angle = (start - centre).angle_to(end - centre).rem_euclid(TAU);
    arc(centre, start, if turn > 0.0 { angle } else { angle - TAU }, 0.002 * centre.distance(start)).collect()
}

/// This reader knows the model's unit of angle, in radians.
pub(super) struct Profiles {
    pub radians: f64,
}

impl Profiles {
    /// Returns the outline of a profile, and then its holes.
    pub fn read(&self, profile: &Entity, depth: usize) -> Option<Vec<Ring>> {
        let own = || placement(profile.at(2), 0);
        let rectangle =
            |size: DVec2| [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|it| DVec2::from(it) * size);
        let ellipse = |radii: DVec2| unit_arc(0.0, TAU).skip(1).map(move |unit| unit * radii);
        let [first, second] = [3, 4].map(|index| profile.number(index));
        // Nobody can stand inside a hollow or a flanged section, so its outer box serves.
        let outline = match profile.kind() {
            "RECTANGLEPROFILEDEF" | "RECTANGLEHOLLOWPROFILEDEF" | "ROUNDEDRECTANGLEPROFILEDEF" | "ISHAPEPROFILEDEF" => {
                placed(own()?, rectangle(dvec2(first?, second?)))
            }
            "LSHAPEPROFILEDEF" | "USHAPEPROFILEDEF" | "TSHAPEPROFILEDEF" | "CSHAPEPROFILEDEF" => {
                placed(own()?, rectangle(dvec2(second.or(first)?, first?)))
            }
            "CIRCLEPROFILEDEF" | "CIRCLEHOLLOWPROFILEDEF" => placed(own()?, ellipse(DVec2::splat(first?))),
            "ELLIPSEPROFILEDEF" => placed(own()?, ellipse(dvec2(first?, second?))),
            "ARBITRARYCLOSEDPROFILEDEF" | "ARBITRARYPROFILEDEFWITHVOIDS" => {
                return [profile.at(2)?].iter().chain(&profile.list(3)).map(|curve| self.curve(curve, 0)).collect();
            }
            "DERIVEDPROFILEDEF" if depth < DEEPEST => {
                let placing = operator(&profile.at(3)?)?;
                return Some(
                    self.read(&profile.at(2)?, depth + 1)?.into_iter().map(|ring| placed(placing, ring)).collect(),
                );
            }
            _ => return None,
        };
        Some(vec![outline])
    }

    fn curve(&self, curve: &Entity, depth: usize) -> Option<Ring> {
        match curve.kind() {
            "POLYLINE" => curve.list(0).into_iter().map(|point| Some(vector(Some(point))?.truncate())).collect(),
            "INDEXEDPOLYCURVE" => indexed_curve(curve),
            "COMPOSITECURVE" if depth == 0 => {
                let mut line = Ring::new();
                for segment in curve.list(0) {
                    let mut part = self.curve(&segment.at(2)?, depth + 1)?;
                    if segment.word(1) == "F" {
                        part.reverse();
                    }
                    line.append(&mut part);
                }
                Some(line)
            }
            "CIRCLE" | "ELLIPSE" => Some(placed(conic(curve)?, unit_arc(0.0, TAU))),
            "TRIMMEDCURVE" => self.trimmed(curve),
            _ => None,
        }
    }

    fn trimmed(&self, curve: &Entity) -> Option<Ring> {
        let basis = curve.at(0)?;
        let point = |index| vector(curve.list(index).pop());
        let parameter = |index| curve.value(index).items().iter().find_map(Value::number);
        if basis.kind() == "LINE" {
            let step = vector(basis.at(1)?.at(0))?.normalize_or_zero() * basis.at(1)?.number(1)?;
            let end = |index| point(index).or_else(|| Some(vector(basis.at(0))? + step * parameter(index)?));
            return Some(vec![end(1)?.truncate(), end(2)?.truncate()]);
        }
        let placing = conic(&basis)?;
        let angle = |index| match point(index) {
            Some(point) => Some(placing.inverse().transform_point3(point).truncate().to_angle()),
            None => Some(parameter(index)? * self.radians),
        };
        let sweep = (angle(2)? - angle(1)?).rem_euclid(TAU);
        Some(placed(placing, unit_arc(angle(1)?, if curve.word(3) == "F" { sweep - TAU } else { sweep })))
    }
}

/// Returns the transformation of the unit circle into a circle or an ellipse.
fn conic(curve: &Entity) -> Option<DAffine3> {
    let radius = curve.number(1).filter(|&radius| radius > 0.0)?;
    Some(placement(curve.at(0), 0)? * DAffine3::from_scale(DVec3::new(radius, curve.number(2).unwrap_or(radius), 1.0)))
}

/// Looks up points by the indices in a list, which count from 1.
pub(super) fn indexed<T: Copy>(points: &[T], indices: &Value) -> Option<Vec<T>> {
    indices.numbers()?.into_iter().map(|index| points.get((index as usize).checked_sub(1)?).copied()).collect()
}

fn indexed_curve(curve: &Entity) -> Option<Ring> {
    let points: Ring =
        curve.at(0)?.value(0).items().iter().map(|it| Some(coordinates(it)?.truncate())).collect::<Option<_>>()?;
    let mut line = Ring::new();
    for segment in curve.value(1).items() {
        let Value::List(kind, content) = segment else { return None };
        let corners = indexed(&points, content.first()?)?;
        line.extend(if kind.eq_ignore_ascii_case("IFCARCINDEX") {
            arc_through(corners.try_into().ok()?)
        } else {
            corners
        });
    }
    Some(if line.is_empty() { points } else { line })
}
