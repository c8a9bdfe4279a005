//! This module reads lifts, and builds their shafts.

use super::detectors::{EndsAttrs, read_ends};
use super::listed_names;
use crate::behavior::Loader;
use crate::nav::Outline;
use crate::site::{Drive, Landing, Lift};
use glam::DVec2;
use throng_core::geom::polygon;
use throng_core::input::{Attr, Located, Names, Node, Spec, attributes};

/// The floor of a shaft reaches this many metres out of its door, so that it joins a layer whose edge the door lies by.
const SILL: f64 = 0.1;

attributes! {
    struct LiftAttrs<'a> {
        name: Located<'a, &'a str> = Attr::text("name", "What results call it"),
        ends: EndsAttrs<'a>,
        layers: Option<Located<'a, &'a str>> =
            Attr::text("layers", "The layers that it serves, with commas between; without it, every storey").optional(),
        depth: f64 = Attr::number("depth", "m", "Of the car, to the left of the door's line").or("1.5").within(0.5, 20.0),
        width: Option<Located<'a, f64>> =
            Attr::number("width", "m", "Of the car; without it, that of the door").optional().within(0.5, 20.0),
        capacity: Option<u32> =
            Attr::whole("capacity", "The most persons that it takes, if its floor has room for them").optional().at_least(1.0),
        speed: f64 = Attr::number("speed", "m/s", "Its top speed").or("1.6").within(0.01, 30.0),
        acceleration: f64 = Attr::number("acceleration", "m/s²", "Its greatest acceleration").or("1").within(0.01, 100.0),
        jerk: f64 = Attr::number("jerk", "m/s³", "How fast that changes").or("1").within(0.01, 1e4),
        open_time: f64 = Attr::number("open_time", "s", "How long its doors take to open").or("2").within(0.0, 600.0),
        close_time: f64 = Attr::number("close_time", "s", "How long they take to close").or("3").within(0.0, 600.0),
        transfer_time: f64 =
            Attr::number("transfer_time", "s", "How long one person takes to board or alight").or("1.2").within(0.1, 600.0),
        home: Option<Located<'a, &'a str>> =
            Attr::text("home", "The layer at which it starts, and to which it evacuates; without it, the ground or its lowest").optional(),
        bank: Option<Located<'a, &'a str>> = Attr::text("bank", "Lifts with the same bank share their calls and queues").optional(),
        evacuate_at: Option<f64> =
            Attr::number("evacuate_at", "s", "From then on it only shuttles people to its home, from the top down").optional().at_least(0.0),
        priority: Option<Located<'a, &'a str>> = Attr::text("priority", "The layers that it evacuates first, in order").optional(),
        fail_at: Option<f64> = Attr::number("fail_at", "s", "When it stops for good, wherever it is").optional().at_least(0.0),
    }
}

pub(crate) const LIFT: Spec = Spec::tag(
    "Lift",
    "A lift under collective control. The line is its door, and opens the wall or the layer's edge that it lies on",
    LiftAttrs::ATTRS,
);

/// Adds the walls of the shafts, each with its element, to the fixed outlines.
pub(crate) fn read_all<'a>(
    root: Node<'a>,
    (fixed, nodes): (&mut Vec<Outline>, &mut Vec<Node<'a>>),
    loader: &mut Loader,
) -> Vec<Lift> {
    let mut lifts: Vec<Lift> = Vec::new();
    let mut banks = Vec::new();
    let mut names = Names::new("lift");
    for node in root.all(LIFT.tag) {
        let Some(attrs) = LIFT.read(node, &mut loader.report).map(LiftAttrs::from) else { continue };
        names.declare(attrs.name.value, attrs.name.place, &mut loader.report);
        let Some(mut lift) = read(attrs, lifts.len(), loader) else { continue };
        let bank = attrs.bank.map(|bank| bank.value);
        lift.bank = banks.iter().position(|&other| other == bank && bank.is_some()).unwrap_or(lift.bank);
        let layers = |lift: &Lift| lift.landings.iter().map(|landing| landing.layer).collect::<Vec<_>>();
        if lifts.get(lift.bank).is_some_and(|first| layers(first) != layers(&lift)) {
            loader.report.error(node.place_of("bank"), "the lifts of a bank must serve the same layers");
            continue;
        }
        let shares_shaft = |other: &&Lift| {
            let has_inside = |one: &Lift, other: &Lift| {
                let middle = other.at(DVec2::new(0.0, other.size.y / 2.0));
                let mut inside =
                    other.outline().into_iter().map(|corner| corner.move_towards(middle, 0.02)).chain([middle]);
                inside.any(|point| polygon::contains(&one.outline(), point))
            };
            layers(other).iter().any(|layer| layers(&lift).contains(layer))
                && (has_inside(other, &lift) || has_inside(&lift, other))
        };
        if let Some(other) = lifts.iter().find(shares_shaft) {
            loader
                .report
                .error(node.place(), format!("this lift overlaps the lift {:?}", other.name))
                .hint("put them side by side");
            continue;
        }
        for layer in layers(&lift) {
            super::breach::open_walls_at(lift.door, layer, fixed, nodes, node);
            let [by_start, by_end, far_end, far_start] = lift.outline()[..] else { continue };
            let mut corners = vec![lift.door.start, by_start, far_start, far_end, by_end, lift.door.end];
            corners.dedup_by(|a, b| a.distance(*b) < 1e-3);
            fixed.push(Outline { layer, ..Outline::for_everyone(corners, false) });
            nodes.push(node);
            let own = &mut loader.layers.list[usize::from(layer)];
            if own.outline.is_some() {
                own.aprons.extend([lift.outline(), lift.door.strip(SILL, 0.0)]);
            }
        }
        banks.push(bank);
        lifts.push(lift);
    }
    lifts
}

fn read_layers(list: Located<&str>, loader: &mut Loader) -> Option<Vec<u8>> {
    listed_names(list).map(|name| loader.layer_named(name)).collect()
}

fn read(attrs: LiftAttrs, index: usize, loader: &mut Loader) -> Option<Lift> {
    let door = read_ends(attrs.ends, &mut loader.report)?;
    let mut layers = match attrs.layers {
        Some(list) => read_layers(list, loader)?,
        None => (0..).zip(&loader.layers.list).filter(|(_, layer)| !layer.is_landing).map(|(index, _)| index).collect(),
    };
    let height = |layer: u8| loader.layers.list[usize::from(layer)].height;
    layers.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
    let landings: Vec<Landing> = layers.iter().map(|&layer| Landing { layer, height: height(layer) }).collect();
    let mut landings_of = |list: Option<Located<&str>>| {
        let own = list.map_or(Some(Vec::new()), |list| read_layers(list, loader))?;
        let found: Option<Vec<usize>> =
            own.iter().map(|layer| layers.iter().position(|served| served == layer)).collect();
        if let (None, Some(list)) = (&found, list) {
            loader.report.error(list.place, "the lift does not serve this layer").hint("add it to layers=\"…\"");
        }
        found
    };
    let home = landings_of(attrs.home)?.first().copied().or(layers.iter().position(|&layer| layer == 0)).unwrap_or(0);
    let lift = Lift {
        name: attrs.name.value.to_owned(),
        bank: index,
        door,
        size: DVec2::new(attrs.width.map_or(door.length(), |width| width.value), attrs.depth),
        home,
        capacity: attrs.capacity.unwrap_or(u32::MAX),
        drive: Drive { speed: attrs.speed, acceleration: attrs.acceleration, jerk: attrs.jerk },
        open_time: attrs.open_time,
        close_time: attrs.close_time,
        transfer_time: attrs.transfer_time,
        evacuates_from: attrs.evacuate_at,
        priority: landings_of(attrs.priority)?,
        fails_at: attrs.fail_at,
        landings,
    };
    let Some((message, hint)) = fault(&lift, loader) else { return Some(lift) };
    loader.report.error(attrs.place(), message).hint(hint);
    None
}

fn fault(lift: &Lift, loader: &Loader) -> Option<(String, &'static str)> {
    let name = |landing: &Landing| &loader.layers.list[usize::from(landing.layer)].name;
    let lobby = lift.at(DVec2::new(0.0, -SILL));
    if lift.landings.len() < 2 {
        Some(("a lift must serve at least two layers".into(), "list them in layers=\"…\""))
    } else if let Some([lower, upper]) =
        lift.landings.array_windows().find(|[lower, upper]| upper.height - lower.height < 0.01)
    {
        Some((
            format!("the layers {:?} and {:?} of this lift are at one height", name(lower), name(upper)),
            "list each floor once",
        ))
    } else if lift.size.x < lift.door.length() - 1e-6 {
        Some(("this car is narrower than its door".into(), "raise its width, or shorten the line"))
    } else if !lift.priority.is_empty() && lift.evacuates_from.is_none() {
        Some(("priority applies only in an evacuation".into(), "add evacuate_at=\"0\""))
    } else {
        let landing = lift.landings.iter().find(|landing| !loader.layers.holds(lobby, landing.layer))?;
        let hint =
            "the car lies to the left of the line, as seen from its start; swap its ends, or move it onto the layer";
        Some((format!("the door of this lift does not open onto the layer {:?}", name(landing)), hint))
    }
}
