//! A draw list records triangles, bodies, text and images, in the order in which they were drawn.

use super::{Bitmap, Blend, Color};
use crate::frame::{AgentFrame, Figure};
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3};
use std::ops::Range;
use std::sync::Arc;

/// A role says how the shaders read `Vertex::extra` and `Vertex::offset`. They share its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Flat = 0,
    /// `extra` is the normal.
    Lit = 1,
    /// `extra` is the other end, and `offset` runs along and across the line.
    Line = 2,
    /// `offset` is a corner of the square around a round point.
    Point = 3,
    /// `extra` holds texture coordinates.
    Textured = 4,
    /// The vertex belongs to a building, which has been made for the storeys and the theme that are shown.
    ///
    /// `extra` is the normal, or zero for a lamp. The cutaway lowers the vertex by `offset[0]` metres if the camera is
    /// behind the wall. `offset[1]` is the angle of the direction that the wall faces, or [`FACES_BOTH_WAYS`].
    Building = 5,
}

/// This value stands for the facing of a wall that has people on both sides.
pub const FACES_BOTH_WAYS: f32 = 100.0;

impl Role {
    /// Returns how many vertices make one shape. A line, a point and an image are two triangles each.
    pub fn vertex_count(self) -> usize {
        if matches!(self, Self::Line | Self::Point | Self::Textured) { 6 } else { 3 }
    }
}

/// Adding this flag to a role keeps the theme from changing the vertex's colour.
pub const EXACT: f32 = 8.0;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Vertex {
    /// The position is relative to the list's origin.
    pub position: [f32; 3],
    pub extra: [f32; 3],
    /// The offset is in screen points, except in the role [`Role::Building`].
    pub offset: [f32; 2],
    pub color: [u8; 4],
    pub role: f32,
}

impl Vertex {
    pub fn new(role: Role, position: Vec3, extra: Vec3, offset: Vec2, color: Color) -> Self {
        Self {
            position: position.into(),
            extra: extra.into(),
            offset: offset.into(),
            color: color.0,
            role: role as u8 as f32,
        }
    }

    pub fn role(&self) -> Role {
        [Role::Flat, Role::Lit, Role::Line, Role::Point, Role::Textured, Role::Building][(self.role % EXACT) as usize]
    }

    /// Returns whether the colour is the same in every theme.
    pub fn is_exact(&self) -> bool {
        self.role >= Role::Textured as u8 as f32
    }

    pub fn moved_to(self, position: Vec3) -> Self {
        Self { position: position.into(), ..self }
    }
}

/// A body is one figure of a crowd, as [`Canvas::instances`](super::Canvas::instances) draws it.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub position: DVec3,
    pub facing: Vec2,
    pub semi_axes: Vec2,
    pub color: Color,
    /// The left foot is ahead by this fraction of the body's height.
    pub stride: f32,
}

impl Body {
    /// Creates a round figure that stands at `position`.
    pub fn new(position: DVec3, facing: DVec3, radius: f64, color: Color) -> Self {
        Self {
            position,
            facing: facing.truncate().as_vec2().normalize_or(Vec2::X),
            semi_axes: Vec2::splat(radius as f32),
            color,
            stride: 0.0,
        }
    }

    /// Returns the height of an agent's top above its position, in metres. It is 0 for a boid or a vehicle.
    pub fn height_of(agent: &AgentFrame) -> f64 {
        if agent.flight.is_some() { 0.0 } else { Self::height(agent.semi_axes).into() }
    }

    /// Returns a body's height, which is 1.72 m at any human width. Other sizes keep a person's proportions.
    pub fn height(semi_axes: Vec2) -> f32 {
        let radius = semi_axes.min_element();
        1.72 * (radius / radius.clamp(0.1, 0.5))
    }
}

/// A gait says where a person is in the cycle of two steps, and how the ground passes under them during it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gait {
    /// The phase runs from 0 to 1, starting as the left heel strikes.
    pub phase: f32,
    /// The body moves this many metres forward, left and up in one cycle. Someone who stands has a stride of zero.
    pub stride: Vec3,
    /// The person sits in a wheelchair, and takes no steps.
    pub is_seated: bool,
}

/// A person is a body with looks and a gait of its own.
#[derive(Clone, Copy, Debug)]
pub struct Person {
    pub body: Body,
    /// Height, build, skin, hair and clothes follow from this number.
    pub seed: u32,
    pub gait: Gait,
    /// The colours are faded by this share, so that others stand out.
    pub dimming: f32,
    /// An outline shows the person through everything in front.
    pub is_outlined: bool,
}

/// An instance is a person as a list records it.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    pub position: Vec3,
    /// The size is the half depth, the half width and the height of an average person.
    pub size: Vec3,
    pub facing: Vec2,
    pub color: Color,
    pub seed: u32,
    pub gait: Gait,
    pub dimming: f32,
    pub is_outlined: bool,
}

/// A flyer is a bird, a fish or a vehicle, or the shadow of one.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Flyer {
    pub position: [f32; 3],
    /// The mesh is stretched to this length, width and height. A height of 0 makes the flyer a shadow.
    pub size: [f32; 3],
    /// The wings or the tail are swung this far, from -1 to 1. A vehicle has 1 while it brakes.
    pub beat: f32,
    pub orientation: [f32; 4],
    pub color: [u8; 4],
}

#[derive(Clone, Copy, Debug)]
pub enum Placement {
    /// These fractions of the text's width and height lie left of and above the anchor.
    Aligned(Vec2),
    /// The text extends from the anchor towards this point.
    Towards(Vec3),
}

impl Placement {
    /// Returns the offset from the anchor to the top left corner of a text of this `size`.
    /// `towards` gives the direction to a point on the screen.
    pub fn corner(self, size: Vec2, towards: impl Fn(Vec3) -> Vec2, pixels_per_point: f32) -> Vec2 {
        match self {
            Self::Aligned(shares) => -size * shares,
            Self::Towards(point) => {
                let outward = towards(point).normalize_or(-Vec2::Y);
                outward * 3.0 * pixels_per_point + (outward / outward.abs().max_element() - 1.0) * size / 2.0
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Label {
    pub text: String,
    pub anchor: Vec3,
    pub placement: Placement,
    pub size: f32,
    pub color: Color,
}

/// A pipeline is the state that a vertex cannot carry, so changing it needs a new draw call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pipeline {
    pub blend: Blend,
    pub depth_test: bool,
    pub depth_mask: bool,
}

#[derive(Clone, Debug)]
pub enum Content {
    Triangles(Range<usize>),
    /// These triangles are lit, and cast and receive shadows.
    Faces(Range<usize>),
    Bodies(Range<usize>),
    Flyers(Figure, Vec<Flyer>),
    Labels(Range<usize>),
    Image(Arc<Bitmap>, Range<usize>),
    /// A retained list is uploaded once and kept for as long as it exists. It is drawn shifted by the vector.
    Retained(Arc<DrawList>, DVec3),
}

#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// Positions are offsets from this origin, so that `f32` is precise enough at map coordinates.
    pub origin: DVec3,
    pub vertices: Vec<Vertex>,
    pub instances: Vec<Instance>,
    pub labels: Vec<Label>,
    pub calls: Vec<(Pipeline, Content)>,
}

impl Content {
    /// Returns the range of the list's vertices that this content draws, if it draws any.
    pub fn vertices(&self) -> Option<Range<usize>> {
        match self {
            Self::Triangles(range) | Self::Faces(range) | Self::Image(_, range) => Some(range.clone()),
            _ => None,
        }
    }
}

impl DrawList {
    /// Adds a call, or extends the last one if that draws the same kind of content in the same state.
    pub fn record(&mut self, pipeline: Pipeline, content: Content) {
        use Content::{Bodies, Faces, Labels, Triangles};
        match (self.calls.last_mut(), &content) {
            (_, Triangles(new) | Faces(new) | Bodies(new) | Labels(new)) if new.is_empty() => {}
            (Some((last, Triangles(old))), Triangles(new))
            | (Some((last, Faces(old))), Faces(new))
            | (Some((last, Bodies(old))), Bodies(new))
            | (Some((last, Labels(old))), Labels(new))
                if *last == pipeline =>
            {
                old.end = new.end
            }
            _ => self.calls.push((pipeline, content)),
        }
    }
}
