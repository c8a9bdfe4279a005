//! Changes the text of a parsed document, and leaves every other letter of it as it was.

use super::Node;
use super::xml::{closers, lenient_reader};
use quick_xml::escape::escape;
use quick_xml::events::Event;
use std::ops::Range;

const INDENT: &str = "  ";

#[derive(Clone, Debug)]
pub struct Splice {
    range: Range<usize>,
    text: String,
}

/// Splices are changes to one text. Each is placed by its range in the unchanged text.
#[derive(Default)]
pub struct Splices(Vec<Splice>);

impl Splices {
    pub fn push(&mut self, splice: Splice) {
        self.0.push(splice);
    }

    /// Returns the new text, and the offset at which each change starts in it. If two changes overlap, the first wins.
    pub fn apply(&self, old: &str) -> (String, Vec<usize>) {
        let mut order: Vec<usize> = (0..self.0.len()).collect();
        order.sort_by_key(|&index| (self.0[index].range.start, !self.0[index].range.is_empty()));
        let mut new = String::new();
        let mut starts = vec![0; order.len()];
        let mut done = 0;
        for index in order {
            let Splice { range, text } = &self.0[index];
            if range.start >= done {
                new += &old[done..range.start];
                starts[index] = new.len();
                done = range.end;
                new += text;
            }
        }
        (new + &old[done..], starts)
    }

    /// Maps an offset in the old text to the new text, or returns `None` if the text there was replaced.
    pub fn follow(&self, place: usize) -> Option<usize> {
        let earlier = self.0.iter().filter(|splice| splice.range.end <= place);
        let (added, removed) =
            earlier.fold((0, 0), |(added, removed), it| (added + it.text.len(), removed + it.range.len()));
        (place + added).checked_sub(removed).filter(|_| !self.0.iter().any(|splice| splice.range.contains(&place)))
    }
}

fn quoted(value: &str) -> String {
    let plain: String = value.chars().filter(|letter| !letter.is_control()).collect();
    // The parser assumes that a value that ends in = has lost its closing quote.
    escape(&plain).replace('=', "&#61;")
}

/// Returns the XML of an element, with each child on its own line.
pub fn element<Value: AsRef<str>>(tag: &str, attrs: &[(&str, Value)], children: &[String]) -> String {
    let attrs: String = attrs.iter().map(|(name, value)| format!(" {name}=\"{}\"", quoted(value.as_ref()))).collect();
    let inside: String =
        children.iter().flat_map(|child| child.lines()).map(|line| format!("\n{INDENT}{line}")).collect();
    if children.is_empty() { format!("<{tag}{attrs}/>") } else { format!("<{tag}{attrs}>{inside}\n</{tag}>") }
}

/// An extent says where an element lies in its file's text.
struct Extent {
    whole: Range<usize>,
    /// This is the offset of the `>` or `/>` that ends the start tag.
    head_end: usize,
    end_tag: Option<usize>,
}

/// These methods apply only to elements of a document that has not been patched.
impl<'a> Node<'a> {
    fn file_text(self) -> &'a str {
        &self.document.source.text
    }

    /// Returns the offset of the element's `<`.
    pub fn start(self) -> usize {
        self.file_text()[..self.place().span.start as usize].rfind('<').unwrap_or(0)
    }

    fn extent(self) -> Extent {
        let start = self.start();
        let mut reader = lenient_reader(&self.file_text()[start..]);
        let mut depth = 0;
        let mut head_end = None;
        loop {
            let from = start + reader.buffer_position() as usize;
            let event = reader.read_event();
            let to = start + reader.buffer_position() as usize;
            match (event, head_end) {
                (Ok(Event::Empty(_) | Event::Eof) | Err(_), None) => {
                    return Extent { whole: start..to, head_end: to - 2, end_tag: None };
                }
                (Ok(Event::Start(_)), _) => (depth, head_end) = (depth + 1, head_end.or(Some(to - 1))),
                (Ok(Event::End(_)), _) if depth > 1 => depth -= 1,
                (Ok(Event::End(_) | Event::Eof) | Err(_), Some(head_end)) => {
                    return Extent { whole: start..to, head_end, end_tag: Some(from) };
                }
                _ => {}
            }
        }
    }

    pub fn text(self) -> &'a str {
        &self.file_text()[self.extent().whole]
    }

    /// Returns the white space before an offset, if nothing else precedes it on its line.
    fn margin(self, place: usize) -> Option<&'a str> {
        let before = &self.file_text()[..place];
        let rest = before.trim_end_matches([' ', '\t']);
        (rest.is_empty() || rest.ends_with(['\n', '\r'])).then(|| &before[rest.len()..])
    }

    /// Returns the indent of the line on which the element starts.
    fn indent(self) -> &'a str {
        let line = self.file_text()[..self.start()].rsplit(['\n', '\r']).next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn line_break(self) -> &'static str {
        let from_first = self.file_text().trim_start_matches(|letter| !matches!(letter, '\n' | '\r'));
        ["\r\n", "\r"].into_iter().find(|it| from_first.starts_with(it)).unwrap_or("\n")
    }

    /// Returns `xml` with a line break and an indent before each line, in the file's own style.
    fn on_new_lines(self, xml: &str, indent: &str) -> String {
        let unit = if indent.contains('\t') { "\t" } else { INDENT };
        let line = |line: &str| {
            let depth = (line.len() - line.trim_start().len()) / INDENT.len();
            format!("{}{indent}{}{}", self.line_break(), unit.repeat(depth), line.trim_start())
        };
        xml.lines().map(line).collect()
    }

    /// Returns the range of a whole attribute, and the range of its value with any quotes.
    fn attr_extent(self, name: &str) -> Option<[Range<usize>; 2]> {
        let name = self.document.name_span(self.raw_attr(name)?).range();
        let text = &self.file_text()[..self.extent().head_end];
        let value = text[name.end..].trim_start().strip_prefix('=')?.trim_start();
        let start = text.len() - value.len();
        let opener = value.chars().next().unwrap_or(' ');
        let end = match closers(opener) {
            Some(closers) => {
                value.char_indices().skip(1).find(|it| closers.contains(&it.1)).map(|(at, it)| at + it.len_utf8())?
            }
            None => value.find(char::is_whitespace).unwrap_or(value.len()),
        };
        Some([text[..name.start].trim_end().len()..start + end, start..start + end])
    }

    pub fn setting(self, name: &str, value: &str) -> Splice {
        let Some([_, range]) = self.attr_extent(name) else {
            let end = self.file_text()[..self.extent().head_end].trim_end().len();
            return Splice { range: end..end, text: format!(" {name}=\"{}\"", quoted(value)) };
        };
        let quote = if self.file_text()[range.clone()].starts_with('\'') { '\'' } else { '"' };
        Splice { range, text: format!("{quote}{}{quote}", quoted(value)) }
    }

    pub fn unsetting(self, name: &str) -> Splice {
        let range = self.attr_extent(name).map_or(0..0, |[whole, _]| whole);
        // Attributes need no space between them, but the first needs one after the tag's name.
        let is_joined = !range.is_empty() && self.file_text()[range.end..].starts_with(char::is_alphabetic);
        Splice { range, text: if is_joined { " " } else { "" }.into() }
    }

    /// Returns a splice that removes the element, and its line too if it has one to itself.
    pub fn removal(self) -> Splice {
        let Range { start, end } = self.extent().whole;
        let text = self.file_text();
        let ends_line = text[end..].trim_start_matches([' ', '\t']).starts_with(['\n', '\r']);
        let before = self.margin(start).filter(|_| ends_line).map(|margin| &text[..start - margin.len()]);
        let start =
            before.and_then(|it| it.strip_suffix("\r\n").or(it.strip_suffix(['\n', '\r']))).map_or(start, str::len);
        Splice { range: start..end, text: String::new() }
    }

    /// Returns a splice that puts `xml` on the line after the element, past any comment that follows the element.
    pub fn insertion_after(self, xml: &str) -> Splice {
        let end = self.extent().whole.end;
        let text = self.file_text();
        let rest = text[end..].split(['\n', '\r']).next().unwrap_or_default().trim_end();
        let is_remark =
            rest.trim_start().starts_with("<!--") && rest.find("-->").is_some_and(|at| at + 3 == rest.len());
        let end = if is_remark { end + rest.len() } else { end };
        Splice { range: end..end, text: self.on_new_lines(xml, self.indent()) }
    }

    /// Returns a splice that makes `xml` the element's last child.
    pub fn insertion_within(self, xml: &str) -> Splice {
        let extent = self.extent();
        let indent = self.indent();
        let deeper = format!("{indent}{}", if indent.contains('\t') { "\t" } else { INDENT });
        let own = self.children().find_map(|child| self.margin(child.start()));
        let inside = self.on_new_lines(xml, own.unwrap_or(&deeper));
        let last_line = format!("{}{indent}", self.line_break());
        match extent.end_tag {
            None => Splice {
                range: extent.head_end..extent.whole.end,
                text: format!(">{inside}{last_line}</{}>", self.tag()),
            },
            Some(tag) if self.margin(tag).is_none() => Splice { range: tag..tag, text: inside + &last_line },
            Some(tag) => {
                let end = self.file_text()[..tag].trim_end().len();
                Splice { range: end..end, text: inside }
            }
        }
    }
}
