//! A history repeats a run from its start. That is how a run reaches another process, a file, a table or a window.

use super::journal::{Journal, MOST_BYTES};
use super::origin::{Origin, Recipe};
use super::{Error, Simulation, Trajectories};
use crate::project::{Registry, Request, Script, ScriptUpdate};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;
use throng_core::frame::{AgentId, Command};
use throng_core::input::refuse_overwrite;
use throng_formats::record::{Output, Recorder, ScbVersion};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A history holds a run's scene and options, and every change that the program has made, up to one step.
///
/// It is small and quick to take. Using it simulates the run again, which takes as long as the run took. The calls that do so ask
/// `should_stop` between steps.
#[derive(Clone)]
pub struct History {
    origin: Arc<Origin>,
    robots: Arc<[AgentId]>,
    journal: Journal,
    steps: u64,
    state_hash: u64,
}

/// This is the first line of a history's text. Each further line is a [`ScriptUpdate`].
#[derive(Serialize, Deserialize)]
struct Head {
    version: String,
    recipe: Recipe,
    robots: Arc<[AgentId]>,
    state_hash: u64,
}

fn write_line(bytes: &mut Vec<u8>, value: &impl Serialize) -> Result<(), Error> {
    serde_json::to_writer(&mut *bytes, value).map_err(|why| Error::History(why.to_string()))?;
    bytes.push(b'\n');
    Ok(())
}

fn read_line<'a, T: Deserialize<'a>>(line: &'a [u8]) -> Result<T, Error> {
    serde_json::from_slice(line).map_err(|why| Error::History(format!("this is no history of throng {VERSION}: {why}")))
}

impl Simulation {
    /// Returns the history up to now. The simulation must have been opened with [`keep_history`](super::Options::keep_history).
    pub fn history(&self) -> Result<History, Error> {
        match &self.journal {
            None => Err(Error::History("this simulation keeps no history".into())),
            Some(journal) if journal.is_given_up() => Err(Error::History(format!(
                "the log of this simulation's changes outgrew {} MiB, and was dropped",
                MOST_BYTES >> 20
            ))),
            Some(journal) => Ok(History {
                origin: Arc::clone(&self.origin),
                robots: Arc::clone(&self.robots),
                journal: journal.clone(),
                steps: self.steps(),
                state_hash: self.state_hash(),
            }),
        }
    }
}

impl History {
    /// Encodes the history for another process. Only the same version of throng can replay it.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let Self { origin, robots, state_hash, .. } = self;
        let head = Head {
            version: VERSION.into(),
            recipe: origin.recipe.clone(),
            robots: Arc::clone(robots),
            state_hash: *state_hash,
        };
        let mut bytes = Vec::new();
        write_line(&mut bytes, &head)?;
        write_line(&mut bytes, &self.update(0))?;
        Ok(bytes)
    }

    fn update(&self, kept: usize) -> ScriptUpdate {
        ScriptUpdate { kept, commands: self.journal.since(kept).cloned().collect(), steps: self.steps }
    }

    /// Decodes a history. It loads no plug-in, so `registry` must have those that the run used.
    pub fn from_bytes(bytes: &[u8], registry: Registry) -> Result<Self, Error> {
        let mut lines = bytes.split(|&byte| byte == b'\n');
        let Head { version, recipe, robots, state_hash } = read_line(lines.next().unwrap_or_default())?;
        if version != VERSION {
            return Err(Error::History(format!("throng {version} made this history, and {VERSION} may not repeat it")));
        }
        let ScriptUpdate { commands, steps, .. } = read_line(lines.next().unwrap_or_default())?;
        let mut journal = Journal::default();
        commands.into_iter().for_each(|entry| journal.push(entry));
        Ok(Self { origin: Arc::new(Origin { registry, recipe }), robots, journal, steps, state_hash })
    }

    /// Returns a request with which the viewer shows this history.
    #[doc(hidden)]
    pub fn request(&self) -> Result<Request, Error> {
        self.origin.recipe.check_inputs()?;
        let script = Script::default();
        script.update(self.update(0));
        Ok(Request { script: Some(script), with_view: true, ..self.origin.recipe.request()? })
    }

    /// Repeats the run, and shows `see` the simulation at each step, with the changes that were made before the next.
    fn replay_with(
        &self,
        mut should_stop: impl FnMut() -> bool,
        mut see: impl FnMut(&Simulation) -> Result<(), Error>,
    ) -> Result<Simulation, Error> {
        let differs = || Error::History("the run does not repeat, so its plug-ins or throng itself must differ".into());
        self.origin.recipe.check_inputs()?;
        let mut simulation = Simulation::reopen(Arc::clone(&self.origin))?;
        simulation.robots = Arc::clone(&self.robots);
        let mut entries = self.journal.since(0).peekable();
        loop {
            let step = simulation.steps();
            while let Some((_, command)) = entries.next_if(|entry| entry.0 == step) {
                simulation.apply(command.clone()).map_err(|_| differs())?;
            }
            see(&simulation)?;
            if step >= self.steps {
                break;
            } else if should_stop() {
                return Err(Error::Interrupted);
            }
            simulation.step();
            if simulation.steps() == step {
                return Err(differs());
            }
        }
        simulation.take_warnings();
        if simulation.state_hash() == self.state_hash { Ok(simulation) } else { Err(differs()) }
    }

    /// Returns a simulation in the state in which the history was taken. It continues exactly as the original would.
    pub fn replay(&self, should_stop: impl FnMut() -> bool) -> Result<Simulation, Error> {
        self.replay_with(should_stop, |_| Ok(()))
    }

    /// Returns everyone's track, from one step in `every`.
    pub fn trajectories(&self, every: u64, should_stop: impl FnMut() -> bool) -> Result<Trajectories, Error> {
        let mut trajectories = None;
        self.replay_with(should_stop, |simulation| {
            trajectories.get_or_insert_with(|| Trajectories::empty(simulation, every)).record(simulation)
        })?;
        Ok(trajectories.expect("a replay shows its first step"))
    }

    /// Writes the run to a file of any format that `throng run -o` writes. The file appears only when it is whole.
    pub fn save(&self, path: impl AsRef<Path>, should_stop: impl FnMut() -> bool) -> Result<(), Error> {
        let failed = |error: &dyn std::fmt::Display| Error::Write(error.to_string());
        let mut output = Output::new(path.as_ref(), ScbVersion::default()).map_err(|error| failed(&error))?;
        let changes_cast =
            |(step, command): &(u64, Command)| *step > 0 && matches!(command, Command::Add(_) | Command::Remove(_));
        output.expects_turnover = self.journal.since(0).any(changes_cast);
        let mut recorder: Option<Recorder> = None;
        self.replay_with(should_stop, |simulation| {
            let inner = &*simulation.inner;
            if let Some(recorder) = &mut recorder {
                let frame = inner.frame();
                return recorder.record(inner, || &frame).map_err(|error| failed(&error));
            }
            let inputs = self.origin.recipe.inputs.iter().map(|(path, _)| path.as_path());
            refuse_overwrite(inputs, output.paths(&inner.info().layers)).map_err(|error| failed(&error))?;
            recorder = Some(Recorder::start(std::slice::from_ref(&output), inner).map_err(|error| failed(&error))?);
            Ok(())
        })?;
        recorder
            .map_or(Ok(Vec::new()), |recorder| recorder.finish(Vec::new()))
            .map(drop)
            .map_err(|error| failed(&error))
    }
}

/// A history writer encodes a growing history for `throng --follow`, which shows it in the window.
#[derive(Default)]
pub struct HistoryWriter {
    last: Option<History>,
}

impl HistoryWriter {
    /// Returns the bytes that bring the reader up to `history`, or `None` if that is of another run than the earlier ones.
    pub fn advance(&mut self, history: History) -> Result<Option<Vec<u8>>, Error> {
        let mut bytes = Vec::new();
        match &self.last {
            None => bytes = history.to_bytes()?,
            Some(last) if !Arc::ptr_eq(&last.origin, &history.origin) => return Ok(None),
            Some(last) => write_line(&mut bytes, &history.update(history.journal.common_start(&last.journal)))?,
        }
        self.last = Some(history);
        Ok(Some(bytes))
    }
}
