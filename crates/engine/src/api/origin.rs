//! The origin is all that a simulation was opened from. It can open the same scene again, here or in another process.

use super::Error;
use super::options::Embedding;
use crate::project::{Project, Registry, Request};
use crate::study::digest_of;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use throng_core::input::{Files, Report, Source};

/// An XML file of up to this many bytes is copied, so that it may be edited while its runs are in use.
const MOST_COPIED: u64 = 16 << 20;

#[derive(Clone)]
pub(super) struct Origin {
    pub registry: Registry,
    pub recipe: Recipe,
}

/// The recipe is the part of an origin that can be sent to another process.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Recipe {
    file: Option<PathBuf>,
    behavior: Option<PathBuf>,
    model: Option<String>,
    duration: Option<f64>,
    pub time_step: Option<f64>,
    pub seed: Option<u64>,
    settings: Vec<String>,
    texts: Vec<(PathBuf, Arc<str>)>,
    /// These files on the disk were read. Each that was not copied has its digest, if a history is kept.
    pub inputs: Vec<(PathBuf, Option<u64>)>,
    pub embedding: Embedding,
}

impl Recipe {
    /// Describes a project that has just been opened. Paths become absolute, so that the working directory may change.
    pub fn of(request: Request, project: &Project, embedding: Embedding) -> Self {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let is_bundled = |file: &Path| !file.is_file() && request.drafts.iter().all(|(path, _)| path != file);
        let mut texts: Vec<_> = request.drafts.iter().map(|(path, text)| (absolute(path), Arc::clone(text))).collect();
        let mut inputs = Vec::new();
        for path in project.files_on_disk().filter(|path| request.drafts.iter().all(|(own, _)| own != path)) {
            let is_small = path.metadata().is_ok_and(|file| file.len() <= MOST_COPIED);
            let is_copied = is_small && crate::project::ends_in(path, &["xml"]);
            let source = is_copied.then(|| Source::open(&Files::Disk, path, None, &mut Report::default())).flatten();
            let digest =
                (source.is_none() && embedding.keeps_history).then(|| digest_of(&Files::Disk, path).ok()).flatten();
            texts.extend(source.map(|source| (absolute(path), source.text.as_str().into())));
            inputs.push((absolute(path), digest));
        }
        Self {
            file: request.file.as_deref().map(|file| if is_bundled(file) { file.to_owned() } else { absolute(file) }),
            behavior: request.behavior.as_deref().map(absolute),
            model: request.model,
            duration: request.duration,
            time_step: request.time_step,
            seed: request.seed,
            settings: request.settings.iter().map(|setting| setting.text().to_owned()).collect(),
            texts,
            inputs,
            embedding,
        }
    }

    pub fn request(&self) -> Result<Request, Error> {
        Ok(Request {
            file: self.file.clone(),
            behavior: self.behavior.clone(),
            model: self.model.clone(),
            duration: self.duration,
            time_step: self.time_step,
            seed: self.seed,
            settings: self.settings.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(Error::Option)?,
            drafts: self.texts.clone(),
            allows_empty: true,
            ..Request::default()
        })
    }

    /// Refuses to go on if a file that was not copied has changed.
    pub fn check_inputs(&self) -> Result<(), Error> {
        let has_changed =
            |(path, old): &&(PathBuf, Option<u64>)| old.is_some() && digest_of(&Files::Disk, path).ok() != *old;
        self.inputs.iter().find(has_changed).map_or(Ok(()), |(path, _)| {
            Err(Error::History(format!("{} has changed or gone since the run began", path.display())))
        })
    }
}
