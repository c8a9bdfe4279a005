//! Substitutes parameters, which are named values that attributes use in braces, as in `p_x="{4 + gate / 2}"`.

use super::{Attr, Document, Located, Node, Report, Source, Spec, attributes, limits, number};
use crate::geom::rounded;
use std::collections::BTreeSet;

attributes! {
    struct ParameterAttrs<'a> {
        name: Located<'a, &'a str> = Attr::text("name", "Letters, digits and _"),
        _value: () = Attr::text("value", "A number, a word, or a sum of earlier parameters in braces"),
    }
}

pub const PARAMETER: Spec = Spec::tag(
    "Parameter",
    "A value that any attribute can use in braces, alone or in a sum with + - * / and brackets. `--set NAME=VALUE` changes it",
    ParameterAttrs::ATTRS,
);

/// A parameter is a named value that a document declares.
struct Parameter {
    name: String,
    text: String,
    /// The number is `None` if the text is not a number.
    number: Option<f64>,
}

/// This table holds the declared parameters, and the indices of those that an attribute has used.
#[derive(Default)]
struct Parameters {
    values: Vec<Parameter>,
    used: BTreeSet<usize>,
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Replaces every expression in braces by its value. If no document declares a parameter, nothing is changed.
pub fn substitute(documents: &mut [Document], report: &mut Report) -> Option<()> {
    let mut parameters = Parameters::default();
    let errors = report.errors();
    let mut declared = Vec::new();
    for (index, document) in documents.iter().enumerate() {
        for node in document.nodes().filter(|node| node.is(PARAMETER.tag)) {
            declared.extend(parameters.declare(node, report).map(|()| (index, node.id)));
        }
    }
    for document in documents.iter_mut().filter(|_| !declared.is_empty()) {
        let mut changes = Vec::new();
        for node in document.nodes().filter(|node| !node.is(PARAMETER.tag)) {
            for name in
                node.raw_attrs().iter().filter(|it| document.text(it.value).contains('{')).map(|&it| document.name(it))
            {
                changes.extend(parameters.expand(node, name, report).map(|value| (node.id, name.to_owned(), value)));
            }
        }
        changes.into_iter().for_each(|(id, name, value)| document.replace(id, &name, &value));
    }
    for (number, &(index, id)) in declared.iter().enumerate().filter(|(number, _)| !parameters.used.contains(number)) {
        let name = &parameters.values[number].name;
        let place = documents[index].node(id).place();
        if report.errors() == errors {
            report
                .warning(place, format!("nothing uses the parameter {name:?}"))
                .hint(format!("write {{{name}}} in an attribute"));
        }
    }
    (report.errors() == errors).then_some(())
}

impl Parameters {
    fn declare(&mut self, node: Node, report: &mut Report) -> Option<()> {
        let Located { value: name, place, .. } = ParameterAttrs::from(PARAMETER.read(node, report)?).name;
        if !name.chars().all(is_word) || name.starts_with(|letter: char| letter.is_ascii_digit()) {
            report.error(place, format!("a parameter cannot be named {name:?}")).hint("use letters, digits and _");
            return None;
        } else if self.values.iter().any(|known| known.name == name) {
            report.error(place, format!("another parameter is already named {name:?}"));
            return None;
        }
        let text = self.expand(node, "value", report)?;
        let number =
            number::leading(&text, &node.document.source).ok().filter(|(_, rest)| rest.is_empty()).map(|it| it.0);
        self.values.push(Parameter { name: name.to_owned(), text, number });
        Some(())
    }

    fn expand(&mut self, node: Node, attribute: &str, report: &mut Report) -> Option<String> {
        let mut rest = node.attr(attribute)?;
        let mut expanded = String::new();
        while let Some((before, opened)) = rest.split_once('{') {
            let sum = opened.split_once('}').ok_or(ExpressionError::Invalid("this { is never closed".into()));
            let sum = sum.and_then(|(sum, after)| Ok((self.evaluate(sum, &node.document.source)?, after)));
            match sum.and_then(|it| {
                if expanded.len() < 10_000 { Ok(it) } else { Err(ExpressionError::Invalid("this is too long".into())) }
            }) {
                Ok((value, after)) => {
                    expanded = expanded + before + &value;
                    rest = after;
                }
                Err(ExpressionError::Invalid(message)) => {
                    report.error(node.place_of(attribute), message);
                    return None;
                }
                Err(ExpressionError::Unknown(name)) => {
                    let problem = report.error(node.place_of(attribute), format!("no parameter is named {name:?}"));
                    problem.choose_from(&name, self.values.iter().map(|known| known.name.as_str()));
                    return None;
                }
            }
        }
        Some(expanded + rest)
    }

    fn find(&mut self, name: &str) -> Result<&Parameter, ExpressionError> {
        let index = self
            .values
            .iter()
            .position(|known| known.name == name)
            .ok_or_else(|| ExpressionError::Unknown(name.into()))?;
        self.used.insert(index);
        Ok(&self.values[index])
    }

    fn evaluate(&mut self, text: &str, source: &Source) -> Result<String, ExpressionError> {
        if let Ok(parameter) = self.find(text.trim()) {
            return Ok(parameter.text.clone());
        }
        let mut sum = Expression { rest: text, parameters: self, source };
        match (sum.terms(0)?, sum.rest.trim()) {
            (value, "") if value.is_finite() => Ok(rounded(value, 1e9).to_string()),
            (_, "") => Err(ExpressionError::Invalid(format!("{{{text}}} divides by 0, or is too large"))),
            _ => Err(sum.unexpected()),
        }
    }
}

enum ExpressionError {
    Unknown(String),
    Invalid(String),
}

struct Expression<'a> {
    rest: &'a str,
    parameters: &'a mut Parameters,
    source: &'a Source,
}

impl Expression<'_> {
    fn take(&mut self, signs: &[char]) -> Option<char> {
        let sign = self.rest.trim_start().chars().next().filter(|sign| signs.contains(sign))?;
        self.rest = &self.rest.trim_start()[sign.len_utf8()..];
        Some(sign)
    }

    fn unexpected(&self) -> ExpressionError {
        ExpressionError::Invalid(match self.rest.trim() {
            "" => "this sum ends too soon".into(),
            rest => format!(
                "this sum cannot be read from {rest:?} on; it may hold numbers, parameters, + - * / and brackets"
            ),
        })
    }

    fn terms(&mut self, depth: usize) -> Result<f64, ExpressionError> {
        let mut total = self.factors(depth)?;
        while let Some(sign) = self.take(&['+', '-', '−']) {
            total += self.factors(depth)? * if sign == '+' { 1.0 } else { -1.0 };
        }
        Ok(total)
    }

    fn factors(&mut self, depth: usize) -> Result<f64, ExpressionError> {
        let mut product = self.value(depth)?;
        while let Some(sign) = self.take(&['*', '/']) {
            product = if sign == '*' { product * self.value(depth)? } else { product / self.value(depth)? };
        }
        Ok(product)
    }

    fn value(&mut self, depth: usize) -> Result<f64, ExpressionError> {
        match self.take(&['(', '+', '-', '−']) {
            Some(_) if depth > limits::NESTING => {
                return Err(ExpressionError::Invalid("this sum is nested too deeply".into()));
            }
            Some('(') => {
                return self
                    .terms(depth + 1)
                    .and_then(|it| self.take(&[')']).map(|_| it).ok_or_else(|| self.unexpected()));
            }
            Some(sign) => return Ok(self.value(depth + 1)? * if sign == '+' { 1.0 } else { -1.0 }),
            None => self.rest = self.rest.trim_start(),
        }
        if self.rest.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') {
            let name;
            (name, self.rest) =
                self.rest.split_at(self.rest.find(|letter| !is_word(letter)).unwrap_or(self.rest.len()));
            let Parameter { text, number, .. } = self.parameters.find(name)?;
            return number.ok_or_else(|| {
                ExpressionError::Invalid(format!("the parameter {name} must be a number here, not {text:?}"))
            });
        }
        let value;
        (value, self.rest) = number::leading(self.rest, self.source).map_err(|_| self.unexpected())?;
        Ok(value)
    }
}
