//! The layout: menus above, the scene on the left, the inspector on the right, time below, and the crowd in the middle.

mod dialogs;
mod gallery;
mod inspector;
mod menus;
mod plots;
mod scene;
mod state_graph;
mod steering;
mod transport;
mod view;
mod widgets;

pub(super) use dialogs::Dialogs;
pub(super) use gallery::Gallery;

use super::app::App;
use super::style::ink;
use crate::draw::theme;
use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

pub(super) fn show(app: &mut App, ui: &mut Ui) {
    let frame = |x, y| Frame::new().fill(ink(theme::PANEL)).inner_margin(Margin::symmetric(x, y));
    let in_gallery = app.in_gallery || app.session.is_none();
    if app.panels || in_gallery {
        Panel::top("menus").frame(frame(8, 5)).show(ui, |ui| menus::show(app, ui));
    }
    if in_gallery {
        CentralPanel::no_frame().frame(Frame::new().fill(ink(theme::BACKGROUND))).show(ui, |ui| gallery::show(app, ui));
    } else {
        if app.panels {
            Panel::bottom("transport").frame(frame(12, 8)).show(ui, |ui| transport::show(app, ui));
            let side = |app: &mut App, ui: &mut Ui, contents: fn(&mut App, &mut Ui)| {
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| Frame::new().inner_margin(12).show(ui, |ui| contents(app, ui)));
            };
            if ui.available_width() > 900.0 {
                Panel::left("scene")
                    .frame(frame(0, 0))
                    .default_size(216.0)
                    .size_range(170.0..=400.0)
                    .show(ui, |ui| side(app, ui, scene::show));
            }
            Panel::right("inspector")
                .frame(frame(0, 0))
                .default_size(316.0)
                .size_range(240.0..=600.0)
                .show(ui, |ui| side(app, ui, inspector::show));
            if let Some(session) = app.session.as_ref().filter(|session| app.plots && session.moment.measured.is_some())
            {
                Panel::bottom("plots")
                    .frame(frame(12, 8))
                    .resizable(true)
                    .default_size(190.0)
                    .size_range(130.0..=600.0)
                    .show(ui, |ui| plots::show(session, ui));
            }
        }
        CentralPanel::no_frame().show(ui, |ui| view::show(app, ui));
    }
    dialogs::show(app);
}
