//! This part of the form shows the state machine as a graph, in which states and transitions are selected and added.

use super::super::state_graph::{arrow, layout};
use crate::viewer::action::{Action, Actions};
use crate::viewer::style::{ThemeColors, exact};
use egui::{Align2, Color32, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use throng_core::draw::theme;
use throng_core::frame::Link;
use throng_engine::project::draft::{Draft, StateGraph};

/// A larger machine is edited in the list of elements.
const MOST_STATES: usize = 60;

pub(super) fn show(draft: &Draft, ui: &mut Ui, actions: &mut Actions) {
    let StateGraph { states, links } = draft.state_graph();
    if states.is_empty() || states.len() > MOST_STATES {
        ui.weak("This machine is edited in the list of elements.");
        return;
    }
    let plain: Vec<Link> = links.iter().map(|&(_, [from, to])| Link { from: from as u32, to: to as u32 }).collect();
    let longest = states.iter().map(|(_, name)| name.chars().count()).max().unwrap_or(0);
    let boxes: Vec<Rect> = layout(ui, &(0..states.len() as u32).collect(), &plain, longest).into_values().collect();
    for (index, ((part, name), &rect)) in states.iter().zip(&boxes).enumerate() {
        let response = ui.interact(rect, ui.scope_id().with(("state", index)), Sense::click_and_drag());
        let is_selected = draft.selected() == Some(*part);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, format!("The state {name}")));
        let fill = if is_selected {
            exact(theme::ACCENT)
        } else {
            ui.themed(if response.hovered() { theme::HOVERED } else { theme::RAISED })
        };
        ui.painter().rect(rect, 11.0, fill, Stroke::new(1.0, ui.themed(theme::FAINT_TEXT)), StrokeKind::Inside);
        let color = if is_selected { Color32::WHITE } else { ui.themed(theme::TEXT) };
        ui.painter_at(rect).text(rect.center(), Align2::CENTER_CENTER, name, FontId::proportional(11.0), color);
        let pointer = response.interact_pointer_pos();
        if response.clicked() {
            actions.push(Action::SelectElement(*part));
        } else if let Some(at) = pointer.filter(|_| response.dragged()) {
            ui.painter().arrow(rect.center(), at - rect.center(), Stroke::new(1.5, ui.themed(theme::TEXT)));
        } else if let Some(target) = pointer.and_then(|at| boxes.iter().position(|other| other.contains(at)))
            && response.drag_stopped()
            && target != index
        {
            let [from, to] = [*part, states[target].0];
            actions.push(Action::edit(move |draft, _| draft.add_transition(from, to)));
        }
    }
    for (index, &(part, [from, to])) in links.iter().enumerate() {
        let color = if draft.selected() == Some(part) { exact(theme::ACCENT) } else { ui.themed(theme::FAINT_TEXT) };
        let middle = arrow(ui, boxes[from], boxes[to], color);
        let response = ui.interact(
            Rect::from_center_size(middle, vec2(14.0, 14.0)),
            ui.scope_id().with(("link", index)),
            Sense::click(),
        );
        let name = format!("From {} to {}", states[from].1, states[to].1);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        ui.painter().circle_filled(middle, if response.hovered() { 5.0 } else { 3.5 }, color);
        if response.on_hover_text(&name).clicked() {
            actions.push(Action::SelectElement(part));
        }
    }
    ui.weak("Drag from one state to another to add a transition. Click a state or a dot to change it.");
    if ui.button("Add a state").clicked() {
        actions.push(Action::edit(|draft, _| draft.add_state()));
    }
}
