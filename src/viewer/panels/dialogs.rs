//! Two dialogs float above the panels without blocking them: "Open by path" and the list of commands.

use super::Widgets;
use super::file_browser::FileBrowser;
use super::modals::{Modal, ModalInput};
use super::widgets::heading;
use crate::viewer::action::{Action, Actions};
use crate::viewer::commands::{Command, ENTRIES, GESTURES};
use egui::{Align2, Button, Key, RichText, ScrollArea, TextEdit, Ui, Window, vec2};
use std::path::PathBuf;
use throng_engine::project::Request;

/// `Dialogs` records which dialogs are open, and what the user has typed in them.
#[derive(Default)]
pub(in crate::viewer) struct Dialogs {
    /// The dialog "Open by path" is open.
    pub path: bool,
    /// The list of problems is open.
    pub problems: bool,
    /// The list of keys and commands is open.
    pub help: bool,
    pub modal: Option<Modal>,
    /// The file browser lies over any modal dialog.
    pub browser: Option<FileBrowser>,
    pub input: ModalInput,
    pub search_needs_focus: bool,
    search: String,
    paths: [String; 2],
}

pub(in crate::viewer) fn show(context: &egui::Context, actions: &mut Actions, widgets: &mut Widgets) {
    if widgets.dialogs.path && !window(context, "Open by path", |ui| path(ui, actions, &mut widgets.dialogs)) {
        widgets.dialogs.path = false;
    }
    if widgets.dialogs.help && !window(context, "Keys and commands", |ui| help(ui, actions, widgets)) {
        widgets.dialogs.help = false;
    }
}

/// Shows a floating window, and returns false if the user has closed it.
fn window(context: &egui::Context, title: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    let mut is_open = true;
    Window::new(RichText::new(title).size(14.0))
        .open(&mut is_open)
        .collapsible(false)
        .resizable(false)
        .pivot(Align2::CENTER_TOP)
        .default_pos(context.content_rect().center_top() + vec2(0.0, 70.0))
        .show(context, contents);
    is_open
}

/// Parses a path as file managers and shells give it: perhaps quoted, as a `file:` address, or starting with `~/`.
pub(super) fn typed_path(text: &str) -> Option<PathBuf> {
    let text = text.trim().trim_matches(['"', '\'']);
    let address = text.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" });
    let text =
        address.map_or(text.into(), |path| percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned());
    let from_home = text.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    from_home.or((!text.is_empty()).then(|| text.into()))
}

fn path(ui: &mut Ui, actions: &mut Actions, dialogs: &mut Dialogs) {
    let entered = ui.input(|input| input.key_pressed(Key::Enter));
    let cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    let unfocused = !ui.ctx().text_edit_focused();
    for (index, title) in
        ["A project, a scene, a recording, or a bundled name", "A scene's behaviour file, or a recording's walls"]
            .into_iter()
            .enumerate()
    {
        let label = ui.weak(title);
        let field = ui.add(TextEdit::singleline(&mut dialogs.paths[index]).desired_width(440.0)).labelled_by(label.id);
        if index == 0 && unfocused {
            field.request_focus();
        }
    }
    let file = typed_path(&dialogs.paths[0]);
    let second = typed_path(&dialogs.paths[1]);
    let accepted = (ui.add_enabled(file.is_some(), Button::new("Open")).clicked() || entered) && file.is_some();
    if accepted {
        dialogs.paths = Default::default();
        let mut request = Request { file, ..Request::default() };
        if request.recording().is_some() {
            request.playback.walls = second;
        } else {
            request.behavior = second;
        }
        actions.push(Action::Open(Box::new(request)));
    }
    dialogs.path = !(accepted || cancelled);
}

/// Shows the list of commands, which is also a command palette: a click runs a command, and Enter the first match.
fn help(ui: &mut Ui, actions: &mut Actions, widgets: &mut Widgets) {
    let dialogs = &mut widgets.dialogs;
    ui.set_width(380.0);
    let field = ui.add(TextEdit::singleline(&mut dialogs.search).hint_text("Search").desired_width(f32::INFINITY));
    field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Search the commands"));
    if std::mem::take(&mut dialogs.search_needs_focus) {
        field.request_focus();
    }
    widgets.is_typing |= field.has_focus();
    let search = dialogs.search.to_lowercase();
    let fits = |text: &str| search.split_whitespace().all(|word| text.to_lowercase().contains(word));
    let mut chosen = None;
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    let height = (ui.ctx().content_rect().height() - 220.0).max(100.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        let row = |ui: &mut Ui, label: &str, keys: &str| {
            ui.add(
                Button::new(label)
                    .shortcut_text(keys)
                    .frame_when_inactive(false)
                    .min_size(vec2(ui.available_width() - 8.0, 0.0)),
            )
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        let gestures: Vec<_> = GESTURES.iter().filter(|(label, _)| fits(label)).collect();
        let matches: Vec<_> = ENTRIES.iter().filter(|entry| fits(entry.label)).collect();
        if gestures.is_empty() && matches.is_empty() {
            ui.weak("No command or tool matches that.");
        }
        gestures.into_iter().for_each(|(label, keys)| _ = row(ui, label, keys));
        for entries in matches.chunk_by(|a, b| a.menu == b.menu) {
            heading(ui, &format!("{:?}", entries[0].menu));
            for entry in entries {
                if row(ui, entry.label, &entry.shortcut(ui.ctx())).clicked() || (entered && chosen.is_none()) {
                    chosen = Some(entry.command);
                }
            }
        }
    });
    if let Some(command) = chosen.filter(|&command| command != Command::Help) {
        dialogs.help = false;
        dialogs.search = String::new();
        actions.push(Action::Command(command));
    }
}

#[cfg(unix)]
#[test]
fn a_pasted_address_is_a_path() {
    assert_eq!(typed_path(" 'file:///a/mes%20sc%C3%A8nes.xml' "), Some("/a/mes scènes.xml".into()));
}
