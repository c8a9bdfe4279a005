//! This crate is throng's C library. cbindgen generates `include/throng.h` and `include/menge_c_api.h` from it, so the comments
//! of exported items are written for C programmers.
//!
//! Every exported function has the same contract, which the headers state once: a pointer is null, or valid for what it names.

#![allow(clippy::missing_safety_doc)]

mod boundary;
mod changing;
mod lifecycle;
mod menge;
mod reading;
