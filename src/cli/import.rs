//! `throng import`.

use super::files::check_inputs_are_kept;
use super::output::{Failure, Outcome, print, show, wrote};
use std::path::PathBuf;
use throng_core::input::Report;
use throng_engine::project::Import;
use throng_formats::record::{AtomicFile, ending};

#[derive(clap::Args)]
pub(super) struct ImportCommand {
    /// An IFC model, or a DXF or WKT drawing
    plan: PathBuf,
    /// The project to write, which links to the plan
    #[arg(short, long, value_name = "PROJECT.xml")]
    output: PathBuf,
    /// The plan's unit, such as mm or ft, or the metres in one unit [default: the file's own]
    #[arg(long)]
    unit: Option<String>,
    /// The layers of a DXF drawing that hold walls [default: all that are shown]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    layers: Vec<String>,
    /// Print what was found as one JSON object
    #[arg(long)]
    json: bool,
}

impl ImportCommand {
    pub fn execute(self) -> Outcome {
        check_inputs_are_kept([self.plan.as_path()], [&self.output])?;
        ending(&self.output, &["xml"])?;
        let mut report = Report::default();
        let import = Import::new(&self.plan, Some(&self.output), &self.layers, self.unit.as_deref(), &mut report);
        show(&report.into_diagnostics());
        let import = import.ok_or(Failure::Reported)?;
        AtomicFile::write_whole(&self.output, import.project.as_bytes())?;
        print(&if self.json { format!("{}\n", import.json()) } else { format!("{import}{}", wrote(&[self.output])) })
    }
}
