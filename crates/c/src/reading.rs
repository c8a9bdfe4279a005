//! Reads a simulation into arrays that the caller owns.

use crate::boundary::{Failure, ThrongSimulation, ThrongStatus, changing, deliver, deliver_text, given, reading, text};
use std::ffi::c_char;
use throng_engine::{Event, Lidar, Object, Vector};

/// This id stands for a wall, where a ray or a body has met one.
pub const THRONG_WALL: i64 = -2;
/// This id stands for nothing, where a ray has met nothing.
pub const THRONG_NOTHING: i64 = -1;

/// These facts describe a simulation as it is now.
#[repr(C)]
pub struct ThrongInfo {
    pub time: f64,
    pub time_step: f64,
    pub steps: u64,
    /// The number of agents that are present.
    pub agents: usize,
    pub states: usize,
    pub layers: usize,
    pub triggers: usize,
    /// 1 if everyone has finished and nobody is still to come, or the duration is over.
    pub has_ended: i32,
}

/// This is one agent. Its vectors are x, y and z, with z up.
#[repr(C)]
pub struct ThrongAgent {
    /// Ids count from 0, and are never reused.
    pub id: u32,
    pub state: u32,
    pub layer: u32,
    /// The `class` of its profile.
    pub label: u32,
    pub radius: f64,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    pub facing: [f64; 3],
    pub preferred_velocity: [f64; 3],
    /// The nearest place in its goal where its body fits, or NaN.
    pub goal: [f64; 3],
}

#[repr(C)]
pub struct ThrongWall {
    pub start: [f64; 2],
    pub end: [f64; 2],
    pub layer: u32,
}

#[repr(C)]
pub enum ThrongEventKind {
    Entered = 0,
    Left = 1,
    /// `value` is the new state.
    ChangedState = 2,
    /// A driven agent has touched the agent with the id `value`, or THRONG_WALL.
    Touched = 3,
    /// An event of the scene has fired, or a door has moved. `throng_event_name` says which.
    Fired = 4,
}

#[repr(C)]
pub struct ThrongEvent {
    pub kind: ThrongEventKind,
    pub agent: u32,
    pub value: i64,
}

/// A lidar's rays run anticlockwise across `fov` radians, centred on the agent's heading.
#[repr(C)]
pub struct ThrongLidar {
    pub rays: usize,
    pub fov: f64,
    pub range: f64,
    /// The standard deviation of the error in a range.
    pub noise: f64,
}

#[repr(C)]
pub struct ThrongEcho {
    pub range: f64,
    /// An agent's id, THRONG_WALL or THRONG_NOTHING.
    pub hit: i64,
}

fn object_id(object: Object) -> i64 {
    match object {
        Object::Wall => THRONG_WALL,
        Object::Agent(id) => id.number().into(),
    }
}

fn nth<T>(mut items: impl Iterator<Item = T>, index: usize, kind: &str) -> Result<T, Failure> {
    items.nth(index).ok_or_else(|| Failure(ThrongStatus::NotFound, format!("there is no {kind} {index}")))
}

#[unsafe(no_mangle)]
pub extern "C" fn throng_info(simulation: Option<&ThrongSimulation>, info: Option<&mut ThrongInfo>) -> ThrongStatus {
    reading(simulation, |own| {
        *given(info, "info")? = ThrongInfo {
            time: own.time(),
            time_step: own.time_step(),
            steps: own.steps(),
            agents: own.count(),
            states: own.state_names().len(),
            layers: own.layer_names().len(),
            triggers: own.triggers().len(),
            has_ended: own.has_ended().into(),
        };
        Ok(())
    })
}

/// Gives a digest that is equal for runs that agree to the last bit, as in `throng run --json`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_state_hash(simulation: Option<&ThrongSimulation>, hash: Option<&mut u64>) -> ThrongStatus {
    reading(simulation, |own| given(hash, "hash").map(|hash| *hash = own.state_hash()))
}

/// Lists the agents that are present, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_agents(
    simulation: Option<&ThrongSimulation>,
    agents: *mut ThrongAgent,
    capacity: usize,
    count: Option<&mut usize>,
) -> ThrongStatus {
    reading(simulation, |own| {
        let agent = |row: usize| ThrongAgent {
            id: own.ids()[row].number(),
            state: own.states()[row],
            layer: own.layers()[row].into(),
            label: own.classes()[row],
            radius: own.radii()[row],
            position: own.positions()[row].into(),
            velocity: own.velocities()[row].into(),
            facing: own.facings()[row].into(),
            preferred_velocity: own.vectors(Vector::PreferredVelocity)[row].into(),
            goal: own.vectors(Vector::Goal)[row].into(),
        };
        // SAFETY: the header asks the caller for valid pointers.
        unsafe { deliver((0..own.count()).map(agent), agents, capacity, count) }
    })
}

/// Writes only the x, y and z of each agent, in order of id. `capacity` and `count` are in agents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_positions(
    simulation: Option<&ThrongSimulation>,
    positions: *mut f64,
    capacity: usize,
    count: Option<&mut usize>,
) -> ThrongStatus {
    // SAFETY: the header asks the caller for valid pointers.
    reading(simulation, |own| unsafe {
        deliver(own.positions().iter().map(|it| it.to_array()), positions.cast(), capacity, count)
    })
}

/// Lists the walls that are there now, with shut doors and the edges of floors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_walls(
    simulation: Option<&ThrongSimulation>,
    walls: *mut ThrongWall,
    capacity: usize,
    count: Option<&mut usize>,
) -> ThrongStatus {
    reading(simulation, |own| {
        let all = own.walls().into_iter().map(|([start, end], layer)| ThrongWall {
            start: start.into(),
            end: end.into(),
            layer: layer.into(),
        });
        // SAFETY: the header asks the caller for valid pointers.
        unsafe { deliver(all, walls, capacity, count) }
    })
}

/// Lists what happened during the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_events(
    simulation: Option<&ThrongSimulation>,
    events: *mut ThrongEvent,
    capacity: usize,
    count: Option<&mut usize>,
) -> ThrongStatus {
    let convert = |event: &Event| {
        let (kind, agent, value) = match *event {
            Event::Entered(id) => (ThrongEventKind::Entered, id.number(), 0),
            Event::Left(id) => (ThrongEventKind::Left, id.number(), 0),
            Event::ChangedState { id, to, .. } => (ThrongEventKind::ChangedState, id.number(), to.into()),
            Event::Touched(id, object) => (ThrongEventKind::Touched, id.number(), object_id(object)),
            _ => (ThrongEventKind::Fired, u32::MAX, 0),
        };
        ThrongEvent { kind, agent, value }
    };
    // SAFETY: the header asks the caller for valid pointers.
    reading(simulation, |own| unsafe { deliver(own.events().iter().map(convert), events, capacity, count) })
}

/// Names the event with this index among those of `throng_events`. Only one that has fired has a name that is not empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_event_name(
    simulation: Option<&ThrongSimulation>,
    index: usize,
    name: *mut c_char,
    capacity: usize,
    size: Option<&mut usize>,
) -> ThrongStatus {
    reading(simulation, |own| {
        let own_name =
            if let Event::Scene(name) = nth(own.events().iter(), index, "event")? { name.as_str() } else { "" };
        // SAFETY: the header asks the caller for valid pointers.
        unsafe { deliver_text(own_name, name, capacity, size) }
    })
}

/// Names a state of the behaviour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_state_name(
    simulation: Option<&ThrongSimulation>,
    index: usize,
    name: *mut c_char,
    capacity: usize,
    size: Option<&mut usize>,
) -> ThrongStatus {
    reading(simulation, |own| {
        let own_name = nth(own.state_names().into_iter(), index, "state")?;
        // SAFETY: the header asks the caller for valid pointers.
        unsafe { deliver_text(own_name, name, capacity, size) }
    })
}

/// Names a layer. The first is the ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_layer_name(
    simulation: Option<&ThrongSimulation>,
    index: usize,
    name: *mut c_char,
    capacity: usize,
    size: Option<&mut usize>,
) -> ThrongStatus {
    reading(simulation, |own| {
        let own_name = nth(own.layer_names().iter(), index, "layer")?;
        // SAFETY: the header asks the caller for valid pointers.
        unsafe { deliver_text(own_name, name, capacity, size) }
    })
}

/// Names an external trigger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_trigger_name(
    simulation: Option<&ThrongSimulation>,
    index: usize,
    name: *mut c_char,
    capacity: usize,
    size: Option<&mut usize>,
) -> ThrongStatus {
    reading(simulation, |own| {
        let own_name = nth(own.triggers().iter(), index, "trigger")?;
        // SAFETY: the header asks the caller for valid pointers.
        unsafe { deliver_text(own_name, name, capacity, size) }
    })
}

/// Writes the figures of the run so far, as the JSON object of `throng run --json`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_summary(
    simulation: Option<&ThrongSimulation>,
    json: *mut c_char,
    capacity: usize,
    size: Option<&mut usize>,
) -> ThrongStatus {
    // SAFETY: the header asks the caller for valid pointers.
    reading(simulation, |own| unsafe { deliver_text(&own.summary().json().to_string(), json, capacity, size) })
}

/// Gives the latest reading of a line or an area, such as "gates.flow". It is NaN until it is known.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_measurement(
    simulation: Option<&ThrongSimulation>,
    name: *const c_char,
    value: Option<&mut f64>,
) -> ThrongStatus {
    reading(simulation, |own| {
        // SAFETY: the header asks the caller for valid pointers.
        let name = unsafe { text(name, "name") }?;
        let known = own.measurement_names();
        let unknown = || throng_engine::CommandError::UnknownName {
            kind: "measurement",
            name: name.into(),
            known: known.to_vec(),
        };
        let index = known.iter().position(|own| own == name).ok_or_else(unknown)?;
        given(value, "value").map(|value| *value = own.measurements()[index])
    })
}

/// Writes the warnings of loading and of the steps, and forgets them once they have been written. The library prints nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_take_warnings(
    simulation: Option<&mut ThrongSimulation>,
    warnings: *mut c_char,
    capacity: usize,
    size: Option<&mut usize>,
) -> ThrongStatus {
    changing(simulation, |own| {
        let all: String = own.warnings().iter().map(|warning| format!("{warning}\n")).collect();
        // SAFETY: the header asks the caller for valid pointers.
        unsafe { deliver_text(&all, warnings, capacity, size) }?;
        if !warnings.is_null() {
            own.take_warnings();
        }
        Ok(())
    })
}

/// Scans from an agent. `echoes` needs room for the lidar's rays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_scan(
    simulation: Option<&ThrongSimulation>,
    agent: u32,
    lidar: Option<&ThrongLidar>,
    echoes: *mut ThrongEcho,
) -> ThrongStatus {
    reading(simulation, |own| {
        let &ThrongLidar { rays, fov, range, noise } = given(lidar, "lidar")?;
        let found = own.scan(agent.into(), &Lidar::new(rays, fov, range, noise)?)?;
        let found =
            found.iter().map(|echo| ThrongEcho { range: echo.range, hit: echo.hit.map_or(THRONG_NOTHING, object_id) });
        // SAFETY: the header asks the caller for valid pointers.
        unsafe { deliver(found, echoes, rays, None) }
    })
}

/// Lists the ids of up to `capacity` agents within `range` of one, nearest first. With `occlusion`, hidden ones are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_nearest(
    simulation: Option<&ThrongSimulation>,
    agent: u32,
    range: f64,
    occlusion: i32,
    ids: *mut u32,
    capacity: usize,
    count: Option<&mut usize>,
) -> ThrongStatus {
    reading(simulation, |own| {
        let count = given(count, "count")?;
        let most = if ids.is_null() { usize::MAX } else { capacity };
        let found = own.nearest(agent.into(), most, range, occlusion != 0)?;
        // SAFETY: the header asks the caller for valid pointers.
        unsafe { deliver(found.iter().map(|it| it.id.number()), ids, capacity, Some(count)) }
    })
}
