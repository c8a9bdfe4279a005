//! Why a scene could not be opened or saved.

use throng_core::input::Diagnostic;

/// Why a scene could not be opened or saved.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scene has mistakes. These are all its errors and warnings, as `throng check` gives them.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Scene(Vec<Diagnostic>),
    /// An option cannot be used, for this reason.
    #[error("{0}")]
    Option(String),
    /// A file could not be written, for this reason. Any earlier file of that name is as it was.
    #[error("{0}")]
    Write(String),
    /// A history cannot be replayed, for this reason.
    #[error("{0}")]
    History(String),
    /// The caller asked for a long call to stop. Nothing was written.
    #[error("the call was interrupted")]
    Interrupted,
}

/// An error that `main` returns is shown by `Debug`, so that gives the same readable text.
impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Display::fmt(self, formatter)
    }
}
