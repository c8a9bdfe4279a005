//! This module finds the part of a map that someone can see, and keeps the jams that they have seen.
//!
//! The gates of the medial axis cut the free space into convex pieces. So the lines of sight from a point are a wedge
//! that each gate narrows, and a leg is in sight if some of the wedge passes its far gate.

use super::bit_set::BitSet;
use super::{CongestionCost, CorridorMap, Leg, Role};
use glam::DVec2;
use throng_core::geom::Segment;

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
        let right = if old_right.perp_dot(right) > 0.0 { right } else { old_right };
        let left = if old_left.perp_dot(left) < 0.0 { left } else { old_left };
        (is_ahead && right.perp_dot(left) > 1e-9).then_some(Self { bounds: Some([right, left]), ..self })
    }

    fn distance_to(self, gate: Segment) -> f64 {
        if self.bounds.is_some() { gate.distance(self.eye) } else { 0.0 }
    }
}

impl CorridorMap {
    /// Looks along a leg. It returns the lines of sight that leave it, and the share of the leg within `distance`.
    /// A leg that follows no junction begins at the gate that the wedge has just passed.
    #[inline(always)]
    fn look_along(
        &self,
        wedge: Wedge,
        (leg, exit): (Leg, Segment),
        follows_junction: bool,
        distance: f64,
    ) -> Option<(Wedge, f32)> {
        let entrance = || self.graph.gates[leg.reversed().index()].reversed();
        let entering = if follows_junction { wedge.through(entrance())? } else { wedge };
        let leaving = entering.through(exit)?;
        if exit.start.distance_squared(wedge.eye) < distance * distance {
            return Some((leaving, 1.0));
        }
        let near = entering.distance_to(entrance());
        let far = leaving.distance_to(exit);
        (near < distance).then(|| (leaving, ((distance - near) / (far - near).max(1e-9)).min(1.0) as f32))
    }

    /// Returns the view from a point in the cell of `stretch`. Walls hide what is behind them, and so do other layers.
    pub fn view(&self, eye: DVec2, stretch: u32, distance: f64, costs: &[CongestionCost], earlier: &Jams) -> View {
        let mut view = View {
            distance,
            whole: BitSet::new(self.entries.len()),
            partial: Vec::new(),
            known: BitSet::new(self.entries.len()),
            jams: Jams { edition: self.edition, legs: Vec::new() },
        };
        let see = |view: &mut View, stretch: u32, share: f32| {
            view.known.insert(stretch);
            if share < 1.0 {
                view.partial.push((stretch, share));
            } else if view.whole.insert(stretch) {
                let legs = [0, 1].map(|end| Leg::towards(stretch, end));
                let priced = legs.into_iter().filter_map(|leg| Some((leg, *costs.get(leg.index())?)));
                view.jams.legs.extend(priced.filter(|(_, cost)| cost.by_crowds() >= JAM));
            }
        };
        // Each wedge has passed a leg, and has yet to be followed from the node at its end.
        let mut open = Vec::with_capacity(64);
        for leg in [0, 1].map(|end| Leg::towards(stretch, end)) {
            let exit = self.graph.gates[leg.index()];
            if let Some((wedge, share)) = self.look_along(Wedge { eye, bounds: None }, (leg, exit), true, distance) {
                see(&mut view, stretch, share);
                open.extend((share == 1.0).then_some((leg, self.graph.heads[leg.index()], wedge)));
            }
        }
        for _ in 0..MOST_WEDGES {
            let Some((leg, node, wedge)) = open.pop() else { break };
            let hops = self.graph.hops(node);
            for hop in hops.iter().filter(|hop| hop.leg != leg.reversed() && hop.clearance > 1e-3) {
                let seen = match self.role_between_layers(hop.leg) {
                    None => self.look_along(wedge, (hop.leg, hop.gate), hops.len() > 2, distance),
                    // The wait for a lift shows at its landing.
                    Some(Role::Ride(_)) => {
                        see(&mut view, hop.leg.stretch(), 1.0);
                        None
                    }
                    Some(_) => None,
                };
                if let Some((wedge, share)) = seen {
                    see(&mut view, hop.leg.stretch(), share);
                    if share == 1.0 {
                        open.push((hop.leg, hop.node, wedge));
                    }
                }
            }
        }
        view.partial.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        view.partial.dedup_by_key(|&mut (stretch, _)| stretch);
        let is_kept = |leg: Leg| earlier.edition == self.edition && leg.index() < self.leg_count();
        for &(leg, cost) in earlier.legs.iter().filter(|(leg, _)| is_kept(*leg) && !view.whole.contains(leg.stretch()))
        {
            view.known.insert(leg.stretch());
            view.jams.legs.push((leg, cost));
        }
        view.jams.legs.sort_unstable_by_key(|(leg, _)| leg.index());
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
            (*wedge, share) = self.look_along(*wedge, (*leg, self.graph.gates[leg.index()]), true, distance)?;
            Some(share * cost(leg))
        });
        seen.sum()
    }
}
