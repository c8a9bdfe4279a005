//! This module reads and writes the files of a sweep's folder. Each is written whole or not at all.

use super::provenance::Provenance;
use super::{Factor, MOST_RUNS, Sweep};
use crate::json::{self, hexadecimal};
use crate::project::Request;
use crate::study::{ReadError, StudyError};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use throng_core::input::{Files, Source, limits};
use throng_formats::record::{AtomicFile, RecordError};

const FORMAT: u64 = 1;
pub(in crate::study) const INDEX_FILE: &str = "sweep.json";

/// An outcome is what is kept of one run.
#[derive(Serialize, Deserialize)]
pub(in crate::study) struct Outcome {
    /// The summary stays in the JSON form of `run --json`, because each version of throng stores other figures.
    pub summary: Value,
    pub warnings: Vec<String>,
    /// Each pair is a time in seconds, and how many had entered but not finished by then.
    pub underway: Vec<[f64; 2]>,
    /// A scene with exits has this record too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evacuation: Option<crate::measure::EvacuationRecord>,
}

/// A run file holds one outcome, with a label for people who open it.
#[derive(Serialize)]
struct RunFile<'a> {
    format: u64,
    case: String,
    #[serde(flatten)]
    outcome: &'a Outcome,
}

/// The index file describes the whole sweep.
#[derive(Serialize, Deserialize)]
struct IndexFile {
    format: u64,
    name: String,
    run: StoredRequest,
    vary: Vec<Factor>,
    seeds: usize,
    cases: Vec<Digest>,
    build: Option<Digest>,
    #[serde(default)]
    inputs: BTreeMap<String, Digest>,
}

/// A stored request holds the options that all runs share.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredRequest {
    file: Option<PathBuf>,
    behavior: Option<PathBuf>,
    model: Option<String>,
    integrator: Option<String>,
    duration: Option<f64>,
    time_step: Option<f64>,
    sub_steps: Option<u32>,
    set: Vec<String>,
    seed: Option<u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Digest(#[serde(serialize_with = "hexadecimal", deserialize_with = "from_hexadecimal")] u64);

fn from_hexadecimal<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
    u64::from_str_radix(&String::deserialize(input)?, 16).map_err(D::Error::custom)
}

impl StoredRequest {
    pub fn of(request: &Request) -> Result<Self, StudyError> {
        if let Some(path) = request.file.iter().chain(&request.behavior).find(|path| path.to_str().is_none()) {
            return Err(StudyError::NotUnicode { path: path.clone() });
        }
        Ok(Self {
            file: request.file.clone(),
            behavior: request.behavior.clone(),
            model: request.model.clone(),
            integrator: request.integrator.clone(),
            duration: request.duration,
            time_step: request.time_step,
            sub_steps: request.sub_steps,
            set: request.settings.iter().map(|setting| setting.text().to_owned()).collect(),
            seed: request.seed,
        })
    }

    fn into_request(self) -> Option<Request> {
        Some(Request {
            file: Some(self.file?),
            behavior: self.behavior,
            model: self.model,
            integrator: self.integrator,
            duration: self.duration,
            time_step: self.time_step.map(|step| step.clamp(1e-6, 1e6)),
            sub_steps: self.sub_steps.map(|count| count.min(limits::SUB_STEPS)),
            seed: Some(self.seed?),
            settings: self.set.iter().map(|text| text.parse().ok()).collect::<Option<_>>()?,
            ..Request::default()
        })
    }
}

impl IndexFile {
    /// Returns `None` if the parts of the index contradict each other.
    fn into_sweep(self) -> Option<Sweep> {
        let count = self.vary.iter().try_fold(1usize, |count, factor| count.checked_mul(factor.values.len()))?;
        if count != self.cases.len() || !(1..=MOST_RUNS).contains(&count.checked_mul(self.seeds)?) {
            return None;
        }
        let inputs = self.inputs.into_iter().map(|(path, digest)| (path.into(), digest.0)).collect();
        Some(Sweep {
            name: self.name,
            request: self.run.into_request()?,
            factors: self.vary,
            seeds: self.seeds,
            cases: self.cases.iter().map(|digest| digest.0).collect(),
            provenance: Provenance { build: self.build.map(|digest| digest.0), inputs },
        })
    }
}

/// Reads a sweep's file. The format number is checked first, so that a file from a later version is not called damaged.
fn read_file<T: DeserializeOwned>(path: &Path) -> Result<T, ReadError> {
    let source = Source::new(path.into(), Files::Disk.read(path)?, Files::Disk);
    let object: Value = serde_json::from_str(&source.text)?;
    match object["format"].as_u64() {
        Some(FORMAT) => serde_json::from_value(object).map_err(|_| ReadError::Damaged),
        Some(newer) if newer > FORMAT => Err(ReadError::LaterFormat(newer)),
        _ => Err(ReadError::NotASweep),
    }
}

impl Sweep {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(INDEX_FILE).exists()
    }

    /// Returns the sweep's folder, given that folder or an index file in it.
    pub fn folder_of(path: &Path) -> PathBuf {
        path.parent().filter(|_| path.is_file()).unwrap_or(path).to_owned()
    }

    /// Returns the index and result files in a folder, including those of earlier sweeps.
    pub fn stored_files(folder: &Path) -> Vec<PathBuf> {
        let list = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let is_index = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("sweep") && name.ends_with(".json")
        };
        list(folder.join(".")).filter(is_index).chain(list(folder.join("runs"))).collect()
    }

    pub(super) fn save(&self, folder: &Path) -> Result<(), StudyError> {
        let Provenance { build, inputs } = &self.provenance;
        let index = IndexFile {
            format: FORMAT,
            name: self.name.clone(),
            run: StoredRequest::of(&self.request)?,
            vary: self.factors.clone(),
            seeds: self.seeds,
            cases: self.cases.iter().copied().map(Digest).collect(),
            build: build.map(Digest),
            inputs: inputs.iter().map(|(path, &digest)| (path.display().to_string(), Digest(digest))).collect(),
        };
        Ok(AtomicFile::write_whole(&folder.join(INDEX_FILE), format!("{:#}\n", json::to_value(&index)).as_bytes())?)
    }

    /// Opens a sweep from its folder, or from an index file in it.
    pub fn open(place: &Path) -> Result<Self, StudyError> {
        let is_index = place.is_file() && place.extension().is_some_and(|ending| ending == "json");
        if !is_index && !Self::is_in(place) {
            return Err(StudyError::NotASweep { folder: place.to_owned() });
        }
        let path = if is_index { place.to_owned() } else { place.join(INDEX_FILE) };
        let sweep = read_file(&path).and_then(|index: IndexFile| index.into_sweep().ok_or(ReadError::Damaged));
        sweep.map_err(|cause| StudyError::Read { path, cause })
    }

    fn path(&self, folder: &Path, run: usize) -> PathBuf {
        folder.join("runs").join(format!("{:016x}-{}.json", self.cases[run / self.seeds], self.seed(run)))
    }

    pub(super) fn store(&self, folder: &Path, run: usize, outcome: &Outcome) -> Result<(), StudyError> {
        let object = json::to_value(&RunFile { format: FORMAT, case: self.label(run / self.seeds), outcome });
        std::fs::create_dir_all(folder.join("runs")).map_err(RecordError::writing(&folder.join("runs")))?;
        Ok(AtomicFile::write_whole(&self.path(folder, run), format!("{object}\n").as_bytes())?)
    }

    /// Reads a run's stored outcome. A file that cannot be read counts as a run that is yet to be done.
    pub(in crate::study) fn outcome(&self, folder: &Path, run: usize) -> Option<Outcome> {
        read_file(&self.path(folder, run)).ok().filter(|outcome: &Outcome| outcome.summary.is_object())
    }
}
