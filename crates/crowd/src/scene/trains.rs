//! This module reads trains, and the generator of those who alight from them.

use super::detectors::{EndsAttrs, read_ends};
use super::source::Arrivals;
use super::{Generator, listed_names};
use crate::behavior::{Factory, LAYER, Loader};
use crate::nav::Outline;
use crate::site::{Train, outwards};
use throng_core::geom::Segment;
use throng_core::input::{Attr, Located, Names, Node, Report, Spec, attributes, number};

attributes! {
    struct TrainAttrs<'a> {
        name: Located<'a, &'a str> = Attr::text("name", "What People and results call it"),
        ends: EndsAttrs<'a>,
        layer: Located<'a, &'a str> = LAYER,
        doors: u32 = Attr::whole("doors", "How many it has on this side, evenly spaced").within(1.0, 200.0),
        door_width: f64 = Attr::number("door_width", "m", "The clear width of each").or("1.4").within(0.5, 10.0),
        at: Located<'a, &'a str> = Attr::text("at", "The seconds at which trains are due, with commas between"),
        times: u32 = Attr::whole("times", "How often that timetable is run").or("1").within(1.0, 10_000.0),
        every: Option<f64> = Attr::number("every", "s", "From each time to the next").optional().at_least(1.0),
        dwell: Option<f64> =
            Attr::number("dwell", "s", "How long it stays, unless alighting takes longer; without it, until nobody more can board")
                .optional()
                .at_least(0.0),
        dead_time: f64 =
            Attr::number("dead_time", "s", "The part of its stay in which nobody passes: a third at the start, and the rest at the end")
                .or("15")
                .at_least(0.0),
        capacity: Option<u32> = Attr::whole("capacity", "The most persons that it holds; without it, any number").optional(),
        load: u32 = Attr::whole("load", "How many arrive on it and stay aboard").or("0"),
        alighting_flow: f64 = Attr::number("alighting_flow", "1/s", "Persons who alight at each door").or("1.1").within(0.01, 10.0),
        boarding_flow: f64 = Attr::number("boarding_flow", "1/s", "Persons who board at each door").or("1").within(0.01, 10.0),
    }

    struct AlightingAttrs<'a> {
        train: Located<'a, &'a str> = Attr::text("train", "A Train"),
        count: u32 = Attr::whole("count", "How many alight each time that it calls").within(0.0, 1e5),
    }
}

pub(crate) const TRAIN: Spec = Spec::tag(
    "Train",
    "A service that calls at a platform. The line is the platform's edge, and the train stands to its left",
    TrainAttrs::ATTRS,
);

pub(super) const ALIGHTING: Factory<dyn Generator> = Factory {
    spec: Spec::typed(
        "Generator",
        "train",
        "Agents alight from each train of a service, evenly from its doors",
        AlightingAttrs::ATTRS,
    ),
    read: |attrs, loader| {
        let attrs = AlightingAttrs::from(attrs);
        let train = loader.train(attrs.train)?;
        let total = u64::from(attrs.count) * loader.trains[train].timetable.len() as u64;
        Some(Box::new(Arrivals::Train { train, count: attrs.count, total }))
    },
};

/// Reads the trains into the loader, and returns the edges of their platforms, which nobody may cross.
pub(crate) fn read_all(root: Node, loader: &mut Loader) -> Vec<Outline> {
    let mut names = Names::new("train");
    for node in root.all(TRAIN.tag) {
        let attrs = TRAIN.read(node, &mut loader.report).map(TrainAttrs::from);
        attrs.inspect(|attrs| _ = names.declare(attrs.name.value, attrs.name.place, &mut loader.report));
        match attrs.and_then(|attrs| read(attrs, loader)) {
            Some(train) => loader.trains.push(train),
            None => loader.scene_failed = true,
        }
    }
    let edge = |train: &Train| Outline {
        layer: train.layer,
        ..Outline::for_everyone(vec![train.edge.start, train.edge.end], false)
    };
    loader.trains.iter().map(edge).collect()
}

fn read_timetable(attrs: TrainAttrs, report: &mut Report) -> Option<Vec<f64>> {
    let time = |word: Located<&str>| match number::leading(word.value, word.place.source) {
        Ok((time, "")) if (0.0..1e9).contains(&time) => Some(time),
        _ => None,
    };
    let listed: Option<Vec<f64>> = listed_names(attrs.at).map(time).collect();
    let Some(listed) = listed.filter(|times| (1..=1000).contains(&times.len()) && times.is_sorted()) else {
        report
            .error(attrs.at.place, "at must list up to 1,000 times in seconds, in order")
            .hint("write 90, or 90, 240, 420");
        return None;
    };
    if (attrs.times > 1) != attrs.every.is_some() || listed.len() * attrs.times as usize > 10_000 {
        report
            .error(attrs.place(), "a timetable that repeats needs both times and every, and has at most 10,000 trains");
        return None;
    }
    let starts = (0..attrs.times).map(|round| f64::from(round) * attrs.every.unwrap_or(0.0));
    let mut timetable: Vec<f64> = starts.flat_map(|start| listed.iter().map(move |time| start + time)).collect();
    timetable.sort_by(f64::total_cmp);
    Some(timetable)
}

fn read(attrs: TrainAttrs, loader: &mut Loader) -> Option<Train> {
    let edge = read_ends(attrs.ends, &mut loader.report)?;
    let layer = loader.layer_named(attrs.layer)?;
    let timetable = read_timetable(attrs, &mut loader.report)?;
    let half = edge.vector().normalize() * attrs.door_width / 2.0;
    let middles = (0..attrs.doors).map(|door| edge.at((f64::from(door) + 0.5) / f64::from(attrs.doors)));
    let doors: Vec<Segment> = middles.map(|middle| Segment::new(middle - half, middle + half)).collect();
    let (message, hint) = if f64::from(attrs.doors) * attrs.door_width > edge.length() {
        ("these doors do not fit along the train", "lengthen its line, or make them fewer")
    } else if doors.iter().any(|&door| !loader.layers.holds(door.at(0.5) + outwards(door) * 0.3, layer)) {
        (
            "a door of this train does not open onto its layer",
            "the train stands to the left of the line, as seen from its start",
        )
    } else if attrs.capacity.is_some_and(|capacity| attrs.load > capacity) {
        ("this train's load exceeds its capacity", "the load counts only those who stay aboard")
    } else if attrs.dwell.is_some_and(|dwell| dwell <= attrs.dead_time) {
        ("this dwell leaves no time to board", "make it longer than dead_time, which is 15 s unless it is given")
    } else {
        let TrainAttrs { dwell, dead_time, alighting_flow, boarding_flow, .. } = attrs;
        let room = attrs.capacity.map_or(u32::MAX, |capacity| capacity - attrs.load);
        let name = attrs.name.value.to_owned();
        return Some(Train {
            name,
            edge,
            layer,
            doors,
            timetable,
            dwell,
            dead_time,
            room,
            alighting_flow,
            boarding_flow,
            alighting: Vec::new(),
        });
    };
    loader.report.error(attrs.place(), message).hint(hint);
    None
}
