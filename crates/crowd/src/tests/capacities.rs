//! These tests hold design capacities and stair speeds to figures worked out by hand.

use super::*;

/// A room west of x = 0, whose people leave by a goal of these attributes.
fn crowded_room(people: u32, goal: &str) -> Lab {
    let goal = format!("{goal} {}", spanning((11., -3.), (12., 3.)));
    way_out(&goal, "").filled(people, (-7.5, -3.5), (-1., 3.5))
}

/// Its east wall has a gap of this width.
fn walled(lab: Lab, gap: f64) -> Lab {
    lab.fence(&[(0., gap / 2.0), (0., 4.), (-8., 4.), (-8., -4.), (0., -4.), (0., -gap / 2.0)])
}

fn door(width: f64, more: &str) -> Lab {
    let half = width / 2.0;
    walled(crowded_room((60.0 * width) as u32, ""), width)
        .scene(&format!("<Door from_x='0' from_y='-{half}' to_x='0' to_y='{half}' {more}/>"))
}

/// The flight runs from x = 0 to x = 8.
fn flight(people: u32, tag: &str, rise: f64, more: &str) -> Lab {
    let outline = |left, right| listed("Vertex", &rectangle((left, -4.), (right, 4.)));
    crowded_room(people, "layer='other'").scene(&format!(
        "<Layer name='ground'>{}</Layer><Layer name='other' height='{rise}'>{}</Layer>
        <{tag} from_x='0' from_y='0' to='other' to_x='8' to_y='0' {more}/>",
        outline(-8., 0.),
        outline(8., 13.)
    ))
}

/// Persons a second who get a metre past x = 0, without the first and the last ten.
fn flow(lab: &Lab) -> f64 {
    let mut times = Vec::new();
    assert!(lab.load().finishes_within(400.0, |crowd| {
        let past = crowd.agent_counts().removed + crowd.world.everyone().filter(|it| it.position().x > 1.0).count();
        times.resize(past.max(times.len()), crowd.time());
    }));
    let steady = &times[10..times.len() - 10];
    (steady.len() - 1) as f64 / (steady[steady.len() - 1] - steady[0])
}

#[track_caller]
fn assert_flow(lab: &Lab, wanted: f64) {
    let found = flow(lab);
    assert!((found / wanted - 1.0).abs() < 0.06, "{found} is not {wanted}");
}

#[test]
fn a_door_passes_its_design_flow_at_any_time_step() {
    for (width, wanted) in [(0.8, 0.65), (1.0, 0.91), (1.8, 1.95)] {
        for step in [0.05, 0.1, 0.5] {
            assert_flow(&door(width, "").scene(&format!("<Common time_step='{step}'/>")), wanted);
        }
    }
    assert_flow(&door(1.0, "").model("helbing"), 0.91);
    // ORCA wedges people at the jambs, so it delivers about four fifths of the capacity, as docs/arrivals.md says.
    let orca = flow(&door(1.0, "").model("orca"));
    assert!((0.6..0.92).contains(&orca), "{orca}");
}

#[test]
fn a_door_that_overlaps_its_walls_has_the_capacity_of_the_gap() {
    assert_flow(&walled(crowded_room(60, ""), 1.0).scene("<Door from_x='0' from_y='-3' to_x='0' to_y='2'/>"), 0.91);
}

#[test]
fn a_limit_outranks_the_design_flow_and_free_flows_and_plain_gaps_have_none() {
    assert_flow(&door(1.0, "flow_limit='1.4'"), 1.4);
    assert_flow(&door(1.0, "flow_limit='0.5'").free(), 0.5);
    let plain = flow(&walled(crowded_room(60, ""), 1.0));
    assert!(plain > 1.4, "{plain}");
    assert_flow(&door(1.0, "").free(), plain);
}

#[test]
fn each_gate_passes_25_a_minute() {
    for gates in [1, 3] {
        let line = format!("<GateLine from_x='0' from_y='-4' to_x='0' to_y='4' gates='{gates}'/>");
        let room = crowded_room(70, "").fence(&[(0., 4.), (-8., 4.), (-8., -4.), (0., -4.)]);
        assert_flow(&room.scene(&line), f64::from(gates) * 25.0 / 60.0);
    }
}

#[test]
fn stairs_and_escalators_pass_their_design_flows_both_up_and_down() {
    // Risers of 7 inches and treads of 11 pass 1.01 persons a second for each metre of effective width.
    for rise in [8.0 * 7.0 / 11.0, -8.0 * 7.0 / 11.0] {
        assert_flow(&flight(80, "Stairs", rise, "width='1.2'"), 0.91);
        assert_flow(&flight(120, "Stairs", rise, "width='2'"), 1.72);
        // At its design flow the steps would carry 4 persons/m², and `walker` boards a little less densely than that.
        let escalator = flow(&flight(120, "Escalator", rise, "width='1'")) / (100.0 / 60.0);
        assert!((0.88..=1.01).contains(&escalator), "{escalator}");
    }
}

#[test]
fn stairs_slow_each_person_in_proportion_to_their_own_pace() {
    // Fruin's steeper stair, on which someone who walks at 1.34 m/s makes 0.50 m/s of level way up, and 0.65 down.
    let rise = 8.0 * 178.0 / 286.0;
    for (rise, pref_speed, level_speed) in [(rise, 1.34, 0.50), (-rise, 1.34, 0.65), (rise, 0.67, 0.25)] {
        let lab =
            flight(0, "Stairs", rise, "width='2'").agents_in("A", &format!("pref_speed='{pref_speed}'"), &[(-2., 0.)]);
        let mut seconds = 0.0;
        assert!(lab.load().finishes_within(60.0, |crowd| {
            seconds += 0.1 * crowd.world.everyone().filter(|it| (1.0..7.0).contains(&it.position().x)).count() as f64;
        }));
        assert!((6.0 / seconds / level_speed - 1.0).abs() < 0.03, "{seconds} s at {pref_speed} m/s, rising {rise} m");
    }
}

#[test]
fn someone_who_comes_straight_back_is_served_and_counted_again() {
    let behavior =
        "<GoalSet id='0'><Goal type='point' id='0' x='1' y='0'/><Goal type='point' id='1' x='-2' y='0'/></GoalSet>
        <State name='A'><GoalSelector type='explicit' goal_set='0' goal='0'/><VelComponent type='route'/></State>
        <State name='R'><GoalSelector type='explicit' goal_set='0' goal='1'/><VelComponent type='route'/></State>
        <State name='B' final='1'/>
        <Transition from='A' to='R'><Condition type='goal_reached' distance='0.2'/></Transition>
        <Transition from='R' to='B'><Condition type='goal_reached' distance='0.2'/></Transition>";
    let served = "<Door from_x='0' from_y='-0.5' to_x='0' to_y='0.5' service_dist='c' service_value='6'/>";
    let mut crowd = walled(lab(behavior).model("walker").agents_in("A", "", &[(-2., 0.)]), 1.0).scene(served).load();
    assert!(crowd.finishes_within(30.0, |_| {}) && crowd.time() > 15.0, "{}", crowd.time());
    assert_eq!(crowd.world.door_counts[0], 2);
}
