//! Writes the evacuation report of a single run, for `throng run --report`.

use super::files::{check_inputs_are_kept, check_named_once};
use super::output::{Failure, Outcome};
use super::report::NO_EXITS;
use std::path::{Path, PathBuf};
use throng_core::input::Diagnostic;
use throng_core::sim::Simulation;
use throng_engine::measure::EvacuationMonitor;
use throng_engine::project::{Project, Request};
use throng_engine::study::{EvacuationReport, Summary};
use throng_formats::record::{AtomicFile, ending};

pub(super) struct RunReport {
    pub monitor: EvacuationMonitor,
    pub paths: Vec<PathBuf>,
    name: String,
    inputs: Vec<(String, String)>,
}

fn is_csv(path: &Path) -> Result<bool, Failure> {
    Ok(ending(path, &["html", "htm", "csv"])? == "csv")
}

impl RunReport {
    /// Returns `None` if no report is asked for. `others` are the run's other outputs.
    pub fn start<'a>(
        paths: Vec<PathBuf>,
        others: impl Iterator<Item = &'a Path>,
        (project, warnings): (&Project, &[Diagnostic]),
        request: &Request,
    ) -> Result<Option<Self>, Failure> {
        if paths.is_empty() {
            return Ok(None);
        }
        check_inputs_are_kept(project.files_on_disk(), &paths)?;
        let taken: Vec<_> = others.collect();
        for path in &paths {
            is_csv(path)?;
            check_named_once(path, &taken)?;
        }
        let monitor = EvacuationMonitor::new(&*project.simulation, warnings).ok_or_else(|| NO_EXITS.to_owned())?;
        let files = project
            .files_on_disk()
            .map(|path| ("File".into(), path.file_name().unwrap_or_default().display().to_string()));
        let inputs =
            files.chain(request.settings.iter().map(|setting| ("Set".into(), setting.text().to_owned()))).collect();
        Ok(Some(Self { monitor, paths, name: project.name.clone(), inputs }))
    }

    pub fn write(self, simulation: &dyn Simulation, summary: &Summary) -> Outcome {
        let summary = summary.json();
        let record = self.monitor.finish(simulation, true);
        let cases = std::iter::once((String::new(), vec![(&summary, &record)]));
        let report = EvacuationReport::new(&self.name, self.inputs, cases).ok_or_else(|| NO_EXITS.to_owned())?;
        for path in &self.paths {
            AtomicFile::write_whole(path, if is_csv(path)? { report.csv() } else { report.page() }.as_bytes())?;
        }
        Ok(())
    }
}
