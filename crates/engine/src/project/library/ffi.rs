//! Holds what both kinds of element in `include/throng_plugin.h` share: agents, attributes, and the reading of C's lists and texts.

use glam::DVec2;
use std::ffi::{CStr, c_char};
use throng_crowd::plugin::{Agent, Declaration};

/// A list that claims more items than this is taken to be corrupt.
const MOST_ITEMS: u32 = 1000;

pub(super) type Pair = [f64; 2];

#[repr(C)]
pub(super) struct RawAgent {
    vectors: [Pair; 5],
    numbers: [f64; 4],
    id: u32,
}

impl RawAgent {
    pub fn new(agent: Agent, [velocity, preferred]: [DVec2; 2], step: f64) -> Self {
        let target = agent.target().unwrap_or(agent.position());
        Self {
            vectors: [agent.position(), velocity, agent.facing(), preferred, target].map(Pair::from),
            numbers: [agent.radius(), agent.preferred_speed(), agent.crowd().time(), step],
            id: agent.id().number(),
        }
    }
}

#[repr(C)]
pub(super) struct RawAttribute {
    name: *const c_char,
    unit: *const c_char,
    help: *const c_char,
    default: f64,
}

/// A heading is the name of an element, and the names of its attributes with their declaration.
pub(super) struct Heading {
    pub name: String,
    pub numbers: Vec<String>,
    pub declaration: Declaration,
}

impl Heading {
    /// # Safety
    /// The texts must be null or end with a NUL, and `attributes` must lead to `count` items that last.
    pub unsafe fn read(
        [name, help]: [*const c_char; 2],
        attributes: *const RawAttribute,
        count: u32,
    ) -> Result<Self, String> {
        // SAFETY: the caller promises this of the element, and the header asks the same of its attributes.
        unsafe {
            let name = word(name)?;
            let mut declaration = Declaration::new(&name, &text(help));
            let mut numbers = Vec::new();
            for attribute in list(attributes, count)? {
                let name = numbers.push_mut(word(attribute.name)?);
                declaration = declaration.number(name, attribute.default, &text(attribute.unit), &text(attribute.help));
            }
            Ok(Self { name, numbers, declaration })
        }
    }
}

/// Reads a name that a scene file can use.
///
/// # Safety
/// A pointer that is not null must lead to a string that ends with a NUL.
pub(super) unsafe fn word(pointer: *const c_char) -> Result<String, String> {
    // SAFETY: the caller makes the same promise.
    let name = unsafe { text(pointer) };
    match name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        true => Ok(name),
        false => Err(format!("{name:?} is no name: use letters, digits and underscores")),
    }
}

/// # Safety
/// A pointer that is not null must lead to a string that ends with a NUL.
pub(super) unsafe fn text(pointer: *const c_char) -> String {
    // SAFETY: the caller promises that a pointer that is not null leads to a string that ends with a NUL.
    if pointer.is_null() { String::new() } else { unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned() }
}

/// # Safety
/// A pointer that is not null must lead to `count` items that last.
pub(super) unsafe fn list<T>(pointer: *const T, count: u32) -> Result<&'static [T], String> {
    match count {
        0 => Ok(&[]),
        // SAFETY: the pointer is not null, so the caller promises that it leads to `count` items that last.
        1..=MOST_ITEMS if !pointer.is_null() => Ok(unsafe { std::slice::from_raw_parts(pointer, count as usize) }),
        _ => Err(format!("one of its lists is missing, or longer than {MOST_ITEMS}")),
    }
}
