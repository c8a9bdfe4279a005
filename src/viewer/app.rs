//! The state of the window, and one pass over it. There is no GL here: pictures are handed to whoever paints.

use super::editor::Editor;
use super::export::Job;
use super::keymap::{self, Action, Menu};
use super::opening::{Choosing, Loading};
use super::panels::{self, Dialogs, Gallery};
use super::recent::Recent;
use super::session::Session;
use super::settings::Settings;
use super::watcher::Watcher;
use super::{png, style};
use crate::draw::InputEvent;
use crate::input::{Diagnostic, Severity};
use crate::project::{Registry, Request};
use crate::record::AtomicFile;
use crate::render::Picture;
use egui::{Event, Key};
use image::RgbaImage;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The views' textures have the numbers before this, and the gallery's those from it on.
pub(super) const FIRST_THUMBNAIL: u64 = 2;

pub(super) struct Capture {
    pub path: PathBuf,
    /// How many views it is of; with none, it is of the whole window.
    pub views: u64,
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
    pub editor: Option<Editor>,
    /// Whether the editor is on the screen. It keeps its edits when it is not.
    pub editing: bool,
    pub loading: Option<Loading>,
    pub choosing: Option<Choosing>,
    /// What the problems kept from opening.
    pub failed: Option<Request>,
    /// To be done once the last edit has been loaded.
    pub deferred: Option<Action>,
    pub watcher: Option<Watcher>,
    pub export: Option<Job>,
    pub settings: Settings,
    stored_settings: Settings,
    title: String,
    pub problems: Vec<Diagnostic>,
    pub notice: Option<Notice>,
    pub recent: Recent,
    pub gallery: Gallery,
    pub dialogs: Dialogs,
    pub film: Option<Film>,
    pub in_gallery: bool,
    pub panels: bool,
    pub quitting: bool,
    /// Milliseconds and draw calls of the last picture.
    pub drawing_cost: (f64, usize),
    /// For the painter: textures to fill, and then what to save.
    pub pictures: Vec<(u64, Picture)>,
    pub captures: Vec<Capture>,
}

impl App {
    pub fn new(context: &egui::Context, registry: &Registry, recent: Recent, settings: Settings) -> Self {
        style::install(context);
        style::wear(context, settings.theme);
        context.set_zoom_factor(settings.zoom);
        Self {
            context: context.clone(),
            registry: registry.clone(),
            session: None,
            editor: None,
            editing: false,
            loading: None,
            choosing: None,
            failed: None,
            deferred: None,
            watcher: None,
            export: None,
            stored_settings: settings.clone(),
            settings,
            title: String::new(),
            problems: Vec::new(),
            notice: None,
            recent,
            gallery: Gallery::default(),
            dialogs: Dialogs::default(),
            film: None,
            in_gallery: true,
            panels: true,
            quitting: false,
            drawing_cost: (0.0, 0),
            pictures: Vec::new(),
            captures: Vec::new(),
        }
    }

    pub fn ui(&mut self, ui: &mut egui::Ui) {
        self.finish_errands();
        self.follow_disk();
        self.follow_export();
        self.deferred.take_if(|_| self.loading.is_none()).into_iter().for_each(|action| self.act(action));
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
        if let Some(display) = self.session.as_mut().map(|session| &mut session.stage.display) {
            (display.theme, display.palette) = (self.settings.theme, self.settings.palette);
        }
        panels::show(self, ui);
        self.follow_draft();
        self.film_frame();
        self.session.iter_mut().for_each(Session::send_wants);
        self.keep_title_and_settings();
        if self.session.as_ref().is_some_and(|session| session.pace.glide.is_some()) {
            self.context.request_repaint();
        }
    }

    fn follow_export(&mut self) {
        match self.export.as_mut().map(Job::outcome) {
            None => {}
            Some(None) => self.context.request_repaint_after(Duration::from_millis(100)),
            Some(Some(outcome)) => {
                self.export = None;
                self.notify(
                    outcome.clone().map_or_else(|message| message, |name| format!("Saved {name}")),
                    outcome.is_err(),
                );
            }
        }
    }

    fn keep_title_and_settings(&mut self) {
        let mark = if self.has_unsaved_edits() { "*" } else { "" };
        let title = self.session.as_ref().map_or("throng".into(), |session| format!("{}{mark} - throng", session.name));
        if std::mem::replace(&mut self.title, title) != self.title {
            self.context.send_viewport_cmd(egui::ViewportCommand::Title(self.title.clone()));
        }
        // Not at each step of a drag.
        if self.settings != self.stored_settings && !self.context.input(|input| input.pointer.any_down()) {
            self.settings.save();
            self.stored_settings = self.settings.clone();
        }
    }

    /// Takes its keys before any widget sees them, so that Space never presses a button.
    fn read_keys(&mut self) {
        // A field that has just lost the focus to Enter or Escape still owns that key.
        let is_typing = self.context.text_edit_focused() | std::mem::take(&mut self.dialogs.typing);
        for event in self.context.input(|input| input.events.clone()) {
            if self.dialogs.path || self.dialogs.modal.is_some() || (!is_typing && self.type_dimension(&event)) {
                continue;
            }
            let Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            let scope =
                if self.editing { Some(Menu::Draw) } else { self.allows(Action::Follow).then_some(Menu::Agent) };
            let action = keymap::action_for(key, modifiers, scope);
            let is_for_field = is_typing && !(key == Key::Escape && self.dialogs.help);
            if is_for_field && !matches!(action, Some(Action::Save | Action::SaveAs | Action::Quit))
                || (key == Key::Escape && self.escape())
            {
                continue;
            }
            let taken = !(modifiers.command || modifiers.alt) && self.offer(InputEvent::Key(key.name()));
            if let Some(action) = action.filter(|_| !taken) {
                self.context.input_mut(|input| {
                    input.events.retain(|other| *other != event && !matches!(other, Event::Text(_)))
                });
                // As in Menge, the arrows step only a paused run; while playing they may be meant for a trigger.
                if !matches!(action, Action::Step(_)) || self.session.as_ref().is_some_and(|session| !session.playing) {
                    self.act(action);
                }
            }
        }
    }

    /// While a shape is being drawn, keys give its dimensions. Returns whether the event was one of those.
    fn type_dimension(&mut self, event: &Event) -> bool {
        let Some(editor) = self.editor.as_mut().filter(|editor| editor.is_drawing()) else { return false };
        match event {
            Event::Text(text) => {
                editor.typed.extend(text.chars().filter(|&it| it.is_ascii_digit() || ".,xX*×;".contains(it)))
            }
            Event::Key { key: Key::Backspace, pressed: true, .. } => _ = editor.typed.pop(),
            Event::Key { key: Key::Enter, pressed: true, .. } => self.edit(Editor::enter),
            // The keys of those letters must not also be commands.
            Event::Key { key, modifiers, .. }
                if !modifiers.command
                    && (*key == Key::X || key.symbol_or_name().starts_with(|it: char| !it.is_alphabetic())) => {}
            _ => return false,
        }
        true
    }

    /// Closes or puts down the last thing taken up, and returns whether there was any.
    fn escape(&mut self) -> bool {
        if std::mem::take(&mut self.dialogs.help) | std::mem::take(&mut self.dialogs.problems) {
            return true;
        } else if self.editing {
            self.edit(Editor::escape);
            return true;
        }
        self.session.as_mut().map(|session| &mut session.stage).is_some_and(|stage| {
            stage.trace.clear();
            stage.tool.take().is_some()
                || stage.ruler.take().is_some()
                || (stage.selected.is_none() && stage.boxed.take().is_some())
        })
    }

    /// Returns whether a context has consumed the event.
    pub fn offer(&mut self, event: InputEvent) -> bool {
        self.session.as_mut().filter(|_| !self.in_gallery && !self.editing).is_some_and(|session| session.offer(event))
    }

    /// How many stand side by side.
    pub fn views(&self) -> u64 {
        self.session.as_ref().filter(|_| !self.editing).map_or(1, Session::views) as u64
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
        let Some(step) = self.session.as_ref().filter(|_| !self.in_gallery).map(|session| session.main().shown.step)
        else {
            return;
        };
        if let Some(mut film) = self.film.take_if(|film| film.step != Some(step)) {
            self.captures.push(Capture {
                path: self.free_path(&mut film.number, |number| format!("img{number:06}.png")),
                views: self.views(),
            });
            self.film = Some(Film { step: Some(step), ..film });
        }
    }

    pub fn save_capture(&mut self, Capture { path, .. }: &Capture, image: &RgbaImage) {
        // If the folder cannot be made, writing fails and says why.
        let _ = path.parent().map(std::fs::create_dir_all);
        match png(image).and_then(|bytes| AtomicFile::write_whole(path, &bytes)) {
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
