//! What is written over the view: time and population, the legend, the scale and a watermark.

use super::agents::Colours;
use super::ground::grid_spacing;
use crate::draw::{Align, Anchor, Canvas, Color, Colouring, Context, Pass, Primitive, Staging, Watermark, theme};
use crate::sim::About;
use glam::{DVec2, dvec2, dvec3};
use std::collections::BTreeMap;
use std::sync::Arc;

const MARGIN: f64 = 14.0;
const ROW: f64 = 19.0;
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
        match pass.display.colouring {
            _ if !pass.display.legend => {}
            Colouring::Speed => self.ramp(pass),
            colouring => self.categories(pass, colouring),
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

    /// Returns the top left of its first row.
    fn plate(&self, canvas: &mut Canvas, view: DVec2, size: DVec2, title: &str) -> DVec2 {
        let corner = dvec2(view.x - MARGIN - size.x - 20.0, MARGIN);
        canvas.color(theme::PANEL.with_alpha(0.85)).rectangle(
            Primitive::Polygon,
            corner,
            size + dvec2(20.0, ROW + 14.0),
        );
        canvas.color(theme::FAINT_TEXT).text_size(11.0).write_text(title, (corner + dvec2(10.0, 21.0)).extend(0.0));
        corner + dvec2(10.0, ROW + 8.0)
    }

    fn categories(&self, pass: &mut Pass, colouring: Colouring) {
        let mut counts = BTreeMap::<u32, usize>::new();
        for agent in &pass.frame.agents {
            *counts.entry(if colouring == Colouring::State { agent.state } else { agent.class }).or_default() += 1;
        }
        let name = |index: u32| match self.about.states.get(index as usize).filter(|_| colouring == Colouring::State) {
            Some(state) => state.name.chars().take(26).collect(),
            None => index.to_string(),
        };
        let rows: Vec<(u32, String, String)> =
            counts.iter().take(MOST_ROWS).map(|(&index, count)| (index, name(index), count.to_string())).collect();
        let width = 30.0
            + 7.2
                * rows.iter().map(|(_, name, count)| name.chars().count() + count.len()).max().unwrap_or(0).max(5)
                    as f64;
        let more =
            if counts.len() > rows.len() { format!(", {} of {}", rows.len(), counts.len()) } else { String::new() };
        let title = format!("{}{more}", if colouring == Colouring::State { "State" } else { "Class" });
        let corner = self.plate(pass.canvas, pass.view.size, dvec2(width, ROW * rows.len() as f64), &title);
        let middle = |row: usize, x: f64| (corner + dvec2(x, ROW * (row as f64 + 0.5))).extend(0.0);
        for (row, &(index, ..)) in rows.iter().enumerate() {
            pass.canvas.color(theme::category(index)).dot(middle(row, 5.0), 10.0);
        }
        for (row, (_, name, count)) in rows.iter().enumerate() {
            pass.canvas.color(theme::TEXT).text_size(12.0).write_aligned_text(
                name,
                middle(row, 17.0),
                Align::Left,
                Anchor::Middle,
            );
            pass.canvas.color(theme::FAINT_TEXT).write_aligned_text(
                count,
                middle(row, width),
                Align::Right,
                Anchor::Middle,
            );
        }
    }

    fn ramp(&mut self, pass: &mut Pass) {
        self.colours.update(pass.frame);
        let corner = self.plate(pass.canvas, pass.view.size, dvec2(120.0, 30.0), "Speed, m/s");
        let at = |share: f64, y: f64| (corner + dvec2(120.0 * share, y)).extend(0.0);
        let mut bar = pass.canvas.begin(Primitive::QuadStrip);
        for share in (0..=8).map(|step| f64::from(step) / 8.0) {
            bar.color(theme::ramp(share as f32)).vertex(at(share, 2.0)).vertex(at(share, 12.0));
        }
        drop(bar);
        for (share, align) in [(0.0, Align::Left), (0.5, Align::Center), (1.0, Align::Right)] {
            let text = (self.colours.top_speed * share as f32).to_string();
            pass.canvas.color(theme::TEXT).write_aligned_text(&text, at(share, 16.0), align, Anchor::Top);
        }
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
