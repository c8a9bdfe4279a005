//! This part of the app opens and leaves the editor, reloads the scene as the draft changes, and saves the draft.
//!
//! Nothing here discards an edit without asking the user.

use super::App;
use crate::viewer::action::CloseIntent;
use crate::viewer::editor::{Editor, EditorTool};
use crate::viewer::loading::{LoadKind, LoadRequest};
use crate::viewer::panels::Modal;
use crate::viewer::projects::OpenProjects;
use crate::viewer::recovery::Recovery;
use crate::viewer::timeline::KEYFRAME_BYTES;
use glam::{DVec2, dvec2};
use std::path::{Path, PathBuf};
use throng_core::draw::Camera;
use throng_core::geom::Bounds;
use throng_engine::project::draft::{Draft, EditError, Piece};
use throng_engine::project::{Project, Request};

/// An empty scene shows this much ground, in metres.
const EMPTY_GROUND: DVec2 = dvec2(20.0, 14.0);

/// A `LeftRun` records how the run was being watched, so that leaving the editor can return to that.
pub(super) struct LeftRun {
    camera: Camera,
    was_framed: bool,
    time: f64,
    /// The time applies only to this revision of the draft.
    revision: u64,
}

impl App {
    /// Keeps unsaved edits in a folder from now on, and offers any that an earlier window has left there.
    pub fn recover_from(&mut self, folder: Option<PathBuf>) {
        self.recovery = Recovery::in_folder(folder);
        self.abandoned = self.recovery.abandoned();
        if let Some((_, work)) = &self.abandoned {
            self.widgets.dialogs.ask(Modal::Recover(work.file.clone()), "".as_ref());
        }
    }

    pub fn answer_recovery(&mut self, recovers: bool) {
        let Some((claim, work)) = self.abandoned.take() else { return };
        if recovers {
            let Some(draft) = Draft::recover(&work) else {
                return self.notify(
                    "The unsaved work cannot be opened, as a file that it needs is gone or damaged".into(),
                    true,
                );
            };
            self.recovery.keep(Some(&draft));
            self.open_in_editor(draft);
        }
        claim.discard();
    }

    /// Carries out an intent, but first asks the user if that would lose edits or an export.
    pub fn request_close(&mut self, intent: CloseIntent) {
        self.edit(Editor::commit_entry);
        self.edit(Editor::finish_wall);
        if self.state.export.is_some() && matches!(intent, CloseIntent::Quit) {
            self.widgets.dialogs.modal = Some(Modal::Exporting)
        } else if self.state.has_unsaved_edits() {
            self.widgets.dialogs.modal = Some(Modal::Unsaved(intent))
        } else {
            self.close(intent)
        }
    }

    /// Carries out an intent without asking.
    pub fn close(&mut self, intent: CloseIntent) {
        match intent {
            CloseIntent::Quit => {
                self.recovery.keep(None);
                self.quitting = true;
            }
            CloseIntent::Study(setup) => self.start_study(setup),
            CloseIntent::Open(request) => {
                self.load(LoadRequest { request: *request, comparison: None, kind: LoadKind::Open })
            }
            CloseIntent::New => self.open_in_editor(Draft::untitled()),
            CloseIntent::Reload => self.reload(),
        }
    }

    /// Opens the editor on a draft that need not be able to run.
    pub fn open_in_editor(&mut self, draft: Draft) {
        let request = draft.request(&Request { with_view: true, ..Request::default() });
        let drawn = draft.bounds();
        let name = request.file.as_deref().and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into_owned();
        let project = Project::blank(name, drawn.unwrap_or(Bounds { min: DVec2::ZERO, max: EMPTY_GROUND }));
        self.present(OpenProjects { request, project, compared: None }.prepare(KEYFRAME_BYTES), None, LoadKind::Open);
        let editor = self.state.editor.insert(Editor::new(draft));
        editor.requested = 0;
        editor.is_broken = true;
        self.set_editing(true);
    }

    /// Opens the project that last failed to load in the editor, or tells the user why it cannot.
    pub fn open_failed_in_editor(&mut self) {
        let Some(request) = &self.state.failed else { return };
        match Draft::open(request) {
            Ok(draft) if !self.state.has_unsaved_edits() => self.open_in_editor(draft),
            Ok(_) => self.notify("Save the open scene's edits first".into(), true),
            Err(_) => self.notify("The editor needs files that are there and are well-formed XML".into(), true),
        }
    }

    /// Returns the editor, and opens one on the session's files if there is none yet.
    pub(super) fn ensure_editor(&mut self) -> Option<&mut Editor> {
        if self.state.editor.is_none() {
            match Draft::open(&self.state.session.as_ref()?.request) {
                Ok(draft) => self.state.editor = Some(Editor::new(draft)),
                Err(problems) => {
                    self.state.problems = problems;
                    self.widgets.dialogs.problems = true;
                }
            }
        }
        self.state.editor.as_mut()
    }

    pub fn set_editing(&mut self, on: bool) {
        self.edit(Editor::finish_wall);
        if on {
            self.stop_watching_run();
        }
        let was_editing = self.state.editing;
        self.state.editing = on && self.ensure_editor().is_some();
        let Some(editor) = &mut self.state.editor else { return };
        let Some(session) = &mut self.state.session else { return };
        editor.reset_interaction();
        let revision = editor.draft.revision;
        match (was_editing, self.state.editing) {
            (false, true) => {
                let is_blank = session.main().info.is_blank();
                let viewport = &mut session.viewport;
                viewport.tool = None;
                viewport.stop_following();
                let left = LeftRun {
                    camera: viewport.camera,
                    was_framed: viewport.is_framed(),
                    time: session.clock.time,
                    revision,
                };
                self.left_run = (!is_blank).then_some(left);
                if is_blank {
                    viewport.look_from(Camera::from_above())
                } else {
                    viewport.look_straight_down()
                }
                session.play(false);
                session.seek(0.0);
                self.state.studying = false;
                self.state.shows_panels = true;
                self.widgets.dialogs.problems = false;
            }
            (true, false) => {
                session.viewport.display.storey = None;
                let left = self.left_run.take();
                let viewport = &mut session.viewport;
                let is_unchanged = left.as_ref().is_some_and(|left| left.revision == revision);
                match left.as_ref().filter(|left| !left.camera.is_plan_view()) {
                    Some(left) if left.was_framed => viewport.look_from(left.camera),
                    Some(left) => viewport.place_camera(left.camera),
                    // Seen from above, the storeys that have been drawn would hide each other.
                    None if !is_unchanged && viewport.info.storeys.len() > 1 => viewport.look_from(viewport.oblique()),
                    None => {}
                }
                if let Some(left) = left.filter(|_| is_unchanged) {
                    session.seek(left.time);
                }
            }
            _ => {}
        }
    }

    /// Makes a change in the editor, if there is one, and tells the user if it fails.
    pub fn edit(&mut self, change: impl FnOnce(&mut Editor) -> Result<(), EditError>) {
        let Some(editor) = &mut self.state.editor else { return };
        let revision = editor.draft.revision;
        let outcome = change(editor);
        if editor.draft.revision != revision {
            editor.follow_change();
        }
        if let Err(error) = outcome {
            self.notify(error.to_string(), true);
        }
    }

    /// Adds an imported piece to the draft, and frames the result.
    pub fn import(&mut self, piece: Piece) -> Result<(), String> {
        let Some(editor) = &mut self.state.editor else { return Ok(()) };
        let Some(session) = &mut self.state.session else { return Ok(()) };
        editor.draft.add(piece, &editor.layer).map_err(|error| error.to_string())?;
        editor.follow_change();
        session.viewport.bounds = editor.draft.bounds().unwrap_or(session.viewport.bounds);
        session.viewport.frame_scene();
        Ok(())
    }

    /// Lays an image under the scene, and takes up the tool that scales it.
    pub fn add_floor_plan(&mut self, path: PathBuf) -> Result<(), String> {
        let area = self.state.session.as_ref().ok_or("No scene is open")?.viewport.bounds;
        self.import(Piece::FloorPlan(path, area.min, area.size().x.max(10.0)))?;
        if let Some(editor) = &mut self.state.editor {
            editor.tool = EditorTool::Scale;
        }
        Ok(())
    }

    /// Loads the draft again whenever it has changed.
    pub fn reload_draft_if_changed(&mut self) {
        if let Some(editor) = self.state.editor.as_mut().filter(|editor| editor.requested != editor.draft.revision) {
            editor.requested = editor.draft.revision;
            self.reopen(|_, _| {});
        }
    }

    /// Makes the sketched strokes, and a wall under way, part of the scene.
    fn add_strokes_to_draft(&mut self) -> Result<(), String> {
        if let Some(editor) = &mut self.state.editor {
            editor.finish_wall().map_err(|error| error.to_string())?;
        }
        let strokes = self.state.session.as_ref().map(|session| session.sketch.clone()).unwrap_or_default();
        let editor = self.ensure_editor().ok_or("The scene's files cannot be read, so nothing was saved")?;
        if !strokes.is_empty() {
            editor.draft.add(Piece::Strokes(strokes), "ground").map_err(|error| error.to_string())?;
            editor.follow_change();
            if let Some(session) = &mut self.state.session {
                session.sketch.clear();
            }
        }
        Ok(())
    }

    /// Saves the draft, and then carries out `then`. With `overwrites`, it replaces what another program has written.
    pub fn save(&mut self, overwrites: bool, then: Option<CloseIntent>) {
        if let Err(message) = self.add_strokes_to_draft() {
            return self.notify(message, true);
        }
        let Some(Editor { draft, .. }) = &mut self.state.editor else { return };
        if draft.home().is_none() {
            self.ask_where_to_save(then);
        } else if !overwrites && !draft.conflicts().is_empty() {
            self.widgets.dialogs.modal = Some(Modal::Conflict { paths: draft.conflicts(), then });
        } else {
            match draft.save() {
                Ok(()) => self.finish_saving(then),
                Err(error) => self.notify(error.to_string(), true),
            }
        }
    }

    pub fn ask_where_to_save(&mut self, then: Option<CloseIntent>) {
        let name = self.state.session.as_ref().map_or("untitled", |session| &session.name);
        let path = self.state.free_path(&mut 0, |number| {
            if number == 1 { format!("{name}.xml") } else { format!("{name}-{number}.xml") }
        });
        self.widgets.dialogs.ask(Modal::SaveAs { then }, &path);
    }

    pub fn save_as(&mut self, path: &Path, then: Option<CloseIntent>) -> Result<(), String> {
        self.add_strokes_to_draft()?;
        if let Some(editor) = &mut self.state.editor {
            editor.draft.save_as(path).map_err(|error| error.to_string())?;
        }
        self.finish_saving(then);
        Ok(())
    }

    /// Moves the session to the saved file's name, and then carries out `then`. The run goes on, as its text is the
    /// same.
    fn finish_saving(&mut self, then: Option<CloseIntent>) {
        let Some(editor) = &self.state.editor else { return };
        let Some(session) = &mut self.state.session else { return };
        let home = editor.draft.home().unwrap_or("".as_ref()).to_owned();
        session.request = editor.draft.request(&session.request);
        session.name = home.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.state.recent.note(&session.request);
        if !session.viewport.saved_cameras.is_empty() {
            self.state.viewpoints.save(&session.request, &session.viewport.saved_cameras);
        }
        let own = editor.draft.documents().iter().map(|document| document.source.path.clone());
        let watched = self.watcher.take().map(|watcher| watcher.paths).unwrap_or_default();
        self.watch(own.chain(watched).collect());
        self.notify(format!("Saved {}", std::path::absolute(&home).unwrap_or(home).display()), false);
        if let Some(intent) = then {
            self.close(intent);
        }
    }

    /// Reads the project's files again, and discards any edits.
    fn reload(&mut self) {
        let Some(session) = &mut self.state.session else { return };
        session.sketch.clear();
        let old = self.state.editor.take();
        if old.as_ref().is_some_and(|old| old.draft.is_untitled()) {
            return self.open_in_editor(Draft::untitled());
        }
        session.request.drafts.clear();
        if self.state.editing
            && let Some(old) = old
            && let Ok(draft) = Draft::open(&session.request)
        {
            let editor = self.state.editor.insert(Editor::new(draft));
            editor.tool = old.tool;
            editor.is_broken = old.is_broken;
            editor.layer = old.layer;
            editor.follow_change();
        }
        self.state.editing &= self.state.editor.is_some();
        self.reopen(|_, _| {});
    }

    /// Reloads the project if another program has changed its files, but asks first if that would lose edits.
    pub fn reload_if_changed(&mut self) {
        if self.widgets.dialogs.modal.is_some() || !self.watcher.as_ref().is_some_and(|watcher| watcher.take_change()) {
            return;
        }
        self.edit(Editor::commit_entry);
        let draft = self.state.editor.as_ref().map(|editor| &editor.draft);
        match draft.filter(|draft| draft.is_outdated()).map(Draft::conflicts) {
            Some(_) if !self.state.has_unsaved_edits() => self.reload(),
            Some(paths) if !paths.is_empty() => {
                self.widgets.dialogs.modal = Some(Modal::Conflict { paths, then: None })
            }
            Some(_) => self.edit(|editor| {
                editor.reset_interaction();
                editor.draft.catch_up();
                Ok(())
            }),
            None => self.reopen(|_, _| {}),
        }
    }
}
