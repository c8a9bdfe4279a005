//! The [`App`] owns the viewer's state, shows the panels in each pass, and applies the actions that they return.
//!
//! The app makes no OpenGL calls. It leaves pictures and requests for screenshots to the compositor.

mod apply;
mod arranging;
mod capture;
mod commands;
mod editing;
mod keys;
mod layout;
mod opening;
mod pointer;
mod studying;

use super::commands::Command;
use super::editor::Editor;
use super::panels::{Notice, Widgets};
use super::recent::Recent;
use super::recovery::{Claim, Recovery};
use super::session::Session;
use super::settings::Settings;
use super::state::ViewerState;
use super::style;
use super::viewport::Viewport;
use super::watcher::Watcher;
use crate::render::Picture;
use capture::Capture;
use std::path::PathBuf;
use throng_core::draw::{Display, InputEvent};
use throng_core::input::Severity;
use throng_engine::project::Registry;
use throng_engine::project::draft::UnsavedWork;

pub(super) enum StartupFailure {
    /// The load has failed, and has reported why.
    Load,
    Recording(String),
}

pub(super) struct App {
    pub context: egui::Context,
    pub state: ViewerState,
    pub widgets: Widgets,
    /// This command is run once the last edit has been loaded.
    pub deferred: Option<Command>,
    watcher: Option<Watcher>,
    recovery: Recovery,
    /// The user is being asked about this work, which an earlier window has left.
    abandoned: Option<(Claim, UnsavedWork)>,
    /// The run was left for the editor in this condition.
    left_run: Option<editing::LeftRun>,
    notice: Option<Notice>,
    /// The settings were last written to disk with these values.
    stored_settings: Settings,
    title: String,
    pub quitting: bool,
    /// The window is to close, because what the command line named cannot be shown.
    pub startup_failure: Option<StartupFailure>,
    /// This says whether the last pass showed the inspector, unless it showed the editor or another scene.
    had_inspector: Option<bool>,
    /// The right panel has opened or folded away in this pass.
    inspector_changed: bool,
    /// The compositor renders each of these pictures into the texture with that number.
    pub pictures: Vec<(u64, Picture)>,
    /// The compositor takes these screenshots after it has painted the pass.
    pub captures: Vec<Capture>,
}

impl App {
    pub fn new(context: &egui::Context, registry: &Registry, recent: Recent, settings: Settings) -> Self {
        style::install(context);
        style::set_theme(context, settings.theme);
        context.set_zoom_factor(settings.zoom);
        Self {
            context: context.clone(),
            stored_settings: settings.clone(),
            state: ViewerState::new(registry.clone(), recent, settings),
            widgets: Widgets::default(),
            deferred: None,
            watcher: None,
            recovery: Recovery::default(),
            abandoned: None,
            left_run: None,
            notice: None,
            title: String::new(),
            quitting: false,
            startup_failure: None,
            had_inspector: None,
            inspector_changed: false,
            pictures: Vec::new(),
            captures: Vec::new(),
        }
    }

    /// Runs one pass: it collects the results of other threads, reads the input, and shows the panels.
    pub fn ui(&mut self, ui: &mut egui::Ui) {
        self.finish_background_tasks();
        self.reload_if_changed();
        self.poll_export();
        self.poll_study();
        if self.state.loading.is_none()
            && let Some(command) = self.deferred.take()
        {
            self.run_command(command);
        }
        let dropped: Vec<PathBuf> =
            ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            self.open_files(dropped);
        }
        self.update_session();
        self.read_keys();
        if let Some(session) = &mut self.state.session {
            session.viewport.display.theme = self.state.settings.theme;
            session.viewport.display.palette = self.state.settings.palette;
            session.viewport.appearance.quality = self.state.settings.quality;
        }
        self.show_panels(ui);
        self.reload_draft_if_changed();
        self.recovery.keep(self.state.editor.as_ref().map(|editor| &editor.draft).filter(|_| !self.quitting));
        self.dump_frame();
        self.with_session(Session::send_requested_layers);
        self.update_title();
        self.store_settings();
        if self.state.session.as_ref().is_some_and(|session| session.clock.interpolation.is_some()) {
            self.context.request_repaint();
        }
    }

    /// Takes the latest snapshots from the runs, and lists any new problems that they report.
    fn update_session(&mut self) {
        let Some(session) = &mut self.state.session else { return };
        for problem in session.update() {
            self.widgets.dialogs.problems |= problem.severity == Severity::Error;
            if self.state.problems.iter().all(|known| known.message != problem.message) {
                self.state.problems.push(problem);
            }
        }
    }

    fn update_title(&mut self) {
        let mark = if self.state.has_unsaved_edits() { "*" } else { "" };
        let title =
            self.state.session.as_ref().map_or("throng".into(), |session| format!("{}{mark} - throng", session.name));
        if title != self.title {
            self.title.clone_from(&title);
            self.context.send_viewport_cmd(egui::ViewportCommand::Title(title));
        }
    }

    /// Writes changed settings to disk, but not at each step of a drag.
    fn store_settings(&mut self) {
        if self.state.settings != self.stored_settings && !self.context.input(|input| input.pointer.any_down()) {
            self.state.settings.save();
            self.stored_settings = self.state.settings.clone();
        }
    }

    /// Offers an event to the contexts of the run that is on the screen, and returns whether one has consumed it.
    fn offer(&mut self, event: InputEvent) -> bool {
        !self.state.in_gallery
            && !self.state.editing
            && self.state.session.as_mut().is_some_and(|session| session.offer(event))
    }

    fn notify(&mut self, text: String, is_error: bool) {
        self.notice = Some(Notice::new(text, is_error));
        self.context.request_repaint();
    }

    fn with_session(&mut self, change: impl FnOnce(&mut Session)) {
        if let Some(session) = &mut self.state.session {
            change(session);
        }
    }

    fn with_viewport(&mut self, change: impl FnOnce(&mut Viewport)) {
        self.with_session(|session| change(&mut session.viewport));
    }

    fn with_display(&mut self, change: impl FnOnce(&mut Display)) {
        self.with_viewport(|viewport| change(&mut viewport.display));
    }

    /// Makes a change in the editor that cannot fail.
    fn with_editor(&mut self, change: impl FnOnce(&mut Editor)) {
        self.edit(|editor| {
            change(editor);
            Ok(())
        });
    }
}
