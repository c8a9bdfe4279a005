//! Works out an evacuation by the hydraulic model of the SFPE Handbook, as an engineer would by hand.
//!
//! Everyone takes the shortest route at the unimpeded speed, and each door and flight passes its calculated flow.

use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use throng_core::sim::Egress;

/// All times are in seconds from the alarm, and include the pre-movement times that the run has drawn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HandCalculation {
    /// The last person would be out at this time, if nobody ever queued.
    pub unimpeded: f64,
    /// The first-order time is that of the slowest passage, or the unimpeded time if that is longer.
    pub first_order: f64,
    /// The second-order time follows the queues from each passage to the next.
    pub second_order: f64,
    /// Each passage has its load.
    pub loads: Vec<Load>,
    /// This many people have no route to an exit, or enter later, and are left out.
    pub uncounted: usize,
    /// This many doors end the run in another state than the one that the routes assume.
    pub changed_doors: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Load {
    pub people: usize,
    /// The first person arrives at this time, all pass in `passing`, and the shortest walk from here takes `onward`.
    pub arrival: f64,
    pub passing: f64,
    pub onward: f64,
}

impl Load {
    pub fn total(&self) -> f64 {
        self.arrival + self.passing + self.onward
    }
}

impl HandCalculation {
    pub fn of(egress: &Egress) -> Self {
        let mut loads = vec![Load::default(); egress.passages.len()];
        for route in &egress.routes {
            for &(index, walk) in &route.passages {
                let load = &mut loads[index];
                let least = |old: f64, new: f64| if load.people == 0 { new } else { old.min(new) };
                *load = Load {
                    people: load.people + 1,
                    arrival: least(load.arrival, route.premovement + walk),
                    passing: (load.people + 1) as f64 / egress.passages[index].capacity.max(1e-9),
                    onward: least(load.onward, route.walking_time - walk),
                };
            }
        }
        let unimpeded = egress.routes.iter().map(|route| route.premovement + route.walking_time).fold(0.0, f64::max);
        let first_order = loads.iter().map(Load::total).fold(unimpeded, f64::max);
        Self {
            unimpeded,
            first_order,
            second_order: with_queues(egress),
            loads,
            uncounted: egress.uncounted,
            changed_doors: 0,
        }
    }

    /// Says whether the times cover everyone, in the building as it was during the run.
    pub fn is_valid(&self) -> bool {
        self.uncounted == 0 && self.changed_doors == 0
    }
}

/// Lets each passage serve people in the order in which they arrive, and returns when the last is out.
fn with_queues(egress: &Egress) -> f64 {
    // Times are never negative, so their bits sort as they do.
    let arrival = |time: f64, person: usize, leg: usize| Reverse((time.to_bits(), person, leg));
    let first = |(person, route): (usize, &throng_core::sim::EscapeRoute)| {
        Some(arrival(route.premovement + route.passages.first()?.1, person, 0))
    };
    let mut arrivals: BinaryHeap<_> = egress.routes.iter().enumerate().filter_map(first).collect();
    let mut free_at = vec![0.0f64; egress.passages.len()];
    let mut last = 0.0f64;
    while let Some(Reverse((bits, person, leg))) = arrivals.pop() {
        let passages = &egress.routes[person].passages;
        let (index, walked) = passages[leg];
        let passed = free_at[index].max(f64::from_bits(bits));
        free_at[index] = passed + egress.passages[index].capacity.recip();
        last = last.max(passed);
        arrivals.extend(passages.get(leg + 1).map(|&(_, next)| arrival(passed + next - walked, person, leg + 1)));
    }
    last
}

#[test]
fn the_narrower_of_two_doors_in_a_row_sets_the_time() {
    use throng_core::sim::{EscapeRoute, Passage, PassageKind};
    let door = |capacity| Passage {
        name: String::new(),
        kind: PassageKind::Door,
        entrances: Vec::new(),
        width: 1.0,
        capacity,
    };
    let route = EscapeRoute { premovement: 30.0, passages: vec![(0, 5.0), (1, 15.0)], walking_time: 15.0 };
    let hand =
        HandCalculation::of(&Egress { passages: vec![door(0.5), door(2.0)], routes: vec![route; 100], uncounted: 0 });
    // The first order counts 100 headways, and the queue has 99 between its first person and its last.
    assert_eq!([hand.unimpeded, hand.first_order, hand.second_order], [45.0, 245.0, 243.0]);
}
