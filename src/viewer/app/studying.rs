//! This part of the app makes parameters, runs studies, and opens their runs in the view.

use super::App;
use crate::viewer::action::CloseIntent;
use crate::viewer::commands::Command;
use crate::viewer::editor::{Editor, Field};
use crate::viewer::loading::{LoadKind, LoadRequest};
use crate::viewer::panels::Modal;
use crate::viewer::study::{StudySetup, StudyTask};
use std::path::{Path, PathBuf};
use throng_engine::project::Request;
use throng_engine::study::Sweep;

impl App {
    pub fn toggle_study(&mut self) {
        if std::mem::take(&mut self.state.studying) {
            return;
        }
        self.stop_watching_run();
        self.state.studying = self.ensure_editor().is_some();
        self.state.shows_panels = true;
        self.with_session(|session| session.play(false));
        if let Some(findings) = &mut self.state.study.findings {
            findings.is_outdated = findings.report.sweep().changed_input().is_some();
        }
        let study = &self.state.study;
        let is_fresh = study.findings.is_none() && study.progress().is_none() && !self.widgets.study.has_values();
        if let Some(folder) = self.widgets.study.folder(&self.state).filter(|folder| is_fresh && Sweep::is_in(folder)) {
            self.open_study(folder, false);
        }
    }

    pub fn vary(&mut self, field: Field, value: &str, label: &str) {
        self.edit(Editor::commit_entry);
        let mut name = None;
        self.edit(|editor| {
            name = Some(match field {
                Field::Size(item, dimension) => editor.draft.vary_size(item, dimension, label)?,
                Field::Attribute(part, attr) => editor.draft.vary_attribute(part, &attr, value, label)?,
            });
            Ok(())
        });
        let Some((name, editor)) = name.zip(self.state.editor.as_ref()) else { return };
        let value = editor.draft.parameters().find(|it| it.0 == name).and_then(|it| it.1.parse::<f64>().ok());
        self.widgets.study.suggest(name, value);
        self.run_command(Command::Study);
    }

    /// Saves the scene if it has edits, since the runs read it from its files, and then starts the study.
    pub fn save_and_study(&mut self, setup: StudySetup) {
        if self.state.has_unsaved_edits() {
            self.save(false, Some(CloseIntent::Study(setup)))
        } else {
            self.start_study(setup)
        }
    }

    pub fn start_study(&mut self, mut setup: StudySetup) {
        // A scene that has only just got its name has its study beside it.
        setup.folder = self.widgets.study.folder(&self.state).unwrap_or(setup.folder);
        let Some(session) = &self.state.session else { return };
        let Request {
            file, scene, behavior, model, integrator, duration, time_step, sub_steps, seed, settings, ..
        } = session.request.clone();
        let file = file.or(scene);
        let request = Request {
            file,
            behavior,
            model,
            integrator,
            duration,
            time_step,
            sub_steps,
            seed,
            settings,
            ..Request::default()
        };
        self.state.study.start(StudyTask::Start(Box::new(request), setup), &self.state.registry, &self.context);
    }

    pub fn open_study(&mut self, folder: PathBuf, resumes: bool) {
        let task = if resumes { StudyTask::Resume(folder) } else { StudyTask::Open(folder) };
        self.widgets.study.follows_findings = true;
        self.state.study.start(task, &self.state.registry, &self.context);
    }

    pub fn poll_study(&mut self) {
        if !self.state.study.poll() {
            return;
        }
        let follows = std::mem::take(&mut self.widgets.study.follows_findings);
        match &self.state.study.findings {
            Some(findings) if follows => self.widgets.study.take_from(findings.report.sweep()),
            _ if !self.state.studying => self.notify("The study has ended".into(), !self.state.study.error.is_empty()),
            _ => {}
        }
    }

    pub fn ask_where_to_save_report(&mut self) {
        let Some(findings) = &self.state.study.findings else { return };
        let path = findings.folder.with_file_name(format!("{}-report.html", findings.report.sweep().name));
        self.widgets.dialogs.ask(Modal::SaveReport, &path);
    }

    pub fn save_report(&mut self, path: &Path) -> Result<(), String> {
        self.state.study.findings.as_ref().ok_or("The study has no results")?.save(path)?;
        self.notify(format!("Saved {}", std::path::absolute(path).unwrap_or(path.into()).display()), false);
        Ok(())
    }

    pub fn watch_run(&mut self, variant: usize, seed: u64) {
        let Some((findings, session)) = self.state.study.findings.as_ref().zip(self.state.session.as_ref()) else {
            return;
        };
        let Some(request) = findings.report.request_for(variant, seed) else { return };
        if findings.report.sweep().changed_input().is_some() || self.state.has_unsaved_edits() {
            return self.notify("The scene has changed since this run, so run the study again".into(), true);
        }
        let whole = |request: &Request| request.file.as_ref().map(|path| path.canonicalize().unwrap_or(path.clone()));
        if whole(&request) != whole(&session.request) {
            return self.open(request);
        }
        let label = [findings.overview.variants[variant].label.clone(), format!("seed {seed}")].join(", ");
        self.state.study.watched = Some((label.trim_start_matches(", ").into(), session.request.clone()));
        self.state.studying = false;
        let request = Request { file: session.request.file.clone(), view: session.request.view.clone(), ..request };
        self.load(LoadRequest { request, comparison: None, kind: LoadKind::Reload });
    }

    /// Goes back from a run of the study to the scene as it is written.
    pub fn stop_watching_run(&mut self) {
        if let Some((_, request)) = self.state.study.watched.take() {
            self.with_session(|session| session.request = request);
            self.reopen(|_, _| {});
        }
    }
}
