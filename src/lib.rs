//! x
#![allow(dead_code, unused_imports)]
mod draw;
mod frame;
mod geom;
mod input;
mod nav;
mod sim;
mod spatial;
#[cfg(test)]
mod testing;
