//! Finds and reads files, on disk or built into the program.

use super::limits;
use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) enum Files {
    Disk,
    Memory(Arc<[(String, Cow<'static, [u8]>)]>),
}

impl Files {
    /// The file that `name` means in `folder`, allowing for Windows separators and letter case.
    pub fn resolve(&self, folder: &Path, name: &str) -> PathBuf {
        let name = name.trim();
        let literal = folder.join(name);
        if matches!(self, Self::Memory(_)) || literal.exists() {
            return literal;
        }
        let mut found = PathBuf::new();
        for part in folder.join(name.replace('\\', "/")).components() {
            let exact = found.join(part);
            found = match part {
                Component::Normal(part) if !exact.exists() => {
                    only_match(&found, &part.to_string_lossy()).unwrap_or(exact)
                }
                _ => exact,
            };
        }
        found
    }

    /// The names beside `path`, from which to suggest the one that was meant.
    pub fn siblings(&self, path: &Path) -> Vec<String> {
        match self {
            Self::Disk => names_in(path.parent().unwrap_or(Path::new(""))),
            Self::Memory(files) => files.iter().map(|(name, _)| name.clone()).collect(),
        }
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self {
            // The editor can lay an image from the disk under a bundled scene.
            Self::Memory(files) if !path.is_absolute() => {
                let file = files.iter().find(|(name, _)| Path::new(name) == path);
                file.map(|(_, bytes)| bytes.to_vec()).ok_or_else(|| ErrorKind::NotFound.into())
            }
            _ => {
                let (file, length) = open_ordinary(path)?;
                if length > limits::FILE_BYTES {
                    return Err(io::Error::other(format!(
                        "it is larger than the limit of {} MiB",
                        limits::FILE_BYTES >> 20
                    )));
                }
                let mut bytes = Vec::with_capacity(length as usize);
                file.take(limits::FILE_BYTES).read_to_end(&mut bytes)?;
                Ok(bytes)
            }
        }
    }
}

/// With its length.
pub(super) fn open_ordinary(path: &Path) -> io::Result<(fs::File, u64)> {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    // A pipe or a device could block, or never end.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    Ok((fs::File::open(path)?, metadata.len()))
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

/// Two names that differ only in case would be a guess, so they match nothing.
fn only_match(folder: &Path, wanted: &str) -> Option<PathBuf> {
    let wanted = wanted.to_lowercase();
    let mut matches = names_in(folder).into_iter().filter(|name| name.to_lowercase() == wanted);
    let first = matches.next()?;
    matches.next().is_none().then(|| folder.join(first))
}
