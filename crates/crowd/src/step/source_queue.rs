//! This module works out when the agents of a source fall due, and counts those who wait outside.

use crate::scene::{ArrivalSchedule, Source, Wave};
use throng_core::frame::AgentId;
use throng_core::input::limits;
use throng_core::sim::Stream;

/// This is the progress of a wave that has begun.
#[derive(Clone, Copy)]
struct Running {
    wave: usize,
    issued: u64,
    due_at: f64,
}

#[derive(Clone, Default)]
pub(super) struct SourceQueue {
    /// This many waves have begun, or this many listed agents have fallen due.
    begun: usize,
    running: Vec<Running>,
    /// This many of the waves' agents are due.
    pub waiting: u64,
    /// The listed agents with these numbers are due.
    pub listed: Vec<usize>,
    pub admitted: u64,
    pub seconds_blocked: f64,
    /// The party that is entering has this id and this many members so far, of whom the last came at this second.
    pub party: Option<(AgentId, u32, f64)>,
}

impl Running {
    fn new(waves: &[Wave], wave: usize, stream: Stream) -> Self {
        Self { wave, issued: 0, due_at: waves[wave].start }.timed(&waves[wave], stream)
    }

    /// Returns the wave with the time of its next agent, which follows from that of the last.
    fn timed(self, wave: &Wave, stream: Stream) -> Self {
        let due_at = match wave.is_random {
            _ if !self.issued.is_multiple_of(wave.party_size) => self.due_at,
            true => {
                self.due_at
                    - wave.gap
                        * wave.party_size as f64
                        * libm::log(1.0 - stream.draws(self.wave as u32, self.issued).uniform())
            }
            false => wave.start + wave.gap * self.issued as f64,
        };
        Self { due_at, ..self }
    }

    fn is_over(self, wave: &Wave) -> bool {
        wave.count == Some(self.issued) || self.due_at >= wave.end - 1e-9
    }
}

impl SourceQueue {
    pub fn add_due(&mut self, source: &Source, time: f64) {
        match &source.schedule {
            ArrivalSchedule::Listed(listed) => {
                let due = self.begun + listed[self.begun..].partition_point(|&(at, _)| at <= time);
                self.listed.extend(std::mem::replace(&mut self.begun, due)..due);
            }
            ArrivalSchedule::Waves(waves, ..) => {
                while waves.get(self.begun).is_some_and(|wave| wave.start <= time) {
                    self.running.push(Running::new(waves, self.begun, source.streams[0]));
                    self.begun += 1;
                }
                for running in &mut self.running {
                    let wave = &waves[running.wave];
                    while running.due_at <= time && !running.is_over(wave) && self.waiting < limits::AGENTS {
                        *running = Running { issued: running.issued + 1, ..*running }.timed(wave, source.streams[0]);
                        self.waiting += 1;
                    }
                }
                self.running.retain(|running| !running.is_over(&waves[running.wave]));
            }
            ArrivalSchedule::Train { .. } => {}
        }
    }

    pub fn held(&self) -> u64 {
        self.waiting + self.listed.len() as u64
    }

    /// Returns how many agents are not yet due, if that is known.
    pub fn not_yet_due(&self, source: &Source) -> Option<u64> {
        match &source.schedule {
            ArrivalSchedule::Listed(listed) => Some((listed.len() - self.begun) as u64),
            ArrivalSchedule::Train { total, .. } => Some(total - self.admitted),
            ArrivalSchedule::Waves(waves, ..) => {
                let running =
                    self.running.iter().map(|it| Some(waves[it.wave].total()?.saturating_sub(it.issued).max(1)));
                running.chain(waves[self.begun..].iter().map(Wave::total)).sum()
            }
        }
    }
}
