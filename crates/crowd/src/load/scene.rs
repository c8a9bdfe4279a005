//! This module reads the root of a scene file: it chooses the model and the time step, and has each part read in turn.

use super::Elements;
use crate::agents::{AgentStore, SteeringColumns};
use crate::behavior::{Loader, Senses};
use crate::conditions::Conditions;
use crate::models::Model;
use crate::scene::{
    Origins, Profile, Query, Source, VisibilityAttrs, check_children, detectors, doors, generator, group, guidance,
    habits, layers, lifts, obstacles, profile, smoke, source, surfaces, trains,
};
use crate::site::{Elevation, Parties, SearchSettings, Site};
use crate::step::{Integrator, SubdivideAttrs};
use throng_core::frame::Detectors;
use throng_core::input::{Attr, Attrs, Document, Node, OptionalTag, Spec, attributes};

const PARTS: &[&str] = &[
    "Common",
    "Integrator",
    "SpatialQuery",
    "Elevation",
    "AgentProfile",
    "AgentGroup",
    "ObstacleSet",
    "Layer",
    "Floor",
    "Stairs",
    "Escalator",
    "Door",
    "Rake",
    "Surface",
    "Lift",
    "Train",
    "GateLine",
    "Exit",
    "Sign",
    "Smoke",
    "Refuge",
    "People",
    "Place",
    "Counter",
    "Room",
    "StairCore",
    "Seating",
    "Storeys",
    "Building",
    "Guidance",
    "Line",
    "Area",
    "FloorPlan",
    "Parameter",
];

const EXPERIMENT: Spec = Spec::tag(
    "Experiment",
    "The root of a scene. It may also hold the tag of each model",
    &[Attr::ignored("version"), Attr::ignored("time_step")],
)
.holding(PARTS);

attributes! {
    struct TimeStepAttrs<'a> {
        time_step: f64 = Attr::number("time_step", "s", "Time from one step to the next").or("0.1").within(1e-6, 1e6),
    }
}

const COMMON: Spec = Spec::tag("Common", "What every model needs", TimeStepAttrs::ATTRS)
    .per_agent(crate::agents::COMMON)
    .holding(&["Property"]);

pub(super) const PLAIN_TAGS: &[Spec] = &[
    EXPERIMENT,
    COMMON,
    profile::PROFILE,
    profile::PROPERTY,
    group::GROUP,
    group::CHOICE,
    generator::AGENT,
    source::WAVE,
    obstacles::OBSTACLE,
    obstacles::VERTEX,
    layers::STOREY,
    layers::STAIRS,
    layers::ESCALATOR,
    layers::FLOOR,
    layers::RAKE,
    surfaces::SURFACE,
    lifts::LIFT,
    trains::TRAIN,
    habits::SIGN,
    smoke::SMOKE,
    doors::DOOR,
    doors::GATES,
    doors::EXIT,
    guidance::GUIDANCE,
    guidance::STROKE,
    guidance::RECORDING,
    detectors::LINE,
    detectors::AREA,
    crate::behavior::HEIGHT_FIELD,
];

pub(super) struct Scene<'a> {
    pub site: Site,
    pub agents: AgentStore,
    pub steering: SteeringColumns,
    pub origins: Origins<'a>,
    pub time_step: f64,
    pub model: Box<dyn Model>,
    pub model_spec: Spec,
    pub integrator: Integrator,
    pub profiles: Vec<Profile>,
    pub sources: Vec<Source>,
    pub parties: Parties,
    pub detectors: Detectors,
    pub senses: Option<Senses>,
}

pub(super) fn read<'a>(
    root: Node<'a>,
    elements: &Elements,
    conditions: Conditions,
    loader: &mut Loader,
) -> Option<Scene<'a>> {
    root.check_names(&[EXPERIMENT.attrs], false, &mut loader.report);
    check_children(root, PARTS, loader);
    let common = root.single("Common", &mut loader.report);
    let (model, model_spec) = read_model(root, elements, conditions, loader).unzip();
    let timed = [model_spec.and_then(|spec| root.first(spec.tag)), common];
    let time_step = read_time_step(timed, conditions, loader);

    let query = match root.single("SpatialQuery", &mut loader.report) {
        Some(node) => elements.queries.read_with_attrs(node, loader).map(|(query, _)| *query),
        None => Some(Query::default()),
    };
    let elevation = root.single("Elevation", &mut loader.report).and_then(|node| loader.read::<dyn Elevation>(node));
    let integrator = read_integrator(root, elements, conditions, model.as_deref(), loader);
    let defaults = model.as_deref().map_or_else(Default::default, |model| profile::ModelDefaults {
        least_neighbours: model.config().least_neighbours,
        properties: model.default_properties(),
    });
    let profiles = profile::read_all(root, model_spec.as_ref(), defaults, loader);
    layers::read_all(root, loader);
    let obstacles::SceneObstacles { fixed: mut outlines, nodes: mut outline_nodes, mut dynamic } =
        obstacles::read_all(root, &elements.obstacle_sets, loader);
    let doors = doors::read_all(root, (&mut outlines, &mut outline_nodes), &mut dynamic, loader);
    let lifts = lifts::read_all(root, (&mut outlines, &mut outline_nodes), loader);
    let platform_edges = trains::read_all(root, loader);
    let rakes = layers::read_rakes(root, loader);
    let signs = habits::read_signs(root, loader);
    layers::share_with_flights(&loader.layers, &mut outlines, &mut outline_nodes, &mut dynamic);
    let guidance = guidance::read_all(root, loader);
    let mut detectors = detectors::read_all(root, loader);
    let groups = group::read_all(root, &elements.profile_selectors, &elements.generators, loader)?;
    let Query { senses, forced, mesh, test_visibility } = query?;
    let search = SearchSettings { forced, mesh, test_visibility };
    let habits = profiles.iter().map(|profile| profile.habits.clone()).collect();
    let bare = Site::new(outlines, search, elevation, loader.layers.clone());
    let mut site = Site { dynamic, doors, guidance, lifts, rakes, signs, habits, ..bare };
    site.railings.extend(platform_edges);
    site.surfaces = surfaces::read_all(root, loader);
    // The slopes of a mesh are often stairs, which a hiking function does not describe.
    site.has_slopes =
        conditions.slopes.unwrap_or(!conditions.has_menge_form) && site.elevation.is_some() && site.floors().is_none();
    loader.has_terrain = site.has_terrain();
    site.smoke = smoke::read_all(root, &site, conditions.duration, loader);
    if let Some(layer) = root.first("Layer").filter(|_| site.floors().is_some()) {
        let problem = loader.report.error(layer.place(), "a scene cannot have both layers and the floors of a mesh");
        problem.hint("remove the nav_mesh SpatialQuery and Elevation, or the layers");
    }
    detectors::level(&mut detectors, &site);
    let group::Population { agents, steering, origins: generators, sources, parties } =
        group::populate(groups, &profiles, &site, loader)?;
    Some(Scene {
        site,
        agents,
        steering,
        origins: Origins { generators, outlines: outline_nodes },
        time_step: time_step?,
        model: model?,
        model_spec: model_spec?,
        integrator: *integrator?,
        profiles,
        sources,
        parties,
        detectors,
        senses,
    })
}

/// Returns the tags that a scene under this model may leave out, and that `--set` can still reach.
pub fn optional_tags(elements: &Elements, model: &str) -> Vec<OptionalTag> {
    let in_scene = |tag, kind, attrs| OptionalTag { parent: EXPERIMENT.tag, tag, kind, attrs };
    let in_profile = |tag, attrs| OptionalTag { parent: profile::PROFILE.tag, tag, kind: "", attrs };
    let mut tags = vec![
        in_scene(COMMON.tag, "", COMMON.attrs),
        in_profile(COMMON.tag, COMMON.per_agent),
        in_scene("Integrator", "euler", &[SubdivideAttrs::GROUP]),
        in_scene("SpatialQuery", "kd-tree", &[VisibilityAttrs::GROUP]),
    ];
    if let Some(spec) = elements.models().find(|spec| spec.is_named(model)) {
        tags.extend([in_scene(spec.tag, "", spec.attrs), in_profile(spec.tag, spec.per_agent)]);
    }
    tags
}

fn read_model(
    root: Node,
    elements: &Elements,
    conditions: Conditions,
    loader: &mut Loader,
) -> Option<(Box<dyn Model>, Spec)> {
    let name = conditions.model;
    let catalog = &elements.models;
    let Some(entry) = catalog.named(name) else {
        loader
            .report
            .error(conditions.model_named_at, format!("there is no model {name:?}"))
            .choose_from(name, catalog.names());
        return None;
    };
    loader.model = entry.spec.name;
    loader.per_agent = entry.spec.per_agent;
    let absent = Document::of_tag(entry.spec.tag, &[]);
    let own = root.single(entry.spec.tag, &mut loader.report);
    let node = own.unwrap_or(absent.root());
    node.check_names(&[entry.spec.attrs, entry.spec.per_agent, TimeStepAttrs::ATTRS], false, &mut loader.report);
    if let Some(attr) = entry.spec.per_agent.iter().find(|attr| node.attr(attr.name).is_some()) {
        let problem = loader.report.warning(node.place_of(attr.name), format!("{} has no effect here", attr.name));
        problem.hint("it is a value of each agent, so this tag belongs in an <AgentProfile>");
    }
    let attrs = Attrs::check(node, entry.spec.attrs, &mut loader.report)?;
    let takes_menges = own.is_some_and(|tag| loader.takes_menge_defaults(tag));
    let model = (entry.read)(attrs.with_defaults(if takes_menges { &[] } else { entry.spec.own_defaults }), loader)?;
    loader.is_calibrated = model.config().is_calibrated;
    Some((model, entry.spec))
}

fn read_integrator(
    root: Node,
    elements: &Elements,
    conditions: Conditions,
    model: Option<&dyn Model>,
    loader: &mut Loader,
) -> Option<Box<Integrator>> {
    let name = conditions.integrator.unwrap_or("euler");
    let catalog = &elements.integrators;
    let Some(entry) = catalog.named(name) else {
        loader.report.error(None, format!("there is no integrator {name:?}")).choose_from(name, catalog.names());
        return None;
    };
    let own = root.single("Integrator", &mut loader.report);
    let asked = Document::of_tag("Integrator", &[("type", entry.spec.name)]);
    let node = own.filter(|_| conditions.integrator.is_none()).unwrap_or(asked.root());
    let (integrator, _) = catalog.read_with_attrs(node, loader)?;
    if conditions.integrator.is_some()
        && !integrator.stages.is_empty()
        && model.is_some_and(|model| !model.config().gives_accelerations)
    {
        loader
            .report
            .warning(None, format!("the integrator has no effect, because {} gives velocities", conditions.model));
    }
    Some(integrator)
}

/// Reads the time step. The model's tag outranks `Common`, and the project outranks both.
fn read_time_step(nodes @ [_, common]: [Option<Node>; 2], conditions: Conditions, loader: &mut Loader) -> Option<f64> {
    if let Some(common) = common {
        common.check_names(&[TimeStepAttrs::ATTRS], false, &mut loader.report);
    }
    let Some(node) = nodes.into_iter().flatten().find(|node| node.attr("time_step").is_some()) else {
        return conditions.time_step.or(Some(TimeStepAttrs::ATTRS[0].default_number()));
    };
    let own = TimeStepAttrs::from(Attrs::check(node, TimeStepAttrs::ATTRS, &mut loader.report)?).time_step;
    if conditions.time_step.is_none() && own / f64::from(conditions.sub_steps + 1) > 1.0 {
        let message = format!("with a time_step of {own} s, agents cannot react to each other in time");
        loader.report.warning(node.place_of("time_step"), message).hint("it is in seconds, and 0.1 is usual");
    }
    conditions.time_step.or(Some(own))
}
