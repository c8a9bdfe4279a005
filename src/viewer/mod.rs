//! The window: panels around a view of a simulation that runs on its own thread.

mod actions;
mod app;
mod compositor;
mod keymap;
mod layers;
mod offscreen;
mod opening;
mod panels;
mod recent;
mod runner;
mod session;
mod stage;
mod style;
mod tools;
mod window;

pub(crate) use offscreen::{Framing, Viewpoint, photograph};
pub(crate) use window::show;

use crate::record::AtomicFile;
use image::RgbaImage;
use std::path::Path;

pub(crate) fn save_png(image: &RgbaImage, path: &Path) -> Result<(), String> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image
        .write_to(&mut bytes, image::ImageFormat::Png)
        .map_err(|error| format!("cannot encode the picture: {error}"))?;
    AtomicFile::write_whole(path, bytes.get_ref())
}

#[cfg(test)]
mod tests;
