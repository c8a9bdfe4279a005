//! Parses XML as leniently as Menge does.
//!
//! Declarations, comments and text are skipped, and reading stops at the root's end.
//! Values may be unquoted or hold a bare `&`, and need no space between them.

use super::document::{RawAttr, Tree};
use super::{Document, NodeId, Report, Source, Span, limits};
use quick_xml::events::Event;
use std::ops::Range;

impl Document {
    /// Creates a document of one element, to stand in for an element that a file leaves out.
    pub fn of_tag(tag: &str, attrs: &[(&str, &str)]) -> Self {
        let attrs: String = attrs.iter().map(|(name, value)| format!(" {name}=\"{value}\"")).collect();
        let source = Source::new("(built in)".into(), format!("<{tag} {attrs}/>").into_bytes(), super::Files::Disk);
        Self::parse(source, &mut Report::default()).expect("built-in tags are well formed")
    }

    pub fn parse(source: Source, report: &mut Report) -> Option<Self> {
        let errors = report.errors();
        let mut parser = Parser { source: &source, report, tree: Tree::default(), open: Vec::new() };
        parser.run();
        let tree = parser.tree;
        (report.errors() == errors).then(|| Self::new(source, tree))
    }
}

pub(super) fn lenient_reader(text: &str) -> quick_xml::Reader<&[u8]> {
    let mut reader = quick_xml::Reader::from_str(text);
    let config = reader.config_mut();
    config.check_end_names = false;
    config.allow_unmatched_ends = true;
    config.allow_dangling_amp = true;
    reader
}

/// Returns the quotes that can close a value that begins with `opener`, or `None` if that is not a quote.
pub(super) fn closers(opener: char) -> Option<&'static [char]> {
    match opener {
        '"' => Some(&['"']),
        '\'' => Some(&['\'']),
        // Word processors turn straight quotes into curly ones.
        '“' | '”' | '„' => Some(&['“', '”']),
        '‘' | '’' => Some(&['‘', '’']),
        _ => None,
    }
}

struct Parser<'a> {
    source: &'a Source,
    report: &'a mut Report,
    tree: Tree,
    open: Vec<(NodeId, Span)>,
}

impl Parser<'_> {
    fn run(&mut self) -> Option<()> {
        let text = self.source.text.as_str();
        let mut reader = lenient_reader(text);
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event();
            let end = reader.buffer_position() as usize;
            match event {
                Ok(Event::Start(_)) => {
                    let element = self.element(start + 1..end - 1)?;
                    self.open.push(element);
                }
                Ok(Event::Empty(_)) => drop(self.element(start + 1..end - 2)?),
                Ok(Event::End(_)) => self.close(start + 2..end - 1)?,
                Ok(Event::Eof) => return self.ended_early(),
                Ok(_) => continue,
                Err(error) => return self.broken(start, &error),
            }
            if self.open.is_empty() {
                let mut rest = std::iter::from_fn(|| reader.read_event().ok()).take_while(|event| *event != Event::Eof);
                if rest.any(|event| matches!(event, Event::Start(_) | Event::Empty(_))) {
                    let problem = self.report.warning(
                        self.source.at(Span::new(start..end)),
                        "the file's content ends here, and the elements after this are ignored",
                    );
                    problem.hint("move them inside, or this end tag down");
                }
                return Some(());
            }
        }
    }

    fn fail<T>(&mut self, range: Range<usize>, message: String, hint: impl Into<String>) -> Option<T> {
        self.report.error(self.source.at(Span::new(range)), message).hint(hint);
        None
    }

    fn ended_early(&mut self) -> Option<()> {
        match self.open.last() {
            Some(&(_, tag)) => self.never_closed(tag, "the file ends".into()),
            None if self.source.text.trim().is_empty() => {
                self.fail(0..0, "the file is empty".into(), "it should hold XML")
            }
            None => self.fail(0..0, "this is not an XML file".into(), "it should hold an element such as <Project …/>"),
        }
    }

    fn broken(&mut self, start: usize, error: &quick_xml::Error) -> Option<()> {
        let rest = self.source.text.get(start..).unwrap_or("");
        if rest.starts_with("<!--") {
            return self.fail(start..start + 4, "this comment is never closed".into(), "end it with -->");
        }
        // A missing quote swallows the rest of the file. Parsing the attributes finds where it is missing.
        if rest.starts_with('<') && !rest.starts_with("<!") && !rest.starts_with("<?") && !rest.starts_with("</") {
            self.element(start + 1..self.source.text.len())?;
        }
        self.fail(start..start + 1, format!("this is not well-formed XML: {error}"), "look for a missing > or quote")
    }

    fn never_closed(&mut self, tag: Span, before: String) -> Option<()> {
        let name = &self.source.text[tag.range()];
        self.fail(
            tag.range(),
            format!("<{name}> is not closed before {before}"),
            format!("add </{name}>, or end the tag with />"),
        )
    }

    fn close(&mut self, range: Range<usize>) -> Option<()> {
        let text = &self.source.text;
        let name = text[range.clone()].trim();
        let named = |&(_, tag): &(NodeId, Span)| text[tag.range()].eq_ignore_ascii_case(name);
        match self.open.pop() {
            Some(innermost) if named(&innermost) => Some(()),
            Some((_, tag)) if self.open.iter().any(named) => self.never_closed(tag, format!("</{name}>")),
            Some((_, tag)) => self.fail(
                range,
                format!("</{name}> closes nothing"),
                format!("the open element is <{}>", &text[tag.range()]),
            ),
            None => self.fail(range, format!("</{name}> closes nothing"), "remove it"),
        }
    }

    /// Parses a start tag, whose text between the angle brackets is at `range`.
    fn element(&mut self, range: Range<usize>) -> Option<(NodeId, Span)> {
        let text = &self.source.text[..range.end];
        let skip_space = |at: usize| text.len() - text[at..].trim_start().len();
        let word_end = |at: usize| {
            text[at..].find(|c: char| c.is_whitespace() || "=<>\"'".contains(c)).map_or(text.len(), |n| at + n)
        };
        let start = skip_space(range.start);
        let tag = Span::new(start..word_end(start));
        if tag.range().is_empty() {
            return self.fail(range.start - 1..range.start, "this tag has no name".into(), "in text, write < as &lt;");
        }
        if self.open.len() >= limits::NESTING {
            let message = format!("elements are nested deeper than the limit of {}", limits::NESTING);
            return self.fail(tag.range(), message, "look for tags that should end with />");
        }
        let first = self.tree.attrs.len();
        let mut at = skip_space(tag.end as usize);
        while at < text.len() {
            let name = at..word_end(at);
            let equals = skip_space(name.end);
            if text[at..].starts_with('<') {
                return self.fail(
                    tag.range(),
                    format!("the tag <{} has no closing >", &text[tag.range()]),
                    "end it with > or />",
                );
            }
            if name.is_empty() || !text[equals..].starts_with('=') {
                let message = format!("expected an attribute in <{}>", &text[tag.range()]);
                return self.fail(name, message, "write name=\"value\", and check the quotes before it");
            }
            let (value, end) = self.value(text, skip_space(equals + 1))?;
            self.attribute(first, name, value)?;
            at = skip_space(end);
        }
        let parent = self.open.last().map(|&(id, _)| id);
        Some((self.tree.push(parent, tag, Span::new(first..self.tree.attrs.len())), tag))
    }

    /// Returns the range of the value that starts at `at`, and the offset at which the next attribute may start.
    fn value(&mut self, text: &str, at: usize) -> Option<(Range<usize>, usize)> {
        let Some(closers) = text[at..].chars().next().and_then(closers) else {
            let end = text[at..].find(char::is_whitespace).map_or(text.len(), |n| at + n);
            if text[at..end].contains(['"', '\'']) {
                return self.fail(at..end, "this value has no opening quote".into(), "write name=\"value\"");
            }
            return Some((at..end, end));
        };
        let start = text.ceil_char_boundary(at + 1);
        match text[start..].find(closers).map(|n| start + n) {
            // A value that ends in = has run on to the next attribute's opening quote.
            Some(end) if !text[start..end].trim_end().ends_with('=') => {
                Some((start..end, text.ceil_char_boundary(end + 1)))
            }
            _ => self.fail(at..start, "this quote is never closed".into(), "write name=\"value\""),
        }
    }

    fn attribute(&mut self, first: usize, name: Range<usize>, value: Range<usize>) -> Option<()> {
        let text = &self.source.text;
        let earlier = &self.tree.attrs[first..];
        if earlier.len() >= limits::ATTRIBUTES {
            let message = format!("this element has more attributes than the limit of {}", limits::ATTRIBUTES);
            return self.fail(name, message, "look for a missing >");
        }
        if earlier.iter().any(|old| RawAttr::is_named(&text[old.name_start as usize..], &text[name.clone()])) {
            self.fail::<()>(
                name.clone(),
                format!("the attribute {} is given twice", &text[name.clone()]),
                "keep the one that you mean",
            );
        }
        let raw = &text[value.clone()];
        let value = match raw.contains('&').then(|| quick_xml::escape::unescape(raw)) {
            Some(Ok(plain)) => self.tree.add_text(self.source, &plain),
            _ => Span::new(value),
        };
        self.tree.attrs.push(RawAttr { name_start: name.start as u32, value });
        Some(())
    }
}
