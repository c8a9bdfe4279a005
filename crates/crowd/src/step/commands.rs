//! This module executes the commands that callers send between steps. A refused command changes nothing.

use super::{Crowd, Plan};
use crate::agents::{AgentParams, Aim, Property, StateId};
use crate::behavior::{Actor, World};
use crate::scene::Entry;
use glam::{DVec2, Vec2};
use std::sync::Arc;
use throng_core::frame::{AgentId, Change, Command, CommandError, Destination, Drive, NewAgent};
use throng_core::geom::{WORLD_LIMIT, unit_at};
use throng_core::input::limits;

type Outcome<T = ()> = Result<T, CommandError>;

/// A command may give a speed of at most this many metres per second, which is also the greatest `max_speed`.
const FASTEST: f64 = 1e5;

/// Returns the index of a name among the known ones, or an error that lists them.
fn find<'a>(kind: &'static str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Outcome<usize> {
    known.clone().position(|own| own == name && !own.is_empty()).ok_or_else(|| CommandError::UnknownName {
        kind,
        name: name.into(),
        known: known.filter(|own| !own.is_empty()).map(String::from).collect(),
    })
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Outcome {
    if holds { Ok(()) } else { Err(CommandError::Invalid(otherwise())) }
}

fn check_position(point: DVec2) -> Outcome {
    require(point.length() <= WORLD_LIMIT, || format!("{point} is no position within {} km", WORLD_LIMIT / 1000.0))
}

fn check_velocity(velocity: DVec2) -> Outcome {
    require(velocity.length_squared() <= FASTEST * FASTEST, || {
        format!("{velocity} is no velocity of at most {FASTEST} m/s")
    })
}

fn check_heading(heading: f64) -> Outcome {
    require(heading.is_finite(), || format!("{heading} is no heading"))
}

/// Adds the row's number to an error in one of several rows.
fn in_row<T>(row: usize, rows: usize, outcome: Outcome<T>) -> Outcome<T> {
    outcome.map_err(|error| match error {
        CommandError::Invalid(why) if rows > 1 => CommandError::Invalid(format!("row {row}: {why}")),
        other => other,
    })
}

/// This is an agent that has been checked, and can be added.
struct CheckedAgent {
    entry: Entry,
    params: AgentParams,
    goal: Option<(Aim, u8)>,
}

/// The validator checks the names and values of a command against the world, and changes nothing.
struct Validator<'a> {
    world: &'a World,
}

impl Validator<'_> {
    fn state_named(&self, name: &str) -> Outcome<StateId> {
        find("state", name, self.world.plan.machine.states.iter().map(|state| state.name.as_str()))
            .map(|index| StateId(index as u32))
    }

    fn layer_named(&self, name: &str) -> Outcome<u8> {
        find("layer", name, self.world.info.layers.iter().map(String::as_str)).map(|index| index as u8)
    }

    fn check_open_ground(&self, point: DVec2, layer: u8) -> Outcome {
        check_position(point)?;
        require(self.world.site.is_open_ground(point, layer), || {
            format!(
                "{point} lies inside an obstacle, or outside the layer {:?}",
                self.world.info.layers[usize::from(layer)]
            )
        })
    }

    fn set_property(&self, params: &mut AgentParams, name: &str, value: f64) -> Outcome {
        let all = Property::all(self.world.plan.per_agent);
        let index = find("property", name, all.clone().map(|property| property.attr.name))?;
        let property = all.clone().nth(index).expect("the index is among them");
        let range = property.attr.min..=property.attr.max;
        require(value.is_finite() && range.contains(&value), || {
            format!("{name} cannot be {value}: it lies between {} and {}", range.start(), range.end())
        })?;
        property.set(params, value);
        Ok(())
    }

    fn slot_of(&self, id: AgentId) -> Outcome<usize> {
        self.world.agents.slot(id).ok_or(CommandError::NoSuchAgent(id))
    }

    /// Turns a destination into an aim and its layer. The agent's present goal, `held`, is accepted even if it is full.
    fn resolve(&self, to: &Destination, state: StateId, own_layer: u8, held: Option<u32>) -> Outcome<(Aim, u8)> {
        let state = &self.world.plan.machine.states[state.index()];
        require(!state.components.is_empty(), || {
            format!("state {:?} has no velocity component, so nobody in it walks to a goal", state.name)
        })?;
        let (point, layer) = match to {
            Destination::Point(point) => (*point, own_layer),
            Destination::PointOnLayer(point, name) => (*point, self.layer_named(name)?),
            &Destination::Listed { set, goal } => {
                let missing = || CommandError::Invalid(format!("there is no goal {goal} in set {set}"));
                let index = self.world.goals.by_ids(set, goal).ok_or_else(missing)?;
                let has_room = held == Some(index) || self.world.occupancy.has_room(index);
                require(has_room, || format!("goal {goal} of set {set} is at capacity"))?;
                return Ok((Aim::Listed(index), own_layer));
            }
            _ => return Err(CommandError::Unsupported),
        };
        self.check_open_ground(point, layer)?;
        Ok((Aim::Spot(point), layer))
    }
}

impl Crowd {
    fn validator(&self) -> Validator<'_> {
        Validator { world: &self.world }
    }

    pub(crate) fn execute(&mut self, command: &Command) -> Outcome {
        let plan = Arc::clone(&self.plan);
        match command {
            Command::Trigger(name) => {
                find("external trigger", name, self.world.info.triggers.iter().map(String::as_str))?;
                self.world.raised.insert(name.clone());
            }
            Command::DropObstacle(area, heights) => self.world.drop_obstacle(*area, heights),
            Command::LiftObstacle(point, heights) => self.world.lift_obstacle(*point, heights),
            Command::Slider(index, value) => {
                self.world.routing.as_mut().ok_or(CommandError::Unsupported)?.set_slider(*index, *value);
            }
            Command::Sketch(lines) => self.world.routing.as_mut().ok_or(CommandError::Unsupported)?.set_sketch(lines),
            Command::SetDoor { name, is_open } => {
                let door = find("door", name, self.world.site.doors.iter().map(|door| door.name.as_str()))?;
                let is_shut: fn(bool) -> bool = if *is_open { |_| false } else { |_| true };
                let leaves = self.world.site.doors[door].leaves;
                self.world.switch_obstacles(&[leaves], is_shut);
            }
            Command::Add(agents) => self.add(&plan, agents)?,
            Command::Remove(ids) => {
                let slots: Outcome<Vec<usize>> = ids.iter().map(|&id| self.validator().slot_of(id)).collect();
                self.withdraw(&plan, slots?);
            }
            Command::Agent(id, change) => self.change(&plan, self.validator().slot_of(*id)?, change)?,
            Command::Agents(changes) => self.all_or_nothing(changes.len(), |crowd, row| {
                let (id, change) = &changes[row];
                crowd.change(&plan, crowd.validator().slot_of(*id)?, change)
            })?,
            Command::Prefer(velocities) => self.prefer(velocities)?,
        }
        self.world.agents.refresh_strips();
        Ok(())
    }

    /// Applies each row in turn, and undoes them all if one fails. A row that fails must itself change nothing.
    fn all_or_nothing(&mut self, rows: usize, mut apply: impl FnMut(&mut Self, usize) -> Outcome) -> Outcome {
        let before = (rows > 1).then(|| self.clone());
        let outcome = (0..rows).try_for_each(|row| in_row(row, rows, apply(self, row)));
        if let (Err(_), Some(before)) = (&outcome, before) {
            *self = before;
        }
        outcome
    }

    fn prefer(&mut self, velocities: &[(AgentId, Vec2)]) -> Outcome {
        for (row, &(id, velocity)) in velocities.iter().enumerate() {
            self.validator().slot_of(id)?;
            in_row(row, velocities.len(), check_velocity(velocity.as_dvec2()))?;
        }
        for &(id, velocity) in velocities {
            let slot = self.validator().slot_of(id)?;
            self.world.agents.give_velocity(slot, Some(velocity));
        }
        Ok(())
    }

    fn actor<'a>(&'a mut self, plan: &'a Plan, slot: usize) -> Actor<'a> {
        Actor { plan: &plan.behavior, world: &mut self.world, slot, memory: &mut self.steering.memories[slot] }
    }

    /// Checks an agent that will enter after `earlier` others of the same command.
    fn check_new(&self, plan: &Plan, agent: &NewAgent, earlier: usize) -> Outcome<CheckedAgent> {
        let agents = &self.world.agents;
        let id = agents.entered() as usize + earlier;
        require(agents.len() + earlier < limits::AGENTS as usize && id < i32::MAX as usize, || {
            format!("the scene is at its limit of {} agents", limits::AGENTS)
        })?;
        require(!plan.profiles.is_empty() && !plan.behavior.machine.states.is_empty(), || {
            "an agent needs a profile and a state, and the scene lacks one of them".into()
        })?;
        let layer = agent.layer.as_deref().map_or(Ok(0), |name| self.validator().layer_named(name))?;
        let state = agent.state.as_deref().map_or(Ok(StateId(0)), |name| self.validator().state_named(name))?;
        let profiles = plan.profiles.iter().map(|profile| profile.name.as_str());
        let profile = agent.profile.as_deref().map_or(Ok(0), |name| find("profile", name, profiles))?;
        let mut params = plan.profiles[profile].draw(id as u32);
        for (name, value) in &agent.properties {
            self.validator().set_property(&mut params, name, *value)?;
        }
        self.validator().check_open_ground(agent.position, layer)?;
        check_velocity(agent.velocity)?;
        agent.heading.map_or(Ok(()), check_heading)?;
        let goal = agent.goal.as_ref().map(|to| self.validator().resolve(to, state, layer, None)).transpose()?;
        let layer = self.world.site.layers.track(layer, agent.position);
        Ok(CheckedAgent { entry: Entry { state, layer, moving: false, floor: None, party_size: 1 }, params, goal })
    }

    fn add(&mut self, plan: &Plan, agents: &[NewAgent]) -> Outcome {
        // Whether a listed goal has room depends on those who were added before.
        if agents.len() > 1 && agents.iter().any(|agent| matches!(agent.goal, Some(Destination::Listed { .. }))) {
            return self.all_or_nothing(agents.len(), |crowd, row| crowd.add(plan, &agents[row..=row]));
        }
        let check = |(row, agent)| in_row(row, agents.len(), self.check_new(plan, agent, row));
        let checked: Vec<CheckedAgent> = agents.iter().enumerate().map(check).collect::<Outcome<_>>()?;
        let first =
            self.spawn(plan, checked.iter().zip(agents).map(|(it, agent)| (&it.entry, agent.position, it.params)));
        for ((agent, checked), slot) in agents.iter().zip(checked).zip(first..) {
            if let Some((aim, layer)) = checked.goal {
                self.actor(plan, slot).replace_goal(aim, layer);
            }
            self.world.agents.set_velocity(slot, agent.velocity.as_vec2());
            let facing = &mut self.world.agents.motion[slot].facing;
            *facing = agent.heading.map_or(agent.velocity.as_vec2().normalize_or(*facing), |it| unit_at(it).as_vec2());
        }
        Ok(())
    }

    fn change(&mut self, plan: &Plan, slot: usize, change: &Change) -> Outcome {
        let agent = self.world.agent(slot);
        match change {
            Change::SetVelocity(velocity) => {
                check_velocity(*velocity)?;
                self.world.agents.set_velocity(slot, velocity.as_vec2());
            }
            Change::SetGoal(to) => {
                let own = agent.behavior_state();
                let (aim, layer) = self.validator().resolve(to, own.state, agent.layer(), own.aim.goal())?;
                self.actor(plan, slot).replace_goal(aim, layer);
            }
            Change::SetState(name) => {
                let state = self.validator().state_named(name)?;
                self.actor(plan, slot).change_state(state);
                self.world.agents.follow_teleports();
            }
            Change::SetProperty(name, value) => {
                let mut params = *agent.params();
                self.validator().set_property(&mut params, name, *value)?;
                *self.world.agents.params_mut(slot) = params;
            }
            &Change::Drive(drive, avoidance) => {
                match drive {
                    Drive::Velocity(velocity) => check_velocity(velocity)?,
                    Drive::Pose { position, heading } => {
                        check_position(position)?;
                        check_heading(heading)?;
                    }
                    Drive::Wheels { speed, turn } => {
                        require(speed.abs() <= FASTEST, || format!("{speed} is no speed of at most {FASTEST} m/s"))?;
                        require(turn.abs() <= FASTEST, || format!("{turn} is no rate of turn"))?;
                    }
                    _ => return Err(CommandError::Unsupported),
                }
                self.world.start_driving(slot, drive, avoidance, plan.sub_steps);
            }
            Change::Release => {
                let id = agent.id();
                self.world.drivers.release(id);
                self.world.agents.give_velocity(slot, None);
            }
            _ => return Err(CommandError::Unsupported),
        }
        Ok(())
    }
}
