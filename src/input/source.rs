//! The decoded text of one file.

use super::{Files, Place, Report, number};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// A range of bytes in decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    /// Of `part`, which is a slice of `whole`.
    pub fn within(whole: &str, part: &str) -> Self {
        let start = part.as_ptr() as usize - whole.as_ptr() as usize;
        Self::new(start..start + part.len())
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    pub text: String,
    pub files: Files,
    /// If it is only a piece of its file: the lines that are left out before its end.
    pub(super) lines_before: usize,
    decimal_commas: OnceLock<bool>,
}

impl Source {
    pub fn new(path: PathBuf, bytes: Vec<u8>, files: Files) -> Self {
        Self { path, text: decode(bytes), files, lines_before: 0, decimal_commas: OnceLock::new() }
    }

    /// `named_at` is where another file asks for this one.
    pub fn open(files: &Files, path: &Path, named_at: Option<Place>, report: &mut Report) -> Option<Self> {
        let bytes = Self::bytes(files, path, named_at, report)?;
        Some(Self::new(path.to_owned(), bytes, files.clone()))
    }

    pub fn bytes(files: &Files, path: &Path, named_at: Option<Place>, report: &mut Report) -> Option<Vec<u8>> {
        files.read(path).map_err(|error| Self::complain(&error, files, path, named_at, report)).ok()
    }

    pub(super) fn complain(
        error: &std::io::Error,
        files: &Files,
        path: &Path,
        named_at: Option<Place>,
        report: &mut Report,
    ) {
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

    /// The file that `name` means when this file says it.
    pub fn resolve(&self, name: &str) -> PathBuf {
        self.files.resolve(self.path.parent().unwrap_or(Path::new("")), name)
    }

    pub fn at(&self, span: Span) -> Place<'_> {
        Place { source: self, span }
    }

    /// Whether some number here, such as `0,25`, can only have a decimal comma.
    pub fn has_decimal_commas(&self) -> bool {
        let words = || self.text.split(|c: char| c.is_whitespace() || "\"'=;".contains(c));
        *self.decimal_commas.get_or_init(|| words().any(number::proves_decimal_comma))
    }
}

/// Trusts the bytes over the declaration, which editors often leave wrong.
pub(super) fn decode(bytes: Vec<u8>) -> String {
    let marked = Encoding::for_bom(&bytes).or(match bytes[..] {
        [1..=127, 0, _, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=127, 0, ..] => Some((UTF_16BE, 0)),
        _ => None,
    });
    let mut text = match marked {
        Some((encoding, _)) if encoding != UTF_8 => encoding.decode_with_bom_removal(&bytes).0.into_owned(),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| decode_legacy(error.as_bytes())),
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    // Some tools pad a file with NULs, and DOS ends one with Ctrl-Z.
    text.truncate(text.trim_end_matches(['\0', '\u{1a}']).len());
    text
}

/// Unless that is some form of Unicode.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let label = head.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label_no_replacement(label.as_bytes()).filter(|&it| it != UTF_8 && it.is_ascii_compatible())
}

fn decode_legacy(bytes: &[u8]) -> String {
    match declared_encoding(bytes) {
        Some(declared) => declared.decode(bytes).0.into_owned(),
        None => bytes.utf8_chunks().fold(String::new(), |text, chunk| {
            text + chunk.valid() + &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0
        }),
    }
}

/// However they are spelt.
pub(super) fn line_breaks(text: &str) -> usize {
    let count = |wanted| text.bytes().filter(|&byte| byte == wanted).count();
    count(b'\n').max(count(b'\r'))
}
