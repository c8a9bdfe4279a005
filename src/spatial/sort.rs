//! Re-sorts a list that was sorted one step ago, in nearly linear time and in parallel.
//!
//! An entry packs, from its high bits down, strip, column, id and slot. Most entries stay in their strip
//! and shift by a place or two; the few that leave are sorted apart and merged back in.

use rayon::prelude::*;

/// Entries per unit of parallel work.
pub(super) const BAND: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(super) struct Sorter {
    /// For each band: how many stayed, and those that left.
    bands: Vec<(usize, Vec<u128>)>,
    leavers: Vec<u128>,
    merged: Vec<u128>,
}

impl Sorter {
    /// Replaces each entry of a sorted list by `update` of it, and sorts again.
    pub fn resort(&mut self, entries: &mut Vec<u128>, update: impl Fn(u128) -> u128 + Sync) {
        let floors: Vec<u128> = entries.iter().step_by(BAND).copied().collect();
        let limits = |band: usize| {
            (if band == 0 { 0 } else { floors[band] })..floors.get(band + 1).copied().unwrap_or(u128::MAX)
        };
        self.bands.resize_with(floors.len(), Default::default);
        entries.par_chunks_mut(BAND).zip(&mut self.bands).enumerate().for_each(|(band, (entries, (stayed, left)))| {
            *stayed = settle(entries, limits(band), left, &update);
        });

        self.leavers.clear();
        self.bands.iter().for_each(|(_, left)| self.leavers.extend(left));
        // The stable sort merges the runs that the bands have sorted.
        self.leavers.sort();

        self.merged.resize(entries.len(), 0);
        let (mut leavers, mut merged) = (&self.leavers[..], &mut self.merged[..]);
        let mut jobs = Vec::with_capacity(floors.len());
        for (band, (entries, &(stayed, _))) in entries.chunks(BAND).zip(&self.bands).enumerate() {
            let arrivals;
            (arrivals, leavers) = leavers.split_at(leavers.partition_point(|&entry| entry < limits(band).end));
            let output;
            (output, merged) = merged.split_at_mut(stayed + arrivals.len());
            jobs.push((&entries[..stayed], arrivals, output));
        }
        jobs.into_par_iter().for_each(|(stayers, arrivals, output)| merge(stayers, arrivals, output));
        std::mem::swap(entries, &mut self.merged);
    }
}

/// Sorts those that stay near their place to the front, moves the others to `left`, and counts the first.
fn settle(
    entries: &mut [u128],
    limits: std::ops::Range<u128>,
    left: &mut Vec<u128>,
    update: impl Fn(u128) -> u128,
) -> usize {
    left.clear();
    let (mut stayed, mut shifts_left) = (0, 8 * entries.len());
    for index in 0..entries.len() {
        let (old, new) = (entries[index], update(entries[index]));
        // The budget bounds the work when everyone has been shuffled.
        if (old ^ new) >> 96 != 0 || !limits.contains(&new) || shifts_left == 0 {
            left.push(new);
            continue;
        }
        let mut at = stayed;
        while at > 0 && entries[at - 1] > new {
            entries[at] = entries[at - 1];
            at -= 1;
        }
        entries[at] = new;
        shifts_left = shifts_left.saturating_sub(stayed - at);
        stayed += 1;
    }
    left.sort_unstable();
    stayed
}

fn merge(many: &[u128], few: &[u128], output: &mut [u128]) {
    let (mut taken, mut written) = (0, 0);
    for &entry in few {
        while taken < many.len() && many[taken] < entry {
            output[written] = many[taken];
            (taken, written) = (taken + 1, written + 1);
        }
        output[written] = entry;
        written += 1;
    }
    output[written..].copy_from_slice(&many[taken..]);
}
