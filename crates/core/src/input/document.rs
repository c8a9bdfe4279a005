//! A document is an XML file as a tree that points into the file's text, and that can be patched.
//!
//! Patches append to a second string, so the original text and every place in it survive.

use super::{Place, Source, Span};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub type NodeId = u32;
const NONE: NodeId = NodeId::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct RawAttr {
    /// The name starts at this offset, and ends before the next `=`. A file may hold millions, so its end is not stored.
    pub name_start: u32,
    pub value: Span,
}

#[derive(Clone, Debug)]
struct RawNode {
    tag: Span,
    attrs: Span,
    first_child: NodeId,
    next_sibling: NodeId,
}

#[derive(Debug)]
pub struct Document {
    pub source: Arc<Source>,
    tree: Tree,
    /// These are the values that `--set` wrote, each with the number of its setting.
    pub(super) set_values: Vec<(Span, u32)>,
    /// `--set` has added these elements, which the file omits.
    pub(super) implied: Vec<NodeId>,
}

/// A tree holds a document's nodes. Spans past the end of the source index into `added`.
#[derive(Debug, Default)]
pub(super) struct Tree {
    nodes: Vec<RawNode>,
    pub attrs: Vec<RawAttr>,
    added: String,
    last_children: FxHashMap<NodeId, NodeId>,
    /// The added nodes come last. Diagnostics about them point at these spans of the original text.
    origins: Vec<Span>,
}

impl RawAttr {
    /// Returns whether `text`, which begins where an attribute does, gives it this name.
    #[inline]
    pub fn is_named(text: &str, name: &str) -> bool {
        let Some((own, [next, ..])) = text.as_bytes().split_at_checked(name.len()) else { return false };
        own.eq_ignore_ascii_case(name.as_bytes()) && (*next == b'=' || text[name.len()..].trim_start().starts_with('='))
    }
}

impl Tree {
    pub fn push(&mut self, parent: Option<NodeId>, tag: Span, attrs: Span) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.nodes.push(RawNode { tag, attrs, first_child: NONE, next_sibling: NONE });
        if let Some(parent) = parent {
            match self.last_children.insert(parent, id) {
                None => self.nodes[parent as usize].first_child = id,
                Some(last) => self.nodes[last as usize].next_sibling = id,
            }
        }
        id
    }

    /// Returns the span of the original text at which diagnostics about a node point.
    fn origin(&self, id: NodeId) -> Span {
        let parsed = self.nodes.len() - self.origins.len();
        (id as usize).checked_sub(parsed).map_or(self.nodes[id as usize].tag, |added| self.origins[added])
    }

    fn add_attr(&mut self, source: &Source, name: &str, value: Span) -> RawAttr {
        let name_start = self.add_text(source, name).start;
        self.added.push('=');
        RawAttr { name_start, value }
    }

    pub fn add_text(&mut self, source: &Source, text: &str) -> Span {
        // The gap of one keeps an empty addition apart from the source's end.
        let start = source.text.len() + 1 + self.added.len();
        self.added.push_str(text);
        Span::new(start..start + text.len())
    }
}

impl Document {
    pub(super) fn new(source: Source, tree: Tree) -> Self {
        Self { source: Arc::new(source), tree, set_values: Vec::new(), implied: Vec::new() }
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { document: self, id }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.tree.nodes.len() as NodeId).map(|id| self.node(id))
    }

    #[inline]
    pub(super) fn text(&self, span: Span) -> &str {
        match (span.start as usize).checked_sub(self.source.text.len() + 1) {
            None => &self.source.text[span.range()],
            Some(start) => &self.tree.added[start..start + span.range().len()],
        }
    }

    /// Returns the text from the start of an attribute on.
    #[inline]
    fn text_from(&self, attr: RawAttr) -> &str {
        match (attr.name_start as usize).checked_sub(self.source.text.len() + 1) {
            None => &self.source.text[attr.name_start as usize..],
            Some(start) => &self.tree.added[start..],
        }
    }

    pub(super) fn name(&self, attr: RawAttr) -> &str {
        let text = self.text_from(attr);
        text[..text.bytes().take_while(|&byte| byte != b'=').count()].trim_end()
    }

    pub(super) fn name_span(&self, attr: RawAttr) -> Span {
        Span { start: attr.name_start, end: attr.name_start + self.name(attr).len() as u32 }
    }

    /// Adds an element whose problems are reported at `origin`.
    pub fn add(&mut self, parent: Option<NodeId>, tag: &str, origin: NodeId, attrs: &[(&str, &str)]) -> NodeId {
        let tag = self.tree.add_text(&self.source, tag);
        let origin = self.tree.origin(origin);
        let id = self.tree.push(parent, tag, Span::default());
        self.tree.origins.push(origin);
        for (name, value) in attrs {
            self.set(id, name, value);
        }
        id
    }

    /// Adds a copy of an element under a new tag. The two share their children.
    pub fn copy(&mut self, parent: NodeId, tag: &str, original: NodeId) -> NodeId {
        let id = self.add(Some(parent), tag, original, &[]);
        let RawNode { attrs, first_child, .. } = self.tree.nodes[original as usize];
        let copy = &mut self.tree.nodes[id as usize];
        copy.attrs = attrs;
        copy.first_child = first_child;
        if let Some(&last) = self.tree.last_children.get(&original) {
            self.tree.last_children.insert(id, last);
        }
        id
    }

    /// Adds a copy of an element under a new tag, without its children.
    pub fn copy_bare(&mut self, parent: NodeId, tag: &str, original: NodeId) -> NodeId {
        let id = self.add(Some(parent), tag, original, &[]);
        self.tree.nodes[id as usize].attrs = self.tree.nodes[original as usize].attrs;
        id
    }

    /// Keeps the attributes whose names, in lower case, are `wanted`.
    pub fn retain(&mut self, id: NodeId, wanted: impl Fn(&str) -> bool) {
        let names: Vec<String> = self.node(id).raw_attrs().iter().map(|&attr| self.name(attr).to_lowercase()).collect();
        names.iter().filter(|name| !wanted(name)).for_each(|name| self.remove(id, name));
    }

    pub fn set(&mut self, id: NodeId, name: &str, value: &str) -> Span {
        let value = self.tree.add_text(&self.source, value);
        let attr = self.tree.add_attr(&self.source, name, value);
        self.rewrite(id, name, Some(attr));
        attr.value
    }

    /// Works like [`Self::set`], but keeps the record of which `--set` wrote the old value.
    pub(super) fn replace(&mut self, id: NodeId, name: &str, value: &str) {
        let old = self.node(id).raw_attr(name).map(|attr| attr.value);
        let new = self.set(id, name, value);
        self.set_values.iter_mut().filter(|(span, _)| Some(*span) == old).for_each(|(span, _)| *span = new);
    }

    pub fn remove(&mut self, id: NodeId, name: &str) {
        self.rewrite(id, name, None);
    }

    /// Renames an attribute. Its value keeps its place in the file.
    pub fn rename(&mut self, id: NodeId, old: &str, new: &str) {
        if let Some(RawAttr { value, .. }) = self.node(id).raw_attr(old) {
            let attr = self.tree.add_attr(&self.source, new, value);
            self.rewrite(id, old, Some(attr));
        }
    }

    fn rewrite(&mut self, id: NodeId, without: &str, with: Option<RawAttr>) {
        let kept = self.node(id).raw_attrs().iter().filter(|&&attr| !RawAttr::is_named(self.text_from(attr), without));
        let attrs: Vec<RawAttr> = kept.copied().chain(with).collect();
        let start = self.tree.attrs.len();
        self.tree.attrs.extend(attrs);
        self.tree.nodes[id as usize].attrs = Span::new(start..self.tree.attrs.len());
    }
}

/// A node is one element of a document. Tags and attribute names match in any letter case.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub document: &'a Document,
    pub id: NodeId,
}

impl<'a> Node<'a> {
    fn raw(self) -> &'a RawNode {
        &self.document.tree.nodes[self.id as usize]
    }

    pub fn tag(self) -> &'a str {
        self.document.text(self.raw().tag)
    }

    pub fn is(self, tag: &str) -> bool {
        self.tag().eq_ignore_ascii_case(tag)
    }

    /// Returns whether the element exists only because `--set` added it.
    pub fn is_implied(self) -> bool {
        self.document.implied.contains(&self.id)
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let follow = move |id| (id != NONE).then(|| self.document.node(id));
        std::iter::successors(follow(self.raw().first_child), move |node| follow(node.raw().next_sibling))
    }

    pub fn all(self, tag: &'a str) -> impl Iterator<Item = Node<'a>> + Clone {
        self.children().filter(move |child| child.is(tag))
    }

    pub fn first(self, tag: &str) -> Option<Node<'a>> {
        self.children().find(|child| child.is(tag))
    }

    pub(super) fn raw_attrs(self) -> &'a [RawAttr] {
        &self.document.tree.attrs[self.raw().attrs.range()]
    }

    pub(super) fn raw_attr(self, name: &str) -> Option<RawAttr> {
        self.raw_attrs().iter().copied().find(|&attr| RawAttr::is_named(self.document.text_from(attr), name))
    }

    /// Returns an attribute's value as written, without surrounding spaces.
    pub fn attr(self, name: &str) -> Option<&'a str> {
        self.raw_attr(name).map(|attr| self.document.text(attr.value).trim())
    }

    /// Returns an attribute's value if it is a valid number, and reports nothing if it is not.
    pub fn number(self, name: &str) -> Option<f64> {
        let (value, _) = super::number::leading(self.attr(name)?, &self.document.source).ok()?;
        (value.abs() <= crate::geom::WORLD_LIMIT).then_some(value)
    }

    pub fn flag(self, name: &str) -> Option<bool> {
        super::number::flag(self.attr(name)?)
    }

    /// Returns the names and values of the attributes, as written.
    pub fn attrs(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.raw_attrs().iter().map(|&attr| (self.document.name(attr), self.document.text(attr.value).trim()))
    }

    pub fn parent(self) -> Option<Node<'a>> {
        // In a parsed document, ids rise in the order of the text.
        let nearest = |node: &Node<'a>| node.children().take_while(|child| child.id <= self.id).last();
        std::iter::successors(Some(self.document.root()), nearest).take_while(|node| node.id < self.id).last()
    }

    pub fn place(self) -> Place<'a> {
        self.document.source.at(self.document.tree.origin(self.id))
    }

    /// Returns the place of an attribute's value, or of the element if the file has no such value.
    pub fn place_of(self, name: &str) -> Place<'a> {
        self.raw_attr(name).map_or(self.place(), |attr| self.place_at(attr.value))
    }

    pub(super) fn place_at(self, span: Span) -> Place<'a> {
        let source = &self.document.source;
        if span.end as usize <= source.text.len() { source.at(span) } else { self.place() }
    }
}
