//! The scenes that are built into the program.

use crate::input::Files;
use std::borrow::Cow;

#[derive(Debug, PartialEq)]
pub(crate) struct Bundled {
    pub name: &'static str,
    pub summary: &'static str,
    /// The second at which it is best seen.
    pub highlight: f64,
    text: &'static str,
}

macro_rules! scene {
    ($name:literal, $highlight:literal, $summary:literal) => {
        Bundled {
            name: $name,
            summary: $summary,
            highlight: $highlight,
            text: include_str!(concat!("../../scenes/", $name, ".xml")),
        }
    };
}

pub(crate) const BUNDLED: &[Bundled] = &[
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
    scene!("city", 0.0, "50,000 people find their ways through 1,280 blocks"),
];

/// The files that scenes name.
const RESOURCES: &[(&str, &str)] = &[
    ("crossing-roadmap.txt", include_str!("../../scenes/crossing-roadmap.txt")),
    ("museum-roadmap.txt", include_str!("../../scenes/museum-roadmap.txt")),
];

impl Bundled {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUNDLED.iter().find(|scene| scene.name == name)
    }

    pub(super) fn files(&self) -> Files {
        let files = RESOURCES.iter().copied().chain([(self.name, self.text)]);
        Files::Memory(files.map(|(name, text)| (name.to_owned(), Cow::Borrowed(text.as_bytes()))).collect())
    }
}
