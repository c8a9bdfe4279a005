//! `throng sweep`.

use super::files::check_inputs_are_kept;
use super::options::Options;
use super::output::{Failure, Outcome, print, remark, show};
use super::report::{files, publish};
use std::path::PathBuf;
use throng_core::frame::counted;
use throng_engine::project::{Registry, Request};
use throng_engine::study::{Factor, Report, Scheduler, Shard, Sweep};

#[derive(clap::Args)]
pub(super) struct SweepCommand {
    /// A project, the name of a bundled scene, or the folder of a sweep to go on with
    file: PathBuf,
    /// A parameter, Tag.attribute, model or dt, with its values: gate=0.6,0.9 or Common.r=0.15:0.25:0.05; may be repeated
    #[arg(long = "vary", value_name = "NAME=VALUES")]
    factors: Vec<Factor>,
    /// How many seeds to run each case with, counting up from the project's [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    seeds: Option<u32>,
    /// Add seeds until the 95th percentile of the clearance time is steady to within this many percent
    #[arg(long, value_name = "PERCENT", conflicts_with_all = ["shard", "commands"], value_parser = percentage)]
    converge: Option<f64>,
    /// The folder for the results [default: the scene's name with -sweep]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Do only the I-th of every N runs
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run nothing, and print what a scheduler is to do
    #[arg(long, value_name = "FOR", conflicts_with = "shard", value_parser = super::options::choice::<Scheduler>())]
    commands: Option<Scheduler>,
    #[command(flatten)]
    options: Options,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').replace(',', ".").parse().ok().filter(|it| (0.01..=100.0).contains(it));
    percent.ok_or("it must be a number from 0.01 to 100")
}

impl SweepCommand {
    pub fn execute(self, registry: &Registry, plugins: &[PathBuf]) -> Outcome {
        let request = self.options.request(None)?;
        let is_resumed = Sweep::is_in(&self.file);
        let (mut sweep, folder, _running) = if is_resumed {
            if request != Request::default()
                || !self.factors.is_empty()
                || self.seeds.is_some()
                || self.output.is_some()
            {
                return Err(Failure::Usage(
                    "a sweep goes on as it was set up; to change it, name the scene again".into(),
                ));
            }
            let (sweep, running) = Sweep::resume(&self.file)?;
            check_inputs_are_kept(sweep.inputs(), Report::FILES.map(|name| self.file.join(name)))?;
            (sweep, self.file, running)
        } else {
            let request = Request { file: Some(self.file), ..request };
            let seeds = self.seeds.unwrap_or(Sweep::USUAL_SEEDS) as usize;
            let sweep = Sweep::plan(registry, request, (self.factors, seeds), |news| show(std::slice::from_ref(news)))?;
            let sweep = sweep.ok_or(Failure::Reported)?;
            let folder = self.output.unwrap_or_else(|| format!("{}-sweep", sweep.name).into());
            check_inputs_are_kept(
                sweep.inputs(),
                Report::FILES.iter().chain([&"sweep.json"]).map(|name| folder.join(name)),
            )?;
            let (running, news) = sweep.set_up(&folder)?;
            if let Some(news) = &news {
                remark(news);
            }
            (sweep, folder, running)
        };
        let (count, mut pending) = sweep.pending(&folder, self.shard.unwrap_or(Shard::ALL));
        if is_resumed
            && let Some(warning) =
                sweep.check_current(&folder, plugins, pending.is_empty() && self.converge.is_none())?
        {
            remark(&format!("warning: {warning}"));
        }
        if let Some(scheduler) = self.commands {
            return print(&sweep.commands(scheduler, &folder, plugins)?);
        }
        if pending.len() < count {
            remark(&format!("{} of {} are done already.", count - pending.len(), counted(count, "run")));
        }
        loop {
            let bar = indicatif::ProgressBar::new(pending.len() as u64);
            let done = sweep.run(registry, &folder, &pending, || bar.inc(1), &false.into());
            bar.finish_and_clear();
            done?;
            match self.converge {
                Some(percent) if sweep.extend_to_converge(&folder, percent / 100.0)? => {
                    remark(&format!(
                        "The 95th percentile has not converged, so the sweep goes on to {} seeds.",
                        sweep.seeds
                    ));
                    pending = sweep.pending(&folder, Shard::ALL).1;
                }
                _ => break,
            }
        }
        if self.shard.is_some() {
            return Ok(());
        }
        let [page, cases, evacuation] = Report::FILES.map(|name| folder.join(name));
        let report = Report::gather(sweep, &[folder])?;
        let evacuation = report.evacuation().map(|_| evacuation.as_path());
        publish(&report, &files(&[page, cases], None, evacuation)?)
    }
}
