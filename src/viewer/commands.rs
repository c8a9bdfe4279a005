//! This module holds the one list of commands, which feeds the menus, the keys and the help panel.

use super::appearance::Stacking;
use super::editor::EditorTool;
use super::maps::MapKind;
use super::settings::Drawer;
use super::tools::Tool;
use super::viewport::FollowMode;
use crate::render::Quality;
use egui::{Key, KeyboardShortcut, Modifiers};
use throng_core::draw::{Colouring, MapLayer, Overlay};
use throng_engine::project::draft::{BoxKind, SpanKind, Turn};

/// A `Command` is something that the user can ask for by a menu, a button or a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Command {
    New,
    Browse,
    BrowseBuiltIn,
    TypePath,
    Reload,
    Gallery,
    Save,
    SaveAs,
    Export,
    Screenshot,
    WindowScreenshot,
    FrameDump,
    Quit,
    Play,
    Step(i64),
    /// Jumps by this many seconds.
    Jump(f64),
    Loop,
    Compare,
    Overlaid,
    StopComparing,
    Restart,
    Faster,
    Slower,
    FrameScene,
    TopView,
    ObliqueView,
    Orthographic(bool),
    /// Looks along the axis with this index, or against it if the flag is set.
    LookAlong(usize, bool),
    Camera(usize),
    SaveViewpoint,
    PrintCamera,
    Colour(Colouring),
    NextColouring,
    Grid,
    Goals,
    Axes,
    Legend,
    Status,
    MapLayer(MapLayer),
    Tool(Tool),
    /// Puts any tool away, so that the pointer selects and pans.
    NoTool,
    Map(MapKind),
    People,
    CutWalls,
    /// Shows all storeys, arranged in this way.
    Stacking(Stacking),
    /// Shows one storey alone: the selected agent's, or else the lowest.
    StoreyAlone,
    /// Sets the quality of the picture, or lets the window choose it for `None`.
    Quality(Option<Quality>),
    Trails,
    /// Moves up or down through the storeys and the view of all of them.
    Storey(isize),
    LightTheme,
    SafePalette,
    Zoom(f32),
    Edit,
    Undo,
    Redo,
    Delete,
    Cut,
    Copy,
    Paste,
    Duplicate,
    SelectAll,
    Turn(Turn),
    /// Moves the selection by so many steps of the grid, to the east and to the north.
    Nudge([i8; 2]),
    FrameSelection,
    AddCorner,
    RemoveCorner,
    AddStorey,
    DuplicateStorey,
    RemoveStorey,
    SeeBelow,
    Study,
    ImportWalls,
    FloorPlan,
    EditorTool(EditorTool),
    Timings,
    Drawer(Drawer),
    Panels,
    Find,
    Follow(FollowMode),
    Deselect,
    Overlay(Overlay),
    Neighbour(isize),
    Help,
    Problems,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Menu {
    File,
    Edit,
    /// The commands that draw and arrange need the editor, and there their keys take precedence.
    Draw,
    Arrange,
    Run,
    View,
    Maps,
    Camera,
    /// The agent commands need a selected agent, and then their keys take precedence, as in Menge.
    Agent,
    Help,
}

pub(super) struct Entry {
    pub menu: Menu,
    pub command: Command,
    pub label: &'static str,
    pub keys: &'static [KeyboardShortcut],
}

const fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn entry(menu: Menu, command: Command, label: &'static str, keys: &'static [KeyboardShortcut]) -> Entry {
    Entry { menu, command, label, keys }
}

pub(super) const fn span_tool(kind: SpanKind) -> Command {
    Command::EditorTool(EditorTool::Span(kind))
}

pub(super) const fn box_tool(kind: BoxKind) -> Command {
    Command::EditorTool(EditorTool::Box(kind))
}

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    entry(Menu::File, Command::New, "New scene", &[ctrl(Key::N)]),
    entry(Menu::File, Command::Browse, "Open…", &[ctrl(Key::O), ctrl_shift(Key::O)]),
    entry(Menu::File, Command::BrowseBuiltIn, "Open with the built-in browser…", &[]),
    entry(Menu::File, Command::TypePath, "Open by path…", &[key(Key::L)]),
    entry(Menu::File, Command::Reload, "Reload", &[key(Key::F5)]),
    entry(Menu::File, Command::Gallery, "Gallery", &[ctrl(Key::G)]),
    entry(Menu::File, Command::Save, "Save", &[ctrl(Key::S)]),
    entry(Menu::File, Command::SaveAs, "Save as…", &[ctrl_shift(Key::S)]),
    entry(Menu::File, Command::Export, "Export a picture or clip…", &[ctrl(Key::P)]),
    entry(Menu::File, Command::Screenshot, "Save a screenshot", &[key(Key::S), key(Key::F12)]),
    entry(Menu::File, Command::WindowScreenshot, "Save a screenshot with panels", &[shift(Key::S)]),
    entry(Menu::File, Command::FrameDump, "Save every frame", &[ctrl_shift(Key::R)]),
    entry(Menu::File, Command::Quit, "Quit", &[ctrl(Key::Q)]),
    entry(Menu::Edit, Command::Edit, "Edit the scene", &[ctrl(Key::E)]),
    entry(Menu::Edit, Command::Undo, "Undo", &[ctrl(Key::Z)]),
    entry(Menu::Edit, Command::Redo, "Redo", &[ctrl_shift(Key::Z), ctrl(Key::Y)]),
    entry(Menu::Edit, Command::Delete, "Delete the selection", &[key(Key::Delete)]),
    entry(Menu::Edit, Command::AddStorey, "Add a storey", &[]),
    entry(Menu::Edit, Command::DuplicateStorey, "Duplicate this storey", &[]),
    entry(Menu::Edit, Command::RemoveStorey, "Remove this storey", &[]),
    entry(Menu::Edit, Command::SeeBelow, "See the storey below", &[]),
    entry(Menu::Edit, Command::ImportWalls, "Import a plan from IFC, DXF or WKT…", &[]),
    entry(Menu::Edit, Command::FloorPlan, "Lay a floor plan under it…", &[]),
    entry(Menu::Draw, Command::EditorTool(EditorTool::Select), "Select and move", &[key(Key::V)]),
    entry(Menu::Draw, Command::EditorTool(EditorTool::Wall), "Draw a wall", &[key(Key::W)]),
    entry(Menu::Draw, box_tool(BoxKind::Room), "Draw a room", &[key(Key::R)]),
    entry(Menu::Draw, Command::EditorTool(EditorTool::Block), "Draw a solid block", &[key(Key::B)]),
    entry(Menu::Draw, span_tool(SpanKind::Door), "Open a door in a wall", &[key(Key::D)]),
    entry(Menu::Draw, span_tool(SpanKind::Exit), "Add an exit", &[key(Key::E)]),
    entry(Menu::Draw, span_tool(SpanKind::Gates), "Add ticket gates or turnstiles", &[]),
    entry(Menu::Draw, span_tool(SpanKind::StairCore), "Add stairs to every storey", &[]),
    entry(Menu::Draw, span_tool(SpanKind::Flight), "Add one flight of stairs, or a ramp", &[]),
    entry(Menu::Draw, span_tool(SpanKind::Escalator), "Add an escalator", &[]),
    entry(Menu::Draw, span_tool(SpanKind::Lift), "Add a lift or elevator", &[]),
    entry(Menu::Draw, box_tool(BoxKind::People), "Add people, there from the start", &[key(Key::P)]),
    entry(Menu::Draw, box_tool(BoxKind::Source), "Add a source, where people enter", &[key(Key::S)]),
    entry(Menu::Draw, box_tool(BoxKind::Seating), "Add seating in rows", &[]),
    entry(Menu::Draw, span_tool(SpanKind::Counter), "Add a counter with its queue", &[key(Key::C)]),
    entry(Menu::Draw, box_tool(BoxKind::Place), "Add a place to go to and wait in", &[]),
    entry(Menu::Draw, box_tool(BoxKind::Goal), "Add a goal to the state machine", &[]),
    entry(Menu::Draw, box_tool(BoxKind::Refuge), "Add a refuge for wheelchairs", &[]),
    entry(Menu::Draw, box_tool(BoxKind::Smoke), "Add smoke from a fire", &[]),
    entry(Menu::Draw, span_tool(SpanKind::Train), "Add a train at a platform", &[]),
    entry(Menu::Draw, span_tool(SpanKind::Line), "Add a counting line", &[key(Key::L)]),
    entry(Menu::Draw, box_tool(BoxKind::Area), "Add a measuring area", &[key(Key::A)]),
    entry(Menu::Draw, Command::EditorTool(EditorTool::Scale), "Scale the floor plan", &[]),
    entry(Menu::Arrange, Command::Cut, "Cut", &[ctrl(Key::X)]),
    entry(Menu::Arrange, Command::Copy, "Copy", &[ctrl(Key::C)]),
    entry(Menu::Arrange, Command::Paste, "Paste", &[ctrl(Key::V)]),
    entry(Menu::Arrange, Command::Duplicate, "Duplicate", &[ctrl(Key::D)]),
    entry(Menu::Arrange, Command::SelectAll, "Select all", &[ctrl(Key::A)]),
    entry(Menu::Arrange, Command::Turn(Turn::Rotate), "Rotate by 90°", &[shift(Key::R)]),
    entry(Menu::Arrange, Command::Turn(Turn::Mirror), "Mirror left to right", &[shift(Key::H)]),
    entry(Menu::Arrange, Command::Turn(Turn::Flip), "Mirror top to bottom", &[shift(Key::V)]),
    entry(Menu::Arrange, Command::FrameSelection, "Zoom to the selection", &[key(Key::F)]),
    entry(Menu::Arrange, Command::AddCorner, "Add a corner here", &[]),
    entry(Menu::Arrange, Command::RemoveCorner, "Remove this corner", &[]),
    entry(Menu::Arrange, Command::Nudge([-1, 0]), "Nudge left", &[key(Key::ArrowLeft)]),
    entry(Menu::Arrange, Command::Nudge([1, 0]), "Nudge right", &[key(Key::ArrowRight)]),
    entry(Menu::Arrange, Command::Nudge([0, 1]), "Nudge up", &[key(Key::ArrowUp)]),
    entry(Menu::Arrange, Command::Nudge([0, -1]), "Nudge down", &[key(Key::ArrowDown)]),
    entry(Menu::Arrange, Command::Nudge([-10, 0]), "Ten steps left", &[shift(Key::ArrowLeft)]),
    entry(Menu::Arrange, Command::Nudge([10, 0]), "Ten steps right", &[shift(Key::ArrowRight)]),
    entry(Menu::Arrange, Command::Nudge([0, 10]), "Ten steps up", &[shift(Key::ArrowUp)]),
    entry(Menu::Arrange, Command::Nudge([0, -10]), "Ten steps down", &[shift(Key::ArrowDown)]),
    entry(Menu::Run, Command::Study, "Study: sweep parameters over seeds, and report", &[ctrl(Key::R)]),
    entry(Menu::Run, Command::Play, "Play or pause", &[key(Key::Space)]),
    entry(Menu::Run, Command::Step(1), "One step", &[key(Key::ArrowRight)]),
    entry(Menu::Run, Command::Step(-1), "One step back", &[key(Key::ArrowLeft)]),
    entry(Menu::Run, Command::Jump(5.0), "5 s on", &[shift(Key::ArrowRight)]),
    entry(Menu::Run, Command::Jump(-5.0), "5 s back", &[shift(Key::ArrowLeft)]),
    entry(Menu::Run, Command::Jump(f64::NEG_INFINITY), "To the start", &[ctrl(Key::ArrowLeft)]),
    entry(Menu::Run, Command::Jump(f64::INFINITY), "To the furthest so far", &[ctrl(Key::ArrowRight), key(Key::End)]),
    entry(Menu::Run, Command::Restart, "Restart, without what you did", &[key(Key::Backspace)]),
    entry(Menu::Run, Command::Faster, "Faster", &[key(Key::Plus), key(Key::Equals)]),
    entry(Menu::Run, Command::Slower, "Slower", &[key(Key::Minus)]),
    entry(Menu::Run, Command::Loop, "Loop", &[]),
    entry(Menu::Run, Command::Compare, "Compare with another run…", &[ctrl(Key::K)]),
    entry(Menu::Run, Command::Overlaid, "Overlay the two runs", &[shift(Key::K)]),
    entry(Menu::Run, Command::StopComparing, "Stop comparing", &[]),
    entry(Menu::Run, Command::Find, "Find an agent by id", &[key(Key::Enter)]),
    entry(Menu::Run, Command::NoTool, "Select agents and pan", &[]),
    entry(Menu::Run, Command::Tool(Tool::Obstacle), "Drop obstacles", &[key(Key::B)]),
    entry(Menu::Run, Command::Tool(Tool::Stroke), "Sketch strokes", &[key(Key::E)]),
    entry(Menu::Run, Command::Tool(Tool::Box), "Select agents in a box", &[key(Key::Q)]),
    entry(Menu::Run, Command::Tool(Tool::Ruler), "Measure with the ruler", &[shift(Key::R)]),
    entry(Menu::View, Command::NextColouring, "Next colouring", &[key(Key::K)]),
    entry(Menu::View, Command::Trails, "Trails", &[key(Key::J)]),
    entry(Menu::View, Command::People, "Show people", &[shift(Key::P)]),
    entry(Menu::View, Command::CutWalls, "Cut away the walls that hide people", &[shift(Key::C)]),
    entry(Menu::View, Command::StoreyAlone, "One floor alone", &[]),
    entry(Menu::View, Command::Stacking(Stacking::Stacked), "Floors stacked", &[]),
    entry(Menu::View, Command::Stacking(Stacking::Apart), "Floors pulled apart", &[]),
    entry(Menu::View, Command::Storey(1), "One floor up", &[key(Key::PageUp)]),
    entry(Menu::View, Command::Storey(-1), "One floor down", &[key(Key::PageDown)]),
    entry(Menu::View, Command::Grid, "Grid", &[key(Key::G)]),
    entry(Menu::View, Command::Goals, "Goals and markings", &[]),
    entry(Menu::View, Command::Axes, "Axes", &[key(Key::A)]),
    entry(Menu::View, Command::Legend, "Legend", &[]),
    entry(Menu::View, Command::Status, "Time and population", &[]),
    entry(Menu::View, Command::Drawer(Drawer::Plots), "Measurements", &[key(Key::I)]),
    entry(Menu::View, Command::Drawer(Drawer::Table), "Table of agents", &[shift(Key::I)]),
    entry(Menu::View, Command::Timings, "Timings", &[key(Key::F)]),
    entry(Menu::View, Command::Panels, "Panels", &[key(Key::U)]),
    entry(Menu::View, Command::LightTheme, "Light theme", &[ctrl(Key::T)]),
    entry(Menu::View, Command::SafePalette, "Colours for the colour-blind", &[]),
    entry(Menu::View, Command::Zoom(0.125), "Larger text", &[ctrl(Key::Plus), ctrl(Key::Equals)]),
    entry(Menu::View, Command::Zoom(-0.125), "Smaller text", &[ctrl(Key::Minus)]),
    entry(Menu::View, Command::Quality(None), "Automatic quality", &[]),
    entry(Menu::View, Command::Quality(Some(Quality::Low)), "Low quality", &[]),
    entry(Menu::View, Command::Quality(Some(Quality::Medium)), "Medium quality", &[]),
    entry(Menu::View, Command::Quality(Some(Quality::High)), "High quality", &[]),
    entry(Menu::Maps, Command::Map(MapKind::Current), "Density now", &[shift(Key::D)]),
    entry(Menu::Maps, Command::Map(MapKind::Mean), "Mean density", &[]),
    entry(Menu::Maps, Command::Map(MapKind::Maximum), "Maximum density", &[]),
    entry(Menu::Maps, Command::Map(MapKind::LevelOfService), "Level of service in the busiest 10 s", &[]),
    entry(Menu::Maps, Command::Map(MapKind::Congestion), "Time in congestion", &[]),
    entry(Menu::Maps, Command::Map(MapKind::Cumulative), "Cumulative density", &[ctrl(Key::D)]),
    entry(Menu::Maps, Command::MapLayer(MapLayer::Density), "Level of service round each person", &[key(Key::D)]),
    entry(Menu::Maps, Command::MapLayer(MapLayer::Axis), "Medial axis and clearance", &[shift(Key::M)]),
    entry(Menu::Maps, Command::MapLayer(MapLayer::Field), "Navigation field", &[shift(Key::F)]),
    entry(Menu::Camera, Command::FrameScene, "Frame the scene", &[key(Key::Home)]),
    entry(Menu::Camera, Command::TopView, "Top view", &[key(Key::T)]),
    entry(Menu::Camera, Command::ObliqueView, "Oblique view", &[shift(Key::T)]),
    entry(Menu::Camera, Command::Orthographic(true), "Orthographic", &[key(Key::O)]),
    entry(Menu::Camera, Command::Orthographic(false), "Perspective", &[key(Key::P)]),
    entry(Menu::Camera, Command::LookAlong(0, false), "Look along +x", &[key(Key::X)]),
    entry(Menu::Camera, Command::LookAlong(0, true), "Look along −x", &[shift(Key::X)]),
    entry(Menu::Camera, Command::LookAlong(1, false), "Look along +y", &[key(Key::Y)]),
    entry(Menu::Camera, Command::LookAlong(1, true), "Look along −y", &[shift(Key::Y)]),
    entry(Menu::Camera, Command::LookAlong(2, false), "Look up", &[key(Key::Z)]),
    entry(Menu::Camera, Command::LookAlong(2, true), "Look down", &[shift(Key::Z)]),
    entry(Menu::Camera, Command::PrintCamera, "Copy as a Camera tag", &[ctrl(Key::C)]),
    entry(Menu::Camera, Command::SaveViewpoint, "Save this viewpoint", &[ctrl(Key::B)]),
    entry(Menu::Agent, Command::Follow(FollowMode::Follow), "Follow", &[key(Key::W)]),
    entry(Menu::Agent, Command::Follow(FollowMode::Chase), "Chase from behind", &[shift(Key::W)]),
    entry(Menu::Agent, Command::Follow(FollowMode::Eyes), "See through its eyes", &[shift(Key::E)]),
    entry(Menu::Agent, Command::Deselect, "Deselect", &[key(Key::Escape)]),
    entry(Menu::Agent, Command::Overlay(Overlay::Velocity), "Velocity", &[key(Key::V)]),
    entry(Menu::Agent, Command::Overlay(Overlay::Preferred), "Preferred", &[key(Key::P)]),
    entry(Menu::Agent, Command::Overlay(Overlay::Facing), "Facing", &[key(Key::O)]),
    entry(Menu::Agent, Command::Overlay(Overlay::Goal), "Goal", &[]),
    entry(Menu::Agent, Command::Overlay(Overlay::Path), "Path", &[]),
    entry(Menu::Agent, Command::Overlay(Overlay::Network), "Map", &[ctrl(Key::V)]),
    entry(Menu::Agent, Command::Overlay(Overlay::NetworkDetail), "Map detail", &[ctrl(Key::I), ctrl(Key::L)]),
    entry(Menu::Agent, Command::Overlay(Overlay::Neighbours), "Neighbours", &[]),
    entry(Menu::Agent, Command::Overlay(Overlay::Distances), "Distances", &[key(Key::N)]),
    entry(Menu::Agent, Command::Overlay(Overlay::Range), "Range", &[key(Key::R)]),
    entry(Menu::Agent, Command::Overlay(Overlay::SpeedLimit), "Speed limit", &[key(Key::M)]),
    entry(Menu::Agent, Command::Overlay(Overlay::Model), "Model", &[key(Key::C)]),
    entry(Menu::Agent, Command::Overlay(Overlay::Pair), "One neighbour", &[key(Key::Z)]),
    entry(Menu::Agent, Command::Overlay(Overlay::View), "Field of view", &[]),
    entry(Menu::Agent, Command::Overlay(Overlay::Rays), "Rays", &[]),
    entry(Menu::Agent, Command::Overlay(Overlay::Rules), "Rules", &[]),
    entry(Menu::Agent, Command::Neighbour(1), "Next neighbour, or more of a field", &[key(Key::ArrowUp), ctrl(Key::ArrowUp)]),
    entry(Menu::Agent, Command::Neighbour(-1), "Previous neighbour, or less", &[key(Key::ArrowDown), ctrl(Key::ArrowDown)]),
    entry(Menu::Help, Command::Help, "Keys and commands", &[key(Key::H), key(Key::F1), ctrl(Key::Slash)]),
    entry(Menu::Draw, Command::Help, "Search the tools and commands", &[ctrl(Key::K)]),
    entry(Menu::Help, Command::Problems, "Problems in the files", &[]),
];

/// The help panel lists these uses of the pointer in the view, each with its gesture.
pub(super) const GESTURES: &[(&str, &str)] = &[
    ("Select an agent", "Click"),
    ("Select several agents", "Shift+click"),
    ("Follow an agent", "Double click"),
    ("Pan", "Drag, or Ctrl+Shift+drag"),
    ("Orbit", "Right drag, or Ctrl+drag"),
    ("Zoom to the pointer", "Wheel, or Shift+drag"),
    ("Pan in the editor", "Right or middle drag"),
    ("Select several things in the editor", "Drag round them, or Shift+click"),
    ("Draw without snapping", "Hold Alt"),
    ("The view's cameras and saved viewpoints", "1 to 9"),
];

/// Returns the command for a key. `scope` is whichever of [`Menu::Agent`] and [`Menu::Draw`] has its keys in force.
pub(super) fn command_for(pressed: Key, held: Modifiers, scope: Option<Menu>) -> Option<Command> {
    // Some keyboards need Shift to type these at all.
    let symbol = matches!(pressed, Key::Plus | Key::Equals | Key::Minus);
    let fits = |keys: &KeyboardShortcut| {
        keys.logical_key == pressed
            && keys.modifiers.command == held.command
            && (symbol || keys.modifiers.shift == held.shift)
            && !held.alt
    };
    let joined = |menu| if menu == Menu::Arrange { Menu::Draw } else { menu };
    let is_in_scope = |menu| scope.map(joined) == Some(joined(menu));
    let applies = |menu| is_in_scope(menu) || !matches!(menu, Menu::Agent | Menu::Draw | Menu::Arrange);
    let bound = ENTRIES.iter().filter(|entry| entry.keys.iter().any(fits) && applies(entry.menu));
    let digit = pressed.name().parse::<usize>().ok().and_then(|digit| digit.checked_sub(1));
    bound.max_by_key(|entry| is_in_scope(entry.menu)).map(|entry| entry.command).or(digit.map(Command::Camera))
}

impl Entry {
    pub fn of(command: Command) -> Option<&'static Self> {
        ENTRIES.iter().find(|entry| entry.command == command)
    }

    pub fn shortcut(&self, context: &egui::Context) -> String {
        self.keys.iter().map(|keys| context.format_shortcut(keys)).collect::<Vec<_>>().join(", ")
    }
}

impl Command {
    /// Returns whether the command makes sense only while a scene is on the screen.
    pub fn needs_scene(self) -> bool {
        !matches!(
            self,
            Self::New
                | Self::Browse
                | Self::BrowseBuiltIn
                | Self::TypePath
                | Self::Gallery
                | Self::Quit
                | Self::Timings
                | Self::Panels
                | Self::Help
                | Self::Problems
                | Self::LightTheme
                | Self::SafePalette
                | Self::Quality(_)
                | Self::Zoom(_)
        )
    }

    /// Returns whether the command acts on the running simulation, and therefore leaves the editor.
    pub fn needs_run(self) -> bool {
        matches!(
            self,
            Self::Play
                | Self::Step(_)
                | Self::Jump(_)
                | Self::Export
                | Self::Compare
                | Self::Study
                | Self::Tool(_)
                | Self::Find
                | Self::FrameDump
        )
    }
}
