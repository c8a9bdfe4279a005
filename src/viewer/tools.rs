//! Changing a running scene with the pointer: dropping obstacles, and sketching strokes.

use super::app::App;
use super::session::Session;
use crate::draw::{Canvas, DrawList, theme};
use crate::frame::Command;
use crate::geom::{Bounds, Shape};
use crate::project::Request;
use glam::{DVec2, DVec3};

/// The side of the box that a click drops, and the least that a drag gives, in metres.
const CLICKED_SIDE: f64 = 1.0;
const LEAST_SIDE: f64 = 0.2;
/// A stroke gains a point after this many screen points.
const STROKE_SPACING: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Obstacle,
    Stroke,
}

/// What the pointer has just done.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    Drag,
    Release,
    Click,
    RightClick,
}

fn spanned(trace: &[DVec3]) -> Bounds {
    let area = Bounds::of(trace.first().into_iter().chain(trace.last()).map(|point| point.truncate()));
    area.union(Bounds::at(area.centre()).grown(LEAST_SIDE / 2.0))
}

impl Tool {
    pub fn advice(self) -> &'static str {
        match self {
            Self::Obstacle => "Click or drag to drop an obstacle  ·  right click lifts one  ·  Esc ends",
            Self::Stroke => "Drag the way that they should go  ·  Ctrl+Z takes back  ·  Ctrl+S saves  ·  Esc ends",
        }
    }

    pub fn preview(self, trace: &[DVec3]) -> DrawList {
        let mut canvas = Canvas::without_depth(trace.first().copied().unwrap_or_default());
        match (self, spanned(trace)) {
            _ if trace.is_empty() => {}
            (Self::Obstacle, area) => canvas.region(Shape::aligned_box(area.min, area.max), trace[0].z, theme::WARNING),
            (Self::Stroke, _) => canvas.stroke(trace),
        }
        canvas.finish()
    }
}

impl Session {
    /// `pointer` is in screen points.
    pub fn use_tool(&mut self, tool: Tool, gesture: Gesture, pointer: DVec2) {
        let view = self.stage.camera.projection(self.stage.size);
        let ((eye, ray), [low, high]) = (view.ray(pointer), self.about.heights);
        let level = if high - low < 0.5 || tool == Tool::Stroke { low } else { view.camera.target.z };
        let reach = (level - eye.z) / ray.z;
        // Near the horizon a point of the screen is very far away.
        let area = self.about.bounds.grown(self.about.bounds.size().max_element().max(10.0));
        let is_seen = reach > 0.0 || self.stage.camera.ortho_scale.is_some();
        let point = Some(eye + ray * reach).filter(|point| is_seen && area.contains(point.truncate()));
        let trace = &mut self.stage.trace;
        let is_new = |point: &DVec3| {
            let far = |last: &DVec3| last.distance(*point) * view.points_per_metre(*point) >= STROKE_SPACING;
            trace
                .last()
                .is_none_or(|last| far(last) || (last != point && (tool, gesture) != (Tool::Stroke, Gesture::Drag)))
        };
        trace.extend(point.filter(is_new));
        if gesture == Gesture::Drag {
            return;
        }
        let (trace, clicked) = (std::mem::take(trace), point.map(DVec3::truncate));
        match (tool, gesture, clicked) {
            (Tool::Obstacle, Gesture::Release, _) if !trace.is_empty() => {
                self.apply(Command::DropObstacle(spanned(&trace)))
            }
            (Tool::Obstacle, Gesture::Click, Some(at)) => {
                self.apply(Command::DropObstacle(Bounds::at(at).grown(CLICKED_SIDE / 2.0)))
            }
            (Tool::Obstacle, Gesture::RightClick, Some(at)) => self.apply(Command::LiftObstacle(at)),
            (Tool::Stroke, Gesture::Release, _) if trace.len() > 1 => {
                // To the centimetre, as it would be saved.
                let points = trace.iter().map(|point| (point.truncate() * 100.0).round() / 100.0);
                self.edit_sketch(|sketch| sketch.push(points.collect()));
            }
            _ => {}
        }
    }
}

impl App {
    /// A bundled scene is saved as a new file. The scene is then opened again, with the strokes as its own.
    pub fn save_strokes(&mut self) {
        let Some(session) = &self.session else { return };
        let copy = self.free_path(&mut 0, |number| format!("{}-{number}.xml", session.name));
        match session.scene_file.add_strokes(&session.sketch, &copy) {
            Ok(path) => {
                let request = session.request.clone();
                self.session.iter_mut().for_each(|session| session.sketch.clear());
                self.notify(
                    format!(
                        "Saved the strokes into {}",
                        std::path::absolute(&path).as_ref().unwrap_or(&path).display()
                    ),
                    false,
                );
                self.open(if path == copy { Request { file: Some(path), ..request } } else { request });
            }
            Err(message) => self.notify(message, true),
        }
    }
}
