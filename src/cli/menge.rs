//! The command line without a subcommand: a file to show, or Menge's own flags.

use super::files::{TableFlags, check_recording};
use super::options::{Options, SHOWN_HELP, finite};
use super::output::{Failure, Outcome, print, remark};
use super::{describe, run};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};
use throng_engine::project::{Project, Registry, Request, reference};
use throng_formats::record::{Output, ScbVersion};

#[derive(clap::Args)]
pub(super) struct Direct {
    #[arg(help = SHOWN_HELP, conflicts_with = "project")]
    file: Option<PathBuf>,
    /// The view file, in place of the project's
    #[arg(long, value_name = "FILE")]
    view: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[cfg(feature = "viewer")]
    #[command(flatten)]
    viewing: super::viewing::Viewing,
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
    #[arg(long = "scbVersion", alias = "scb-version", value_name = "VERSION", hide_possible_values = true, value_parser = super::options::choice::<ScbVersion>())]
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
        let Self { file, view, mut options, menge, .. } = self;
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
        let is_recording = Request { file: file.clone(), ..Request::default() }.recording().is_some();
        if file.is_some() && menge.scene.is_some() && !is_recording {
            return Err(Failure::Usage("--scene goes with -p, or gives the walls of a recording".into()));
        } else if is_recording && menge.output.is_some() {
            return Err(Failure::Usage("a recording is only shown, so there is nothing to write".into()));
        }
        let as_menge = file.is_none() && (menge.project.is_some() || menge.scene.is_some());
        let clock = || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as u32).into();
        options.duration.take_if(|duration| *duration <= 0.0);
        options.dt = options.dt.or(menge.time_step.filter(|&step| step > 0.0).map(|step| step.clamp(1e-6, 1e6)));
        options.seed = options.seed.or(menge
            .random
            .and_then(|seed| u64::try_from(seed).ok())
            .map(|seed| if seed == 0 { clock() } else { seed }));
        let (scene, walls) = if is_recording { (None, menge.scene.clone()) } else { (menge.scene.clone(), None) };
        let request = Request { scene, view, with_view: true, ..options.request(file.or(menge.project.clone()))? };
        if !as_menge && request.file.is_none() && (request.behavior.is_some() || menge.output.is_some()) {
            return Err(Failure::Usage("no scene is given: name a file, or use -p or -s".into()));
        }
        #[cfg(feature = "viewer")]
        return menge.show(registry, request, as_menge, self.viewing.with_walls(walls));
        #[cfg(not(feature = "viewer"))]
        {
            let project = (as_menge || request.file.is_some() && walls.is_none())
                .then(|| super::output::reported(registry.open(&request)));
            match project.transpose()?.map(|mut project| (menge.prepare(&mut project, as_menge), project)) {
                Some((output, project)) if as_menge && !project.has_view => without_window(project, output?),
                _ => Err(Failure::Failed("this build has no viewer; `throng run FILE` runs without one".into())),
            }
        }
    }
}

fn without_window(project: Project, output: Option<Output>) -> Outcome {
    run::to_the_end(project.simulation, output.as_slice(), &Default::default(), None, false)
}

impl MengeFlags {
    /// Returns the file that its trajectories go to.
    fn prepare(&self, project: &mut Project, as_menge: bool) -> Result<Option<Output>, Failure> {
        project.view_config.dump_folder = self.dump_path.clone().or(project.view_config.dump_folder.take());
        let info = project.simulation.info();
        let agents = project.simulation.agent_counts().agents;
        if self.verbose {
            let states = info.states.len();
            let model = info.model;
            let step = info.time_step;
            let seed = info.seed;
            remark(&format!("Loaded {agents} agents and {states} states: model {model}, step {step} s, seed {seed}."));
        }
        let path = self.output.clone().or(project.output.take().filter(|_| as_menge));
        let output = path.map(|path| Output::or_scb(&path, self.scb_version.unwrap_or(project.scb_version)));
        check_recording(project, output.as_slice(), &TableFlags::default())?;
        Ok(output)
    }

    #[cfg(feature = "viewer")]
    fn show(self, registry: &Registry, request: Request, as_menge: bool, viewing: super::viewing::Viewing) -> Outcome {
        use crate::viewer::{self, Exit, Launch, Startup, project_search};

        let Some(file) = request.file.clone().or(request.scene.clone()) else {
            if viewing.is_given() {
                return Err(Failure::Usage("no file is given".into()));
            }
            return Ok(viewer::show(registry, None, super::progress::interruption).map(drop)?);
        };
        let is_sure_of_window = !as_menge || request.view.is_some() || project_search::names_view(&file);
        let own_registry = registry.clone();
        let load = move |progress: &mut dyn FnMut(f64) -> bool| -> Result<Startup, Failure> {
            let (mut projects, warnings) = viewing.open_or_ask(&own_registry, request, progress)?;
            let output = self.prepare(&mut projects.project, as_menge)?;
            let compared_files = projects.compared.iter().flat_map(|(_, compared)| compared.files_on_disk());
            let layers = &projects.project.simulation.info().layers;
            super::files::check_inputs_are_kept(compared_files, output.iter().flat_map(|output| output.paths(layers)))?;
            Ok(Startup { projects, warnings, output, is_overlaid: viewing.overlay })
        };
        let (failures, failure) = std::sync::mpsc::channel();
        let launch = if is_sure_of_window {
            Launch { file, load: Box::new(move |progress| load(progress).map_err(|why| failures.send(why)).ok()) }
        } else {
            let startup = load(&mut |_| true)?;
            if startup.projects.project.simulation.info().is_blank() {
                return Err(Failure::Reported);
            } else if !startup.projects.project.has_view && startup.projects.compared.is_none() {
                return without_window(startup.projects.project, startup.output);
            }
            Launch { file, load: Box::new(|_| Some(startup)) }
        };
        match viewer::show(registry, Some(launch), super::progress::interruption)? {
            Exit::Closed => Ok(()),
            Exit::LoadFailed => Err(failure.try_recv().unwrap_or(Failure::Reported)),
        }
    }
}
