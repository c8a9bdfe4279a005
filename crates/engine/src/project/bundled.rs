//! Lists the scenes that are built into the program.

use std::borrow::Cow;
use throng_core::input::Files;

#[derive(Debug, PartialEq)]
pub struct Bundled {
    pub name: &'static str,
    pub summary: &'static str,
    /// The scene is best seen at this time, in seconds.
    pub highlight: f64,
    text: &'static str,
}

macro_rules! scene {
    (test $suite:literal, $title:literal, $number:literal, $summary:literal) => {
        Bundled {
            name: concat!($suite, "-", $number),
            summary: concat!($title, " test, reconstructed: ", $summary),
            highlight: 0.0,
            text: include_str!(concat!(env!("THRONG_SCENES"), "/", $suite, "/", $suite, "-", $number, ".xml")),
        }
    };
    (rimea $number:literal, $summary:literal) => {
        scene!(test "rimea", "RiMEA", $number, $summary)
    };
    (imo $number:literal, $summary:literal) => {
        scene!(test "imo", "IMO", $number, $summary)
    };
    (iso $number:literal, $summary:literal) => {
        scene!(test "iso", "ISO 20414", $number, $summary)
    };
    ($name:literal, $highlight:literal, $summary:literal) => {
        Bundled {
            name: $name,
            summary: $summary,
            highlight: $highlight,
            text: include_str!(concat!(env!("THRONG_SCENES"), "/", $name, ".xml")),
        }
    };
}

pub const BUNDLED: &[Bundled] = &[
    scene!("concourse", 75.0, "400 people pass ticket machines, gates and stairs; how many gates does it need?"),
    scene!("crossing", 16.0, "Four streams meet on a square with a fountain"),
    scene!("circle", 5.5, "Everyone walks to the opposite side of a ring"),
    scene!("doorway", 14.0, "A hall empties through one door when the alarm sounds"),
    scene!("counterflow", 12.0, "Two crowds pass in a corridor"),
    scene!("museum", 45.0, "Visitors tour rooms on a roadmap, and linger at exhibits"),
    scene!("robots", 9.0, "Two-wheeled robots with noisy sensors swap places"),
    scene!("hills", 20.0, "Walkers find their way over rolling ground"),
    scene!("two-routes", 60.0, "A short, narrow way jams, and people take the long one"),
    scene!("revolving-door", 11.0, "A door that turns, and one that an event opens"),
    scene!("footbridge", 18.0, "Stairs lead over a road to another layer"),
    scene!("directed", 16.0, "A stroke bends a crowd's way to its goal"),
    scene!("flock", 15.0, "240 birds circle a valley, and part round towers and a turning sail"),
    scene!("school", 14.0, "Fish feed, school and flee from a hunter"),
    scene!("flock-shape", 12.0, "A flock forms a ring at a set place and time, and flies on"),
    scene!("highway", 40.0, "Four lanes of traffic, reconstructed from what two sensors saw"),
    scene!("city", 0.0, "20,000 people cross an old town, between its squares and its park"),
];

/// These studies and verification tests open by name too, but are not in the gallery.
const STUDIES: &[Bundled] = &[
    scene!("office", 70.0, "480 people leave an office of four storeys by two stairs"),
    scene!("tower", 120.0, "8,000 people leave a tower of 40 storeys"),
    scene!("platform", 110.0, "Trains let people off and on at an underground platform"),
    scene!("clinic", 40.0, "Families and wheelchairs leave a burning clinic by a stair and two lifts"),
    scene!(rimea "1", "speed in a corridor"),
    scene!(rimea "2", "speed up stairs"),
    scene!(rimea "3", "speed down stairs"),
    scene!(rimea "4", "the fundamental diagram"),
    scene!(rimea "5", "pre-movement times"),
    scene!(rimea "6", "a corner"),
    scene!(rimea "7", "speeds by age"),
    scene!(rimea "8", "a parameter study"),
    scene!(rimea "9", "a large room"),
    scene!(rimea "10", "assigned routes"),
    scene!(rimea "11", "choice of exit"),
    scene!(rimea "12", "a bottleneck"),
    scene!(rimea "12c", "two bottlenecks"),
    scene!(rimea "13", "stairs under load"),
    scene!(rimea "14", "choice between storeys"),
    scene!(rimea "15", "a large crowd at a corner"),
    scene!(rimea "16", "single file"),
    scene!(imo "1", "speed in a corridor"),
    scene!(imo "2", "speed up stairs"),
    scene!(imo "3", "speed down stairs"),
    scene!(imo "4", "flow through an exit"),
    scene!(imo "5", "response times"),
    scene!(imo "6", "a corner"),
    scene!(imo "7", "the spread of speeds"),
    scene!(imo "8", "counterflow"),
    scene!(imo "9", "a large room"),
    scene!(imo "10", "assigned exits"),
    scene!(imo "11", "queues at a corridor and a stair"),
    scene!(imo "12", "flow against density"),
    scene!(iso "7", "a wheelchair on a ramp"),
    scene!(iso "9", "an exit that shuts"),
    scene!(iso "12", "flow on stairs"),
    scene!(iso "14", "a party"),
    scene!(iso "15", "following others"),
    scene!(iso "16", "the familiar exit"),
    scene!(iso "18", "speed in smoke"),
    scene!(iso "19", "incapacitation"),
    scene!(iso "20", "a lift"),
    scene!(iso "21", "an escalator"),
];

/// The bundled scenes refer to these files.
const RESOURCES: &[(&str, &str)] = &[
    ("crossing-roadmap.txt", include_str!(concat!(env!("THRONG_SCENES"), "/crossing-roadmap.txt"))),
    ("highway-records.csv", include_str!(concat!(env!("THRONG_SCENES"), "/highway-records.csv"))),
    ("museum-roadmap.txt", include_str!(concat!(env!("THRONG_SCENES"), "/museum-roadmap.txt"))),
];

impl Bundled {
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|scene| scene.name == name)
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        BUNDLED.iter().chain(STUDIES)
    }

    pub(super) fn files(&self) -> Files {
        let files = RESOURCES.iter().copied().chain([(self.name, self.text)]);
        Files::Memory(files.map(|(name, text)| (name.to_owned(), Cow::Borrowed(text.as_bytes()))).collect())
    }
}
