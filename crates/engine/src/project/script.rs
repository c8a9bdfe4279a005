//! Makes a simulation repeat what another process does to its own copy, so that the viewer can show and inspect that run.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use throng_core::draw::building::MovingParts;
use throng_core::draw::{Canvas, DrawList, Inspection, MapLayer};
use throng_core::frame::{AgentFrame, AgentId, Change, Command, Destination, FigureTable, Frame, Remaining, Stuck};
use throng_core::geom::{Bounds, Region};
use throng_core::input::Diagnostic;
use throng_core::sim::{AgentCounts, Capabilities, Drawable, Ending, Extent, Focus, Inspectable, Scenery};
use throng_core::sim::{Simulation, SimulationInfo};

/// An update brings a script up to the program's present.
#[derive(Serialize, Deserialize)]
pub struct ScriptUpdate {
    /// This many of the earlier commands still hold.
    pub kept: usize,
    /// These commands follow them. Each comes with the number of steps that had been taken when it was given.
    pub commands: Vec<(u64, Command)>,
    pub steps: u64,
}

#[derive(Debug, Default)]
struct Contents {
    commands: Vec<(u64, Command)>,
    extent: Extent,
}

/// A script holds the commands of a run, which may still be growing. Its clones share them.
#[derive(Clone, Debug, Default)]
pub struct Script(Arc<RwLock<Contents>>);

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Script {
    pub fn update(&self, ScriptUpdate { kept, commands, steps }: ScriptUpdate) {
        let mut own = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let earliest = commands.first().map_or(steps, |&(step, _)| step);
        own.extent.revision += u64::from(kept < own.commands.len() || earliest < own.extent.steps);
        own.extent.steps = steps;
        own.commands.truncate(kept);
        own.commands.extend(commands);
    }

    /// Applies each line of a stream as an update, until the stream ends.
    pub fn follow(&self, stream: impl std::io::BufRead) {
        stream.lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()).for_each(|update| self.update(update));
    }

    fn contents(&self) -> RwLockReadGuard<'_, Contents> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn followed_by(&self, mut inner: Box<dyn Simulation>) -> Box<dyn Simulation> {
        while inner.prepare().is_some() {}
        let revision = self.contents().extent.revision;
        let named = Bounds::of(self.contents().commands.iter().flat_map(|(_, command)| places_in(command)));
        let info = Arc::new(SimulationInfo {
            bounds: inner.info().bounds.union(named),
            ..SimulationInfo::clone(inner.info())
        });
        let mut follower =
            Follower { start: inner.snapshot().into(), inner, script: self.clone(), info, applied: 0, revision };
        follower.apply_due();
        Box::new(follower)
    }
}

/// Returns the places at which a command adds agents, and to which it sends them.
fn places_in(command: &Command) -> Vec<DVec2> {
    let point = |goal: &Destination| match goal {
        Destination::Point(point) | Destination::PointOnLayer(point, _) => Some(*point),
        _ => None,
    };
    let goal = |(_, change): &(AgentId, Change)| if let Change::SetGoal(goal) = change { point(goal) } else { None };
    match command {
        Command::Add(agents) => {
            agents.iter().flat_map(|it| [Some(it.position), it.goal.as_ref().and_then(point)]).flatten().collect()
        }
        Command::Agents(changes) => changes.iter().filter_map(goal).collect(),
        _ => Vec::new(),
    }
}

/// A follower is a simulation that takes its commands from a script, and from nowhere else.
struct Follower {
    inner: Box<dyn Simulation>,
    /// This is the simulation before any command.
    start: Arc<dyn Simulation>,
    script: Script,
    /// These bounds also hold the places that the program has named so far.
    info: Arc<SimulationInfo>,
    /// This many commands of this revision of the script have been applied.
    applied: usize,
    revision: u64,
}

impl Follower {
    fn apply_due(&mut self) {
        let contents = self.script.contents();
        if contents.extent.revision != self.revision {
            return;
        }
        let step = self.inner.steps();
        for (_, command) in contents.commands[self.applied..].iter().take_while(|entry| entry.0 <= step) {
            // The program logs only the commands that succeeded.
            _ = self.inner.apply(command);
            self.applied += 1;
        }
    }
}

impl Simulation for Follower {
    fn info(&self) -> &Arc<SimulationInfo> {
        &self.info
    }

    fn step(&mut self) {
        let target = self.inner.steps() + 1;
        let revision = self.script.contents().extent.revision;
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.inner = self.start.snapshot();
            self.applied = 0;
        }
        // Commands for the present step may have come since it was reached.
        self.apply_due();
        for _ in self.inner.steps()..target {
            self.inner.step();
            self.apply_due();
        }
    }

    fn ending(&self) -> Option<Ending> {
        (self.steps() >= self.script.contents().extent.steps).then(|| self.inner.ending().unwrap_or(Ending::Duration))
    }

    fn snapshot(&self) -> Box<dyn Simulation> {
        Box::new(Self {
            inner: self.inner.snapshot(),
            start: Arc::clone(&self.start),
            script: self.script.clone(),
            info: Arc::clone(&self.info),
            ..*self
        })
    }

    fn take_warnings(&mut self) -> Vec<Diagnostic> {
        self.inner.take_warnings()
    }

    delegate::delegate! {
        to self.inner {
            fn steps(&self) -> u64;
            fn write_frame(&self, frame: &mut Frame);
            fn walkable(&self, layer: u8) -> Region;
            fn departed(&self) -> &[AgentFrame];
            fn footprint(&self) -> usize;
            fn fired_events(&self) -> &[Arc<str>];
            fn state_hash(&self) -> u64;
            fn agent_counts(&self) -> AgentCounts;
            fn stuck(&self) -> Vec<Stuck>;
            fn remaining(&self) -> Vec<Remaining>;
        }
    }
}

impl Drawable for Follower {
    delegate::delegate! {
        to self.inner {
            fn scenery(&self) -> Scenery;
            fn moving_parts(&self) -> MovingParts;
            fn draw_props(&self, canvas: &mut Canvas);
            fn map_layer(&self, layer: MapLayer, selected: Option<AgentId>) -> Option<Arc<DrawList>>;
        }
    }
}

impl Inspectable for Follower {
    delegate::delegate! {
        to self.inner {
            fn inspect(&self, focus: Focus) -> Option<Inspection>;
            fn populations(&self) -> Vec<usize>;
        }
    }
}

impl Capabilities for Follower {
    fn followed(&self) -> Option<Extent> {
        Some(self.script.contents().extent)
    }

    delegate::delegate! {
        to self.inner {
            fn figure_tables(&self) -> Vec<FigureTable>;
            fn incapacitated(&self) -> usize;
        }
    }
}
