//! The editor's right panel shows a form for the selected element, built from its declaration, and lists what keeps the
//! scene from running.

mod fields;
mod graph;
mod status;
mod steps;

use super::widgets::{command_button, command_row, foldable, heading};
use crate::viewer::action::{Action, Actions};
use crate::viewer::commands::Command;
use crate::viewer::editor::Editor;
use crate::viewer::editor::wording::{label, noun, plain, title};
use crate::viewer::state::ViewerState;
use egui::{Align, Label, Layout, RichText, Ui};
use fields::Form;
use throng_core::input::{Attr, Node, Spec};
use throng_engine::project::draft::Turn;
use throng_engine::project::{Part, Registry};

const ARRANGING: &[(&str, Command)] = &[
    ("Duplicate", Command::Duplicate),
    ("Rotate", Command::Turn(Turn::Rotate)),
    ("Mirror", Command::Turn(Turn::Mirror)),
];
/// A form for people starts with these attributes, and with those others that the scene gives.
const ABOUT_PEOPLE: [&str; 6] = ["count", "rows", "seats", "population", "premove_", "party_size"];
/// These elements come from tools, which give them their shapes, or from a file.
const DRAWN: [&str; 20] = [
    "Population",
    "Layer",
    "Floor",
    "Storeys",
    "Obstacle",
    "Vertex",
    "Stairs",
    "Escalator",
    "StairCore",
    "Lift",
    "Train",
    "GateLine",
    "People",
    "Seating",
    "Smoke",
    "Building",
    "FloorPlan",
    "Visit",
    "Stroke",
    "Recording",
];

pub(in crate::viewer) fn show(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) {
    let Some(editor) = &state.editor else { return };
    let title = match editor.draft.selection[..] {
        [] => "Editor".into(),
        [part] => title(editor.draft.resolved(part)),
        ref several => format!("{} selected", several.len()),
    };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if state.allows(Command::Delete) {
                command_button(state, ui, actions, "Delete", Command::Delete);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(title).heading()).truncate())
            });
        });
    });
    status::show(state, editor, ui, actions);
    // An action for the form would refer to an element that "Delete" has just removed.
    match editor.draft.selection[..] {
        _ if !actions.is_empty() => return,
        [] => _ = ui.weak("Click something in the view or in the list of elements to change it."),
        [part] => selected(&state.registry, editor, ui, actions, part),
        _ => {}
    }
    ui.add_space(6.0);
    command_row(state, ui, actions, ARRANGING);
    if editor.draft.has_states() && editor.draft.selected_items().is_empty() {
        heading(ui, "States");
        graph::show(&editor.draft, ui, actions);
    }
}

fn types<'a>(registry: &'a Registry, tag: &'a str) -> impl Iterator<Item = &'a Spec> {
    registry
        .specs()
        .filter(move |spec| spec.tag.eq_ignore_ascii_case(tag) && !spec.name.is_empty() && !registry.is_model(tag))
}

fn spec_of(registry: &Registry, node: Node) -> Option<Spec> {
    let mut own = registry.specs().filter(|spec| node.is(spec.tag));
    own.find(|spec| {
        spec.name.is_empty() || registry.is_model(spec.tag) || node.attr("type").is_some_and(|it| spec.is_named(it))
    })
    .copied()
}

fn is_coordinate(attr: &Attr) -> bool {
    attr.unit == "m" && matches!(attr.name.rsplit('_').next(), Some("x" | "y"))
}

fn selected(registry: &Registry, editor: &Editor, ui: &mut Ui, actions: &mut Actions, part: Part) {
    let draft = &editor.draft;
    let node = draft.node(part);
    let spec = spec_of(registry, node);
    ui.add_space(6.0);
    ui.weak(
        spec.map_or("throng does not know this element, and keeps it as it is.".into(), |spec| plain(spec.help) + "."),
    );
    if draft.is_linked(part) && ui.button("Detach it, to edit its walls").clicked() {
        return actions.push(Action::edit(move |draft, _| draft.detach(part)));
    }
    let is_own =
        |spec: &Spec| !spec.per_agent.is_empty() && node.parent().is_some_and(|parent| parent.is("AgentProfile"));
    let declared = spec.map_or(&[][..], |spec| if is_own(&spec) { spec.per_agent } else { spec.attrs });
    let mut attrs: Vec<&'static Attr> = Vec::new();
    Attr::each(declared, &mut |attr| attrs.push(attr));
    let has_people = node.is("People") || node.is("Seating");
    let has_handles = draft.selected_item().is_some();
    let (place, attrs): (Vec<&Attr>, Vec<&Attr>) = attrs
        .into_iter()
        .filter(|attr| !has_people || attr.name != "to")
        .partition(|attr| has_handles && is_coordinate(attr));
    let is_usual = |attr: &&'static Attr| {
        !has_people || ABOUT_PEOPLE.contains(&attr.name) || node.attrs().any(|(name, _)| attr.covers(name))
    };
    let (usual, more): (Vec<&Attr>, Vec<&Attr>) = attrs.into_iter().partition(is_usual);
    let mut form = Form { draft, part, entry: editor.entry.as_ref(), actions };
    ui.push_id(part, |ui| {
        form.kind(ui, spec, types(registry, node.tag()));
        if !has_people {
            form.sizes(ui);
        }
        usual.iter().for_each(|attr| form.declared(ui, attr));
        let is_undeclared = |name: &&str| {
            !name.eq_ignore_ascii_case("type") && Attr::find(declared, &|attr| attr.covers(name)).is_none()
        };
        for name in node.attrs().map(|(name, _)| name).filter(is_undeclared) {
            form.attribute(ui, name, name, &Attr::text("", "Empty it to take it away").optional());
        }
        if has_people {
            heading(ui, "Steps");
            steps::show(&mut form, ui);
        }
        for (title, attrs) in [("More", more), ("Position", place)].into_iter().filter(|(_, attrs)| !attrs.is_empty()) {
            foldable(ui, title, false, |ui| attrs.iter().for_each(|attr| form.declared(ui, attr)));
        }
    });
    if let Some(child) = spec.and_then(|spec| child_menu(ui, registry, spec)) {
        actions.push(Action::edit(move |draft, registry| draft.add_blank(registry, part, child)));
    }
}

/// Shows the menu "Add inside…", and returns the tag and the type of the child that the user has chosen.
fn child_menu(ui: &mut Ui, registry: &Registry, spec: Spec) -> Option<(&'static str, &'static str)> {
    let models =
        registry.models().map(|model| model.tag).filter(|_| ["Experiment", "AgentProfile"].contains(&spec.tag));
    let tags: Vec<_> = spec.children.iter().copied().filter(|tag| !DRAWN.contains(tag)).chain(models).collect();
    let mut chosen = None;
    let list = |ui: &mut Ui| {
        for &tag in &tags {
            let mut offer = |ui: &mut Ui, text: String, kind| {
                if ui.button(text).clicked() {
                    chosen = Some((tag, kind));
                }
            };
            match types(registry, tag).next() {
                None => offer(ui, noun(tag), ""),
                Some(_) => {
                    _ = ui.menu_button(noun(tag), |ui| {
                        types(registry, tag).for_each(|it| offer(ui, label(it.name), it.name))
                    })
                }
            }
        }
    };
    if !tags.is_empty() && spec.tag != "People" {
        ui.add_space(4.0);
        ui.menu_button("Add inside…", |ui| egui::ScrollArea::vertical().max_height(420.0).show(ui, list));
    }
    chosen
}
