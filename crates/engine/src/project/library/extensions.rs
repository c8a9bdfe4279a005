//! Adapts a library's spatial queries, elevations, planners, goal selectors, conditions and actions.

use super::Registry;
use super::ffi::{Heading, Pair, RawAgent, RawAttribute, list, text, word};
use glam::DVec2;
use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int, c_void};
use throng_crowd::plugin::{self, Actor, Agent, Attributes, Made};

/// A planner is first given room for this many waypoints, and may ask for up to [`MOST_WAYPOINTS`].
const USUAL_WAYPOINTS: usize = 256;
const MOST_WAYPOINTS: usize = 1_000_000;
const MESSAGE_BYTES: usize = 512;

#[repr(C)]
struct RawText {
    name: *const c_char,
    help: *const c_char,
    is_file: c_int,
}

#[repr(C)]
struct RawSetup {
    values: *const f64,
    texts: *const *const c_char,
    data: *mut c_void,
}

/// A view is a `throng_view`, followed by what its functions need. The library sees only the first part.
#[repr(C)]
struct View<'a> {
    agent: RawAgent,
    seconds_in_state: f64,
    property: unsafe extern "C" fn(&View, *const c_char) -> f64,
    random: extern "C" fn(&View, u64) -> f64,
    is_in_state: unsafe extern "C" fn(&View, *const c_char) -> c_int,
    is_on_layer: unsafe extern "C" fn(&View, *const c_char) -> c_int,
    own: Agent<'a>,
}

/// An actor is a `throng_actor`. It collects changes, which are made when the action has returned.
#[repr(C)]
struct RawActor<'a> {
    set_property: unsafe extern "C" fn(&RawActor, *const c_char, f64) -> c_int,
    teleport: extern "C" fn(&RawActor, f64, f64),
    own: Agent<'a>,
    properties: RefCell<Vec<(String, f64)>>,
    destination: RefCell<Option<DVec2>>,
}

type Create = unsafe extern "C" fn(*mut RawSetup, *mut c_char, u32) -> c_int;
type Destroy = unsafe extern "C" fn(*const RawSetup);
type Plan = unsafe extern "C" fn(*const RawSetup, &View, *const [Pair; 2], u32, *mut Pair, u32) -> i32;

#[repr(C)]
pub(super) struct RawExtension {
    name: *const c_char,
    help: *const c_char,
    attribute_count: u32,
    attributes: *const RawAttribute,
    text_count: u32,
    texts: *const RawText,
    create: Option<Create>,
    destroy: Option<Destroy>,
    senses: Option<unsafe extern "C" fn(*const RawSetup, &View, &View) -> c_int>,
    height: Option<unsafe extern "C" fn(*const RawSetup, f64, f64) -> f64>,
    plan: Option<Plan>,
    select_goal: Option<unsafe extern "C" fn(*const RawSetup, &View, *mut Pair)>,
    holds: Option<unsafe extern "C" fn(*const RawSetup, &View) -> c_int>,
    act: Option<unsafe extern "C" fn(*const RawSetup, &View, &RawActor)>,
}

impl<'a> View<'a> {
    fn new(own: Agent<'a>) -> Self {
        unsafe extern "C" fn property(view: &View, name: *const c_char) -> f64 {
            // SAFETY: the header asks for a string that ends with a NUL.
            view.own.property(&unsafe { text(name) }).unwrap_or(f64::NAN)
        }
        extern "C" fn random(view: &View, occasion: u64) -> f64 {
            view.own.random(occasion)
        }
        unsafe extern "C" fn is_in_state(view: &View, name: *const c_char) -> c_int {
            // SAFETY: the header asks for a string that ends with a NUL.
            (view.own.state() == unsafe { text(name) }).into()
        }
        unsafe extern "C" fn is_on_layer(view: &View, name: *const c_char) -> c_int {
            // SAFETY: the header asks for a string that ends with a NUL.
            (view.own.layer() == unsafe { text(name) }).into()
        }
        let agent = RawAgent::new(own, [own.velocity(), DVec2::ZERO], own.crowd().time_step());
        Self { agent, seconds_in_state: own.seconds_in_state(), property, random, is_in_state, is_on_layer, own }
    }
}

impl<'a> RawActor<'a> {
    fn new(own: Agent<'a>) -> Self {
        unsafe extern "C" fn set_property(actor: &RawActor, name: *const c_char, value: f64) -> c_int {
            // SAFETY: the header asks for a string that ends with a NUL.
            let name = unsafe { text(name) };
            let is_valid = actor.own.property(&name).is_some() && !value.is_nan();
            actor.properties.borrow_mut().push((name, value));
            is_valid.into()
        }
        extern "C" fn teleport(actor: &RawActor, x: f64, y: f64) {
            actor.destination.replace(Some(DVec2::new(x, y)));
        }
        Self { set_property, teleport, own, properties: RefCell::default(), destination: RefCell::default() }
    }
}

/// A maker turns the attributes of one element in a file into an instance.
#[derive(Clone)]
struct Maker {
    numbers: Vec<String>,
    /// Each text has its name, and whether it names a file.
    texts: Vec<(String, bool)>,
    create: Option<Create>,
    destroy: Option<Destroy>,
}

/// An instance owns a `throng_setup` and all that it points to.
struct Instance {
    setup: RawSetup,
    _storage: (Vec<f64>, Vec<CString>, Vec<*const c_char>),
    destroy: Option<Destroy>,
}

// SAFETY: throng never changes an instance, and the header requires that its functions can be called from any thread.
unsafe impl Send for Instance {}
// SAFETY: the header requires that the functions can be called from several threads at once.
unsafe impl Sync for Instance {}

impl Maker {
    fn make(&self, attrs: &Attributes) -> Made<Instance> {
        let values: Vec<f64> = self.numbers.iter().map(|name| attrs.number(name)).collect();
        let read = |(name, is_file): &(String, bool)| {
            let text = if *is_file { attrs.path(name).display().to_string() } else { attrs.text(name).to_owned() };
            CString::new(text).map_err(|_| format!("{name} holds a NUL"))
        };
        let texts: Vec<CString> = self.texts.iter().map(read).collect::<Made<_>>()?;
        let pointers: Vec<*const c_char> = texts.iter().map(|text| text.as_ptr()).collect();
        let mut setup = RawSetup { values: values.as_ptr(), texts: pointers.as_ptr(), data: std::ptr::null_mut() };
        let mut message = [0 as c_char; MESSAGE_BYTES];
        // SAFETY: the setup is as the header promises, and the last byte of the message is never offered, so it stays a NUL.
        unsafe {
            if self.create.is_some_and(|create| create(&mut setup, message.as_mut_ptr(), MESSAGE_BYTES as u32 - 1) != 0)
            {
                return Err(format!("the plug-in refuses this element: {}", text(message.as_ptr())));
            }
        }
        Ok(Instance { setup, _storage: (values, texts, pointers), destroy: self.destroy })
    }
}

impl Instance {
    fn setup(&self) -> *const RawSetup {
        &self.setup
    }

    fn plan(&self, plan: Plan, agent: Agent, walls: &[[DVec2; 2]]) -> Option<Vec<DVec2>> {
        let walls: Vec<[Pair; 2]> = walls.iter().map(|wall| wall.map(Pair::from)).collect();
        let mut room = USUAL_WAYPOINTS;
        // The second call has the room that the first asked for.
        for _ in 0..2 {
            let mut waypoints = vec![[0.0; 2]; room];
            // SAFETY: both lists have the lengths that are passed with them.
            let count = unsafe {
                plan(
                    self.setup(),
                    &View::new(agent),
                    walls.as_ptr(),
                    walls.len() as u32,
                    waypoints.as_mut_ptr(),
                    room as u32,
                )
            };
            room = usize::try_from(count).ok().filter(|&count| count <= MOST_WAYPOINTS)?;
            if let Some(used) = waypoints.get(..room) {
                return Some(used.iter().map(|&point| point.into()).collect());
            }
        }
        None
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if let Some(destroy) = self.destroy {
            // SAFETY: the setup was created, and nothing uses it after this.
            unsafe { destroy(self.setup()) };
        }
    }
}

impl Registry {
    pub(super) fn adopt_extension(&mut self, raw: &RawExtension) -> Result<(), String> {
        // SAFETY: the header asks for strings that end with a NUL, and for lists that last.
        let heading = unsafe { Heading::read([raw.name, raw.help], raw.attributes, raw.attribute_count) };
        let Heading { name, numbers, mut declaration } = heading?;
        let mut texts = Vec::new();
        // SAFETY: the header asks the same of the texts.
        unsafe {
            for own in list(raw.texts, raw.text_count)? {
                let (name, _) = texts.push_mut((word(own.name)?, own.is_file != 0));
                declaration = declaration.text(name, &text(own.help));
            }
        }
        let maker = Maker { numbers, texts, create: raw.create, destroy: raw.destroy };

        let (tag, element) = match (raw.senses, raw.height, raw.plan, raw.select_goal, raw.holds, raw.act) {
            (Some(senses), None, None, None, None, None) => {
                let element = plugin::spatial_query(declaration, move |attrs| {
                    let it = maker.make(attrs)?;
                    // SAFETY: the arguments are as the header promises.
                    Ok(move |own: &Agent, other: &Agent| unsafe {
                        senses(it.setup(), &View::new(*own), &View::new(*other)) != 0
                    })
                });
                ("SpatialQuery", element)
            }
            (None, Some(height), None, None, None, None) => {
                let element = plugin::elevation(declaration, move |attrs| {
                    let it = maker.make(attrs)?;
                    // SAFETY: the arguments are as the header promises.
                    Ok(move |point: DVec2| unsafe { height(it.setup(), point.x, point.y) })
                });
                ("Elevation", element)
            }
            (None, None, Some(plan), None, None, None) => {
                let element = plugin::planner(declaration, move |attrs| {
                    let it = maker.make(attrs)?;
                    Ok(move |agent: &Agent, _: DVec2, walls: &[[DVec2; 2]]| it.plan(plan, *agent, walls))
                });
                ("VelComponent", element)
            }
            (None, None, None, Some(select), None, None) => {
                let element = plugin::goal_selector(declaration, move |attrs| {
                    let it = maker.make(attrs)?;
                    Ok(move |agent: &Agent| {
                        let mut goal = Pair::from(agent.position());
                        // SAFETY: the arguments are as the header promises.
                        unsafe { select(it.setup(), &View::new(*agent), &mut goal) };
                        goal.into()
                    })
                });
                ("GoalSelector", element)
            }
            (None, None, None, None, Some(holds), None) => {
                let element = plugin::condition(declaration, move |attrs| {
                    let it = maker.make(attrs)?;
                    // SAFETY: the arguments are as the header promises.
                    Ok(move |agent: &Agent| unsafe { holds(it.setup(), &View::new(*agent)) != 0 })
                });
                ("Condition", element)
            }
            (None, None, None, None, None, Some(act)) => {
                let element = plugin::action(declaration, move |attrs| {
                    let it = maker.make(attrs)?;
                    Ok(move |actor: &mut Actor| {
                        let raw = RawActor::new(actor.agent());
                        // SAFETY: the arguments are as the header promises.
                        unsafe { act(it.setup(), &View::new(actor.agent()), &raw) };
                        let RawActor { properties, destination, .. } = raw;
                        properties
                            .into_inner()
                            .into_iter()
                            .for_each(|(name, value)| _ = actor.set_property(&name, value));
                        if let Some(point) = destination.into_inner() {
                            actor.teleport(point);
                        }
                    })
                });
                ("Action", element)
            }
            _ => {
                return Err(format!(
                    "{name} must have exactly one of senses, height, plan, select_goal, holds and act"
                ));
            }
        };
        self.check_name_is_free(Some(tag), &name)?;
        self.add(element);
        Ok(())
    }
}
