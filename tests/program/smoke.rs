//! Smoke: its laws of speed, its dose, what it hides, and the margins that are reported.

use crate::assert_near;
use crate::evacuation::{NEAR_WEST, ROOM, cleared, counts, scene};

const EVERYWHERE: &str = "min_x='0' min_y='0' max_x='20' max_y='10'";

#[test]
fn smoke_slows_by_the_chosen_law_while_it_lasts() {
    let time = |smoke: &str| {
        let walker = "<People pref_speed='1.25' to='east'><Agent p_x='0.5' p_y='4.5'/></People>";
        cleared(&scene(&format!("{ROOM}{walker}<Smoke extinction='1' {EVERYWHERE} {smoke}/>")), "")["exits"]["east"]["last"].clone()
    };
    assert_near(&time(""), 19.5 / 1.149, 0.5);
    assert_near(&time("law='fridolf'"), 19.5 / 0.91, 0.5);
    assert_near(&time("law='fridolf' start='100'"), 19.5 / 1.25, 0.5);
}

#[test]
fn people_turn_from_smoke_that_they_see_unless_there_is_no_other_way() {
    let smoky = format!(
        "{ROOM}<People count='8' min_x='5' min_y='1' max_x='8' max_y='9'/><Smoke extinction='2' min_x='0' min_y='0' max_x='3' max_y='10'/>"
    );
    assert_eq!(counts(&cleared(&scene(&smoky), "")), [0, 8]);
    assert_eq!(counts(&cleared(&scene(&smoky.replace("extinction='2'", "extinction='0.2'")), "")), [8, 0]);
    assert_eq!(counts(&cleared(&scene(&smoky.replace("name=\"east\"", "name=\"east\" open=\"0\"")), "")), [8, 0]);
}

#[test]
fn smoke_hides_a_door_that_has_shut() {
    let nearest = |extinction: f64| {
        let room = ROOM.replace("name=\"west\"", "name=\"west\" close_at=\"1\"");
        let desk = scene(&format!(
            "{room}<People><Agent p_x='9' p_y='4.5'/></People><Smoke extinction='{extinction}' {EVERYWHERE}/>"
        ));
        cleared(&desk, "-o tracks.csv");
        desk.rows("tracks.csv").iter().map(|row| row.number("x")).fold(f64::MAX, f64::min)
    };
    let [clear, smoky] = [0.01, 1.0].map(nearest);
    assert!(clear > 7.0 && (1.5..3.1).contains(&smoky), "{clear} and {smoky}");
}

#[test]
fn a_dose_stops_people_and_the_report_gives_the_margin() {
    let desk = scene(&format!(
        "{ROOM}<People count='3' {NEAR_WEST}/><People count='2' {NEAR_WEST} premove_dist='c' premove_value='250'/>
        <Smoke co_ppm='5000' co2_percent='2' o2_percent='18' {EVERYWHERE}/>"
    ));
    let summary = desk.json("run scene.xml --report report.html --report report.csv");
    assert_eq!(
        [&summary["incapacitated"], &summary["finished"], &summary["smoke"]["ground"]["still_inside"]],
        [2, 3, 2]
    );
    assert_near(&summary["smoke"]["ground"]["untenable_at"], 0.3 * 208.7, 0.1);
    assert!(summary["smoke"]["ground"]["margin"].as_f64().unwrap() < -140.0, "{summary}");
    assert!(
        desk.text("report.html").contains("smoke has incapacitated it")
            && desk.text("report.csv").contains("Smoke by floor,ground,incapacitated,2")
    );

    // The smoke passes 0.3/m at 130 s, long after the run has ended.
    let desk = scene(&format!(
        "{ROOM}<People count='3' {NEAR_WEST}/><Smoke extinction='1' start='100' rise='100' {EVERYWHERE}/>"
    ));
    let summary = cleared(&desk, "");
    assert_near(&summary["smoke"]["ground"]["margin"], 130.0 - summary["clearance_time"].as_f64().unwrap(), 1.2);
    assert!(desk.succeeds("sweep scene.xml --seeds 2 -o study").contains("ground: margin, s"));
}

#[test]
fn a_zone_reaches_the_landings_of_its_storey() {
    let zones = ["ground", "F1"]
        .map(|layer| format!("<Smoke layer='{layer}' co_ppm='1000' min_x='-9' min_y='0' max_x='20' max_y='10'/>"));
    let desk = scene(&format!(
        "<Storeys count='2' {EVERYWHERE}/><StairCore name='s' x='0' y='5' angle='180'/><Exit from_x='2' from_y='0' to_x='3' to_y='0'/>
        <People count='1' layer='F1' {NEAR_WEST}/>{}",
        zones.concat()
    ));
    let summary = cleared(&desk, "");
    let dose = summary["clearance_time"].as_f64().unwrap() / 60.0 * 2.764e-5 * 1000f64.powf(1.036);
    assert_near(&summary["smoke"]["ground"]["highest_dose"], dose, 0.03 * dose);
}
