//! Properties that hold in every building, tried on generated ones. `THRONG_BUILDINGS=N` tries N of them for each.

mod building;
mod combinations;
mod judge;

use crate::Desk;
use building::Building;
use glam::DVec2;
use judge::Judge;
use serde_json::Value;

/// Each with its seed, which is also printed for the test's report of a failure.
fn buildings(usual_count: u8) -> impl Iterator<Item = (u8, Building)> {
    let count = std::env::var("THRONG_BUILDINGS").map_or(usual_count, |count| count.parse().unwrap());
    (0..count).map(|seed| (seed, Building::generate(seed))).inspect(|(seed, building)| println!("{seed}: {building:?}"))
}

fn turned(building: Building, seed: u8) -> Building {
    Building { angle: 0.4 + f64::from(seed), shift: DVec2::new(431_207.3, -5_612_880.9), ..building }
}

/// Runs a project that must give no warning.
fn run(desk: &Desk, project: &str, options: &str) -> Value {
    desk.write("building.xml", project);
    let outcome = desk.throng(&format!("run building.xml --threads 1 --json {options}"));
    assert!(outcome.status == Some(0) && !outcome.stderr.contains("warning"), "{}\n{project}", outcome.stderr);
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
fn everyone_leaves_by_a_legal_path_at_the_capacity_of_doors_and_stairs() {
    let desk = Desk::new();
    let mut saturated = [0, 0];
    for (seed, building) in buildings(9) {
        let building = if seed % 2 == 0 { building } else { turned(building, seed) };
        let summary = run(&desk, &building.project(""), &format!("--seed {seed} -o tracks.csv"));
        let judge = Judge::new(&building, &desk.text("tracks.csv"));
        judge.assert_legal_paths();
        assert_eq!(summary["finished"], building.population(), "{summary}");
        assert_eq!(judge.finishers(), building.population() as usize);
        for bottleneck in judge.bottlenecks() {
            judge.assert_within_capacity(&bottleneck);
            let (seconds, passes) = judge.when_saturated(&bottleneck);
            assert!(passes + 1.0 >= 0.9 * bottleneck.capacity * seconds, "{passes} in {seconds} s: {bottleneck:?}");
            saturated[usize::from(bottleneck.is_stair)] += usize::from(seconds > 10.0);
        }
    }
    assert!(saturated.iter().all(|&count| count >= 3), "too few doors and stairs had a queue: {saturated:?}");
}

#[test]
fn nobody_in_a_moving_queue_is_called_stuck() {
    let desk = Desk::new();
    for (_, mut building) in buildings(4) {
        building.doors[..2].iter_mut().for_each(|exit| exit.flow_limit = Some(0.1));
        building.doors[2].open[0] = 0.0;
        let summary = run(&desk, &building.project(""), "--duration 90");
        let remaining: u64 = summary["remaining"].as_object().unwrap().values().filter_map(Value::as_u64).sum();
        assert!(remaining > 5 && summary["stuck"] == Value::Array(Vec::new()), "{summary}");
        assert_eq!(remaining + summary["finished"].as_u64().unwrap(), u64::from(building.population()));
    }
}

#[test]
fn those_who_are_shut_in_stay_in_and_are_named_with_the_cause() {
    let desk = Desk::new();
    for (seed, mut building) in buildings(4) {
        building.doors[..2].iter_mut().for_each(|exit| exit.open[1] = exit.open[1].min(8.0 + f64::from(seed % 8)));
        desk.write("building.xml", &building.project(""));
        let summary = desk.json("run building.xml --threads 1 --duration 240 -o tracks.csv");
        let judge = Judge::new(&building, &desk.text("tracks.csv"));
        judge.assert_legal_paths();
        let stuck = summary["stuck"].as_array().unwrap();
        assert_eq!(summary["finished"], judge.finishers());
        assert_eq!(judge.finishers() + stuck.len(), building.population() as usize, "{}", summary["remaining_reasons"]);
        assert!(!stuck.is_empty() && stuck.iter().all(|it| it["cause"] == "a closed door is in its way"), "{stuck:?}");
    }
}

#[test]
fn the_clearance_time_depends_on_neither_the_time_step_nor_the_place_on_the_map() {
    let desk = Desk::new();
    let mean_clearance = |building: &Building, options: &str| {
        let time =
            |seed| run(&desk, &building.project(""), &format!("--seed {seed} {options}"))["clearance_time"].as_f64();
        (1..=4).map(|seed| time(seed).unwrap()).sum::<f64>() / 4.0
    };
    for (seed, building) in buildings(3) {
        let usual = mean_clearance(&building, "");
        let others = [mean_clearance(&building, "--dt 0.05"), mean_clearance(&turned(building, seed), "")];
        assert!(others.iter().all(|other| (other / usual - 1.0).abs() < 0.1), "{usual} and {others:?}");
    }
}

#[test]
fn an_unconnected_floor_changes_nothing() {
    let desk = Desk::new();
    for (seed, building) in buildings(3) {
        let height = if seed % 2 == 0 { -3.0 } else { building.people.len() as f64 * building.storey_height };
        let [alone, with_floor] = [String::new(), building.unconnected_floor(height)].map(|more| {
            let summary = run(&desk, &building.project(&more), "-o tracks.csv");
            (desk.read("tracks.csv"), ["clearance_time", "lines", "areas"].map(|key| summary[key].clone()))
        });
        assert_eq!(alone.1, with_floor.1);
        assert!(alone.0 == with_floor.0, "the tracks differ");
    }
}

/// Positions are rounded to a tenth of a millimetre in the file, which can move an event by one frame.
#[track_caller]
fn assert_same_figures(live: &Value, read: &Value, path: &str) {
    match (live, read) {
        (Value::Object(live), _) => {
            live.iter().for_each(|(key, value)| assert_same_figures(value, &read[key], &format!("{path}.{key}")));
        }
        (Value::Number(number), Value::Number(other)) if number.is_f64() => {
            let [live, read] = [number, other].map(|it| it.as_f64().unwrap());
            let tolerance = match path {
                _ if path.contains("seconds_at_level") => 0.25,
                "waiting_time.max" => (0.005 * live).max(0.1) + 0.005,
                _ => 0.005 * live.abs() + 0.005,
            };
            assert!((live - read).abs() <= tolerance, "{path}: {live} and {read}");
        }
        _ => assert_eq!(live, read, "{path}"),
    }
}

#[test]
fn measuring_the_output_gives_the_figures_of_the_run() {
    let desk = Desk::new();
    for (seed, building) in buildings(4) {
        let duration = if seed % 2 == 0 { 400 } else { 35 };
        let live = run(&desk, &building.project(""), &format!("--duration {duration} -o tracks.csv"));
        let read = desk.json("measure tracks.csv --scene building.xml");
        for key in ["lines", "areas", "travel_time", "waiting_time"] {
            assert_same_figures(&live[key], &read[key], key);
        }
    }
}
