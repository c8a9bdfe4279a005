//! An obstacle is terrain, or a rigid body that may move and tumble. Queries are transformed into a body's own space.

use super::Plan;
use super::solid::{ShapeAttrs, Solid};
use super::terrain::Terrain;
use super::track::{PERIOD, PlaceAttrs, Pose, Track, TurnAttrs, rotation};
use glam::{DMat3, DQuat, DVec2, DVec3};
use throng_core::input::{Attr, Located, Report, Spec, attributes};

attributes! {
    pub(crate) struct BodyAttrs<'a> {
        shape: ShapeAttrs<'a>,
        place: PlaceAttrs<'a>,
        turn: TurnAttrs<'a>,
        spin_x: f64 = Attr::number("spin_x", "°/s", "About the world's x axis").or("0").within(-3600.0, 3600.0),
        spin_y: f64 = Attr::number("spin_y", "°/s", "About the world's y axis").or("0").within(-3600.0, 3600.0),
        spin_z: f64 =
            Attr::number("spin_z", "°/s", "About the vertical, anticlockwise").or("0").within(-3600.0, 3600.0),
        period: Located<'a, Option<f64>> = PERIOD,
        visible: bool =
            Attr::flag("visible", "With 0 it is only a guide: boids steer by it, but it is neither drawn nor solid")
                .or("1"),
        inside: bool = Attr::flag("inside", "Whether boids are to stay within it").or("0"),
    }
}

pub(crate) const BODY: Spec = Spec::tag(
    "Body",
    "A rigid obstacle for a flock. It stands still, or follows its Keys, and may tumble as it goes",
    BodyAttrs::ATTRS,
)
.holding(&["Key", "Joint", "Vertex"]);

pub(crate) struct Body {
    pub solid: Solid,
    /// These are the corners of the solid's bounding box.
    extent: [DVec3; 2],
    track: Track,
    spin: DVec3,
    pub is_visible: bool,
    pub holds_within: bool,
    /// No point of the body's surface moves faster than this, in metres per second.
    top_speed: f64,
}

pub(crate) enum Obstacle {
    Terrain(Terrain),
    Body(Body),
}

impl Body {
    pub fn read(attrs: BodyAttrs, report: &mut Report) -> Option<Self> {
        let solid = Solid::read(attrs.shape, report);
        let track = Track::read(attrs.node, Some(attrs.place), Some(attrs.turn), attrs.period, report);
        let (solid, track) = solid.zip(track)?;
        let spin = DVec3::from_array([attrs.spin_x, attrs.spin_y, attrs.spin_z].map(f64::to_radians));
        let speed = |pose: Pose| 1.05 * pose.velocity.length() + (pose.spin.length() + spin.length()) * solid.reach();
        let top_speed = track.samples().map(speed).fold(0.0, f64::max);
        Some(Self {
            extent: solid.extent(),
            solid,
            track,
            spin,
            is_visible: attrs.visible,
            holds_within: attrs.inside,
            top_speed,
        })
    }

    pub fn moves(&self) -> bool {
        self.top_speed > 0.0
    }

    /// Returns positions of the body's origin along its whole track.
    pub fn places(&self) -> impl Iterator<Item = DVec3> {
        self.track.samples().map(|pose| pose.place)
    }

    /// Returns the body's pose. The whole rotation is computed from the time, so no error accumulates.
    pub fn pose(&self, time: f64) -> Pose {
        let own = self.track.at(time);
        let tumble = rotation(self.spin * time);
        Pose { orientation: (tumble * own.orientation).normalize(), spin: self.spin + tumble * own.spin, ..own }
    }
}

impl Obstacle {
    pub fn pose(&self, time: f64) -> Pose {
        match self {
            Self::Terrain(_) => Pose::still(DVec3::ZERO, DQuat::IDENTITY),
            Self::Body(body) => body.pose(time),
        }
    }

    pub fn is_solid(&self) -> bool {
        !matches!(self, Self::Body(Body { is_visible: false, .. }))
    }

    /// Returns an upper bound on the speed of the obstacle's surface.
    pub fn top_speed(&self) -> f64 {
        if let Self::Body(body) = self { body.top_speed } else { 0.0 }
    }

    /// A ray that has begun to leave such an obstacle never comes nearer again.
    pub fn is_still_and_convex(&self) -> bool {
        matches!(self, Self::Body(body) if body.solid.is_convex() && !body.holds_within && !body.moves())
    }

    /// Returns an upper bound on how fast the clearance of something at this speed can fall, in metres per second.
    pub fn closing_speed(&self, speed: f64) -> f64 {
        match self {
            Self::Terrain(terrain) => speed * (1.0 + terrain.steepest * terrain.steepest).sqrt(),
            Self::Body(body) => speed + body.top_speed,
        }
    }

    fn local_clearance(&self, at: DVec3) -> f64 {
        match self {
            Self::Terrain(terrain) => at.z - terrain.height(at.truncate()),
            Self::Body(body) => body.solid.distance(at) * if body.holds_within { -1.0 } else { 1.0 },
        }
    }

    /// Returns the distance to a body, or the height above terrain. It is negative on the wrong side.
    pub fn clearance(&self, pose: &Pose, at: DVec3) -> f64 {
        self.local_clearance(pose.to_object(at))
    }

    /// Returns the corners of a box that holds every point at which the clearance is negative.
    pub fn world_box(&self, pose: &Pose) -> [DVec3; 2] {
        match self {
            Self::Terrain(terrain) => [DVec3::NEG_INFINITY, DVec3::INFINITY.with_z(terrain.heights[1])],
            Self::Body(Body { holds_within: true, .. }) => [DVec3::NEG_INFINITY, DVec3::INFINITY],
            Self::Body(Body { extent: [low, high], .. }) => {
                let half = DMat3::from_quat(pose.orientation).abs() * (high - low) / 2.0;
                let centre = pose.to_world(low.midpoint(*high));
                [centre - half, centre + half]
            }
        }
    }

    /// Returns the direction in which the clearance grows, if there is one.
    pub fn normal(&self, pose: &Pose, at: DVec3) -> Option<DVec3> {
        let local = pose.to_object(at);
        let step = 1e-3;
        let slope = DVec3::AXES
            .map(|axis| self.local_clearance(local + axis * step) - self.local_clearance(local - axis * step));
        Some(pose.orientation * DVec3::from_array(slope).try_normalize()?)
    }
}

/// Returns the obstacles that nothing may enter, each with its pose at `time`.
pub(crate) fn solids_at(obstacles: &[Obstacle], time: f64) -> impl Iterator<Item = (&Obstacle, Pose)> {
    obstacles.iter().filter(|it| it.is_solid()).map(move |it| (it, it.pose(time)))
}

impl Plan {
    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.obstacles.iter().filter_map(|it| if let Obstacle::Body(body) = it { Some(body) } else { None })
    }

    pub(crate) fn terrain(&self) -> Option<&Terrain> {
        self.obstacles.iter().find_map(|it| if let Obstacle::Terrain(terrain) = it { Some(terrain) } else { None })
    }

    /// Returns the height of the ground. Without terrain, it is a level below the scene, on which shadows fall.
    pub(crate) fn ground(&self, at: DVec2) -> f64 {
        self.terrain().map_or(self.info.heights[0], |terrain| terrain.height(at))
    }
}
