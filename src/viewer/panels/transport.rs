//! The bar that controls time.

use super::widgets::hint;
use crate::draw::theme;
use crate::sim::Ending;
use crate::viewer::actions::SPEEDS;
use crate::viewer::app::App;
use crate::viewer::keymap::Action;
use crate::viewer::style::ink;
use egui::{Align, Layout, Rect, RichText, Role, Sense, Shape, Slider, Stroke, Ui, WidgetInfo, vec2};

/// Convex pieces, in units of a tenth of the icon's size.
type Icon = &'static [&'static [[f32; 2]]];
const PLAY: Icon = &[&[[-3.5, -5.0], [5.0, 0.0], [-3.5, 5.0]]];
const PAUSE: Icon =
    &[&[[-4.0, -5.0], [-1.0, -5.0], [-1.0, 5.0], [-4.0, 5.0]], &[[1.0, -5.0], [4.0, -5.0], [4.0, 5.0], [1.0, 5.0]]];
const STEP: Icon = &[&[[-4.5, -4.5], [2.0, 0.0], [-4.5, 4.5]], &[[2.5, -4.5], [4.5, -4.5], [4.5, 4.5], [2.5, 4.5]]];
const RESTART: Icon =
    &[&[[4.5, 4.5], [-2.0, 0.0], [4.5, -4.5]], &[[-4.5, -4.5], [-2.5, -4.5], [-2.5, 4.5], [-4.5, 4.5]]];

fn icon_button(app: &mut App, ui: &mut Ui, icon: Icon, name: &str, action: Action) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(if action == Action::Play { 44.0 } else { 32.0 }, 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let fill = if action == Action::Play { theme::ACCENT } else { theme::RAISED };
    ui.painter().rect_filled(rect, 5.0, ink(fill.mix(theme::SELECTED, if response.hovered() { 0.1 } else { 0.0 })));
    for piece in icon {
        let corners = piece.iter().map(|&[x, y]| rect.center() + vec2(x, y) * 1.15).collect();
        ui.painter().add(Shape::convex_polygon(corners, ink(theme::TEXT), Stroke::NONE));
    }
    if response.on_hover_text(hint(ui, action)).clicked() {
        app.act(action);
    }
}

pub(super) fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal(|ui| {
        let playing = app.session.as_ref().is_some_and(|session| session.playing);
        icon_button(app, ui, RESTART, "Restart", Action::Restart);
        icon_button(app, ui, if playing { PAUSE } else { PLAY }, if playing { "Pause" } else { "Play" }, Action::Play);
        icon_button(app, ui, STEP, "Step", Action::Step);
        let Some(session) = &mut app.session else { return };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut gear = SPEEDS.partition_point(|&speed| speed < session.speed);
            ui.add_sized(
                [36.0, 20.0],
                egui::Label::new(if session.speed.is_finite() { format!("{}×", session.speed) } else { "Max".into() }),
            );
            let slider = ui.add(Slider::new(&mut gear, 0..=SPEEDS.len() - 1).show_value(false));
            if slider.labelled_by(ui.weak("Speed").id).on_hover_text("Simulated seconds per second (+ and −)").changed()
            {
                session.set_speed(SPEEDS[gear]);
            }
            ui.add_space(12.0);
            let (time, duration) = (session.shown.time, session.about.duration);
            let status = match session.moment.ending {
                Some(Ending::AllFinal) => format!("Everyone finished after {time:.1} s"),
                Some(Ending::Duration) => format!("Stopped at the limit of {duration} s"),
                None => format!("{time:.1} s of at most {duration} s"),
            };
            ui.add_sized([190.0, 20.0], egui::Label::new(RichText::new(status)));
            let (rect, _) = ui.allocate_exact_size(vec2((ui.available_width() - 8.0).max(0.0), 4.0), Sense::hover());
            let share = if session.moment.ending.is_some() { 1.0 } else { (time / duration.max(1e-9)) as f32 };
            ui.painter().rect_filled(rect, 2.0, ink(theme::RAISED));
            ui.painter().rect_filled(
                Rect::from_min_size(rect.min, rect.size() * vec2(share.min(1.0), 1.0)),
                2.0,
                ink(theme::ACCENT),
            );
        });
    });
    if let Some(session) = app.session.as_ref().filter(|_| app.timings) {
        let (step_ms, (draw_ms, calls)) = (session.moment.step_ms, app.drawing_cost);
        let rate = if session.playing {
            format!("  ·  {:.0} frames/s", 1.0 / ui.input(|input| input.unstable_dt).max(1e-3))
        } else {
            String::new()
        };
        let pace = if step_ms > 0.0 {
            format!(", up to {:.1}× real time", session.about.time_step * 1000.0 / step_ms)
        } else {
            String::new()
        };
        ui.weak(format!("Step {step_ms:.2} ms{pace}  ·  Picture {draw_ms:.1} ms in {calls} draw calls{rate}"));
    }
}
