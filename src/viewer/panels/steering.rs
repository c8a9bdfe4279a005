//! The part of the scene's panel that shows its maps and changes it while it runs.

use super::widgets::{command_button, heading};
use crate::draw::MapLayer;
use crate::sim::Dial;
use crate::viewer::app::App;
use crate::viewer::keymap::Action;
use crate::viewer::tools::Tool;
use egui::{Align, Layout, Slider, Ui};

const MAPS: &[(&str, Action)] = &[
    ("Axis", Action::MapLayer(MapLayer::Axis)),
    ("Density", Action::MapLayer(MapLayer::Density)),
    ("Field", Action::MapLayer(MapLayer::Field)),
];
const TOOLS: &[(&str, Action)] = &[
    ("Obstacle", Action::Tool(Tool::Obstacle)),
    ("Stroke", Action::Tool(Tool::Stroke)),
    ("Take back", Action::UndoStroke),
    ("Save strokes", Action::SaveStrokes),
];

pub(super) fn show(app: &mut App, ui: &mut Ui) {
    for (title, buttons) in [("Maps", MAPS), ("Draw", TOOLS)] {
        let allowed: Vec<_> = buttons.iter().filter(|&&(_, action)| app.allows(action)).collect();
        if !allowed.is_empty() {
            heading(ui, title);
            ui.horizontal_wrapped(|ui| {
                allowed.iter().for_each(|&&(text, action)| command_button(app, ui, text, action))
            });
        }
    }
    let Some(session) = app.session.as_mut().filter(|session| !session.dials.is_empty()) else { return };
    heading(ui, "Routes");
    for (index, dial) in session.about.dials.clone().iter().enumerate() {
        slider(ui, dial, session.dials[index]).into_iter().for_each(|value| session.set_dial(index, value));
    }
}

/// Returns the new value, if it has been changed.
fn slider(ui: &mut Ui, dial: &Dial, value: f64) -> Option<f64> {
    let text = match dial.special {
        Some((special, meaning)) if special == value => meaning.to_owned(),
        _ => format!("{}{}", (value * 100.0).round() / 100.0, dial.unit),
    };
    let label = ui.horizontal(|ui| {
        let label = ui.weak(dial.label);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(text));
        label
    });
    ui.spacing_mut().slider_width = ui.available_width();
    let mut position = value.min(dial.top);
    let response = ui.add(Slider::new(&mut position, 0.0..=dial.top).show_value(false).trailing_fill(true));
    let is_unlimited = position == dial.top && dial.special.is_some_and(|(special, _)| special.is_infinite());
    let changed = response.labelled_by(label.inner.id).on_hover_text(dial.help).changed();
    changed.then_some(if is_unlimited { f64::INFINITY } else { position })
}
