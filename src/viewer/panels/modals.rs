//! A modal dialog must be answered before anything else can be done.

use super::dialogs::{Dialogs, typed_path};
use super::widgets::{control, selected_on_focus};
use super::{comparing, exporting, importing, recording};
use crate::viewer::action::{Action, Actions, CloseIntent};
use crate::viewer::commands::Command;
use crate::viewer::state::ViewerState;
use crate::viewer::study::Findings;
use crate::viewer::style::{ThemeColors, exact};
use egui::{Align, Button, Color32, Frame, Key, Label, Layout, RichText, TextEdit, Ui};
use std::path::{Path, PathBuf};
use throng_core::draw::theme;

/// The button with this label needs a click, so that a habit of pressing Enter overwrites no file.
const REPLACE: &str = "Replace";

/// A `Modal` is a modal dialog, with what the user has entered in it.
pub(in crate::viewer) enum Modal {
    Unsaved(CloseIntent),
    /// The user wants to quit while an export is under way.
    Exporting,
    /// Another program has changed files that have unsaved edits. `then` is carried out after saving.
    Conflict {
        paths: Vec<PathBuf>,
        then: Option<CloseIntent>,
    },
    SaveAs {
        then: Option<CloseIntent>,
    },
    Export(exporting::ExportForm),
    Compare(comparing::ComparisonForm),
    /// The user is importing walls. The form exists once the drawing has been read.
    Import(Option<importing::ImportForm>),
    FloorPlan,
    /// An earlier window has left unsaved edits to this file, or to a scene that was never saved.
    Recover(Option<PathBuf>),
    SaveReport,
    RecordedWalls,
    /// A recording does not give its frame rate, its unit or its columns.
    RecordingHints(Box<recording::HintsForm>),
}

/// A `ModalInput` holds the path field and the error line that all modal dialogs share.
#[derive(Default)]
pub(in crate::viewer) struct ModalInput {
    pub typed_path: String,
    /// This text says what was wrong with the last answer.
    pub error: String,
    /// The path field has yet to get the keyboard.
    needs_focus: bool,
}

/// An `Answer` says whether the dialog is to close, or else what is wrong with the user's input.
///
/// A dialog whose action can fail answers `Ok(false)`, and the app closes it once the action has worked.
pub(super) type Answer = Result<bool, String>;

impl Dialogs {
    /// Opens a modal dialog, with `path` in its path field.
    pub fn ask(&mut self, modal: Modal, path: &Path) {
        self.modal = Some(modal);
        self.input = ModalInput { typed_path: path.display().to_string(), error: String::new(), needs_focus: true };
    }

    /// Returns the path that is typed in the open modal dialog, if there is one.
    pub fn modal_path(&self) -> Option<PathBuf> {
        typed_path(&self.input.typed_path).filter(|_| self.modal.is_some())
    }
}

pub(in crate::viewer) fn show(
    state: &ViewerState,
    context: &egui::Context,
    actions: &mut Actions,
    dialogs: &mut Dialogs,
) {
    let Some(modal) = &mut dialogs.modal else { return };
    let input = &mut dialogs.input;
    // The Enter that called it up is no answer to it.
    if context.memory(|memory| memory.top_modal_layer().is_none()) {
        context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    }
    let contents = |ui: &mut Ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 7.0;
        let answer = match modal {
            Modal::Unsaved(intent) => unsaved(state, ui, actions, intent),
            Modal::Exporting => still_exporting(state, ui, actions),
            Modal::Conflict { paths, then } => conflict(ui, actions, paths, then),
            Modal::SaveAs { then } => save_as(ui, actions, input, then),
            Modal::Export(form) => exporting::show(state.session.as_ref(), ui, actions, input, form),
            Modal::Compare(form) => comparing::show(&state.registry, ui, actions, input, form),
            Modal::Import(form) => importing::plan(state, ui, actions, input, form),
            Modal::Recover(file) => recover(ui, actions, file.as_deref()),
            Modal::SaveReport => save_report(ui, actions, input),
            Modal::FloorPlan => importing::floor_plan(ui, actions, input),
            Modal::RecordedWalls => recording::walls(ui, actions, input),
            Modal::RecordingHints(form) => recording::ask(ui, actions, form),
        };
        let is_done = answer == Ok(true);
        if let Err(error) = answer {
            input.error = error;
        }
        if !input.error.is_empty() {
            ui.add(Label::new(RichText::new(&input.error).color(ui.themed(theme::ERROR))).wrap());
        }
        is_done
    };
    let frame = Frame::popup(&context.global_style()).inner_margin(18);
    let response = egui::Modal::new(egui::Id::unique("question")).frame(frame).show(context, contents);
    let is_escaped =
        response.is_top_modal && !response.any_popup_open && context.input(|input| input.key_pressed(Key::Escape));
    if response.inner || is_escaped {
        dialogs.modal = None;
        dialogs.input.error.clear();
        context.request_repaint();
    }
}

/// Shows a row of buttons, and returns the one that was chosen. The first is the default, which Enter chooses.
pub(super) fn buttons<'a>(ui: &mut Ui, names: &[&'a str]) -> Option<&'a str> {
    ui.add_space(6.0);
    let row = |ui: &mut Ui| {
        let usual = Button::new(RichText::new(names[0]).color(Color32::WHITE)).fill(exact(theme::ACCENT));
        let clicks: Vec<bool> = [usual]
            .into_iter()
            .chain(names[1..].iter().map(|&name| Button::new(name)))
            .map(|it| ui.add(it).clicked())
            .collect();
        let is_entered = names[0] != REPLACE && ui.input(|input| input.key_pressed(Key::Enter));
        clicks.iter().position(|&clicked| clicked).or(is_entered.then_some(0))
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner.map(|index| names[index])
}

/// Shows the default button, which calls `accept`, and "Cancel", which closes the dialog.
pub(super) fn accept_or_cancel(ui: &mut Ui, usual: &str, accept: impl FnOnce() -> Answer) -> Answer {
    buttons(ui, &[usual, "Cancel"]).map_or(Ok(false), |chosen| if chosen == usual { accept() } else { Ok(true) })
}

/// Shows the path field, and returns the path in it. The field gets the keyboard as the dialog opens, and typing then
/// replaces its text.
pub(super) fn path_field(
    ui: &mut Ui,
    actions: &mut Actions,
    input: &mut ModalInput,
    name: &str,
    endings: &[&'static str],
    to_save: bool,
) -> Result<PathBuf, String> {
    control(ui, name, |ui| {
        let field = selected_on_focus(
            TextEdit::singleline(&mut input.typed_path).desired_width(ui.available_width() - 84.0),
            ui,
        );
        if input.needs_focus {
            input.needs_focus = !field.has_focus();
            field.request_focus();
        }
        if field.changed() {
            input.error.clear();
        }
        if ui.button("Browse…").clicked() {
            actions.push(Action::Browse { endings: endings.to_vec(), to_save });
        }
        field
    });
    typed_path(&input.typed_path).ok_or("Give a file's name".into())
}

/// Says where a file will go, and whether one is there already. Returns the label for the button that writes it.
pub(super) fn destination(ui: &mut Ui, path: Option<&Path>, verb: &'static str) -> &'static str {
    let whole = path.and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
    let is_taken = path.is_some_and(Path::exists);
    let text =
        RichText::new(format!("{}{}", whole.display(), if is_taken { " is there already." } else { "" })).small();
    ui.add(Label::new(if is_taken { text.color(ui.themed(theme::WARNING)) } else { text.weak() }).wrap());
    if is_taken { REPLACE } else { verb }
}

fn unsaved(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, intent: &CloseIntent) -> Answer {
    ui.heading("Save the changes?");
    ui.label(format!("{} has edits that are not saved.", state.session.as_ref().map_or("", |session| &session.name)));
    let chosen = buttons(ui, &["Save them", "Cancel", "Discard them"]);
    match chosen {
        Some("Save them") => actions.push(Action::Save { overwrite: false, then: Some(intent.clone()) }),
        Some("Discard them") => actions.push(Action::Close(intent.clone())),
        _ => {}
    }
    Ok(chosen.is_some())
}

fn recover(ui: &mut Ui, actions: &mut Actions, file: Option<&Path>) -> Answer {
    ui.heading("Recover unsaved work?");
    let name = file.map_or("a new scene".into(), |file| file.display().to_string());
    ui.add(Label::new(format!("throng ended with edits to {name} that were not saved.")).wrap());
    let chosen = buttons(ui, &["Recover it", "Ask next time", "Discard it"]);
    if let Some(answer @ ("Recover it" | "Discard it")) = chosen {
        actions.push(Action::AnswerRecovery { recovers: answer == "Recover it" });
    }
    Ok(chosen.is_some())
}

fn save_report(ui: &mut Ui, actions: &mut Actions, input: &mut ModalInput) -> Answer {
    ui.heading("Save the report");
    ui.weak("A name that ends in .html gives the page, and one in .csv the table of variants.");
    let path = path_field(ui, actions, input, "File name", &Findings::ENDINGS, true)
        .map(|it| if it.extension().is_some() { it } else { it.with_extension("html") });
    let verb = destination(ui, path.as_deref().ok(), "Save it");
    accept_or_cancel(ui, verb, || {
        actions.push(Action::SaveReport(path?));
        Ok(false)
    })
}

fn still_exporting(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) -> Answer {
    ui.heading("An export is under way");
    ui.label("Nothing of it is kept if you quit now.");
    let chosen = buttons(ui, &["Wait for it", "Quit anyway"]);
    if chosen == Some("Quit anyway") {
        actions.extend([Action::CancelExport, Action::Command(Command::Quit)]);
    }
    Ok(chosen.is_some() || state.export.is_none())
}

fn conflict(ui: &mut Ui, actions: &mut Actions, paths: &[PathBuf], then: &Option<CloseIntent>) -> Answer {
    ui.heading("The file has changed");
    ui.add(
        Label::new(format!(
            "Something else has changed {}, and there are edits here that are not saved. Loading it gives up all of them.",
            paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" and ")
        ))
        .wrap(),
    );
    let chosen = buttons(ui, &["Keep editing", "Save as…", "Overwrite it", "Load it"]);
    match chosen {
        Some("Save as…") => actions.push(Action::AskWhereToSave { then: then.clone() }),
        Some("Overwrite it") => actions.push(Action::Save { overwrite: true, then: then.clone() }),
        Some("Load it") => actions.push(Action::Close(CloseIntent::Reload)),
        _ => {}
    }
    Ok(chosen.is_some())
}

fn save_as(ui: &mut Ui, actions: &mut Actions, input: &mut ModalInput, then: &Option<CloseIntent>) -> Answer {
    ui.heading("Save the scene");
    let path = path_field(ui, actions, input, "File name", &["xml"], true)
        .map(|it| if it.extension().is_some() { it } else { it.with_extension("xml") });
    let verb = destination(ui, path.as_deref().ok(), "Save it");
    accept_or_cancel(ui, verb, || {
        actions.push(Action::SaveAs { path: path?, then: then.clone() });
        Ok(false)
    })
}
