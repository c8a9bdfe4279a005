//! The view of a scene: its camera, its layers, and what is selected in it.

use super::layers;
use super::runner::Moment;
use super::tools::Tool;
use crate::draw::{
    Body, Camera, Canvas, Colouring, Context, Display, Input, InputEvent, Pass, Selection, Staging, theme,
};
use crate::frame::{AgentFrame, AgentId, Frame};
use crate::geom::Bounds;
use crate::project::Registry;
use crate::render::Picture;
use crate::sim::{About, Scenery};
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// An agent can be picked within this many screen points, however small it is drawn.
const PICK_RADIUS: f64 = 6.0;

pub(super) struct Stage {
    pub camera: Camera,
    /// In screen points.
    pub size: DVec2,
    pub display: Display,
    pub staging: Staging,
    pub selected: Option<AgentId>,
    pub hovered: Option<AgentId>,
    pub following: bool,
    /// What the pointer does in place of selecting and panning, and the places that it has been dragged over.
    pub tool: Option<Tool>,
    pub trace: Vec<DVec3>,
    /// The camera is to frame the scene, once the view's size is known.
    pub unframed: bool,
    about: Arc<About>,
    contexts: Vec<Box<dyn Context>>,
}

impl Stage {
    pub fn new(about: &Arc<About>, scenery: Scenery, staging: Staging, first: &Frame, registry: &Registry) -> Self {
        let one_class = first.agents.iter().all(|agent| agent.class == first.agents[0].class);
        let colouring = if one_class && about.states.len() > 1 { Colouring::State } else { Colouring::Class };
        let colouring = if about.coloured_by_speed { Colouring::Speed } else { colouring };
        let standard = if about.heights[1] - about.heights[0] > 0.5 { Camera::oblique() } else { Camera::from_above() };
        Self {
            camera: staging.cameras.first().map_or(standard, |named| named.camera),
            size: DVec2::new(800.0, 600.0),
            display: Display { colouring, ..Display::default() },
            selected: None,
            hovered: None,
            following: false,
            tool: None,
            trace: Vec::new(),
            unframed: staging.cameras.is_empty(),
            about: Arc::clone(about),
            contexts: layers::built_in(about, scenery, &staging).into_iter().chain(registry.contexts()).collect(),
            staging,
        }
    }

    pub fn select(&mut self, agent: Option<AgentId>) {
        if std::mem::replace(&mut self.selected, agent) != agent {
            self.following &= agent.is_some();
            self.contexts.iter_mut().for_each(|context| context.selection_changed(&Selection { agent }));
        }
    }

    /// Offers an event to the contexts, the topmost first.
    pub fn offer(&mut self, event: InputEvent) -> Input {
        let mut input = Input { event, consumed: false, commands: Vec::new() };
        for context in self.contexts.iter_mut().rev() {
            if !input.consumed {
                context.handle_input(&mut input);
            }
        }
        input
    }

    /// Shows the whole scene from the present direction.
    pub fn frame_scene(&mut self) {
        self.camera.frame(self.about.bounds, self.about.heights, self.size);
        (self.following, self.unframed) = (false, false);
    }

    pub fn look_from(&mut self, camera: Camera) {
        self.camera = camera;
        self.frame_scene();
    }

    /// Moves in until the agent's surroundings can be made out.
    pub fn close_in_on(&mut self, agent: &AgentFrame) {
        let (mut near, height) = (self.camera, agent.position.z);
        near.frame(Bounds::at(agent.position.truncate()).grown(agent.radius() * 20.0), [height; 2], self.size);
        self.camera = Camera { distance: near.distance.min(self.camera.distance), ..near };
    }

    /// The agent under a point of the screen: the nearest that the ray hits, or else the one that it misses least.
    pub fn pick(&self, frame: &Frame, at: DVec2) -> Option<AgentId> {
        let view = self.camera.projection(self.size);
        let (eye, ray) = view.ray(at);
        let rate = |agent: &AgentFrame| {
            // The point of the body's axis that the ray passes nearest.
            let (foot, level) = (agent.position - eye, ray.truncate());
            let passes_at = if level.length_squared() > 1e-9 {
                foot.truncate().dot(level) / level.length_squared() * ray.z
            } else {
                f64::MAX
            };
            let height = f64::from(Body::height(agent.semi_axes));
            let nearest = foot + DVec3::Z * (passes_at - foot.z).min(height - agent.radius() * level.length()).max(0.0);
            let (depth, scale) = (nearest.dot(ray), view.points_per_metre(agent.position));
            let miss = (nearest - ray * depth).length();
            let in_front = depth > 0.0 || self.camera.ortho_scale.is_some();
            let rating = if miss <= agent.radius() { (false, depth) } else { (true, miss * scale) };
            (in_front && miss <= agent.radius().max(PICK_RADIUS / scale)).then_some((rating, agent.id))
        };
        frame
            .agents
            .iter()
            .filter_map(rate)
            .min_by(|a, b| a.0.0.cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)))
            .map(|(_, id)| id)
    }

    pub fn picture(&mut self, frame: &Frame, moment: &Moment, pixels_per_point: f64) -> Picture {
        if self.unframed {
            self.frame_scene();
        }
        let position = |frame: &Frame| Some(frame.agent(self.selected?)?.position);
        if let Some(position) = position(frame).filter(|_| self.following) {
            (self.camera.target, self.camera.clip) = (position, None);
        }
        let lag = position(frame).zip(position(&moment.frame)).map_or(DVec3::ZERO, |(shown, actual)| shown - actual);
        let (view, inspection) =
            (self.camera.projection(self.size), moment.inspection.as_ref().filter(|it| Some(it.id) == self.selected));
        let (display, selected, hovered, props) = (&self.display, self.selected, self.hovered, &moment.props);
        let mut record = |new_canvas: &dyn Fn() -> Canvas, draw: fn(&mut dyn Context, &mut Pass)| {
            let each = |context: &mut Box<dyn Context>| {
                let mut canvas = new_canvas();
                draw(
                    &mut **context,
                    &mut Pass {
                        canvas: &mut canvas,
                        frame,
                        view: &view,
                        display,
                        selected,
                        hovered,
                        inspection,
                        props,
                        lag,
                    },
                );
                canvas.finish()
            };
            self.contexts.iter_mut().map(each).collect()
        };
        let mut world: Vec<_> = record(&|| Canvas::new(view.camera.target), |context, pass| context.draw_3d(pass));
        let in_front = record(&|| Canvas::without_depth(DVec3::ZERO), |context, pass| context.draw_ui(pass));
        world.extend(self.tool.map(|tool| tool.preview(&self.trace)));
        let mut backdrop = Canvas::without_depth(DVec3::ZERO);
        self.staging.backdrop.iter().for_each(|image| backdrop.image(image, DVec2::ZERO, self.size));
        let Staging { lights, font, .. } = self.staging.clone();
        Picture {
            view,
            pixels_per_point,
            background: theme::BACKGROUND,
            lights,
            font,
            behind: vec![backdrop.finish()],
            world,
            in_front,
        }
    }
}
