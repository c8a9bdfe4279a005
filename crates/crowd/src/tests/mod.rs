//! These tests run small scenes, each to show one thing.

mod arrivals;
mod behavior;
mod capacities;
mod doors;
mod exits;
mod floors;
mod guarantees;
mod layering;
mod models;
mod obstacles;
mod queues;
mod repeatable;
mod routes;
mod scene;
mod soak;
mod steering;
mod terrain;

use crate::behavior::{Agent, InState};
use crate::{Conditions, Crowd, Elements};
use glam::DVec2;
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::input::{Document, Report, Source};
use throng_core::sim::{Clock, Flows, Simulation};
use throng_core::testing::{MESH, in_memory};

/// A scene and a behaviour under construction. Agents start in the state `A`.
#[derive(Clone)]
pub(super) struct Lab {
    scene: String,
    pub behavior: String,
    files: Vec<(&'static str, Vec<u8>)>,
    model: &'static str,
    flows: Flows,
    pub slopes: Option<bool>,
    groups: usize,
    seed: u64,
}

pub(super) fn lab(behavior: &str) -> Lab {
    Lab {
        scene: String::new(),
        behavior: behavior.into(),
        files: vec![("floor.nav", MESH.into())],
        model: "orca",
        flows: Flows::Design,
        slopes: None,
        groups: 0,
        seed: 1,
    }
}

/// Agents walk to a point with a component of these attributes, and then stand in `B`.
pub(super) fn lone_trip(x: f64, y: f64, component: &str) -> Lab {
    lab(&format!(
        "<GoalSet id='0'><Goal type='point' id='0' x='{x}' y='{y}'/></GoalSet>
        <State name='A'><GoalSelector type='explicit' goal_set='0' goal='0'/><VelComponent {component}/></State>{ARRIVE}"
    ))
}

pub(super) const ARRIVE: &str = "<State name='B' final='1'/><Transition from='A' to='B'><Condition type='goal_reached' distance='0.2'/></Transition>";

pub(super) const LEAVE: &str =
    "<State name='B' remove='1'/><Transition from='A' to='B'><Condition type='goal_reached'/></Transition>";

/// Walkers find their way to a goal of these attributes, and are removed. `more` is added to the behaviour.
pub(super) fn way_out(goal: &str, more: &str) -> Lab {
    let state =
        "<State name='A'><GoalSelector type='explicit' goal_set='0' goal='0'/><VelComponent type='route'/></State>";
    lab(&format!("<GoalSet id='0'><Goal type='AABB' id='0' {goal}/></GoalSet>{state}{LEAVE}{more}")).model("walker")
}

/// The attributes of a box.
pub(super) fn spanning((left, bottom): (f64, f64), (right, top): (f64, f64)) -> String {
    format!("min_x='{left}' min_y='{bottom}' max_x='{right}' max_y='{top}'")
}

/// In this state, everyone walks to their reflection about the origin.
pub(super) const SWAP_SIDES: &str =
    "<State name='A'><GoalSelector type='mirror' mirror_x='1' mirror_y='1'/><VelComponent type='goal'/></State>";

pub(super) fn swap_sides() -> Lab {
    lab(&format!("{SWAP_SIDES}{ARRIVE}"))
}

/// Anticlockwise.
pub(super) fn rectangle((left, bottom): (f64, f64), (right, top): (f64, f64)) -> [(f64, f64); 4] {
    [(left, bottom), (right, bottom), (right, top), (left, top)]
}

/// Columns and rows that lie `spacing` apart, from a corner.
pub(super) fn block((x, y): (f64, f64), [columns, rows]: [u32; 2], spacing: f64) -> Vec<(f64, f64)> {
    (0..columns * rows)
        .map(|at| (x + f64::from(at % columns) * spacing, y + f64::from(at / columns) * spacing))
        .collect()
}

fn listed(tag: &str, points: &[(f64, f64)]) -> String {
    points.iter().map(|(x, y)| format!("<{tag} p_x='{x}' p_y='{y}'/>")).collect()
}

impl Lab {
    pub fn scene(mut self, xml: &str) -> Self {
        self.scene += xml;
        self
    }

    pub fn model(self, model: &'static str) -> Self {
        Self { model, ..self }
    }

    /// Without design capacities.
    pub fn free(self) -> Self {
        Self { flows: Flows::Free, ..self }
    }

    pub fn file(mut self, name: &'static str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.push((name, bytes.into()));
        self
    }

    /// `profile` is what the profile holds.
    pub fn group(mut self, profile: &str, state: &str, generator: &str) -> Self {
        self.groups += 1;
        let name = self.groups;
        self.scene(&format!(
            "<AgentProfile name='{name}'>{profile}</AgentProfile>
            <AgentGroup><ProfileSelector type='const' name='{name}'/><StateSelector type='const' name='{state}'/>{generator}</AgentGroup>"
        ))
    }

    pub fn agents_in(self, state: &str, common: &str, starts: &[(f64, f64)]) -> Self {
        self.group(
            &format!("<Common {common}/>"),
            state,
            &format!("<Generator type='explicit'>{}</Generator>", listed("Agent", starts)),
        )
    }

    pub fn agents(self, starts: &[(f64, f64)]) -> Self {
        self.agents_in("A", "max_accel='1000'", starts)
    }

    pub fn filled(self, count: u32, from: (f64, f64), to: (f64, f64)) -> Self {
        self.group("", "A", &format!("<Generator type='fill' count='{count}' {}/>", spanning(from, to)))
    }

    pub fn wall(self, corners: &[(f64, f64)]) -> Self {
        self.scene(&format!(
            "<ObstacleSet type='explicit'><Obstacle closed='1'>{}</Obstacle></ObstacleSet>",
            listed("Vertex", corners)
        ))
    }

    pub fn fence(self, corners: &[(f64, f64)]) -> Self {
        self.scene(&format!(
            "<ObstacleSet type='explicit'><Obstacle>{}</Obstacle></ObstacleSet>",
            listed("Vertex", corners)
        ))
    }

    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Also returns every message.
    pub fn try_load(&self) -> (Option<Crowd>, String) {
        let files = in_memory(&self.files);
        let mut report = Report::default();
        let [scene, behavior] = [("Experiment", &self.scene), ("BFSM", &self.behavior)].map(|(tag, inside)| {
            let source =
                Source::new(format!("{tag}.xml").into(), format!("<{tag}>{inside}</{tag}>").into(), files.clone());
            Document::parse(source, &mut Report::default()).expect("the test's XML is well formed")
        });
        let conditions = Conditions {
            model: self.model,
            model_named_at: None,
            read_walks: throng_formats::read_walks,
            read_slices: throng_formats::read_slices,
            allows_empty: false,
            slopes: self.slopes,
            has_menge_form: true,
            flows: self.flows,
            integrator: None,
            duration: 1e6,
            time_step: None,
            sub_steps: 0,
            seed: self.seed,
        };
        let crowd = super::load(
            &Arc::new(Elements::default()),
            Some(scene.root()),
            Some(behavior.root()),
            conditions,
            &mut report,
        );
        (crowd, report.into_diagnostics().iter().map(|problem| format!("{problem}\n")).collect())
    }

    pub fn load(&self) -> Crowd {
        let (crowd, messages) = self.try_load();
        crowd.unwrap_or_else(|| panic!("{messages}"))
    }

    pub fn after(&self, seconds: f64) -> Crowd {
        let mut crowd = self.load();
        crowd.run(seconds);
        crowd
    }
}

impl Crowd {
    pub(super) fn run(&mut self, seconds: f64) -> &mut Self {
        (0..Clock::steps_in(seconds, self.info().time_step)).for_each(|_| self.step());
        self
    }

    /// Calls `watch` after each step. Returns whether everyone finished in time.
    pub(super) fn finishes_within(&mut self, seconds: f64, mut watch: impl FnMut(&Self)) -> bool {
        while self.ending().is_none() && self.time() < seconds {
            self.step();
            watch(self);
        }
        self.ending().is_some()
    }

    pub(super) fn agent(&self, id: usize) -> Agent<'_> {
        self.world.find(AgentId(id as u32)).unwrap()
    }

    pub(super) fn at(&self, id: usize) -> DVec2 {
        self.agent(id).position()
    }

    pub(super) fn velocity(&self, id: usize) -> DVec2 {
        self.agent(id).motion().velocity.as_dvec2()
    }

    pub(super) fn preferred(&self, id: usize) -> DVec2 {
        self.steering.intents[self.agent(id).slot].velocity().as_dvec2()
    }

    /// Everyone's state, run together.
    pub(super) fn states(&self) -> String {
        self.slots_by_id().map(|slot| self.world.agent(slot).state().name.as_str()).collect()
    }

    pub(super) fn smallest_distance(&self) -> f64 {
        let motion = &self.world.agents.motion;
        let from = |a: usize| (0..a).map(move |b| motion[a].position.distance(motion[b].position));
        (0..motion.len()).flat_map(from).fold(f64::MAX, f64::min)
    }
}

#[track_caller]
pub(super) fn assert_near(found: DVec2, (x, y): (f64, f64), tolerance: f64) {
    assert!(found.abs_diff_eq(DVec2::new(x, y), tolerance), "{found} is not ({x}, {y})");
}
