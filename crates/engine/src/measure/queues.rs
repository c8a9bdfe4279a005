//! Measures the queue at each door and flight.
//!
//! A slow person belongs to the queue of the passage that they cross next, so no area has to be drawn around it.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use throng_core::frame::Frame;
use throng_core::geom::{Bounds, Segment};
use throng_core::sim::Passage;
use throng_core::spatial::Bvh;

/// Someone who wants to leave is queuing while slower than this, in metres per second.
pub(crate) const QUEUE_SPEED: f32 = 0.3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Queue {
    /// This many people have passed, and this many were still waiting at the end.
    pub passed: usize,
    pub left: usize,
    /// The queue had at most this many people, at this time in seconds.
    pub longest: u32,
    pub longest_at: f64,
    /// They have queued for this many seconds together.
    pub waited: f64,
}

#[derive(Clone, Default)]
struct Person {
    position: Option<DVec2>,
    last_passage: Option<usize>,
    /// The person was slow at these samples since crossing the last entrance.
    slow_samples: Vec<u32>,
}

pub(super) struct QueueMonitor {
    /// Each layer lists its entrances with their passages, and has an index of them.
    layers: Vec<(Vec<(usize, Segment)>, Bvh)>,
    people: Vec<Person>,
    passages: Vec<Tally>,
}

#[derive(Clone, Default)]
struct Tally {
    passed: usize,
    left: usize,
    /// The queue had this length at each sample.
    lengths: Vec<u32>,
}

impl Tally {
    fn take_samples(&mut self, person: &mut Person) {
        for sample in person.slow_samples.drain(..).map(|sample| sample as usize) {
            self.lengths.resize(self.lengths.len().max(sample + 1), 0);
            self.lengths[sample] += 1;
        }
    }
}

impl QueueMonitor {
    pub fn new(passages: &[Passage], layer_count: usize) -> Self {
        let mut entrances = vec![Vec::new(); layer_count];
        for (index, passage) in passages.iter().enumerate() {
            passage.entrances.iter().for_each(|&(layer, line)| entrances[usize::from(layer)].push((index, line)));
        }
        let indexed = |own: Vec<(usize, Segment)>| {
            let index = Bvh::new(own.iter().map(|it| it.1.bounds()));
            (own, index)
        };
        Self {
            layers: entrances.into_iter().map(indexed).collect(),
            people: Vec::new(),
            passages: vec![Tally::default(); passages.len()],
        }
    }

    /// Follows everyone through a frame. `sample` is the frame's number among the samples, if it is one.
    pub fn see(&mut self, frame: &Frame, sample: Option<u32>) {
        self.people
            .resize(self.people.len().max(frame.agents.last().map_or(0, |it| it.id.0 as usize + 1)), Person::default());
        for agent in &frame.agents {
            let person = &mut self.people[agent.id.0 as usize];
            let here = agent.position.truncate();
            let step = Segment::new(person.position.replace(here).unwrap_or(here), here);
            let (entrances, index) = &self.layers[usize::from(agent.layer)];
            index.in_area(Bounds::of([step.start, step.end]), |entrance| {
                let (passage, line) = entrances[entrance as usize];
                if line.passed_by(step).is_some() {
                    self.passages[passage].passed += usize::from(person.last_passage.replace(passage) != Some(passage));
                    self.passages[passage].take_samples(person);
                }
            });
            person.slow_samples.extend(sample.filter(|_| {
                agent.velocity.length() < QUEUE_SPEED && !(agent.premoving || agent.awaits_service || agent.finished)
            }));
        }
    }

    /// Counts those who still wait in the last frame towards the nearest entrance on their layer.
    pub fn finish(&mut self, frame: &Frame) {
        for agent in frame.agents.iter().filter(|agent| !agent.finished && !agent.awaits_service) {
            let distance = |entrance: &&(usize, Segment)| entrance.1.distance(agent.position.truncate());
            let nearest =
                self.layers[usize::from(agent.layer)].0.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let person = self.people.get_mut(agent.id.0 as usize).filter(|person| !person.slow_samples.is_empty());
            if let Some((&(passage, _), person)) = nearest.zip(person) {
                self.passages[passage].left += 1;
                self.passages[passage].take_samples(person);
            }
        }
    }

    /// Returns the queue of each passage. The samples are `interval` seconds apart.
    pub fn queues(&self, interval: f64) -> Vec<Queue> {
        let queue = |Tally { passed, left, lengths: counts }: &Tally| {
            let (at, &longest) = counts.iter().enumerate().rev().max_by_key(|it| it.1).unwrap_or((0, &0));
            let waited = counts.iter().map(|&count| u64::from(count)).sum::<u64>() as f64 * interval;
            Queue { passed: *passed, left: *left, longest, longest_at: at as f64 * interval, waited }
        };
        self.passages.iter().map(queue).collect()
    }
}
