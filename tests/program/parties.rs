//! Parties: how they walk in the open and in narrow places, and what they do together.

use crate::Row;
use crate::evacuation::{ROOM, cleared, scene};
use std::collections::BTreeMap;

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Returns the mean speed of parties that walk east along a street, and the mean distance and skew of neighbours.
fn along_a_street(size: usize, width: f64) -> [f64; 3] {
    let desk = scene(&format!(
        "<Storeys count='1' min_x='0' min_y='0' max_x='30' max_y='{width}'/><Exit from_x='30' from_y='0' to_x='30' to_y='{width}'/>
        <People rate='{}' count='{}' party_size='{size}' min_x='0' min_y='{}' max_x='3' max_y='{}'/>",
        size as f64 / 12.0,
        size * 40,
        (width / 2.0 - 1.5).max(0.0),
        (width / 2.0 + 1.5).min(width),
    ));
    cleared(&desk, "-o tracks.csv --duration 600 --dt 0.5");
    let rows = desk.rows("tracks.csv");
    let mut moments = BTreeMap::<[u32; 2], Vec<&Row>>::new();
    let mut speeds = BTreeMap::<u32, Vec<f64>>::new();
    for row in rows.iter().filter(|row| (10.0..25.0).contains(&row.number("x"))) {
        moments.entry([row.number("id") as u32 / size as u32, row.number("frame") as u32]).or_default().push(row);
        speeds.entry(row.number("id") as u32).or_default().push(row.number("vx"));
    }
    let [mut distances, mut skews] = [Vec::new(), Vec::new()];
    for members in moments.values_mut().filter(|members| members.len() == size) {
        members.sort_by(|a, b| a.number("y").total_cmp(&b.number("y")));
        for [right, left] in members.array_windows() {
            let [ahead, aside] = ["x", "y"].map(|axis| left.number(axis) - right.number(axis));
            distances.push(ahead.hypot(aside));
            skews.push(ahead.atan2(aside).abs().to_degrees());
        }
    }
    [mean(&speeds.values().map(|own| mean(own)).collect::<Vec<_>>()), mean(&distances), mean(&skews)]
}

/// The bands are those of the UCY street recordings, and 1.34 m/s is the mean speed of people alone.
#[test]
fn parties_walk_abreast_at_the_spacing_and_speed_seen_in_streets_and_in_file_where_it_is_narrow() {
    for (size, shares) in [(2, 0.85..0.95), (3, 0.75..0.85)] {
        let [speed, distance, skew] = along_a_street(size, 8.0);
        assert!(
            shares.contains(&(speed / 1.34)) && (0.7..1.0).contains(&distance) && skew < 30.0,
            "{size}: {speed} {distance} {skew}"
        );
    }
    assert!(along_a_street(3, 1.0)[2] > 60.0);
}

#[test]
fn a_party_starts_visits_and_leaves_together() {
    let desk = scene(&format!(
        "{ROOM}<Counter name='till' from_x='10' from_y='9' to_x='10' to_y='5' service_dist='c' service_value='4'/>
        <People count='24' party_size='3' min_x='1' min_y='1' max_x='19' max_y='4' to='west: 1, east: 1' premove_dist='u' premove_min='0' premove_max='40'>
        <Visit to='till' share='0.5'/></People>"
    ));
    cleared(&desk, "--journeys j.csv");
    let mut parties = BTreeMap::<String, Vec<Row>>::new();
    desk.rows("j.csv").into_iter().for_each(|row| parties.entry(row.0["party"].clone()).or_default().push(row));
    assert_eq!(parties.len(), 8);
    for members in parties.values() {
        let [first, _, last] = &members[..] else { panic!("a party has three members") };
        assert!(
            ["exit", "premove_time"]
                .iter()
                .all(|column| members.iter().all(|member| member.0[*column] == first.0[*column]))
        );
        assert!(last.number("finished") - first.number("finished") < 6.0, "{:?} and {:?}", first.0, last.0);
    }
}

#[test]
fn parties_pass_a_door_at_its_capacity() {
    for size in [2, 7] {
        let summary = cleared(
            &scene(&format!(
                "{ROOM}<People count='70' party_size='{size}' min_x='0' min_y='0' max_x='12' max_y='10' to='west'/>"
            )),
            "",
        );
        assert!(summary["clearance_time"].as_f64().unwrap() < 70.0 / 0.91 + 8.0, "{summary}");
    }
}
