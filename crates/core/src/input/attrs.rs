//! Checks an element against its declaration, then hands out its values.
//!
//! All checking happens first, so one load finds every problem and the getters cannot fail. Built-in elements read
//! their values through [`attributes!`](crate::attributes). The getters by name are for code that is generic over
//! declarations, such as plug-ins.

use super::document::RawAttr;
use super::{Attr, Distribution, Kind, Node, Place, Presence, Report, Severity, Spec, distribution, number};
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub struct Attrs<'a> {
    pub node: Node<'a>,
    declared: &'static [Attr],
    /// These names and values replace the declared defaults.
    defaults: &'static [(&'static str, &'static str)],
}

impl Spec {
    /// Checks an element, and warns of unknown attributes and children. Returns `None` after reporting an error.
    pub fn read<'a>(&self, node: Node<'a>, report: &mut Report) -> Option<Attrs<'a>> {
        self.read_with(node, Severity::Warning, report)
    }

    /// Works like [`Self::read`], but reports an unknown child with the severity `stray`.
    pub fn read_with<'a>(&self, node: Node<'a>, stray: Severity, report: &mut Report) -> Option<Attrs<'a>> {
        node.check_children(stray, self.children, report);
        node.check_names(&[self.attrs], !self.name.is_empty(), report);
        Attrs::check(node, self.attrs, report)
    }
}

impl Node<'_> {
    /// Returns the first child with this tag, and warns of any others.
    pub fn single(self, tag: &str, report: &mut Report) -> Option<Self> {
        let mut found = self.children().filter(|child| child.is(tag));
        let first = found.next();
        for extra in found {
            report
                .warning(extra.place(), format!("only the first <{tag}> in <{}> counts", self.tag()))
                .hint("remove the others");
        }
        first
    }

    /// Returns the last child with this tag, and warns of any others.
    pub fn last(self, tag: &str, report: &mut Report) -> Option<Self> {
        self.children().filter(|child| child.is(tag)).reduce(|earlier, later| {
            report
                .warning(earlier.place(), format!("only the last <{tag}> in <{}> counts", self.tag()))
                .hint("remove the others");
            later
        })
    }

    pub fn required(self, tag: &str, report: &mut Report) -> Option<Self> {
        self.single(tag, report).or_else(|| self.lacks(tag, report))
    }

    /// Returns this root element if it has one of `tags`, and otherwise reports that the file is of the wrong kind.
    pub fn expect(self, tags: &[&str], report: &mut Report) -> Option<Self> {
        if !tags.iter().any(|tag| self.is(tag)) {
            let problem =
                report.error(self.place(), format!("this file should start with <{}>, not <{}>", tags[0], self.tag()));
            problem.hint("have two file names been swapped?").suggest(self.tag(), tags.iter().copied());
            return None;
        }
        Some(self)
    }

    /// Reports that a child is missing.
    pub fn lacks<T>(self, tag: &str, report: &mut Report) -> Option<T> {
        report
            .error(self.place(), format!("<{}> needs a <{tag}>", self.tag()))
            .hint(format!("`throng describe {tag}` shows how to write one"));
        None
    }

    pub fn check_children(self, severity: Severity, known: &[&str], report: &mut Report) {
        for child in self.children().filter(|child| !known.iter().any(|tag| child.is(tag))) {
            let outcome = if severity == Severity::Warning { ", so it is ignored" } else { "" };
            let message = format!("<{}> does not belong in <{}>{outcome}", child.tag(), self.tag());
            let problem = report.add(severity, Some(child.place()), message);
            match known {
                [] => problem.hint(format!("<{}> holds no elements; end it with />", self.tag())),
                _ => problem.choose_from(child.tag(), known.iter().copied()),
            };
        }
    }

    /// Warns of each attribute that none of the lists declares.
    pub fn check_names(self, declared: &[&'static [Attr]], typed: bool, report: &mut Report) {
        for &raw in self.raw_attrs() {
            let name = self.document.name(raw);
            let known = declared.iter().any(|attrs| Attr::find(attrs, &|attr| attr.covers(name)).is_some())
                || (typed && name.eq_ignore_ascii_case("type"))
                || name.starts_with("xmlns")
                || name.starts_with("xsi:");
            if let Some(&(_, setting)) = self.document.set_values.iter().find(|(value, _)| *value == raw.value) {
                *report.settings_taken.entry(setting).or_default() |= known;
            } else if !known {
                let mut names = Vec::new();
                for attrs in declared {
                    Attr::each(attrs, &mut |attr| names.extend(attr.spellings()));
                }
                let message = format!("<{}> has no attribute {name}, so it is ignored", self.tag());
                let problem = report.warning(self.place_at(self.document.name_span(raw)), message);
                match names[..] {
                    [] => problem.hint("remove it"),
                    _ => problem.choose_from(name, names.iter().map(String::as_str)),
                };
            }
        }
    }

    fn written(self, attr: &Attr) -> Option<RawAttr> {
        self.raw_attr(attr.name).or_else(|| (!attr.alias.is_empty()).then(|| self.raw_attr(attr.alias)).flatten())
    }
}

impl Attr {
    /// Says whether an attribute of this name is this one, or a part of it.
    pub fn covers(&self, name: &str) -> bool {
        match self.parts() {
            [] => self.is_named(name),
            parts => name.split_at_checked(self.name.len()).is_some_and(|(prefix, rest)| {
                prefix.eq_ignore_ascii_case(self.name) && parts.iter().any(|part| part.eq_ignore_ascii_case(rest))
            }),
        }
    }

    fn spellings(&self) -> Vec<String> {
        match (self.kind, self.parts()) {
            (Kind::Ignored, _) => Vec::new(),
            (_, []) => vec![self.name.into()],
            (_, parts) => parts.iter().map(|part| format!("{}{part}", self.name)).collect(),
        }
    }

    /// Returns the help text with a lower-case first letter, for use inside a sentence.
    fn meaning(&self) -> String {
        let mut letters = self.help.chars();
        letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
    }
}

impl<'a> Attrs<'a> {
    /// Checks the values of the declared attributes, and no others.
    pub fn check(node: Node<'a>, declared: &'static [Attr], report: &mut Report) -> Option<Self> {
        let errors = report.errors();
        Attr::each(declared, &mut |attr| Self::check_one(node, attr, report));
        (report.errors() == errors).then_some(Self { node, declared, defaults: &[] })
    }

    pub fn with_defaults(self, defaults: &'static [(&'static str, &'static str)]) -> Self {
        Self { defaults, ..self }
    }

    fn check_one(node: Node, attr: &Attr, report: &mut Report) {
        if !attr.parts().is_empty() {
            distribution::read(node, attr, report);
            return;
        }
        let Some(raw) = node.written(attr) else {
            if attr.presence == Presence::Required {
                let problem = report.error(node.place(), format!("<{}> needs the attribute {}", node.tag(), attr.name));
                problem.hint(format!("add {}=\"…\": {}", attr.name, attr.meaning()));
            }
            return;
        };
        let name = node.document.name(raw);
        let text = node.document.text(raw.value).trim();
        let place = node.place_at(raw.value);
        match attr.kind {
            Kind::Ignored => {}
            Kind::Text | Kind::File if text.is_empty() && attr.presence != Presence::Required => {}
            _ if text.is_empty() => {
                let severity = if attr.presence == Presence::Required { Severity::Error } else { Severity::Warning };
                let outcome = if severity == Severity::Warning { ", so it is ignored" } else { "" };
                report
                    .add(severity, Some(place), format!("{name} is empty{outcome}"))
                    .hint(format!("{name}: {}", attr.meaning()));
            }
            Kind::Number | Kind::Whole | Kind::Mask => drop(Self::check_number(node, name, attr, report)),
            Kind::Flag if number::flag(text).is_none() => {
                report.error(place, format!("{name} must be a flag, not {text:?}")).hint("write 1 or true, 0 or false");
            }
            Kind::Choice(choices) if !choices.iter().any(|choice| choice.eq_ignore_ascii_case(text)) => {
                report.error(place, format!("{name} cannot be {text:?}")).choose_from(text, choices.iter().copied());
            }
            _ => {}
        }
    }

    /// Returns the value of the attribute `name`, checked against the type, unit and range of `attr`.
    pub fn check_number(node: Node, name: &str, attr: &Attr, report: &mut Report) -> Option<f64> {
        let text = node.attr(name)?;
        let (mut value, rest) = match number::leading(text, &node.document.source) {
            Ok(read) => read,
            Err(why) => {
                let (complaint, hint) = why.explain(text);
                report.error(node.place_of(name), format!("{name} {complaint}")).hint(hint);
                return None;
            }
        };
        if !rest.is_empty() && rest != attr.unit {
            let hint = if attr.unit.is_empty() {
                "write only the number".into()
            } else {
                format!("write only the number, in {}", attr.unit)
            };
            // Menge's files have suffixes such as the f of 1.0f. Further digits mean that the number was meant otherwise.
            let severity =
                if rest.contains(|c: char| c.is_ascii_digit()) { Severity::Error } else { Severity::Warning };
            report
                .add(
                    severity,
                    Some(node.place_of(name)),
                    if severity == Severity::Error {
                        format!("{name} must be one number, not {text:?}")
                    } else {
                        format!("{name} is taken as {value}, and the {rest:?} after that is ignored")
                    },
                )
                .hint(hint);
        }
        if matches!(attr.kind, Kind::Whole | Kind::Mask) && value.fract() != 0.0 {
            value = value.trunc();
            report
                .warning(node.place_of(name), format!("{name} is a whole number, so its fraction is dropped"))
                .hint(format!("write {value}"));
        }
        if !(attr.min..=attr.max).contains(&value) {
            let bound =
                if value < attr.min { format!("at least {}", attr.min) } else { format!("at most {}", attr.max) };
            let bound = format!("{bound} {}", attr.unit);
            let message = format!("{name} must be {}, not {text}", bound.trim_end());
            report.error(node.place_of(name), message).hint(format!("{name}: {}", attr.meaning()));
            return None;
        }
        Some(value)
    }

    fn declaration(self, name: &str) -> &'static Attr {
        Attr::find(self.declared, &|attr| attr.name == name).expect("elements read only attributes that they declare")
    }

    fn written(self, attr: &Attr) -> Option<&'a str> {
        self.node.written(attr).map(|raw| self.node.document.text(raw.value).trim()).filter(|text| !text.is_empty())
    }

    /// Reads a group of attributes that only some types of a tag have, if this element declares them all.
    pub fn shared<T: From<Self>>(self, group: &'static [Attr]) -> Option<T> {
        let is_missing = |wanted: &Attr| Attr::find(self.declared, &|attr| attr.name == wanted.name).is_none();
        Attr::find(group, &is_missing).is_none().then(|| self.into())
    }

    /// Returns whether the file gives the attribute a value.
    pub fn has(self, name: &str) -> bool {
        let attr = self.declaration(name);
        match attr.parts() {
            [] => self.written(attr).is_some(),
            _ => self.node.attr(&format!("{name}dist")).is_some(),
        }
    }

    /// Returns the attribute's value or its default, or an empty string if there is neither.
    pub fn text(self, name: &str) -> &'a str {
        let attr = self.declaration(name);
        let replaced = || self.defaults.iter().find(|&&(own, _)| own == name).map(|&(_, text)| text);
        match (self.written(attr).or_else(replaced), attr.presence) {
            (Some(text), _) | (None, Presence::Default(text)) => text,
            _ => "",
        }
    }

    pub fn number(self, name: &str) -> f64 {
        number::leading(self.text(name), &self.node.document.source).map_or(0.0, |(value, _)| value)
    }

    pub fn flag(self, name: &str) -> bool {
        number::flag(self.text(name)).unwrap_or(false)
    }

    /// Returns the choice as its declaration spells it.
    pub fn choice(self, name: &str) -> &'static str {
        let Kind::Choice(choices) = self.declaration(name).kind else { return "" };
        choices.iter().find(|choice| choice.eq_ignore_ascii_case(self.text(name))).unwrap_or(&"")
    }

    pub fn path(self, name: &str) -> PathBuf {
        self.node.document.source.resolve(self.text(name))
    }

    /// Returns the distributions of x and y, or a scalar's distribution twice.
    /// If the file gives none, both are constant at the default.
    pub(super) fn distributions(self, prefix: &str) -> [Distribution; 2] {
        let attr = self.declaration(prefix);
        distribution::read(self.node, attr, &mut Report::default())
            .unwrap_or([Distribution::constant(attr.default_number()); 2])
    }

    pub fn place(self) -> Place<'a> {
        self.node.place()
    }

    pub(super) fn place_of(self, name: &str) -> Place<'a> {
        self.node.written(self.declaration(name)).map_or(self.place(), |raw| self.node.place_at(raw.value))
    }
}
