use super::density::effort;
use super::sheet::Sheet;
use super::*;
use crate::nav::{Ring, plans};
use glam::{Vec2, dvec2};
use plans::{LATTICE, block, ground, random_plan, room};
use throng_core::geom::{Shape, polygon};
use throng_core::sim::Stream;

fn build(space: &FreeSpace) -> CorridorMap {
    CorridorMap::build(std::slice::from_ref(space), Default::default(), *LATTICE)
        .expect("some attempt gives a right diagram")
}

fn boundary(space: &FreeSpace) -> Vec<Segment> {
    space.rings(*LATTICE).iter().flat_map(|ring| polygon::edges(ring)).collect()
}

fn clearance(edges: &[Segment], point: DVec2) -> f64 {
    edges.iter().map(|edge| edge.distance(point)).fold(f64::MAX, f64::min)
}

fn length(from: DVec2, line: &[DVec2]) -> f64 {
    [from].iter().chain(line).zip(line).map(|(a, b)| a.distance(*b)).sum()
}

impl CorridorMap {
    fn plan(&self, [from, to]: [Spot; 2], radius: f64, prices: Prices, guide: Guide) -> Option<Path> {
        let known = if matches!(guide, Guide::Empty(_)) { Prices::NONE } else { prices };
        let tree = &Tree::new(self, &[to], radius, known, !matches!(guide, Guide::Local(_)));
        self.search(Query { start: from.point, stretch: self.locate(from)?, radius, prices, tree, guide })
    }

    fn view_from(&self, eye: Spot, distance: f64, costs: &[CongestionCost]) -> View {
        self.view(eye.point, self.locate(eye).unwrap(), distance, costs, &Jams::default())
    }

    pub(in crate::nav) fn shortest(&self, ends: [Spot; 2], radius: f64) -> Option<Vec<DVec2>> {
        let path = self.plan(ends, radius, Prices::NONE, Guide::Local(None))?;
        Some(path.line(self, ends[0].point, WallClearance { radius, preferred: radius, side: 0.0, keep_lane: 0.0 }))
    }
}

#[track_caller]
fn assert_exact(map: &CorridorMap, space: &FreeSpace, case: u32) {
    let edges = boundary(space);
    for (_, stretch) in map.stretches() {
        for share in [0.0, 0.37, 1.0] {
            let error = (stretch.clearance_at(share) - clearance(&edges, stretch.at(share))).abs();
            assert!(error < 1e-3, "case {case}: a clearance is out by {error} m");
        }
    }
    let free: f64 = space.rings(*LATTICE).iter().map(|ring| polygon::signed_area(ring)).sum();
    let cells: f64 = map.stretches().map(|(_, stretch)| stretch.area()).sum();
    assert!((cells / free - 1.0).abs() < 1e-6, "case {case}: cells cover {cells} m² of {free}");
    assert_eq!(map.graph.loose_ends, 0, "case {case}");
}

#[test]
fn clearances_and_cells_are_exact_on_a_thousand_plans() {
    for case in 0..1000 {
        let space = random_plan(case, 8);
        assert_exact(&build(&space), &space, case);
    }
}

#[test]
fn a_diagram_that_the_library_gets_wrong_is_refused_and_a_mirrored_one_taken() {
    let edges = [
        [[50, 9270], [100, 9280]],
        [[100, 9280], [4060, 9880]],
        [[220, 8290], [250, 8290]],
        [[250, 8290], [270, 8300]],
        [[2730, 5630], [42700, 5920]],
        [[3240, 8740], [5210, 9040]],
    ];
    // Only arcs on the free side of both sites are kept, so each edge is tried facing both ways.
    let verdicts = (0..64).flat_map(|flips: u32| {
        let flipped = edges.iter().zip(0..).map(|(&[a, b], bit)| if flips >> bit & 1 == 1 { [b, a] } else { [a, b] });
        let edges: Vec<_> = flipped.collect();
        let sheet = Sheet::of_edges(edges.clone(), *LATTICE, 0);
        let right: Vec<bool> = sheet.attempts(&edges).map(|arcs| sheet.is_right(&arcs)).collect();
        assert!(right.contains(&true));
        right
    });
    assert!(verdicts.collect::<Vec<_>>().contains(&false));
}

#[test]
fn one_map_lets_a_body_through_a_gap_only_if_it_fits() {
    let spike = |side: f64| vec![dvec2(0., 0.5 * side), dvec2(2. * side, 5. * side), dvec2(-2. * side, 5. * side)];
    let map = build(&room(5.0, vec![spike(1.0), spike(-1.0)]));
    let ends = [ground(-4.0, 0.0), ground(4.0, 0.3)];
    assert!(map.shortest(ends, 0.499).is_some());
    assert!(map.shortest(ends, 0.501).is_none());
    assert!(map.radius_class(0.501) > 0.5 && map.radius_class(0.499) == map.radius_class(0.2));
}

#[test]
fn the_shortest_line_is_tangents_and_an_arc() {
    let map = build(&room(10.0, vec![vec![dvec2(-0.5, -10.), dvec2(0.5, -10.), dvec2(0., 3.)]]));
    let line = map.shortest([ground(-4.0, 0.0), ground(4.0, 0.0)], 0.5).unwrap();
    assert!((length(dvec2(-4., 0.), &line) - 10.694).abs() < 0.01, "{line:?}");
}

#[test]
fn lines_keep_their_clearance_and_every_guide_finds_much_the_same() {
    let mut found = 0;
    let mut ratios = Vec::new();
    for case in 0..150 {
        let space = random_plan(case, 14);
        let mut draws = Stream::new(2, 0).draws(case, 0);
        let map = build(&space);
        let edges = boundary(&space);
        for _ in 0..10 {
            let radius = 0.1 + 0.4 * draws.uniform();
            let ends = [0; 2].map(|_| ground(draws.uniform() * 20.0 - 10.0, draws.uniform() * 20.0 - 10.0));
            if ends.iter().any(|end| clearance(&edges, end.point) < radius) {
                continue;
            }
            let wall_clearance = WallClearance { radius, preferred: radius, side: 0.0, keep_lane: 0.0 };
            let lines = [Guide::Priced, Guide::Empty(f64::INFINITY), Guide::Local(None)].map(|guide| {
                Some(map.plan(ends, radius, Prices::NONE, guide)?.line(&map, ends[0].point, wall_clearance))
            });
            assert!(lines.iter().all(|line| line.is_some() == lines[0].is_some()), "case {case}");
            for line in lines.iter().flatten() {
                for (&from, &to) in [ends[0].point].iter().chain(line).zip(line) {
                    let gap = edges.iter().map(|edge| edge.separation(Segment::new(from, to))).fold(9.0, f64::min);
                    assert!(gap > radius - 0.01, "case {case}: {gap} m for a radius of {radius}, {ends:?}");
                }
            }
            let lengths: Vec<f64> = lines.iter().flatten().map(|line| length(ends[0].point, line)).collect();
            ratios.extend(lengths.iter().map(|own| own / lengths.iter().copied().fold(f64::MAX, f64::min)));
            found += usize::from(!lengths.is_empty());
        }
    }
    assert!(found > 400, "{found}");
    assert!(ratios.iter().sum::<f64>() / (ratios.len() as f64) < 1.01);
}

/// Returns the lengths of the shortest ways from the first point to every point, over their visibility graph.
fn visibility_distances(edges: &[Segment], points: &[DVec2]) -> Vec<f64> {
    let mut distances = vec![f64::INFINITY; points.len()];
    distances[0] = 0.0;
    let mut open: Vec<usize> = (0..points.len()).collect();
    while let Some(place) = (0..open.len()).min_by(|&a, &b| distances[open[a]].total_cmp(&distances[open[b]])) {
        let from = open.swap_remove(place);
        for &to in &open {
            let line = Segment::new(points[from], points[to]);
            let distance = distances[from] + line.length();
            if distance < distances[to] && edges.iter().all(|edge| edge.separation(line) > 0.015) {
                distances[to] = distance;
            }
        }
    }
    distances
}

#[test]
fn in_open_ground_no_route_is_much_longer_than_that_of_a_visibility_graph() {
    let mut long = 0;
    let mut count = 0;
    for case in 0..60 {
        let space = FreeSpace { walkable: vec![block([-30.0; 2], [30.0; 2])], ..random_plan(case, 2 + case % 7) };
        let map = build(&space);
        let edges = boundary(&space);
        let mut draws = Stream::new(3, 0).draws(case, 0);
        let is_free =
            |point: &DVec2| clearance(&edges, *point) > 0.02 && map.locate(ground(point.x, point.y)).is_some();
        let scattered = (0..150).map(|_| dvec2(draws.uniform(), draws.uniform()) * 30.0 - 15.0);
        let scattered: Vec<_> = scattered.filter(is_free).collect();
        let beside_ends = |edge: &Segment| {
            let along = edge.vector().normalize() * 0.03;
            [-along.perp(), along.perp()].map(|aside| [edge.start - along + aside, edge.end + along + aside])
        };
        let corners = edges.iter().flat_map(beside_ends).flatten().filter(is_free);
        let points: Vec<_> = scattered.iter().copied().chain(corners).collect();
        let goal = ground(points[0].x, points[0].y);
        let wall_clearance = WallClearance { radius: 0.01, preferred: 0.01, side: 0.0, keep_lane: 0.0 };
        for (start, least) in scattered.iter().zip(visibility_distances(&edges, &points)).filter(|it| it.1.is_finite())
        {
            for guide in [Guide::Priced, Guide::Empty(f64::INFINITY), Guide::Local(None)] {
                let path = map.plan([ground(start.x, start.y), goal], 0.01, Prices::NONE, guide).unwrap();
                let found = length(*start, &path.line(&map, *start, wall_clearance));
                assert!(found < 1.3 * least + 0.5, "case {case}: {found} m for {least} m, from {start}");
                let is_priced_right = path.legs.len() > refine::SHORT_PATH || (path.cost - found).abs() < 0.3;
                assert!(is_priced_right, "case {case}: {found} m cost {}, from {start}", path.cost);
                count += 1;
                long += usize::from(found > 1.1 * least + 0.5);
            }
        }
    }
    assert!(count > 20_000 && long < count / 1000, "{long} of {count}");
}

#[test]
fn in_an_empty_hall_every_route_is_straight_and_costs_its_length() {
    let wall_clearance = WallClearance { radius: 0.2, preferred: 0.2, side: 0.0, keep_lane: 0.0 };
    for (case, height) in [(0, 50.0), (1, 49.0), (2, 20.0)] {
        let map = build(&FreeSpace { walkable: vec![block([-50.0, -height], [50.0, height])], solids: Vec::new() });
        let mut draws = Stream::new(4, 0).draws(case, 0);
        // Whole numbers put some ends exactly on the axis, and on the borders of cells.
        let mut anywhere =
            || ((dvec2(draws.uniform(), draws.uniform()) - 0.5) * dvec2(97.0, 2.0 * height - 3.0)).round();
        let near_a_corner = (case == 0).then_some([dvec2(33.0, 41.0), dvec2(36.0, 35.0)]);
        for [from, to] in (0..3000).map(|_| [anywhere(), anywhere()]).chain(near_a_corner) {
            for guide in [Guide::Priced, Guide::Empty(f64::INFINITY), Guide::Local(None)] {
                let ends = [from, to].map(|at| ground(at.x, at.y));
                let mut path = map.plan(ends, 0.2, Prices::NONE, guide).unwrap();
                let aim =
                    path.heading(&map, ends[0], wall_clearance, |_| false).expect("the start is on its path").aims[0];
                for found in [path.cost, length(from, &[aim, to])] {
                    assert!((found - from.distance(to)).abs() < 0.05, "{found} m from {from} to {to}, by {aim}");
                }
            }
        }
    }
}

#[test]
fn in_a_wide_hall_the_nearer_door_is_taken() {
    let wall = [[-20., -8.], [-7., 7.], [8., 20.]].map(|[from, to]| block([0., from], [0.3, to]));
    let map = build(&room(20.0, wall.to_vec()));
    for (y, guide) in
        [(-3.0, Guide::Priced), (3.0, Guide::Priced), (-3.0, Guide::Local(None)), (3.0, Guide::Empty(f64::INFINITY))]
    {
        let path = map.plan([ground(-2.0, y), ground(10.0, 0.0)], 0.2, Prices::NONE, guide).unwrap();
        let line =
            path.line(&map, dvec2(-2.0, y), WallClearance { radius: 0.2, preferred: 0.2, side: 0.0, keep_lane: 0.0 });
        assert!(line[0].y * y > 0.0, "from {y}: {line:?}");
    }
}

#[test]
fn a_way_ends_at_the_nearest_place_of_a_wide_goal() {
    let map = build(&FreeSpace { walkable: vec![block([0., -8.], [60., 8.])], solids: Vec::new() });
    let spots = [-7.0, 0.0, 7.0].map(|y| ground(40.0, y));
    let tree = &Tree::new(&map, &spots, 0.2, Prices::NONE, true);
    for spot in spots {
        let start = ground(20.0, spot.point.y);
        let stretch = map.locate(start).unwrap();
        let prices = Prices::NONE;
        let path = map.search(Query { start: start.point, stretch, radius: 0.2, prices, tree, guide: Guide::Priced });
        assert_eq!(path.as_ref().map(|path| path.end), Some(spot.point));
        assert!((path.unwrap().cost - 20.0).abs() < 0.01);
    }
}

#[test]
fn two_hundred_local_updates_give_the_map_that_a_rebuild_would() {
    let mut space = random_plan(0, 30);
    let mut map = build(&space);
    let mut draws = Stream::new(3, 0).draws(0, 0);
    let mut kept = 0;
    for case in 0..200 {
        if draws.below(60) < space.solids.len() {
            space.solids.swap_remove(draws.below(space.solids.len()));
        } else {
            space.solids.extend(random_plan(case + 1, 1).solids);
        }
        let next = map.updated(std::slice::from_ref(&space)).unwrap();
        assert_exact(&next, &space, case);
        let total = |map: &CorridorMap| map.stretches().map(|(_, stretch)| stretch.length).sum::<f64>();
        assert!((total(&next) - total(&build(&space))).abs() < 1e-3, "case {case}");
        kept += usize::from(next.edition == map.edition);
        map = next;
    }
    assert!(kept >= 190, "only {kept} were local");
}

#[test]
fn an_update_leaves_distant_stretches_their_numbers() {
    let mut space = plans::city(8);
    let before = build(&space);
    let [near, far] = [(-47.0, -48.0), (36.0, 36.0)].map(|(x, y)| {
        before.plan([ground(x, y), ground(x + 12.0, y)], 0.2, Prices::NONE, Guide::Local(None)).unwrap().legs
    });
    space.solids.push(block([-41., -48.5], [-40., -47.5]));
    let after = before.updated(&[space]).unwrap();
    assert!(after.keeps(&before, &far) && !after.keeps(&before, &near));
}

#[test]
fn a_flat_plan_cut_into_two_layers_gives_the_same_lines() {
    let solids = vec![block([-3., -10.], [3., -2.]), block([-3., 1.], [3., 10.]), block([5., -4.], [6., 2.])];
    let whole = build(&room(10.0, solids.clone()));
    let halves = [[-10., 3.], [-3., 10.]]
        .map(|[from, to]| FreeSpace { walkable: vec![block([from, -10.], [to, 10.])], solids: solids.clone() });
    let seam = Seam { span: Segment::new(dvec2(0., -2.), dvec2(0., 1.)), layers: [0, 1] };
    let cut =
        CorridorMap::build(&halves, Features { seams: vec![seam], ..Features::default() }.into(), *LATTICE).unwrap();
    for (from, to) in [(ground(-8., 7.), ground(9., -1.)), (ground(-4., -9.), ground(4., 9.))] {
        let expected = length(from.point, &whole.shortest([from, to], 0.3).unwrap());
        let to = Spot { layer: 1, ..to };
        for ends in [[from, to], [to, from]] {
            let line = cut.shortest(ends, 0.3).unwrap();
            assert!((length(ends[0].point, &line) - expected).abs() < 1e-3, "{line:?} against {expected} m");
        }
    }
}

/// Two ways from (0, 0) to (100, 0), 2 m wide: one straight, and one longer by about `detour`.
fn two_ways(detour: f64) -> (CorridorMap, [Spot; 2]) {
    let top = detour / 2.0 + 2.0;
    let solids = vec![block([1., 1.], [99., top - 1.0])];
    (
        build(&FreeSpace { walkable: vec![block([-1., -1.], [101., top + 1.0])], solids }),
        [ground(0., 0.), ground(100., 0.)],
    )
}

/// Enough people to cover `share` of the straight way, in each region besides one who is left out.
fn crowd_on_straight(map: &CorridorMap, share: f64, velocity: Vec2) -> Vec<Occupant> {
    let straight = map.stretches().filter(|(_, it)| it.at(0.5).y.abs() < 0.3 && (0.5..99.5).contains(&it.at(0.5).x));
    let fill = |(stretch, it): (u32, &Stretch)| {
        let radius = (share * it.area() / 999.0 / std::f64::consts::PI).sqrt() as f32;
        vec![
            Occupant { stretch, radius, velocity: Some(velocity), heading: velocity.normalize(), queueing: None };
            1000
        ]
    };
    straight.flat_map(fill).collect()
}

fn goes_straight(map: &CorridorMap, ends: [Spot; 2], prices: Prices, guide: Guide) -> bool {
    map.plan(ends, 0.2, prices, guide).unwrap().legs.iter().all(|leg| map.stretch(leg.stretch()).at(0.5).y < 2.0)
}

#[test]
fn a_half_full_way_loses_to_one_half_as_long_again_from_a_weight_of_a_half() {
    let (map, ends) = two_ways(50.0);
    let loads = Loads::default().after(&map, 1.0, crowd_on_straight(&map, 0.5, Vec2::X).into_iter());
    let congestion_costs = &loads.congestion_costs(&map, Cost::Time(SpeedLaw::Linear));
    for guide in [Guide::Priced, Guide::Empty(f64::INFINITY), Guide::Local(None)] {
        let prices = |weight| Prices { congestion_costs, weight, ..Prices::NONE };
        assert!(goes_straight(&map, ends, prices(0.48), guide));
        assert!(!goes_straight(&map, ends, prices(0.52), guide));
        if !matches!(guide, Guide::Priced) {
            let seeing = |weight, distance| {
                let view = map.view_from(ends[0], distance, congestion_costs);
                goes_straight(&map, ends, Prices { view: Some(&view), ..prices(weight) }, guide)
            };
            assert!(seeing(100.0, 0.0));
            assert!(seeing(1.0, 45.0), "it sees less than half of the crowd");
            assert!(!seeing(1.0, 55.0));
        }
    }
}

#[test]
fn those_who_are_about_to_join_a_queue_count_once_they_are_more_than_it_can_pass() {
    let (map, _) = two_ways(50.0);
    let (stretch, _) = map.stretches().find(|(_, it)| it.at(0.5).y.abs() < 0.01 && it.at(0.5).x > 20.0).unwrap();
    let leg = Leg::towards(stretch, 1);
    let queue = |count: usize| {
        let walker =
            Occupant { stretch, radius: 0.2, velocity: Some(Vec2::X), heading: Vec2::X, queueing: Some((leg, 0.0)) };
        let loads = Loads::default().after(&map, 1.0, vec![walker; count].into_iter());
        loads.congestion_costs(&map, Cost::Time(SpeedLaw::Linear))[leg.index()].queue
    };
    // A passage of 2 m passes 20.4 people while one walks the last 11 m, and the planner itself is left out.
    assert_eq!(queue(20), 0.0);
    assert!((queue(50) - 28.6).abs() < 0.1, "{}", queue(50));
}

#[test]
fn oncoming_people_count_twice() {
    let (map, ends) = two_ways(300.0);
    let loads = Loads::default().after(&map, 1.0, crowd_on_straight(&map, 0.2, Vec2::X).into_iter());
    let congestion_costs = &loads.congestion_costs(&map, Cost::Time(SpeedLaw::Linear));
    let prices = Prices { congestion_costs, weight: 1.0, ..Prices::NONE };
    let cost = |ends| map.plan(ends, 0.2, prices, Guide::Priced).unwrap().cost;
    assert!((cost(ends) - 100.0 / 0.8).abs() < 1.5, "{}", cost(ends));
    assert!((cost([ends[1], ends[0]]) - 100.0 / 0.6).abs() < 2.5, "{}", cost([ends[1], ends[0]]));
}

#[test]
fn a_jam_round_a_corner_is_unknown_until_it_has_been_seen() {
    let (map, ends) = two_ways(50.0);
    let loads = Loads::default().after(&map, 1.0, crowd_on_straight(&map, 0.6, Vec2::X).into_iter());
    let congestion_costs = &loads.congestion_costs(&map, Cost::Time(SpeedLaw::Linear));
    let round_the_corner = ground(0.0, 8.0);
    let look = |eye: Spot, costs: &[CongestionCost], earlier: View| {
        map.view(eye.point, map.locate(eye).unwrap(), 500.0, costs, &earlier.into_jams())
    };
    for guide in [Guide::Empty(f64::INFINITY), Guide::Local(None)] {
        let takes_the_straight = |view: &View| {
            let prices = Prices { congestion_costs, weight: 1.0, view: Some(view), avoided: &[] };
            let path = map.plan([round_the_corner, ends[1]], 0.2, prices, guide).unwrap();
            path.legs.iter().all(|leg| map.stretch(leg.stretch()).at(0.5).y < 15.0)
        };
        assert!(takes_the_straight(&map.view_from(round_the_corner, 500.0, congestion_costs)));
        let remembering = look(round_the_corner, congestion_costs, map.view_from(ends[0], 500.0, congestion_costs));
        assert!(!takes_the_straight(&remembering));
        let cleared = Loads::default().congestion_costs(&map, Cost::Time(SpeedLaw::Linear));
        assert!(takes_the_straight(&look(round_the_corner, congestion_costs, look(ends[0], &cleared, remembering))));
    }
}

#[test]
fn a_view_agrees_with_straight_lines_of_sight_on_random_plans() {
    let mut seen = 0;
    let mut hidden = 0;
    for case in 0..40 {
        let space = random_plan(case, 12);
        let map = build(&space);
        let walls = boundary(&space);
        let mut draws = Stream::new(9, 0).draws(case, 0);
        let eye = ground(draws.uniform() * 18.0 - 9.0, draws.uniform() * 18.0 - 9.0);
        if map.locate(eye).is_none() {
            continue;
        }
        let view = map.view_from(eye, 100.0, &[]);
        let is_visible = |point| walls.iter().all(|wall| !wall.crosses(Segment::new(eye.point, point)));
        let visible_share = |gate: Segment| (1..200).filter(|&at| is_visible(gate.at(f64::from(at) / 200.0))).count();
        for (number, stretch) in map.stretches().filter(|(_, it)| it.gates.iter().all(|gate| gate.length() > 0.05)) {
            let is_seen = view.share_seen(Leg::towards(number, 0)) > 0.0;
            match stretch.gates.map(visible_share) {
                [199, 199] => seen += usize::from(is_seen),
                [0, 0] => hidden += usize::from(!is_seen),
                _ => continue,
            }
            assert_eq!(is_seen, visible_share(stretch.gates[0]) > 0, "case {case}: {stretch:?} from {eye:?}");
        }
    }
    assert!(seen > 200 && hidden > 200, "{seen} and {hidden}");
}

#[test]
fn effort_prices_a_slow_way_and_forgets_a_jam() {
    let best = (2.23f32 / 1.26).sqrt();
    let per_metre = 2.0 * (2.23f32 * 1.26).sqrt();
    assert!((100.0 * per_metre * effort(best, best) - 335.2).abs() < 0.1);
    assert!((100.0 * per_metre * effort(0.3, best) - 781.1).abs() < 0.1);
    for (detour, straight) in [(128.0, false), (136.0, true)] {
        let (map, ends) = two_ways(detour);
        let mut loads = Loads::default().after(&map, 1.0, crowd_on_straight(&map, 0.1, Vec2::X * 0.3).into_iter());
        let price = |loads: &Loads, ends| {
            let congestion_costs = &loads.congestion_costs(&map, Cost::Effort(133));
            let prices = Prices { congestion_costs, weight: 1.0, ..Prices::NONE };
            (goes_straight(&map, ends, prices, Guide::Priced), map.plan(ends, 0.2, prices, Guide::Priced).unwrap().cost)
        };
        assert_eq!(price(&loads, ends).0, straight);
        assert!(!price(&loads, [ends[1], ends[0]]).0, "against the stream it costs more");
        (0..10).for_each(|_| loads = loads.after(&map, 1.0, [].into_iter()));
        assert!((price(&loads, ends).1 / 100.0 - 1.0).abs() < 0.02);
    }
}

/// Mean expansions and costs of full and of partial replanning, and milliseconds for each, on long city routes.
fn replanning(blocks: u32, sight: f64, routes: u32) -> [[f64; 3]; 2] {
    let map = build(&plans::city(blocks));
    let half = f64::from(blocks) * 6.0;
    let mut sums = [[0.0; 3]; 2];
    let crowd = |seed| {
        let count = move |stretch| (Stream::new(seed, 0).draws(stretch, 0).uniform().powi(4) * 2.0, stretch);
        let people = map.stretches().map(move |(stretch, _)| count(stretch)).flat_map(|(density, stretch)| {
            let occupant = Occupant { stretch, radius: 0.25, velocity: None, heading: Vec2::ZERO, queueing: None };
            vec![occupant; (density * map.stretch(stretch).area()) as usize]
        });
        Loads::default().after(&map, 1.0, people).congestion_costs(&map, Cost::Time(SpeedLaw::Linear))
    };
    let earlier = crowd(1);
    let later = crowd(2);
    for route in 0..routes {
        let mut draws = Stream::new(4, 0).draws(route, 0);
        let [from, to] = [-half, half].map(|x| ground(x, (draws.uniform() * 2.0 - 1.0) * half));
        let view = map.view_from(from, sight, &earlier);
        let old = map
            .plan(
                [from, to],
                0.2,
                Prices { congestion_costs: &earlier, weight: 1.0, view: Some(&view), avoided: &[] },
                Guide::Local(None),
            )
            .unwrap();
        let moved = Spot { point: map.stretch(old.legs[4].stretch()).at(0.5), layer: 0 };
        for (sums, guide) in sums.iter_mut().zip([Guide::Local(None), Guide::Local(Some(&old))]) {
            let began = std::time::Instant::now();
            let view = map.view_from(moved, sight, &later);
            let prices = Prices { congestion_costs: &later, weight: 1.0, view: Some(&view), avoided: &[] };
            let path = map.plan([moved, to], 0.2, prices, guide).unwrap();
            sums[2] += began.elapsed().as_secs_f64() * 1000.0;
            sums[0] += f64::from(path.expanded);
            sums[1] += map.price(moved.point, &path.legs, path.end, prices).0;
        }
    }
    sums.map(|sums| sums.map(|sum| sum / f64::from(routes)))
}

#[test]
fn partial_replanning_halves_the_search_at_much_the_same_cost() {
    let [[full, full_cost, _], [partial, partial_cost, _]] = replanning(20, 55.0, 40);
    assert!(partial < full / 2.0, "{partial} against {full}");
    assert!(partial_cost < full_cost * 1.05, "{partial_cost} against {full_cost}");
}

#[test]
#[ignore = "a benchmark, which benches/routing.py runs"]
fn print_timings() {
    let time = |work: &mut dyn FnMut()| {
        let began = std::time::Instant::now();
        work();
        began.elapsed().as_secs_f64() * 1000.0
    };
    let mut space = plans::city(50);
    let mut map = build(&space);
    let rebuild = time(&mut || map = build(&space));
    let mut updates: Vec<f64> = (0..41)
        .map(|index| {
            let corner = dvec2(f64::from(index % 7), f64::from(index / 7)) * 36.0 - 120.3;
            let outline: Ring = Shape::aligned_box(corner, corner + 1.0).outline();
            space.solids.push(outline);
            time(&mut || map = map.updated(std::slice::from_ref(&space)).unwrap())
        })
        .collect();
    updates.sort_by(f64::total_cmp);
    println!("| Building the map of 10,000 walls | {rebuild:.0} ms |");
    println!("| A local update, median | {:.1} ms, {:.1}% of that |", updates[20], 100.0 * updates[20] / rebuild);
    let tree = time(&mut || _ = Tree::new(&map, &[ground(0.0, 0.0)], 0.2, Prices::NONE, true));
    println!("| A search from one goal over the whole map | {tree:.2} ms |");
    for sight in [100.0, 350.0] {
        let [[full, cost, full_ms], [partial, partial_cost, partial_ms]] = replanning(50, sight, 200);
        println!("| One agent's own search, seeing {sight} m | {full_ms:.2} ms, {full:.0} nodes |");
        let extra_cost = 100.0 * (partial_cost / cost - 1.0);
        println!("| The same by partial replanning | {partial_ms:.2} ms, {partial:.0} nodes, {extra_cost:+.1}% cost |");
    }
}

#[test]
fn an_aim_round_a_corner_is_given_up_only_if_the_way_there_cuts_the_corner() {
    let map = build(&room(20.0, vec![block([-21.0, 0.0], [0.0, 21.0])]));
    let ends = [ground(-0.05, -0.17), ground(1.0, 19.0)];
    let wall_clearance = WallClearance { radius: 0.15, preferred: 0.25, side: 0.0, keep_lane: 0.0 };
    let [taken, given_up] = [false, true].map(|cuts_corner| {
        let mut path = map.plan(ends, 0.15, Prices::NONE, Guide::Local(None)).unwrap();
        path.heading(&map, ends[0], wall_clearance, |_| cuts_corner).unwrap().aims[0]
    });
    assert!(taken.y > 0.1, "{taken}");
    assert!(given_up.y < 0.0 && given_up.x > ends[0].point.x, "{given_up}");
}
