//! Holds a draft's unsaved edits in a form that can be stored, and brings them back after a crash.

use super::Draft;
use crate::project::Request;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use throng_core::input::FileEncoding;

#[derive(Clone, Serialize, Deserialize)]
pub struct UnsavedWork {
    /// These are the files that were opened. A scene that was never saved has none.
    pub file: Option<PathBuf>,
    scene: Option<PathBuf>,
    behavior: Option<PathBuf>,
    view: Option<PathBuf>,
    pages: Vec<UnsavedPage>,
}

#[derive(Clone, Serialize, Deserialize)]
struct UnsavedPage {
    path: PathBuf,
    text: String,
    /// The file had this text when it was last read or written.
    stored_text: String,
}

impl Draft {
    pub fn unsaved_work(&self) -> Option<UnsavedWork> {
        // The next start may be in another folder.
        let whole = |path: &PathBuf| std::path::absolute(path).ok().filter(|_| self.has_home).unwrap_or(path.clone());
        let Request { file, scene, behavior, view, .. } = &self.request;
        let [file, scene, behavior, view] = [file, scene, behavior, view].map(|path| path.as_ref().map(whole));
        let page = |page: &super::Page| UnsavedPage {
            path: whole(&page.path),
            text: page.text.to_string(),
            stored_text: page.stored_text.to_string(),
        };
        let file = file.filter(|_| !self.is_untitled());
        self.is_edited().then(|| UnsavedWork {
            file,
            scene,
            behavior,
            view,
            pages: self.pages.iter().map(page).collect(),
        })
    }

    /// Opens the files again with the unsaved edits, or returns `None` if those are damaged.
    /// Saving then asks before it replaces a file that has changed since.
    pub fn recover(work: &UnsavedWork) -> Option<Self> {
        let UnsavedWork { file, scene, behavior, view, pages } = work.clone();
        let is_untitled = file.is_none() && scene.is_none();
        let drafts = pages.iter().map(|page| (page.path.clone(), page.text.as_str().into())).collect();
        let file = if is_untitled { Some(pages.first()?.path.clone()) } else { file };
        let mut draft =
            Self::open(&Request { file, scene, behavior, view, with_view: true, drafts, ..Request::default() }).ok()?;
        if is_untitled {
            draft.has_home = false;
        } else {
            draft.request.drafts.clear();
        }
        for (page, unsaved) in draft.pages.iter_mut().filter_map(|page| {
            let unsaved = pages.iter().find(|unsaved| unsaved.path == page.path)?;
            Some((page, unsaved))
        }) {
            page.stored_text = unsaved.stored_text.as_str().into();
            if is_untitled || FileEncoding::decode(&page.stored).0 != unsaved.stored_text {
                page.stored = page.encoding().encode(&unsaved.stored_text);
            }
        }
        Some(draft)
    }
}
