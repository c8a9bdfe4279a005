//! Turns times into frames. Evenly spaced times are only numbered; others are interpolated onto an even grid.

use super::Sample;
use super::rows::Row;
use glam::DVec3;
use rustc_hash::FxHashSet;
use throng_core::geom::rounded;

/// The usual gap is estimated from the gaps between the rows of this many people.
const SAMPLED_PEOPLE: usize = 256;
/// Fewer people are sampled once they have this many rows in all, so that memory does not grow with a long file.
const SAMPLED_ROWS: usize = 250_000;
/// Rounding and jitter may move a time by this share of the usual gap.
const JITTER: f64 = 0.25;
/// A time within this fraction of a frame from the grid lies on it.
const ON_GRID: f64 = 1e-3;

/// A grid is a sequence of evenly spaced frames.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    /// `first_frame` is at this time, in seconds.
    pub start: f64,
    pub first_frame: i64,
    /// The rate is in frames per second.
    pub rate: f64,
}

/// An instant is a time and its frame.
type Instant = (f64, i64);

impl Grid {
    /// Creates a grid whose frames are numbered so that the file's own clock is kept.
    pub fn starting_at(start: f64, rate: f64) -> Self {
        Self { start, first_frame: (start * rate).round().clamp(-1e15, 1e15) as i64, rate }
    }

    /// Returns the grid through the first and the last of `instants`.
    fn through(instants: &[Instant]) -> Option<Self> {
        let &(start, first_frame) = instants.first()?;
        let &(end, last_frame) = instants.last()?;
        let rate = rounded((last_frame as f64 - first_frame as f64) / (end - start), 1e9);
        (rate.is_finite() && rate > 0.0).then_some(Self { start, first_frame, rate })
    }

    pub fn frame_at(self, time: f64) -> f64 {
        self.first_frame as f64 + (time - self.start) * self.rate
    }

    /// Returns the largest difference between the time of an instant and that of its frame, in seconds.
    fn misfit(self, instants: &[Instant]) -> f64 {
        let miss = |&(time, frame): &Instant| (self.frame_at(time) - frame as f64).abs() / self.rate;
        instants.iter().map(miss).fold(0.0, f64::max)
    }
}

pub(super) enum Spacing {
    /// There is at most one time.
    Instant,
    Even(Grid),
    /// `grid` has the usual gap. Across more than `longest_gap` seconds, a person counts as unseen.
    Uneven {
        grid: Grid,
        longest_gap: f64,
    },
}

/// A timetable collects the times that occur in a table.
#[derive(Default)]
pub(super) struct Timetable {
    /// This set holds the bits of each time, with its frame if the table numbers them.
    instants: FxHashSet<(u64, Option<i64>)>,
    by_person: Vec<Vec<f64>>,
    /// This many rows have been sampled. Once they are too many, nobody new is.
    rows: usize,
    is_full: bool,
}

fn gaps_in(sorted_times: &[f64]) -> impl Iterator<Item = f64> {
    sorted_times.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0)
}

impl Timetable {
    pub fn see(&mut self, row: &Row) {
        let Some(time) = row.time else { return };
        self.instants.insert((time.to_bits(), row.frame));
        let person = row.person as usize;
        if person < if self.is_full { self.by_person.len() } else { SAMPLED_PEOPLE } {
            self.by_person.resize_with(self.by_person.len().max(person + 1), Vec::new);
            self.by_person[person].push(time);
            self.rows += 1;
        }
        if self.rows > SAMPLED_ROWS && self.by_person.len() > 1 {
            self.is_full = true;
            self.rows -= self.by_person.pop().map_or(0, |times| times.len());
        }
    }

    pub fn spacing(mut self) -> Spacing {
        let mut found: Vec<_> = self.instants.iter().map(|&(bits, frame)| (f64::from_bits(bits), frame)).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.by_person.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
        let mut gaps: Vec<f64> = self.by_person.iter().flat_map(|times| gaps_in(times)).collect();
        if gaps.is_empty() {
            gaps.extend(gaps_in(&found.iter().map(|&(time, _)| time).collect::<Vec<_>>()));
        }
        gaps.sort_by(f64::total_cmp);
        let Some(&median) = gaps.get(gaps.len() / 2) else { return Spacing::Instant };
        // Rounded times make single gaps inexact, but their mean is exact.
        let usual: Vec<f64> = gaps.iter().copied().filter(|gap| (0.6..1.5).contains(&(gap / median))).collect();
        let period = usual.iter().sum::<f64>() / usual.len() as f64;

        let is_numbered = found[0].1.is_some();
        let mut instants: Vec<Instant> = Vec::with_capacity(found.len());
        for &(time, frame) in &found {
            let counted = |&(before, frame): &Instant| frame.saturating_add(((time - before) / period).round() as i64);
            instants.push((time, frame.unwrap_or_else(|| instants.last().map_or(0, counted))));
        }
        let fitted = |instants| Grid::through(instants).filter(|grid| grid.misfit(instants) <= JITTER * period);
        // Some programs add a last frame at the moment the run ended. It must not bend the rate of the others.
        let (earlier, last) = instants.split_at(instants.len() - 1);
        let of_earlier = fitted(earlier).filter(|_| earlier.len() > 2);
        let ends_off_grid =
            of_earlier.is_some_and(|grid| grid.misfit(last) > 2.0 * grid.misfit(earlier) + 0.05 * period);
        let shares_frames = !is_numbered && gaps[0] < 0.5 * period;
        match fitted(&instants).filter(|_| !ends_off_grid && !shares_frames) {
            Some(grid) if is_numbered => Spacing::Even(grid),
            Some(grid) => Spacing::Even(Grid::starting_at(grid.start, grid.rate)),
            None => {
                let own = of_earlier.filter(|_| !is_numbered).map(|grid| grid.rate);
                let grid = Grid::starting_at(found[0].0, own.unwrap_or(rounded(median.recip(), 1e9)));
                Spacing::Uneven { grid, longest_gap: (2.5 * period).max(2.0) }
            }
        }
    }
}

/// Returns one person's position in each frame of `grid`, from rows in order of time.
/// The error is a time at which the person has two positions.
pub(super) fn resample(rows: &[Row], grid: Grid, longest_gap: f64) -> Result<impl Iterator<Item = Sample>, f64> {
    let mut knots: Vec<(f64, DVec3, &Row)> = Vec::new();
    for row in rows {
        let time = row.time.unwrap_or(0.0);
        // A footstep may be cut short by the next one.
        while let Some((_, position, earlier)) = knots.pop_if(|(before, ..)| *before >= time) {
            if earlier.end.is_none() && position.truncate() != row.position.truncate() {
                return Err(time);
            }
        }
        knots.push((time, row.position, row));
        knots.extend(row.end.filter(|&(end, _)| end > time).map(|(end, position)| (end, position, row)));
    }
    let count = knots.len();
    let frames_from = move |index: usize| {
        let (time, position, row) = knots[index];
        let next = knots.get(index + 1).copied().filter(|&(later, ..)| later - time <= longest_gap);
        let start = grid.frame_at(time);
        let end = next.map(|(later, ..)| grid.frame_at(later));
        let frames = (start - ON_GRID).ceil() as i64..end.map_or(start + ON_GRID, |end| end - ON_GRID).ceil() as i64;
        frames.map(move |frame| {
            let share = end.map_or(0.0, |end| ((frame as f64 - start) / (end - start)).clamp(0.0, 1.0));
            let position = next.map_or(position, |(_, target, _)| position.lerp(target, share));
            Sample { frame, position: position.into(), person: row.person, look: row.look }
        })
    };
    Ok((0..count).flat_map(frames_from))
}
