use super::*;
use crate::avoid::Environment;
use crate::grid::{Grid, Search};
use crate::peer::Peer;
use crate::rules::Demands;
use glam::{DMat3, DQuat, Vec3Swizzles};
use throng_core::spatial::lanes::{LANES, Level, dispatch};

#[test]
fn the_budget_counts_magnitudes_in_order_of_priority() {
    let total = |allocation: Allocation, first: [DVec3; 3]| {
        let mut demands = Demands::default();
        demands.set(3, &std::array::from_fn(|rule| first.get(rule).copied().unwrap_or_default()), DVec3::ZERO, 10.0);
        dispatch!(Level::new(), simd => demands.grant(simd, allocation)).get(3)
    };
    let x = DVec3::X;
    let y = DVec3::Y;
    let z = DVec3::Z;
    assert_eq!(total(Allocation::Priority, [6.0 * x, 8.0 * y, 5.0 * z]), dvec3(6.0, 4.0, 0.0));
    assert_eq!(total(Allocation::Priority, [6.0 * x, -8.0 * x, 5.0 * z]), dvec3(2.0, 0.0, 0.0));
    assert_eq!(total(Allocation::Average, [6.0 * x, -6.0 * x, 6.0 * z]), dvec3(0.0, 0.0, 2.0));
}

#[test]
fn near_neighbours_count_more_and_those_behind_not_at_all() {
    for (power, left) in [(2, 0.4), (3, 2.0 / 3.0)] {
        let others = "<Boid y='1' vx='10'/><Boid y='-2' vx='10'/><Boid x='-2' vx='10'/><Boid x='9' vx='10'/>";
        let flock = flock(&format!("<Species name='a' power='{power}'/><Boid vx='10'/>{others}"));
        let peers: Vec<_> = flock.boids[1..].iter().map(|it| Peer::of(it, &flock.plan)).collect();
        let perception = flock.plan.perceive(flock.boid(0), 8.0, &peers);
        assert!(perception.centre.abs_diff_eq(DVec3::Y * left, 1e-6) && perception.flockmates == 2);
    }
}

#[test]
fn the_grid_finds_what_a_search_of_all_finds() {
    let flock = flock("<Boids count='300' spacing='2'/><Boids count='20' x='-90000' y='7'/>");
    let sizes = [(4.0, 4.0), (1.5, 5.0), (30.0, 2.5)];
    for ((cell, reach), level) in sizes.into_iter().flat_map(|size| [(size, Level::new()), (size, Level::baseline())]) {
        let mut grid = Grid::default();
        let mut search = Search::default();
        let count = flock.boids.len();
        grid.rebuild(cell, &flock.boids, &flock.plan);
        let at = |rank: usize| flock.boids[grid.slot(rank)].position;
        let mut ranks = 0..0;
        while ranks.end < count {
            ranks = grid.group(ranks.end..count);
            let reaches: [f64; LANES] =
                std::array::from_fn(|lane| reach * (1.0 - 0.1 * ((lane + ranks.start) % 5) as f64));
            dispatch!(level, simd => grid.search(simd, ranks.clone(), at(ranks.start), &reaches, &mut search));
            for (lane, rank) in ranks.clone().enumerate() {
                let found = search.found.list(lane);
                let excess = |&other: &u32| at(other as usize).distance(at(rank)) - reaches[lane];
                let near = (0..count as u32).filter(|other| *other as usize != rank && excess(other) <= 0.0);
                assert!(
                    found.iter().copied().filter(|other| excess(other) <= 0.0).eq(near),
                    "{rank} in cells of {cell}"
                );
                assert!(found.iter().all(|other| excess(other) < 1e-3));
            }
        }
    }
}

const HEAD_ON: &str = "<Boid x='-40' vx='10'/><Body radius='5'/><Urge x='200'/>";

#[test]
fn a_boid_aimed_at_a_sphere_keeps_to_one_side_and_its_speed() {
    let mut flock = flock(HEAD_ON);
    let mut side = None;
    flock.watch(6.0, |flock| {
        let Boid { position, velocity, .. } = *flock.boid(0);
        assert!(flock.gaps()[1] > 0.0 && velocity.length() >= 8.0);
        if let Some(aside) = position.with_x(0.0).try_normalize() {
            assert!(aside.dot(*side.get_or_insert(aside)) > 0.0);
        }
    });
    assert!(flock.boid(0).position.x > 15.0 && flock.figure("scrapes") == 0.0);
}

#[test]
fn averaged_requests_fail_where_priorities_succeed() {
    let scrapes = |allocation: &str| {
        let scene =
            "<Boids count='60' x='-40' heading='0'/><Body shape='cylinder' radius='7' size_z='200'/><Urge x='200'/>";
        flock(&format!("{scene}<Rules allocation='{allocation}'/>")).after(7.0).figure("scrapes")
    };
    assert!(scrapes("priority") == 0.0 && scrapes("average") > 0.0);
}

#[test]
fn a_wall_alongside_needs_no_avoiding() {
    let flock = flock("<Boid vx='10'/><Body shape='box' size_x='200' size_y='2' size_z='50' y='4'/>");
    assert!(Environment::new(&flock.plan, flock.strengths, 0.0).avoid(&mut flock.boid(0).clone(), None).is_none());
}

#[test]
fn skipping_distant_scenery_changes_no_avoidance() {
    let bodies = [
        "<Body radius='6'/><Body shape='box' size_x='3' size_y='20' size_z='8' x='25' heading='30'/>",
        "<Body radius='4'><Key time='0' x='40'/><Key time='4' x='-80'/></Body>",
        "<Body shape='box' size_x='30' size_y='1' size_z='1' spin_z='90'/>",
        "<Body radius='25' x='-30' inside='1' visible='0'/>",
    ];
    for (scenery, height) in bodies.map(|it| (it, 0)).into_iter().chain([("<Terrain hills='6'/>", 20)]) {
        let mut avoidances = 0;
        let boids = format!("<Boids count='40' x='-35' z='{height}' heading='0'/><Urge x='90' z='-30'/>");
        flock(&format!("{boids}{scenery}")).watch(5.0, |flock| {
            let environment = Environment::new(&flock.plan, flock.strengths, flock.time());
            for boid in &flock.boids {
                // A boid whose rays are recorded casts them wherever it is.
                let [filtered, cast] = [None, Some(&mut Vec::new())]
                    .map(|rays| environment.avoid(&mut boid.clone(), rays).map(|it| (it.request, it.seconds)));
                assert_eq!(filtered, cast, "{scenery}");
                avoidances += usize::from(cast.is_some());
            }
        });
        assert!(avoidances > 0, "{scenery}");
    }
}

#[test]
fn a_level_turn_banks_inward() {
    let mut flock = flock("<Boid vx='10'/>");
    for step in 1..300 {
        let velocities = [DQuat::from_rotation_z(0.5 * f64::from(step) / 60.0) * DVec3::X * 10.0; LANES];
        dispatch!(Level::new(), simd => flock.plan.turn_group(simd, &mut flock.boids, &velocities));
    }
    let [_, pitch, roll] = flock.frame().agents[0].flight.unwrap().attitude().map(f32::to_degrees);
    assert!((roll + 27.0).abs() < 0.5 && pitch.abs() < 1e-3, "{roll}");
}

#[test]
fn ties_are_broken_and_vertical_flight_is_sound() {
    let mut pair = flock("<Boid x='-10' vx='10'/><Boid x='10' vx='-10'/><Rules solid='0'/>");
    pair.watch(2.0, |flock| assert!(flock.gaps()[0] > -0.05, "{:?}", flock.gaps()));
    let twins = try_flock("<Boid vz='10'/><Boid vz='10'/><Boid z='50'/><Rules solid='0'/>", 1).0.unwrap().after(3.0);
    assert!(
        twins.gaps()[0] > 0.0
            && twins.boids.iter().all(|it| it.orientation.is_normalized() && it.velocity.length() >= 4.0)
    );
}

#[test]
fn followers_trail_a_leader_that_is_on_time() {
    let keys = "<Key time='0' x='10'/><Key time='6' x='60' y='25' z='10'/><Key time='12' x='60' y='80'/><Key time='18' x='10' y='100'/>";
    let flock = flock(&format!("<Leader>{keys}</Leader><Boids count='20' heading='0'/>")).after(12.0);
    let leader = flock.boid(0);
    let offset = flock.centre() - flock.boid(0).position;
    assert!(leader.position.distance(dvec3(60.0, 80.0, 0.0)) < 1e-9);
    assert!(offset.length() < 6.0 && offset.dot(leader.velocity) < 0.0, "{offset}");
}

#[test]
fn an_unseen_guide_holds_a_flock_and_is_not_drawn() {
    let mut flock = flock("<Boids count='30'/><Body radius='40' inside='1' visible='0'/>");
    flock.watch(30.0, |flock| assert!(flock.boids.iter().all(|boid| boid.position.length() < 40.0)));
    assert!(flock.scenery().walls.vertices.is_empty());
}

#[test]
fn a_tumbling_body_stays_rigid() {
    let flock = flock("<Boid x='50'/><Body radius='1' roll='20' spin_x='37' spin_y='-81' spin_z='113'/>");
    let pose = flock.plan.obstacles[0].pose(1e6 / 60.0);
    let turn = DMat3::from_quat(pose.orientation);
    let [a, b] = [dvec3(1.0, 2.0, 3.0), dvec3(-4.0, 0.5, 2.0)];
    assert!((turn * turn.transpose()).abs_diff_eq(DMat3::IDENTITY, 1e-9) && (turn.determinant() - 1.0).abs() < 1e-9);
    assert!((pose.to_world(a).distance(pose.to_world(b)) - a.distance(b)).abs() < 1e-9);
    assert!(pose.to_object(pose.to_world(a)).abs_diff_eq(a, 1e-9));
}

#[test]
fn a_waiting_boid_dodges_a_spinning_bar() {
    let bar = format!("<Body shape='box' size_x='14' size_y='0.4' size_z='0.4' spin_z='{}'/>", 1f64.to_degrees());
    let mut flock = flock(&format!("<Species name='a' min_speed='0' cruise_speed='0'/><Boid y='5'/>{bar}"));
    assert!(flock.plan.obstacles[0].pose(0.0).velocity_at(DVec3::X * 5.0).abs_diff_eq(DVec3::Y * 5.0, 1e-9));
    flock.watch(8.0, |flock| assert!(flock.gaps()[1] > 0.0));
    assert_eq!(flock.figure("scrapes"), 0.0);
}

#[test]
fn a_turned_and_shifted_scene_flies_likewise() {
    let run = |degrees: f64, shift: DVec3| {
        let turn = DQuat::from_rotation_z(degrees.to_radians());
        let attrs = |prefix: &str, DVec3 { x, y, z }| format!("{prefix}x='{x}' {prefix}y='{y}' {prefix}z='{z}'");
        let place = |at: DVec3| attrs("", turn * at + shift);
        let boid = |index: u8| {
            let scatter = dvec3(1.7, 2.9, 4.3).map(|it| (it * f64::from(index)).sin());
            format!("<Boid {} {}/>", place(scatter * 4.0), attrs("v", turn * (DVec3::X * 9.0 + scatter.yzx())))
        };
        let body = place(dvec3(18.0, 1.0, 0.5));
        let urge = place(dvec3(90.0, 5.0, 9.0));
        let body = format!(
            "<Body shape='box' size_x='3' size_y='5' size_z='4' heading='{}' spin_z='10' {body}/>",
            degrees + 20.0
        );
        let flock = flock(&format!("{}{body}<Urge {urge}/>", (0..12).map(boid).collect::<String>())).after(1.0);
        flock.by_id().map(|boid| turn.inverse() * (boid.position - shift)).collect::<Vec<_>>()
    };

    assert!(run(0.0, DVec3::ZERO).iter().zip(run(73.0, dvec3(300.0, -120.0, 40.0))).all(|(a, b)| a.distance(b) < 1e-6));
}

#[test]
fn thrust_against_drag_limits_the_speed() {
    let flock = flock("<Species name='a' thrust='1' drag='0.04'/><Boid vx='10'/>").after(30.0);
    assert!((flock.boid(0).velocity.length() - 5.0).abs() < 0.01);
}
