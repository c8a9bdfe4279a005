//! An agent profile holds the distributions from which each agent's parameters are drawn.

use super::check_children;
use super::habits::{self, HabitAttrs};
use crate::agents::{AgentParams, COMMON, Property};
use crate::behavior::{Loader, VelModifier};
use crate::site::Habits;
use std::sync::Arc;
use throng_core::input::{Attr, Attrs, Distribution, Kind, Law, Located, Node, Severity, Spec, attributes};
use throng_core::sim::{Fingerprint, Random, Stream};
use throng_core::spatial::MAX_RANGE;

attributes! {
    struct ProfileAttrs<'a> {
        name: Located<'a, &'a str> = Attr::text("name", "What groups call it"),
        inherits: Option<Located<'a, &'a str>> = Attr::text("inherits", "An earlier profile to start from").optional(),
        population: Option<&'a str> =
            Attr::text("population", "What results call these people; without it, the profile's name").optional(),
        stairs_up: Option<f64> = Attr::number(
            "stairs_up",
            "",
            "Their speed up the slope of stairs, as a share of that on the level; without it, Fruin's",
        )
        .optional()
        .within(0.01, 10.0),
        stairs_down: Option<f64> = Attr::number("stairs_down", "", "The same for descending").optional().within(0.01, 10.0),
        habits: HabitAttrs<'a>,
        wheelchair: Option<bool> =
            Attr::flag("wheelchair", "Whether they use one, and so take no stairs, escalator or ramp steeper than 1 in 8").optional(),
    }
}

pub(crate) const PROFILE: Spec =
    Spec::tag("AgentProfile", "A kind of agent. It may also hold the tag of each model", ProfileAttrs::ATTRS)
        .holding(&["Common", "VelModifier"]);

attributes! {
    struct PropertyAttrs<'a> {
        name: Located<'a, &'a str> = Attr::text("name", "The attribute"),
        distribution: Distribution = Attr::distribution("", "", "Its distribution"),
    }
}

pub(crate) const PROPERTY: Spec =
    Spec::tag("Property", "Draws one attribute of the enclosing tag afresh for each agent", PropertyAttrs::ATTRS);

#[derive(Clone)]
pub(crate) struct Profile {
    pub name: String,
    pub population: String,
    /// These are the speeds up and down the slope of stairs, as shares of the speed on the level.
    pub stair_shares: [Option<f64>; 2],
    pub habits: Habits,
    pub modifiers: Vec<Arc<dyn VelModifier>>,
    /// The base holds the constant properties.
    base: AgentParams,
    /// These properties are drawn afresh for each agent.
    drawn: Vec<(Property, Random)>,
    /// These properties still have throng's own default, where Menge has another.
    own: Vec<Property>,
    least_neighbours: u32,
}

impl Profile {
    pub fn draw(&self, id: u32) -> AgentParams {
        let mut params = self.base;
        for (property, random) in &self.drawn {
            property.set(&mut params, random.sample(id, 0));
        }
        if params.max_neighbors > 0 {
            params.max_neighbors = params.max_neighbors.max(self.least_neighbours);
        }
        params
    }

    fn assign(&mut self, property: Property, distribution: Distribution, loader: &mut Loader) {
        self.drawn.retain(|(other, _)| other.attr.name != property.attr.name);
        self.own.retain(|other| other.attr.name != property.attr.name);
        // Each agent has its own draws, so one stream serves a property in every profile.
        let name = property.attr.name.bytes().fold(Fingerprint::default(), |digest, byte| digest.with(byte.into()));
        let mut random = Random::new(distribution, Stream::new(loader.seed, name.0), 0);
        match (&mut random.law, property.attr.kind) {
            (&mut Law::Constant(value), _) => return property.set(&mut self.base, value),
            // Whole numbers are rounded, so this makes both ends as likely as the rest.
            (Law::Uniform { min, max }, Kind::Whole) => (*min, *max) = (*min - 0.499_999, *max + 0.499_999),
            _ => {}
        }
        self.drawn.push((property, random));
    }

    /// Reads the values of `Common` or of the model's tag, which share one set of names.
    fn read_values(&mut self, node: Node, loader: &mut Loader) {
        let per_agent = loader.per_agent;
        let report = &mut loader.report;
        node.check_children(Severity::Warning, &["Property"], report);
        node.check_names(&[COMMON, per_agent, &[const { Attr::ignored("orient_weight") }]], false, report);
        for declared in [COMMON, per_agent] {
            let Some(attrs) = Attrs::check(node, declared, &mut loader.report) else { continue };
            for property in
                Property::all(per_agent).filter(|property| declared.iter().any(|attr| attr.name == property.attr.name))
            {
                let name = property.attr.name;
                if attrs.has(name) {
                    let value = if matches!(property.attr.kind, Kind::Flag) {
                        attrs.flag(name).into()
                    } else {
                        attrs.number(name)
                    };
                    self.assign(property, Distribution::constant(value), loader);
                }
            }
        }
        for child in node.all("Property") {
            self.read_property(child, loader);
        }
    }

    fn read_property(&mut self, node: Node, loader: &mut Loader) -> Option<()> {
        let attrs = PropertyAttrs::from(PROPERTY.read(node, &mut loader.report)?);
        let name = attrs.name.value;
        let Some(property) = loader.property(name) else {
            let known = Property::all(loader.per_agent).map(|property| property.attr.name);
            loader
                .report
                .warning(attrs.name.place, format!("there is no property {name:?}, so it is ignored"))
                .choose_from(name, known);
            return None;
        };
        let distribution = attrs.distribution;
        let parts: &[&str] = match distribution.law {
            Law::Constant(_) => &["value"],
            Law::Uniform { .. } | Law::Triangular { .. } => &["min", "max"],
            Law::Normal { .. } | Law::Truncated { .. } => &["mean"],
            Law::LogNormal { .. } => &["median"],
            Law::Table(_) => &[],
        };
        parts
            .iter()
            .try_for_each(|part| Attrs::check_number(node, part, property.attr, &mut loader.report).map(drop))?;
        let can_be_zero = match distribution.law {
            Law::Constant(_) | Law::LogNormal { .. } => false,
            Law::Table(table) => table.quantile(0.0) <= 0.0,
            Law::Truncated { mean, stddev, range: [min, _] } => min <= 0.0 && mean < 3.0 * stddev,
            Law::Uniform { min, max } | Law::Triangular { min, max, .. } => min <= 0.0 && max > 0.0,
            Law::Normal { mean, stddev } => mean > 0.0 && mean < 3.0 * stddev,
        };
        if can_be_zero && property.attr.name == "pref_speed" {
            let problem = loader.report.warning(node.place(), "this gives some agents a speed of 0, or next to it");
            problem.hint("they will hardly move; narrow the distribution, or give a uniform one with a min above 0");
        }
        self.assign(property, distribution, loader);
        Some(())
    }

    fn check_sense(&self, node: Node, loader: &mut Loader) {
        let AgentParams { radius, neighbor_dist, max_neighbors, pref_speed, max_speed, .. } = self.draw(0);
        let place = |name| node.first("Common").map_or(node.place(), |common| common.place_of(name));
        if max_neighbors > 0 && neighbor_dist > 0.0 && 2.0 * radius > neighbor_dist {
            let message = format!(
                "with a radius of {radius} m, bodies touch before they come within neighbor_dist ({neighbor_dist} m)"
            );
            loader.report.warning(place("r"), message).hint("lengths are in metres: a person's radius is about 0.2");
        }
        if pref_speed > max_speed && max_speed > 0.0 && self.draw(1).pref_speed == pref_speed {
            let message = format!("they will move at their max_speed of {max_speed} m/s, not at {pref_speed} m/s");
            loader.report.warning(place("pref_speed"), message).hint("raise max_speed as well");
        }
        if neighbor_dist > MAX_RANGE {
            loader
                .report
                .warning(place("neighbor_dist"), format!("agents are sensed only up to the limit of {MAX_RANGE} m"));
        }
    }
}

/// These are the values that the running model asks of every profile.
#[derive(Default)]
pub(crate) struct ModelDefaults {
    pub least_neighbours: u32,
    pub properties: &'static [(&'static str, Law)],
}

pub(crate) fn read_all(root: Node, model: Option<&Spec>, running: ModelDefaults, loader: &mut Loader) -> Vec<Profile> {
    let mut defaults = Profile {
        name: String::new(),
        population: String::new(),
        stair_shares: [None; 2],
        habits: Habits::default(),
        modifiers: Vec::new(),
        base: AgentParams::default(),
        drawn: Vec::new(),
        own: Vec::new(),
        least_neighbours: running.least_neighbours,
    };
    Property::all(loader.per_agent)
        .for_each(|property| property.set(&mut defaults.base, property.attr.default_number()));
    for (property, value) in model
        .iter()
        .flat_map(|model| model.own_defaults)
        .filter_map(|(name, value)| loader.property(name).zip(value.parse().ok()))
    {
        property.set(&mut defaults.base, value);
        defaults.own.push(property);
    }
    for &(name, law) in running.properties {
        defaults.assign(Property::common(name), Distribution { law, seed: 0 }, loader);
    }
    let mut profiles: Vec<Profile> = Vec::new();
    for node in root.all(PROFILE.tag) {
        node.check_names(&[PROFILE.attrs], false, &mut loader.report);
        check_children(node, PROFILE.children, loader);
        let Some(attrs) = Attrs::check(node, ProfileAttrs::ATTRS, &mut loader.report).map(ProfileAttrs::from) else {
            loader.profiles.is_incomplete = true;
            continue;
        };
        let parent = attrs.inherits.map(|Located { value: parent, place, .. }| {
            if parent == attrs.name.value {
                let problem = loader.report.error(place, format!("profile \"{parent}\" inherits from itself"));
                problem.hint("name an earlier profile, or remove `inherits`");
                return None;
            }
            loader.profiles.find(parent, place, &mut loader.report)
        });
        let mut profile = parent.flatten().map_or(&defaults, |parent| &profiles[parent as usize]).clone();
        for child in node.children() {
            if child.is("VelModifier") {
                profile.modifiers.extend(
                    loader
                        .set_stream_scope(&["profile", attrs.name.value])
                        .read::<dyn VelModifier>(child)
                        .map(Arc::from),
                );
            } else if model.is_some_and(|model| child.is("Common") || child.is(model.tag)) {
                let takes_menges = !child.is("Common") && loader.takes_menge_defaults(child);
                for property in profile.own.extract_if(.., |_| takes_menges) {
                    property.set(&mut profile.base, property.attr.default_number());
                }
                profile.read_values(child, loader);
            }
        }
        profile.check_sense(node, loader);
        if let Some(number) = loader.profiles.declare(attrs.name.value, attrs.name.place, &mut loader.report) {
            profile.name = attrs.name.value.to_owned();
            profile.population = attrs.population.unwrap_or(attrs.name.value).to_owned();
            let [up, down] = profile.stair_shares;
            profile.stair_shares = [attrs.stairs_up.or(up), attrs.stairs_down.or(down)];
            habits::read(&mut profile.habits, attrs.habits, attrs.wheelchair, root, &mut loader.report);
            profile.base.profile = number;
            profiles.push(profile);
        }
    }
    profiles
}
