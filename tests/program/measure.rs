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
    let (first, last) =
        (fifth.iter().position(|it| it[3] == 0.0).unwrap(), fifth.iter().rposition(|it| it[3] == 0.0).unwrap());
    assert_eq!((fifth.len(), first), (steps + 1, 20));
    assert!(fifth[..first].iter().all(|it| it[..3] == fifth[first][..3] && it[3] == -1.0));
    assert!(fifth[last + 1..].iter().all(|it| it[..3] == fifth[last][..3] && it[3] == -1.0) && last < steps);
}

#[test]
fn readings_and_journeys_are_tables_that_keep_names_as_text() {
    let desk = Desk::with_hall();
    let steps = desk.json("run hall.xml --measurements m.csv --journeys j.csv")["steps"].as_u64().unwrap() as usize;
    let (readings, journeys) = (desk.text("m.csv"), desk.text("j.csv"));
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
            .skip(2)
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
        ("rated.txt --frames 5:9", 1, "only frames 0 to 1"),
        ("rated.txt --area=0,0,1,1 --walkable rated.txt", 1, "not a WKT polygon"),
        ("rated.txt --line=1,1,1,1", 2, "one point"),
        ("rated.txt --journeys a.csv --measurements ./a.csv", 2, "named twice"),
        ("fake.sqlite", 1, "cannot read fake.sqlite"),
    ] {
        desk.fails(&format!("measure {arguments}"), status, words);
    }
    assert_eq!(desk.json("measure bare.txt --fps 16 --unit cm --line=0.1,0,0.1,1")["crossings"], 1);
}
