//! The panel about the whole scene.

use super::widgets::{command_button, heading, reading, swatch};
use crate::draw::{Colouring, theme};
use crate::frame::Command;
use crate::viewer::app::App;
use crate::viewer::keymap::Action;
use crate::viewer::session::Session;
use crate::viewer::style::ink;
use egui::{Align, Button, Label, Layout, RichText, Ui};

const MOST_STATES: usize = 200;
const MOST_STUCK: usize = 24;

pub(super) fn show(app: &mut App, ui: &mut Ui) {
    let Some(session) = &mut app.session else { return };
    ui.add(Label::new(RichText::new(&session.name).heading()).truncate());
    model(app, ui);
    let Some(session) = &app.session else { return };
    reading(ui, "Time step", &format!("{} s", session.about.time_step));
    reading(ui, "Seed", &session.about.seed.to_string()).on_hover_text("The same seed gives the same run");
    let tally = session.moment.tally;
    reading(ui, "Finished", &format!("{} of {}", tally.finished, tally.expected()));
    if tally.held_outside > 0 {
        reading(ui, "Outside", &tally.held_outside.to_string())
            .on_hover_text("Arrivals who are waiting for room to enter");
    }
    if let Some((_, findings)) = &session.moment.measured {
        super::plots::figures(findings, ui);
    }
    let colouring = session.stage.display.colouring;

    heading(ui, "Colour by");
    ui.horizontal_wrapped(|ui| {
        for choice in [Colouring::Class, Colouring::State, Colouring::Speed] {
            if ui.add(Button::new(format!("{choice:?}")).selected(choice == colouring)).clicked() {
                app.act(Action::Colour(choice));
            }
        }
    });
    heading(ui, "Camera");
    ui.horizontal_wrapped(|ui| {
        for (text, action) in
            [("Top", Action::TopView), ("Oblique", Action::ObliqueView), ("Frame", Action::FrameScene)]
        {
            command_button(app, ui, text, action);
        }
    });
    super::steering::show(app, ui);
    let Some(session) = &mut app.session else { return };
    triggers(session, ui);
    stuck(session, ui);
    states(session, ui);
}

fn model(app: &mut App, ui: &mut Ui) {
    let Some(session) = &app.session else { return };
    let (current, mut chosen) = (session.about.model, None);
    ui.horizontal(|ui| {
        let (width, label) = (ui.available_width(), ui.weak("Model"));
        ui.add_space(width * 0.42 - label.rect.width());
        let menu = egui::ComboBox::from_id_salt("model")
            .selected_text(current)
            .width(ui.available_width())
            .height(520.0)
            .show_ui(ui, |ui| {
                for spec in app.registry.models() {
                    if ui.selectable_label(spec.name == current, spec.name).on_hover_text(spec.help).clicked() {
                        chosen = Some(spec.name);
                    }
                }
            });
        menu.response.labelled_by(label.id).on_hover_text("Choosing another restarts the run with it");
    });
    if let Some(model) = chosen {
        app.open(crate::project::Request { model: Some(model.into()), ..session.request.clone() });
    }
}

fn triggers(session: &mut Session, ui: &mut Ui) {
    if session.about.triggers.is_empty() {
        return;
    }
    heading(ui, "Triggers");
    ui.horizontal_wrapped(|ui| {
        for name in session.about.triggers.clone() {
            if ui.button(&name).on_hover_text("Raise it; the event fires in the next step").clicked() {
                session.apply(Command::Trigger(name));
            }
        }
    });
}

fn stuck(session: &mut Session, ui: &mut Ui) {
    if session.moment.stuck.is_empty() {
        return;
    }
    heading(ui, &format!("Stuck: {}", session.moment.stuck.len()));
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for stuck in session.moment.stuck.iter().take(MOST_STUCK) {
            if ui
                .button(RichText::new(stuck.id.to_string()).color(ink(theme::WARNING)))
                .on_hover_text(stuck.to_string())
                .clicked()
            {
                chosen = Some(stuck.id);
            }
        }
    });
    chosen.into_iter().for_each(|id| session.reveal(id));
}

fn states(session: &Session, ui: &mut Ui) {
    heading(ui, "States");
    let crowded = session.about.states.len() > MOST_STATES;
    let states = session
        .about
        .states
        .iter()
        .zip(&session.moment.populations)
        .zip(0..)
        .filter(|((_, count), _)| !crowded || **count > 0);
    for ((state, &count), index) in states.take(MOST_STATES) {
        ui.horizontal(|ui| {
            swatch(ui, theme::category(index).with_alpha(if count > 0 { 1.0 } else { 0.3 }));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.weak(count.to_string());
                let name = RichText::new(format!("{}{}", state.name, if state.is_final { " (final)" } else { "" }));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(if count > 0 { name } else { name.weak() }).truncate())
                });
            });
        });
    }
}
