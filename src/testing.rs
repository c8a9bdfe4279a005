//! Helpers for tests in any folder.

use crate::input::Files;
use proptest::test_runner::{Config, RngSeed};
use std::borrow::Cow;

/// Property tests try the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn in_memory<Bytes: AsRef<[u8]>>(files: &[(&str, Bytes)]) -> Files {
    Files::Memory(files.iter().map(|(name, bytes)| (name.to_string(), Cow::Owned(bytes.as_ref().to_vec()))).collect())
}

/// Two squares of 4 m joined by a ramp 2 m wide that rises 2 m, and a deck 4 m above the first that nothing joins.
pub(crate) const MESH: &str = "16
0 0  4 0  4 2  4 4  0 4  8 0  8 2  12 0  12 4  8 4  0 0  4 0  4 4  0 4  0 0  0 0
2  1 2 0 1  5 6 1 2
14  0 4 0 1  4 3 0 2  3 2 0 3  2 6 1 4  6 9 2 5  9 8 2 6  8 7 2 7  7 5 2 8  5 1 1 9  1 0 0 0
10 13 3 11  13 12 3 12  12 11 3 13  11 10 3 10
ground 3
2 2   5 0 1 2 3 4  0 0 0     1 0    0
6 1   4 1 5 6 2    0.5 0 -2  2 0 1  0
10 2  5 5 7 8 9 6  0 0 2     1 1    0
deck 1
2 2   4 10 11 12 13  0 0 4   0      0
";

/// A grey image whose columns have these brightnesses.
pub(crate) fn striped_png(columns: &[u8]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = image::GrayImage::from_fn(columns.len() as u32, 40, |x, _| [columns[x as usize]].into());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}
