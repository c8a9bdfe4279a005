//! A study is a sweep that the window runs in the background, in a folder that `throng sweep` can also use.

use super::editor::wording::{plain, plain_problem};
use super::loading::BackgroundTask;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use throng_core::input::{Severity, refuse_overwrite};
use throng_engine::project::{Registry, Request};
use throng_engine::study::{Factor, Overview, Report, Shard, StudyError, Sweep};
use throng_formats::record::{AtomicFile, ending};

/// This many warnings of the variants are shown. The report has them all.
const MOST_WARNINGS: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct StudySetup {
    pub factors: Vec<Factor>,
    pub seeds: usize,
    pub folder: PathBuf,
}

pub(super) enum StudyTask {
    Start(Box<Request>, StudySetup),
    Resume(PathBuf),
    Open(PathBuf),
}

#[derive(Default)]
struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    is_cancelled: AtomicBool,
}

pub(super) struct Findings {
    pub report: Report,
    pub overview: Overview,
    pub folder: PathBuf,
    /// The scene's files have changed since the runs were made.
    pub is_outdated: bool,
}

/// An outcome has no findings if the study was cancelled before any run was done.
type Outcome = Result<Option<Findings>, String>;

/// Dropping a study cancels it. The runs that are done stay in its folder.
#[derive(Default)]
pub(super) struct Study {
    task: Option<BackgroundTask<Outcome>>,
    progress: Arc<Progress>,
    pub findings: Option<Findings>,
    pub error: String,
    /// The view shows the run with this label. The request opens the scene as it is without the study.
    pub watched: Option<(String, Request)>,
}

impl Drop for Study {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Study {
    pub fn start(&mut self, task: StudyTask, registry: &Registry, context: &egui::Context) {
        self.cancel();
        self.progress = Arc::default();
        self.findings = None;
        self.error.clear();
        let progress = Arc::clone(&self.progress);
        let registry = registry.clone();
        let window = context.clone();
        let work = move || task.perform(&registry, &progress, &window);
        self.task = Some(BackgroundTask::start(String::new(), context, work, false));
    }

    pub fn cancel(&self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }

    /// Returns how many runs are done and how many there are, while the study is under way.
    pub fn progress(&self) -> Option<[usize; 2]> {
        self.task.as_ref().map(|_| [&self.progress.done, &self.progress.total].map(|count| count.load(Relaxed)))
    }

    /// Takes the outcome of a task that has ended, and returns whether there was one.
    pub fn poll(&mut self) -> bool {
        let Some(outcome) = BackgroundTask::take_finished(&mut self.task) else { return false };
        match outcome.unwrap_or(Err("The study failed unexpectedly".into())) {
            Ok(findings) => self.findings = findings,
            Err(error) => self.error = error,
        }
        true
    }
}

fn worded(error: impl ToString) -> String {
    plain(&error.to_string())
}

/// Loads every variant, and adds its warnings to `warnings`.
fn plan(
    registry: &Registry,
    request: Request,
    setup: &StudySetup,
    warnings: &mut Vec<String>,
) -> Result<Sweep, String> {
    let mut cause = None;
    let planned = Sweep::plan(registry, request, (setup.factors.clone(), setup.seeds), |problem| {
        if problem.severity == Severity::Error {
            cause.get_or_insert_with(|| plain_problem(problem));
        } else {
            warnings.push(plain_problem(problem));
        }
    });
    match planned {
        Ok(sweep) => sweep.ok_or(cause.unwrap_or_default()),
        Err(error) => Err([worded(error)].into_iter().chain(cause).collect::<Vec<_>>().join(". ")),
    }
}

impl StudyTask {
    fn perform(self, registry: &Registry, progress: &Progress, window: &egui::Context) -> Outcome {
        let mut warnings = Vec::new();
        let (sweep, folder, running) = match self {
            Self::Start(request, setup) => {
                let sweep = plan(registry, *request, &setup, &mut warnings)?;
                let outputs = Report::FILES.iter().chain([&"sweep.json"]).map(|name| setup.folder.join(name));
                refuse_overwrite(sweep.inputs(), outputs).map_err(worded)?;
                let (running, _) = sweep.set_up(&setup.folder).map_err(worded)?;
                (sweep, setup.folder, Some(running))
            }
            Self::Resume(folder) => {
                let (sweep, running) = Sweep::resume(&folder).map_err(worded)?;
                let outdated =
                    |_| "The scene or throng has changed since this study was set up, so run it anew".to_owned();
                sweep.check_current(&folder, &[], false).map_err(outdated)?;
                (sweep, folder, Some(running))
            }
            Self::Open(folder) => (Sweep::open(&folder).map_err(worded)?, folder, None),
        };
        if running.is_some() {
            let (total, pending) = sweep.pending(&folder, Shard::ALL);
            progress.total.store(total, Relaxed);
            progress.done.store(total - pending.len(), Relaxed);
            let count = || {
                progress.done.fetch_add(1, Relaxed);
                window.request_repaint();
            };
            match sweep.run(registry, &folder, &pending, count, &progress.is_cancelled) {
                Ok(()) | Err(StudyError::Cancelled) => {}
                Err(error) => return Err(worded(error)),
            }
        }
        let report = match Report::gather(sweep, std::slice::from_ref(&folder)) {
            Err(StudyError::NoResults { .. }) if running.is_some() => return Ok(None),
            gathered => gathered.map_err(worded)?,
        };
        let is_outdated = report.sweep().changed_input().is_some();
        let mut overview = report.overview();
        overview
            .caveats
            .extend(warnings.iter().take(MOST_WARNINGS).map(|warning| format!("in at least one variant: {warning}")));
        let findings = Findings { overview, report, folder, is_outdated };
        if running.is_some() {
            let [page, cases, evacuation] = Report::FILES.map(|name| findings.folder.join(name));
            findings.save(&page)?;
            findings.save(&cases)?;
            findings.report.evacuation().map(|report| findings.write(&evacuation, &report.csv())).transpose()?;
        }
        Ok(Some(findings))
    }
}

impl Findings {
    pub const ENDINGS: [&str; 2] = ["html", "csv"];

    fn write(&self, path: &Path, text: &str) -> Result<(), String> {
        refuse_overwrite(self.report.sweep().inputs(), [path]).map_err(worded)?;
        AtomicFile::write_whole(path, text.as_bytes()).map_err(worded)
    }

    /// Saves the report as a page, or its figures as CSV, as the ending of the path says.
    pub fn save(&self, path: &Path) -> Result<(), String> {
        let is_table = ending(path, &Self::ENDINGS).map_err(worded)? == "csv";
        self.write(path, &if is_table { self.report.csv() } else { self.report.page() })
    }
}
