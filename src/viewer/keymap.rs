//! The one list of commands, which feeds the menus, the keys and the help panel.

use super::tools::Tool;
use crate::draw::{Colouring, MapLayer, Overlay};
use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Browse,
    TypePath,
    Reload,
    Gallery,
    Screenshot,
    WindowScreenshot,
    Film,
    Quit,
    Play,
    Step,
    Restart,
    Faster,
    Slower,
    FrameScene,
    TopView,
    ObliqueView,
    Orthographic(bool),
    /// An axis, and whether to look down it from the positive side.
    LookAlong(usize, bool),
    Camera(usize),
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
    UndoStroke,
    SaveStrokes,
    Timings,
    Plots,
    Panels,
    Find,
    Follow,
    Deselect,
    Overlay(Overlay),
    Neighbour(isize),
    Help,
    Problems,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Menu {
    File,
    Run,
    View,
    Camera,
    /// These need a selected agent, and then take their keys from the others, as in Menge.
    Agent,
    Help,
}

pub(super) struct Entry {
    pub menu: Menu,
    pub action: Action,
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

const fn entry(menu: Menu, action: Action, label: &'static str, keys: &'static [KeyboardShortcut]) -> Entry {
    Entry { menu, action, label, keys }
}

#[rustfmt::skip]
pub(super) const ENTRIES: &[Entry] = &[
    entry(Menu::File, Action::Browse, "Open…", &[ctrl_shift(Key::O)]),
    entry(Menu::File, Action::TypePath, "Open by path…", &[key(Key::L)]),
    entry(Menu::File, Action::Reload, "Reload", &[key(Key::F5)]),
    entry(Menu::File, Action::Gallery, "Gallery", &[ctrl(Key::G)]),
    entry(Menu::File, Action::Screenshot, "Save a screenshot", &[key(Key::S), key(Key::F12)]),
    entry(Menu::File, Action::WindowScreenshot, "Save a screenshot with panels", &[shift(Key::S)]),
    entry(Menu::File, Action::Film, "Save every frame", &[ctrl(Key::O)]),
    entry(Menu::File, Action::SaveStrokes, "Save the strokes into the scene", &[ctrl(Key::S)]),
    entry(Menu::File, Action::Quit, "Quit", &[ctrl(Key::Q)]),
    entry(Menu::Run, Action::Play, "Play or pause", &[key(Key::Space)]),
    entry(Menu::Run, Action::Step, "One step", &[key(Key::ArrowRight)]),
    entry(Menu::Run, Action::Restart, "Restart", &[key(Key::Backspace)]),
    entry(Menu::Run, Action::Faster, "Faster", &[key(Key::Plus), key(Key::Equals)]),
    entry(Menu::Run, Action::Slower, "Slower", &[key(Key::Minus)]),
    entry(Menu::Run, Action::Find, "Find an agent by id", &[key(Key::Enter)]),
    entry(Menu::Run, Action::Tool(Tool::Obstacle), "Drop obstacles", &[key(Key::B)]),
    entry(Menu::Run, Action::Tool(Tool::Stroke), "Sketch strokes", &[key(Key::E)]),
    entry(Menu::Run, Action::UndoStroke, "Take back a stroke", &[ctrl(Key::Z)]),
    entry(Menu::View, Action::NextColouring, "Next colouring", &[key(Key::K)]),
    entry(Menu::View, Action::Grid, "Grid and scale", &[key(Key::G)]),
    entry(Menu::View, Action::Goals, "Goals and markings", &[]),
    entry(Menu::View, Action::MapLayer(MapLayer::Axis), "Medial axis and clearance", &[shift(Key::M)]),
    entry(Menu::View, Action::MapLayer(MapLayer::Density), "Level of service", &[key(Key::D)]),
    entry(Menu::View, Action::MapLayer(MapLayer::Field), "Navigation field", &[shift(Key::F)]),
    entry(Menu::View, Action::Axes, "Axes", &[key(Key::A)]),
    entry(Menu::View, Action::Legend, "Legend", &[]),
    entry(Menu::View, Action::Status, "Time and population", &[]),
    entry(Menu::View, Action::Plots, "Measurements", &[key(Key::I)]),
    entry(Menu::View, Action::Timings, "Timings", &[key(Key::F)]),
    entry(Menu::View, Action::Panels, "Panels", &[key(Key::U)]),
    entry(Menu::Camera, Action::FrameScene, "Frame the scene", &[key(Key::Home)]),
    entry(Menu::Camera, Action::TopView, "Top view", &[key(Key::T)]),
    entry(Menu::Camera, Action::ObliqueView, "Oblique view", &[shift(Key::T)]),
    entry(Menu::Camera, Action::Orthographic(true), "Orthographic", &[key(Key::O)]),
    entry(Menu::Camera, Action::Orthographic(false), "Perspective", &[key(Key::P)]),
    entry(Menu::Camera, Action::LookAlong(0, false), "Look along +x", &[key(Key::X)]),
    entry(Menu::Camera, Action::LookAlong(0, true), "Look along −x", &[shift(Key::X)]),
    entry(Menu::Camera, Action::LookAlong(1, false), "Look along +y", &[key(Key::Y)]),
    entry(Menu::Camera, Action::LookAlong(1, true), "Look along −y", &[shift(Key::Y)]),
    entry(Menu::Camera, Action::LookAlong(2, false), "Look up", &[key(Key::Z)]),
    entry(Menu::Camera, Action::LookAlong(2, true), "Look down", &[shift(Key::Z)]),
    entry(Menu::Camera, Action::PrintCamera, "Copy as a Camera tag", &[ctrl(Key::C)]),
    entry(Menu::Agent, Action::Follow, "Follow", &[key(Key::W)]),
    entry(Menu::Agent, Action::Deselect, "Deselect", &[key(Key::Escape)]),
    entry(Menu::Agent, Action::Overlay(Overlay::Velocity), "Velocity", &[key(Key::V)]),
    entry(Menu::Agent, Action::Overlay(Overlay::Preferred), "Preferred", &[key(Key::P)]),
    entry(Menu::Agent, Action::Overlay(Overlay::Facing), "Facing", &[key(Key::O)]),
    entry(Menu::Agent, Action::Overlay(Overlay::Goal), "Goal", &[]),
    entry(Menu::Agent, Action::Overlay(Overlay::Path), "Path", &[]),
    entry(Menu::Agent, Action::Overlay(Overlay::Network), "Map", &[ctrl(Key::V)]),
    entry(Menu::Agent, Action::Overlay(Overlay::NetworkDetail), "Map detail", &[ctrl(Key::I), ctrl(Key::L)]),
    entry(Menu::Agent, Action::Overlay(Overlay::Neighbours), "Neighbours", &[]),
    entry(Menu::Agent, Action::Overlay(Overlay::Distances), "Distances", &[key(Key::N)]),
    entry(Menu::Agent, Action::Overlay(Overlay::Range), "Range", &[key(Key::R)]),
    entry(Menu::Agent, Action::Overlay(Overlay::SpeedLimit), "Speed limit", &[key(Key::M)]),
    entry(Menu::Agent, Action::Overlay(Overlay::Model), "Model", &[key(Key::C)]),
    entry(Menu::Agent, Action::Overlay(Overlay::Pair), "One neighbour", &[key(Key::Z)]),
    entry(Menu::Agent, Action::Neighbour(1), "Next neighbour, or more of a field", &[key(Key::ArrowUp), ctrl(Key::ArrowUp)]),
    entry(Menu::Agent, Action::Neighbour(-1), "Previous neighbour, or less", &[key(Key::ArrowDown), ctrl(Key::ArrowDown)]),
    entry(Menu::Help, Action::Help, "Keys and commands", &[key(Key::H), key(Key::F1)]),
    entry(Menu::Help, Action::Problems, "Problems in the files", &[]),
];

/// What the pointer does in the view.
pub(super) const GESTURES: &[(&str, &str)] = &[
    ("Select an agent", "Click"),
    ("Follow an agent", "Double click"),
    ("Pan", "Drag, or Ctrl+Shift+drag"),
    ("Orbit", "Right drag, or Ctrl+drag"),
    ("Zoom to the pointer", "Wheel, or Shift+drag"),
    ("The view file's cameras", "1 to 9"),
];

pub(super) fn action_for(pressed: Key, held: Modifiers, has_selection: bool) -> Option<Action> {
    // Some keyboards need Shift to type these at all.
    let symbol = matches!(pressed, Key::Plus | Key::Equals | Key::Minus);
    let fits = |keys: &KeyboardShortcut| {
        keys.logical_key == pressed
            && keys.modifiers.command == held.command
            && (symbol || keys.modifiers.shift == held.shift)
            && !held.alt
    };
    let bound =
        ENTRIES.iter().filter(|entry| entry.keys.iter().any(fits) && (has_selection || entry.menu != Menu::Agent));
    let digit = pressed.name().parse::<usize>().ok().and_then(|digit| digit.checked_sub(1));
    bound.max_by_key(|entry| entry.menu == Menu::Agent).map(|entry| entry.action).or(digit.map(Action::Camera))
}

impl Entry {
    pub fn of(action: Action) -> Option<&'static Self> {
        ENTRIES.iter().find(|entry| entry.action == action)
    }

    pub fn shortcut(&self, context: &egui::Context) -> String {
        self.keys.iter().map(|keys| context.format_shortcut(keys)).collect::<Vec<_>>().join(", ")
    }
}
