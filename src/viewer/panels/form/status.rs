//! This part of the form says whether the scene can run, and what it lacks or has wrong.

use super::super::problems::colored;
use crate::viewer::action::{Action, Actions};
use crate::viewer::editor::Editor;
use crate::viewer::editor::wording::{plain_problem, title};
use crate::viewer::state::ViewerState;
use egui::{Label, RichText, ScrollArea, Sense, Ui};
use throng_core::frame::counted;
use throng_engine::project::draft::Role;

/// The status always has this height in screen points, so that the fields below it stay under the pointer.
const HEIGHT: f32 = 66.0;

pub(super) fn show(state: &ViewerState, editor: &Editor, ui: &mut Ui, actions: &mut Actions) {
    let area =
        ScrollArea::vertical().id_salt("status").max_height(HEIGHT).min_scrolled_height(HEIGHT).auto_shrink(false);
    area.show(ui, |ui| contents(state, editor, ui, actions));
    ui.separator();
}

fn contents(state: &ViewerState, editor: &Editor, ui: &mut Ui, actions: &mut Actions) {
    let Some(session) = &state.session else { return };
    let draft = &editor.draft;
    if let Some(storey) = draft.bare_storey() {
        ui.label(format!("Draw a Room on {storey} to give it a floor."));
        return;
    }
    if draft.has("Experiment") && !draft.has_states() && !draft.has_people() {
        let has_walls = draft.items.iter().any(|item| matches!(item.role, Role::Wall | Role::Floor));
        let steps = [
            (has_walls, "Draw a Room"),
            (draft.has("Exit"), "Click a wall with Exit"),
            (false, "Add people with People or Source"),
        ];
        for ((is_done, step), number) in steps.into_iter().zip(1..) {
            ui.label(if is_done {
                RichText::new(format!("✓  {step}")).weak()
            } else {
                RichText::new(format!("{number}   {step}"))
            });
        }
        return;
    }
    for problem in state.problems.iter().rev() {
        let culprit = editor.culprit(problem).filter(|part| part.1 > 0);
        let name = culprit.map(|part| format!("{}: ", title(draft.resolved(part)))).unwrap_or_default();
        let label =
            ui.add(Label::new(colored(ui, problem, &(name + &plain_problem(problem)))).wrap().sense(Sense::click()));
        if let Some(part) = culprit
            && label.on_hover_text("Click to select it").clicked()
        {
            actions.push(Action::SelectElement(part));
        }
    }
    if !editor.is_broken {
        let counts = session.main().snapshot.agent_counts;
        let more = if counts.to_come.is_none() { " and more to come" } else { "" };
        ui.weak(format!("It can run, with {}{more}. Space plays it.", counted(counts.expected(), "agent")));
    }
}
