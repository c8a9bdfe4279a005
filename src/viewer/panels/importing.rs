//! These dialogs bring a plan into the editor, as a linked model, as walls from a drawing, or as an image to trace.

use super::modals::{Answer, ModalInput, accept_or_cancel, path_field};
use super::recording::{UNITS, unit_name};
use super::widgets::{Choice, drop_down, reading};
use crate::viewer::action::{Action, Actions};
use crate::viewer::editor::wording::plain_problem;
use crate::viewer::state::ViewerState;
use egui::{ScrollArea, Ui};
use glam::DVec2;
use std::collections::BTreeMap;
use std::path::Path;
use throng_core::frame::counted;
use throng_core::geom::Bounds;
use throng_core::input::{Files, Report};
use throng_engine::project::draft::Piece;
use throng_engine::project::{Import, ends_in};
use throng_formats::Drawing;

/// An `ImportForm` holds a plan that has been read. A model comes with its warnings.
pub(in crate::viewer) enum ImportForm {
    Drawing(DrawingForm),
    Model(Import, Vec<String>),
}

/// A `DrawingForm` holds a drawing, and what the user has chosen to take from it.
pub(in crate::viewer) struct DrawingForm {
    drawing: Drawing,
    /// The unit is the drawing's own until the user chooses another.
    metres_per_unit: Option<f64>,
    /// Each layer of the drawing has a flag for whether to import it, and its number of figures.
    layers: BTreeMap<String, (bool, usize)>,
    warnings: Vec<String>,
}

fn read(state: &ViewerState, path: &Path) -> Result<ImportForm, String> {
    let mut report = Report::default();
    let worded = |report: Report| report.into_diagnostics().iter().map(plain_problem).collect::<Vec<_>>();
    if ends_in(path, &["ifc"]) {
        let home = state.editor.as_ref().and_then(|editor| editor.draft.scene_home());
        let import = Import::new(path, home, &[], None, &mut report);
        let warnings = worded(report);
        return Ok(ImportForm::Model(import.ok_or_else(|| warnings.join("\n"))?, warnings));
    }
    let drawing = Drawing::open(&Files::Disk, path, &mut report);
    let warnings = worded(report);
    let drawing = drawing.ok_or_else(|| warnings.join("\n"))?;
    let mut layers = BTreeMap::new();
    drawing.figures.iter().for_each(|figure| layers.entry(figure.layer.clone()).or_insert((true, 0)).1 += 1);
    Ok(ImportForm::Drawing(DrawingForm { metres_per_unit: drawing.metres_per_unit, drawing, layers, warnings }))
}

pub(super) fn plan(
    state: &ViewerState,
    ui: &mut Ui,
    actions: &mut Actions,
    input: &mut ModalInput,
    form: &mut Option<ImportForm>,
) -> Answer {
    ui.heading("Import a plan");
    match form {
        Some(ImportForm::Drawing(form)) => walls(ui, actions, form),
        Some(ImportForm::Model(import, warnings)) => model(ui, actions, import, warnings),
        None => {
            let path = path_field(
                ui,
                actions,
                input,
                "IFC, DXF or WKT file",
                &[&Drawing::ENDINGS[..], &["ifc"]].concat(),
                false,
            );
            accept_or_cancel(ui, "Read it", || {
                *form = Some(read(state, &path?)?);
                Ok(false)
            })
        }
    }
}

fn model(ui: &mut Ui, actions: &mut Actions, import: &Import, warnings: &[String]) -> Answer {
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        ui.label(import.to_string().trim_end());
        warnings.iter().for_each(|warning| _ = ui.colored_label(ui.visuals().warn_fg_color, warning));
    });
    ui.weak("The scene links to the model, and follows its revisions. Detach it to edit its walls.");
    accept_or_cancel(ui, "Import", || {
        actions.push(Action::Import(Piece::Import(import.elements.clone())));
        Ok(false)
    })
}

fn walls(ui: &mut Ui, actions: &mut Actions, form: &mut DrawingForm) -> Answer {
    let DrawingForm { drawing, metres_per_unit, layers, warnings } = form;
    let current = metres_per_unit.map_or("Choose…".into(), unit_name);
    let chosen = drop_down(ui, "Its unit", &current, UNITS.map(|(metres, name)| Choice::new(metres, name)));
    *metres_per_unit = chosen.or(*metres_per_unit);
    if layers.len() > 1 {
        ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
            layers.iter_mut().for_each(|(name, (wanted, count))| _ = ui.checkbox(wanted, format!("{name}  ({count})")));
        });
    }
    let chosen = || drawing.figures.iter().filter(|figure| layers[&figure.layer].0);
    let size = Bounds::of(chosen().flat_map(|figure| figure.corners.iter().copied())).size().max(DVec2::ZERO);
    let size = size * metres_per_unit.unwrap_or(1.0);
    let unit = if metres_per_unit.is_some() { "m" } else { "units" };
    let walls = counted(chosen().count(), "wall");
    reading(ui, "That makes", &format!("{walls} over {:.1} × {:.1} {unit}", size.x, size.y));
    warnings.iter().for_each(|warning| _ = ui.colored_label(ui.visuals().warn_fg_color, warning));
    accept_or_cancel(ui, "Import", || {
        let unit = metres_per_unit.ok_or("The file names no unit, so choose one")?;
        let figures = Drawing { figures: chosen().cloned().collect(), metres_per_unit: None }.in_metres(unit).figures;
        if figures.is_empty() {
            return Err("Tick at least one layer".into());
        }
        actions.push(Action::Import(Piece::Walls(figures)));
        Ok(false)
    })
}

pub(super) fn floor_plan(ui: &mut Ui, actions: &mut Actions, input: &mut ModalInput) -> Answer {
    ui.heading("Lay a floor plan under the scene");
    ui.weak("Next, drag along something on it whose length you know, and type that length.");
    let path = path_field(ui, actions, input, "PNG, JPEG or BMP", &["png", "jpg", "jpeg", "bmp"], false);
    accept_or_cancel(ui, "Lay it", || {
        let path = path?;

        let size = Files::Disk
            .open_on_disk(&path)
            .and_then(|(file, _)| image::ImageReader::new(std::io::BufReader::new(file)).with_guessed_format())
            .map_err(Into::into)
            .and_then(|it| it.into_dimensions());
        size.map_err(|error| format!("Cannot use {}: {error}", path.display()))?;
        actions.push(Action::AddFloorPlan(path));
        Ok(false)
    })
}
