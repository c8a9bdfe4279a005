//! The loaded plan, the state that changes, and the views of one agent that elements are given.

use super::agents::{Agents, Aim, Mind, Motion};
use super::behavior::{Goals, Ledger, Machine, State, Task, VelModifier};
use super::doors::Doors;
use super::memory::Memory;
use super::model::{Manner, Model};
use super::obstacles::Obstacles;
use super::routing::Routing;
use super::scene::{Ground, Profile, Site, Source};
use super::step::{Integrator, Turnover};
use super::traits::Traits;
use crate::geom::{Bounds, Segment, Shape};
use crate::input::{Diagnostic, Spec};
use crate::nav::{Mesh, Outline, PolygonId, STOREY, Spot, Tenure, Wall, Walls};
use crate::sim::{About, Clock, Random, Stream};
use crate::spatial::{Found, Strips};
use glam::DVec2;
use std::collections::BTreeSet;
use std::sync::Arc;

/// All that the files say. It never changes, so snapshots share it.
pub(crate) struct Plan {
    pub about: Arc<About>,
    pub sub_steps: u32,
    pub site: Site,
    pub goals: Goals,
    pub machine: Machine,
    pub model: Box<dyn Model>,
    pub model_spec: Spec,
    pub manner: Manner,
    pub integrator: Integrator,
    /// How often sensing and moving are done in each tick.
    pub parts: u32,
    pub profiles: Vec<Profile>,
    pub sources: Vec<Source>,
    /// What the place does to everyone's preferred velocity, after all other modifiers.
    pub rules: Vec<Box<dyn VelModifier>>,
    pub tasks: Vec<Box<dyn Task>>,
    pub variables: Vec<String>,
    pub nudges: Stream,
}

impl Plan {
    /// The Runge-Kutta stages, if there are any to take.
    pub fn stages(&self) -> &[[f32; 2]] {
        if self.manner.gives_accelerations { &self.integrator.stages } else { &[] }
    }
}

/// A mesh, and the column in which agents are tracked on it.
#[derive(Clone, Debug)]
pub(crate) struct TrackedMesh {
    pub column: usize,
    pub mesh: Arc<Mesh>,
}

#[derive(Clone)]
pub(crate) struct World {
    pub plan: Arc<Plan>,
    pub clock: Clock,
    pub agents: Agents,
    /// Follows everyone but those in `teleported`.
    pub strips: Strips,
    pub teleported: Vec<usize>,
    /// Those that are there now.
    pub walls: Walls,
    pub obstacles: Obstacles,
    pub doors: Doors,
    /// Only if some element finds its way from the walls.
    pub routing: Option<Routing>,
    pub ledger: Ledger,
    pub turnover: Turnover,
    /// By state. Those who were removed count for the state that removed them.
    pub populations: Vec<u32>,
    /// What elements remember of the crowd as a whole.
    pub memory: Memory,
    /// External triggers, until the next tick.
    pub raised: BTreeSet<String>,
    /// The events that have fired in this step, and the doors that have moved.
    pub happenings: Vec<Arc<str>>,
    pub warnings: Vec<Diagnostic>,
    /// The state or element and the kind of each warning given so far.
    pub warned: BTreeSet<(u32, &'static str)>,
}

impl World {
    #[inline]
    pub fn agent(&self, slot: usize) -> Agent<'_> {
        Agent { world: self, slot }
    }

    pub fn find(&self, id: u32) -> Option<Agent<'_>> {
        self.agents.slot(id).map(|slot| self.agent(slot))
    }

    /// In order of id.
    pub fn everyone(&self) -> impl Iterator<Item = Agent<'_>> + Clone {
        self.agents.by_id.iter().map(|&slot| self.agent(slot as usize))
    }

    /// The traits of everyone present, and a sample of those to come.
    pub fn kinds(&self) -> impl Iterator<Item = Traits> {
        let coming = self.plan.sources.iter().flat_map(|source| source.samples(&self.plan.profiles));
        self.agents.traits.iter().copied().chain(coming)
    }

    /// Everyone whose centre is in `area`, in no fixed order and perhaps twice.
    pub fn agents_in(&self, area: Bounds) -> impl Iterator<Item = Agent<'_>> {
        let slots = self.strips.slots_near(area).chain(self.teleported.iter().copied());
        slots.map(|slot| self.agent(slot)).filter(move |agent| area.contains(agent.position()))
    }

    pub fn teleport(&mut self, slot: usize, position: DVec2) {
        self.agents.motion[slot].position = position;
        self.teleported.push(slot);
        for (column, mesh) in self.agents.polygons.iter_mut().zip(&self.plan.site.meshes) {
            column[slot] = mesh.highest_at(position);
        }
    }
}

/// One agent, to be read.
#[derive(Clone, Copy)]
pub(crate) struct Agent<'a> {
    pub world: &'a World,
    pub slot: usize,
}

impl<'a> Agent<'a> {
    #[inline]
    pub fn id(self) -> u32 {
        self.world.agents.ids[self.slot]
    }

    #[inline]
    pub fn motion(self) -> &'a Motion {
        &self.world.agents.motion[self.slot]
    }

    #[inline]
    pub fn traits(self) -> &'a Traits {
        &self.world.agents.traits[self.slot]
    }

    #[inline]
    pub fn mind(self) -> &'a Mind {
        &self.world.agents.minds[self.slot]
    }

    #[inline]
    pub fn position(self) -> DVec2 {
        self.motion().position
    }

    pub fn radius(self) -> f64 {
        self.traits().radius.into()
    }

    #[inline]
    pub fn site(self) -> &'a Site {
        &self.world.plan.site
    }

    #[inline]
    pub fn state(self) -> &'a State {
        &self.world.plan.machine.states[self.mind().state as usize]
    }

    pub fn seconds_in_state(self) -> f64 {
        self.world.clock.since(self.mind().entered_at)
    }

    /// The same value for a whole visit to a state.
    pub fn sample(self, random: &Random) -> f64 {
        random.sample(self.id(), self.mind().entries.into())
    }

    /// Where its goal is now, unless it has been denied one.
    pub fn goal(self) -> Option<Shape> {
        match self.mind().aim {
            Aim::Spot(point) | Aim::Placed { point, .. } => Some(Shape::Point(point)),
            Aim::Listed(index) => Some(self.world.plan.goals.shape(index, self.world.clock.now())),
            Aim::Denied(_) => None,
        }
    }

    #[inline]
    pub fn layer(self) -> u8 {
        self.world.agents.layers.get(self.slot).copied().unwrap_or(0)
    }

    pub fn spot(self) -> Spot {
        Spot { point: self.position(), layer: self.layer() }
    }

    pub fn goal_layer(self) -> u8 {
        self.mind().aim.goal().map_or(self.mind().layer, |goal| self.world.plan.goals.layer(goal))
    }

    pub fn goal_moves(self) -> bool {
        matches!(self.mind().aim, Aim::Listed(index) if self.world.plan.goals.get(index).moves())
    }

    pub fn polygon(self, mesh: &TrackedMesh) -> Option<PolygonId> {
        self.world.agents.polygons[mesh.column][self.slot]
    }

    pub fn ground(self) -> Ground {
        self.ground_at(self.position())
    }

    /// Of the ground under it.
    pub fn height(self) -> f64 {
        self.ground().height
    }

    /// Of the ground at a point, on its own floor if there is a choice.
    pub fn height_at(self, point: DVec2) -> f64 {
        self.ground_at(point).height
    }

    fn ground_at(self, point: DVec2) -> Ground {
        let mesh = self.site().elevation.as_ref().and_then(|elevation| elevation.mesh());
        self.site().ground(point, self.layer(), mesh.and_then(|mesh| self.polygon(mesh)))
    }

    /// The height of its floor, in a scene where floors can lie above one another.
    #[inline]
    pub fn floor(self) -> Option<f64> {
        if self.site().layers.are_several() {
            return Some(self.site().layers.ground(self.position(), self.layer()).0);
        }
        let floors = self.site().floors()?;
        Some(floors.mesh.polygon(self.polygon(floors)?).height(self.position()))
    }

    /// Whether a wall is there for this agent, from whichever side.
    #[inline]
    pub fn heeds(self, wall: &Wall) -> bool {
        let listed = |mesh: &TrackedMesh| self.polygon(mesh).is_none_or(|id| mesh.mesh.polygon(id).lists_wall(wall.id));
        wall.mask & self.traits().wall_mask != 0
            && (self.site().query.mesh.as_ref().is_none_or(listed) || wall.tenure != Tenure::Fixed)
            && self.is_level_with(wall)
    }

    #[inline]
    pub fn is_level_with(self, wall: &Wall) -> bool {
        match self.site().floors() {
            Some(_) => self.floor().is_none_or(|height| wall.is_level_with(self.position(), height)),
            None => wall.layer == self.layer(),
        }
    }

    /// Whether a line runs into a wall that this agent cannot pass.
    pub fn is_walled_off(self, line: Segment) -> bool {
        self.meets_wall(line, 0.0, |wall| wall.cuts(line))
    }

    /// The same, of the walls that stand still.
    pub fn meets_still_wall(self, line: Segment) -> bool {
        self.meets_wall(line, 0.0, |wall| wall.tenure != Tenure::Moving && wall.cuts(line))
    }

    /// Whether an outline is on its layer and of its classes.
    pub fn minds(self, outline: &Outline) -> bool {
        outline.layer == self.layer() && outline.mask & self.traits().wall_mask != 0
    }

    /// Whether `test` holds for a wall that this agent cannot pass, within about `margin` of a line.
    pub fn meets_wall(self, line: Segment, margin: f64, test: impl Fn(&Wall) -> bool) -> bool {
        let solid = |wall: &Wall| wall.mask & self.traits().wall_mask != 0 && self.is_level_with(wall);
        self.world.walls.any_along(line, margin, |wall| test(wall) && solid(wall))
    }

    /// Whether the two are on one floor, and the spatial query lets this one sense the other.
    pub fn can_sense(self, other: Self) -> bool {
        let in_sight = |mesh: &TrackedMesh| match (self.polygon(mesh), other.polygon(mesh)) {
            (Some(from), Some(to)) => mesh.mesh.sees(Segment::new(self.position(), other.position()), from, to),
            _ => true,
        };
        let touching = || self.position().distance(other.position()) < self.radius() + other.radius();
        self.floor().zip(other.floor()).is_none_or(|(own, others)| (own - others).abs() <= STOREY)
            && (self.site().query.mesh.as_ref().is_none_or(in_sight) || touching())
            && self.site().query.senses.as_ref().is_none_or(|senses| senses(self, other))
    }

    /// Those that the model will avoid, nearest first.
    pub fn neighbours(self, found: &mut Found) -> impl Iterator<Item = Agent<'a>> {
        let (strips, site) = (&self.world.strips, self.site());
        let at = move |rank| self.world.agent(strips.slot(rank));
        let accepts = |rank| !site.is_selective() || self.can_sense(at(rank));
        strips.nearest(strips.rank(self.slot), self.traits().wanted(), found, accepts);
        let hidden = move |other: &Self| self.is_walled_off(Segment::new(self.position(), other.position()));
        found.ranks().map(at).filter(move |other| !(site.query.test_visibility && hidden(other)))
    }

    /// Visits the walls that face it from within `range`, in no fixed order.
    pub fn walls_within(self, range: f64, mut visit: impl FnMut(&'a Wall)) {
        let (walls, position) = (&self.world.walls, self.position());
        walls.in_area(Bounds::at(position).grown(range), |index| {
            let wall = walls.get(index);
            if wall.faces(position) && wall.segment.distance(position) < range && self.heeds(wall) {
                visit(wall);
            }
        });
    }
}

/// One agent while it chooses a velocity: it may write to its own memory, and to nothing else.
pub(crate) struct Steering<'a> {
    pub agent: Agent<'a>,
    pub memory: &'a mut Memory,
    /// Room for a neighbour search.
    pub found: &'a mut Found,
}

/// One agent, to be changed. Agents act one at a time, in order of id.
pub(crate) struct Actor<'a> {
    pub plan: &'a Plan,
    pub world: &'a mut World,
    pub slot: usize,
    pub memory: &'a mut Memory,
}

impl Actor<'_> {
    pub fn agent(&self) -> Agent<'_> {
        self.world.agent(self.slot)
    }

    pub fn traits_mut(&mut self) -> &mut Traits {
        &mut self.world.agents.traits[self.slot]
    }

    pub fn mind_mut(&mut self) -> &mut Mind {
        &mut self.world.agents.minds[self.slot]
    }
}
