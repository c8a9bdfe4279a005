//! These tests draw buildings and study them, with nothing but clicks and keys.

use super::User;
use crate::viewer::settings::Settings;
use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;
use throng_engine::project::{Registry, Request};
use throng_engine::study::{Report, Shard, Sweep};

impl User {
    /// Starts a new scene in a small window, with a room of 12 m by 8 m from (2, 3).
    fn with_room() -> Self {
        let mut user = Self::in_window(Settings::default(), [1280.0, 720.0]);
        user.hold(Modifiers::COMMAND, Key::N);
        user.click("Room");
        user.draw([2.0, 3.0], [14.0, 11.0]);
        user
    }

    fn put(&mut self, tool: &str, at: [f64; 2]) {
        self.click(tool);
        self.tap(at);
    }

    fn count(&mut self, text: &str) -> usize {
        self.text().matches(text).count()
    }
}

#[test]
fn a_newcomer_draws_two_storeys_compares_two_exit_widths_and_saves_the_report() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, report, sweep] = ["office.xml", "result.html", "by-command"].map(|name| folder.path().join(name));
    let mut user = User::with_room();
    user.put("Exit", [2.0, 7.0]);
    user.tap([8.0, 3.0]);
    user.click("Counter");
    user.draw([4.0, 10.0], [4.0, 8.0]);
    user.click("Add storey");
    assert!(user.sees("Draw a Room on F1"));
    user.draw([2.0, 3.0], [14.0, 11.0]);
    user.put("Stairs", [14.0, 7.0]);
    user.put("Lift", [9.0, 11.0]);
    user.click("People");
    user.draw([4.0, 4.0], [12.0, 9.0]);
    user.fill("How many", "20");
    user.choose("Who", "office");
    user.choose("Add a step", "Queue at counter 1");
    user.fill("   Share who do", "20%");
    user.choose("Drawing on", "ground");
    user.draw([6.0, 5.0], [12.0, 10.0]);
    assert!(user.sees("It can run, with 50 agents") && user.app().state.problems.is_empty(), "{}", user.text());

    user.put("Select", [2.0, 7.0]);
    user.click("Vary Width");
    user.fill("exit_1_width", "0,8; 1,6");
    user.fill("Seeds", "5");
    user.press(Key::Enter);
    assert!(user.sees("10 runs, of 2 variants"));
    user.click("Save and run");
    user.type_line(&scene.display().to_string());
    assert_eq!(user.harness.get_all_by_label("5 of 5").count(), 2, "{}", user.app().state.study.error);
    user.click("Save the report or CSV…");
    user.type_line(&report.display().to_string());
    let page = std::fs::read_to_string(report).unwrap();
    assert!(page.contains("exit_1_width=1.6") && page.contains("Lifts"));

    // This is what `throng sweep office.xml --vary exit_1_width=0.8,1.6 --seeds 5` does.
    let registry = Registry::new();
    let request = Request { file: Some(scene), ..Request::default() };
    let planned =
        Sweep::plan(&registry, request, (vec!["exit_1_width=0.8,1.6".parse().unwrap()], 5), |_| {}).unwrap().unwrap();
    assert_eq!(planned.pending(&folder.path().join("office-sweep"), Shard::ALL), (10, Vec::new()));
    planned.set_up(&sweep).unwrap();
    planned.run(&registry, &sweep, &(0..9).collect::<Vec<_>>(), || {}, &false.into()).unwrap();
    let runs = user.app().state.study.findings.as_ref().unwrap().report.runs_csv();
    user.fill("Folder", &sweep.display().to_string());
    user.click("Show its results");
    assert!(user.sees("Only 9 of 10 runs are done"));
    user.click("Resume it");
    assert_eq!(Report::gather(planned, &[sweep]).unwrap().runs_csv(), runs);

    user.click("Watch the slowest");
    user.play_to_the_end();
    assert!(user.sees("exit_1_width=1.6, seed") && runs.contains(&format!("0x{:016x}", user.state_hash())));
    user.click("Edit scene");
    assert!(user.session().request.settings.is_empty() && user.session().request.seed.is_none());
}

#[test]
fn things_are_selected_copied_turned_and_nudged_as_elsewhere() {
    let mut user = User::with_room();
    user.put("Door", [14.0, 7.0]);
    user.click("Block");
    user.draw([4.0, 5.0], [6.0, 6.0]);
    user.click("Select");
    user.draw([14.0, 7.0], [10.0, 10.8]);
    assert_eq!(user.count(r#"from_y="11""#), 1, "{}", user.text());
    user.draw([0.5, 1.5], [16.0, 12.5]);
    assert!(user.sees("3 selected"));
    user.hold(Modifiers::COMMAND, Key::C);
    user.click("Add storey");
    user.hold(Modifiers::COMMAND, Key::V);
    assert_eq!([user.count(r#"layer="F1""#), user.count(r#"min_x="2" min_y="3""#)], [3, 2], "{}", user.text());
    user.hold(Modifiers::SHIFT, Key::R);
    user.press(Key::ArrowRight);
    let east = 4.0 + user.app().state.settings.snap;
    assert_eq!(user.count(&format!(r#"min_x="{east}" min_y="1""#)), 1, "{}", user.text());

    user.press(Key::PageDown);
    let block = user.on_ground(5.0, 5.5);
    user.drag(PointerButton::Secondary, block, block);
    user.click_containing("Duplicate Ctrl");
    assert_eq!(user.count("<Obstacle "), 3);
    let wide = user.session().viewport.camera;
    user.press(Key::F);
    assert_ne!(user.session().viewport.camera, wide);
}

#[test]
fn a_room_with_no_way_out_is_named_and_a_search_finds_tools_or_says_that_it_cannot() {
    let mut user = User::with_room();
    user.draw([14.0, 3.0], [18.0, 11.0]);
    user.put("Exit", [2.0, 7.0]);
    user.click("People");
    user.draw([4.0, 4.0], [6.0, 6.0]);
    assert!(user.sees("Room 2: The room \"room 2\""));
    user.put("Door", [14.0, 7.0]);
    assert!(user.app().state.problems.is_empty());

    user.press(Key::F1);
    user.write("seed");
    assert!(user.sees("Study: sweep"));
    user.write("ling");
    assert!(user.sees("No command or tool matches"));
}

#[test]
fn a_look_into_the_editor_keeps_the_camera_and_the_time() {
    let mut user = User::with("doorway");
    user.go_to(3.0);
    let [from, to] = [-12.0, -9.0].map(|x| user.on_ground(x, 7.0));
    user.drag(PointerButton::Secondary, from, to);
    let camera = user.session().viewport.camera;
    user.click("Edit scene");
    user.click("Watch");
    assert_eq!((user.session().viewport.camera, user.session().clock.time), (camera, 3.0));
}

#[test]
fn the_state_graph_is_edited_and_a_renamed_state_still_runs() {
    let mut user = User::with("doorway");
    user.click("Edit scene");
    let first = user.app().state.editor.as_ref().unwrap().draft.state_graph().states[0].1.clone();
    user.click(&format!("The state {first}"));
    user.fill("Name", "Queueing");
    user.press(Key::Enter);
    user.click("Add a state");
    let [from, to] =
        ["The state State 1", "The state Queueing"].map(|name| user.harness.get_by_label(name).rect().center());
    user.drag(PointerButton::Primary, from, to);
    assert!(
        user.sees("It can run") && user.count(r#"<Transition from="State 1" to="Queueing">"#) == 1,
        "{}",
        user.text()
    );
}

#[test]
fn unsaved_work_is_offered_after_a_crash_but_not_while_its_window_is_open() {
    let folder = tempfile::tempdir().unwrap();
    let next_window = || {
        let mut user = User::new();
        user.app().recover_from(Some(folder.path().into()));
        user.wait();
        user
    };
    let mut first = next_window();
    first.click("New scene");
    first.click("Room");
    first.draw([2.0, 3.0], [14.0, 11.0]);
    let text = first.text();
    assert!(!next_window().sees("Recover unsaved work?"));
    drop(first);

    let mut second = next_window();
    second.click("Recover it");
    assert!(second.text() == text && second.app().state.has_unsaved_edits());
    second.hold(Modifiers::COMMAND, Key::Q);
    second.click("Discard them");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
