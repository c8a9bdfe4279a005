//! Describes the shape and the orientation of a body that is not a person: a bird, a fish or a car.

use glam::{EulerRot, Quat, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Bird,
    Fish,
    Car,
}

impl Figure {
    pub const ALL: [Self; 3] = [Self::Bird, Self::Fish, Self::Car];

    /// Returns the name that files use.
    pub fn name(self) -> &'static str {
        ["bird", "fish", "car"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    pub figure: Figure,
    /// This quaternion, with w last, rotates from the body's axes: x forward, y left and z up.
    pub orientation: [f32; 4],
    /// The altitude is the height above the ground, in metres.
    pub altitude: f32,
}

impl Flight {
    /// Returns the heading anticlockwise from +x, the pitch upwards and the roll to the right, in radians.
    pub fn attitude(self) -> [f32; 3] {
        let [forward, left, up] = Vec3::AXES.map(|axis| Quat::from_array(self.orientation) * axis);
        [(forward.y, forward.x), (forward.z, forward.truncate().length()), (left.z, up.z)]
            .map(|(y, x)| libm::atan2f(y, x))
    }

    /// Returns the orientation that has this [attitude](Self::attitude).
    pub fn orientation_of([heading, pitch, roll]: [f32; 3]) -> [f32; 4] {
        Quat::from_euler(EulerRot::ZYX, heading, -pitch, roll).to_array()
    }

    pub(super) fn towards(self, later: Self, share: f32) -> Self {
        let orientation =
            Quat::from_array(self.orientation).lerp(Quat::from_array(later.orientation), share).to_array();
        Self { orientation, altitude: self.altitude + (later.altitude - self.altitude) * share, ..later }
    }
}
