//! What users have stored with a release must open in every later one. Never change a file in `tests/fixtures`; add one.

use crate::Desk;
use serde_json::json;
use std::path::Path;

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        std::fs::create_dir_all(to).unwrap();
        from.read_dir().unwrap().flatten().for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    } else {
        std::fs::copy(from, to).unwrap();
    }
}

fn desk() -> Desk {
    let desk = Desk::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"), &desk.path(""));
    desk
}

#[test]
fn stored_scenes_run_without_a_warning() {
    let desk = desk();
    for (scene, agents, finished) in
        [("hall", 12, 12), ("flock", 3, 0), ("road", 4, 4), ("menge/project", 6, 0), ("2013/project", 2, 2)]
    {
        desk.succeeds(&format!("check {scene}.xml"));
        assert_eq!(desk.throng(&format!("run {scene}.xml")).stderr, "", "{scene}");
        let summary = desk.json(&format!("run {scene}.xml"));
        assert_eq!([&summary["agents"], &summary["finished"]], [agents, finished], "{scene}");
    }
    assert_eq!(desk.json("traffic records.csv --lanes 4 --length 400 -o paths.csv")["reconstructed"], 4);
}

#[test]
fn stored_trajectories_are_measured_alike() {
    let desk = desk();
    let scb = ["1.0", "2.0", "2.1", "2.2", "2.3", "2.4"].map(|version| format!("hall-{version}.scb"));
    for name in scb.iter().map(String::as_str).chain(["hall.csv", "hall.txt", "hall.sqlite"]) {
        let found = desk.json(&format!("measure outputs/{name} --line=-3,-3,-3,3 --fps 5 --walkable outputs/hall.wkt"));
        let figures = ["people", "crossings", "first_crossing", "last_crossing"].map(|key| &found[key]);
        assert_eq!(json!(figures), json!([12, 7, 2.2, 4.0]), "{name}");
    }
    for (name, count) in [("flock.csv", 3), ("road.csv", 2)] {
        assert_eq!(desk.json(&format!("measure outputs/{name}"))["people"], count, "{name}");
    }
}

#[test]
fn a_stored_sweep_is_reported() {
    let table = desk().succeeds("report outputs/sweep");
    assert!(table.contains("14.9 ± 3.2") && table.contains("11.9 ± 2.5"), "{table}");
}
