use super::*;
use glam::{DVec2, DVec3, dvec2, dvec3};
use throng_core::frame::{AgentFrame, AgentId, Detector, Detectors, Frame, Scale, Storey, Zone};
use throng_core::geom::{Region, Segment, Shape};
use throng_formats::{TrackInfo, Tracks, TracksByFrame};

fn detector<Place>(place: Place) -> Detector<Place> {
    Detector { name: "g".into(), ..Detector::new(place) }
}

fn square(from: (f64, f64), to: (f64, f64)) -> Vec<DVec2> {
    Shape::aligned_box(from.into(), to.into()).outline()
}

/// A line along x = 0 from y = -1 to 1, and an area from (0, -1) to (2, 1).
fn detectors() -> Detectors {
    let zone = Zone { outline: square((0., -1.), (2., 1.)), scale: Scale::Walkway, cutoff: None };
    Detectors { lines: vec![detector(Segment::new(dvec2(0., -1.), dvec2(0., 1.)))], areas: vec![detector(zone)] }
}

fn by_frame(tracks: Vec<Vec<(i64, DVec3)>>) -> TracksByFrame {
    let info = TrackInfo { metres_per_unit: 1.0, ..TrackInfo::default() };
    TracksByFrame::of(&Tracks { tracks, looks: Vec::new(), info }).unwrap()
}

/// At ten frames a second, in a room from (-4, -1) to (4, 1) with these holes.
fn measured(tracks: Vec<Vec<(i64, DVec3)>>, detectors: &Detectors, holes: &[Vec<DVec2>]) -> MeasurementResults {
    let tracks = by_frame(tracks);
    let playback = Playback::new(&tracks, 10.0, &[]).unwrap();
    let room = Region { pieces: vec![[&[square((-4., -1.), (4., 1.))], holes].concat()] };
    let mut survey = playback.survey(detectors, |_| room.clone());
    playback.play_through(&mut survey).unwrap();
    survey.findings()
}

fn along(xs: impl IntoIterator<Item = f64>, y: f64, first: i64) -> Vec<(i64, DVec3)> {
    (first..).zip(xs).map(|(frame, x)| (frame, dvec3(x, y, 0.0))).collect()
}

fn walk(first: i64) -> Vec<(i64, DVec3)> {
    along((0..=69).map(|step| -2.95 + 0.1 * f64::from(step)), 0.0, first)
}

#[track_caller]
fn assert_is(found: Option<f64>, wanted: f64) {
    assert!(found.is_some_and(|found| (found - wanted).abs() < 1e-6), "{found:?} is not {wanted}");
}

#[test]
fn each_person_is_counted_once() {
    for (track, count) in [
        (along([-0.2, -0.1, 0.0, 0.0, 0.0, 0.0, 0.0, 0.1, 0.2], 0.0, 0), 1),
        (along([-0.1, 0.1, -0.1, 0.1], 0.0, 0), 1),
        (along([-0.1, 0.1], 1.5, 0), 0),
        (along([-3.0, 3.0], 0.0, 0), 0),
        ([along([-0.3], 0.0, 0), along([0.3, 0.4], 0.0, 6)].concat(), 1),
    ] {
        let bystander = along([3.0; 9], 0.0, 0);
        assert_eq!(
            measured(vec![track.clone(), bystander], &detectors(), &[]).lines[0].1.crossings,
            count,
            "{track:?}"
        );
    }
}

#[test]
fn a_steady_stream_has_its_flow_density_speed_and_times() {
    let tracks: Vec<_> = (0..20).map(|person| walk(10 * person)).collect();
    let mut detectors = detectors();
    let findings = measured(tracks.clone(), &detectors, &[]);
    assert_eq!(
        (findings.lines[0].1.crossings, findings.lines[0].1.rightwards, findings.lines[0].1.flow_frames),
        (20, 20, Some([60, 180]))
    );
    assert_is(findings.lines[0].1.flow, 1.0);
    assert_is(findings.areas[0].1.time_inside, 2.0);
    // Each track has 70 frames, and in a file a journey lasts from the first of them to the last.
    assert_is(findings.travel_time.mean, 6.9);

    detectors.lines[0].window = Some([7.0, 17.0]);
    detectors.areas[0].window = Some([7.0, 16.9]);
    let MeasurementResults { lines, areas, .. } = measured(tracks, &detectors, &[]);
    assert_eq!((lines[0].1.crossings, areas[0].1.level_of_service), (10, Some('C')));
    [areas[0].1.density, areas[0].1.voronoi_density, lines[0].1.specific_flow]
        .into_iter()
        .for_each(|it| assert_is(it, 0.5));
    [areas[0].1.speed, areas[0].1.voronoi_speed].into_iter().for_each(|it| assert_is(it, 1.0));
}

#[test]
fn a_file_of_every_fifth_frame_or_with_a_long_pause_gives_the_same_means() {
    let standing =
        |frames: &mut dyn Iterator<Item = i64>| vec![frames.map(|frame| (frame, dvec3(1.0, 0.0, 0.0))).collect()];
    let sparse = measured(standing(&mut (3..=103).step_by(5)), &detectors(), &[]);
    assert_is(sparse.areas[0].1.density, 0.25);
    assert_is(sparse.waiting_time.mean, 10.0);
    assert_is(measured(standing(&mut [0, 1, 999_999_999_999].into_iter()), &detectors(), &[]).areas[0].1.density, 0.0);
}

#[test]
fn a_cell_ends_at_walls_and_is_shared_by_those_on_one_point() {
    let voronoi = |xs: &[f64], holes: &[Vec<DVec2>]| {
        measured(xs.iter().map(|&x| along([x], 0.0, 0)).collect(), &detectors(), holes).areas[0].1.voronoi_density
    };
    assert_is(voronoi(&[1.0], &[]), 1.0 / 16.0);
    assert_is(voronoi(&[1.0, 1.0, -1.0], &[]), 2.0 / 8.0);
    assert_is(voronoi(&[1.0], &[square((-1.1, -1.), (-1., 1.))]), 1.0 / 10.0);
    assert_is(voronoi(&[1.5], &[square((0.5, -0.5), (1., 0.5))]), 3.5 / 15.5 / 4.0);
}

#[test]
fn a_gauge_keeps_to_its_storey() {
    let mut detectors = detectors();
    detectors.lines[0].heights = Some(Storey { floor: Some(0.0), ..Storey::default() }.into());
    detectors.areas[0].heights = detectors.lines[0].heights.clone();
    let above = walk(0).into_iter().map(|(frame, at)| (frame, at.with_z(4.0))).collect();
    let MeasurementResults { lines, areas, .. } = measured(vec![walk(0), above], &detectors, &[]);
    assert_eq!((lines[0].1.crossings, areas[0].1.visitors), (1, 1));
}

#[test]
fn a_long_run_is_traced_in_bounded_memory_up_to_its_last_frame() {
    let mut survey = Survey::new(&Detectors::default(), |_| Region::default(), 0.1, 1);
    let mut ended = 0;
    for step in 0..20_000 {
        let agents = vec![AgentFrame { id: AgentId(step as u32 / 50), ..AgentFrame::default() }];
        ended += survey.see(&Frame { step, agents, ..Frame::default() }).journeys.len();
    }
    let last = survey.finish().journeys;
    let series = survey.trace.series(0).collect::<Vec<_>>();
    assert!(series.len() <= 1025 && series.is_sorted_by(|a, b| a[0] < b[0]) && series.last() == Some(&[1999.9, 1.0]));
    assert_eq!((ended, last.len(), last[0].finished), (399, 1, false));
}

/// Walks at 1 m/s from each x to the next, at ten frames a second.
fn shuttle(turns: &[f64]) -> Vec<(i64, DVec3)> {
    let leg = |&[from, to]: &[f64; 2]| {
        let steps = ((to - from).abs() * 10.0).round();
        (0..steps as u32).map(move |step| from + (to - from) * f64::from(step) / steps)
    };
    along(turns.array_windows().flat_map(leg).chain(turns.last().copied()), 0.0, 0)
}

#[test]
fn every_pass_counts_once_the_person_is_half_a_metre_beyond_or_gone() {
    for (track, passes) in [
        (shuttle(&[-1.05, 1.05, -1.05, 1.05]), 3),
        (shuttle(&[-1.05, 0.25, -0.25, 0.25, -0.25, 1.05]), 1),
        (shuttle(&[-1.05, 0.35, -1.05]), 0),
        (shuttle(&[-1.05, 0.15]), 1),
        (along([-0.6, -0.1, 0.0, -0.1, 0.1, 0.6], 0.0, 0), 1),
        (along([-0.6, -0.1, 0.0, -0.1, -0.6], 0.0, 0), 0),
        (along([-0.1, 0.1, -3.5], 0.0, 0), 1),
    ] {
        let bystander = along([3.0; 70], 0.0, 0);
        let line = measured(vec![track.clone(), bystander], &detectors(), &[]).lines.remove(0).1;
        assert_eq!((line.crossings, line.passes), (1, passes), "{track:?}");
    }
}

#[test]
fn flow_counts_those_who_pass_again() {
    let turns: Vec<f64> = (0..=20).map(|turn| if turn % 2 == 0 { -0.95 } else { 1.05 }).collect();
    let line = measured(vec![shuttle(&turns)], &detectors(), &[]).lines.remove(0).1;
    assert_eq!(line.passes, 20);
    assert_is(line.flow, 0.5);
    assert_is(line.last_crossing, 39.1);
}

#[test]
fn specific_flow_is_per_metre_of_the_openings() {
    let room = square((-4., -3.), (4., 3.));
    let barriers = [square((-0.2, -2.5), (0.2, -0.4)), square((-0.2, 0.4), (0.2, 2.9))];
    let walkable = Region { pieces: vec![[&[room], &barriers[..]].concat()] };
    // The line sticks out of the room, and its two outer gaps stay unused.
    for x in [0.0, 0.2] {
        let mut detectors =
            Detectors { lines: vec![detector(Segment::new(dvec2(x, -5.), dvec2(x, 5.)))], areas: Vec::new() };
        detectors.divide_lines(&walkable);
        let line = measured((0..20).map(|person| walk(10 * person)).collect(), &detectors, &[]).lines.remove(0).1;
        assert_is(line.specific_flow, 1.0 / (0.5 + 0.8 + 0.1));
    }
}

/// Stands in the area between two seconds, at `rate` frames a second.
fn stay(from: f64, to: f64, y: f64, rate: f64) -> Vec<(i64, DVec3)> {
    along(std::iter::repeat_n(1.0, ((to - from) * rate) as usize), y, (from * rate) as i64)
}

fn measured_at(rate: f64, tracks: Vec<Vec<(i64, DVec3)>>) -> MeasurementResults {
    let tracks = by_frame(tracks);
    let playback = Playback::new(&tracks, rate, &[]).unwrap();
    let mut survey = playback.survey(&detectors(), |_| Region { pieces: vec![vec![square((-4., -1.), (4., 1.))]] });
    playback.play_through(&mut survey).unwrap();
    survey.findings()
}

#[test]
fn the_level_of_service_is_that_of_the_busiest_period_at_any_frame_rate() {
    for rate in [2.0, 10.0, 50.0] {
        let mut tracks = vec![stay(0.0, 200.0, 0.9, rate)];
        tracks.extend((0..4).map(|person| stay(40.0, 50.0, 0.1 * f64::from(person), rate)));
        // A burst of one second is denser, but does not last.
        tracks.extend((0..12).map(|person| stay(100.0, 101.0, -0.05 * f64::from(person), rate)));
        let area = measured_at(rate, tracks).areas.remove(0).1;
        let period = area.busiest_period.unwrap();
        assert_eq!((area.level_of_service, period.density, area.peak_density), (Some('E'), 1.25, 3.25));
        assert_is(Some(period.start), 40.0 - 1.0 / rate);
        assert_is(Some(period.end), 50.0 - 1.0 / rate);
    }
}

#[test]
fn waiting_does_not_depend_on_the_frame_rate() {
    for rate in [2.0, 10.0, 50.0] {
        // The walker stands for 4 s on the way, and sways by 2 cm three times a second.
        let x = |time: f64| time.min(2.0) + (time - 6.0).max(0.0) + 0.02 * (time * 19.0).sin() - 3.0;
        let track = along((0..(8.0 * rate) as u32).map(|frame| x(f64::from(frame) / rate)), 0.0, 0);
        let waiting = measured_at(rate, vec![track]).waiting_time.mean.unwrap();
        assert!((waiting - 3.4).abs() < 0.25, "{waiting} s at {rate} frames a second");
    }
}

#[test]
fn short_tracks_and_covered_ground_leave_the_voronoi_speed_alone() {
    let tracks = (0..30).map(|person| along((0..7).map(|step| 0.15 * f64::from(step)), 0.0, 9 * person)).collect();
    let area = measured(tracks, &detectors(), &[square((1.5, 0.2), (1.9, 0.9))]).areas.remove(0).1;
    assert_is(area.voronoi_speed, 1.5);
    assert_is(area.speed, 1.5);
}

#[test]
fn premovement_is_no_waiting_and_those_under_way_are_missing_from_the_times() {
    let mut survey = Survey::new(&detectors(), |_| Region::default(), 0.1, 1);
    let mut journeys = Vec::new();
    for step in 0..=100 {
        let x = 1.0 + (step as f64 - 50.0).clamp(0.0, 20.0) / 10.0;
        let late = AgentFrame {
            position: dvec3(x, 0.0, 0.0),
            premoving: step < 50,
            finished: step >= 70,
            ..AgentFrame::default()
        };
        let blocked = AgentFrame { id: AgentId(1), position: dvec3(1.0, 0.5, 0.0), ..AgentFrame::default() };
        journeys.extend(survey.see(&Frame { step, agents: vec![late, blocked], ..Frame::default() }).journeys);
    }
    survey.finish();
    let findings = survey.findings();
    assert_is(journeys[0].premove, 5.0);
    assert_eq!(
        crate::json::to_value(&findings.waiting_time),
        serde_json::json!({"mean": 0.0, "max": 0.0, "count": 1, "missing": 1})
    );
    assert_is(findings.areas[0].1.waiting_inside, 10.1 / 2.0);
    assert!(findings.text().contains("1 missing") && findings.text().contains("1 had not left"));
}
