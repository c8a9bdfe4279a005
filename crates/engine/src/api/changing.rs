//! Changes a crowd between steps.

use super::Simulation;
use glam::DVec2;
use std::ops::Range;
use throng_core::frame::{AgentId, Avoidance, Change, Command, CommandError, Destination, Drive, NewAgent};

/// Changing a crowd between steps.
impl Simulation {
    pub(super) fn apply(&mut self, command: Command) -> Result<(), CommandError> {
        self.inner.apply(&command)?;
        self.columns.take();
        self.is_roster_stale |= !matches!(command, Command::Prefer(_) | Command::Agent(_, Change::Drive(..)));
        if let Some(measuring) = &mut self.measuring {
            measuring.note_change(if let Command::Remove(ids) = &command { ids } else { &[] });
        }
        if let Some(journal) = &mut self.journal {
            journal.push((self.inner.steps(), command));
        }
        Ok(())
    }

    /// Adds an agent, and returns its id. Ids are never reused.
    pub fn add(&mut self, agent: NewAgent) -> Result<AgentId, CommandError> {
        self.add_all(vec![agent]).map(|ids| AgentId(ids.start))
    }

    /// Adds all of these agents or none, and returns the numbers of their ids. It is far faster than adding many one by one.
    pub fn add_all(&mut self, agents: Vec<NewAgent>) -> Result<Range<u32>, CommandError> {
        let first = self.entered() as u32;
        self.apply(Command::Add(agents)).map(|()| first..self.entered() as u32)
    }

    /// Takes agents away. Those who had not finished count as missing from the travel times.
    pub fn remove(&mut self, ids: &[AgentId]) -> Result<(), CommandError> {
        self.apply(Command::Remove(ids.to_vec()))
    }

    /// Makes all of these changes in order, or none of them.
    pub fn change_all(&mut self, changes: Vec<(AgentId, Change)>) -> Result<(), CommandError> {
        self.apply(Command::Agents(changes))
    }

    /// Gives agents preferred velocities in place of those of their states, until they are [released](Self::release).
    ///
    /// The pedestrian model still moves them, so they avoid others and walls, and take their turn at doors.
    pub fn prefer(&mut self, velocities: impl IntoIterator<Item = (AgentId, DVec2)>) -> Result<(), CommandError> {
        self.apply(Command::Prefer(velocities.into_iter().map(|(id, velocity)| (id, velocity.as_vec2())).collect()))
    }

    /// Works like [`prefer`](Self::prefer) for every agent that is present. `velocity` is asked in order of id.
    pub fn prefer_each(&mut self, mut velocity: impl FnMut(AgentId) -> DVec2) -> Result<(), CommandError> {
        let mut entry = |id| (id, velocity(id).as_vec2());
        let velocities = match self.is_roster_stale {
            true => self.ids().iter().map(|&id| entry(id)).collect(),
            false => self.roster.iter().map(|&(id, _)| entry(id)).collect(),
        };
        self.apply(Command::Prefer(velocities))
    }

    /// Sets the velocity from which an agent's next step starts. To keep it at a velocity, [`drive`](Self::drive) it.
    pub fn set_velocity(&mut self, id: AgentId, velocity: impl Into<DVec2>) -> Result<(), CommandError> {
        self.apply(Command::Agent(id, Change::SetVelocity(velocity.into())))
    }

    /// Replaces an agent's goal until it leaves its state. The state's transitions still hold, `goal_reached` too.
    pub fn set_goal(&mut self, id: AgentId, goal: impl Into<Destination>) -> Result<(), CommandError> {
        self.apply(Command::Agent(id, Change::SetGoal(goal.into())))
    }

    /// Moves an agent to the state of this name, which chooses its goal.
    pub fn set_state(&mut self, id: AgentId, state: &str) -> Result<(), CommandError> {
        self.apply(Command::Agent(id, Change::SetState(state.into())))
    }

    /// Sets one of the properties that a profile gives, such as `pref_speed` or `r`.
    pub fn set_property(&mut self, id: AgentId, name: &str, value: f64) -> Result<(), CommandError> {
        self.apply(Command::Agent(id, Change::SetProperty(name.into(), value)))
    }

    /// Moves an agent from outside, in place of the pedestrian model, until it is [released](Self::release).
    ///
    /// Its state machine goes on, so it can still reach a goal and leave. It is never reported as stuck.
    pub fn drive(&mut self, id: AgentId, drive: Drive, avoidance: Avoidance) -> Result<(), CommandError> {
        self.apply(Command::Agent(id, Change::Drive(drive, avoidance)))
    }

    /// Hands an agent that is driven, or has been given a preferred velocity, back to its state and its model.
    pub fn release(&mut self, id: AgentId) -> Result<(), CommandError> {
        self.apply(Command::Agent(id, Change::Release))
    }

    /// Opens the door or the line of gates of this name.
    pub fn open_door(&mut self, name: &str) -> Result<(), CommandError> {
        self.apply(Command::SetDoor { name: name.into(), is_open: true })
    }

    /// Shuts the door or the line of gates of this name.
    pub fn shut_door(&mut self, name: &str) -> Result<(), CommandError> {
        self.apply(Command::SetDoor { name: name.into(), is_open: false })
    }

    /// Raises the external trigger of this name. Its events fire in the next step.
    pub fn fire(&mut self, trigger: &str) -> Result<(), CommandError> {
        self.apply(Command::Trigger(trigger.into()))
    }
}
