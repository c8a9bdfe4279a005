//! This part of the app runs the commands that menus, buttons and keys offer.

use super::App;
use super::opening::project_endings;
use crate::viewer::action::CloseIntent;
use crate::viewer::commands::Command;
use crate::viewer::editor::Editor;
use crate::viewer::panels::{ComparisonForm, Modal};
use crate::viewer::settings::Drawer;
use crate::viewer::style;
use crate::viewer::viewport::Viewport;
use glam::DVec3;
use std::collections::BTreeSet;
use std::io::Write;
use throng_core::draw::{Camera, Colouring, Palette, Storeys, Theme};

const CANNOT_RUN: &str = "The scene cannot run yet; the right panel says why";

impl App {
    /// Runs a command if it is allowed. One that needs the run waits for the last edit to load, and leaves the editor.
    pub fn run_command(&mut self, command: Command) {
        self.context.request_repaint();
        self.edit(Editor::commit_entry);
        self.reload_draft_if_changed();
        if !self.state.allows(command) {
            return;
        }
        if command.needs_run()
            && let Some(editor) = &self.state.editor
        {
            if self.state.loading.is_some() {
                self.deferred = Some(command);
                return;
            }
            if editor.is_broken {
                self.set_editing(true);
                return self.notify(CANNOT_RUN.into(), true);
            }
            if self.state.editing {
                self.set_editing(false);
            }
        }
        self.state.studying &= command == Command::Study || !command.needs_run();
        self.execute(command);
    }

    fn execute(&mut self, command: Command) {
        let settings = &mut self.state.settings;
        match command {
            Command::New => self.request_close(CloseIntent::New),
            Command::Browse => self.browse(project_endings(), false),
            Command::BrowseBuiltIn => self.show_file_browser(project_endings(), false),
            Command::TypePath => self.widgets.dialogs.path = true,
            Command::Reload => self.request_close(CloseIntent::Reload),
            Command::Gallery => self.state.in_gallery = !self.state.in_gallery || self.state.session.is_none(),
            Command::Save => self.save(false, None),
            Command::SaveAs => self.ask_where_to_save(None),
            Command::Export => self.ask_what_to_export(),
            Command::Screenshot => self.take_screenshot(self.state.views()),
            Command::WindowScreenshot => self.take_screenshot(0),
            Command::FrameDump => self.toggle_frame_dump(),
            Command::Quit => self.request_close(CloseIntent::Quit),

            Command::Edit => self.toggle_editor(),
            Command::Undo => self.undo(),
            Command::Redo => self.with_editor(|editor| editor.undo(true)),
            Command::Delete => self.edit(|editor| {
                editor.reset_interaction();
                editor.draft.remove_selected()
            }),
            Command::Storey(_) if self.state.editing => self.arrange(command),
            Command::Cut
            | Command::Copy
            | Command::Paste
            | Command::Duplicate
            | Command::SelectAll
            | Command::Turn(_)
            | Command::Nudge(_)
            | Command::AddCorner
            | Command::RemoveCorner
            | Command::AddStorey
            | Command::DuplicateStorey
            | Command::RemoveStorey
            | Command::SeeBelow => self.arrange(command),
            Command::FrameSelection => self.frame_selection(),
            Command::Study => self.toggle_study(),
            Command::ImportWalls => {
                self.set_editing(true);
                self.widgets.dialogs.ask(Modal::Import(None), "".as_ref());
            }
            Command::FloorPlan => {
                self.set_editing(true);
                self.widgets.dialogs.ask(Modal::FloorPlan, "".as_ref());
            }
            Command::EditorTool(tool) => {
                self.set_editing(true);
                self.with_editor(|editor| editor.tool = tool);
            }

            Command::Play => self.with_session(|session| session.play(!session.playing)),
            Command::Step(steps) => {
                self.with_session(|session| if session.playing { session.play(false) } else { session.step(steps) })
            }
            Command::Jump(f64::INFINITY) => self.with_session(|session| session.seek(session.span().reached)),
            Command::Jump(seconds) => self.with_session(|session| session.seek_step(session.clock.time + seconds)),
            Command::Restart => self.with_session(|session| session.restart()),
            Command::Faster => self.with_session(|session| session.shift_speed(1)),
            Command::Slower => self.with_session(|session| session.shift_speed(-1)),
            Command::Loop => self.with_session(|session| session.looping ^= true),
            Command::Compare => self.ask_what_to_compare(),
            Command::Overlaid => self.with_viewport(|viewport| {
                viewport.is_overlaid ^= true;
                viewport.needs_framing = true;
            }),
            Command::StopComparing => self.reopen(|_, comparison| *comparison = None),
            Command::Find => {
                self.widgets.find.needs_focus = true;
                self.state.shows_panels = true;
            }
            Command::Tool(tool) => self.with_viewport(|viewport| toggle_choice(&mut viewport.tool, tool)),
            Command::NoTool => self.with_viewport(|viewport| viewport.tool = None),

            Command::Colour(colouring) => self.with_display(|display| display.colouring = colouring),
            Command::NextColouring => self.with_display(|display| {
                display.colouring = match display.colouring {
                    Colouring::Class => Colouring::State,
                    Colouring::State => Colouring::Speed,
                    Colouring::Speed => Colouring::Class,
                }
            }),
            Command::Trails => self.with_display(|display| display.trails ^= true),
            Command::Grid => self.with_display(|display| display.grid ^= true),
            Command::Goals => self.with_display(|display| display.goals ^= true),
            Command::Axes => self.with_display(|display| display.axes ^= true),
            Command::Legend => self.with_display(|display| display.legend ^= true),
            Command::Status => self.with_display(|display| display.status ^= true),
            Command::Map(kind) => {
                let shown = Some(kind).filter(|_| !self.state.is_on(command));
                self.with_viewport(|viewport| viewport.show_map(shown));
            }
            Command::People => self.with_viewport(|viewport| viewport.appearance.shows_people ^= true),
            Command::CutWalls => self.with_viewport(|viewport| viewport.appearance.cuts_walls ^= true),
            Command::Stacking(stacking) => self.with_viewport(|viewport| {
                viewport.display.storey = None;
                viewport.appearance.stacking = Some(stacking);
            }),
            Command::StoreyAlone => self.with_session(|session| {
                let agent = session.viewport.selected.and_then(|id| session.active().shown.agent(id));
                let storey = agent.map_or(0, |agent| Storeys(&session.viewport.info.storeys).at(agent.position.z));
                session.viewport.display.storey.get_or_insert(storey);
            }),
            Command::Quality(quality) => settings.quality = quality,
            Command::MapLayer(layer) => self.with_display(|display| toggle_member(&mut display.map_layers, layer)),
            Command::Storey(change) => self.with_viewport(|viewport| viewport.cycle_storey(change)),
            Command::Drawer(drawer) => settings.drawer = if settings.drawer == drawer { Drawer::Shut } else { drawer },
            Command::Timings => settings.timings ^= true,
            Command::Panels => self.state.shows_panels ^= true,
            Command::LightTheme => {
                settings.theme = if settings.theme == Theme::Light { Theme::Dark } else { Theme::Light };
                style::set_theme(&self.context, settings.theme);
            }
            Command::SafePalette => {
                settings.palette = if settings.palette == Palette::Safe { Palette::Vivid } else { Palette::Safe }
            }
            Command::Zoom(change) => {
                settings.zoom = (settings.zoom + change).clamp(0.5, 4.0);
                self.context.set_zoom_factor(settings.zoom);
            }

            Command::FrameScene => self.with_viewport(|viewport| viewport.frame_scene()),
            Command::TopView => self.with_viewport(|viewport| viewport.turn_like(Camera::from_above())),
            Command::ObliqueView => self.with_viewport(|viewport| viewport.turn_like(viewport.oblique())),
            Command::Orthographic(on) => {
                self.with_viewport(|viewport| viewport.camera.set_orthographic(on, viewport.size))
            }
            Command::LookAlong(axis, reversed) => {
                let direction = if reversed { -DVec3::AXES[axis] } else { DVec3::AXES[axis] };
                self.with_viewport(|viewport| viewport.look_along(direction));
            }
            Command::Camera(index) => self.with_viewport(|viewport| viewport.use_camera(index)),
            Command::SaveViewpoint => self.change_viewpoints(Viewport::save_camera),
            Command::PrintCamera => self.print_camera(),

            Command::Follow(mode) => self.with_session(|session| session.toggle_following(mode)),
            Command::Deselect => self.with_session(|session| session.select(None)),
            Command::Overlay(overlay) => self.with_display(|display| toggle_member(&mut display.overlays, overlay)),
            Command::Neighbour(change) => self.with_session(|session| session.pick_neighbour(change)),

            Command::Help => {
                self.widgets.dialogs.help ^= true;
                self.widgets.dialogs.search_needs_focus = true;
            }
            Command::Problems => self.widgets.dialogs.problems ^= true,
        }
    }

    fn toggle_editor(&mut self) {
        if self.state.editing && self.state.session.as_ref().is_some_and(|session| session.main().info.is_blank()) {
            self.notify(CANNOT_RUN.into(), true);
        } else {
            self.set_editing(!self.state.editing);
        }
    }

    /// Takes back the last sketched stroke while the run is being watched, and otherwise the last edit.
    fn undo(&mut self) {
        match &mut self.state.session {
            Some(session) if !self.state.editing && !session.sketch.is_empty() => {
                session.edit_sketch(|sketch| _ = sketch.pop())
            }
            _ => self.with_editor(|editor| editor.undo(false)),
        }
    }

    fn ask_what_to_compare(&mut self) {
        let comparison = self.state.session.as_ref().and_then(|session| session.comparison.clone()).unwrap_or_default();
        let path = comparison.file.clone().unwrap_or_default();
        self.widgets.dialogs.ask(Modal::Compare(ComparisonForm::new(comparison)), &path);
    }

    /// Changes the project's saved viewpoints, and stores them.
    pub(super) fn change_viewpoints(&mut self, change: impl FnOnce(&mut Viewport)) {
        let Some(session) = &mut self.state.session else { return };
        change(&mut session.viewport);
        self.state.viewpoints.save(&session.request, &session.viewport.saved_cameras);
    }

    /// Prints the view as an XML element, and copies its camera to the clipboard.
    fn print_camera(&mut self) {
        let Some(session) = &self.state.session else { return };
        let size = session.viewport.size;
        let tag = camera_tag(&session.viewport.camera);
        let _ = writeln!(
            std::io::stdout(),
            "<View width=\"{:.0}\" height=\"{:.0}\" z_up=\"1\">{tag}</View>",
            size.x,
            size.y
        );
        self.context.copy_text(tag);
        self.notify("Copied the camera".into(), false);
    }
}

/// Chooses a value, or clears the choice if that value is chosen already.
fn toggle_choice<T: PartialEq>(choice: &mut Option<T>, value: T) {
    *choice = if choice.as_ref() == Some(&value) { None } else { Some(value) };
}

/// Adds a value to a set, or removes it if it is there already.
fn toggle_member<T: Ord>(set: &mut BTreeSet<T>, value: T) {
    if !set.remove(&value) {
        set.insert(value);
    }
}

fn camera_tag(camera: &Camera) -> String {
    let eye = camera.eye();
    let target = camera.target;
    let lens = camera
        .ortho_scale
        .map_or(format!("fov=\"{}\"", camera.fov), |scale| format!("fov=\"0\" orthoScale=\"{scale:.4}\""));
    let point =
        |at: DVec3, role: &str| format!("x{role}=\"{:.3}\" y{role}=\"{:.3}\" z{role}=\"{:.3}\"", at.x, at.y, at.z);
    format!("<Camera {} {} {lens}/>", point(eye, "pos"), point(target, "tgt"))
}
