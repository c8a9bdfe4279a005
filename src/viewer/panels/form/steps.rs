//! This part of the form lists what people do, in order: their visits, and where they end.

use super::super::buttons::icon_button;
use super::super::widgets::{Choice, wide_drop_down};
use super::fields::Form;
use crate::viewer::action::Action;
use crate::viewer::editor::Field;
use egui::{Align, Layout, Ui, vec2};
use lucide_icons::Icon;
use throng_core::input::Attr;
use throng_engine::project::Part;
use throng_engine::project::draft::{Change, Draft};

const SHARE: Attr = Attr::number("share", "", "The share of the people who make this visit").or("1");
const DESTINATION: Attr = Attr::text("to", "Where they end. Of several, they take the quickest").optional();

/// Returns what a visit to a place or a counter amounts to.
fn phrase(draft: &Draft, to: &str) -> String {
    let verb = match draft.named_by("Visit", "to", to).map(|part| draft.node(part)) {
        Some(node) if node.is("Counter") => "Queue at",
        Some(node) if node.attr("wait_dist").is_some() => "Wait at",
        _ => "Go to",
    };
    format!("{verb} {to}")
}

pub(super) fn show(form: &mut Form, ui: &mut Ui) {
    let Form { draft, part: people, .. } = *form;
    let names = draft.choices_in("Visit", "to").map(|choices| choices.names).unwrap_or_default();
    let choices = || names.iter().map(|name| Choice::new(name.clone(), phrase(draft, name)));
    let visits: Vec<Part> = form.node().all("Visit").map(|visit| (people.0, visit.id)).collect();
    for (index, &visit) in visits.iter().enumerate() {
        let number = index + 1;
        let row = |ui: &mut Ui| {
            let size = vec2(20.0, 20.0);
            if icon_button(ui, Icon::X, &format!("Remove step {number}"), size)
                .on_hover_text("Remove this step")
                .clicked()
            {
                form.actions.push(Action::edit(move |draft, _| draft.change(&[Change::Remove(visit)], None)));
            }
            if let Some(&next) = visits.get(number)
                && icon_button(ui, Icon::ArrowDown, &format!("Postpone step {number}"), size)
                    .on_hover_text("Do this later")
                    .clicked()
            {
                form.actions.push(Action::edit(move |draft, _| draft.move_after(visit, next)));
            }
            let current = phrase(draft, draft.node(visit).attr("to").unwrap_or_default());
            if let Some(text) = wide_drop_down(ui, &format!("Step {number}"), &current, choices()) {
                form.actions.push(Action::SetField { field: Field::Attribute(visit, "to".into()), text });
            }
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row));
        Form { part: visit, actions: form.actions, ..*form }.attribute(ui, "   Share who do", "share", &SHARE);
    }
    if form.node().is("People") {
        if names.is_empty() {
            ui.weak("Draw a Counter or a Place, and they can queue or wait there first.");
        } else if let Some(to) = wide_drop_down(ui, "Add a step", "Add a step…", choices()) {
            form.actions.push(Action::edit(move |draft, _| draft.add_visit(people, &to)));
        }
    }
    if let Some(choices) = draft.choices(people, "to") {
        form.reference(ui, ("Leave by", "to"), "the quickest exit", choices, &DESTINATION);
    }
}
