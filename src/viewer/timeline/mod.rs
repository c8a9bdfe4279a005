//! A [`Timeline`] is a run that can be wound both ways. Going back restores a keyframe and steps on from there, with
//! the commands that were given, so the past is the same to the last bit and can be inspected in full.

mod keyframes;
mod run_history;
mod trails;

pub(super) use run_history::{AgentHistory, Mark, MarkKind};
pub(super) use trails::Trails;

use keyframes::Keyframes;
use run_history::RunHistory;
use std::sync::Arc;
use std::time::Instant;
use throng_core::draw::building::StairFlight;
use throng_core::frame::{Command, Frame};
use throng_core::input::Diagnostic;
use throng_core::sim::{Clock, Simulation, SimulationInfo};
use throng_engine::measure::{DensityMap, MeasurementResults, Survey, Trace};
use throng_meshes::person::GaitTracker;

/// The keyframes of one run may take this many bytes, besides its start. Its history takes up to 64 MiB more.
pub(super) const KEYFRAME_BYTES: usize = 448 << 20;
/// A recording is not read through if that means more positions than this, unless something is summed over it.
const MOST_READ: u64 = 3_000_000;

/// A `State` is a simulation together with all that has been gathered from its frames.
pub(super) struct State {
    pub simulation: Box<dyn Simulation>,
    survey: Option<Survey>,
    /// This map gathers the statistics of density from the frames that also make the trails.
    pub densities: DensityMap,
    pub trails: Trails,
    pub gaits: GaitTracker,
    /// Frames of a recording were skipped on the way here.
    has_gaps: bool,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let survey = self.survey.clone();
        let densities = self.densities.clone();
        let trails = self.trails.clone();
        Self {
            simulation: self.simulation.snapshot(),
            survey,
            densities,
            trails,
            gaits: self.gaits.clone(),
            has_gaps: self.has_gaps,
        }
    }
}

impl State {
    fn footprint(&self) -> usize {
        self.simulation.footprint()
            + self.survey.as_ref().map_or(0, Survey::footprint)
            + self.densities.footprint()
            + self.trails.footprint()
            + self.gaits.footprint()
    }

    fn observe(&mut self, frame: &Frame, is_first: bool) {
        let info = self.simulation.info();
        if let Some(survey) = &mut self.survey {
            survey.see(frame);
            // A run that follows a program may go on after what looks like its end.
            if self.simulation.ending().is_some() && self.simulation.followed().is_none() {
                drop(survey.finish());
            }
        }
        self.gaits.observe(frame);
        let period = Clock::steps_in(Trails::PERIOD, info.time_step).max(1);
        let is_sampled = frame.step.is_multiple_of(period);
        if is_sampled {
            self.trails.add(frame);
        }
        if is_sampled || is_first {
            self.densities.add(frame, if is_first { 0.0 } else { period as f64 * info.time_step }, &*self.simulation);
        }
    }
}

#[derive(Clone)]
pub(super) struct Timeline {
    pub now: State,
    pub frame: Arc<Frame>,
    /// This is the frame of the previous step, unless the present step is the first.
    before: Option<Arc<Frame>>,
    keyframes: Keyframes,
    /// The commands are in order of step. Each is applied on arriving at its step, after any keyframe has been taken.
    pub commands: Arc<Vec<(u64, Command)>>,
    pub flights: Arc<[StairFlight]>,
    pub run_history: RunHistory,
    pub first: u64,
    /// The run has been simulated up to this step.
    pub reached: u64,
    /// The run ends at this step, if that is known yet.
    pub end: Option<u64>,
    /// This trace keeps the readings up to `reached` while the present lies before that.
    longest_trace: Option<Trace>,
    /// A statistic of density is shown, so no frame may be skipped.
    pub is_thorough: bool,
    pub step_ms: f64,
    pub warnings: Vec<Diagnostic>,
}

impl Timeline {
    pub fn new(mut simulation: Box<dyn Simulation>, budget: usize) -> Self {
        let frame = Arc::new(simulation.frame());
        let survey = Survey::if_wanted(&*simulation);
        let warnings = simulation.take_warnings();
        let has_flights = simulation.info().layers.len() > 1;
        let flights = if has_flights { Arc::from(&simulation.scenery().building.flights[..]) } else { Arc::default() };
        let gaits = GaitTracker::new(&flights);
        let mut now = State {
            simulation,
            survey,
            densities: DensityMap::default(),
            trails: Trails::default(),
            gaits,
            has_gaps: false,
        };
        now.observe(&frame, true);
        let mut timeline = Self {
            keyframes: Keyframes::new(now.clone(), budget),
            run_history: RunHistory::new(&frame),
            first: frame.step,
            reached: frame.step,
            now,
            frame,
            before: None,
            commands: Arc::default(),
            flights,
            end: None,
            longest_trace: None,
            is_thorough: false,
            step_ms: 0.0,
            warnings,
        };
        timeline.forget_after(timeline.first);
        timeline
    }

    /// Returns a copy of the run that takes no more keyframes, for going through once.
    pub fn fork(&self) -> Self {
        let mut fork = self.clone();
        fork.keyframes.freeze();
        fork
    }

    pub fn info(&self) -> &Arc<SimulationInfo> {
        self.now.simulation.info()
    }

    /// Returns the first step at or after a time, within the steps that the run has.
    pub fn step_at(&self, time: f64) -> u64 {
        Clock::steps_in(time, self.info().time_step).clamp(self.first, self.end.unwrap_or(u64::MAX))
    }

    pub fn time_of(&self, step: u64) -> f64 {
        Clock::seconds(step, self.info().time_step)
    }

    /// Returns the frame at a time between the previous step and the present one.
    pub fn frame_at(&self, time: f64) -> Arc<Frame> {
        match self.before.as_ref().filter(|before| before.time < time && time < self.frame.time - 1e-7) {
            Some(before) => {
                Arc::new(before.towards(&self.frame, (time - before.time) / (self.frame.time - before.time)))
            }
            None => Arc::clone(&self.frame),
        }
    }

    pub fn is_at(&self, target: u64) -> bool {
        self.frame.step == target && !(self.is_thorough && self.now.has_gaps)
    }

    /// Does one small part of the work of getting to a step.
    pub fn approach(&mut self, target: u64) {
        let step = self.frame.step;
        let keyframe = self.keyframes.before(target);
        let lead_in = Clock::steps_in(Trails::SECONDS, self.info().time_step).min(1000) + 1;
        let is_far =
            || target.saturating_sub(step + lead_in).saturating_mul(self.frame.agents.len().max(10) as u64) > MOST_READ;
        if target < step || keyframe.simulation.steps() > step || (self.is_thorough && self.now.has_gaps) {
            self.restore(&keyframe);
        } else if !self.is_thorough
            && self.now.survey.is_none()
            && is_far()
            && self.now.simulation.skip_to(target - lead_in)
        {
            (self.now.has_gaps, self.now.trails, self.frame) =
                (true, Trails::default(), Arc::new(self.now.simulation.frame()));
        } else if step < target {
            self.advance(target);
        }
    }

    fn restore(&mut self, keyframe: &State) {
        if self.frame.step == self.reached {
            self.longest_trace = self.now.survey.as_ref().map(|survey| survey.trace.clone());
        }
        self.now = keyframe.clone();
        self.frame = Arc::new(self.now.simulation.frame());
        self.before = None;
        self.repeat_commands();
    }

    fn advance(&mut self, target: u64) {
        let began = Instant::now();
        self.now.simulation.step();
        let step_ms = began.elapsed().as_secs_f64() * 1000.0;
        self.step_ms = if self.step_ms == 0.0 { step_ms } else { 0.9 * self.step_ms + 0.1 * step_ms };
        let mut frame = self.before.take().and_then(Arc::into_inner).unwrap_or_default();
        self.now.simulation.write_frame(&mut frame);
        let before = std::mem::replace(&mut self.frame, Arc::new(frame));
        self.now.observe(&self.frame, false);
        if self.warnings.len() < 100 {
            self.warnings.extend(self.now.simulation.take_warnings());
        }
        if !self.keyframes.is_frozen() {
            self.run_history.note(&before, &self.frame);
        }
        if self.frame.step > self.reached {
            self.run_history.mark(&self.frame, self.now.simulation.fired_events());
            self.mark_scheduled();
            self.reached = self.frame.step;
            self.longest_trace = None;
        }
        if self.now.simulation.ending().is_some() && !self.is_follower() {
            self.end = Some(self.frame.step);
        } else if !self.now.has_gaps {
            self.keyframes.offer(&self.now, target);
        }
        self.before = Some(before);
        self.repeat_commands();
    }

    fn repeat_commands(&mut self) {
        let step = self.frame.step;
        let due = self.commands[self.commands.partition_point(|it| it.0 < step)..].iter().take_while(|it| it.0 == step);
        if due.map(|(_, command)| self.now.simulation.apply(command)).count() > 0 {
            self.frame = Arc::new(self.now.simulation.frame());
        }
    }

    /// Gives a run that is still at its start the commands of another, each for its own time.
    pub fn schedule(&mut self, commands: impl Iterator<Item = (f64, Command)>) {
        if !self.info().is_recording {
            self.commands = Arc::new(commands.map(|(time, command)| (self.step_at(time), command)).collect());
            self.mark_scheduled();
            self.repeat_commands();
        }
    }

    fn mark_scheduled(&mut self) {
        for (_, command) in self.commands.iter().filter(|(step, _)| *step == self.frame.step) {
            self.run_history.mark_command(self.frame.time, command);
        }
    }

    /// Applies a command at the present step, and discards what came after it.
    pub fn apply(&mut self, command: Command) {
        if !self.info().is_recording && !self.is_follower() {
            self.forget_after(self.frame.step);
            self.run_history.mark_command(self.frame.time, &command);
            // A command goes to each of two compared runs, and one of them may have no use for it.
            _ = self.now.simulation.apply(&command);
            Arc::make_mut(&mut self.commands).push((self.frame.step, command));
            self.frame = Arc::new(self.now.simulation.frame());
        }
    }

    fn forget_after(&mut self, step: u64) {
        self.keyframes.forget_after(step);
        self.run_history.forget_after(step, self.time_of(step));
        Arc::make_mut(&mut self.commands).retain(|it| it.0 <= step);
        let info = self.info();
        let has_ended = self.now.simulation.ending().is_some();
        self.end = if info.is_recording {
            Some(Clock::steps_in(info.duration, info.time_step))
        } else {
            self.now.simulation.followed().map(|extent| extent.steps).or(has_ended.then_some(step))
        };
        self.reached = step;
        self.longest_trace = None;
    }

    fn is_follower(&self) -> bool {
        self.now.simulation.followed().is_some()
    }

    /// Moves the end of a run that follows a program. If the program has revised the past, the run starts again.
    pub fn extend_to(&mut self, end: u64, is_revised: bool) {
        if is_revised {
            self.restore(&self.keyframes.before(self.first));
            self.forget_after(self.first);
            self.run_history = RunHistory::new(&self.frame);
        }
        self.end = Some(end);
    }

    /// Goes to the start, and forgets the commands with all that they caused.
    pub fn restart(&mut self) {
        let had_commands = !std::mem::take(&mut self.commands).is_empty();
        self.restore(&self.keyframes.before(self.first));
        if had_commands {
            self.forget_after(self.first);
            self.run_history = RunHistory::new(&self.frame);
        }
    }

    /// Returns the values of the sliders at the present step.
    pub fn sliders(&self) -> Vec<f64> {
        let mut values: Vec<f64> = self.info().sliders.iter().map(|slider| slider.value).collect();
        for (_, command) in self.commands.iter().take_while(|it| it.0 <= self.frame.step) {
            if let &Command::Slider(index, value) = command
                && let Some(own) = values.get_mut(index)
            {
                *own = value;
            }
        }
        values
    }

    /// Returns the readings as far as they are known, and the results up to the present.
    pub fn measured(&self) -> Option<(Trace, MeasurementResults)> {
        let survey = self.now.survey.as_ref()?;
        let simulation = &*self.now.simulation;
        let mut results = survey.findings_of(simulation);
        if !self.info().is_recording && simulation.ending().is_none() {
            // The survey lags, and has yet to see the latest arrivals.
            let missing = simulation.agent_counts().expected().saturating_sub(results.travel_time.count);
            results.travel_time.missing = missing;
            results.waiting_time.missing = missing;
        }
        Some((self.longest_trace.as_ref().unwrap_or(&survey.trace).clone(), results))
    }
}

#[cfg(test)]
mod tests;
