//! What the user has chosen to see.

use super::Overlay;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Colouring {
    Class,
    State,
    Speed,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Display {
    pub colouring: Colouring,
    pub grid: bool,
    pub goals: bool,
    pub axes: bool,
    pub legend: bool,
    pub status: bool,
    pub overlays: BTreeSet<Overlay>,
}

impl Default for Display {
    fn default() -> Self {
        use Overlay::{Goal, Model, Neighbours, Network, Path, Preferred, Velocity};
        let overlays = [Network, Goal, Path, Neighbours, Model, Preferred, Velocity].into();
        Self { colouring: Colouring::Class, grid: true, goals: true, axes: false, legend: true, status: true, overlays }
    }
}
