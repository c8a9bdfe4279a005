//! These controls ask for what a recording's file may lack: its frame rate, its unit, its columns and its walls.

use super::modals::{Answer, ModalInput, accept_or_cancel, path_field};
use super::widgets::{Choice, control, drop_down, number_field, reading, text_field};
use crate::viewer::action::{Action, Actions};
use crate::viewer::loading::LoadRequest;
use crate::viewer::session::Session;
use egui::{Button, DragValue, Label, Ui};
use throng_core::input::Diagnostic;
use throng_engine::project::Playback;

pub(super) const UNITS: [(f64, &str); 5] =
    [(1.0, "m"), (0.01, "cm"), (0.001, "mm"), (0.3048, "feet"), (0.0254, "inches")];
const OWN: &str = "the file's";

pub(super) fn unit_name(metres: f64) -> String {
    UNITS.iter().find(|unit| unit.0 == metres).map_or(format!("{metres} m"), |unit| unit.1.into())
}

/// Shows the fields for a recording's frame rate and unit, and returns whether the user has changed either.
/// `rate` is the frame rate in use.
pub(super) fn playback_fields(ui: &mut Ui, playback: &mut Playback, rate: Option<f64>) -> bool {
    let mut value = playback.hints.frames_per_second.or(rate).unwrap_or(0.0);
    let display_text =
        |value: f64, _| if value > 0.0 { throng_core::geom::rounded(value, 1e3).to_string() } else { OWN.into() };
    let field = DragValue::new(&mut value)
        .range(0.0..=1e6)
        .speed(0.0)
        .update_while_editing(false)
        .custom_formatter(display_text);
    let changed = number_field(ui, "Frame rate", field).changed();
    if changed {
        playback.hints.frames_per_second = Some(value).filter(|&rate| rate > 0.0);
    }
    let current = playback.hints.metres_per_unit.map_or(OWN.into(), unit_name);
    let units = [Choice::new(None, OWN)].into_iter().chain(UNITS.map(|(metres, name)| Choice::new(Some(metres), name)));
    let Some(unit) = drop_down(ui, "Unit", &current, units) else { return changed };
    playback.hints.metres_per_unit = unit;
    true
}

pub(super) fn facts(session: &Session, ui: &mut Ui, actions: &mut Actions) {
    if session.main().info.is_blank() {
        return;
    }
    let run = session.main();
    let mut playback = session.request.playback.clone();
    reading(ui, if run.info.is_crowd() { "People" } else { "Agents" }, &run.snapshot.agent_counts.agents.to_string());
    let changed = playback_fields(ui, &mut playback, run.info.recorded_rate);
    let name = playback
        .walls
        .as_ref()
        .and_then(|path| path.file_name())
        .map_or("Choose…".into(), |name| name.to_string_lossy());
    if control(ui, "Walls", |ui| ui.add(Button::new(name).truncate())).clicked() {
        actions.push(Action::AskForRecordedWalls);
    } else if changed {
        actions.push(Action::SetPlayback(playback));
    }
}

pub(super) fn walls(ui: &mut Ui, actions: &mut Actions, input: &mut ModalInput) -> Answer {
    ui.heading("The recording's walls");
    ui.weak("A scene also brings its lines and areas, and then these are measured.");
    let path = path_field(ui, actions, input, "WKT, DXF or scene", &["wkt", "dxf", "xml"], false);
    accept_or_cancel(ui, "Use it", || {
        actions.push(Action::SetRecordedWalls(path.ok()));
        Ok(true)
    })
}

/// A `HintsForm` asks about a recording that cannot be opened until the user says more about it.
pub(in crate::viewer) struct HintsForm {
    load: LoadRequest,
    /// The recording is the second run of a comparison.
    is_compared_run: bool,
    reason: String,
    columns: String,
}

impl HintsForm {
    /// Makes the form for a load that has failed with a problem about a recording.
    pub fn new(load: LoadRequest, problem: Diagnostic) -> Self {
        let is_compared_run = problem.unsettled != load.request.file;
        let mut form = Self { load, is_compared_run, reason: problem.message, columns: String::new() };
        form.columns = form.playback().hints.columns.as_ref().map(ToString::to_string).unwrap_or_default();
        form
    }

    fn playback(&mut self) -> &mut Playback {
        match self.load.comparison.as_mut().filter(|_| self.is_compared_run) {
            Some(comparison) => &mut comparison.playback,
            None => &mut self.load.request.playback,
        }
    }
}

pub(super) fn ask(ui: &mut Ui, actions: &mut Actions, form: &mut HintsForm) -> Answer {
    ui.heading("How is this recording to be read?");
    ui.add(Label::new(&form.reason).wrap());
    playback_fields(ui, form.playback(), None);
    text_field(ui, "Columns", &mut form.columns, "the file's, or such as frame,id,x,y");
    accept_or_cancel(ui, "Open it", || {
        let columns = Some(form.columns.trim()).filter(|text| !text.is_empty()).map(str::parse).transpose()?;
        form.playback().hints.columns = columns;
        actions.push(Action::Load(Box::new(form.load.clone())));
        Ok(true)
    })
}
