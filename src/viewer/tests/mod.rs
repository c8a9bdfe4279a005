//! These tests use the panels as a person would.

mod building;
mod cameras;
mod editing;
mod imports;
mod maps;
mod opening;
mod panels;
mod studying;
mod watching;

use super::app::App;
use super::recent::Recent;
use super::session::Session;
use super::settings::Settings;
use crate::render::{Headless, Renderer, Target};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use std::path::Path;
use std::time::{Duration, Instant};
use throng_engine::project::Registry;

struct User {
    harness: Harness<'static, Option<App>>,
    /// The graphics are made when an export first needs them.
    graphics: Option<Graphics>,
}

/// `Graphics` renders the frames of an export. Its context is the last field, so that it is dropped last.
struct Graphics {
    renderer: Renderer,
    target: Target,
    _context: Headless,
}

impl User {
    fn new() -> Self {
        Self::with_settings(Settings::default())
    }

    fn with_settings(settings: Settings) -> Self {
        Self::in_window(settings, [1280.0, 1400.0])
    }

    fn in_window(settings: Settings, size: [f32; 2]) -> Self {
        let pass = move |ui: &mut egui::Ui, app: &mut Option<App>| match app {
            // Fonts take effect in the pass after they are set.
            None => *app = Some(App::new(ui.ctx(), &Registry::new(), Recent::default(), settings.clone())),
            Some(app) => {
                app.pictures.clear();
                app.ui(ui);
            }
        };
        let mut user = Self { harness: Harness::builder().with_size(size).build_ui_state(pass, None), graphics: None };
        user.wait();
        user
    }

    fn with(scene: &str) -> Self {
        let mut user = Self::new();
        user.click(scene);
        user
    }

    fn with_file(path: &Path) -> Self {
        let mut user = Self::new();
        user.press(Key::L);
        user.type_line(&path.display().to_string());
        user
    }

    fn app(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    fn session(&mut self) -> &mut Session {
        self.app().state.session.as_mut().unwrap()
    }

    fn wait_until(&mut self, done: impl Fn(&App) -> bool) {
        let began = Instant::now();
        self.harness.run_steps(3);
        while !done(self.app()) {
            assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
            if let Some(job) = &self.harness.state().as_ref().unwrap().state.export {
                let start = |it: Headless| Graphics {
                    renderer: Renderer::new(&it.gl).unwrap(),
                    target: Target::new(&it.gl).unwrap(),
                    _context: it,
                };
                let Graphics { renderer, target, .. } =
                    self.graphics.get_or_insert_with(|| start(Headless::new().unwrap()));
                job.serve(|picture| renderer.image(picture, target));
            }
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    fn wait(&mut self) {
        let is_idle = |app: &App| {
            app.state.loading.is_none()
                && app.deferred.is_none()
                && app.state.export.is_none()
                && app.state.study.progress().is_none()
        };
        self.wait_until(|app| is_idle(app) && app.state.session.as_ref().is_none_or(Session::is_settled));
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.harness.get_all_by_role_and_label(Role::Button, label).last().unwrap().click();
        self.wait();
    }

    fn choose(&mut self, list: &str, choice: &str) {
        self.harness.get_by_role_and_label(Role::ComboBox, list).click();
        self.wait();
        self.click(choice);
    }

    fn press(&mut self, key: Key) {
        self.hold(Modifiers::NONE, key);
    }

    fn hold(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.wait();
    }

    fn write(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.wait();
    }

    fn type_line(&mut self, text: &str) {
        self.write(text);
        self.press(Key::Enter);
    }

    /// Clicks a field, and types over what it holds.
    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) {
        let is_field = |node: &egui_kittest::Node| {
            [Role::TextInput, Role::SpinButton].contains(&egui_kittest::kittest::NodeT::accesskit_node(node).role())
        };
        self.harness.get_all_by_label(label).find(is_field).unwrap().click();
        self.wait();
        self.write(text);
    }

    fn sees(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn on_screen(&mut self, point: glam::DVec3) -> Pos2 {
        let corner = self.harness.get_by_label("The scene").rect().min;
        let viewport = &self.session().viewport;
        let at = viewport.camera.projection(viewport.size).to_screen(point).unwrap();
        corner + egui::vec2(at.x as f32, at.y as f32)
    }

    fn place_of(&mut self, index: u32) -> Pos2 {
        let session = self.session();
        let feet = session.viewport.shown_position(session.main().shown.agents[index as usize].position);
        self.on_screen(feet + glam::DVec3::Z * 1.4)
    }

    fn click_agent(&mut self, index: u32, modifiers: Modifiers) {
        let pos = self.place_of(index);
        self.harness.hover_at(pos);
        for pressed in [true, false] {
            let button = PointerButton::Primary;
            self.harness.event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
        }
        self.wait();
    }

    fn find(&mut self, id: u32) {
        self.press(Key::Enter);
        self.type_line(&id.to_string());
    }

    fn go_to(&mut self, seconds: f64) {
        self.session().seek_step(seconds);
        self.wait();
    }

    /// Clicks the button whose label holds a text, as a menu's entry does beside its keys.
    #[track_caller]
    fn click_containing(&mut self, text: &str) {
        self.harness.get_all_by_label_contains(text).last().unwrap().click();
        self.wait();
    }

    fn on_ground(&mut self, x: f64, y: f64) -> Pos2 {
        self.on_screen(glam::dvec3(x, y, 0.0))
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        for (pos, pressed) in [(from, true), (to, false)] {
            self.harness.hover_at(pos);
            self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.wait();
    }

    /// Drags between two places on the ground, with a hand that is a little off.
    fn draw(&mut self, from: [f64; 2], to: [f64; 2]) {
        let [from, to] = [from, to].map(|[x, y]| self.on_ground(x, y) + egui::vec2(1.0, -1.5));
        self.drag(PointerButton::Primary, from, to);
    }

    fn tap(&mut self, at: [f64; 2]) {
        self.draw(at, at);
    }

    /// Clicks a share of the way along the timeline.
    fn scrub(&mut self, share: f32) {
        let at = self
            .harness
            .get_by_label("Timeline")
            .rect()
            .shrink2(egui::vec2(7.0, 0.0))
            .lerp_inside(egui::vec2(share, 0.5));
        self.drag(PointerButton::Primary, at, at);
    }

    fn play_to_the_end(&mut self) {
        (0..7).for_each(|_| self.press(Key::Plus));
        self.click("Play");
        self.wait_until(|app| !app.state.session.as_ref().unwrap().playing);
    }

    fn state_hash(&mut self) -> u64 {
        self.session().fork(Default::default()).runs.recv().unwrap()[0].timeline.now.simulation.state_hash()
    }

    fn reading(&mut self, label: &str) -> f64 {
        let sections = &self.session().main().snapshot.inspection.as_ref().unwrap().sections;
        let reading = sections.iter().flat_map(|section| &section.readings).find(|reading| reading.label == label);
        reading.unwrap().value.split(' ').next().unwrap().parse().unwrap()
    }
}
