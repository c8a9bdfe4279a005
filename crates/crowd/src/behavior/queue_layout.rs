//! This module reads the goals at which people take turns: queues and waiting areas.

use super::goal::{ID, ODDS, read_points};
use super::{Factory, LAYER, Loader, shapes};
use crate::site::{Goal, QueueLayout, lay_out_places};
use glam::DVec2;
use throng_core::geom::{Bounds, Circuit, Shape};
use throng_core::input::{Attr, Distribution, Located, Spec, attributes};

const MOST_PLACES: f64 = 10_000.0;
/// Each place in a waiting area needs at least this many square metres.
const LEAST_ROOM: f64 = 0.16;

attributes! {
    struct QueueAttrs<'a> {
        id: u32 = ID,
        service: Option<Distribution> =
            Attr::distribution("service_", "s", "How long each stands at the head").optional().at_least(0.0),
        spacing: f64 = Attr::number("spacing", "m", "From one place to the next").or("0.6").at_least(0.1),
        capacity: Option<f64> =
            Attr::whole("capacity", "How many stand in line, if fewer than fit; the others wait at its end")
                .optional()
                .within(1.0, MOST_PLACES),
        weight: f64 = ODDS,
        layer: Located<'a, &'a str> = LAYER,
    }
}

pub(super) const QUEUE: Factory<dyn Goal> = Factory {
    spec: Spec::typed(
        "Goal",
        "queue",
        "People line up along its points in the order in which they come, and are served at the first",
        QueueAttrs::ATTRS,
    )
    .holding(&["Point"]),
    read: |attrs, loader| {
        let attrs = QueueAttrs::from(attrs);
        let points = read_points(attrs.node, "a queue", &mut loader.report)?;
        let head = *points.first()?;
        let spacing = attrs.spacing;
        let length: f64 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let count = (length / spacing + 1.000_001).min(attrs.capacity.unwrap_or(MOST_PLACES));
        let line = Circuit::new(&points, false);
        let place = |index: u32| line.as_ref().map_or(head, |line| line.after(f64::from(index) * spacing));
        queue_goal((0..count as u32).map(place).collect(), None, attrs.service, loader)
    },
};

attributes! {
    struct WaitingAreaAttrs<'a> {
        id: u32 = ID,
        capacity: Located<'a, u32> = Attr::whole("capacity", "How many may be inside").within(1.0, MOST_PLACES),
        wait: Option<Distribution> = Attr::distribution("wait_", "s", "How long each stays").optional().at_least(0.0),
        _booked: () = Attr::flag("booked", "Whether people set out for it only while it has a place for them").or("0"),
        aligned_box: shapes::AlignedBoxAttrs<'a>,
        weight: f64 = ODDS,
        layer: Located<'a, &'a str> = LAYER,
    }
}

pub(super) const WAITING_AREA: Factory<dyn Goal> = Factory {
    spec: Spec::typed(
        "Goal",
        "waiting_area",
        "A box with so many places. The others wait outside, and go in in the order in which they came",
        WaitingAreaAttrs::ATTRS,
    ),
    read: |attrs, loader| {
        let attrs = WaitingAreaAttrs::from(attrs);
        let shape = shapes::aligned(attrs.aligned_box, &mut loader.report);
        let count = attrs.capacity.value;
        let area = Bounds::of(shape.outline());
        if area.size().element_product() < LEAST_ROOM * f64::from(count) {
            let problem = loader.report.error(attrs.capacity.place, format!("{count} people do not fit in this area"));
            problem.hint(format!("each needs {LEAST_ROOM} m² at the very least"));
            return None;
        }
        queue_goal(lay_out_places(area, count).take(count as usize).collect(), Some(shape), attrs.wait, loader)
    },
};

fn queue_goal(
    places: Vec<DVec2>,
    area: Option<Shape>,
    time: Option<Distribution>,
    loader: &mut Loader,
) -> Option<Box<dyn Goal>> {
    Some(Box::new(QueueLayout {
        places,
        area,
        service: loader.set_stream_scope(&["lineups"]).random(time.unwrap_or_default()),
    }))
}
