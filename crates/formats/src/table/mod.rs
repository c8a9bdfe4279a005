//! Reads tables a row at a time, as programs and spreadsheets save them.
//!
//! Titles, remarks, empty rows, repeated headers and rows of totals are passed over. Only the current row is held, so a
//! table may be of any size, or a live stream.

mod foreign;
mod header;
mod lines;
mod start;

pub(super) use header::{Column, Header, Heading, find};
pub(super) use lines::Line;
pub(super) use start::{Match, Recognition};

use csv::StringRecord;
use lines::Lines;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use throng_core::input::encoding::undecodable;
use throng_core::input::number::{self, Unreadable};
use throng_core::input::{Diagnostic, Files, Severity, Source, Span};

/// Spreadsheets show these errors, after a `#`, in place of a value.
const SPREADSHEET_ERRORS: [&str; 11] =
    ["N/A", "NV", "DIV/0!", "VALUE!", "WERT!", "REF!", "BEZUG!", "NUM!", "ZAHL!", "NULL!", "NAME?"];
/// Spreadsheets use these labels for a row that sums up the others.
const TOTALS: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "mean",
    "average",
    "median",
    "count",
    "summe",
    "gesamt",
    "ergebnis",
    "mittelwert",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Separator {
    Comma,
    Semicolon,
    Tab,
    Bar,
    /// Any run of white space separates two cells.
    Space,
}

impl Separator {
    const ALL: [Self; 5] = [Self::Comma, Self::Semicolon, Self::Tab, Self::Bar, Self::Space];

    fn byte(self) -> u8 {
        b",;\t| "[self as usize]
    }

    fn parser<R: Read>(self, input: R) -> csv::Reader<R> {
        csv::ReaderBuilder::new().delimiter(self.byte()).has_headers(false).flexible(true).from_reader(input)
    }

    /// Splits a single line into cells.
    fn split(self, line: &str) -> Vec<String> {
        if self == Self::Space {
            return line.split_whitespace().map(|cell| trimmed(cell).into()).collect();
        }
        let record = self.parser(line.as_bytes()).into_records().next().and_then(Result::ok).unwrap_or_default();
        record.iter().map(|cell| trimmed(cell).into()).collect()
    }
}

/// Strips spaces and quotes from a cell.
/// The CSV parser leaves the quotes on a cell that starts with a space, and knows no single quotes.
fn trimmed(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell).trim_matches('\'').trim()
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|letter| letter.is_whitespace() || ",;|\"-=:".contains(letter))
}

/// Returns whether a line is a `#` remark. A row that begins with a spreadsheet's error, such as `#N/A`, is not one.
pub(super) fn is_remark(line: &str) -> bool {
    let rest = line.trim_start_matches([' ', '\t', '"']).strip_prefix('#');
    let word = rest.and_then(|rest| rest.split(|it: char| it.is_whitespace() || ",;|\"".contains(it)).next());
    word.is_some_and(|word| !SPREADSHEET_ERRORS.contains(&word))
}

/// Points a diagnostic at `span` in one line of a file that is not held in memory whole.
fn located(path: &Path, line: &Line, span: Span, diagnostic: Diagnostic) -> Diagnostic {
    let mut source = Source::of_text(path.to_owned(), line.text.clone(), Files::Disk);
    source.lines_before = line.number.saturating_sub(1);
    diagnostic.at(source.at(span))
}

pub(super) struct Table<'a> {
    path: PathBuf,
    parser: csv::Reader<Lines<'a>>,
    cells: StringRecord,
    /// The header may lack some of the columns that are needed.
    pub header: Option<Header>,
    pub separator: Separator,
    /// The preamble holds the lines above the first row.
    pub preamble: Vec<Line>,
    /// The table has rows if a row of numbers was found below the preamble.
    pub has_rows: bool,
    /// The last call of [`Self::advance`] skipped these remarks.
    pub remarks: Vec<Line>,
    /// The width is the number of cells in the header, or else in the first row.
    width: Option<usize>,
    /// This is set once a number is seen, such as `0,25`, whose comma can only be a decimal comma.
    pub has_decimal_commas: bool,
    warnings: Vec<Diagnostic>,
}

impl<'a> Table<'a> {
    /// Reads up to the first row. `path` is only for messages.
    pub fn open(mut input: impl Read + Send + 'a, path: &Path, recognition: Recognition) -> io::Result<Self> {
        let mut signature = Vec::new();
        input.by_ref().take(foreign::SIGNATURE_LENGTH).read_to_end(&mut signature)?;
        if let Some(refusal) = foreign::by_signature(&signature) {
            return Err(io::Error::other(refusal));
        }
        let mut lines = Lines::new(io::Cursor::new(signature).chain(input));
        let start::Start { header, separator, preamble, has_rows } = start::find(&mut lines, recognition)?;
        let is_named = matches!(recognition, Recognition::Names(_)) && separator != Separator::Space;
        let width = header.as_ref().filter(|it| is_named && !is_remark(&it.line.text)).map(|it| it.headings.len());
        Ok(Self {
            path: path.to_owned(),
            parser: separator.parser(lines),
            cells: StringRecord::new(),
            header,
            separator,
            preamble,
            has_rows,
            remarks: Vec::new(),
            width,
            has_decimal_commas: false,
            warnings: Vec::new(),
        })
    }

    /// Goes to the next row, and says whether there is one.
    pub fn advance(&mut self) -> io::Result<bool> {
        self.remarks.clear();
        loop {
            let lines = self.parser.get_mut();
            let line = lines.next_line().map_err(|why| io::Error::other(format!("line {}: {why}", lines.count + 1)))?;
            let Some(line) = line else { return Ok(false) };
            if is_blank(&line.text) || self.header.as_ref().is_some_and(|header| header.line.text == line.text) {
                continue;
            } else if is_remark(&line.text) && !self.could_be_row(&line.text) {
                self.remarks.push(line);
                continue;
            }
            self.parse(line)?;
            if self.is_total() {
                let warning = self.at(None, Severity::Warning, "this row sums up the others, and is left out".into());
                if self.warnings.is_empty() {
                    self.warnings.push(warning);
                }
                continue;
            }
            if !self.has_decimal_commas {
                self.has_decimal_commas = self.cells.iter().map(trimmed).any(number::proves_decimal_comma);
            }
            self.width.get_or_insert(self.cells.len());
            return Ok(true);
        }
    }

    /// Returns the number of the line that [`Self::advance`] has failed on, if it can go on with the next.
    pub fn pass_refused_line(&mut self) -> Option<usize> {
        self.parser.get_mut().pass_refused_line()
    }

    /// Returns whether a line that starts with `#` looks like data, since an id such as `#12` may begin a CSV row.
    fn could_be_row(&self, line: &str) -> bool {
        let is_word = line.split_once('#').is_some_and(|(_, rest)| rest.starts_with(char::is_alphanumeric));
        let cells = if is_word && self.separator != Separator::Space { self.separator.split(line) } else { Vec::new() };
        cells.iter().filter(|cell| start::is_number(cell)).count() >= 3
    }

    fn parse(&mut self, line: Line) -> io::Result<()> {
        let lines = self.parser.get_mut();
        lines.start_record(line, self.separator.byte());
        if self.separator == Separator::Space {
            self.cells.clear();
            self.cells.extend(lines.record.text.split_whitespace());
        } else {
            self.parser.read_record(&mut self.cells)?;
        }
        Ok(())
    }

    fn is_total(&self) -> bool {
        let label = self.cells.iter().map(trimmed).find(|cell| !cell.is_empty()).unwrap_or("");
        let mut words = label.split([' ', ':']).filter(|word| word.starts_with(char::is_alphabetic));
        words.any(|word| TOTALS.iter().any(|total| word.eq_ignore_ascii_case(total)))
    }

    /// Returns the number of the line on which the current row starts.
    pub fn line(&self) -> usize {
        self.parser.get_ref().record.number
    }

    /// Returns a cell of the current row, or an empty string if the row has no such cell.
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", trimmed)
    }

    /// Parses a cell as a number. `has_decimal_commas` resolves an ambiguous one such as `1,250`.
    pub fn number(&self, index: usize, has_decimal_commas: bool) -> Result<f64, Unreadable> {
        match number::leading_with(self.cell(index), || has_decimal_commas)? {
            (value, "") => Ok(value),
            _ => Err(Unreadable::NotANumber),
        }
    }

    /// Returns why the cells of the current row may be in the wrong columns, as a phrase that completes "this row …".
    pub fn misalignment(&self) -> Option<&'static str> {
        let width = self.width.unwrap_or(0);
        if self.parser.get_ref().is_unclosed {
            Some("has a quote that is never closed")
        } else if self.separator == Separator::Space {
            (self.cells.len() < width).then_some("has fewer cells than the first row, so one is missing")
        } else {
            let has_more = self.cells.iter().skip(width).any(|cell| !cell.trim().is_empty());
            has_more.then_some("has more cells than there are columns; decimal commas need semicolons or quotes")
        }
    }

    /// Returns a diagnostic that points at a cell of the current row, or at the whole row.
    pub fn at(&self, cell: Option<usize>, severity: Severity, message: String) -> Diagnostic {
        let line = &self.parser.get_ref().record;
        let mut span = 0..0;
        for text in self.cells.iter().take(cell.map_or(0, |index| index + 1)).map(trimmed) {
            let start = line.text[span.end..].find(text).map(|offset| span.end + offset);
            span = start.map_or(span.end..span.end, |start| start..start + text.len());
        }
        let span = if cell.is_some() { span } else { 0..line.text.len() };
        located(&self.path, line, Span::new(span), Diagnostic::new(severity, message))
    }

    /// Returns an error that points at a line of the preamble, or at a remark.
    pub fn error_at(&self, line: &Line, message: String) -> Diagnostic {
        located(&self.path, line, Span::new(0..line.text.len()), Diagnostic::new(Severity::Error, message))
    }

    /// Returns the warnings that have arisen since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        let lossy = self.parser.get_mut().undecodable.take().map(|line| {
            let start = line.text.find('\u{fffd}').unwrap_or(0);
            located(&self.path, &line, Span::new(start..start + 3), undecodable(&self.path, "UTF-8"))
        });
        lossy.into_iter().chain(std::mem::take(&mut self.warnings)).collect()
    }
}
