//! This layer builds a crowd from a scene and a behaviour, and reports every problem in both.

mod elements;
mod scene;

pub use elements::Elements;
pub(crate) use elements::Extensible;
pub use scene::optional_tags;

use crate::agents::Hindrance;
use crate::behavior::{self, BehaviorPlan, InState, Loader, Machine, World};
use crate::conditions::Conditions;
use crate::facilities::Facilities;
use crate::nav::{Outline, Spot};
use crate::routing::{Routing, RoutingConfig, RoutingWorld};
use crate::scene::{
    ArrivalSchedule, Origins, Profile, Source, audit, audit_placement, check_waypoints, enclose_exits,
    fit_queue_layouts, put_exits_beyond_doors,
};
use crate::site::SiteWorld;
use crate::step::{Crowd, Plan};
use scene::Scene;
use std::sync::Arc;
use throng_core::frame::StateInfo;
use throng_core::geom::Bounds;
use throng_core::input::{Node, Report, limits};
use throng_core::sim::{Clock, SimulationInfo, SimulationKind};

/// A model that needs short steps gets ticks of at most this many seconds.
const LONGEST_TICK: f64 = 0.1;

/// Loads a crowd, and reports every problem.
/// A file that failed to open is passed as `None`, and the other is still checked.
pub fn load(
    elements: &Arc<Elements>,
    scene: Option<Node>,
    behavior: Option<Node>,
    conditions: Conditions,
    report: &mut Report,
) -> Option<Crowd> {
    let model_tags = elements.models().map(|spec| spec.tag).collect();
    let mut loader = Loader::new(elements.nested.clone(), model_tags, conditions, std::mem::take(report));
    match behavior {
        Some(root) => behavior::declare_states(root, &mut loader),
        None => loader.states.is_incomplete = true,
    }
    loader.scene_failed = scene.is_none();
    let guidance = scene.and_then(|root| root.first("Guidance"));
    let root = scene;
    let scene = scene.and_then(|root| scene::read(root, elements, conditions, &mut loader));
    let machine = behavior.map(|root| Machine::read(root, &mut loader));
    *report = std::mem::take(&mut loader.report);
    let (scene, machine) = scene.zip(machine).filter(|_| !report.has_failed())?;

    let boarding = loader.goals.indices().find(|&goal| loader.goals.get(goal).train_door().is_some());
    if let Some(goal) = boarding.filter(|_| !machine.states.iter().any(|state| state.removes)) {
        let problem = report.error(
            machine.source.at(loader.goals.span(goal)),
            "those who board this train have no state that removes them",
        );
        problem.hint("add <State name=\"Aboard\" remove=\"1\"/>");
        return None;
    }
    let routing_config = loader.routing.take();
    if let Some(guidance) = guidance.filter(|_| routing_config.as_ref().is_none_or(|config| config.field.is_none())) {
        let problem = report.warning(guidance.place(), "this guides nobody");
        problem.hint("only <VelComponent type=\"navigation_field\"/> follows guidance");
    }
    if let Some(lift) =
        root?.first("Lift").filter(|_| routing_config.as_ref().is_none_or(|config| config.router.is_none()))
    {
        report
            .warning(lift.place(), "nobody takes this lift")
            .hint("only <VelComponent type=\"route\"/> leads through lifts");
    }
    let (mut crowd, origins) = assemble(scene, root?, machine, conditions, loader, routing_config.as_ref(), report);
    crowd.world.place_obstacles();
    if let Some(routing_config) = routing_config {
        let costs = crowd.facilities.route_costs();
        crowd.world.routing = Some(Routing::new(&crowd.world, &routing_config, crowd.kinds(), costs, report)?);
    }
    origins.bind_floors(&mut crowd.world, report);
    crowd.world.agents.build_index(&mut crowd.steering);
    audit(&crowd.world, &crowd.plan.sources, &origins, report);
    audit_placement(&crowd.world, root?, report);
    crowd.start(origins.moving());
    refuse_starts_off_mesh(&crowd, &origins, report);
    (!report.has_failed()).then(|| report.extend(crowd.world.warnings.drain(..)))?;
    Some(crowd)
}

fn assemble<'a>(
    scene: Scene<'a>,
    root: Node,
    mut machine: Machine,
    conditions: Conditions,
    mut loader: Loader,
    routing_config: Option<&RoutingConfig>,
    report: &mut Report,
) -> (Crowd, Origins<'a>) {
    let Scene {
        mut site,
        mut agents,
        steering,
        origins,
        time_step,
        model,
        model_spec,
        integrator,
        profiles,
        sources,
        parties,
        detectors,
        senses,
    } = scene;
    let config = model.config();
    let nudges = loader.set_stream_scope(&["nudges"]).stream();
    let Loader { mut goals, meshes, tasks, premovement, variables, waypoints, trains, .. } = loader;
    let starts = || agents.motion.iter().map(|motion| motion.position);

    site.meshes = meshes;
    site.trains = trains;
    for (index, source) in sources.iter().enumerate() {
        if let ArrivalSchedule::Train { train, count, .. } = source.schedule {
            site.trains[train].alighting.push((index, count));
        }
    }
    site.sideways_share = config.sideways_share.into();
    let layers = agents.layers.iter().copied().chain(std::iter::repeat(0));
    let needs_entries = routing_config.is_some() || !site.doors.is_empty();
    let entries: Vec<Spot> = if needs_entries {
        let spots = starts().zip(layers).map(|(point, layer)| Spot { point, layer });
        spots.chain(sources.iter().flat_map(Source::entrances)).chain(site.lift_lobbies()).collect()
    } else {
        Vec::new()
    };
    if routing_config.is_some() {
        let centre = |goal| Spot { point: goals.shape(goal, 0.0).centroid(), layer: goals.layer(goal) };
        site.settle_windings(&entries, &goals.indices().map(centre).collect::<Vec<_>>(), machine.teleports);
    }
    site.find_openings(conditions.flows);
    let has_parties = !parties.is_empty() || sources.iter().any(|source| source.entry.party_size > 1);
    let facilities = Facilities::new(&site, &goals, has_parties);
    let bounds = Bounds::of(starts()).union(site.bounds()).union(goals.bounds());
    let bounds = sources.iter().map(Source::bounds).fold(bounds, Bounds::union);
    let bounds = bounds.union(Bounds::of(waypoints.iter().map(|waypoint| waypoint.point)));
    check_waypoints(&site, &waypoints, &machine.source, report);
    fit_queue_layouts(&site, &mut goals, &machine.source, report);
    enclose_exits(&mut site, &entries, bounds, &root.document.source, report);
    put_exits_beyond_doors(&site, &mut goals, &machine, &entries, bounds);
    // A taller scene would let the levels of the spatial index meet.
    if site.layers.are_several() && bounds.size().y < 0.75 * throng_core::spatial::LEVEL_SPACING {
        agents.index_by_layer(site.layers.list.len());
    }
    agents.add_columns(&site.meshes, variables.len());

    let info = Arc::new(SimulationInfo {
        model: model_spec.name,
        is_calibrated: config.is_calibrated,
        flows: conditions.flows,
        seed: conditions.seed,
        time_step,
        duration: conditions.duration,
        states: machine
            .states
            .iter()
            .map(|state| StateInfo { name: state.name.clone(), is_final: state.is_final })
            .collect(),
        links: machine.links(),
        triggers: machine.events.external_triggers(),
        bounds,
        walls: site.outlines.iter().chain(site.standing()).flat_map(Outline::edges).collect(),
        sliders: routing_config.map(RoutingConfig::sliders).unwrap_or_default(),
        map_layers: routing_config.map(RoutingConfig::map_layers).unwrap_or_default(),
        coloured_by_speed: config.coloured_by_speed,
        has_turnover: !sources.is_empty() || machine.states.iter().any(|state| state.removes),
        detectors,
        layers: site.layers.list.iter().map(|layer| layer.name.clone()).collect(),
        exits: site.exits().map(|door| door.name.clone()).collect(),
        populations: profiles.iter().map(|profile| profile.population.clone()).collect(),
        wheelchairs: (0..).zip(&site.habits).filter(|(_, habits)| habits.mobility.has_wheels).map(|it| it.0).collect(),
        heights: site.heights(bounds),
        storeys: site.storeys(),
        species: class_names(&profiles),
        simulation_kind: SimulationKind::Crowd,
        is_recording: false,
        recorded_rate: None,
    });

    let largest_step = if integrator.subdivides { config.largest_step } else { f64::INFINITY };
    let [ticks, parts] = divide_step(time_step, conditions.sub_steps + 1, largest_step);
    let clock = Clock { tick: 0, dt: time_step / f64::from(ticks) };
    let has_modifiers = !machine.modifiers.is_empty()
        || profiles.iter().any(|profile| !profile.modifiers.is_empty())
        || facilities.any_steers()
        || !premovement.is_empty()
        || model.modifier().is_some();
    let profile_modifiers = profiles.iter().map(|profile| profile.modifiers.clone()).collect();
    let stair_shares = profiles.iter().map(|profile| profile.stair_shares).collect();
    let per_agent = model_spec.per_agent;
    machine.keep_only_lines_of_states();
    let behavior = Arc::new(BehaviorPlan {
        machine,
        profile_modifiers,
        stair_shares,
        premovement,
        exits_of_goals: behavior::exits_of_goals(&site, &goals),
        tasks,
        variables,
        per_agent,
        senses,
        nudges,
    });
    let mut world =
        World::new(RoutingWorld::new(SiteWorld::new(site, goals, info, clock, agents)), Arc::clone(&behavior));
    world.parties = parties;
    let plan = Plan {
        behavior,
        sub_steps: ticks - 1,
        model,
        model_spec,
        config,
        integrator,
        parts,
        profiles,
        sources,
        has_modifiers,
    };
    (Crowd::new(plan, world, steering, facilities), origins)
}

/// Returns the number of ticks in a step, and of parts in a tick.
///
/// A model that must move in short parts anyway also steers and takes turns at least every [`LONGEST_TICK`], so that a
/// long time step only thins out the frames.
fn divide_step(time_step: f64, asked_ticks: u32, largest_step: f64) -> [u32; 2] {
    let pieces = |seconds: f64, longest: f64, most: u32| Clock::steps_in(seconds, longest).clamp(1, most.into()) as u32;
    let asked_tick = time_step / f64::from(asked_ticks);
    let split = if largest_step <= LONGEST_TICK { pieces(asked_tick, LONGEST_TICK, limits::SUB_STEPS) } else { 1 };
    [asked_ticks * split, pieces(asked_tick / f64::from(split), largest_step, limits::SUB_STEPS / split)]
}

fn refuse_starts_off_mesh(crowd: &Crowd, origins: &Origins, report: &mut Report) {
    let placed = crowd.slots_by_id().take(origins.count());
    let mut strays = placed.filter(|&slot| crowd.steering.intents[slot].hindrance == Some(Hindrance::OffMesh));
    let Some(agent) = strays.next().map(|slot| crowd.world.agent(slot)) else { return };
    let at = agent.position();
    let state = &agent.state().name;
    let message =
        format!("agent {} starts at ({:.2}, {:.2}), off the mesh that state {state:?} uses", agent.id(), at.x, at.y);
    let problem = report.error(origins.agent(agent.id()), message);
    problem.hint("move it onto a polygon, or extend the mesh").also(strays.count());
}

/// Names each class after its population. A class of several populations, or of none, has an empty name.
fn class_names(profiles: &[Profile]) -> Vec<String> {
    const MOST_NAMED: u32 = 64;
    let classes: Vec<u32> = profiles.iter().map(|profile| profile.draw(0).class).collect();
    let name = |class: u32| {
        let mut own =
            profiles.iter().zip(&classes).filter(|&(_, &own)| own == class).map(|(profile, _)| &profile.population);
        own.next().filter(|&first| own.all(|other| other == first)).cloned().unwrap_or_default()
    };
    (0..=classes.iter().copied().max().unwrap_or(0).min(MOST_NAMED)).map(name).collect()
}
