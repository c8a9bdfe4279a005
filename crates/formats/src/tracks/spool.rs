//! Stores samples that come in any order, so that they can be read by frame.
//! Batches are sorted one by one and kept in a temporary file, so memory holds only one of them and a sparse index.

use super::Sample;
use bytemuck::Zeroable;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// The index has one entry for each page of this many samples.
const PAGE: usize = 512;

pub(super) struct Spool {
    batch_size: usize,
    /// The last batch stays in memory. For most files, it is the only one.
    latest: Vec<Sample>,
    file: Option<Mutex<File>>,
    /// For each batch in the file, this index holds the first and the last frame of each page.
    pages: Vec<Vec<[i64; 2]>>,
}

pub(super) fn read_at(file: &Mutex<File>, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(bytes))
}

impl Spool {
    /// Without `batch_bytes`, all samples stay in memory.
    pub fn new(batch_bytes: Option<usize>) -> Self {
        let batch_size = batch_bytes.map_or(usize::MAX, |bytes| (bytes / size_of::<Sample>()).next_multiple_of(PAGE));
        Self { batch_size, latest: Vec::new(), file: None, pages: Vec::new() }
    }

    pub fn stays_in_memory(&self) -> bool {
        self.batch_size == usize::MAX
    }

    pub fn clear(&mut self) {
        *self = Self { batch_size: self.batch_size, ..Self::new(None) };
    }

    pub fn push(&mut self, sample: Sample) -> io::Result<()> {
        if self.latest.len() == self.batch_size {
            self.spill().map_err(|error| {
                let folder = std::env::temp_dir();
                io::Error::other(format!(
                    "it is sorted in {}, and that failed ({}); set TMPDIR to a folder with room",
                    folder.display(),
                    error.kind()
                ))
            })?;
        }
        self.latest.push(sample);
        Ok(())
    }

    fn spill(&mut self) -> io::Result<()> {
        self.sort();
        let file = self.file.take().map_or_else(|| tempfile::tempfile().map(Mutex::new), Ok)?;
        let file = self.file.insert(file).get_mut().unwrap_or_else(PoisonError::into_inner);
        file.write_all(bytemuck::cast_slice(&self.latest))?;
        self.pages.push(self.latest.chunks(PAGE).map(|page| [page[0].frame, page[PAGE - 1].frame]).collect());
        self.latest.clear();
        Ok(())
    }

    /// Sorts the last batch. Call this after the last push.
    pub fn sort(&mut self) {
        self.latest.sort_by_key(|sample| sample.frame);
    }

    pub fn read(&self, frame: i64) -> io::Result<Vec<Sample>> {
        let of_frame =
            |all: &[Sample]| all.partition_point(|it| it.frame < frame)..all.partition_point(|it| it.frame <= frame);
        let mut samples = self.latest[of_frame(&self.latest)].to_vec();
        for (batch, pages) in self.pages.iter().enumerate() {
            let wanted = pages.partition_point(|page| page[1] < frame)..pages.partition_point(|page| page[0] <= frame);
            let read = self.read_pages(batch, wanted)?;
            samples.extend(&read[of_frame(&read)]);
        }
        Ok(samples)
    }

    fn read_pages(&self, batch: usize, pages: Range<usize>) -> io::Result<Vec<Sample>> {
        let mut samples = vec![Sample::zeroed(); pages.len() * PAGE];
        if let Some(file) = self.file.as_ref().filter(|_| !pages.is_empty()) {
            let offset = (batch * self.batch_size + pages.start * PAGE) * size_of::<Sample>();
            read_at(file, offset as u64, bytemuck::cast_slice_mut(&mut samples))?;
        }
        Ok(samples)
    }

    /// Returns the samples of each frame that has any, in order of frame. It merges the batches, a page of each at a time.
    pub fn frames(&self) -> impl Iterator<Item = io::Result<Vec<Sample>>> {
        let mut cursors: Vec<Cursor> = self.pages.iter().map(|_| Cursor::default()).collect();
        cursors.push(Cursor { samples: Cow::Borrowed(&self.latest), ..Cursor::default() });
        let firsts = self.pages.iter().map(|pages| pages[0][0]).chain(self.latest.first().map(|sample| sample.frame));
        let mut next_frames: BinaryHeap<_> = firsts.zip(0..).map(Reverse).collect();
        std::iter::from_fn(move || {
            let &Reverse((frame, _)) = next_frames.peek()?;
            let mut samples = Vec::new();
            while let Some(&Reverse((_, batch))) = next_frames.peek().filter(|Reverse((next, _))| *next == frame) {
                next_frames.pop();
                match self.take_frame(batch, &mut cursors[batch], frame, &mut samples) {
                    Ok(next) => next_frames.extend(next.map(|next| Reverse((next, batch)))),
                    Err(error) => return Some(Err(error)),
                }
            }
            Some(Ok(samples))
        })
    }

    /// Adds the samples of a frame that are on a batch's present page to `out`, and returns the batch's next frame.
    fn take_frame(
        &self,
        batch: usize,
        cursor: &mut Cursor,
        frame: i64,
        out: &mut Vec<Sample>,
    ) -> io::Result<Option<i64>> {
        if cursor.taken == cursor.samples.len() {
            cursor.samples = self.read_pages(batch, cursor.next_page..cursor.next_page + 1)?.into();
            cursor.taken = 0;
            cursor.next_page += 1;
        }
        let rest = &cursor.samples[cursor.taken..];
        let (own, later) = rest.split_at(rest.iter().take_while(|sample| sample.frame == frame).count());
        out.extend(own);
        cursor.taken += own.len();
        if let Some(next) = later.first() {
            return Ok(Some(next.frame));
        }
        *cursor = Cursor { next_page: cursor.next_page, ..Cursor::default() };
        Ok(self.pages.get(batch).and_then(|pages| pages.get(cursor.next_page)).map(|page| page[0]))
    }
}

/// A cursor is a place in one batch.
#[derive(Default)]
struct Cursor<'a> {
    samples: Cow<'a, [Sample]>,
    taken: usize,
    next_page: usize,
}

/// Sorts the samples of one frame, and drops repeated rows. The error is a sample of someone who is in two places.
pub(super) fn sort_by_person(samples: &mut Vec<Sample>) -> Result<(), Sample> {
    samples.sort_by_key(|sample| sample.person);
    samples.dedup_by(|a, b| (a.person, &a.position[..2]) == (b.person, &b.position[..2]));
    samples.windows(2).find(|pair| pair[0].person == pair[1].person).map_or(Ok(()), |pair| Err(pair[0]))
}
