//! Reads a building from an IFC 2x3 or IFC 4 model: storeys, floors, walls, doors, stairs and rooms.
//!
//! Elements are assigned to storeys by their heights, because many files contain them in the wrong storey or in none.

mod areas;
mod bodies;
mod elements;
mod profiles;
mod stairs;
mod step;
mod storey;

use crate::{Figure, Selection};
use bodies::{Bodies, MOST_CORNERS};
use elements::Reader;
use glam::DVec2;
use profiles::Profiles;
use std::path::Path;
use step::{Entity, Model};
use throng_core::geom::{Bounds, Segment};
use throng_core::input::{Files, Place, Report, Source};

/// A building is measured in metres.
#[derive(Clone, Debug, Default)]
pub struct Building {
    /// The storeys come first, from the lowest up, and then the landings.
    pub levels: Vec<Level>,
    pub flights: Vec<Flight>,
    pub stair_count: usize,
    /// This is the index of the storey by which people enter.
    pub ground: usize,
}

/// A level is a storey, or the landings of one height.
#[derive(Clone, Debug, Default)]
pub struct Level {
    pub name: String,
    pub height: f64,
    pub is_landing: bool,
    /// This is the area of the spaces, or without any, that of the floor less the walls.
    pub floor_area: f64,
    /// This counts the spaces, with those that have no floor and so are not among the rooms.
    pub space_count: usize,
    pub floors: Vec<Vec<DVec2>>,
    pub walls: Vec<Figure>,
    pub doors: Vec<Doorway>,
    pub rooms: Vec<Room>,
}

#[derive(Clone, Debug)]
pub struct Doorway {
    pub name: String,
    /// The line spans the clear width.
    pub line: Segment,
    /// An exit says which of its sides is outdoors.
    pub is_outside_left: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Room {
    pub name: String,
    pub long_name: String,
    /// A sealed room is walled off from every door and stair.
    pub is_sealed: bool,
    pub outline: Vec<DVec2>,
}

#[derive(Clone, Debug)]
pub struct Flight {
    pub name: String,
    /// The run goes from the first level up to the second.
    pub run: Segment,
    pub levels: [usize; 2],
    pub width: f64,
}

/// Returns the size of a unit in metres or radians.
fn unit_size(unit: &Entity, depth: usize) -> Option<f64> {
    match unit.kind() {
        "SIUNIT" => {
            let prefixes = [("$", 1.0), ("MILLI", 1e-3), ("CENTI", 1e-2), ("DECI", 0.1), ("KILO", 1e3)];
            prefixes.into_iter().find(|it| it.0 == unit.word(2)).map(|it| it.1)
        }
        _ if depth < 4 => Some(unit.at(3)?.number(0)? * unit_size(&unit.at(3)?.at(1)?, depth + 1)?),
        _ => None,
    }
}

impl Building {
    /// Reads a model, and warns of everything that it leaves out. `named_at` is where a scene refers to the file.
    pub fn open(
        files: &Files,
        path: &Path,
        selection: &Selection,
        named_at: Option<Place>,
        report: &mut Report,
    ) -> Option<Self> {
        let source = Source::new(path.to_owned(), Source::bytes(files, path, named_at, report)?, files.clone());
        let mut notes = Vec::new();
        let read = Self::read(&source.text, selection.metres_per_unit, &mut notes);
        if let Ok((building, metres)) = &read {
            selection.unit_for(Some(*metres), building.bounds().size() / *metres, path, named_at, report)?;
        }
        for note in notes {
            report.warning(None, format!("{}: {note}", path.file_name().unwrap_or_default().display()));
        }
        read.map(|it| it.0)
            .map_err(|why| _ = report.error(named_at, format!("cannot read {}: {why}", path.display())))
            .ok()
    }

    /// Returns the building, and the metres in the unit that it was read in.
    fn read(text: &str, unit: Option<f64>, notes: &mut Vec<String>) -> Result<(Self, f64), String> {
        let model = Model::parse(text)?;
        let units = model.all(&["PROJECT"]).first().and_then(|it| it.at(8)).map(|it| it.list(0)).unwrap_or_default();
        let declared = |kind: &str| units.iter().find(|unit| unit.word(1) == kind).and_then(|unit| unit_size(unit, 0));
        let metres = unit.or(declared("LENGTHUNIT")).ok_or("it names no unit of length; give one with --unit")?;
        let profiles = Profiles { radians: declared("PLANEANGLEUNIT").unwrap_or(1.0) };
        let bodies = Bodies { metres, profiles, work: 0.into() };
        let building = Reader::new(&model, &bodies, notes).building();
        if bodies.work.get() > MOST_CORNERS {
            notes.clear();
            return Err(format!("it has more corners than the limit of {MOST_CORNERS}"));
        }
        if building.levels.is_empty() {
            return Err("it has no storey with a floor; if its unit is wrong, give the real one with --unit".into());
        }
        Ok((building, metres))
    }

    /// Returns a box around the walls, or without any, around the floors.
    pub fn bounds(&self) -> Bounds {
        let walls =
            Bounds::of(self.levels.iter().flat_map(|level| &level.walls).flat_map(|wall| &wall.corners).copied());
        if walls.min.is_finite() {
            walls
        } else {
            Bounds::of(self.levels.iter().flat_map(|level| &level.floors).flatten().copied())
        }
    }

    pub fn exit_count(&self) -> usize {
        self.levels.iter().flat_map(|level| &level.doors).filter(|door| door.is_outside_left.is_some()).count()
    }
}

#[cfg(test)]
mod tests;
