//! `throng report`.

use super::files::{check_inputs_are_kept, check_named_once};
use super::output::{Failure, Outcome, print, remark, wrote};
use std::path::{Path, PathBuf};
use throng_engine::project::Registry;
use throng_engine::study::{Report, Sweep};
use throng_formats::record::{AtomicFile, ending};

#[derive(clap::Args)]
pub(super) struct ReportCommand {
    /// The folder of a sweep, several that hold its shards, or an earlier index such as study/sweep-1.json
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Also write this .html page, or this .csv file with a row for each case; may be repeated
    #[arg(short, long = "output", value_name = "OUT")]
    outputs: Vec<PathBuf>,
    /// Also write this CSV file with a row for each run
    #[arg(long, value_name = "OUT")]
    runs: Option<PathBuf>,
    /// Also write this CSV file with every figure of the evacuation report
    #[arg(long, value_name = "OUT")]
    evacuation: Option<PathBuf>,
}

impl ReportCommand {
    pub fn execute(self, registry: &Registry, plugins: &[PathBuf]) -> Outcome {
        let files = files(&self.outputs, self.runs.as_deref(), self.evacuation.as_deref())?;
        let mut sweeps = self.folders.iter().map(|path| Sweep::open(path)).collect::<Result<Vec<_>, _>>()?;
        if let Some(other) = sweeps.iter().position(|sweep| !sweep.is_like(&sweeps[0])) {
            let [first, other] = [0, other].map(|index| self.folders[index].display());
            return Err(format!("{first} and {other} hold different sweeps, or come from different builds").into());
        }
        let folders: Vec<PathBuf> = self.folders.iter().map(|path| Sweep::folder_of(path)).collect();
        if !files.is_empty() {
            let mut inputs = [&self.folders, plugins].concat();
            inputs.extend(folders.iter().flat_map(|folder| Sweep::stored_files(folder)));
            inputs.extend(sweeps.iter().flat_map(|sweep| sweep.unlisted_inputs(registry)));
            let inputs = inputs.iter().map(PathBuf::as_path).chain(sweeps.iter().flat_map(Sweep::inputs));
            check_inputs_are_kept(inputs, files.iter().map(|(path, _)| path))?;
        }
        if let Some(path) = sweeps.iter().find_map(Sweep::changed_input) {
            remark(&format!("warning: {} has changed since these runs were made", path.display()));
        }
        let report = Report::gather(sweeps.swap_remove(0), &folders)?;
        if self.evacuation.is_some() && report.evacuation().is_none() {
            return Err(Failure::Failed(NO_EXITS.into()));
        }
        publish(&report, &files)
    }
}

pub(super) const NO_EXITS: &str = "the scene has no <Exit>, so there is no evacuation to report on";

type Speller = fn(&Report) -> String;

/// Each output with the function that writes its text.
pub(super) fn files(
    outputs: &[PathBuf],
    runs: Option<&Path>,
    evacuation: Option<&Path>,
) -> Result<Vec<(PathBuf, Speller)>, Failure> {
    let speller = |path: &PathBuf| match ending(path, &["html", "htm", "csv"])? {
        "csv" => Ok::<_, Failure>((path.clone(), Report::csv as Speller)),
        _ => Ok((path.clone(), Report::page as Speller)),
    };
    let mut files: Vec<(PathBuf, Speller)> = outputs.iter().map(speller).collect::<Result<_, _>>()?;
    let evacuation_csv: Speller = |report| report.evacuation().map(|it| it.csv()).unwrap_or_default();
    for (path, speller) in [(runs, Report::runs_csv as Speller), (evacuation, evacuation_csv)] {
        let Some(path) = path else { continue };
        check_named_once(path, files.iter().map(|(other, _)| other))?;
        files.push((path.to_owned(), speller));
    }
    Ok(files)
}

pub(super) fn publish(report: &Report, files: &[(PathBuf, Speller)]) -> Outcome {
    report.caveats().iter().for_each(|caveat| remark(&format!("warning: {caveat}")));
    print(&report.table())?;
    for (path, spell) in files {
        AtomicFile::write_whole(path, spell(report).as_bytes())?;
        remark(wrote(std::slice::from_ref(path)).trim_end());
    }
    Ok(())
}
