//! The transport bar plays, steps and scrubs through time.

use super::track;
use super::widgets::hint;
use crate::viewer::action::{Action, Actions};
use crate::viewer::commands::Command;
use crate::viewer::session::{SPEEDS, Session};
use crate::viewer::state::{DrawingCost, ViewerState};
use crate::viewer::style::{ThemeColors, exact};
use crate::viewer::timeline::MarkKind;
use egui::{Align, Layout, Role, Sense, Shape, Slider, Stroke, Ui, WidgetInfo, vec2};
use throng_core::draw::theme;
use throng_core::sim::Ending;

/// An `Icon` is a list of convex polygons, in units of a tenth of its size.
type Icon = &'static [&'static [[f32; 2]]];
const PLAY: Icon = &[&[[-3.5, -5.0], [5.0, 0.0], [-3.5, 5.0]]];
const PAUSE: Icon =
    &[&[[-4.0, -5.0], [-1.0, -5.0], [-1.0, 5.0], [-4.0, 5.0]], &[[1.0, -5.0], [4.0, -5.0], [4.0, 5.0], [1.0, 5.0]]];
const STEP: Icon = &[&[[-4.5, -4.5], [2.0, 0.0], [-4.5, 4.5]], &[[2.5, -4.5], [4.5, -4.5], [4.5, 4.5], [2.5, 4.5]]];
const RESTART: Icon = &[
    &[[0.5, 4.5], [-3.5, 0.0], [0.5, -4.5]],
    &[[5.5, 4.5], [1.0, 0.0], [5.5, -4.5]],
    &[[-5.5, -4.5], [-3.8, -4.5], [-3.8, 4.5], [-5.5, 4.5]],
];
const BACK: Icon = &[&[[4.5, 4.5], [-2.0, 0.0], [4.5, -4.5]], &[[-4.5, -4.5], [-2.5, -4.5], [-2.5, 4.5], [-4.5, 4.5]]];

fn icon_button(ui: &mut Ui, actions: &mut Actions, icon: Icon, name: &str, command: Command) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(if command == Command::Play { 44.0 } else { 32.0 }, 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let lit = |fill: throng_core::draw::Color| fill.mix(theme::SELECTED, if response.hovered() { 0.1 } else { 0.0 });
    let is_primary = command == Command::Play;
    let fill = if is_primary { exact(lit(theme::ACCENT)) } else { ui.themed(lit(theme::RAISED)) };
    let color = if is_primary { exact(theme::SELECTED) } else { ui.themed(theme::TEXT) };
    ui.painter().rect_filled(rect, 5.0, fill);
    for piece in icon {
        let corners = piece.iter().map(|&[x, y]| rect.center() + vec2(x, y) * 1.15).collect();
        ui.painter().add(Shape::convex_polygon(corners, color, Stroke::NONE));
    }
    if response.on_hover_text(hint(ui, command)).clicked() {
        actions.push(Action::Command(command));
    }
}

fn status(session: &Session) -> String {
    let run = session.main();
    let clock = session.clock.time;
    match (run.snapshot.ending, session.span().end) {
        _ if run.info.is_blank() => "Nothing to play yet".into(),
        _ if session.clock.is_seeking => format!("On the way to {clock:.1} s…"),
        (Some(Ending::AllFinal), _) if session.runs.len() == 1 => format!("Everyone finished after {clock:.1} s"),
        // Only a run that follows a program ends before its limit.
        (Some(Ending::Duration), _) if !run.info.is_recording && clock + run.info.time_step < run.info.duration => {
            format!("{clock:.1} s, which is as far as the program has gone")
        }
        (Some(Ending::Duration), _) if session.runs.len() == 1 && !run.info.is_recording => {
            format!("Stopped at the limit of {} s", run.info.duration)
        }
        (_, Some(end)) => format!("{clock:.1} s of {end:.1} s"),
        (_, None) => format!("{clock:.1} s of at most {} s", run.info.duration),
    }
}

pub(in crate::viewer) fn show(state: &ViewerState, ui: &mut Ui, actions: &mut Actions) {
    let Some(session) = &state.session else { return };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 34.0), Layout::left_to_right(Align::Center), |ui| {
        let playing = session.playing;
        icon_button(ui, actions, RESTART, "Restart", Command::Restart);
        icon_button(ui, actions, BACK, "Step back", Command::Step(-1));
        icon_button(
            ui,
            actions,
            if playing { PAUSE } else { PLAY },
            if playing { "Pause" } else { "Play" },
            Command::Play,
        );
        icon_button(ui, actions, STEP, "Step", Command::Step(1));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut speed_index = session.speed_index();
            ui.add_sized(
                [36.0, 20.0],
                egui::Label::new(if session.speed.is_finite() { format!("{}×", session.speed) } else { "Max".into() }),
            );
            let slider = ui.add(Slider::new(&mut speed_index, 0..=SPEEDS.len() - 1).show_value(false));
            if slider.labelled_by(ui.weak("Speed").id).on_hover_text("Simulated seconds per second (+ and −)").changed()
            {
                actions.push(Action::SetSpeed(SPEEDS[speed_index]));
            }
            ui.add_space(12.0);
            ui.add_sized([190.0, 20.0], egui::Label::new(status(session)));
            if let Some((time, mark)) = track::show(session, ui) {
                let select = if let Some(MarkKind::Stuck(first)) = mark { Some(first) } else { None };
                actions.push(Action::Scrub { time, select });
            }
        });
    });
    if state.settings.timings {
        let step_ms = session.main().snapshot.step_ms;
        let DrawingCost { milliseconds: draw_ms, draw_calls: calls } = state.drawing_cost;
        let rate = if session.playing {
            format!("  ·  {:.0} frames/s", 1.0 / ui.input(|input| input.unstable_dt).max(1e-3))
        } else {
            String::new()
        };
        let real_time = if step_ms > 0.0 {
            format!(", up to {:.1}× real time", session.main().info.time_step * 1000.0 / step_ms)
        } else {
            String::new()
        };
        ui.weak(format!("Step {step_ms:.2} ms{real_time}  ·  Picture {draw_ms:.1} ms in {calls} draw calls{rate}"));
    }
}
