//! The command line: one file for each subcommand.

mod check;
mod compare;
mod describe;
mod evacuation;
mod files;
mod hints;
mod import;
mod measure;
mod menge;
mod options;
mod output;
mod progress;
mod report;
mod run;
#[cfg(feature = "viewer")]
mod shot;
mod sweep;
mod traffic;
#[cfg(feature = "viewer")]
mod viewing;

use clap::{CommandFactory, Parser, Subcommand};
use output::{Failure, Outcome, print};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use throng_engine::project::Registry;

/// A crowd simulator and viewer that opens Menge's files unchanged.
///
/// With no command, it opens the window.
#[derive(Parser)]
#[command(name = "throng", version, args_conflicts_with_subcommands = true, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    direct: menge::Direct,
    /// Load models and other elements from a shared library; may be repeated
    #[arg(long = "plugin", value_name = "LIB", global = true, help_heading = "Simulation")]
    plugins: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Run without a window, and write trajectories
    Run(run::Run),
    /// Render a picture or a clip, with no need for a display
    #[cfg(feature = "viewer")]
    Shot(Box<shot::Shot>),
    /// Write a project that links to an IFC, DXF or WKT plan
    Import(import::ImportCommand),
    /// Report every problem in a project without running it
    Check(check::Check),
    /// Run one scene under several models, and compare how they do
    Compare(compare::Compare),
    /// Run a scene with several values and seeds, and report on them
    Sweep(sweep::SweepCommand),
    /// Give the means, intervals and plots of a sweep
    Report(report::ReportCommand),
    /// Measure flow, density and speed in recorded trajectories
    Measure(measure::Measure),
    /// Reconstruct the paths of vehicles from sensor records
    Traffic(traffic::Traffic),
    /// List the bundled scenes
    Scenes,
    /// List the pedestrian models
    Models,
    /// Show an element's attributes, defaults and units
    Describe(describe::Describe),
    /// Print a script that completes throng's commands in a shell
    Completions { shell: clap_complete::Shell },
}

/// Does what the process's arguments ask, with the elements and contexts of `registry`.
///
/// After Ctrl-C it does not return: once its files are whole, the process dies of that signal.
pub fn run(registry: Registry) -> ExitCode {
    run_with(registry, std::env::args_os().collect())
}

/// Works like [`run`] inside another program, such as Python. `words` are the arguments, without a program's name.
///
/// `launcher` is the program and the first arguments that start the command line again, and `library` is the file that holds
/// throng's code. Sweeps need both.
pub fn run_hosted(
    registry: Registry,
    words: Vec<OsString>,
    launcher: (PathBuf, Vec<String>),
    library: PathBuf,
) -> ExitCode {
    throng_engine::study::Host { launcher, library }.install();
    run_with(registry, ["throng".into()].into_iter().chain(words).collect())
}

fn run_with(mut registry: Registry, words: Vec<OsString>) -> ExitCode {
    let arguments =
        Arguments::try_parse_from(&words).unwrap_or_else(|error| misspelt_command(&words).unwrap_or(error).exit());
    if let Err(error) = arguments.plugins.iter().try_for_each(|path| registry.load_library(path)) {
        return Failure::Failed(error.to_string()).exit();
    }
    let outcome = match arguments.command {
        Some(Command::Run(run)) => run.execute(&registry),
        #[cfg(feature = "viewer")]
        Some(Command::Shot(shot)) => shot.execute(&registry),
        Some(Command::Import(import)) => import.execute(),
        Some(Command::Check(check)) => check.execute(&registry),
        Some(Command::Compare(compare)) => compare.execute(&registry),
        Some(Command::Sweep(sweep)) => sweep.execute(&registry, &arguments.plugins),
        Some(Command::Report(report)) => report.execute(&registry, &arguments.plugins),
        Some(Command::Measure(measure)) => measure.execute(&registry),
        Some(Command::Traffic(traffic)) => traffic.execute(),
        Some(Command::Scenes) => describe::scenes(),
        Some(Command::Models) => describe::models(&registry),
        Some(Command::Describe(describe)) => describe.execute(&registry),
        Some(Command::Completions { shell }) => completions(shell),
        None => arguments.direct.execute(&registry),
    };
    let code = outcome.map_or_else(Failure::exit, |()| ExitCode::SUCCESS);
    progress::die_if_interrupted();
    code
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "throng", &mut script);
    print(&String::from_utf8_lossy(&script))
}

#[cfg(any(test, fuzzing))]
pub(crate) fn explain_arguments<'a>(words: impl Iterator<Item = &'a str>) -> Option<String> {
    Arguments::try_parse_from(["throng"].into_iter().chain(words)).err().map(|error| error.to_string())
}

/// A first word that is no command is taken for a file, and then the complaint would be about the second.
fn misspelt_command(words: &[OsString]) -> Option<clap::Error> {
    let word = words.get(1)?.to_str()?;
    let mut program = Arguments::command();
    let near = program
        .get_subcommands()
        .map(|command| command.get_name().to_owned())
        .find(|name| (1..=2).contains(&strsim::osa_distance(name, word)))?;
    Some(program.error(
        clap::error::ErrorKind::InvalidSubcommand,
        format!("there is no command {word:?}; did you mean {near:?}?"),
    ))
}
