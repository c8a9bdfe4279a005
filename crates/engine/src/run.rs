//! Steps a simulation and shows each step to observers, such as a recorder, a survey or a progress bar.
//!
//! Every command steps through this one loop. Writing a frame takes a pass over all agents, so the
//! loop writes one only when an observer asks for it, and at most once for each step.

use crate::measure::{QualityMonitor, Survey, Tables};
use std::cell::{Cell, OnceCell};
use std::convert::Infallible;
use std::time::{Duration, Instant};
use throng_core::frame::Frame;
use throng_core::input::Diagnostic;
use throng_core::sim::Simulation;
use throng_formats::record::{RecordError, Recorder};

/// An observer is shown the state at which a run starts, and then the state after each step.
///
/// An observer that can fail, such as one that writes a file, names its error as `E`. An error ends the run.
pub trait Observer<E = Infallible> {
    /// Looks at the state before the first step. By default, that state is observed like any other.
    fn start(&mut self, state: &StepState) -> Result<(), E> {
        self.observe(state)
    }

    /// Looks at the state after a step.
    fn observe(&mut self, state: &StepState) -> Result<(), E>;
}

/// This is a simulation between two steps, as observers see it.
pub struct StepState<'a> {
    pub simulation: &'a dyn Simulation,
    /// These warnings have arisen since the last step. Any from before the first step come with that step.
    pub warnings: &'a [Diagnostic],
    frame: &'a LazyFrame,
}

impl StepState<'_> {
    /// Returns the frame of this state, and writes it if no observer has asked for it yet.
    pub fn frame(&self) -> &Frame {
        self.frame.get(self.simulation)
    }
}

/// A lazy frame is written on its first use, into the memory of the frame before it.
#[derive(Default)]
struct LazyFrame {
    current: OnceCell<Frame>,
    spare: Cell<Frame>,
}

impl LazyFrame {
    fn get(&self, simulation: &dyn Simulation) -> &Frame {
        self.current.get_or_init(|| {
            let mut frame = self.spare.take();
            simulation.write_frame(&mut frame);
            frame
        })
    }

    fn invalidate(&mut self) {
        if let Some(frame) = self.current.take() {
            self.spare.set(frame);
        }
    }
}

/// The run loop steps a borrowed simulation, times the steps, and feeds observers in the order in which they are given.
///
/// It is cheap to create, so a caller that takes one step at a time can make one for each step.
pub struct RunLoop<'a> {
    simulation: &'a mut dyn Simulation,
    frame: LazyFrame,
    steps: u64,
    stepping: Duration,
}

impl<'a> RunLoop<'a> {
    pub fn new(simulation: &'a mut dyn Simulation) -> Self {
        Self { simulation, frame: LazyFrame::default(), steps: 0, stepping: Duration::ZERO }
    }

    /// Gives the loop an old frame whose memory it may reuse.
    pub fn with_buffer(self, buffer: Frame) -> Self {
        self.frame.spare.set(buffer);
        self
    }

    /// Takes one step, even if the run has ended, and shows it to observers that cannot fail.
    pub fn step(&mut self, observers: &mut [&mut dyn Observer]) {
        let Ok(()) = self.try_step(observers);
    }

    /// Runs to the end, with observers that cannot fail.
    pub fn run(&mut self, observers: &mut [&mut dyn Observer]) {
        self.run_until(observers, |_| false);
    }

    /// Runs to the end or until `should_stop` returns true, with observers that cannot fail.
    pub fn run_until(&mut self, observers: &mut [&mut dyn Observer], should_stop: impl FnMut(&dyn Simulation) -> bool) {
        let Ok(()) = self.try_run_until(observers, should_stop);
    }

    /// Shows the present state to the observers, and then steps until the run ends, `should_stop` returns true, or an
    /// observer fails.
    pub fn try_run_until<E>(
        &mut self,
        observers: &mut [&mut dyn Observer<E>],
        mut should_stop: impl FnMut(&dyn Simulation) -> bool,
    ) -> Result<(), E> {
        let state = StepState { simulation: self.simulation, warnings: &[], frame: &self.frame };
        for observer in observers.iter_mut() {
            observer.start(&state)?;
        }
        while self.simulation.ending().is_none() && !should_stop(self.simulation) {
            self.try_step(observers)?;
        }
        Ok(())
    }

    fn try_step<E>(&mut self, observers: &mut [&mut dyn Observer<E>]) -> Result<(), E> {
        let began = Instant::now();
        self.simulation.step();
        self.stepping += began.elapsed();
        self.steps += 1;
        self.frame.invalidate();

        let warnings = self.simulation.take_warnings();
        let state = StepState { simulation: self.simulation, warnings: &warnings, frame: &self.frame };
        observers.iter_mut().try_for_each(|observer| observer.observe(&state))
    }

    /// Returns the mean wall time of this loop's steps in milliseconds, without the time that observers took.
    pub fn step_ms(&self) -> f64 {
        self.stepping.as_secs_f64() * 1000.0 / self.steps.max(1) as f64
    }

    /// Returns the frame of the present state, and writes it if no observer has asked for it.
    pub fn into_frame(self) -> Frame {
        self.frame.get(self.simulation);
        self.frame.current.into_inner().unwrap_or_default()
    }
}

/// An observer that is absent does nothing.
impl<E, T: Observer<E>> Observer<E> for Option<T> {
    fn start(&mut self, state: &StepState) -> Result<(), E> {
        self.as_mut().map_or(Ok(()), |observer| observer.start(state))
    }

    fn observe(&mut self, state: &StepState) -> Result<(), E> {
        self.as_mut().map_or(Ok(()), |observer| observer.observe(state))
    }
}

/// A list of diagnostics collects the warnings of the run.
impl Observer for Vec<Diagnostic> {
    fn observe(&mut self, state: &StepState) -> Result<(), Infallible> {
        self.extend_from_slice(state.warnings);
        Ok(())
    }
}

impl Observer for Survey {
    fn observe(&mut self, state: &StepState) -> Result<(), Infallible> {
        self.see(state.frame());
        Ok(())
    }
}

impl Observer for QualityMonitor {
    fn observe(&mut self, state: &StepState) -> Result<(), Infallible> {
        self.see(state.frame());
        Ok(())
    }
}

/// This observer measures a run, and writes the measurements to CSV files as they become known.
pub struct TabulatedSurvey<'a> {
    pub survey: &'a mut Survey,
    pub tables: &'a mut Tables,
}

impl Observer<RecordError> for TabulatedSurvey<'_> {
    fn observe(&mut self, state: &StepState) -> Result<(), RecordError> {
        self.tables.write(&self.survey.see(state.frame()))
    }
}

impl Observer<RecordError> for Recorder {
    /// A recorder has written the first frame when it was created.
    fn start(&mut self, _: &StepState) -> Result<(), RecordError> {
        Ok(())
    }

    fn observe(&mut self, state: &StepState) -> Result<(), RecordError> {
        self.record(state.simulation, || state.frame())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::{Registry, Request};

    #[test]
    fn a_frame_is_written_only_when_an_observer_asks_for_it() {
        let request = Request { file: Some("doorway".into()), ..Request::default() };
        let mut simulation = Registry::new().open(&request).project.unwrap().simulation;
        let mut survey = Survey::of(&*simulation);
        let mut run = RunLoop::new(&mut *simulation);

        run.run_until(&mut [&mut Vec::new()], |simulation| simulation.steps() == 2);
        assert!(run.frame.current.get().is_none() && run.frame.spare.take().agents.is_empty());

        run.step(&mut [&mut survey]);
        assert_eq!(run.frame.current.get().map(Frame::step), Some(3));

        run.step(&mut []);
        assert_eq!(run.into_frame(), simulation.frame());
    }
}
