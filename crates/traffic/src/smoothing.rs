//! Smooths a path of the lattice. The lanes and the order among the other cars stay, and the position along the road is refitted.
//!
//! The position is a quadratic spline with a knot at each tick, so the speed is continuous. On an empty road the result is the cubic
//! curve through the two records.

use super::planner::{Plan, Sample};
use super::quadratic::{Program, Row};
use super::road::{ACCELERATION, TICK};
use std::ops::RangeInclusive;

/// A driver takes up the changes of speed of the car in front, with this delay in ticks, if it is within this many metres.
const REACTION_TICKS: i64 = 15;
const FOLLOWING_RANGE: f64 = 50.0;
/// A square of missed speed weighs this much against a square of acceleration, in 1/s².
const FOLLOWING_WEIGHT: f64 = 0.1;
/// The car keeps at least this share of the gap that the lattice's path has, up to this many metres.
const KEPT_GAP: f64 = 0.5;
const ENOUGH_GAP: f64 = 5.0;
/// To meet its records, the car may close up to this many metres.
const TIGHT_GAP: f64 = 0.2;
/// While it changes lane, the car keeps at least this share of the lattice's speed, so that it never slides sideways.
const KEPT_SPEED: f64 = 0.5;

/// A corridor holds what bounds and guides a path at each tick.
pub(crate) struct Corridor<'a> {
    /// This is the lattice's path, continued at a steady speed for as long as the smooth one may last.
    rough: Vec<Sample>,
    first_tick: i64,
    /// The car's centre must stay between these positions.
    limits: Vec<[f64; 2]>,
    /// These wider limits keep only a tight gap.
    tight_limits: Vec<[f64; 2]>,
    /// This is the nearest car in front, with the gap to it.
    leaders: Vec<Option<(f64, &'a Plan)>>,
}

impl<'a> Corridor<'a> {
    pub fn new(rough: &[Sample], first_tick: i64, ticks: usize) -> Self {
        let last = rough[rough.len() - 1];
        let early = (rough.len() - 1).saturating_sub(ticks);
        let beyond = (1..).map(|tick| Sample { s: last.s + last.speed * TICK * f64::from(tick), ..last });
        let mut rough: Vec<Sample> = rough.iter().copied().chain(beyond).take(rough.len().max(ticks + 1)).collect();
        // A path that ends before the lattice's starts its last lane change that much sooner, so as to finish it.
        let is_straight = |window: &[Sample]| window.iter().all(|sample| sample.d == window[0].d);
        if rough[ticks].d != last.d
            && let Some(first) = rough.windows(early + 1).rposition(is_straight)
        {
            for index in first..rough.len() {
                rough[index].d = rough.get(index + early).map_or(last.d, |later| later.d);
            }
        }
        let count = rough.len();
        let limits = vec![[f64::NEG_INFINITY, f64::INFINITY]; count];
        Self { rough, first_tick, tight_limits: limits.clone(), limits, leaders: vec![None; count] }
    }

    pub fn ticks(&self) -> RangeInclusive<i64> {
        self.first_tick..=self.first_tick + self.rough.len() as i64 - 1
    }

    pub fn rough_at(&self, tick: i64) -> Sample {
        self.rough[(tick - self.first_tick) as usize]
    }

    /// Keeps the car's centre out of a stretch at one tick, on the side where the lattice's path is. `plan` is that of a car there.
    pub fn avoid(&mut self, tick: i64, [rear, front]: [f64; 2], plan: Option<&'a Plan>) {
        let index = (tick - self.first_tick) as usize;
        let own = self.rough[index].s;
        let is_behind = own < rear.midpoint(front);
        for (limits, enough) in [(&mut self.limits, ENOUGH_GAP), (&mut self.tight_limits, TIGHT_GAP)] {
            let margin = |gap: f64| (KEPT_GAP * gap).clamp(1e-3, enough);
            let [low, high] = &mut limits[index];
            match is_behind {
                true => *high = high.min(rear - margin(rear - own)),
                false => *low = low.max(front + margin(own - front)),
            }
        }
        if is_behind {
            let nearest = self.leaders[index].map_or(FOLLOWING_RANGE, |(gap, _)| gap);
            if let Some(plan) = plan.filter(|_| rear - own < nearest) {
                self.leaders[index] = Some((rear - own, plan));
            }
        }
    }

    /// Lets the car close up on the others.
    pub fn tighten(&mut self) {
        self.limits.clone_from(&self.tight_limits);
    }

    /// Returns the speeds that following suggests, by tick. Only a leader's changes count, so a steady one disturbs nobody.
    fn followed_speeds(&self, ticks: usize, own_speed: impl Fn(usize) -> f64) -> Vec<(usize, f64)> {
        let seen = |index: usize| {
            let (_, leader) = self.leaders[index]?;
            let earlier = usize::try_from(self.first_tick + index as i64 - REACTION_TICKS - leader.first_tick).ok()?;
            Some((index, leader, leader.samples.get(earlier)?.speed))
        };
        let seen: Vec<_> = (0..=ticks).filter_map(seen).collect();
        let spells = seen.chunk_by(|one, next| one.0 + 1 == next.0 && std::ptr::eq(one.1, next.1));
        let suggested = spells.flat_map(|spell| {
            let lead =
                spell.iter().map(|&(index, _, speed)| own_speed(index) - speed).sum::<f64>() / spell.len() as f64;
            spell.iter().map(move |&(index, _, speed)| (index, speed + lead))
        });
        suggested.collect()
    }

    /// Returns the smoothest path of so many ticks between two states, or `None` if the corridor has none.
    pub fn smooth(&self, [start, end]: [Sample; 2], ticks: usize, top_speed: f64) -> Option<Vec<Sample>> {
        if ticks < 2 {
            return None;
        }
        // The unknowns are the spline's control points, as offsets from a steady drive, which keeps them small.
        let mean = (end.s - start.s) / (ticks as f64 * TICK);
        let place = |first| Row { first, weights: [0.5, 0.5, 0.0], constant: -start.s - mean * TICK * first as f64 };
        let speed = |first| Row { first, weights: [-1.0 / TICK, 1.0 / TICK, 0.0], constant: -mean };
        let acceleration = |first| Row { first, weights: [1.0, -2.0, 1.0], constant: 0.0 }.times(1.0 / (TICK * TICK));
        let mut unknowns = vec![0.0; ticks + 2];
        for (first, own) in [(0, start), (ticks, end)] {
            unknowns[first + 1] = (own.speed - mean) * TICK / 2.0;
            unknowns[first] = -unknowns[first + 1];
        }

        let mut program = Program { terms: (0..ticks).map(acceleration).collect(), bounds: Vec::new() };
        let cubic = program.solve(unknowns)?;
        let followed = self.followed_speeds(ticks, |index| speed(index).value(&cubic));
        program
            .terms
            .extend(followed.into_iter().map(|(index, own)| speed(index).less(own).times(FOLLOWING_WEIGHT.sqrt())));
        let mut bound = |row: Row, [low, high]: [f64; 2]| {
            program.bounds.extend(high.is_finite().then(|| row.less(high)));
            program.bounds.extend(low.is_finite().then(|| row.less(low).times(-1.0)));
        };
        for index in 0..=ticks {
            bound(place(index), self.limits[index]);
            if index < ticks {
                bound(acceleration(index), [-ACCELERATION, ACCELERATION]);
            }
            if (1..ticks).contains(&index) {
                let is_changing = self.rough[index - 1].d != self.rough[index + 1].d;
                bound(speed(index), [if is_changing { KEPT_SPEED * self.rough[index].speed } else { 0.0 }, top_speed]);
            }
        }
        // A path that ends before the lattice's must have finished its lane change.
        if self.rough[ticks].d != end.d {
            return None;
        }
        let best = program.solve(cubic)?;
        let sample = |index| Sample {
            s: place(index).value(&best),
            d: self.rough[index].d,
            speed: speed(index).value(&best).max(0.0),
        };
        Some((0..=ticks).map(sample).collect())
    }
}
