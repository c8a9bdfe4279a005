//! The state of the window, and one pass over it. There is no GL here: pictures are handed to whoever paints.

use super::keymap::{self, Action};
use super::opening::Errand;
use super::panels::{self, Dialogs, Gallery};
use super::recent::Recent;
use super::session::Session;
use super::{save_png, style};
use crate::draw::InputEvent;
use crate::input::{Diagnostic, Severity};
use crate::project::Registry;
use crate::render::Picture;
use image::RgbaImage;
use std::path::PathBuf;
use std::time::Instant;

/// The number of the view's texture. Thumbnails follow it.
pub(super) const VIEW_TEXTURE: u64 = 0;

pub(super) struct Capture {
    pub path: PathBuf,
    pub whole_window: bool,
}

pub(super) struct Notice {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

/// Saving every frame: the last file's number, and the step that it showed.
#[derive(Default)]
pub(super) struct Film {
    pub number: u64,
    pub step: Option<u64>,
}

pub(super) struct App {
    pub context: egui::Context,
    pub registry: Registry,
    pub session: Option<Session>,
    pub errand: Option<Errand>,
    pub problems: Vec<Diagnostic>,
    pub notice: Option<Notice>,
    pub recent: Recent,
    pub gallery: Gallery,
    pub dialogs: Dialogs,
    pub film: Option<Film>,
    pub in_gallery: bool,
    pub panels: bool,
    pub timings: bool,
    pub plots: bool,
    pub quitting: bool,
    /// Milliseconds and draw calls of the last picture.
    pub drawing_cost: (f64, usize),
    /// For the painter: textures to fill, and then what to save.
    pub pictures: Vec<(u64, Picture)>,
    pub captures: Vec<Capture>,
}

impl App {
    pub fn new(context: &egui::Context, registry: &Registry, recent: Recent) -> Self {
        style::install(context);
        Self {
            context: context.clone(),
            registry: registry.clone(),
            session: None,
            errand: None,
            problems: Vec::new(),
            notice: None,
            recent,
            gallery: Gallery::default(),
            dialogs: Dialogs::default(),
            film: None,
            in_gallery: true,
            panels: true,
            timings: false,
            plots: true,
            quitting: false,
            drawing_cost: (0.0, 0),
            pictures: Vec::new(),
            captures: Vec::new(),
        }
    }

    pub fn ui(&mut self, ui: &mut egui::Ui) {
        self.finish_errand();
        let dropped: Vec<PathBuf> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            self.open_files(dropped);
        }
        for problem in self.session.iter_mut().flat_map(Session::update) {
            self.dialogs.problems |= problem.severity == Severity::Error;
            if self.problems.iter().all(|known| known.message != problem.message) {
                self.problems.push(problem);
            }
        }
        self.read_keys();
        panels::show(self, ui);
        self.film_frame();
        if self.session.as_ref().is_some_and(|session| session.moment.glide.is_some()) {
            self.context.request_repaint();
        }
    }

    /// Takes its keys before any widget sees them, so that Space never presses a button.
    fn read_keys(&mut self) {
        // A field that has just lost the focus to Enter or Escape still owns that key.
        if self.context.text_edit_focused() || self.dialogs.path || std::mem::take(&mut self.dialogs.typing) {
            return;
        }
        for event in self.context.input(|input| input.events.clone()) {
            let egui::Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            if key == egui::Key::Escape
                && (std::mem::take(&mut self.dialogs.help) | std::mem::take(&mut self.dialogs.problems)
                    || self.session.as_mut().and_then(|session| session.stage.tool.take()).is_some())
            {
                continue;
            }
            let taken = !(modifiers.command || modifiers.alt) && self.offer(InputEvent::Key(key.name()));
            let has_selection = self.session.as_ref().is_some_and(|session| session.stage.selected.is_some());
            if let Some(action) = keymap::action_for(key, modifiers, has_selection).filter(|_| !taken) {
                self.context.input_mut(|input| {
                    input.events.retain(|other| *other != event && !matches!(other, egui::Event::Text(_)))
                });
                // As in Menge, the arrow steps only a paused run; while playing it may be meant for a trigger.
                if action != Action::Step || self.session.as_ref().is_some_and(|session| !session.playing) {
                    self.act(action);
                }
            }
        }
    }

    /// Returns whether a context has consumed the event.
    pub fn offer(&mut self, event: InputEvent) -> bool {
        let Some(session) = self.session.as_mut().filter(|_| !self.in_gallery) else { return false };
        let input = session.stage.offer(event);
        input.commands.into_iter().for_each(|command| session.apply(command));
        input.consumed
    }

    pub fn notify(&mut self, text: String, is_error: bool) {
        self.notice = Some(Notice { text, is_error, since: Instant::now() });
        self.context.request_repaint();
    }

    /// The first file in the folder for screenshots that `name` gives for a number after `*number`, and that is free.
    pub fn free_path(&self, number: &mut u64, name: impl Fn(u64) -> String) -> PathBuf {
        let folder =
            self.session.as_ref().and_then(|session| session.stage.staging.dump_folder.clone()).unwrap_or_default();
        loop {
            *number += 1;
            let path = folder.join(name(*number));
            if !path.exists() {
                return path;
            }
        }
    }

    fn film_frame(&mut self) {
        let Some(step) = self.session.as_ref().filter(|_| !self.in_gallery).map(|session| session.shown.step) else {
            return;
        };
        if let Some(mut film) = self.film.take_if(|film| film.step != Some(step)) {
            self.captures.push(Capture {
                path: self.free_path(&mut film.number, |number| format!("img{number:06}.png")),
                whole_window: false,
            });
            self.film = Some(Film { step: Some(step), ..film });
        }
    }

    pub fn save(&mut self, Capture { path, .. }: &Capture, image: &RgbaImage) {
        // If the folder cannot be made, writing fails and says why.
        let _ = path.parent().map(std::fs::create_dir_all);
        match save_png(image, path) {
            Ok(()) if self.film.is_some() => {}
            Ok(()) => {
                self.notify(format!("Saved {}", std::path::absolute(path).as_ref().unwrap_or(path).display()), false)
            }
            Err(message) => {
                if self.film.is_some() {
                    self.act(Action::Film);
                }
                self.notify(message, true);
            }
        }
    }
}
