//! One open project: its running simulation, and the view of it.

use super::runner::{Moment, Order, Runner};
use super::stage::Stage;
use crate::draw::MapLayer;
use crate::frame::{AgentFrame, AgentId, Command, Frame};
use crate::input::Diagnostic;
use crate::measure::Survey;
use crate::project::{Project, Registry, Request, SceneFile};
use crate::record::Recorder;
use crate::render::Picture;
use crate::sim::{About, Focus};
use glam::DVec2;
use std::collections::BTreeSet;
use std::sync::Arc;

pub(super) struct Session {
    pub name: String,
    pub request: Request,
    pub about: Arc<About>,
    pub stage: Stage,
    pub moment: Moment,
    /// The moment's frame, or one on the way to it.
    pub shown: Arc<Frame>,
    pub playing: bool,
    pub speed: f64,
    /// The value of each dial, and the strokes that have been sketched. Both outlast a restart.
    pub dials: Vec<f64>,
    pub sketch: Vec<Vec<DVec2>>,
    /// The file that holds the scene.
    pub scene_file: SceneFile,
    neighbour: isize,
    runner: Runner,
}

/// What a session starts from, besides its project.
#[derive(Default)]
pub(super) struct Start {
    pub request: Request,
    pub recorder: Option<Recorder>,
    /// For a simulation that is under way: what has followed it so far.
    pub survey: Option<Survey>,
    pub selected: Option<AgentId>,
    pub map_layers: BTreeSet<MapLayer>,
}

impl Session {
    pub fn new(project: Project, start: Start, registry: &Registry, wake: impl Fn() + Send + 'static) -> Self {
        let Project { name, simulation, staging, scene_file, .. } = project;
        let (about, scenery) = (Arc::clone(simulation.about()), simulation.scenery());
        let survey = start.survey.or_else(|| Survey::begun(&*simulation));
        let (runner, moment) = Runner::start(
            simulation,
            (start.recorder, survey),
            start.selected.map(|id| Focus { id, neighbour: 0 }),
            start.map_layers.clone(),
            wake,
        );
        let mut stage = Stage::new(&about, scenery, staging, &moment.frame, registry);
        stage.select(start.selected);
        stage.display.map_layers = start.map_layers;
        Self {
            name,
            request: start.request,
            dials: about.dials.iter().map(|dial| dial.value).collect(),
            sketch: Vec::new(),
            scene_file,
            about,
            stage,
            shown: Arc::clone(&moment.frame),
            moment,
            playing: false,
            speed: 1.0,
            neighbour: 0,
            runner,
        }
    }

    /// Catches up with the simulation, and returns what it has complained of.
    pub fn update(&mut self) -> Vec<Diagnostic> {
        let (moment, problems) = self.runner.take();
        if let Some(moment) = moment {
            self.moment = moment;
        }
        self.playing &= self.moment.ending.is_none() || !self.is_settled();
        let share = |(_, began, duration): &(_, std::time::Instant, _)| began.elapsed().div_duration_f64(*duration);
        self.moment.glide.take_if(|glide| share(glide) >= 1.0);
        self.shown = match &self.moment.glide {
            Some(glide) => Arc::new(between(&glide.0, &self.moment.frame, share(glide))),
            None => Arc::clone(&self.moment.frame),
        };
        problems
    }

    /// Whether the moment reflects every order.
    pub fn is_settled(&self) -> bool {
        self.moment.orders == self.runner.orders_sent
    }

    pub fn picture(&mut self, pixels_per_point: f64) -> Picture {
        self.stage.picture(&self.shown, &self.moment, pixels_per_point)
    }

    pub fn play(&mut self, playing: bool) {
        if playing && self.moment.ending.is_some() {
            self.restart();
        }
        self.playing = playing;
        self.runner.order(Order::Play(playing));
    }

    pub fn step(&mut self) {
        self.runner.order(Order::Step);
    }

    pub fn restart(&mut self) {
        self.play(false);
        self.runner.order(Order::Restart);
        for (index, dial) in Arc::clone(&self.about).dials.iter().enumerate() {
            if self.dials[index] != dial.value {
                self.set_dial(index, self.dials[index]);
            }
        }
        if !self.sketch.is_empty() {
            self.edit_sketch(|_| {});
        }
    }

    pub fn set_dial(&mut self, index: usize, value: f64) {
        self.dials[index] = value;
        self.apply(Command::Dial(index, value));
    }

    pub fn edit_sketch(&mut self, edit: impl FnOnce(&mut Vec<Vec<DVec2>>)) {
        edit(&mut self.sketch);
        self.apply(Command::Sketch(self.sketch.clone()));
    }

    pub fn show_map_layers(&mut self, mut layers: BTreeSet<MapLayer>) {
        layers.retain(|layer| self.about.map_layers.contains(layer));
        self.stage.display.map_layers = layers.clone();
        self.runner.order(Order::MapLayers(layers));
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
        self.runner.order(Order::Speed(speed));
    }

    pub fn set_lockstep(&mut self, lockstep: bool) {
        self.runner.order(Order::Lockstep(lockstep));
    }

    pub fn apply(&mut self, command: Command) {
        self.runner.order(Order::Apply(command));
    }

    pub fn select(&mut self, agent: Option<AgentId>) {
        self.stage.select(agent);
        self.pick_neighbour(-self.neighbour);
    }

    /// Selects an agent, and brings it to the middle of the view.
    pub fn reveal(&mut self, id: AgentId) {
        self.select(Some(id));
        self.shown.agent(id).into_iter().for_each(|agent| self.stage.close_in_on(agent));
    }

    pub fn pick_neighbour(&mut self, change: isize) {
        self.neighbour += change;
        self.runner.order(Order::Focus(self.stage.selected.map(|id| Focus { id, neighbour: self.neighbour })));
    }
}

/// Those who were teleported, or have only just entered, are shown where they now are.
fn between(before: &Frame, after: &Frame, share: f64) -> Frame {
    let (elapsed, mut earlier) = (after.time - before.time, before.agents.iter().peekable());
    let glide = |agent: &AgentFrame| {
        while earlier.next_if(|old| old.id < agent.id).is_some() {}
        let walked = |old: &&AgentFrame| {
            (agent.position - old.position).truncate().length() <= agent.velocity().length() * elapsed * 2.0 + 0.05
        };
        earlier.next_if(|old| old.id == agent.id).filter(walked).map_or(*agent, |old| AgentFrame {
            position: old.position.lerp(agent.position, share),
            facing: old.facing.lerp(agent.facing, share as f32).normalize_or(agent.facing),
            ..*agent
        })
    };
    Frame { step: after.step, time: before.time + elapsed * share, agents: after.agents.iter().map(glide).collect() }
}
