//! `throng report`.

use super::output::{Failure, Outcome, print, remark, wrote};
use crate::record::{AtomicFile, ending};
use crate::study::Report;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct ReportCommand {
    /// The folder of a sweep, or several that hold its shards
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Also write this .html page, or this .csv file with a row for each case; may be repeated
    #[arg(short, long = "output", value_name = "OUT")]
    outputs: Vec<PathBuf>,
    /// Also write this CSV file with a row for each run
    #[arg(long, value_name = "OUT")]
    runs: Option<PathBuf>,
}

impl ReportCommand {
    pub fn execute(self) -> Outcome {
        publish(&self.folders, &self.outputs, self.runs.as_deref())
    }
}

type Speller = fn(&Report) -> String;

pub(super) fn publish(folders: &[PathBuf], outputs: &[PathBuf], runs: Option<&Path>) -> Outcome {
    let speller = |path: &PathBuf| match ending(path, &["html", "htm", "csv"]).map_err(Failure::Usage)? {
        "csv" => Ok::<_, Failure>((path.clone(), Report::csv as Speller)),
        _ => Ok((path.clone(), Report::page as Speller)),
    };
    let mut files: Vec<(PathBuf, Speller)> = outputs.iter().map(speller).collect::<Result<_, _>>()?;
    files.extend(runs.map(|path| (path.to_owned(), Report::runs_csv as Speller)));
    let report = Report::gather(folders)?;
    report.caveats().iter().for_each(|caveat| remark(&format!("warning: {caveat}")));
    print(&report.table())?;
    for (path, spell) in files {
        AtomicFile::write_whole(&path, spell(&report).as_bytes())?;
        remark(wrote(&[path]).trim_end());
    }
    Ok(())
}
