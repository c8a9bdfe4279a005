//! Reads recorded trajectories, real or simulated.

mod scb;
mod sqlite;
mod table;

use super::{Files, Place, Report, Source};
use crate::geom::Region;
use glam::DVec3;
use std::path::Path;

/// One person's frames and places, in order of frame.
pub(crate) type Track = Vec<(i64, DVec3)>;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Tracks {
    /// In order of id, and in the file's own unit.
    pub tracks: Vec<Track>,
    /// As the file spells them.
    pub ids: Vec<String>,
    /// Otherwise every z is 0.
    pub has_heights: bool,
    pub walkable: Option<Region>,
    /// What the file says of these two, if anything.
    pub frames_per_second: Option<f64>,
    pub metres_per_unit: Option<f64>,
}

impl Tracks {
    pub fn metres_in(unit: &str) -> Option<f64> {
        match unit.trim_matches(|letter: char| !letter.is_alphabetic()) {
            "m" | "metres" | "meters" | "metre" | "meter" => Some(1.0),
            "cm" | "centimetres" | "centimeters" => Some(0.01),
            "mm" | "millimetres" | "millimeters" => Some(0.001),
            _ => None,
        }
    }

    /// Metres per unit, given what the user has `asked` for. Without a word from either, it is metres if that is plausible.
    pub fn scale(&self, asked: Option<f64>) -> Result<f64, String> {
        let steps = self.tracks.iter().flat_map(|track| track.windows(2));
        let (walked, frames) = steps.fold((0.0, 0), |(walked, frames), pair| {
            (walked + (pair[1].1 - pair[0].1).truncate().length(), frames + pair[1].0 - pair[0].0)
        });
        let is_too_fast = walked / frames.max(1) as f64 * self.frames_per_second.unwrap_or(10.0) > 12.0;
        match (self.metres_per_unit, asked) {
            (Some(own), Some(asked)) if own != asked => Err("the file says that it is in another unit".into()),
            (None, None) if is_too_fast => {
                Err("the file names no unit, and in metres nobody could move so fast".into())
            }
            (own, _) => Ok(own.or(asked).unwrap_or(1.0)),
        }
    }

    /// Tells the format by the content.
    pub fn open(files: &Files, path: &Path, named_at: Option<Place>, report: &mut Report) -> Option<Self> {
        let bytes = Source::bytes(files, path, named_at, report)?;
        let read = match bytes[..] {
            [b'1' | b'2', b'.', b'0'..=b'9', 0, ..] => scb::read(&bytes),
            _ if bytes.starts_with(sqlite::MAGIC) => sqlite::read(path).map_err(|error| error.to_string()),
            _ => Ok(table::read(&Source::new(path.to_owned(), bytes, files.clone()), report)?),
        };
        read.and_then(|read| if read.tracks.is_empty() { Err("it holds no positions".into()) } else { Ok(read) })
            .map_err(|why| _ = report.error(named_at, format!("cannot read {}: {why}", path.display())))
            .ok()
    }
}

#[cfg(test)]
mod tests;
