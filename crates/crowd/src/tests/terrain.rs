//! These tests cover slopes and surfaces.

use super::*;

const ROUTE: &str = "type='route'";

fn sloping(lab: Lab) -> Lab {
    Lab { slopes: Some(true), ..lab }
}

/// Returns the places of the first agent until everyone has arrived.
fn walk(lab: &Lab) -> Vec<DVec2> {
    let mut places = Vec::new();
    assert!(lab.load().finishes_within(120.0, |crowd| places.push(crowd.at(0))), "{:?}", places.last());
    places
}

fn surface(kind: &str, from: (f64, f64), to: (f64, f64)) -> String {
    format!("<Surface kind='{kind}' {}/>", spanning(from, to))
}

#[test]
fn a_slope_slows_people_by_toblers_function_once() {
    let ramp = "<Elevation type='ramp' from_x='-50' from_y='0' to_x='50' to_y='0' height='20'/>";
    let trip = |x, y| lone_trip(x, y, "type='goal'").scene(ramp).agents_in("A", "pref_speed='1'", &[(0.0, 0.0)]);
    let speed = |lab: Lab| lab.after(3.0).velocity(0).length();
    for (x, y, share) in [(40.0, 0.0, 0.4966), (-40.0, 0.0, 0.7047), (0.0, 40.0, 1.0)] {
        assert!((speed(sloping(trip(x, y))) - share).abs() < 1e-3, "towards {x}, {y}");
    }
    assert!((speed(trip(40.0, 0.0)) - 1.0).abs() < 1e-3);
    let mut modified = trip(40.0, 0.0);
    modified.behavior += "<VelModifier type='height_field'/>";
    assert_eq!(speed(sloping(modified.clone())), speed(modified));
}

#[test]
fn a_route_goes_round_a_peak_and_over_a_mound() {
    for (height, widest) in [(12.0, 3.5..8.0), (0.1, 0.0..0.2)] {
        let hill = format!("<Elevation type='bump' x='0' y='0' radius='5' height='{height}'/>");
        let places = walk(&sloping(lone_trip(10.0, 0.0, ROUTE).scene(&hill).agents(&[(-10.0, 0.1)])));
        let found = places.iter().map(|place| place.y.abs()).fold(0.0, f64::max);
        assert!(widest.contains(&found), "{found} m aside of a hill of {height} m");
    }
}

#[test]
fn a_road_is_crossed_at_the_angle_of_refraction() {
    let road = surface("road", (-30.0, -4.0), (30.0, 4.0));
    let places = walk(&lone_trip(15.0, 14.0, ROUTE).scene(&road).agents(&[(-15.0, -14.0)]));
    let step = |&[from, to]: &[DVec2; 2]| from.distance(to) * if from.midpoint(to).y.abs() < 4.0 { 3.0 } else { 1.0 };
    let cost: f64 = places.array_windows().map(step).sum();
    // By Snell's law the best way costs 59.1 m. The straight one costs 64.5 m.
    assert!(cost < 1.03 * 59.1, "{cost} m");
}

#[test]
fn a_crowd_keeps_off_a_lawn_on_each_side_of_a_door() {
    let lawn = |x: f64| format!("<Surface kind='grass' cost='5' {}/>", spanning((x - 4.0, -4.0), (x + 4.0, 4.0)));
    let door = "<Door from_x='0' from_y='-1' to_x='0' to_y='1'/>";
    let lab = way_out(&spanning((24.0, -2.0), (26.0, 2.0)), "").scene(&(lawn(-12.0) + &lawn(12.0) + door));
    let lab = lab.fence(&[(0.0, 1.0), (0.0, 30.0)]).fence(&[(0.0, -1.0), (0.0, -30.0)]);
    let mut crowd = lab.agents(&block((-26.0, -2.0), [5, 6], 0.7)).load();
    let mut depths = Vec::new();
    assert!(crowd.finishes_within(120.0, |crowd| {
        let depth = |at: DVec2| (4.0 - (at.x.abs() - 12.0).abs()).min(4.0 - at.y.abs());
        depths.extend(crowd.world.agents.motion.iter().map(|motion| depth(motion.position)));
    }));
    // A straight walk is on the lawns for over a quarter of its length.
    let share = depths.iter().filter(|&&depth| depth > 0.5).count() as f64 / depths.len() as f64;
    assert!(share < 0.03, "{share}");
}

#[test]
fn a_walker_keeps_to_a_crossing_over_which_a_wall_is_absent() {
    let ground = surface("road", (-4.0, -40.0), (4.0, 40.0)) + &surface("pavement", (-4.0, 5.0), (4.0, 8.0));
    let absent = "<ObstacleSet type='explicit' name='works' present='0'>
        <Obstacle closed='0'><Vertex p_x='0' p_y='3'/><Vertex p_x='0' p_y='20'/></Obstacle></ObstacleSet>";
    let places = walk(&lone_trip(15.0, 0.0, ROUTE).scene(&(ground + absent)).agents(&[(-15.0, 0.0)]));
    assert!(places.iter().all(|place| place.x.abs() > 3.5 || (5.0..8.0).contains(&place.y)), "{places:?}");
}
