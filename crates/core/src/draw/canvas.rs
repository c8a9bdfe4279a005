//! A canvas holds the drawing state, and a scope guard restores that state when it is dropped.

use super::list::{Content, DrawList, Flyer, Instance, Pipeline, Role, Vertex};
use super::{Bitmap, Body, Color, Gait, Person};
use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// A blend mode says how a new colour combines with what is already drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// The new colour replaces the old one, whatever its alpha.
    Off,
    /// The new colour covers the old one in proportion to its alpha.
    Alpha,
    /// The new colour is added to the old one in proportion to its alpha.
    Additive,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    pub color: Color,
    pub point_size: f32,
    pub line_width: f32,
    pub text_size: f32,
    pub lighting: bool,
    pub exact: bool,
    pub transform: DAffine3,
    pub pipeline: Pipeline,
}

/// A canvas is a safe version of OpenGL's immediate mode.
///
/// Positions are metres in the world, or points from the top left corner on the screen. A canvas starts white and
/// unlit, with alpha blending; in the world, it tests and writes depth. Choose colours for a dark ground: the light
/// theme reverses their lightness.
#[derive(Debug)]
pub struct Canvas {
    pub(super) list: DrawList,
    pub(super) state: State,
    /// These vertices belong to the primitive that is being built.
    pub(super) pending: Vec<(Vec3, Color)>,
}

impl Canvas {
    /// Creates a canvas for drawing in the world. `origin` should be near what will be drawn.
    #[doc(hidden)]
    pub fn new(origin: DVec3) -> Self {
        let state = State {
            color: Color::WHITE,
            point_size: 1.0,
            line_width: 1.0,
            text_size: 13.0,
            lighting: false,
            exact: false,
            transform: DAffine3::IDENTITY,
            pipeline: Pipeline { blend: Blend::Alpha, depth_test: true, depth_mask: true },
        };
        Self { list: DrawList { origin, ..DrawList::default() }, state, pending: Vec::new() }
    }

    /// Creates a canvas with no depth test, for the screen or for marks in the world that nothing may hide.
    #[doc(hidden)]
    pub fn without_depth(origin: DVec3) -> Self {
        let mut canvas = Self::new(origin);
        canvas.depth_test(false).depth_mask(false);
        canvas
    }

    #[doc(hidden)]
    pub fn finish(self) -> DrawList {
        self.list
    }

    /// Saves the whole state, until the returned guard is dropped. Draw through the guard.
    pub fn push(&mut self) -> Scope<'_> {
        Scope { saved: self.state, canvas: self }
    }

    /// Sets the colour of what follows.
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.state.color = color;
        self
    }

    /// Sets the diameter of points, in screen points.
    pub fn point_size(&mut self, size: f32) -> &mut Self {
        self.state.point_size = size;
        self
    }

    /// Sets the width of lines, in screen points.
    pub fn line_width(&mut self, width: f32) -> &mut Self {
        self.state.line_width = width;
        self
    }

    /// Sets the height of text, in screen points.
    pub fn text_size(&mut self, size: f32) -> &mut Self {
        self.state.text_size = size;
        self
    }

    /// Sets how what follows combines with what is there.
    pub fn blend(&mut self, blend: Blend) -> &mut Self {
        self.state.pipeline.blend = blend;
        self
    }

    /// Sets whether nearer things hide what follows.
    pub fn depth_test(&mut self, on: bool) -> &mut Self {
        self.state.pipeline.depth_test = on;
        self
    }

    /// Sets whether what follows can hide things drawn later.
    pub fn depth_mask(&mut self, on: bool) -> &mut Self {
        self.state.pipeline.depth_mask = on;
        self
    }

    /// Sets whether faces are shaded by the view's lights.
    pub fn lighting(&mut self, on: bool) -> &mut Self {
        self.state.lighting = on;
        self
    }

    /// Sets whether colours stand for data, and so are the same in every theme. Bodies and images always keep theirs.
    #[doc(hidden)]
    pub fn exact(&mut self, on: bool) -> &mut Self {
        self.state.exact = on;
        self
    }

    /// Applies `transform` to positions, before any transform already set.
    pub fn transform(&mut self, transform: DAffine3) -> &mut Self {
        self.state.transform *= transform;
        self
    }

    /// Moves the origin of what follows.
    pub fn translate(&mut self, offset: DVec3) -> &mut Self {
        self.transform(DAffine3::from_translation(offset))
    }

    pub(super) fn locate(&self, position: DVec3) -> Vec3 {
        (self.state.transform.transform_point3(position) - self.list.origin).as_vec3()
    }

    /// Draws a whole crowd in one call: lit figures when near, flat ones when small or seen from above.
    /// The transform moves them, but does not turn or scale them.
    pub fn instances(&mut self, bodies: impl IntoIterator<Item = Body>) {
        self.people(bodies.into_iter().zip(0..).map(|(body, seed)| {
            // A heel strikes a quarter of a stride ahead of the body.
            let stride = Vec3::X * 4.0 * body.stride.abs() * Body::height(body.semi_axes);
            let gait = Gait { phase: if body.stride < 0.0 { 0.5 } else { 0.0 }, stride, is_seated: false };
            Person { body, seed, gait, dimming: 0.0, is_outlined: false }
        }));
    }

    /// Draws a crowd as [`Self::instances`] does, with each person's own looks and gait.
    #[doc(hidden)]
    pub fn people(&mut self, people: impl Iterator<Item = Person>) {
        let mut instances = std::mem::take(&mut self.list.instances);
        let start = instances.len();
        instances.reserve(people.size_hint().1.unwrap_or(0).min(1 << 20));
        instances.extend(people.map(|Person { body, seed, gait, dimming, is_outlined }| Instance {
            position: self.locate(body.position),
            size: body.semi_axes.extend(Body::height(body.semi_axes)),
            facing: body.facing,
            color: body.color,
            seed,
            gait,
            dimming,
            is_outlined,
        }));
        self.list.record(self.state.pipeline, Content::Bodies(start..instances.len()));
        self.list.instances = instances;
    }

    /// Draws birds, fish or vehicles. Each flyer's position is replaced by the world position that is paired with it.
    #[doc(hidden)]
    pub fn flyers(&mut self, figure: crate::frame::Figure, flyers: impl Iterator<Item = (DVec3, Flyer)>) {
        let all: Vec<_> = flyers.map(|(place, flyer)| Flyer { position: self.locate(place).into(), ..flyer }).collect();
        if !all.is_empty() {
            self.list.record(self.state.pipeline, Content::Flyers(figure, all));
        }
    }

    /// Draws a finished list, in the state in which it was recorded. The transform only moves it.
    #[doc(hidden)]
    pub fn retained(&mut self, list: &Arc<DrawList>) {
        self.list.record(self.state.pipeline, Content::Retained(Arc::clone(list), self.state.transform.translation));
    }

    /// Draws an image tinted by the current colour.
    #[doc(hidden)]
    pub fn image(&mut self, image: &Arc<Bitmap>, top_left: DVec2, size: DVec2) {
        let start = self.list.vertices.len();
        for corner in [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y] {
            let position = self.locate((top_left + size * corner.as_dvec2()).extend(0.0));
            self.list.vertices.push(Vertex::new(
                Role::Textured,
                position,
                corner.extend(0.0),
                Vec2::ZERO,
                self.state.color,
            ));
        }
        self.list.record(self.state.pipeline, Content::Image(Arc::clone(image), start..start + 6));
    }
}

/// A scope is a guard that restores the canvas's state when it is dropped.
#[must_use = "dropping the scope restores the previous state"]
#[derive(Debug)]
pub struct Scope<'a> {
    canvas: &'a mut Canvas,
    saved: State,
}

impl Deref for Scope<'_> {
    type Target = Canvas;

    fn deref(&self) -> &Canvas {
        self.canvas
    }
}

impl DerefMut for Scope<'_> {
    fn deref_mut(&mut self) -> &mut Canvas {
        self.canvas
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        self.canvas.state = self.saved;
    }
}
