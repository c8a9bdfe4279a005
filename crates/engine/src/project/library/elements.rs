//! Adapts a library's pedestrian models and velocity components.

use super::Registry;
use super::ffi::{Heading, Pair, RawAgent, RawAttribute};
use glam::DVec2;
use std::ffi::c_char;
use throng_crowd::plugin::{self, Agent, Attributes, Steering, Surroundings};

const VELOCITY_MODEL: u32 = 1;
const ACCELERATION_MODEL: u32 = 2;
const COMPONENT: u32 = 3;

type Answer = unsafe extern "C" fn(*const f64, *const RawAgent, *const [f64; 5], u32, *const [Pair; 3], u32, *mut Pair);

#[repr(C)]
pub(super) struct RawElement {
    kind: u32,
    attribute_count: u32,
    name: *const c_char,
    help: *const c_char,
    attributes: *const RawAttribute,
    largest_step: f64,
    answer: Option<Answer>,
}

#[derive(Clone)]
struct Foreign {
    answer: Answer,
    values: Vec<f64>,
    gives_accelerations: bool,
    largest_step: f64,
}

impl Foreign {
    fn ask(
        &self,
        agent: Agent,
        velocities: [DVec2; 2],
        step: f64,
        neighbours: &[[f64; 5]],
        walls: &[[Pair; 3]],
    ) -> DVec2 {
        let raw = RawAgent::new(agent, velocities, step);
        let mut result = [0.0; 2];
        // SAFETY: the arguments have the layouts and lengths that the header promises, and the library is never unloaded.
        unsafe {
            (self.answer)(
                self.values.as_ptr(),
                &raw,
                neighbours.as_ptr(),
                neighbours.len() as u32,
                walls.as_ptr(),
                walls.len() as u32,
                &mut result,
            )
        };
        result.into()
    }
}

impl plugin::Model for Foreign {
    fn advance(&self, around: &Surroundings) -> DVec2 {
        let neighbours: Vec<_> =
            around.neighbours().map(|it| [it.offset.x, it.offset.y, it.velocity.x, it.velocity.y, it.radius]).collect();
        let walls: Vec<_> = around.walls().map(|wall| [wall.start, wall.end, wall.nearest].map(Pair::from)).collect();
        self.ask(around.agent(), [around.velocity(), around.preferred_velocity()], around.step(), &neighbours, &walls)
    }

    fn gives_accelerations(&self) -> bool {
        self.gives_accelerations
    }

    fn largest_step(&self) -> f64 {
        if self.largest_step > 0.0 { self.largest_step } else { f64::INFINITY }
    }
}

impl plugin::VelComponent for Foreign {
    fn preferred_velocity(&self, steering: &mut Steering) -> DVec2 {
        let agent = steering.agent();
        self.ask(agent, [agent.velocity(), DVec2::ZERO], agent.crowd().time_step(), &[], &[])
    }
}

impl Registry {
    pub(super) fn adopt_element(&mut self, raw: &RawElement) -> Result<(), String> {
        // SAFETY: the header asks for strings that end with a NUL, and for lists that last.
        let heading = unsafe { Heading::read([raw.name, raw.help], raw.attributes, raw.attribute_count) };
        let Heading { name, numbers, declaration } = heading?;
        self.check_name_is_free((raw.kind == COMPONENT).then_some("VelComponent"), &name)?;
        let foreign = Foreign {
            answer: raw.answer.ok_or(format!("{name} has no function"))?,
            values: Vec::new(),
            gives_accelerations: raw.kind == ACCELERATION_MODEL,
            largest_step: raw.largest_step,
        };
        let make = move |attrs: &Attributes| {
            Ok(Foreign { values: numbers.iter().map(|name| attrs.number(name)).collect(), ..foreign.clone() })
        };
        match raw.kind {
            VELOCITY_MODEL | ACCELERATION_MODEL => self.add(plugin::model(declaration, make)),
            COMPONENT => self.add(plugin::component(declaration, make)),
            other => return Err(format!("{name} is of the unknown kind {other}")),
        };
        Ok(())
    }
}
