//! This module holds the goals of a scene in their sets, and the record of who holds which.

use super::QueueLayout;
use glam::DVec2;
use std::collections::BTreeMap;
use throng_core::geom::{Bounds, Shape};
use throng_core::input::{Located, Report, Span};

pub(crate) trait Goal: Send + Sync {
    fn shape(&self, time: f64) -> Shape;

    /// Returns the line that the goal's centroid travels along.
    fn track(&self) -> &[DVec2] {
        &[]
    }

    fn moves(&self) -> bool {
        !self.track().is_empty()
    }

    fn queue_layout(&self) -> Option<&QueueLayout> {
        None
    }

    /// Returns the indices of a train and of its door, if the goal is to board there.
    fn train_door(&self) -> Option<[usize; 2]> {
        None
    }
}

/// A listed goal is one that a goal set declares.
pub(crate) struct ListedGoal {
    pub goal: Box<dyn Goal>,
    pub set: usize,
    pub id: u32,
    pub capacity: u32,
    pub weight: f64,
    pub layer: u8,
    pub is_queue_layout: bool,
    /// The behaviour file declares the goal here.
    pub span: Span,
}

#[derive(Default)]
struct Set {
    id: u32,
    indices: BTreeMap<u32, u32>,
    /// This is true if a goal of the set has been reported as wrong.
    damaged: bool,
}

/// This holds every goal of every set, indexed in the order of the file.
#[derive(Default)]
pub(crate) struct Goals {
    listed: Vec<ListedGoal>,
    sets: Vec<Set>,
    set_of_id: BTreeMap<u32, usize>,
    /// This is true if the id of some set has been reported as wrong.
    damaged: bool,
}

impl Goals {
    /// Notes that the id of a set has been reported as wrong, so that no reference to a set is reported as well.
    pub fn note_damaged_id(&mut self) {
        self.damaged = true;
    }

    /// Notes that a goal of this set has been reported as wrong.
    pub fn note_damaged_goal(&mut self, set: usize) {
        self.sets[set].damaged = true;
    }

    /// Returns the index of the set with this id, and whether that set has only now been made.
    pub fn open_set(&mut self, id: u32) -> (usize, bool) {
        let set = *self.set_of_id.entry(id).or_insert(self.sets.len());
        let is_new = set == self.sets.len();
        if is_new {
            self.sets.push(Set { id, ..Set::default() });
        }
        (set, is_new)
    }

    /// Adds a goal, and returns whether its id was still free in its set.
    pub fn add(&mut self, goal: ListedGoal) -> bool {
        let is_free = self.sets[goal.set].indices.insert(goal.id, self.listed.len() as u32).is_none();
        self.listed.push(goal);
        is_free
    }

    /// Returns the index of the set that a `goal_set` attribute names, or reports the problem.
    pub fn find_set(&self, set_id: Located<u32>, report: &mut Report) -> Option<usize> {
        let Located { value: id, place, .. } = set_id;
        let Some(&set) = self.set_of_id.get(&id) else {
            (!self.damaged).then_some(())?;
            let known: Vec<String> = self.set_of_id.keys().take(1000).map(u32::to_string).collect();
            report.error(place, format!("there is no goal set {id}")).choose_from("", known.iter().map(String::as_str));
            return None;
        };
        if self.sets[set].indices.is_empty() && !self.sets[set].damaged {
            report.error(place, format!("goal set {id} has no goals")).hint("add a <Goal> to it");
            return None;
        }
        Some(set)
    }

    /// Returns the index of the goal that the attributes `goal_set` and `goal` name, or reports the problem.
    pub fn find_goal(&self, set_id: Located<u32>, goal_id: Located<u32>, report: &mut Report) -> Option<u32> {
        let set = &self.sets[self.find_set(set_id, report)?];
        let id = goal_id.value;
        if !set.indices.contains_key(&id) && !set.damaged {
            let known: Vec<String> = set.indices.keys().take(1000).map(u32::to_string).collect();
            let problem = report.error(goal_id.place, format!("goal set {} has no goal {id}", set.id));
            problem.choose_from("", known.iter().map(String::as_str));
        }
        set.indices.get(&id).copied()
    }

    pub fn get(&self, index: u32) -> &dyn Goal {
        &*self.listed[index as usize].goal
    }

    pub fn replace(&mut self, index: u32, goal: impl Goal + 'static) {
        self.listed[index as usize].goal = Box::new(goal);
    }

    pub fn span(&self, index: u32) -> Span {
        self.listed[index as usize].span
    }

    pub fn shape(&self, index: u32, time: f64) -> Shape {
        self.get(index).shape(time)
    }

    #[inline]
    pub fn is_queue_layout(&self, index: u32) -> bool {
        self.listed[index as usize].is_queue_layout
    }

    pub fn weight(&self, index: u32) -> f64 {
        self.listed[index as usize].weight
    }

    pub fn layer(&self, index: u32) -> u8 {
        self.listed[index as usize].layer
    }

    pub fn indices(&self) -> std::ops::Range<u32> {
        0..self.listed.len() as u32
    }

    /// Returns how many agents hold a goal.
    pub fn holders(&self, index: u32, occupancy: &GoalOccupancy) -> u32 {
        self.listed[index as usize].capacity - occupancy.room[index as usize]
    }

    /// Returns the index of the goal that a file knows by these ids.
    pub fn by_ids(&self, set: u32, goal: u32) -> Option<u32> {
        self.sets[*self.set_of_id.get(&set)?].indices.get(&goal).copied()
    }

    pub fn name(&self, index: u32) -> String {
        let listed = &self.listed[index as usize];
        format!("{} of set {}", listed.id, self.sets[listed.set].id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &dyn Goal> {
        self.listed.iter().map(|listed| &*listed.goal)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.iter().flat_map(|goal| {
            let places = goal.queue_layout().map_or(&[][..], |layout| &layout.places);
            goal.shape(0.0).outline().into_iter().chain(goal.track().iter().chain(places).copied())
        }))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct GoalOccupancy {
    /// Each goal has this many places left.
    room: Vec<u32>,
    /// Each set lists its goals that have room. Those that were once full come last.
    available: Vec<Vec<u32>>,
    /// A full goal was last released in this tick.
    pub freed_at: Option<u64>,
}

impl GoalOccupancy {
    pub fn new(goals: &Goals) -> Self {
        let mut available = vec![Vec::new(); goals.sets.len()];
        for (listed, index) in goals.listed.iter().zip(0..).filter(|(listed, _)| listed.capacity > 0) {
            available[listed.set].push(index);
        }
        Self { room: goals.listed.iter().map(|listed| listed.capacity).collect(), available, freed_at: None }
    }

    pub fn available(&self, set: usize) -> &[u32] {
        &self.available[set]
    }

    pub fn has_room(&self, goal: u32) -> bool {
        self.room[goal as usize] > 0
    }

    pub(super) fn take(&mut self, goals: &Goals, goal: u32) {
        self.room[goal as usize] -= 1;
        if !self.has_room(goal) {
            self.available[goals.listed[goal as usize].set].retain(|&other| other != goal);
        }
    }

    pub(super) fn release(&mut self, goals: &Goals, goal: u32, tick: u64) {
        if !self.has_room(goal) {
            self.available[goals.listed[goal as usize].set].push(goal);
            self.freed_at = Some(tick);
        }
        self.room[goal as usize] += 1;
    }
}
