//! Scenes of people and exits, linked plans, and the evacuation report.

use crate::Desk;
use serde_json::Value;

pub const ROOM: &str = r#"<Storeys count="1" min_x="0" min_y="0" max_x="20" max_y="10"/>
    <Exit name="west" from_x="0" from_y="4" to_x="0" to_y="5"/><Exit name="east" from_x="20" from_y="4" to_x="20" to_y="5"/>"#;
pub const NEAR_WEST: &str = r#"min_x="1" min_y="1" max_x="6" max_y="9""#;

pub fn scene(elements: &str) -> Desk {
    let desk = Desk::new();
    desk.write("scene.xml", &format!("<Project duration=\"300\"><Experiment>{elements}</Experiment></Project>"));
    desk
}

/// Runs a scene that must clear and give no warning.
#[track_caller]
pub fn cleared(desk: &Desk, options: &str) -> Value {
    let outcome = desk.throng(&format!("run scene.xml --threads 1 --json {options}"));
    assert!(outcome.status == Some(0) && outcome.stderr.is_empty(), "{}", outcome.stderr);
    let summary: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(summary["ended"], "all_final", "{summary}");
    summary
}

pub fn counts(summary: &Value) -> Vec<u64> {
    summary["exits"].as_object().unwrap().values().map(|exit| exit["count"].as_u64().unwrap()).collect()
}

#[test]
fn people_take_the_quickest_open_exit_unless_they_are_given_shares() {
    let few = format!("{ROOM}<People count=\"8\" {NEAR_WEST}/>");
    assert_eq!(counts(&cleared(&scene(&few), "")), [8, 0]);
    assert_eq!(counts(&cleared(&scene(&few.replace("name=\"west\"", "name=\"west\" open=\"0\"")), "")), [0, 8]);
    let shared =
        counts(&cleared(&scene(&format!("{ROOM}<People count=\"80\" {NEAR_WEST} to=\"west: 1, east: 3\"/>")), ""));
    assert!((10..=30).contains(&shared[0]) && shared[0] + shared[1] == 80, "{shared:?}");
}

#[test]
fn an_exit_opens_its_wall_and_keeps_to_its_design_flow() {
    for walls in ["LINESTRING(0 0, 8 0, 8 10, 0 10, 0 0)", "POLYGON((0 0, 8 0, 8 10, 0 10, 0 0))"] {
        let exit = r#"<Exit name="door" from_x="8" from_y="4" to_x="8" to_y="5"/>"#;
        let desk = scene(&format!(
            "<ObstacleSet type=\"file\" file_name=\"plan.wkt\"/>{exit}<People count=\"60\" {NEAR_WEST}/>"
        ));
        desk.write("plan.wkt", walls);
        let door = &cleared(&desk, "")["exits"]["door"];
        let flow = 59.0 / (door["last"].as_f64().unwrap() - door["first"].as_f64().unwrap());
        assert!(door["count"] == 60 && (0.85..0.93).contains(&flow), "{door}");
    }
}

#[test]
fn an_exit_leaves_a_solid_in_front_of_it_standing() {
    let room = r#"<Room name="hall" walls="1" min_x="0" min_y="0" max_x="8" max_y="10"/>
        <Exit name="door" from_x="8" from_y="4" to_x="8" to_y="6"/><People><Agent p_x="2" p_y="5"/></People>"#;
    let seconds = |solid: &str| {
        let desk = scene(&format!("{room}<ObstacleSet type=\"file\" file_name=\"plan.wkt\"/>"));
        desk.write("plan.wkt", &format!("POLYGON((-1 -1, 10 -1, 10 11, -1 11, -1 -1), ({solid}))"));
        cleared(&desk, "")["clearance_time"].as_f64().unwrap()
    };
    let unhindered = seconds("1 1, 2 1, 2 2, 1 2, 1 1");
    // A screen and a block each leave a passage of 0.7 m along the wall.
    for solid in ["7.1 2, 7.3 2, 7.3 8, 7.1 8, 7.1 2", "4 2, 7.3 2, 7.3 8, 4 8, 4 2"] {
        assert!(seconds(solid) > unhindered + 1.5, "{solid}");
    }
}

#[test]
fn a_one_way_door_is_passed_in_its_own_direction_only() {
    let wall = r#"<ObstacleSet type="explicit"><Obstacle><Vertex p_x="10" p_y="0"/><Vertex p_x="10" p_y="9"/></Obstacle></ObstacleSet>"#;
    for (side, finished) in [("right", 3), ("left", 0)] {
        let door = format!(r#"<Door from_x="10" from_y="9" to_x="10" to_y="10" one_way="{side}"/>"#);
        let desk = scene(&format!("{ROOM}{wall}{door}<People count=\"3\" {NEAR_WEST} to=\"east\"/>"));
        assert_eq!(desk.json("run scene.xml -d 40")["finished"], finished);
    }
}

#[test]
fn visits_are_made_in_order_and_take_their_time() {
    let stops = r#"<Counter name="desk" from_x="10" from_y="9" to_x="10" to_y="5" service_dist="c" service_value="10"/>
        <Place name="bench" min_x="14" min_y="1" max_x="17" max_y="3" wait_dist="c" wait_value="20"/>"#;
    let people =
        format!("<People count=\"3\" {NEAR_WEST} to=\"east\"><Visit to=\"desk\"/><Visit to=\"bench\"/></People>");
    let east = &cleared(&scene(&format!("{ROOM}{stops}{people}")), "")["exits"]["east"];
    let [first, last] = ["first", "last"].map(|key| east[key].as_f64().unwrap());
    assert!((40.0..60.0).contains(&first) && (18.0..32.0).contains(&(last - first)), "{east}");
}

#[test]
fn stair_cores_of_each_layout_empty_every_storey_from_inside_and_outside() {
    for core in
        [r#"x="20" y="8""#, r#"x="20" y="8" layout="straight""#, r#"x="10" y="7""#, r#"x="8" y="7" layout="straight""#]
    {
        let desk = scene(&format!(
            r#"<Storeys count="3" min_x="0" min_y="0" max_x="20" max_y="10"><People count="10" {NEAR_WEST}/></Storeys>
            <StairCore name="stair" {core}/><Exit name="west" from_x="0" from_y="4" to_x="0" to_y="5"/>"#
        ));
        assert_eq!(counts(&cleared(&desk, "--journeys journeys.csv")), [30], "{core}");
        let journeys = desk.text("journeys.csv");
        assert_eq!(
            ["ground", "F1", "F2"].map(|it| journeys.matches(&format!(",{it},west,public,\n")).count()),
            [10; 3]
        );
    }
}

#[test]
fn a_seated_audience_gets_out() {
    let desk = scene(&format!("{ROOM}<Seating x=\"4\" y=\"1.5\" rows=\"5\" seats=\"5, 5\" occupancy=\"0.8\"/>"));
    assert_eq!(counts(&cleared(&desk, "")).iter().sum::<u64>(), 40);
}

#[test]
fn mistakes_are_named() {
    for (people, words) in [
        (format!("<People count=\"3\" {NEAR_WEST} to=\"wset\"/>"), "\"west\""),
        (format!("<People count=\"3\" {NEAR_WEST} to=\"west: 1, east\"/>"), "every name has a share"),
        (format!("<People count=\"3\" {NEAR_WEST} population=\"ofice\"/>"), "\"office\""),
        (format!("<People {NEAR_WEST}/>"), "a count"),
        ("<People count=\"3\" room=\"2.04\"/>".into(), "no room"),
        ("<People count=\"3\" min_x=\"1\"/>".into(), "has no area"),
    ] {
        scene(&format!("{ROOM}{people}")).fails("check scene.xml", 1, words);
    }
}

#[test]
fn check_finds_a_room_with_no_way_out_and_a_gap_in_the_outer_wall() {
    let desk = scene(&format!(
        r#"<ObstacleSet type="file" file_name="plan.wkt"/><Room name="store" min_x="16" min_y="1" max_x="19" max_y="4"/>
        <Exit from_x="0" from_y="4" to_x="0" to_y="5"/><People count="3" {NEAR_WEST}/>"#
    ));
    desk.write("plan.wkt", "MULTILINESTRING((9 0, 20 0, 20 10, 0 10, 0 0, 8.4 0), (15 0, 15 10))");
    desk.fails("check scene.xml", 0, "the room \"store\" of \"ground\", at (16.0, 1.0), has no way out");
    desk.fails("check scene.xml", 0, "has a gap of 0.");
}

#[test]
fn a_drawing_of_an_absurd_size_needs_its_unit() {
    let desk = Desk::new();
    desk.write("plans/a&b.wkt", "LINESTRING(0 0, 12000 0, 12000 8000)");
    desk.fails("import plans/a&b.wkt -o scene.xml", 1, "--unit");
    assert_eq!(desk.json("import plans/a&b.wkt -o scene.xml --unit mm")["size"], serde_json::json!([12.0, 8.0]));
    desk.succeeds("check scene.xml");
}

#[test]
fn a_report_agrees_with_the_hand_calculation_and_keeps_names_as_text() {
    let room = ROOM.replace("name=\"west\"", "name=\"=1+&lt;b>\"");
    let desk = scene(&format!(
        "{room}<People count=\"40\" {NEAR_WEST} to=\"=1+&lt;b>\" premove_dist=\"c\" premove_value=\"10\"/>"
    ));
    desk.succeeds("sweep scene.xml --seeds 3 -o study");
    cleared(&desk, "--report run.html --report run.csv");
    for (page, table) in [("study/report.html", "study/evacuation.csv"), ("run.html", "run.csv")] {
        let [page, table] = [page, table].map(|name| desk.text(name));
        assert!(page.contains("=1+&lt;b&gt;") && !page.contains("<b>") && !table.contains(",=1"));
        let figure = |start: &str| -> f64 {
            table.lines().find(|line| line.contains(start)).unwrap().rsplit(',').next().unwrap().parse().unwrap()
        };
        // A door of 1 m passes 0.91 persons a second, so 40 people take 44 s after their 10 s.
        for time in [figure("SFPE, first order"), figure("SFPE, second order"), figure("Simulation")] {
            assert!((53.0..59.0).contains(&time), "{table}");
        }
        assert!(figure("Longest queue, mean") > 20.0, "{table}");
    }
}

#[test]
fn a_sweep_adds_seeds_until_the_percentile_has_converged() {
    let desk = scene(&format!("{ROOM}<People count=\"1\" {NEAR_WEST}/>"));
    assert!(desk.succeeds("sweep scene.xml --seeds 2 --converge 50 -o study").contains("of 50 runs"));
}

#[test]
fn the_hand_calculation_discounts_a_shut_exit_and_does_not_apply_if_doors_change() {
    for (timing, row) in [
        ("close_at=\"0\"", "First-order terms of the first run,east,People,30"),
        ("close_at=\"5\"", "\"Median, s\",not calculated"),
        ("open_at=\"5\"", "\"Median, s\",not calculated"),
    ] {
        let room = ROOM.replace("name=\"west\"", &format!("name=\"west\" {timing}"));
        let desk = scene(&format!("{room}<People count=\"30\" {NEAR_WEST}/>"));
        cleared(&desk, "--report run.csv");
        assert!(desk.text("run.csv").contains(row), "{timing}");
    }
}

#[test]
fn people_who_are_shut_in_count_in_the_queue() {
    let room = ROOM.replace("name=\"west\"", "name=\"west\" close_at=\"0\"");
    let desk = scene(&format!("{room}<People count=\"9\" {NEAR_WEST} to=\"west\"/>"));
    desk.succeeds("run scene.xml -d 20 --report run.csv");
    assert!(desk.text("run.csv").contains("Queues,west,\"Left waiting, mean\",9.0"));
}

#[test]
fn a_density_counts_only_the_floor_and_nobody_starts_on_stairs() {
    let desk = scene(
        r#"<Storeys count="2" min_x="0" min_y="0" max_x="20" max_y="10"/><StairCore name="stair" x="8" y="5" close_at="900"/>
        <Exit from_x="0" from_y="4" to_x="0" to_y="5"/><People density="1" layer="F1" min_x="0" min_y="0" max_x="40" max_y="10"/>"#,
    );
    assert_eq!(desk.json("run scene.xml -d 0 --journeys journeys.csv")["agents"], 200);
    assert_eq!(desk.text("journeys.csv").matches(",F1,").count(), 200);
}

#[test]
fn nobody_walks_past_the_exit_at_the_foot_of_their_stair() {
    let desk = Desk::new();
    desk.succeeds("run office --set People.count=60 --threads 1 --journeys journeys.csv");
    let journeys = desk.text("journeys.csv");
    assert_eq!(journeys.matches(",main,").count(), journeys.matches(",ground,main,").count());
    assert_eq!(journeys.matches(" exit,").count() + journeys.matches(",main,").count(), 240);
}

#[test]
fn the_queue_at_a_counter_is_not_the_exits() {
    let counter = "<Counter name='desk' from_x='8' from_y='9' to_x='8' to_y='2' service_dist='c' service_value='10'/>";
    let desk = scene(&format!("{ROOM}{counter}<People count='8' {NEAR_WEST} to='west'><Visit to='desk'/></People>"));
    cleared(&desk, "--report run.csv");
    let report = desk.text("run.csv");
    let longest = report.lines().find(|row| row.starts_with(",Queues,west,Longest of any run"));
    let longest: f64 = longest.map_or(0.0, |row| row.rsplit(',').next().unwrap().parse().unwrap());
    assert!(report.contains("By exit") && longest < 5.0, "{report}");
}

#[test]
fn check_finds_a_room_that_reaches_a_lift_but_not_the_stairs() {
    let desk = scene(&format!(
        "{ROOM}<Layer name='F1' height='3.5'/><Room name='attic' layer='F1' walls='1' min_x='0' min_y='0' max_x='8' max_y='10'/>
        <StairCore name='s' x='12' y='10' angle='90'/><Lift name='A' from_x='2' from_y='10' to_x='3' to_y='10'/><People count='1' room='attic'/>"
    ));
    assert!(desk.throng("check scene.xml").stderr.contains("has no way out but by a lift"));
}
