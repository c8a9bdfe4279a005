//! `throng run`.

use super::options::{FILE_HELP, Options};
use super::output::{Failure, Outcome, print, remark, reported, show};
use crate::frame::{Stuck, counted};
use crate::input::{Diagnostic, Severity};
use crate::project::Registry;
use crate::record::{Output, Recorder, ScbVersion};
use crate::sim::{Clock, Ending, Simulation};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How many stuck agents are named on stderr. The JSON summary has them all.
const STUCK_NAMED: usize = 3;

#[derive(clap::Args)]
pub(super) struct Run {
    #[arg(help = FILE_HELP)]
    file: PathBuf,
    /// Write trajectories to this .scb or .csv file; may be repeated
    #[arg(short, long = "output", value_name = "OUT")]
    outputs: Vec<PathBuf>,
    /// What an .scb file holds [default: 2.1]
    #[arg(long, alias = "scbVersion", value_name = "VERSION")]
    scb_version: Option<ScbVersion>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

impl Run {
    pub fn execute(self, registry: &Registry) -> Outcome {
        let outputs =
            |version| self.outputs.iter().map(|path| Output::new(path, version)).collect::<Result<Vec<_>, _>>();
        outputs(ScbVersion::default()).map_err(Failure::Usage)?;
        let project = reported(registry.open(&self.options.request(Some(self.file))?))?;
        let version = self.scb_version.unwrap_or(project.scb_version);
        let mut outputs = outputs(version)?;
        if outputs.is_empty() {
            outputs.extend(project.output.map(|path| Output::or_scb(&path, version)));
        }
        to_the_end(project.simulation, &outputs, self.json)
    }
}

/// Set by Ctrl-C, so that files can be closed properly.
pub(super) fn interruption() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = Arc::clone(&flag);
    // A second press does not wait for the step to end.
    let _ = ctrlc::set_handler(move || {
        if raised.swap(true, Relaxed) {
            std::process::exit(130);
        }
    });
    flag
}

pub(super) fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} step {pos} of at most {len}, {eta} left  {msg}");
    ProgressBar::new(steps).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(super) fn to_the_end(mut simulation: Box<dyn Simulation>, outputs: &[Output], json: bool) -> Outcome {
    let (interrupted, about) = (interruption(), Arc::clone(simulation.about()));
    let mut recorder = Recorder::start(outputs, &*simulation)?;
    let (bar, mut stepping) = (progress_bar(Clock::steps_in(about.duration, about.time_step)), Duration::ZERO);
    // Inside the pool, no step has to wake it.
    let recorded = rayon::scope(|_| {
        while simulation.ending().is_none() && !interrupted.load(Relaxed) {
            let start = Instant::now();
            simulation.step();
            stepping += start.elapsed();
            recorder.record(&*simulation)?;
            let (warnings, tally) = (simulation.take_warnings(), simulation.tally());
            if !warnings.is_empty() {
                bar.suspend(|| show(&warnings));
            }
            if !bar.is_hidden() && simulation.steps().is_multiple_of(16) {
                bar.set_message(format!("{} of {} finished", tally.finished, tally.agents));
            }
            bar.inc(1);
        }
        recorder.finish()
    });
    bar.finish_and_clear();
    recorded?;

    let Some(ending) = simulation.ending() else {
        remark(&format!(
            "Interrupted at {} s.{}",
            simulation.time(),
            if outputs.is_empty() { "" } else { " The output is complete up to there." }
        ));
        return Err(Failure::Interrupted);
    };
    let summary = Summary {
        stuck: simulation.stuck(),
        step_ms: stepping.as_secs_f64() * 1000.0 / simulation.steps().max(1) as f64,
        ending,
    };
    summary.warn_of_stuck();
    print(&if json { summary.json(&*simulation) } else { summary.text(&*simulation, outputs) })
}

struct Summary {
    ending: Ending,
    stuck: Vec<Stuck>,
    step_ms: f64,
}

impl Summary {
    fn warn_of_stuck(&self) {
        let mut named: Vec<Diagnostic> = self
            .stuck
            .iter()
            .take(STUCK_NAMED)
            .map(|stuck| Diagnostic::new(Severity::Warning, format!("stuck: {stuck}")))
            .collect();
        if let Some(last) = named.last_mut() {
            last.also(self.stuck.len().saturating_sub(STUCK_NAMED));
        }
        show(&named);
    }

    fn json(&self, simulation: &dyn Simulation) -> String {
        let (about, tally) = (simulation.about(), simulation.tally());
        let stuck = |it: &Stuck| json!({"id": it.id.0, "x": it.position.x, "y": it.position.y, "state": it.state, "cause": it.cause});
        let object = json!({
            "agents": tally.agents,
            "finished": tally.finished,
            "stuck": self.stuck.iter().map(stuck).collect::<Vec<_>>(),
            "steps": simulation.steps(),
            "sim_time": simulation.time(),
            "ended": if self.ending == Ending::AllFinal { "all_final" } else { "duration" },
            "state_hash": format!("{:016x}", simulation.state_hash()),
            "step_ms": self.step_ms,
            "model": about.model,
            "seed": about.seed,
            "time_step": about.time_step,
        });
        format!("{object}\n")
    }

    fn text(&self, simulation: &dyn Simulation, outputs: &[Output]) -> String {
        let (about, tally, time) = (simulation.about(), simulation.tally(), simulation.time());
        let (agents, stuck) = (counted(tally.agents, "agent"), self.stuck.len());
        let outcome = match self.ending {
            Ending::AllFinal => format!("Everyone finished after {time} s: {agents}."),
            Ending::Duration => {
                format!("Stopped at the limit of {time} s: {} of {agents} finished, {stuck} stuck.", tally.finished)
            }
        };
        let steps = counted(simulation.steps() as usize, "step");
        let written: String = outputs.iter().map(|output| format!("Wrote {}.\n", output.path.display())).collect();
        format!(
            "{outcome}\nModel {}, seed {}, {steps} at {:.3} ms each.\n{written}",
            about.model, about.seed, self.step_ms
        )
    }
}
