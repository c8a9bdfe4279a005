//! Holds a recording in order of frame, so that it can be played through in memory that does not grow with its length.

use super::scan::{Facts, Scan, Sink};
use super::spool::Spool;
use super::status::StatusLog;
use super::{Hints, Purpose, Sample, Status, TrackInfo, Tracks};
use std::io;
use std::path::Path;
use throng_core::input::{Files, Report};

/// Samples are sorted in batches of this many bytes. A fuzzer's small files should have several too.
const BATCH_BYTES: usize = if cfg!(any(test, fuzzing)) { 1 << 10 } else { 8 << 20 };

/// A presence says in which frames a recording has one person.
#[derive(Clone, Copy, Debug, Default)]
pub struct Presence {
    pub first: i64,
    pub last: i64,
    /// The person is in this many frames. If in none, `first` and `last` mean nothing.
    pub frames: u64,
}

pub struct TracksByFrame {
    pub info: TrackInfo,
    /// The presences parallel the ids.
    pub presences: Vec<Presence>,
    spool: Spool,
    /// Each person of the spool has this index among the ids.
    ranks: Vec<u32>,
    statuses: StatusLog,
}

/// This sink notes who has a sample, since an `.scb` file has a place for people who never enter.
struct Collector {
    spool: Spool,
    has_samples: Vec<bool>,
}

impl Sink for Collector {
    fn holds_all(&self) -> bool {
        self.spool.stays_in_memory()
    }

    fn add(&mut self, sample: Sample) -> io::Result<()> {
        let person = sample.person as usize;
        self.has_samples.resize(self.has_samples.len().max(person + 1), false);
        self.has_samples[person] = true;
        self.spool.push(sample)
    }

    fn clear(&mut self) {
        self.has_samples.clear();
        self.spool.clear();
    }
}

impl TracksByFrame {
    /// Reads a recording, telling its format by its content. A long one is sorted in a temporary file.
    pub fn open(files: &Files, path: &Path, hints: &Hints, report: &mut Report) -> Option<Self> {
        Self::scan(&Scan { files, path, named_at: None, hints, purpose: Purpose::Measure }, Some(BATCH_BYTES), report)
    }

    pub(super) fn scan(scan: &Scan, batch_bytes: Option<usize>, report: &mut Report) -> Option<Self> {
        let mut collector = Collector { spool: Spool::new(batch_bytes), has_samples: Vec::new() };
        let (facts, scale) = scan.run(&mut collector, report)?;
        let Facts { ids, heights, layer, walkable, has_states, has_status, last_frame, status_changes, .. } = facts;
        let count = ids.len();
        let present = ids.into_iter().zip(0..).zip(collector.has_samples).filter(|&(_, has_samples)| has_samples);
        let (ranks, ids) = super::ranked(present.map(|(person, _)| person).collect(), count);
        let statuses = StatusLog::new(status_changes, &ids);
        let info = TrackInfo {
            ids,
            heights,
            layer,
            has_states,
            has_status,
            last_frame,
            walkable,
            frames_per_second: scale.frames_per_second,
            metres_per_unit: scale.metres_per_unit,
        };
        let mut tracks = Self { info, presences: Vec::new(), spool: collector.spool, ranks, statuses };
        let end = tracks.index().map_err(|why| report.push(*scan.refusal(why))).ok()?;
        tracks.info.last_frame = last_frame.max(end);
        Some(tracks)
    }

    /// Puts tracks that are in memory into order of frame.
    pub fn of(tracks: &Tracks) -> io::Result<Self> {
        let mut spool = Spool::new(None);
        for (track, person) in tracks.tracks.iter().zip(0..) {
            for (index, &(frame, position)) in track.iter().enumerate() {
                let look = tracks.looks.get(person as usize).map(|looks| looks[index]).unwrap_or_default();
                spool.push(Sample { frame, position: position.into(), person, look })?;
            }
        }
        let ranks = (0..tracks.tracks.len() as u32).collect();
        let statuses = StatusLog::default();
        let mut by_frame = Self { info: tracks.info.clone(), presences: Vec::new(), spool, ranks, statuses };
        by_frame.index()?;
        Ok(by_frame)
    }

    /// Sorts the samples and notes everyone's presence. It returns the frame at which the samples end.
    fn index(&mut self) -> io::Result<Option<i64>> {
        self.spool.sort();
        let mut presences = vec![Presence::default(); self.ranks.iter().max().map_or(0, |&last| last as usize + 1)];
        let mut end = None;
        for samples in self.frames() {
            for Sample { frame, person, look, .. } in samples? {
                let own = &mut presences[person as usize];
                *own = Presence {
                    first: if own.frames == 0 { frame } else { own.first },
                    last: frame,
                    frames: own.frames + 1,
                };
                end = end.max(Some(frame + i64::from(look.status() == Status::Leaving)));
            }
        }
        self.presences = presences;
        Ok(end)
    }

    /// Returns the samples of each frame that has any. They are in order of person, which is an index among the ids.
    pub fn frames(&self) -> impl Iterator<Item = io::Result<Vec<Sample>>> {
        self.spool.frames().map(|samples| {
            let mut samples = samples?;
            samples.iter_mut().for_each(|sample| sample.person = self.ranks[sample.person as usize]);
            if let Err(Sample { person, frame, .. }) = super::spool::sort_by_person(&mut samples) {
                let id = self.info.ids.get(person as usize).cloned().unwrap_or_else(|| person.to_string());
                return Err(io::Error::other(format!("person {id} is in two places in frame {frame}")));
            }
            samples.iter_mut().for_each(|sample| self.statuses.apply(sample));
            Ok(samples)
        })
    }
}
