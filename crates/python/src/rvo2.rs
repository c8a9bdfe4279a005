//! This is Python-RVO2's class, with its names. It is native throughout, because its users make millions of small calls.

#![allow(non_snake_case, clippy::too_many_arguments)]

use crate::threads::briefly;
use pyo3::exceptions::{PyIndexError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use throng::glam::Vec2;
use throng::rvo2::{Agent, Considered, Simulator};

/// A point is any pair of finite numbers.
#[derive(Clone, Copy, Default)]
struct Point(Vec2);

impl FromPyObject<'_, '_> for Point {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let point = match object.cast::<pyo3::types::PyTuple>() {
            Ok(tuple) => Vec2::from(tuple.extract::<(f32, f32)>()?),
            Err(_) => Vec2::from(object.extract::<[f32; 2]>()?),
        };
        if point.is_finite() { Ok(Self(point)) } else { Err(PyValueError::new_err(format!("{point} is not finite"))) }
    }
}

fn not_negative(name: &str, value: f32) -> PyResult<f32> {
    if value >= 0.0 { Ok(value) } else { Err(PyValueError::new_err(format!("{name} cannot be {value}"))) }
}

fn positive(name: &str, value: f32) -> PyResult<f32> {
    if value > 0.0 { Ok(value) } else { Err(PyValueError::new_err(format!("{name} must be above 0, not {value}"))) }
}

fn item<T: Copy>(items: &[T], index: usize, kind: &str) -> PyResult<T> {
    items.get(index).copied().ok_or_else(|| PyIndexError::new_err(format!("there is no {kind} {index}")))
}

fn agent_with(
    neighborDist: f32,
    maxNeighbors: usize,
    horizons: [f32; 2],
    radius: f32,
    maxSpeed: f32,
    velocity: Point,
) -> PyResult<Agent> {
    Ok(Agent {
        velocity: velocity.0,
        neighbor_dist: not_negative("neighborDist", neighborDist)?,
        max_neighbors: maxNeighbors,
        time_horizon: positive("timeHorizon", horizons[0])?,
        time_horizon_obst: positive("timeHorizonObst", horizons[1])?,
        radius: not_negative("radius", radius)?,
        max_speed: not_negative("maxSpeed", maxSpeed)?,
        ..Agent::default()
    })
}

/// Moves agents by ORCA, with the interface of Python-RVO2 and the results of RVO2.
#[pyclass(module = "throng.rvo2", subclass)]
#[derive(Clone)]
pub struct PyRVOSimulator {
    simulator: Simulator,
    defaults: Agent,
}

impl PyRVOSimulator {
    fn agent(&self, index: usize) -> PyResult<Agent> {
        item(&self.simulator.agents, index, "agent")
    }

    fn agent_mut(&mut self, index: usize) -> PyResult<&mut Agent> {
        self.agent(index).map(|_| &mut self.simulator.agents[index])
    }

    fn considered(&self, index: usize) -> PyResult<&Considered> {
        static NOTHING: Considered = Considered { neighbours: Vec::new(), walls: Vec::new(), lines: Vec::new() };
        self.agent(index).map(|_| self.simulator.considered(index).unwrap_or(&NOTHING))
    }
}

#[pymethods]
impl PyRVOSimulator {
    #[new]
    #[pyo3(signature = (timeStep, neighborDist, maxNeighbors, timeHorizon, timeHorizonObst, radius, maxSpeed, velocity=Point::default()))]
    fn new(
        timeStep: f32,
        neighborDist: f32,
        maxNeighbors: usize,
        timeHorizon: f32,
        timeHorizonObst: f32,
        radius: f32,
        maxSpeed: f32,
        velocity: Point,
    ) -> PyResult<Self> {
        let mut simulator = Simulator::default();
        simulator.time_step = positive("timeStep", timeStep)?;
        Ok(Self {
            simulator,
            defaults: agent_with(
                neighborDist,
                maxNeighbors,
                [timeHorizon, timeHorizonObst],
                radius,
                maxSpeed,
                velocity,
            )?,
        })
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    #[pyo3(signature = (neighbor_dist, max_neighbors, time_horizon, time_horizon_obst, radius, max_speed, velocity=Point::default()))]
    fn setAgentDefaults(
        &mut self,
        neighbor_dist: f32,
        max_neighbors: usize,
        time_horizon: f32,
        time_horizon_obst: f32,
        radius: f32,
        max_speed: f32,
        velocity: Point,
    ) -> PyResult<()> {
        self.defaults =
            agent_with(neighbor_dist, max_neighbors, [time_horizon, time_horizon_obst], radius, max_speed, velocity)?;
        Ok(())
    }

    #[pyo3(signature = (pos, neighborDist=None, maxNeighbors=None, timeHorizon=None, timeHorizonObst=None, radius=None, maxSpeed=None, velocity=None))]
    fn addAgent(
        &mut self,
        pos: Point,
        neighborDist: Option<f32>,
        maxNeighbors: Option<usize>,
        timeHorizon: Option<f32>,
        timeHorizonObst: Option<f32>,
        radius: Option<f32>,
        maxSpeed: Option<f32>,
        velocity: Option<Point>,
    ) -> PyResult<usize> {
        let agent = match (neighborDist, maxNeighbors, timeHorizon, timeHorizonObst, radius, maxSpeed, velocity) {
            (None, None, None, None, None, None, None) => self.defaults,
            (
                Some(range),
                Some(count),
                Some(horizon),
                Some(wall_horizon),
                Some(radius),
                Some(speed),
                Some(velocity),
            ) => agent_with(range, count, [horizon, wall_horizon], radius, speed, velocity)?,
            _ => return Err(PyValueError::new_err("give only pos, or every parameter; the setters change one")),
        };
        self.simulator.agents.push(Agent { position: pos.0, ..agent });
        Ok(self.simulator.agents.len() - 1)
    }

    fn addObstacle(&mut self, vertices: Vec<Point>) -> PyResult<usize> {
        let corners: Vec<Vec2> = vertices.iter().map(|point| point.0).collect();
        self.simulator
            .add_obstacle(&corners)
            .ok_or_else(|| PyRuntimeError::new_err("an obstacle needs two or more vertices"))
    }

    fn processObstacles(&mut self, py: Python) {
        py.detach(|| self.simulator.process_obstacles());
    }

    fn doStep(&mut self, py: Python) -> PyResult<()> {
        briefly(py, self.simulator.agents.len(), || self.simulator.step())
    }

    #[pyo3(signature = (point1, point2, radius=0.0))]
    fn queryVisibility(&self, point1: Point, point2: Point, radius: f32) -> bool {
        self.simulator.is_visible(point1.0, point2.0, radius)
    }

    fn getGlobalTime(&self) -> f32 {
        self.simulator.time
    }

    fn getTimeStep(&self) -> f32 {
        self.simulator.time_step
    }

    fn setTimeStep(&mut self, time_step: f32) -> PyResult<()> {
        self.simulator.time_step = positive("time_step", time_step)?;
        Ok(())
    }

    fn getNumAgents(&self) -> usize {
        self.simulator.agents.len()
    }

    fn getNumObstacleVertices(&self) -> usize {
        self.simulator.vertices().len()
    }

    fn getObstacleVertex(&self, vertex_no: usize) -> PyResult<(f32, f32)> {
        Ok(item(self.simulator.vertices(), vertex_no, "vertex")?.point.into())
    }

    fn getNextObstacleVertexNo(&self, vertex_no: usize) -> PyResult<usize> {
        Ok(item(self.simulator.vertices(), vertex_no, "vertex")?.next)
    }

    fn getPrevObstacleVertexNo(&self, vertex_no: usize) -> PyResult<usize> {
        Ok(item(self.simulator.vertices(), vertex_no, "vertex")?.previous)
    }

    fn getAgentNumAgentNeighbors(&self, agent_no: usize) -> PyResult<usize> {
        Ok(self.considered(agent_no)?.neighbours.len())
    }

    fn getAgentAgentNeighbor(&self, agent_no: usize, neighbor_no: usize) -> PyResult<usize> {
        item(&self.considered(agent_no)?.neighbours, neighbor_no, "neighbour")
    }

    fn getAgentNumObstacleNeighbors(&self, agent_no: usize) -> PyResult<usize> {
        Ok(self.considered(agent_no)?.walls.len())
    }

    fn getAgentObstacleNeighbor(&self, agent_no: usize, obstacle_no: usize) -> PyResult<usize> {
        item(&self.considered(agent_no)?.walls, obstacle_no, "obstacle neighbour")
    }

    fn getAgentNumORCALines(&self, agent_no: usize) -> PyResult<usize> {
        Ok(self.considered(agent_no)?.lines.len())
    }

    fn getAgentORCALine(&self, agent_no: usize, line_no: usize) -> PyResult<(f32, f32, f32, f32)> {
        let [point, direction] = item(&self.considered(agent_no)?.lines, line_no, "line")?;
        Ok((point.x, point.y, direction.x, direction.y))
    }

    fn getAgentMaxNeighbors(&self, agent_no: usize) -> PyResult<usize> {
        Ok(self.agent(agent_no)?.max_neighbors)
    }

    fn setAgentMaxNeighbors(&mut self, agent_no: usize, max_neighbors: usize) -> PyResult<()> {
        self.agent_mut(agent_no)?.max_neighbors = max_neighbors;
        Ok(())
    }

    fn getAgentMaxSpeed(&self, agent_no: usize) -> PyResult<f32> {
        Ok(self.agent(agent_no)?.max_speed)
    }

    fn setAgentMaxSpeed(&mut self, agent_no: usize, max_speed: f32) -> PyResult<()> {
        self.agent_mut(agent_no)?.max_speed = not_negative("max_speed", max_speed)?;
        Ok(())
    }

    fn getAgentNeighborDist(&self, agent_no: usize) -> PyResult<f32> {
        Ok(self.agent(agent_no)?.neighbor_dist)
    }

    fn setAgentNeighborDist(&mut self, agent_no: usize, neighbor_dist: f32) -> PyResult<()> {
        self.agent_mut(agent_no)?.neighbor_dist = not_negative("neighbor_dist", neighbor_dist)?;
        Ok(())
    }

    fn getAgentRadius(&self, agent_no: usize) -> PyResult<f32> {
        Ok(self.agent(agent_no)?.radius)
    }

    fn setAgentRadius(&mut self, agent_no: usize, radius: f32) -> PyResult<()> {
        self.agent_mut(agent_no)?.radius = not_negative("radius", radius)?;
        Ok(())
    }

    fn getAgentTimeHorizon(&self, agent_no: usize) -> PyResult<f32> {
        Ok(self.agent(agent_no)?.time_horizon)
    }

    fn setAgentTimeHorizon(&mut self, agent_no: usize, time_horizon: f32) -> PyResult<()> {
        self.agent_mut(agent_no)?.time_horizon = positive("time_horizon", time_horizon)?;
        Ok(())
    }

    fn getAgentTimeHorizonObst(&self, agent_no: usize) -> PyResult<f32> {
        Ok(self.agent(agent_no)?.time_horizon_obst)
    }

    fn setAgentTimeHorizonObst(&mut self, agent_no: usize, timeHorizonObst: f32) -> PyResult<()> {
        self.agent_mut(agent_no)?.time_horizon_obst = positive("timeHorizonObst", timeHorizonObst)?;
        Ok(())
    }

    fn getAgentPosition(&self, agent_no: usize) -> PyResult<(f32, f32)> {
        Ok(self.agent(agent_no)?.position.into())
    }

    fn setAgentPosition(&mut self, agent_no: usize, position: Point) -> PyResult<()> {
        self.agent_mut(agent_no)?.position = position.0;
        Ok(())
    }

    fn getAgentVelocity(&self, agent_no: usize) -> PyResult<(f32, f32)> {
        Ok(self.agent(agent_no)?.velocity.into())
    }

    fn setAgentVelocity(&mut self, agent_no: usize, velocity: Point) -> PyResult<()> {
        self.agent_mut(agent_no)?.velocity = velocity.0;
        Ok(())
    }

    fn getAgentPrefVelocity(&self, agent_no: usize) -> PyResult<(f32, f32)> {
        Ok(self.agent(agent_no)?.preferred_velocity.into())
    }

    fn setAgentPrefVelocity(&mut self, agent_no: usize, velocity: Point) -> PyResult<()> {
        self.agent_mut(agent_no)?.preferred_velocity = velocity.0;
        Ok(())
    }
}
