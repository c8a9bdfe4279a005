//! These are the 21 functions of Menge's C API, which act on one global simulator.

#![allow(non_snake_case)]

mod simulator;

use crate::boundary::{optional_text, text};
use simulator::{Simulator, with_simulator};
use std::ffi::{c_char, c_int};
use throng_engine::Vector;
use throng_engine::glam::DVec3;

/// This is 0 or 1. It fills four bytes, so that it reads the same as a C++ `bool` and as the `bool` of a .NET import.
pub type MengeBool = i32;

type Place<'a> = Option<&'a mut f32>;

/// Writes each value to its place, and says whether there were any. A null place is skipped.
fn write<const N: usize>(values: Option<[f64; N]>, places: [Place; N]) -> MengeBool {
    let Some(values) = values else { return 0 };
    for (place, value) in places.into_iter().zip(values) {
        if let Some(place) = place {
            *place = value as f32;
        }
    }
    1
}

fn vector(index: usize, which: Vector) -> Option<DVec3> {
    with_simulator(|own| own.vector(index, which))
}

fn wall(index: usize) -> Option<[f64; 6]> {
    with_simulator(|own| own.wall(index).map(|([start, end], _)| [start.x, 0.0, start.y, end.x, 0.0, end.y]))
}

/// Discards any earlier simulator, and loads one with a step of 0.1 s. `pluginPath` is a folder of throng's plug-ins, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn InitSimulator(
    behaveFile: *const c_char,
    sceneFile: *const c_char,
    model: *const c_char,
    pluginPath: *const c_char,
) -> MengeBool {
    // SAFETY: the header asks the caller for valid pointers.
    simulator::replace(|| unsafe {
        Simulator::open(
            text(behaveFile, "behaveFile")?,
            text(sceneFile, "sceneFile")?,
            text(model, "model")?,
            optional_text(pluginPath)?,
        )
    })
    .into()
}

/// Sets the seconds by which each later `DoStep` advances.
#[unsafe(no_mangle)]
pub extern "C" fn SetTimeStep(timeStep: f32) {
    with_simulator(|own| own.set_time_step(timeStep));
}

/// Takes one step, and says whether the run goes on. Once it has ended, this does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn DoStep() -> MengeBool {
    with_simulator(|own| Ok(own.step())).unwrap_or(false).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn StateCount() -> usize {
    with_simulator(|own| Ok(own.states.len())).unwrap_or(0)
}

/// Returns a name that lasts until the next `InitSimulator`, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn GetStateName(stateId: usize) -> *const c_char {
    with_simulator(|own| Ok(own.states.get(stateId).map(|name| name.as_ptr()))).flatten().unwrap_or(std::ptr::null())
}

/// Counts the agents that have entered. In a scene that people leave, the getters fail for those who have left.
#[unsafe(no_mangle)]
pub extern "C" fn AgentCount() -> usize {
    with_simulator(|own| Ok(own.simulation.entered())).unwrap_or(0)
}

/// Gives the scene's x, the elevation, and the scene's y.
#[unsafe(no_mangle)]
pub extern "C" fn GetAgentPosition(
    i: usize,
    x: Option<&mut f32>,
    y: Option<&mut f32>,
    z: Option<&mut f32>,
) -> MengeBool {
    write(vector(i, Vector::Position).map(|it| [it.x, it.z, it.y]), [x, y, z])
}

/// Gives the velocity along the scene's x, then 0, and the velocity along the scene's y.
#[unsafe(no_mangle)]
pub extern "C" fn GetAgentVelocity(
    i: usize,
    x: Option<&mut f32>,
    y: Option<&mut f32>,
    z: Option<&mut f32>,
) -> MengeBool {
    write(vector(i, Vector::Velocity).map(|it| [it.x, 0.0, it.y]), [x, y, z])
}

#[unsafe(no_mangle)]
pub extern "C" fn GetAgentPrefVelocity(i: usize, x: Option<&mut f32>, y: Option<&mut f32>) -> MengeBool {
    write(vector(i, Vector::PreferredVelocity).map(|it| [it.x, it.y]), [x, y])
}

#[unsafe(no_mangle)]
pub extern "C" fn GetAgentState(i: usize, stateId: Option<&mut usize>) -> MengeBool {
    let state = with_simulator(|own| Ok(own.simulation.states()[own.row(i)?] as usize));
    state.zip(stateId).map(|(state, place)| *place = state).is_some().into()
}

/// Gives the facing as a unit vector in the scene's x and y.
#[unsafe(no_mangle)]
pub extern "C" fn GetAgentOrient(i: usize, x: Option<&mut f32>, y: Option<&mut f32>) -> MengeBool {
    write(vector(i, Vector::Facing).map(|it| [it.x, it.y]), [x, y])
}

/// Returns the class of the agent's profile, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn GetAgentClass(i: usize) -> c_int {
    with_simulator(|own| Ok(own.simulation.classes()[own.row(i)?] as c_int)).unwrap_or(-1)
}

/// Returns the agent's radius, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn GetAgentRadius(i: usize) -> f32 {
    with_simulator(|own| Ok(own.simulation.radii()[own.row(i)?] as f32)).unwrap_or(-1.0)
}

#[unsafe(no_mangle)]
pub extern "C" fn ExternalTriggerCount() -> c_int {
    with_simulator(|own| Ok(own.triggers.len() as c_int)).unwrap_or(0)
}

/// Returns a name that lasts until the next `InitSimulator`, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn ExternalTriggerName(i: c_int) -> *const c_char {
    with_simulator(|own| Ok(own.triggers.get(i as usize).map(|name| name.as_ptr())))
        .flatten()
        .unwrap_or(std::ptr::null())
}

/// Raises a trigger. An unknown name is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn FireExternalTrigger(triggerName: *const c_char) {
    // SAFETY: the header asks the caller for valid pointers.
    with_simulator(|own| own.fire(unsafe { text(triggerName, "triggerName") }?));
}

/// Counts the wall segments.
#[unsafe(no_mangle)]
pub extern "C" fn ObstacleCount() -> usize {
    with_simulator(|own| Ok(own.walls.len())).unwrap_or(0)
}

/// Returns the segment that starts where this one ends, or `ObstacleCount()` if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn GetNextObstacle(i: usize) -> usize {
    with_simulator(|own| Ok(own.wall(i).map_or(own.walls.len(), |(_, next)| next))).unwrap_or(0)
}

/// Gives both ends of a segment, each as the scene's x, 0, and the scene's y.
#[unsafe(no_mangle)]
pub extern "C" fn GetObstacleEndPoints(
    i: usize,
    x0: Option<&mut f32>,
    y0: Option<&mut f32>,
    z0: Option<&mut f32>,
    x1: Option<&mut f32>,
    y1: Option<&mut f32>,
    z1: Option<&mut f32>,
) -> MengeBool {
    write(wall(i), [x0, y0, z0, x1, y1, z1])
}

#[unsafe(no_mangle)]
pub extern "C" fn GetObstacleP0(
    i: usize,
    x0: Option<&mut f32>,
    y0: Option<&mut f32>,
    z0: Option<&mut f32>,
) -> MengeBool {
    write(wall(i), [x0, y0, z0, None, None, None])
}

#[unsafe(no_mangle)]
pub extern "C" fn GetObstacleP1(
    i: usize,
    x1: Option<&mut f32>,
    y1: Option<&mut f32>,
    z1: Option<&mut f32>,
) -> MengeBool {
    write(wall(i), [None, None, None, x1, y1, z1])
}
