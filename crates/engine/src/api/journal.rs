//! The journal logs the commands that a program has given. Copies share most of it, so that a snapshot stays cheap.

use std::sync::Arc;
use throng_core::frame::{AgentId, Change, Command, NewAgent};

/// This many entries are sealed together, and then shared.
const CHUNK: usize = 64;
/// A journal is given up at this size, so that a run without an end cannot fill the memory.
pub(super) const MOST_BYTES: usize = 1 << 30;

/// An entry is a command, and the number of steps that had been taken when it was given.
pub(super) type Entry = (u64, Command);

#[derive(Clone, Debug, Default)]
pub(super) struct Journal {
    sealed: Vec<Arc<[Entry]>>,
    open: Vec<Entry>,
    bytes: usize,
}

impl Journal {
    pub fn push(&mut self, entry: Entry) {
        self.bytes += size_of::<Entry>()
            + match &entry.1 {
                Command::Add(agents) => agents.len() * size_of::<NewAgent>(),
                Command::Agents(changes) => changes.len() * size_of::<(AgentId, Change)>(),
                Command::Prefer(velocities) => size_of_val(&**velocities),
                _ => 0,
            };
        if self.is_given_up() {
            self.sealed = Vec::new();
            return;
        }
        self.open.push(entry);
        if self.open.len() == CHUNK {
            self.sealed.push(self.open.drain(..).collect());
        }
    }

    pub fn is_given_up(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    /// Returns the entries from this index on.
    pub fn since(&self, first: usize) -> impl Iterator<Item = &Entry> {
        let chunks = (first / CHUNK).min(self.sealed.len());
        self.sealed[chunks..].iter().flat_map(|chunk| chunk.iter()).chain(&self.open).skip(first - chunks * CHUNK)
    }

    /// Counts the entries at the start that two journals have in common.
    pub fn common_start(&self, other: &Self) -> usize {
        let shared =
            CHUNK * self.sealed.iter().zip(&other.sealed).take_while(|(own, other)| Arc::ptr_eq(own, other)).count();
        shared + self.since(shared).zip(other.since(shared)).take_while(|(own, other)| own == other).count()
    }
}
