//! Who takes stairs, ramps, escalators and lifts, who waits at a refuge, and who is fetched.

use crate::evacuation::{cleared, scene};
use serde_json::Value;

/// A deck 1 m up, at x from 20 to 26, has a stair, a longer way by a ramp, and an exit at its foot.
fn deck(ramp_from: u32, people: &str) -> crate::Desk {
    let layer = |name: &str, height: u32, [west, east]: [u32; 2]| {
        let corners = [(west, 0), (east, 0), (east, 12), (west, 12)]
            .map(|(x, y)| format!("<Vertex p_x='{x}' p_y='{y}'/>"))
            .concat();
        format!("<Layer name='{name}' height='{height}'>{corners}</Layer>")
    };
    scene(&format!(
        "{}{}<Stairs to='deck' from_x='18' from_y='1' to_x='20' to_y='1' width='1.5'/>
        <Stairs to='deck' from_x='{ramp_from}' from_y='11' to_x='20' to_y='11' width='1.5'/>
        <Line name='stair' layer='deck' from_x='20' from_y='0.25' to_x='20' to_y='1.75'/>
        <Exit from_x='0' from_y='0.5' to_x='0' to_y='2'/>{people}",
        layer("ground", 0, [0, 19]),
        layer("deck", 1, [20, 26]),
    ))
}

fn on_deck(count: u32, more: &str) -> String {
    format!("<People count='{count}' layer='deck' min_x='21' min_y='0' max_x='26' max_y='4' {more}/>")
}

fn on_the_stair(summary: &Value) -> u64 {
    summary["lines"]["stair"]["crossings"].as_u64().unwrap()
}

#[test]
fn wheelchairs_and_their_parties_take_the_ramp() {
    // Those who avoid stairs still take them from right beside them, so these start further off.
    let further_off = |more| on_deck(3, more).replace("min_y='0'", "min_y='3'");
    assert_eq!(on_the_stair(&cleared(&deck(8, &further_off("")), "")), 3);
    assert_eq!(on_the_stair(&cleared(&deck(8, &further_off("stairs='avoid'")), "")), 0);
    assert_eq!(on_the_stair(&cleared(&deck(8, &on_deck(3, "population='wheelchair'")), "")), 0);
    let family = on_deck(3, "party='a'") + &on_deck(1, "party='a' population='wheelchair'");
    assert_eq!(on_the_stair(&cleared(&deck(8, &family), "")), 0);
}

#[test]
fn a_wheelchair_with_no_way_out_waits_at_the_refuge_until_it_is_fetched() {
    let stranded = on_deck(2, "population='wheelchair'")
        + "<Refuge name='R' layer='deck' min_x='23' min_y='8' max_x='25.5' max_y='11'/>";
    // A ramp of 1 in 6 is too steep.
    let outcome = deck(14, &stranded).throng("run scene.xml -d 60 --json");
    let summary: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert!(summary["remaining"]["At refuge R"] == 2 && outcome.stderr.is_empty(), "{summary} {}", outcome.stderr);

    let assistants = "<People rate='1' start='40' count='2' min_x='2' min_y='2' max_x='5' max_y='5' assists='wheelchair' evacuation_chair='1' assist_time='20'/>";
    let summary = cleared(&deck(14, &(stranded + assistants)), "");
    assert!(summary["exits"]["exit 1"]["first"].as_f64().unwrap() > 40.0 + 15.0 + 20.0 + 15.0, "{summary}");
}

#[test]
fn an_assistant_pushes_a_wheelchair_out_and_leaves_alone_if_nobody_is_left() {
    let assistants = "<People count='2' min_x='2' min_y='2' max_x='5' max_y='5' assists='wheelchair'/>";
    let desk = deck(8, &(on_deck(1, "population='wheelchair'") + assistants));
    cleared(&desk, "--journeys j.csv");
    let times: Vec<f64> = desk.rows("j.csv").iter().map(|row| row.number("finished")).collect();
    assert!(times[0] < 8.0 && times[1] > 45.0 && times[2] - times[1] < 4.0, "{times:?}");
}

#[test]
fn people_ride_an_escalator_until_its_queue_is_long() {
    let riders = |people: &str| {
        let summary = cleared(
            &scene(&format!(
                "<Storeys count='2' height='6' min_x='0' min_y='0' max_x='30' max_y='8'/><Exit layer='F1' from_x='30' from_y='0' to_x='30' to_y='8'/>
                <Stairs to='F1' from_x='14' from_y='3' to_x='24.4' to_y='3' width='2'/><Escalator to='F1' from_x='14' from_y='5' to_x='24.4' to_y='5' width='1'/>
                <Line name='riders' from_x='15' from_y='4.5' to_x='15' to_y='5.5'/><People min_x='0' min_y='0' max_x='12' max_y='8' {people}/>"
            )),
            "",
        );
        summary["lines"]["riders"]["crossings"].as_u64().unwrap()
    };
    assert_eq!(
        [riders("count='8'"), riders("count='8' stairs='prefer'"), riders("count='8' escalators='never'")],
        [8, 0, 0]
    );
    assert!((70..=130).contains(&riders("count='160'")));
}

#[test]
fn raked_seating_takes_longer_to_climb() {
    let time = |rake: f64| {
        let hall = "<Storeys count='1' min_x='-1' min_y='-1.2' max_x='20' max_y='3.4'/><Exit from_x='20' from_y='0' to_x='20' to_y='2'/>";
        let seats = format!(
            "<Seating x='0' y='0' rows='20' seats='4' occupancy='0' rake='{rake}'/><People pref_speed='1.34'><Agent p_x='-0.5' p_y='-0.6'/></People>"
        );
        cleared(&scene(&format!("{hall}{seats}")), "")["clearance_time"].as_f64().unwrap()
    };
    // Steps of this slope are climbed at Fruin's 0.58 m/s.
    assert!((time(0.45) - time(0.0) - (18.0 / 0.58 - 18.0 / 1.34)).abs() < 1.0);
}

#[test]
fn those_who_find_a_refuge_full_go_to_another() {
    let refuges = "<Refuge name='near' layer='deck' capacity='1' min_x='23' min_y='4' max_x='25.5' max_y='6'/>
        <Refuge name='far' layer='deck' min_x='23' min_y='9' max_x='25.5' max_y='11.5'/>";
    let summary = deck(14, &(on_deck(3, "population='wheelchair'") + refuges)).json("run scene.xml -d 60");
    assert_eq!([&summary["remaining"]["At refuge near"], &summary["remaining"]["At refuge far"]], [1, 2], "{summary}");
}

#[test]
fn the_assistant_with_the_chair_fetches_and_companions_share_their_destination() {
    let wheelchair = on_deck(1, "population='wheelchair'");
    let with_chair =
        "<People count='1' min_x='2' min_y='2' max_x='5' max_y='5' assists='wheelchair' evacuation_chair='1'/>";
    cleared(&deck(14, &(wheelchair.clone() + &on_deck(1, "assists='wheelchair'") + with_chair)), "");
    let elsewhere = "<Place name='hall' min_x='2' min_y='2' max_x='5' max_y='5'/>";
    deck(8, &(wheelchair + elsewhere + &on_deck(1, "assists='wheelchair' to='hall'"))).fails(
        "check scene.xml",
        1,
        "go elsewhere",
    );
}
