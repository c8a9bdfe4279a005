//! This part of the app runs the editor's commands that act on the selection and on storeys.

use super::App;
use crate::viewer::commands::Command;
use crate::viewer::editor::{Editor, EditorTool};
use crate::viewer::framing;
use glam::DVec2;
use throng_engine::project::draft::{BoxKind, EditError};

/// Without a grid, an arrow key moves the selection by this many metres.
const NUDGE: f64 = 0.1;

fn arrange(editor: &mut Editor, command: Command) -> Result<(), EditError> {
    match command {
        Command::Copy => editor.clipboard = editor.copied().or(editor.clipboard.take()),
        Command::Cut => {
            editor.clipboard = editor.copied().or(editor.clipboard.take());
            let attached = editor.draft.with_attached(&editor.draft.selected_items());
            editor.draft.selection = attached.into_iter().map(|item| editor.draft.items[item].part).collect();
            editor.draft.remove_selected()?;
        }
        Command::Paste => editor.paste(editor.clipboard.clone())?,
        Command::Duplicate => editor.paste(editor.copied())?,
        Command::SelectAll => editor.select_all(),
        Command::Turn(turn) => editor.draft.turn(turn)?,
        Command::Nudge(steps) => editor
            .draft
            .nudge(DVec2::from(steps.map(f64::from)) * if editor.grid > 0.0 { editor.grid } else { NUDGE })?,
        Command::AddCorner => editor.add_corner_at_context()?,
        Command::RemoveCorner => editor.remove_corner_at_context()?,
        Command::SeeBelow => editor.shows_below ^= true,
        Command::AddStorey => {
            editor.layer = editor.draft.add_storey()?;
            if editor.draft.bare_storey().is_some() {
                editor.tool = EditorTool::Box(BoxKind::Room);
            }
        }
        Command::DuplicateStorey => editor.layer = editor.draft.duplicate_storey(&editor.layer)?,
        Command::RemoveStorey => editor.draft.remove_storey(&editor.layer)?,
        Command::Storey(places) => {
            if let Some(layer) = editor.draft.storey_beside(&editor.layer, places) {
                editor.set_layer(layer.into());
            }
        }
        _ => {}
    }
    Ok(())
}

impl App {
    pub(super) fn arrange(&mut self, command: Command) {
        if !self.state.editing {
            self.set_editing(true);
        }
        self.edit(|editor| arrange(editor, command));
    }

    pub(super) fn frame_selection(&mut self) {
        let Some(editor) = &self.state.editor else { return };
        let Some(bounds) = editor.draft.bounds_of(&editor.draft.with_attached(&editor.draft.selected_items())) else {
            return;
        };
        let height = editor.height();
        self.with_viewport(|viewport| {
            let mut camera = viewport.camera;
            framing::fit(&mut camera, bounds.grown(1.0), [height; 2], viewport.size);
            viewport.place_camera(camera);
        });
    }
}
