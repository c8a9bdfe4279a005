//! The command line without a subcommand: a file to show, or Menge's own flags.

use super::options::{FILE_HELP, Options, finite};
use super::output::{Failure, Outcome, print, remark, reported};
use super::{describe, run};
use crate::project::{Loaded, Registry, Request, reference};
use crate::record::{Output, ScbVersion};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

#[derive(clap::Args)]
pub(super) struct Direct {
    #[arg(help = FILE_HELP, conflicts_with_all = ["project", "scene"])]
    file: Option<PathBuf>,
    /// The view file, in place of the project's
    #[arg(long, value_name = "FILE")]
    view: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    menge: MengeFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Menge's flags (with -p or -s, the window opens only if there is a view)")]
struct MengeFlags {
    /// The project file
    #[arg(short, long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// The scene file, in place of the project's
    #[arg(short, long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// Write trajectories; .scb is added to a name without a known ending
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What an .scb file holds [default: 2.1]
    #[arg(long = "scbVersion", alias = "scb-version", value_name = "VERSION", hide_possible_values = true)]
    scb_version: Option<ScbVersion>,
    /// As --dt, but ignored unless above 0
    #[arg(short, long = "timeStep", value_name = "S", allow_negative_numbers = true, value_parser = finite)]
    time_step: Option<f64>,
    /// As --seed, but 0 takes the clock and a negative one is ignored
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    random: Option<i64>,
    /// The folder for screenshots
    #[arg(short = 'u', long = "dumpPath", value_name = "FOLDER")]
    dump_path: Option<PathBuf>,
    /// Say what was loaded
    #[arg(long)]
    verbose: bool,
    /// List the models
    #[arg(short, long = "listModels")]
    list_models: bool,
    /// List the models with their attributes
    #[arg(short = 'L', long = "listModelsDetails")]
    list_models_details: bool,
}

impl Direct {
    pub fn execute(self, registry: &Registry) -> Outcome {
        let Self { file, view, mut options, menge } = self;
        if menge.list_models_details {
            return print(
                &registry
                    .models()
                    .map(|spec| reference::plain(registry, &format!("{}.{}", spec.tag, spec.name)) + "\n")
                    .collect::<String>(),
            );
        }
        if menge.list_models {
            return describe::models(registry);
        }
        let as_menge = menge.project.is_some() || menge.scene.is_some();
        let clock = || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u32).into();
        options.duration.take_if(|duration| *duration <= 0.0);
        options.dt = options.dt.or(menge.time_step.filter(|&step| step > 0.0).map(|step| step.clamp(1e-6, 1e6)));
        options.seed = options.seed.or(menge
            .random
            .and_then(|seed| u64::try_from(seed).ok())
            .map(|seed| if seed == 0 { clock() } else { seed }));
        let request = Request { scene: menge.scene, view, with_view: true, ..options.request(file.or(menge.project))? };
        if !as_menge && request.file.is_none() {
            if request.behavior.is_some() || menge.output.is_some() {
                return Err(Failure::Usage("no scene is given: name a file, or use -p or -s".into()));
            }
            return window(registry, request, None, None);
        }

        let opened = registry.open(&request);
        let warnings = opened.diagnostics.clone();
        let mut project = reported(opened)?;
        project.staging.dump_folder = menge.dump_path.or(project.staging.dump_folder);
        let (about, agents) = (project.simulation.about(), project.simulation.tally().agents);
        if menge.verbose {
            remark(&format!(
                "Loaded {agents} agents and {} states: model {}, step {} s, seed {}.",
                about.states.len(),
                about.model,
                about.time_step,
                about.seed
            ));
        }
        let path = menge.output.or(project.output.take().filter(|_| as_menge));
        let output = path.map(|path| Output::or_scb(&path, menge.scb_version.unwrap_or(project.scb_version)));
        if as_menge && !project.has_view {
            return run::to_the_end(project.simulation, output.as_slice(), &Default::default(), false);
        }
        window(registry, request, Some((project, warnings)), output)
    }
}

#[cfg(feature = "viewer")]
fn window(registry: &Registry, request: Request, loaded: Option<Loaded>, output: Option<Output>) -> Outcome {
    Ok(crate::viewer::show(registry, request, loaded, output, run::interruption())?)
}

#[cfg(not(feature = "viewer"))]
fn window(_: &Registry, _: Request, _: Option<Loaded>, _: Option<Output>) -> Outcome {
    Err(Failure::Failed("this build has no viewer; `throng run FILE` runs without one".into()))
}
