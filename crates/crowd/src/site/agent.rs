//! This module gives a read-only view of one agent: its body, its goal, and the ground and walls around it.

use super::{Ground, Habits, Mobility, Site, SiteWorld, TrackedMesh};
use crate::agents::{AgentParams, Aim, BehaviorState, Motion};
use crate::nav::{Outline, PolygonId, STOREY, Spot, Wall, WallKind};
use glam::{DVec2, Vec2};
use std::borrow::Borrow;
use throng_core::frame::AgentId;
use throng_core::geom::{Bounds, Segment, Shape};
use throng_core::sim::Random;

/// This is an agent as the layer with the world `W` sees it. The methods here are those that need only the site.
///
/// Each layer names its own kind `Agent`, and passes it to a lower layer by [`Self::narrow`].
pub(crate) struct AgentRef<'a, W> {
    pub world: &'a W,
    pub slot: usize,
}

pub(crate) type Agent<'a> = AgentRef<'a, SiteWorld>;

impl<W> Clone for AgentRef<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for AgentRef<'_, W> {}

impl<'a, W> AgentRef<'a, W> {
    /// Returns the same agent as a lower layer sees it.
    #[inline(always)]
    pub fn narrow<Lower>(self) -> AgentRef<'a, Lower>
    where
        W: Borrow<Lower>,
    {
        AgentRef { world: W::borrow(self.world), slot: self.slot }
    }
}

impl<'a, W: Borrow<SiteWorld>> AgentRef<'a, W> {
    #[inline(always)]
    fn site_world(self) -> &'a SiteWorld {
        W::borrow(self.world)
    }

    /// Says whether the agent is driven, and hidden from all others.
    #[inline]
    pub fn is_unseen(self) -> bool {
        let drivers = &self.site_world().drivers;
        drivers.any_is_unseen() && drivers.hides(self.id())
    }

    #[inline]
    pub fn id(self) -> AgentId {
        self.site_world().agents.ids[self.slot]
    }
    #[inline]
    pub fn motion(self) -> &'a Motion {
        &self.site_world().agents.motion[self.slot]
    }
    #[inline]
    pub fn params(self) -> &'a AgentParams {
        &self.site_world().agents.params[self.slot]
    }
    #[inline]
    pub fn behavior_state(self) -> &'a BehaviorState {
        &self.site_world().agents.behavior_states[self.slot]
    }
    #[inline]
    pub fn position(self) -> DVec2 {
        self.motion().position
    }

    #[inline]
    pub fn radius(self) -> f64 {
        self.params().radius.into()
    }
    /// Returns the radius with which the body fits through a gap when it turns sideways, if it can.
    pub fn sideways_radius(self) -> Option<f64> {
        let share = self.site().sideways_share;
        (share < 1.0 && !self.habits().mobility.has_wheels).then(|| share * self.radius())
    }

    pub fn habits(self) -> &'a Habits {
        &self.site().habits[self.params().profile as usize]
    }

    pub fn mobility(self) -> Mobility {
        self.site_world().mobilities.get(&self.id()).copied().unwrap_or(self.habits().mobility)
    }

    /// Returns the number that keys the agent's choices by chance. A party shares one, and so chooses alike.
    #[inline]
    pub fn choice_key(self) -> u32 {
        self.site_world().parties.of(self.id()).unwrap_or(self.id()).0
    }

    /// Returns the preferred velocity that a program has given the agent, if any.
    #[inline]
    pub fn given_velocity(self) -> Option<Vec2> {
        *self.site_world().agents.given_velocities.get(self.slot)?
    }

    /// Says whether the agent waits for its assistant, or for the two to be ready.
    pub fn awaits_escort(self) -> bool {
        let world = self.site_world();
        let waits = |escort: &super::Escort| {
            !escort.is_ready_by(world.clock.now()) && (!escort.is_assistant || escort.ready_at.is_some())
        };
        world.escorts.get(&self.id()).is_some_and(waits)
    }

    /// Says whether the agent does not walk by itself just now, whatever its goal.
    pub fn is_passive(self) -> bool {
        let world = self.site_world();
        world.carried.contains_key(&self.id()) || world.incapacitated.contains(&self.id()) || self.awaits_escort()
    }

    /// Says whether the agent has learnt of something in its way during this tick.
    #[inline]
    pub fn has_news(self) -> bool {
        self.site_world().knowledge.has_news(self.id(), self.site_world().clock.tick)
    }

    #[inline]
    pub fn site(self) -> &'a Site {
        &self.site_world().site
    }

    #[inline]
    pub fn seconds_in_state(self) -> f64 {
        self.site_world().clock.since(self.behavior_state().entered_at)
    }

    /// Draws a value that stays the same for the whole of a visit to a state.
    #[inline]
    pub fn sample(self, random: &Random) -> f64 {
        random.sample(self.choice_key(), self.behavior_state().entries.into())
    }

    /// Returns the present shape of the agent's goal, unless it has been denied one.
    #[inline]
    pub fn goal(self) -> Option<Shape> {
        match self.behavior_state().aim {
            Aim::Spot(point) | Aim::Placed { point, .. } => Some(Shape::Point(point)),
            Aim::Listed(index) => Some(self.site_world().goals.shape(index, self.site_world().clock.now())),
            Aim::Denied(_) => None,
        }
    }
    #[inline]
    pub fn layer(self) -> u8 {
        self.site_world().agents.layers.get(self.slot).copied().unwrap_or(0)
    }

    #[inline]
    pub fn spot(self) -> Spot {
        Spot { point: self.position(), layer: self.layer() }
    }

    #[inline]
    pub fn goal_layer(self) -> u8 {
        self.behavior_state().aim.goal().map_or(self.behavior_state().layer, |goal| self.site_world().goals.layer(goal))
    }

    #[inline]
    pub fn goal_moves(self) -> bool {
        matches!(self.behavior_state().aim, Aim::Listed(index) if self.site_world().goals.get(index).moves())
    }

    #[inline]
    pub fn polygon(self, mesh: &TrackedMesh) -> Option<PolygonId> {
        self.site_world().agents.polygons[mesh.column][self.slot]
    }

    #[inline]
    pub fn ground(self) -> Ground {
        self.ground_at(self.position())
    }

    /// Returns the height of the ground under the agent, or of the car that it is in.
    #[inline]
    pub fn height(self) -> f64 {
        self.site_world().carried.get(&self.id()).copied().unwrap_or_else(|| self.ground().height)
    }

    /// Returns the height of the ground at a point, on the agent's own floor if there is a choice.
    #[inline]
    pub fn height_at(self, point: DVec2) -> f64 {
        self.ground_at(point).height
    }

    fn ground_at(self, point: DVec2) -> Ground {
        let mesh = self.site().elevation.as_ref().and_then(|elevation| elevation.mesh());
        self.site().ground(point, self.layer(), mesh.and_then(|mesh| self.polygon(mesh)))
    }

    /// Returns the height of the agent's floor, in a scene where floors can lie above one another.
    #[inline]
    pub fn floor(self) -> Option<f64> {
        if self.site().layers.are_several() {
            return Some(self.site().layers.ground(self.position(), self.layer()).0);
        }
        let floors = self.site().floors()?;
        Some(floors.mesh.polygon(self.polygon(floors)?).height(self.position()))
    }

    /// Says whether a wall is there for this agent, from whichever side.
    #[inline]
    pub fn senses_wall(self, wall: &Wall) -> bool {
        let listed = |mesh: &TrackedMesh| self.polygon(mesh).is_none_or(|id| mesh.mesh.polygon(id).lists_wall(wall.id));
        wall.mask & self.params().wall_mask != 0
            && (self.site().query.mesh.as_ref().is_none_or(listed) || wall.kind != WallKind::Fixed)
            && self.is_level_with(wall)
    }
    #[inline]
    pub fn is_level_with(self, wall: &Wall) -> bool {
        match self.site().floors() {
            Some(_) => self.floor().is_none_or(|height| wall.is_level_with(self.position(), height)),
            None => wall.layer == self.layer(),
        }
    }

    /// Returns the layer that holds all of this agent's walls. There is none on a mesh, whose floors are not layers.
    #[inline]
    pub fn wall_layer(self) -> Option<u8> {
        self.site().floors().is_none().then(|| self.layer())
    }

    /// Says whether a line runs into a wall that this agent cannot pass.
    pub fn is_walled_off(self, line: Segment) -> bool {
        self.meets_wall(line, 0.0, |wall| wall.cuts(line))
    }

    /// Says whether a point of the agent's layer is within `range` metres, and hidden by neither a wall nor smoke.
    pub fn sees(self, point: DVec2, range: f64) -> bool {
        let line = Segment::new(self.position(), point);
        let is_in_smoke =
            || self.site().smoke.as_ref().is_some_and(|smoke| self.site_world().smoke.hides(smoke, line, self.layer()));
        line.length() < range && !self.is_walled_off(line) && !is_in_smoke()
    }

    /// Says whether a line runs into a wall that this agent cannot pass, and that does not move.
    pub fn meets_still_wall(self, line: Segment) -> bool {
        self.meets_wall(line, 0.0, |wall| wall.kind != WallKind::Moving && wall.cuts(line))
    }

    /// Says whether an outline is on the agent's layer, and of a class that it avoids.
    #[inline]
    pub fn is_affected_by(self, outline: &Outline) -> bool {
        outline.layer == self.layer() && outline.mask & self.params().wall_mask != 0
    }

    /// Says whether `test` holds for a wall that this agent cannot pass, within about `margin` of a line.
    pub fn meets_wall(self, line: Segment, margin: f64, test: impl Fn(&Wall) -> bool) -> bool {
        let solid = |wall: &Wall| wall.mask & self.params().wall_mask != 0 && self.is_level_with(wall);
        self.site_world().walls.any_along_on(self.wall_layer(), line, margin, |wall| test(wall) && solid(wall))
    }
    #[inline]
    pub fn shares_floor_with(self, other: Self) -> bool {
        let is_level = self.floor().zip(other.floor()).is_none_or(|(own, others)| (own - others).abs() <= STOREY);
        // Layers that are close in height are still apart, except where a flight joins them.
        is_level && (self.layer() == other.layer() || self.site().layers.join_at(self.spot(), other.spot()))
    }

    /// Visits the walls that face the agent from within `range`, in no fixed order.
    pub fn walls_within(self, range: f64, mut visit: impl FnMut(&'a Wall)) {
        let walls = &self.site_world().walls;
        let position = self.position();
        walls.in_area_on(self.wall_layer(), Bounds::at(position).grown(range), |index| {
            let wall = walls.get(index);
            if wall.faces(position) && wall.segment.distance(position) < range && self.senses_wall(wall) {
                visit(wall);
            }
        });
    }
}
