//! This part of the app lays out the panels: the menus and the toolbar above, the scene on the left, the inspector on the right, time
//! below, and the view in the middle. Each panel's actions are applied before the next panel is shown.

use super::App;
use crate::render::Quality;
use crate::viewer::action::Actions;
use crate::viewer::commands::Command;
use crate::viewer::editor::{Outlines, Underlay};
use crate::viewer::layers::EditorLayers;
use crate::viewer::panels::{
    Widgets, dialogs, file_browser, form, gallery, inspector, menus, modals, opening, plots, problems, scene,
    space_time, study, table, toolbar, toolbox, transport, view,
};
use crate::viewer::settings::Drawer;
use crate::viewer::state::ViewerState;
use crate::viewer::style::ThemeColors;
use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};
use throng_core::draw::theme;

fn frame(ui: &Ui, x: i8, y: i8) -> Frame {
    Frame::new().fill(ui.themed(theme::PANEL)).inner_margin(Margin::symmetric(x, y))
}

impl App {
    /// Shows one panel, and then applies the actions that it has pushed.
    fn show<T>(&mut self, panel: impl FnOnce(&ViewerState, &mut Widgets, &mut Actions) -> T) -> T {
        let mut actions = Actions::new();
        let output = panel(&self.state, &mut self.widgets, &mut actions);
        for action in actions {
            self.apply(action);
        }
        output
    }

    pub(super) fn show_panels(&mut self, ui: &mut Ui) {
        let in_gallery = self.state.in_gallery || self.state.session.is_none();
        if self.state.shows_panels || in_gallery {
            let panel = Panel::top("menus").frame(frame(ui, 8, 5));
            panel.show(ui, |ui| self.show(|state, _, actions| menus::show(state, ui, actions)));
        }
        if self.state.shows_panels && !in_gallery {
            let panel = Panel::top("toolbar").frame(frame(ui, 10, 5));
            panel.show(ui, |ui| self.show(|state, widgets, actions| toolbar::show(state, ui, actions, widgets)));
        }
        if self.state.studying && !in_gallery {
            self.show_study(ui);
            return self.show_dialogs(ui.ctx());
        }
        if self.state.shows_panels && !in_gallery {
            let panel = Panel::bottom("transport").frame(frame(ui, 12, 7));
            panel.show(ui, |ui| self.show(|state, _, actions| transport::show(state, ui, actions)));
            self.show_side_panels(ui);
        }
        if self.widgets.dialogs.problems {
            let panel = Panel::bottom("problems")
                .frame(frame(ui, 12, 8))
                .resizable(true)
                .default_size(210.0)
                .size_range(90.0..=700.0);
            panel.show(ui, |ui| self.show(|state, _, actions| problems::show(state, ui, actions)));
        } else if self.state.shows_panels && !in_gallery && !self.state.editing {
            self.show_drawer(ui);
        }
        if in_gallery {
            let panel = CentralPanel::no_frame().frame(Frame::new().fill(ui.themed(theme::BACKGROUND)));
            panel.show(ui, |ui| self.show_gallery(ui));
        } else {
            CentralPanel::no_frame().show(ui, |ui| self.show_view(ui));
        }
        self.show_dialogs(ui.ctx());
    }

    fn show_study(&mut self, ui: &mut Ui) {
        let scrolled = |ui: &mut Ui, name: &str, contents: &mut dyn FnMut(&mut Ui)| {
            ScrollArea::vertical()
                .id_salt(name)
                .auto_shrink(false)
                .show(ui, |ui| Frame::new().inner_margin(14).show(ui, contents));
        };
        Panel::left("study").default_size(340.0).size_range(260.0..=520.0).frame(frame(ui, 0, 0)).show(ui, |ui| {
            scrolled(ui, "setup", &mut |ui| {
                self.show(|state, widgets, actions| study::setup(state, ui, actions, &mut widgets.study))
            })
        });
        CentralPanel::no_frame().frame(Frame::new().fill(ui.themed(theme::BACKGROUND))).show(ui, |ui| {
            scrolled(ui, "results", &mut |ui| {
                self.show(|state, widgets, actions| study::results(state, ui, actions, &mut widgets.study))
            })
        });
    }

    fn show_side_panels(&mut self, ui: &mut Ui) {
        let has_inspector = self.state.needs_inspector();
        let is_wide = ui.available_width() > if has_inspector { 900.0 } else { 640.0 } || self.state.editing;
        let watching = Some(has_inspector).filter(|_| !self.state.editing);
        self.inspector_changed =
            std::mem::replace(&mut self.had_inspector, watching).zip(watching).is_some_and(|(a, b)| a != b);
        let sizes = self.state.settings.panels;
        if has_inspector {
            let panel = Panel::right("inspector").default_size(sizes.right_width).size_range(240.0..=600.0);
            self.state.settings.panels.right_width = self.show_side_panel(ui, panel, |state, ui, actions| {
                if state.editing { form::show(state, ui, actions) } else { inspector::show(state, ui, actions) }
            });
        }
        if is_wide {
            let panel = Panel::left("scene").default_size(sizes.left_width).size_range(190.0..=400.0);
            self.state.settings.panels.left_width = self.show_side_panel(ui, panel, |state, ui, actions| {
                if state.editing { toolbox::show(state, ui, actions) } else { scene::show(state, ui, actions) }
            });
        }
    }

    /// Shows a side panel whose contents scroll, and returns its width in screen points.
    fn show_side_panel(
        &mut self,
        ui: &mut Ui,
        panel: Panel,
        contents: impl FnOnce(&ViewerState, &mut Ui, &mut Actions),
    ) -> f32 {
        let area = ScrollArea::vertical().id_salt(self.state.editing).auto_shrink(false);
        let contents = |ui: &mut Ui| self.show(|state, _, actions| contents(state, ui, actions));
        let scrolled = |ui: &mut Ui| area.show(ui, |ui| Frame::new().inner_margin(12).show(ui, contents));
        panel.frame(frame(ui, 0, 0)).show(ui, scrolled).response.rect.width().round()
    }

    fn show_drawer(&mut self, ui: &mut Ui) {
        let Some(session) = &self.state.session else { return };
        let drawer = self.state.settings.drawer;
        let info = &session.active().info;
        let is_road = info.is_reconstruction();
        if drawer == Drawer::Shut || !(is_road || self.state.allows(Command::Drawer(drawer))) {
            return;
        }
        let panel = Panel::bottom("drawer")
            .frame(frame(ui, 12, 8))
            .resizable(true)
            .default_size(self.state.settings.panels.drawer_height)
            .size_range(130.0..=700.0);
        let contents = |ui: &mut Ui| {
            self.show(|state, widgets, actions| {
                let Some(session) = &state.session else { return };
                match drawer {
                    Drawer::Plots if is_road => space_time::show(session, ui, actions),
                    Drawer::Plots => plots::show(session, ui, actions),
                    Drawer::Table => table::show(session, ui, actions, widgets),
                    Drawer::Shut => {}
                }
            })
        };
        self.state.settings.panels.drawer_height = panel.show(ui, contents).response.rect.height().round();
    }

    fn show_gallery(&mut self, ui: &mut Ui) {
        if self.show(|state, _, actions| opening::show(state, ui, actions)) {
            return;
        }
        self.pictures.extend(self.widgets.gallery.new_thumbnails(ui.ctx(), self.state.settings.theme));
        self.show(|state, widgets, actions| gallery::show(state, ui, actions, &widgets.gallery));
    }

    /// Applies the pointer's input before it makes the pictures, so that the view does not lag a pass behind a drag.
    fn show_view(&mut self, ui: &mut Ui) {
        let area = self.show(|state, _, actions| view::allocate(ui, state.views(), actions));
        self.show(|state, _, actions| menus::in_view(state, &area.response, actions));
        let Some(session) = &mut self.state.session else { return };
        let is_captured = !self.captures.is_empty() || self.state.frame_dump.is_some();
        session.automatic_quality = if is_captured { Quality::High } else { self.state.governor.level() };
        let pixels_per_point = ui.pixels_per_point().into();
        let pictures = match &self.state.editor {
            Some(editor) if self.state.editing => {
                let layers = EditorLayers {
                    below: &mut Underlay(editor),
                    above: &mut Outlines(editor),
                    hides_run: editor.is_broken,
                };
                session.pictures(pixels_per_point, Some(layers))
            }
            _ => session.pictures(pixels_per_point, None),
        };
        view::paint(&self.state, ui, &area, pictures.len() as u64);
        self.pictures.extend((0..).zip(pictures));
    }

    fn show_dialogs(&mut self, context: &egui::Context) {
        self.show(|_, widgets, actions| dialogs::show(context, actions, widgets));
        if self.widgets.dialogs.browser.is_some() {
            self.show(|_, widgets, actions| file_browser::show(context, actions, &mut widgets.dialogs.browser));
        } else {
            self.show(|state, widgets, actions| modals::show(state, context, actions, &mut widgets.dialogs));
        }
        self.notice.take_if(|notice| notice.has_expired());
        // A screenshot should not show the notice about the one before it.
        if let Some(notice) = &self.notice
            && self.captures.is_empty()
        {
            notice.show(context);
        }
    }
}
