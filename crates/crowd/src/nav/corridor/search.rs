//! This module finds the cheapest corridor: a search from the start that meets one from the goal.
//!
//! Costs are in metres: the length of a string pulled through the corridor, plus the congestion costs of its
//! legs. The search from the goal can cover the whole map, and then serves everyone who is going there.

use super::graph::Hop;
use super::refine::is_detour;
use super::{CorridorMap, Leg, Path, Prices, Spot};
use crate::nav::taut::Taut;
use glam::DVec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use throng_core::bit_set::BitSet;
use throng_core::geom::{Bounds, Segment};

/// At most this many nodes round one end are expanded, to find where the search from the other end is best met.
const SURROUNDINGS: usize = 64;
/// The end of a path is fitted to its goal over this many legs.
const LAST_LEGS: usize = 16;
/// A search for one agent overrates the distance still to go, beyond `EXACT_RANGE` metres, by the share `HASTE`. It then
/// stays near the straight line, where an exact search would cover an area, and its route is at most that much longer.
const EXACT_RANGE: f64 = 30.0;
const HASTE: f64 = 0.05;
/// A search gives up at a ceiling only if that is at least this many metres.
const LEAST_CEILING: f64 = 40.0;
const NONE: u32 = u32::MAX;

/// A label records one way of reaching a node.
#[derive(Clone, Copy, Debug)]
struct Label {
    taut: Taut,
    reach: f64,
    congestion_costs: f64,
    hop: Hop,
    parent: u32,
}

/// A root is a place at which a search starts.
#[derive(Clone, Copy, Debug)]
struct Root {
    point: DVec2,
    stretch: u32,
    share: f64,
}

struct Frontier<'a> {
    map: &'a CorridorMap,
    radius: f64,
    prices: Prices<'a>,
    /// This is true for a search from the goal, whose legs will be walked in the opposite direction.
    from_goal: bool,
    labels: Vec<Label>,
    open: BinaryHeap<Reverse<u64>>,
    closed: BitSet,
    expanded: usize,
}

impl<'a> Frontier<'a> {
    fn new(map: &'a CorridorMap, radius: f64, prices: Prices<'a>, from_goal: bool) -> Self {
        let labels = Vec::with_capacity(32);
        let open = BinaryHeap::with_capacity(32);
        let closed = BitSet::new(map.graph.node_count());
        Self { map, radius, prices, from_goal, labels, open, closed, expanded: 0 }
    }

    /// Returns whether the body may take a hop.
    /// One in a corner or against a wall may first move to where it has more room.
    fn admits(&self, before: f64, hop: &Hop, taut: &Taut) -> bool {
        hop.clearance >= self.radius
            || (hop.clearance >= before - 1e-9 && before < self.radius && taut.reach(hop.gate) <= 3.0 * self.radius)
    }

    fn congestion_cost(&self, leg: Leg, distance: f64) -> f64 {
        if self.from_goal {
            self.prices.congestion_cost(leg.reversed(), f64::MAX)
        } else {
            self.prices.congestion_cost(leg, distance)
        }
    }

    fn plant(&mut self, root: Root, estimate: impl Fn(&Label) -> f64) {
        let clearance = self.map.stretch(root.stretch).clearance_at(root.share);
        for (end, part) in [root.share, 1.0 - root.share].into_iter().enumerate() {
            let hop = Hop::along(Leg::towards(root.stretch, end), &self.map.entries);
            let taut = Taut::at(root.point).through(hop.gate);
            let walk = Segment::new(root.point, self.map.stretch(root.stretch).ends[end]);
            let toll = self.map.toll_within(root.stretch, walk, self.prices.avoided);
            if toll.is_finite() && self.admits(clearance, &hop, &taut) {
                let reach = taut.reach(hop.gate);
                let label = Label {
                    taut,
                    reach,
                    congestion_costs: toll + part * self.congestion_cost(hop.leg, reach),
                    hop,
                    parent: NONE,
                };
                self.push(label, estimate(&label));
            }
        }
    }

    fn push(&mut self, label: Label, estimate: f64) {
        // The bits of non-negative floats sort as the floats do.
        self.open.push(Reverse(u64::from((estimate.max(0.0) as f32).to_bits()) << 32 | self.labels.len() as u64));
        self.labels.push(label);
    }

    /// Pops the next label that is the first to reach its node, and returns it with its estimated cost.
    fn pop(&mut self) -> Option<(u32, f64)> {
        loop {
            let Reverse(key) = self.open.pop()?;
            let node = self.labels[key as u32 as usize].hop.node;
            if self.closed.insert(node) {
                return Some((key as u32, f32::from_bits((key >> 32) as u32).into()));
            }
        }
    }

    fn expand(&mut self, parent: u32, estimate: impl Fn(&Label) -> f64) {
        let from = self.labels[parent as usize];
        self.expanded += 1;
        for hop in self.map.graph.hops(from.hop.node) {
            if self.closed.contains(hop.node) || hop.leg == from.hop.leg.reversed() {
                continue;
            }
            let taut = from.taut.through(hop.gate);
            let toll = self.map.toll(if self.from_goal { hop.leg.reversed() } else { hop.leg }, self.prices.avoided);
            if toll.is_finite() && self.admits(from.hop.clearance, hop, &taut) {
                let reach = taut.reach(hop.gate).max(from.reach);
                let congestion_costs = from.congestion_costs + toll + self.congestion_cost(hop.leg, reach);
                let label = Label { taut, reach, congestion_costs, hop: *hop, parent };
                self.push(label, estimate(&label));
            }
        }
    }

    fn legs_to(&self, label: u32) -> Vec<Leg> {
        let labels = std::iter::successors(self.labels.get(label as usize), |at| self.labels.get(at.parent as usize));
        let mut legs: Vec<Leg> = labels.map(|label| label.hop.leg).collect();
        legs.reverse();
        legs
    }
}

fn so_far(label: &Label) -> f64 {
    label.reach + label.congestion_costs
}

/// Returns whether a label is still in the open space round its start, where the other search cannot know the best way.
fn is_near_start(label: &Label) -> bool {
    label.taut.length == 0.0 && label.reach < (4.0 * label.hop.clearance).max(4.0)
}

#[derive(Clone, Copy, Debug)]
struct Branch {
    taut: Taut,
    /// At least this many metres lie between the node's gate and the goal.
    least_length: f32,
    congestion_costs: f32,
    root: u32,
}

/// A tree holds the cheapest paths to a goal.
#[derive(Debug)]
pub(crate) struct Tree {
    roots: Vec<Root>,
    bounds: Bounds,
    branches: Vec<Branch>,
    /// Each node from `first_node` to the last that the tree reaches has its next step towards the goal.
    ways: Vec<NextStep>,
    first_node: u32,
}

#[derive(Clone, Copy, Debug)]
struct NextStep {
    branch: u32,
    leg: Leg,
    is_last: bool,
}

impl NextStep {
    const UNREACHED: Self = Self { branch: NONE, leg: Leg::towards(0, 0), is_last: false };
}

impl Tree {
    /// Builds the tree of paths to any of `spots`, over the `whole` map or else over their surroundings alone.
    pub fn new(map: &CorridorMap, spots: &[Spot], radius: f64, prices: Prices, whole: bool) -> Self {
        let mut frontier = Frontier::new(map, radius, prices, true);
        let mut roots = Vec::new();
        let mut root_of = Vec::new();
        for root in spots.iter().filter_map(|&spot| Some(map.root(spot.point, map.locate(spot)?, prices))) {
            frontier.plant(root, so_far);
            root_of.resize(frontier.labels.len(), roots.len() as u32);
            roots.push(root);
        }
        let mut branches = Vec::new();
        let mut steps = Vec::new();
        while let Some((index, _)) = frontier.pop() {
            let label @ Label { taut, congestion_costs, hop, parent, .. } = frontier.labels[index as usize];
            let root = root_of[index as usize];
            steps.push((
                hop.node,
                NextStep { branch: branches.len() as u32, leg: hop.leg.reversed(), is_last: parent == NONE },
            ));
            // Until its string bends, a path from elsewhere may reach the goal without passing the gate.
            let least_length = if taut.length > 0.0 { label.reach as f32 } else { 0.0 };
            branches.push(Branch { taut, least_length, congestion_costs: congestion_costs as f32, root });
            if whole || label.hop.clearance < radius || (is_near_start(&label) && frontier.expanded < SURROUNDINGS) {
                frontier.expand(index, so_far);
                root_of.resize(frontier.labels.len(), root);
            }
        }
        let nodes = || steps.iter().map(|&(node, _)| node);
        let first_node = nodes().min().unwrap_or(0);
        let mut ways = vec![NextStep::UNREACHED; nodes().max().map_or(0, |last| last + 1 - first_node) as usize];
        steps.iter().for_each(|&(node, step)| ways[(node - first_node) as usize] = step);
        Self { bounds: Bounds::of(roots.iter().map(|root| root.point)), roots, branches, ways, first_node }
    }

    #[inline]
    fn way(&self, node: u32) -> NextStep {
        self.ways.get(node.wrapping_sub(self.first_node) as usize).copied().unwrap_or(NextStep::UNREACHED)
    }

    fn branch(&self, node: u32) -> Option<&Branch> {
        self.branches.get(self.way(node).branch as usize)
    }

    /// Returns the total cost of a path that reaches a label and then follows this tree.
    #[inline]
    fn cost_via(&self, label: &Label) -> Option<f64> {
        let branch = self.branch(label.hop.node)?;
        Some(
            label.taut.joined(branch.taut).max(label.reach + f64::from(branch.least_length))
                + label.congestion_costs
                + f64::from(branch.congestion_costs),
        )
    }

    /// Returns whether a known crowd lies on the way from a node to the goal. `crowded` collects the nodes for which
    /// that is so, which keeps the work of one search in proportion to the nodes that it meets.
    fn meets_crowd(&self, map: &CorridorMap, node: u32, prices: Prices, crowded: &mut BitSet) -> bool {
        let onward = |&node: &u32| {
            Some(self.way(node))
                .filter(|way| way.branch != NONE && !way.is_last)
                .map(|way| map.graph.heads[way.leg.index()])
        };
        let nodes = || std::iter::successors(Some(node), onward);
        let is_crowded =
            |node: u32| crowded.contains(node) || (!self.way(node).is_last && prices.expects_delay(self.way(node).leg));
        let Some(last) = nodes().position(is_crowded) else { return false };
        nodes().take(last + 1).for_each(|node| _ = crowded.insert(node));
        true
    }

    fn turns_back(&self, label: &Label) -> bool {
        self.way(label.hop.node).leg == label.hop.leg.reversed()
    }

    /// Estimates the cost of the best path to the goal through a label. Within [`EXACT_RANGE`], it is a lower bound.
    fn least_via(&self, label: &Label) -> f64 {
        let centre = self.bounds.centre();
        let spread = self.bounds.size().length() / 2.0;
        let to_go = label.hop.gate.distance(centre);
        let haste = HASTE * (to_go - spread - EXACT_RANGE).max(0.0);
        label.congestion_costs + label.taut.length_to(centre).max(label.reach + to_go) - spread + haste
    }
}

/// A guide says how much of the map a query's tree covers, and at what prices.
#[derive(Clone, Copy)]
pub(crate) enum Guide<'a> {
    /// The tree covers the whole map at the query's prices, so only the start's surroundings are searched.
    Priced,
    /// The tree covers the whole map as if it were empty. It takes over where its way meets no known crowd.
    /// The search may give up once every path costs more than this.
    Empty(f64),
    /// The tree covers only the goal's surroundings.
    /// If an earlier path is given, the search stops on meeting a part of it that is out of sight both then and now.
    Local(Option<&'a Path>),
}

#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub start: DVec2,
    /// The start lies in the cell of this stretch.
    pub stretch: u32,
    pub radius: f64,
    pub prices: Prices<'a>,
    pub tree: &'a Tree,
    pub guide: Guide<'a>,
}

impl Query<'_> {
    fn estimate(&self, label: &Label) -> f64 {
        match self.guide {
            Guide::Priced => so_far(label),
            // The tree's way from a gate near the start can be far from the best for someone who is not at that gate.
            Guide::Empty(_) if is_near_start(label) => so_far(label),
            Guide::Empty(_) => self.tree.cost_via(label).unwrap_or(f64::INFINITY),
            Guide::Local(_) => self.tree.least_via(label),
        }
    }

    /// Returns the total cost if the tree takes over at this label, or `None` if it may not take over there.
    fn cost_via(&self, map: &CorridorMap, label: &Label, crowded: &mut Option<BitSet>) -> Option<f64> {
        let cost = self.tree.cost_via(label).filter(|_| !self.tree.turns_back(label))?;
        let is_too_low =
            crowded.as_mut().is_some_and(|crowded| self.tree.meets_crowd(map, label.hop.node, self.prices, crowded));
        (!is_too_low).then_some(cost)
    }

    /// Returns the direct path to a point of the goal that lies in the same cell as the start.
    fn within_cell(&self, map: &CorridorMap, start: Root) -> Option<Path> {
        let stretch = map.stretch(start.stretch);
        let toll =
            |root: &Root| map.toll_within(start.stretch, Segment::new(start.point, root.point), self.prices.avoided);
        let fits = |root: &&Root| {
            root.stretch == start.stretch
                && toll(root).is_finite()
                && (stretch.clearance_at(root.share).min(stretch.clearance_at(start.share)) >= self.radius
                    || stretch.clearances[0] != stretch.clearances[1]
                    || root.point.distance(start.point) <= 3.0 * self.radius)
        };
        let distance = |root: &Root| root.point.distance(start.point);
        let end = self.tree.roots.iter().filter(fits).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let legs = vec![Leg::towards(start.stretch, usize::from(end.share >= start.share))];
        Some(Path {
            legs,
            at: 0,
            seen: 1,
            end: end.point,
            cost: distance(end) + toll(end),
            #[cfg(test)]
            expanded: 0,
            rest: Vec::new(),
        })
    }
}

impl CorridorMap {
    fn root(&self, point: DVec2, stretch: u32, prices: Prices) -> Root {
        let stretch = self.stretch_on_own_side(point, stretch, prices.avoided);
        Root { point, stretch, share: self.stretch(stretch).retract(point) }
    }

    /// Returns the smallest radius for which the same passages are open. Bodies of one radius class can share a tree.
    pub fn radius_class(&self, radius: f64) -> f64 {
        let closed = &self.graph.bottlenecks[..self.graph.bottlenecks.partition_point(|&width| width < radius)];
        closed.last().map_or(0.0, |widest| widest.next_up()).max(1e-4)
    }

    pub fn search(&self, query: Query) -> Option<Path> {
        let start = self.root(query.start, query.stretch, query.prices);
        let tree = query.tree;
        let mut frontier = Frontier::new(self, query.radius, query.prices, false);
        frontier.plant(start, |label| query.estimate(label));
        let direct = query.within_cell(self, start);
        let mut least = direct.as_ref().map_or(f64::INFINITY, |path| path.cost);
        // The tree overrates a short path to a wide goal by too much for a ceiling.
        if let Guide::Empty(ceiling) = query.guide
            && ceiling > LEAST_CEILING + 2.0 * tree.bounds.size().length()
        {
            least = least.min(ceiling);
        }
        let mut meeting = None;
        let mut crowded = matches!(query.guide, Guide::Empty(_)).then(|| BitSet::new(self.node_count()));
        let unseen = match query.guide {
            Guide::Local(Some(old)) => old.unseen_nodes(self),
            _ => Vec::new(),
        };
        while let Some((index, _)) = frontier.pop().filter(|&(_, estimate)| estimate < least && !tree.roots.is_empty())
        {
            let label = frontier.labels[index as usize];
            if let (Guide::Local(Some(old)), true) = (query.guide, label.reach > query.prices.sight())
                && let Ok(found) = unseen.binary_search_by_key(&label.hop.node, |&(node, _)| node)
                && old.legs[unseen[found].1] != label.hop.leg.reversed()
            {
                let legs = [&frontier.legs_to(index), &old.legs[unseen[found].1..]].concat();
                let cost = self.price(query.start, &legs, old.end, query.prices).0;
                if cost.is_finite() {
                    return Some(self.path(&frontier, index, legs, old.end, cost));
                }
            }
            let cost = query.cost_via(self, &label, &mut crowded);
            if let Some(cost) = cost.filter(|&cost| cost < least) {
                least = cost;
                meeting = Some(index);
            }
            let goes_on = match query.guide {
                Guide::Priced if meeting.is_none() => {
                    tree.branch(label.hop.node).is_some() || label.reach < query.radius
                }
                Guide::Priced => is_near_start(&label) && frontier.expanded < SURROUNDINGS,
                Guide::Empty(_) => cost.is_none() || (is_near_start(&label) && frontier.expanded < SURROUNDINGS),
                Guide::Local(_) => true,
            };
            if goes_on {
                frontier.expand(index, |label| query.estimate(label));
            }
        }
        let Some(index) = meeting else { return direct };
        let mut legs = frontier.legs_to(index);
        let mut node = frontier.labels[index as usize].hop.node;
        let branch = tree.branch(node)?;
        let end = tree.roots[branch.root as usize].point;
        let congestion_costs = frontier.labels[index as usize].congestion_costs + f64::from(branch.congestion_costs);
        loop {
            let NextStep { leg, is_last, .. } = tree.way(node);
            legs.push(leg);
            node = self.graph.heads[leg.index()];
            if is_last {
                let (end, saving) = self.nearest_end(query, &mut legs, end);
                let measured = self.length_of_short_path(query.start, &legs, end);
                let cost = measured.map_or(least - saving, |length| length + congestion_costs);
                let path = self.path(&frontier, index, legs, end, cost);
                // A path that the search has underrated may have won only for that reason.
                let is_doubtful = is_detour(cost, least - saving) && !matches!(query.guide, Guide::Local(_));
                return Some(if is_doubtful { self.cheaper_to(end, query, path) } else { path });
            }
        }
    }

    /// Ends a path at the point of the goal that suits it best, and returns that point and the length saved.
    /// The tree alone takes any of a wide goal's points that lie equally near a gate.
    fn nearest_end(&self, query: Query, legs: &mut Vec<Leg>, end: DVec2) -> (DVec2, f64) {
        let Query { start, tree, prices, .. } = query;
        let first = legs.len().saturating_sub(LAST_LEGS);
        let mut taut = Taut::at(if first == 0 { start } else { self.graph.gates[legs[first - 1].index()].at(0.5) });
        let mut best = (f64::INFINITY, legs.len(), end);
        let mut before = 0.0;
        for (place, leg) in legs.iter().enumerate().skip(first) {
            let entered = if place == 0 { start } else { self.stretch(leg.stretch()).ends[1 - leg.end()] };
            let is_open =
                |to: DVec2| self.toll_within(leg.stretch(), Segment::new(entered, to), prices.avoided).is_finite();
            for root in tree.roots.iter().filter(|root| root.stretch == leg.stretch() && is_open(root.point)) {
                let length = taut.length_to(root.point);
                best = if length < best.0 { (length, place + 1, root.point) } else { best };
            }
            before = taut.length_to(end);
            taut = taut.through(self.graph.gates[leg.index()]);
        }
        legs.truncate(best.1);
        (best.2, (before - best.0).max(0.0))
    }

    fn path(&self, frontier: &Frontier, meeting: u32, legs: Vec<Leg>, end: DVec2, cost: f64) -> Path {
        let labels = &frontier.labels;
        let searched = std::iter::successors(labels.get(meeting as usize), |label| labels.get(label.parent as usize));
        let seen = match labels[meeting as usize].reach < frontier.prices.sight() {
            true => legs.len(),
            false => searched.filter(|label| label.reach < frontier.prices.sight()).count(),
        };
        Path {
            legs,
            at: 0,
            seen,
            end,
            cost,
            #[cfg(test)]
            expanded: frontier.expanded as u32,
            rest: Vec::new(),
        }
    }

    /// Returns whether a tree of the whole map may hold a path that costs less than `share` of this one. For speed, the
    /// two are compared from the end of the present leg, so the answer is true wherever that end is far off or near the
    /// goal.
    pub fn may_improve(&self, path: &mut Path, tree: &Tree, prices: Prices, share: f64) -> bool {
        if path.rest.is_empty() {
            let mut taut = Taut::at(path.end);
            path.rest = vec![0.0; path.legs.len()];
            for place in (path.at + 1..path.legs.len()).rev() {
                let gate = self.graph.gates[path.legs[place].reversed().index()];
                taut = taut.through(gate);
                path.rest[place - 1] = taut.reach(gate) as f32;
            }
        }
        let leg = path.legs[path.at];
        let rest = f64::from(path.rest[path.at]);
        let (gate, Some(best)) = (self.graph.gates[leg.index()], tree.branch(self.graph.heads[leg.index()])) else {
            return true;
        };
        let congestion_costs: f64 = path.ahead()[1..].iter().map(|&leg| prices.congestion_cost(leg, f64::MAX)).sum();
        rest < 10.0 * gate.length().max(4.0)
            || best.taut.reach(gate) + f64::from(best.congestion_costs) < share * (rest + congestion_costs)
    }

    /// Returns the cost of a path, and how many of its legs end within the view distance.
    pub fn price(&self, start: DVec2, legs: &[Leg], end: DVec2, prices: Prices) -> (f64, usize) {
        let mut taut = Taut::at(start);
        let mut reach = 0f64;
        let mut congestion_costs = 0.0;
        let mut seen = 0;
        for (index, &leg) in legs.iter().enumerate().take(legs.len().saturating_sub(1)) {
            let stretch = self.stretch(leg.stretch());
            let gate = self.graph.gates[leg.index()];
            let part = if index == 0 { (leg.end() as f64 - stretch.retract(start)).abs() } else { 1.0 };
            taut = taut.through(gate);
            reach = reach.max(taut.reach(gate));
            congestion_costs += part * prices.congestion_cost(leg, reach);
            seen += usize::from(reach < prices.sight());
        }
        let length = self.length_of_short_path(start, legs, end).unwrap_or_else(|| taut.length_to(end));
        (
            length + congestion_costs + self.toll_along(start, legs, end, prices.avoided),
            seen + usize::from(length < prices.sight()),
        )
    }
}
