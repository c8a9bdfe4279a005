//! This part of the app applies the actions that the panels return.

use super::App;
use crate::viewer::action::Action;
use crate::viewer::editor::Editor;
use crate::viewer::maps::MapChoice;
use crate::viewer::panels::Modal;
use throng_core::frame::{self, AgentId};

impl App {
    pub(super) fn apply(&mut self, action: Action) {
        // The view reports in every pass, so repainting for it would keep an idle window busy.
        if !matches!(action, Action::PointInView(_)) {
            self.context.request_repaint();
        }
        match action {
            Action::Command(command) => self.run_command(command),
            Action::PointInView(input) => self.point_in_view(&input),

            Action::Open(request) => self.open(*request),
            Action::OpenFailedInEditor => self.open_failed_in_editor(),
            Action::Load(load) => self.load(*load),
            Action::CancelLoading => {
                self.state.loading = None;
                self.state.starting = None;
                self.deferred = None;
            }
            Action::Browse { endings, to_save } => self.browse(endings, to_save),
            Action::ChooseFile(path) => self.finish_choosing(path),
            Action::SetModel(model) => self.reopen(|request, _| request.model = Some(model.into())),
            Action::SetPlayback(playback) => self.reopen(|request, _| request.playback = playback),
            Action::AskForRecordedWalls => {
                let walls = self.state.session.as_ref().and_then(|session| session.request.playback.walls.clone());
                self.widgets.dialogs.ask(Modal::RecordedWalls, &walls.unwrap_or_default());
            }
            Action::SetRecordedWalls(walls) => self.reopen(|request, _| request.playback.walls = walls),
            Action::Compare(new) => self.reopen(|_, comparison| *comparison = Some(*new)),
            Action::HideProblems => self.widgets.dialogs.problems = false,

            Action::Save { overwrite, then } => self.save(overwrite, then),
            Action::AskWhereToSave { then } => self.ask_where_to_save(then),
            Action::SaveAs { path, then } => self.answer_modal(|app| app.save_as(&path, then)),
            Action::Close(intent) => self.close(intent),
            Action::Export { export, theme } => self.answer_modal(|app| app.start_export(export, theme)),
            Action::CancelExport => self.state.export = None,

            Action::Seek(time) => self.with_session(|session| session.seek_step(time)),
            Action::Scrub { time, select } => self.scrub(time, select),
            Action::SetSpeed(speed) => self.with_session(|session| session.set_speed(speed)),
            Action::SetSlider { index, value } => self.with_session(|session| session.set_slider(index, value)),
            Action::FireTrigger(name) => self.with_session(|session| session.apply(frame::Command::Trigger(name))),
            Action::SelectAgent(id) => self.with_session(|session| session.select(Some(id))),
            Action::RevealAgent(id) => self.with_session(|session| session.reveal(id)),
            Action::FindAgent(text) => self.find_agent(&text),
            Action::SeekSelectedAgent(from) => self.with_session(|session| session.seek_selected_agent(from)),
            Action::InspectRun(index) => self.with_session(|session| session.inspected = index),
            Action::ShowStorey(storey) => self.with_display(|display| display.storey = storey),
            Action::ClearGroup => self.with_session(|session| _ = session.clear_group()),
            Action::SetMap(kind) => self.with_viewport(|viewport| viewport.show_map(kind)),
            Action::SetMapRange(range) => {
                self.with_viewport(|viewport| viewport.map = viewport.map.map(|map| MapChoice { range, ..map }))
            }
            Action::RemoveViewpoint(index) => {
                self.change_viewpoints(|viewport| _ = viewport.saved_cameras.remove(index))
            }

            Action::SetSnap(metres) => self.state.settings.snap = metres,
            Action::SetEditorLayer(layer) => self.with_editor(|editor| editor.set_layer(layer)),
            Action::SelectElement(part) => self.edit(|editor| editor.select(part)),
            Action::MarkRevealed(part) => self.with_editor(|editor| editor.revealed = Some(part)),
            Action::EditDraft(change) => {
                let registry = self.state.registry.clone();
                self.edit(Editor::commit_entry);
                self.edit(|editor| change(&mut editor.draft, &registry));
            }
            Action::TypeInField { field, text } => self.edit(|editor| editor.type_in_field(field, text)),
            Action::LeaveField { field, keep } => self.edit(|editor| editor.leave_field(&field, keep)),
            Action::SetField { field, text } => self.edit(|editor| editor.set_field(field, &text)),
            Action::Import(piece) => self.answer_modal(|app| app.import(piece)),
            Action::AddFloorPlan(path) => self.answer_modal(|app| app.add_floor_plan(path)),
            Action::Vary { field, value, label } => self.vary(field, &value, &label),
            Action::AnswerRecovery { recovers } => self.answer_recovery(recovers),

            Action::RunStudy(setup) => self.save_and_study(setup),
            Action::OpenStudy { folder, resumes } => self.open_study(folder, resumes),
            Action::CancelStudy => self.state.study.cancel(),
            Action::AskWhereToSaveReport => self.ask_where_to_save_report(),
            Action::SaveReport(path) => self.answer_modal(|app| app.save_report(&path)),
            Action::WatchRun { variant, seed } => self.watch_run(variant, seed),
            Action::StopWatchingRun => self.stop_watching_run(),
        }
    }

    /// Tries what a modal dialog has asked for. The dialog closes if that works, and otherwise shows the error.
    fn answer_modal(&mut self, attempt: impl FnOnce(&mut Self) -> Result<(), String>) {
        let modal = self.widgets.dialogs.modal.take();
        match attempt(self) {
            Ok(()) => self.widgets.dialogs.input.error.clear(),
            Err(error) => {
                self.widgets.dialogs.input.error = error;
                self.widgets.dialogs.modal = modal;
            }
        }
    }

    fn scrub(&mut self, time: f64, select: Option<AgentId>) {
        if self.state.editor.as_ref().is_some_and(|editor| editor.is_broken) {
            return;
        }
        self.edit(Editor::commit_entry);
        if self.state.editing {
            self.set_editing(false);
        }
        let Some(session) = &mut self.state.session else { return };
        if session.playing {
            session.play(false);
        }
        session.seek_step(time);
        if select.is_some() {
            session.select(select);
        }
    }

    fn find_agent(&mut self, text: &str) {
        let Some(session) = &mut self.state.session else { return };
        match text.trim().parse().map(AgentId) {
            Ok(id) if session.may_have_agent(id) => session.reveal(id),
            _ => self.notify(format!("There is no agent {text}"), true),
        }
    }
}
