//! The choices that outrank a scene's own when it is opened.

use super::Error;
use crate::project::{Registry, Request};
use std::path::PathBuf;
use throng_core::frame::{Avoidance, NewAgent};
use throng_core::input::limits;

/// Choices that outrank a scene's own, as the flags of `throng run` do.
#[derive(Clone, Default)]
pub struct Options {
    pub(super) registry: Registry,
    request: Request,
    settings: Vec<String>,
    pub(super) embedding: Embedding,
}

/// These options concern the program that embeds a simulation, and have no flag.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Embedding {
    pub robots: Vec<(NewAgent, Avoidance)>,
    pub keeps_history: bool,
    pub measures_sparingly: bool,
}

impl Options {
    /// Options that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the pedestrian model, by a name that `throng models` lists.
    pub fn model(mut self, name: &str) -> Self {
        self.request.model = Some(name.into());
        self
    }

    /// Sets the seed of all random draws.
    pub fn seed(mut self, seed: u64) -> Self {
        self.request.seed = Some(seed);
        self
    }

    /// Sets the seconds from one step to the next.
    pub fn time_step(mut self, seconds: f64) -> Self {
        self.request.time_step = Some(seconds);
        self
    }

    /// Sets the seconds after which the run has ended at the latest.
    pub fn duration(mut self, seconds: f64) -> Self {
        self.request.duration = Some(seconds);
        self
    }

    /// Names the behaviour file, for a scene file in Menge's form.
    pub fn behavior(mut self, path: impl Into<PathBuf>) -> Self {
        self.request.behavior = Some(path.into());
        self
    }

    /// Changes a parameter or an attribute, as `--set PATH=VALUE` does.
    pub fn set(mut self, path: &str, value: impl std::fmt::Display) -> Self {
        self.settings.push(format!("{path}={value}"));
        self
    }

    /// Makes the plug-ins of a registry available to the scene.
    pub fn registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// Adds an agent at the start that stands until it is [driven](super::Simulation::drive).
    /// [`Simulation::robots`](super::Simulation::robots) has its id.
    pub fn robot(mut self, agent: NewAgent, avoidance: Avoidance) -> Self {
        self.embedding.robots.push((agent, avoidance));
        self
    }

    /// Keeps a log of the changes that the program makes, for [`Simulation::history`](super::Simulation::history).
    pub fn keep_history(mut self) -> Self {
        self.embedding.keeps_history = true;
        self
    }

    /// Measures only where `throng run` does: in a scene that has lines or areas, or that people enter or leave. Other scenes then
    /// step faster, and have no measurements.
    pub fn measure_sparingly(mut self) -> Self {
        self.embedding.measures_sparingly = true;
        self
    }

    pub(super) fn request(&self, file: PathBuf) -> Result<Request, Error> {
        if let Some(step) = self.request.time_step.filter(|step| !limits::TIME_STEPS.contains(step)) {
            return Err(Error::Option(format!("a time step cannot be {step} s")));
        }
        if let Some(duration) = self.request.duration.filter(|duration| !(0.0..f64::INFINITY).contains(duration)) {
            return Err(Error::Option(format!("a duration cannot be {duration} s")));
        }
        let settings =
            self.settings.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(Error::Option)?;
        Ok(Request { file: Some(file), settings, allows_empty: true, ..self.request.clone() })
    }
}
