//! Writes trajectories, frame by frame.

mod atomic;
mod csv;
mod scb;

pub(crate) use atomic::AtomicFile;
pub(crate) use scb::ScbVersion;

use crate::frame::Frame;
use crate::sim::Simulation;
use std::io;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Scb(ScbVersion),
    Csv,
}

/// A file to write, in the format that its name implies.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Output {
    pub path: PathBuf,
    format: Format,
}

impl Output {
    pub fn new(path: &Path, version: ScbVersion) -> Result<Self, String> {
        let format = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "scb" => Format::Scb(version),
            "csv" => Format::Csv,
            _ => {
                return Err(format!("cannot tell what to write to {}: end its name with .scb or .csv", path.display()));
            }
        };
        Ok(Self { path: path.to_owned(), format })
    }

    /// As in Menge, any other name gets `.scb` added.
    pub fn or_scb(path: &Path, version: ScbVersion) -> Self {
        Self::new(path, version)
            .unwrap_or_else(|_| Self { path: path.with_added_extension("scb"), format: Format::Scb(version) })
    }
}

/// Nothing appears under the files' own names until [`Self::finish`].
pub(crate) struct Recorder {
    files: Vec<(Output, AtomicFile)>,
    frame: Frame,
    bytes: Vec<u8>,
}

impl Recorder {
    /// Writes the headers and the first frame.
    pub fn start(outputs: &[Output], simulation: &dyn Simulation) -> Result<Self, String> {
        let create = |output: &Output| {
            Ok((output.clone(), AtomicFile::create(&output.path).map_err(cannot_write(&output.path))?))
        };
        let files = outputs.iter().map(create).collect::<Result<_, String>>()?;
        let mut recorder = Self { files, frame: Frame::default(), bytes: Vec::new() };
        recorder.write(simulation, true)?;
        Ok(recorder)
    }

    pub fn record(&mut self, simulation: &dyn Simulation) -> Result<(), String> {
        self.write(simulation, false)
    }

    fn write(&mut self, simulation: &dyn Simulation, first: bool) -> Result<(), String> {
        if !self.files.is_empty() {
            simulation.write_frame(&mut self.frame);
        }
        let (frame, bytes) = (&self.frame, &mut self.bytes);
        for (output, file) in &mut self.files {
            bytes.clear();
            match output.format {
                Format::Scb(version) if first => version.header(frame, simulation.about().time_step, bytes),
                Format::Csv if first => bytes.extend(csv::HEADER.bytes()),
                _ => {}
            }
            match output.format {
                Format::Scb(version) => version.frame(frame, bytes),
                Format::Csv => csv::frame(frame, bytes),
            }
            io::Write::write_all(file, bytes).map_err(cannot_write(&output.path))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), String> {
        // A full disk should show before any earlier file is replaced.
        for (output, file) in &mut self.files {
            io::Write::flush(file).map_err(cannot_write(&output.path))?;
        }
        self.files.into_iter().try_for_each(|(output, file)| file.commit().map_err(cannot_write(&output.path)))
    }
}

pub(crate) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("cannot write {}: {error}", path.display())
}
