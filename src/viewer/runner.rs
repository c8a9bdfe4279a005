//! The runner keeps one or two runs on one clock, on a thread of their own. While playing, that clock follows real
//! time.

use super::snapshot::{RequestedLayers, RunSnapshot};
use super::timeline::Timeline;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use throng_core::frame::{AgentId, Command};
use throng_core::input::{Diagnostic, Severity};
use throng_core::sim::{Clock, Extent};
use throng_formats::record::Recorder;

/// Updates are published no more often than this, since no screen shows frames faster.
const SHORTEST_FRAME: Duration = Duration::from_millis(12);
/// A long seek publishes its progress at this interval.
const PROGRESS: Duration = Duration::from_millis(150);

/// A `Message` is an instruction from the window to the runner's thread.
pub(super) enum Message {
    /// Plays or pauses. Pausing also cancels a seek.
    Play(bool),
    /// Moves by this many steps of the first run.
    Step(i64),
    Seek(f64),
    /// Runs on until the run with this index has the agent, or has ended.
    SeekAgent(usize, AgentId),
    Restart,
    /// Sets the simulated seconds per second. Infinity means as fast as possible.
    Speed(f64),
    /// In lockstep, the runner waits for the window to take each frame before it makes the next.
    Lockstep(bool),
    Show(RequestedLayers),
    Apply(Command),
    /// Gives runs that have not begun these commands, each for a time on the shared clock.
    Schedule(Vec<(f64, Command)>),
    Fork(Sender<Vec<Run>>),
}

/// A `Run` is a timeline that is placed on the shared clock.
pub(super) struct Run {
    pub timeline: Timeline,
    /// The run's own time is 0 at this time of the shared clock.
    pub offset: f64,
}

impl Run {
    fn target(&self, clock: f64) -> u64 {
        self.timeline.step_at(clock - self.offset)
    }

    fn is_at(&self, clock: f64) -> bool {
        self.timeline.is_at(self.target(clock))
    }
}

/// A `ClockState` describes the clock that the runs share.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ClockState {
    /// The clock shows this time, in seconds.
    pub time: f64,
    /// The runs have yet to reach `time`.
    pub is_seeking: bool,
    pub has_ended: bool,
    /// The window is to interpolate from the previous frame over this long.
    pub interpolation: Option<Duration>,
    /// The runner had handled this many messages when it published the state.
    pub messages: u64,
}

/// A `RunnerUpdate` holds the state of the clock and a snapshot of each run.
pub(super) type RunnerUpdate = (ClockState, Vec<RunSnapshot>);

#[derive(Default)]
struct Mailbox {
    update: Option<RunnerUpdate>,
    problems: Vec<Diagnostic>,
}

pub(super) struct Runner {
    messages: Option<Sender<Message>>,
    pub messages_sent: u64,
    mailbox: Arc<Mutex<Mailbox>>,
    /// The thread is joined on drop only if it has a recording to close.
    thread: Option<JoinHandle<()>>,
    records: bool,
}

impl Runner {
    /// Starts the thread, and also returns the first update. `wake` is called whenever there is another.
    pub fn start(runs: Vec<Run>, recorder: Option<Recorder>, wake: impl Fn() + Send + 'static) -> (Self, RunnerUpdate) {
        let (messages, inbox) = mpsc::channel();
        let mailbox = Arc::<Mutex<Mailbox>>::default();
        let records = recorder.is_some();
        let mut worker = Worker {
            clock: runs[0].timeline.frame.time,
            recorder: recorder.map(|recorder| (recorder, runs[0].timeline.frame.step)),
            runs,
            mailbox: Arc::clone(&mailbox),
            wake: Box::new(wake),
            requested: RequestedLayers::default(),
            playing: false,
            lockstep: false,
            speed: 1.0,
            due: Instant::now(),
            shown_at: Instant::now(),
            messages: 0,
            sought: None,
            followed: None,
        };
        let first = worker.update(None);
        worker.collect_warnings();
        let thread = Some(std::thread::spawn(move || worker.run(&inbox)));
        (Self { messages: Some(messages), messages_sent: 0, mailbox, thread, records }, first)
    }

    pub fn send(&mut self, message: Message) {
        self.messages_sent += u64::from(self.messages.as_ref().is_some_and(|messages| messages.send(message).is_ok()));
    }

    pub fn take(&self) -> (Option<RunnerUpdate>, Vec<Diagnostic>) {
        let Mailbox { update, problems } =
            std::mem::take(&mut *self.mailbox.lock().unwrap_or_else(PoisonError::into_inner));
        (update, problems)
    }

    /// Returns whether the thread has ended, which only a panic, as in a plug-in, can cause.
    pub fn has_failed(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.messages = None;
        if let Some(thread) = self.thread.take().filter(|_| self.records) {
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
    runs: Vec<Run>,
    clock: f64,
    /// The recorder is paired with the last step that it has written. It records the first run until that ends, or
    /// until its past is changed.
    recorder: Option<(Recorder, u64)>,
    mailbox: Arc<Mutex<Mailbox>>,
    wake: Box<dyn Fn() + Send>,
    requested: RequestedLayers,
    playing: bool,
    lockstep: bool,
    speed: f64,
    due: Instant,
    shown_at: Instant,
    messages: u64,
    /// The clock moves on until the run with this index has this agent.
    sought: Option<(usize, AgentId)>,
    /// If the first run follows a program, that had got this far when the runner last looked.
    followed: Option<Extent>,
}

impl Worker {
    fn run(&mut self, inbox: &Receiver<Message>) {
        loop {
            let has_moved = self.follow();
            let is_seeking = self.is_busy() || has_moved;
            let waiting = self.lockstep && self.mailbox().update.is_some();
            let wait = match (self.playing, waiting) {
                _ if is_seeking => Duration::ZERO,
                (false, _) if self.followed.is_some() => SHORTEST_FRAME,
                (false, _) => Duration::from_secs(3600),
                (true, true) => Duration::from_millis(2),
                (true, false) => self.due.saturating_duration_since(Instant::now()),
            };
            let has_worked = match inbox.recv_timeout(wait) {
                Ok(message) => {
                    self.handle(message);
                    inbox.try_iter().for_each(|message| self.handle(message));
                    true
                }
                Err(RecvTimeoutError::Disconnected) => return self.close_recording(),
                Err(RecvTimeoutError::Timeout) => is_seeking,
            };
            if has_worked {
                self.seek_briefly();
            } else if self.playing && !waiting {
                self.play_step();
            }
        }
    }

    /// Keeps up with the program that the first run follows, and returns whether that has moved on.
    ///
    /// The clock goes along unless the user has wound it back.
    fn follow(&mut self) -> bool {
        let timeline = &mut self.runs[0].timeline;
        let Some(extent) = timeline.now.simulation.followed().filter(|&it| Some(it) != self.followed) else {
            return false;
        };
        let before = self.followed.replace(extent);
        let is_revised = before.is_some_and(|before| before.revision != extent.revision);
        let was_at_end = before.is_none_or(|before| self.clock >= timeline.time_of(before.steps));
        timeline.extend_to(extent.steps, is_revised);
        if was_at_end || is_revised {
            self.set_clock(f64::MAX);
        }
        true
    }

    fn mailbox(&self) -> std::sync::MutexGuard<'_, Mailbox> {
        self.mailbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_seeking(&self) -> bool {
        self.runs.iter().any(|run| !run.is_at(self.clock))
    }

    fn is_busy(&self) -> bool {
        self.is_seeking() || self.sought.is_some()
    }

    fn has_ended(&self) -> bool {
        self.runs.iter().all(|run| run.timeline.now.simulation.ending().is_some())
    }

    /// Sets the clock, but keeps it between the earliest start and the latest end.
    fn set_clock(&mut self, time: f64) {
        let times = |step: fn(&Timeline) -> Option<u64>| {
            self.runs.iter().map(move |Run { timeline, offset }| {
                step(timeline).map_or(f64::MAX, |it| timeline.time_of(it) + offset)
            })
        };
        let start = times(|it| Some(it.first)).fold(f64::MAX, f64::min);
        let end = times(|it| it.end).fold(0.0, f64::max);
        self.clock = time.min(end).max(start.max(0.0));
    }

    /// Stops a seek, and leaves the clock where the runs have got to.
    fn cancel_seek(&mut self) {
        let behind = self.runs.iter().filter(|run| run.timeline.frame.step != run.target(self.clock));
        self.set_clock(behind.map(|run| run.timeline.frame.time + run.offset).reduce(f64::min).unwrap_or(self.clock));
    }

    fn handle(&mut self, message: Message) {
        self.messages += 1;
        if !matches!(message, Message::Show(_) | Message::Speed(_) | Message::Lockstep(_) | Message::Fork(_)) {
            self.sought = None;
        }
        match message {
            Message::Play(true) => {
                self.playing = true;
                self.due = Instant::now();
            }
            Message::Play(false) => {
                self.playing = false;
                self.cancel_seek();
            }
            Message::Step(steps) => self.step(steps),
            Message::Seek(time) => self.set_clock(time),
            Message::SeekAgent(run, id) => self.sought = Some((run, id)),
            Message::Restart => {
                self.close_recording();
                self.runs.iter_mut().for_each(|run| run.timeline.restart());
                self.set_clock(0.0);
            }
            Message::Speed(speed) => {
                self.speed = speed;
                self.due = Instant::now();
            }
            Message::Lockstep(lockstep) => self.lockstep = lockstep,
            Message::Show(requested) => {
                let is_thorough = requested.map.is_some_and(|(map, _)| map.kind.statistic().is_some());
                self.runs.iter_mut().for_each(|run| run.timeline.is_thorough = is_thorough);
                self.requested = requested;
            }
            Message::Apply(command) => {
                self.cancel_seek();
                self.catch_up();
                if self.recorder.as_ref().is_some_and(|&(_, last)| last > self.runs[0].timeline.frame.step) {
                    self.close_recording();
                }
                self.runs.iter_mut().for_each(|run| run.timeline.apply(command.clone()));
            }
            Message::Schedule(commands) => {
                for Run { timeline, offset } in &mut self.runs {
                    timeline.schedule(commands.iter().map(|(time, command)| (time - *offset, command.clone())));
                }
            }
            Message::Fork(reply) => {
                _ = reply.send(self.runs.iter().map(|run| Run { timeline: run.timeline.fork(), ..*run }).collect())
            }
        }
    }

    fn step(&mut self, steps: i64) {
        let time_step = self.runs[0].timeline.info().time_step;
        let was_there = !self.is_seeking();
        let from =
            if steps > 0 { (self.clock / time_step + 1e-6) as u64 } else { Clock::steps_in(self.clock, time_step) };
        self.set_clock(Clock::seconds(from.saturating_add_signed(steps), time_step));
        if was_there && steps == 1 {
            self.catch_up();
        }
    }

    fn catch_up(&mut self) {
        while self.is_seeking() {
            self.approach();
        }
    }

    /// Moves the run that is furthest behind, so that the two stay together on the way.
    fn approach(&mut self) {
        let clock = self.clock;
        let time = |run: &Run| run.timeline.frame.time + run.offset;
        if let Some(run) =
            self.runs.iter_mut().filter(|run| !run.is_at(clock)).min_by(|a, b| time(a).total_cmp(&time(b)))
        {
            run.timeline.approach(run.target(clock));
        }
        self.set_clock(clock);
        let timeline = &self.runs[0].timeline;
        if let Some((recorder, last)) = self.recorder.as_mut().filter(|(_, last)| *last < timeline.frame.step) {
            *last = timeline.frame.step;
            if let Err(message) = recorder.record(&*timeline.now.simulation, || &timeline.frame) {
                self.recorder = None;
                self.mailbox().problems.push(Diagnostic::new(Severity::Error, message));
            } else if timeline.end.is_some() {
                self.close_recording();
            }
        }
    }

    fn seek_briefly(&mut self) {
        let began = Instant::now();
        while self.is_busy() && began.elapsed() < 2 * SHORTEST_FRAME {
            if self.is_seeking() { self.approach() } else { self.look_for_agent() }
        }
        if !self.is_busy() || self.shown_at.elapsed() >= PROGRESS {
            self.publish(None);
        }
    }

    /// Ends the search for an agent if it is there or the runs are over, and otherwise takes a step.
    fn look_for_agent(&mut self) {
        let before = self.clock;
        self.sought.take_if(|&mut (run, id)| self.runs[run].timeline.frame.agent(id).is_some());
        if self.sought.is_some() {
            self.step(1);
            self.sought.take_if(|_| self.clock <= before);
        }
    }

    fn play_step(&mut self) {
        let period = Duration::from_secs_f64((self.runs[0].timeline.info().time_step / self.speed).min(3600.0));
        let began = Instant::now();
        self.step(1);
        self.playing = !self.has_ended();
        // A simulation that falls behind runs slower, and does not race to catch up.
        self.due = (self.due + period).max(Instant::now() - SHORTEST_FRAME);
        if self.shown_at.elapsed() >= SHORTEST_FRAME || period >= SHORTEST_FRAME || self.lockstep || !self.playing {
            self.publish((period >= 2 * SHORTEST_FRAME && !self.lockstep).then(|| period.max(began.elapsed())));
        }
    }

    fn close_recording(&mut self) {
        if let Some(Err(message)) = self.recorder.take().map(|(recorder, _)| recorder.finish(Vec::new())) {
            self.mailbox().problems.push(Diagnostic::new(Severity::Error, message));
        }
    }

    fn collect_warnings(&mut self) {
        let warnings: Vec<_> =
            self.runs.iter_mut().flat_map(|run| std::mem::take(&mut run.timeline.warnings)).collect();
        self.mailbox().problems.extend(warnings);
    }

    fn publish(&mut self, interpolation: Option<Duration>) {
        self.collect_warnings();
        let update = self.update(interpolation);
        self.mailbox().update = Some(update);
        self.shown_at = Instant::now();
        (self.wake)();
    }

    fn update(&self, interpolation: Option<Duration>) -> RunnerUpdate {
        let runs: Vec<_> = self.runs.iter().map(|run| (&run.timeline, self.clock - run.offset)).collect();
        let clock = ClockState {
            time: self.clock,
            is_seeking: self.is_busy(),
            has_ended: self.has_ended(),
            interpolation,
            messages: self.messages,
        };
        (clock, RunSnapshot::of_each(&runs, &self.requested))
    }
}
