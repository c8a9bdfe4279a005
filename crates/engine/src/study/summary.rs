//! Defines the summary of one run, with its JSON and its text.
//!
//! The fields have the names and the order of the JSON keys, on which users' scripts rely.

use super::facilities::{FacilityFigures, plain};
use crate::json::{self, hexadecimal, named};
use crate::measure::MeasurementResults;
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;
use throng_core::frame::{AgentId, Remaining, Stuck, counted};
use throng_core::geom::rounded;
use throng_core::sim::{Ending, Flows, Simulation, SimulationKind};

/// A summary holds the figures of a run, as `throng run` reports them. It is the same on any machine.
///
/// `Display` gives the text, and [`json`](Self::json) or serde gives the object of `throng run --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// This many agents have entered.
    pub agents: usize,
    /// This many agents are in a final state, or were removed by one.
    pub finished: usize,
    /// These agents are stuck. They are in order of id.
    pub stuck: Vec<StuckAgent>,
    /// The run has taken this many steps.
    pub steps: u64,
    /// The run has simulated this many seconds.
    pub sim_time: f64,
    /// The run stopped for this reason.
    pub ended: EndReason,
    /// A summary is partial if it was taken before the run had ended.
    pub partial: bool,
    /// The state hash is equal for runs that agree to the last bit.
    #[serde(serialize_with = "hexadecimal")]
    pub state_hash: u64,
    /// This is the name of the pedestrian model, or `boids` or `traffic`.
    pub model: String,
    /// Every random draw follows from this seed.
    pub seed: u64,
    /// Each step lasts this many seconds.
    pub time_step: f64,
    /// Everyone had finished after this many seconds. It is `None` unless everyone has.
    pub clearance_time: Option<f64>,
    /// This many of the finished agents have left the scene.
    pub removed: usize,
    /// This many agents are due to enter, but have found no room.
    pub held_outside: usize,
    /// The agents that were due to enter have waited this many seconds for room, on average.
    pub entry_delay: f64,
    /// These figures are present for a crowd, and absent for a flock or a road.
    #[serde(flatten)]
    pub crowd: Option<CrowdSummary>,
    /// A [`Simulation`](crate::Simulation) has measurements unless it [measures sparingly](crate::Options::measure_sparingly).
    #[serde(flatten)]
    pub measurements: Option<MeasurementResults>,
    /// A flock or a road lists its own statistics here by name, such as `alignment` or `lane_changes`.
    #[serde(flatten, serialize_with = "plain_numbers")]
    pub figures: Vec<(String, f64)>,
    /// The command line sets this to the mean wall time of a step, in milliseconds.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_ms: Option<f64>,
    #[serde(skip)]
    kind: SimulationKind,
    /// This many agents are known to be still to come.
    #[serde(skip)]
    yet_to_enter: usize,
}

/// This reason says why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndReason {
    /// Everyone has finished, and nobody is still to come.
    AllFinal,
    /// The scene's duration is over.
    Duration,
    /// The run has not ended: it was interrupted, or the summary was taken on the way.
    Interrupted,
}

/// These are the figures of a summary that only a crowd has.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CrowdSummary {
    /// This basis says what limited the flow through declared doors, gates and stairs.
    pub flows: Flows,
    /// A model is calibrated if it was fitted to measured crowds.
    pub calibrated: bool,
    /// Each state that holds unfinished people is listed by name, with their number.
    #[serde(with = "named")]
    pub remaining: Vec<(String, usize)>,
    /// The unfinished people are grouped here by state, and then by the reason why they have not finished.
    pub remaining_reasons: Vec<RemainingAgents>,
    /// Smoke has incapacitated this many people. They are among the stuck.
    pub incapacitated: usize,
    /// These are the figures of any lifts, trains and smoke.
    #[serde(flatten)]
    pub facilities: FacilityFigures,
}

/// A stuck agent wants to move, but has made no progress for a while.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StuckAgent {
    /// The agent has this id.
    #[serde(serialize_with = "id_number")]
    pub id: AgentId,
    /// The agent is at this x, in metres.
    pub x: f64,
    /// The agent is at this y, in metres.
    pub y: f64,
    /// The agent is in the state of this name.
    pub state: String,
    /// The cause is a phrase for people to read.
    pub cause: String,
}

/// These agents are in the same state, and have not finished for the same reason.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RemainingAgents {
    /// The agents are in the state of this name.
    pub state: String,
    /// The group has this many agents.
    pub count: usize,
    /// This is true if the agents are stuck, and false if they are walking or waiting.
    pub stuck: bool,
    /// The reason is a phrase for people to read, worded for one agent.
    pub reason: String,
}

fn id_number<S: Serializer>(id: &AgentId, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u32(id.number())
}

/// Writes named numbers, with those that are whole as integers.
fn plain_numbers<S: Serializer>(figures: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(figures.iter().map(|(key, value)| (key, plain(*value))))
}

impl StuckAgent {
    fn new(Stuck { id, position, state, cause }: Stuck) -> Self {
        Self { id, x: position.x, y: position.y, state, cause: cause.to_string() }
    }
}

impl RemainingAgents {
    fn new(Remaining { state, is_stuck, reason, count }: Remaining) -> Self {
        Self { state, count, stuck: is_stuck, reason: reason.to_string() }
    }
}

impl CrowdSummary {
    fn of(simulation: &dyn Simulation) -> Self {
        let info = simulation.info();
        let remaining_reasons: Vec<_> = simulation.remaining().into_iter().map(RemainingAgents::new).collect();
        let total = |groups: &[RemainingAgents]| (groups[0].state.clone(), groups.iter().map(|it| it.count).sum());
        let remaining = remaining_reasons.chunk_by(|a, b| a.state == b.state).map(total).collect();
        Self {
            flows: info.flows,
            calibrated: info.is_calibrated,
            remaining,
            remaining_reasons,
            incapacitated: simulation.incapacitated(),
            facilities: FacilityFigures(simulation.figure_tables()),
        }
    }
}

impl Summary {
    /// Summarises a run up to its present step.
    #[doc(hidden)]
    pub fn so_far(simulation: &dyn Simulation, measurements: Option<MeasurementResults>) -> Self {
        let info = simulation.info();
        let counts = simulation.agent_counts();
        let ended = match simulation.ending() {
            Some(Ending::AllFinal) => EndReason::AllFinal,
            Some(Ending::Duration) => EndReason::Duration,
            None => EndReason::Interrupted,
        };
        let due = counts.agents + counts.held_outside;
        let figures = simulation.figures().map(|figures| figures.values).unwrap_or_default();
        Self {
            agents: counts.agents,
            finished: counts.finished,
            stuck: simulation.stuck().into_iter().map(StuckAgent::new).collect(),
            steps: simulation.steps(),
            sim_time: simulation.time(),
            ended,
            partial: ended == EndReason::Interrupted,
            state_hash: simulation.state_hash(),
            model: info.model.to_owned(),
            seed: info.seed,
            time_step: info.time_step,
            clearance_time: (ended == EndReason::AllFinal).then(|| simulation.time()),
            removed: counts.removed,
            held_outside: counts.held_outside,
            entry_delay: rounded(counts.seconds_outside / due.max(1) as f64, 1e6),
            crowd: info.is_crowd().then(|| CrowdSummary::of(simulation)),
            measurements,
            figures: figures.iter().map(|statistic| (statistic.key.to_owned(), statistic.value)).collect(),
            step_ms: None,
            kind: info.simulation_kind,
            yet_to_enter: counts.expected() - counts.agents,
        }
    }

    /// Returns the object that `throng run --json` prints, without the wall time. Measurements are rounded in it.
    pub fn json(&self) -> serde_json::Value {
        json::to_value(self)
    }

    fn write_headline(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { sim_time: time, finished, .. } = self;
        let agents = counted(self.agents, "agent");
        match self.ended {
            EndReason::Interrupted => {
                writeln!(out, "Interrupted at {time} s, so these figures are partial: {finished} of {agents} finished.")
            }
            EndReason::AllFinal if *finished < self.agents && self.kind == SimulationKind::Crowd => {
                writeln!(
                    out,
                    "Nobody is left after {time} s: {finished} of {agents} finished, and the rest were removed."
                )
            }
            EndReason::AllFinal => {
                writeln!(out, "Everyone finished after {} s: {agents}.", self.clearance_time.unwrap_or(*time))
            }
            EndReason::Duration if self.kind == SimulationKind::Flock => {
                let figures: Vec<_> =
                    self.figures.iter().map(|(key, value)| format!("{} {value}", key.replace('_', " "))).collect();
                writeln!(out, "Ran for {time} s with {}: {}.", counted(self.agents, "boid"), figures.join(", "))
            }
            EndReason::Duration => {
                let stuck = self.stuck.len();
                writeln!(out, "Stopped at the limit of {time} s: {finished} of {agents} finished, {stuck} stuck.")
            }
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write_headline(out)?;
        if let Some(crowd) = &self.crowd {
            for RemainingAgents { state, count, stuck, reason } in &crowd.remaining_reasons {
                writeln!(out, "  {count} in state {state:?}: {}{reason}.", if *stuck { "stuck, as " } else { "" })?;
            }
        }
        if self.yet_to_enter > 0 {
            writeln!(
                out,
                "{} had not entered, of whom {} were waiting for room.",
                self.yet_to_enter, self.held_outside
            )?;
        }
        if self.entry_delay >= 0.05 {
            writeln!(out, "Arrivals waited {:.1} s for room to enter, on average.", self.entry_delay)?;
        }
        if let Some(measurements) = &self.measurements {
            out.write_str(&measurements.text())?;
        }
        if let Some(crowd) = &self.crowd {
            crowd.facilities.fmt(out)?;
            let caveat = if crowd.calibrated { "" } else { "; the model is not calibrated against measured crowds" };
            writeln!(out, "Basis: {}{caveat}.", crowd.flows.basis())?;
        }
        write!(out, "Model {}, seed {}, {}", self.model, self.seed, counted(self.steps as usize, "step"))?;
        if let Some(step_ms) = self.step_ms {
            write!(out, " at {step_ms:.3} ms each")?;
        }
        out.write_str(".")
    }
}
