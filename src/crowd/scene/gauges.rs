//! Reads the lines and areas at which a scene is measured.

use super::clearing::read_outline;
use super::{LAYER, Site};
use crate::crowd::behavior::shapes::OPTIONAL_BOX;
use crate::crowd::loader::Loader;
use crate::frame::{Gauge, Gauges, Scale, Zone};
use crate::geom::{Segment, polygon};
use crate::input::{Attr, Attrs, Names, Node, Report, Spec};
use crate::nav::STOREY;
use clap::ValueEnum;
use glam::DVec2;

pub(super) const ENDS: Attr = Attr::group(&[
    Attr::number("from_x", "m", "Its one end"),
    Attr::number("from_y", "m", "Its one end"),
    Attr::number("to_x", "m", "Its other end"),
    Attr::number("to_y", "m", "Its other end"),
]);
const NAME: Attr = Attr::text("name", "What results call it");
const COUNTED: Attr = Attr::group(&[
    Attr::number("start", "s", "Its figures leave out the time before this").optional().at_least(0.0),
    Attr::number("end", "s", "Its figures leave out the time after this").optional().at_least(0.0),
    LAYER,
]);

pub(super) const LINE: Spec =
    Spec::tag("Line", "Counts each person once, on first crossing it, and gives their flow", &[NAME, ENDS, COUNTED]);
pub(super) const AREA: Spec = Spec::tag(
    "Area",
    "Measures density, speed, level of service and time spent in a box or polygon",
    &[
        NAME,
        OPTIONAL_BOX,
        Attr::choice("scale", Scale::NAMES, "Which of Fruin's tables gives its level of service").or("walkway"),
        Attr::number("cutoff", "m", "The furthest that a Voronoi cell reaches; without it, to the walls")
            .optional()
            .at_least(0.01),
        COUNTED,
    ],
)
.holding(&["Vertex"]);

pub(super) fn read_ends(attrs: Attrs, report: &mut Report) -> Option<Segment> {
    let line = Segment::new(attrs.point("from_x", "from_y"), attrs.point("to_x", "to_y"));
    if line.length() < 1e-3 {
        report.error(attrs.place(), "the two ends of this are one point").hint("move them apart");
        return None;
    }
    Some(line)
}

/// Without their heights, which come from the site.
pub(super) fn read_all(root: Node, loader: &mut Loader) -> Gauges {
    let (mut gauges, mut names) = (Gauges::default(), [Names::new("line"), Names::new("area")]);
    for node in root.all(LINE.tag) {
        let Some(attrs) = LINE.read(node, &mut loader.report) else { continue };
        gauges.lines.extend(read_ends(attrs, &mut loader.report).map(|line| gauge(attrs, line, &mut names[0], loader)));
    }
    for node in root.all(AREA.tag) {
        let Some(attrs) = AREA.read(node, &mut loader.report) else { continue };
        let Some(outline) = read_outline(attrs, &mut loader.report) else { continue };
        if polygon::signed_area(&outline) < 1e-6 {
            loader.report.error(node.place(), "this area has no size");
        }
        let scale = Scale::from_str(attrs.choice("scale"), true).unwrap_or_default();
        let zone = Zone { outline, scale, cutoff: attrs.optional_number("cutoff") };
        gauges.areas.push(gauge(attrs, zone, &mut names[1], loader));
    }
    gauges
}

fn gauge<Place>(attrs: Attrs, place: Place, names: &mut Names, loader: &mut Loader) -> Gauge<Place> {
    names.declare(attrs.text("name"), attrs.place_of("name"), &mut loader.report);
    let [start, end] = [attrs.number("start"), attrs.optional_number("end").unwrap_or(f64::INFINITY)];
    if end <= start {
        loader.report.error(attrs.place_of("end"), "this ends before it starts");
    }
    let window = (attrs.has("start") || attrs.has("end")).then_some([start, end]);
    Gauge { name: attrs.text("name").to_owned(), place, layer: loader.layer(attrs), heights: None, window }
}

/// Keeps each gauge to its own storey, which on stairs spans their heights.
pub(super) fn level(gauges: &mut Gauges, site: &Site) {
    let heights = |corners: &[DVec2], layer| {
        let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
        let all = corners.iter().flat_map(|corner| [0.01, 0.5, 1.0].map(|share| corner.lerp(middle, share)));
        let [low, high] = [f64::min, f64::max].map(|pick| all.clone().map(|at| site.height_on(at, layer)).reduce(pick));
        Some([low? - STOREY, high? + STOREY]).filter(|_| site.layers.are_several())
    };
    gauges.lines.iter_mut().for_each(|it| it.heights = heights(&[it.place.start, it.place.end], it.layer));
    gauges.areas.iter_mut().for_each(|it| it.heights = heights(&it.place.outline, it.layer));
}
