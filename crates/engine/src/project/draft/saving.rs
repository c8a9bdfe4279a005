//! Saves a draft's files. Each is written whole, and none is replaced until all are written.

use super::{Change, Draft, Page, SaveError};
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use throng_core::input::{FileEncoding, Files, Report, Source, refuse_overwrite};
use throng_formats::record::{AtomicFile, RecordError, commit_all};

/// These attributes name files to read. The first three do so only in a project.
const REFERENCES: [&str; 6] = ["scene", "behavior", "view", "file_name", "bgImg", "filename"];

fn whole(path: &Path) -> PathBuf {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or_default();
    folder.join(path.file_name().unwrap_or_default())
}

/// Returns the path by which the file `from` refers to `target`. It is relative if they share a folder below the root.
pub(in crate::project) fn reference(target: &Path, from: Option<&Path>) -> String {
    let target = whole(target);
    let folder = from.map(whole).and_then(|it| it.parent().map(Path::to_owned)).unwrap_or_default();
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if !folder.components().take(shared).any(|part| matches!(part, Component::Normal(_))) {
        return target.display().to_string();
    }
    let way = folder.components().skip(shared).map(|_| Component::ParentDir).chain(target.components().skip(shared));
    way.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn write_all(files: &[(PathBuf, Vec<u8>)]) -> Result<(), RecordError> {
    let draft = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let mut file = AtomicFile::create(path).map_err(RecordError::writing(path))?;
        file.write_all(bytes).map_err(RecordError::writing(path))?;
        Ok((path.clone(), file))
    };
    commit_all(files.iter().map(draft).collect::<Result<_, RecordError>>()?).map(drop)
}

impl Page {
    pub fn of(source: &Source) -> Self {
        let text = Arc::from(source.text.as_str());
        let stored = source.files.read(&source.path).unwrap_or_default();
        Self { path: source.path.clone(), stored_text: Arc::clone(&text), text, stored }
    }

    pub fn is_edited(&self) -> bool {
        self.text != self.stored_text
    }

    fn bytes(&self) -> Vec<u8> {
        if self.text == self.stored_text { self.stored.clone() } else { self.encoding().encode(&self.text) }
    }

    pub fn encoding(&self) -> FileEncoding {
        FileEncoding::decode(&self.stored).1
    }
}

impl Draft {
    /// Returns the path of the draft's first file, if the draft has a place on the disk.
    pub fn home(&self) -> Option<&Path> {
        self.has_home.then(|| self.pages[0].path.as_path())
    }

    /// Returns the path of the file that holds the scene, to which its links are relative, if it is on the disk.
    pub fn scene_home(&self) -> Option<&Path> {
        self.scene().filter(|_| self.has_home).map(|scene| self.node(scene).document.source.path.as_path())
    }

    fn changed_on_disk(&self) -> impl Iterator<Item = (usize, &Page)> {
        let differs = |(_, page): &(_, &Page)| Files::Disk.read(&page.path).is_ok_and(|bytes| bytes != page.stored);
        self.pages.iter().enumerate().filter(|_| self.has_home).filter(differs)
    }

    pub fn is_outdated(&self) -> bool {
        self.changed_on_disk().next().is_some()
    }

    /// Returns the edited files that something else has changed on disk since they were read or saved.
    pub fn conflicts(&self) -> Vec<PathBuf> {
        self.changed_on_disk().filter(|(_, page)| page.is_edited()).map(|(_, page)| page.path.clone()).collect()
    }

    /// Reloads the unedited files that have changed on disk, unless they are not well formed.
    pub fn catch_up(&mut self) {
        let stale: Vec<usize> = self.changed_on_disk().filter(|(_, page)| !page.is_edited()).map(|it| it.0).collect();
        let kept = self.texts().into_iter().zip(0..).filter(|(_, index)| !stale.contains(index)).map(|it| it.0);
        let mut report = Report::default();
        let parts = self.gather(kept.collect(), &mut report);
        if stale.is_empty() || report.has_failed() {
            return;
        }
        for index in stale {
            let page = &mut self.pages[index];
            let Some(document) = parts.documents.iter().find(|it| it.source.path == page.path) else { continue };
            *page = Page::of(&document.source);
            for version in self.history.iter_mut().flatten() {
                version.selection.clear();
                if let Some(text) = version.texts.get_mut(index) {
                    *text = Arc::clone(&page.text);
                }
            }
        }
        self.parts = parts;
        self.selection.clear();
        self.digest();
    }

    /// Saves the files that are edited or missing.
    /// A file with undecodable bytes is never overwritten, as those would be lost.
    pub fn save(&mut self) -> Result<(), SaveError> {
        if let Some(page) = self.pages.iter().find(|page| page.is_edited() && page.encoding().is_lossy) {
            let name = page.path.file_name().unwrap_or_default().display().to_string();
            return Err(SaveError::UndecodableBytes { name, encoding: page.encoding().name() });
        }
        let is_due = |page: &Page| page.is_edited() || !page.path.exists();
        let edited: Vec<_> =
            self.pages.iter().filter(|page| is_due(page)).map(|page| (page.path.clone(), page.bytes())).collect();
        write_all(&edited)?;
        for page in &mut self.pages {
            page.stored = page.bytes();
            page.stored_text = Arc::clone(&page.text);
        }
        Ok(())
    }

    /// Saves a copy that works from its own folder, and continues with that copy.
    /// Further files are named after the first.
    pub fn save_as(&mut self, path: &Path) -> Result<(), SaveError> {
        if self
            .home()
            .is_some_and(|home| whole(home) == whole(path) || path.canonicalize().is_ok_and(|it| it == whole(home)))
        {
            return self.save();
        }
        let roles = [("scene", self.parts.scene), ("behavior", self.parts.behavior), ("view", self.parts.view)];
        let new_path =
            |index: usize| match roles.iter().find(|(_, part)| index > 0 && part.is_some_and(|it| it.0 == index)) {
                Some((role, _)) => path
                    .with_file_name(format!("{}-{role}.xml", path.file_stem().unwrap_or_default().to_string_lossy())),
                None => path.to_owned(),
            };
        let moves: Vec<_> =
            self.documents().iter().enumerate().map(|(index, it)| (it.source.path.clone(), new_path(index))).collect();
        let mut files = Vec::new();
        let mut inputs: Vec<PathBuf> = self.pages.iter().filter(|_| self.has_home).map(|it| it.path.clone()).collect();
        let changes = self.redirections(&moves, &mut files, &mut inputs);
        refuse_overwrite(inputs.iter().map(PathBuf::as_path), [path])?;
        let (texts, _) = self.spliced(&changes)?;
        let bytes = |old: &PathBuf| {
            let (page, (_, text)) = self.pages.iter().zip(&texts).find(|(page, _)| page.path == *old)?;
            Some(if *text == page.text { page.bytes() } else { page.encoding().encode(text) })
        };
        files.extend(moves.iter().rev().filter_map(|(old, new)| Some((new.clone(), bytes(old)?))));
        // The user chose only the first file's name, so the other files must not overwrite anything that differs.
        if let Some((taken, _)) =
            files.iter().find(|(own, bytes)| own != path && Files::Disk.read(own).is_ok_and(|old| old != *bytes))
        {
            return Err(SaveError::NameTaken(taken.clone()));
        }
        write_all(&files)?;
        let mut request = crate::project::Request { drafts: Vec::new(), ..self.request.clone() };
        for named in
            [&mut request.file, &mut request.scene, &mut request.behavior, &mut request.view].into_iter().flatten()
        {
            *named = moves.iter().find(|(old, _)| old == named).map_or(named.clone(), |(_, new)| new.clone());
        }
        let copy = Self::open(&request).map_err(|_| SaveError::Unreadable(path.to_owned()))?;
        // Earlier versions would name files from the old folder, so the history is dropped if any reference changed.
        let history = if changes.is_empty() && copy.pages.len() == self.pages.len() {
            std::mem::take(&mut self.history)
        } else {
            Default::default()
        };
        *self = Self { history, selection: std::mem::take(&mut self.selection), revision: self.revision, ..copy };
        Ok(())
    }

    /// Returns the changes that make the documents refer to the same files from their new places.
    /// Bundled files go into `copies`, and those on the disk into `inputs`.
    fn redirections(
        &self,
        moves: &[(PathBuf, PathBuf)],
        copies: &mut Vec<(PathBuf, Vec<u8>)>,
        inputs: &mut Vec<PathBuf>,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        for (index, (document, (_, home))) in self.documents().iter().zip(moves).enumerate() {
            for node in document.nodes() {
                let font = node.is("Font").then_some(&"name");
                for &name in REFERENCES[if node.is("Project") { 0 } else { 3 }..].iter().chain(font) {
                    let Some(value) = self.resolved((index, node.id)).attr(name).filter(|it| !it.is_empty()) else {
                        continue;
                    };
                    let old = document.source.resolve(value);
                    // A font's `name` and the old `filename` may also be relative to the working folder.
                    if matches!(name, "filename" | "name") && !old.exists() {
                        continue;
                    }
                    let target = moves.iter().find(|(own, _)| *own == old).map_or(&old, |(_, new)| new);
                    let is_on_disk = document.source.files.is_on_disk(&old);
                    if is_on_disk {
                        inputs.push(old.clone());
                    }
                    if !is_on_disk {
                        copies
                            .extend(document.source.files.read(&old).map(|bytes| (home.with_file_name(value), bytes)));
                    } else if whole(&Files::Disk.resolve(home.parent().unwrap_or("".as_ref()), value)) != whole(target)
                        || (!self.has_home && old.is_absolute())
                    {
                        changes.push(Change::Set((index, node.id), name.into(), reference(target, Some(home))));
                    }
                }
            }
        }
        copies.sort();
        copies.dedup();
        changes
    }
}
