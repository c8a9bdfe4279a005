//! Records what a sweep's results were made from, so that they are never mistaken for the results of other inputs.

use crate::project::Project;
use crate::study::StudyError;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use throng_core::input::Files;
use throng_core::sim::Fingerprint;

const CHUNK: u64 = 1 << 20;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Provenance {
    /// This is the digest of the program. Folders written by throng 0.1 lack it.
    pub build: Option<u64>,
    /// This map holds the digest of each file that any case read, plug-ins included, by its absolute path.
    pub inputs: BTreeMap<PathBuf, u64>,
}

/// Returns a file's digest. The file is read in chunks, because it may be too large to hold in memory.
pub(crate) fn digest_of(files: &Files, path: &Path) -> io::Result<u64> {
    let mut stream: Box<dyn Read> =
        if files.is_on_disk(path) { Box::new(files.open_on_disk(path)?.0) } else { files.open_stream(path)? };
    let mut digest = Fingerprint::default();
    let mut chunk = Vec::new();
    while stream.by_ref().take(CHUNK).read_to_end(&mut chunk)? > 0 {
        let (words, rest) = chunk.as_chunks();
        digest = words.iter().fold(digest, |digest, &word| digest.with(u64::from_le_bytes(word))).with_bytes(rest);
        chunk.clear();
    }
    Ok(digest.0)
}

/// Returns the digest of the running program, which covers any Rust plug-ins that were compiled into it.
pub(super) fn this_build() -> Result<u64, StudyError> {
    let digest = crate::study::program::code_file().and_then(|path| digest_of(&Files::Disk, &path));
    digest.map_err(StudyError::ProgramUnreadable)
}

/// Returns a digest for each of the project's inputs, or `None` for one that cannot be read.
pub(super) fn contents(project: &Project) -> Vec<Option<u64>> {
    project.inputs.iter().map(|(files, path)| digest_of(files, path).ok()).collect()
}

impl Provenance {
    pub fn add(&mut self, project: &Project, contents: &[Option<u64>]) {
        for ((files, path), digest) in project.inputs.iter().zip(contents) {
            if let (true, Ok(path), &Some(digest)) = (files.is_on_disk(path), std::path::absolute(path), digest) {
                self.inputs.insert(path, digest);
            }
        }
    }

    /// Returns the first input whose content has changed.
    pub fn changed_input(&self) -> Option<&Path> {
        let has_changed = |(path, old): &(&PathBuf, &u64)| digest_of(&Files::Disk, path).is_ok_and(|new| new != **old);
        self.inputs.iter().find(has_changed).map(|(path, _)| path.as_path())
    }

    pub fn missing_input(&self) -> Option<&Path> {
        self.inputs.keys().map(PathBuf::as_path).find(|path| !path.is_file())
    }

    /// Returns whether a file has the same content as one of the inputs.
    pub fn includes(&self, path: &Path) -> bool {
        digest_of(&Files::Disk, path).is_ok_and(|digest| self.inputs.values().any(|&known| known == digest))
    }
}
