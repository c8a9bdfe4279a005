//! This part of the app starts loads and file dialogs, and presents their outcomes.

use super::{App, StartupFailure};
use crate::viewer::action::CloseIntent;
use crate::viewer::comparison::Comparison;
use crate::viewer::file_dialog;
use crate::viewer::loading::{BackgroundTask, LoadKind, LoadOutcome, LoadRequest, Startup};
use crate::viewer::panels::{FileBrowser, HintsForm, Modal};
use crate::viewer::projects::PreparedProjects;
use crate::viewer::session::Session;
use crate::viewer::watcher::Watcher;
use std::path::PathBuf;
use throng_core::input::{FileEncoding, Files, Severity};
use throng_engine::project::{RECORDING_ENDINGS, Request};
use throng_formats::record::Recorder;

/// Returns the endings of the files that the window can open.
pub(super) fn project_endings() -> Vec<&'static str> {
    ["xml"].into_iter().chain(RECORDING_ENDINGS).collect()
}

impl App {
    /// Shows the desktop's file dialog, or the built-in browser if the desktop has none.
    pub fn browse(&mut self, endings: Vec<&'static str>, to_save: bool) {
        if !self.state.has_file_dialog {
            self.show_file_browser(endings, to_save);
        } else if self.state.choosing.is_none() {
            self.state.choosing = Some(file_dialog::show(&self.context, endings, to_save));
        }
    }

    /// Shows the built-in browser, at the path in the open modal dialog or else beside the latest file.
    pub fn show_file_browser(&mut self, endings: Vec<&'static str>, to_save: bool) {
        let dialogs = &mut self.widgets.dialogs;
        let latest = self.state.recent.requests.first().and_then(|request| request.file.clone());
        let start = dialogs.modal_path().or(latest).unwrap_or_default();
        dialogs.browser = Some(FileBrowser::new(&start, endings, to_save));
    }

    pub fn open(&mut self, request: Request) {
        self.request_close(CloseIntent::Open(Box::new(request)));
    }

    /// Opens the project again, with its edits and whatever `change` does to it or its comparison.
    pub fn reopen(&mut self, change: impl FnOnce(&mut Request, &mut Option<Comparison>)) {
        let Some(session) = &self.state.session else { return };
        let mut request = self
            .state
            .editor
            .as_ref()
            .map_or_else(|| session.request.clone(), |editor| editor.draft.request(&session.request));
        let mut comparison = session.comparison.clone();
        change(&mut request, &mut comparison);
        self.load(LoadRequest { request, comparison, kind: LoadKind::Reload });
    }

    pub fn load(&mut self, load: LoadRequest) {
        self.state.starting = None;
        self.state.loading = Some(load.start(self.state.registry.clone(), &self.context));
    }

    /// Opens a chosen or dropped file. A second file is taken as the scene's behaviour, or as the recording's walls.
    pub fn open_files(&mut self, mut paths: Vec<PathBuf>) {
        let is_behavior = |path: &PathBuf| {
            let small = path.metadata().is_ok_and(|file| file.is_file() && file.len() < 1 << 24);
            let bytes = small.then(|| Files::Disk.read(path).ok()).flatten().unwrap_or_default();
            let (text, _) = FileEncoding::decode(&bytes);
            (text.contains("<BFSM") || text.contains("<Population")) && !text.contains("<Project")
        };
        let behavior = paths.iter().position(is_behavior).filter(|_| paths.len() > 1).map(|index| paths.remove(index));
        paths.sort_by_key(|path| !throng_engine::project::ends_in(path, &RECORDING_ENDINGS));
        let mut paths = paths.into_iter();
        let mut request = Request { file: paths.next(), behavior, ..Request::default() };
        request.playback.walls = paths.next().filter(|_| request.recording().is_some());
        self.open(request);
    }

    /// Acts on the outcome of a file dialog or a load that has ended.
    pub fn finish_background_tasks(&mut self) {
        if let Some(Some(Some(path))) = BackgroundTask::take_finished(&mut self.state.choosing) {
            self.finish_choosing(path);
        }
        if let Some(startup) = BackgroundTask::take_finished(&mut self.state.starting) {
            self.startup_failure = self.finish_starting(startup.flatten()).err();
        }
        match BackgroundTask::take_finished(&mut self.state.loading) {
            Some(Some(outcome)) => self.finish_loading(outcome),
            Some(None) => self.notify("That failed unexpectedly".into(), true),
            None => {}
        }
    }

    /// Puts a chosen file into the open modal dialog, or else opens it.
    pub(super) fn finish_choosing(&mut self, path: PathBuf) {
        if self.widgets.dialogs.modal.is_some() {
            self.widgets.dialogs.input.typed_path = path.display().to_string();
        } else {
            self.open_files(vec![path]);
        }
    }

    /// Presents what the command line named. Its recording starts only now that there is a window, so that a failure to
    /// make one leaves earlier files alone.
    fn finish_starting(&mut self, startup: Option<Startup<PreparedProjects>>) -> Result<(), StartupFailure> {
        let Startup { projects, warnings, output, is_overlaid } = startup.ok_or(StartupFailure::Load)?;
        let recorder = output.map(|output| Recorder::start(&[output], &*projects.runs[0].timeline.now.simulation));
        let recorder = recorder.transpose().map_err(|error| StartupFailure::Recording(error.to_string()))?;
        self.state.problems = warnings;
        self.present(projects, recorder, LoadKind::Open);
        self.with_viewport(|viewport| viewport.is_overlaid = is_overlaid);
        Ok(())
    }

    fn finish_loading(&mut self, LoadOutcome { load, projects, problems }: LoadOutcome) {
        self.state.problems = problems;
        self.ask_about_recording(&load);
        let LoadRequest { request, kind, .. } = load;
        let is_reload = kind == LoadKind::Reload;
        // The editor lists the problems of a draft itself.
        let is_draft = is_reload && self.state.editing;
        self.widgets.dialogs.problems =
            !is_draft && self.state.problems.iter().any(|problem| problem.severity == Severity::Error);
        if let Some(editor) = &mut self.state.editor
            && (is_draft || (is_reload && projects.is_some()))
        {
            editor.is_broken = projects.is_none();
            editor.mark(&self.state.problems);
        }
        let can_be_edited = projects.is_none() && !is_reload && request.recording().is_none();
        self.state.failed = can_be_edited.then_some(request);
        if let Some(projects) = projects {
            self.present(projects, None, kind);
        }
    }

    /// Replaces the problem that a recording lacks its frame rate, unit or columns by a dialog that asks for them.
    fn ask_about_recording(&mut self, load: &LoadRequest) {
        if let Some(index) = self.state.problems.iter().position(|problem| problem.unsettled.is_some()) {
            let form = HintsForm::new(load.clone(), self.state.problems.remove(index));
            self.widgets.dialogs.ask(Modal::RecordingHints(Box::new(form)), "".as_ref());
        }
    }

    /// Watches these files for changes, in place of those that were watched before.
    pub fn watch(&mut self, mut paths: Vec<PathBuf>) {
        let context = self.context.clone();
        paths.sort();
        paths.dedup();
        self.watcher = Some(Watcher::start(paths, move || context.request_repaint()));
    }

    /// Starts a session on loaded projects, and shows it in place of the open one.
    pub fn present(&mut self, projects: PreparedProjects, recorder: Option<Recorder>, kind: LoadKind) {
        self.watch(projects.files.clone());
        // The command line may have opened an empty scene for a recording that it could not read.
        self.ask_about_recording(&LoadRequest {
            request: projects.request.clone(),
            comparison: None,
            kind: LoadKind::Open,
        });
        let context = self.context.clone();
        let mut session = Session::new(projects, recorder, &self.state.registry, move || context.request_repaint());
        match self.state.session.take().filter(|_| kind == LoadKind::Reload) {
            Some(old) => {
                // A linked plan has no items, so its extent is known only now.
                let was_unknown = old.main().info.is_blank()
                    && self.state.editor.as_ref().is_some_and(|it| it.draft.bounds().is_none());
                session.inherit_view(old);
                session.viewport.needs_framing |= was_unknown;
            }
            None => {
                self.state.recent.note(&session.request);
                session.viewport.saved_cameras = self.state.viewpoints.load(&session.request);
                self.state.starting = None;
                self.state.editor = None;
                self.state.editing = false;
                self.state.study = Default::default();
                self.state.studying = false;
                self.widgets.study = Default::default();
                self.state.in_gallery = false;
            }
        }
        self.state.session = Some(session);
        self.state.frame_dump = None;
        self.had_inspector = None;
    }
}
