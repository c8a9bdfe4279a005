//! A draft is a project that is being edited. Each change is spliced into its text, and all else is read from that.

mod arranging;
mod behavior;
mod blanks;
mod copying;
mod error;
mod expressions;
mod items;
mod openings;
mod parameters;
mod pieces;
mod recovery;
mod references;
mod reshaping;
mod saving;
mod storeys;

pub use arranging::Turn;
pub use behavior::StateGraph;
pub use copying::Clipping;
pub use error::{EditError, SaveError};
pub use items::{Form, Item, Role};
pub use pieces::{BoxKind, Piece, SpanKind};
pub use recovery::UnsavedWork;
pub use references::Choices;
pub use reshaping::{DragTarget, Reshaped};
pub(super) use saving::reference;

use super::parts::Parts;
use super::{Part, Request, view};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use throng_core::draw::FloorPlan;
use throng_core::input::{Diagnostic, Document, Files, Node, Report, Splices, limits, substitute};

/// The oldest undo steps are dropped when the history exceeds about this many bytes.
const HISTORY_BYTES: usize = 256 << 20;

pub enum Change {
    Set(Part, String, String),
    Unset(Part, String),
    Remove(Part),
    /// `Append` holds the text of a new last child, and `After` that of a new next sibling.
    Append(Part, String),
    After(Part, String),
}

type Texts = Vec<(PathBuf, Arc<str>)>;

/// A page is one file of the draft.
struct Page {
    path: PathBuf,
    text: Arc<str>,
    /// `stored_text` and `stored` are the file's text and bytes as they were last read or written.
    stored_text: Arc<str>,
    stored: Vec<u8>,
}

struct Version {
    texts: Vec<Arc<str>>,
    selection: Vec<Part>,
}

pub struct Draft {
    request: Request,
    /// A new or bundled scene has no place on the disk.
    has_home: bool,
    pages: Vec<Page>,
    parts: Parts,
    /// These are the documents of `parts`, with settings and parameters substituted.
    resolved: Vec<Document>,
    /// These are the scene's floor plans, with the text that they were read from.
    plans: (String, Vec<(Part, FloorPlan)>),
    pub items: Vec<Item>,
    storeys: storeys::Storeys,
    /// The last of the selected elements is the one whose form is shown.
    pub selection: Vec<Part>,
    /// The first stack is for undo, and the second for redo.
    history: [Vec<Version>; 2],
    /// The revision rises with every change.
    pub revision: u64,
}

impl Draft {
    pub fn untitled() -> Self {
        let path = PathBuf::from("untitled.xml");
        let text = include_str!("empty.xml");
        let request = Request {
            file: Some(path.clone()),
            with_view: true,
            drafts: vec![(path, text.into())],
            ..Request::default()
        };
        let mut draft = Self::open(&request).expect("the empty scene is well formed");
        draft.has_home = false;
        draft.pages[0].stored = text.into();
        draft
    }

    /// Opens a project for editing. Its files need only be well formed.
    pub fn open(request: &Request) -> Result<Self, Vec<Diagnostic>> {
        let mut draft = Self {
            request: request.clone(),
            has_home: false,
            pages: Vec::new(),
            parts: Parts::default(),
            resolved: Vec::new(),
            plans: Default::default(),
            items: Vec::new(),
            storeys: Default::default(),
            selection: Vec::new(),
            history: Default::default(),
            revision: 0,
        };
        let mut report = Report::default();
        draft.parts = draft.gather(request.drafts.clone(), &mut report);
        if let Some(large) = draft.documents().iter().find(|it| it.source.text.len() > limits::EDITED_BYTES) {
            let name = large.source.path.display();
            let most = limits::EDITED_BYTES >> 20;
            report.error(None, format!("{name} is larger than the editor's limit of {most} MiB"));
        }
        if report.has_failed() || draft.documents().is_empty() {
            return Err(report.into_diagnostics());
        }
        draft.has_home = draft.documents().iter().all(|it| matches!(it.source.files, Files::Disk));
        draft.digest();
        Ok(draft)
    }

    fn gather(&self, drafts: Texts, report: &mut Report) -> Parts {
        let request = Request { drafts, settings: Vec::new(), with_view: true, ..self.request.clone() };
        Parts::gather_unfinished(&request, report).unwrap_or_default()
    }

    fn texts(&self) -> Texts {
        self.pages.iter().map(|page| (page.path.clone(), Arc::clone(&page.text))).collect()
    }

    /// Recomputes everything that is derived from `parts`.
    fn digest(&mut self) {
        for source in self.parts.documents.iter().map(|document| &document.source) {
            if self.pages.iter().all(|page| page.path != source.path) {
                self.pages.push(Page::of(source));
            }
        }
        let request = Request { drafts: self.texts(), with_view: true, ..self.request.clone() };
        let mut report = Report::default();
        self.resolved = Parts::gather_unfinished(&request, &mut report).unwrap_or_default().documents;
        substitute(&mut self.resolved, &mut report);
        let plans = || self.scene().into_iter().flat_map(|scene| self.resolved(scene).all(view::FLOOR_PLAN.tag));
        // Images are slow to read, so floor plans are read again only when their attributes change.
        let key: String = plans().map(|node| format!("{:?}", (node.id, node.attrs().collect::<Vec<_>>()))).collect();
        if key != self.plans.0 {
            let read = |node: Node| Some(((self.scene()?.0, node.id), view::floor_plan(node, &mut report)?));
            self.plans = (key, plans().filter_map(read).collect());
        }
        self.read_storeys();
        self.items = items::of(&self.resolved, &self.plans.1, self.ground());
        self.revision += 1;
    }

    /// Returns a request that opens the project as it now stands.
    pub fn request(&self, base: &Request) -> Request {
        let Request { file, scene, behavior, view, .. } = self.request.clone();
        let drafts = if self.is_edited() || !self.has_home { self.texts() } else { Vec::new() };
        Request { file, scene, behavior, view, drafts, ..base.clone() }
    }

    pub fn documents(&self) -> &[Document] {
        &self.parts.documents
    }

    pub fn node(&self, (document, id): Part) -> Node<'_> {
        self.parts.documents[document].node(id)
    }

    pub fn resolved(&self, (document, id): Part) -> Node<'_> {
        self.resolved[document].node(id)
    }

    fn scene(&self) -> Option<Part> {
        self.parts.scene
    }

    pub fn floor_plans(&self) -> impl Iterator<Item = &(Part, FloorPlan)> {
        self.plans.1.iter()
    }

    /// Returns every element with its part, after parameters have been substituted.
    fn elements(&self) -> impl Iterator<Item = (Part, Node<'_>)> {
        let documents = self.resolved.iter().enumerate();
        documents.flat_map(|(index, document)| document.nodes().map(move |node| ((index, node.id), node)))
    }

    pub fn has(&self, tag: &str) -> bool {
        self.elements().any(|(_, node)| node.is(tag))
    }

    /// Returns the root of the scene, unless it is in a dialect that the tools do not write.
    fn experiment(&self) -> Result<(Part, Node<'_>), EditError> {
        let found = self.scene().map(|part| (part, self.resolved(part)));
        found.filter(|(_, node)| node.is("Experiment") && node.first("AgentSet").is_none()).ok_or(EditError::OldDialect)
    }

    /// Returns a change that adds `xml` after the last child with this tag, to keep the file's order.
    fn beside_its_like_in(&self, parent: Part, tag: &str, xml: String) -> Change {
        match self.resolved(parent).children().filter(|child| child.is(tag)).last() {
            Some(last) => Change::After((parent.0, last.id), xml),
            None => Change::Append(parent, xml),
        }
    }

    /// Returns a change that adds `xml` to the scene.
    fn beside_its_like(&self, tag: &str, xml: String) -> Result<Change, EditError> {
        Ok(self.beside_its_like_in(self.experiment()?.0, tag, xml))
    }

    /// Returns the first of some names that no element has.
    fn free_name(&self, mut names: impl Iterator<Item = String>) -> String {
        let taken: BTreeSet<&str> = self.elements().filter_map(|(_, node)| node.attr("name")).collect();
        names.find(|name| !taken.contains(name.as_str())).unwrap_or_default()
    }

    fn numbered_name(&self, word: &str) -> String {
        self.free_name((1..).map(|number| format!("{word} {number}")))
    }

    /// Returns the last element that starts at or before a byte offset in a file's text.
    pub fn element_at(&self, path: &str, offset: usize) -> Option<Part> {
        let index = self.documents().iter().position(|document| document.source.path.display().to_string() == path)?;
        Some((index, self.documents()[index].nodes().take_while(|node| node.start() <= offset).last()?.id))
    }

    pub fn selected(&self) -> Option<Part> {
        self.selection.last().copied()
    }

    pub fn select(&mut self, part: Option<Part>) {
        self.selection = part.into_iter().collect();
    }

    pub fn selected_item(&self) -> Option<usize> {
        self.items.iter().position(|item| Some(item.part) == self.selected())
    }

    pub fn selected_items(&self) -> Vec<usize> {
        let selected: BTreeSet<&Part> = self.selection.iter().collect();
        (0..self.items.len()).filter(|&item| selected.contains(&self.items[item].part)).collect()
    }

    /// Returns whether the draft was begun in the editor and has never been saved.
    pub fn is_untitled(&self) -> bool {
        !self.request.drafts.is_empty()
    }

    pub fn is_edited(&self) -> bool {
        self.pages.iter().any(Page::is_edited)
    }

    /// Makes the changes as one step of undo. With a `tag`, the first such element that the last change adds is selected.
    pub fn change(&mut self, changes: &[Change], tag: Option<&str>) -> Result<(), EditError> {
        let (texts, splices) = self.spliced(changes)?;
        if texts == self.texts() {
            return Ok(());
        }
        let keeps_ids = changes.iter().all(|change| matches!(change, Change::Set(..) | Change::Unset(..)));
        let kept = |&part: &Part| Some((part.0, splices[part.0].follow(self.node(part).start())?, ""));
        let added = || {
            let (Change::Append((index, _), _) | Change::After((index, _), _)) = *changes.last()? else { return None };
            Some((index, splices[index].apply(&self.documents()[index].source.text).1.pop()?, tag?))
        };
        let wanted: Option<Vec<_>> = (!keeps_ids)
            .then(|| added().map_or_else(|| self.selection.iter().filter_map(kept).collect(), |it| vec![it]));
        let mut report = Report::default();
        let parts = self.gather(texts.clone(), &mut report);
        if let Some(problem) = report.has_failed().then(|| report.into_diagnostics().pop()).flatten() {
            return Err(EditError::Malformed(problem.message.clone()));
        }
        self.remember();
        self.pages.iter_mut().zip(texts).for_each(|(page, (_, text))| page.text = text);
        self.parts = parts;
        if let Some(wanted) = wanted {
            let nodes: Vec<Vec<Node>> = self.documents().iter().map(|document| document.nodes().collect()).collect();
            let find = |(index, start, tag): (usize, usize, &str)| {
                let later = &nodes.get(index)?[nodes[index].partition_point(|node| node.start() < start)..];
                Some((index, later.iter().find(|node| tag.is_empty() || node.is(tag))?.id))
            };
            self.selection = wanted.into_iter().filter_map(find).collect();
        }
        self.digest();
        Ok(())
    }

    /// Returns the text of each page with the changes made, and the splices for each document.
    fn spliced(&self, changes: &[Change]) -> Result<(Texts, Vec<Splices>), EditError> {
        let mut splices: Vec<Splices> = self.documents().iter().map(|_| Splices::default()).collect();
        for change in changes {
            let (part, splice) = match change {
                Change::Set(part, name, value) => (part, self.node(*part).setting(name, value)),
                Change::Unset(part, name) => (part, self.node(*part).unsetting(name)),
                Change::Remove((_, 0)) => return Err(EditError::DeletingRoot),
                Change::Remove(part) => (part, self.node(*part).removal()),
                Change::Append(part, xml) => (part, self.node(*part).insertion_within(xml)),
                Change::After(part, xml) => (part, self.node(*part).insertion_after(xml)),
            };
            splices[part.0].push(splice);
        }
        let mut texts = self.texts();
        for (source, splices) in self.documents().iter().map(|document| &document.source).zip(&splices) {
            let own = texts.iter_mut().filter(|(path, _)| *path == source.path);
            own.for_each(|(_, text)| *text = splices.apply(&source.text).0.into());
        }
        Ok((texts, splices))
    }

    fn version(&self) -> Version {
        Version {
            texts: self.pages.iter().map(|page| Arc::clone(&page.text)).collect(),
            selection: self.selection.clone(),
        }
    }

    fn remember(&mut self) {
        let version = self.version();
        let size = self.pages.iter().map(|page| page.text.len()).sum::<usize>();
        let [undo, redo] = &mut self.history;
        undo.push(version);
        undo.drain(..undo.len().saturating_sub(HISTORY_BYTES / size.max(1)));
        redo.clear();
    }

    pub fn can_undo(&self, forwards: bool) -> bool {
        !self.history[usize::from(forwards)].is_empty()
    }

    /// Undoes the last change, or redoes one if `forwards` is set.
    pub fn undo(&mut self, forwards: bool) {
        let (present, Some(version)) = (self.version(), self.history[usize::from(forwards)].pop()) else { return };
        self.history[usize::from(!forwards)].push(present);
        self.pages.iter_mut().zip(version.texts).for_each(|(page, text)| page.text = text);
        self.parts = self.gather(self.texts(), &mut Report::default());
        self.selection = version.selection.into_iter().filter(|&(index, _)| index < self.documents().len()).collect();
        self.digest();
    }
}

#[cfg(test)]
mod tests;
