//! These tests are small versions of the checks in `docs/validation.md`.

use crate::tests::{ARRIVE, LEAVE, block, lab, lone_trip, spanning, way_out};
use throng_core::sim::Simulation;

const TWO_WAYS: &str = "<State name='A'><VelComponent type='const_dir' x='1' y='0'/></State>
    <State name='West'><VelComponent type='const_dir' x='-1' y='0'/></State><State name='Out' remove='1'/>
    <Transition from='A,West' to='Out'><Condition type='AABB' min_x='-13' max_x='13' min_y='-9' max_y='9' inside='0'/></Transition>";

#[test]
fn a_profile_gets_the_calibrated_body_unless_it_gives_its_own() {
    let params = |common| {
        lab("<State name='A'/>")
            .model("walker")
            .agents_in("A", common, &block((0., 0.), [20, 20], 1.0))
            .load()
            .world
            .agents
            .params
            .iter()
            .copied()
            .collect::<Vec<_>>()
    };
    let own = params("class='1'");
    let given = params("r='0.25' pref_speed='1' max_neighbors='5'");
    let mean = own.iter().map(|it| it.pref_speed).sum::<f32>() / 400.0;
    assert!(own[0].radius == 0.18 && (mean - 1.34).abs() < 0.03 && own[0].pref_speed != own[1].pref_speed);
    let deviation = (own.iter().map(|it| (it.pref_speed - mean).powi(2)).sum::<f32>() / 400.0).sqrt();
    assert!((deviation - 0.2).abs() < 0.03, "{deviation} m/s");
    assert!(given.iter().all(|it| (it.radius, it.pref_speed, it.max_neighbors) == (0.25, 1.0, 16)));
}

#[test]
fn single_file_keeps_to_the_measured_law() {
    for spacing in [0.5, 0.7, 1.0, 1.3] {
        let file = lab("<State name='A'><VelComponent type='const_dir' x='1' y='0'/></State>").model("walker");
        let walls = file.fence(&[(-1., -0.3), (99., -0.3)]).fence(&[(-1., 0.3), (99., 0.3)]);
        let speed = walls.agents_in("A", "", &block((0., 0.), [50, 1], spacing)).after(8.0).velocity(20).x;
        assert!((speed - (spacing - 0.36) / 1.06).abs() < 0.15, "{speed} m/s at {spacing} m");
    }
}

#[test]
fn doors_pass_a_plausible_flow_and_a_tight_gate_never_clogs() {
    for (width, common, seed) in
        [(1.0, "", 1), (2.0, "", 1), (0.6, "r='0.2'", 1), (0.6, "r='0.2'", 2), (0.5, "r='0.22'", 1)]
    {
        let half = width / 2.0;
        let room =
            way_out(&spanning((3., -3.), (4., 3.)), "").agents_in("A", common, &block((-6.5, -2.25), [10, 10], 0.5));
        let walls = [(0.5, half), (0., half), (0., 3.), (-7., 3.), (-7., -3.), (0., -3.), (0., -half), (0.5, -half)];
        let mut times = Vec::new();
        assert!(
            room.fence(&walls)
                .seed(seed)
                .load()
                .finishes_within(200.0, |crowd| times.resize(crowd.agent_counts().removed, crowd.time()))
        );
        let flow = 60.0 / (times[79] - times[19]) / width;
        let pause = times.windows(2).map(|it| it[1] - it[0]).fold(0.0, f64::max);
        // Bodies of 0.44 m must file through a gate of 0.5 m one by one, so its flow is not in proportion to its width.
        let least = if width == 0.5 { 1.1 } else { 1.2 };
        assert!(
            (least..2.5).contains(&flow) && pause < 5.0,
            "{width} m: {flow} for each metre and second, and a pause of {pause} s"
        );
    }
}

#[test]
fn dense_opposing_crowds_get_past_each_other() {
    for seed in 1..=3 {
        let crowds = lab(TWO_WAYS).model("walker").filled(70, (-12., 0.), (-1., 3.));
        let crowds =
            crowds.group("", "West", &format!("<Generator type='fill' count='70' {}/>", spanning((1., 0.), (12., 3.))));
        let mut crowd = crowds.fence(&[(-14., 0.), (14., 0.)]).fence(&[(-14., 3.), (14., 3.)]).seed(seed).load();
        assert!(
            crowd.finishes_within(120.0, |crowd| assert!(crowd.smallest_distance() > 0.23)),
            "seed {seed}: {:?}",
            crowd.stuck().len()
        );
    }
}

#[test]
fn a_crowd_reaches_one_point_one_by_one() {
    let behavior = format!(
        "<GoalSet id='0'><Goal type='point' id='0' x='0' y='0'/></GoalSet>
        <State name='A'><GoalSelector type='nearest' goal_set='0'/><VelComponent type='goal'/></State>{LEAVE}"
    );
    assert!(lab(&behavior).model("walker").filled(50, (-5., -5.), (5., 5.)).load().finishes_within(90.0, |_| {}));
}

#[test]
fn a_walker_gets_through_a_row_of_people_who_stand() {
    let behavior = format!(
        "<State name='A'><GoalSelector type='mirror' mirror_x='1'/><VelComponent type='goal'/></State><State name='C' final='1'/>{ARRIVE}"
    );
    let lab = lab(&behavior).model("walker").agents_in("A", "", &[(-3., 0.)]).agents_in(
        "C",
        "",
        &block((0., -2.), [2, 11], 0.4),
    );
    assert!(lab.fence(&[(-5., 2.4), (5., 2.4)]).fence(&[(-5., -2.4), (5., -2.4)]).load().finishes_within(40.0, |_| {}));
}

const EASTWARDS: &str = "<State name='A'><VelComponent type='const_dir' x='1' y='0'/></State>";

#[test]
fn a_slow_walker_hurries_a_little_for_a_follower_and_only_then() {
    let file = lab(EASTWARDS).model("walker").fence(&[(-9., -0.25), (99., -0.25)]).fence(&[(-9., 0.25), (99., 0.25)]);
    let alone = file.agents_in("A", "pref_speed='1'", &[(0., 0.)]);
    let followed = alone.clone().agents_in("A", "pref_speed='1.6'", &[(-1.5, 0.)]);
    assert!((alone.after(10.0).velocity(0).x - 1.0).abs() < 1e-3);
    assert!((1.08..=1.15).contains(&followed.after(10.0).velocity(0).x));
}

#[test]
fn a_row_of_seats_is_passed_sideways_but_is_no_short_cut() {
    for component in ["type='route'", "type='nav_mesh'"] {
        let row = |width: f64| [(4., width / 2.), (0., width / 2.), (0., -width / 2.), (4., -width / 2.)];
        let passes = |width, from: f64, to: f64| {
            let alone = lone_trip(to, 0., component).model("walker").agents_in("A", "", &[(from, 0.)]);
            alone.fence(&row(width)).load().finishes_within(30.0, |_| {})
        };
        assert!(passes(0.305, 0.5, 6.0) && passes(0.305, 6.0, 0.5) && !passes(0.25, 6.0, 0.5), "{component}");

        let blocks = lone_trip(6., 0., component).model("walker").agents_in("A", "", &[(-2., 0.)]);
        let blocks = blocks.wall(&[(0., 0.15), (4., 0.15), (4., 3.), (0., 3.)]);
        let mut crowd = blocks.wall(&[(0., -3.), (4., -3.), (4., -0.15), (0., -0.15)]).load();
        let mut furthest: f64 = 0.0;
        assert!(crowd.finishes_within(30.0, |crowd| furthest = furthest.max(crowd.at(0).y.abs())) && furthest > 3.0);
    }
}

#[test]
fn someone_who_stands_is_not_driven_along_a_passage() {
    let behavior = format!("{EASTWARDS}<State name='C'/>");
    let pair = lab(&behavior).model("walker").agents_in("C", "", &[(3., 0.)]).agents_in("A", "", &[(0., 0.)]);
    let crowd = pair.fence(&[(-1., 0.2), (9., 0.2)]).fence(&[(-1., -0.2), (9., -0.2)]).after(60.0);
    assert!((crowd.at(0).x - 3.0).abs() < 0.1, "{}", crowd.at(0));
}

#[test]
fn a_waiting_crowd_stays_under_six_to_the_square_metre_and_stands_calmly() {
    let room = way_out(&spanning((3., -3.), (4., 3.)), "").filled(150, (-8., -4.), (0., 4.));
    let room = room.fence(&[(0., 0.4), (0., 4.), (-8., 4.), (-8., -4.), (0., -4.), (0., -0.4)]);
    let mut crowd = room.scene("<Door from_x='0' from_y='-0.4' to_x='0' to_y='0.4' open_at='99'/>").after(40.0);
    let mut turned = 0.0;
    let mut at_door = 0;
    for _ in 0..100 {
        let before: Vec<_> = (0..150).map(|id| crowd.agent(id).motion().facing).collect();
        crowd.step();
        turned += (0..150).map(|id| before[id].angle_to(crowd.agent(id).motion().facing).abs()).sum::<f32>();
        at_door += (0..150).filter(|&id| crowd.at(id).x > -2.0 && crowd.at(id).y.abs() < 1.0).count();
    }
    let density = at_door as f32 / 100.0 / 4.0;
    let degrees_per_second = turned.to_degrees() / 150.0 / 10.0;
    assert!((4.0..6.0).contains(&density) && degrees_per_second < 20.0, "{density}/m², {degrees_per_second}°/s");
}

#[test]
fn a_crowd_keeps_its_width_round_a_bend_and_one_alone_cuts_the_corner() {
    let widest = |starts: &[(f64, f64)]| {
        let bend = way_out(&spanning((-3., 6.), (0., 7.)), "").agents_in("A", "", starts);
        let mut crowd = bend.fence(&[(0., 8.), (0., 0.), (12., 0.)]).fence(&[(-3., 8.), (-3., -3.), (12., -3.)]).load();
        let mut widest: f64 = 0.0;
        assert!(crowd.finishes_within(60.0, |crowd| {
            let places = crowd.world.agents.motion.iter().map(|it| it.position);
            widest = places.filter(|at| at.x < 0.0 && at.y < 0.0).map(|at| at.length()).fold(widest, f64::max);
        }));
        widest
    };
    assert!(widest(&[(5., -2.4)]) < 0.8 && widest(&block((5., -2.4), [5, 3], 0.9)) > 2.0);
}

#[test]
fn a_roadmap_does_not_throttle_a_narrow_gate() {
    let behavior = format!(
        "<GoalSet id='0'><Goal type='AABB' id='0' {}/></GoalSet><State name='A'>
        <GoalSelector type='nearest' goal_set='0'/><VelComponent type='road_map' file_name='map.txt'/></State>{LEAVE}",
        spanning((2., -1.), (3., 1.))
    );
    let room = lab(&behavior).model("walker").file("map.txt", "2\n1 -0.6 0\n1 1.8 0\n1\n0 1\n");
    let walls = [(1.2, 0.3), (0., 0.3), (0., 3.), (-6., 3.), (-6., -3.), (0., -3.), (0., -0.3), (1.2, -0.3)];
    assert!(room.filled(50, (-6., -3.), (0., 3.)).fence(&walls).load().finishes_within(60.0, |_| {}));
}
