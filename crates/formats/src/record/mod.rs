//! Writes trajectories, frame by frame.

mod atomic;
mod background_task;
mod csv;
mod error;
mod gltf;
mod layer;
mod pedpy;
mod scb;
mod sqlite;
mod status;
mod walkable;

pub use atomic::AtomicFile;
pub use csv::text_cell;
pub use error::{RecordError, cannot_write};
pub use scb::ScbVersion;

use std::io;
use std::path::{Path, PathBuf};
use throng_core::frame::{Frame, Poses};
use throng_core::sim::Simulation;
use walkable::{UsedGround, WktFile};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Scb(ScbVersion),
    Csv,
    Text,
    Sqlite,
    /// A WKT file holds only the walkable area.
    Wkt,
    /// The flag is true for a binary `.glb` file.
    Gltf(bool),
}

/// An output is a file to write, in the format that its name implies.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub path: PathBuf,
    format: Format,
    /// A program will add or remove agents, although the scene itself may not.
    pub expects_turnover: bool,
}

impl Output {
    /// Chooses the format by the ending of `path`.
    pub fn new(path: &Path, version: ScbVersion) -> Result<Self, RecordError> {
        let format = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "scb" => Format::Scb(version),
            "csv" => Format::Csv,
            "txt" => Format::Text,
            "sqlite" => Format::Sqlite,
            "wkt" => Format::Wkt,
            "glb" => Format::Gltf(true),
            "gltf" => Format::Gltf(false),
            _ => {
                let endings = ".scb, .csv, .txt, .sqlite, .wkt, .glb or .gltf";
                return Err(RecordError::UnknownEnding { path: path.to_owned(), endings: endings.into() });
            }
        };
        Ok(Self { path: path.to_owned(), format, expects_turnover: false })
    }

    /// Chooses CSV or `.scb` by the ending of `path`. As in Menge, any other name gets `.scb` added.
    pub fn or_scb(path: &Path, version: ScbVersion) -> Self {
        let own = Self::new(path, version).ok().filter(|output| matches!(output.format, Format::Scb(_) | Format::Csv));
        own.unwrap_or_else(|| Self {
            path: path.with_added_extension("scb"),
            format: Format::Scb(version),
            expects_turnover: false,
        })
    }

    /// Returns whether, in this format, someone who is absent looks like someone who stands still.
    pub fn hides_absence(&self) -> bool {
        matches!(self.format, Format::Scb(version) if !matches!(version, ScbVersion::State | ScbVersion::Velocities))
    }

    pub fn hides_height(&self) -> bool {
        matches!(self.format, Format::Scb(version) if version != ScbVersion::Elevation)
    }

    /// Returns the paths that will be written. A format that has no floors gets a file for each layer, which is named
    /// after the layer unless that is the ground.
    pub fn paths(&self, layers: &[String]) -> Vec<PathBuf> {
        let has_floors = matches!(self.format, Format::Scb(_) | Format::Csv | Format::Gltf(_));
        let own = |(number, name): (usize, &String)| {
            let is_plain =
                name.len() < 64 && name.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == '-');
            let label = if is_plain { name.clone() } else { format!("layer_{number}") };
            self.path.with_extension(label).with_added_extension(self.path.extension().unwrap_or_default())
        };
        [self.path.clone()]
            .into_iter()
            .chain(layers.iter().enumerate().skip(1).filter(|_| !has_floors).map(own))
            .collect()
    }

    fn writer(&self, file: AtomicFile, layer: u8, simulation: &dyn Simulation) -> io::Result<Box<dyn Writer>> {
        let info = simulation.info();
        Ok(match self.format {
            Format::Scb(version) => {
                scb::writer(file, version, info.time_step, info.has_turnover || self.expects_turnover)?
            }
            Format::Csv => Box::new(csv::CsvFile::new(file, info.is_crowd())?),
            Format::Wkt | Format::Sqlite if !info.is_crowd() => {
                return Err(io::Error::other("this is no crowd, and has no walkable area; write a .csv file"));
            }
            Format::Gltf(is_binary) => gltf::writer(file, is_binary, simulation)?,
            Format::Text => Box::new(pedpy::TextFile::new(file, layer, info)?),
            Format::Wkt => Box::new(WktFile { file, ground: UsedGround::new(simulation.walkable(layer), layer) }),
            Format::Sqlite => Box::new(sqlite::Database::new(file, layer, simulation).map_err(sqlite::failure)?),
        })
    }
}

trait Writer: Send {
    /// Takes in what moves besides the agents. It is called before the agents of the same step are written.
    fn write_scene(&mut self, _simulation: &dyn Simulation) {}

    fn write(&mut self, frame: &Frame) -> io::Result<()>;

    /// Writes a step from poses in place of [`Self::write`], or returns `None` if the format needs a whole frame.
    fn write_poses(&mut self, _poses: &dyn Poses) -> Option<io::Result<()>> {
        None
    }

    /// Writes whatever is left, and returns the file uncommitted.
    fn close(self: Box<Self>) -> io::Result<AtomicFile>;
}

/// A recorder writes a run's outputs. Nothing appears under the files' own names until [`Self::finish`].
pub struct Recorder {
    writers: Vec<(PathBuf, Box<dyn Writer>)>,
}

impl Recorder {
    /// Creates the files, and writes their headers and the first frame.
    pub fn start(outputs: &[Output], simulation: &dyn Simulation) -> Result<Self, RecordError> {
        let mut recorder = Self { writers: Vec::new() };
        for output in outputs {
            for (path, layer) in output.paths(&simulation.info().layers).into_iter().zip(0..) {
                let writer = AtomicFile::create(&path).and_then(|file| output.writer(file, layer, simulation));
                let writer = writer.map_err(RecordError::writing(&path))?;
                recorder.writers.push((path, writer));
            }
        }
        if !outputs.is_empty() {
            let frame = simulation.frame();
            recorder.record(simulation, || &frame)?;
        }
        Ok(recorder)
    }

    /// Writes the simulation's present step to every file. `frame` is called only for formats that need more than poses.
    pub fn record<'a>(
        &mut self,
        simulation: &dyn Simulation,
        frame: impl Fn() -> &'a Frame,
    ) -> Result<(), RecordError> {
        let poses = simulation.poses();
        for (path, writer) in &mut self.writers {
            writer.write_scene(simulation);
            let written = poses.and_then(|poses| writer.write_poses(poses)).unwrap_or_else(|| writer.write(frame()));
            written.map_err(RecordError::writing(path))?;
        }
        Ok(())
    }

    /// Commits the recorder's files together with `others`, and returns the names of all.
    pub fn finish(self, others: Vec<(PathBuf, AtomicFile)>) -> Result<Vec<PathBuf>, RecordError> {
        let close = |(path, writer): (PathBuf, Box<dyn Writer>)| {
            Ok((path.clone(), writer.close().map_err(RecordError::writing(&path))?))
        };
        commit_all(
            self.writers
                .into_iter()
                .map(close)
                .chain(others.into_iter().map(Ok))
                .collect::<Result<_, RecordError>>()?,
        )
    }
}

/// Gives each file its own name, once all are completely written, and returns the names.
pub fn commit_all(mut files: Vec<(PathBuf, AtomicFile)>) -> Result<Vec<PathBuf>, RecordError> {
    // A full disk should show before any earlier file is replaced.
    files.iter_mut().try_for_each(|(path, file)| file.settle().map_err(RecordError::writing(path)))?;
    files
        .into_iter()
        .map(|(path, file)| file.commit().map_err(RecordError::writing(&path)).map(|()| path.clone()))
        .collect()
}

/// Returns the one of the `known` endings that a name has, in any letter case.
pub fn ending(path: &Path, known: &[&'static str]) -> Result<&'static str, RecordError> {
    let own = known.iter().find(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)));
    own.copied().ok_or_else(|| RecordError::UnknownEnding {
        path: path.to_owned(),
        endings: format!(".{}", known.join(" or .")),
    })
}
