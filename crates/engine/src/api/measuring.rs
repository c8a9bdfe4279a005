//! Shows a survey the frames of a simulation that a program may change between steps.

use crate::measure::{Column, MeasurementResults, Survey};
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};
use throng_core::frame::{AgentId, Frame};
use throng_core::sim::Simulation;

#[derive(Clone)]
pub(super) struct Measuring {
    /// The survey sees each frame when the next step begins, so that the frame has the changes that were made in between.
    survey: Survey,
    /// This frame is as the last step left it. It also holds those who left during that step.
    after_last_step: Frame,
    is_changed: bool,
    pub names: Arc<[String]>,
    pub latest: Vec<f64>,
    /// Once the run has ended, these readings include the frames that the survey has yet to go through.
    at_end: OnceLock<Vec<f64>>,
}

impl Measuring {
    pub fn new(survey: Survey, simulation: &dyn Simulation) -> Self {
        let name = |column: &Column| match column.detector.as_str() {
            "" => column.quantity.key().to_owned(),
            detector => format!("{detector}.{}", column.quantity.key()),
        };
        Self {
            after_last_step: simulation.frame(),
            is_changed: false,
            names: survey.trace.columns.iter().map(name).collect(),
            latest: vec![f64::NAN; survey.trace.columns.len()],
            at_end: OnceLock::new(),
            survey,
        }
    }

    /// Notes that the program has changed the simulation, and has removed these agents.
    pub fn note_change(&mut self, removed: &[AgentId]) {
        self.is_changed = true;
        self.at_end.take();
        for id in removed.iter().filter(|&&id| self.after_last_step.agent(id).is_some()) {
            self.survey.withdraw(id.number());
        }
    }

    pub fn before_step(&mut self, simulation: &dyn Simulation) {
        let frame = measured_frame(&self.after_last_step, self.is_changed, simulation);
        if let Some(row) = self.survey.see(&frame).rows.pop() {
            self.latest = row[1..].to_vec();
        }
    }

    pub fn after_step(&mut self, simulation: &dyn Simulation) {
        simulation.write_frame(&mut self.after_last_step);
        self.is_changed = false;
        self.at_end.take();
    }

    /// Returns a copy of the survey that has gone through every frame, and the last row of readings that this added.
    fn finished(&self, simulation: &dyn Simulation) -> (Survey, Option<Vec<f64>>) {
        let mut survey = self.survey.clone();
        let earlier = survey.see(&measured_frame(&self.after_last_step, self.is_changed, simulation)).rows.pop();
        let last = survey.finish().rows.pop();
        (survey, last.or(earlier))
    }

    pub fn readings_at_end(&self, simulation: &dyn Simulation) -> &[f64] {
        self.at_end.get_or_init(|| self.finished(simulation).1.map_or(self.latest.clone(), |row| row[1..].to_vec()))
    }

    pub fn results(&self, simulation: &dyn Simulation) -> MeasurementResults {
        self.finished(simulation).0.findings_of(simulation)
    }
}

/// Returns the present frame, together with the agents that have been removed since the last step.
fn measured_frame<'a>(after_last_step: &'a Frame, is_changed: bool, simulation: &dyn Simulation) -> Cow<'a, Frame> {
    if !is_changed {
        return Cow::Borrowed(after_last_step);
    }
    let mut frame = simulation.frame();
    let removed: Vec<_> = after_last_step.agents.iter().filter(|it| frame.agent(it.id).is_none()).collect();
    if !removed.is_empty() {
        frame.agents.extend(removed);
        frame.agents.sort_by_key(|agent| agent.id);
    }
    Cow::Owned(frame)
}
