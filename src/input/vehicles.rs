//! Sensor records of vehicles, read a line at a time, as programs and spreadsheets save them.

use super::tracks::{SEPARATORS, cells};
use super::{Files, Source, number};
use std::io::{self, BufRead};

const COLUMNS: [&str; 11] = [
    "id",
    "length",
    "width",
    "entry_time",
    "entry_lane",
    "entry_speed",
    "exit_time",
    "exit_lane",
    "exit_speed",
    "entry_s",
    "exit_s",
];
const REQUIRED: usize = 9;
const MOST_TITLE_LINES: usize = 50;
const LONGEST_LINE: usize = 1 << 16;

/// What a sensor saw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Passage {
    pub time: f64,
    /// From 1.
    pub lane: f64,
    pub speed: f64,
    /// Of the vehicle's centre along the road, if that is not the road's end.
    pub place: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vehicle {
    pub id: String,
    pub line: usize,
    pub length: f64,
    pub width: f64,
    /// Its entry and its exit.
    pub ends: [Passage; 2],
}

/// A vehicle that gets no path.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Unplaced {
    pub id: String,
    pub line: usize,
    pub reason: String,
}

impl std::fmt::Display for Unplaced {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "line {}: vehicle {:?} is left out: {}", self.line, self.id, self.reason)
    }
}

struct Layout {
    separator: char,
    header: String,
    width: usize,
    /// Each with what turns its values into metres and seconds.
    columns: [Option<(usize, f64)>; 11],
}

/// An error ends the reading. A bad row does not.
pub(crate) struct Vehicles<R> {
    input: R,
    line: usize,
    follows_return: bool,
    layout: Option<Layout>,
}

fn factor(column: &str, unit: &str) -> Option<f64> {
    let unit = unit.trim_matches(|letter: char| !letter.is_alphabetic());
    Some(match (column.rsplit('_').next()?, unit) {
        ("id" | "lane", _)
        | (_, "")
        | ("time", "s" | "sec" | "seconds")
        | ("speed", "m/s")
        | ("length" | "width" | "s", "m") => 1.0,
        ("time", "ms") => 1e-3,
        ("time", "min") => 60.0,
        ("speed", "km/h" | "kmh" | "kph") => 1.0 / 3.6,
        ("speed", "mph") => 0.44704,
        ("speed", "ft/s") | ("length" | "width" | "s", "ft") => 0.3048,
        _ => return None,
    })
}

impl Layout {
    /// `None` for a line that is no header.
    fn of(line: &str) -> Option<Result<Self, String>> {
        let (lower, plain) = (line.to_lowercase(), |name: &str| name.replace(|it: char| !it.is_alphanumeric(), ""));
        SEPARATORS.into_iter().find_map(|separator| {
            let split = cells(&lower, separator).map(|cell| cell.split_once(['(', '[', '/']).unwrap_or((cell, "")));
            let names: Vec<_> = split.map(|(name, unit)| (plain(name), unit)).collect();
            let found =
                COLUMNS.map(|known| (0..names.len()).filter(|&it| names[it].0 == plain(known)).collect::<Vec<_>>());
            let layout = || {
                let mut columns = [None; 11];
                for (index, (name, places)) in COLUMNS.into_iter().zip(&found).enumerate() {
                    columns[index] = match places[..] {
                        [] if index < REQUIRED => return Err(format!("there is no column {name}")),
                        [] => None,
                        [place] => Some((
                            place,
                            factor(name, names[place].1).ok_or(format!("the unit of {name} is not known"))?,
                        )),
                        _ => return Err(format!("there are two columns {name}")),
                    };
                }
                Ok(Self { separator, header: line.into(), width: names.len(), columns })
            };
            (found.iter().filter(|places| !places.is_empty()).count() >= 4).then(layout)
        })
    }

    fn row(&self, source: &Source, line: usize) -> Result<Vehicle, Unplaced> {
        let cells: Vec<&str> = cells(&source.text, self.separator).collect();
        let cell = |column: usize| {
            self.columns[column]
                .and_then(|(place, factor)| Some((*cells.get(place)?, factor)))
                .filter(|it| !it.0.is_empty())
        };
        let id = cell(0).map_or(String::new(), |(id, _)| id.replace("\"\"", "\""));
        let number = |column: usize| {
            let (text, factor) = cell(column).ok_or(format!("it has no {}", COLUMNS[column]))?;
            // Semicolons are what spreadsheets use where the comma is decimal.
            let pointed =
                if self.separator == ';' && !text.contains('.') { text.replace(',', ".") } else { text.into() };
            match number::leading(&pointed, source) {
                Ok((value, "")) => Ok(value * factor),
                unread => Err(format!(
                    "{} {}",
                    COLUMNS[column],
                    unread.err().unwrap_or(number::Unreadable::NotANumber).explain(text).0
                )),
            }
        };
        let end = |first: usize, place: usize| {
            let place = cell(place).map(|_| number(place)).transpose()?;
            Ok::<_, String>(Passage {
                time: number(first)?,
                lane: number(first + 1)?,
                speed: number(first + 2)?,
                place,
            })
        };
        let read = || match () {
            _ if cells.iter().skip(self.width).any(|cell| !cell.is_empty()) => {
                Err("it has more cells than the header; decimal commas need semicolons or quotes".into())
            }
            _ if id.is_empty() => Err("it has no id".into()),
            _ => Ok(Vehicle {
                id: id.clone(),
                line,
                length: number(1)?,
                width: number(2)?,
                ends: [end(3, 9)?, end(6, 10)?],
            }),
        };
        read().map_err(|reason| Unplaced { id: id.clone(), line, reason })
    }
}

impl<R: BufRead> Vehicles<R> {
    pub fn new(input: R) -> Self {
        Self { input, line: 0, follows_return: false, layout: None }
    }

    /// It waits for nothing beyond the line's end, whichever kind that is.
    fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        while let Some(&byte) = self.input.fill_buf()?.first() {
            self.input.consume(1);
            match (byte, std::mem::replace(&mut self.follows_return, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => return Ok(Some(bytes)),
                (0, _) => {
                    return Err(io::Error::other("this is not text, or is UTF-16, which can be read only from a file"));
                }
                _ if bytes.len() == LONGEST_LINE => {
                    return Err(io::Error::other(format!("a line is longer than {LONGEST_LINE} bytes")));
                }
                _ => bytes.push(byte),
            }
        }
        Ok(Some(bytes).filter(|bytes| !bytes.is_empty()))
    }

    pub fn read(&mut self) -> Result<Option<Result<Vehicle, Unplaced>>, String> {
        while let Some(bytes) = self.next_line().map_err(|error| format!("line {}: {error}", self.line + 1))? {
            self.line += 1;
            let source = Source::new(Default::default(), bytes, Files::Disk);
            let is_blank = source.text.chars().all(|it| it.is_whitespace() || ",;|\"-".contains(it))
                || source.text.starts_with("# ");
            match &self.layout {
                Some(layout) if is_blank || source.text == layout.header => {}
                Some(layout) => return Ok(Some(layout.row(&source, self.line))),
                None if self.line > MOST_TITLE_LINES => break,
                None => {
                    self.layout =
                        Layout::of(&source.text).transpose().map_err(|why| format!("line {}: {why}", self.line))?
                }
            }
        }
        self.layout
            .as_ref()
            .map(|_| None)
            .ok_or(format!("no line names the columns {}", COLUMNS[..REQUIRED].join(", ")))
    }
}
