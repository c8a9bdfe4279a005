//! `throng sweep`.

use super::options::Options;
use super::output::{Failure, Outcome, print, remark, show};
use super::report::publish;
use crate::frame::counted;
use crate::project::{Registry, Request};
use crate::study::{Factor, Scheduler, Shard, Sweep};
use std::path::PathBuf;

const DEFAULT_SEEDS: u32 = 10;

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
    /// The folder for the results [default: the scene's name with -sweep]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Do only the I-th of every N runs
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run nothing, and print what a scheduler is to do
    #[arg(long, value_name = "FOR", conflicts_with = "shard")]
    commands: Option<Scheduler>,
    #[command(flatten)]
    options: Options,
}

impl SweepCommand {
    pub fn execute(self, registry: &Registry, plugins: &[PathBuf]) -> Outcome {
        let request = self.options.request(None)?;
        let (sweep, folder) = if Sweep::is_in(&self.file) {
            if request != Request::default()
                || !self.factors.is_empty()
                || self.seeds.is_some()
                || self.output.is_some()
            {
                return Err(Failure::Usage(
                    "a sweep goes on as it was set up; to change it, name the scene again".into(),
                ));
            }
            (Sweep::open(&self.file)?, self.file)
        } else {
            let (request, seeds) =
                (Request { file: Some(self.file), ..request }, self.seeds.unwrap_or(DEFAULT_SEEDS) as usize);
            let sweep = Sweep::plan(registry, request, (self.factors, seeds), |news| show(std::slice::from_ref(news)))?;
            let sweep = sweep.ok_or(Failure::Reported)?;
            let folder = self.output.unwrap_or_else(|| format!("{}-sweep", sweep.name).into());
            if Sweep::is_in(&folder) && !Sweep::open(&folder)?.is_like(&sweep) {
                remark(&format!(
                    "The sweep in {} is set up anew. Its earlier runs are kept, and used where they still apply.",
                    folder.display()
                ));
            }
            sweep.save(&folder)?;
            (sweep, folder)
        };
        if let Some(scheduler) = self.commands {
            return print(&sweep.commands(scheduler, &folder, plugins)?);
        }
        let (count, pending) = sweep.pending(&folder, self.shard.unwrap_or(Shard::ALL));
        if pending.len() < count {
            remark(&format!("{} of {} are done already.", count - pending.len(), counted(count, "run")));
        }
        let bar = indicatif::ProgressBar::new(pending.len() as u64);
        let done = sweep.run(registry, &folder, &pending, || bar.inc(1));
        bar.finish_and_clear();
        done?;
        match self.shard {
            Some(_) => Ok(()),
            None => publish(
                std::slice::from_ref(&folder),
                &["report.html", "report.csv"].map(|name| folder.join(name)),
                None,
            ),
        }
    }
}
