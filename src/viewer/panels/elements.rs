//! This part of the toolbox shows every element of a draft as a tree.

use crate::viewer::action::{Action, Actions};
use crate::viewer::editor::Editor;
use crate::viewer::editor::wording::title;
use egui::collapsing_header::CollapsingState;
use egui::{Button, Ui};
use throng_core::input::Node;
use throng_engine::project::Part;

/// At most this many children of an element are listed. The rest are reached by clicking them in the view.
const MOST_LISTED: usize = 200;

struct Tree {
    selected: Option<Part>,
    /// These are the newly selected element and its ancestors, which are opened to show it.
    revealing: Vec<Part>,
    clicked: Option<Part>,
}

pub(super) fn show(editor: &Editor, ui: &mut Ui, actions: &mut Actions) {
    let draft = &editor.draft;
    let mut tree = Tree { selected: draft.selected(), revealing: Vec::new(), clicked: None };
    if let Some(part) = draft.selected()
        && editor.revealed != Some(part)
    {
        let ancestors = std::iter::successors(Some(draft.node(part)), |node| node.parent());
        tree.revealing = ancestors.map(|node| (part.0, node.id)).collect();
        actions.push(Action::MarkRevealed(part));
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 1.0);
        ui.spacing_mut().button_padding = egui::vec2(3.0, 1.0);
        ui.spacing_mut().indent = 12.0;
        draft.documents().iter().enumerate().for_each(|(index, document)| tree.branch(ui, index, document.root(), 0));
    });
    if let Some(part) = tree.clicked {
        actions.push(Action::SelectElement(part));
    }
}

impl Tree {
    fn branch(&mut self, ui: &mut Ui, document: usize, node: Node, depth: usize) {
        let part = (document, node.id);
        let mut row = |ui: &mut Ui| {
            if ui.add(Button::selectable(self.selected == Some(part), title(node)).truncate()).clicked() {
                self.clicked = Some(part);
            }
        };
        if node.children().next().is_none() {
            ui.horizontal(|ui| {
                ui.add_space(ui.spacing().indent + 2.0);
                row(ui);
            });
            return;
        }
        let mut state = CollapsingState::load_with_default_open(
            ui.ctx(),
            ui.scope_id().with((part, node.tag())),
            depth < 1 || node.is("Experiment"),
        );
        if self.revealing.iter().skip(1).any(|&holder| holder == part) {
            state.set_open(true);
        }
        state.show_header(ui, row).body(|ui| {
            let selected = self.selected;
            let listed = node
                .children()
                .enumerate()
                .filter(|(index, child)| *index < MOST_LISTED || selected == Some((document, child.id)));
            listed.for_each(|(_, child)| self.branch(ui, document, child, depth + 1));
            if let Some(more @ 1..) = node.children().count().checked_sub(MOST_LISTED) {
                ui.weak(format!("and {more} more"));
            }
        });
    }
}
