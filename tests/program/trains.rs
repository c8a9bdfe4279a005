//! Trains: their dwell, their capacity, and the order at their doors.

use crate::assert_near;
use crate::evacuation::{cleared, scene};

const WAITING: &str = "min_x='1' min_y='2' max_x='29' max_y='6' to='T'";

fn platform(train: &str, people: &str) -> crate::Desk {
    scene(&format!(
        "<Storeys count='1' min_x='0' min_y='0' max_x='30' max_y='8'/><Exit from_x='0' from_y='8' to_x='30' to_y='8'/>
        <Train name='T' from_x='30' from_y='0' to_x='0' to_y='0' {train}/>{people}"
    ))
}

#[test]
fn the_busiest_door_sets_the_dwell() {
    for (doors, seconds) in [(2, 25.0), (5, 10.0)] {
        let desk = platform(&format!("doors='{doors}' at='10' alighting_flow='1'"), "<People from='T' count='50'/>");
        assert_near(&cleared(&desk, "")["trains"]["T 1"]["dwell"], 15.0 + seconds, 0.3);
    }
    let desk = platform("doors='1' at='40'", &format!("<People from='T' count='20'/><People count='15' {WAITING}/>"));
    for options in ["", "--dt 0.04", "--model orca"] {
        assert_near(&cleared(&desk, options)["trains"]["T 1"]["dwell"], 48.2, 1.5);
    }
}

#[test]
fn a_full_train_leaves_people_for_the_next_and_takes_its_own_away() {
    let desk = platform(
        "doors='3' at='30, 120' capacity='100' load='80'",
        &format!("<People from='T' count='9'/><People count='50' {WAITING}/>"),
    );
    let summary = desk.json("run scene.xml --threads 1 -o tracks.csv");
    let figures = ["T 1", "T 2"]
        .map(|call| ["alighted", "boarded", "left_behind"].map(|key| summary["trains"][call][key].as_u64().unwrap()));
    assert_eq!(figures, [[9, 20, 30], [9, 20, 10]]);
    assert_eq!([&summary["finished"], &summary["remaining_reasons"][0]["count"]], [58, 10]);
    assert_eq!(summary["remaining_reasons"][0]["reason"], "the last train has left without it");
    let is_there = |call: &str, time: f64| {
        let [arrival, dwell] = ["arrival", "dwell"].map(|key| summary["trains"][call][key].as_f64().unwrap());
        (arrival..arrival + dwell).contains(&time)
    };
    let mut beyond_the_edge = desk.rows("tracks.csv").into_iter().filter(|row| row.number("y") < 0.0);
    assert!(beyond_the_edge.all(|row| is_there("T 1", row.number("time")) || is_there("T 2", row.number("time"))));
    assert!(
        summary["trains"]["T 1"]["clearance_time"].as_f64().is_some_and(|time| (10.0..25.0).contains(&time)),
        "{summary}"
    );
}

#[test]
fn a_set_dwell_ends_boarding_and_a_party_is_not_split() {
    let summary = platform("doors='1' at='40' dwell='25'", &format!("<People count='30' {WAITING}/>"))
        .json("run scene.xml -d 80");
    assert_near(&summary["trains"]["T 1"]["dwell"], 25.0, 0.11);
    assert_near(&summary["trains"]["T 1"]["boarded"], 9.5, 0.5);
    let summary =
        platform("doors='2' at='60' capacity='10'", &format!("<People count='16' party_size='4' {WAITING}/>"))
            .json("run scene.xml -d 120");
    assert_eq!(summary["trains"]["T 1"]["boarded"], 8);
}

#[test]
fn a_set_dwell_parts_no_party() {
    let desk = platform("doors='1' at='60, 150' dwell='21'", &format!("<People count='8' party_size='4' {WAITING}/>"));
    assert_eq!(cleared(&desk, "")["trains"]["T 1"]["boarded"].as_u64().unwrap() % 4, 0);
}

#[test]
fn services_that_share_an_edge_take_turns() {
    let second =
        "<Train name='U' from_x='30' from_y='0' to_x='0' to_y='0' doors='2' at='12'/><People from='U' count='2'/>";
    let summary = cleared(&platform("doors='2' at='10' dwell='30'", second), "");
    assert_near(&summary["trains"]["U 1"]["arrival"], 10.0 + 30.0 + 20.0, 0.3);
}
