//! A goal is a shape that stands still or travels along a path.

use super::queue_layout::{self};
use super::{Factory, LAYER, Loader, shapes};
use crate::site::{Goal, outwards};
use glam::DVec2;
use throng_core::geom::{Circuit, Shape};
use throng_core::input::{Attr, Located, Node, Report, Spec, attributes};

pub(super) const ID: Attr = Attr::whole("id", "Its number within the set");
pub(super) const ODDS: Attr =
    Attr::number("weight", "", "Its relative odds under the weighted selector").or("1").at_least(0.0);

attributes! {
    pub(super) struct ListedAttrs<'a> {
        id: Located<'a, u32> = ID,
        capacity: Option<u32> =
            Attr::whole("capacity", "How many agents may hold it at once; without it, any number").optional(),
        weight: f64 = ODDS,
        layer: Located<'a, &'a str> = LAYER,
    }

    pub(super) struct PointAttrs<'a> {
        position: shapes::PositionAttrs<'a>,
        layer: Option<Located<'a, &'a str>> =
            Attr::text("layer", "In a route, its Layer; without it, the one on which the agent entered its state")
                .optional(),
    }
}

pub(super) const POINT: Spec = Spec::tag("Point", "A point of a path, a queue, a stroke or a route", PointAttrs::ATTRS);

attributes! {
    struct PathAttrs<'a> {
        listed: ListedAttrs<'a>,
        speed: f64 = Attr::number("speed", "m/s", "How fast it travels").at_least(0.0),
        closed: bool = Attr::flag("closed", "Whether it loops; otherwise it goes to and fro").or("0"),
        any_shape: shapes::AnyShapeAttrs<'a>,
    }

    struct TrainDoorAttrs<'a> {
        listed: ListedAttrs<'a>,
        train: Located<'a, &'a str> = Attr::text("train", "A Train on the goal's layer"),
        door: Located<'a, u32> = Attr::whole("door", "Its door, counted from 1").at_least(1.0),
    }
}

pub(crate) const GOALS: &[Factory<dyn Goal>] = &[
    Factory {
        spec: Spec::typed("Goal", "point", "A point", &[ListedAttrs::GROUP, shapes::PositionAttrs::GROUP]),
        read: |attrs, _| Some(Box::new(Shape::Point(shapes::PositionAttrs::from(attrs).point()))),
    },
    Factory {
        spec: Spec::typed("Goal", "circle", "A circle", &[ListedAttrs::GROUP, shapes::CircleAttrs::GROUP]),
        read: |attrs, _| Some(Box::new(shapes::circle(attrs.into()))),
    },
    Factory {
        spec: Spec::typed(
            "Goal",
            "AABB",
            "A box along the axes",
            &[ListedAttrs::GROUP, shapes::AlignedBoxAttrs::GROUP],
        ),
        read: |attrs, loader| Some(Box::new(shapes::aligned(attrs.into(), &mut loader.report))),
    },
    Factory {
        spec: Spec::typed("Goal", "OBB", "A turned box", &[ListedAttrs::GROUP, shapes::TurnedBoxAttrs::GROUP]),
        read: |attrs, _| Some(Box::new(shapes::turned(attrs.into()))),
    },
    Factory {
        spec: Spec::typed("Goal", "path", "A shape whose origin travels from point to point", PathAttrs::ATTRS)
            .holding(&["Point"]),
        read: |attrs, loader| Travelling::read(attrs.into(), loader),
    },
    Factory {
        spec: Spec::typed(
            "Goal",
            "train",
            "People wait by one door of a train, and have reached it once they are aboard",
            TrainDoorAttrs::ATTRS,
        ),
        read: |attrs, loader| TrainDoor::read(attrs.into(), loader),
    },
    queue_layout::QUEUE,
    queue_layout::WAITING_AREA,
];

impl Goal for Shape {
    fn shape(&self, _: f64) -> Shape {
        *self
    }
}

struct TrainDoor {
    indices: [usize; 2],
    /// People head for this point of the platform.
    point: DVec2,
}

impl TrainDoor {
    fn read(attrs: TrainDoorAttrs, loader: &mut Loader) -> Option<Box<dyn Goal>> {
        let index = loader.train(attrs.train)?;
        let layer = loader.layer(attrs.listed.layer);
        let train = &loader.trains[index];
        let number = attrs.door.value as usize - 1;
        let Some(&door) = train.doors.get(number).filter(|_| layer == train.layer) else {
            loader.report.error(attrs.door.place, format!("the train has no door {} on this layer", number + 1));
            return None;
        };
        Some(Box::new(Self { indices: [index, number], point: door.at(0.5) + outwards(door) * 0.6 }))
    }
}

impl Goal for TrainDoor {
    fn shape(&self, _: f64) -> Shape {
        Shape::Point(self.point)
    }

    fn train_door(&self) -> Option<[usize; 2]> {
        Some(self.indices)
    }
}

struct Travelling {
    /// The shape has its centroid on the origin.
    shape: Shape,
    speed: f64,
    circuit: Circuit,
}

/// Reads the `Point` children of an element, which must have at least two.
pub(crate) fn read_points(node: Node, what: &str, report: &mut Report) -> Option<Vec<DVec2>> {
    if node.all("Point").count() < 2 {
        report.error(node.place(), format!("{what} needs at least two points")).hint("add <Point x=\"…\" y=\"…\"/>");
        return None;
    }
    // Only a route's points may lie on different layers.
    const ON_ONE_LAYER: Spec = Spec { attrs: shapes::PositionAttrs::ATTRS, ..POINT };
    let read = |node| Some(shapes::PositionAttrs::from(ON_ONE_LAYER.read(node, report)?).point());
    Some(node.all("Point").filter_map(read).collect())
}

impl Travelling {
    fn read(attrs: PathAttrs, loader: &mut Loader) -> Option<Box<dyn Goal>> {
        let shape = shapes::any(attrs.any_shape, &mut loader.report)?;
        let points = read_points(attrs.node, "a path", &mut loader.report)?;
        let points: Vec<DVec2> = points.iter().map(|&point| point + shape.centroid()).collect();
        let shape = shape.moved(-shape.centroid());
        Some(match Circuit::new(&points, attrs.closed) {
            Some(circuit) => Box::new(Self { shape, speed: attrs.speed, circuit }),
            None => Box::new(shape.moved(*points.first()?)),
        })
    }
}

impl Goal for Travelling {
    fn shape(&self, time: f64) -> Shape {
        self.shape.moved(self.circuit.after(self.speed * time))
    }

    fn track(&self) -> &[DVec2] {
        self.circuit.points()
    }
}
