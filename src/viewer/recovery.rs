//! Unsaved edits are kept in a folder of the user's configuration, so that the next window can offer them after a crash.
//!
//! Each window locks a file beside its own. The system releases that lock when the window's process ends.

use super::store;
use serde::Deserialize;
use std::fs::File;
use std::path::{Path, PathBuf};
use throng_engine::project::draft::{Draft, UnsavedWork};

#[derive(Default)]
pub(super) struct Recovery {
    folder: Option<PathBuf>,
    own: Option<Claim>,
    /// This revision of the draft is stored.
    stored: Option<u64>,
}

/// A `Claim` is the path of some unsaved work, with the lock that keeps other windows from it.
pub(super) struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Claim {
    fn on(path: PathBuf) -> Option<Self> {
        let lock = File::options().write(true).create(true).truncate(false).open(path.with_extension("lock")).ok()?;
        let is_taken = matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock));
        (!is_taken).then_some(Self { path, _lock: lock })
    }

    pub fn discard(self) {
        _ = std::fs::remove_file(&self.path);
        _ = std::fs::remove_file(self.path.with_extension("lock"));
    }
}

impl Recovery {
    pub fn in_folder(folder: Option<PathBuf>) -> Self {
        Self { folder, ..Self::default() }
    }

    /// Returns the latest work that a window has left without closing properly.
    pub fn abandoned(&self) -> Option<(Claim, UnsavedWork)> {
        let paths = self.folder.as_ref()?.read_dir().ok()?.flatten().map(|entry| entry.path());
        let mut paths: Vec<PathBuf> =
            paths.filter(|path| path.extension().is_some_and(|ending| ending == "json")).collect();
        paths.sort_by_key(|path| std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok()));
        let read = |path: &Path| UnsavedWork::deserialize(store::read(Some(path))).ok();
        paths.into_iter().filter_map(Claim::on).find_map(|claim| read(&claim.path).map(|work| (claim, work)))
    }

    /// Stores a draft's edits if they have changed, or removes what is stored if there are none.
    pub fn keep(&mut self, draft: Option<&Draft>) {
        let Some(folder) = &self.folder else { return };
        let revision = draft.filter(|draft| draft.is_edited()).map(|draft| draft.revision);
        if std::mem::replace(&mut self.stored, revision) == revision {
            return;
        }
        let Some(work) = draft.and_then(Draft::unsaved_work) else {
            return self.own.take().into_iter().for_each(Claim::discard);
        };
        if self.own.is_none() && std::fs::create_dir_all(folder).is_ok() {
            let paths = (1..1000).map(|number| folder.join(format!("{number}.json")));
            self.own = paths.filter(|path| !path.exists()).find_map(Claim::on);
        }
        if let Some(claim) = &self.own {
            store::write(&claim.path, store::Object::new(), &work);
        }
    }
}

#[test]
fn stored_work_of_version_1_is_recovered() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("1.json"), include_str!("../../tests/fixtures/unsaved-1.json")).unwrap();
    let (_claim, work) = Recovery::in_folder(Some(folder.path().into())).abandoned().unwrap();
    let draft = Draft::recover(&work).unwrap();
    assert!(draft.is_untitled() && draft.is_edited());
    assert_eq!(draft.items.len(), 1);
}
