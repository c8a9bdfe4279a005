//! Plays a recording as if it were a simulation.

use crate::measure::{Coverage, STATURES, ignore_heights};
use glam::{DVec3, Vec2};
use std::sync::Arc;
use throng_core::draw::building::{Building, Floor, Wall, WallShape};
use throng_core::draw::{Canvas, Inspection, Overlay};
use throng_core::frame::{AgentFrame, AgentId, Figure, Flight, Frame, Section, StateInfo};
use throng_core::geom::{Bounds, Region, Segment, Shape};
use throng_core::input::{Diagnostic, Severity};
use throng_core::sim::{
    AgentCounts, Capabilities, Clock, Drawable, Ending, Fingerprint, Focus, Inspectable, Scenery, Seekable, Simulation,
    SimulationInfo, SimulationKind,
};
use throng_formats::{Drawing, Heights, Sample, TrajectoryReader};

/// A velocity is measured from this many seconds before to as many after, which evens out the sway of a head.
const SMOOTHING: f64 = 0.2;
/// Files give no sizes of people, so everyone has this radius in metres.
const RADIUS: f32 = 0.2;
const MOST_STATES: usize = 256;

pub struct Recording {
    pub name: String,
    pub frame_reader: TrajectoryReader,
}

/// The surroundings are the walls or the scene in which a recording is shown.
pub enum Surroundings {
    Walls(Drawing),
    /// The scene's walls, detectors and names are used, but none of its agents.
    Scene(Box<dyn Simulation>),
}

/// All copies of a replay share this data.
struct Show {
    info: Arc<SimulationInfo>,
    recording: Option<Recording>,
    surroundings: Surroundings,
    /// `steps` holds the first step and the last, and `origin` is the file's frame at step 0.
    steps: [u64; 2],
    origin: i64,
    /// The file's positions are multiplied by this scale to give metres.
    scale: DVec3,
}

#[derive(Clone)]
pub struct Replay {
    show: Arc<Show>,
    frame: Arc<Frame>,
    problems: Vec<Diagnostic>,
}

impl Surroundings {
    fn info(&self) -> SimulationInfo {
        let own =
            SimulationInfo { model: "recording", time_step: 0.1, is_recording: true, ..SimulationInfo::default() };
        match self {
            Self::Walls(drawing) => {
                let edges = drawing.figures.iter().flat_map(|figure| figure.corners.array_windows());
                SimulationInfo {
                    walls: edges.map(|&[from, to]| Segment::new(from, to)).collect(),
                    bounds: drawing.bounds(),
                    ..own
                }
            }
            Self::Scene(scene) => {
                let SimulationInfo { states, bounds, walls, detectors, layers, heights, storeys, species, .. } =
                    SimulationInfo::clone(scene.info());
                SimulationInfo { states, bounds, walls, detectors, layers, heights, storeys, species, ..own }
            }
        }
    }
}

impl Replay {
    pub fn new(recording: Recording, surroundings: Surroundings) -> Self {
        let frame_reader @ TrajectoryReader { extent, frames_per_second, .. } = &recording.frame_reader;
        let unit = frame_reader.metres_per_unit;
        let mut info = surroundings.info();
        let [first, last] = extent.frames.unwrap_or_default();
        let [low, high, sum] = extent.heights.map(|z| z * unit);
        info.time_step = extent.stride as f64 / frames_per_second;
        info.recorded_rate = Some(*frames_per_second);
        // The file's own clock is kept, unless it counts from some day in history.
        let is_usable = (0.0..1e6).contains(&(first as f64 / frames_per_second));
        let origin = if is_usable { first % extent.stride } else { first };
        let steps = [first, last].map(|frame| ((frame - origin) / extent.stride) as u64);
        info.simulation_kind = match frame_reader.bodies.first() {
            None => SimulationKind::Crowd,
            Some((_, body)) if body.figure == Figure::Car => SimulationKind::Road,
            Some(_) => SimulationKind::Flock,
        };
        if info.simulation_kind == SimulationKind::Road && info.states.is_empty() {
            info.states = throng_traffic::STATES.map(|name| StateInfo { name: name.into(), is_final: false }).into();
        }
        let is_elevation = match frame_reader.heights {
            Heights::Elevation => true,
            Heights::Absent | Heights::Body => false,
            Heights::Unspecified => {
                extent.level as f64 > 0.01 * extent.samples as f64 || !STATURES.contains(&(sum / extent.samples as f64))
            }
        };
        let is_ground = is_elevation && high - low < 1e4 && low.abs() < 1e5;
        let mut problems = Vec::new();
        if is_ground {
            info.heights = if info.storeys.is_empty() { [low, high] } else { info.heights };
        } else if info.storeys.len() > 1 {
            info.detectors = Default::default();
            let message = format!(
                "{} does not say which floor people are on, so all are drawn at height 0, and no line or area measures them",
                recording.name
            );
            let mut problem = Diagnostic::new(Severity::Warning, message);
            problem.hint("record a .csv file, or an .scb file with --scb-version 2.4");
            problems.push(problem);
        } else {
            ignore_heights(&mut info.detectors);
        }
        if let Surroundings::Scene(scene) = &surroundings
            && let Some(coverage) = frame_reader.layer.as_ref().and_then(|part| Coverage::of_part(part, scene.info()))
        {
            coverage.restrict(&mut info.detectors, scene.info());
        }
        info.duration = Clock::seconds(steps[1], info.time_step);
        info.bounds = info.bounds.union(Bounds { min: extent.bounds.min * unit, max: extent.bounds.max * unit });
        info.coloured_by_speed = match info.simulation_kind {
            SimulationKind::Crowd => extent.states < 2,
            kind => kind == SimulationKind::Road,
        };
        let unnamed = |state| StateInfo { name: format!("State {state}"), is_final: false };
        info.states.truncate(extent.states);
        info.states.extend((info.states.len()..extent.states.min(MOST_STATES)).map(unnamed));
        let scale = DVec3::new(unit, unit, if is_ground { unit } else { 0.0 });
        let mut replay =
            Self::of(Show { info: Arc::new(info), recording: Some(recording), surroundings, steps, origin, scale });
        replay.problems.extend(problems);
        replay
    }

    /// Creates a replay of empty ground, to stand in for a scene that cannot run yet.
    pub fn blank(bounds: Bounds) -> Self {
        let surroundings = Surroundings::Walls(Drawing::default());
        let info = Arc::new(SimulationInfo { bounds, ..surroundings.info() });
        Self::of(Show { info, recording: None, surroundings, steps: [0; 2], origin: 0, scale: DVec3::ONE })
    }

    fn of(show: Show) -> Self {
        let mut replay = Self { show: Arc::new(show), frame: Arc::default(), problems: Vec::new() };
        replay.seek(replay.show.steps[0]);
        replay
    }

    /// Returns the height of the plain floor that is drawn under a recording with no scene.
    fn floor_height(&self) -> f64 {
        let lowest = self.info().heights[0];
        if self.info().simulation_kind == SimulationKind::Flock { (lowest - 1.0).min(0.0) } else { lowest }
    }

    fn read(&mut self, step: i64) -> Vec<Sample> {
        let Some(Recording { name, frame_reader, .. }) = &self.show.recording else { return Vec::new() };
        frame_reader.read(self.show.origin + step * frame_reader.extent.stride).unwrap_or_else(|why| {
            self.problems = vec![Diagnostic::new(Severity::Error, format!("cannot read {name}: {why}"))];
            Vec::new()
        })
    }
}

impl Simulation for Replay {
    fn info(&self) -> &Arc<SimulationInfo> {
        &self.show.info
    }

    fn step(&mut self) {
        self.seek(self.frame.step + 1);
    }

    fn steps(&self) -> u64 {
        self.frame.step
    }

    fn ending(&self) -> Option<Ending> {
        (self.frame.step >= self.show.steps[1]).then_some(Ending::Duration)
    }

    fn write_frame(&self, frame: &mut Frame) {
        frame.clone_from(&self.frame);
    }

    fn walkable(&self, layer: u8) -> Region {
        let Bounds { min, max } = self.info().bounds;
        match &self.show.surroundings {
            Surroundings::Scene(scene) => scene.walkable(layer),
            Surroundings::Walls(_) => Region { pieces: vec![vec![Shape::aligned_box(min, max).outline()]] },
        }
    }

    fn snapshot(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn footprint(&self) -> usize {
        size_of_val(&self.frame.agents[..])
    }

    fn state_hash(&self) -> u64 {
        let places = self.frame.agents.iter().flat_map(|agent| agent.position.to_array());
        Fingerprint::default().with(self.frame.step).with_floats(places).0
    }

    fn agent_counts(&self) -> AgentCounts {
        let agents = self.show.recording.as_ref().map_or(0, |recording| recording.frame_reader.people);
        AgentCounts { agents, to_come: Some(0), ..AgentCounts::default() }
    }

    fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.problems)
    }
}

impl Drawable for Replay {
    fn scenery(&self) -> Scenery {
        let drawing = match &self.show.surroundings {
            Surroundings::Scene(scene) => return scene.scenery(),
            Surroundings::Walls(drawing) => drawing,
        };
        let bounds = self.info().bounds;
        let height = self.floor_height();
        let wall = |figure: &throng_formats::Figure| {
            let corners = figure.corners.iter().skip(figure.is_solid.into());
            let shape = if figure.is_solid { WallShape::Solid } else { WallShape::Open };
            Wall { feet: corners.map(|corner| corner.extend(height)).collect(), shape }
        };
        let margin = bounds.grown(if self.info().is_crowd() { 1.0 } else { 3.0 });
        let outline = throng_core::geom::Shape::aligned_box(margin.min, margin.max).outline();
        let floor = Floor { outline: outline.clone(), holes: Vec::new(), height, is_enclosed: false };
        let building = Building {
            floors: vec![floor],
            walls: drawing.figures.iter().map(wall).collect(),
            visited: outline.iter().map(|corner| corner.extend(height)).collect(),
            ..Building::default()
        };
        Scenery { building: Arc::new(building), ..Scenery::default() }
    }
}

impl Inspectable for Replay {
    fn inspect(&self, Focus { id, .. }: Focus) -> Option<Inspection> {
        let agent = self.frame.agent(id)?;
        let recording = self.show.recording.as_ref()?;
        let at = agent.position;
        let speed = agent.velocity.length();
        let mut section = Section::new("Recorded");
        if let Some(name) = recording.frame_reader.ids.get(id.0 as usize) {
            section.add("Id in the file", name, "People are numbered afresh, as these ids are not plain numbers");
        }
        let frame = self.show.origin + self.frame.step as i64 * recording.frame_reader.extent.stride;
        section.add("Frame", frame.to_string(), "As the file numbers it");
        let is_flock = self.info().simulation_kind == SimulationKind::Flock;
        let height = if is_flock { format!(", {:.2}", at.z) } else { String::new() };
        section.add("Position", format!("({:.2}, {:.2}{height}) m", at.x, at.y), "As in the file");
        section.add("Speed", format!("{speed:.2} m/s"), "From the positions about 0.2 s before and after");
        let mut canvas = Canvas::without_depth(at);
        canvas.color(Overlay::Velocity.color()).line_width(2.5).arrow(at, at + agent.velocity());
        let activity = match agent.flight.map(|flight| flight.figure) {
            _ if speed < 0.2 => "Waiting",
            None => "Walking",
            Some(Figure::Bird) => "Flying",
            Some(Figure::Fish) => "Swimming",
            Some(Figure::Car) => "Driving",
        };
        Some(Inspection {
            id,
            state: agent.state,
            summary: format!("{}. A recording does not say why.", activity),
            sections: vec![section],
            exits: Vec::new(),
            overlays: vec![(Overlay::Velocity, Arc::new(canvas.finish()))],
        })
    }

    fn populations(&self) -> Vec<usize> {
        let mut counts = vec![0; self.info().states.len()];
        for agent in &self.frame.agents {
            if let Some(count) = counts.get_mut(agent.state as usize) {
                *count += 1;
            }
        }
        counts
    }
}

impl Capabilities for Replay {
    fn as_seekable(&mut self) -> Option<&mut dyn Seekable> {
        Some(self)
    }
}

impl Seekable for Replay {
    fn seek(&mut self, step: u64) {
        let step = step.min(self.show.steps[1]);
        let time_step = self.info().time_step;
        let span = (SMOOTHING / time_step).round().clamp(1.0, 100.0) as i64;
        let [before, now, after] = [-span, 0, span].map(|offset| self.read(step as i64 + offset));
        let place = |sample: &Sample| DVec3::from(sample.position) * self.show.scale;
        let agent = |sample: &Sample| {
            let find = |all: &[Sample]| {
                all.binary_search_by_key(&sample.person, |it| it.person).ok().map(|at| place(&all[at]))
            };
            let id = AgentId(sample.person);
            let position = place(sample);
            let ends = [find(&before), find(&after)];
            let seconds = ends.iter().flatten().count().max(1) as f64 * span as f64 * time_step;
            let velocity = ((ends[1].unwrap_or(position) - ends[0].unwrap_or(position)) / seconds).as_vec3();
            // Someone who hardly moves turns slowly, so that jitter does not spin them.
            let turned = self.frame.agent(id).map_or(Vec2::ZERO, |old| old.facing) * 0.3 + velocity.truncate();
            let facing = sample.look.facing().unwrap_or(turned.normalize_or(Vec2::X));
            let state = sample.look.state.into();
            let class = sample.look.class.into();
            let body = self.show.recording.as_ref().and_then(|recording| recording.frame_reader.body(sample.person));
            let semi_axes = body.map_or(Vec2::splat(RADIUS), |body| body.size / 2.0);
            let [pitch, roll] = sample.look.tilt();
            let flight = body.map(|body| Flight {
                figure: body.figure,
                orientation: Flight::orientation_of([facing.to_angle(), pitch, roll]),
                altitude: match self.show.surroundings {
                    Surroundings::Walls(_) => (position.z - self.floor_height()) as f32,
                    // The height of a scene's terrain is not known here, so no shadow is drawn.
                    Surroundings::Scene(_) => 0.0,
                },
            });
            // The colour scale ends at the highest preferred speed, and the usual one suits only people.
            let preferred = body.map_or(Vec2::ZERO, |_| velocity.truncate());
            AgentFrame {
                id,
                position,
                velocity,
                preferred,
                facing,
                semi_axes,
                state,
                class,
                flight,
                ..AgentFrame::default()
            }
        };
        self.frame = Arc::new(Frame {
            step,
            time: Clock::seconds(step, time_step),
            agents: now.iter().map(agent).collect(),
            departures: Vec::new(),
        });
    }
}
