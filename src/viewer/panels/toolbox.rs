//! The toolbox is the editor's left panel. It has the storeys, the drawing tools, the grid, and the tree of elements.

use super::buttons::{IconCommand, mode_grid};
use super::widgets::{Choice, command_button, command_row, drop_down, section};
use crate::viewer::action::{Action, Actions};
use crate::viewer::commands::{Command, box_tool, span_tool};
use crate::viewer::editor::{Editor, EditorTool};
use crate::viewer::state::ViewerState;
use egui::{Label, RichText, Ui};
use lucide_icons::Icon;
use throng_engine::project::draft::{BoxKind, SpanKind};

const TOOLS: [IconCommand; 22] = [
    (Icon::MousePointer2, "Select", Command::EditorTool(EditorTool::Select)),
    (Icon::Square, "Room", box_tool(BoxKind::Room)),
    (Icon::BrickWall, "Wall", Command::EditorTool(EditorTool::Wall)),
    (Icon::Cuboid, "Block", Command::EditorTool(EditorTool::Block)),
    (Icon::DoorOpen, "Door", span_tool(SpanKind::Door)),
    (Icon::LogOut, "Exit", span_tool(SpanKind::Exit)),
    (Icon::Users, "People", box_tool(BoxKind::People)),
    (Icon::LogIn, "Source", box_tool(BoxKind::Source)),
    (Icon::DoorStairwell, "Stairs", span_tool(SpanKind::StairCore)),
    (Icon::ArrowUpDown, "Lift", span_tool(SpanKind::Lift)),
    (Icon::TrendingUp, "Flight", span_tool(SpanKind::Flight)),
    (Icon::ChevronsUp, "Escalator", span_tool(SpanKind::Escalator)),
    (Icon::ConciergeBell, "Counter", span_tool(SpanKind::Counter)),
    (Icon::MapPin, "Place", box_tool(BoxKind::Place)),
    (Icon::Fence, "Gates", span_tool(SpanKind::Gates)),
    (Icon::Armchair, "Seating", box_tool(BoxKind::Seating)),
    (Icon::Accessibility, "Refuge", box_tool(BoxKind::Refuge)),
    (Icon::CloudFog, "Smoke", box_tool(BoxKind::Smoke)),
    (Icon::Slash, "Line", span_tool(SpanKind::Line)),
    (Icon::SquareDashed, "Area", box_tool(BoxKind::Area)),
    (Icon::TrainFront, "Train", span_tool(SpanKind::Train)),
    (Icon::Target, "Goal", box_tool(BoxKind::Goal)),
];
const STOREYS: &[(&str, Command)] =
    &[("Add storey", Command::AddStorey), ("Duplicate", Command::DuplicateStorey), ("Remove", Command::RemoveStorey)];
const FROM_A_PLAN: &[(&str, Command)] = &[
    ("Import…", Command::ImportWalls),
    ("Image…", Command::FloorPlan),
    ("Scale", Command::EditorTool(EditorTool::Scale)),
];
const GRIDS: [f64; 7] = [0.0, 0.05, 0.1, 0.25, 0.5, 1.0, 5.0];

pub(in crate::viewer) fn show(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) {
    ui.add(Label::new(RichText::new(state.marked_name()).heading()).truncate());
    if let Some(editor) = state.editor.as_ref().filter(|_| state.allows(Command::AddStorey)) {
        section(ui, "Storeys", |ui| storeys(state, editor, ui, actions));
    }
    section(ui, "Tools", |ui| tools(state, ui, actions));
    if state.allows(Command::ImportWalls) {
        section(ui, "From a plan", |ui| command_row(state, ui, actions, FROM_A_PLAN));
    }
    if let Some(editor) = &state.editor {
        section(ui, "Elements", |ui| super::elements::show(editor, ui, actions));
    }
}

fn tools(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) {
    let has_goals = state.allows(box_tool(BoxKind::Goal));
    mode_grid(state, ui, actions, &TOOLS[..TOOLS.len() - usize::from(!has_goals)]);
    let display_text = |grid: f64| if grid > 0.0 { format!("{grid} m") } else { "no grid".into() };
    let grids = GRIDS.map(|grid| Choice::new(grid, display_text(grid)));
    if let Some(grid) = drop_down(ui, "Snap to", &display_text(state.settings.snap), grids) {
        actions.push(Action::SetSnap(grid));
    }
}

fn storeys(state: &ViewerState, editor: &Editor, ui: &mut Ui, actions: &mut Actions) {
    let layers = editor.draft.layers();
    let choices = layers.iter().rev().map(|(name, _)| Choice::new(name, name));
    // Every control is always there, so that the tools below stay in their places.
    if let Some(name) = drop_down(ui, "Drawing on", &editor.layer, choices) {
        actions.push(Action::SetEditorLayer(name.clone()));
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 5.0;
        STOREYS.iter().for_each(|&(text, command)| command_button(state, ui, actions, text, command));
    });
    let has_below = editor.draft.storey_beside(&editor.layer, -1).is_some();
    if ui.add_enabled(has_below, egui::Checkbox::new(&mut { editor.shows_below }, "See the one below")).clicked() {
        actions.push(Action::Command(Command::SeeBelow));
    }
}
