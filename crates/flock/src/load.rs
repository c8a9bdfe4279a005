//! Builds a flock from its element, reporting every problem in it.

use super::boid::Boid;
use super::constraint::{self, CONSTRAINT, SOLVER};
use super::direction::{LEADER, Leader, URGE, Urge};
use super::life::{FOOD, FoodAttrs, MOST_PELLETS, Pellet, ZONE, Zone};
use super::mind::{Intention, MIND};
use super::obstacle::{BODY, Body, Obstacle};
use super::placing::{BOID, BOIDS, Placer};
use super::rules::{RULES, Rules};
use super::terrain::{TERRAIN, Terrain};
use super::{Flock, Plan, solid, species, track};

use glam::DVec3;
use std::sync::Arc;
use throng_core::frame::StateInfo;
use throng_core::geom::Bounds;
use throng_core::input::{Attr, Attrs, Document, Located, Node, Report, Spec, attributes};
use throng_core::sim::{SimulationInfo, SimulationKind, Stream};

const MOST_BODIES: usize = 1000;
/// These are the default time steps in seconds, without constraints and with them.
const USUAL_STEPS: [f64; 2] = [1.0 / 60.0, 0.1];

attributes! {
    struct FlockAttrs<'a> {
        time_step: Option<f64> = Attr::number(
            "time_step",
            "s",
            "From one step to the next; without it, a 60th of a second, or 0.1 with constraints",
        )
        .optional()
        .within(1e-4, 1.0),
    }
}

const FLOCK: Spec =
    Spec::tag("Flock", "The root of a flock. It stands in place of a scene, and needs no behaviour", FlockAttrs::ATTRS)
        .holding(&[
            "Species",
            "Rules",
            "Boids",
            "Boid",
            "Terrain",
            "Body",
            "Urge",
            "Leader",
            "Food",
            "Zone",
            "Constraint",
            "Solver",
            "Parameter",
        ]);

pub const TAGS: &[Spec] = &[
    FLOCK,
    species::SPECIES,
    MIND,
    RULES,
    BOIDS,
    BOID,
    TERRAIN,
    BODY,
    solid::JOINT,
    track::KEY,
    URGE,
    LEADER,
    FOOD,
    ZONE,
    CONSTRAINT,
    SOLVER,
];

/// The conditions are what a project or the command line says about a run.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub duration: f64,
    pub time_step: Option<f64>,
    pub seed: u64,
}

fn each<'a, A: From<Attrs<'a>>, T>(
    root: Node<'a>,
    spec: Spec,
    report: &mut Report,
    mut read: impl FnMut(A, &mut Report) -> Option<T>,
) -> Vec<T> {
    root.all(spec.tag).filter_map(|node| read(spec.read(node, report)?.into(), report)).collect()
}

/// Reads a tag that may be left out.
pub(crate) fn or_defaults<T>(root: Node, spec: Spec, report: &mut Report, read: impl FnOnce(Attrs) -> T) -> Option<T> {
    let absent = Document::of_tag(spec.tag, &[]);
    spec.read(root.single(spec.tag, report).unwrap_or(absent.root()), report).map(read)
}

/// Warns of each of these attributes of `node` that is given, since it would otherwise be ignored in silence.
pub(crate) fn warn_if_unused(node: Node, attrs: &[Located<()>], why: &str, report: &mut Report) {
    for Located { name, place, .. } in attrs.iter().filter(|attr| node.attr(attr.name).is_some()) {
        report.warning(*place, format!("{name} has no effect {why}"));
    }
}

pub fn load(root: Node, conditions: Conditions, report: &mut Report) -> Option<Flock> {
    let attrs = FLOCK.read(root, report).map(FlockAttrs::from);
    let (species, names) = species::read_all(root, report);
    let stream = |role: u64, number: usize| Stream::new(conditions.seed, role << 32 | number as u64);
    let rules = or_defaults(root, RULES, report, |attrs| Rules::read(attrs.into()));
    let terrain =
        root.single(TERRAIN.tag, report).and_then(|node| Terrain::read(TERRAIN.read(node, report)?.into(), report));
    let bodies = each(root, BODY, report, Body::read);
    let obstacles: Vec<_> =
        terrain.map(Obstacle::Terrain).into_iter().chain(bodies.into_iter().map(Obstacle::Body)).collect();
    let urges = each(root, URGE, report, |attrs, report| Urge::read(attrs, &names, report));
    let zones = each(root, ZONE, report, |attrs, _| Some(Zone::read(attrs)));
    let foods = each(root, FOOD, report, |attrs: FoodAttrs, _| Some(attrs));
    let pellets: Vec<_> = foods
        .into_iter()
        .enumerate()
        .flat_map(|(number, it)| Pellet::read_all(it, stream(0, number)))
        .take(MOST_PELLETS + 1)
        .collect();
    let mut is_past_limit = |count: usize, most: usize, what: &str| {
        if count > most {
            report.error(root.place(), format!("this has more {what} than the limit of {most}"));
        }
        count > most
    };
    if is_past_limit(obstacles.len(), MOST_BODIES, "bodies")
        || is_past_limit(pellets.len(), MOST_PELLETS, "items of food")
    {
        return None;
    }
    let species = species?;
    let Rules { strengths, allocation, is_solid } = rules?;
    let has_minds = species.iter().any(|it| it.mind_params.is_some());
    if let Some(unused) = root.children().find(|node| !has_minds && (node.is(FOOD.tag) || node.is(ZONE.tag))) {
        report
            .warning(unused.place(), format!("nobody heeds this <{}>", unused.tag()))
            .hint("give a <Species> a <Mind>");
    }

    let mut placer = Placer::new(&species, &obstacles);
    let mut leaders = Vec::new();
    let errors = report.errors();
    for (number, node) in
        root.children().filter(|node| [BOIDS.tag, BOID.tag, LEADER.tag].iter().any(|tag| node.is(tag))).enumerate()
    {
        if !node.is(LEADER.tag) {
            placer.read(node, &names, stream(1, number), report);
        } else if let Some(leader) =
            LEADER.read(node, report).and_then(|it| Leader::read(it.into(), placer.boids.len() as u32, &names, report))
        {
            placer.add(leader.species, leader.track.at(0.0).place, leader.track.at(0.0).velocity).mind.intention =
                Intention::Lead;
            leaders.push(leader);
        }
    }
    let boids = placer.boids;
    if boids.is_empty() && report.errors() == errors {
        report.error(root.place(), "the flock has no boids").hint("add <Boids count=\"…\" z=\"…\"/>");
    }
    let usual = USUAL_STEPS[usize::from(root.first(CONSTRAINT.tag).is_some())];
    let time_step = conditions.time_step.or(attrs?.time_step).unwrap_or(usual);
    if time_step > 1.0 {
        report.error(None, "a flock's time step can be at most 1 s");
    }
    let states = Intention::STATES.iter().take(if has_minds { usize::MAX } else { 3 });
    let info = SimulationInfo {
        model: "boids",
        seed: conditions.seed,
        time_step,
        duration: conditions.duration,
        states: states
            .zip(0..)
            .map(|(&name, state)| StateInfo { name: name.into(), is_final: state == Intention::EATEN })
            .collect(),
        sliders: strengths.sliders(),
        has_turnover: species
            .iter()
            .any(|it| it.mind_params.as_ref().is_some_and(|mind_params| mind_params.prey.is_some())),
        species: species.iter().map(|it| it.name.clone()).collect(),
        simulation_kind: SimulationKind::Flock,
        ..SimulationInfo::default()
    };

    let tie_stream = stream(2, 0);
    let wander_stream = stream(3, 0);
    let info = Arc::new(info);
    let touching = species.iter().map(|it| 2.2 * (it.radius + it.speeds[2] * time_step)).fold(0.0, f64::max);
    let furthest = species.iter().map(|it| it.range).fold(touching, f64::max);
    let mut plan = Plan {
        touching,
        units_per_metre: super::peer::units_per_metre(furthest),
        info,
        allocation,
        is_solid,
        species,
        obstacles,
        urges,
        leaders,
        pellets,
        zones,
        constraints: Vec::new(),
        tie_stream,
        wander_stream,
    };
    let solve = (report.errors() == errors)
        .then(|| constraint::read_all(root, &mut plan, &boids, &names, stream(4, 0), report))??;
    let [low, high] = extent(&plan, &boids);
    plan.info = Arc::new(SimulationInfo {
        bounds: Bounds { min: low.truncate(), max: high.truncate() },
        heights: [low.z, high.z],
        ..SimulationInfo::clone(&plan.info)
    });
    (!report.has_failed()).then(|| Flock {
        available_at: vec![0.0; plan.pellets.len()],
        plan: Arc::new(plan),
        boids,
        steps: 0,
        strengths,
        counts: Default::default(),
        solve: solve.map(Box::new),
        solution: None,
        fired_events: Vec::new(),
        warnings: Vec::new(),
        workspace: Default::default(),
    })
}

/// Returns the minimum and the maximum corner of a box around everything that there is to see.
fn extent(plan: &Plan, boids: &[Boid]) -> [DVec3; 2] {
    let mut points: Vec<DVec3> =
        boids.iter().map(|boid| boid.position).chain(plan.pellets.iter().map(|it| it.position)).collect();
    points.extend(
        plan.guide_tracks()
            .flat_map(|track| track.samples())
            .map(|pose| pose.place)
            .chain(plan.constraints.iter().flat_map(|it| it.places())),
    );
    for body in plan.bodies() {
        let corners = body.solid.extent();
        let turn = body.pose(0.0).orientation;
        let corner =
            move |index: usize| turn * DVec3::from_array([0, 1, 2].map(|axis| corners[index >> axis & 1][axis]));
        points.extend(
            body.places()
                .filter(|_| body.is_visible || body.holds_within)
                .flat_map(|place| (0..8).map(move |index| place + corner(index))),
        );
    }
    let [low, high] =
        points.iter().fold([DVec3::MAX, DVec3::MIN], |[low, high], &point| [low.min(point), high.max(point)]);
    let area = plan
        .terrain()
        .map_or(Bounds::EMPTY, Terrain::bounds)
        .union(Bounds { min: low.truncate(), max: high.truncate() })
        .grown(5.0);
    let floor = plan.terrain().map_or(low.z - 5.0, |terrain| terrain.heights[0]);
    [area.min.extend(floor), area.max.extend(high.z.max(floor + 1.0))]
}
