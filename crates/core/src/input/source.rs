//! A source holds the decoded text of one file.

use super::encoding::{UNMARKED_UTF_16, undecodable};
use super::{FileEncoding, Files, Place, Report, number};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// A span is a range of bytes in decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    /// Returns the span of `part`, which must be a slice of `whole`.
    pub fn within(whole: &str, part: &str) -> Self {
        let start = part.as_ptr() as usize - whole.as_ptr() as usize;
        Self::new(start..start + part.len())
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    pub files: Files,
    pub encoding: FileEncoding,
    /// If the text is only a piece of its file, this many lines are left out before its end.
    pub lines_before: usize,
    /// Spans count this many bytes that are left out before the text.
    pub(super) bytes_before: usize,
    decimal_commas: OnceLock<bool>,
}

impl Source {
    pub fn new(path: PathBuf, bytes: Vec<u8>, files: Files) -> Self {
        let (text, encoding) = FileEncoding::decode(&bytes);
        Self { encoding, ..Self::of_text(path, text, files) }
    }

    /// Creates a source from text that is already decoded, so its XML declaration no longer applies.
    pub fn of_text(path: PathBuf, text: String, files: Files) -> Self {
        Self {
            path,
            text,
            files,
            encoding: FileEncoding::default(),
            lines_before: 0,
            bytes_before: 0,
            decimal_commas: OnceLock::new(),
        }
    }

    /// Returns a copy of only the lines from the first of these spans to the last. Diagnostics about them are unchanged.
    pub fn lines_around(&self, spans: impl Iterator<Item = Span> + Clone) -> Self {
        let first = spans.clone().map(|span| span.start).min().unwrap_or(0) as usize;
        let last = spans.map(|span| span.start).max().unwrap_or(0) as usize;
        let start = self.line_at(first).start;
        let text = self.text[start..self.line_at(last).end].to_owned();
        Self {
            lines_before: line_breaks(&self.text[..start]),
            bytes_before: start,
            ..Self::of_text(self.path.clone(), text, self.files.clone())
        }
    }

    /// Returns the range of the line that holds an offset into the text, without its line break.
    pub(super) fn line_at(&self, offset: usize) -> Range<usize> {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        start..before.len() + after.find(['\n', '\r']).unwrap_or(after.len())
    }

    /// Reads and decodes a file. `named_at` is the place where another file refers to it.
    pub fn open(files: &Files, path: &Path, named_at: Option<Place>, report: &mut Report) -> Option<Self> {
        let bytes = Self::bytes(files, path, named_at, report)?;
        let source = Self::new(path.to_owned(), bytes, files.clone());
        if source.text.bytes().take(2).any(|byte| byte == 0) {
            report.error(named_at, format!("cannot read {}: {UNMARKED_UTF_16}", path.display()));
            return None;
        } else if source.encoding.is_lossy {
            let start = source.text.find('\u{fffd}').unwrap_or(0);
            report.push(undecodable(path, source.encoding.name()).at(source.at(Span::new(start..start + 3))));
        }
        Some(source)
    }

    pub fn bytes(files: &Files, path: &Path, named_at: Option<Place>, report: &mut Report) -> Option<Vec<u8>> {
        files.read(path).map_err(|error| Self::complain(&error, files, path, named_at, report)).ok()
    }

    pub fn complain(error: &std::io::Error, files: &Files, path: &Path, named_at: Option<Place>, report: &mut Report) {
        if error.kind() == ErrorKind::NotFound {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let problem = report.error(named_at, format!("cannot read {}: there is no such file", path.display()));
            if named_at.is_some() {
                problem.hint("a path is relative to the folder of the file that names it");
            }
            problem.suggest(&name, files.siblings(path).iter().map(String::as_str));
        } else {
            report.error(named_at, format!("cannot read {}: {error}", path.display()));
        }
    }

    /// Returns the path of a file that this file refers to as `name`.
    pub fn resolve(&self, name: &str) -> PathBuf {
        self.files.resolve(self.path.parent().unwrap_or(Path::new("")), name)
    }

    pub fn at(&self, span: Span) -> Place<'_> {
        Place { source: self, span }
    }

    /// Returns whether the text has a number, such as `0,25`, whose comma can only be a decimal comma.
    pub fn has_decimal_commas(&self) -> bool {
        let words = || self.text.split(|c: char| c.is_whitespace() || "\"'=;".contains(c));
        *self.decimal_commas.get_or_init(|| words().any(number::proves_decimal_comma))
    }
}

/// Counts line breaks, whether they are written as LF, CR or CRLF.
pub(super) fn line_breaks(text: &str) -> usize {
    let count = |wanted| text.bytes().filter(|&byte| byte == wanted).count();
    count(b'\n').max(count(b'\r'))
}
