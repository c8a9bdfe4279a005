//! The study's results are a table of the variants, two plots, and the runs of one variant.

use super::super::plots::time_plot;
use super::super::widgets::{Choice, heading, swatch, wide_drop_down};
use super::StudyForm;
use crate::viewer::action::{Action, Actions};
use crate::viewer::state::ViewerState;
use crate::viewer::style::{ThemeColors, exact};
use egui::{Grid, RichText, ScrollArea, Ui};
use egui_plot::{AxisHints, Line, Plot, Points, uniform_grid_spacer};
use throng_core::draw::{Palette, theme};
use throng_engine::study::{Overview, VariantRun};

const PLOT_HEIGHT: f32 = 220.0;
/// At most this many variants are listed, and this many runs of each are drawn or offered. The report has them all.
const MOST_VARIANTS: usize = 100;
const MOST_RUNS: usize = 40;

pub(in crate::viewer) fn results(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, form: &mut StudyForm) {
    let Some(findings) = &state.study.findings else {
        ui.weak("A study runs every variant of the scene with several random seeds. Its results appear here.");
        return;
    };
    let overview = &findings.overview;
    let palette = state.settings.palette;
    form.figure = form.figure.min(overview.figures.len().saturating_sub(1));
    form.variant = form.variant.min(overview.variants.len() - 1);
    ui.horizontal(|ui| {
        ui.heading("Results");
        actions.extend(ui.button("Save the report or CSV…").clicked().then_some(Action::AskWhereToSaveReport));
    });
    let is_outdated = findings.is_outdated || state.has_unsaved_edits();
    let outdated = is_outdated.then(|| "the scene has changed since these runs were made".to_owned());
    for caveat in outdated.iter().chain(&overview.caveats) {
        ui.colored_label(ui.themed(theme::WARNING), crate::viewer::editor::wording::plain(caveat) + ".");
    }
    ScrollArea::horizontal().id_salt("variants").show(ui, |ui| table(ui, overview, palette, actions));
    ui.weak("Means over the seeds, ± half their 95% confidence intervals.");
    overview.notes.iter().for_each(|note| _ = ui.weak(note));
    ui.add_space(8.0);
    ui.columns_const(|[left, right]| {
        let choices = overview.figures.iter().enumerate().map(|(index, title)| Choice::new(index, title));
        let current = overview.figures.get(form.figure).map_or("", String::as_str);
        form.figure = wide_drop_down(left, "Figure", current, choices).unwrap_or(form.figure);
        figure_plot(left, overview, form.figure, palette);
        right.add_sized(
            [right.available_width(), right.spacing().interact_size.y],
            egui::Label::new("People under way"),
        );
        curves(right, overview, palette);
    });
    heading(ui, "Watch a run, from the slowest to the quickest");
    if overview.variants.len() > 1 {
        let choices =
            overview.variants.iter().take(MOST_VARIANTS).enumerate().map(|(index, it)| Choice::new(index, &it.label));
        form.variant =
            wide_drop_down(ui, "Variant", &overview.variants[form.variant].label, choices).unwrap_or(form.variant);
    }
    ui.horizontal_wrapped(|ui| {
        for &VariantRun { seed, clearance_time, .. } in sample(&overview.variants[form.variant].runs) {
            let time = clearance_time.map_or("did not clear".into(), |time| format!("{time:.1} s"));
            if ui.button(format!("Seed {seed}: {time}")).clicked() {
                actions.push(Action::WatchRun { variant: form.variant, seed });
            }
        }
    });
}

/// Returns runs that are evenly spread over all, from the slowest on.
fn sample(runs: &[VariantRun]) -> impl Iterator<Item = &VariantRun> {
    runs.iter().step_by(runs.len().div_ceil(MOST_RUNS).max(1))
}

fn table(ui: &mut Ui, overview: &Overview, palette: Palette, actions: &mut Actions) {
    Grid::new("variants").striped(true).spacing([18.0, 6.0]).min_col_width(10.0).show(ui, |ui| {
        ui.label("");
        overview.table[0].iter().for_each(|title| _ = ui.label(RichText::new(title).weak()));
        ui.end_row();
        for (index, (row, variant)) in
            overview.table[1..].iter().zip(&overview.variants).take(MOST_VARIANTS).enumerate()
        {
            swatch(ui, palette.category(index as u32));
            row.iter().for_each(|cell| _ = ui.label(cell));
            if let Some(slowest) = variant.runs.first()
                && ui.small_button("Watch the slowest").clicked()
            {
                actions.push(Action::WatchRun { variant: index, seed: slowest.seed });
            }
            ui.end_row();
        }
    });
}

/// Plots one figure of each run as a dot over its variant, with a bar at the mean.
fn figure_plot(ui: &mut Ui, overview: &Overview, figure: usize, palette: Palette) {
    let variants = &overview.variants[..overview.variants.len().min(MOST_VARIANTS)];
    let values =
        |label: &str| label.split(", ").filter_map(|pair| pair.rsplit('=').next()).collect::<Vec<_>>().join(", ");
    let axis = AxisHints::new_x().formatter(|mark, _| {
        variants.get(mark.value as usize).filter(|_| mark.value >= 0.0).map(|it| values(&it.label)).unwrap_or_default()
    });
    let plot = Plot::new("figure")
        .height(PLOT_HEIGHT)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_boxed_zoom(false);
    let plot = plot
        .include_x(-0.5)
        .include_x(variants.len() as f64 - 0.5)
        .include_y(0.0)
        .grid_color(ui.themed(theme::HOVERED));
    plot.x_grid_spacer(uniform_grid_spacer(|_| [1.0; 3])).custom_x_axes(vec![axis]).show(ui, |plot| {
        for (index, variant) in variants.iter().enumerate() {
            let color = exact(palette.category(index as u32));
            let x = index as f64;
            let dots: Vec<[f64; 2]> =
                variant.runs.iter().filter_map(|run| Some([x, (*run.figures.get(figure)?)?])).collect();
            plot.points(Points::new(&variant.label, dots).color(color).radius(3.0f32));
            if let Some(&Some(mean)) = variant.means.get(figure) {
                plot.line(
                    Line::new(&variant.label, vec![[x - 0.25, mean], [x + 0.25, mean]]).color(color).width(2.0f32),
                );
            }
        }
    });
}

fn curves(ui: &mut Ui, overview: &Overview, palette: Palette) {
    time_plot("underway", "persons", ui).height(PLOT_HEIGHT).show(ui, |plot| {
        for (index, variant) in overview.variants.iter().take(MOST_VARIANTS).enumerate() {
            let color = exact(palette.category(index as u32).with_alpha(0.6));
            sample(&variant.runs)
                .for_each(|run| plot.line(Line::new(&variant.label, run.underway.clone()).color(color)));
        }
    });
}
