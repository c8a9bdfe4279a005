use super::*;
use crate::frame::{AgentFrame, AgentId, Frame, Gauge, Gauges, Scale, Zone};
use crate::geom::{Region, Segment, Shape};
use crate::input::Tracks;
use glam::{DVec2, DVec3, dvec2, dvec3};

fn gauge<Place>(place: Place) -> Gauge<Place> {
    Gauge { name: "g".into(), place, layer: 0, heights: None, window: None }
}

fn square(from: (f64, f64), to: (f64, f64)) -> Vec<DVec2> {
    Shape::aligned_box(from.into(), to.into()).outline()
}

/// A line along x = 0 from y = -1 to 1, and an area from (0, -1) to (2, 1).
fn gauges() -> Gauges {
    let zone = Zone { outline: square((0., -1.), (2., 1.)), scale: Scale::Walkway, cutoff: None };
    Gauges { lines: vec![gauge(Segment::new(dvec2(0., -1.), dvec2(0., 1.)))], areas: vec![gauge(zone)] }
}

/// At ten frames a second, in a room from (-4, -1) to (4, 1) with these holes.
fn measured(tracks: Vec<Vec<(i64, DVec3)>>, gauges: &Gauges, holes: &[Vec<DVec2>]) -> Findings {
    let playback = Playback::new(&Tracks { tracks, ..Tracks::default() }, 1.0, 10.0);
    let room = Region { pieces: vec![[&[square((-4., -1.), (4., 1.))], holes].concat()] };
    let mut survey = playback.survey(gauges, |_| room.clone());
    playback.play(&mut survey).for_each(drop);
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
        assert_eq!(measured(vec![track.clone(), bystander], &gauges(), &[]).lines[0].1.crossings, count, "{track:?}");
    }
}

#[test]
fn a_steady_stream_has_its_flow_density_speed_and_times() {
    let (tracks, mut gauges): (Vec<_>, _) = ((0..20).map(|person| walk(10 * person)).collect(), gauges());
    let findings = measured(tracks.clone(), &gauges, &[]);
    assert_eq!(
        (findings.lines[0].1.crossings, findings.lines[0].1.rightwards, findings.lines[0].1.frames.clone()),
        (20, 20, Some(60..=180))
    );
    assert_is(findings.lines[0].1.flow, 1.0);
    assert_is(findings.areas[0].1.time_inside, 2.0);
    assert_is(findings.travel.map(|times| times[0]), 6.9);

    (gauges.lines[0].window, gauges.areas[0].window) = (Some([7.0, 17.0]), Some([7.0, 16.9]));
    let Findings { lines, areas, .. } = measured(tracks, &gauges, &[]);
    assert_eq!((lines[0].1.crossings, areas[0].1.letter()), (10, Some('C')));
    [areas[0].1.density, areas[0].1.voronoi_density, lines[0].1.specific_flow]
        .into_iter()
        .for_each(|it| assert_is(it, 0.5));
    [areas[0].1.speed, areas[0].1.voronoi_speed].into_iter().for_each(|it| assert_is(it, 1.0));
}

#[test]
fn a_file_of_every_fifth_frame_or_with_a_long_pause_gives_the_same_means() {
    let standing =
        |frames: &mut dyn Iterator<Item = i64>| vec![frames.map(|frame| (frame, dvec3(1.0, 0.0, 0.0))).collect()];
    let sparse = measured(standing(&mut (3..=103).step_by(5)), &gauges(), &[]);
    assert_is(sparse.areas[0].1.density, 0.25);
    assert_is(sparse.waiting.map(|times| times[0]), 10.0);
    assert_is(measured(standing(&mut [0, 1, 999_999_999_999].into_iter()), &gauges(), &[]).areas[0].1.density, 0.0);
}

#[test]
fn a_cell_ends_at_walls_and_is_shared_by_those_on_one_point() {
    let voronoi = |xs: &[f64], holes: &[Vec<DVec2>]| {
        measured(xs.iter().map(|&x| along([x], 0.0, 0)).collect(), &gauges(), holes).areas[0].1.voronoi_density
    };
    assert_is(voronoi(&[1.0], &[]), 1.0 / 16.0);
    assert_is(voronoi(&[1.0, 1.0, -1.0], &[]), 2.0 / 8.0);
    assert_is(voronoi(&[1.0], &[square((-1.1, -1.), (-1., 1.))]), 1.0 / 10.0);
    assert_is(voronoi(&[1.5], &[square((0.5, -0.5), (1., 0.5))]), 3.5 / 15.5 / 4.0);
}

#[test]
fn a_gauge_keeps_to_its_storey() {
    let mut gauges = gauges();
    (gauges.lines[0].heights, gauges.areas[0].heights) = (Some([-1.5, 1.5]), Some([-1.5, 1.5]));
    let above = walk(0).into_iter().map(|(frame, at)| (frame, at.with_z(4.0))).collect();
    let Findings { lines, areas, .. } = measured(vec![walk(0), above], &gauges, &[]);
    assert_eq!((lines[0].1.crossings, areas[0].1.visitors), (1, 1));
}

#[test]
fn a_long_run_is_traced_in_bounded_memory_up_to_its_last_frame() {
    let (mut survey, mut ended) = (Survey::new(&Gauges::default(), |_| Region::default(), 0.1, 1), 0);
    for step in 0..20_000 {
        let agents = vec![AgentFrame { id: AgentId(step as u32 / 50), ..AgentFrame::default() }];
        ended += survey.see(&Frame { step, time: 0.0, agents }).journeys.len();
    }
    let (last, series) = (survey.finish().journeys, survey.trace.series(0).collect::<Vec<_>>());
    assert!(series.len() <= 1025 && series.is_sorted_by(|a, b| a[0] < b[0]) && series.last() == Some(&[1999.9, 1.0]));
    assert_eq!((ended, last.len(), last[0].finished), (399, 1, false));
}
