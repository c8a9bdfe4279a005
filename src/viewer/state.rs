//! [`ViewerState`] is what the panels show. They get it by shared reference, and only the app changes it.

use super::commands::Command;
use super::editor::{Editor, EditorTool};
use super::export::ExportJob;
use super::governor::QualityGovernor;
use super::loading::{BackgroundTask, LoadOutcome, Startup};
use super::projects::PreparedProjects;
use super::recent::Recent;
use super::session::Session;
use super::settings::{Drawer, Settings};
use super::study::Study;
use super::tools::Tool;
use super::viewpoints::ViewpointStore;
use std::path::PathBuf;
use throng_core::draw::{MapLayer, Palette, Theme};
use throng_core::input::Diagnostic;
use throng_engine::project::draft::BoxKind;
use throng_engine::project::{Registry, Request};

/// A `FrameDump` tracks the saving of every frame to numbered image files.
#[derive(Default)]
pub(super) struct FrameDump {
    /// The last file had this number.
    pub number: u64,
    /// The last file showed this step.
    pub step: Option<u64>,
}

impl FrameDump {
    pub fn file_name(number: u64) -> String {
        format!("img{number:06}.png")
    }
}

/// A `DrawingCost` tells how much work the last picture took to render.
#[derive(Clone, Copy, Default)]
pub(super) struct DrawingCost {
    pub milliseconds: f64,
    pub draw_calls: usize,
}

/// `ViewerState` holds the open project, its editor, the work in progress and the user's settings.
pub(super) struct ViewerState {
    pub registry: Registry,
    pub settings: Settings,
    pub recent: Recent,
    pub viewpoints: ViewpointStore,
    pub session: Option<Session>,
    pub editor: Option<Editor>,
    /// The editor is on the screen. It keeps its edits while it is not.
    pub editing: bool,
    pub study: Study,
    /// The study is on the screen, in place of the view.
    pub studying: bool,
    pub in_gallery: bool,
    pub shows_panels: bool,
    pub problems: Vec<Diagnostic>,
    /// This request failed to load because of `problems`, and can still be opened in the editor.
    pub failed: Option<Request>,
    pub loading: Option<BackgroundTask<LoadOutcome>>,
    /// This task loads what the command line has named. It gives nothing if that fails.
    pub starting: Option<BackgroundTask<Option<Startup<PreparedProjects>>>>,
    /// The desktop has a file dialog. Without one, the built-in browser is used.
    pub has_file_dialog: bool,
    pub choosing: Option<BackgroundTask<Option<PathBuf>>>,
    pub export: Option<ExportJob>,
    pub frame_dump: Option<FrameDump>,
    pub drawing_cost: DrawingCost,
    pub governor: QualityGovernor,
}

impl ViewerState {
    pub fn new(registry: Registry, recent: Recent, settings: Settings) -> Self {
        Self {
            registry,
            settings,
            recent,
            viewpoints: ViewpointStore::default(),
            session: None,
            editor: None,
            editing: false,
            study: Study::default(),
            studying: false,
            in_gallery: true,
            shows_panels: true,
            problems: Vec::new(),
            failed: None,
            loading: None,
            starting: None,
            has_file_dialog: false,
            choosing: None,
            export: None,
            frame_dump: None,
            drawing_cost: DrawingCost::default(),
            governor: QualityGovernor::default(),
        }
    }

    /// Returns the editor if it is on the screen.
    pub fn shown_editor(&self) -> Option<&Editor> {
        self.editor.as_ref().filter(|_| self.editing)
    }

    /// Returns how many views stand side by side.
    pub fn views(&self) -> u64 {
        self.session.as_ref().filter(|_| !self.editing).map_or(1, Session::views) as u64
    }

    /// Returns whether the right panel has anything to show.
    pub fn needs_inspector(&self) -> bool {
        let viewport = self.session.as_ref().map(|session| &session.viewport);
        self.editing || viewport.is_some_and(|viewport| viewport.selected.is_some() || viewport.has_group())
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.editor.as_ref().is_some_and(|editor| editor.draft.is_edited())
            || self.session.as_ref().is_some_and(|session| !session.sketch.is_empty())
    }

    /// Returns the scene's name, with a star if it has unsaved edits.
    pub fn marked_name(&self) -> String {
        let name = self.session.as_ref().map_or("", |session| &session.name);
        format!("{name}{}", if self.has_unsaved_edits() { " *" } else { "" })
    }

    /// Counts `number` up until `name` gives a file that is not yet in the folder for screenshots, and returns its path.
    pub fn free_path(&self, number: &mut u64, name: impl Fn(u64) -> String) -> PathBuf {
        let folder = self
            .session
            .as_ref()
            .and_then(|session| session.viewport.view_config.dump_folder.clone())
            .unwrap_or_default();
        loop {
            *number += 1;
            let path = folder.join(name(*number));
            if !path.exists() {
                return path;
            }
        }
    }

    /// Returns whether a command can be run now.
    pub fn allows(&self, command: Command) -> bool {
        let Some(session) = self.session.as_ref().filter(|_| !self.in_gallery) else {
            return !command.needs_scene();
        };
        let info = &session.main().info;
        let draft = self.editor.as_ref().map(|editor| &editor.draft);
        match command {
            Command::Follow(_) | Command::Deselect | Command::Neighbour(_) => {
                session.viewport.selected.is_some() && !self.editing
            }
            Command::Map(kind) => info.is_crowd() || !kind.needs_crowd(),
            Command::CutWalls => info.is_crowd(),
            Command::SaveViewpoint => !self.editing,
            Command::MapLayer(layer) => info.map_layers.contains(&layer),
            Command::Tool(Tool::Stroke) => info.map_layers.contains(&MapLayer::Field),
            Command::Tool(Tool::Obstacle) => !info.is_recording && info.is_crowd(),
            Command::Drawer(Drawer::Plots) => {
                session.runs.iter().any(|run| run.snapshot.measured.is_some()) || info.is_reconstruction()
            }
            Command::Overlaid | Command::StopComparing => session.runs.len() > 1,
            Command::Storey(_) if self.editing => true,
            Command::Storey(_) | Command::StoreyAlone | Command::Stacking(_) => info.storeys.len() > 1 && !self.editing,
            Command::Export => self.export.is_none(),
            Command::Undo if !self.editing && !session.sketch.is_empty() => true,
            Command::Undo if self.editor.as_ref().is_some_and(Editor::is_drawing) => true,
            Command::Undo | Command::Redo => draft.is_some_and(|draft| draft.can_undo(command == Command::Redo)),
            Command::Delete => self.shown_editor().is_some_and(|editor| !editor.draft.selection.is_empty()),
            Command::Cut
            | Command::Copy
            | Command::Duplicate
            | Command::Turn(_)
            | Command::Nudge(_)
            | Command::FrameSelection => {
                self.shown_editor().is_some_and(|editor| !editor.draft.selected_items().is_empty())
            }
            Command::Paste => self.shown_editor().is_some_and(|editor| editor.clipboard.is_some()),
            Command::AddCorner => self.shown_editor().is_some_and(|editor| editor.context_parts()[0]),
            Command::RemoveCorner => self.shown_editor().is_some_and(|editor| editor.context_parts()[1]),
            Command::RemoveStorey => self.shown_editor().is_some_and(|editor| editor.layer != editor.draft.ground()),
            Command::SelectAll | Command::SeeBelow => self.editing,
            Command::EditorTool(EditorTool::Box(BoxKind::Goal)) => draft.is_some_and(|draft| draft.has_states()),
            Command::EditorTool(EditorTool::Scale) => draft.is_some_and(|draft| draft.floor_plans().next().is_some()),
            Command::ImportWalls
            | Command::FloorPlan
            | Command::EditorTool(_)
            | Command::AddStorey
            | Command::DuplicateStorey => info.is_crowd() && (!info.is_recording || draft.is_some()),
            Command::Edit | Command::Study | Command::Save | Command::SaveAs => !info.is_recording || draft.is_some(),
            Command::ObliqueView | Command::Orthographic(false) | Command::LookAlong(..) | Command::Camera(_) => {
                !self.editing
            }
            _ => true,
        }
    }

    /// Returns whether a command is a switch that is on.
    pub fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Timings => self.settings.timings,
            Command::Drawer(drawer) => self.settings.drawer == drawer,
            Command::LightTheme => self.settings.theme == Theme::Light,
            Command::SafePalette => self.settings.palette == Palette::Safe,
            Command::Quality(quality) => self.settings.quality == quality,
            Command::Panels => self.shows_panels,
            Command::FrameDump => self.frame_dump.is_some(),
            Command::Edit => self.editing,
            Command::Study => self.studying,
            Command::SeeBelow => self.editor.as_ref().is_some_and(|editor| editor.shows_below),
            Command::EditorTool(tool) => self.shown_editor().is_some_and(|editor| editor.tool == tool),
            _ => self.session.as_ref().is_some_and(|session| is_on_in_session(session, command)),
        }
    }
}

fn is_on_in_session(session: &Session, command: Command) -> bool {
    let viewport = &session.viewport;
    let display = &viewport.display;
    match command {
        Command::Loop => session.looping,
        Command::Follow(mode) => viewport.following == Some(mode),
        Command::People => viewport.appearance.shows_people,
        Command::CutWalls => viewport.appearance.cuts_walls,
        Command::StoreyAlone => display.storey.is_some(),
        Command::Stacking(stacking) => display.storey.is_none() && viewport.stacking() == stacking,
        Command::NoTool => viewport.tool.is_none(),
        Command::Overlaid => viewport.is_overlaid,
        Command::Orthographic(on) => viewport.camera.ortho_scale.is_some() == on,
        Command::Tool(tool) => viewport.tool == Some(tool),
        Command::Overlay(overlay) => display.overlays.contains(&overlay),
        Command::MapLayer(layer) => display.map_layers.contains(&layer),
        Command::Map(kind) => viewport.map.is_some_and(|map| map.kind == kind),
        Command::Colour(colouring) => display.colouring == colouring,
        Command::Grid => display.grid,
        Command::Trails => display.trails,
        Command::Goals => display.goals,
        Command::Axes => display.axes,
        Command::Legend => display.legend,
        Command::Status => display.status,
        _ => false,
    }
}
