//! This module finds the walls near each agent of a group, and drops the neighbours that they hide.

use super::sense::Surroundings;
use crate::models::{Group, NearWall};
use glam::{DVec2, IVec2};
use throng_core::bit_set::set_bits;
use throng_core::geom::{Bounds, Segment};
use throng_core::spatial::METRES_PER_UNIT;
use throng_core::spatial::lanes::*;

/// At most this many neighbours get the rough test for whether a wall hides them.
const ROUGH_ROWS: usize = 16;
/// This margin, in metres, covers single-precision rounding across a group.
const SLACK: f32 = 0.02;
/// One search for walls serves the groups in at most this many more metres, which keeps that rounding small.
const FURTHEST_AHEAD: f64 = 1000.0;

/// These are up to eight walls, with their boxes measured from the anchor of the search.
#[derive(Clone, Copy)]
struct Candidates {
    indices: Wholes,
    min: Pairs,
    max: Pairs,
}

impl Candidates {
    /// An empty lane has a box that overlaps nothing.
    const NONE: Self = Self {
        indices: [0; LANES],
        min: Pairs { x: [f32::INFINITY; LANES], y: [0.0; LANES] },
        max: Pairs { x: [0.0; LANES], y: [0.0; LANES] },
    };
}

#[derive(Default)]
pub(super) struct WallSensor {
    /// The next few groups are likely to stay in this area, and `candidates` holds the walls in it.
    searched: Option<Bounds>,
    /// The search was made for a group that began here.
    anchor: DVec2,
    /// If the search was kept to one layer, this is that layer.
    layer: Option<u8>,
    candidates: Vec<Candidates>,
    /// These walls are near some agent of the group. Each has a bit set for every such lane.
    near: Vec<(u32, u64)>,
    /// These walls could hide a neighbour from the agent that is being handled.
    screens: Vec<u32>,
}

impl WallSensor {
    #[inline(always)]
    pub fn sense<S: Simd>(&mut self, simd: S, around: &Surroundings, groups: &mut [Group]) {
        // The walls may have changed since the last batch.
        self.searched = None;
        let mut rest = groups;
        while let Some((group, later)) = rest.split_first_mut() {
            self.sense_group(simd, around, group, later);
            rest = later;
        }
    }

    #[inline(always)]
    fn sense_group<S: Simd>(&mut self, simd: S, around: &Surroundings, group: &mut Group, later: &[Group]) {
        let plan = around.plan;
        let origin = group.positions[0];
        let mut offsets = Pairs::default();
        let mut asked = [0.0; LANES];
        let params = around.world.agents.params.of_lanes(&group.slots);
        for lane in 0..LANES {
            asked[lane] = match lane > 0 && std::ptr::eq(params[lane], params[0]) {
                true => asked[0],
                false => plan.model.wall_range(params[lane]).min(params[lane].neighbor_dist),
            };
            offsets.set(lane, (group.positions[lane] - origin).as_vec2());
        }
        let radius = load(simd, &group.radius);
        let speed = group.velocity.load(simd).length();
        let stride = (load(simd, &group.max_speed).max(speed) + radius * 3.0) * around.seconds as f32 + radius;
        let sensed = load(simd, &asked).max(stride);
        let sight = group.present(simd, 0).select(load(simd, &group.neighbours.reach), sensed);
        let furthest = if around.world.site.query.test_visibility { sensed.max(sight) } else { sensed };

        let Wide { x, y } = offsets.load(simd);
        let margin = furthest * 1.0001 + SLACK;
        let low = Wide { x: x - margin, y: y - margin };
        let high = Wide { x: x + margin, y: y + margin };
        let area = Bounds {
            min: origin + DVec2::new(low.x.reduce_min().into(), low.y.reduce_min().into()),
            max: origin + DVec2::new(high.x.reduce_max().into(), high.y.reduce_max().into()),
        };
        // A group never spans two layers if the index keeps them apart.
        let layer = around.at(group.first_rank).wall_layer().filter(|_| around.world.agents.is_indexed_by_layer());
        let is_searched =
            self.searched.is_some_and(|searched| searched.contains(area.min) && searched.contains(area.max))
                && (origin - self.anchor).abs().max_element() < FURTHEST_AHEAD;
        if std::mem::replace(&mut self.layer, layer) != layer || !is_searched {
            self.anchor = origin;
            self.search(around, area, later);
        }
        self.near.clear();
        let mut lanes_near = 0;
        let anchor = (self.anchor - origin).as_vec2();
        let area_min = (area.min - self.anchor).as_vec2();
        let area_max = (area.max - self.anchor).as_vec2();
        for candidates in &self.candidates {
            let min = candidates.min.load(simd);
            let max = candidates.max.load(simd);
            let in_area = min.x.simd_le(area_max.x)
                & max.x.simd_ge(area_min.x)
                & min.y.simd_le(area_max.y)
                & max.y.simd_ge(area_min.y);
            for place in set_lanes(in_area) {
                let min = candidates.min.get(place) + anchor;
                let max = candidates.max.get(place) + anchor;
                let overlaps =
                    high.x.simd_ge(min.x) & low.x.simd_le(max.x) & high.y.simd_ge(min.y) & low.y.simd_le(max.y);
                // A rough test of side and distance spares most lanes the exact one.
                let index = candidates.indices[place];
                let wall = around.world.walls.get(index);
                let start = (wall.segment.start - origin).as_vec2();
                let slack = SLACK + 1e-5 * start.abs().max_element();
                let depth = (x - start.x) * wall.direction.y - (y - start.y) * wall.direction.x;
                let lanes = (overlaps & depth.simd_ge(-slack) & depth.simd_le(margin + slack)).to_bitmask();
                if lanes != 0 {
                    self.near.push((index, lanes));
                    lanes_near |= lanes;
                }
            }
        }
        if lanes_near != 0 {
            self.sense_each(around, group, lanes_near, [sensed.to_array(), furthest.to_array()]);
        }
    }

    /// Collects the walls in an area and to its right, as far as the `later` groups follow on.
    fn search(&mut self, around: &Surroundings, area: Bounds, later: &[Group]) {
        let [width, height] = area.size().to_array();
        let mut ahead =
            Bounds { min: area.min - DVec2::new(0.0, height / 4.0), max: area.max + DVec2::new(0.0, height / 4.0) };
        for group in later {
            let start = group.positions[0];
            if !(ahead.min.y..ahead.max.y).contains(&start.y)
                || !(area.min.x..ahead.max.x + 4.0 * width).contains(&start.x)
            {
                break;
            }
            ahead.max.x = ahead.max.x.max(group.positions[LANES - 1].x + height / 2.0).min(area.max.x + FURTHEST_AHEAD);
        }
        self.candidates.clear();
        let walls = &around.world.walls;
        let mut count = 0;
        walls.in_area_on(self.layer, ahead, |index| {
            if count % LANES == 0 {
                self.candidates.push(Candidates::NONE);
            }
            let bounds = walls.get(index).segment.bounds();
            let candidates = &mut self.candidates[count / LANES];
            candidates.indices[count % LANES] = index;
            candidates.min.set(count % LANES, (bounds.min - self.anchor).as_vec2());
            candidates.max.set(count % LANES, (bounds.max - self.anchor).as_vec2());
            count += 1;
        });
        self.searched = Some(ahead);
    }

    /// Senses the walls of each lane in `lanes`.
    /// `ranges` holds how far each lane senses walls, and how far they can matter to it.
    fn sense_each(&mut self, around: &Surroundings, group: &mut Group, lanes: u64, ranges: [Floats; 2]) {
        let walls = &around.world.walls;
        let screening = around.world.site.query.test_visibility;
        for lane in (0..group.len).filter(|lane| lanes >> lane & 1 == 1) {
            let agent = around.world.agent(group.slots[lane] as usize);
            let position = group.positions[lane];
            let [sensed, furthest] = ranges.each_ref().map(|range| f64::from(range[lane]));
            let first = group.near_walls.len();
            self.screens.clear();
            for &(index, _) in self.near.iter().filter(|(_, lanes)| lanes >> lane & 1 == 1) {
                let wall = walls.get(index);
                if !(wall.faces(position) && agent.senses_wall(wall)) {
                    continue;
                }
                let nearest = wall.segment.nearest(position) - position;
                if screening && nearest.length_squared() < (furthest + 0.01) * (furthest + 0.01) {
                    self.screens.push(index);
                }
                if nearest.length_squared() < sensed * sensed {
                    group.near_walls.push(NearWall::new(index, wall, position, nearest));
                }
            }
            group.near_walls[first..]
                .sort_unstable_by_key(|wall| (wall.nearest.length_squared().to_bits(), wall.index));
            group.wall_ends[lane..].fill(group.near_walls.len() as u32);
            if !self.screens.is_empty() {
                self.drop_hidden(around, group, lane, position);
            }
        }
    }

    fn drop_hidden(&mut self, around: &Surroundings, group: &mut Group, lane: usize, position: DVec2) {
        let walls = &around.world.walls;
        let own = IVec2::from(around.world.agents.strips().fine(group.first_rank + lane));
        let rows = &group.neighbours.rows[..group.neighbours.counts[lane] as usize];
        // A rough test on the offsets at hand clears nearly all neighbours without looking them up.
        let mut offsets = [[0.0; ROUGH_ROWS]; 2];
        for (row, ranks) in rows.iter().enumerate().take(ROUGH_ROWS) {
            let offset =
                IVec2::from(around.world.agents.strips().fine(ranks[lane] as usize)).wrapping_sub(own).as_vec2()
                    * METRES_PER_UNIT;
            (offsets[0][row], offsets[1][row]) = offset.into();
        }
        // Each neighbour has a bit for each wall that may hide it. Walls beyond the 32nd share bits.
        let mut suspects = [0u32; ROUGH_ROWS];
        for (place, wall) in self.screens.iter().map(|&index| walls.get(index)).enumerate() {
            let [start, end] = [wall.segment.start, wall.segment.end].map(|point| (point - position).as_vec2());
            let inward = wall.direction.perp();
            let slack = 2e-3 * (1.0 + start.abs().max(end.abs()).max_element());
            for (suspect, (&x, &y)) in suspects.iter_mut().zip(offsets[0].iter().zip(&offsets[1])) {
                let is_behind = inward.x * x + inward.y * y > inward.dot(start) - slack;
                let is_between = (x * start.y - y * start.x > -slack) & (x * end.y - y * end.x < slack);
                *suspect |= u32::from(is_behind & is_between) << (place % 32);
            }
        }
        if rows.len() > ROUGH_ROWS || suspects != [0; ROUGH_ROWS] {
            let mut suspects = suspects.into_iter();
            group.neighbours.retain(lane, |rank| {
                let bits = suspects.next().unwrap_or(u32::MAX);
                bits == 0 || {
                    let sight = Segment::new(position, around.at(rank).position());
                    let mut places =
                        set_bits(bits.into()).flat_map(|bit| (bit as usize..self.screens.len()).step_by(32));
                    !places.any(|place| walls.get(self.screens[place]).cuts(sight))
                }
            });
        }
    }
}
