//! Hands a sweep to a scheduler that is already there. Every word is quoted for a POSIX shell.

use super::Sweep;
use crate::study::StudyError;
use std::path::{Path, PathBuf};

/// Slurm's usual limit on the size of an array is 1,001.
const MOST_TASKS: usize = 1000;

#[derive(
    Clone, Copy, Debug, PartialEq, strum::EnumString, strum::IntoStaticStr, strum::VariantArray, strum::EnumMessage,
)]
#[strum(serialize_all = "lowercase")]
pub enum Scheduler {
    /// A command for each run that is not done, for GNU parallel
    Parallel,
    /// An array script for sbatch
    Slurm,
}

fn quoted(path: &Path) -> Result<String, StudyError> {
    let whole = std::path::absolute(path).map_err(|cause| StudyError::NotFound { path: path.to_owned(), cause })?;
    let text = whole.to_str().filter(|text| !text.contains(char::is_control));
    let word = text.and_then(|text| shlex::try_quote(text).ok());
    word.map(String::from).ok_or_else(|| StudyError::Unquotable { path: whole.clone() })
}

impl Sweep {
    pub fn commands(&self, scheduler: Scheduler, folder: &Path, plugins: &[PathBuf]) -> Result<String, StudyError> {
        let (program, words) = crate::study::program::launcher().map_err(StudyError::ProgramNotFound)?;
        let words: String = words.iter().map(|word| format!(" {word}")).collect();
        let plugins: String =
            plugins.iter().map(|path| Ok(format!(" --plugin {}", quoted(path)?))).collect::<Result<_, StudyError>>()?;
        let command = format!("{}{words} sweep {}{plugins} --threads 1 --shard", quoted(&program)?, quoted(folder)?);
        let count = self.run_count();
        Ok(match scheduler {
            Scheduler::Parallel => self
                .pending(folder, super::Shard::ALL)
                .1
                .iter()
                .map(|run| format!("{command} {}/{count}\n", run + 1))
                .collect(),
            Scheduler::Slurm => format!(
                "#!/bin/sh\n#SBATCH --job-name=throng\n#SBATCH --array=1-{tasks}\n#SBATCH --cpus-per-task=1\n\
                exec {command} \"$SLURM_ARRAY_TASK_ID/{tasks}\"\n",
                tasks = count.min(MOST_TASKS)
            ),
        })
    }
}
