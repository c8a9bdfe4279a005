//! The names of files that commands write, and the checks on them.

use super::output::{Failure, Outcome};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use throng_core::input::refuse_overwrite;
use throng_engine::measure::Column;
use throng_engine::measure::Tables;
use throng_engine::project::Project;
use throng_formats::record::{Output, RecordError, ending};

/// The place that a path leads to, whether or not a file is there yet.
fn identity(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).or(Some(path.clone()))
}

/// Refuses an output that is an input under any name or link. The input `-` is standard input.
pub(super) fn check_inputs_are_kept<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Outcome {
    refuse_overwrite(inputs, outputs).map_err(|error| Failure::Usage(error.to_string()))
}

/// Refuses a path that leads to the same place as one of the `others`.
pub(super) fn check_named_once(path: &Path, others: impl IntoIterator<Item = impl AsRef<Path>>) -> Outcome {
    let own = identity(path);
    if others.into_iter().any(|other| identity(other.as_ref()) == own) {
        return Err(Failure::Usage(format!("{} is named twice: give each file its own name", path.display())));
    }
    Ok(())
}

/// Refuses to record `project` if any file, that of a further layer too, is an input or would be written twice.
pub(super) fn check_recording(project: &Project, outputs: &[Output], tables: &TableFlags) -> Outcome {
    let layers = &project.simulation.info().layers;
    let paths: Vec<PathBuf> =
        outputs.iter().flat_map(|output| output.paths(layers)).chain(tables.paths().cloned()).collect();
    check_inputs_are_kept(project.files_on_disk(), &paths)?;
    let mut taken = HashSet::new();
    match paths.iter().find(|path| !taken.insert(identity(path))) {
        Some(path) => {
            let cause = if layers.len() > 1 { ", counting the file that each further layer gets" } else { "" };
            Err(Failure::Usage(format!("{} is named twice{cause}: give each file its own name", path.display())))
        }
        None => Ok(()),
    }
}

#[derive(clap::Args, Default)]
pub(super) struct TableFlags {
    /// Write each line's and area's readings in each frame to this .csv file
    #[arg(long, value_name = "OUT")]
    measurements: Option<PathBuf>,
    /// Write each person's travel and waiting time to this .csv file
    #[arg(long, value_name = "OUT")]
    journeys: Option<PathBuf>,
}

impl TableFlags {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.measurements.iter().chain(&self.journeys)
    }

    pub fn any(&self) -> bool {
        self.paths().next().is_some()
    }

    /// Neither may replace one of the command's `others`.
    pub fn check<'a>(&'a self, others: impl Iterator<Item = &'a PathBuf>) -> Outcome {
        let mut taken: Vec<_> = others.collect();
        for path in self.paths() {
            ending(path, &["csv"])?;
            check_named_once(path, &taken)?;
            taken.push(path);
        }
        Ok(())
    }

    pub fn start(&self, columns: &[Column], ids: Vec<String>) -> Result<Tables, RecordError> {
        Tables::start([&self.measurements, &self.journeys].map(Option::as_deref), columns, ids)
    }
}
