//! Runs one scene with every combination of some values, on several seeds.
//!
//! A sweep is a folder. `sweep.json` says what is to be run, and `runs/` holds a file for each run that is done. That
//! file's name is a digest of the files, the options and the build, so a result is never used for anything else.

mod factor;
mod folder;
mod lock;
mod provenance;
mod scheduler;
mod store;

pub(super) use factor::MOST_VALUES;
pub use factor::{Factor, Shard};
pub(crate) use provenance::digest_of;
pub use scheduler::Scheduler;
pub(super) use store::{INDEX_FILE, Outcome};

use super::Summary;
use super::jobs::run_each;
use super::percentile;
use crate::measure::{EvacuationMonitor, Survey};
use crate::project::{Registry, Request};
use crate::run::RunLoop;
use crate::study::StudyError;
use provenance::Provenance;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use throng_core::geom::rounded;
use throng_core::input::Diagnostic;
use throng_core::sim::{Fingerprint, Simulation};

pub(super) const MOST_RUNS: usize = 1_000_000;
/// A sweep adds seeds by itself only up to this number.
const MOST_SEEDS: usize = 1000;

#[derive(Debug, PartialEq)]
pub struct Sweep {
    pub name: String,
    /// All runs share this request, which has the first seed.
    request: Request,
    pub factors: Vec<Factor>,
    pub seeds: usize,
    /// Each combination of values has a digest here. The last factor changes fastest.
    cases: Vec<u64>,
    provenance: Provenance,
}

impl Sweep {
    pub const USUAL_SEEDS: u32 = 10;

    /// Loads every case once, so that a mistake shows before any long run. `show` gets each new message, and with an
    /// error among them the result is `None`.
    pub fn plan(
        registry: &Registry,
        mut request: Request,
        (factors, seeds): (Vec<Factor>, usize),
        mut show: impl FnMut(&Diagnostic),
    ) -> Result<Option<Self>, StudyError> {
        let count = factors.iter().fold(1usize, |count, factor| count.saturating_mul(factor.values.len()));
        if count.saturating_mul(seeds) > MOST_RUNS {
            return Err(StudyError::TooManyRuns);
        }
        if let Some(twice) =
            factors.iter().find(|one| factors.iter().filter(|other| other.name == one.name).count() > 1)
        {
            return Err(StudyError::VariedTwice { factor: twice.name.clone() });
        }
        // Paths are made absolute, because the sweep may be resumed from another folder.
        for path in [&mut request.file, &mut request.behavior].into_iter().flatten().filter(|path| path.is_file()) {
            *path = std::path::absolute(&path).map_err(|cause| StudyError::NotFound { path: path.clone(), cause })?;
        }
        let provenance = Provenance { build: Some(provenance::this_build()?), ..Provenance::default() };
        let mut sweep = Self { name: String::new(), request, factors, seeds, cases: Vec::new(), provenance };
        let mut said = Vec::new();
        for case in 0..count {
            let request = sweep.request_for(case, None)?;
            if let Some((factor, option)) = sweep.factors.iter().find_map(|it| Some((it, it.outranked_by(&request)?))) {
                return Err(StudyError::Outranked { factor: factor.name.clone(), option });
            }
            let opened = registry.open(&request);
            for news in opened.diagnostics {
                if !said.contains(&news.message) {
                    show(&news);
                    said.push(news.message);
                }
            }
            let Some(project) = opened.project else {
                return if sweep.factors.is_empty() {
                    Ok(None)
                } else {
                    Err(StudyError::CaseCannotRun { case: sweep.label(case) })
                };
            };
            sweep.request.seed.get_or_insert(project.simulation.info().seed);
            let contents = provenance::contents(&project);
            sweep.provenance.add(&project, &contents);
            sweep.cases.push(sweep.digest(case, &contents)?);
            sweep.name = project.name;
        }
        Ok(Some(sweep))
    }

    pub(super) fn predates_design_flows(&self) -> bool {
        self.provenance.build.is_none()
    }

    pub fn case_count(&self) -> usize {
        self.cases.len()
    }

    pub fn run_count(&self) -> usize {
        self.cases.len() * self.seeds
    }

    /// Returns the seed of a run. Runs are numbered seed by seed within each case.
    pub(super) fn seed(&self, run: usize) -> u64 {
        self.request.seed.unwrap_or_default().wrapping_add((run % self.seeds) as u64)
    }

    /// Returns the value of each factor in a case.
    pub(super) fn values(&self, case: usize) -> Vec<&str> {
        let mut rest = case;
        let mut values: Vec<&str> = Vec::new();
        for factor in self.factors.iter().rev() {
            values.insert(0, &factor.values[rest % factor.values.len()]);
            rest /= factor.values.len();
        }
        values
    }

    pub(super) fn label(&self, case: usize) -> String {
        let pairs =
            self.factors.iter().zip(self.values(case)).map(|(factor, value)| format!("{}={value}", factor.name));
        pairs.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn request_for(&self, case: usize, seed: Option<u64>) -> Result<Request, StudyError> {
        let mut request = Request { seed: seed.or(self.request.seed), ..self.request.clone() };
        self.factors.iter().zip(self.values(case)).try_for_each(|(factor, value)| factor.apply(value, &mut request))?;
        Ok(request)
    }

    /// Returns a digest of the build, the options and the `contents` of the files, but not of the files' paths.
    fn digest(&self, case: usize, contents: &[Option<u64>]) -> Result<u64, StudyError> {
        let request = Request { file: None, behavior: None, seed: None, ..self.request_for(case, None)? };
        let options = crate::json::to_value(&store::StoredRequest::of(&request)?);
        let options = Fingerprint::default().with_bytes(options.to_string().as_bytes());
        let parts = [self.provenance.build].into_iter().chain(contents.iter().copied());
        Ok(parts.fold(options, |digest, part| digest.with(part.unwrap_or_default())).0)
    }

    /// Returns whether two sweeps have the same runs.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.cases, self.seeds, self.request.seed) == (&other.cases, other.seeds, other.request.seed)
    }

    /// Returns how many runs a shard has, and those of them that have no result yet.
    pub fn pending(&self, folder: &Path, shard: Shard) -> (usize, Vec<usize>) {
        let own = (0..self.run_count()).filter(|&run| shard.takes(run));
        (own.clone().count(), own.filter(|&run| self.outcome(folder, run).is_none()).collect())
    }

    /// Adds seeds unless the 95th percentile of every case is steady to within `tolerance`, a share of its value.
    /// Returns whether it has added any. It gives up at [`MOST_SEEDS`], and on a case that too often fails to clear.
    pub fn extend_to_converge(&mut self, folder: &Path, tolerance: f64) -> Result<bool, StudyError> {
        let needs_more = |case: usize| {
            let outcomes = (case * self.seeds..(case + 1) * self.seeds).filter_map(|run| self.outcome(folder, run));
            let running = percentile::running(outcomes.map(|outcome| percentile::time_of(&outcome.summary)));
            running.last().is_some_and(|last| last[1].is_finite())
                && percentile::drift(&running).is_none_or(|it| it > tolerance)
        };
        let seeds = (self.seeds + percentile::WINDOW).max(percentile::LEAST_RUNS);
        if seeds > MOST_SEEDS || seeds * self.cases.len() > MOST_RUNS || !(0..self.cases.len()).any(needs_more) {
            return Ok(false);
        }
        self.seeds = seeds;
        self.save(folder).map(|()| true)
    }

    /// Returns what the runs were made from, as pairs of a heading and a text.
    pub(super) fn described_inputs(&self) -> Vec<(String, String)> {
        let files = self.provenance.inputs.iter().map(|(path, digest)| {
            ("File".to_owned(), format!("{}, digest {digest:016x}", path.file_name().unwrap_or_default().display()))
        });
        let settings = self.request.settings.iter().map(|setting| ("Set".to_owned(), setting.text().to_owned()));
        let factors =
            self.factors.iter().map(|it| ("Varied".to_owned(), format!("{} = {}", it.name, it.values.join(", "))));
        let build = self.provenance.build.map(|digest| ("Build".to_owned(), format!("{digest:016x}")));
        files.chain(settings).chain(factors).chain(build).collect()
    }

    /// Performs `runs` and stores their outcomes. Those that are under way when it is cancelled are not stored.
    /// The sweep must have been planned by this build, or have passed [`Self::check_current`].
    pub fn run(
        &self,
        registry: &Registry,
        folder: &Path,
        runs: &[usize],
        on_progress: impl Fn() + Sync,
        is_cancelled: &AtomicBool,
    ) -> Result<(), StudyError> {
        let one = |job: usize| {
            let run = runs[job];
            let case = runs[job] / self.seeds;
            let seed = self.seed(runs[job]);
            let opened = registry.open(&self.request_for(case, Some(seed))?);
            let Some(project) = opened.project else {
                let worst = opened.diagnostics.iter().max_by_key(|problem| problem.severity);
                let reason = worst.map(ToString::to_string).unwrap_or_default();
                return Err(StudyError::SeedCannotRun { seed, case: self.label(case), reason });
            };
            if self.digest(case, &provenance::contents(&project))? != self.cases[case] {
                return Err(StudyError::SceneChanged { folder: folder.to_owned() });
            }
            let outcome =
                run_one(project.simulation, &opened.diagnostics, run.is_multiple_of(self.seeds), is_cancelled);
            if is_cancelled.load(Relaxed) {
                return Err(StudyError::Cancelled);
            }
            self.store(folder, run, &outcome).map(|()| on_progress())
        };
        run_each(runs.len(), one).map(drop)
    }
}

/// Runs a simulation to its end, and returns what a sweep stores of it.
fn run_one(
    mut simulation: Box<dyn Simulation>,
    load_warnings: &[Diagnostic],
    with_plans: bool,
    is_cancelled: &AtomicBool,
) -> Outcome {
    const MOST_POINTS: usize = 100;
    while simulation.prepare().is_some() {}
    let mut survey = Survey::of(&*simulation);
    let mut warnings = Vec::<Diagnostic>::new();
    let mut evacuation = EvacuationMonitor::new(&*simulation, load_warnings);
    RunLoop::new(&mut *simulation)
        .run_until(&mut [&mut survey, &mut warnings, &mut evacuation], |_| is_cancelled.load(Relaxed));
    let warnings = warnings.into_iter().map(|warning| warning.message).collect();
    survey.finish();
    let curve: Vec<[f64; 2]> = survey.trace.series(0).map(|[time, count]| [rounded(time, 1e6), count]).collect();
    let underway =
        curve.iter().step_by(curve.len().div_ceil(MOST_POINTS).max(1)).chain(curve.last()).copied().collect();
    Outcome {
        summary: Summary::so_far(&*simulation, Some(survey.findings_of(&*simulation))).json(),
        underway,
        warnings,
        evacuation: evacuation.map(|monitor| monitor.finish(&*simulation, with_plans)),
    }
}
