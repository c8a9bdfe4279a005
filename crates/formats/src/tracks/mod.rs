//! Reads recorded trajectories, real or simulated.
//!
//! Nothing is guessed. A unit, a frame rate or the order of the columns comes from the format's own header or from the
//! user's [`Hints`], but for two conventions: CSV columns with no unit are metres and seconds, and text with no header is
//! `id frame x y`.

mod appearance;
mod by_frame;
mod floors;
mod frame_reader;
mod hints;
mod layout;
mod plausibility;
mod rows;
mod scan;
mod scb;
mod spool;
mod sqlite;
mod status;
mod text;
mod timing;

pub use appearance::{Appearance, Body};
pub use by_frame::{Presence, TracksByFrame};
pub use floors::{Heights, LayerPart};
pub use frame_reader::TrajectoryReader;
pub use hints::{Hints, Purpose};
pub use layout::Columns;
pub use scan::Sample;
pub use status::{Status, StatusChange};

use glam::DVec3;
use scan::Scan;
use std::path::Path;
use throng_core::geom::Region;
use throng_core::input::{FileName, Files, Located, Place, Report};

/// A track holds one person's frames and positions, in order of frame.
pub type Track = Vec<(i64, DVec3)>;

/// This struct holds a whole recording in memory, by person.
#[derive(Debug, Default, PartialEq)]
pub struct Tracks {
    /// The tracks are in order of id, and in the file's own unit.
    pub tracks: Vec<Track>,
    /// This list parallels `tracks` if the file has states or statuses, and is otherwise empty.
    pub looks: Vec<Vec<Appearance>>,
    pub info: TrackInfo,
}

/// This is what a recording says besides its positions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrackInfo {
    /// The ids are spelt as in the file, and sorted.
    pub ids: Vec<String>,
    pub heights: Heights,
    /// The layer is given if the file holds one layer of several.
    pub layer: Option<LayerPart>,
    /// The file numbers the states of a behaviour, as throng's CSV and some `.scb` versions do.
    pub has_states: bool,
    /// The file says who has yet to start and who has finished. Such a file also covers every frame from 0 on.
    pub has_status: bool,
    /// The recording ends at this frame. Anyone who is in it has not left.
    pub last_frame: Option<i64>,
    pub walkable: Option<Region>,
    /// The frame rate can be `None` only for [`Purpose::Guidance`].
    pub frames_per_second: Option<f64>,
    pub metres_per_unit: f64,
}

impl Tracks {
    /// The header of throng's own CSV begins with these columns.
    pub const OWN_COLUMNS: &str = "frame,time,id,x,y,z,vx,vy,vz,facing,state,class";

    /// Reads a whole recording, telling its format by its content. `named_at` is where another file refers to it.
    pub fn open(
        files: &Files,
        path: &Path,
        named_at: Option<Place>,
        hints: &Hints,
        purpose: Purpose,
        report: &mut Report,
    ) -> Option<Self> {
        let scan = Scan { files, path, named_at, hints, purpose };
        let by_frame = TracksByFrame::scan(&scan, None, report)?;
        let people = by_frame.presences.len();
        let has_looks = by_frame.info.has_states || by_frame.info.has_status;
        let mut tracks = vec![Track::new(); people];
        let mut looks = vec![Vec::new(); if has_looks { people } else { 0 }];
        for samples in by_frame.frames() {
            for Sample { frame, position, person, look } in
                samples.map_err(|why| report.push(*scan.refusal(why))).ok()?
            {
                tracks[person as usize].push((frame, position.into()));
                if let Some(looks) = looks.get_mut(person as usize) {
                    looks.push(look);
                }
            }
        }
        Some(Self { tracks, looks, info: by_frame.info })
    }
}

/// Reads the file that an element's `file_name`, `unit` and `columns` describe, as one polyline for each person, in metres.
pub fn read_walks(
    file_name: FileName,
    unit: Option<&str>,
    columns: Option<Located<&str>>,
    report: &mut Report,
) -> Option<Vec<Vec<glam::DVec2>>> {
    let columns = match columns {
        Some(columns) => Some(columns.value.parse().map_err(|why: String| _ = report.error(columns.place, why)).ok()?),
        None => None,
    };
    let hints = Hints {
        frames_per_second: None,
        metres_per_unit: unit.and_then(|unit| crate::Quantity::Length.size_of(unit)),
        columns,
    };
    let files = &file_name.place.source.files;
    let named_at = Some(file_name.place);
    let tracks = Tracks::open(files, &file_name.path(), named_at, &hints, Purpose::Guidance, report)?;
    let unit = tracks.info.metres_per_unit;
    Some(tracks.tracks.iter().map(|track| track.iter().map(|&(_, point)| point.truncate() * unit).collect()).collect())
}

#[cfg(test)]
mod tests;

/// Sorts people's ids as numbers sort, and returns each person's rank with the sorted ids.
/// Each id comes with its person's place among `count` people, of whom some may be left out.
fn ranked(mut people: Vec<(String, usize)>, count: usize) -> (Vec<u32>, Vec<String>) {
    people.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
    let mut ranks = vec![0; count];
    for (&(_, person), rank) in people.iter().zip(0..) {
        ranks[person] = rank;
    }
    (ranks, people.into_iter().map(|(id, _)| id).collect())
}
