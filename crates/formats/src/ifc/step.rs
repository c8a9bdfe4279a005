//! Parses the STEP physical file format (ISO 10303-21), in which IFC models are stored.
//!
//! Most of a model is of no use to an evacuation, so an entity's attributes are parsed only when it is looked up.

use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Lists are nested at most this deep.
const DEEPEST: usize = 8;

#[derive(Clone, Debug)]
pub(super) enum Value<'a> {
    /// A word is a number, a reference, an enumerator, or the `$` of a missing value.
    Word(&'a str),
    /// A text still has its escapes.
    Text(&'a str),
    /// A list has the name of its type, if it is a typed value such as `IFCARCINDEX((1,2,3))`.
    List(&'a str, Vec<Self>),
}

impl<'a> Value<'a> {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Word(word) => word.parse().ok().filter(|number: &f64| number.abs() < 1e15),
            Self::List(name, items) if !name.is_empty() => items.first()?.number(),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(_, items) = self { items } else { &[] }
    }

    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.items().iter().map(Self::number).collect()
    }

    fn reference(&self) -> Option<u64> {
        if let Self::Word(word) = self { word.strip_prefix('#')?.parse().ok() } else { None }
    }

    /// Parses one value, and returns the text after it.
    fn parse(text: &'a str, depth: usize) -> Option<(Self, &'a str)> {
        let text = skip_blanks(text);
        if text.starts_with('\'') {
            let end = text_end(text)?;
            return Some((Self::Text(&text[1..end - 1]), &text[end..]));
        }
        let (word, rest) = text.split_at(text.find(['(', ')', ',', '/']).unwrap_or(text.len()));
        let Some(mut rest) = rest.strip_prefix('(') else { return Some((Self::Word(word.trim()), rest)) };
        let mut items = Vec::new();
        if depth > DEEPEST {
            return None;
        }
        loop {
            if let Some(after) = skip_blanks(rest).strip_prefix(')') {
                return Some((Self::List(word.trim(), items), after));
            }
            let (item, after) = Self::parse(rest, depth + 1)?;
            items.push(item);
            let after = skip_blanks(after);
            rest = after.strip_prefix(',').or(after.starts_with(')').then_some(after))?;
        }
    }
}

/// Skips white space and comments.
fn skip_blanks(text: &str) -> &str {
    let mut rest = text.trim_start();
    while let Some(comment) = rest.strip_prefix("/*") {
        rest = comment.split_once("*/").map_or("", |(_, after)| after).trim_start();
    }
    rest
}

/// Returns the length of the quoted text at the start. A quote inside it is doubled.
fn text_end(text: &str) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with('\'') {
        end += text[end + 1..].find('\'')? + 2;
    }
    Some(end)
}

/// Splits off the text before the next semicolon that is in no text or comment.
fn statement(text: &str) -> Option<(&str, &str)> {
    let mut at = 0;
    loop {
        at += text[at..].find([';', '\'', '/'])?;
        match text.as_bytes()[at] {
            b';' => return Some((skip_blanks(&text[..at]), &text[at + 1..])),
            b'\'' => at += text_end(&text[at..])?,
            _ => at = (text.len() - skip_blanks(&text[at..]).len()).max(at + 1),
        }
    }
}

fn unescaped(mut rest: &str) -> String {
    let hexadecimal = |digits: &[u8]| u32::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok();
    let mut plain = String::new();
    while let Some(letter) = rest.chars().next() {
        let wide = |prefix: &str| rest.strip_prefix(prefix)?.split_once("\\X0\\");
        if let Some((digits, after)) = wide("\\X2\\") {
            let units: Vec<u16> = digits.as_bytes().chunks(4).filter_map(hexadecimal).map(|unit| unit as u16).collect();
            plain += &String::from_utf16_lossy(&units);
            rest = after;
        } else if let Some((digits, after)) = wide("\\X4\\") {
            plain.extend(digits.as_bytes().chunks(8).filter_map(hexadecimal).filter_map(char::from_u32));
            rest = after;
        } else if let Some((digits, after)) = rest.strip_prefix("\\X\\").and_then(|it| it.split_at_checked(2)) {
            plain.extend(hexadecimal(digits.as_bytes()).and_then(char::from_u32));
            rest = after;
        } else if let Some((low, after)) = rest.strip_prefix("\\S\\").and_then(|it| it.split_at_checked(1)) {
            plain.push(char::from(low.as_bytes()[0] | 0x80));
            rest = after;
        } else {
            plain.push(letter);
            rest = &rest[if rest.starts_with("''") || rest.starts_with("\\\\") { 2 } else { letter.len_utf8() }..];
        }
    }
    plain.replace(char::is_control, " ").trim().to_owned()
}

pub(super) struct Model<'a> {
    bodies: FxHashMap<u64, &'a str>,
    /// The ids of each kind of entity are listed in the order of the file.
    kinds: BTreeMap<String, Vec<u64>>,
}

impl<'a> Model<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        if !skip_blanks(text).starts_with("ISO-10303-21") {
            return Err(
                "it is not an IFC file in the STEP format; unpack an .ifczip, and save ifcXML again as .ifc".into()
            );
        }
        let mut model = Self { bodies: FxHashMap::default(), kinds: BTreeMap::new() };
        let mut rest = text;
        while let Some((line, after)) = statement(rest) {
            rest = after;
            if line.starts_with("END-ISO-10303-21") {
                return Ok(model);
            }
            let Some(line) = line.strip_prefix('#') else { continue };
            let entity = line.split_once('=').and_then(|(id, body)| Some((id.trim().parse().ok()?, skip_blanks(body))));
            let (id, body) = entity.ok_or_else(|| format!("#{line:.40} is no entity"))?;
            model.bodies.insert(id, body);
            let kind = body.split('(').next().unwrap_or_default().trim().to_ascii_uppercase();
            model.kinds.entry(kind).or_default().push(id);
        }
        Err("it has been cut short, since END-ISO-10303-21 is missing".into())
    }

    pub fn get(&'a self, id: u64) -> Option<Entity<'a>> {
        let (Value::List(kind, values), _) = Value::parse(self.bodies.get(&id)?, 0)? else { return None };
        Some(Entity { model: self, id, kind: kind.to_ascii_uppercase(), values })
    }

    /// Returns the entities of these kinds, which are named in capitals and without `IFC`.
    pub fn all(&'a self, kinds: &[&str]) -> Vec<Entity<'a>> {
        let ids = kinds.iter().filter_map(|kind| self.kinds.get(&format!("IFC{kind}"))).flatten();
        let damaged = |id| Entity { model: self, id, kind: "IFCENTITY".into(), values: Vec::new() };
        ids.map(|&id| self.get(id).unwrap_or_else(|| damaged(id))).collect()
    }
}

#[derive(Clone)]
pub(super) struct Entity<'a> {
    model: &'a Model<'a>,
    pub id: u64,
    kind: String,
    values: Vec<Value<'a>>,
}

impl<'a> Entity<'a> {
    /// Returns the kind in capitals, without `IFC`.
    pub fn kind(&self) -> &str {
        self.kind.trim_start_matches("IFC")
    }

    pub fn value(&self, index: usize) -> &Value<'a> {
        self.values.get(index).unwrap_or(&Value::Word("$"))
    }

    pub fn follow(&self, value: &Value) -> Option<Self> {
        self.model.get(value.reference()?)
    }

    pub fn at(&self, index: usize) -> Option<Self> {
        self.follow(self.value(index))
    }

    pub fn list(&self, index: usize) -> Vec<Self> {
        self.value(index).items().iter().filter_map(|item| self.follow(item)).collect()
    }

    pub fn number(&self, index: usize) -> Option<f64> {
        self.value(index).number()
    }

    /// Returns an enumerator without its dots.
    pub fn word(&self, index: usize) -> &'a str {
        if let Value::Word(word) = self.value(index) { word.trim_matches('.') } else { "" }
    }

    pub fn text(&self, index: usize) -> String {
        if let Value::Text(text) = self.value(index) { unescaped(text) } else { String::new() }
    }
}
