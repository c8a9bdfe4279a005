//! What people know of doors and exits, and how they learn it.

use crate::evacuation::{NEAR_WEST, ROOM, cleared, counts, scene};

/// A corridor 2 m wide runs from the exit `far` to a corner, and on for 12 m to the exit `near`, which shuts at 1 s.
fn corridor(door: &str, people: &str) -> crate::Desk {
    let corners = [(0, 0), (60, 0), (60, 2), (2, 2), (2, 14), (0, 14)]
        .map(|(x, y)| format!("<Vertex p_x='{x}' p_y='{y}'/>"))
        .concat();
    scene(&format!(
        "<Layer name='ground'>{corners}</Layer><Exit name='far' from_x='60' from_y='0' to_x='60' to_y='2'/>
        <Exit name='near' from_x='0' from_y='14' to_x='2' to_y='14' close_at='1' {door}/><People pref_speed='1.3'>{people}</People>"
    ))
}

/// Returns how far west each person went.
fn turning_points(desk: &crate::Desk, people: usize) -> Vec<f64> {
    cleared(desk, "-o tracks.csv");
    let rows = desk.rows("tracks.csv");
    (0..people)
        .map(|id| {
            rows.iter().filter(|row| row.number("id") == id as f64).map(|row| row.number("x")).fold(f64::MAX, f64::min)
        })
        .collect()
}

#[test]
fn people_turn_when_they_see_a_shut_door_or_are_told() {
    let pair = "<Agent p_x='8' p_y='1'/><Agent p_x='20' p_y='1'/>";
    let [first, second] = turning_points(&corridor("", pair), 2)[..] else { unreachable!() };
    assert!(
        first < 2.5 && (5.0..11.0).contains(&second),
        "the first sees it from {first}, and tells the second at {second}"
    );
    assert!(turning_points(&corridor("announce_after='0'", pair), 2)[0] > 6.0);
}

#[test]
fn a_door_at_a_slant_bars_both_of_its_sides() {
    let walls = "<Storeys count='1' min_x='0' min_y='0' max_x='20' max_y='3'/><Door from_x='8' from_y='0' to_x='12' to_y='3' open='0'/>";
    let exits = "<Exit name='west' from_x='0' from_y='1' to_x='0' to_y='2'/><Exit name='east' from_x='20' from_y='1' to_x='20' to_y='2'/>";
    let people =
        "<People><Agent p_x='11.2' p_y='2.75'/><Agent p_x='10.3' p_y='2.6'/><Agent p_x='8.9' p_y='0.25'/></People>";
    assert_eq!(counts(&cleared(&scene(&format!("{walls}{exits}{people}")), "")), [2, 1]);
}

#[test]
fn a_shut_door_wider_than_the_corridor_beside_it_leaves_that_open() {
    let wall = |from: u32, to: u32| {
        format!("<Obstacle><Vertex p_x='{from}' p_y='1.5'/><Vertex p_x='{to}' p_y='1.5'/></Obstacle>")
    };
    let walls = format!(
        "<Storeys count='1' min_x='0' min_y='0' max_x='20' max_y='12'/><ObstacleSet type='explicit'>{}{}</ObstacleSet>",
        wall(0, 6),
        wall(14, 20)
    );
    let rest = "<Door from_x='6' from_y='1.5' to_x='14' to_y='1.5' open='0'/><Exit from_x='20' from_y='0.2' to_x='20' to_y='1.2'/>";
    cleared(&scene(&format!("{walls}{rest}<People><Agent p_x='1' p_y='0.7'/></People>")), "");
}

#[test]
fn people_take_the_exits_that_they_know_or_see_or_are_pointed_to() {
    let taken =
        |people: &str, more: &str| counts(&cleared(&scene(&format!("{ROOM}<People count='10' {people}/>{more}")), ""));
    let middle = "min_x='7' min_y='1' max_x='9' max_y='9'";
    assert_eq!(taken(middle, ""), [10, 0]);
    assert_eq!(taken(&format!("{middle} known_exits='east'"), ""), [0, 10]);
    assert_eq!(taken(&format!("{middle} entrance='east'"), ""), [0, 10]);
    assert_eq!(taken(&format!("{middle} known_exits='east'"), "<Sign exit='west' x='10' y='9.9'/>"), [10, 0]);
    assert_eq!(taken(&format!("{middle} known_exits='east'"), "<Sign exit='west' x='10' y='9.9' share='0'/>"), [0, 10]);
    assert_eq!(taken("min_x='1' min_y='3' max_x='4' max_y='7' known_exits='east'", ""), [10, 0]);
    scene(&format!("{ROOM}<People count='1' {NEAR_WEST} known_exits='eats'/>")).fails(
        "check scene.xml",
        1,
        "no exit is named \"eats\"",
    );
}
