//! What a recording may leave unsaid: its frame rate, its unit and its walls.

use super::questions::{Answer, Dialog, accept_or_cancel, path_field};
use super::widgets::{choice, control, number_field, reading};
use crate::project::Playback;
use crate::viewer::app::App;
use egui::{Button, DragValue, Ui};

pub(super) const UNITS: [(f64, &str); 5] =
    [(1.0, "m"), (0.01, "cm"), (0.001, "mm"), (0.3048, "feet"), (0.0254, "inches")];
const OWN: &str = "the file's";

pub(super) struct Unsaid<'a>(pub &'a mut Playback);

impl Unsaid<'_> {
    /// Returns whether a change has been finished. `rate` is the one in use.
    pub fn show(self, ui: &mut Ui, rate: Option<f64>) -> bool {
        let mut value = self.0.frames_per_second.or(rate).unwrap_or(0.0);
        let spelt = |value: f64, _| if value > 0.0 { crate::geom::rounded(value, 1e3).to_string() } else { OWN.into() };
        let field =
            DragValue::new(&mut value).range(0.0..=1e6).speed(0.0).update_while_editing(false).custom_formatter(spelt);
        let changed = number_field(ui, "Frame rate", field).changed();
        if changed {
            self.0.frames_per_second = Some(value).filter(|&rate| rate > 0.0);
        }
        let current = UNITS.iter().find(|unit| Some(unit.0) == self.0.metres_per_unit).map_or(OWN, |unit| unit.1);
        let units = [(None, OWN, "")].into_iter().chain(UNITS.map(|(metres, name)| (Some(metres), name, "")));
        choice(ui, "Unit", current, units).map(|unit| self.0.metres_per_unit = unit).is_some() || changed
    }
}

pub(super) fn facts(app: &mut App, ui: &mut Ui) {
    let Some(session) = app.session.as_ref().filter(|session| !session.main().about.is_blank()) else { return };
    let (side, mut playback) = (session.main(), session.request.playback.clone());
    reading(ui, "People", &side.moment.tally.agents.to_string());
    let changed = Unsaid(&mut playback).show(ui, side.about.recorded_rate);
    let name = playback
        .walls
        .as_ref()
        .and_then(|path| path.file_name())
        .map_or("Choose…".into(), |name| name.to_string_lossy());
    if control(ui, "Walls", |ui| ui.add(Button::new(name).truncate())).clicked() {
        app.dialogs.ask(Dialog::RecordedWalls, &playback.walls.unwrap_or_default());
    } else if changed {
        app.reopen(|request, _| request.playback = playback);
    }
}

pub(super) fn walls(app: &mut App, ui: &mut Ui) -> Answer {
    ui.heading("The recording's walls");
    ui.weak("A scene also brings its lines and areas, and then these are measured.");
    let path = path_field(app, ui, "WKT, DXF or scene", &["wkt", "dxf", "xml"], false);
    accept_or_cancel(ui, "Use it", || {
        app.reopen(|request, _| request.playback.walls = path.ok());
        Ok(true)
    })
}
