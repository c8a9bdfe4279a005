//! Builds scenes, and reads the options with which Python starts them.

use crate::arrays::avoidance_named;
use crate::errors::{failure, refusal};
use crate::trajectories::Trajectories;
use pyo3::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;
use throng::{Destination, NewAgent, Options, Registry, Scene};

/// This is a `throng.Element`.
#[derive(FromPyObject)]
pub struct Element {
    tag: String,
    #[pyo3(attribute("_pairs"))]
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
}

impl From<Element> for throng::Element {
    fn from(Element { tag, attributes, children }: Element) -> Self {
        let element = attributes.iter().fold(Self::new(&tag), |element, (name, value)| element.with(name, value));
        children.into_iter().fold(element, |element, child| element.holding(child.into()))
    }
}

/// A goal is a point with the name of its layer, or the ids of a goal set and a goal.
#[derive(FromPyObject, Clone)]
pub enum Goal {
    Point(f64, f64, Option<String>),
    Listed(u32, u32),
}

impl From<Goal> for Destination {
    fn from(goal: Goal) -> Self {
        match goal {
            Goal::Point(x, y, None) => Self::Point([x, y].into()),
            Goal::Point(x, y, Some(layer)) => Self::PointOnLayer([x, y].into(), layer),
            Goal::Listed(set, goal) => Self::Listed { set, goal },
        }
    }
}

/// These are the columns of agents to add. Each list has one row for each position, unless it is optional and absent.
#[derive(FromPyObject)]
pub struct Newcomers {
    positions: Vec<[f64; 2]>,
    velocities: Vec<[f64; 2]>,
    headings: Option<Vec<f64>>,
    goals: Option<Vec<Goal>>,
    properties: BTreeMap<String, Vec<f64>>,
    layer: Option<String>,
    profile: Option<String>,
    state: Option<String>,
}

impl Newcomers {
    pub fn agents(&self) -> Vec<NewAgent> {
        let agent = |(row, &position): (usize, &[f64; 2])| {
            let mut agent = NewAgent::at(position).velocity(self.velocities[row]);
            agent.heading = self.headings.as_ref().map(|headings| headings[row]);
            agent.goal = self.goals.as_ref().map(|goals| goals[row].clone().into());
            agent.properties = self.properties.iter().map(|(name, values)| (name.clone(), values[row])).collect();
            agent.layer.clone_from(&self.layer);
            agent.profile.clone_from(&self.profile);
            agent.state.clone_from(&self.state);
            agent
        };
        self.positions.iter().enumerate().map(agent).collect()
    }
}

#[derive(FromPyObject)]
pub struct StartOptions {
    seed: Option<u64>,
    model: Option<String>,
    dt: Option<f64>,
    duration: Option<f64>,
    behavior: Option<PathBuf>,
    settings: Vec<(String, String)>,
    plugins: Vec<PathBuf>,
    robots: Vec<(Newcomers, String)>,
    history: bool,
}

pub fn registry_with(plugins: &[PathBuf]) -> PyResult<Registry> {
    let mut registry = Registry::new();
    plugins.iter().try_for_each(|path| registry.load_library(path)).map_err(refusal)?;
    Ok(registry)
}

impl StartOptions {
    pub fn options(&self) -> PyResult<Options> {
        let mut options = Options::new().registry(registry_with(&self.plugins)?).measure_sparingly();
        if let Some(seed) = self.seed {
            options = options.seed(seed);
        }
        if let Some(model) = &self.model {
            options = options.model(model);
        }
        if let Some(dt) = self.dt {
            options = options.time_step(dt);
        }
        if let Some(duration) = self.duration {
            options = options.duration(duration);
        }
        if let Some(behavior) = &self.behavior {
            options = options.behavior(behavior);
        }
        options = self.settings.iter().fold(options, |options, (path, value)| options.set(path, value));
        for (robots, seen) in &self.robots {
            let avoidance = avoidance_named(seen)?;
            options = robots.agents().into_iter().fold(options, |options, robot| options.robot(robot, avoidance));
        }
        Ok(if self.history { options.keep_history() } else { options })
    }
}

/// A document is a scene that is built in code.
#[pyclass(module = "throng._native")]
pub struct Document(pub Scene);

#[pymethods]
impl Document {
    #[new]
    #[pyo3(signature = (state=None))]
    fn new(state: Option<&str>) -> PyResult<Self> {
        state.map_or(Ok(Scene::new()), serde_json::from_str).map(Self).map_err(refusal)
    }

    fn __getnewargs__(&self) -> PyResult<(String,)> {
        serde_json::to_string(&self.0).map(|state| (state,)).map_err(refusal)
    }

    #[staticmethod]
    fn repeating(py: Python, real: &Trajectories) -> PyResult<Self> {
        py.detach(|| Scene::repeating(&real.0)).map(Self).map_err(failure)
    }

    fn set_project(&mut self, name: &str, value: &str) {
        self.0.project().set(name, value);
    }

    fn add(&mut self, element: Element) {
        self.0.add(element.into());
    }

    fn add_behavior(&mut self, element: Element) {
        self.0.add_behavior(element.into());
    }

    fn add_profile(&mut self, element: Element) {
        self.0.add_profile(element.into());
    }

    fn add_place(&mut self, name: &str, goal: Element, is_exit: bool) {
        if is_exit {
            self.0.exit_at(name, goal.into())
        } else {
            self.0.goal_at(name, goal.into())
        };
    }

    fn add_group(&mut self, generator: Element, state: &str, profile: &str, attributes: Vec<(String, String)>) {
        let group = self.0.group(generator.into(), state).profile(profile);
        attributes.iter().for_each(|(name, value)| _ = group.set(name, value));
    }

    fn text(&self) -> String {
        self.0.text()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).map_err(failure)
    }
}
