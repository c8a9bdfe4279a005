//! These tests put single models in the situations in which their published forms are weakest.

use super::{Lab, SWAP_SIDES, block, lab, lone_trip, spanning, way_out};

/// Two crowds of this size meet in a corridor 4 m wide, and are removed at its ends.
fn counterflow(model: &'static str, count: u32) -> Lab {
    let behavior = "<State name='A'><VelComponent type='const_dir' x='1' y='0'/></State>
        <State name='West'><VelComponent type='const_dir' x='-1' y='0'/></State><State name='Out' remove='1'/>
        <Transition from='A,West' to='Out'>
        <Condition type='AABB' min_x='-11' max_x='11' min_y='-9' max_y='9' inside='0'/></Transition>";
    let corridor = lab(behavior).model(model).fence(&[(-12., -2.), (12., -2.)]).fence(&[(-12., 2.), (12., 2.)]);
    if count == 1 {
        return corridor.agents_in("A", "", &[(-4., 0.)]).agents_in("West", "", &[(4., 0.03)]);
    }
    let westwards = format!("<Generator type='fill' count='{count}' {}/>", spanning((1., -2.), (10., 2.)));
    corridor.filled(count, (-10., -2.), (-1., 2.)).group("", "West", &westwards)
}

#[test]
fn two_who_meet_head_on_pass_each_other() {
    for model in ["vision", "anticipation", "gcf"] {
        assert!(counterflow(model, 1).load().finishes_within(16.0, |_| {}), "{model}");
    }
}

#[test]
fn centrifugal_forces_let_a_mild_counterflow_through() {
    assert!(counterflow("gcf", 30).load().finishes_within(90.0, |_| {}));
}

#[test]
fn hard_contact_throws_nobody_about_at_a_door() {
    for model in ["karamouzas", "zanlungo"] {
        let room = way_out(&spanning((2., -2.), (3., 2.)), "").model(model).filled(40, (-6., -3.), (-1., 3.));
        let mut crowd = room.fence(&[(0., 0.5), (0., 5.), (-9., 5.), (-9., -5.), (0., -5.), (0., -0.5)]).load();
        let mut walked = 0.0;
        assert!(crowd.finishes_within(90.0, |crowd| {
            walked += crowd.world.agents.motion.iter().map(|it| 0.1 * it.velocity.length()).sum::<f32>();
        }));
        // The straight way is about 6 m long.
        assert!(walked / 40.0 < 11.0, "{model}: {} m each", walked / 40.0);
    }
}

#[test]
fn people_who_stand_close_no_gap_that_is_wide_enough() {
    let between = lone_trip(3., 0., "type='goal'").model("collision_free").agents_in("A", "", &[(-3., 0.)]);
    let row = between.agents_in("B", "", &block((0., -4.5), [1, 10], 1.0));
    assert!(row.load().finishes_within(8.0, |_| {}));
}

#[test]
fn nobody_circles_a_point_on_which_another_has_finished() {
    let taken = lone_trip(0., 0., "type='goal'").model("collision_free").agents_in("A", "", &[(-2., 0.)]);
    let mut crowd = taken.agents_in("B", "", &[(0., 0.)]).after(5.0);
    let place = crowd.at(0);
    assert!(crowd.run(30.0).at(0).distance(place) < 0.1);
}

#[test]
fn least_effort_costs_less_than_orca_where_paths_cross() {
    // People leave on arrival, since those who stay can block another's goal for good.
    let behavior = &format!(
        "{SWAP_SIDES}<State name='B' remove='1'/>
        <Transition from='A' to='B'><Condition type='goal_reached' distance='0.2'/></Transition>"
    );
    let effort = |model, seed| {
        let mut crowd = lab(behavior).model(model).filled(100, (-10., -10.), (10., 10.)).seed(seed).load();
        let mut effort = 0.0;
        assert!(crowd.finishes_within(120.0, |crowd| {
            let speeds = crowd.slots_by_id().map(|slot| crowd.world.agent(slot).motion().velocity.as_dvec2().length());
            effort += speeds.map(throng_core::frame::walking_power).sum::<f64>();
        }));
        effort
    };
    // The ratio of one pair of runs varies by about 5%.
    let [least, plain] = ["ple", "orca"].map(|model| (1..=6).map(|seed| effort(model, seed)).sum::<f64>());
    assert!(least < 0.98 * plain, "{least} against {plain}");
}
