//! Changes a crowd between steps.

use crate::boundary::{
    Outcome, ThrongSimulation, ThrongStatus, changing, deliver, invalid, items, optional_text, text,
};
use std::ffi::c_char;
use throng_engine::{AgentId, Avoidance, Destination, Drive, NewAgent};

/// The others do all the avoiding, and the driven agent pushes aside any that it still meets.
pub const THRONG_AVOIDED: i32 = 0;
/// The others expect the driven agent to do its share of the avoiding.
pub const THRONG_SHARED: i32 = 1;
/// The others do not see the driven agent.
pub const THRONG_UNSEEN: i32 = 2;

/// This describes an agent to add. A name that is NULL stands for the scene's first, so start from `{0}`.
#[repr(C)]
pub struct ThrongNewAgent {
    pub position: [f64; 2],
    pub velocity: [f64; 2],
    pub layer: *const c_char,
    pub profile: *const c_char,
    pub state: *const c_char,
}

impl ThrongNewAgent {
    /// # Safety
    /// Each name must be null, or end with a NUL.
    unsafe fn read(&self) -> Outcome<NewAgent> {
        let mut agent = NewAgent::at(self.position).velocity(self.velocity);
        for (own, name) in
            [(&mut agent.layer, self.layer), (&mut agent.profile, self.profile), (&mut agent.state, self.state)]
        {
            // SAFETY: the caller promises that.
            *own = unsafe { optional_text(name) }?.map(String::from);
        }
        Ok(agent)
    }
}

fn avoidance(seen: i32) -> Outcome<Avoidance> {
    match seen {
        THRONG_AVOIDED => Ok(Avoidance::Full),
        THRONG_SHARED => Ok(Avoidance::Shared),
        THRONG_UNSEEN => Ok(Avoidance::Unseen),
        _ => Err(invalid(format!("{seen} is none of THRONG_AVOIDED, THRONG_SHARED and THRONG_UNSEEN"))),
    }
}

/// Adds all of these agents or none, and writes their ids to `ids` unless that is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_add(
    simulation: Option<&mut ThrongSimulation>,
    agents: *const ThrongNewAgent,
    count: usize,
    ids: *mut u32,
) -> ThrongStatus {
    changing(simulation, |own| {
        // SAFETY: the header asks the caller for valid pointers.
        unsafe {
            let agents = items(agents, count, "agents")?.iter().map(|agent| agent.read()).collect::<Outcome<_>>()?;
            let added = own.add_all(agents)?;
            if ids.is_null() { Ok(()) } else { deliver(added, ids, count, None) }
        }
    })
}

/// Removes all of these agents or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_remove(
    simulation: Option<&mut ThrongSimulation>,
    ids: *const u32,
    count: usize,
) -> ThrongStatus {
    changing(simulation, |own| {
        // SAFETY: the header asks the caller for valid pointers.
        let ids: Vec<AgentId> = unsafe { items(ids, count, "ids") }?.iter().map(|&id| id.into()).collect();
        Ok(own.remove(&ids)?)
    })
}

/// Gives agents preferred velocities, as x and y for each, until they are released. The pedestrian model still moves them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_prefer(
    simulation: Option<&mut ThrongSimulation>,
    ids: *const u32,
    velocities: *const f64,
    count: usize,
) -> ThrongStatus {
    changing(simulation, |own| {
        // SAFETY: the header asks the caller for valid pointers.
        let (ids, velocities) =
            unsafe { (items(ids, count, "ids")?, items(velocities.cast::<[f64; 2]>(), count, "velocities")?) };
        Ok(own.prefer(ids.iter().zip(velocities).map(|(&id, &velocity)| (id.into(), velocity.into())))?)
    })
}

/// Replaces an agent's goal until it leaves its state. `layer` is NULL for its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_set_goal(
    simulation: Option<&mut ThrongSimulation>,
    agent: u32,
    x: f64,
    y: f64,
    layer: *const c_char,
) -> ThrongStatus {
    changing(simulation, |own| {
        // SAFETY: the header asks the caller for valid pointers.
        let goal = match unsafe { optional_text(layer) }? {
            Some(layer) => Destination::PointOnLayer([x, y].into(), layer.into()),
            None => [x, y].into(),
        };
        Ok(own.set_goal(agent.into(), goal)?)
    })
}

/// Moves an agent to the state of this name, which chooses its goal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_set_state(
    simulation: Option<&mut ThrongSimulation>,
    agent: u32,
    state: *const c_char,
) -> ThrongStatus {
    changing(simulation, |own| {
        // SAFETY: the header asks the caller for valid pointers.
        let state = unsafe { text(state, "state") }?;
        Ok(own.set_state(agent.into(), state)?)
    })
}

/// Sets one of the properties that a profile gives, such as "pref_speed" or "r".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_set_property(
    simulation: Option<&mut ThrongSimulation>,
    agent: u32,
    name: *const c_char,
    value: f64,
) -> ThrongStatus {
    changing(simulation, |own| {
        // SAFETY: the header asks the caller for valid pointers.
        let name = unsafe { text(name, "name") }?;
        Ok(own.set_property(agent.into(), name, value)?)
    })
}

/// Sets the velocity from which an agent's next step starts.
#[unsafe(no_mangle)]
pub extern "C" fn throng_set_velocity(
    simulation: Option<&mut ThrongSimulation>,
    agent: u32,
    x: f64,
    y: f64,
) -> ThrongStatus {
    changing(simulation, |own| Ok(own.set_velocity(agent.into(), [x, y])?))
}

/// Keeps an agent at a velocity in place of the pedestrian model. `seen` is THRONG_AVOIDED, THRONG_SHARED or THRONG_UNSEEN.
#[unsafe(no_mangle)]
pub extern "C" fn throng_drive_velocity(
    simulation: Option<&mut ThrongSimulation>,
    agent: u32,
    x: f64,
    y: f64,
    seen: i32,
) -> ThrongStatus {
    changing(simulation, |own| Ok(own.drive(agent.into(), Drive::Velocity([x, y].into()), avoidance(seen)?)?))
}

/// Keeps an agent at a speed along its heading, and at a rate of turn in radians per second.
#[unsafe(no_mangle)]
pub extern "C" fn throng_drive_wheels(
    simulation: Option<&mut ThrongSimulation>,
    agent: u32,
    speed: f64,
    turn: f64,
    seen: i32,
) -> ThrongStatus {
    changing(simulation, |own| Ok(own.drive(agent.into(), Drive::Wheels { speed, turn }, avoidance(seen)?)?))
}

/// Puts an agent exactly at a pose by the end of the next step, whatever is in the way. That suits a game's own characters.
#[unsafe(no_mangle)]
pub extern "C" fn throng_drive_pose(
    simulation: Option<&mut ThrongSimulation>,
    agent: u32,
    x: f64,
    y: f64,
    heading: f64,
    seen: i32,
) -> ThrongStatus {
    changing(simulation, |own| {
        Ok(own.drive(agent.into(), Drive::Pose { position: [x, y].into(), heading }, avoidance(seen)?)?)
    })
}

/// Hands an agent that is driven, or has been given a preferred velocity, back to its state and its model.
#[unsafe(no_mangle)]
pub extern "C" fn throng_release(simulation: Option<&mut ThrongSimulation>, agent: u32) -> ThrongStatus {
    changing(simulation, |own| Ok(own.release(agent.into())?))
}

/// Opens or shuts the door or the line of gates of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_set_door(
    simulation: Option<&mut ThrongSimulation>,
    name: *const c_char,
    is_open: i32,
) -> ThrongStatus {
    changing(simulation, |own| {
        // SAFETY: the header asks the caller for valid pointers.
        let name = unsafe { text(name, "name") }?;
        Ok(if is_open != 0 { own.open_door(name) } else { own.shut_door(name) }?)
    })
}

/// Raises the external trigger of this name. Its events fire in the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_fire(simulation: Option<&mut ThrongSimulation>, name: *const c_char) -> ThrongStatus {
    changing(simulation, |own| {
        // SAFETY: the header asks the caller for valid pointers.
        let name = unsafe { text(name, "name") }?;
        Ok(own.fire(name)?)
    })
}
