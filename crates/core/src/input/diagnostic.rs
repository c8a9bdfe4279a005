//! A diagnostic reports a problem in a user's file: where it is, what it is, and what to try.

use super::source::line_breaks;
use super::{Source, Span};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

/// Finding a line takes a pass over the file, so a flood of different problems is cut short.
const MOST_LISTED: usize = 50;
/// An excerpt of a long line is cut to this many bytes on each side of the marked place.
const EXCERPT_MARGIN: usize = 200;

/// The severity says how serious a problem is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// A warning reports a likely mistake, with which the scene still runs.
    Warning,
    /// An error reports a mistake that keeps the scene from running.
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub source: &'a Source,
    pub span: Span,
}

#[derive(Clone, Debug)]
struct Excerpt {
    path: String,
    line: usize,
    column: usize,
    offset: usize,
    text: String,
    marked: Range<usize>,
    cut_on_left: bool,
}

impl Excerpt {
    fn of(Place { source, span }: Place) -> Self {
        let text = &source.text;
        let [start, end] = [span.start, span.end].map(|offset| (offset as usize).saturating_sub(source.bytes_before));
        let start = text.floor_char_boundary(start);
        let Range { start: line_start, end: line_end } = source.line_at(start);
        let end = text.floor_char_boundary(end.clamp(start, line_end).min(start + EXCERPT_MARGIN));
        let from = text.floor_char_boundary(start.saturating_sub(EXCERPT_MARGIN)).max(line_start);
        let to = text.floor_char_boundary(end + EXCERPT_MARGIN).min(line_end);
        Self {
            path: source.path.display().to_string(),
            line: 1 + source.lines_before + line_breaks(&text[..start]),
            column: 1 + text[line_start..start].chars().count(),
            offset: source.bytes_before + start,
            text: text[from..to].to_owned(),
            marked: start - from..end - from,
            cut_on_left: from > line_start,
        }
    }
}

/// A diagnostic reports a problem in a scene or in its run. It displays with its place in the file and a hint.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The severity says whether the scene can still run.
    pub severity: Severity,
    /// The message says what is wrong, without the place and the hint.
    pub message: String,
    hint: Option<String>,
    excerpt: Option<Excerpt>,
    repeats: usize,
    /// This is the recording that the error is about, if giving its frame rate, unit or columns would make it readable.
    #[doc(hidden)]
    pub unsettled: Option<PathBuf>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), hint: None, excerpt: None, repeats: 0, unsettled: None }
    }

    pub fn at(self, place: Place) -> Self {
        Self { excerpt: Some(Excerpt::of(place)), ..self }
    }

    /// Sets the hint, replacing any earlier one. A repeated problem keeps the hint of its first occurrence.
    pub fn hint(&mut self, hint: impl Into<String>) -> &mut Self {
        if self.repeats == 0 {
            self.hint = Some(hint.into());
        }
        self
    }

    /// Counts further cases that need no message of their own.
    pub fn also(&mut self, others: usize) -> &mut Self {
        self.repeats += others;
        self
    }

    /// Hints at the known name nearest to `written`, if one is near.
    pub fn suggest<'a>(&mut self, written: &str, known: impl IntoIterator<Item = &'a str>) -> &mut Self {
        match (self.repeats == 0).then(|| closest(written, known)).flatten() {
            Some(name) => self.hint(format!("did you mean {name:?}?")),
            None => self,
        }
    }

    /// Sets a hint that lists the known names and suggests the one nearest to `written`.
    pub fn choose_from<'a>(&mut self, written: &str, known: impl IntoIterator<Item = &'a str>) -> &mut Self {
        if self.repeats > 0 {
            return self;
        }
        let known: Vec<&str> = known.into_iter().collect();
        let list = match known.len() {
            0 => return self.hint("there are none to choose from"),
            1..=24 => known.join(", "),
            count => format!("{} and {} more", known[..20].join(", "), count - 20),
        };
        match closest(written, known) {
            Some(name) => self.hint(format!("did you mean {name:?}? The choices are {list}")),
            None => self.hint(format!("the choices are {list}")),
        }
    }

    /// Returns the line number, the message and the hint, without the excerpt from the file.
    pub fn summary(&self) -> String {
        let line = self.excerpt.as_ref().map(|at| format!("Line {}: ", at.line)).unwrap_or_default();
        format!("{line}{}{}", self.message, self.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default())
    }

    /// Returns the path of the file and the byte offset of the problem in its text.
    pub fn origin(&self) -> Option<(&str, usize)> {
        self.excerpt.as_ref().map(|at| (at.path.as_str(), at.offset))
    }

    /// Returns the path of the file, and the line and column of the problem, which count from 1.
    pub fn location(&self) -> Option<(&str, usize, usize)> {
        self.excerpt.as_ref().map(|at| (at.path.as_str(), at.line, at.column))
    }

    pub fn render(&self, coloured: bool) -> String {
        let level = match self.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let title = match &self.excerpt {
            Some(at) => format!("{}:{}:{}: {}", at.path, at.line, at.column, self.message),
            None => self.message.clone(),
        };
        let mut group = Group::with_title(level.primary_title(title));
        if let Some(at) = &self.excerpt {
            let label = at.cut_on_left.then_some("part of a long line");
            let mark = AnnotationKind::Primary.span(at.marked.clone()).label(label);
            group = group.element(Snippet::source(&at.text).line_start(at.line).annotation(mark));
        }
        if let Some(hint) = &self.hint {
            group = group.element(Level::HELP.with_name("hint").message(printable(hint)));
        }
        if self.repeats > 0 {
            group = group.element(Level::NOTE.message(format!("and {} more like it", self.repeats)));
        }
        if coloured { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Replaces control characters, so that names from a file cannot send escape codes to the terminal.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written: String = written.chars().take(80).flat_map(char::to_lowercase).collect();
    let allowed = (written.chars().count() / 3).max(1);
    let distance = |name: &str| strsim::osa_distance(&written, &name.to_lowercase());
    let scored = known.into_iter().filter(|name| name.len() <= 100).map(|name| (distance(name), name));
    scored.filter(|&(distance, _)| distance <= allowed).min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// A report collects every problem of one load. Equal messages are listed once, at their first place.
#[derive(Debug, Default)]
pub struct Report {
    listed: Vec<Diagnostic>,
    errors: usize,
    /// While the report is lenient, errors are listed as warnings and their elements are dropped.
    pub lenient: bool,
    forgiven: usize,
    /// This map says, for each `--set` that reached an element, whether any such element declares the attribute.
    pub(super) settings_taken: BTreeMap<u32, bool>,
}

impl Report {
    pub fn error<'a>(&mut self, place: impl Into<Option<Place<'a>>>, message: impl Into<String>) -> &mut Diagnostic {
        self.add(Severity::Error, place.into(), message.into())
    }

    pub fn warning<'a>(&mut self, place: impl Into<Option<Place<'a>>>, message: impl Into<String>) -> &mut Diagnostic {
        self.add(Severity::Warning, place.into(), message.into())
    }

    pub fn add(&mut self, mut severity: Severity, mut place: Option<Place>, mut message: String) -> &mut Diagnostic {
        self.errors += usize::from(severity == Severity::Error);
        if self.lenient && severity == Severity::Error {
            self.forgiven += 1;
            severity = Severity::Warning;
        }
        message.truncate(message.floor_char_boundary(500));
        let position =
            |message: &str| self.listed.iter().position(|old| old.severity == severity && old.message == message);
        let mut earlier = position(&message);
        let flooded =
            earlier.is_none() && self.listed.iter().filter(|old| old.severity == severity).count() >= MOST_LISTED;
        if flooded {
            place = None;
            message = "further problems are not listed".into();
            earlier = position(&message);
        }
        let index = match earlier {
            Some(index) => index,
            None => {
                self.listed.push(Diagnostic { excerpt: place.map(Excerpt::of), ..Diagnostic::new(severity, message) });
                self.listed.len() - 1
            }
        };
        self.listed[index].repeats += usize::from(earlier.is_some() || flooded);
        &mut self.listed[index]
    }

    /// Adds a problem that has been put together elsewhere.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let listed = self.add(diagnostic.severity, None, diagnostic.message.clone());
        if listed.repeats == 0 {
            *listed = Diagnostic { severity: listed.severity, message: listed.message.clone(), ..diagnostic };
        }
    }

    pub fn extend(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.listed.extend(warnings.into_iter().take(MOST_LISTED));
    }

    /// Returns the number of errors. It counts repeats too, so a rise shows that the code in between found an error.
    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn has_failed(&self) -> bool {
        self.errors > self.forgiven
    }

    /// Returns the diagnostics with the warnings first, so that the errors are what remains on the screen.
    pub fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        self.listed.sort_by_key(|diagnostic| diagnostic.severity);
        self.listed
    }
}
