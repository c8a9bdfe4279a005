//! Opens, steps and copies a running simulation.

use super::journal::Journal;
use super::measuring::Measuring;
use super::options::Embedding;
use super::origin::{Origin, Recipe};
use super::reading::Columns;
use super::{Error, Event, Options, events};
use crate::measure::Survey;
use crate::project::{Opened, Project, Registry, Request};
use crate::study::Summary;
use glam::DVec2;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use throng_core::frame::{AgentId, Drive};
use throng_core::input::{Diagnostic, limits};
use throng_core::sim;

/// A run that is never asked for its warnings keeps only the first so many.
const MOST_WARNINGS: usize = 1000;
/// The name by which diagnostics call a scene that has not been saved.
const UNSAVED: &str = "unsaved.xml";

/// A running crowd, flock or road.
///
/// Lengths are in metres and times in seconds, with z up. The slices of agents are parallel, and in order of id. The same
/// scene, seed and calls give the same result, bit for bit. A call that fails changes nothing.
pub struct Simulation {
    pub(super) inner: Box<dyn sim::Simulation>,
    pub(super) origin: Arc<Origin>,
    pub(super) is_crowd: bool,
    pub(super) robots: Arc<[AgentId]>,
    pub(super) journal: Option<Journal>,
    pub(super) measuring: Option<Box<Measuring>>,
    /// The columns hold what has been read since the last step or change.
    pub(super) columns: OnceLock<Box<Columns>>,
    /// The roster holds the id and state of each agent that is present.
    pub(super) roster: Vec<(AgentId, u32)>,
    pub(super) counts: sim::AgentCounts,
    /// A change has made the roster and the counts out of date. They are then still those of the last step.
    pub(super) is_roster_stale: bool,
    /// Someone last finished at this time.
    pub(super) last_finish: Option<f64>,
    /// Nobody has been under way since this time.
    pub(super) cleared_at: Option<f64>,
    pub(super) events: Vec<Event>,
    pub(super) warnings: Vec<Diagnostic>,
}

/// The whole state of a [`Simulation`] at one moment, its measurements included.
#[derive(Clone, Debug)]
pub struct Snapshot(Simulation);

impl Snapshot {
    /// Returns the simulation as it was, for reading or forking.
    pub fn simulation(&self) -> &Simulation {
        &self.0
    }
}

impl Clone for Simulation {
    fn clone(&self) -> Self {
        Self {
            inner: self.inner.snapshot(),
            origin: Arc::clone(&self.origin),
            robots: Arc::clone(&self.robots),
            journal: self.journal.clone(),
            measuring: self.measuring.clone(),
            columns: OnceLock::new(),
            roster: self.roster.clone(),
            events: self.events.clone(),
            warnings: self.warnings.clone(),
            ..*self
        }
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Simulation");
        fields.field("time", &self.time()).field("agents", &self.ids().len()).finish_non_exhaustive()
    }
}

fn open_project(registry: &Registry, request: &Request) -> Result<(Project, Vec<Diagnostic>), Error> {
    let Opened { project, diagnostics } = registry.open(request);
    match project {
        Some(project) => Ok((project, diagnostics)),
        None => Err(Error::Scene(diagnostics)),
    }
}

/// Opening and stepping.
impl Simulation {
    /// Opens a project file, or the bundled scene of this name.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(file, &Options::new())
    }

    /// Opens a project file or a bundled scene, with options that outrank its own.
    pub fn open_with(file: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        Self::load(options.request(file.as_ref().into())?, options)
    }

    /// Opens the XML text of a project. The files that it names are found from the working directory.
    pub fn open_text(text: &str, options: &Options) -> Result<Self, Error> {
        let drafts = vec![(UNSAVED.into(), text.into())];
        Self::load(Request { drafts, ..options.request(UNSAVED.into())? }, options)
    }

    fn load(request: Request, options: &Options) -> Result<Self, Error> {
        let (project, warnings) = open_project(&options.registry, &request)?;
        let recipe = Recipe::of(request, &project, options.embedding.clone());
        Self::new(project, warnings, Arc::new(Origin { registry: options.registry.clone(), recipe })).with_robots()
    }

    /// Opens an origin again, without its robots.
    pub(super) fn reopen(origin: Arc<Origin>) -> Result<Self, Error> {
        let (project, warnings) = open_project(&origin.registry, &origin.recipe.request()?)?;
        Ok(Self::new(project, warnings, origin))
    }

    fn new(project: Project, warnings: Vec<Diagnostic>, origin: Arc<Origin>) -> Self {
        let Embedding { keeps_history, measures_sparingly, .. } = origin.recipe.embedding;
        let mut inner = project.simulation;
        while inner.prepare().is_some() {}
        let survey = if measures_sparingly { Survey::if_wanted(&*inner) } else { Some(Survey::of(&*inner)) };
        let mut roster = Vec::new();
        inner.write_roster(&mut roster);
        Self {
            measuring: survey.map(|survey| Box::new(Measuring::new(survey, &*inner))),
            counts: inner.agent_counts(),
            is_crowd: inner.info().is_crowd(),
            inner,
            origin,
            robots: Arc::default(),
            journal: keeps_history.then(Journal::default),
            columns: OnceLock::new(),
            roster,
            is_roster_stale: false,
            last_finish: None,
            cleared_at: None,
            events: Vec::new(),
            warnings,
        }
    }

    fn with_robots(mut self) -> Result<Self, Error> {
        let origin = Arc::clone(&self.origin);
        let robots = origin.recipe.embedding.robots.iter().map(|(agent, avoidance)| {
            let id = self.add(agent.clone())?;
            self.drive(id, Drive::Velocity(DVec2::ZERO), *avoidance).map(|()| id)
        });
        let robots: Result<_, throng_core::frame::CommandError> = robots.collect();
        self.robots = robots.map_err(|why| Error::Option(format!("cannot add a robot: {why}")))?;
        Ok(self)
    }

    /// Opens the same scene again from its start, with the same options but another seed.
    ///
    /// Its XML files are taken as they were when this simulation was opened.
    pub fn restart(&self, seed: u64) -> Result<Self, Error> {
        self.restart_with(|recipe| recipe.seed = Some(seed))
    }

    /// Opens the same scene again from its start, with the same options but another time step.
    pub fn restart_with_time_step(&self, seconds: f64) -> Result<Self, Error> {
        if !limits::TIME_STEPS.contains(&seconds) {
            return Err(Error::Option(format!("a time step cannot be {seconds} s")));
        }
        self.restart_with(|recipe| recipe.time_step = Some(seconds))
    }

    fn restart_with(&self, change: impl FnOnce(&mut Recipe)) -> Result<Self, Error> {
        let mut origin = Origin::clone(&self.origin);
        change(&mut origin.recipe);
        Self::reopen(Arc::new(origin))?.with_robots()
    }

    /// Advances by one time step, and returns what happened.
    ///
    /// A crowd goes on after it [has ended](Self::has_ended), so that a program can add more agents. A flock or a road then stays
    /// as it is.
    pub fn step(&mut self) -> &[Event] {
        self.events.clear();
        if !self.is_crowd && self.has_ended() {
            return &self.events;
        }
        if std::mem::take(&mut self.is_roster_stale) {
            self.update_roster();
        }
        if let Some(measuring) = &mut self.measuring {
            measuring.before_step(&*self.inner);
        }
        let finished = self.counts.finished;
        self.inner.step();
        self.columns.take();
        if let Some(measuring) = &mut self.measuring {
            measuring.after_step(&*self.inner);
        }
        self.warnings.extend(self.inner.take_warnings());
        self.warnings.truncate(MOST_WARNINGS);

        self.events.extend(self.inner.fired_events().iter().map(|name| Event::Scene(name.to_string())));
        self.update_roster();
        if self.counts.finished > finished {
            self.last_finish = Some(self.time());
        }
        let is_clear = self.inner.ending() == Some(sim::Ending::AllFinal);
        let was_clear = self.cleared_at.filter(|&time| self.last_finish.is_none_or(|last| last <= time));
        self.cleared_at = is_clear.then(|| was_clear.unwrap_or(self.time()));
        let contacts = self.inner.as_sensors().map_or(&[][..], |sensors| sensors.contacts());
        self.events.extend(contacts.iter().map(|&(id, object)| Event::Touched(id, object)));
        &self.events
    }

    /// Brings the roster and the counts up to date, and lists the differences as events.
    fn update_roster(&mut self) {
        self.counts = self.inner.agent_counts();
        let mut roster = Vec::with_capacity(self.roster.len());
        self.inner.write_roster(&mut roster);
        if roster != self.roster {
            events::list_between(&self.roster, &roster, &mut self.events);
            self.roster = roster;
        }
    }

    /// Steps until the run has ended, and returns its summary.
    pub fn run(&mut self) -> Summary {
        while !self.has_ended() {
            self.step();
        }
        self.summary()
    }

    /// Whether everyone has finished and nobody is still to come, or the scene's duration is over.
    pub fn has_ended(&self) -> bool {
        self.inner.ending().is_some()
    }

    /// Copies the whole state, for [`restore`](Self::restore).
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.clone())
    }

    /// Goes back, or forward, to a snapshot. The run then continues exactly as it did from there.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.clone_from(&snapshot.0);
    }

    /// An independent copy, which continues exactly as this one would. Walls and maps are shared, and not copied.
    pub fn fork(&self) -> Self {
        self.clone()
    }
}
