//! This module lets other crates add elements.
//!
//! Each function here takes a [`Declaration`] and a way to make the element from its [`Attributes`], and gives an
//! [`Element`] for the engine's `Registry::add`. Scene files then name it by `type`, or for a model by `model`.
//!
//! Elements are called from several threads, and cannot change after they are made. A run stays repeatable as
//! long as they answer from their arguments alone.

mod declaration;
mod kinds;
mod model;
mod planner;
mod setup;
mod views;

pub use declaration::{Attributes, Declaration};
pub use kinds::{VelComponent, component, spatial_query, transition_target, trigger};
pub use kinds::{action, condition, effect, elevation, event_target, goal, goal_selector, integrator, modifier};
pub use model::{Model, Neighbour, Surroundings, Wall, model};
pub use planner::planner;
pub use setup::{generator, obstacle_set, profile_selector, state_selector};
pub use views::{Actor, Agent, Crowd, Notes, Steering};

use crate::behavior::Loader;
use crate::load::{Elements, Extensible};
use throng_core::input::{Attr, Spec};

/// Making an element gives either the element, or a message that says what is wrong with its attributes.
pub type Made<T> = Result<T, String>;

/// This is an element that is ready to be added to a registry.
pub struct Element(Box<dyn FnOnce(&mut Elements)>);

impl Element {
    /// Wraps a plug-in's element. `shared` holds the attributes that every element of the tag takes, and `adapt` turns
    /// the plug-in's type into the internal one.
    fn new<T, P: Extensible + ?Sized>(
        (tag, shared): (&'static str, &[Attr]),
        declaration: Declaration,
        make: impl Fn(&Attributes) -> Made<T> + Send + Sync + 'static,
        adapt: impl Fn(T, &Attributes, &mut Loader) -> Option<Box<P>> + Send + Sync + 'static,
    ) -> Self {
        let spec: Spec = declaration.into_spec(tag, shared);
        Self(Box::new(move |elements| {
            P::catalog_mut(elements).add(spec, move |attrs, loader| match make(&Attributes(attrs)) {
                Ok(element) => adapt(element, &Attributes(attrs), loader),
                Err(message) => {
                    loader.report.error(attrs.place(), message);
                    None
                }
            });
        }))
    }

    #[doc(hidden)]
    pub fn add_to(self, elements: &mut Elements) {
        self.0(elements);
    }
}
