//! An agent group joins generators to a profile and a first state.

use super::generator::DisplaceAttrs;
use super::origins::AgentOrigin;
use super::profile::Profile;
use super::source::Source;
use super::spawn_area::SpawnArea;
use super::{Generator, fill};
use crate::agents::{AgentParams, AgentStore, Newcomer, SteeringColumns};
use crate::behavior::{Factory, LAYER, Loader, Premovement, StateSelector};
use crate::site::{Parties, Site};
use glam::DVec2;
use std::collections::BTreeMap;
use throng_core::frame::AgentId;
use throng_core::geom::WORLD_LIMIT;
use throng_core::input::{Attr, Attrs, Catalog, Distribution, Located, Node, Spec, attributes, limits};
use throng_core::sim::{Random, Stream};

const LARGEST_PARTY: usize = 50;

attributes! {
    struct AgentGroupAttrs<'a> {
        moving: Option<bool> = Attr::flag(
            "moving",
            "Whether they start at their preferred velocity; without it, only those who enter later do",
        )
        .optional(),
        premove: Option<Distribution> =
            Attr::distribution("premove_", "s", "How long each of those present at the start stands before it moves")
                .optional()
                .at_least(0.0),
        party_size: u32 = Attr::whole("party_size", "They form parties of so many, which stay together").or("1").within(1.0, LARGEST_PARTY as f64),
        party: Option<Located<'a, &'a str>> = Attr::text("party", "All who are there from the start and have this name form one party").optional(),
        layer: Located<'a, &'a str> = LAYER,
    }
}

pub(crate) const GROUP: Spec = Spec::tag("AgentGroup", "Agents that start in one state", AgentGroupAttrs::ATTRS)
    .holding(&["ProfileSelector", "StateSelector", "Generator"]);

attributes! {
    struct ChoiceAttrs<'a> {
        name: Located<'a, &'a str> = Attr::text("name", "An AgentProfile"),
        weight: f64 = Attr::number("weight", "", "Its relative odds").or("1").at_least(0.0),
    }
}

pub(crate) const CHOICE: Spec = Spec::tag("Profile", "One choice of a ProfileSelector", ChoiceAttrs::ATTRS);

#[derive(Clone)]
pub(crate) struct ProfileSelector {
    pub weights: Vec<(u32, f64)>,
    pub stream: Stream,
}

impl ProfileSelector {
    /// Draws a profile, and one agent's parameters from it. `key` tells one agent's draws from another's.
    pub fn draw(&self, profiles: &[Profile], key: u32) -> AgentParams {
        let profile = self.stream.draws(key, 0).weighted(self.weights.iter().copied());
        profiles[profile.unwrap_or(0) as usize].draw(key)
    }
}

attributes! {
    struct ConstantProfileAttrs<'a> {
        name: Located<'a, &'a str> = Attr::text("name", "An AgentProfile"),
    }
}

pub(crate) const PROFILE_SELECTORS: &[Factory<ProfileSelector>] = &[
    Factory {
        spec: Spec::typed("ProfileSelector", "const", "One profile for all", ConstantProfileAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = ConstantProfileAttrs::from(attrs);
            Some(Box::new(ProfileSelector {
                weights: vec![(profile(attrs.name, loader)?, 1.0)],
                stream: loader.stream(),
            }))
        },
    },
    Factory {
        spec: Spec::typed("ProfileSelector", "random", "Any of its profiles, with even odds", &[])
            .holding(&["Profile"]),
        read: |attrs, loader| read_choices(attrs, loader, |_| 1.0),
    },
    Factory {
        spec: Spec::typed("ProfileSelector", "weighted", "Any of its profiles, by weight", &[]).holding(&["Profile"]),
        read: |attrs, loader| read_choices(attrs, loader, |choice| choice.weight),
    },
];

fn profile(name: Located<&str>, loader: &mut Loader) -> Option<u32> {
    loader.profiles.find(name.value, name.place, &mut loader.report)
}

fn read_choices(attrs: Attrs, loader: &mut Loader, weight: fn(ChoiceAttrs) -> f64) -> Option<Box<ProfileSelector>> {
    attrs.node.first("Profile").or_else(|| attrs.node.lacks("Profile", &mut loader.report))?;
    let choice = |node| {
        let choice = ChoiceAttrs::from(CHOICE.read(node, &mut loader.report)?);
        Some((profile(choice.name, loader)?, weight(choice)))
    };
    Some(Box::new(ProfileSelector {
        weights: attrs.node.all("Profile").filter_map(choice).collect(),
        stream: loader.stream(),
    }))
}

pub(crate) struct Group<'a> {
    node: Node<'a>,
    selectors: Option<(Box<ProfileSelector>, Box<StateSelector>)>,
    generators: Vec<GroupGenerator<'a>>,
    moving: Option<bool>,
    premovement: Option<Random>,
    party_size: u32,
    party: Option<Located<'a, &'a str>>,
    layer: u8,
}

struct GroupGenerator<'a> {
    generator: Box<dyn Generator>,
    displacement: Random,
    node: Node<'a>,
}

fn read_group<'a>(
    node: Node<'a>,
    profile_selectors: &Catalog<ProfileSelector, Loader>,
    generators: &Catalog<dyn Generator, Loader>,
    loader: &mut Loader,
) -> Group<'a> {
    let attrs = GROUP.read(node, &mut loader.report).map(AgentGroupAttrs::from);
    let moving = attrs.and_then(|attrs| attrs.moving);
    let layer = attrs.map_or(0, |attrs| loader.layer(attrs.layer));
    let premovement =
        attrs.and_then(|attrs| attrs.premove).map(|delay| loader.set_stream_scope(&["premovement"]).random(delay));
    if node.first("Generator").is_none() {
        loader.report.warning(node.place(), "this group has no <Generator>, and so no agents");
    }
    loader.set_stream_scope(&["groups"]);
    let profiles = node
        .required("ProfileSelector", &mut loader.report)
        .and_then(|node| profile_selectors.read_with_attrs(node, loader));
    let selectors = profiles.map(|(selector, _)| selector).zip(loader.read_only(node, "StateSelector"));
    let generator = |node| {
        let (generator, attrs) = generators.read_with_attrs(node, loader)?;
        let displacement =
            attrs.shared::<DisplaceAttrs>(DisplaceAttrs::ATTRS).and_then(|attrs| attrs.displace).unwrap_or_default();
        let displacement = Random::new(displacement, loader.set_stream_scope(&["generators"]).stream(), 0);
        Some(GroupGenerator { generator, displacement, node })
    };
    let generators = node.all("Generator").filter_map(generator).collect();
    Group {
        node,
        selectors,
        generators,
        moving,
        premovement,
        party_size: attrs.map_or(1, |attrs| attrs.party_size),
        party: attrs.and_then(|attrs| attrs.party),
        layer,
    }
}

pub(crate) fn read_all<'a>(
    root: Node<'a>,
    profile_selectors: &Catalog<ProfileSelector, Loader>,
    generators: &Catalog<dyn Generator, Loader>,
    loader: &mut Loader,
) -> Option<Vec<Group<'a>>> {
    let errors = loader.report.errors();
    let groups: Vec<Group> =
        root.all(GROUP.tag).map(|node| read_group(node, profile_selectors, generators, loader)).collect();
    let mut count = 0u64;
    let mut later = Some(0u64);
    for GroupGenerator { generator, node, .. } in groups.iter().flat_map(|group| &group.generators) {
        count = count.saturating_add(generator.count());
        later = later.zip(generator.arrivals().map_or(Some(0), |arrivals| arrivals.total())).map(|(a, b)| a + b);
        if count > limits::AGENTS {
            let message = format!("this brings the scene to {count} agents, past the limit of {}", limits::AGENTS);
            loader.report.error(node.place(), message).hint("look for a slip in its counts");
            return None;
        }
    }
    if (count, later) == (0, Some(0)) && loader.report.errors() == errors && !(loader.allows_empty && groups.is_empty())
    {
        let node = groups.iter().flat_map(|group| &group.generators).next().map_or(root, |first| first.node);
        loader
            .report
            .error(node.place(), "the scene has no agents")
            .hint("an <AgentGroup> needs a <Generator> that places at least one");
    }
    loader.agent_count = later.map(|later| count + later).filter(|_| loader.report.errors() == errors);
    (loader.report.errors() == 0).then_some(groups)
}

/// A population holds the agents that are there from the start, where each is declared, and the sources of the others.
pub(crate) struct Population<'a> {
    pub agents: AgentStore,
    pub steering: SteeringColumns,
    pub origins: Vec<AgentOrigin<'a>>,
    pub sources: Vec<Source>,
    pub parties: Parties,
}

pub(crate) fn populate<'a>(
    groups: Vec<Group<'a>>,
    profiles: &[Profile],
    site: &Site,
    loader: &mut Loader,
) -> Option<Population<'a>> {
    let mut count = 0;
    for group in &groups {
        let (choice, _) = group.selectors.as_ref()?;
        for GroupGenerator { generator, node, .. } in &group.generators {
            if let Some(outline) = generator.fills() {
                let radius = |index| choice.draw(profiles, (count + index) as u32).radius.into();
                fill::refuse_hopeless(outline, generator.count(), radius, *node, &mut loader.report)?;
            }
            count += generator.count();
        }
    }
    let (mut agents, mut steering) = AgentStore::with_capacity(count as usize);
    let directions = loader.set_stream_scope(&["directions"]).stream();
    let mut origins = Vec::new();
    let mut sources = Vec::new();
    let mut fills = Vec::new();
    let mut delays = Vec::new();
    let mut parties = Parties::default();
    let mut named_parties = BTreeMap::new();
    for Group { node: group, selectors, generators, moving, premovement, party_size, party, layer } in groups {
        let (choice, state) = selectors?;
        let first_of_group = agents.entered();
        for GroupGenerator { generator, displacement, node } in generators {
            let first = agents.entered();
            // If the displacement has its own seed, that seed fixes the directions too.
            let directions = if node.attr("displace_seed").is_some_and(|seed| seed != "0") {
                displacement.stream
            } else {
                directions
            };
            for (index, id) in (0..generator.count()).zip(first..) {
                let noise: DVec2 = directions.draws(id, 1).direction() * displacement.sample(id, 0);
                let position = generator.position(index, noise);
                if position.abs().max_element() > WORLD_LIMIT {
                    loader.report.error(
                        node.place(),
                        format!("this places agents past the limit of {WORLD_LIMIT} m from the origin"),
                    );
                    return None;
                }
                let layer = loader.layers.are_several().then_some(layer);
                agents.spawn(
                    &mut steering,
                    Newcomer { position, params: choice.draw(profiles, id), state: state.0, layer },
                );
            }
            let ids = first..agents.entered();
            for id in ids.clone().filter(|_| party_size > 1) {
                parties.join(AgentId(id), AgentId(id - (id - first) % party_size));
            }
            if let Some(name) = party {
                let first = *named_parties.entry(name.value).or_insert(AgentId(first));
                ids.clone().for_each(|id| parties.join(AgentId(id), first));
                if party_size > 1 || generator.arrivals().is_some() || parties.members_with(first).len() > LARGEST_PARTY
                {
                    let message = format!(
                        "a named party has at most {LARGEST_PARTY} members, all there from the start, and no party_size"
                    );
                    loader.report.error(name.place, message);
                    return None;
                }
            }
            let floor = generator.floor();
            if let Some(outline) = generator.fills() {
                let spawn_area = SpawnArea::new(outline.to_vec(), layer, site);
                let stream = displacement.stream;
                fills.push(fill::Order { ids: ids.clone(), spawn_area, stream, party_size, node });
            }
            if let Some(arrivals) = generator.arrivals() {
                let entry = super::source::Entry {
                    state: state.0,
                    layer,
                    moving: moving != Some(false),
                    floor: floor.clone(),
                    party_size,
                };
                sources.extend(Source::new(arrivals, (&choice, profiles), entry, site, node, loader));
            }
            origins.push(AgentOrigin { ids, node, floor, moving: moving == Some(true) });
        }
        match premovement {
            Some(_) if first_of_group == agents.entered() => {
                let problem = loader.report.warning(group.place_of("premove_dist"), "this delays nobody");
                problem.hint("it is for those present at the start; give a source a later start");
            }
            Some(delay) => {
                delays.resize(first_of_group as usize, 0.0);
                delays.extend(
                    (first_of_group..agents.entered())
                        .map(|id| delay.sample(parties.of(AgentId(id)).map_or(id, |party| party.0), 0)),
                );
            }
            None => {}
        }
    }
    fill::place_all(&fills, &mut agents, &mut loader.report);
    // The members of a named party may have different delays, and all set off with the last.
    named_parties.retain(|_, _| !delays.is_empty());
    for members in named_parties.into_values().map(|party| parties.members_with(party)) {
        delays.resize(agents.len(), 0.0);
        let last = members.iter().map(|id| delays[id.0 as usize]).fold(0.0, f64::max);
        members.iter().for_each(|id| delays[id.0 as usize] = last);
    }
    loader.premovement = Premovement(delays);
    (!loader.report.has_failed()).then_some(Population { agents, steering, origins, sources, parties })
}
