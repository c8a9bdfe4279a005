//! Defines a person's progress on their journey. throng's own files record it, so that they measure as the run did.

use super::Sample;
use std::ops::Range;

/// A status is stored in files as its number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Underway = 0,
    /// The person's pre-movement time has not run out.
    Premoving = 1,
    /// The person is in a final state.
    Finished = 2,
    /// The person is under way, and has left by the next frame. Only CSV needs this, as it has no other end mark.
    Leaving = 3,
}

impl Status {
    pub(super) fn from_code(code: u16) -> Option<Self> {
        [Self::Underway, Self::Premoving, Self::Finished, Self::Leaving].get(usize::from(code)).copied()
    }
}

/// A change gives a person's status from this frame on. Everyone is under way until their first change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StatusChange {
    pub id: u32,
    pub frame: i64,
    pub status: Status,
}

impl StatusChange {
    /// In a text file, remarks below the rows begin with these prefixes.
    /// `REMARK` is followed by an id, a frame and a status.
    pub const REMARK: &str = "# throng status:";
    pub const LAST_FRAME_REMARK: &str = "# throng last frame:";

    pub(super) fn from_remark(remark: &str) -> Option<Self> {
        let mut words = remark.strip_prefix(Self::REMARK)?.split_whitespace();
        Some(Self {
            id: words.next()?.parse().ok()?,
            frame: words.next()?.parse().ok()?,
            status: Status::from_code(words.next()?.parse().ok()?)?,
        })
    }
}

/// A status log holds the changes of status that a file lists apart from its samples.
#[derive(Default)]
pub(super) struct StatusLog {
    /// The changes are in order of id and frame.
    changes: Vec<StatusChange>,
    /// Each person has this range of the changes. The list is empty if there are none.
    by_person: Vec<Range<usize>>,
}

impl StatusLog {
    pub fn new(mut changes: Vec<StatusChange>, ids: &[String]) -> Self {
        changes.sort_by_key(|change| (change.id, change.frame));
        let own = |id: u32| changes.partition_point(|it| it.id < id)..changes.partition_point(|it| it.id <= id);
        let ids = if changes.is_empty() { &[] } else { ids };
        let by_person = ids.iter().map(|id| id.parse().map_or(0..0, own)).collect();
        Self { changes, by_person }
    }

    /// Sets the status of a sample, whose person is an index among the ids.
    pub fn apply(&self, sample: &mut Sample) {
        let Some(own) = self.by_person.get(sample.person as usize) else { return };
        let own = &self.changes[own.clone()];
        if let Some(change) = own[..own.partition_point(|it| it.frame <= sample.frame)].last() {
            sample.look = sample.look.with_status(change.status);
        }
    }
}
