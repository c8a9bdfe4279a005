//! The toolbar holds the modes of the pointer and the camera, the toggles of the view, and the commonest actions.

use super::Widgets;
use super::buttons::{self, IconCommand, paint_icon};
use crate::viewer::action::{Action, Actions};
use crate::viewer::commands::Command;
use crate::viewer::settings::Drawer;
use crate::viewer::state::ViewerState;
use crate::viewer::style::ThemeColors;
use crate::viewer::tools::Tool;
use crate::viewer::viewport::FollowMode;
use egui::scroll_area::ScrollBarVisibility;
use egui::{Align, Layout, Margin, ScrollArea, Sense, Stroke, TextEdit, Ui, vec2};
use lucide_icons::Icon;
use throng_core::draw::theme;

const HEIGHT: f32 = 28.0;

const POINTER_MODES: [IconCommand; 5] = [
    (Icon::MousePointer2, "Pointer", Command::NoTool),
    (Icon::SquareDashedMousePointer, "Box", Command::Tool(Tool::Box)),
    (Icon::Ruler, "Ruler", Command::Tool(Tool::Ruler)),
    (Icon::Construction, "Obstacle", Command::Tool(Tool::Obstacle)),
    (Icon::Spline, "Stroke", Command::Tool(Tool::Stroke)),
];
const CAMERA_ACTIONS: [IconCommand; 4] = [
    (Icon::Scan, "Frame", Command::FrameScene),
    (Icon::Map, "Top", Command::TopView),
    (Icon::Box, "Oblique", Command::ObliqueView),
    (Icon::BookmarkPlus, "Save viewpoint", Command::SaveViewpoint),
];
const CAMERA_MODES: [IconCommand; 3] = [
    (Icon::LocateFixed, "Follow", Command::Follow(FollowMode::Follow)),
    (Icon::Video, "Chase", Command::Follow(FollowMode::Chase)),
    (Icon::Eye, "Eyes", Command::Follow(FollowMode::Eyes)),
];
const VIEW_TOGGLES: [IconCommand; 6] = [
    (Icon::Users, "People", Command::People),
    (Icon::BrickWall, "Cut walls", Command::CutWalls),
    (Icon::Footprints, "Trails", Command::Trails),
    (Icon::Flag, "Goals", Command::Goals),
    (Icon::Grid3x3, "Grid", Command::Grid),
    (Icon::List, "Legend", Command::Legend),
];
const DRAWER_TOGGLES: [IconCommand; 2] = [
    (Icon::ChartLine, "Plots", Command::Drawer(Drawer::Plots)),
    (Icon::Table2, "Table", Command::Drawer(Drawer::Table)),
];
const EDIT_ACTIONS: [IconCommand; 4] = [
    (Icon::Save, "Save", Command::Save),
    (Icon::Undo2, "Undo", Command::Undo),
    (Icon::Redo2, "Redo", Command::Redo),
    (Icon::Trash2, "Delete", Command::Delete),
];
/// These actions are listed from the right.
const OUTPUT_ACTIONS: [IconCommand; 3] = [
    (Icon::Download, "Export…", Command::Export),
    (Icon::Camera, "Screenshot", Command::Screenshot),
    (Icon::Columns2, "With another run…", Command::Compare),
];

/// A `FindField` is the field in which the user types the id of an agent.
#[derive(Default)]
pub(in crate::viewer) struct FindField {
    text: String,
    pub needs_focus: bool,
}

pub(in crate::viewer) fn show(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, widgets: &mut Widgets) {
    ui.spacing_mut().item_spacing.x = 1.0;
    ui.allocate_ui_with_layout(vec2(ui.available_width(), HEIGHT), Layout::right_to_left(Align::Min), |ui| {
        OUTPUT_ACTIONS.into_iter().filter(|_| !state.studying).for_each(|it| buttons::action(state, ui, actions, it));
        if !state.editing && !state.studying {
            divider(ui);
            find(ui, actions, widgets);
            ui.add_space(8.0);
        }
        // In a narrow window, the wheel scrolls to what does not fit.
        ui.style_mut().always_scroll_the_only_direction = true;
        let area = ScrollArea::horizontal().max_height(HEIGHT).scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| area.show(ui, |ui| groups(state, ui, actions)));
    });
}

fn groups(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) {
    if state.allows(Command::Edit) {
        buttons::workspace_switch(state, ui, actions);
        divider(ui);
    }
    if state.studying {
        return;
    }
    if state.editing {
        EDIT_ACTIONS.into_iter().for_each(|it| buttons::action(state, ui, actions, it));
        divider(ui);
        buttons::action(state, ui, actions, CAMERA_ACTIONS[0]);
        return buttons::toggle(state, ui, actions, (Icon::Grid3x3, "Grid", Command::Grid));
    }
    let allowed = |all: &[IconCommand]| all.iter().copied().filter(|it| state.allows(it.2)).collect::<Vec<_>>();
    buttons::icon_modes(state, ui, actions, &allowed(&POINTER_MODES));
    divider(ui);
    CAMERA_ACTIONS.into_iter().for_each(|it| buttons::action(state, ui, actions, it));
    ui.add_space(5.0);
    buttons::icon_modes(state, ui, actions, &CAMERA_MODES);
    for toggles in [&VIEW_TOGGLES[..], &DRAWER_TOGGLES] {
        divider(ui);
        allowed(toggles).into_iter().for_each(|it| buttons::toggle(state, ui, actions, it));
    }
}

fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(17.0, HEIGHT), Sense::hover());
    ui.painter().vline(rect.center().x, rect.y_range().shrink(5.0), Stroke::new(1.0, ui.themed(theme::HOVERED)));
}

fn find(ui: &mut Ui, actions: &mut Actions, widgets: &mut Widgets) {
    let find = &mut widgets.find;
    let margin = Margin { left: 26, right: 6, top: 6, bottom: 6 };
    let field =
        ui.add(TextEdit::singleline(&mut find.text).hint_text("Find agent").margin(margin).desired_width(112.0));
    field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Find an agent by id"));
    paint_icon(ui, Icon::Search, field.rect.left_center() + vec2(13.0, 0.0), 13.0, ui.themed(theme::FAINT_TEXT));
    if std::mem::take(&mut find.needs_focus) {
        field.request_focus();
    }
    widgets.is_typing |= field.has_focus();
    // As in Menge, Space gives up.
    if find.text.contains(' ') {
        field.surrender_focus();
        find.text.clear();
    }
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) && !find.text.is_empty();
    if entered {
        actions.push(Action::FindAgent(std::mem::take(&mut find.text)));
    }
}
