use crate::Desk;

#[test]
fn every_format_measures_as_the_run_did() {
    let desk = Desk::with_hall();
    let live = desk.json("run hall.xml -o t.csv -o t.scb -o t.txt -o t.sqlite -o t.wkt");
    assert_eq!((&live["lines"]["=1+1"]["crossings"], &live["clearance_time"]), (&12.into(), &live["sim_time"]));
    for file in ["t.csv", "t.scb", "t.txt", "t.sqlite"] {
        let by_scene = desk.json(&format!("measure {file} --scene hall.xml"));
        let by_flags =
            desk.json(&format!("measure {file} --line=0,-1,0,1 --area -2,-1,0,1 --frames 0:999 --walkable t.wkt"));
        assert_eq!((&by_scene["lines"], &by_scene["travel_time"]), (&live["lines"], &live["travel_time"]), "{file}");
        for key in ["density", "voronoi_density", "speed", "time_inside"] {
            let [live, by_scene, by_flags] =
                [&live["areas"]["<img>"], &by_scene["areas"]["<img>"], &by_flags].map(|it| it[key].as_f64().unwrap());
            assert!(
                (by_scene / live - 1.0).abs() < 1e-3 && by_scene == by_flags,
                "{file}, {key}: {live}, {by_scene}, {by_flags}"
            );
        }
    }
}

#[test]
fn scb_holds_the_absent_at_their_first_and_last_places() {
    let desk = Desk::with_hall();
    let steps = desk.json("run hall.xml -o t.scb")["steps"].as_u64().unwrap() as usize;
    let values: Vec<f32> =
        desk.read("t.scb")[12 + 4 * 12..].chunks(4).map(|word| f32::from_le_bytes(word.try_into().unwrap())).collect();
    let fifth: Vec<&[f32]> = values.chunks(4).skip(4).step_by(12).collect();
    let first = fifth.iter().position(|it| it[3] == 0.0).unwrap();
    let last = fifth.iter().rposition(|it| it[3] == 0.0).unwrap();
    assert_eq!((fifth.len(), first), (steps + 1, 20));
    assert!(fifth[..first].iter().all(|it| it[..3] == fifth[first][..3] && it[3] == -1.0));
    assert!(fifth[last + 1..].iter().all(|it| it[..3] == fifth[last][..3] && it[3] == -1.0) && last < steps);
}

#[test]
fn readings_and_journeys_are_tables_that_keep_names_as_text() {
    let desk = Desk::with_hall();
    let steps = desk.json("run hall.xml --measurements m.csv --journeys j.csv")["steps"].as_u64().unwrap() as usize;
    let readings = desk.text("m.csv");
    let journeys = desk.text("j.csv");
    assert!(readings.starts_with(
        "time,underway,'=1+1 crossings,'=1+1 flow,<img> density,<img> voronoi_density,<img> speed\n0,0,0,0,0,0,\n"
    ));
    assert_eq!((readings.lines().count(), readings.lines().last().unwrap().split(',').nth(2)), (steps + 2, Some("12")));
    assert!(journeys.lines().count() == 13 && journeys.contains("\n4,2,"), "{journeys}");
}

#[test]
fn formats_without_floors_get_a_file_for_each_layer() {
    let desk = Desk::new();
    desk.succeeds("run rimea-2 -o t.txt");
    let heights = |name| {
        desk.text(name)
            .lines()
            .filter(|row| !row.starts_with('#'))
            .map(|row| row.rsplit(' ').next().unwrap().parse().unwrap())
            .collect::<Vec<f64>>()
    };
    assert!(heights("t.txt").iter().all(|&z| z <= 3.0) && heights("t.landing.txt").iter().all(|&z| z >= 3.0));
    assert!(heights("t.txt").len() > 50 && heights("t.landing.txt").len() > 50);
}

#[test]
fn what_a_file_leaves_open_is_asked_for() {
    let desk = Desk::new();
    desk.write("bare.txt", "1 0 0 50\n1 1 9 50\n1 2 18 50\n1 3 300 50\n");
    desk.write("rated.txt", "# framerate: 25\n1 0 0 0\n1 1 0.1 0\n");
    desk.write("fake.sqlite", "SQLite format 3\0 and then some");
    for (arguments, status, words) in [
        ("bare.txt", 1, "add --fps"),
        ("bare.txt --fps 16", 1, "--unit m, cm or mm"),
        ("rated.txt --fps 16", 1, "25 frames a second, not 16"),
        ("rated.txt --unit m --frames 5:9", 1, "only frames 0 to 1"),
        ("rated.txt --unit m --area=0,0,1,1 --walkable rated.txt", 1, "not a WKT polygon"),
        ("rated.txt --line=1,1,1,1", 2, "one point"),
        ("rated.txt --journeys a.csv --measurements ./a.csv", 2, "named twice"),
        ("fake.sqlite", 1, "cannot read fake.sqlite"),
    ] {
        desk.fails(&format!("measure {arguments}"), status, words);
    }
    assert_eq!(
        desk.json("measure bare.txt --fps 16 --unit cm --columns id,frame,x,y --line=0.1,0,0.1,1")["crossings"],
        1
    );
}

/// Two rooms that nothing joins. Three people wait 2 s, walk to the east wall and stay there; the last takes 11 s.
const TWO_ROOMS: &str = r#"<Project model="orca" duration="30"><Experiment>
  <AgentProfile name="p"><Common pref_speed="1"/></AgentProfile>
  <AgentGroup premove="2"><ProfileSelector type="const" name="p"/><StateSelector type="const" name="Walk"/>
    <Generator type="explicit"><Agent p_x="8" p_y="1"/><Agent p_x="6" p_y="3"/><Agent p_x="1" p_y="8"/></Generator>
  </AgentGroup>
  <ObstacleSet type="explicit">
    <Obstacle closed="1"><Vertex p_x="0" p_y="0"/><Vertex p_x="0" p_y="4"/><Vertex p_x="12" p_y="4"/><Vertex p_x="12" p_y="0"/></Obstacle>
    <Obstacle closed="1"><Vertex p_x="0" p_y="6"/><Vertex p_x="0" p_y="10"/><Vertex p_x="12" p_y="10"/><Vertex p_x="12" p_y="6"/></Obstacle>
  </ObstacleSet>
  <Area name="north" min_x="0" max_x="12" min_y="6.5" max_y="9.5"/>
</Experiment><BFSM>
  <GoalSet id="0"><Goal type="AABB" id="0" min_x="10" max_x="11" min_y="0" max_y="10"/></GoalSet>
  <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="goal"/></State>
  <State name="Done" final="1"/>
  <Transition from="Walk" to="Done"><Condition type="goal_reached"/></Transition>
</BFSM></Project>"#;

#[test]
fn journeys_from_a_run_s_files_equal_the_run_s_own() {
    let desk = Desk::with_hall();
    desk.write("rooms.xml", TWO_ROOMS);
    // A trajectory file does not know the last three columns.
    let times = |row: &str| row.split(',').take(6).collect::<Vec<_>>().join(",");
    let sorted = |name| desk.text(name).lines().map(times).collect::<std::collections::BTreeSet<_>>();
    for run in ["rooms.xml", "rooms.xml -d 8", "hall.xml", "hall.xml -d 8"] {
        let live = desk.json(&format!("run {run} -o t.csv -o t.txt -o t.sqlite --journeys live.csv"));
        assert!(live["travel_time"]["max"].is_f64() && run.contains("-d") == live["clearance_time"].is_null());
        for file in ["t.csv", "t.txt", "t.sqlite"] {
            let read = desk.json(&format!("measure {file} --journeys read.csv"));
            assert_eq!(sorted("read.csv"), sorted("live.csv"), "{run}, {file}");
            assert_eq!([&read["travel_time"], &read["waiting_time"]], [&live["travel_time"], &live["waiting_time"]]);
        }
    }
}

#[test]
fn files_without_statuses_finish_by_the_scene_s_final_states() {
    let desk = Desk::new();
    desk.write("rooms.xml", TWO_ROOMS);
    let live = desk.json("run rooms.xml -d 8 -o t.csv -o t.scb");
    let old: String = desk.text("t.csv").lines().map(|row| format!("{}\n", row.rsplit_once(',').unwrap().0)).collect();
    desk.write("old.csv", &old);
    for file in ["old.csv", "t.scb"] {
        assert_eq!(desk.json(&format!("measure {file} --scene rooms.xml"))["travel_time"], live["travel_time"]);
        assert!(desk.json(&format!("measure {file}"))["travel_time"]["max"].is_null());
        assert!(desk.succeeds(&format!("measure {file}")).contains("not counted as finished: 3. With --scene"));
    }
}

#[test]
fn the_walkable_area_that_is_written_has_every_room_that_is_used() {
    let desk = Desk::new();
    desk.write("rooms.xml", TWO_ROOMS);
    desk.succeeds("run rooms.xml -o t.sqlite -o t.wkt -o t.csv");
    assert_eq!(desk.text("t.wkt").matches("((").count(), 2);
    for source in ["t.sqlite", "t.csv --walkable t.wkt"] {
        let arguments = format!("measure {source} --area=0,6.5,12,9.5");
        let density = desk.json(&arguments)["voronoi_density"].as_f64().unwrap();
        assert_eq!(desk.throng(&arguments).stderr, "");
        assert!((density * 48.0 - 1.0).abs() < 0.1, "{source}: {density}");
    }
    desk.write("south.wkt", "POLYGON ((0 0, 12 0, 12 4, 0 4, 0 0))");
    let said = desk.throng("measure t.csv --walkable south.wkt").stderr;
    assert!(said.contains("33.3% of the positions lie outside the walkable area in south.wkt"), "{said}");
}

#[test]
fn all_geometries_of_a_database_are_united() {
    let desk = Desk::new();
    let tables = "CREATE TABLE trajectory_data (frame, id, pos_x, pos_y); CREATE TABLE metadata (key, value);
        CREATE TABLE geometry (hash, wkt); INSERT INTO metadata VALUES ('fps', '10');
        INSERT INTO trajectory_data VALUES (0, 1, 1.0, 1.0), (1, 1, 1.1, 1.0);
        INSERT INTO geometry VALUES (1, 'POLYGON ((0 0, 3 0, 3 2, 0 2))'), (2, 'POLYGON ((2 0, 5 0, 5 2, 2 2))');";
    rusqlite::Connection::open(desk.path("t.sqlite")).unwrap().execute_batch(tables).unwrap();
    assert_eq!(desk.json("measure t.sqlite --area=1,0,4,2")["voronoi_density"], 0.1);
}

#[test]
fn a_recording_that_guides_a_scene_is_read_by_its_columns_and_never_replaced() {
    let desk = Desk::new();
    let rows: String = (0..40).map(|row| format!("{},{},{},0\n", row / 2, row % 2, row / 2 + row % 2 * 5)).collect();
    desk.write("seen.csv", &rows);
    let guided = |attributes: &str| {
        let guidance = format!("<Guidance><Recording file_name='seen.csv' {attributes}/></Guidance></Experiment>");
        desk.write("guided.xml", &crate::HALL.replace("</Experiment>", &guidance));
    };
    guided("");
    desk.fails("check guided.xml", 1, "columns=\"frame,id,x,y\"");
    guided("columns='frame,id,x,y'");
    desk.succeeds("run guided.xml -d 4 -o t.csv");
    std::fs::hard_link(desk.path("seen.csv"), desk.path("link.csv")).unwrap();
    for output in ["seen.csv", "link.csv"] {
        for command in ["measure t.csv --scene guided.xml --journeys", "-p guided.xml -o", "run guided.xml -o"] {
            desk.fails(&format!("{command} {output}"), 2, "is an input");
        }
    }
    assert_eq!(desk.text("seen.csv"), rows);
}
