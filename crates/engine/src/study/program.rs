//! Knows the running program: how to start it again, and which file holds its code.

use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

/// A host is another program, such as Python, that has loaded throng as a library and runs its command line.
#[derive(Clone, Debug)]
pub struct Host {
    /// This program, with these first arguments, starts the command line again.
    pub launcher: (PathBuf, Vec<String>),
    /// This library holds throng's code.
    pub library: PathBuf,
}

static HOST: OnceLock<Host> = OnceLock::new();

impl Host {
    /// Records the host for the rest of the process.
    pub fn install(self) {
        _ = HOST.set(self);
    }
}

pub(super) fn launcher() -> io::Result<(PathBuf, Vec<String>)> {
    HOST.get().map_or_else(|| Ok((std::env::current_exe()?, Vec::new())), |host| Ok(host.launcher.clone()))
}

pub(super) fn code_file() -> io::Result<PathBuf> {
    match HOST.get() {
        Some(host) => Ok(host.library.clone()),
        // On Linux, this link leads to the running program even after a newer one has replaced it.
        None if cfg!(target_os = "linux") => Ok("/proc/self/exe".into()),
        None => std::env::current_exe(),
    }
}
