//! Directs a flock by a migratory urge or by a leader.

use super::Plan;
use super::avoid::Environment;
use super::boid::Boid;
use super::species;
use super::track::{PERIOD, PlaceAttrs, Pose, Track};
use glam::DVec3;
use throng_core::input::{Attr, Located, Names, Report, Spec, attributes, choices};

choices! {
    enum Towards {
        Place = "place",
        Direction = "direction",
    }
}

attributes! {
    pub(crate) struct UrgeAttrs<'a> {
        species: Option<Located<'a, &'a str>> = Attr::text("species", "Who feels it; without it, all").optional(),
        towards: Towards =
            Attr::choice("towards", Towards::NAMES, "Whether x, y and z are a place to go to, or a way to head")
                .or("place"),
        place: PlaceAttrs<'a>,
        period: Located<'a, Option<f64>> = PERIOD,
        start: f64 = Attr::number("start", "s", "When it begins").or("0").at_least(0.0),
        end: Located<'a, Option<f64>> = Attr::number("end", "s", "When it ends").optional().at_least(0.0),
    }
}

pub(crate) const URGE: Spec = Spec::tag(
    "Urge",
    "Where boids migrate to. With Keys it changes over time; of several, the first that applies counts",
    UrgeAttrs::ATTRS,
)
.holding(&["Key"]);

attributes! {
    pub(crate) struct LeaderAttrs<'a> {
        species: Option<Located<'a, &'a str>> = Attr::text("species", "Its kind; without it, the first").optional(),
        period: Located<'a, Option<f64>> = PERIOD,
    }
}

pub(crate) const LEADER: Spec = Spec::tag(
    "Leader",
    "One more boid, which flies through its Keys on time, whatever is in its way. Its kind follow it until its last key",
    LeaderAttrs::ATTRS,
)
.holding(&["Key"]);

/// Followers aim `BEHIND` body lengths behind the leader, and keep `LANE` body lengths to the side of its way ahead.
const BEHIND: f64 = 2.0;
const LANE: f64 = 3.0;

pub(crate) struct Urge {
    species: Option<u16>,
    pub is_direction: bool,
    pub track: Track,
    during: std::ops::Range<f64>,
}

pub(crate) struct Leader {
    pub id: u32,
    pub species: u16,
    pub track: Track,
}

impl Urge {
    pub fn read(attrs: UrgeAttrs, names: &Names, report: &mut Report) -> Option<Self> {
        let species = species::named(attrs.species, names, report);
        let track = Track::read(attrs.node, Some(attrs.place), None, attrs.period, report);
        let (species, track) = species.zip(track)?;
        let is_direction = attrs.towards == Towards::Direction;
        let during = attrs.start..attrs.end.value.unwrap_or(f64::MAX);
        if during.is_empty() {
            report.error(attrs.end.place, "this ends before it starts");
        } else if is_direction && track.samples().all(|pose| pose.place == DVec3::ZERO) {
            report.error(attrs.place(), "this direction has no length").hint("give x, y or z");
        }
        Some(Self { species: attrs.species.is_some().then_some(species), is_direction, track, during })
    }
}

impl Leader {
    pub fn read(attrs: LeaderAttrs, id: u32, names: &Names, report: &mut Report) -> Option<Self> {
        if attrs.node.all("Key").count() < 2 {
            report
                .error(attrs.place(), "a leader needs at least two keys")
                .hint("add <Key time=\"…\" x=\"…\" y=\"…\" z=\"…\"/>");
            return None;
        }
        let species = species::named(attrs.species, names, report);
        let track = Track::read(attrs.node, None, None, attrs.period, report);
        let (species, track) = species.zip(track)?;
        Some(Self { id, species, track })
    }
}

impl Plan {
    /// Returns the tracks of the leaders, and those of the urges that are places.
    pub(crate) fn guide_tracks(&self) -> impl Iterator<Item = &Track> {
        let urges = self.urges.iter().filter(|urge| !urge.is_direction).map(|urge| &urge.track);
        urges.chain(self.leaders.iter().map(|leader| &leader.track))
    }

    /// Returns the pose of the urge that a species feels at a time, and whether that urge is a direction.
    pub(crate) fn urge(&self, species: u16, time: f64) -> Option<(Pose, bool)> {
        let urge = self
            .urges
            .iter()
            .find(|urge| urge.species.is_none_or(|own| own == species) && urge.during.contains(&time))?;
        Some((urge.track.at(time), urge.is_direction))
    }

    pub(crate) fn leader(&self, species: u16, time: f64) -> Option<(u32, Pose)> {
        self.leaders
            .iter()
            .find(|it| it.species == species && time < it.track.end())
            .map(|it| (it.id, it.track.at(time)))
    }
}

impl Environment<'_> {
    /// Returns the point that a boid is drawn to, if any.
    pub fn aim(&self, boid: &Boid) -> Option<DVec3> {
        let species = usize::from(boid.species);
        let length = self.plan.species_of(boid).length;
        match (self.leaders[species], self.urges[species]) {
            (Some((_, leader)), _) => Some(leader.place - leader.velocity.normalize_or_zero() * BEHIND * length),
            (None, Some((urge, is_direction))) => {
                Some(if is_direction { boid.position + urge.place } else { urge.place })
            }
            (None, None) => None,
        }
    }

    #[inline]
    pub fn migration(&self, boid: &Boid) -> DVec3 {
        let species = self.plan.species_of(boid);
        let own = usize::from(boid.species);
        let way = || self.aim(boid).map(|aim| aim - boid.position);
        if let Some((_, leader)) = self.leaders[own] {
            let wanted = leader.velocity + way().unwrap_or_default() / species.migration_time;
            return (wanted.clamp_length_max(species.speeds[2]) - boid.velocity) / species.match_time;
        }
        let heading = self.headings[own].or_else(|| way()?.try_normalize()).unwrap_or_else(|| boid.forward());
        (heading * species.speeds[1] - boid.velocity) * species.migration_time.recip()
    }

    /// Returns a sideways acceleration for a boid that is where its leader will be within a second.
    #[inline]
    pub fn out_of_the_way(&self, boid: &Boid) -> DVec3 {
        let Some((id, leader)) = &self.leaders[usize::from(boid.species)] else { return DVec3::ZERO };
        let species = self.plan.species_of(boid);
        let offset = boid.position - leader.place;
        let heading = leader.velocity.normalize_or_zero();
        let ahead = offset.dot(heading);
        let aside = offset - heading * offset.dot(heading);
        let depth = if ahead > 0.0 && ahead < leader.velocity.length() {
            1.0 - aside.length() / (LANE * species.length)
        } else {
            0.0
        };
        if depth > 0.0 {
            aside.normalize_or(self.plan.tie_break(boid.id, *id)) * depth * species.max_accel
        } else {
            DVec3::ZERO
        }
    }
}
