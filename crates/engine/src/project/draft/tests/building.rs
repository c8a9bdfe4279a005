//! These tests draw buildings of several storeys, and run them.

use super::*;

fn span(draft: &mut Draft, kind: SpanKind, [from, to]: [[f64; 2]; 2], layer: &str) {
    draft.add(Piece::Span(kind, Segment::new(from.into(), to.into())), layer).unwrap();
}

fn boxed(draft: &mut Draft, kind: BoxKind, [min, max]: [[f64; 2]; 2], layer: &str) {
    draft.add(Piece::Box(kind, Bounds { min: min.into(), max: max.into() }), layer).unwrap();
}

#[track_caller]
fn assert_clears(draft: &Draft, people: usize) {
    let mut run = draft.load(&[]);
    while run.ending().is_none() {
        run.step();
    }
    let summary = crate::study::Summary::so_far(&*run, None).json();
    assert!(summary["ended"] == "all_final" && summary["finished"] == people, "{summary}\n{}", draft.text());
}

/// Two storeys each have two rooms with a door between, and four people in the east one. An exit is at the west.
fn two_storeys() -> Draft {
    let mut draft = with_rooms(
        &[[DVec2::ZERO, dvec2(12.0, 10.0)], [dvec2(12.0, 0.0), dvec2(20.0, 10.0)]],
        &[[dvec2(12.0, 8.0), dvec2(12.0, 9.0)]],
    );
    span(&mut draft, SpanKind::Exit, [[0.0, 4.0], [0.0, 5.0]], "ground");
    boxed(&mut draft, BoxKind::People, [[16.0, 1.0], [18.0, 3.0]], "ground");
    assert_eq!(draft.duplicate_storey("ground").unwrap(), "F1");
    draft
}

#[test]
fn every_way_between_storeys_works_as_it_is_drawn() {
    for (kind, ends, layer) in [
        (SpanKind::StairCore, [[16.0, 10.0], [16.0, 11.0]], "F1"),
        (SpanKind::StairCore, [[13.5, 5.0], [14.5, 5.0]], "ground"),
        (SpanKind::Lift, [[3.0, 10.0], [4.1, 10.0]], "ground"),
        (SpanKind::Flight, [[3.0, 2.0], [9.0, 2.0]], "ground"),
        (SpanKind::Escalator, [[9.0, 2.0], [3.0, 2.0]], "F1"),
    ] {
        let mut draft = two_storeys();
        span(&mut draft, kind, ends, layer);
        assert_eq!(draft.text().matches("<Exit").count(), 1);
        assert_clears(&draft, 8);
    }
}

#[test]
fn every_other_piece_starts_valid() {
    let mut draft = with_rooms(&[[DVec2::ZERO, dvec2(20.0, 10.0)]], &[]);
    span(&mut draft, SpanKind::Exit, [[0.0, 4.0], [0.0, 5.0]], "ground");
    span(&mut draft, SpanKind::Gates, [[3.0, 0.0], [3.0, 10.0]], "ground");
    span(&mut draft, SpanKind::Train, [[20.0, 10.0], [20.0, 0.0]], "ground");
    span(&mut draft, SpanKind::Counter, [[6.0, 9.0], [10.0, 9.0]], "ground");
    boxed(&mut draft, BoxKind::Place, [[6.0, 1.0], [8.0, 3.0]], "ground");
    boxed(&mut draft, BoxKind::Refuge, [[9.0, 1.0], [11.0, 3.0]], "ground");
    boxed(&mut draft, BoxKind::Smoke, [[6.0, 4.0], [8.0, 6.0]], "ground");
    boxed(&mut draft, BoxKind::Seating, [[13.0, 1.0], [15.2, 2.8]], "ground");
    boxed(&mut draft, BoxKind::People, [[16.0, 6.0], [18.0, 8.0]], "ground");
    let people = draft.selected().unwrap();
    ["counter 1", "place 1"].into_iter().for_each(|to| draft.add_visit(people, to).unwrap());
    assert_clears(&draft, 8 + 4);

    draft.select(Some(draft.part("counter 1")));
    draft.remove_selected().unwrap();
    assert_eq!(draft.text().matches("<Visit").count(), 1);
}

#[test]
fn a_storey_is_bare_until_it_has_a_room_and_takes_its_flights_with_it() {
    let mut draft = two_storeys();
    span(&mut draft, SpanKind::Flight, [[3.0, 2.0], [9.0, 2.0]], "ground");
    assert_eq!((draft.add_storey().unwrap().as_str(), draft.bare_storey()), ("F2", Some("F2")));
    boxed(&mut draft, BoxKind::Room, [[0.0, 0.0], [5.0, 5.0]], "F2");
    assert_eq!((draft.bare_storey(), draft.load(&[]).info().storeys[2].clone()), (None, ("F2".into(), 7.0)));
    draft.remove_storey("F1").unwrap();
    assert_clears(&draft, 4);

    let mut office = Draft::open(&request("office".as_ref())).unwrap();
    let storeys = office.layers().len();
    office.add_storey().unwrap();
    assert_eq!(office.load(&[]).info().storeys.len(), storeys + 1);
}

#[test]
fn a_detached_drawing_has_the_same_walls() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.xml");
    std::fs::write(folder.path().join("plan.wkt"), "POLYGON ((0 0, 9 0, 9 5, 0 5, 0 0), (1 1, 2 1, 2 2, 1 1))")
        .unwrap();
    let people = "<People count='3' min_x='4' min_y='1' max_x='8' max_y='4'/>";
    std::fs::write(
        &path,
        format!("<Project><Experiment><ObstacleSet type='file' file_name='plan.wkt'/>{people}</Experiment></Project>"),
    )
    .unwrap();
    let mut draft = Draft::open(&request(&path)).unwrap();
    let linked = draft.wall_length();
    assert!(draft.is_linked((0, 2)));
    draft.detach((0, 2)).unwrap();
    std::fs::remove_file(folder.path().join("plan.wkt")).unwrap();
    assert_eq!((draft.wall_length(), draft.items.iter().filter(|it| it.role == Role::Wall).count()), (linked, 2));
}

#[test]
fn the_usual_parts_of_a_state_machine_start_valid() {
    let registry = Registry::new();
    let mut draft = Draft::open(&request("doorway".as_ref())).unwrap();
    let first = |draft: &Draft, tag: &str| draft.elements().find(|(_, node)| node.is(tag)).unwrap().0;
    draft.add_state().unwrap();
    let state = draft.selected().unwrap();
    draft.add_transition(state, first(&draft, "State")).unwrap();
    for child in [("GoalSelector", "nearest"), ("VelComponent", "route")] {
        draft.add_blank(&registry, state, child).unwrap();
    }
    for (parent, child) in [
        ("GoalSet", ("Goal", "AABB")),
        ("BFSM", ("Transition", "")),
        ("Experiment", ("AgentProfile", "")),
        ("Experiment", ("Area", "")),
        ("Experiment", ("Counter", "")),
    ] {
        draft.add_blank(&registry, first(&draft, parent), child).unwrap();
        draft.load(&[]);
    }
    let timer = registry.specs().find(|spec| spec.name == "timer").unwrap();
    draft.set_type(first(&draft, "Condition"), None, timer).unwrap();
    let duration = throng_core::input::Attr::find(timer.attrs, &|attr| attr.covers("dist")).unwrap();
    for law in ["u", "n", "lognormal", "triangular", "truncated", "table", "c"] {
        draft.set_law(first(&draft, "Condition"), duration, law).unwrap();
        draft.load(&[]);
    }
}
