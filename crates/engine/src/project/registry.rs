//! The registry lists every element and view layer that the program can use.

use std::path::PathBuf;
use std::sync::Arc;
use throng_core::draw::Context;
use throng_core::input::Spec;
use throng_crowd::Elements;
use throng_crowd::plugin::Element;

type ContextMaker = Arc<dyn Fn() -> Box<dyn Context> + Send + Sync>;

/// A registry holds the built-in elements, and whatever has been added to them.
#[derive(Clone, Default)]
pub struct Registry {
    pub(super) elements: Arc<Elements>,
    contexts: Vec<ContextMaker>,
    /// These shared libraries have been loaded, and are inputs of every project.
    pub(super) libraries: Vec<PathBuf>,
}

impl Registry {
    /// Creates a registry with every built-in element.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an element from [`plugin`](crate::plugin). It replaces any of the same kind and name.
    pub fn add(&mut self, element: Element) -> &mut Self {
        element.add_to(Arc::make_mut(&mut self.elements));
        self
    }

    /// Adds a layer to the view, above the built-in ones. `make` is called for each scene that is opened.
    pub fn add_context<C: Context + 'static>(&mut self, make: impl Fn() -> C + Send + Sync + 'static) -> &mut Self {
        self.contexts.push(Arc::new(move || Box::new(make())));
        self
    }

    pub fn contexts(&self) -> impl Iterator<Item = Box<dyn Context>> {
        self.contexts.iter().map(|make| make())
    }

    pub fn models(&self) -> impl Iterator<Item = &Spec> {
        self.elements.models()
    }

    /// Returns whether a tag is a pedestrian model's. A model is known by its tag, and not by a `type`.
    pub fn is_model(&self, tag: &str) -> bool {
        self.models().any(|model| model.tag.eq_ignore_ascii_case(tag))
    }

    /// Returns the declaration of every element of every kind of file.
    pub fn specs(&self) -> impl Iterator<Item = &Spec> {
        [&super::open::PROJECT, &throng_core::input::PARAMETER]
            .into_iter()
            .chain(self.elements.specs())
            .chain(super::shorthand::TAGS)
            .chain(throng_flock::TAGS)
            .chain(throng_traffic::TAGS)
            .chain(super::view::TAGS)
    }
}
