//! These contexts draw the crowd with its trails, the rings round single agents, and the selected agent's overlays.

use crate::render::Quality;
use crate::viewer::session::{HUGE_CROWD, RunView};
use crate::viewer::timeline::Trails;
use crate::viewer::viewport::{FollowMode, Viewport};
use glam::{DVec3, dvec2};
use throng_core::draw::{
    Align, Anchor, Body, Color, Colouring, Context, Gait, Overlay, Palette, Pass, Person, Primitive, theme,
};
use throng_core::frame::{AgentFrame, AgentId};
use throng_core::sim::SimulationKind;

/// At most this many agents get a ring, since more would hide the crowd.
const MOST_MARKED: usize = 2000;
/// While anyone is selected, the colours of the others fade by this share.
const DIMMING: f32 = 0.33;

pub(super) struct Agents<'a> {
    pub viewport: &'a Viewport,
    pub run: &'a RunView,
    pub number: usize,
    /// Two runs share the view, so an agent's colour shows its run.
    pub is_overlaid: bool,
    pub pixels_per_point: f64,
    pub quality: Quality,
}

pub(in crate::viewer) fn run_color(number: usize) -> Color {
    Palette::Safe.category(1 - number.min(1) as u32)
}

impl Agents<'_> {
    fn color(&self, agent: &AgentFrame) -> Color {
        let display = &self.viewport.display;
        match display.colouring {
            _ if self.is_overlaid => run_color(self.number),
            Colouring::Class if agent.finished => {
                display.palette.category(agent.class).mix(display.theme.paint(theme::BACKGROUND), 0.45)
            }
            Colouring::Class => display.palette.category(agent.class),
            Colouring::State => self.run.info.state_color(display.palette, agent.state),
            Colouring::Speed => theme::ramp(agent.velocity.length() / self.viewport.top_speed),
        }
    }

    fn hovered(&self) -> Option<&AgentFrame> {
        self.viewport.hovered.filter(|&(run, _)| run == self.number).and_then(|(_, id)| self.run.shown.agent(id))
    }

    fn is_selected(&self, id: AgentId) -> bool {
        self.viewport.selected == Some(id) || self.viewport.also_selected.contains(&id)
    }

    fn bodies(&self, pass: &mut Pass) {
        let viewport = self.viewport;
        let frame = &*self.run.shown;
        let hovered = self.hovered().map(|agent| agent.id);
        let mut selection = viewport.selected.iter().chain(&viewport.also_selected);
        let dims = viewport.seen_through.is_none() && selection.any(|&id| frame.agent(id).is_some());
        let color = |agent: &AgentFrame| {
            let color = self.color(agent);
            if hovered == Some(agent.id) { color.mix(pass.display.theme.paint(theme::SELECTED), 0.3) } else { color }
        };
        // In first person, a neighbour who touches the camera would fill the picture.
        let own = viewport.seen_through.and_then(|id| frame.agent(id));
        let separation = viewport.separation();
        let is_chasing = viewport.following == Some(FollowMode::Chase) && self.run.info.is_crowd();
        let camera = pass.view.camera;
        // A chasing camera's near plane would slice anyone who reached it.
        let is_at_lens = |agent: &AgentFrame| {
            let head = agent.position.with_z(separation.shown_height(agent.position.z) + Body::height_of(agent));
            camera
                .clip
                .is_some_and(|[near, _]| (camera.eye() - head).dot(camera.axes()[2]) < near + 2.0 * agent.radius())
        };
        let is_clear = |agent: &&AgentFrame| {
            own.is_none_or(|own| own.position.distance(agent.position) > 2.0 * own.radius())
                && !(is_chasing && is_at_lens(agent))
        };
        let visible = viewport.visible(frame).filter(is_clear);
        if !self.run.info.is_crowd() {
            let colored: Vec<_> = visible.map(|agent| (agent, color(agent))).collect();
            return super::flyers::draw(
                &colored,
                frame.time,
                &self.run.info,
                self.quality == Quality::Low,
                pass.canvas,
            );
        }
        let is_upright = !pass.view.camera.is_plan_view();
        let person = |agent: &AgentFrame| {
            let position = agent.position.with_z(separation.shown_height(agent.position.z));
            let is_near = is_upright && Body::height_of(agent) * pass.view.points_per_metre(position) > 8.0;
            let is_selected = dims && self.is_selected(agent.id);
            Person {
                body: Body {
                    position,
                    facing: agent.facing,
                    semi_axes: agent.semi_axes,
                    color: color(agent),
                    stride: 0.0,
                },
                seed: agent.id.0,
                gait: match self.run.info.wheelchairs.contains(&agent.population) {
                    false if is_near => self.run.snapshot.gaits.gait(agent, frame.time),
                    is_seated => Gait { is_seated, ..Gait::default() },
                },
                dimming: if dims && !is_selected && hovered != Some(agent.id) { DIMMING } else { 0.0 },
                is_outlined: is_selected,
            }
        };
        if frame.agents.len() > HUGE_CROWD {
            pass.canvas
                .people(super::thinning::thinned(visible, pass.view, self.pixels_per_point).into_iter().map(person));
        } else {
            pass.canvas.people(visible.map(person));
        }
    }

    fn rings(&self, pass: &mut Pass) {
        let frame = &*self.run.shown;
        let ring = |pass: &mut Pass, agent: &AgentFrame, color| {
            let share = if self.run.info.simulation_kind == SimulationKind::Flock { 2.5 } else { 1.5 };
            let radius = (agent.radius() * share).max(7.0 / pass.view.points_per_metre(agent.position));
            pass.canvas.depth_mask(false).line_width(1.5).color(color).circle(agent.position + DVec3::Z * 0.03, radius);
        };
        for agent in self.run.snapshot.stuck.iter().take(MOST_MARKED).filter_map(|stuck| frame.agent(stuck.id)) {
            ring(pass, agent, theme::WARNING);
        }
        // A person who is large enough to have an outline needs a ring only on the ground.
        let is_outlined = |pass: &Pass, agent: &AgentFrame| {
            !pass.view.camera.is_plan_view()
                && Body::height_of(agent) * pass.view.points_per_metre(agent.position) > 26.0
        };
        let selection =
            self.viewport.selected.iter().chain(&self.viewport.also_selected).filter_map(|&id| frame.agent(id));
        for agent in self.hovered().into_iter().chain(selection).take(MOST_MARKED) {
            let is_outlined = is_outlined(pass, agent);
            // Roads, grass and water are darker than white in both themes.
            pass.canvas.depth_test(is_outlined).exact(!self.run.info.is_crowd());
            ring(pass, agent, theme::SELECTED);
        }
    }

    fn trails(&self, pass: &mut Pass) {
        let mut canvas = pass.canvas.push();
        let now = self.run.shown.time;
        canvas.exact(true).depth_mask(false).line_width(1.6);
        let walkers = self.run.snapshot.trails.people().filter_map(|id| self.run.shown.agent(id));
        for agent in walkers.filter(self.viewport.shows()) {
            let mut line = canvas.begin(Primitive::LineStrip);
            let color = self.color(agent);
            let mut last = (now, agent.position);
            for (time, place) in [last].into_iter().chain(self.run.snapshot.trails.of(agent.id).filter(|it| it.0 < now))
            {
                // Nobody walked so far.
                if place.distance(last.1) > (last.0 - time) * agent.velocity().length().max(3.0) * 3.0 {
                    break;
                }
                let alpha = 0.8 * (1.0 - (now - time) / (Trails::SECONDS - Trails::PERIOD)).max(0.0);
                line.color(color.with_alpha(alpha as f32)).vertex(place + DVec3::Z * 0.04);
                last = (time, place);
            }
        }
    }
}

impl Context for Agents<'_> {
    fn draw_3d(&mut self, pass: &mut Pass) {
        if pass.display.trails {
            self.trails(pass);
        }
        if self.viewport.appearance.shows_people {
            self.bodies(pass);
            self.rings(pass);
        }
    }

    fn draw_ui(&mut self, pass: &mut Pass) {
        let Some(agent) = self.hovered() else { return };
        let foot = agent.position.with_z(self.viewport.separation().shown_height(agent.position.z));
        let Some(head) = pass.view.to_screen(foot + DVec3::Z * Body::height_of(agent)) else { return };
        let above = head - dvec2(0.0, 18.0 + agent.radius() * pass.view.points_per_metre(foot));
        let text = format!("Agent {}{}", agent.id, if agent.stuck { ", stuck" } else { "" });
        let size = dvec2(7.0 * text.len() as f64 + 12.0, 20.0);
        pass.canvas.color(theme::PANEL.with_alpha(0.86)).rectangle(Primitive::Polygon, above - size / 2.0, size);
        pass.canvas.color(theme::TEXT).write_aligned_text(&text, above.extend(0.0), Align::Center, Anchor::Middle);
    }
}

/// `Overlays` shows what the simulation drew to explain the selected agent.
pub(super) struct Overlays<'a>(pub &'a RunView);

impl Context for Overlays<'_> {
    fn draw_3d(&mut self, pass: &mut Pass) {
        let RunView { snapshot, shown, .. } = self.0;
        let Some(inspection) = snapshot.inspection.as_ref().filter(|it| Some(it.id) == pass.selected) else { return };
        // From where it was inspected to where it is shown.
        let lag = shown
            .agent(inspection.id)
            .zip(snapshot.frame.agent(inspection.id))
            .map_or(DVec3::ZERO, |(a, b)| a.position - b.position);
        for (overlay, list) in inspection.overlays.iter().filter(|(overlay, _)| pass.display.overlays.contains(overlay))
        {
            let fixed = matches!(overlay, Overlay::Network | Overlay::NetworkDetail | Overlay::Goal | Overlay::Path);
            pass.canvas.push().translate(if fixed { DVec3::ZERO } else { lag }).retained(list);
        }
    }
}
