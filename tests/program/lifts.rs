//! Lifts: their times, their control, their capacity and their failure.

use crate::assert_near;
use crate::evacuation::{cleared, scene};

const EXIT: &str = "<Exit from_x='4' from_y='8' to_x='6' to_y='8'/>";
const FLOOR: &str = "min_x='0' min_y='0' max_x='10' max_y='8'";

fn building(storeys: u32, height: f64, lift: &str) -> String {
    format!(
        "<Storeys count='{storeys}' height='{height}' {FLOOR}/>{EXIT}
        <Lift name='A' from_x='4' from_y='0' to_x='2' to_y='0' depth='2' speed='2.5' {lift}/>"
    )
}

fn people(count: u32, layer: &str, more: &str) -> String {
    format!("<People count='{count}' layer='{layer}' {FLOOR} {more}/>")
}

#[test]
fn a_car_for_twelve_has_sixty_down_in_the_calculated_time_under_any_model_and_time_step() {
    let desk = scene(&(building(2, 35.0, "capacity='12'") + &people(60, "F1", "")));
    for options in ["", "--model orca", "--dt 0.05", "--dt 0.5"] {
        let summary = cleared(&desk, &format!("--duration 500 {options}"));
        // The last person steps out at 366 s, and has 8 m to walk.
        assert_near(&summary["clearance_time"], 366.0 + 6.5, 3.0);
        assert_eq!([&summary["lifts"]["A"]["most_aboard"], &summary["lifts"]["A"]["flights"]], [12, 10], "{options}");
    }
}

#[test]
fn floor_space_limits_the_load() {
    let summary = cleared(&scene(&(building(2, 3.5, "") + &people(9, "F1", "population='wheelchair'"))), "");
    assert_eq!(summary["lifts"]["A"]["most_aboard"], 4);
}

/// Returns the floors in the order in which their people got out.
fn order_out(lift: &str, layers: &[&str]) -> Vec<String> {
    let listed: String = layers
        .iter()
        .map(|layer| format!("<People layer='{layer}' pref_speed='1.3'><Agent p_x='3' p_y='1'/></People>"))
        .collect();
    let desk = scene(&(building(6, 3.5, lift) + &listed));
    cleared(&desk, "--journeys j.csv");
    desk.rows("j.csv").iter().map(|row| row.0["origin"].clone()).collect()
}

#[test]
fn collective_control_gathers_on_the_way_down_and_an_evacuation_shuttles_in_its_order() {
    let layers = ["F2", "F5", "F3"];
    // The last in is the first out.
    assert_eq!(order_out("", &layers), ["F2", "F3", "F5"]);
    assert_eq!(order_out("capacity='1'", &layers), ["F5", "F3", "F2"]);
    assert_eq!(order_out("evacuate_at='0'", &layers), ["F5", "F3", "F2"]);
    assert_eq!(order_out("evacuate_at='0' priority='F2'", &layers), ["F2", "F5", "F3"]);
}

#[test]
fn people_ride_up_as_well_as_down() {
    let places = "<Place name='top' layer='F3' min_x='7' min_y='5' max_x='10' max_y='8'/>";
    let summary = cleared(
        &scene(&(building(4, 3.5, "capacity='6'") + places + &people(8, "ground", "to='top'") + &people(8, "F2", ""))),
        "",
    );
    assert_eq!(summary["lifts"]["A"]["carried"], 16);
}

#[test]
fn a_bank_shares_the_work_and_goes_on_when_one_car_fails() {
    let time = |second: &str| {
        let second = format!(
            "<Lift name='B' bank='b' from_x='8' from_y='0' to_x='6' to_y='0' depth='2' speed='2.5' capacity='8' {second}/>"
        );
        let summary =
            cleared(&scene(&(building(2, 14.0, "capacity='8' bank='b'") + &second + &people(32, "F1", ""))), "");
        (summary["clearance_time"].as_f64().unwrap(), summary["lifts"]["B"]["carried"].as_u64().unwrap())
    };
    let [both, one] = ["", "fail_at='4'"].map(time);
    assert!(both.1 == 16 && one.1 == 0 && both.0 < 0.6 * one.0, "{both:?} against {one:?}");
}

#[test]
fn routes_weigh_the_wait_against_the_stairs() {
    let carried = |storeys: u32, count: u32| {
        let stairs = "<StairCore name='s' x='10' y='4' width='1.2'/>";
        let summary = cleared(
            &scene(
                &(building(storeys, 3.5, "capacity='8'") + stairs + &people(count, &format!("F{}", storeys - 1), "")),
            ),
            "--duration 600",
        );
        summary["lifts"]["A"]["carried"].as_u64().unwrap()
    };
    assert_eq!([carried(2, 1), carried(9, 4)], [0, 4]);
    assert!((8..=40).contains(&carried(9, 60)));
}

#[test]
fn a_failure_traps_the_riders_and_sends_the_rest_down_the_stairs() {
    let stairs = "<StairCore name='s' x='10' y='4' width='1.2'/>";
    let desk = scene(&(building(6, 3.5, "capacity='4' fail_at='24'") + stairs + &people(12, "F5", "lifts='prefer'")));
    let summary = desk.json("run scene.xml --threads 1");
    assert_eq!([&summary["finished"], &summary["lifts"]["A"]["trapped"]], [8, 4], "{summary}");
    assert_eq!(summary["remaining_reasons"][0]["reason"], "it is trapped in a lift that has failed");
}

#[test]
fn a_wrongly_placed_lift_is_refused_with_the_cause() {
    let sound = building(2, 3.5, "") + &people(1, "F1", "");
    for (old, new, words) in [
        ("from_x='4' from_y='0' to_x='2'", "from_x='2' from_y='0' to_x='4'", "does not open onto"),
        ("depth='2'", "layers='F1'", "at least two layers"),
        ("depth='2'", "width='1'", "narrower than its door"),
        ("depth='2'", "layers='ground,F7'", "no layer is named \"F7\""),
    ] {
        scene(&sound.replace(old, new)).fails("check scene.xml", 1, words);
    }
}

#[test]
fn routes_count_only_on_the_rides_that_an_evacuation_makes() {
    let stairs = "<StairCore name='s' x='10' y='4' width='1.2'/>";
    let wheelchair = people(1, "F5", "population='wheelchair'");
    let assistant = people(1, "ground", "assists='wheelchair'");
    let summary = cleared(&scene(&(building(6, 3.5, "evacuate_at='0'") + stairs + &wheelchair + &assistant)), "");
    assert_eq!(summary["lifts"]["A"]["carried"], 2);

    let refuge = "<Refuge name='R' layer='F5' min_x='1' min_y='5' max_x='3' max_y='7'/>";
    let desk = scene(&(building(6, 3.5, "evacuate_at='0' home='F1'") + stairs + refuge + &wheelchair));
    assert_eq!(desk.json("run scene.xml -d 60")["remaining"]["At refuge R"], 1);
}

#[test]
fn a_wheelchair_takes_no_car_or_door_that_is_too_small() {
    let sound = building(2, 3.5, "") + &people(1, "F1", "population='wheelchair'");
    for (old, new) in
        [("to_x='2' to_y='0' depth='2'", "to_x='3' to_y='0' depth='1'"), ("to_x='2'", "to_x='3.3' width='2'")]
    {
        assert_eq!(scene(&sound.replace(old, new)).json("run scene.xml -d 60")["lifts"]["A"]["carried"], 0, "{new}");
    }
}
