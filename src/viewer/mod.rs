//! The viewer is a window with panels around a view of a simulation, which runs on its own thread.
//!
//! The `panels` read the `state` and push an `action` for what the user does. Only the `app` applies actions.

mod action;
mod app;
pub(crate) mod appearance;
mod benchmark;
mod building;
mod commands;
mod comparison;
mod compositor;
mod dimension;
mod editor;
pub(crate) mod export;
mod file_dialog;
mod framing;
mod governor;
mod icon;
mod layers;
mod loading;
pub(crate) mod maps;
mod offscreen;
mod panels;
pub(crate) mod project_search;
mod projects;
mod recent;
mod recovery;
mod runner;
mod session;
mod settings;
mod snapshot;
mod state;
mod store;
mod study;
mod style;
mod timeline;
mod tools;
mod tour;
mod viewpoints;
mod viewport;
mod watcher;
mod window;

pub(crate) use comparison::Comparison;
pub(crate) use loading::{Launch, Startup};
pub(crate) use offscreen::{ShotOptions, Viewpoint, render_offscreen};
pub(crate) use projects::OpenProjects;
pub(crate) use viewport::FollowMode;
pub(crate) use window::{Exit, show};

// The tests draw without a window, which needs EGL.
#[cfg(all(test, target_os = "linux"))]
mod tests;
