//! The history of a run records its events, and every agent's states and speeds. Each part has a bound on its size.

use std::collections::BTreeMap;
use std::sync::Arc;
use throng_core::frame::{AgentId, Command, Frame};

/// The log of states and the log of speeds may each take this many bytes. Beyond it, the oldest states are dropped and
/// the speeds thin out.
const BYTES_EACH: usize = 31 << 20;
const MOST_SAMPLES: usize = 8192;
const MOST_MARKS: usize = 5000;
/// Marks with the same label are merged if they are at most this many seconds apart.
const SAME_MARK: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::viewer) enum MarkKind {
    Event,
    Command,
    /// Some agents are stuck, and this is the first of them.
    Stuck(AgentId),
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) struct Mark {
    pub times: [f64; 2],
    pub kind: MarkKind,
    pub label: Arc<str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::viewer) struct AgentHistory {
    /// The agent entered each state at the given time. `None` stands for leaving the scene.
    pub states: Vec<(f64, Option<u32>)>,
    pub speeds: Vec<[f64; 2]>,
}

/// A `Log` holds values by step, and within a step in order of id.
#[derive(Clone)]
struct Log<Value> {
    entries: BTreeMap<u64, Arc<[(AgentId, Value)]>>,
    bytes: usize,
}

impl<Value: Copy> Log<Value> {
    fn new() -> Self {
        Self { entries: BTreeMap::new(), bytes: 0 }
    }

    fn size(values: &[(AgentId, Value)]) -> usize {
        size_of_val(values) + 96
    }

    fn add(&mut self, step: u64, values: Arc<[(AgentId, Value)]>) {
        if !values.is_empty() && !self.entries.contains_key(&step) {
            self.bytes += Self::size(&values);
            self.entries.insert(step, values);
        }
    }

    fn retain(&mut self, wanted: impl Fn(u64) -> bool) {
        self.entries.retain(|&step, _| wanted(step));
        self.bytes = self.entries.values().map(|values| Self::size(values)).sum();
    }

    fn of(&self, id: AgentId) -> impl Iterator<Item = (u64, Value)> {
        self.entries.iter().filter_map(move |(&step, values)| {
            Some((step, values[values.binary_search_by_key(&id, |it| it.0).ok()?].1))
        })
    }
}

#[derive(Clone)]
pub(in crate::viewer) struct RunHistory {
    pub marks: Arc<Vec<Mark>>,
    states: Log<Option<u32>>,
    /// Changes before this step have been dropped.
    states_from: u64,
    speeds: Log<f32>,
    speed_period: u64,
}

impl RunHistory {
    pub(super) fn new(first: &Frame) -> Self {
        let mut run_history =
            Self { marks: Arc::default(), states: Log::new(), states_from: 0, speeds: Log::new(), speed_period: 1 };
        run_history.note(&Frame::default(), first);
        run_history
    }

    /// Records the changes of state and the speeds of a step. It does no harm to record a step again.
    pub(super) fn note(&mut self, before: &Frame, frame: &Frame) {
        let mut changes = Vec::new();
        let mut earlier = before.agents.iter().peekable();
        for agent in &frame.agents {
            changes.extend(std::iter::from_fn(|| earlier.next_if(|old| old.id < agent.id)).map(|gone| (gone.id, None)));
            if earlier.next_if(|old| old.id == agent.id).is_none_or(|old| old.state != agent.state) {
                changes.push((agent.id, Some(agent.state)));
            }
        }
        if frame.step >= self.states_from {
            self.states.add(frame.step, changes.into_iter().chain(earlier.map(|gone| (gone.id, None))).collect());
        }
        while self.states.bytes > BYTES_EACH {
            let from = self.states.entries.keys().nth(self.states.entries.len() / 4).map_or(0, |step| step + 1);
            self.states.retain(|step| step >= from);
            self.states_from = from;
        }
        if frame.step.is_multiple_of(self.speed_period) {
            self.speeds.add(frame.step, frame.agents.iter().map(|agent| (agent.id, agent.velocity.length())).collect());
        }
        while self.speeds.bytes > BYTES_EACH || self.speeds.entries.len() > MOST_SAMPLES {
            self.speed_period = self.speed_period.saturating_mul(2);
            let period = self.speed_period;
            let has_choice = self.speeds.entries.len() > 1;
            self.speeds.retain(|step| has_choice && step.is_multiple_of(period));
        }
    }

    /// Adds the marks of a step that has been reached for the first time.
    pub(super) fn mark(&mut self, frame: &Frame, events: &[Arc<str>]) {
        events.iter().for_each(|event| self.add_mark(frame.time, MarkKind::Event, event));
        if let Some(first) = frame.agents.iter().find(|agent| agent.stuck) {
            self.add_mark(frame.time, MarkKind::Stuck(first.id), "Agents are stuck");
        }
    }

    pub(super) fn mark_command(&mut self, time: f64, command: &Command) {
        let label = match command {
            Command::Trigger(name) => &format!("You raised {name}"),
            Command::DropObstacle(..) => "You dropped an obstacle",
            Command::LiftObstacle(..) => "You lifted an obstacle",
            Command::Slider(..) => "You moved a slider",
            Command::Sketch(_) => "You changed the strokes",
            Command::SetDoor { .. } => "You opened or shut a door",
            Command::Add(_) | Command::Remove(_) | Command::Agent(..) | Command::Agents(_) | Command::Prefer(_) => {
                "You changed an agent"
            }
        };
        self.add_mark(time, MarkKind::Command, label);
    }

    fn add_mark(&mut self, time: f64, kind: MarkKind, label: &str) {
        let marks = Arc::make_mut(&mut self.marks);
        let is_full = marks.len() >= MOST_MARKS;
        match marks
            .iter_mut()
            .rfind(|mark| *mark.label == *label)
            .filter(|mark| is_full || time - mark.times[1] <= SAME_MARK)
        {
            Some(mark) => mark.times[1] = time,
            None if is_full => {}
            None => marks.push(Mark { times: [time; 2], kind, label: label.into() }),
        }
    }

    pub(super) fn forget_after(&mut self, step: u64, time: f64) {
        self.states.retain(|own| own <= step);
        self.speeds.retain(|own| own <= step);
        self.states_from = self.states_from.min(step + 1);
        let marks = Arc::make_mut(&mut self.marks);
        marks.retain(|mark| mark.times[0] <= time);
        marks.iter_mut().for_each(|mark| mark.times[1] = mark.times[1].min(time));
    }

    pub fn agent_history(&self, id: AgentId, time_of: impl Fn(u64) -> f64) -> AgentHistory {
        AgentHistory {
            states: self.states.of(id).map(|(step, state)| (time_of(step), state)).collect(),
            speeds: self.speeds.of(id).map(|(step, speed)| [time_of(step), speed.into()]).collect(),
        }
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.states.bytes + self.speeds.bytes
    }
}
