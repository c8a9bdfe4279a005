//! Reads a slice file, which is a series of Fortran records. Each has its length in four bytes before and after it.

use super::index::Listed;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use throng_core::input::Files;

/// The header holds three names of 30 bytes, and then six bounds.
const HEADER_BYTES: u64 = 3 * (30 + 8) + 24 + 8;
/// A frame begins with the record of its time, and the length of the record of its values.
const FRAME_START_BYTES: u64 = 16;

/// The file is opened anew for each frame, since a run may have more slices than a process may have open files.
pub(super) struct SliceFile {
    path: PathBuf,
    frame_bytes: u64,
    pub times: Vec<f64>,
}

fn word(bytes: &[u8], at: usize) -> [u8; 4] {
    [bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]
}

fn read_at(file: &mut File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(bytes)
}

impl SliceFile {
    /// Checks a file against its entry in the Smokeview file, and reads the times of its frames.
    pub fn open(files: &Files, path: &Path, listed: &Listed) -> io::Result<Self> {
        let (mut file, length) = files.open_on_disk(path)?;
        let mut header = [0; HEADER_BYTES as usize];
        if length < HEADER_BYTES
            || read_at(&mut file, 0, &mut header).is_err()
            || word(&header, 0) != 30u32.to_le_bytes()
        {
            return Err(io::Error::other("it is cut short, or is no slice file of FDS"));
        }
        let quantity = String::from_utf8_lossy(&header[4..34]);
        let bounds = [0, 1, 2, 3, 4, 5].map(|index| u32::from_le_bytes(word(&header, 118 + 4 * index)) as usize);
        // The header has room for only 30 letters of the name.
        if bounds != listed.bounds || listed.quantity.get(..30).unwrap_or(&listed.quantity).trim() != quantity.trim() {
            return Err(io::Error::other("its quantity or its size is not the one listed, so it is from another run"));
        }
        let value_bytes = (0..3).fold(4u64, |bytes, axis| bytes.saturating_mul(listed.range(axis).count() as u64));
        let frame_bytes = value_bytes.saturating_add(FRAME_START_BYTES + 4);
        let frames = (length - HEADER_BYTES) / frame_bytes;
        if frames == 0 || !(length - HEADER_BYTES).is_multiple_of(frame_bytes) {
            return Err(io::Error::other(format!("it is cut short in frame {}; has FDS finished?", frames + 1)));
        }
        let mut times: Vec<f64> = Vec::new();
        for frame in 0..frames {
            let mut start = [0; FRAME_START_BYTES as usize];
            read_at(&mut file, HEADER_BYTES + frame * frame_bytes, &mut start)?;
            let lengths = [0, 8, 12].map(|at| u64::from(u32::from_le_bytes(word(&start, at))));
            let time = f64::from(f32::from_le_bytes(word(&start, 4)));
            if lengths != [4, 4, value_bytes] || !time.is_finite() || times.last().is_some_and(|&last| time < last) {
                return Err(io::Error::other(format!("its frame {} is damaged", frame + 1)));
            }
            times.push(time);
        }
        Ok(Self { path: path.to_owned(), frame_bytes, times })
    }

    /// Reads `count` values of a frame, from the one of index `first`.
    pub fn read(&self, frame: usize, first: usize, count: usize) -> io::Result<Vec<f32>> {
        let mut bytes = vec![0; 4 * count];
        let offset = HEADER_BYTES + frame as u64 * self.frame_bytes + FRAME_START_BYTES + 4 * first as u64;
        let values =
            File::open(&self.path).and_then(|mut file| read_at(&mut file, offset, &mut bytes)).and_then(|()| {
                let values: Vec<f32> = bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect();
                values
                    .iter()
                    .all(|value| value.is_finite())
                    .then_some(values)
                    .ok_or(io::Error::other("a value is not a number"))
            });
        values.map_err(|error| io::Error::other(format!("frame {} of {}: {error}", frame + 1, self.path.display())))
    }
}
