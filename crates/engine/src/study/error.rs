//! Defines the errors of comparisons, sweeps and reports.

use super::sweep::{INDEX_FILE, MOST_RUNS, MOST_VALUES};
use std::io;
use std::path::PathBuf;
use throng_formats::record::RecordError;

/// This error says why a study could not be set up, run or reported.
#[derive(Debug, thiserror::Error)]
pub enum StudyError {
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error(transparent)]
    Argument(#[from] ArgumentError),

    #[error("cannot start a thread: {0}")]
    Thread(rayon::ThreadPoolBuildError),
    #[error("the sweep was cancelled")]
    Cancelled,
    #[error("a run failed unexpectedly")]
    Panicked,
    #[error("{model} cannot run with seed {seed}: {reason}")]
    ModelCannotRun { model: String, seed: u64, reason: String },
    #[error("the scene cannot run with {case}")]
    CaseCannotRun { case: String },
    #[error("seed {seed} cannot run ({case}): {reason}")]
    SeedCannotRun { seed: u64, case: String, reason: String },

    #[error("this sweep is past the limit of {limit} runs", limit = MOST_RUNS)]
    TooManyRuns,
    #[error("{factor} is varied twice; give all its values in one --vary")]
    VariedTwice { factor: String },
    #[error("varying {factor} has no effect, since {option} outranks it")]
    Outranked { factor: String, option: &'static str },

    #[error("{} is not the folder of a sweep: there is no {index} in it", folder.display(), index = INDEX_FILE)]
    NotASweep { folder: PathBuf },
    #[error("another sweep is running in {}; wait for it, or choose another folder with -o", folder.display())]
    AlreadyRunning { folder: PathBuf },
    #[error("no run of the sweep in {} is done yet", folder.display())]
    NoResults { folder: PathBuf },
    /// An input, a plug-in or the program differs from the one that made the stored results.
    #[error(
        "{what} has changed since the sweep in {name} was set up; name the scene again to run it anew, \
        or see the earlier results with `throng report {name}`",
        name = folder.display()
    )]
    Outdated { what: String, folder: PathBuf },
    /// A run loaded other files than the sweep was planned with.
    #[error(
        "the scene or its plug-ins have changed since the sweep in {} was set up; give the same --plugin options, \
        or name the scene again",
        folder.display()
    )]
    SceneChanged { folder: PathBuf },

    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: ReadError },
    #[error("cannot find {}: {cause}", path.display())]
    NotFound { path: PathBuf, cause: io::Error },
    #[error("the name {} is not Unicode", path.display())]
    NotUnicode { path: PathBuf },
    #[error("the name {path:?} cannot stand in a command; use one without such characters")]
    Unquotable { path: PathBuf },
    #[error("cannot tell where this program is: {0}")]
    ProgramNotFound(io::Error),
    #[error("cannot read this program, to tell its results from another build's: {0}")]
    ProgramUnreadable(io::Error),
}

/// This error says why a file in a sweep's folder could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Syntax(#[from] serde_json::Error),
    #[error("it is in format {0}, which needs a later throng")]
    LaterFormat(u64),
    #[error("it is not a file of a sweep")]
    NotASweep,
    #[error("it is damaged")]
    Damaged,
}

/// This error says why the text of a factor or of a shard is not valid.
#[derive(Debug, thiserror::Error)]
pub enum ArgumentError {
    #[error("write NAME=A,B,C or NAME=FIRST:LAST:STEP, where NAME is a parameter, Tag.attribute, model or dt")]
    Factor,
    #[error("the value {0} is given twice; commas separate values, so write decimals with a point")]
    RepeatedValue(String),
    #[error("write a range as FIRST:LAST:STEP, with at most {limit} values, not {0}", limit = MOST_VALUES)]
    Range(String),
    #[error("a step cannot be {0} s")]
    TimeStep(String),
    /// The factor's name and value do not form a `--set` option, for this reason.
    #[error("{0}")]
    Setting(String),
    #[error("write I/N with I at most N, such as 2/8")]
    Shard,
}
