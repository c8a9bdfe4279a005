//! This module finds the part of a map that someone can see, and keeps the jams that they have seen.
//!
//! The gates of the medial axis cut the free space into convex pieces. So the lines of sight from a point are a wedge
//! that each gate narrows, and a leg is in sight if some of the wedge passes its far gate.

use super::{CongestionCost, CorridorMap, Leg, Role};
use glam::DVec2;
use std::collections::VecDeque;
use std::hint::select_unpredictable;
use throng_core::bit_set::BitSet;
use throng_core::geom::Segment;
use throng_core::spatial::prefetch_at;

/// A crowd is remembered if it adds at least this many metres to a leg.
const JAM: f32 = 1.0;
/// One view follows at most this many wedges. Only a forest of pillars comes near that.
const MOST_WEDGES: usize = 50_000;

/// These are the jams that an agent has seen, each as it was when last in sight.
#[derive(Clone, Debug, Default)]
pub(crate) struct Jams {
    /// The legs are those of maps of this edition.
    edition: u32,
    /// The list is sorted by leg.
    legs: Vec<(Leg, CongestionCost)>,
}

impl Jams {
    pub fn footprint(&self) -> usize {
        size_of_val(&self.legs[..])
    }

    fn on(&self, leg: Leg) -> Option<CongestionCost> {
        Some(self.legs[self.legs.binary_search_by_key(&leg.index(), |(leg, _)| leg.index()).ok()?].1)
    }
}

/// A view is what one agent knows of the crowd: what it sees now, and the jams that it saw earlier.
#[derive(Debug)]
pub(crate) struct View {
    /// The agent sees this many metres.
    pub(super) distance: f64,
    /// These stretches are in sight from end to end.
    whole: BitSet,
    /// These stretches end beyond the view distance. Each has the share of it that lies within, and they are sorted.
    partial: Vec<(u32, f32)>,
    /// These stretches are in sight, or have a remembered jam.
    known: BitSet,
    jams: Jams,
}

impl View {
    pub fn into_jams(self) -> Jams {
        self.jams
    }

    /// Records that a share of a leg's stretch is in sight. Its cost is loaded meanwhile, to be read later.
    #[inline(always)]
    fn see(&mut self, leg: Leg, share: f32, costs: &[CongestionCost]) {
        if share < 1.0 {
            self.partial.push((leg.stretch(), share));
        } else {
            self.whole.insert(leg.stretch());
            prefetch_at::<_, 1>(costs, leg.index());
        }
    }

    /// Returns the share of a leg that is in sight.
    #[inline]
    pub fn share_seen(&self, leg: Leg) -> f32 {
        if self.whole.contains(leg.stretch()) {
            return 1.0;
        }
        let place = self.partial.binary_search_by_key(&leg.stretch(), |&(stretch, _)| stretch);
        place.map_or(0.0, |place| self.partial[place].1)
    }

    #[inline]
    pub(super) fn knows(&self, leg: Leg) -> bool {
        self.known.contains(leg.stretch())
    }

    /// Returns what the agent knows of a leg whose real cost is `cost`.
    #[inline]
    pub(super) fn known_part(&self, leg: Leg, cost: CongestionCost) -> CongestionCost {
        if !self.knows(leg) {
            return CongestionCost::default();
        }
        match self.share_seen(leg) {
            1.0 => cost,
            share => self.jams.on(leg).unwrap_or_else(|| cost.scaled(share)),
        }
    }
}

/// A wedge holds the lines of sight from an eye that pass between a right and a left bound.
#[derive(Clone, Copy)]
struct Wedge {
    eye: DVec2,
    /// The bounds are offsets from the eye. There are none until the first gate that lies ahead.
    bounds: Option<[DVec2; 2]>,
}

impl Wedge {
    #[inline]
    fn through(self, gate: Segment) -> Option<Self> {
        let right = gate.start - self.eye;
        let left = gate.end - self.eye;
        let is_ahead = right.perp_dot(left) > 1e-9;
        let Some([old_right, old_left]) = self.bounds else {
            return Some(Self { bounds: is_ahead.then_some([right, left]), ..self });
        };
        let right = select_unpredictable(old_right.perp_dot(right) > 0.0, right, old_right);
        let left = select_unpredictable(old_left.perp_dot(left) < 0.0, left, old_left);
        (is_ahead & (right.perp_dot(left) > 1e-9)).then_some(Self { bounds: Some([right, left]), ..self })
    }

    fn distance_to(self, gate: Segment) -> f64 {
        if self.bounds.is_some() { gate.distance(self.eye) } else { 0.0 }
    }

    /// Looks along a leg between two gates. It returns the lines of sight that leave it, and the share of the leg within
    /// `distance`.
    #[inline(always)]
    fn along(self, [entrance, exit]: [Segment; 2], distance: f64) -> Option<(Self, f32)> {
        let entering = self.through(entrance)?;
        let leaving = entering.through(exit)?;
        if exit.start.distance_squared(self.eye) < distance * distance {
            return Some((leaving, 1.0));
        }
        let near = entering.distance_to(entrance);
        let far = leaving.distance_to(exit);
        (near < distance).then(|| (leaving, ((distance - near) / (far - near).max(1e-9)).min(1.0) as f32))
    }
}

impl CorridorMap {
    #[inline]
    fn gates_of(&self, leg: Leg) -> [Segment; 2] {
        [self.graph.gates[leg.reversed().index()].reversed(), self.graph.gates[leg.index()]]
    }

    /// Returns the view from a point in the cell of `stretch`. Walls hide what is behind them, and so do other layers.
    pub fn view(&self, eye: DVec2, stretch: u32, distance: f64, costs: &[CongestionCost], earlier: &Jams) -> View {
        let mut view = View {
            distance,
            whole: BitSet::new(self.entries.len()),
            partial: Vec::new(),
            known: BitSet::default(),
            jams: Jams { edition: self.edition, legs: Vec::new() },
        };
        // Each wedge has passed a leg, and has yet to be followed from the node at its end. They wait in a queue, so that
        // the hops of each have time to arrive from memory.
        let mut open = VecDeque::with_capacity(64);
        for leg in [0, 1].map(|end| Leg::towards(stretch, end)) {
            if let Some((wedge, share)) = (Wedge { eye, bounds: None }).along(self.gates_of(leg), distance) {
                view.see(leg, share, costs);
                open.extend(
                    (share == 1.0).then(|| (leg, self.graph.prefetch_hops(self.graph.heads[leg.index()]), wedge)),
                );
            }
        }
        for _ in 0..MOST_WEDGES {
            let Some((leg, (hops, entrances), wedge)) = open.pop_front() else { break };
            for (hop, &entrance) in hops.iter().zip(entrances) {
                if hop.leg == leg.reversed() || hop.clearance <= 1e-3 {
                    continue;
                }
                match self.role_between_layers(hop.leg) {
                    None => {}
                    // The wait for a lift shows at its landing.
                    Some(Role::Ride(_)) => {
                        view.see(hop.leg, 1.0, costs);
                        continue;
                    }
                    Some(_) => continue,
                }
                if let Some((wedge, share)) = wedge.along([entrance, hop.gate], distance) {
                    view.see(hop.leg, share, costs);
                    if share == 1.0 {
                        open.push_back((hop.leg, self.graph.prefetch_hops(hop.node), wedge));
                    }
                }
            }
        }
        view.known = view.whole.clone();
        view.partial.iter().for_each(|&(stretch, _)| _ = view.known.insert(stretch));
        view.whole.iter().for_each(|stretch| {
            for leg in [0, 1].map(|end| Leg::towards(stretch, end)) {
                if let Some(&cost) = costs.get(leg.index()).filter(|cost| cost.by_crowds() >= JAM) {
                    view.jams.legs.push((leg, cost));
                }
            }
        });
        view.partial.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        view.partial.dedup_by_key(|&mut (stretch, _)| stretch);
        let is_kept = |leg: Leg| earlier.edition == self.edition && leg.index() < self.leg_count();
        for &(leg, cost) in earlier.legs.iter().filter(|(leg, _)| is_kept(*leg) && !view.whole.contains(leg.stretch()))
        {
            view.known.insert(leg.stretch());
            view.jams.legs.push((leg, cost));
        }
        // The stable sort merges the two sorted runs.
        view.jams.legs.sort_by_key(|(leg, _)| leg.index());
        view
    }

    /// Returns the role of a leg that leads to another layer, or `None` if the leg stays on its own.
    #[inline]
    fn role_between_layers(&self, leg: Leg) -> Option<Role> {
        let role = (self.sheets.len() > 1).then(|| self.entries[leg.stretch() as usize].role);
        role.filter(|&role| role != Role::Axis)
    }

    /// Returns the metres that crowds add to a path, as far as it can be seen from its start within `distance`.
    pub fn crowds_in_sight(&self, eye: DVec2, legs: &[Leg], distance: f64, costs: &[CongestionCost]) -> f32 {
        let cost = |leg: &Leg| costs.get(leg.index()).map_or(0.0, |cost| cost.by_crowds());
        if distance.is_infinite() {
            return legs.iter().map(cost).sum();
        }
        let seen = legs.iter().take_while(|&&leg| self.role_between_layers(leg).is_none());
        let seen = seen.scan(Wedge { eye, bounds: None }, |wedge, leg| {
            let share;
            (*wedge, share) = wedge.along(self.gates_of(*leg), distance)?;
            Some(share * cost(leg))
        });
        seen.sum()
    }
}
