//! These tests draw, change and save scenes.

use super::User;
use egui::{Key, Modifiers};
use glam::dvec2;
use image::AnimationDecoder;
use std::path::{Path, PathBuf};
use throng_engine::project::{Registry, Request};

const DOORWAY: &str = include_str!("../../../scenes/doorway.xml");

fn doorway(folder: &Path) -> PathBuf {
    std::fs::write(folder.join("hall.xml"), DOORWAY).unwrap();
    folder.join("hall.xml")
}

impl User {
    pub(super) fn text(&mut self) -> String {
        self.app().state.editor.as_ref().unwrap().draft.documents()[0].source.text.clone()
    }
}

#[test]
fn a_newcomer_draws_a_room_studies_it_widens_its_door_saves_it_and_exports_a_clip() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("room.xml");
    let clip = folder.path().join("room.gif");
    let mut user = User::with("New scene");
    user.click("Play");
    assert!(user.sees("cannot run yet") && user.sees("Add people"));
    user.click("Room");
    user.tap([2.0, 3.0]);
    user.type_line("10x8");
    user.click("Exit");
    user.tap([12.0, 7.0]);
    user.click("Source");
    user.draw([3.0, 4.0], [5.0, 10.0]);
    user.fill("Rate", "5");
    user.click("Line");
    user.tap([12.0, 7.0]);
    assert!(user.sees("50 agents. Space plays it"), "{}", user.text());

    user.play_to_the_end();
    let crossings = |user: &mut User| user.session().main().snapshot.measured.as_ref().unwrap().1.lines[0].1.crossings;
    let narrow = user.session().clock.time;
    let narrow_hash = user.state_hash();
    assert!(user.sees("Everyone finished") && crossings(&mut user) == 50);
    user.scrub(0.4);
    assert!((user.session().clock.time / narrow - 0.4).abs() < 0.02 && crossings(&mut user) < 40);
    let place = user.place_of(3);
    user.drag(egui::PointerButton::Primary, place, place);
    let selected = user.session().viewport.selected;
    user.click("Step back");
    assert!(selected.is_some() && user.session().viewport.selected == selected);
    assert!(user.sees("Preferred velocity") && user.sees("State history") && user.sees("Left the scene"));
    user.play_to_the_end();
    assert_eq!(user.state_hash(), narrow_hash);

    user.click("Edit scene");
    user.click("Select");
    // The inspector has narrowed the view since the room was framed.
    user.press(Key::Home);
    user.tap([1.0, 7.0]);
    user.tap([12.0, 7.0]);
    user.fill("Width", "2");
    user.press(Key::Enter);
    user.click("Save");
    user.type_line(&scene.display().to_string());
    assert!(!user.app().state.has_unsaved_edits() && std::fs::read_to_string(&scene).unwrap() == user.text());
    user.play_to_the_end();
    assert!(user.session().clock.time < 0.8 * narrow, "{}", user.text());
    assert_eq!(crossings(&mut user), 50, "{}", user.text());

    user.click("Export…");
    user.write(&clip.display().to_string());
    for (field, value) in [("Width", "320"), ("Height", "240"), ("From", "4"), ("To", "6")] {
        user.fill(field, value);
    }
    user.click("Export it");
    let decoder =
        image::codecs::gif::GifDecoder::new(std::io::BufReader::new(std::fs::File::open(clip).unwrap())).unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    assert_eq!(
        (frames.len(), frames[0].buffer().dimensions(), frames[0].delay().numer_denom_ms()),
        (50, (320, 240), (40, 1))
    );
    assert!(frames.array_windows().all(|[a, b]| a.buffer() != b.buffer()));

    // As `throng run` opens it.
    let mut run =
        Registry::new().open(&Request { file: Some(scene), ..Request::default() }).project.unwrap().simulation;
    while run.ending().is_none() {
        run.step();
    }
    assert_eq!(run.state_hash(), user.state_hash());
    let inner = |x: f64| {
        run.info()
            .walls
            .iter()
            .filter(|wall| wall.start.x == x && wall.end.x == x)
            .map(|wall| wall.length())
            .sum::<f64>()
            .round()
    };
    assert_eq!((inner(2.0), inner(12.0), run.info().detectors.lines[0].place.length()), (8.0, 6.0, 2.0));
}

#[test]
fn things_are_moved_deleted_and_brought_back_and_quitting_asks_first() {
    let folder = tempfile::tempdir().unwrap();
    let path = doorway(folder.path());
    let mut user = User::with_file(&folder.path().join("hall.xml"));
    user.click("Edit scene");
    user.draw([-10.0, 1.0], [-9.0, 1.5]);
    assert_eq!(user.text(), DOORWAY.replace(r#"anchor_x="-15" anchor_y="-5""#, r#"anchor_x="-14" anchor_y="-4.5""#));
    assert!(user.session().main().shown.agents[0].position.truncate().distance(dvec2(-14.0, -4.5)) < 0.26);
    user.press(Key::Delete);
    assert!(user.sees("The scene has no agents") && !user.text().contains("AgentGroup"));
    (0..2).for_each(|_| user.hold(Modifiers::COMMAND, Key::Z));
    assert!(user.text() == DOORWAY && !user.app().state.has_unsaved_edits());
    user.click("Redo");

    user.hold(Modifiers::COMMAND, Key::Q);
    user.click("Cancel");
    assert!(!user.app().quitting && std::fs::read_to_string(&path).unwrap() == DOORWAY);
    user.hold(Modifiers::COMMAND, Key::Q);
    user.click("Save them");
    assert!(user.app().quitting && std::fs::read_to_string(&path).unwrap().contains("-4.5"));
}

#[test]
fn a_form_offers_every_declared_attribute_and_says_what_is_wrong() {
    let mut user = User::with("doorway");
    user.click("Edit scene");
    user.click("Project");
    user.fill("Duration", "soon");
    user.press(Key::Enter);
    assert!(user.sees("must be a number") && user.app().state.editor.as_ref().unwrap().is_broken);
    user.fill("Duration", "3");
    user.click("Play");
    assert_eq!(user.session().main().info.duration, 3.0);

    user.click("Edit scene");
    user.click("Group");
    user.choose("Start after", "uniform");
    user.fill("   Least", "1");
    user.fill("   Most", "2");
    user.press(Key::Enter);
    assert!(
        user.text().contains(r#"<AgentGroup premove_dist="u" premove_min="1" premove_max="2">"#),
        "{}",
        user.text()
    );
}

#[test]
fn a_file_that_changes_is_loaded_again_unless_that_would_lose_something() {
    let folder = tempfile::tempdir().unwrap();
    let path = doorway(folder.path());
    let mut user = User::with_file(&folder.path().join("hall.xml"));
    let people = |app: &crate::viewer::app::App| app.state.session.as_ref().unwrap().main().shown.agents.len();
    user.press(Key::T);
    let camera = user.session().viewport.camera;
    std::fs::write(&path, DOORWAY.replace(r#"count_x="12""#, r#"count_x="2""#)).unwrap();
    user.wait_until(|app| people(app) == 22);
    std::fs::write(&path, DOORWAY.replace("rect_grid", "rectangle")).unwrap();
    user.wait_until(|app| !app.state.problems.is_empty());
    assert!(
        user.sees("has no type \"rectangle\"") && people(user.app()) == 22 && user.session().viewport.camera == camera
    );
    std::fs::write(&path, DOORWAY).unwrap();
    user.wait_until(|app| people(app) == 132 && app.state.problems.is_empty());

    user.click("Edit scene");
    user.click("Area");
    user.draw([-5.0, -2.0], [-2.0, 2.0]);
    std::fs::write(&path, format!("{DOORWAY}<!-- theirs -->")).unwrap();
    user.wait_until(|app| app.widgets.dialogs.modal.is_some());
    user.click("Keep editing");
    user.hold(Modifiers::COMMAND, Key::S);
    assert!(user.sees("Something else has changed") && std::fs::read_to_string(&path).unwrap().contains("theirs"));
    user.click("Overwrite it");
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .contains(r#"<Area name="area 1" min_x="-5" min_y="-2" max_x="-2" max_y="2"/>"#)
    );
}

#[test]
fn a_floor_plan_is_scaled_by_a_known_length_and_walls_are_imported() {
    let folder = tempfile::tempdir().unwrap();
    let image = folder.path().join("plan.png");
    let walls = folder.path().join("walls.wkt");
    std::fs::write(&image, throng_core::testing::striped_png(&[200; 80])).unwrap();
    std::fs::write(
        &walls,
        "POLYGON ((0 0, 9000 0, 9000 5000, 0 5000, 0 0), (1000 1000, 2000 1000, 2000 2000, 1000 1000))",
    )
    .unwrap();
    let mut user = User::with("New scene");
    user.click("Image…");
    user.type_line(&image.display().to_string());
    user.draw([2.0, 2.0], [12.0, 2.0]);
    user.type_line("4");
    let plan = user.app().state.editor.as_ref().unwrap().draft.floor_plans().next().unwrap().1.bounds();
    assert!(plan.size().abs_diff_eq(dvec2(8.0, 4.0), 0.01), "{plan:?}");

    user.click("Import…");
    user.type_line(&walls.display().to_string());
    user.choose("Its unit", "mm");
    assert!(user.sees("2 walls over 9.0 × 5.0 m"));
    user.click("Import");
    user.hold(Modifiers::COMMAND, Key::S);
    user.type_line(&folder.path().join("mine").display().to_string());
    let saved = std::fs::read_to_string(folder.path().join("mine.xml")).unwrap();
    assert!(
        saved.contains(r#"file_name="plan.png""#)
            && saved.contains(r#"<Vertex p_x="9" p_y="5"/>"#)
            && saved.contains(r#"closed="1""#),
        "{saved}"
    );
}

#[test]
fn a_drawing_without_a_unit_is_imported_only_once_one_is_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let walls = folder.path().join("walls.dxf");
    let entities = "0 SECTION 2 ENTITIES 0 LINE 10 0 20 0 11 800 21 300 0 ENDSEC 0 EOF ";
    std::fs::write(&walls, entities.replace(' ', "\n")).unwrap();
    let mut user = User::with("New scene");
    user.click("Import…");
    user.type_line(&walls.display().to_string());
    user.click("Import");
    assert!(user.sees("names no unit") && !user.app().state.has_unsaved_edits());
    user.choose("Its unit", "cm");
    assert!(user.sees("1 wall over 8.0 × 3.0 m"));
    user.click("Import");
    assert!(user.app().state.has_unsaved_edits());
}

#[test]
fn an_export_cannot_replace_the_floor_plan() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("hall.xml");
    let image = folder.path().join("plan.png");
    let plan = throng_core::testing::striped_png(&[200; 80]);
    let with_plan = "<FloorPlan file_name='plan.png' width='10'/></Experiment>";
    std::fs::write(&image, &plan).unwrap();
    std::fs::write(&scene, include_str!("../../../tests/fixtures/hall.xml").replace("</Experiment>", with_plan))
        .unwrap();
    let mut user = User::with_file(&scene);
    user.app().ask_what_to_export();
    user.wait();
    user.write(&image.display().to_string());
    user.click("Replace");
    assert!(user.sees("is an input"));
    assert_eq!(std::fs::read(&image).unwrap(), plan);
}
