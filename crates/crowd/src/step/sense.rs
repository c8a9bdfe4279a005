//! This module fills a group with what its agents are, and with the agents around them.

use super::walls::WallSensor;
use super::{Plan, progress};
use crate::agents::{AgentParams, Intent, Motion};
use crate::behavior::{Agent, Sensing, World, nudged};
use crate::models::{BatchSource, Group, Intents, Others};
use glam::Vec2;
use std::mem::offset_of;
use std::ops::Range;
use std::sync::OnceLock;
use throng_core::geom::Bounds;
use throng_core::sim::Stream;
use throng_core::spatial::lanes::*;
use throng_core::spatial::{
    BoxIndex, Found, GroupQuery, GroupSearch, MAX_RANGE, METRES_PER_UNIT, NeighbourQuery, Point, Structure,
    prefetch_at, records_at,
};

/// Centres nearer than this many metres are given a direction to part in.
const COINCIDENT: f32 = 1e-4;

pub(super) struct Surroundings<'a> {
    pub plan: &'a Plan,
    pub world: &'a World,
    pub intents: &'a [Intent],
    pub level: Level,
    /// If the scene forces a search structure, this is the index built with it.
    index: Option<BoxIndex>,
    /// The present part of the tick lasts this many seconds.
    pub seconds: f64,
    pub batches: BatchSource<'a>,
    pile_index: OnceLock<BoxIndex>,
    common_radius: Option<f32>,
}

impl<'a> Surroundings<'a> {
    pub fn new(plan: &'a Plan, world: &'a World, intents: &'a [Intent], level: Level, part: u32) -> Self {
        let index = world.site.query.forced.map(|structure| index_of(world, structure));
        let seconds = world.clock.dt / f64::from(plan.parts);
        let occasion = world.clock.tick * u64::from(plan.parts) + u64::from(part);
        let batches = BatchSource {
            world,
            intents,
            model: &*plan.model,
            config: &plan.config,
            seconds,
            occasion,
            level,
            priorities_differ: OnceLock::new(),
        };
        let common_radius = world.agents.params.common_radius();
        Self { plan, world, intents, level, index, seconds, batches, pile_index: OnceLock::new(), common_radius }
    }

    /// Finds the neighbours of an agent in a dense pile. Strips cannot tell apart thousands of agents in a small place,
    /// and a tree cannot tell apart those on the very same point.
    #[cold]
    fn search_pile(&self, rank: usize, wanted: NeighbourQuery, found: &mut Found) {
        let strips = self.world.agents.strips();
        let span = wanted.count as usize;
        if self.world.agents.is_indexed_by_layer()
            || [rank.wrapping_sub(span), rank + span]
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

    #[inline(always)]
    fn points_from(&self, rank: usize) -> Option<&'a [Point; LANES]> {
        self.world.agents.strips().points().get(rank..)?.first_chunk()
    }

    /// Starts loading the motions of a later group, whose places should already be in the cache.
    #[inline(always)]
    fn prefetch_motions(&self, first_rank: usize) {
        let Some(points) = self.points_from(first_rank) else { return };
        let motion = &self.world.agents.motion;
        for point in points {
            motion.prefetch_value(point.slot());
        }
    }

    /// Starts loading what the slots of a later group lead to.
    #[inline(always)]
    fn prefetch_group(&self, first_rank: usize) {
        let agents = &self.world.agents;
        let Some(points) = self.points_from(first_rank) else { return };
        for point in points {
            prefetch_at::<_, 1>(self.intents, point.slot());
            agents.motion.prefetch(point.slot());
        }
        if !agents.params.is_shared() {
            points.iter().for_each(|point| agents.params.prefetch(point.slot()));
        }
    }

    #[inline]
    pub fn at(&self, rank: usize) -> Agent<'a> {
        self.world.agent(self.world.agents.strips().slot(rank))
    }
}

fn index_of(world: &World, structure: Structure) -> BoxIndex {
    BoxIndex::new(
        structure,
        (0..world.agents.len()).map(|rank| Bounds::at(world.agent(world.agents.strips().slot(rank)).position())),
    )
}

#[derive(Default)]
pub(super) struct Sensor {
    search: GroupSearch,
    found: Found,
    ranks: Vec<usize>,
    queries: Vec<GroupQuery>,
    walls: WallSensor,
}

impl Sensor {
    /// Fills groups with the agents at these ranks and their surroundings, and returns the number of groups.
    /// Each stage is a pass over all groups, so that the processor overlaps the work on several.
    pub fn sense(&mut self, around: &Surroundings, ranks: Range<usize>, groups: &mut Vec<Group>) -> usize {
        let world = around.world;
        let count = dispatch!(around.level, simd => self.describe_all(simd, around, ranks.clone(), groups));
        let groups = &mut groups[..count];
        let is_layered = world.is_selective_only_by_layer();
        if (world.is_selective() && !is_layered) || around.index.is_some() {
            groups.iter_mut().for_each(|group| self.search_each(around, group));
        } else {
            self.search.start_batch(ranks.end);
            dispatch!(around.level, simd => self.prepare_all(simd, around, count));
            dispatch!(around.level, simd => self.search_all(simd, around, groups, ranks.len()));
            if is_layered {
                groups.iter_mut().for_each(|group| self.add_across_flights(around, group));
            }
        }
        if !world.walls.is_empty() {
            dispatch!(around.level, simd => self.walls.sense(simd, around, groups));
        }
        dispatch!(around.level, simd => {
            for group in groups {
                around.prefetch_motions(group.first_rank + ranks.len());
                gather_others(simd, around, group);
            }
        });
        count
    }

    #[inline(always)]
    fn describe_all<S: Simd>(
        &mut self,
        simd: S,
        around: &Surroundings,
        mut ranks: Range<usize>,
        groups: &mut Vec<Group>,
    ) -> usize {
        let mut count = 0;
        while !ranks.is_empty() {
            groups.resize_with(groups.len().max(count + 1), Group::default);
            self.queries.resize_with(self.queries.len().max(count + 1), GroupQuery::default);
            let query = &mut self.queries[count];
            query.ranks = ranks.start..ranks.start + around.world.agents.strips().group_len(ranks.clone(), LANES);
            describe(simd, around, query, &mut groups[count]);
            ranks.start = query.ranks.end;
            count += 1;
        }
        count
    }

    #[inline(always)]
    fn prepare_all<S: Simd>(&mut self, simd: S, around: &Surroundings, count: usize) {
        let strips = around.world.agents.strips();
        for query in &self.queries[..count] {
            self.search.prepare(simd, strips, query);
        }
    }

    #[inline(always)]
    fn search_all<S: Simd>(&mut self, simd: S, around: &Surroundings, groups: &mut [Group], batch_length: usize) {
        let strips = around.world.agents.strips();
        let crowded = |rank, wanted, found: &mut Found| around.search_pile(rank, wanted, found);
        for (numbered, group) in self.queries.iter().enumerate().zip(&mut *groups) {
            // The search needs no new memory, so the data of the next batch can arrive meanwhile.
            around.prefetch_group(group.first_rank + batch_length);
            self.search.select(simd, strips, numbered, &mut group.neighbours);
        }
        for (numbered, group) in self.queries.iter().enumerate().zip(groups) {
            self.search.finish(simd, strips, numbered, crowded, &mut group.neighbours);
        }
    }

    /// Merges those on other layers into the neighbours that were found on each agent's own.
    fn add_across_flights(&mut self, around: &Surroundings, group: &mut Group) {
        for lane in 0..group.len {
            let rank = group.first_rank + lane;
            let agent = around.at(rank);
            agent.list_across_flights(group.neighbours.reach[lane].into(), &mut self.ranks);
            if !self.ranks.is_empty() {
                let own = &group.neighbours.rows[..group.neighbours.counts[lane] as usize];
                let candidates = own.iter().map(|row| row[lane] as usize).chain(self.ranks.iter().copied());
                around.world.agents.strips().nearest_among(rank, agent.params().wanted(), candidates, &mut self.found);
                group.neighbours.set_lane(lane, &self.found);
            }
        }
    }

    fn search_each(&mut self, around: &Surroundings, group: &mut Group) {
        group.neighbours.clear();
        for lane in 0..group.len {
            let strips = around.world.agents.strips();
            let rank = group.first_rank + lane;
            let agent = around.at(rank);
            let found = &mut self.found;
            let wanted = agent.params().wanted();
            match around.index.as_ref().filter(|_| !around.world.is_selective()) {
                Some(index) => strips.nearest_in(index, rank, agent.position(), wanted, found),
                None => agent.find_nearest(found),
            }
            group.neighbours.set_lane(lane, found);
        }
    }
}

/// Copies in the values of the agents at the query's ranks, and completes the query.
/// Spare lanes repeat the last agent, and want no neighbours.
#[inline(always)]
fn describe<S: Simd>(simd: S, around: &Surroundings, query: &mut GroupQuery, group: &mut Group) {
    let agents = &around.world.agents;
    let points = agents.strips().points_of(&query.ranks);
    group.first_rank = query.ranks.start;
    group.len = query.ranks.len();
    group.near_walls.clear();
    group.wall_ends = [0; LANES];
    for (slot, point) in group.slots.iter_mut().zip(&points) {
        *slot = point.slot() as u32;
    }
    let intents = Intents::of(simd, around.intents, &group.slots);
    group.direction = intents.direction.store();
    group.speed = intents.speed.to_array();
    group.progress.direction = group.direction;
    group.progress.speed = group.speed;

    let motions = agents.motion.of_lanes(&group.slots);
    for (position, motion) in group.positions.iter_mut().zip(&motions) {
        *position = motion.position;
    }
    let velocity = &mut group.velocity;
    let facing = &mut group.facing;
    [velocity.x, velocity.y, facing.x, facing.y] = stored(gather(simd, motions, offset_of!(Motion, velocity)));
    let headway = gather(simd, motions, offset_of!(Motion, progress));
    [group.progress.progress, group.progress.blocked, query.last_reach, _] = stored(headway);
    // The larger component is near enough to the speed, and needs no root.
    let Wide { x, y } = group.velocity.load(simd);
    query.strides = (x.abs().max(y.abs()) * around.seconds as f32).to_array();

    let params = agents.params.of_lanes(&group.slots);
    [group.radius, group.pref_speed, group.max_speed, group.max_accel] =
        stored(gather(simd, params, offset_of!(AgentParams, radius)));
    let [max_turn, range, count, patience] = gather(simd, params, offset_of!(AgentParams, max_turn_degrees));
    group.max_turn = max_turn.to_array();
    [group.model[0], group.model[1], group.model[2], group.model[3]] =
        stored(gather(simd, params, offset_of!(AgentParams, model)));
    if around.plan.model_spec.per_agent.len() > 4 {
        [_, _, group.model[4], group.model[5]] = stored(gather(simd, params, offset_of!(AgentParams, model) + 8));
    }
    for lane in set_lanes(progress::impatient_lanes(headway[1], patience)) {
        group.progress.patience[lane] = params[lane].patience;
        let slot = group.slots[lane] as usize;
        let intent = nudged(around.world.agent(slot), around.intents[slot]);
        group.direction.set(lane, intent.direction);
        group.speed[lane] = intent.speed;
    }
    let in_use = lane_numbers(simd).simd_lt(group.len as u32);
    let zero = splat(simd, 0.0);
    query.counts = in_use.select(count, zero).to_bits().to_array();
    query.ranges = in_use.select(range.min(splat(simd, MAX_RANGE)), zero).to_array();
}

#[inline(always)]
fn stored<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [Floats; 4] {
    [a.to_array(), b.to_array(), c.to_array(), d.to_array()]
}

#[inline(always)]
fn gather_others<S: Simd>(simd: S, around: &Surroundings, group: &mut Group) {
    let points = around.world.agents.strips().points();
    let own = around.world.agents.strips().points_of(&(group.first_rank..group.first_rank + group.len));
    let [own_x, own_y, ..] = gather(simd, own, offset_of!(Point, fine));
    group.others.resize(group.neighbours.rows.len(), Others::default());
    for (others, ranks) in group.others.iter_mut().zip(&group.neighbours.rows) {
        let theirs = records_at(simd, points, ranks);
        let [x, y, velocity_x, velocity_y] = gather(simd, theirs, offset_of!(Point, fine));
        let x: f32x8<S> = (x.to_bits() - own_x.to_bits()).cast_signed().to_float();
        let y: f32x8<S> = (y.to_bits() - own_y.to_bits()).cast_signed().to_float();
        others.offset = Wide { x: x * METRES_PER_UNIT, y: y * METRES_PER_UNIT }.store();
        others.velocity = Wide { x: velocity_x, y: velocity_y }.store();
        others.radius = match around.common_radius {
            Some(radius) => [radius; LANES],
            None => gather(simd, theirs, offset_of!(Point, radius))[0].to_array(),
        };
    }
    let Some(nearest) = group.others.first() else { return };
    // The threshold is doubled, since the order of neighbours is not exact.
    let touching = nearest.offset.load(simd).length_squared().simd_lt(4.0 * COINCIDENT * COINCIDENT);
    for lane in set_lanes(touching & group.present(simd, 0)) {
        part_coincident(around, group, lane);
    }
}

#[cold]
fn part_coincident(around: &Surroundings, group: &mut Group, lane: usize) {
    let rows = group.others.iter_mut().zip(&group.neighbours.rows).take(group.neighbours.counts[lane] as usize);
    for (others, ranks) in rows.filter(|(others, _)| others.offset.get(lane).length_squared() < COINCIDENT * COINCIDENT)
    {
        let ids = [group.first_rank + lane, ranks[lane] as usize].map(|rank| around.at(rank).id().0);
        others.offset.set(lane, parting(ids));
    }
}

/// Returns the offset between two agents on one point, as if each stood at a spot of its own.
/// It is opposite for the two, and a pile spreads outwards.
fn parting(ids: [u32; 2]) -> Vec2 {
    let [own, other] = ids.map(|id| Stream::new(0, 0).draws(id, 0).direction());
    (other - own).normalize_or(glam::DVec2::X).as_vec2() * COINCIDENT
}
