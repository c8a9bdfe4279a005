//! Lays out rows of seats, with a person in front of each.

use super::element::{Element, FrameAttrs};
use super::people::{HABIT_NAMES, OCCUPANT_NAMES, OccupantAttrs};
use throng_core::geom::Segment;
use throng_core::input::{Attr, Attrs, Located, Node, Report, Spec, attributes, limits};

attributes! {
    struct SeatingAttrs<'a> {
        frame: FrameAttrs<'a>,
        rows: u32 = Attr::whole("rows", "How many rows lie behind one another").within(1.0, 1000.0),
        seats: Located<'a, &'a str> = Attr::text("seats", "The seats of a row in each block, such as 6, 12, 6. Aisles part the blocks"),
        seat_width: f64 = Attr::number("seat_width", "m", "From one seat to the next").or("0.55").within(0.4, 5.0),
        pitch: Located<'a, f64> = Attr::number("pitch", "m", "From one row to the next").or("0.9").within(0.4, 10.0),
        clear_width: f64 = Attr::number("clear_width", "m", "The way in front of a row").or("0.45").within(0.3, 10.0),
        aisle: f64 = Attr::number("aisle", "m", "The width of each aisle").or("1.2").within(0.4, 100.0),
        rake: f64 = Attr::number("rake", "m", "How much higher each row is than the one before").or("0").within(-2.0, 2.0),
        occupancy: f64 = Attr::number("occupancy", "", "The share of seats that are taken, evenly spread").or("1").within(0.0, 1.0),
        occupants: OccupantAttrs<'a>,
    }
}

pub(super) const SEATING: Spec = Spec::tag(
    "Seating",
    "Rows of seats, and their occupants. From the origin, the rows follow one another ahead and run to the left",
    SeatingAttrs::ATTRS,
);

pub(super) fn expand(attrs: Attrs, _: Node, report: &mut Report) -> Option<Vec<Element>> {
    let SeatingAttrs { node, frame, rows, seats, seat_width, pitch, clear_width, aisle, rake, occupancy, occupants } =
        attrs.into();
    let blocks: Option<Vec<u32>> =
        super::names(seats.value).map(|it| it.parse().ok().filter(|it| (1..=1000).contains(it))).collect();
    let Some(blocks) =
        blocks.filter(|it| !it.is_empty() && it.iter().sum::<u32>() as usize * rows as usize <= limits::CORNERS)
    else {
        let problem = report
            .error(seats.place, format!("seats must list whole numbers, for at most {} seats in all", limits::CORNERS));
        problem.hint("write 12 for one block, or 6, 12, 6 for three");
        return None;
    };
    if pitch.value < clear_width + 0.05 {
        report.error(pitch.place, "the pitch leaves no room for the seats").hint("make it greater than clear_width");
        return None;
    }
    let mut benches = Vec::new();
    let mut places = Vec::new();
    for front in (0..rows).map(|row| f64::from(row) * pitch.value) {
        let mut side = 0.0;
        for &count in &blocks {
            let length = f64::from(count) * seat_width;
            benches.push(Element::solid(
                &frame.rectangle([front + clear_width, front + pitch.value], [side, side + length]),
            ));
            places.extend(
                (0..count).map(|seat| frame.at(front + clear_width / 2.0, side + (f64::from(seat) + 0.5) * seat_width)),
            );
            side += length + aisle;
        }
    }
    let is_taken = |index: usize| ((index + 1) as f64 * occupancy).round() > (index as f64 * occupancy).round();
    let taken =
        places.into_iter().enumerate().filter(|it| is_taken(it.0)).map(|it| Element::new("Agent").point("p_", it.1));
    let taken: Vec<Element> = taken.collect();
    let people = (!taken.is_empty())
        .then(|| Element::new("People").passing(node, OCCUPANT_NAMES).passing(node, HABIT_NAMES).holding(taken));
    let layer = occupants.layer.unwrap_or("ground");
    // The steps reach across an aisle on each side of the seats.
    let width = blocks.iter().map(|&count| f64::from(count) * seat_width + aisle).sum::<f64>() + aisle;
    let [front, back] = [0.0, f64::from(rows) * pitch.value].map(|ahead| frame.at(ahead, width / 2.0 - aisle));
    let steps = Element::new("Rake")
        .line(Segment::new(front, back))
        .number("width", width)
        .number("rise", f64::from(rows) * rake);
    let steps = (rake != 0.0).then(|| steps.with("layer", layer));
    Some([Element::walls(layer, benches)].into_iter().chain(steps).chain(people).collect())
}
