//! The options that the window and `throng shot` share: what a recording leaves unsaid, and a second run.

use super::hints::HintFlags;
use super::options::finite;
use super::output::{Failure, show};
use crate::viewer::{Comparison, OpenProjects, project_search};
use glam::DVec2;
use std::path::{Path, PathBuf};
use throng_core::geom::Bounds;
use throng_core::input::{Diagnostic, Setting};
use throng_engine::History;
use throng_engine::project::{Playback, Project, Registry, Request, ends_in};

#[derive(Clone)]
enum Difference {
    File(PathBuf),
    Model(String),
    Seed(u64),
    Offset(f64),
    Setting(Setting),
}

#[derive(clap::Args)]
#[command(next_help_heading = "Recordings and comparisons")]
pub(super) struct Viewing {
    /// A recording's walls: a .wkt or .dxf file, or a scene [default: NAME.wkt or geometry.wkt beside it]
    #[arg(long, alias = "walkable", value_name = "FILE")]
    walls: Option<PathBuf>,
    #[command(flatten)]
    hints: HintFlags,
    /// Show a second run, which differs by this: a FILE, model=NAME, seed=N, offset=S or a --set; may be repeated
    #[arg(long, value_name = "WHAT", value_parser = difference)]
    versus: Vec<Difference>,
    /// Lay the second run over the first, and not beside it
    #[arg(long, requires = "versus")]
    pub overlay: bool,
    /// Show the run that a program describes on standard input, under the name FILE
    #[arg(long, hide = true, conflicts_with = "versus")]
    follow: bool,
}

/// Reads the history of a run from standard input, and goes on reading its updates in the background.
fn followed_request(registry: &Registry) -> Result<Request, Failure> {
    let mut bytes = String::new();
    for _ in 0..2 {
        std::io::stdin().read_line(&mut bytes).map_err(|why| format!("cannot read the run: {why}"))?;
    }
    let history = History::from_bytes(bytes.as_bytes(), registry.clone());
    let request = history.and_then(|history| history.request()).map_err(|why| why.to_string())?;
    if let Some(script) = request.script.clone() {
        std::thread::spawn(move || script.follow(std::io::stdin().lock()));
    }
    Ok(request)
}

fn difference(text: &str) -> Result<Difference, String> {
    Ok(match text.split_once('=').filter(|_| !Path::new(text).is_file()) {
        None => Difference::File(text.into()),
        Some(("model", name)) => Difference::Model(name.into()),
        Some(("seed", seed)) => Difference::Seed(seed.trim().parse().map_err(|_| "a seed is a whole number")?),
        Some(("offset", seconds)) => Difference::Offset(
            Some(finite(seconds)?).filter(|it| it.abs() <= 1e6).ok_or("an offset is at most 1000000 s")?,
        ),
        Some(_) => Difference::Setting(text.parse()?),
    })
}

impl Viewing {
    /// Menge's `--scene` is another way to give them.
    pub fn with_walls(self, walls: Option<PathBuf>) -> Self {
        Self { walls: self.walls.or(walls), ..self }
    }

    pub fn is_given(&self) -> bool {
        self.playback() != Playback::default() || !self.versus.is_empty()
    }

    fn playback(&self) -> Playback {
        Playback { walls: self.walls.clone(), hints: self.hints.hints() }
    }

    /// Also shows the problems, and returns the warnings among them.
    pub fn open(&self, registry: &Registry, request: Request) -> Result<(OpenProjects, Vec<Diagnostic>), Failure> {
        let (projects, problems) = self.try_to_open(registry, request, &mut |_| true)?;
        Ok((projects.ok_or(Failure::Reported)?, problems))
    }

    /// As [`Self::open`], but a recording that lacks its frame rate, unit or columns gives an empty stage, on which the
    /// window asks for them. `progress` is told how much of a solve is done, and returns whether to go on.
    pub fn open_or_ask(
        &self,
        registry: &Registry,
        request: Request,
        progress: &mut dyn FnMut(f64) -> bool,
    ) -> Result<(OpenProjects, Vec<Diagnostic>), Failure> {
        let (projects, problems) = self.try_to_open(registry, request.clone(), progress)?;
        let can_ask = self.versus.is_empty() && problems.iter().any(|problem| problem.unsettled.is_some());
        let stand_in = || {
            let name = request.file.as_deref().and_then(Path::file_name).unwrap_or_default().display().to_string();
            let project = Project::blank(name, Bounds::at(DVec2::ZERO).grown(10.0));
            can_ask.then(|| OpenProjects {
                request: Request { playback: self.playback(), ..request },
                project,
                compared: None,
            })
        };
        Ok((projects.or_else(stand_in).ok_or(Failure::Reported)?, problems))
    }

    fn try_to_open(
        &self,
        registry: &Registry,
        mut request: Request,
        progress: &mut dyn FnMut(f64) -> bool,
    ) -> Result<(Option<OpenProjects>, Vec<Diagnostic>), Failure> {
        let choice = if self.follow {
            request = Request { view: request.view, ..followed_request(registry)? };
            None
        } else {
            project_search::complete(&mut request)
        };
        let playback = self.playback();
        let mut comparison = Comparison { playback: playback.clone(), ..Comparison::default() };
        for difference in self.versus.iter().cloned() {
            match difference {
                Difference::File(_) if comparison.file.is_some() => {
                    return Err(Failure::Usage("--versus takes one file".into()));
                }
                Difference::File(path) => comparison.file = Some(path),
                Difference::Model(name) => comparison.model = Some(name),
                Difference::Seed(seed) => comparison.seed = Some(seed),
                Difference::Offset(seconds) => comparison.offset = seconds,
                Difference::Setting(setting) => comparison.settings.push(setting),
            }
        }
        let is_recording = [&request, &comparison.request(&request)].map(|it| it.recording().is_some());
        if playback != Playback::default() && is_recording == [false; 2] {
            return Err(Failure::Usage(
                "--walls, --fps, --unit and --columns are for a recording: an .scb, .csv, .txt or .sqlite file".into(),
            ));
        } else if is_recording[1]
            && (comparison.model.is_some() || comparison.seed.is_some() || !comparison.settings.is_empty())
        {
            return Err(Failure::Usage("a recording has no model, seed or settings to change".into()));
        } else if is_recording == [true; 2] {
            let has_scene = self.walls.as_deref().is_some_and(|walls| !ends_in(walls, &["wkt", "dxf", "txt"]));
            let is_of_scene = !request.settings.is_empty() || request.view.is_some() || request.behavior.is_some();
            if request.model.is_some()
                || request.seed.is_some()
                || request.duration.or(request.time_step).is_some()
                || (is_of_scene && !has_scene)
            {
                return Err(Failure::Usage(
                    "a recording is not simulated, so it takes none of a simulation's options".into(),
                ));
            }
        }
        let comparison = (!self.versus.is_empty()).then_some(comparison);
        let mut bar = super::progress::solving_bar();
        let (projects, mut problems) =
            OpenProjects::open(registry, &Request { playback, ..request }, comparison, move |share| {
                bar(share);
                progress(share)
            });
        problems.extend(choice);
        show(&problems);
        Ok((projects, problems))
    }
}
