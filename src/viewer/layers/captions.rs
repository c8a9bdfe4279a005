//! What is written over the view: time and population, the legend, the scale and a watermark.

use super::agents::Colours;
use super::ground::grid_spacing;
use super::legends::{Legends, MARGIN};
use crate::draw::{Color, Colouring, Context, MapLayer, Pass, Primitive, Staging, Watermark, theme};
use crate::frame::Scale;
use crate::sim::About;
use glam::{dvec2, dvec3};
use std::collections::BTreeMap;
use std::sync::Arc;

const MOST_ROWS: usize = 12;

pub(super) struct Captions {
    about: Arc<About>,
    colours: Colours,
    text: Color,
    watermark: Option<Watermark>,
}

impl Context for Captions {
    fn draw_ui(&mut self, pass: &mut Pass) {
        if let Some(Watermark { image, placement, scale, opacity }) = &self.watermark {
            let size = dvec2(image.width().into(), image.height().into()) * *scale;
            let corner = (pass.size() - size) * *placement;
            pass.canvas.color(Color::WHITE.with_alpha(*opacity)).image(image, corner, size);
        }
        if pass.display.status {
            self.status(pass);
        }
        if pass.display.grid {
            self.scale(pass);
        }
        if pass.display.legend {
            self.legends(pass);
        }
    }
}

impl Captions {
    pub fn new(about: &Arc<About>, staging: &Staging) -> Self {
        let (text, watermark) = (staging.text_color.unwrap_or(theme::TEXT), staging.watermark.clone());
        Self { about: Arc::clone(about), colours: Colours::default(), text, watermark }
    }

    fn status(&self, pass: &mut Pass) {
        let (frame, decimals) = (pass.frame, if self.about.time_step < 0.0999 { 2 } else { 1 });
        let [finished, stuck] = frame
            .agents
            .iter()
            .fold([0, 0], |[a, b], agent| [a + usize::from(agent.finished), b + usize::from(agent.stuck)]);
        let mut line = format!("step {}  ·  {}", frame.step, crate::frame::counted(frame.agents.len(), "agent"));
        for (count, word) in [(finished, "finished"), (stuck, "stuck")].into_iter().filter(|&(count, _)| count > 0) {
            line += &format!("  ·  {count} {word}");
        }
        pass.canvas
            .color(self.text)
            .text_size(22.0)
            .write_text(&format!("{:.decimals$} s", frame.time), dvec3(MARGIN, 38.0, 0.0));
        pass.canvas.color(self.text.with_alpha(0.7)).text_size(12.0).write_text(&line, dvec3(MARGIN, 56.0, 0.0));
    }

    /// In perspective, it holds at the middle of the view.
    fn scale(&self, pass: &mut Pass) {
        let (scale, spacing) = (pass.view.points_per_metre(pass.view.camera.target), grid_spacing(pass.view));
        let metres = [10.0, 5.0, 2.0, 1.0]
            .into_iter()
            .map(|count| count * spacing)
            .find(|metres| metres * scale <= 140.0)
            .unwrap_or(spacing);
        let (left, right, y) = (MARGIN, MARGIN + (metres * scale).round(), (pass.size().y - MARGIN).round());
        let corners =
            [(left, y - 5.0), (left, y), (right, y), (right, y - 5.0)].map(|(x, y)| dvec3(x + 0.5, y + 0.5, 0.0));
        let canvas = pass.canvas.color(self.text.with_alpha(0.7)).text_size(11.0);
        canvas.begin(Primitive::LineStrip).vertices(corners);
        canvas.write_text(
            &format!("{}  ·  grid {}", length_text(metres), length_text(spacing)),
            dvec3(left, y - 8.0, 0.0),
        );
    }

    fn legends(&mut self, pass: &mut Pass) {
        let (mut legends, colouring) = (Legends::default(), pass.display.colouring);
        if colouring == Colouring::Speed {
            self.colours.update(pass.frame);
            legends.ramp(pass, "Speed, m/s", self.colours.top_speed);
        } else {
            self.categories(pass, colouring, &mut legends);
        }
        if pass.display.map_layers.contains(&MapLayer::Density) {
            let range = |level: usize| match Scale::Walkway.limits().get(level) {
                Some(top) => format!("under {top}"),
                None => "more".into(),
            };
            let rows = theme::SERVICE.into_iter().zip('A'..).enumerate();
            let rows: Vec<_> = rows.map(|(level, (color, letter))| (color, letter.to_string(), range(level))).collect();
            legends.list(pass, "Level, persons/m²", &rows);
        }
        if pass.display.map_layers.contains(&MapLayer::Axis) {
            legends.ramp(pass, "Clearance, m", MapLayer::WIDEST_CLEARANCE as f32);
        }
    }

    fn categories(&self, pass: &mut Pass, colouring: Colouring, legends: &mut Legends) {
        let mut counts = BTreeMap::<u32, usize>::new();
        for agent in &pass.frame.agents {
            *counts.entry(if colouring == Colouring::State { agent.state } else { agent.class }).or_default() += 1;
        }
        let name = |index: u32| match self.about.states.get(index as usize).filter(|_| colouring == Colouring::State) {
            Some(state) => state.name.chars().take(26).collect(),
            None => index.to_string(),
        };
        let row = |(&index, count): (&u32, &usize)| (theme::category(index), name(index), count.to_string());
        let rows: Vec<_> = counts.iter().take(MOST_ROWS).map(row).collect();
        let more =
            if counts.len() > rows.len() { format!(", {} of {}", rows.len(), counts.len()) } else { String::new() };
        legends.list(pass, &format!("{}{more}", if colouring == Colouring::State { "State" } else { "Class" }), &rows);
    }
}

fn length_text(metres: f64) -> String {
    let (value, unit) = if metres >= 1000.0 {
        (metres / 1000.0, "km")
    } else if metres >= 0.999 {
        (metres, "m")
    } else {
        (metres * 100.0, "cm")
    };
    format!("{} {unit}", (value * 1e4).round() / 1e4)
}
