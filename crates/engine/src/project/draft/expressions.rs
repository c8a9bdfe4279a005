//! Writes numbers, and changes the sums in braces by which attributes use parameters.

use throng_core::geom::rounded;

pub(super) fn metres(value: f64) -> String {
    // Adding 0 turns a negative zero into a positive one.
    (rounded(value, 1e4) + 0.0).to_string()
}

/// Returns the text for a value that has changed.
/// An expression keeps its parameters, and its constant term is adjusted.
pub(super) fn shifted(written: &str, old: f64, new: f64) -> String {
    let Some(sum) = sum_in(written) else {
        return metres(new);
    };
    let last_term = [(" + ", 1.0), (" - ", -1.0)].into_iter().find_map(|(sign, factor)| {
        let (rest, number) = sum
            .rsplit_once(sign)
            .filter(|(rest, _)| rest.ends_with(|it: char| it.is_alphanumeric() || "_)".contains(it)))?;
        Some((rest, factor * number.parse().ok().filter(|it: &f64| it.is_finite())?))
    });
    let (rest, constant) = last_term.unwrap_or((sum, 0.0));
    match rounded(constant + new - old, 1e4) {
        0.0 => format!("{{{rest}}}"),
        shift => format!("{{{rest} {} {}}}", if shift < 0.0 { '-' } else { '+' }, shift.abs()),
    }
}

/// Returns what stands between the braces, if the whole text is one expression.
pub(super) fn sum_in(written: &str) -> Option<&str> {
    written.strip_prefix('{')?.strip_suffix('}').filter(|sum| !sum.contains('{'))
}

/// Returns the text for minus an expression. A plain number is left for [`shifted`] to replace.
pub(super) fn negated(written: &str) -> String {
    sum_in(written).map_or(written.to_owned(), |sum| format!("{{0 - ({sum})}}"))
}

/// Returns an expression with the `value` of `written`, which grows by `slope` for each unit that a parameter grows by.
pub(super) fn depending(written: &str, value: f64, slope: f64, (parameter, own_value): (&str, f64)) -> String {
    let size = rounded(slope.abs(), 1e6);
    let term = if size == 1.0 { parameter.to_owned() } else { format!("{size} * {parameter}") };
    let sign = if slope < 0.0 { '-' } else { '+' };
    match sum_in(written) {
        Some(sum) => shifted(&format!("{{{sum} {sign} {term}}}"), value + slope * own_value, value),
        None => format!("{{{} {sign} {term}}}", metres(value - slope * own_value)),
    }
}

pub(super) fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Returns a text with one parameter renamed in all its braces.
pub(super) fn renamed(written: &str, old: &str, new: &str) -> String {
    let mut is_inside = false;
    let rename = |piece: &str| {
        let word = piece.trim_end_matches(|letter| !is_word(letter));
        let text = [if is_inside && word == old { new } else { word }, &piece[word.len()..]].concat();
        is_inside = piece.ends_with('{') || (is_inside && !piece.ends_with('}'));
        text
    };
    written.split_inclusive(|letter| !is_word(letter)).map(rename).collect()
}

pub(super) fn uses(written: &str, parameter: &str) -> bool {
    written.contains('{') && renamed(written, parameter, "") != written
}
