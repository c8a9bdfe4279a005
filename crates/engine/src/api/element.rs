//! One element of a scene that is built in code.

use glam::DVec2;
use std::fmt::Display;

/// An XML element of a [`Scene`](super::Scene). `throng describe TAG` lists its attributes.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Element {
    tag: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
}

impl Element {
    /// An element with no attributes and no children.
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.into(), attributes: Vec::new(), children: Vec::new() }
    }

    /// Sets an attribute, in place of any earlier value.
    pub fn set(&mut self, name: &str, value: impl Display) -> &mut Self {
        let value = value.to_string();
        match self.attributes.iter_mut().find(|(own, _)| own == name) {
            Some((_, old)) => *old = value,
            None => self.attributes.push((name.into(), value)),
        }
        self
    }

    /// The element with one more attribute.
    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.set(name, value);
        self
    }

    /// The element with one more child.
    pub fn holding(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    /// Returns the value of an attribute.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn typed(tag: &str, kind: &str) -> Self {
        Self::new(tag).with("type", kind)
    }

    pub(super) fn holding_all(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// With the attributes `PREFIX_x` and `PREFIX_y`.
    pub(super) fn with_point(self, prefix: &str, point: impl Into<DVec2>) -> Self {
        let point = point.into();
        self.with(&format!("{prefix}_x"), point.x).with(&format!("{prefix}_y"), point.y)
    }

    pub(super) fn with_vertices(self, corners: &[impl Into<DVec2> + Copy]) -> Self {
        self.holding_all(corners.iter().map(|&corner| Self::new("Vertex").with_point("p", corner)))
    }

    pub(super) fn tag(&self) -> &str {
        &self.tag
    }

    pub(super) fn text(&self) -> String {
        let attributes: Vec<(&str, &str)> =
            self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let children: Vec<String> = self.children.iter().map(Self::text).collect();
        throng_core::input::element(&self.tag, &attributes, &children)
    }
}
