//! Agent groups, which join generators to a profile and a first state.

use super::Generator;
use super::origins::Birthplace;
use super::profile::Profile;
use crate::crowd::agents::Agents;
use crate::crowd::elements::Maker;
use crate::crowd::loader::Loader;
use crate::geom::WORLD_LIMIT;
use crate::input::{Attr, Attrs, Node, Spec, limits};
use crate::sim::{Random, Stream};
use glam::DVec2;

pub(super) const GROUP: Spec = Spec::tag(
    "AgentGroup",
    "Agents that start in one state",
    &[Attr::flag("moving", "Whether they start at their preferred velocity").or("0"), super::LAYER],
)
.holding(&["ProfileSelector", "StateSelector", "Generator"]);
pub(super) const CHOICE: Spec = Spec::tag(
    "Profile",
    "One choice of a ProfileSelector",
    &[Attr::text("name", "An AgentProfile"), Attr::number("weight", "", "Its relative odds").or("1").at_least(0.0)],
);

pub(crate) struct ProfileSelector {
    pub weights: Vec<(u32, f64)>,
    pub stream: Stream,
}

pub(crate) const PROFILE_SELECTORS: &[Maker<ProfileSelector>] = &[
    Maker {
        spec: Spec::typed("ProfileSelector", "const", "One profile for all", &[Attr::text("name", "An AgentProfile")]),
        read: |attrs, loader| {
            Some(Box::new(ProfileSelector { weights: vec![(profile(attrs, loader)?, 1.0)], stream: loader.stream() }))
        },
    },
    Maker {
        spec: Spec::typed("ProfileSelector", "random", "Any of its profiles, with even odds", &[])
            .holding(&["Profile"]),
        read: |attrs, loader| read_choices(attrs, loader, |_| 1.0),
    },
    Maker {
        spec: Spec::typed("ProfileSelector", "weighted", "Any of its profiles, by weight", &[]).holding(&["Profile"]),
        read: |attrs, loader| read_choices(attrs, loader, |choice| choice.number("weight")),
    },
];

fn profile(attrs: Attrs, loader: &mut Loader) -> Option<u32> {
    loader.profiles.find(attrs.text("name"), attrs.place_of("name"), &mut loader.report)
}

fn read_choices(attrs: Attrs, loader: &mut Loader, weight: fn(Attrs) -> f64) -> Option<Box<ProfileSelector>> {
    attrs.node.first("Profile").or_else(|| attrs.node.lacks("Profile", &mut loader.report))?;
    let choice = |node| {
        CHOICE.read(node, &mut loader.report).and_then(|choice| Some((profile(choice, loader)?, weight(choice))))
    };
    Some(Box::new(ProfileSelector {
        weights: attrs.node.all("Profile").filter_map(choice).collect(),
        stream: loader.stream(),
    }))
}

pub(crate) struct StateSelector(pub u32);

pub(crate) const STATE_SELECTORS: &[Maker<StateSelector>] = &[Maker {
    spec: Spec::typed("StateSelector", "const", "One state for all", &[Attr::text("name", "A state of the behaviour")]),
    read: |attrs, loader| Some(Box::new(StateSelector(loader.state(attrs, "name")?))),
}];

struct Group<'a> {
    selectors: Option<(Box<ProfileSelector>, Box<StateSelector>)>,
    generators: Vec<(Box<dyn Generator>, Random, Node<'a>)>,
    moving: bool,
    layer: u8,
}

fn read_group<'a>(node: Node<'a>, loader: &mut Loader) -> Group<'a> {
    let (moving, layer) =
        GROUP.read(node, &mut loader.report).map_or((false, 0), |attrs| (attrs.flag("moving"), loader.layer(attrs)));
    if node.first("Generator").is_none() {
        loader.report.warning(node.place(), "this group has no <Generator>, and so no agents");
    }
    let selectors =
        loader.enter(&["groups"]).read_only(node, "ProfileSelector").zip(loader.read_only(node, "StateSelector"));
    let generator = |node| {
        let (generator, attrs) = loader.read_with_attrs(node)?;
        Some((generator, loader.enter(&["generators"]).random(attrs, "displace_"), node))
    };
    Group { selectors, generators: node.all("Generator").filter_map(generator).collect(), moving, layer }
}

pub(super) fn read_all<'a>(
    root: Node<'a>,
    profiles: &[Profile],
    loader: &mut Loader,
) -> Option<(Agents, Vec<Birthplace<'a>>)> {
    let errors = loader.report.errors();
    let groups: Vec<Group> = root.all(GROUP.tag).map(|node| read_group(node, loader)).collect();
    let mut count = 0u64;
    for (generator, _, node) in groups.iter().flat_map(|group| &group.generators) {
        count = count.saturating_add(generator.count());
        if count > limits::AGENTS {
            let message = format!("this brings the scene to {count} agents, past the limit of {}", limits::AGENTS);
            loader.report.error(node.place(), message).hint("look for a slip in its counts");
            return None;
        }
    }
    if count == 0 && loader.report.errors() == errors {
        let node = groups.iter().flat_map(|group| &group.generators).next().map_or(root, |&(.., node)| node);
        loader
            .report
            .error(node.place(), "the scene has no agents")
            .hint("an <AgentGroup> needs a <Generator> that places at least one");
    }
    loader.agent_count = (loader.report.errors() == errors).then_some(count);
    if loader.report.errors() > 0 {
        return None;
    }

    let (mut agents, mut birthplaces, directions) =
        (Agents::with_capacity(count as usize), Vec::new(), loader.enter(&["directions"]).stream());
    for Group { selectors, generators, moving, layer } in groups {
        let (choice, state) = selectors?;
        for (generator, displacement, node) in generators {
            let first = agents.len() as u32;
            // A seed of the distribution's own fixes the directions too.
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
                let profile = choice.stream.draws(id, 0).weighted(choice.weights.iter().copied())?;
                agents.push(position, profiles[profile as usize].draw(id), state.0);
                agents.layers.extend(loader.layers.are_several().then_some(layer));
            }
            birthplaces.push(Birthplace { ids: first..agents.len() as u32, node, floor: generator.floor(), moving });
        }
    }
    Some((agents, birthplaces))
}
