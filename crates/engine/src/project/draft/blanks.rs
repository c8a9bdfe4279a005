//! Gives a new element, or a newly chosen type or distribution, the values that it needs to be valid.

use super::expressions::metres;
use super::{Change, Draft, EditError, Part};
use crate::project::Registry;
use glam::DVec2;
use throng_core::geom::Bounds;
use throng_core::input::{Attr, Kind, Presence, Spec, element};

/// These elements need these children, each with a tag and a type.
const NEEDED: &[(&str, &[(&str, &str)])] = &[
    ("Transition", &[("Condition", "goal_reached")]),
    ("AgentGroup", &[("ProfileSelector", "const"), ("StateSelector", "const"), ("Generator", "fill")]),
    ("AgentProfile", &[("Common", "")]),
];

/// Returns the values of a distribution's parts that lie round a typical value.
fn parts_round(attr: &Attr, law: &str, typical: f64) -> Vec<(String, String)> {
    let share = |part: &str| match part {
        "min" => 0.5,
        "max" => 1.5,
        "stddev" => 0.2,
        _ if part.starts_with("max_") => 2.0,
        _ => 1.0,
    };
    let value = |part: &str| match part {
        "sigma" => "0.5".into(),
        "points" => format!("{}:0 {}:1", metres(0.5 * typical), metres(1.5 * typical)),
        _ => metres((share(part) * typical).clamp(attr.min.min(attr.max), attr.max)),
    };
    attr.parts_under(law).unwrap_or_default().iter().map(|part| (format!("{}{part}", attr.name), value(part))).collect()
}

fn typical(attr: &Attr) -> f64 {
    if attr.unit == "s" { 30.0 } else { 1.0 }
}

impl Draft {
    /// Returns values for the attributes that an element of this kind requires. Its place is in the middle of the scene.
    fn required(&self, spec: &Spec, parent: Part) -> Vec<(String, String)> {
        let middle = self.bounds().map_or(DVec2::ZERO, Bounds::centre).round();
        let is_option = self.node(parent).is("Target");
        let mut values = Vec::new();
        Attr::each(spec.attrs, &mut |attr| {
            let is_of_box =
                spec.children.contains(&"Vertex") && ["min_", "max_"].iter().any(|side| attr.name.starts_with(side));
            if attr.presence != Presence::Required && !is_of_box && (spec.tag, attr.name) != ("Transition", "to") {
                return;
            }
            let axis = [("x", 0), ("y", 1)].into_iter().find(|(name, _)| attr.name.rsplit('_').next() == Some(name));
            let choices = self.choices_in(spec.tag, attr.name).filter(|_| spec.tag != "State" || is_option);
            let value = match (attr.kind, axis) {
                _ if let Some(choices) = choices => choices.names.into_iter().next().unwrap_or_default(),
                (Kind::Distribution | Kind::Scatter, _) => {
                    values.extend([(format!("{}dist", attr.name), "c".into())].into_iter().chain(parts_round(
                        attr,
                        "c",
                        typical(attr),
                    )));
                    return;
                }
                (Kind::Whole, _) if attr.name == "id" => {
                    let ids = self.resolved(parent).all(spec.tag).filter_map(|other| other.number("id"));
                    (ids.fold(-1.0, f64::max) + 1.0).to_string()
                }
                (Kind::Number, Some((_, axis))) => metres(
                    middle[axis]
                        + if attr.name.starts_with("max_") || attr.name.starts_with("to_") { 2.0 } else { 0.0 },
                ),
                (Kind::Number | Kind::Whole | Kind::Mask, _) => metres(1f64.clamp(attr.min.min(attr.max), attr.max)),
                (Kind::Choice(choices), _) => choices[0].into(),
                (Kind::Flag, _) => "1".into(),
                _ if spec.tag == "Parameter" && attr.name == "value" => "1".into(),
                _ if spec.tag == "Parameter" => self.free_name((1..).map(|number| format!("p{number}"))),
                (Kind::Text, _) => self.numbered_name(&spec.tag.to_lowercase()),
                _ => return,
            };
            values.push((attr.name.to_owned(), value));
        });
        values
    }

    fn blank(&self, registry: &Registry, (tag, kind): (&str, &str), parent: Part) -> String {
        let spec = registry.specs().find(|spec| spec.tag == tag && (kind.is_empty() || spec.name == kind));
        let typed = (!kind.is_empty()).then(|| ("type".to_owned(), kind.to_owned()));
        let attrs: Vec<_> =
            typed.into_iter().chain(spec.into_iter().flat_map(|spec| self.required(spec, parent))).collect();
        let needed = NEEDED.iter().filter(|(own, _)| *own == tag).flat_map(|(_, children)| *children);
        let children: Vec<String> = needed.map(|&child| self.blank(registry, child, parent)).collect();
        element(tag, &attrs.iter().map(|(name, value)| (name.as_str(), value)).collect::<Vec<_>>(), &children)
    }

    /// Adds an element with this tag and type, which may be empty, and selects it.
    pub fn add_blank(&mut self, registry: &Registry, parent: Part, (tag, kind): (&str, &str)) -> Result<(), EditError> {
        self.change(&[Change::Append(parent, self.blank(registry, (tag, kind), parent))], Some(tag))
    }

    /// Changes an element's type. It loses the attributes that only its old type has, and gets those that the new one needs.
    pub fn set_type(&mut self, part: Part, old: Option<&Spec>, new: &Spec) -> Result<(), EditError> {
        let node = self.node(part);
        let has = |spec: &Spec, name: &str| Attr::find(spec.attrs, &|attr| attr.covers(name)).is_some();
        let stale = node.attrs().filter(|(name, _)| old.is_some_and(|old| has(old, name)) && !has(new, name));
        let mut changes: Vec<Change> = stale.map(|(name, _)| Change::Unset(part, name.into())).collect();
        let lacking = self.required(new, part).into_iter().filter(|(name, _)| node.attr(name).is_none());
        changes.extend(
            [("type".to_owned(), new.name.to_owned())]
                .into_iter()
                .chain(lacking)
                .map(|(name, value)| Change::Set(part, name, value)),
        );
        self.change(&changes, None)
    }

    /// Changes the law of a distribution, and keeps its typical value. An empty law removes the distribution.
    pub fn set_law(&mut self, part: Part, attr: &Attr, law: &str) -> Result<(), EditError> {
        let node = self.resolved(part);
        let own = |name: &str| node.number(&format!("{}{name}", attr.name));
        let middle = || Some(own("min")?.midpoint(own("max")?));
        let typical =
            ["value", "mean", "median", "mode"].into_iter().find_map(own).or_else(middle).unwrap_or(typical(attr));
        let mut values = parts_round(attr, law, typical);
        values.splice(..0, (!law.is_empty()).then(|| (format!("{}dist", attr.name), law.to_owned())));
        let stale = node.attrs().filter(|(name, _)| attr.covers(name) && values.iter().all(|(own, _)| own != name));
        let mut changes: Vec<Change> = stale.map(|(name, _)| Change::Unset(part, name.into())).collect();
        changes.extend(values.into_iter().map(|(name, value)| Change::Set(part, name, value)));
        self.change(&changes, None)
    }
}
