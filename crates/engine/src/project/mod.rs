//! Opens any file into a simulation.

mod bundled;
pub mod draft;
mod import;
mod legacy;
mod library;
mod open;
mod parts;
mod recording;
pub mod reference;
mod registry;
mod script;
mod shorthand;
mod view;

pub use bundled::{BUNDLED, Bundled};
pub use import::Import;
pub use library::PluginError;
pub use parts::Part;
pub use recording::{Playback, RECORDING_ENDINGS, ends_in, walls_beside};
pub use registry::Registry;
pub use script::{Script, ScriptUpdate};

use std::path::{Path, PathBuf};
use std::sync::Arc;
use throng_core::draw::ViewConfig;
use throng_core::input::{Diagnostic, Files, Setting};
use throng_core::sim::Simulation;
use throng_formats::record::ScbVersion;

/// A request says what to open. Each value that is given overrides the project's own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The file is a project, a scene or the name of a bundled scene. With `with_view`, it may also be a recording.
    pub file: Option<PathBuf>,
    pub scene: Option<PathBuf>,
    pub behavior: Option<PathBuf>,
    pub view: Option<PathBuf>,
    /// Unless this is set, no view is read, not even the project's.
    pub with_view: bool,
    pub model: Option<String>,
    pub integrator: Option<String>,
    pub duration: Option<f64>,
    pub time_step: Option<f64>,
    pub sub_steps: Option<u32>,
    pub seed: Option<u64>,
    pub settings: Vec<Setting>,
    /// A crowd may be allowed to have no agents, because a program will add them.
    pub allows_empty: bool,
    pub playback: Playback,
    /// These texts stand in for the files of these names.
    pub drafts: Vec<(PathBuf, Arc<str>)>,
    /// The simulation repeats what a program did to it, and goes no further.
    pub script: Option<Script>,
}

pub struct Project {
    pub name: String,
    pub simulation: Box<dyn Simulation>,
    pub view_config: ViewConfig,
    pub has_view: bool,
    /// The inputs are every file that the project was read from or names, and the plug-ins that are loaded.
    pub inputs: Vec<(Files, PathBuf)>,
    /// The project asks for its trajectories to be written to this file.
    pub output: Option<PathBuf>,
    pub scb_version: ScbVersion,
}

impl Project {
    /// Returns the project's inputs, except those that are bundled.
    pub fn files_on_disk(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter(|(files, _)| matches!(files, Files::Disk)).map(|(_, path)| path.as_path())
    }
}

pub struct Opened {
    /// The project is `None` if any diagnostic is an error.
    pub project: Option<Project>,
    pub diagnostics: Vec<Diagnostic>,
}

#[cfg(test)]
mod tests;
