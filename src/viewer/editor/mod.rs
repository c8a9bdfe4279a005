//! The [`Editor`] holds a draft and the state between two changes to it: the tool, the unfinished shape and typed text.

mod dragging;
mod drawing;
mod layer;
mod snapping;
mod tool;
pub(super) mod wording;

pub(super) use layer::{Outlines, Underlay};
pub(super) use tool::EditorTool;

use dragging::Drag;
use glam::DVec2;
use throng_core::input::{Diagnostic, Severity};
use throng_engine::project::Part;
use throng_engine::project::draft::{Clipping, Draft, DragTarget, EditError};

/// A `PointerEvent` is what the pointer has just done in the editor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PointerEvent {
    Move,
    /// A drag starts.
    Press,
    /// A drag ends.
    Release,
    Click,
    DoubleClick,
    RightClick,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Field {
    Attribute(Part, String),
    /// The field is the size of the item with the first index, along the dimension with the second.
    Size(usize, usize),
}

pub(super) struct Editor {
    pub draft: Draft,
    /// This revision of the draft was the last that was sent to be loaded.
    pub requested: u64,
    /// The draft failed to load, so it cannot run.
    pub is_broken: bool,
    pub tool: EditorTool,
    pub layer: String,
    /// The storey under this layer is drawn faintly.
    pub shows_below: bool,
    /// The grid has this spacing in metres, or is off if it is 0.
    pub grid: f64,
    /// One screen point covers this many metres.
    pub metres_per_point: f64,
    pub snaps: bool,
    /// A click adds to the selection, as Shift is held.
    pub extends: bool,
    /// The unfinished shape has these corners so far.
    corners: Vec<DVec2>,
    /// The pointer is here after snapping.
    cursor: Option<DVec2>,
    /// The user has typed this much of the unfinished shape's dimensions.
    pub typed: String,
    pub hovered: Option<DragTarget>,
    drag: Option<Drag>,
    /// The context menu was opened on this, at this place.
    context: Option<(DragTarget, DVec2)>,
    pub clipboard: Option<Clipping>,
    /// The last load found problems with the items of these indices.
    marked: Vec<(usize, Severity)>,
    /// This text stands in a field of the form, and has yet to go into the draft.
    pub entry: Option<(Field, String)>,
    /// The tree of elements was last opened to show this selection.
    pub revealed: Option<Part>,
}

/// Parses a length in metres as people type it, with a decimal comma or a unit too.
pub(super) fn length(text: &str) -> Option<f64> {
    text.trim().trim_end_matches('m').trim().replace(',', ".").parse().ok().filter(|it| (0.01..=1e6).contains(it))
}

impl Editor {
    pub fn new(draft: Draft) -> Self {
        Self {
            requested: draft.revision,
            is_broken: false,
            tool: EditorTool::Select,
            layer: draft.ground().into(),
            shows_below: true,
            grid: 0.0,
            metres_per_point: 0.0,
            snaps: true,
            extends: false,
            corners: Vec::new(),
            cursor: None,
            typed: String::new(),
            hovered: None,
            drag: None,
            context: None,
            clipboard: None,
            marked: Vec::new(),
            entry: None,
            revealed: None,
            draft,
        }
    }

    pub fn height(&self) -> f64 {
        self.draft.height_of(&self.layer)
    }

    pub fn is_drawing(&self) -> bool {
        !self.corners.is_empty()
    }

    /// Returns whether a drag belongs to the editor rather than to the camera.
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some() || self.tool != EditorTool::Select
    }

    /// Forgets the unfinished shape, the drag and the typed text, all of which refer to the draft as it was.
    pub fn reset_interaction(&mut self) {
        self.corners.clear();
        self.typed.clear();
        self.drag = None;
        self.hovered = None;
        self.entry = None;
    }

    /// Forgets what refers to items by their indices, and leaves a layer that is gone.
    pub fn follow_change(&mut self) {
        self.hovered = None;
        self.context = None;
        self.drag = None;
        self.marked.clear();
        let layers = self.draft.layers();
        if layers.iter().all(|(name, _)| *name != self.layer) {
            let renamed = self.draft.selected().map(|part| self.draft.node(part)).filter(|node| node.is("Layer"));
            self.layer = renamed.and_then(|node| node.attr("name")).unwrap_or(self.draft.ground()).into();
        }
    }

    /// Returns the element that a problem was found in.
    pub fn culprit(&self, problem: &Diagnostic) -> Option<Part> {
        let (path, offset) = problem.origin()?;
        let part = self.draft.element_at(path, offset)?;
        let node = self.draft.node(part);
        Some(node.parent().filter(|_| node.is("Vertex")).map_or(part, |parent| (part.0, parent.id)))
    }

    pub fn mark(&mut self, problems: &[Diagnostic]) {
        let item = |problem: &Diagnostic| {
            let part = self.culprit(problem)?;
            Some((self.draft.items.iter().position(|item| item.part == part)?, problem.severity))
        };
        self.marked = problems.iter().filter_map(item).collect();
    }

    pub fn set_layer(&mut self, layer: String) {
        self.reset_interaction();
        self.draft.select(None);
        self.layer = layer;
    }

    pub fn select_all(&mut self) {
        self.tool = EditorTool::Select;
        self.draft.selection = self.items().map(|(_, item)| item.part).collect();
    }

    pub fn copied(&self) -> Option<Clipping> {
        self.draft.copy(&self.draft.with_attached(&self.draft.selected_items()))
    }

    /// Pastes a clipping, and takes up the tool that moves it.
    pub fn paste(&mut self, clipping: Option<Clipping>) -> Result<(), EditError> {
        self.tool = EditorTool::Select;
        clipping.map_or(Ok(()), |clipping| self.draft.paste(&clipping, &self.layer))
    }

    pub fn handle_pointer(&mut self, event: PointerEvent, at: DVec2) -> Result<(), EditError> {
        if event != PointerEvent::Move {
            self.commit_entry()?;
        }
        if self.tool == EditorTool::Select { self.select_or_drag(event, at) } else { self.draw(event, at) }
    }

    pub fn leave_view(&mut self) {
        self.hovered = None;
        if !self.is_drawing() {
            self.cursor = None;
        }
    }

    /// Adds an unfinished wall to the draft, so that it is kept when the user turns to something else.
    pub fn finish_wall(&mut self) -> Result<(), EditError> {
        if self.tool == EditorTool::Wall { self.finish() } else { Ok(()) }
    }

    /// Undoes or redoes a change. While a shape is unfinished, undoing takes back its last corner.
    pub fn undo(&mut self, forwards: bool) {
        if !self.is_drawing() {
            self.draft.undo(forwards);
            self.reset_interaction();
        } else if !forwards {
            self.corners.pop();
        }
    }

    /// Backs out by one level: first of a drag or a shape, then of the tool, and then of the selection.
    pub fn escape(&mut self) -> Result<(), EditError> {
        if self.tool == EditorTool::Wall && self.corners.len() > 1 {
            return self.finish();
        } else if !self.is_drawing()
            && self.drag.is_none()
            && std::mem::replace(&mut self.tool, EditorTool::Select) == EditorTool::Select
        {
            self.draft.select(None);
        }
        self.reset_interaction();
        Ok(())
    }

    /// Records the text that the user has typed in a field. Text that was left in another field goes into the draft.
    pub fn type_in_field(&mut self, field: Field, text: String) -> Result<(), EditError> {
        match self.entry.replace((field.clone(), text)) {
            Some((other, text)) if other != field => self.set_field(other, &text),
            _ => Ok(()),
        }
    }

    /// Ends the typing in a field, and puts its text into the draft if `keep` is set.
    pub fn leave_field(&mut self, field: &Field, keep: bool) -> Result<(), EditError> {
        match self.entry.take_if(|(own, _)| own == field) {
            Some((field, text)) if keep => self.set_field(field, &text),
            _ => Ok(()),
        }
    }

    /// Puts the text that is being typed, if there is any, into the draft.
    pub fn commit_entry(&mut self) -> Result<(), EditError> {
        match self.entry.take() {
            Some((field, text)) => self.set_field(field, &text),
            None => Ok(()),
        }
    }

    /// Writes the value of a field into the draft. An empty value removes an attribute, which restores its default.
    pub fn set_field(&mut self, field: Field, text: &str) -> Result<(), EditError> {
        match field {
            Field::Size(item, dimension) => {
                self.draft.resize(item, dimension, length(text).ok_or_else(|| EditError::NotALength(text.into()))?)
            }
            Field::Attribute(part, name) => {
                let is_share = ["share", "occupancy", "herding"].contains(&name.as_str());
                let percent =
                    text.trim().strip_suffix('%').and_then(|it| it.trim().replace(',', ".").parse::<f64>().ok());
                let share = percent
                    .filter(|_| is_share)
                    .map(|percent| throng_core::geom::rounded(percent / 100.0, 1e9).to_string());
                self.draft.set(part, &name, share.as_deref().unwrap_or(text.trim()))
            }
        }
    }

    /// Selects an element, and switches to the layer that it is drawn on.
    pub fn select(&mut self, part: Part) -> Result<(), EditError> {
        self.commit_entry()?;
        self.draft.select(Some(part));
        let item = self.draft.selected_item().map(|item| &self.draft.items[item]);
        let declared = Some(self.draft.node(part)).filter(|node| node.is("Layer")).and_then(|node| node.attr("name"));
        if let Some(layer) = declared.or(item.filter(|item| !item.is_on(&self.layer)).map(|item| item.layer.as_str())) {
            self.layer = layer.into();
        }
        Ok(())
    }
}
