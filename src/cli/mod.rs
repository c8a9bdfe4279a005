//! The command line: one file for each subcommand.

mod check;
mod describe;
mod menge;
mod options;
mod output;
mod run;
#[cfg(feature = "viewer")]
mod shot;

use crate::project::Registry;
use clap::{Parser, Subcommand};
use output::Failure;
use std::process::ExitCode;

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
}

#[derive(Subcommand)]
enum Command {
    /// Run without a window, and write trajectories
    Run(run::Run),
    /// Render a picture, with no need for a display
    #[cfg(feature = "viewer")]
    Shot(shot::Shot),
    /// Report every problem in a project without running it
    Check(check::Check),
    /// List the bundled scenes
    Scenes,
    /// List the pedestrian models
    Models,
    /// Show an element's attributes, defaults and units
    Describe(describe::Describe),
}

/// Does what the process's arguments ask, with the elements and contexts of `registry`.
pub fn run(registry: Registry) -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        Some(Command::Run(run)) => run.execute(&registry),
        #[cfg(feature = "viewer")]
        Some(Command::Shot(shot)) => shot.execute(&registry),
        Some(Command::Check(check)) => check.execute(&registry),
        Some(Command::Scenes) => describe::scenes(),
        Some(Command::Models) => describe::models(&registry),
        Some(Command::Describe(describe)) => describe.execute(&registry),
        None => arguments.direct.execute(&registry),
    };
    outcome.map_or_else(Failure::exit, |()| ExitCode::SUCCESS)
}
