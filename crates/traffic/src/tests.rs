use super::road::{State, across};
use super::trip::{Trip, steps};
use super::*;
use std::sync::Arc;
use throng_core::sim::Stream;
use throng_formats::{Unplaced, Vehicle, Vehicles};

const HEADER: &str =
    "id,length,width,entry_time,entry_lane,entry_speed,exit_time,exit_lane,exit_speed,entry_s,exit_s\n";

fn road(lanes: u8, length: f64) -> Road {
    Road { lanes, ramps: Arc::default(), length, lane_width: 3.7, max_speed: None }
}

fn read(text: &str) -> Result<Vec<Result<Vehicle, Unplaced>>, String> {
    let mut reader = Vehicles::open(text.as_bytes(), "records.csv".as_ref())?;
    std::iter::from_fn(|| reader.read().transpose()).collect()
}

fn vehicles(rows: &str) -> Vec<Vehicle> {
    read(&format!("{HEADER}{rows}")).unwrap().into_iter().map(Result::unwrap).collect()
}

/// Also checks that every plan can be driven, and that no two overlap.
fn plan_all(road: Road, rows: &str) -> (Vec<Arc<Plan>>, Vec<Unplaced>) {
    let mut planner = Planner::new(road, 0.0);
    let mut plans = Vec::<Arc<Plan>>::new();
    let mut failed: Vec<_> = read(&format!("{HEADER}{rows}"))
        .unwrap()
        .into_iter()
        .filter_map(|row| row.and_then(|it| planner.add(it)).err())
        .collect();
    planner.close();
    while let Some(outcome) = planner.plan_next() {
        outcome.map_or_else(|unplaced| failed.push(unplaced), |plan| plans.push(plan));
    }
    for (index, plan) in plans.iter().enumerate() {
        for [a, b, c] in plan.samples.array_windows() {
            assert!((b.speed - a.speed).abs() / TICK < 3.0 + 1e-5 && a.speed >= 0.0);
            assert!((b.s - a.s - a.speed.midpoint(b.speed) * TICK).abs() < 1e-7);
            assert!((a.d - 2.0 * b.d + c.d).abs() / (TICK * TICK) < 4.0 + 3.0 * 2.0 * 3.7 / 24.0);
        }
        for other in plans[..index].iter().filter(|other| other.last_tick() >= plan.first_tick) {
            for (a, b) in other.samples[(plan.first_tick - other.first_tick) as usize..].iter().zip(&plan.samples) {
                let one = &plan.vehicle;
                let two = &other.vehicle;
                assert!(
                    (a.s - b.s).abs() >= one.length.midpoint(two.length)
                        || (a.d - b.d).abs() >= one.width.midpoint(two.width)
                );
            }
        }
    }
    (plans, failed)
}

#[test]
fn a_lone_car_holds_its_speed_at_no_cost() {
    let (plans, _) = plan_all(road(2, 300.0), "a,4,2,0,1,15,20,1,15");
    assert!(
        plans[0].cost < 1e-9
            && plans[0].samples.len() == 201
            && plans[0].samples.iter().all(|it| (it.speed - 15.0).abs() < 1e-9)
    );
    assert_eq!([0.0, 0.25, 0.5, 1.0].map(across), [0.0, 1.0 / 12.0, 0.5, 1.0]);
}

fn cheapest_by_enumeration(trip: &Trip, from: State) -> f64 {
    let mut best = if from == trip.goal { 0.0 } else { f64::INFINITY };
    for speed in (from.speed - 1..=from.speed + 1).filter(|&speed| speed >= 0 && from.step < trip.goal.step) {
        trip.road.moves(from, speed, trip.goal.place, |next| {
            best = best.min(trip.cost(from, next) + cheapest_by_enumeration(trip, next))
        });
    }
    best
}

#[test]
fn the_search_finds_what_enumeration_finds() {
    let road = road(2, 100.0);
    let mut solved = [0; 2];
    for case in 0..100 {
        let mut draws = Stream::new(1, 0).draws(case, 0);
        let mut car = |id: u8, from: f64| {
            let [first, last, mean] = [(); 3].map(|()| 5.5 + 3.0 * draws.uniform());
            let from = from + 3.0 * draws.uniform();
            let lanes = [1 + draws.below(2), 1 + draws.below(2)];
            format!("{id},4,2,0,{},{first},4,{},{last},{from},{}\n", lanes[0], lanes[1], from + 4.0 * mean)
        };
        let mut cars = vehicles(&(car(1, 7.0) + &car(2, 0.0)));
        let mut planner = Planner::new(road.clone(), 0.0);
        planner.add(cars.remove(0)).unwrap();
        planner.close();
        planner.plan_next();
        let trip = planner.trip(&cars[0], steps(&cars[0]), false);
        match (trip.solve(&[(0.0, usize::MAX)]), cheapest_by_enumeration(&trip, trip.start)) {
            (Ok((_, cost)), best) => {
                assert!((cost - best).abs() < 1e-3, "case {case}: {cost} against {best}");
                solved[usize::from(trip.start.lane != trip.goal.lane)] += 1;
            }
            (Err(failure), best) => {
                assert!(best.is_infinite() || failure == search::Failure::EntryTaken, "case {case}")
            }
        }
    }
    assert!(solved.iter().all(|&count| count >= 15), "{solved:?}");
}

#[test]
fn an_overtake_takes_two_lane_changes_and_fails_on_one_lane() {
    let rows = "slow,4.5,1.8,0,1,15,40,1,15\nfast,4.5,1.8,4,1,24,29,1,24";
    let (plans, failed) = plan_all(road(2, 600.0), rows);
    assert_eq!((plans.iter().map(|plan| plan.lane_changes).collect::<Vec<_>>(), failed), (vec![0, 2], Vec::new()));
    let (plans, failed) = plan_all(road(1, 600.0), rows);
    assert!(plans.len() == 1 && failed.len() == 1 && failed[0].reason.contains("block every path"));
}

#[test]
fn no_car_is_too_fast_unless_a_limit_is_set() {
    // The lanes at the two ends, the speed at both, and the mean speed between them.
    for ([from, to], speed, mean) in
        [([1, 1], 38.9, 38.9), ([2, 1], 44.0, 44.0), ([1, 2], 72.0, 72.0), ([1, 1], 33.0, 37.0)]
    {
        let row = format!("a,4,2,0,{from},{speed},{},{to},{speed}", 600.0 / mean);
        let (plans, failed) = plan_all(road(2, 600.0), &row);
        assert_eq!(failed, [], "{row}");
        assert!(plans[0].residuals[2] < 1e-6, "{row}");
        assert_eq!(plan_all(Road { max_speed: Some(33.0), ..road(2, 600.0) }, &row).1.len(), 1, "{row}");
    }
}

#[test]
fn a_car_just_within_a_set_limit_is_kept() {
    let row = format!("a,4,2,0,1,34.9,{},1,34.9", 3000.0 / 34.9);
    assert_eq!(plan_all(Road { max_speed: Some(35.0), ..road(1, 3000.0) }, &row).1, []);
}

#[test]
fn the_bundled_highway_is_reconstructed_whole_and_near_its_records() {
    let rows = include_str!("../../../scenes/highway-records.csv").split_once('\n').unwrap().1;
    let (plans, failed) = plan_all(road(4, 400.0), rows);
    assert!(failed.is_empty() && plans.len() > 100);
    assert!(plans.iter().flat_map(|plan| plan.residuals).all(|miss| miss < 1e-6));
}

#[test]
fn a_steady_car_stays_steady_whenever_it_enters_and_whoever_is_in_front() {
    for (entry, speed, length) in
        [(3.0, 27.77, 1000.0), (3.04, 31.3, 150.0), (9.96, 25.0, 10_000.0), (20.0, 3.3, 10_000.0)]
    {
        let front = format!(
            "front,4,2,{},1,{},{},1,{1}",
            entry - 1.5 * 25.0 / speed,
            speed + 0.5,
            entry - 1.5 * 25.0 / speed + length / (speed + 0.5)
        );
        let (plans, failed) = plan_all(
            road(2, length),
            &format!("{front}\na,4,2,{entry},1,{speed},{},1,{speed}", entry + length / speed),
        );
        assert_eq!(failed, []);
        assert!(plans[1].samples.iter().all(|it| (it.speed - speed).abs() < 1e-3), "{speed}");
    }
}

#[test]
fn a_car_that_waits_in_a_jam_does_not_reverse() {
    let (plans, _) = plan_all(road(1, 60.0), "a,4,2,0,1,10,60,1,10");
    assert!(plans[0].residuals[1] < 1e-6 && plans[0].samples[300].speed < 0.01);
}

#[test]
fn cars_use_only_their_own_ramps_and_only_where_those_are() {
    let ramps =
        [(100.0, 300.0, true), (600.0, 800.0, false)].map(|(from, to, is_on_ramp)| Ramp { from, to, is_on_ramp });
    let with_ramps = || Road { ramps: ramps.into(), ..road(1, 1000.0) };
    let rows = "through,4,2,0,1,20,50,1,20\njoins,4,2,5,2,20,52,1,20\nleaves,4,2,10,1,20,50,2,20\nboth,4,2,30,2,20,65,2,20\n\
                lost,4,2,90,2,20,115,1,20,500,1000";
    let (plans, failed) = plan_all(with_ramps(), rows);
    assert_eq!(plans.iter().map(|plan| plan.lane_changes).collect::<Vec<_>>(), [0, 1, 1, 2]);
    assert!(failed.len() == 1 && failed[0].reason.contains("ramps"));
    let mut beside = plans.iter().flat_map(|plan| &plan.samples).filter(|it| it.d + 1.0 > 3.7 + 1e-6);
    assert!(beside.all(|it| ramps.iter().any(|ramp| (ramp.from - 1e-6..=ramp.to + 1e-6).contains(&it.s))));

    let overtaking = "slow,4.5,1.8,0,1,15,66,1,15\nfast,4.5,1.8,4,1,24,46,1,24";
    assert_eq!(plan_all(with_ramps(), overtaking).1.len(), 1);
}

#[test]
fn a_steady_car_is_kept_between_close_sensors() {
    for (spacing, speed) in
        [20.0, 51.0].into_iter().flat_map(|spacing| (10..34).map(move |speed| (spacing, f64::from(speed))))
    {
        let row = |section: u32| {
            let [from, to] = [section, section + 1].map(|sensor| f64::from(sensor) * spacing);
            format!("a,4,2,{},1,{speed},{},1,{speed},{from},{to}\n", from / speed, to / speed)
        };
        let (plans, failed) = plan_all(road(2, 600.0), &(0..5).map(row).collect::<String>());
        assert_eq!(failed, [], "{speed} m/s, {spacing} m");
        assert!(
            plans.len() == 1 && plans[0].samples.iter().all(|it| (it.speed - speed).abs() < 1e-6),
            "{speed} m/s, {spacing} m"
        );
    }
}

#[test]
fn a_chain_of_sensors_gives_one_path_through_all_of_them() {
    let rows = "a,4,2,20.03,2,11,38,2,20,300,600\nb,4,2,3,1,15,43,1,15,0,600\na,4,2,0,1,18,20.03,2,11,0,300";
    let (plans, failed) = plan_all(road(2, 600.0), rows);
    assert_eq!((plans.len(), plans[0].samples.len(), failed), (2, 381, Vec::new()));
    let middle = plans[0].samples[200];
    assert!((middle.s - 299.67).abs() < 1e-6 && (middle.speed - 11.0).abs() < 1e-6 && middle.d > 3.7);
    let (plans, failed) = plan_all(road(2, 600.0), &rows.replacen("20.03,2,11", "20.03,1,11", 1));
    assert!(plans.len() == 1 && failed[0].reason.contains("on line 4"));
}

#[test]
fn on_an_empty_road_a_car_changes_lane_in_the_middle_of_its_trip() {
    let (plans, _) = plan_all(road(2, 400.0), "a,4.5,1.8,0,1,20,20,2,20\n");
    // By 40% of the 200 ticks the change has not ended, and just after 60% it has begun.
    assert!(plans[0].samples[75].d < 5.5 && plans[0].samples[130].d > 1.86, "{:?}", plans[0].samples);
}

/// The clips are not part of the project. `THRONG_US101` names their table.
#[test]
#[ignore = "needs the US-101 clips"]
fn real_traffic_is_reconstructed_whole_and_closely() {
    let table = std::fs::read_to_string(std::env::var("THRONG_US101").unwrap()).unwrap();
    let rows: Vec<(&str, Vec<f64>)> = table
        .lines()
        .skip(1)
        .filter_map(|line| line.split_once(','))
        .map(|(clip, rest)| (clip, rest.split(',').map(|it| it.parse().unwrap()).collect()))
        .collect();
    let mut counts = [0; 2];
    let mut squares = Vec::new();
    for clip in rows.chunk_by(|a, b| a.0 == b.0) {
        let cars = clip
            .chunk_by(|a, b| a.1[0] == b.1[0])
            .filter(|car| car.len() > 40 && car.iter().all(|row| row.1[5] <= 5.0));
        let cars: Vec<_> = cars.map(|car| &car[..=(car.len() - 1) / 5 * 5]).collect();
        let record = |index: usize| {
            let a = &cars[index][0].1;
            let b = &cars[index][cars[index].len() - 1].1;
            [index as f64, a[6], a[7], a[1], a[5], a[4], b[1], b[5], b[4], a[2], b[2]]
                .map(|it| it.to_string())
                .join(",")
                + "\n"
        };
        let (plans, _) =
            plan_all(Road { lane_width: 3.4, ..road(5, 300.0) }, &(0..cars.len()).map(record).collect::<String>());
        counts = [counts[0] + plans.len(), counts[1] + cars.len()];
        for plan in plans {
            squares.extend(
                plan.samples
                    .iter()
                    .zip(cars[plan.vehicle.id.parse::<usize>().unwrap()])
                    .map(|(own, real)| (own.s - real.1[2]).powi(2)),
            );
        }
    }
    let error = (squares.iter().sum::<f64>() / squares.len() as f64).sqrt();
    // Cubic Hermite interpolation has an error of 1.1646 m.
    assert!(counts == [174; 2] && error < 1.16, "{counts:?}, {error} m");
    println!("{error} m");
}

#[test]
fn an_hour_streams_as_it_batches_in_bounded_memory() {
    let row = |car: u32| {
        let mut draws = Stream::new(2, 0).draws(car, 0);
        let lane = 1 + car % 3;
        let time = f64::from(car) + draws.uniform();
        let speed = 31.0 - 4.0 * f64::from(lane) + 2.0 * draws.uniform();
        format!("{car},4.5,1.8,{time},{lane},{speed},{},{lane},{speed}\n", time + 100.0 / speed)
    };
    let rows: String = (0..3600).map(row).collect();
    let mut cars = vehicles(&rows);
    let mut planner = Planner::new(road(3, 100.0), 10.0);
    let mut streamed = Vec::new();
    let mut most = 0;
    cars.sort_by(|a, b| a.ends[1].time.total_cmp(&b.ends[1].time));
    let straggler = cars[0].clone();
    for car in cars {
        planner.add(car).unwrap();
        streamed.extend(std::iter::from_fn(|| planner.plan_next()).map(Result::unwrap));
        most = most.max(planner.held());
    }
    assert!(most < 30 && streamed.len() > 3570 && planner.add(straggler).unwrap_err().reason.contains("window"));
    planner.close();
    streamed.extend(std::iter::from_fn(|| planner.plan_next()).map(Result::unwrap));
    assert!(streamed == plan_all(road(3, 100.0), &rows).0);
}

#[test]
fn records_read_the_same_however_they_were_saved() {
    let essence =
        |text: &str| read(text).unwrap().into_iter().map(|row| Vehicle { line: 0, ..row.unwrap() }).collect::<Vec<_>>();
    let clean = essence(&format!("{HEADER}a,4.5,1.8,1.125,1,10,20,2,15"));
    for text in [
        "\u{feff}Count of 3 May;;\r\n\r\nID;Length;Width;Entry Time;Entry Lane;Entry Speed;Exit Time;Exit Lane;Exit Speed\r\n;;;\r\na;4,5;1,8;1,125;1;10;20;2;15\r\n",
        "exit_speed\texit_lane\texit_time\tentry_speed (km/h)\tentry_lane\tentry_time [ms]\twidth\tlength\tid\r15\t2.0\t20\t36\t1\t1125\t1.8\t4.5\t\"a\"",
        "id,length_m,width_cm,entry_time_s,entry_lane,entry_speed_km_h,exit_time,exit_lane,exit speed km/h,note\n\
         a,4.5,180,1.125,1,36,20,2,54,\"two\nlines\"\nAverage,4.5,180,1.125,1,36,20,2,54\n",
    ] {
        assert_eq!(essence(text), clean);
    }
    assert!(read(&HEADER.replace("exit_lane", "lane")).unwrap_err().contains("no column exit_lane"));
    assert!(read(&HEADER.replace("entry_speed", "entry_speed (knots)")).unwrap_err().contains("unit"));
}

#[test]
fn an_impossible_record_is_listed_with_its_line_and_the_rest_go_on() {
    for (row, words) in [
        ("b,4,2,9,1,15,8,1,15", "not after its entry"),
        ("b,4,2,9,3,15,29,1,15", "no lane 3"),
        ("b,4,2,9,1,fast,29,1,15", "entry_speed"),
        ("b,4,2,9,1,15,29,1", "no exit_speed"),
        ("b,4,2,9,1,50,29,1,15", "top speed"),
        ("b,4,2,9,1,15,12,1,15", "cannot cover"),
        ("b,4,2,0.1,1,15,22,1,15", "where it enters"),
        ("b,4,2,9,1,15,1e9,1,15", "limit"),
        ("\"b,4,2,9,1,15,29,1,15", "never closed"),
        ("b,4\0\0,2", "no text"),
        (&"b,4,2,".repeat(100_000), "too long"),
    ] {
        let road = Road { max_speed: Some(35.0), ..road(2, 300.0) };
        let (plans, failed) = plan_all(road, &format!("a,4,2,0,1,15,20,1,15\n{row}\nc,4,2,30,1,15,50,1,15"));
        assert!(plans.len() == 2 && failed[0].line == 3 && failed[0].reason.contains(words), "{row}: {failed:?}");
    }
}
