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
    /// This many people have passed.
    pub passed: usize,
    /// The queue had at most this many people, at this time in seconds.
    pub longest: u32,
    pub longest_at: f64,
    /// All who passed have queued for this many seconds together.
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
    /// Each passage has the number of people who passed it, and its queue at each sample.
    passages: Vec<(usize, Vec<u32>)>,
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
            passages: vec![(0, Vec::new()); passages.len()],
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
                let changes_side = (line.side(step.start) > 0.0) != (line.side(step.end) > 0.0);
                if changes_side && step.side(line.start) * step.side(line.end) <= 0.0 {
                    let (passed, queue) = &mut self.passages[passage];
                    *passed += usize::from(person.last_passage.replace(passage) != Some(passage));
                    for sample in person.slow_samples.drain(..).map(|sample| sample as usize) {
                        queue.resize(queue.len().max(sample + 1), 0);
                        queue[sample] += 1;
                    }
                }
            });
            person.slow_samples.extend(
                sample.filter(|_| agent.velocity.length() < QUEUE_SPEED && !agent.premoving && !agent.finished),
            );
        }
    }

    /// Returns the queue of each passage. The samples are `interval` seconds apart.
    pub fn queues(&self, interval: f64) -> Vec<Queue> {
        let queue = |(passed, counts): &(usize, Vec<u32>)| {
            let (at, &longest) = counts.iter().enumerate().rev().max_by_key(|it| it.1).unwrap_or((0, &0));
            let waited = counts.iter().map(|&count| f64::from(count)).sum::<f64>() * interval;
            Queue { passed: *passed, longest, longest_at: at as f64 * interval, waited }
        };
        self.passages.iter().map(queue).collect()
    }
}
