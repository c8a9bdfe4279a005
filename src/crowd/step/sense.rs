//! Fills a group with what its agents are, and with the agents and walls around them.

use super::progress;
use crate::crowd::agents::Intent;
use crate::crowd::model::{Batch, Group, NearWall, Others, Peer};
use crate::crowd::world::{Agent, World};
use crate::geom::{Bounds, Segment};
use crate::sim::Stream;
use crate::spatial::lanes::*;
use crate::spatial::{BoxIndex, Found, GroupSearch, METRES_PER_UNIT, Structure, Wanted};
use glam::{DVec2, IVec2, Vec2};
use std::ops::Range;
use std::sync::OnceLock;

/// Centres nearer than this many metres are given a direction to part in.
const COINCIDENT: f32 = 1e-4;

/// So many neighbours are tested roughly for whether a wall hides them.
const ROUGH_ROWS: usize = 12;

pub(super) struct Surroundings<'a> {
    pub world: &'a World,
    pub intents: &'a [Intent],
    pub peers: &'a [Peer],
    pub level: Level,
    /// The index that a scene insists on, if any.
    index: Option<BoxIndex>,
    /// Which part of the tick this is, and its length.
    part: u32,
    seconds: f64,
    priorities_differ: OnceLock<bool>,
    pile_index: OnceLock<BoxIndex>,
}

impl<'a> Surroundings<'a> {
    pub fn new(world: &'a World, intents: &'a [Intent], peers: &'a [Peer], level: Level, part: u32) -> Self {
        let index = world.plan.site.query.forced.map(|structure| index_of(world, structure));
        let seconds = world.clock.dt / f64::from(world.plan.parts);
        Self {
            world,
            intents,
            peers,
            level,
            index,
            part,
            seconds,
            priorities_differ: OnceLock::new(),
            pile_index: OnceLock::new(),
        }
    }

    pub fn batch(&'a self, groups: &'a [Group]) -> Batch<'a> {
        let Self { world, intents, level, part, seconds, ref priorities_differ, .. } = *self;
        let occasion = world.clock.tick * u64::from(world.plan.parts) + u64::from(part);
        Batch { groups, world, intents, dt: seconds as f32, seconds, occasion, level, priorities_differ }
    }

    /// Strips cannot tell apart thousands in a small place, and a tree cannot tell apart those on one very point.
    #[cold]
    fn search_pile(&self, rank: usize, wanted: Wanted, found: &mut Found) {
        let (strips, span) = (&self.world.strips, wanted.count as usize);
        if [rank.wrapping_sub(span), rank + span]
            .iter()
            .any(|&other| other < strips.len() && strips.fine(other) == strips.fine(rank))
        {
            return strips.nearest(rank, wanted, found, |_| true);
        }
        strips.nearest_in(
            self.pile_index.get_or_init(|| index_of(self.world, Structure::Bvh)),
            rank,
            self.at(rank).position(),
            wanted,
            found,
        );
    }

    #[inline]
    fn at(&self, rank: usize) -> Agent<'a> {
        self.world.agent(self.world.strips.slot(rank))
    }
}

fn index_of(world: &World, structure: Structure) -> BoxIndex {
    BoxIndex::new(
        structure,
        (0..world.agents.len()).map(|rank| Bounds::at(world.agent(world.strips.slot(rank)).position())),
    )
}

#[derive(Default)]
pub(super) struct Sensor {
    search: GroupSearch,
    found: Found,
    /// The walls near any agent of the group, and those that could hide a neighbour from one.
    candidates: Vec<(u32, Bounds)>,
    screens: Vec<u32>,
}

impl Sensor {
    #[inline(always)]
    pub fn sense<S: Simd>(&mut self, simd: S, around: &Surroundings, ranks: Range<usize>, group: &mut Group) {
        for rank in ranks.end..(ranks.end + LANES).min(around.peers.len()) {
            let agent = around.at(rank);
            prefetch(agent.motion());
            prefetch(agent.traits());
            prefetch(&around.intents[agent.slot]);
        }
        // Neighbours lie within a few strips of here.
        around.peers.get(ranks.end + 2048..).and_then(<[Peer]>::first_chunk::<LANES>).into_iter().for_each(prefetch);
        let (counts, ranges) = describe(around, &ranks, group);
        let site = &around.world.plan.site;
        if site.is_selective() || around.index.is_some() {
            self.search_each(around, group);
        } else {
            let crowded = |rank, wanted, found: &mut Found| around.search_pile(rank, wanted, found);
            self.search.run(simd, &around.world.strips, ranks, (&counts, &ranges), crowded, &mut group.neighbours);
        }
        group.near_walls.clear();
        group.wall_ends = [0; LANES];
        if !around.world.walls.is_empty() {
            self.find_walls(around, group);
        }
        gather_others(simd, around, group);
    }

    fn search_each(&mut self, around: &Surroundings, group: &mut Group) {
        group.neighbours.clear();
        for lane in 0..group.len {
            let (strips, rank) = (&around.world.strips, group.first_rank + lane);
            let (agent, found) = (around.at(rank), &mut self.found);
            let wanted = agent.traits().wanted();
            match around.index.as_ref().filter(|_| !agent.site().is_selective()) {
                Some(index) => strips.nearest_in(index, rank, agent.position(), wanted, found),
                None => strips.nearest(rank, wanted, found, |other| agent.can_sense(around.at(other))),
            }
            group.neighbours.set_lane(lane, found);
        }
    }

    fn find_walls(&mut self, around: &Surroundings, group: &mut Group) {
        let (plan, dt) = (&*around.world.plan, around.seconds as f32);
        let (walls, screening) = (&around.world.walls, plan.site.query.test_visibility);
        let (mut ranges, mut area) = ([[0.0; 2]; LANES], Bounds::EMPTY);
        for (lane, ranges) in ranges.iter_mut().enumerate().take(group.len) {
            let agent = around.world.agent(group.slots[lane] as usize);
            let traits = agent.traits();
            let stride =
                (traits.max_speed.max(agent.motion().velocity.length()) + 3.0 * traits.radius) * dt + traits.radius;
            let sensed = plan.model.wall_range(traits).min(traits.neighbor_dist).max(stride);
            let sight = if screening && group.neighbours.counts[lane] > 0 { group.neighbours.reach[lane] } else { 0.0 };
            *ranges = [sensed, sensed.max(sight)].map(f64::from);
            area = area.union(Bounds::at(agent.position()).grown(ranges[1]));
        }
        self.candidates.clear();
        walls.in_area(area, |index| self.candidates.push((index, walls.get(index).segment.bounds())));

        for (lane, [sensed, furthest]) in ranges.into_iter().enumerate().take(group.len) {
            let agent = around.world.agent(group.slots[lane] as usize);
            let (position, first) = (agent.position(), group.near_walls.len());
            let area = Bounds::at(position).grown(furthest);
            self.screens.clear();
            for &(index, _) in self.candidates.iter().filter(|(_, bounds)| area.overlaps(*bounds)) {
                let wall = walls.get(index);
                if !(wall.faces(position) && agent.heeds(wall)) {
                    continue;
                }
                let nearest = wall.segment.nearest(position) - position;
                if nearest.length_squared() < (furthest + 0.01) * (furthest + 0.01) {
                    self.screens.push(index);
                }
                if nearest.length_squared() < sensed * sensed {
                    group.near_walls.push(NearWall::new(index, wall, position, nearest));
                }
            }
            group.near_walls[first..]
                .sort_unstable_by_key(|wall| (wall.nearest.length_squared().to_bits(), wall.index));
            group.wall_ends[lane..].fill(group.near_walls.len() as u32);
            if screening && !self.screens.is_empty() {
                self.drop_hidden(around, group, lane, position);
            }
        }
    }

    fn drop_hidden(&mut self, around: &Surroundings, group: &mut Group, lane: usize, position: DVec2) {
        let (walls, own) = (&around.world.walls, IVec2::from(around.peers[group.first_rank + lane].fine));
        let rows = &group.neighbours.rows[..group.neighbours.counts[lane] as usize];
        // A rough test, on offsets that are at hand, clears nearly all without looking them up.
        let mut offsets = [[0.0; ROUGH_ROWS]; 2];
        for (row, ranks) in rows.iter().enumerate().take(ROUGH_ROWS) {
            let offset =
                IVec2::from(around.peers[ranks[lane] as usize].fine).wrapping_sub(own).as_vec2() * METRES_PER_UNIT;
            (offsets[0][row], offsets[1][row]) = offset.into();
        }
        let mut suspects = [0u32; ROUGH_ROWS];
        for wall in self.screens.iter().map(|&index| walls.get(index)) {
            let [start, end] = [wall.segment.start, wall.segment.end].map(|point| (point - position).as_vec2());
            let (inward, slack) = (wall.direction.perp(), 2e-3 * (1.0 + start.abs().max(end.abs()).max_element()));
            for (suspect, (&x, &y)) in suspects.iter_mut().zip(offsets[0].iter().zip(&offsets[1])) {
                let is_behind = inward.x * x + inward.y * y > inward.dot(start) - slack;
                *suspect |=
                    u32::from(is_behind & (x * start.y - y * start.x > -slack) & (x * end.y - y * end.x < slack));
            }
        }
        if rows.len() > ROUGH_ROWS || suspects != [0; ROUGH_ROWS] {
            let mut suspects = suspects.into_iter();
            group.neighbours.retain(lane, |rank| {
                let sight = || Segment::new(position, around.at(rank).position());
                suspects.next() == Some(0) || !self.screens.iter().any(|&index| walls.get(index).cuts(sight()))
            });
        }
    }
}

/// Copies in the agents' own values, and returns how many neighbours each wants and from how far.
/// Spare lanes repeat the last agent, and want none.
#[inline(always)]
fn describe(around: &Surroundings, ranks: &Range<usize>, group: &mut Group) -> (Wholes, Floats) {
    let (mut counts, mut ranges) = ([0; LANES], [0.0; LANES]);
    (group.first_rank, group.len) = (ranks.start, ranks.len());
    for lane in 0..LANES {
        let agent = around.at((ranks.start + lane).min(ranks.end - 1));
        let (motion, traits, intent) =
            (agent.motion(), agent.traits(), progress::nudged(agent, around.intents[agent.slot]));
        group.slots[lane] = agent.slot as u32;
        group.velocity.set(lane, motion.velocity);
        group.facing.set(lane, motion.facing);
        group.direction.set(lane, intent.direction);
        group.speed[lane] = intent.speed;
        group.radius[lane] = traits.radius;
        group.max_speed[lane] = traits.max_speed;
        (group.max_accel[lane], group.pref_speed[lane], group.max_turn[lane]) =
            (traits.max_accel, traits.pref_speed, traits.max_turn_degrees);
        for (column, &value) in group.model.iter_mut().zip(&traits.model) {
            column[lane] = value;
        }
        group.neighbours.reach[lane] = motion.reach;
        if lane < group.len {
            (counts[lane], ranges[lane]) = (traits.wanted().count, traits.wanted().range);
        }
    }
    (counts, ranges)
}

#[inline(always)]
fn gather_others<S: Simd>(simd: S, around: &Surroundings, group: &mut Group) {
    let mut own = [[0; LANES]; 2];
    for (lane, peer) in around.peers[group.first_rank..][..group.len].iter().enumerate() {
        [own[0][lane], own[1][lane]] = peer.fine;
    }
    let own = [i32x8::load_array(simd, own[0]), i32x8::load_array(simd, own[1])];
    let counts = u32x8::load_array_ref(simd, &group.neighbours.counts);
    group.others.resize(group.neighbours.rows.len(), Others::default());
    for (row, (others, ranks)) in group.others.iter_mut().zip(&group.neighbours.rows).enumerate() {
        let mut fine = [[0; LANES]; 2];
        for lane in 0..LANES {
            let peer = &around.peers[ranks[lane] as usize];
            [fine[0][lane], fine[1][lane]] = peer.fine;
            others.velocity.set(lane, peer.velocity);
            others.radius[lane] = peer.radius;
        }
        let x: f32x8<S> = (i32x8::load_array(simd, fine[0]) - own[0]).to_float();
        let y: f32x8<S> = (i32x8::load_array(simd, fine[1]) - own[1]).to_float();
        let offset = Wide { x: x * METRES_PER_UNIT, y: y * METRES_PER_UNIT };
        others.offset = offset.store();
        for lane in set_lanes(offset.length_squared().simd_lt(COINCIDENT * COINCIDENT) & counts.simd_gt(row as u32)) {
            let ids = [group.first_rank + lane, ranks[lane] as usize].map(|rank| around.at(rank).id());
            others.offset.set(lane, parting(ids));
        }
    }
}

/// The offset between two agents on one point, as if each stood at a spot of its own. It is opposite for the two, and
/// a pile spreads outwards.
#[cold]
fn parting(ids: [u32; 2]) -> Vec2 {
    let [own, other] = ids.map(|id| Stream::new(0, 0).draws(id, 0).direction());
    (other - own).normalize_or(glam::DVec2::X).as_vec2() * COINCIDENT
}
