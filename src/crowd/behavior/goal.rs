//! Goals: shapes that stand still or travel along a path.

use super::shapes;
use crate::crowd::elements::Maker;
use crate::crowd::loader::Loader;
use crate::geom::Shape;
use crate::input::{Attr, Attrs, Spec};
use glam::DVec2;

pub(crate) trait Goal: Send + Sync {
    fn shape(&self, time: f64) -> Shape;

    /// The line that its centroid travels along.
    fn track(&self) -> &[DVec2] {
        &[]
    }

    fn moves(&self) -> bool {
        !self.track().is_empty()
    }
}

pub(super) const LISTED: Attr = Attr::group(&[
    Attr::whole("id", "Its number within the set"),
    Attr::whole("capacity", "How many agents may hold it at once; without it, any number").optional(),
    Attr::number("weight", "", "Its relative odds under the weighted selector").or("1").at_least(0.0),
]);

pub(super) const POINT: Spec = Spec::tag("Point", "A corner of a moving goal's path", shapes::POINT);

pub(crate) const GOALS: &[Maker<dyn Goal>] = &[
    Maker {
        spec: Spec::typed("Goal", "point", "A point", &[LISTED, Attr::group(shapes::POINT)]),
        read: |attrs, _| Some(Box::new(Shape::Point(attrs.point("x", "y")))),
    },
    Maker {
        spec: Spec::typed("Goal", "circle", "A circle", &[LISTED, Attr::group(shapes::CIRCLE)]),
        read: |attrs, _| Some(Box::new(shapes::circle(attrs, ["x", "y"]))),
    },
    Maker {
        spec: Spec::typed("Goal", "AABB", "A box along the axes", &[LISTED, Attr::group(shapes::ALIGNED)]),
        read: |attrs, loader| Some(Box::new(shapes::aligned(attrs, &mut loader.report))),
    },
    Maker {
        spec: Spec::typed("Goal", "OBB", "A turned box", &[LISTED, Attr::group(shapes::TURNED)]),
        read: |attrs, _| Some(Box::new(shapes::turned(attrs, ["x", "y"]))),
    },
    Maker {
        spec: Spec::typed(
            "Goal",
            "path",
            "A shape whose origin travels from point to point",
            &[
                LISTED,
                Attr::number("speed", "m/s", "How fast it travels").at_least(0.0),
                Attr::flag("closed", "Whether it loops; otherwise it goes to and fro").or("0"),
                shapes::ANY,
            ],
        )
        .holding(&["Point"]),
        read: Travelling::read,
    },
];

impl Goal for Shape {
    fn shape(&self, _: f64) -> Shape {
        *self
    }
}

struct Travelling {
    /// With its centroid on the origin.
    shape: Shape,
    speed: f64,
    /// One whole round, and the distance to each of its points.
    track: Vec<DVec2>,
    distances: Vec<f64>,
}

impl Travelling {
    fn read(attrs: Attrs, loader: &mut Loader) -> Option<Box<dyn Goal>> {
        let shape = shapes::any(attrs, &mut loader.report)?;
        if attrs.node.all("Point").count() < 2 {
            loader.report.error(attrs.place(), "a path needs at least two points").hint("add <Point x=\"…\" y=\"…\"/>");
            return None;
        }
        let point = |node| Some(POINT.read(node, &mut loader.report)?.point("x", "y") + shape.centroid());
        let points: Vec<DVec2> = attrs.node.all("Point").filter_map(point).collect();
        let way_back = if attrs.flag("closed") { 1 } else { points.len() };
        let mut track: Vec<DVec2> = points.iter().chain(points.iter().take(way_back).rev()).copied().collect();
        track.dedup();
        let shape = shape.moved(-shape.centroid());
        if track.len() < 2 {
            return Some(Box::new(shape.moved(*track.first()?)));
        }
        let mut distances = vec![0.0];
        track.windows(2).for_each(|leg| distances.push(distances[distances.len() - 1] + leg[0].distance(leg[1])));
        Some(Box::new(Self { shape, speed: attrs.number("speed"), track, distances }))
    }
}

impl Goal for Travelling {
    fn shape(&self, time: f64) -> Shape {
        let distance = (self.speed * time) % self.distances[self.distances.len() - 1].max(f64::MIN_POSITIVE);
        let next = self.distances.partition_point(|&reached| reached <= distance).clamp(1, self.track.len() - 1);
        self.shape.moved(self.track[next - 1].move_towards(self.track[next], distance - self.distances[next - 1]))
    }

    fn track(&self) -> &[DVec2] {
        &self.track
    }
}
