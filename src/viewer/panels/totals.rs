//! The agents that were in a box, wherever they are now.

use super::widgets::{heading, reading};
use crate::frame::AgentFrame;
use crate::geom::rounded;
use crate::viewer::session::Session;
use egui::Ui;
use std::collections::BTreeMap;

pub(super) fn show(session: &mut Session, ui: &mut Ui) {
    let (Some((ids, area)), side) = (&session.stage.boxed, session.active()) else { return };
    let present: Vec<&AgentFrame> = ids.iter().filter_map(|&id| side.moment.frame.agent(id)).collect();
    let speeds = || present.iter().map(|agent| f64::from(agent.velocity.length()));
    heading(ui, "When boxed");
    reading(ui, "Agents", &ids.len().to_string());
    reading(ui, "Area", &format!("{} m²", rounded(*area, 10.0)));
    reading(ui, "Density", &format!("{:.2} persons/m²", ids.len() as f64 / area.max(1e-9)));
    heading(ui, "Now");
    reading(ui, "Present", &present.len().to_string());
    if !present.is_empty() {
        reading(ui, "Mean speed", &format!("{:.2} m/s", speeds().sum::<f64>() / present.len() as f64));
        reading(ui, "Waiting", &speeds().filter(|&speed| speed < 0.2).count().to_string())
            .on_hover_text("Slower than 0.2 m/s");
        reading(ui, "Stuck", &present.iter().filter(|agent| agent.stuck).count().to_string());
    }
    heading(ui, "By state");
    let mut states = BTreeMap::<u32, usize>::new();
    present.iter().for_each(|agent| *states.entry(agent.state).or_default() += 1);
    for (state, count) in
        states.into_iter().filter_map(|(state, count)| Some((side.about.states.get(state as usize)?, count))).take(40)
    {
        reading(ui, &state.name, &count.to_string());
    }
    ui.add_space(6.0);
    if ui.button("Clear the box").clicked() {
        session.stage.boxed = None;
    }
}
