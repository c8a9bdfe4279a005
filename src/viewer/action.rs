//! Panels never change the viewer's state. They push an [`Action`] for what the user did, and the app applies it.

use super::commands::Command;
use super::comparison::Comparison;
use super::editor::Field;
use super::export::Export;
use super::loading::LoadRequest;
use super::maps::{MapKind, MapRange};
use super::study::StudySetup;
use glam::DVec2;
use std::path::PathBuf;
use throng_core::draw::Theme;
use throng_core::frame::AgentId;
use throng_engine::project::draft::{Draft, EditError, Piece};
use throng_engine::project::{Part, Playback, Registry, Request};

/// A panel pushes its actions here, in the order in which they are to be applied.
pub(super) type Actions = Vec<Action>;

/// An `Action` is a change that a panel asks the app to make.
pub(super) enum Action {
    /// Runs one of the commands that menus and keys also offer.
    Command(Command),
    /// Moves the camera, picks an agent or uses a tool. The central view sends this in every pass.
    PointInView(ViewInput),

    /// Opens another project, after asking about unsaved edits.
    Open(Box<Request>),
    /// Opens the project that last failed to load in the editor.
    OpenFailedInEditor,
    /// Loads a project without asking about unsaved edits.
    Load(Box<LoadRequest>),
    CancelLoading,
    /// Shows a file dialog, whose answer goes into the path field of the open modal dialog.
    Browse {
        endings: Vec<&'static str>,
        to_save: bool,
    },
    /// Takes a file from the built-in file browser.
    ChooseFile(PathBuf),
    SetModel(&'static str),
    SetPlayback(Playback),
    AskForRecordedWalls,
    SetRecordedWalls(Option<PathBuf>),
    Compare(Box<Comparison>),
    HideProblems,

    /// Saves the draft, and then carries out `then`. With `overwrite`, it replaces what another program has written.
    Save {
        overwrite: bool,
        then: Option<CloseIntent>,
    },
    AskWhereToSave {
        then: Option<CloseIntent>,
    },
    SaveAs {
        path: PathBuf,
        then: Option<CloseIntent>,
    },
    /// Carries out the intent, and discards any unsaved edits.
    Close(CloseIntent),
    Export {
        export: Export,
        theme: Theme,
    },
    CancelExport,

    /// Goes to the step that is nearest to a time in seconds.
    Seek(f64),
    /// Leaves the editor, pauses, goes to a time in seconds, and perhaps selects an agent.
    Scrub {
        time: f64,
        select: Option<AgentId>,
    },
    SetSpeed(f64),
    SetSlider {
        index: usize,
        value: f64,
    },
    FireTrigger(String),
    SelectAgent(AgentId),
    /// Selects an agent, and brings it to the middle of the view.
    RevealAgent(AgentId),
    /// Selects the agent whose id the user has typed, or reports that no run can have it.
    FindAgent(String),
    /// Goes to the first time at which the selected agent is present, from this many seconds on.
    SeekSelectedAgent(f64),
    /// Chooses the run that the inspector, the table and the measurements are about.
    InspectRun(usize),
    /// Shows one storey, or all of them for `None`.
    ShowStorey(Option<usize>),
    ClearGroup,
    SetMap(Option<MapKind>),
    /// Sets the range of the map's colours, or lets it follow from the values for `None`.
    SetMapRange(Option<MapRange>),
    /// Forgets the saved viewpoint with this index.
    RemoveViewpoint(usize),

    /// Sets the spacing of the editor's grid, in metres.
    SetSnap(f64),
    SetEditorLayer(String),
    SelectElement(Part),
    /// Notes that the tree of elements has been opened to show this selection.
    MarkRevealed(Part),
    /// Changes the draft, after any text that is being typed has gone into it.
    EditDraft(DraftEdit),
    /// Keeps the text that is being typed in a field of the form, without changing the draft.
    TypeInField {
        field: Field,
        text: String,
    },
    /// Ends the typing in a field, and puts its text into the draft if `keep` is set.
    LeaveField {
        field: Field,
        keep: bool,
    },
    SetField {
        field: Field,
        text: String,
    },
    Import(Piece),
    AddFloorPlan(PathBuf),
    /// Makes a parameter of a field that shows this value, names it after the label, and goes to the study.
    Vary {
        field: Field,
        value: String,
        label: String,
    },
    /// Takes up or discards the unsaved work that an earlier window has left.
    AnswerRecovery {
        recovers: bool,
    },

    /// Starts a study, after saving the scene.
    RunStudy(StudySetup),
    /// Shows the study in a folder, and perhaps does the runs that it lacks.
    OpenStudy {
        folder: PathBuf,
        resumes: bool,
    },
    CancelStudy,
    AskWhereToSaveReport,
    SaveReport(PathBuf),
    WatchRun {
        variant: usize,
        seed: u64,
    },
    StopWatchingRun,
}

pub(super) type DraftEdit = Box<dyn FnOnce(&mut Draft, &Registry) -> Result<(), EditError>>;

impl Action {
    pub fn edit(change: impl FnOnce(&mut Draft, &Registry) -> Result<(), EditError> + 'static) -> Self {
        Self::EditDraft(Box::new(change))
    }
}

/// A `CloseIntent` is something that the user wants to do, and that would discard or leave out unsaved edits.
#[derive(Clone, Debug)]
pub(super) enum CloseIntent {
    Quit,
    Open(Box<Request>),
    New,
    Reload,
    /// Runs a study, which reads the scene from its files.
    Study(StudySetup),
}

/// A `ViewInput` tells what the pointer did over the central view during one pass.
pub(super) struct ViewInput {
    /// Each view has this size, in screen points.
    pub size: DVec2,
    pub pointer: Option<Pointer>,
    /// The pointer is dragging with the primary button, and without a key that reserves the drag for the camera.
    pub drags_tool: bool,
    pub response: egui::Response,
}

/// A `Pointer` locates the pointer, in screen points from the corner of the view that it is over.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    /// The pointer is over the view with this index, of those that stand side by side.
    pub view: usize,
    pub at: DVec2,
    /// If a tool's drag starts in this pass, the button went down here.
    pub pressed_at: Option<DVec2>,
}
