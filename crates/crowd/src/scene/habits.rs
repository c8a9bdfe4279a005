//! This module reads what a profile says of how its people choose their way, and the signs that guide them.

use super::listed_names;
use crate::behavior::{LAYER, Loader};
use crate::nav::Spot;
use crate::site::{Assistance, Attitude, Habits, Means, Sign};
use glam::DVec2;
use throng_core::input::{Attr, Located, Node, Report, Spec, attributes};

attributes! {
    /// These attributes say how the people of a profile choose their way, and whom they assist.
    pub struct HabitAttrs<'a> {
        stairs: Option<Attitude> =
            Attr::choice("stairs", Attitude::NAMES, "How gladly they take stairs; without it, they accept them").optional(),
        escalators: Option<Attitude> = Attr::choice("escalators", Attitude::NAMES, "The same for escalators").optional(),
        lifts: Option<Attitude> = Attr::choice("lifts", Attitude::NAMES, "The same for lifts").optional(),
        known_exits: Option<Located<'a, &'a str>> =
            Attr::text("known_exits", "The only exits that they know at the start, with commas between; without it, all").optional(),
        entrance: Option<Located<'a, &'a str>> = Attr::text("entrance", "The exit that they came in by, and prefer").optional(),
        herding: Option<f64> =
            Attr::number("herding", "", "How much they are swayed by the exits that others take; without it, 0").optional().within(0.0, 1.0),
        assists: Option<Located<'a, &'a str>> = Attr::text("assists", "A population, of which each fetches one person").optional(),
        assist_time: f64 = Attr::number("assist_time", "s", "How long an assistant takes to get that person ready").or("10").at_least(0.0),
        evacuation_chair: bool = Attr::flag("evacuation_chair", "Whether an assistant can take that person on stairs").or("0"),
    }

    struct SignAttrs<'a> {
        exit: Located<'a, &'a str> = Attr::text("exit", "The Exit that it points to"),
        x: f64 = Attr::number("x", "m", "Where it hangs"),
        y: f64 = Attr::number("y", "m", "Where it hangs"),
        layer: Located<'a, &'a str> = LAYER,
        range: f64 = Attr::number("range", "m", "How far away it can be read in clear air").or("15").within(0.1, 100.0),
        share: f64 = Attr::number("share", "", "The share of those who see it who follow it").or("1").within(0.0, 1.0),
    }
}

pub(crate) const SIGN: Spec = Spec::tag("Sign", "Those who see it learn of an exit, and prefer it", SignAttrs::ATTRS);

/// Returns the index of the exit that has this name, or reports that there is none.
fn exit_named(root: Node, name: Located<&str>, report: &mut Report) -> Option<u32> {
    let known = root.all("Exit").map(|exit| exit.attr("name").unwrap_or_default());
    let found = known.clone().position(|known| known == name.value);
    if found.is_none() {
        report.error(name.place, format!("no exit is named {:?}", name.value)).choose_from(name.value, known);
    }
    found.map(|index| index as u32)
}

/// Returns the indices of the profiles of a population, or reports that there is none.
fn profiles_of(root: Node, name: Located<&str>, report: &mut Report) -> Vec<u32> {
    let known =
        root.all("AgentProfile").map(|profile| profile.attr("population").or(profile.attr("name")).unwrap_or_default());
    let found: Vec<u32> =
        (0..).zip(known.clone()).filter(|&(_, known)| known == name.value).map(|(index, _)| index).collect();
    if found.is_empty() {
        report.error(name.place, format!("nobody is of a population {:?}", name.value)).choose_from(name.value, known);
    }
    found
}

/// Changes the habits that a profile has inherited to those that it gives.
pub(super) fn read(habits: &mut Habits, attrs: HabitAttrs, wheelchair: Option<bool>, root: Node, report: &mut Report) {
    let mobility = &mut habits.mobility;
    mobility.has_wheels = wheelchair.unwrap_or(mobility.has_wheels);
    let on_wheels = mobility.has_wheels.then_some(Attitude::Never);
    let attitudes = [on_wheels.or(attrs.stairs), on_wheels.or(attrs.escalators), attrs.lifts];
    for (means, attitude) in [Means::Stairs, Means::Escalator, Means::Lift].into_iter().zip(attitudes) {
        if let Some(attitude) = attitude {
            mobility.set(means, attitude);
        }
    }
    if let Some(list) = attrs.known_exits {
        habits.known_exits = Some(listed_names(list).filter_map(|name| exit_named(root, name, report)).collect());
    }
    habits.entrance = attrs.entrance.and_then(|name| exit_named(root, name, report)).or(habits.entrance);
    habits.herding = attrs.herding.unwrap_or(habits.herding);
    match attrs.assists {
        Some(name) => {
            let profiles = profiles_of(root, name, report);
            habits.assistance =
                Some(Assistance { profiles, seconds: attrs.assist_time, has_chair: attrs.evacuation_chair });
        }
        None if ["assist_time", "evacuation_chair"].iter().any(|name| attrs.node.attr(name).is_some()) => {
            report
                .error(attrs.place(), "assist_time and evacuation_chair need assists")
                .hint("name the population that these people fetch");
        }
        None => {}
    }
}

pub(crate) fn read_signs(root: Node, loader: &mut Loader) -> Vec<Sign> {
    let sign = |node| {
        let attrs = SignAttrs::from(SIGN.read(node, &mut loader.report)?);
        let spot = Spot { point: DVec2::new(attrs.x, attrs.y), layer: loader.layer(attrs.layer) };
        // A sign may hang on the layer's edge.
        let mut around =
            [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter().map(|side| spot.point + 0.1 * side);
        if !around.any(|point| loader.layers.holds(point, spot.layer)) {
            loader.report.warning(node.place(), "this sign lies outside its layer, where nobody sees it");
        }
        Some(Sign {
            spot,
            exit: exit_named(root, attrs.exit, &mut loader.report)?,
            range: attrs.range,
            share: attrs.share,
            stream: loader.set_stream_scope(&["signs"]).stream(),
        })
    };
    root.all(SIGN.tag).filter_map(sign).collect()
}
