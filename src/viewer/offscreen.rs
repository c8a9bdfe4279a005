//! Pictures without a display, through the same path as the window's.

use super::app::App;
use super::compositor::Compositor;
use super::recent::Recent;
use super::session::Start;
use crate::draw::{Camera, Colouring, MapLayer};
use crate::frame::AgentId;
use crate::measure::Survey;
use crate::project::{Project, Registry};
use crate::render::{Headless, Target};
use image::RgbaImage;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Viewpoint {
    Top,
    Oblique,
    /// Close to the selected agent.
    Follow,
    /// One of the view file's cameras.
    Numbered(usize),
}

pub(crate) struct Framing {
    pub size: [u32; 2],
    pub panels: bool,
    pub selected: Option<AgentId>,
    pub viewpoint: Option<Viewpoint>,
    pub colouring: Option<Colouring>,
    pub map_layers: BTreeSet<MapLayer>,
}

/// The project as it stands.
pub(crate) fn photograph(
    headless: &Headless,
    registry: &Registry,
    (project, survey): (Project, Option<Survey>),
    framing: &Framing,
) -> Result<RgbaImage, String> {
    let mut app = App::new(&egui::Context::default(), registry, Recent::default());
    app.present(
        project,
        Start { survey, selected: framing.selected, map_layers: framing.map_layers.clone(), ..Start::default() },
    );
    (app.panels, app.dialogs.bare) = (framing.panels, !framing.panels);
    let mut studio = Studio::new(headless)?;
    // Panels take a few passes to find their sizes, and the camera needs the view's.
    (0..3).try_for_each(|_| studio.expose(&mut app, framing.size, false))?;
    if let Some(session) = &mut app.session {
        let stage = &mut session.stage;
        stage.display.colouring = framing.colouring.unwrap_or(stage.display.colouring);
        stage.unframed = framing.viewpoint.is_none() && stage.staging.cameras.is_empty();
        match framing.viewpoint {
            Some(Viewpoint::Top) => stage.look_from(Camera::from_above()),
            Some(Viewpoint::Oblique) => stage.look_from(Camera::oblique()),
            Some(Viewpoint::Follow) => framing
                .selected
                .and_then(|id| session.shown.agent(id))
                .into_iter()
                .for_each(|agent| stage.close_in_on(agent)),
            Some(Viewpoint::Numbered(number)) => {
                let cameras = &stage.staging.cameras;
                stage.camera = cameras
                    .get(number - 1)
                    .ok_or(format!("there is no camera {number}: the view has {}", cameras.len()))?
                    .camera;
            }
            None => {}
        }
    }
    studio.expose(&mut app, framing.size, true)?;
    Ok(studio.target.read())
}

pub(super) struct Studio {
    pub compositor: Compositor,
    pub target: Target,
}

impl Studio {
    pub fn new(headless: &Headless) -> Result<Self, String> {
        Ok(Self { compositor: Compositor::new(&headless.gl)?, target: Target::new(&headless.gl)? })
    }

    fn expose(&mut self, app: &mut App, size: [u32; 2], with_pictures: bool) -> Result<(), String> {
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(size[0] as f32, size[1] as f32));
        // A second between passes lets every animation finish.
        let input = egui::RawInput {
            screen_rect: Some(screen),
            time: Some(app.context.cumulative_pass_nr() as f64),
            ..Default::default()
        };
        let mut output = app.context.clone().run_ui(input, |ui| app.ui(ui));
        if !with_pictures {
            app.pictures.clear();
            output.shapes.clear();
        }
        self.compositor.paint(app, output, if with_pictures { size } else { [1, 1] }, Some(&mut self.target))
    }
}
