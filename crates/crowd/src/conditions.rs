//! The conditions of a run are what a project or the command line adds to its scene and behaviour.

use glam::DVec2;
use throng_core::input::{FileName, Located, Place, Report};
use throng_core::sim::{Flows, Slice};

/// The conditions are what a project or the command line says about a run.
#[derive(Clone, Copy, Debug)]
pub struct Conditions<'a> {
    pub model: &'a str,
    pub model_named_at: Option<Place<'a>>,
    /// This is true if the scene and the behaviour are separate files, as in Menge.
    pub has_menge_form: bool,
    pub flows: Flows,
    /// This says whether slopes slow people. Without it, they do unless the files have Menge's form.
    pub slopes: Option<bool>,
    /// This integrator replaces that of the scene.
    pub integrator: Option<&'a str>,
    pub duration: f64,
    /// This time step, in seconds, replaces that of the scene.
    pub time_step: Option<f64>,
    /// Each step has this many extra ticks.
    pub sub_steps: u32,
    pub seed: u64,
    pub read_walks: WalkReader,
    pub read_slices: SliceReader,
    /// If this is true, a scene may have no agents, because a program will add them.
    pub allows_empty: bool,
}

/// Reads the file of a `<Recording>`, given its `unit` and `columns`, as one polyline for each person, in metres.
///
/// The caller supplies it, so that this crate depends on no trajectory format.
pub type WalkReader = fn(FileName, Option<&str>, Option<Located<&str>>, &mut Report) -> Option<Vec<Vec<DVec2>>>;

/// Reads the index of a fire model's results. The caller supplies it, like the [`WalkReader`].
pub type SliceReader = fn(FileName, &mut Report) -> Option<Vec<Slice>>;
