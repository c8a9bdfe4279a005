//! A solid is a shape in its own object space, given by a signed distance that is negative inside.

use super::track::{PlaceAttrs, place};
use glam::{DVec2, DVec3, dvec2};
use throng_core::geom::polygon;
use throng_core::input::{Attr, Attrs, Located, Report, Spec, attributes, choices};

choices! {
    pub(crate) enum ShapeKind {
        Sphere = "sphere",
        Box = "box",
        Cylinder = "cylinder",
        Ring = "ring",
        Tube = "tube",
        Prism = "prism",
    }
}

attributes! {
    pub(crate) struct ShapeAttrs<'a> {
        kind: Located<'a, ShapeKind> = Attr::choice(
            "shape",
            ShapeKind::NAMES,
            "Its middle is its place, except that a tube runs through its Joints and a prism has its Vertices",
        )
        .or("sphere"),
        radius: Located<'a, Option<f64>> =
            Attr::number("radius", "m", "Of a sphere, an upright cylinder, a level ring or a tube")
                .optional()
                .at_least(0.001),
        size_x: Located<'a, Option<f64>> = Attr::number("size_x", "m", "Of a box").optional().at_least(0.001),
        size_y: Located<'a, Option<f64>> = Attr::number("size_y", "m", "Of a box").optional().at_least(0.001),
        size_z: Located<'a, Option<f64>> =
            Attr::number("size_z", "m", "Of a box, cylinder or prism; the thickness of a ring")
                .optional()
                .at_least(0.001),
    }
}

pub(crate) const JOINT: Spec =
    Spec::tag("Joint", "A point on the axis of a tube, from the tube's own place", &[PlaceAttrs::GROUP]);

attributes! {
    struct CornerAttrs<'a> {
        p_x: f64 = Attr::number("p_x", "m", "Its x"),
        p_y: f64 = Attr::number("p_y", "m", "Its y"),
    }
}

const MOST_CORNERS: usize = 1000;

#[derive(Clone, Debug)]
pub(crate) enum Solid {
    Sphere(f64),
    /// A box is given by half its size.
    Box(DVec3),
    /// The first number is the radius, and the second is half the cylinder's height or the ring's thickness.
    Cylinder(f64, f64),
    Ring(f64, f64),
    Tube(Vec<DVec3>, f64),
    Prism(Vec<DVec2>, f64),
}

/// Returns the signed distance to an extruded shape, from the signed distances across and along its axis.
fn extruded(across: f64, along: f64) -> f64 {
    dvec2(across, along).max(DVec2::ZERO).length() + across.max(along).min(0.0)
}

impl Solid {
    pub fn read(attrs: ShapeAttrs, report: &mut Report) -> Option<Self> {
        let kind = attrs.kind.value;
        let shape = kind.name();
        let errors = report.errors();
        let ShapeAttrs { radius, size_x, size_y, size_z, .. } = attrs;
        let needed: &[&str] = match kind {
            ShapeKind::Sphere | ShapeKind::Tube => &[radius.name],
            ShapeKind::Box => &[size_x.name, size_y.name, size_z.name],
            ShapeKind::Prism => &[size_z.name],
            ShapeKind::Cylinder | ShapeKind::Ring => &[radius.name, size_z.name],
        };
        let (child, fewest) = match kind {
            ShapeKind::Tube => (JOINT.tag, 2),
            ShapeKind::Prism => ("Vertex", 3),
            _ => ("", 0),
        };
        let sizes = [radius, size_x, size_y, size_z];
        for Located { name, place, is_written, .. } in sizes {
            match (needed.contains(&name), is_written) {
                (true, false) => _ = report.error(attrs.place(), format!("a {shape} needs the attribute {name}")),
                (false, true) => {
                    _ = report
                        .warning(place, format!("{name} has no effect on a {shape}"))
                        .hint("say which shape is meant")
                }
                _ => {}
            }
        }
        if let Some(unused) = attrs.node.children().find(|it| !it.is(child) && (it.is(JOINT.tag) || it.is("Vertex"))) {
            report.warning(unused.place(), format!("this has no effect on a {shape}"));
        }
        if !(fewest..=MOST_CORNERS).contains(&attrs.node.all(child).count()) {
            report.error(attrs.place(), format!("a {shape} needs from {fewest} to {MOST_CORNERS} of <{child}>"));
        }
        let [radius, size @ ..] = sizes.map(|size| size.value.unwrap_or_default());
        let half = DVec3::from_array(size) / 2.0;
        let solid = match kind {
            ShapeKind::Sphere => Self::Sphere(radius),
            ShapeKind::Box => Self::Box(half),
            ShapeKind::Cylinder => Self::Cylinder(radius, half.z),
            ShapeKind::Ring => Self::Ring(radius, half.z),
            ShapeKind::Tube => Self::Tube(
                attrs
                    .node
                    .all(child)
                    .filter_map(|node| JOINT.read(node, report))
                    .map(|joint| place(joint.into()))
                    .collect(),
                radius,
            ),
            ShapeKind::Prism => Self::Prism(
                attrs
                    .node
                    .all(child)
                    .filter_map(|node| Attrs::check(node, CornerAttrs::ATTRS, report).map(CornerAttrs::from))
                    .map(|attrs| DVec2::new(attrs.p_x, attrs.p_y))
                    .collect(),
                half.z,
            ),
        };
        (report.errors() == errors).then_some(solid)
    }

    pub fn distance(&self, at: DVec3) -> f64 {
        match self {
            Self::Sphere(radius) => at.length() - radius,
            Self::Box(half) => (at.abs() - half).max(DVec3::ZERO).length() + (at.abs() - half).max_element().min(0.0),
            Self::Cylinder(radius, half) => extruded(at.truncate().length() - radius, at.z.abs() - half),
            Self::Ring(radius, half) => dvec2(at.truncate().length() - radius, at.z).length() - half,
            Self::Tube(joints, radius) => {
                let to_piece = |&[a, b]: &[DVec3; 2]| {
                    at.distance(a.lerp(b, ((at - a).dot(b - a) / a.distance_squared(b).max(1e-18)).clamp(0.0, 1.0)))
                };
                joints.array_windows().map(to_piece).fold(f64::MAX, f64::min) - radius
            }
            Self::Prism(corners, half) => {
                let to_edge = polygon::edges(corners).map(|edge| edge.distance(at.truncate())).fold(f64::MAX, f64::min);
                extruded(if polygon::contains(corners, at.truncate()) { -to_edge } else { to_edge }, at.z.abs() - half)
            }
        }
    }

    /// Returns whether every solid of this kind is convex.
    pub fn is_convex(&self) -> bool {
        matches!(self, Self::Sphere(_) | Self::Box(_) | Self::Cylinder(..))
    }

    /// Returns the minimum and the maximum corner of the solid's bounding box.
    pub fn extent(&self) -> [DVec3; 2] {
        let around = |points: &mut dyn Iterator<Item = DVec3>, margin: DVec3| {
            points.fold([DVec3::MAX, DVec3::MIN], |[low, high], point| {
                [low.min(point - margin), high.max(point + margin)]
            })
        };
        let half = match self {
            Self::Sphere(radius) => DVec3::splat(*radius),
            Self::Box(half) => *half,
            Self::Cylinder(radius, half) => DVec2::splat(*radius).extend(*half),
            Self::Ring(radius, half) => DVec2::splat(radius + half).extend(*half),
            Self::Tube(joints, radius) => return around(&mut joints.iter().copied(), DVec3::splat(*radius)),
            Self::Prism(corners, half) => return around(&mut corners.iter().map(|it| it.extend(0.0)), DVec3::Z * half),
        };
        [-half, half]
    }

    /// Returns the radius of a sphere about the origin that contains the solid.
    pub fn reach(&self) -> f64 {
        let [low, high] = self.extent();
        low.abs().max(high.abs()).length()
    }
}
