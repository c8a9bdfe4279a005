//! Shows how far a long command has got, and lets it be stopped.

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::{consts, flag};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Set by Ctrl-C and its kin, so that files can be closed properly.
pub(super) fn interruption() -> Arc<AtomicBool> {
    let raised = Arc::new(AtomicBool::new(false));
    for signal in [consts::SIGINT, consts::SIGTERM].into_iter().chain(hang_up()) {
        // A second one does not wait for the step to end.
        let _ = flag::register_conditional_shutdown(signal, 130, Arc::clone(&raised));
        let _ = flag::register(signal, Arc::clone(&raised));
    }
    raised
}

/// A handler would undo `nohup`, which is known by its leaving no output on the terminal.
#[cfg(unix)]
fn hang_up() -> Option<i32> {
    use std::io::{IsTerminal, stderr, stdout};
    (stdout().is_terminal() || stderr().is_terminal()).then_some(consts::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<i32> {
    None
}

pub(super) fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} step {pos} of at most {len}, {eta} left  {msg}");
    ProgressBar::new(steps).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// It appears when it is first told the share that is done.
pub(super) fn solving_bar() -> impl FnMut(f64) {
    let style = ProgressStyle::with_template("{bar:30} solving for the paths, {percent}%, {eta} left");
    let bar = ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let bar = bar.with_finish(indicatif::ProgressFinish::AndClear);
    move |share| bar.set_position((share * 1000.0) as u64)
}
