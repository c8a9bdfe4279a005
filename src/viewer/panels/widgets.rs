//! These small widgets are shared by several panels.

use super::buttons::paint_icon;
use crate::viewer::action::{Action, Actions};
use crate::viewer::commands::{Command, Entry};
use crate::viewer::state::ViewerState;
use crate::viewer::style::{ThemeColors, exact};
use egui::collapsing_header::CollapsingState;
use egui::{Align, Button, Label, Layout, Rect, Response, RichText, Role, Sense, TextEdit, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use throng_core::draw::{Color, theme};

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(9.0);
    ui.label(RichText::new(text.to_uppercase()).size(10.5).extra_letter_spacing(0.8).weak());
}

/// Shows a section that a click on its title folds away. Sections with the same title fold together.
pub(super) fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    foldable(ui, title, true, contents);
}

pub(super) fn foldable(ui: &mut Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    let mut state =
        CollapsingState::load_with_default_open(ui.ctx(), egui::Id::unique(("section", title)), starts_open);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 23.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::DisclosureTriangle, true, title));
    if response.clicked() {
        state.toggle(ui);
    }
    let is_lit = response.hovered() || response.has_focus();
    let fill = if is_lit { theme::HOVERED } else { theme::PANEL.mix(theme::RAISED, 0.7) };
    ui.painter().rect_filled(rect.expand2(vec2(5.0, 0.0)), 4.0, ui.themed(fill));
    let chevron = if state.is_open() { Icon::ChevronDown } else { Icon::ChevronRight };
    paint_icon(ui, chevron, rect.left_center() + vec2(7.0, 0.0), 13.0, ui.themed(theme::FAINT_TEXT));
    let font = egui::FontId::proportional(12.5);
    let start = rect.left_center() + vec2(19.0, 0.0);
    ui.painter_at(rect).text(start, egui::Align2::LEFT_CENTER, title, font, ui.themed(theme::TEXT));
    if state.is_open() {
        ui.push_id(title, contents);
    }
    state.store(ui.ctx());
}

fn row_name(ui: &mut Ui, name: &str, height: f32) -> Response {
    let width = (ui.available_width() * 0.42).round().min(130.0);
    let align = if height > 0.0 { Align::Center } else { Align::Min };
    let name = |ui: &mut Ui| {
        ui.set_width(width);
        ui.add(Label::new(RichText::new(name).weak()).truncate())
    };
    ui.allocate_ui_with_layout(vec2(width, height), Layout::left_to_right(align), name).inner
}

/// Shows a name on the left, and on the right a value that wraps.
pub(super) fn reading(ui: &mut Ui, name: &str, value: &str) -> Response {
    let row = ui.horizontal_top(|ui| {
        row_name(ui, name, 0.0);
        ui.add(Label::new(value).wrap());
    });
    row.response
}

/// Shows a name on the left, and on the right a control that it labels.
pub(super) fn control(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui) -> Response) -> Response {
    let row = ui.horizontal(|ui| {
        let label = row_name(ui, name, 20.0);
        add(ui).labelled_by(label.id)
    });
    row.inner
}

pub(super) fn text_field(ui: &mut Ui, name: &str, text: &mut String, hint: &str) -> Response {
    control(ui, name, |ui| ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(ui.available_width())))
}

/// A `Choice` is one entry of a drop-down list.
pub(super) struct Choice<T> {
    pub value: T,
    pub text: String,
    /// The entry's tooltip has this text. An empty text gives no tooltip.
    help: &'static str,
}

impl<T> Choice<T> {
    pub fn new(value: T, text: impl Into<String>) -> Self {
        Self { value, text: text.into(), help: "" }
    }

    pub fn with_help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }
}

/// Shows a labelled drop-down list, and returns the value of the entry that was clicked.
pub(super) fn drop_down<T>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    choices: impl IntoIterator<Item = Choice<T>>,
) -> Option<T> {
    let mut chosen = None;
    control(ui, name, |ui| combo_box(ui, name, current, choices, &mut chosen));
    chosen
}

/// Shows a drop-down list across the whole width, whose name only screen readers give.
pub(super) fn wide_drop_down<T>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    choices: impl IntoIterator<Item = Choice<T>>,
) -> Option<T> {
    let mut chosen = None;
    let response = combo_box(ui, name, current, choices, &mut chosen);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
    chosen
}

fn combo_box<T>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    choices: impl IntoIterator<Item = Choice<T>>,
    chosen: &mut Option<T>,
) -> Response {
    let menu =
        egui::ComboBox::from_id_salt(name).selected_text(current).width(ui.available_width()).height(520.0).truncate();
    let list = |ui: &mut Ui| {
        for Choice { value, text, help } in choices {
            let mut row = ui.selectable_label(text == current, text);
            if !help.is_empty() {
                row = row.on_hover_text(help);
            }
            if row.clicked() {
                *chosen = Some(value);
            }
        }
    };
    menu.show_ui(ui, list).response
}

/// Shows buttons for those of the commands that are allowed, in a row that wraps.
pub(super) fn command_row(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, buttons: &[(&str, Command)]) {
    let allowed: Vec<_> = buttons.iter().filter(|&&(_, command)| state.allows(command)).collect();
    if !allowed.is_empty() {
        ui.horizontal_wrapped(|ui| {
            for &(text, command) in allowed {
                command_button(state, ui, actions, text, command);
            }
        });
    }
}

pub(super) fn swatch(ui: &mut Ui, color: Color) {
    let (rect, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
    ui.painter().circle_filled(rect.center(), 4.5, exact(color));
}

/// Returns a command's name and keys, for a tooltip.
pub(super) fn hint(ui: &Ui, command: Command) -> String {
    Entry::of(command).map_or_else(String::new, |entry| match entry.shortcut(ui.ctx()).as_str() {
        "" => entry.label.to_owned(),
        keys => format!("{} ({keys})", entry.label),
    })
}

/// Shows a button that runs a command, and is disabled while the command is not allowed.
pub(super) fn command_button(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, text: &str, command: Command) {
    let button = Button::new(text).selected(state.is_on(command));
    if ui.add_enabled(state.allows(command), button).on_hover_text(hint(ui, command)).clicked() {
        actions.push(Action::Command(command));
    }
}

/// Shows a texture that the compositor fills. The image is flipped, because OpenGL puts its bottom row first.
pub(super) fn rendered(ui: &Ui, texture: u64, rect: Rect) {
    ui.painter().image(
        egui::TextureId::User(texture),
        rect,
        Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0)),
        egui::Color32::WHITE,
    );
}

/// Shows a text field that selects its text on getting the focus, so that typing replaces it.
pub(super) fn selected_on_focus(edit: TextEdit, ui: &mut Ui) -> Response {
    let mut field = edit.show(ui);
    let is_entered = ui.data(|data| data.get_temp(field.response.id)).unwrap_or(false);
    let has_focus = field.response.has_focus();
    // The click that enters it also places the cursor, until the button is let go.
    if has_focus && !is_entered {
        field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), field.response.id);
    }
    let is_held = ui.input(|input| input.pointer.any_down());
    ui.data_mut(|data| data.insert_temp(field.response.id, has_focus && (is_entered || !is_held)));
    field.response.response
}

/// Shows a labelled number. Enter ends the typing of the number, and does not answer the dialog that it is in.
pub(super) fn number_field(ui: &mut Ui, name: &str, field: egui::DragValue) -> Response {
    let response = control(ui, name, |ui| ui.add(field));
    if response.lost_focus() || response.has_focus() {
        ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
    }
    response
}
