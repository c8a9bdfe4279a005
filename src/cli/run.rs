//! `throng run`.

use super::evacuation::RunReport;
use super::files::{TableFlags, check_recording};
use super::options::{FILE_HELP, Options};
use super::output::{Failure, Outcome, print, remark, reported, show, wrote};
use super::progress::{RunProgress, interruption, progress_bar, solving_bar};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use throng_core::frame::Stuck;
use throng_core::input::{Diagnostic, Severity};
use throng_core::sim::{Clock, Simulation, SimulationKind};
use throng_engine::measure::Survey;
use throng_engine::project::Registry;
use throng_engine::run::{Observer, RunLoop, TabulatedSurvey};
use throng_engine::study::Summary;
use throng_formats::record::{Output, Recorder, ScbVersion};

/// How many stuck agents are named on stderr. The JSON summary has them all.
const STUCK_NAMED: usize = 3;

#[derive(clap::Args)]
pub(super) struct Run {
    #[arg(help = FILE_HELP)]
    file: PathBuf,
    /// Write trajectories to this .scb, .csv, .txt or .sqlite file, an animation to a .glb or .gltf file, or the walkable area to a .wkt file; may be repeated
    #[arg(short, long = "output", value_name = "OUT")]
    outputs: Vec<PathBuf>,
    /// What an .scb file holds [default: 2.1]
    #[arg(long, alias = "scbVersion", value_name = "VERSION", value_parser = super::options::choice::<ScbVersion>())]
    scb_version: Option<ScbVersion>,
    /// Write the evacuation report to this .html page, or its figures to this .csv file; may be repeated
    #[arg(long = "report", value_name = "OUT")]
    reports: Vec<PathBuf>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tables: TableFlags,
    #[command(flatten)]
    options: Options,
}

impl Run {
    pub fn execute(self, registry: &Registry) -> Outcome {
        let outputs =
            |version| self.outputs.iter().map(|path| Output::new(path, version)).collect::<Result<Vec<_>, _>>();
        outputs(ScbVersion::default())?;
        self.tables.check(self.outputs.iter().chain([&self.file]))?;
        let request = self.options.request(Some(self.file))?;
        let opened = registry.open(&request);
        let warnings = opened.diagnostics.clone();
        let project = reported(opened)?;
        let version = self.scb_version.unwrap_or(project.scb_version);
        let mut outputs = outputs(version)?;
        if outputs.is_empty() {
            outputs.extend(project.output.as_deref().map(|path| Output::or_scb(path, version)));
        }
        check_recording(&project, &outputs, &self.tables)?;
        let others = outputs.iter().map(|output| &output.path).chain(self.tables.paths()).map(PathBuf::as_path);
        let report = RunReport::start(self.reports, others, (&project, &warnings), &request)?;
        to_the_end(project.simulation, &outputs, &self.tables, report, self.json)
    }
}

pub(super) fn to_the_end(
    mut simulation: Box<dyn Simulation>,
    outputs: &[Output],
    tables: &TableFlags,
    mut report: Option<RunReport>,
    json: bool,
) -> Outcome {
    let interrupted = interruption();
    let info = Arc::clone(simulation.info());
    for output in outputs.iter().filter(|output| info.has_turnover && output.hides_absence()) {
        let name = output.path.display();
        remark(&format!(
            "warning: in {name}, people will seem to stand before they enter and after they leave; version 2.1 marks them"
        ));
    }
    for output in outputs.iter().filter(|output| info.simulation_kind == SimulationKind::Flock && output.hides_height())
    {
        remark(&format!(
            "warning: {} will lack the boids' heights; .csv and .glb files have them",
            output.path.display()
        ));
    }
    if simulation.prepare().is_some() {
        // A file that cannot be written should not cost a long solve.
        Recorder::start(outputs, &*simulation)?;
        let mut show = solving_bar();
        while let Some(share) = simulation.prepare() {
            show(share);
            if interrupted.load(Relaxed) {
                remark("Interrupted while solving for the paths. Nothing was written.");
                return Err(Failure::Interrupted);
            }
        }
    }
    let mut recorder = Recorder::start(outputs, &*simulation)?;
    let mut survey = Survey::if_wanted(&*simulation).or_else(|| tables.any().then(|| Survey::of(&*simulation)));
    let mut tables = tables.start(survey.as_ref().map_or(&[], |survey| &survey.trace.columns), Vec::new())?;
    let bar = progress_bar(Clock::steps_in(info.duration, info.time_step));
    let mut run = RunLoop::new(&mut *simulation);
    // Inside the pool, no step has to wake it.
    let written = rayon::scope(|_| {
        let mut measurement = survey.as_mut().map(|survey| TabulatedSurvey { survey, tables: &mut tables });
        let mut progress = RunProgress(&bar);
        let mut observers: Vec<&mut dyn Observer<_>> = vec![&mut recorder, &mut measurement, &mut progress];
        observers.extend(report.as_mut().map(|report| &mut report.monitor as &mut dyn Observer<_>));
        run.try_run_until(&mut observers, |_| interrupted.load(Relaxed))?;
        if let Some(survey) = &mut survey {
            tables.write(&survey.finish())?;
        }
        recorder.finish(tables.close())
    });
    let step_ms = run.step_ms();
    bar.finish_and_clear();
    let mut written = written?;

    let mut summary = Summary::so_far(&*simulation, survey.as_ref().map(|survey| survey.findings_of(&*simulation)));
    summary.step_ms = Some(step_ms);
    if let Some(report) = report.filter(|_| !summary.partial) {
        written.extend(report.paths.iter().cloned());
        report.write(&*simulation, &summary)?;
    }
    if summary.partial {
        let files = if written.is_empty() { "" } else { " The output is complete up to there." };
        remark(&format!("Interrupted at {} s.{files}", simulation.time()));
    }
    warn_of(&simulation.stuck());
    if json {
        print(&format!("{}\n", summary.json()))?;
    } else {
        print(&format!("{summary}\n{}", wrote(&written)))?;
    }
    if summary.partial { Err(Failure::Interrupted) } else { Ok(()) }
}

fn warn_of(stuck: &[Stuck]) {
    let warning = |stuck| Diagnostic::new(Severity::Warning, format!("stuck: {stuck}"));
    let mut named: Vec<Diagnostic> = stuck.iter().take(STUCK_NAMED).map(warning).collect();
    if let Some(last) = named.last_mut() {
        last.also(stuck.len().saturating_sub(STUCK_NAMED));
    }
    show(&named);
}
