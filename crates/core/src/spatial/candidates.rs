//! Lists the candidates for the neighbours of a group of points, in rows of one for each lane.
//!
//! The members of a group follow each other along a strip, and so do their neighbours in each strip near it. A row is
//! therefore eight consecutive points: each lane tries only those beside its own member, and a row is one plain load.

use super::lanes::*;
use super::nearest::NUMBER_BITS;
use super::point::COARSE_PER_METRE;
use super::strips::{Window, signed};
use super::{Point, Strips};
use std::mem::offset_of;
use std::ops::Range;

/// A search can number this many rows.
const MOST_ROWS: usize = NUMBER_BITS as usize;
/// The points for the later groups of a batch are copied along with the first's, unless they are more than this.
const MOST_COPIED: usize = 2048;
/// Each end of a group's rows is looked for among this many, which follow that end of the last group's rows.
const PROBED: usize = 14;

/// A run is a copy of the points of one strip that lie in a window, between padding that is far from every member.
#[derive(Debug)]
struct Run {
    strip: u32,
    ranks: Range<usize>,
    /// The run starts with one row of padding at this place in the copies.
    start: usize,
    /// The next group's rows are likely to begin and end a little after these places.
    cursors: [usize; 2],
}

/// These rows are a group's candidates.
#[derive(Clone, Debug)]
pub(super) struct Candidates {
    /// These are the entries in [`Copies::rows`] and in [`Copies::rank_offsets`].
    pub rows: Range<usize>,
    pub runs: Range<usize>,
    /// The members themselves are at this place in the copies.
    pub own: usize,
    strips: [u32; 2],
    /// In each lane, every point that was left out lies at least this many columns to the side.
    room: [i32; LANES],
}

/// The copies serve the groups of one batch.
#[derive(Debug, Default)]
pub(super) struct Copies {
    pub xs: Vec<i32>,
    pub ys: Vec<i32>,
    columns: Vec<i32>,
    /// This many entries of those lists are in use.
    used: usize,
    /// Each row starts at this place in the copies.
    pub rows: Vec<u32>,
    used_rows: usize,
    /// From the row of a group with the first number on, a candidate's rank is the sum of its row's number, its lane and
    /// the second number.
    pub rank_offsets: Vec<[i32; 2]>,
    /// The runs are those of this window.
    window: Option<Window>,
    runs: Vec<Run>,
    batch_end: usize,
    /// The next batch is likely to read the points from these ranks on.
    pub next_ranks: [usize; 2],
}

/// These are the coarse coordinates of a group's points. Spare lanes repeat the last point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Members {
    columns: Wholes,
    rows: Wholes,
}

impl Members {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, strips: &Strips, ranks: &Range<usize>) -> Self {
        let [_, rows, columns, _] = gather(simd, strips.points_of(ranks), offset_of!(Point, id));
        Self { columns: columns.to_bits().to_array(), rows: rows.to_bits().to_array() }
    }

    #[inline(always)]
    fn window<S: Simd>(&self, strips: &Strips, margin: u32x8<S>) -> Window {
        let x = u32x8::load_array_ref(margin.simd, &self.columns);
        let y = u32x8::load_array_ref(margin.simd, &self.rows);
        strips.window(
            [(x - margin).reduce_min(), (y - margin).reduce_min()],
            [(x + margin).reduce_max(), (y + margin).reduce_max()],
        )
    }
}

/// Returns how many rows or columns away a point within `reach` metres can be.
#[inline(always)]
fn margin<S: Simd>(reach: f32x8<S>) -> i32x8<S> {
    (reach * COARSE_PER_METRE + 1.0).to_int()
}

impl Candidates {
    /// Returns whether every point within `reach` metres of a member is among its candidates.
    #[inline(always)]
    pub fn suffice<S: Simd>(&self, strips: &Strips, members: &Members, reach: f32x8<S>) -> bool {
        let margin = margin(reach);
        let [low, high] = members.window(strips, margin.cast_unsigned()).strips;
        margin.simd_lt(i32x8::load_array_ref(reach.simd, &self.room)).all_true()
            & (self.strips[0] <= low)
            & (high <= self.strips[1])
    }
}

impl Copies {
    /// Forgets everything, and prepares for groups whose ranks lie before `end`.
    pub fn start_batch(&mut self, end: usize) {
        self.used = 0;
        self.used_rows = 0;
        self.rank_offsets.clear();
        self.window = None;
        self.batch_end = end;
    }

    /// Lists the candidates within `reach` metres of the members in the `active` lanes, unless there are too many.
    /// The rows are padded to a multiple of [`LANES`], and a member's own row is replaced by padding.
    #[inline(always)]
    pub fn list<S: Simd>(
        &mut self,
        strips: &Strips,
        (first, members): (usize, &Members),
        reach: f32x8<S>,
        active: mask32x8<S>,
    ) -> Option<Candidates> {
        let simd = reach.simd;
        let margin = margin(reach);
        let window = members.window(strips, margin.cast_unsigned());
        let copied = match self.window {
            Some(copied) if copied.covers(window) => copied,
            _ => self.copy(simd, strips, first, window)?,
        };
        let own_columns = u32x8::load_array_ref(simd, &members.columns).cast_signed() ^ i32::MIN;
        let low = active.select(own_columns - margin, i32x8::splat(simd, i32::MAX));
        let high = active.select(own_columns + margin, i32x8::splat(simd, i32::MIN));
        let mut left = i32x8::splat(simd, signed(copied.columns[0]) - 1);
        let mut right = i32x8::splat(simd, signed(copied.columns[1]) + 1);

        let first_row = self.used_rows;
        let first_run = self.rank_offsets.len();
        if self.rows.len() < first_row + MOST_ROWS + 3 * LANES {
            self.rows.resize(first_row + 2 * MOST_ROWS, 0);
        }
        let rows = &mut self.rows[first_row..];
        let columns = &self.columns[..];
        let mut count = 0;
        let mut own = [0; 3];
        for run in self.runs.iter_mut().filter(|run| (window.strips[0]..=window.strips[1]).contains(&run.strip)) {
            let start = first_row_past::<S, false>(columns, run.start, run.cursors[0], low);
            let end = first_row_past::<S, true>(columns, run.start, run.cursors[1], high).max(start);
            run.cursors = [start, end];
            let length = end - start;
            left = left.max(row_at(simd, columns, start - 1));
            right = right.min(row_at(simd, columns, end));
            if count + length > MOST_ROWS {
                return None;
            }
            let mut written = 0;
            while written < length {
                let places = lane_numbers(simd) + (start + written) as u32;
                rows[count + written..][..LANES].copy_from_slice(&places.to_array());
                rows[count + written + LANES..][..LANES].copy_from_slice(&(places + LANES as u32).to_array());
                written += 2 * LANES;
            }
            let to_rank = run.ranks.start.wrapping_sub(run.start + LANES);
            self.rank_offsets.push([count as i32, start.wrapping_add(to_rank).wrapping_sub(count) as i32]);
            if run.ranks.contains(&first) {
                let place = first.wrapping_sub(to_rank);
                own = [place, count + place - start, run.start];
            }
            count += length;
        }
        let [own, own_row, padding] = own;
        rows[own_row] = padding as u32;
        rows[count..][..LANES].fill(padding as u32);
        self.used_rows += count.next_multiple_of(LANES);
        let room = active.select((own_columns - left).min(right - own_columns), i32x8::splat(simd, i32::MAX));
        Some(Candidates {
            rows: first_row..self.used_rows,
            runs: first_run..self.rank_offsets.len(),
            own,
            strips: window.strips,
            room: room.to_array(),
        })
    }

    /// Copies the points of a window and, if they are few enough, those that the rest of the batch is likely to need.
    /// It returns the window that it copied.
    #[inline(always)]
    fn copy<S: Simd>(&mut self, simd: S, strips: &Strips, first: usize, needed: Window) -> Option<Window> {
        let home = &strips.points()[first];
        let last = &strips.points()[first + strips.count_within(first..self.batch_end, u32::MAX) - 1];
        let margin = home.column - needed.columns[0];
        let ahead = Window {
            strips: [needed.strips[0].min(home.strip - 1), needed.strips[1].max(home.strip + 1)],
            columns: [needed.columns[0] - margin / 4, needed.columns[1].max(last.column + margin + margin / 4)],
        };
        self.window = None;
        let window = if self.find_runs(strips, ahead, MOST_COPIED) {
            ahead
        } else {
            self.find_runs(strips, needed, MOST_ROWS).then_some(needed)?
        };
        // Offsets wrap at twice this distance, so no member is further from anything than from the padding.
        let far_y = home.fine[1].wrapping_add(i32::MIN);
        for run in &mut self.runs {
            run.start = self.used;
            run.cursors = [run.start, run.start + run.ranks.len().min(PROBED)];
            let end = run.start + LANES + run.ranks.len();
            self.used = end + PROBED + LANES;
            if self.xs.len() < self.used {
                [&mut self.xs, &mut self.ys, &mut self.columns].into_iter().for_each(|it| it.resize(2 * self.used, 0));
            }
            let xs = self.xs[run.start + LANES..].as_chunks_mut::<LANES>().0;
            let ys = self.ys[run.start + LANES..].as_chunks_mut::<LANES>().0;
            let (whole, rest) = strips.points()[run.ranks.clone()].as_chunks::<LANES>();
            for ((points, xs), ys) in whole.iter().zip(xs).zip(ys) {
                let [x, y, ..] = gather(simd, points.each_ref(), offset_of!(Point, fine));
                *xs = x.to_bits().cast_signed().to_array();
                *ys = y.to_bits().cast_signed().to_array();
            }
            for (point, place) in rest.iter().zip(end - rest.len()..) {
                [self.xs[place], self.ys[place]] = point.fine;
            }
            self.ys[run.start..][..LANES].fill(far_y);
            self.ys[end..][..LANES].fill(far_y);
            self.columns[run.start..][..LANES].fill(signed(window.columns[0]) - 1);
            self.columns[run.start + LANES..end].copy_from_slice(&strips.columns()[run.ranks.clone()]);
            self.columns[end..][..PROBED + LANES].fill(signed(window.columns[1]) + 1);
        }
        self.next_ranks = [self.runs.first(), self.runs.last()].map(|run| run.map_or(first, |run| run.ranks.end));
        self.window = Some(window);
        Some(window)
    }

    /// Finds the runs of a window, and returns whether they hold at most this many points.
    fn find_runs(&mut self, strips: &Strips, window: Window, most: usize) -> bool {
        let mut count = 0;
        self.runs.clear();
        strips.runs(window).filter(|ranks| !ranks.is_empty()).all(|ranks| {
            count += ranks.len();
            self.runs.push(Run { strip: strips.points()[ranks.start].strip, ranks, start: 0, cursors: [0; 2] });
            count <= most
        })
    }
}

#[inline(always)]
pub(super) fn row_at<S: Simd>(simd: S, values: &[i32], place: usize) -> i32x8<S> {
    i32x8::from_slice(simd, &values[place..place + LANES])
}

/// Returns the place of a run's first row that has reached `limits` in some lane or, with `WHOLLY`, that has passed them in
/// every lane. The run starts at `start`, and the row is likely to lie a little after `guess`.
#[inline(always)]
fn first_row_past<S: Simd, const WHOLLY: bool>(columns: &[i32], start: usize, guess: usize, limits: i32x8<S>) -> usize {
    let simd = limits.simd;
    let mut place = guess;
    loop {
        let near = &columns[place..place + PROBED + LANES];
        // A lane that is set in a mask counts as -1.
        let mut sum = i32x8::splat(simd, 0);
        for offset in 0..PROBED {
            let row = row_at(simd, near, offset);
            sum += if WHOLLY { row.simd_gt(limits) } else { row.simd_lt(limits) }.to_vector();
        }
        let before = if WHOLLY { PROBED as i32 + sum.reduce_max() } else { -sum.reduce_max() } as usize;
        if (1..PROBED).contains(&before) {
            return place + before;
        }
        std::hint::cold_path();
        place = if before == 0 { place.saturating_sub(PROBED - 1).max(start) } else { place + PROBED - 1 };
    }
}
