//! Choosing and loading files, away from the window's thread.

use super::app::App;
use super::session::{Session, Start};
use crate::input::Severity;
use crate::project::{Opened, Project, Request};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};

/// Nobody cancels a dialog this fast, so there was none.
const NO_DIALOG: Duration = Duration::from_millis(400);

pub(super) enum Progress {
    Chosen(Option<PathBuf>, Duration),
    Loaded(Box<(Request, Opened)>),
}

pub(super) struct Errand {
    pub label: String,
    result: Receiver<Progress>,
}

impl App {
    fn send_on(&mut self, label: String, errand: impl FnOnce() -> Progress + Send + 'static, here: bool) {
        let ((sender, result), context) = (mpsc::channel(), self.context.clone());
        let run = move || {
            let _ = sender.send(errand());
            context.request_repaint();
        };
        if here {
            run()
        } else {
            drop(std::thread::spawn(run))
        }
        self.errand = Some(Errand { label, result });
    }

    pub fn browse(&mut self) {
        let choose = || {
            let (began, dialog) = (Instant::now(), rfd::FileDialog::new().set_title("Open a project"));
            Progress::Chosen(
                dialog.add_filter("Projects", &["xml"]).add_filter("All files", &["*"]).pick_file(),
                began.elapsed(),
            )
        };
        // macOS shows dialogs only from the main thread.
        self.send_on("Choose a file…".into(), choose, cfg!(target_os = "macos"));
    }

    pub fn open(&mut self, request: Request) {
        let (registry, request) = (self.registry.clone(), Request { with_view: true, ..request });
        let label = format!(
            "Opening {}…",
            request.file.as_ref().or(request.scene.as_ref()).map_or("".as_ref(), PathBuf::as_path).display()
        );
        self.send_on(label, move || Progress::Loaded(Box::new((request.clone(), registry.open(&request)))), false);
    }

    /// Of two files, the one that holds a behaviour serves the other.
    pub fn open_files(&mut self, mut paths: Vec<PathBuf>) {
        let is_behavior = |path: &PathBuf| {
            let small = path.metadata().is_ok_and(|file| file.is_file() && file.len() < 1 << 24);
            let text = small.then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
            let text = String::from_utf8_lossy(&text).replace('\0', "");
            (text.contains("<BFSM") || text.contains("<Population")) && !text.contains("<Project")
        };
        let behavior = paths.iter().position(is_behavior).filter(|_| paths.len() > 1).map(|index| paths.remove(index));
        self.open(Request { file: paths.into_iter().next(), behavior, ..Request::default() });
    }

    pub fn finish_errand(&mut self) {
        let progress = match self.errand.as_ref().map(|errand| errand.result.try_recv()) {
            None | Some(Err(TryRecvError::Empty)) => return,
            Some(progress) => progress,
        };
        self.errand = None;
        match progress {
            Ok(Progress::Chosen(Some(path), _)) => self.open_files(vec![path]),
            Ok(Progress::Chosen(None, took)) => self.dialogs.path |= took < NO_DIALOG,
            Ok(Progress::Loaded(loaded)) => {
                let (request, Opened { project, diagnostics }) = *loaded;
                self.dialogs.problems = diagnostics.iter().any(|problem| problem.severity == Severity::Error);
                self.problems = diagnostics;
                project
                    .into_iter()
                    .for_each(|project| self.present(project, Start { request: request.clone(), ..Start::default() }));
            }
            Err(_) => self.notify("That failed unexpectedly".into(), true),
        }
    }

    pub fn present(&mut self, project: Project, start: Start) {
        self.recent.note(&start.request);
        let context = self.context.clone();
        let mut session = Session::new(project, start, &self.registry, move || context.request_repaint());
        // A reload, or a change of model, keeps the user's place.
        if let Some(old) = self
            .session
            .take()
            .filter(|old| Request { model: session.request.model.clone(), ..old.request.clone() } == session.request)
        {
            (session.stage.camera, session.stage.unframed) = (old.stage.camera, false);
            session.stage.display = old.stage.display.clone();
            session.show_map_layers(old.stage.display.map_layers.clone());
            if !old.sketch.is_empty() {
                session.edit_sketch(|sketch| *sketch = old.sketch.clone());
            }
            session.select(old.stage.selected);
            session.set_speed(old.speed);
            session.play(old.playing);
        }
        self.context.send_viewport_cmd(egui::ViewportCommand::Title(format!("{} - throng", session.name)));
        (self.session, self.in_gallery, self.film) = (Some(session), false, None);
    }
}
