//! These tests cover routes that are found from the walls alone.

use super::*;
use crate::agents::Hindrance;
use crate::behavior::InState;
use crate::nav::plans::random_outlines;
use crate::step::Crowd;
use glam::{DVec2, dvec2};
use throng_core::frame::Command;
use throng_core::geom::{Segment, unit_at};
use throng_core::sim::Stream;

const ROUTE: &str = "type='route'";
const FINDERS: [&str; 3] = [ROUTE, "type='nav_mesh'", "type='navigation_field'"];

/// Each agent's places, step by step, until all have arrived.
fn walks(lab: &Lab, seconds: f64) -> Vec<Vec<DVec2>> {
    let mut crowd = lab.load();
    let mut walks = vec![Vec::new(); crowd.world.agents.len()];
    let arrived =
        crowd.finishes_within(seconds, |crowd| (0..).zip(&mut walks).for_each(|(id, walk)| walk.push(crowd.at(id))));
    assert!(arrived, "{:?} in {}", crowd.stuck(), lab.behavior);
    walks
}

/// Agents walk to a box, and then on along +x, out of the way.
fn passage([left, bottom, right, top]: [f64; 4], component: &str) -> Lab {
    lab(&format!(
        "<GoalSet id='0'><Goal type='AABB' id='0' min_x='{left}' min_y='{bottom}' max_x='{right}' max_y='{top}'/></GoalSet>
        <State name='A'><GoalSelector type='explicit' goal_set='0' goal='0'/><VelComponent {component}/></State>
        <State name='B' final='1'><VelComponent type='const_dir' x='1' y='0'/></State>
        <Transition from='A' to='B'><Condition type='goal_reached'/></Transition>"
    ))
}

#[test]
fn an_octagon_is_walked_round_in_either_winding() {
    let mut corners: Vec<(f64, f64)> =
        (0..=8).map(|at| (unit_at(f64::from(at) * 45f64.to_radians()) * 2.0).into()).collect();
    for component in FINDERS {
        let both = [0; 2].map(|_| {
            corners.reverse();
            let lab = lone_trip(5.0, 0.0, component).agents(&[(-5.0, 0.1)]).wall(&corners);
            assert_eq!(lab.try_load().1, "");
            walks(&lab, 10.0).remove(0)
        });
        assert!(both.iter().flatten().all(|at| at.length() > 2.0), "{component}");
        assert!(both[0].len().abs_diff(both[1].len()) <= 1);
    }
}

#[test]
fn a_room_holds_its_people_in_either_winding() {
    let mut room = vec![(0., 0.), (10., 0.), (10., 10.), (8., 10.), (8., 2.), (2., 2.), (2., 10.), (0., 10.)];
    for _ in 0..2 {
        let walk = walks(&lone_trip(9.0, 9.0, ROUTE).agents(&[(1.0, 9.0)]).wall(&room), 20.0).remove(0);
        assert!(walk.iter().any(|at| at.y < 2.0));
        room.reverse();
    }
}

#[test]
fn a_start_too_near_a_wall_or_inside_one_still_leads_to_the_goal() {
    for (start, component) in
        [(-0.19, 1.0), (-0.001, 1.0), (0.1, 1.0), (-0.13, 3.13)].into_iter().flat_map(|at| FINDERS.map(|it| (at, it)))
    {
        walks(&lone_trip(3.0, 0.0, component).agents(&[start]).wall(&rectangle((0., -3.), (1., 3.))), 12.0);
    }
    let corner = lone_trip(3.0, 3.0, ROUTE).fence(&[(-3., 0.), (0., 0.), (0., -3.)]);
    walks(&corner.agents(&[(-0.19, -0.19)]), 12.0);
}

#[test]
fn from_anywhere_in_an_empty_room_the_way_is_straight() {
    for start in block((1.0, 1.0), [10, 5], 2.0) {
        let lab = lone_trip(12.0, 6.0, ROUTE).agents(&[start]).wall(&[(0., 0.), (0., 10.), (20., 10.), (20., 0.)]);
        walks(&lab, dvec2(12.0, 6.0).distance(start.into()) / 1.34 + 0.2);
    }
}

#[test]
fn one_who_is_swept_aside_by_a_hundred_still_arrives() {
    let corridor =
        [(-45., 1.5), (-2., 1.5), (-2., 2.), (-4., 2.), (-4., 6.), (2., 6.), (2., 2.), (0., 2.), (0., 1.5), (25., 1.5)];
    // The hundred disperse at the far end. Were they to march on as one block, it would carry the one off for ever, whatever
    // its route.
    let behavior = "<GoalSet id='0'><Goal type='point' id='0' x='22' y='0'/>
            <Goal type='AABB' id='1' min_x='-48' max_x='-46' min_y='-2' max_y='2'/></GoalSet>
        <State name='A'><GoalSelector type='explicit' goal_set='0' goal='0'/><VelComponent type='route'/></State>
        <State name='W'><GoalSelector type='explicit' goal_set='0' goal='1'/><VelComponent type='route'/></State>
        <State name='B' final='1'><VelComponent type='goal'/>
            <GoalSelector type='offset' dist='u' min_x='-15' max_x='-3' min_y='-8' max_y='8'/></State>
        <Transition from='A,W' to='B'><Condition type='goal_reached' distance='0.2'/></Transition>";
    let hundred =
        "<Generator type='rect_grid' anchor_x='3' anchor_y='-1.1' offset_x='0.55' offset_y='0.55' count_x='20'
        count_y='5' displace_dist='u' displace_min='0' displace_max='0.07'/>";
    let lab = lab(behavior)
        .agents(&[(-1.0, 0.5)])
        .group("", "W", hundred)
        .fence(&corridor)
        .fence(&[(-45., -1.5), (25., -1.5)]);
    for seed in 1..=50 {
        let mut crowd = lab.clone().seed(seed).load();
        assert!(crowd.finishes_within(200.0, |_| {}), "seed {seed}: {} at {}", crowd.states(), crowd.at(0));
    }
}

#[test]
fn a_row_of_people_who_will_not_move_is_walked_round() {
    let row = |count| block((0.0, -0.45 * f64::from(count - 1) / 2.0), [1, count], 0.45);
    for component in [ROUTE, FINDERS[2]] {
        let open = lone_trip(6.0, 0.0, component).agents(&[(-6.0, 0.1)]);
        walks(&open.clone().agents_in("B", "max_speed='0'", &row(21)), 40.0);
        let street = open.wall(&rectangle((-3., 1.6), (3., 8.))).fence(&[
            (-8., -1.6),
            (8., -1.6),
            (8., 11.),
            (-8., 11.),
            (-8., -1.6),
        ]);
        let walk = walks(&street.agents_in("B", "max_speed='0'", &row(7)), 45.0).remove(0);
        assert!(walk.iter().any(|at| at.y > 8.0));
    }
}

/// Whether a body could get from each start to the goal, by a flood over a fine grid.
fn flood(walls: &[Segment], goal: DVec2, radius: f64, starts: &[DVec2]) -> Vec<bool> {
    let side = 400;
    let size = 0.1;
    let cell = |point: DVec2| ((point.y / size + 200.0).round() * 400.0 + (point.x / size + 200.0).round()) as usize;
    let mut open = vec![true; side * side];
    for wall in walls {
        let area = wall.bounds().grown(radius + size);
        let [low, high] =
            [area.min, area.max].map(|corner| (corner / size).as_ivec2().clamp([-199; 2].into(), [199; 2].into()));
        let points = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| dvec2(x.into(), y.into()) * size));
        points.filter(|&point| wall.distance(point) < radius).for_each(|point| open[cell(point)] = false);
    }
    let mut reached = vec![false; side * side];
    let mut next = vec![cell(goal)];
    while let Some(at) = next.pop() {
        if (side..side * (side - 1)).contains(&at) && open[at] && !std::mem::replace(&mut reached[at], true) {
            next.extend([at - 1, at + 1, at - side, at + side]);
        }
    }
    starts.iter().map(|&start| reached[cell(start)]).collect()
}

#[test]
fn on_two_hundred_random_plans_all_who_have_a_way_arrive_and_the_others_are_reported() {
    let mut arrived = 0;
    let mut reported = 0;
    for case in 0..200 {
        let outlines = random_outlines(case, 26);
        let mut draws = Stream::new(8, 0).draws(case, 0);
        let mut walls: Vec<Segment> = outlines.iter().flat_map(|outline| outline.edges()).collect();
        let room = [(-10., -10.), (-10., 10.), (10., 10.), (10., -10.)];
        walls.extend(throng_core::geom::polygon::edges(&room.map(DVec2::from)).filter(|_| case % 2 == 0));
        let is_free = |&at: &DVec2| {
            walls.iter().all(|wall| wall.distance(at) > 0.4) && !outlines.iter().any(|it| it.encloses(at))
        };
        let places: Vec<DVec2> = std::iter::repeat_with(|| dvec2(draws.uniform(), draws.uniform()) * 19.0 - 9.5)
            .filter(is_free)
            .take(9)
            .collect();
        let goal = places[0];
        let starts = &places[1..];
        // Those who have arrived vanish, by shrinking to nothing.
        let mut lab = lone_trip(goal.x, goal.y, ROUTE).agents(&starts.iter().map(|&at| at.into()).collect::<Vec<_>>());
        let shrink =
            "<State name='B' final='1'><Action type='set_property' property='r' dist='c' value='0.001'/></State>";
        lab.behavior = lab.behavior.replace("<State name='B' final='1'/>", shrink).replace("'0.2'", "'0.35'");
        for outline in &outlines {
            let mut corners: Vec<(f64, f64)> = outline.corners.iter().map(|&corner| corner.into()).collect();
            if draws.below(2) == 0 {
                corners.reverse();
            }
            lab = if outline.closed { lab.wall(&corners) } else { lab.fence(&corners) };
        }
        let mut crowd = if case % 2 == 0 { lab.wall(&room) } else { lab }.load();
        let has_route: Vec<bool> = crowd.steering.intents.iter().map(|intent| intent.hindrance.is_none()).collect();
        let [surely, possibly] = [0.28, 0.12].map(|radius| flood(&walls, goal, radius, starts));
        while crowd.time() < 200.0 && crowd.agent_counts().finished < has_route.iter().filter(|&&has| has).count() {
            crowd.step();
        }
        for id in 0..starts.len() {
            assert!(has_route[id] >= surely[id] && has_route[id] <= possibly[id], "case {case}, agent {id}");
            let report = crowd.stuck().into_iter().find(|stuck| stuck.id.0 as usize == id);
            if has_route[id] {
                assert!(
                    crowd.agent(id).state().is_final,
                    "case {case}: {id} at {} for {goal}: {report:?}",
                    crowd.at(id)
                );
                arrived += 1;
            } else {
                assert_eq!(report.map(|stuck| stuck.cause), Some(Hindrance::NoRoute.cause()), "case {case}");
                reported += 1;
            }
        }
    }
    assert!(arrived > 1000 && reported > 100, "{arrived} and {reported}");
}

/// The share of a crowd that takes the far one of two doors in a hall, and the seconds until all are through.
fn two_doors(component: &str, model: &'static str) -> (f64, f64) {
    // The goal is large, because under ORCA the stream of those who have passed a small one can carry off someone who missed it.
    let lab = passage([4., -3., 30., 1.], component).model(model).agents(&block((-16.0, -6.0), [15, 16], 0.8));
    let lab = lab
        .fence(&[(0., -0.5), (0., -15.), (-20., -15.), (-20., 15.), (0., 15.), (0., 12.)])
        .fence(&[(0., 0.5), (0., 10.)]);
    let walks = walks(&lab, 400.0);
    let far = walks.iter().filter(|walk| walk.iter().find(|at| at.x > 0.0).is_some_and(|at| at.y > 5.0));
    (far.count() as f64 / walks.len() as f64, walks[0].len() as f64 / 10.0)
}

#[test]
fn a_jam_at_a_door_in_an_open_hall_sends_people_to_another() {
    for model in ["orca", "ple"] {
        let blind = two_doors("type='route' delay_weight='0'", model);
        let aware = two_doors(ROUTE, model);
        assert!(blind.0 < 0.05 && aware.0 > 0.2 && aware.1 < 0.85 * blind.1, "{model}: {blind:?} against {aware:?}");
    }
    assert!(two_doors("type='route' view_distance='0'", "orca").0 < 0.05);
}

#[test]
fn a_crowd_between_two_doors_does_not_turn_back_and_forth() {
    let lab = passage([26., 8., 30., 12.], ROUTE).model("walker").filled(300, (1.0, 1.0), (16.0, 14.0));
    let lab = lab
        .fence(&[(20., 3.6), (20., 0.), (0., 0.), (0., 20.), (20., 20.), (20., 16.4)])
        .fence(&[(20., 4.4), (20., 15.6)]);
    let reversals = |walk: &Vec<DVec2>| {
        let places: Vec<DVec2> = walk.iter().copied().step_by(10).collect();
        let strides: Vec<DVec2> = places.array_windows().map(|&[from, to]| to - from).collect();
        let reverses = |&&[a, b]: &&[DVec2; 2]| a.length().min(b.length()) > 0.6 && a.angle_to(b).abs() > 2.0;
        strides.array_windows().filter(reverses).count()
    };
    let most = walks(&lab, 300.0).iter().map(reversals).max().unwrap();
    assert!(most <= 5, "{most}");
}

/// A crowd far from the route is teleported into its corridor after 2 s. Returns the walker's y after 3 s more.
fn after_a_sudden_jam(component: &str) -> f64 {
    let lab = lab(&format!(
        "<GoalSet id='0'><Goal type='point' id='0' x='40' y='0'/></GoalSet>
        <State name='A'><GoalSelector type='explicit' goal_set='0' goal='0'/><VelComponent type='route' {component}/></State>
        <State name='Away'/><State name='Jam'/>"
    ));
    let places = block((12.0, -0.7), [30, 4], 0.46);
    let far: Vec<(f64, f64)> = places.iter().map(|&(x, y)| (x, y - 40.0)).collect();
    let lab = lab.agents(&[(-6.0, 0.0)]).agents_in("Away", "", &far);
    let mut crowd = lab.wall(&rectangle((10., 1.), (30., 8.))).wall(&rectangle((10., -12.), (30., -1.))).after(2.0);
    for (id, &place) in (1..).zip(&places) {
        let slot = crowd.world.agents.slot(throng_core::frame::AgentId(id)).unwrap();
        crowd.world.agents.place(slot, place.into());
    }
    (0..30).for_each(|_| crowd.step());
    crowd.at(0).y
}

#[test]
fn a_jam_that_appears_on_a_route_brings_a_new_plan_at_once() {
    assert!(after_a_sudden_jam("replan_period='1000'") > 0.5);
    assert!(after_a_sudden_jam("replan_period='1000' view_distance='50'") > 0.5);
    assert!(after_a_sudden_jam("replan_period='1000' view_distance='8'").abs() < 0.1, "the jam is out of sight");
    assert!(after_a_sudden_jam("replan_period='0'").abs() < 0.1);
}

#[test]
fn goals_are_chosen_by_the_way_to_them_and_by_the_crowd_on_it() {
    let choice = |selector: &str, crowd: &[(f64, f64)]| {
        let lab = lab(&format!(
            "<GoalSet id='0'><Goal type='point' id='0' x='0' y='2'/><Goal type='point' id='1' x='-12' y='0'/>
                <Goal type='point' id='2' x='14' y='0'/><Goal type='point' id='3' x='0' y='-1.5'/></GoalSet>
            <State name='A'><GoalSelector type='{selector}' goal_set='0'/><VelComponent type='route'/></State><State name='B'/>"
        ));
        let lab = lab.agents(&[(0.0, 0.0)]).agents_in("B", "", crowd).fence(&[(-15., 1.), (15., 1.)]);
        lab.wall(&rectangle((-15., -2.), (15., -1.))).load().agent(0).goal().unwrap().centroid()
    };
    let nobody = [(50.0, 50.0)];
    let crowd = block((-11.0, -0.7), [20, 4], 0.45);
    for selector in ["nearest_route", "nearest_nav_mesh", "quickest_route"] {
        assert_eq!(choice(selector, &nobody), dvec2(-12., 0.));
    }
    assert_eq!(choice("farthest_route", &nobody), dvec2(0., 2.));
    assert_eq!(choice("nearest_route", &crowd), dvec2(-12., 0.));
    assert_eq!(choice("quickest_route", &crowd), dvec2(14., 0.));
}

#[test]
fn a_side_a_gap_and_points_shape_the_way() {
    let street = |component: &str| {
        let lab = lone_trip(30.0, 0.0, component).agents(&[(-5.0, 0.0)]).wall(&rectangle((0., 2.), (25., 3.)));
        walks(&lab.wall(&rectangle((0., -3.), (25., -2.))), 60.0).remove(0)
    };
    let halfway = |component: &str| street(component).into_iter().find(|at| at.x > 15.0).unwrap().y;
    assert!(halfway(ROUTE).abs() < 0.1);
    assert!(halfway("type='route' side='0.9'") < -1.1 && halfway("type='route' side='-0.9'") > 1.1);
    let points = "type='route'><Point x='12' y='8'/><Point x='20' y='8'/></VelComponent>";
    assert!(halfway(&format!("{points}<VelComponent type='zero' weight='0'")) > 3.0);
    let nearest = |gap: f64| {
        let lab = lone_trip(5.0, 0.0, &format!("type='route' wall_gap='{gap}'")).agents(&[(-5.0, 0.0)]);
        walks(&lab.fence(&[(0., -9.), (0., 1.)]), 20.0)[0].iter().map(|at| at.distance(DVec2::Y)).fold(9.0, f64::min)
    };
    assert!(
        (nearest(0.0) - 0.2).abs() < 0.05 && (nearest(1.0) - 1.2).abs() < 0.15,
        "{} {}",
        nearest(0.0),
        nearest(1.0)
    );
}

#[test]
fn a_travelling_goal_and_one_far_outside_the_walls_are_reached() {
    let wall = rectangle((-1., -4.), (1., 4.));
    let mut chase = lone_trip(0.0, 0.0, ROUTE).agents(&[(-3.0, 0.0)]).wall(&wall);
    let path =
        "type='path' shape='point' speed='0.5' id='0' x='0' y='0'><Point x='3' y='8'/><Point x='3' y='-30'/></Goal>";
    chase.behavior = chase.behavior.replace("type='point' id='0' x='0' y='0'/>", path);
    walks(&chase, 20.0);
    let mut far = swap_sides().agents(&[(-60.0, 0.0)]).wall(&rectangle((-58., -4.), (-57., 4.)));
    far.behavior = far.behavior.replace("type='goal'", ROUTE);
    walks(&far, 100.0);
}

#[test]
fn only_the_walls_of_an_agents_classes_are_in_its_way() {
    let fence = "<ObstacleSet type='explicit' class='2'><Obstacle><Vertex p_x='0' p_y='-9'/><Vertex p_x='0' p_y='9'/></Obstacle></ObstacleSet>";
    let lab = passage([4., -1., 5., 1.], ROUTE)
        .scene(fence)
        .agents_in("A", "obstacleSet='1'", &[(-3., 0.5)])
        .agents(&[(-3., -0.5)]);
    let widest = |walk: &Vec<DVec2>| walk.iter().map(|at| at.y.abs()).fold(0.0, f64::max) > 9.0;
    assert_eq!(walks(&lab, 30.0).iter().map(widest).collect::<Vec<_>>(), [false, true]);
}

const STOREYS: &str = "<Layer name='up' height='3'><Vertex p_x='-8' p_y='-5'/><Vertex p_x='8' p_y='-5'/>
    <Vertex p_x='8' p_y='5'/><Vertex p_x='-8' p_y='5'/></Layer>";

#[test]
fn stairs_of_any_shape_lead_to_a_goal_overhead() {
    for stairs in
        ["from_x='14' from_y='1' to_x='8' to_y='1' width='2'", "from_x='2' from_y='-2' to_x='4' to_y='-1' width='5'"]
    {
        for component in FINDERS {
            let mut lab = lone_trip(-3.0, 0.0, component).scene(STOREYS).scene(&format!("<Stairs to='up' {stairs}/>"));
            lab.behavior = lab.behavior.replace("type='point'", "type='point' layer='up'");
            let mut crowd = lab.agents(&[(-3.0, 0.0)]).load();
            let mut height = 0.0;
            let rises_evenly =
                |crowd: &Crowd| assert!((std::mem::replace(&mut height, crowd.agent(0).height()) - height).abs() < 0.3);
            assert!(crowd.finishes_within(40.0, rises_evenly), "{component}, {stairs}: {:?}", crowd.stuck());
            assert_eq!(height, 3.0);
        }
    }
}

#[test]
fn a_wall_and_a_crowd_on_one_layer_change_nothing_on_the_other() {
    for (own, other) in [("ground", "up"), ("up", "ground")] {
        let walk = |extra: &str| {
            let group = |layer, y| {
                format!(
                "<AgentGroup layer='{layer}'><ProfileSelector type='const' name='p'/><StateSelector type='const' name='A'/>
                <Generator type='explicit'><Agent p_x='-5' p_y='{y}'/></Generator></AgentGroup>"
            )
            };
            let mut lab = swap_sides().scene(STOREYS).scene("<AgentProfile name='p'/>").scene(&group(own, 0.0));
            lab.behavior = lab.behavior.replace("type='goal'", ROUTE);
            let events = "<EventSystem><Effect type='add_obstacles' name='e' obstacle_set='w'/>
                <Event><Trigger type='time' at='1'/><Response effect='e'/></Event></EventSystem>";
            if !extra.is_empty() {
                lab.behavior += events;
                lab = lab.scene(&group(other, 0.1)).scene(extra);
            }
            walks(&lab, 20.0)
        };
        let wall = format!(
            "<ObstacleSet type='explicit' layer='{other}' name='w' present='0'><Obstacle>
            <Vertex p_x='0' p_y='-3'/><Vertex p_x='0' p_y='3'/></Obstacle></ObstacleSet>"
        );
        let alone = walk("");
        let together = walk(&wall);
        assert_eq!(alone[0], together[0][..alone[0].len()]);
        assert!(together[1].iter().any(|at| at.y.abs() > 3.0));
    }
}

#[test]
fn faulty_layers_are_named() {
    for (scene, message) in [
        ("<Layer name='x'/>", "has no area"),
        ("<Stairs to='upp' from_x='14' from_y='0' to_x='8' to_y='0' width='2'/>", "did you mean \"up\""),
        ("<Stairs to='up' from_x='14' from_y='0' to_x='9' to_y='0' width='2'/>", "do not reach the layer \"up\""),
        (&"<Stairs to='up' from_x='14' from_y='0' to_x='8' to_y='0' width='2'/>".repeat(2), "overlap others"),
        (
            "<Layer name='ground'><Vertex p_x='1' p_y='1'/><Vertex p_x='2' p_y='1'/><Vertex p_x='1' p_y='2'/></Layer>",
            "starts outside",
        ),
    ] {
        let (crowd, messages) = lone_trip(1.0, 0.0, ROUTE).agents(&[(0., 0.)]).scene(STOREYS).scene(scene).try_load();
        assert!(crowd.is_none() && messages.contains(message), "{messages}");
    }
}

#[test]
fn strokes_sketches_and_recordings_lead_the_long_way_round() {
    let way = [(-5.0, 0.0), (-1.5, 4.0), (1.5, 4.0), (5.0, 0.0)];
    let plain = lone_trip(5.0, 0.0, FINDERS[2]).agents(&[(-5.0, 0.0)]).wall(&rectangle((-1., -1.), (1., 3.)));
    let goes_north = |crowd: &mut Crowd| {
        let mut north = false;
        assert!(crowd.finishes_within(20.0, |crowd| north |= crowd.at(0).y > 3.0));
        north
    };
    let points: String = way.iter().map(|(x, y)| format!("<Point x='{x}' y='{y}'/>")).collect();
    let legs = way
        .windows(2)
        .flat_map(|pair| (0..50).map(|step| DVec2::from(pair[0]).lerp(pair[1].into(), f64::from(step) / 50.0)));
    let rows: String =
        legs.zip(0..).map(|(at, frame)| format!("1 {frame} {} {}\n", at.x * 100.0, at.y * 100.0)).collect();
    let guided = |xml: &str| plain.clone().file("walk.txt", rows.clone()).scene(xml);
    assert!(!goes_north(&mut plain.load()));
    assert!(goes_north(&mut guided(&format!("<Guidance><Stroke>{points}</Stroke></Guidance>")).load()));
    assert!(!goes_north(&mut guided(&format!("<Guidance name='others'><Stroke>{points}</Stroke></Guidance>")).load()));
    assert!(goes_north(&mut guided("<Guidance><Recording file_name='walk.txt' unit='cm'/></Guidance>").load()));
    assert!(guided("<Guidance><Recording file_name='walk.txt'/></Guidance>").try_load().1.contains("names no unit"));
    let mut sketched = plain.after(0.2);
    sketched.apply(&Command::Sketch(vec![way.map(DVec2::from).to_vec()])).unwrap();
    assert!(goes_north(&mut sketched));
}

#[test]
fn someone_beside_a_jamb_is_never_sent_into_it() {
    let jamb = Segment::new(dvec2(0.0, -3.0), DVec2::ZERO);
    for start in [0.02, 0.05, 0.1, 0.15, 0.2, 0.3] {
        let mut crowd = lone_trip(6.0, 0.7, ROUTE)
            .model("walker")
            .agents(&[(-0.19, -start)])
            .wall(&[(0.0, -3.0), (0.0, 0.0), (5.0, 0.0)])
            .wall(&[(0.0, 4.0), (0.0, 1.4), (5.0, 1.4)])
            .load();
        let arrived = crowd.finishes_within(8.0, |crowd| {
            let ahead = Segment::new(crowd.at(0), crowd.at(0) + crowd.preferred(0).normalize_or_zero());
            assert!(!ahead.crosses(jamb), "from {start} m beside the corner: {ahead:?}");
        });
        assert!(arrived, "from {start} m beside the corner");
    }
}

#[test]
fn anyone_alone_turns_through_a_gap_in_a_thin_wall_without_a_detour() {
    for case in 0..300 {
        let mut draws = Stream::new(7, 0).draws(case, 0);
        let mut one_of = |values: &[f64]| values[draws.below(values.len())];
        let radius = one_of(&[0.1, 0.12, 0.15, 0.2, 0.3]);
        let speed = one_of(&[0.3, 0.5, 0.8, 1.34]);
        let step = one_of(&[0.1, 0.05]);
        let width = 2.0 * radius + one_of(&[0.1, 0.3, 0.6]);
        let start = dvec2(one_of(&[-3.0, -1.0, 2.0]), -radius - one_of(&[0.02, 0.5, 2.0]));
        let goal = dvec2(one_of(&[-12.0, -4.0, 4.0]), radius + one_of(&[0.05, 0.2, 0.6]));
        let mut crowd = lone_trip(goal.x, goal.y, &format!("{ROUTE} wall_gap='{}'", one_of(&[0.0, 0.2])))
            .model(["orca", "walker"][case as usize % 2])
            .scene(&format!("<Common time_step='{step}'/>"))
            .agents_in("A", &format!("r='{radius}' pref_speed='{speed}'"), &[start.into()])
            .fence(&[(-20.0, 0.0), (0.0, 0.0)])
            .fence(&[(width, 0.0), (20.0, 0.0)])
            .load();
        let middle = dvec2(width / 2.0, 0.0);
        let seconds = (start.distance(middle) + middle.distance(goal) + 2.0 * radius) / speed;
        assert!(crowd.finishes_within(seconds + 2.0, |_| {}), "case {case}: at {}", crowd.at(0));
    }
}

#[test]
fn a_wide_goal_in_plain_sight_is_walked_to_directly() {
    let cases = [
        // A solid stands beside the start, divides the goal, or covers its middle.
        ((73.69, 29.62), [(51.68, 34.38), (70.27, 35.26)], [(74.5, 30.615), (75.08, 31.305)], 5.9),
        ((16.0, 15.0), [(0.0, 11.0), (27.0, 12.5)], [(15.0, -20.0), (15.2, 40.0)], 2.5),
        ((12.0, 24.0), [(7.0, 16.0), (10.0, 32.0)], [(6.0, 22.0), (11.0, 26.0)], 3.8),
    ];
    for (start, [low, high], [from, to], metres) in cases {
        for (finder, selector) in
            [ROUTE, "type='nav_mesh'"].into_iter().flat_map(|it| [(it, "nearest"), (it, "nearest_route")])
        {
            let mut crowd = lab(&format!(
                "<GoalSet id='0'><Goal type='AABB' id='0' {}/></GoalSet>
                <State name='A'><GoalSelector type='{selector}' goal_set='0'/><VelComponent {finder}/></State>{LEAVE}",
                spanning(low, high)
            ))
            .agents(&[start])
            .wall(&rectangle(from, to))
            .load();
            assert!(crowd.finishes_within(metres / 1.3 + 1.0, |_| {}), "{finder} from {start:?}: at {}", crowd.at(0));
        }
    }
}

#[test]
fn small_people_turn_back_round_the_jamb_of_a_thin_wall_without_delay() {
    for (radius, seed) in [0.1, 0.12, 0.14, 0.15].into_iter().zip(1..) {
        let people = format!("<Generator type='fill' count='30' {}/>", spanning((-5.0, -3.0), (-1.0, 3.0)));
        let mut crowd = way_out(&spanning((0.5, 5.0), (1.5, 6.0)), "")
            .group(&format!("<Common r='{radius}'/>"), "A", &people)
            .fence(&[(0.0, 0.45), (0.0, 7.0), (-6.0, 7.0), (-6.0, -4.0), (0.0, -4.0), (0.0, -0.45)])
            .seed(seed)
            .load();
        assert!(crowd.finishes_within(32.0, |_| {}), "radius {radius}: {:?}", crowd.stuck());
    }
}
