//! The study's left panel sets up a sweep: the values of each parameter, the seeds and the folder.

mod results;

pub(in crate::viewer) use results::results;

use super::dialogs::typed_path;
use super::widgets::{control, heading, number_field, selected_on_focus, text_field};
use crate::viewer::action::{Action, Actions};
use crate::viewer::editor::wording::plain;
use crate::viewer::state::ViewerState;
use crate::viewer::study::StudySetup;
use crate::viewer::style::{ThemeColors, exact};
use egui::{Button, Color32, DragValue, Label, ProgressBar, RichText, TextEdit, Ui};
use std::collections::BTreeMap;
use std::path::PathBuf;
use throng_core::draw::theme;
use throng_core::frame::counted;
use throng_engine::study::{Factor, Sweep};

pub(in crate::viewer) struct StudyForm {
    /// The user has typed these values for each name.
    values: BTreeMap<String, String>,
    /// These can be varied besides the scene's parameters.
    others: Vec<String>,
    seeds: usize,
    folder: String,
    /// The form is to show the set-up of the study that is being opened.
    pub follows_findings: bool,
    /// The plot shows the figure with this index, and the list the runs of that variant.
    figure: usize,
    variant: usize,
}

impl Default for StudyForm {
    fn default() -> Self {
        Self {
            values: BTreeMap::new(),
            others: vec!["model".into()],
            seeds: Sweep::USUAL_SEEDS as usize,
            folder: String::new(),
            follows_findings: false,
            figure: 0,
            variant: 0,
        }
    }
}

/// Returns typed values with commas between them. Semicolons or spaces show that the other commas are decimal.
fn listed(text: &str) -> String {
    let separator = [";", ", ", " "]
        .into_iter()
        .find(|separator| text.trim().contains(separator) && (*separator != " " || !text.contains(':')));
    let Some(separator) = separator else { return text.into() };
    text.split(separator).map(|value| value.trim().trim_matches(',').replace(',', ".")).collect::<Vec<_>>().join(",")
}

impl StudyForm {
    pub fn has_values(&self) -> bool {
        self.values.values().any(|text| !text.trim().is_empty())
    }

    /// Offers a parameter's value and its double, unless it has values already.
    pub fn suggest(&mut self, name: String, value: Option<f64>) {
        let text = self.values.entry(name).or_default();
        if let Some(value) = value.filter(|_| text.trim().is_empty()) {
            *text = format!("{value}, {}", if value == 0.0 { 1.0 } else { 2.0 * value });
        }
    }

    pub fn take_from(&mut self, sweep: &Sweep) {
        self.values = sweep.factors.iter().map(|factor| (factor.name.clone(), factor.values.join(", "))).collect();
        self.others = Self::default().others;
        self.others.extend(self.values.keys().filter(|name| *name != "model").cloned());
        self.seeds = sweep.seeds;
    }

    /// Returns the typed folder, or else the one beside the scene that `throng sweep` would make there.
    pub fn folder(&self, state: &ViewerState) -> Option<PathBuf> {
        let name = format!("{}-sweep", state.session.as_ref()?.name);
        let home = state.editor.as_ref().and_then(|editor| editor.draft.home());
        typed_path(&self.folder).or(Some(home.map_or(name.clone().into(), |home| home.with_file_name(name))))
    }

    fn factors(&self, names: &[(String, String)]) -> Result<Vec<Factor>, String> {
        let typed = names
            .iter()
            .filter_map(|(name, _)| Some((name, self.values.get(name).filter(|text| !text.trim().is_empty())?)));
        let factor = |(name, text): (&String, &String)| {
            format!("{name}={}", listed(text))
                .parse::<Factor>()
                .map_err(|error| format!("{name}: {}", plain(&error.to_string())))
        };
        typed.map(factor).collect()
    }
}

pub(in crate::viewer) fn setup(state: &ViewerState, ui: &mut Ui, actions: &mut Actions, form: &mut StudyForm) {
    let Some(editor) = &state.editor else { return };
    ui.add(Label::new(RichText::new(format!("Study of {}", state.marked_name())).heading()).truncate());
    heading(ui, "Values to compare");
    let mut names: Vec<(String, String)> =
        editor.draft.parameters().map(|(name, value, _)| (name.into(), format!("stays {value}"))).collect();
    if names.is_empty() {
        ui.weak("To vary a width or any other number, select its element under Edit scene, and click the button beside that number.");
    }
    let others: Vec<_> =
        form.others.iter().filter(|other| names.iter().all(|(name, _)| name != *other)).cloned().collect();
    names.extend(others.into_iter().map(|name| (name, "stays as it is".into())));
    for (name, hint) in &names {
        let text = form.values.entry(name.clone()).or_default();
        control(ui, name, |ui| {
            selected_on_focus(
                TextEdit::singleline(text).id_salt(name).hint_text(hint).desired_width(ui.available_width()),
                ui,
            )
        });
    }
    ui.weak("List values as 0.8, 1.2 or as a range with its step, 0.8:1.6:0.2.");
    heading(ui, "Runs");
    number_field(ui, "Seeds", DragValue::new(&mut form.seeds).range(1..=1_000_000).speed(0.1));
    let usual = form.folder(state).unwrap_or_default();
    text_field(ui, "Folder", &mut form.folder, &usual.file_name().unwrap_or_default().to_string_lossy());
    let factors = form.factors(&names);
    let variants = factors.iter().flatten().fold(1usize, |count, factor| count.saturating_mul(factor.values.len()));
    match &factors {
        Ok(_) => ui.weak(format!(
            "That makes {}, of {}.",
            counted(variants.saturating_mul(form.seeds), "run"),
            counted(variants, "variant")
        )),
        Err(error) => ui.colored_label(ui.themed(theme::ERROR), error),
    };
    ui.add_space(8.0);
    if let Some([done, all]) = state.study.progress() {
        let text = if all == 0 { "Checking the variants".into() } else { format!("{done} of {all} runs") };
        ui.add(ProgressBar::new(done as f32 / all.max(1) as f32).text(text));
        actions.extend(ui.button("Cancel the study").clicked().then_some(Action::CancelStudy));
        return;
    }
    ui.horizontal_wrapped(|ui| {
        let verb = if state.has_unsaved_edits() { "Save and run" } else { "Run the study" };
        let run = Button::new(RichText::new(verb).color(Color32::WHITE)).fill(exact(theme::ACCENT));
        if ui.add_enabled(factors.is_ok(), run).clicked() {
            actions.push(Action::RunStudy(StudySetup {
                factors: factors.unwrap_or_default(),
                seeds: form.seeds,
                folder: usual.clone(),
            }));
        }
        match state.study.findings.as_ref().filter(|findings| findings.folder == usual) {
            Some(findings) if findings.overview.pending == 0 => {}
            shown if Sweep::is_in(&usual) => {
                if shown.is_none() && ui.button("Show its results").clicked() {
                    actions.push(Action::OpenStudy { folder: usual.clone(), resumes: false });
                }
                if ui.button("Resume it").on_hover_text("Do the runs that the study in this folder lacks").clicked() {
                    actions.push(Action::OpenStudy { folder: usual.clone(), resumes: true });
                }
            }
            _ => {}
        }
    });
    if !state.study.error.is_empty() {
        ui.colored_label(ui.themed(theme::ERROR), &state.study.error);
    }
}

#[test]
fn values_are_read_as_people_type_them() {
    for text in ["0.8,1.2", "0.8, 1.2", "0,8; 1,2", "0,8, 1,2", "0.8 1.2", " 0,8 1,2"] {
        assert_eq!(format!("w={}", listed(text)).parse::<Factor>().unwrap().values, ["0.8", "1.2"], "{text}");
    }
}
