//! Provides the parts from which every kind of simulation in throng is built.
//!
//! This crate is internal. Programs should depend on `throng` or `throng-engine`.

pub mod bit_set;
pub mod draw;
pub mod frame;
pub mod geom;
pub mod input;
pub mod sim;
pub mod spatial;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
