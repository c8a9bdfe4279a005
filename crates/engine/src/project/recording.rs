//! Opens a file of trajectories, with the walls that belong to it.

use super::{Project, Registry, Request};
use crate::replay::{Recording, Replay, Surroundings};
use std::io::Read;
use std::path::{Path, PathBuf};
use throng_core::geom::Bounds;
use throng_core::input::{Files, Report};
use throng_formats::{Drawing, Hints, TrajectoryReader};

pub const RECORDING_ENDINGS: [&str; 10] =
    ["scb", "csv", "tsv", "txt", "dat", "sqlite", "db", "traj", "trajectories", "pp"];
/// Files with these endings are opened as recordings only so that the refusal names their format.
const FOREIGN_ENDINGS: [&str; 17] = [
    "h5", "hdf5", "json", "ndjson", "jsonl", "xlsx", "xls", "ods", "parquet", "feather", "npy", "npz", "mat", "pkl",
    "bag", "gz", "zip",
];

/// Playback options supply what a recording may not say itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playback {
    /// The walls come from this drawing or project.
    pub walls: Option<PathBuf>,
    pub hints: Hints,
}

pub fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

/// Returns the file beside a recording that holds its walls, if there is one.
pub fn walls_beside(recording: &Path) -> Option<PathBuf> {
    [recording.with_extension("wkt"), recording.with_file_name("geometry.wkt")].into_iter().find(|it| it.is_file())
}

impl Request {
    /// Returns the request's file if it holds trajectories. A project may have any name, so the content is checked too.
    pub fn recording(&self) -> Option<&Path> {
        let path =
            self.file.as_deref().filter(|it| ends_in(it, &RECORDING_ENDINGS) || ends_in(it, &FOREIGN_ENDINGS))?;
        let mut start = Vec::new();
        let _ = Files::Disk.open_on_disk(path).map(|(file, _)| file.take(256).read_to_end(&mut start));
        (start.into_iter().find(u8::is_ascii_graphic) != Some(b'<')).then_some(path)
    }
}

impl Project {
    /// Creates an empty project that stands in for a scene that cannot run.
    pub fn blank(name: String, bounds: Bounds) -> Self {
        Self::replaying(name, Replay::blank(bounds))
    }

    fn replaying(name: String, replay: Replay) -> Self {
        let (view_config, scb_version) = Default::default();
        Self {
            name,
            simulation: Box::new(replay),
            view_config,
            has_view: true,
            inputs: Vec::new(),
            output: None,
            scb_version,
        }
    }
}

impl Registry {
    pub(super) fn replay(&self, path: &Path, request: &Request, files: &Files, report: &mut Report) -> Option<Project> {
        let frame_reader = TrajectoryReader::open(files, path, &request.playback.hints, report)?;
        let recording = Recording { name: path.display().to_string(), frame_reader };
        let own = recording.frame_reader.walkable.as_ref().map(Drawing::around);
        let mut view_config = Default::default();
        let surroundings = match request.playback.walls.clone().or_else(|| walls_beside(path).filter(|_| own.is_none()))
        {
            None => Surroundings::Walls(own.unwrap_or_default()),
            Some(walls) if ends_in(&walls, &Drawing::ENDINGS) || ends_in(&walls, &["txt"]) => {
                let drawing = Drawing::open(files, &walls, report)?;
                let Some(unit) = drawing.metres_per_unit else {
                    let problem = report.error(None, format!("{} names no unit", walls.display()));
                    problem
                        .hint("save it with its units, or import it into a scene in the editor, which asks for them");
                    return None;
                };
                Surroundings::Walls(drawing.in_metres(unit))
            }
            Some(walls) => {
                let scene = self.load_scene(&Request { file: Some(walls), ..request.clone() }, files, report)?;
                view_config = scene.view_config;
                Surroundings::Scene(scene.simulation)
            }
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Some(Project { view_config, ..Project::replaying(name, Replay::new(recording, surroundings)) })
    }
}
