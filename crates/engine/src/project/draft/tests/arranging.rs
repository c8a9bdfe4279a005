//! These tests copy, turn and rename things, and tie them to parameters.

use super::*;

/// A room of 10 m by 8 m has a door at its east side, and an exit at its north.
fn room() -> Draft {
    let mut draft = with_rooms(&[[DVec2::ZERO, dvec2(10.0, 8.0)]], &[[dvec2(10.0, 3.0), dvec2(10.0, 4.0)]]);
    draft.add(Piece::Span(SpanKind::Exit, Segment::new(dvec2(2.0, 8.0), dvec2(3.0, 8.0))), "ground").unwrap();
    draft
}

/// Returns the ends of the first exit under some settings, to the millimetre.
fn exit_under(draft: &Draft, settings: &[&str]) -> [DVec2; 2] {
    let egress = draft.load(settings).egress().unwrap();
    let exit = egress.passages.iter().find(|it| it.kind == throng_core::sim::PassageKind::Exit).unwrap();
    let Bounds { min, max } = exit.entrances[0].1.bounds();
    [min, max].map(|end| (end * 1e3).round() / 1e3)
}

#[test]
fn a_varied_width_stays_the_width_however_its_exit_is_moved_or_turned() {
    let mut draft = room();
    assert_eq!(draft.vary_size(draft.item("exit 1"), 0, "Exit 1 Width").unwrap(), "exit_1_width");
    let wide = ["exit_1_width=3"];
    assert_eq!(exit_under(&draft, &wide), [dvec2(1.0, 8.0), dvec2(4.0, 8.0)]);
    draft.resize(draft.item("exit 1"), 0, 2.0).unwrap();
    assert_eq!(draft.parameters().map(|it| it.1).collect::<Vec<_>>(), ["2"]);
    draft.drag(draft.item("exit 1"), dvec2(-2.3, -4.0));
    assert_eq!(exit_under(&draft, &wide), [dvec2(0.0, 2.5), dvec2(0.0, 5.5)]);
    draft.select(Some(draft.part("room 1")));
    draft.turn(Turn::Rotate).unwrap();
    assert_eq!(exit_under(&draft, &wide), [dvec2(3.5, -1.0), dvec2(6.5, -1.0)]);
    draft.set(draft.part("exit_1_width"), "name", "w").unwrap();
    assert_eq!(exit_under(&draft, &["w=3"]), [dvec2(3.5, -1.0), dvec2(6.5, -1.0)]);
}

#[test]
fn a_parameter_follows_the_name_of_its_exit_and_leaves_a_copy_alone() {
    let mut draft = room();
    draft.vary_size(draft.item("exit 1"), 0, "Exit 1 Width").unwrap();
    draft.set(draft.part("exit 1"), "name", "Main door").unwrap();
    assert_eq!(draft.parameters().map(|it| it.0).collect::<Vec<_>>(), ["main_door_width"]);
    draft.paste(&draft.copy(&[draft.item("Main door")].into()).unwrap(), "ground").unwrap();
    let copy = draft.item("Main door 2");
    assert_eq!((draft.parameter_of_size(copy, 0), draft.items[copy].bounds().min), (None, dvec2(3.6, 8.0)));
    (0..2).for_each(|_| draft.undo(false));
    assert!(draft.text().contains("exit_1_width") && !draft.text().contains("ain"));
}

#[test]
fn a_varied_room_takes_its_exit_along() {
    let mut draft = room();
    draft.vary_size(draft.item("room 1"), 1, "depth").unwrap();
    assert_eq!(exit_under(&draft, &["depth=12"]), [dvec2(2.0, 12.0), dvec2(3.0, 12.0)]);
}

#[test]
fn four_turns_or_two_mirrors_change_nothing_and_one_mirror_keeps_a_block_solid() {
    let mut draft = room();
    let corners = vec![dvec2(1.0, 1.0), dvec2(3.0, 1.0), dvec2(1.0, 2.0), dvec2(1.0, 1.0)];
    draft.add(Piece::Walls(vec![Figure { corners, is_solid: true, layer: String::new() }]), "ground").unwrap();
    draft.add(Piece::Box(BoxKind::Seating, Bounds { min: dvec2(4.0, 1.0), max: dvec2(6.2, 4.6) }), "ground").unwrap();
    draft.selection = draft.items.iter().map(|item| item.part).collect();
    let before = draft.text().to_owned();
    for (turn, times) in [(Turn::Rotate, 4), (Turn::Mirror, 2), (Turn::Flip, 2)] {
        (0..times).for_each(|_| draft.turn(turn).unwrap());
        assert_eq!(draft.text(), before, "{turn:?}");
    }
    draft.turn(Turn::Mirror).unwrap();
    let seating = draft.items[draft.find(Role::People)].bounds();
    assert!(
        seating.min.abs_diff_eq(dvec2(3.8, 1.0), 1e-6) && seating.max.abs_diff_eq(dvec2(6.0, 4.6), 1e-6),
        "{seating:?}"
    );
    assert_eq!(draft.items.iter().filter(|item| item.role == Role::Wall && item.is_filled()).count(), 1);
}

#[test]
fn a_copy_has_its_doors_and_new_names_and_keeps_its_place_on_another_storey() {
    let mut draft = room();
    let clipping = draft.copy(&draft.with_attached(&[draft.item("room 1")])).unwrap();
    draft.paste(&clipping, "ground").unwrap();
    assert_eq!(draft.selection, ["room 2", "door 2", "exit 2"].map(|name| draft.part(name)));
    assert_eq!(draft.items[draft.item("room 2")].bounds().min, dvec2(1.0, -1.0));
    let storey = draft.add_storey().unwrap();
    draft.paste(&clipping, &storey).unwrap();
    let copy = &draft.items[draft.item("room 3")];
    assert_eq!((copy.layer.as_str(), copy.bounds().min), ("F1", DVec2::ZERO));
}

#[test]
fn a_new_name_is_followed_wherever_the_old_one_stood() {
    for scene in ["concourse", "clinic", "platform", "office", "museum"] {
        let mut draft = Draft::open(&request(scene.as_ref())).unwrap();
        let agents = draft.load(&[]).agent_counts();
        let kinds = ["State", "AgentProfile", "Exit", "Train", "Layer", "Parameter", "Door", "Lift", "Effect"];
        let named =
            draft.elements().filter(|(_, node)| kinds.iter().any(|tag| node.is(tag)) && node.attr("name").is_some());
        for part in named.map(|it| it.0).filter(|&part| draft.choices(part, "name").is_none()).collect::<Vec<_>>() {
            draft.set(part, "name", &format!("renamed_{}", part.1)).unwrap();
        }
        assert_eq!(draft.load(&[]).agent_counts().expected(), agents.expected(), "{scene}");
    }
    let mut draft = room();
    draft.add(Piece::Box(BoxKind::People, Bounds::at(DVec2::ONE * 3.0).grown(1.0)), "ground").unwrap();
    draft.add(Piece::Span(SpanKind::Exit, Segment::new(dvec2(5.0, 8.0), dvec2(6.0, 8.0))), "ground").unwrap();
    draft.set(draft.items[draft.find(Role::People)].part, "to", "exit 1: 2, exit 2: 1").unwrap();
    draft.set(draft.part("exit 2"), "name", "north").unwrap();
    assert!(draft.text().contains("to=\"exit 1: 2, north: 1\""));
    assert_eq!(draft.set(draft.part("north"), "name", "exit 1"), Err(EditError::NameTaken("exit 1".into())));
    assert_eq!(draft.set(draft.part("north"), "name", "a, b"), Err(EditError::UnusableName));
}

#[test]
fn unsaved_work_comes_back_and_does_not_hide_a_later_change_to_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.xml");
    let mut draft = room();
    let untitled = Draft::recover(&draft.unsaved_work().unwrap()).unwrap();
    assert!(untitled.text() == draft.text() && untitled.is_edited() && untitled.home().is_none());
    draft.save_as(&path).unwrap();
    assert!(draft.unsaved_work().is_none());
    draft.add_storey().unwrap();
    let work = draft.unsaved_work().unwrap();
    let recovered = Draft::recover(&work).unwrap();
    assert!(recovered.text() == draft.text() && recovered.is_edited() && recovered.conflicts().is_empty());
    std::fs::write(&path, "<Project/>").unwrap();
    assert_eq!(Draft::recover(&work).unwrap().conflicts(), [path]);
}
