//! Simulates flocks of boids, which fly or swim in three dimensions and steer by what they perceive of each other and
//! of the scenery.

mod avoid;
mod banking;
mod boid;
mod constraint;
mod contact;
mod direction;
mod drawing;
mod grid;
mod inspect;
mod interactions;
mod life;
mod load;
mod mind;
mod obstacle;
mod peer;
mod perception;
mod placing;
mod rules;
mod solid;
mod species;
mod step;
mod terrain;
mod track;
mod wide;

pub use load::{Conditions, TAGS, load};

use boid::Boid;
use constraint::{Constraint, Solution, Solver};
use direction::{Leader, Urge};
use life::{Pellet, Zone};
use mind::Intention;
use obstacle::Obstacle;
use rules::{Allocation, Strengths};
use species::Species;
use std::sync::Arc;
use throng_core::draw::{Canvas, Inspection};
use throng_core::frame::{AgentFrame, AgentId, Command, CommandError, Figures, Frame, Statistic};
use throng_core::geom::rounded;
use throng_core::input::Diagnostic;
use throng_core::sim::{
    AgentCounts, Capabilities, Clock, Drawable, Ending, FigureSource, Fingerprint, Focus, Inspectable, Preparable,
    Scenery, Simulation, SimulationInfo, Stream,
};

/// A plan holds everything that the file says. It never changes, so snapshots share it.
struct Plan {
    info: Arc<SimulationInfo>,
    allocation: Allocation,
    /// In a solid flock, bodies are kept out of each other and of the scenery.
    is_solid: bool,
    species: Vec<Species>,
    /// Two boids that are more than this many metres apart cannot touch within a step.
    touching: f64,
    /// Packed positions have this scale.
    units_per_metre: f64,
    obstacles: Vec<Obstacle>,
    urges: Vec<Urge>,
    leaders: Vec<Leader>,
    pellets: Vec<Pellet>,
    zones: Vec<Zone>,
    constraints: Vec<Constraint>,
    /// This random stream breaks ties between directions.
    tie_stream: Stream,
    /// This random stream gives the accelerations of wandering.
    wander_stream: Stream,
}

/// These are the counts of events in the run so far.
#[derive(Clone, Copy, Debug, Default)]
struct Counts {
    /// A bump is one step in which a pair of bodies overlapped, and a scrape one in which a body touched the scenery.
    bumps: u64,
    scrapes: u64,
    meals: u64,
    matings: u64,
    caught: usize,
    has_crushed: bool,
}

#[derive(Clone)]
pub struct Flock {
    plan: Arc<Plan>,
    /// The boids are in the order of the last step's grid.
    boids: Vec<Boid>,
    steps: u64,
    strengths: Strengths,
    /// Each pellet can be eaten from this time on, in seconds.
    available_at: Vec<f64>,
    counts: Counts,
    /// The solver is present until the constraints have been solved.
    solve: Option<Box<Solver>>,
    /// The solution is present once the constraints have been solved.
    solution: Option<Arc<Solution>>,
    fired_events: Vec<Arc<str>>,
    warnings: Vec<Diagnostic>,
    workspace: step::Workspace,
}

impl Flock {
    fn by_id(&self) -> impl Iterator<Item = &Boid> {
        let mut slots = vec![None; self.agent_counts().agents];
        self.boids.iter().for_each(|boid| slots[boid.id as usize] = Some(boid));
        slots.into_iter().flatten()
    }

    fn agent_frame(&self, boid: &Boid) -> AgentFrame {
        let species = self.plan.species_of(boid);
        AgentFrame {
            id: AgentId(boid.id),
            position: boid.position,
            velocity: boid.velocity.as_vec3(),
            preferred: glam::Vec2::X * species.speeds[1] as f32,
            facing: boid.forward().truncate().normalize_or(glam::DVec2::X).as_vec2(),
            semi_axes: glam::dvec2(species.length / 2.0, species.radius).as_vec2(),
            class: boid.species.into(),
            state: boid.mind.intention.state(),
            flight: Some(throng_core::frame::Flight {
                figure: species.figure,
                orientation: boid.orientation.to_array(),
                altitude: (boid.position.z - self.plan.ground(boid.position.truncate())) as f32,
            }),
            ..AgentFrame::default()
        }
    }
}

impl Simulation for Flock {
    fn info(&self) -> &Arc<SimulationInfo> {
        &self.plan.info
    }

    fn step(&mut self) {
        while self.advance_solver().is_some() {}
        self.fired_events.clear();
        self.advance();
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn ending(&self) -> Option<Ending> {
        (self.steps >= Clock::steps_in(self.info().duration, self.info().time_step)).then_some(Ending::Duration)
    }

    fn write_frame(&self, frame: &mut Frame) {
        frame.step = self.steps;
        frame.time = self.time();
        frame.agents.clear();
        frame.agents.extend(self.by_id().map(|boid| self.agent_frame(boid)));
    }

    fn apply(&mut self, command: &Command) -> Result<(), CommandError> {
        let &Command::Slider(index, value) = command else { return Err(CommandError::Unsupported) };
        self.strengths.set(index, value);
        Ok(())
    }

    fn snapshot(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn footprint(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.boids[..]) + size_of_val(&self.available_at[..])
    }

    fn fired_events(&self) -> &[Arc<str>] {
        &self.fired_events
    }

    fn state_hash(&self) -> u64 {
        let add = |digest: Fingerprint, boid: &Boid| {
            let values = [boid.position, boid.velocity]
                .into_iter()
                .flat_map(|it| it.to_array())
                .chain(boid.orientation.as_dquat().to_array());
            digest.with(boid.id.into()).with(boid.mind.intention.state().into()).with_floats(values)
        };
        self.by_id().fold(Fingerprint::default().with(self.steps), add).0
    }

    fn agent_counts(&self) -> AgentCounts {
        let caught = self.counts.caught;
        AgentCounts {
            agents: self.boids.len() + caught,
            finished: caught,
            removed: caught,
            to_come: Some(0),
            ..AgentCounts::default()
        }
    }

    fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }
}

impl Drawable for Flock {
    fn scenery(&self) -> Scenery {
        drawing::scenery(&self.plan)
    }

    fn draw_props(&self, canvas: &mut Canvas) {
        drawing::props(self, canvas);
    }
}

impl Inspectable for Flock {
    fn inspect(&self, focus: Focus) -> Option<Inspection> {
        Some(self.explain(self.boids.iter().find(|boid| boid.id == focus.id.0)?))
    }

    fn populations(&self) -> Vec<usize> {
        let mut counts = vec![0; self.info().states.len()];
        self.boids.iter().for_each(|boid| counts[boid.mind.intention.state() as usize] += 1);
        if let Some(count) = counts.get_mut(Intention::EATEN) {
            *count = self.counts.caught;
        }
        counts
    }
}

impl Capabilities for Flock {
    fn as_preparable(&mut self) -> Option<&mut dyn Preparable> {
        Some(self)
    }

    fn as_figure_source(&self) -> Option<&dyn FigureSource> {
        Some(self)
    }
}

impl Preparable for Flock {
    fn prepare(&mut self) -> Option<f64> {
        self.advance_solver()
    }
}

impl FigureSource for Flock {
    fn figures(&self) -> Figures {
        let mut values = Vec::new();
        let counts = self.counts;
        let agreements = self.boids.iter().filter_map(|boid| boid.agreement);
        let count = agreements.clone().count() as f64;
        let sum = agreements.fold(0.0, |sum, agreement| sum + f64::from(agreement));
        let mut add = |key, value: f64, help| values.push(Statistic { key, value: rounded(value, 1e3), help });
        if count > 0.0 {
            add("alignment", sum / count, "The mean cosine between the headings of neighbours");
        }
        add("bumps", counts.bumps as f64, "Steps in which the rules let two bodies meet, for each pair");
        add("scrapes", counts.scrapes as f64, "Steps in which the rules let a body meet the scenery");
        if self.plan.species.iter().any(|species| species.mind_params.is_some()) {
            add("meals", counts.meals as f64, "Of food and of prey");
            add("caught", counts.caught as f64, "Boids that were eaten");
            add("matings", counts.matings as f64, "They have no young");
        }
        if let Some(solution) = &self.solution {
            for Statistic { key, value, help } in solution.figures() {
                add(key, value, help);
            }
        }
        Figures { title: "Flock", values }
    }
}

#[cfg(test)]
mod tests;
