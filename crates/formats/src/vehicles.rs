//! Reads sensor records of vehicles, one row at a time.

use crate::Quantity;
use crate::table::{Header, Match, Recognition, Separator, Table};
use std::io::Read;
use std::path::Path;
use throng_core::input::Diagnostic;
use throng_core::input::number::Unreadable;

/// Each column is listed with the quantity that it measures.
const COLUMNS: [(&str, Option<Quantity>); 11] = [
    ("id", None),
    ("length", Some(Quantity::Length)),
    ("width", Some(Quantity::Length)),
    ("entry_time", Some(Quantity::Time)),
    ("entry_lane", None),
    ("entry_speed", Some(Quantity::Speed)),
    ("exit_time", Some(Quantity::Time)),
    ("exit_lane", None),
    ("exit_speed", Some(Quantity::Speed)),
    ("entry_s", Some(Quantity::Length)),
    ("exit_s", Some(Quantity::Length)),
];
const REQUIRED: usize = 9;

/// A passage is what one sensor saw of a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passage {
    pub time: f64,
    /// Lanes count from 1.
    pub lane: f64,
    pub speed: f64,
    /// This is the position of the vehicle's centre along the road, in metres, if that is not the road's end.
    pub place: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Vehicle {
    pub id: String,
    pub line: usize,
    pub length: f64,
    pub width: f64,
    /// The first passage is the vehicle's entry, and the second its exit.
    pub ends: [Passage; 2],
}

/// An unplaced vehicle is one that gets no path.
#[derive(Clone, Debug, PartialEq)]
pub struct Unplaced {
    pub id: String,
    pub line: usize,
    pub reason: String,
}

impl std::fmt::Display for Unplaced {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "line {}: vehicle {:?} is left out: {}", self.line, self.id, self.reason)
    }
}

/// This reader yields vehicles. An error in the file ends the reading, but a bad row does not.
pub struct Vehicles<'a> {
    table: Table<'a>,
    /// For each of [`COLUMNS`], this holds its index and the size of its unit in metres and seconds.
    columns: [Option<(usize, f64)>; 11],
}

fn rate(header: &Header) -> Match {
    match COLUMNS[..REQUIRED].iter().filter(|(name, _)| header.has(&[&name.replace('_', "")])).count() {
        REQUIRED => Match::Complete(REQUIRED - 1),
        count @ 4.. => Match::Partial(count),
        _ => Match::None,
    }
}

fn locate_columns(header: &Header) -> Result<[Option<(usize, f64)>; 11], String> {
    let mut columns = [None; 11];
    for (number, (name, quantity)) in COLUMNS.into_iter().enumerate() {
        let found = header.find(&[&name.replace('_', "")]).map_err(|_| format!("there are two columns {name}"))?;
        let Some(column) = found else {
            if number < REQUIRED {
                return Err(format!("there is no column {name}"));
            }
            continue;
        };
        let size = match quantity.zip(column.unit) {
            Some((quantity, unit)) => {
                quantity.size_of(&unit).ok_or(format!("the unit {unit:?} of {name} is not known"))?
            }
            None => 1.0,
        };
        columns[number] = Some((column.index, size));
    }
    Ok(columns)
}

impl<'a> Vehicles<'a> {
    /// Reads up to the first record. `path` is only for messages.
    pub fn open(input: impl Read + Send + 'a, path: &Path) -> Result<Self, String> {
        let table = Table::open(input, path, Recognition::Names(&rate)).map_err(|error| error.to_string())?;
        let Some(header) = &table.header else {
            let names: Vec<&str> = COLUMNS[..REQUIRED].iter().map(|&(name, _)| name).collect();
            return Err(format!("no line names the columns {}", names.join(", ")));
        };
        let columns = locate_columns(header).map_err(|why| format!("line {}: {why}", header.line.number))?;
        Ok(Self { table, columns })
    }

    pub fn read(&mut self) -> Result<Option<Result<Vehicle, Unplaced>>, String> {
        match self.table.advance() {
            Ok(true) => {}
            Ok(false) => return Ok(None),
            Err(error) => {
                let line = self.table.pass_refused_line().ok_or(error.to_string())?;
                return Ok(Some(Err(Unplaced {
                    id: String::new(),
                    line,
                    reason: "its line is far too long, or is no text".into(),
                })));
            }
        }
        let unplaced = |reason| Unplaced { id: self.cell(0).to_owned(), line: self.table.line(), reason };
        Ok(Some(self.vehicle().map_err(unplaced)))
    }

    /// Returns the warnings about the file itself that have arisen since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        self.table.take_warnings()
    }

    fn vehicle(&self) -> Result<Vehicle, String> {
        if let Some(fault) = self.table.misalignment() {
            return Err(format!("its row {fault}"));
        } else if self.cell(0).is_empty() {
            return Err("it has no id".into());
        }
        Ok(Vehicle {
            id: self.cell(0).to_owned(),
            line: self.table.line(),
            length: self.number(1)?,
            width: self.number(2)?,
            ends: [self.passage(3, 9)?, self.passage(6, 10)?],
        })
    }

    /// Reads a passage from the three columns that start at `first`, and from the optional column `place`.
    fn passage(&self, first: usize, place: usize) -> Result<Passage, String> {
        Ok(Passage {
            time: self.number(first)?,
            lane: self.number(first + 1)?,
            speed: self.number(first + 2)?,
            place: (!self.cell(place).is_empty()).then(|| self.number(place)).transpose()?,
        })
    }

    fn cell(&self, column: usize) -> &str {
        self.columns[column].map_or("", |(index, _)| self.table.cell(index))
    }

    fn number(&self, column: usize) -> Result<f64, String> {
        let (name, _) = COLUMNS[column];
        let filled = self.columns[column].filter(|_| !self.cell(column).is_empty());
        let (index, size) = filled.ok_or_else(|| format!("it has no {name}"))?;
        // Spreadsheets separate cells with semicolons where the comma is the decimal mark.
        let has_decimal_commas = self.table.has_decimal_commas || self.table.separator == Separator::Semicolon;
        let explain = |why: Unreadable| format!("{name} {}", why.explain(self.cell(column)).0);
        Ok(self.table.number(index, has_decimal_commas).map_err(explain)? * size)
    }
}
