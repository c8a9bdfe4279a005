//! What each command does.

use super::app::{App, Capture, Film};
use super::keymap::Action;
use super::session::Session;
use crate::draw::{Camera, Colouring, Display};
use glam::DVec3;
use std::io::Write;

pub(super) const SPEEDS: [f64; 10] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0, f64::INFINITY];

impl App {
    pub fn act(&mut self, action: Action) {
        self.context.request_repaint();
        match action {
            Action::Browse => self.browse(),
            Action::TypePath => self.dialogs.path = true,
            Action::Gallery => self.in_gallery = !self.in_gallery || self.session.is_none(),
            Action::Quit => self.quitting = true,
            Action::Timings => self.timings ^= true,
            Action::Panels => self.panels ^= true,
            Action::Help => self.dialogs.help ^= true,
            Action::Problems => self.dialogs.problems ^= true,
            _ if !self.allows(action) => {}
            Action::Reload => self
                .session
                .as_ref()
                .map(|session| session.request.clone())
                .into_iter()
                .for_each(|request| self.open(request)),
            Action::Plots => self.plots ^= true,
            Action::Find => (self.dialogs.focus_find, self.panels) = (true, true),
            Action::Screenshot | Action::WindowScreenshot => {
                let name = self.session.as_ref().map_or("throng", |session| &session.name);
                let path = self.free_path(&mut 0, |number| format!("{name}-{number:03}.png"));
                self.captures.push(Capture { path, whole_window: action == Action::WindowScreenshot });
            }
            Action::Film => {
                self.film = self.film.is_none().then(Film::default);
                self.session.iter_mut().for_each(|session| session.set_lockstep(self.film.is_some()));
                let folder = std::path::absolute(self.free_path(&mut 0, |number| format!("img{number:06}.png")))
                    .unwrap_or_default();
                self.notify(
                    if self.film.is_some() {
                        format!("Saving every frame, from {}", folder.display())
                    } else {
                        "No longer saving frames".into()
                    },
                    false,
                );
            }
            Action::SaveStrokes => self.save_strokes(),
            Action::PrintCamera => {
                let Some(stage) = self.session.as_ref().map(|session| &session.stage) else { return };
                let tag = camera_tag(&stage.camera);
                let _ = writeln!(
                    std::io::stdout(),
                    "<View width=\"{:.0}\" height=\"{:.0}\" z_up=\"1\">{tag}</View>",
                    stage.size.x,
                    stage.size.y
                );
                self.context.copy_text(tag);
                self.notify("Copied the camera".into(), false);
            }
            _ => self.session.iter_mut().for_each(|session| session.act(action)),
        }
    }

    pub fn allows(&self, action: Action) -> bool {
        use Action::*;
        let session = self.session.as_ref().filter(|_| !self.in_gallery);
        match action {
            Browse | TypePath | Gallery | Quit | Timings | Panels | Help | Problems => true,
            Follow | Deselect | Neighbour(_) => session.is_some_and(|session| session.stage.selected.is_some()),
            MapLayer(layer) => session.is_some_and(|session| session.about.map_layers.contains(&layer)),
            Tool(super::tools::Tool::Stroke) => self.allows(MapLayer(crate::draw::MapLayer::Field)),
            Plots => session.is_some_and(|session| session.moment.measured.is_some()),
            UndoStroke | SaveStrokes => session.is_some_and(|session| !session.sketch.is_empty()),
            _ => session.is_some(),
        }
    }

    /// For a command that is a switch, its position.
    pub fn is_on(&mut self, action: Action) -> Option<bool> {
        let stage = &mut self.session.as_mut()?.stage;
        match action {
            Action::Timings => Some(self.timings),
            Action::Plots => Some(self.plots),
            Action::Panels => Some(self.panels),
            Action::Film => Some(self.film.is_some()),
            Action::Follow => Some(stage.following),
            Action::Orthographic(on) => Some(stage.camera.ortho_scale.is_some() == on),
            Action::Overlay(overlay) => Some(stage.display.overlays.contains(&overlay)),
            Action::MapLayer(layer) => Some(stage.display.map_layers.contains(&layer)),
            Action::Tool(tool) => Some(stage.tool == Some(tool)),
            _ => switch(&mut stage.display, action).copied(),
        }
    }
}

fn switch(display: &mut Display, action: Action) -> Option<&mut bool> {
    match action {
        Action::Grid => Some(&mut display.grid),
        Action::Goals => Some(&mut display.goals),
        Action::Axes => Some(&mut display.axes),
        Action::Legend => Some(&mut display.legend),
        Action::Status => Some(&mut display.status),
        _ => None,
    }
}

impl Session {
    fn act(&mut self, action: Action) {
        let (stage, gear) = (&mut self.stage, SPEEDS.partition_point(|&speed| speed < self.speed));
        match action {
            Action::Play => self.play(!self.playing),
            Action::Step if self.playing => self.play(false),
            Action::Step => self.step(),
            Action::Restart => self.restart(),
            Action::Faster => self.set_speed(SPEEDS[(gear + 1).min(SPEEDS.len() - 1)]),
            Action::Slower => self.set_speed(SPEEDS[gear.saturating_sub(1)]),
            Action::FrameScene => stage.frame_scene(),
            Action::TopView | Action::ObliqueView => {
                let standard = if action == Action::TopView { Camera::from_above() } else { Camera::oblique() };
                (stage.camera.heading, stage.camera.tilt) = (standard.heading, standard.tilt);
                stage.camera.set_orthographic(standard.ortho_scale.is_some(), stage.size);
            }
            Action::Orthographic(on) => stage.camera.set_orthographic(on, stage.size),
            Action::LookAlong(axis, reversed) => {
                let Camera { heading, tilt, .. } =
                    Camera::looking(DVec3::ZERO, if reversed { -DVec3::AXES[axis] } else { DVec3::AXES[axis] });
                stage.camera = Camera { heading, tilt, clip: None, ..stage.camera };
            }
            Action::Camera(index) => stage
                .staging
                .cameras
                .get(index)
                .into_iter()
                .for_each(|named| (stage.camera, stage.following) = (named.camera, false)),
            Action::Colour(colouring) => stage.display.colouring = colouring,
            Action::NextColouring => {
                stage.display.colouring =
                    [Colouring::State, Colouring::Speed, Colouring::Class][stage.display.colouring as usize]
            }
            Action::Follow => {
                stage.following ^= true;
                if let Some(agent) = stage.selected.and_then(|id| self.shown.agent(id)).filter(|_| stage.following) {
                    stage.close_in_on(agent);
                }
            }
            Action::Deselect => self.select(None),
            Action::Overlay(overlay) => {
                _ = stage.display.overlays.remove(&overlay) || stage.display.overlays.insert(overlay)
            }
            Action::MapLayer(layer) => {
                let layers = &stage.display.map_layers ^ &[layer].into();
                self.show_map_layers(layers);
            }
            Action::Tool(tool) => stage.tool = Some(tool).filter(|_| stage.tool != Some(tool)),
            Action::UndoStroke => self.edit_sketch(|sketch| _ = sketch.pop()),
            Action::Neighbour(change) => self.pick_neighbour(change),
            _ => switch(&mut stage.display, action).into_iter().for_each(|on| *on ^= true),
        }
    }
}

fn camera_tag(camera: &Camera) -> String {
    let (eye, target) = (camera.eye(), camera.target);
    let lens = camera
        .ortho_scale
        .map_or(format!("fov=\"{}\"", camera.fov), |scale| format!("fov=\"0\" orthoScale=\"{scale:.4}\""));
    let point =
        |at: DVec3, role: &str| format!("x{role}=\"{:.3}\" y{role}=\"{:.3}\" z{role}=\"{:.3}\"", at.x, at.y, at.z);
    format!("<Camera {} {} {lens}/>", point(eye, "pos"), point(target, "tgt"))
}
