//! The panels show the viewer's state, and push an action for everything that the user does.
//!
//! A panel changes only the state of its own widgets, which is kept in [`Widgets`] or in egui's memory.

mod buttons;
mod comparing;
mod controls;
pub(super) mod dialogs;
mod elements;
mod exporting;
mod figures;
pub(super) mod file_browser;
mod filter;
pub(super) mod form;
pub(super) mod gallery;
mod history;
mod importing;
pub(super) mod inspector;
mod maps;
pub(super) mod menus;
pub(super) mod modals;
mod notice;
pub(super) mod opening;
pub(super) mod plots;
pub(super) mod problems;
mod recording;
pub(super) mod scene;
pub(super) mod space_time;
mod state_graph;
pub(super) mod study;
pub(super) mod table;
pub(super) mod toolbar;
pub(super) mod toolbox;
mod totals;
mod track;
pub(super) mod transport;
pub(super) mod view;
mod viewing;
mod widgets;

pub(super) use comparing::ComparisonForm;
pub(super) use exporting::ExportForm;
pub(super) use file_browser::FileBrowser;
pub(super) use modals::Modal;
pub(super) use notice::Notice;
pub(super) use recording::HintsForm;

/// `Widgets` holds what the panels remember from one pass to the next, such as typed text and open dialogs.
#[derive(Default)]
pub(super) struct Widgets {
    pub dialogs: dialogs::Dialogs,
    pub gallery: gallery::Gallery,
    pub find: toolbar::FindField,
    pub study: study::StudyForm,
    table: table::Table,
    /// A text field had the keyboard in the last pass.
    pub is_typing: bool,
}
