//! This module packs the medial axis into a graph for searching, and divides it into regions.

use super::{Entry, Role};
use throng_core::geom::Segment;
use throng_core::spatial::prefetch_at;

/// A region ends once it is this many metres long, or at a junction.
const REGION_LENGTH: f64 = 4.0;

/// A leg is a stretch taken in one direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Leg(u32);

impl Leg {
    /// Returns the leg that runs along a stretch towards its end 0 or 1.
    pub const fn towards(stretch: u32, end: usize) -> Self {
        Self(2 * stretch + end as u32)
    }

    pub fn stretch(self) -> u32 {
        self.0 / 2
    }

    pub fn end(self) -> usize {
        (self.0 % 2) as usize
    }

    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Orients a gate of the leg's stretch to the leg's direction of travel.
    pub(super) fn facing(self, gate: Segment) -> Segment {
        if self.end() == 1 { gate } else { gate.reversed() }
    }
}

/// A hop is a leg with the node, clearance and gate at its end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hop {
    pub leg: Leg,
    pub node: u32,
    pub clearance: f64,
    pub gate: Segment,
}

impl Hop {
    pub fn along(leg: Leg, entries: &[Entry]) -> Self {
        let Entry { stretch, nodes, .. } = &entries[leg.stretch() as usize];
        let gate = stretch.gates[leg.end()];
        Self { leg, node: nodes[leg.end()], clearance: stretch.clearances[leg.end()], gate: leg.facing(gate) }
    }
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    /// Each node's hops start at this index in `hops`.
    starts: Vec<u32>,
    hops: Vec<Hop>,
    /// Each hop begins at this gate.
    entrances: Vec<Segment>,
    /// Each leg leads to this node.
    pub heads: Vec<u32>,
    /// Each leg ends at this gate.
    pub gates: Vec<Segment>,
    /// These are the clearances of the graph's bottlenecks, in increasing order.
    pub bottlenecks: Vec<f64>,
    /// Each leg belongs to this region, which is encoded like a leg so that it has the same direction.
    pub regions: Vec<Leg>,
    pub region_areas: Vec<f64>,
    /// Nodes at which the axis stops short of a wall. There should be none.
    pub loose_ends: usize,
}

impl Graph {
    pub fn new(entries: &[Entry], nodes: usize) -> Self {
        let heads: Vec<u32> = entries.iter().flat_map(|entry| entry.nodes).collect();
        let tail = |leg: Leg| heads[leg.reversed().index()] as usize;
        let legs = || (0..heads.len() as u32).map(Leg).filter(|leg| entries[leg.stretch() as usize].role != Role::Gone);
        let mut starts = vec![0; nodes + 1];
        legs().for_each(|leg| starts[tail(leg) + 1] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        let mut next = starts.clone();
        let mut ordered = vec![Leg::default(); starts[nodes] as usize];
        for leg in legs() {
            ordered[next[tail(leg)] as usize] = leg;
            next[tail(leg)] += 1;
        }
        let hops = ordered.iter().map(|&leg| Hop::along(leg, entries)).collect();
        let gates: Vec<Segment> =
            entries.iter().flat_map(|entry| [entry.stretch.gates[0].reversed(), entry.stretch.gates[1]]).collect();
        let entrances = ordered.iter().map(|leg| gates[leg.reversed().index()].reversed()).collect();
        let mut graph = Self { starts, hops, entrances, heads, gates, ..Self::default() };
        graph.survey_nodes(entries);
        graph.divide(entries);
        graph
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn hops(&self, node: u32) -> &[Hop] {
        match self.starts.get(node as usize..node as usize + 2) {
            Some(&[start, end]) => &self.hops[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Returns a node's hops and the gates at which they begin, and starts loading both into the cache.
    #[inline]
    pub fn prefetch_hops(&self, node: u32) -> (&[Hop], &[Segment]) {
        let hops = self.hops(node);
        let first = self.starts.get(node as usize).map_or(0, |&first| first as usize);
        prefetch_at::<_, 4>(&self.hops, first);
        prefetch_at::<_, 4>(&self.entrances, first);
        (hops, &self.entrances[first..first + hops.len()])
    }

    fn survey_nodes(&mut self, entries: &[Entry]) {
        for node in 0..self.node_count() as u32 {
            let Some(first) = self.hops(node).first() else { continue };
            let clearance = entries[first.leg.stretch() as usize].stretch.clearances[1 - first.leg.end()];
            if self.hops(node).iter().filter(|hop| hop.clearance >= clearance - 1e-7).count() > 1 {
                self.bottlenecks.push(clearance);
            }
            self.loose_ends += usize::from(self.hops(node).len() == 1 && clearance > 1e-3);
        }
        // The bits of non-negative floats sort as the floats do.
        self.bottlenecks.sort_unstable_by_key(|clearance| clearance.to_bits());
    }

    fn divide(&mut self, entries: &[Entry]) {
        let mut regions: Vec<Option<Leg>> = vec![None; self.heads.len()];
        for (number, _) in (0..).zip(entries).filter(|(_, entry)| entry.role != Role::Gone) {
            let first = Leg::towards(number, 1);
            let region = Leg::towards(self.region_areas.len() as u32, 1);
            if regions[first.index()].is_some() {
                continue;
            }
            let mut length = 0.0;
            let mut area = 0.0;
            for (start, region) in [(Some(first), region), (self.after(first.reversed()), region.reversed())] {
                for leg in std::iter::successors(start, |&leg| self.after(leg)) {
                    let Entry { stretch, role, .. } = &entries[leg.stretch() as usize];
                    if regions[leg.index()].is_some() || (length >= REGION_LENGTH && stretch.length >= 1.0) {
                        break;
                    }
                    regions[leg.index()] = Some(region);
                    regions[leg.reversed().index()] = Some(region.reversed());
                    length += stretch.length;
                    area += if *role == Role::Axis { stretch.area() } else { 0.0 };
                    if length >= 2.0 * REGION_LENGTH {
                        break;
                    }
                }
            }
            self.region_areas.push(area);
        }
        self.regions = regions.into_iter().map(Option::unwrap_or_default).collect();
    }

    /// Returns the only leg that continues this one, or `None` at a junction or a dead end.
    fn after(&self, leg: Leg) -> Option<Leg> {
        match self.hops(self.heads[leg.index()]) {
            [first, second] => Some(if first.leg == leg.reversed() { second.leg } else { first.leg }),
            _ => None,
        }
    }
}
