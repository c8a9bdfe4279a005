//! Tests every search structure against brute force.

use super::lanes::*;
use super::nearest::distance_key;
use super::point::UNITS_PER_METRE;
use super::*;
use crate::geom::{Bounds, Segment};
use crate::sim::{Draws, Stream};
use crate::testing::seeded;
use glam::{DVec2, dvec2};
use proptest::prelude::*;

const STRUCTURES: [Structure; 3] = [Structure::Grid, Structure::KdTree, Structure::Bvh];

/// Clusters of any density, some on a lattice so that distances tie, and some a whole wrap of the offsets apart.
fn scatter(draws: &mut Draws, count: usize) -> Vec<DVec2> {
    let mut points = Vec::new();
    while points.len() < count {
        let centre = [DVec2::ZERO, dvec2(3.0, -2.0), dvec2(16384.0, 0.0), dvec2(-5e5, 5.7e6)][draws.below(4)];
        let spread = [0.0, 0.3, 5.0, 40.0, 9000.0][draws.below(5)];
        let on_lattice = draws.below(3) == 0;
        for _ in 0..=draws.below(count) {
            let offset = (dvec2(draws.uniform(), draws.uniform()) - 0.5) * spread;
            points.push(centre + if on_lattice { offset.round() } else { offset });
        }
    }
    points.truncate(count);
    points
}

fn brute_force(strips: &Strips, points: &[DVec2], rank: usize, wanted: NeighbourQuery) -> Vec<usize> {
    let at = |rank| points[strips.slot(rank)];
    let mut others: Vec<(u32, usize)> = (0..points.len())
        .filter(|&other| other != rank && at(other).distance(at(rank)) < 4000.0)
        .map(|other| (distance_key(strips.offset(rank, other).length_squared()), other))
        .filter(|&(key, _)| key < distance_key((wanted.range * UNITS_PER_METRE).powi(2)))
        .collect();
    others.sort_unstable();
    others.truncate(wanted.count as usize);
    for &(_, other) in &others {
        assert!((strips.offset(rank, other) * METRES_PER_UNIT).as_dvec2().distance(at(other) - at(rank)) < 2e-4);
    }
    others.into_iter().map(|(_, other)| other).collect()
}

fn check_nearest(seed: u64, count: usize, every: usize) {
    let mut draws = Stream::new(seed, 0).draws(0, 0);
    let mut points = scatter(&mut draws, count);
    let mut wish = || NeighbourQuery {
        count: [0, 1, 10, 10, 10, 25][draws.below(6)],
        range: [0.0, 1.0, 5.0, 5.0, MAX_RANGE][draws.below(5)],
    };
    let wanted: Vec<NeighbourQuery> = (0..count).map(|_| wish()).collect();
    let mut strips = Strips::default();
    strips.reset(0..count as u32);
    strips.update(|slot| Disc::at(points[slot]));
    strips.retune(|slot| wanted[slot]);
    strips.update(|slot| Disc::at(points[slot]));
    points.iter_mut().for_each(|point| *point += draws.direction() * [0.0, 0.0, 0.1, 3.0][draws.below(4)]);
    strips.update(|slot| Disc::at(points[slot]));
    assert!((0..count).all(|slot| strips.slot(strips.rank(slot)) == slot));

    let at = |rank| points[strips.slot(rank)];
    let indexes = STRUCTURES.map(|structure| BoxIndex::new(structure, (0..count).map(|rank| Bounds::at(at(rank)))));
    let mut search = GroupSearch::default();
    let mut found = Found::default();
    let mut start = 0;
    let mut batch_end = 0;
    let mut number = 0;
    while start < count {
        if start >= batch_end {
            batch_end = count.min(start + 1 + draws.below(150));
            search.start_batch(batch_end);
            number = 0;
        }
        let ranks = start..start + strips.group_len(start..batch_end, LANES);
        start = ranks.end + (every - 1) * LANES;
        let of_lane = |lane: usize| wanted[strips.slot((ranks.start + lane).min(ranks.end - 1))];
        let counts = std::array::from_fn(|lane| if lane < ranks.len() { of_lane(lane).count } else { 0 });
        let ranges = std::array::from_fn(|lane| of_lane(lane).range);
        let groups = [Level::new(), Level::baseline()].map(|level| {
            let last_reach = std::array::from_fn(|_| draws.uniform() as f32 * 3.0);
            let query = GroupQuery { ranks: ranks.clone(), counts, ranges, last_reach, strides: [0.1; LANES] };
            let crowded = |rank, wanted, found: &mut Found| strips.nearest(rank, wanted, found, |_| true);
            let mut out = Neighbours::default();
            dispatch!(level, simd => {
                search.prepare(simd, &strips, &query);
                search.select(simd, &strips, (number, &query), &mut out);
                search.finish(simd, &strips, (number, &query), crowded, &mut out);
            });
            number += 1;
            out
        });
        for (lane, rank) in ranks.clone().enumerate() {
            let expected = brute_force(&strips, &points, rank, of_lane(lane));
            for group in &groups {
                let listed: Vec<usize> =
                    group.rows[..group.counts[lane] as usize].iter().map(|row| row[lane] as usize).collect();
                assert_eq!(listed, expected, "in lanes");
            }
            strips.nearest(rank, of_lane(lane), &mut found, |_| true);
            assert_eq!(found.ranks().collect::<Vec<_>>(), expected, "one at a time");
            for (index, structure) in indexes.iter().zip(STRUCTURES) {
                strips.nearest_in(index, rank, at(rank), of_lane(lane), &mut found);
                assert_eq!(found.ranks().collect::<Vec<_>>(), expected, "{structure:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn nearest_neighbours_agree_with_brute_force(seed: u64, count in 1..200usize) {
        check_nearest(seed, count, 1);
    }

    #[test]
    fn areas_and_lines_of_sight_agree_with_brute_force(seed: u64, count in 0..150usize) {
        let mut draws = Stream::new(seed, 0).draws(0, 0);
        let mut segment = || {
            let start = dvec2(draws.uniform(), draws.uniform()) * 40.0;
            Segment::new(start, start + draws.direction() * [0.5, 3.0, 60.0][draws.below(3)])
        };
        let walls: Vec<Segment> = (0..count).map(|_| segment()).collect();
        for structure in STRUCTURES {
            let index = BoxIndex::new(structure, walls.iter().map(|wall| wall.bounds()));
            for sight in (0..20).map(|_| segment()) {
                let blocked = index.any_along(sight, 0.0, |wall| walls[wall as usize].crosses(sight));
                prop_assert_eq!(blocked, walls.iter().any(|wall| wall.crosses(sight)));
                let mut near = Vec::new();
                index.in_area(sight.bounds(), |wall| near.push(wall as usize));
                near.sort_unstable();
                prop_assert_eq!(near, (0..count).filter(|&wall| walls[wall].bounds().overlaps(sight.bounds())).collect::<Vec<_>>());
            }
        }
    }
}

#[test]
fn crowds_that_span_several_bands_and_overflow_the_lanes_agree_too() {
    for seed in 0..4 {
        check_nearest(seed, 9000, 60);
    }
}

#[test]
fn points_stay_in_order_when_whole_bands_of_them_overtake_others() {
    let mut draws = Stream::new(1, 0).draws(0, 0);
    let mut points: Vec<DVec2> = (0..15_000).map(|_| dvec2(draws.uniform(), draws.uniform()) * 100.0).collect();
    let mut strips = Strips::default();
    strips.reset(0..points.len() as u32);
    for (share, shift) in [(0.0, 0.0), (0.03, 2.0), (0.4, -70.0), (0.4, 150.0), (1.0, -500.0), (0.5, 0.0)] {
        for point in &mut points {
            *point += dvec2(draws.uniform() - 0.5, if draws.uniform() < share { shift } else { 0.0 });
        }
        strips.update(|slot| Disc::at(points[slot]));
        assert!(strips.points().is_sorted_by_key(GridPoint::order), "after a shift of {shift} m");
        assert!((0..points.len()).all(|slot| strips.slot(strips.rank(slot)) == slot));
    }
}
