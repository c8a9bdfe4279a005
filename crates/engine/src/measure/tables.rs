//! Writes measurements as CSV: one file with a row for each frame, and one with a row for each person.

use crate::measure::{Column, FrameMeasurements, Journey};
use std::io::Write;
use std::path::{Path, PathBuf};
use throng_core::geom::rounded;
use throng_formats::record::{AtomicFile, RecordError, text_cell};

pub struct Tables {
    /// The first file holds the readings, and the second the journeys.
    files: [Option<(PathBuf, AtomicFile)>; 2],
    /// These are the people's ids as text. Anyone without one is written by number.
    ids: Vec<String>,
}

fn cell(value: f64) -> String {
    if value.is_nan() { String::new() } else { rounded(value, 1e6).to_string() }
}

impl Tables {
    pub fn start(
        [readings, journeys]: [Option<&Path>; 2],
        columns: &[Column],
        ids: Vec<String>,
    ) -> Result<Self, RecordError> {
        let name = |it: &Column| text_cell(format!("{} {}", it.detector, it.quantity.key()).trim_start());
        let names: Vec<String> = columns.iter().map(name).collect();
        let create = |path: Option<&Path>, header: String| {
            let Some(path) = path else { return Ok(None) };
            let file = AtomicFile::create(path).and_then(|mut file| writeln!(file, "{header}").map(|()| file));
            file.map(|file| Some((path.to_owned(), file))).map_err(RecordError::writing(path))
        };
        let readings = create(readings, format!("time,{}", names.join(",")))?;
        Ok(Self {
            files: [
                readings,
                create(
                    journeys,
                    "id,entered,finished,travel_time,waiting_time,premove_time,origin,exit,population,party".into(),
                )?,
            ],
            ids,
        })
    }

    pub fn write(&mut self, notes: &FrameMeasurements) -> Result<(), RecordError> {
        if let Some((path, file)) = &mut self.files[0] {
            let line = |row: &Vec<f64>| row.iter().copied().map(cell).collect::<Vec<_>>().join(",");
            notes
                .rows
                .iter()
                .try_for_each(|row| writeln!(file, "{}", line(row)))
                .map_err(RecordError::writing(path))?;
        }
        if let Some((path, file)) = &mut self.files[1] {
            for (index, &Journey { id, entered, until, waiting, premove, finished, .. }) in
                notes.journeys.iter().enumerate()
            {
                let id = self.ids.get(id as usize).map_or_else(|| id.to_string(), |id| text_cell(id));
                let until = if finished { until } else { f64::NAN };
                let cells = [entered, until, until - entered, waiting, premove.unwrap_or(f64::NAN)].map(cell).join(",");
                let labels =
                    notes.labels.get(index).cloned().unwrap_or_default().map(|name| text_cell(&name)).join(",");
                writeln!(file, "{id},{cells},{labels}").map_err(RecordError::writing(path))?;
            }
        }
        Ok(())
    }

    /// Returns the files, which the caller must commit.
    pub fn close(self) -> Vec<(PathBuf, AtomicFile)> {
        self.files.into_iter().flatten().collect()
    }
}
