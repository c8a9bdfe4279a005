//! Defines what some files say about an agent besides its position.

use super::Status;
use glam::Vec2;
use std::f32::consts::TAU;
use throng_core::frame::Figure;

/// Angles are stored in these steps, so that a sample stays small.
const STEPS_PER_RADIAN: f32 = 65_536.0 / TAU;

/// The appearance is the part that can change from frame to frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Appearance {
    /// These are the heading, the pitch and the roll. The heading is valid only if `has_heading` is 1.
    angles: [i16; 3],
    has_heading: u8,
    status: u8,
    pub state: u16,
    pub class: u16,
}

fn steps(radians: f32) -> i16 {
    (radians % TAU * STEPS_PER_RADIAN).round() as i32 as i16
}

impl Appearance {
    pub(super) fn new(heading: Option<f32>, state: u16, class: u16) -> Self {
        let heading = heading.filter(|angle| angle.is_finite());
        Self {
            angles: [heading.map_or(0, steps), 0, 0],
            has_heading: heading.is_some().into(),
            status: 0,
            state,
            class,
        }
    }

    pub(super) fn tilted(self, [pitch, roll]: [f32; 2]) -> Self {
        Self { angles: [self.angles[0], steps(pitch), steps(roll)], ..self }
    }

    pub(super) fn with_status(self, status: Status) -> Self {
        Self { status: status as u8, ..self }
    }

    pub fn facing(self) -> Option<Vec2> {
        (self.has_heading == 1).then(|| Vec2::from_angle(f32::from(self.angles[0]) / STEPS_PER_RADIAN))
    }

    /// Returns the pitch and the roll, in radians.
    pub fn tilt(self) -> [f32; 2] {
        [self.angles[1], self.angles[2]].map(|angle| f32::from(angle) / STEPS_PER_RADIAN)
    }

    pub fn status(self) -> Status {
        Status::from_code(self.status.into()).unwrap_or_default()
    }
}

/// A body is the shape of an agent that is not a person.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub figure: Figure,
    /// The size is the length and the width, in metres.
    pub size: Vec2,
}

impl Body {
    /// Returns the body of an agent whose file gives no size.
    pub(super) fn usual(figure: Figure) -> Self {
        Self { figure, size: if figure == Figure::Car { Vec2::new(4.5, 1.8) } else { Vec2::splat(0.5) } }
    }
}
