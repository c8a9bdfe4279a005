//! Builds a scene in code. It writes the text of a project file, so it is checked and run exactly as a file is.

use super::{Element, Error, Options, Simulation};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::fmt::Display;
use std::path::Path;
use throng_core::geom::polygon;
use throng_formats::record::AtomicFile;

const DEFAULT_PROFILE: &str = "person";
const STANDING: &str = "Standing";
const LEFT: &str = "Left";
const ARRIVED: &str = "Arrived";

/// A scene under construction. An empty one is legal.
///
/// Points are `[x, y]` in metres. Most methods return the [`Element`] that they add, on which any attribute of a file can be set,
/// such as `layer` or `open_at`. Mistakes are reported by [`start`](Self::start), with the lines of [`text`](Self::text).
///
/// The behaviour is written for you. Each name of an exit or a goal is also a state, in which people walk to the nearest place of that
/// name. An agent that is added without a state is `Standing` until it is given a goal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scene {
    project: Element,
    elements: Vec<Element>,
    profiles: Vec<(String, Element)>,
    whole_profiles: Vec<Element>,
    groups: Vec<Group>,
    goal_sets: Vec<GoalSet>,
    behavior: Vec<Element>,
    /// Where there are walls, people find their way with this component.
    pub(super) route: Element,
}

/// People who start together, or come from one source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    element: Element,
    generator: Element,
    profile: String,
    state: String,
}

/// The places of one name, with the state that people enter when they reach one.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct GoalSet {
    name: String,
    next_state: String,
    goals: Vec<Element>,
}

impl Group {
    /// Chooses the profile of this name.
    pub fn profile(&mut self, name: &str) -> &mut Self {
        self.profile = name.into();
        self
    }

    /// Sets an attribute of the `<AgentGroup>`, such as `layer` or `premove_dist`.
    pub fn set(&mut self, name: &str, value: impl Display) -> &mut Self {
        self.element.set(name, value);
        self
    }

    /// The `<Generator>` that places them.
    pub fn generator(&mut self) -> &mut Element {
        &mut self.generator
    }

    fn to_element(&self) -> Element {
        let constant = |tag, name: &str| Element::typed(tag, "const").with("name", name);
        let selectors = [constant("ProfileSelector", &self.profile), constant("StateSelector", &self.state)];
        self.element.clone().holding_all(selectors).holding(self.generator.clone())
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            project: Element::new("Project"),
            elements: Vec::new(),
            profiles: vec![(DEFAULT_PROFILE.into(), Element::new("Common"))],
            whole_profiles: Vec::new(),
            groups: Vec::new(),
            goal_sets: Vec::new(),
            behavior: Vec::new(),
            route: Element::typed("VelComponent", "route"),
        }
    }
}

fn boxed(element: Element, min: impl Into<DVec2>, max: impl Into<DVec2>) -> Element {
    element.with_point("min", min).with_point("max", max)
}

fn spanning(tag: &str, name: &str, from: impl Into<DVec2>, to: impl Into<DVec2>) -> Element {
    Element::new(tag).with("name", name).with_point("from", from).with_point("to", to)
}

impl Scene {
    /// An empty scene, under the model `walker`.
    pub fn new() -> Self {
        Self::default()
    }

    /// The `<Project>`, whose attributes include `model`, `duration`, `timeStep` and `flows`.
    pub fn project(&mut self) -> &mut Element {
        &mut self.project
    }

    /// Adds any element to the scene's `<Experiment>`, such as a `GateLine` or an `Escalator`.
    pub fn add(&mut self, element: Element) -> &mut Element {
        self.elements.push_mut(element)
    }

    /// Adds any element to the behaviour's `<BFSM>`, such as a `State` or an `EventSystem`.
    pub fn add_behavior(&mut self, element: Element) -> &mut Element {
        self.behavior.push_mut(element)
    }

    /// Gives the ground an outline, whose edge is a wall. Without one, the ground has no end.
    pub fn walkable(&mut self, outline: &[impl Into<DVec2> + Copy]) -> &mut Element {
        self.layer("ground", 0.0, outline)
    }

    /// Adds a floor at a height.
    pub fn layer(&mut self, name: &str, height: f64, outline: &[impl Into<DVec2> + Copy]) -> &mut Element {
        self.add(Element::new("Layer").with("name", name).with("height", height).with_vertices(outline))
    }

    /// Adds a flight of stairs. Each end is the name of a layer and the middle of the step there.
    pub fn stairs(&mut self, from: (&str, impl Into<DVec2>), to: (&str, impl Into<DVec2>), width: f64) -> &mut Element {
        let start = Element::new("Stairs").with("from", from.0).with_point("from", from.1);
        self.add(start.with("to", to.0).with_point("to", to.1).with("width", width))
    }

    /// Adds a thin wall through these points.
    pub fn wall(&mut self, points: &[impl Into<DVec2> + Copy]) -> &mut Element {
        let wall = Element::new("Obstacle").with("closed", 0).with_vertices(points);
        self.add(Element::typed("ObstacleSet", "explicit").holding(wall))
    }

    /// Adds a solid obstacle. Its corners may be in either order.
    pub fn obstacle(&mut self, outline: &[impl Into<DVec2> + Copy]) -> &mut Element {
        let mut corners: Vec<DVec2> = outline.iter().map(|&corner| corner.into()).collect();
        polygon::make_anticlockwise(&mut corners);
        let solid = Element::new("Obstacle").with("closed", 1).with_vertices(&corners);
        self.add(Element::typed("ObstacleSet", "explicit").holding(solid))
    }

    /// Adds a door across a gap in the walls, or on the edge of a layer. It keeps to its design capacity.
    pub fn door(&mut self, name: &str, from: impl Into<DVec2>, to: impl Into<DVec2>) -> &mut Element {
        self.add(spanning("Door", name, from, to))
    }

    /// Adds a line at which people are counted.
    pub fn line(&mut self, name: &str, from: impl Into<DVec2>, to: impl Into<DVec2>) -> &mut Element {
        self.add(spanning("Line", name, from, to))
    }

    /// Adds a box in which density and speed are measured.
    pub fn area(&mut self, name: &str, min: impl Into<DVec2>, max: impl Into<DVec2>) -> &mut Element {
        self.add(boxed(Element::new("Area").with("name", name), min, max))
    }

    /// Adds a box in which people leave the scene. Several may share a name.
    pub fn exit(&mut self, name: &str, min: impl Into<DVec2>, max: impl Into<DVec2>) -> &mut Element {
        self.place(name, LEFT, boxed(Element::typed("Goal", "AABB"), min, max))
    }

    /// Adds a box in which people finish and stay. Several may share a name.
    pub fn goal(&mut self, name: &str, min: impl Into<DVec2>, max: impl Into<DVec2>) -> &mut Element {
        self.place(name, ARRIVED, boxed(Element::typed("Goal", "AABB"), min, max))
    }

    /// Adds an exit of any shape, given as a `<Goal>` without an `id`.
    pub fn exit_at(&mut self, name: &str, goal: Element) -> &mut Element {
        self.place(name, LEFT, goal)
    }

    /// Adds a goal of any shape, given as a `<Goal>` without an `id`.
    pub fn goal_at(&mut self, name: &str, goal: Element) -> &mut Element {
        self.place(name, ARRIVED, goal)
    }

    /// An exit and a goal of one name make two states of that name, which loading reports.
    fn place(&mut self, name: &str, next_state: &str, goal: Element) -> &mut Element {
        let index = self.goal_sets.iter().position(|set| set.name == name && set.next_state == next_state);
        let set = match index {
            Some(index) => &mut self.goal_sets[index],
            None => {
                self.goal_sets.push_mut(GoalSet { name: name.into(), next_state: next_state.into(), goals: Vec::new() })
            }
        };
        let id = set.goals.len();
        set.goals.push_mut(goal.with("id", id))
    }

    /// The `<Common>` of a profile, which is added if it is new. Groups use the profile `person` unless they choose another.
    pub fn profile(&mut self, name: &str) -> &mut Element {
        match self.profiles.iter().position(|(own, _)| own == name) {
            Some(index) => &mut self.profiles[index].1,
            None => &mut self.profiles.push_mut((name.into(), Element::new("Common"))).1,
        }
    }

    /// Adds a whole `<AgentProfile>`, which may hold distributions and the tags of models. It replaces any of the same name.
    pub fn add_profile(&mut self, profile: Element) -> &mut Element {
        self.profiles.retain(|(name, _)| profile.get("name") != Some(name));
        let Some(index) = self.whole_profiles.iter().position(|own| own.get("name") == profile.get("name")) else {
            return self.whole_profiles.push_mut(profile);
        };
        self.whole_profiles[index] = profile;
        &mut self.whole_profiles[index]
    }

    /// Scatters people over a box. `heading_for` is the name of an exit, a goal or a state.
    pub fn people(
        &mut self,
        count: u32,
        min: impl Into<DVec2>,
        max: impl Into<DVec2>,
        heading_for: &str,
    ) -> &mut Group {
        self.group(boxed(Element::typed("Generator", "fill").with("count", count), min, max), heading_for)
    }

    /// Adds one person.
    pub fn person(&mut self, position: impl Into<DVec2>, heading_for: &str) -> &mut Group {
        let agent = Element::new("Agent").with_point("p", position);
        self.group(Element::typed("Generator", "explicit").holding(agent), heading_for)
    }

    /// Lets people enter a box at a rate, in persons per second. Set `count` or `end` on its [generator](Group::generator) to stop it.
    pub fn source(&mut self, rate: f64, min: impl Into<DVec2>, max: impl Into<DVec2>, heading_for: &str) -> &mut Group {
        self.group(boxed(Element::typed("Generator", "source").with("rate", rate), min, max), heading_for)
    }

    /// Adds the people of any `<Generator>`, who start in the state, exit or goal of this name.
    pub fn group(&mut self, generator: Element, state: &str) -> &mut Group {
        let element = Element::new("AgentGroup");
        self.groups.push_mut(Group { element, generator, profile: DEFAULT_PROFILE.into(), state: state.into() })
    }

    fn behavior_element(&self) -> Element {
        // Routes need a map, which open ground is spared.
        let has_walls = self.elements.iter().any(|element| !["Line", "Area", "Common"].contains(&element.tag()));
        let component = if has_walls { self.route.clone() } else { Element::typed("VelComponent", "goal") };
        let state = |name: &str| Element::new("State").with("name", name);
        let mut sets = Vec::new();
        let mut states = vec![state(STANDING).holding(component.clone())];
        let mut transitions = Vec::new();
        for (id, set) in self.goal_sets.iter().enumerate() {
            let nearest = if has_walls && set.goals.len() > 1 { "nearest_route" } else { "nearest" };
            let selector = Element::typed("GoalSelector", nearest).with("goal_set", id);
            let transition = Element::new("Transition").with("from", &set.name).with("to", &set.next_state);
            sets.push(Element::new("GoalSet").with("id", id).holding_all(set.goals.clone()));
            states.push(state(&set.name).holding(selector).holding(component.clone()));
            transitions.push(transition.holding(Element::typed("Condition", "goal_reached")));
        }
        for (name, attribute) in [(LEFT, "remove"), (ARRIVED, "final")] {
            if self.goal_sets.iter().any(|set| set.next_state == name) {
                states.push(state(name).with(attribute, 1));
            }
        }
        Element::new("BFSM").holding_all([sets, states, transitions, self.behavior.clone()].concat())
    }

    /// The text of the project file.
    pub fn text(&self) -> String {
        let profile = |(name, common): &(String, Element)| {
            Element::new("AgentProfile").with("name", name).holding(common.clone())
        };
        let experiment = Element::new("Experiment")
            .holding_all(self.profiles.iter().map(profile))
            .holding_all(self.whole_profiles.clone())
            .holding_all(self.elements.clone())
            .holding_all(self.groups.iter().map(Group::to_element));
        self.project.clone().holding(experiment).holding(self.behavior_element()).text() + "\n"
    }

    /// Writes the project file, which the viewer and every command can open. It appears only when it is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        AtomicFile::write_whole(path.as_ref(), self.text().as_bytes()).map_err(|error| Error::Write(error.to_string()))
    }

    /// Checks the scene, and starts a simulation of it.
    pub fn start(&self) -> Result<Simulation, Error> {
        self.start_with(&Options::new())
    }

    /// The same, with options that outrank the scene's own.
    pub fn start_with(&self, options: &Options) -> Result<Simulation, Error> {
        Simulation::open_text(&self.text(), options)
    }
}
