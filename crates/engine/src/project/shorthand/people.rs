//! Turns `People` into profiles and agent groups.

use super::element::{Element, OutlineAttrs};
use super::itinerary::{Machine, shares};
use super::populations::Population;
use super::rooms::{self, Room, floor_area};
use glam::DVec2;
use std::collections::BTreeMap;
use throng_core::input::{Attr, Distribution, Located, Node, NodeId, Report, Spec, attributes};
use throng_crowd::HabitAttrs;

attributes! {
    pub(super) struct OccupantAttrs<'a> {
        layer: Option<&'a str> = Attr::text("layer", "The Layer that they are on; without it, the ground, or that of each room").optional(),
        population: Located<'a, &'a str> = Attr::text(
            "population",
            "public, office, imo_passengers, imo_crew, reduced_mobility, wheelchair or an AgentProfile; or several with shares, as in office: 95, reduced_mobility: 5",
        )
        .or("public"),
        pref_speed: Option<f64> = Attr::number("pref_speed", "m/s", "One speed for all, in place of the population's").optional().at_least(0.0),
        speed: Option<Distribution> = Attr::distribution("speed_", "m/s", "Their speeds, in place of the population's").optional().at_least(0.0),
        _premove: () = Attr::distribution("premove_", "s", "How long each of those present at the start stands before it moves").optional().at_least(0.0),
        to: Option<Located<'a, &'a str>> = Attr::text(
            "to",
            "Exits, places or trains to take the quickest of, or to share as in west: 2, east: 1; without it, the quickest exit",
        )
        .optional(),
        _party_size: () = Attr::whole("party_size", "They form parties of so many, which stay together").or("1").within(1.0, 50.0),
        _party: () = Attr::text("party", "All who are there from the start and have this name form one party").optional(),
        _habits: HabitAttrs<'a>,
    }

    struct PeopleAttrs<'a> {
        count: Option<u32> = Attr::whole("count", "How many there are, in each room if several are named").optional(),
        density: Option<f64> =
            Attr::number("density", "1/m²", "In place of a count. Each room gets at least one person").optional().within(1e-6, 10.0),
        room: Option<Located<'a, &'a str>> = Attr::text("room", "Rooms by name or use, with commas between, or * for all").optional(),
        except: Option<Located<'a, &'a str>> = Attr::text("except", "Rooms to leave empty").optional(),
        from: Option<&'a str> = Attr::text("from", "A Train, from which the count alights each time that it calls").optional(),
        outline: OutlineAttrs<'a>,
        occupants: OccupantAttrs<'a>,
        rate: Option<f64> = Attr::number("rate", "1/s", "With this or a Wave, they arrive as from a source").optional().at_least(0.0),
        _start: () = Attr::number("start", "s", "When the rate begins").or("0").at_least(0.0),
        _end: () = Attr::number("end", "s", "When the rate stops").optional().at_least(0.0),
        _arrivals: () = Attr::choice("arrivals", &["steady", "poisson"], "Evenly spaced in time, or at random").or("steady"),
    }
}

/// These are the names and prefixes of [`OccupantAttrs`], without the habits.
pub(super) const OCCUPANT_NAMES: &[&str] =
    &["layer", "population", "pref_speed", "speed_", "premove_", "to", "party_size", "party"];
/// These are the names of [`HabitAttrs`].
pub(super) const HABIT_NAMES: &[&str] = &[
    "stairs",
    "escalators",
    "lifts",
    "known_exits",
    "entrance",
    "herding",
    "assists",
    "assist_time",
    "evacuation_chair",
];

pub(super) const PEOPLE: Spec = Spec::tag(
    "People",
    "People in a box, a polygon, rooms or listed places. They make their visits in order, and then leave",
    PeopleAttrs::ATTRS,
)
.holding(&["Vertex", "Agent", "Wave", "Visit"]);

struct Expansion<'a> {
    scene: Node<'a>,
    rooms: Vec<Room<'a>>,
    /// The profiles of each population are listed with their weights, under its name and the speeds and habits that replace its own.
    profiles: BTreeMap<(&'a str, String), Vec<(String, f64)>>,
    /// The people so far are listed with the states that begin their itineraries.
    itineraries: Vec<(Node<'a>, String)>,
    elements: Vec<(NodeId, Element)>,
}

/// Returns the new elements of the scene, each with the element that it comes from.
pub(super) fn expand<'a>(scene: Node<'a>, machine: &mut Machine<'a>, report: &mut Report) -> Vec<(NodeId, Element)> {
    let mut expansion = Expansion {
        scene,
        rooms: rooms::read_all(scene, report),
        profiles: BTreeMap::new(),
        itineraries: Vec::new(),
        elements: Vec::new(),
    };
    for node in scene.all(PEOPLE.tag) {
        PEOPLE.read(node, report).and_then(|attrs| expansion.add(attrs.into(), machine, report));
    }
    expansion.elements
}

impl<'a> Expansion<'a> {
    fn add(&mut self, attrs: PeopleAttrs<'a>, machine: &mut Machine<'a>, report: &mut Report) -> Option<()> {
        let assists = |node: Node| node.attr("assists").is_some();
        let mut own_profiles =
            self.scene.all("AgentProfile").filter(|it| it.attr("name") == Some(attrs.occupants.population.value));
        let fetches = assists(attrs.node) || own_profiles.any(assists);
        let itinerary = machine.first_state(attrs.node, attrs.occupants.to, report)?;
        self.check_company(attrs.node, &itinerary, report);
        let first = if fetches { machine.fetching(&itinerary) } else { itinerary };
        let state = Element::typed("StateSelector", "const").with("name", first);
        let profiles = self.profile_selector(attrs.occupants, report)?;
        for (layer, generator) in self.generators(attrs, report)? {
            let group = Element::new("AgentGroup")
                .with("layer", layer)
                .passing(attrs.node, &["premove_", "party_size", "party"]);
            self.elements.push((attrs.node.id, group.holding([profiles.clone(), state.clone(), generator])));
        }
        Some(())
    }

    /// Reports people who stay with earlier ones, as their party or their assistants, and yet go elsewhere.
    fn check_company(&mut self, people: Node<'a>, itinerary: &str, report: &mut Report) {
        let assists = |one: Node, other: Node| {
            let mut populations = super::names(other.attr("population").unwrap_or("public"));
            populations.any(|it| one.attr("assists") == it.split(':').next().map(str::trim))
        };
        let stays_with = |other: Node| {
            people.attr("party").is_some_and(|party| other.attr("party") == Some(party))
                || assists(people, other)
                || assists(other, people)
        };
        if self.itineraries.iter().any(|(other, own)| own != itinerary && stays_with(*other)) {
            let message = "these people stay with others, as their party or by assistance, but go elsewhere";
            report.error(people.place(), message).hint("give both the same destination and visits");
        }
        self.itineraries.push((people, itinerary.to_owned()));
    }

    fn generators(&self, attrs: PeopleAttrs<'a>, report: &mut Report) -> Option<Vec<(&'a str, Element)>> {
        let PeopleAttrs { node, count, density, room, from, outline, occupants, rate, .. } = attrs;
        let layer = occupants.layer.unwrap_or("ground");
        let are_listed = node.first("Agent").is_some();
        let arrive = rate.is_some() || node.first("Wave").is_some();
        let has_number = count.is_some() || density.is_some();
        let fault = if [are_listed, room.is_some(), from.is_some(), outline.is_given()]
            .into_iter()
            .filter(|&is_given| is_given)
            .count()
            != 1
        {
            "People need one place: a box, vertices, a room, a train, or a list of <Agent>"
        } else if from.is_some() && (count.is_none() || arrive) {
            "those who come from a train take a count, and no other arrivals"
        } else if attrs.except.is_some() && room.is_none() {
            "except needs a room"
        } else if are_listed && (has_number || arrive) {
            "people who are listed one by one take no count, density or arrivals"
        } else if density.is_some() && (count.is_some() || arrive) {
            "a density does not go with a count or with arrivals"
        } else if !(are_listed || has_number || arrive) {
            "People need a count, a density or a rate"
        } else if rate.is_none() && ["start", "end", "arrivals"].iter().any(|name| node.attr(name).is_some()) {
            "start, end and arrivals need a rate; to delay those who are present, use premove_dist"
        } else {
            ""
        };
        if !fault.is_empty() {
            report.error(node.place(), fault);
            return None;
        }
        let generator = |layer: &str, corners: &[DVec2]| {
            match density {
                _ if arrive => Element::typed("Generator", "source")
                    .passing(node, &["rate", "count", "start", "end", "arrivals"])
                    .adopting(node, "Wave"),
                Some(density) => Element::typed("Generator", "fill")
                    .with("count", (density * floor_area(self.scene, layer, corners)).round().max(1.0)),
                None => Element::typed("Generator", "fill").passing(node, &["count"]),
            }
            .outline(corners)
        };
        Some(match room {
            _ if from.is_some() => {
                let own = self
                    .scene
                    .all("Train")
                    .find(|train| train.attr("name") == from)
                    .and_then(|train| train.attr("layer"));
                let generator = Element::typed("Generator", "train").with("train", from?).passing(node, &["count"]);
                vec![(own.unwrap_or("ground"), generator)]
            }
            _ if are_listed => vec![(layer, Element::typed("Generator", "explicit").adopting(node, "Agent"))],
            Some(names) => {
                let mut rooms = self.rooms_named(names, occupants.layer, report)?;
                let empty = attrs.except.map_or(Some(Vec::new()), |names| self.rooms_named(names, None, report))?;
                rooms.retain(|&room| !empty.iter().any(|&other| std::ptr::eq(room, other)));
                rooms.into_iter().map(|it| (it.layer, generator(it.layer, &it.outline))).collect()
            }
            None => vec![(layer, generator(layer, &outline.corners(report)?))],
        })
    }

    fn rooms_named(&self, list: Located<&str>, layer: Option<&str>, report: &mut Report) -> Option<Vec<&Room<'a>>> {
        let rooms = self.rooms.iter().filter(|room| layer.is_none_or(|layer| layer == room.layer));
        let is_named = |room: &Room, name: &str| ["*", room.name, room.purpose].contains(&name);
        // A name may itself hold a comma.
        let is_one = rooms.clone().any(|room| is_named(room, list.value));
        let names: Vec<&str> = if is_one { vec![list.value] } else { list.value.split(',').map(str::trim).collect() };
        if let Some(unknown) =
            names.iter().find(|name| name.is_empty() || !rooms.clone().any(|room| is_named(room, name)))
        {
            let place = layer.map(|layer| format!(" of {layer:?}")).unwrap_or_default();
            report
                .error(list.place, format!("no room{place} is named {unknown:?}"))
                .choose_from(unknown, rooms.map(|room| room.name));
            return None;
        }
        Some(rooms.filter(|room| names.iter().any(|name| is_named(room, name))).collect())
    }

    fn profile_selector(&mut self, attrs: OccupantAttrs<'a>, report: &mut Report) -> Option<Element> {
        if attrs.pref_speed.is_some() && attrs.speed.is_some() {
            report.error(attrs.node.place_of("pref_speed"), "give either pref_speed or speed_dist");
            return None;
        }
        let own = self.scene.all("AgentProfile").filter_map(|profile| profile.attr("name"));
        let known: Vec<&str> = own.chain(Population::NAMES.iter().copied()).collect();
        let mut choices = Vec::new();
        for (name, share) in shares(attrs.population, "population", &known, report)? {
            let profiles = self.profiles_of(name, attrs);
            let total: f64 = profiles.iter().map(|it| it.1).sum();
            let choice = |(name, weight): &(String, f64)| {
                Element::new("Profile")
                    .with("name", name)
                    .with("weight", format!("{:.9}", share.unwrap_or(1.0) * weight / total))
            };
            choices.extend(profiles.iter().map(choice));
        }
        Some(Element::typed("ProfileSelector", "weighted").holding(choices))
    }

    /// Returns the profiles of a population with their weights, and declares those that are new.
    fn profiles_of(&mut self, name: &'a str, attrs: OccupantAttrs) -> Vec<(String, f64)> {
        let mut law: Vec<(String, &str)> = attrs
            .node
            .attrs()
            .filter_map(|(name, value)| Some((name.to_lowercase().strip_prefix("speed_")?.to_owned(), value)))
            .collect();
        law.extend(
            attrs.node.attr("pref_speed").into_iter().flat_map(|speed| [("dist".into(), "c"), ("value".into(), speed)]),
        );
        let habits: Vec<Option<&str>> = HABIT_NAMES.iter().map(|name| attrs.node.attr(name)).collect();
        let key = (name, format!("{law:?} {habits:?}"));
        if let Some(known) = self.profiles.get(&key) {
            return known.clone();
        }
        let speed = law
            .iter()
            .fold(Element::new("Property").with("name", "pref_speed"), |speed, (name, value)| speed.with(name, value));
        let is_own = self.scene.all("AgentProfile").any(|profile| profile.attr("name") == Some(name));
        let declared = match Population::named(name) {
            Some(population) if !is_own => {
                let common = |own| population.common().holding([if law.is_empty() { own } else { speed.clone() }]);
                population.groups().into_iter().map(|it| (it.profile.holding([common(it.speed)]), it.weight)).collect()
            }
            _ if law.is_empty() && habits.iter().all(Option::is_none) => return vec![(name.to_owned(), 1.0)],
            _ => {
                let profile = Element::new("AgentProfile").with("inherits", name).with("population", name);
                vec![(profile.holding([Element::new("Common").holding((!law.is_empty()).then_some(speed))]), 1.0)]
            }
        };
        let mut profiles = Vec::new();
        for (profile, weight) in declared {
            let own_name = format!("{name} {}.{}", self.profiles.len() + 1, profiles.len() + 1);
            self.elements.push((attrs.node.id, profile.with("name", &own_name).passing(attrs.node, HABIT_NAMES)));
            profiles.push((own_name, weight));
        }
        self.profiles.insert(key, profiles.clone());
        profiles
    }
}
