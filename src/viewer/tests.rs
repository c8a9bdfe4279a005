//! Uses the panels as a person would.

use super::app::App;
use super::keymap::{ENTRIES, action_for};
use super::recent::Recent;
use super::session::Session;
use crate::draw::{Colouring, Overlay};
use crate::frame::AgentId;
use crate::project::{Registry, Request};
use egui::{Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use std::time::{Duration, Instant};

struct User(Harness<'static, Option<App>>);

impl User {
    fn new() -> Self {
        let pass = |ui: &mut egui::Ui, app: &mut Option<App>| match app {
            // Fonts take effect in the pass after they are set.
            None => *app = Some(App::new(ui.ctx(), &Registry::new(), Recent::default())),
            Some(app) => {
                app.pictures.clear();
                app.ui(ui);
            }
        };
        let mut user = Self(Harness::builder().with_size([1280.0, 1400.0]).build_ui_state(pass, None));
        user.wait();
        user
    }

    fn with(scene: &str) -> Self {
        let mut user = Self::new();
        user.click(scene);
        user
    }

    fn app(&mut self) -> &mut App {
        self.0.state_mut().as_mut().unwrap()
    }

    fn session(&mut self) -> &mut Session {
        self.app().session.as_mut().unwrap()
    }

    fn wait_until(&mut self, done: impl Fn(&App) -> bool) {
        let began = Instant::now();
        self.0.run_steps(3);
        while !done(self.app()) {
            assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(2));
            self.0.step();
        }
        self.0.run_steps(2);
    }

    fn wait(&mut self) {
        self.wait_until(|app| app.errand.is_none() && app.session.as_ref().is_none_or(Session::is_settled));
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_role_and_label(egui::Role::Button, label).click();
        self.wait();
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.wait();
    }

    fn type_line(&mut self, text: &str) {
        self.0.event(egui::Event::Text(text.into()));
        self.press(Key::Enter);
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn place_of(&mut self, id: u32) -> Pos2 {
        let (corner, session) = (self.0.get_by_label("The scene").rect().min, self.session());
        let chest = session.shown.agents[id as usize].position + glam::DVec3::Z * 1.4;
        let at = session.stage.camera.projection(session.stage.size).to_screen(chest).unwrap();
        corner + egui::vec2(at.x as f32, at.y as f32)
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        for (pos, pressed) in [(from, true), (to, false)] {
            self.0.hover_at(pos);
            self.0.event(egui::Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.wait();
    }
}

#[test]
fn a_measured_scene_plots_its_gauges_until_it_is_restarted() {
    let mut user = User::with("concourse");
    user.session().set_speed(f64::INFINITY);
    user.press(Key::Space);
    let crossings = |app: &App| app.session.as_ref().unwrap().moment.measured.as_ref().unwrap().1.lines[0].1.crossings;
    user.wait_until(|app| crossings(app) > 0);
    user.click("Flow");
    user.press(Key::Backspace);
    assert_eq!(crossings(user.app()), 0);
    user.press(Key::I);
    assert!(user.0.query_by_label("Flow").is_none());
}

#[test]
fn a_scene_from_the_gallery_opens_paused_and_plays_steps_and_restarts() {
    let mut user = User::with("circle");
    assert!(!user.session().playing && user.session().shown.step == 0);
    user.press(Key::Space);
    user.wait_until(|app| app.session.as_ref().unwrap().shown.step >= 2);
    user.click("Pause");
    let paused_at = user.session().shown.step;
    user.press(Key::ArrowRight);
    user.click("Step");
    assert_eq!(user.session().shown.step, paused_at + 2);
    user.click("Restart");
    assert_eq!(user.session().shown.step, 0);
}

#[test]
fn at_full_speed_the_run_ends_by_itself() {
    let mut user = User::with("circle");
    (0..7).for_each(|_| user.press(Key::Plus));
    user.click("Play");
    user.wait_until(|app| !app.session.as_ref().unwrap().playing);
    assert!(user.sees("Everyone finished after") && user.sees("Max"));
}

#[test]
fn a_click_picks_the_agent_that_is_drawn_there_even_on_a_hill() {
    for scene in ["circle", "hills"] {
        let mut user = User::with(scene);
        (0..100).for_each(|_| user.session().step());
        user.press(Key::Home);
        let highest =
            user.session().shown.agents.iter().max_by(|a, b| a.position.z.total_cmp(&b.position.z)).unwrap().id;
        let place = user.place_of(highest.0);
        user.drag(PointerButton::Primary, place, place);
        assert_eq!(user.session().stage.selected, Some(highest), "{scene}");
        assert!(user.sees(&format!("Agent {highest}")) && user.sees("Preferred velocity") && user.sees("Waits for"));
        user.press(Key::Escape);
        assert!(user.sees("Click an agent"));
    }
}

#[test]
fn an_agent_is_found_by_id_and_then_keys_switch_its_overlays() {
    let mut user = User::with("museum");
    user.press(Key::Enter);
    user.type_line("999");
    assert!(user.sees("There is no agent 999"));
    user.press(Key::Enter);
    user.type_line("17");
    assert_eq!(user.session().stage.selected, Some(AgentId(17)));
    user.press(Key::O);
    assert!(
        user.session().stage.display.overlays.contains(&Overlay::Facing)
            && user.session().stage.camera.ortho_scale.is_none()
    );
    assert!(user.sees("Waypoints left"));
}

#[test]
fn dragging_pans_and_right_dragging_orbits() {
    let mut user = User::with("museum");
    let own_camera = user.session().stage.camera;
    user.press(Key::Home);
    let (from, shift, before) = (user.place_of(0), egui::vec2(90.0, 0.0), user.session().stage.camera);
    user.drag(PointerButton::Primary, from, from + shift);
    assert!(user.place_of(0).distance(from + shift) < 6.0 && user.session().stage.selected.is_none());
    user.drag(PointerButton::Secondary, from, from + shift);
    assert!(user.session().stage.camera.heading < before.heading - 0.5);
    user.press(Key::Num1);
    assert_eq!(user.session().stage.camera, own_camera);
}

#[test]
fn a_file_that_fails_shows_its_errors_and_leaves_the_scene_open() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my scene.xml");
    std::fs::write(&path, include_str!("../../scenes/circle.xml").replace("goal_reached", "goal_raeched")).unwrap();
    let mut user = User::with("doorway");
    user.press(Key::L);
    user.type_line(&format!(" \"{}\"", path.display()));
    assert!(user.sees("has no type \"goal_raeched\"") && user.session().name == "doorway");

    std::fs::write(&path, include_str!("../../scenes/circle.xml")).unwrap();
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }

        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    user.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
    user.wait();
    assert!(
        user.session().name == "my scene" && user.app().problems.is_empty() && user.app().recent.requests.len() == 1
    );
}

#[test]
fn a_trigger_has_a_button_and_the_colouring_a_choice() {
    let mut user = User::with("doorway");
    user.click("alarm");
    user.click("Step");
    assert_eq!(user.session().moment.populations, [0, 132, 0]);
    user.click("Speed");
    assert_eq!(user.session().stage.display.colouring, Colouring::Speed);
}

#[test]
fn help_lists_every_command_and_no_two_share_a_key() {
    let mut user = User::new();
    user.press(Key::H);
    for entry in ENTRIES {
        assert!(user.sees(entry.label), "{}", entry.label);
        for keys in entry.keys {
            assert_eq!(
                action_for(keys.logical_key, keys.modifiers, entry.menu == super::keymap::Menu::Agent),
                Some(entry.action)
            );
        }
    }
}

#[test]
fn recent_files_outlive_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let (store, file) =
        (folder.path().join("settings/recent.json"), folder.path().canonicalize().unwrap().join("café.xml"));
    std::fs::write(&file, "").unwrap();
    Recent::load(Some(store.clone())).note(&Request { file: Some(file.clone()), ..Request::default() });
    assert_eq!(Recent::load(Some(store)).requests[0].file, Some(file));
}

#[test]
fn choosing_a_model_restarts_with_it_and_keeps_the_selection() {
    let mut user = User::with("circle");
    user.press(Key::Enter);
    user.type_line("5");
    user.click("Step");
    user.0.get_by_role(egui::Role::ComboBox).click();
    user.wait();
    user.click("helbing");
    assert_eq!((user.session().about.model, user.session().shown.step), ("helbing", 0));
    assert!(user.sees("Agent 5") && user.sees("From walls"));
}

impl User {
    fn on_ground(&mut self, x: f64, y: f64) -> Pos2 {
        let (corner, stage) = (self.0.get_by_label("The scene").rect().min, &self.session().stage);
        let at = stage.camera.projection(stage.size).to_screen(glam::dvec3(x, y, 0.0)).unwrap();
        corner + egui::vec2(at.x as f32, at.y as f32)
    }

    fn reading(&mut self, label: &str) -> f64 {
        let sections = &self.session().moment.inspection.as_ref().unwrap().sections;
        let reading = sections.iter().flat_map(|section| &section.readings).find(|reading| reading.label == label);
        reading.unwrap().value.split(' ').next().unwrap().parse().unwrap()
    }
}

#[test]
fn a_dropped_obstacle_lengthens_a_route_and_a_slider_outlasts_a_restart() {
    let mut user = User::with("footbridge");
    user.click("Top");
    user.click("Density");
    assert!(user.session().stage.display.map_layers.contains(&crate::draw::MapLayer::Density));
    user.session().select(Some(AgentId(55)));
    user.click("Obstacle");
    let (before, from, to) = (user.reading("Route"), user.on_ground(-4.9, -9.0), user.on_ground(4.0, -8.0));
    user.drag(PointerButton::Primary, from, to);
    user.press(Key::ArrowRight);
    assert!(user.reading("Route") > before + 0.5);

    user.0.get_by_role_and_label(egui::Role::Slider, "Delay weight").click();
    user.wait();
    user.click("Restart");
    assert!((user.session().dials[0] - 2.5).abs() < 0.1);
    assert_eq!(user.reading("Route"), before);
}

#[test]
fn a_sketched_stroke_bends_the_field_and_is_saved_into_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut user) = (folder.path().join("mine.xml"), User::new());
    std::fs::write(&path, include_str!("../../scenes/directed.xml").replace("strength=\"0.8\"", "strength=\"0\""))
        .unwrap();
    user.app().open_files(vec![path.clone()]);
    user.wait();
    user.session().select(Some(AgentId(0)));
    user.click("Stroke");
    let (plain, from, to) = (user.reading("Field"), user.on_ground(-18.0, -11.5), user.on_ground(18.0, -11.5));
    user.drag(PointerButton::Primary, from, to);
    let bent = user.reading("Field");
    assert!(bent > plain + 2.0, "{bent} m against {plain}");
    user.click("Save strokes");
    assert_eq!(std::fs::read_to_string(&path).unwrap().matches("</Stroke>").count(), 2);
    assert!(user.session().sketch.is_empty());
    assert_eq!(user.reading("Field"), bent);
}
