//! Turns sizes and attributes into parameters, which a study can vary, and keeps them tied to what they stand for.

use super::expressions::{depending, is_word, metres, sum_in, uses};
use super::reshaping::{Coordinate, WELDED};
use super::{Change, Draft, EditError, Form, Item, Part};
use throng_core::input::element;

/// A size is changed by this many metres to find how each coordinate follows it.
const PROBE: f64 = 0.01;

/// Returns a name for a parameter that is made of the words of a label.
fn identifier(label: &str) -> String {
    let words: Vec<String> =
        label.split(|letter| !is_word(letter)).filter(|it| !it.is_empty()).map(str::to_lowercase).collect();
    format!("{}{}", if label.starts_with(char::is_alphabetic) { "" } else { "p_" }, words.join("_"))
}

impl Draft {
    /// Returns a free name for a parameter, which is numbered only if the label's own is taken.
    fn parameter_name(&self, label: &str) -> String {
        let stem = identifier(label);
        self.free_name([stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}"))))
    }

    /// Returns each parameter that an element uses and that was named after it, with the name that goes with the element's new one.
    pub(super) fn namesakes(&self, part: Part, old: &str, new: &str) -> Vec<(Part, String)> {
        let own = self.node(part);
        let [old, new] =
            [old, new].map(|name| format!("_{}_", identifier(&format!("x {name}")).trim_start_matches("x_")));
        let renamed = |(name, _, parameter): (&str, &str, Part)| {
            let is_used = parameter != part
                && [own]
                    .into_iter()
                    .chain(own.children())
                    .flat_map(|node| node.attrs())
                    .any(|(_, text)| uses(text, name));
            let padded = Some(format!("_{name}")).filter(|name| is_used && name.contains(&old))?;
            Some((parameter, self.parameter_name(padded.replacen(&old, &new, 1).trim_start_matches('_'))))
        };
        self.parameters().filter_map(renamed).collect()
    }

    /// Returns the name and the value of each parameter, with its element.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str, Part)> {
        let declared = self.elements().filter(|(_, node)| node.is("Parameter"));
        declared.filter_map(|(part, node)| Some((node.attr("name")?, node.attr("value")?, part)))
    }

    /// Returns the parameter that is the whole value of an attribute.
    pub fn parameter_of_attribute(&self, part: Part, attr: &str) -> Option<Part> {
        let name = sum_in(self.node(part).attr(attr)?)?.trim();
        self.parameters().find(|it| it.0 == name).map(|it| it.2)
    }

    /// Returns the parameter that one of an item's dimensions equals and depends on.
    pub fn parameter_of_size(&self, item: usize, dimension: usize) -> Option<Part> {
        let own = &self.items[item];
        let size = *self.dimensions(item).get(dimension)?;
        let axes = if self.lone_segment(item).is_some() { 0..2 } else { dimension..dimension + 1 };
        let depends = |name: &str| {
            let coordinates =
                own.handles.iter().flat_map(|handle| axes.clone().map(|axis| (handle.node, handle.names[axis])));
            coordinates.filter_map(|(node, attr)| self.node((own.part.0, node)).attr(attr)).any(|text| uses(text, name))
        };
        let equals = |part: Part| self.node(part).number("value").is_some_and(|value| (value - size).abs() < WELDED);
        self.parameters().find(|&(name, _, part)| equals(part) && depends(name)).map(|it| it.2)
    }

    /// Returns the change that gives an attribute a value. If the attribute is a parameter, a number goes to that.
    pub(super) fn setting(&self, part: Part, attr: &str, text: &str) -> Change {
        match self
            .parameter_of_attribute(part, attr)
            .filter(|_| text.starts_with(|it: char| it.is_ascii_digit() || "-.".contains(it)))
        {
            Some(parameter) => Change::Set(parameter, "value".into(), text.into()),
            None => Change::Set(part, attr.into(), text.into()),
        }
    }

    /// Returns a free name that is made from a label, and the change that declares it.
    fn new_parameter(&self, label: &str, value: &str) -> (String, Change) {
        let name = self.parameter_name(label);
        let xml = element("Parameter", &[("name", name.as_str()), ("value", value)], &[]);
        let change = match self.parameters().last() {
            Some((.., last)) => Change::After(last, xml),
            None => Change::Append((0, 0), xml),
        };
        (name, change)
    }

    fn name_of(&self, parameter: Part) -> String {
        self.node(parameter).attr("name").unwrap_or_default().to_owned()
    }

    /// Makes a parameter of an attribute that has this `value`, unless it is one already, and returns its name.
    pub fn vary_attribute(&mut self, part: Part, attr: &str, value: &str, label: &str) -> Result<String, EditError> {
        if let Some(parameter) = self.parameter_of_attribute(part, attr) {
            return Ok(self.name_of(parameter));
        }
        let value = self.resolved(part).number(attr).or(value.parse().ok()).ok_or(EditError::NotANumber)?;
        let (name, declaration) = self.new_parameter(label, &value.to_string());
        self.change(&[Change::Set(part, attr.into(), format!("{{{name}}}")), declaration], None).map(|()| name)
    }

    /// Makes a parameter of one of an item's dimensions, unless it is one already, and returns its name.
    /// Whatever a change of that dimension would move follows the parameter too.
    pub fn vary_size(&mut self, item: usize, dimension: usize, label: &str) -> Result<String, EditError> {
        if let Some(parameter) = self.parameter_of_size(item, dimension) {
            return Ok(self.name_of(parameter));
        }
        let size = *self.dimensions(item).get(dimension).ok_or(EditError::TooSmall)?;
        let (name, declaration) = self.new_parameter(label, &metres(size));
        let mut changes = Vec::new();
        for (index, new) in self.resized(item, dimension, size + PROBE)? {
            for Coordinate { part, name: attr, from, to } in self.items[index].coordinates(&new) {
                let slope = (to - from) / PROBE;
                if slope.abs() > 1e-6 {
                    let written = self.node(part).attr(attr).unwrap_or_default();
                    changes.push(Change::Set(part, attr.into(), depending(written, from, slope, (&name, size))));
                }
            }
        }
        changes.push(declaration);
        self.change(&changes, None).map(|()| name)
    }

    /// Returns the changes for a line whose length is a parameter, if it has been turned or stretched.
    /// Adding constants, as other moves do, would leave the parameter acting in the old direction or on another length.
    pub(super) fn respanned(&self, item: usize, new: &Item) -> Option<Vec<Change>> {
        let old = self.items[item].as_segment().filter(|_| new.form == Form::Path)?;
        let span = new.as_segment().filter(|span| !span.vector().abs_diff_eq(old.vector(), WELDED))?;
        let is_stretched = (span.length() - old.length()).abs() > WELDED;
        let parameter = self.parameter_of_size(item, 0).filter(|_| !(is_stretched && self.rail(item).is_some()))?;
        let name = self.name_of(parameter);
        let along = span.vector().try_normalize()?;
        let mut changes = vec![Change::Set(parameter, "value".into(), metres(span.length()))];
        for (handle, side) in new.handles.iter().zip([-0.5, 0.5]) {
            for axis in 0..2 {
                let slope = side * along[axis];
                let at = handle.at[axis];
                let text =
                    if slope.abs() > 1e-6 { depending("", at, slope, (&name, span.length())) } else { metres(at) };
                changes.push(Change::Set((new.part.0, handle.node), handle.names[axis].into(), text));
            }
        }
        Some(changes)
    }
}
