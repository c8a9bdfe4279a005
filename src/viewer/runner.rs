//! Steps a simulation on its own thread, paced against the wall clock.

use crate::draw::{Canvas, DrawList, Inspection, MapLayer};
use crate::frame::{Command, Frame, Stuck};
use crate::input::{Diagnostic, Severity};
use crate::measure::{Findings, Survey, Trace};
use crate::record::Recorder;
use crate::sim::{Ending, Focus, Simulation, Tally};
use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// No screen shows frames faster than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(12);

pub(super) enum Order {
    Play(bool),
    Step,
    Restart,
    /// Simulated seconds per second; infinite for as fast as possible.
    Speed(f64),
    /// Wait for each frame to be taken before making the next.
    Lockstep(bool),
    Focus(Option<Focus>),
    MapLayers(BTreeSet<MapLayer>),
    Apply(Command),
}

/// Everything that the window knows of one step.
pub(super) struct Moment {
    pub frame: Arc<Frame>,
    pub props: Arc<DrawList>,
    pub inspection: Option<Inspection>,
    pub populations: Vec<usize>,
    pub stuck: Vec<Stuck>,
    pub tally: Tally,
    /// Only for a scene that is measured. Until the end, they run a few frames behind.
    pub measured: Option<(Trace, Findings)>,
    pub ending: Option<Ending>,
    pub step_ms: f64,
    /// The frame before, and the time over which to glide from it.
    pub glide: Option<(Arc<Frame>, Instant, Duration)>,
    /// How many orders it reflects.
    pub orders: u64,
}

#[derive(Default)]
struct Mailbox {
    moment: Option<Moment>,
    problems: Vec<Diagnostic>,
}

pub(super) struct Runner {
    orders: Option<Sender<Order>>,
    pub orders_sent: u64,
    mailbox: Arc<Mutex<Mailbox>>,
    /// Joined only if it has a file to close.
    recording_thread: Option<JoinHandle<()>>,
}

impl Runner {
    /// Also returns the first moment. `wake` is called whenever there is a new one.
    pub fn start(
        simulation: Box<dyn Simulation>,
        (recorder, survey): (Option<Recorder>, Option<Survey>),
        focus: Option<Focus>,
        map_layers: BTreeSet<MapLayer>,
        wake: impl Fn() + Send + 'static,
    ) -> (Self, Moment) {
        let ((orders, inbox), mailbox, records) =
            (mpsc::channel(), Arc::<Mutex<Mailbox>>::default(), recorder.is_some());
        let mut worker = Worker {
            start: simulation.snapshot(),
            simulation,
            recorder,
            survey,
            mailbox: Arc::clone(&mailbox),
            wake: Box::new(wake),
            focus,
            map_layers,
            playing: false,
            lockstep: false,
            speed: 1.0,
            due: Instant::now(),
            shown: None,
            step_ms: 0.0,
            orders: 0,
        };
        let first = worker.moment(None);
        let thread = std::thread::spawn(move || worker.run(&inbox));
        (Self { orders: Some(orders), orders_sent: 0, mailbox, recording_thread: records.then_some(thread) }, first)
    }

    pub fn order(&mut self, order: Order) {
        self.orders_sent += u64::from(self.orders.as_ref().is_some_and(|orders| orders.send(order).is_ok()));
    }

    pub fn take(&self) -> (Option<Moment>, Vec<Diagnostic>) {
        let Mailbox { moment, problems } =
            std::mem::take(&mut *self.mailbox.lock().unwrap_or_else(PoisonError::into_inner));
        (moment, problems)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.orders = None;
        if let Some(thread) = self.recording_thread.take() {
            let _ = thread.join();
            self.take()
                .1
                .iter()
                .filter(|problem| problem.severity == Severity::Error)
                .for_each(|problem| eprintln!("{problem}"));
        }
    }
}

struct Worker {
    simulation: Box<dyn Simulation>,
    start: Box<dyn Simulation>,
    /// Takes the first run, up to its end or to a restart.
    recorder: Option<Recorder>,
    /// It has seen every frame so far.
    survey: Option<Survey>,
    mailbox: Arc<Mutex<Mailbox>>,
    wake: Box<dyn Fn() + Send>,
    focus: Option<Focus>,
    map_layers: BTreeSet<MapLayer>,
    playing: bool,
    lockstep: bool,
    speed: f64,
    due: Instant,
    /// The last frame that was sent, and when.
    shown: Option<(Arc<Frame>, Instant)>,
    step_ms: f64,
    orders: u64,
}

impl Worker {
    fn run(&mut self, inbox: &Receiver<Order>) {
        loop {
            let waiting = self.lockstep && self.mailbox().moment.is_some();
            let wait = match (self.playing, waiting) {
                (false, _) => Duration::from_secs(3600),
                (true, true) => Duration::from_millis(2),
                (true, false) => self.due.saturating_duration_since(Instant::now()),
            };
            match inbox.recv_timeout(wait) {
                Ok(order) => {
                    std::iter::once(order).chain(inbox.try_iter()).for_each(|order| self.obey(order));
                    self.publish(None);
                }
                Err(RecvTimeoutError::Timeout) if self.playing && !waiting => self.play_on(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.close_recording(),
            }
        }
    }

    fn mailbox(&self) -> std::sync::MutexGuard<'_, Mailbox> {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn obey(&mut self, order: Order) {
        self.orders += 1;
        match order {
            Order::Play(playing) => {
                (self.playing, self.due) = (playing && self.simulation.ending().is_none(), Instant::now())
            }
            Order::Step => self.step(),
            Order::Restart => {
                self.close_recording();
                (self.simulation, self.shown) = (self.start.snapshot(), None);
                self.survey = Survey::begun(&*self.simulation);
            }
            Order::Speed(speed) => (self.speed, self.due) = (speed, Instant::now()),
            Order::Lockstep(lockstep) => self.lockstep = lockstep,
            Order::Focus(focus) => self.focus = focus,
            Order::MapLayers(layers) => self.map_layers = layers,
            Order::Apply(command) => self.simulation.apply(&command),
        }
    }

    fn play_on(&mut self) {
        let period = Duration::from_secs_f64((self.simulation.about().time_step / self.speed).min(3600.0));
        self.step();
        // A simulation that falls behind runs slower, and does not race to catch up.
        self.due = (self.due + period).max(Instant::now() - SHORTEST_FRAME);
        let since_shown = self.shown.as_ref().map_or(Duration::MAX, |(_, at)| at.elapsed());
        if since_shown >= SHORTEST_FRAME || period >= SHORTEST_FRAME || self.lockstep || !self.playing {
            self.publish(
                (period >= 2 * SHORTEST_FRAME && !self.lockstep)
                    .then(|| period.max(Duration::from_secs_f64(self.step_ms / 1000.0))),
            );
        }
    }

    fn step(&mut self) {
        if self.simulation.ending().is_none() {
            let began = Instant::now();
            self.simulation.step();
            let step_ms = began.elapsed().as_secs_f64() * 1000.0;
            self.step_ms = if self.step_ms == 0.0 { step_ms } else { 0.9 * self.step_ms + 0.1 * step_ms };
            let frame = if self.recorder.is_some() || self.survey.is_some() {
                self.simulation.frame()
            } else {
                Frame::default()
            };
            self.survey.iter_mut().for_each(|survey| drop(survey.see(&frame)));
            if let Some(Err(message)) = self.recorder.as_mut().map(|recorder| recorder.record(&frame)) {
                self.recorder = None;
                self.mailbox().problems.push(Diagnostic::new(Severity::Error, message));
            }
        }
        if self.simulation.ending().is_some() {
            self.playing = false;
            self.close_recording();
        }
    }

    fn close_recording(&mut self) {
        if let Some(Err(message)) = self.recorder.take().map(|recorder| recorder.finish(Vec::new())) {
            self.mailbox().problems.push(Diagnostic::new(Severity::Error, message));
        }
    }

    fn publish(&mut self, glide: Option<Duration>) {
        let (moment, warnings) = (self.moment(glide), self.simulation.take_warnings());
        let mut mailbox = self.mailbox();
        mailbox.moment = Some(moment);
        mailbox.problems.extend(warnings);
        drop(mailbox);
        (self.wake)();
    }

    fn moment(&mut self, glide: Option<Duration>) -> Moment {
        let (simulation, now) = (&*self.simulation, Instant::now());
        self.survey.iter_mut().filter(|_| simulation.ending().is_some()).for_each(|survey| drop(survey.finish()));
        let (frame, mut props) =
            (Arc::new(simulation.frame()), Canvas::new(simulation.about().bounds.centre().extend(0.0)));
        let layers =
            self.map_layers.iter().filter_map(|&layer| simulation.map_layer(layer, self.focus.map(|it| it.id)));
        layers.for_each(|list| props.retained(&list));
        simulation.draw_props(&mut props);
        let before = self.shown.replace((Arc::clone(&frame), now));
        Moment {
            stuck: if frame.agents.iter().any(|agent| agent.stuck) { simulation.stuck() } else { Vec::new() },
            frame,
            props: Arc::new(props.finish()),
            inspection: self.focus.and_then(|focus| simulation.inspect(focus)),
            populations: simulation.populations(),
            tally: simulation.tally(),
            measured: self.survey.as_ref().map(|survey| (survey.trace.clone(), survey.findings())),
            ending: simulation.ending(),
            step_ms: self.step_ms,
            glide: before.zip(glide).map(|((before, _), duration)| (before, now, duration)),
            orders: self.orders,
        }
    }
}
