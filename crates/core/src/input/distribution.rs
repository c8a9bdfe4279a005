//! Reads probability distributions, which a file gives as a group of attributes with a common prefix.

use super::{Attr, Attrs, Kind, Law, Node, Presence, Report, Table, number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distribution {
    pub law: Law,
    /// A seed other than 0 fixes the draws, whatever the run's seed.
    pub seed: u64,
}

impl Distribution {
    pub fn constant(value: f64) -> Self {
        Self { law: Law::Constant(value), seed: 0 }
    }
}

impl Default for Distribution {
    fn default() -> Self {
        Self::constant(0.0)
    }
}

const SCALAR_PARTS: &[&str] =
    &["dist", "value", "min", "max", "mean", "stddev", "median", "sigma", "shift", "mode", "points", "seed"];
/// A truncated law must keep at least this share of its distribution, or its range is taken for a mistake.
const LEAST_KEPT: f64 = 0.005;
const POINT_PARTS: &[&str] = &["dist", "x_value", "y_value", "min_x", "max_x", "min_y", "max_y", "seed"];

impl Attr {
    /// Returns the suffixes that follow the prefix in the names of a distribution's attributes.
    pub(super) fn parts(&self) -> &'static [&'static str] {
        match self.kind {
            Kind::Distribution => SCALAR_PARTS,
            Kind::Scatter => POINT_PARTS,
            _ => &[],
        }
    }

    /// Returns the suffixes of the parameters that `law` needs, or `None` if there is no such law.
    pub fn parts_under(&self, law: &str) -> Option<&'static [&'static str]> {
        Some(match (law.to_ascii_lowercase().as_str(), matches!(self.kind, Kind::Scatter)) {
            ("c" | "const" | "constant", false) => &["value"],
            ("u" | "uniform", false) => &["min", "max"],
            ("n" | "normal", false) => &["mean", "stddev"],
            ("lognormal" | "log-normal" | "log_normal", false) => &["median", "sigma"],
            ("t" | "triangular", false) => &["min", "mode", "max"],
            ("truncated", false) => &["mean", "stddev", "min", "max"],
            ("table", false) => &["points"],
            ("c" | "const" | "constant", true) => &["x_value", "y_value"],
            ("u" | "uniform", true) => &["min_x", "max_x", "min_y", "max_y"],
            _ => return None,
        })
    }
}

/// Reads the distributions of x and y, or a scalar's distribution twice.
/// Returns `None` if the distribution is absent, or after reporting that it is wrong.
pub(super) fn read(node: Node, attr: &Attr, report: &mut Report) -> Option<[Distribution; 2]> {
    let name = |part: &str| format!("{}{part}", attr.name);
    let is_point = matches!(attr.kind, Kind::Scatter);
    let laws: &[&str] =
        if is_point { &["c", "u"] } else { &["c", "u", "n", "lognormal", "triangular", "truncated", "table"] };
    let Some(law) = node.attr(&name("dist")) else {
        let given = attr.parts().iter().find(|part| node.attr(&name(part)).is_some());
        let hint = format!(
            "add {}=\"c\" for a constant, \"u\" for a uniform range{}",
            name("dist"),
            if is_point { "" } else { " or \"n\" for a normal distribution" }
        );
        if attr.presence == Presence::Required {
            report.error(node.place(), format!("<{}> needs the attribute {}", node.tag(), name("dist"))).hint(hint);
        } else if let Some(part) = given {
            report
                .warning(node.place_of(&name(part)), format!("{} has no effect without {}", name(part), name("dist")))
                .hint(hint);
        }
        return None;
    };
    let law = law.to_ascii_lowercase();
    let Some(parts) = attr.parts_under(&law) else {
        report
            .error(node.place_of(&name("dist")), format!("there is no distribution {law:?} here"))
            .choose_from("", laws.iter().copied());
        return None;
    };
    let mut values = Vec::new();
    let mut table = None;
    for part in parts {
        if *part == "points" && node.attr(&name(part)).is_some() {
            table = read_table(node, &name(part), attr, report);
        } else if node.attr(&name(part)).is_some() {
            let bounds = match *part {
                "stddev" => Attr { help: "The standard deviation", ..attr.at_least(0.0) },
                "sigma" => Attr::number("", "", "The standard deviation of the logarithm").within(0.0, 10.0),
                "median" => Attr { help: "The median", ..attr.at_least(1e-9) },
                _ => *attr,
            };
            values.extend(Attrs::check_number(node, &name(part), &bounds, report));
        } else if attr.presence == Presence::Optional {
            report
                .warning(node.place_of(&name("dist")), format!("{} has no effect without {}", name("dist"), name(part)))
                .hint(format!("add {}", name(part)));
        } else {
            let needed: Vec<String> = parts.iter().map(|part| name(part)).collect();
            let hint = format!("{}={law:?} takes {}", name("dist"), needed.join(" and "));
            report.error(node.place(), format!("<{}> needs the attribute {}", node.tag(), name(part))).hint(hint);
        }
    }
    let any_whole = Attr::whole("", "").within(f64::from(i32::MIN), f64::from(u32::MAX));
    let seed = node.attr(&name("seed")).and_then(|_| Attrs::check_number(node, &name("seed"), &any_whole, report));
    let uniform = |a: f64, b: f64| Law::Uniform { min: a.min(b), max: a.max(b) };
    let mut optional = |part: &str| Attrs::check_number(node, &name(part), attr, report);
    let is_cut = matches!(parts[0], "mean" | "median") && parts.len() == 2;
    let [low, high] = ["min", "max"].map(|part| is_cut.then(|| optional(part)).flatten());
    let range = [low.unwrap_or(attr.min), high.unwrap_or(attr.max)];
    let laws = match (parts[0], &values[..]) {
        _ if table.is_some() => [Law::Table(table?); 2],
        _ if values.len() < parts.len() => return None,
        ("value", &[value]) => [Law::Constant(value); 2],
        ("min", &[min, max]) => [uniform(min, max); 2],
        ("min", &[min, mode, max]) if (min..=max).contains(&mode) => [Law::Triangular { min, mode, max }; 2],
        ("min", _) => {
            report.error(
                node.place_of(&name("mode")),
                format!("{} must lie between {} and {}", name("mode"), name("min"), name("max")),
            );
            return None;
        }
        ("mean", &[mean, stddev]) if low.or(high).is_none() => [Law::Normal { mean, stddev }; 2],
        ("mean", &[mean, stddev]) => [Law::Truncated { mean, stddev, range }; 2],
        ("mean", &[mean, stddev, min, max]) => [Law::Truncated { mean, stddev, range: [min, max] }; 2],
        ("median", &[median, sigma]) => {
            [Law::LogNormal { median, sigma, shift: optional("shift").unwrap_or(0.0), range }; 2]
        }
        ("x_value", &[x, y]) => [Law::Constant(x), Law::Constant(y)],
        ("min_x", &[min_x, max_x, min_y, max_y]) => [uniform(min_x, max_x), uniform(min_y, max_y)],
        _ => return None,
    };
    if laws[0].kept_share() < LEAST_KEPT {
        let message = format!("{} and {} leave next to nothing of this distribution", name("min"), name("max"));
        report.error(node.place_of(&name("dist")), message).hint("widen the range, or move the distribution into it");
        return None;
    }
    Some(laws.map(|law| Distribution { law, seed: seed.unwrap_or(0.0) as i64 as u64 }))
}

/// Reads pairs such as `0:0 30:0.5 120:1`. Spaces, semicolons or commas with a space may stand between them.
fn read_table(node: Node, name: &str, attr: &Attr, report: &mut Report) -> Option<Table> {
    let whole =
        |text: &str| number::leading(text, &node.document.source).ok().filter(|it| it.1.is_empty()).map(|it| it.0);
    let text = node.attr(name)?.replace(", ", " ");
    let text = if text.contains(char::is_whitespace) || text.contains(';') { text } else { text.replace(',', " ") };
    let pair = |word: &str| {
        let pair = word.split_once(':').and_then(|(value, share)| Some([whole(value)?, whole(share)?]));
        match pair {
            Some([value, _]) if !(attr.min..=attr.max).contains(&value) => {
                Err(format!("has the value {value}, which is out of range"))
            }
            Some(pair) => Ok(pair),
            None => Err(format!("has {word:?}, which is not a pair of numbers")),
        }
    };
    let words = text.split(|letter: char| letter.is_whitespace() || letter == ';').filter(|word| !word.is_empty());
    let table = words.map(pair).collect::<Result<Vec<_>, _>>().and_then(|pairs| Table::new(&pairs));
    let hint = "give each value with the share at or below it, as in 0:0 30:0.5 120:1";
    table.map_err(|why| _ = report.error(node.place_of(name), format!("{name} {why}")).hint(hint)).ok()
}
