//! The crowd, the marks on single agents, and the legend of their colours.

use crate::draw::{Align, Anchor, Body, Color, Colouring, Context, Pass, theme};
use crate::frame::{AgentFrame, Frame};
use glam::{DVec3, dvec3};

/// More marks than this would hide the crowd.
const MOST_MARKED: usize = 2000;

#[derive(Default)]
pub(super) struct Agents {
    colours: Colours,
}

/// The speed at the top of the colour ramp. It only rises, so that colours keep their meaning.
#[derive(Default)]
pub(super) struct Colours {
    pub top_speed: f32,
}

impl Colours {
    pub fn update(&mut self, frame: &Frame) {
        let wanted = frame.agents.iter().map(|agent| agent.preferred.length_squared()).fold(0.25, f32::max).sqrt();
        self.top_speed = self.top_speed.max((wanted * 2.0).ceil() / 2.0);
    }

    fn of(&self, agent: &AgentFrame, colouring: Colouring) -> Color {
        match colouring {
            Colouring::Class if agent.finished => theme::category(agent.class).mix(theme::BACKGROUND, 0.45),
            Colouring::Class => theme::category(agent.class),
            Colouring::State => theme::category(agent.state),
            Colouring::Speed => theme::ramp(agent.velocity.length() / self.top_speed),
        }
    }
}

impl Context for Agents {
    fn draw_3d(&mut self, pass: &mut Pass) {
        let (frame, colouring, selected, hovered) = (pass.frame, pass.display.colouring, pass.selected, pass.hovered);
        if colouring == Colouring::Speed {
            self.colours.update(frame);
        }
        let body = |agent: &AgentFrame| {
            let lightened = if selected == Some(agent.id) {
                0.9
            } else if hovered == Some(agent.id) {
                0.45
            } else {
                0.0
            };
            let color = self.colours.of(agent, colouring);
            let color = if lightened > 0.0 { color.mix(theme::SELECTED, lightened) } else { color };
            Body { position: agent.position, facing: agent.facing, semi_axes: agent.semi_axes, color }
        };
        pass.canvas.instances(frame.agents.iter().map(body));

        let ring = |pass: &mut Pass, agent: &AgentFrame, color| {
            let radius = (agent.radius() * 1.5).max(7.0 / pass.view.points_per_metre(agent.position));
            pass.canvas.depth_mask(false).line_width(1.5).color(color).circle(agent.position + DVec3::Z * 0.03, radius);
        };
        frame
            .agents
            .iter()
            .filter(|agent| agent.stuck)
            .take(MOST_MARKED)
            .for_each(|agent| ring(pass, agent, theme::WARNING));
        pass.canvas.depth_test(false);
        [hovered, selected]
            .into_iter()
            .filter_map(|id| frame.agent(id?))
            .for_each(|agent| ring(pass, agent, theme::SELECTED));
    }

    fn draw_ui(&mut self, pass: &mut Pass) {
        let Some(agent) = pass.hovered.and_then(|id| pass.frame.agent(id)) else { return };
        let Some(head) = pass.view.to_screen(agent.position + DVec3::Z * f64::from(Body::height(agent.semi_axes)))
        else {
            return;
        };
        let above =
            head.extend(0.0) - dvec3(0.0, 8.0 + agent.radius() * pass.view.points_per_metre(agent.position), 0.0);
        let text = format!("Agent {}{}", agent.id, if agent.stuck { ", stuck" } else { "" });
        pass.canvas.color(theme::TEXT).write_aligned_text(&text, above, Align::Center, Anchor::Bottom);
    }
}
