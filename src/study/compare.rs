//! Runs one scene under several models and seeds.

use crate::geom::Bounds;
use crate::measure::{Quality, Watcher};
use crate::project::{Registry, Request};
use crate::sim::{About, Clock, Ending, Simulation};
use glam::DVec2;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A picture holds at most this many trails, of about this many points.
const MOST_TRAILS: usize = 250;
const MOST_POINTS: u64 = 1500;

pub(super) struct Trail {
    pub class: u32,
    pub points: Vec<DVec2>,
    pub finished: bool,
}

pub(super) struct Run {
    pub arrived: f64,
    /// When the last agent finished, if all did.
    pub cleared_at: Option<f64>,
    pub quality: Quality,
    pub stuck: usize,
    pub step_ms: f64,
    pub trails: Vec<Trail>,
}

pub(crate) struct Comparison {
    pub(super) name: String,
    pub(super) about: Arc<About>,
    pub(super) agents: usize,
    /// Each model with its runs, by seed.
    pub(super) models: Vec<(String, Vec<Run>)>,
}

impl Comparison {
    /// `first` is the scene as loaded under any one model. Each run has one thread to itself, so that its steps can be timed.
    pub fn run(
        registry: &Registry,
        request: &Request,
        (name, first): (String, &dyn Simulation),
        (models, seeds): (&[String], usize),
        on_progress: impl Fn() + Sync,
    ) -> Result<Self, String> {
        let (next, about) = (AtomicUsize::new(0), Arc::clone(first.about()));
        let one = |job: usize| {
            let (model, seed) = (&models[job / seeds], about.seed.wrapping_add((job % seeds) as u64));
            let opened = registry.open(&Request { model: Some(model.clone()), seed: Some(seed), ..request.clone() });
            let why = opened.diagnostics.last().map_or("", |problem| &problem.message);
            let run = watch(
                opened.project.ok_or(format!("{model} cannot run with seed {seed}: {why}"))?.simulation,
                job.is_multiple_of(seeds),
            );
            on_progress();
            Ok::<_, String>((job, run))
        };
        let work = || -> Result<Vec<(usize, Run)>, String> {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(1)
                .build()
                .map_err(|error| format!("cannot start a thread: {error}"))?;
            pool.install(|| {
                std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&job| job < models.len() * seeds)
                    .map(one)
                    .collect()
            })
        };
        let shares: Result<Vec<_>, String> = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..rayon::current_num_threads()).map(|_| scope.spawn(work)).collect();
            workers.into_iter().map(|worker| worker.join().map_err(|_| "a run failed unexpectedly")?).collect()
        });
        let mut runs: Vec<(usize, Run)> = shares?.into_iter().flatten().collect();
        runs.sort_by_key(|&(job, _)| job);
        let mut runs = runs.into_iter().map(|(_, run)| run);
        let models = models.iter().map(|model| (model.clone(), runs.by_ref().take(seeds).collect())).collect();
        Ok(Self { name, about, agents: first.tally().agents, models })
    }

    pub(super) fn seeds(&self) -> usize {
        self.models.first().map_or(0, |(_, runs)| runs.len())
    }

    /// Holds the scene, and the trails unless they stray far from it.
    pub(super) fn extent(&self) -> Bounds {
        let (scene, trails) = (self.about.bounds, self.models.iter().flat_map(|(_, runs)| &runs[0].trails));
        let near = scene.grown(scene.size().max_element().max(20.0));
        scene
            .union(Bounds::of(trails.flat_map(|trail| &trail.points).copied().filter(|&point| near.contains(point))))
            .grown(1.0)
    }
}

fn watch(mut simulation: Box<dyn Simulation>, with_trails: bool) -> Run {
    let (about, mut frame, mut stepping) = (Arc::clone(simulation.about()), simulation.frame(), Duration::ZERO);
    let (mut watcher, stride) = (Watcher::new(about.walls.clone()), frame.agents.len().div_ceil(MOST_TRAILS).max(1));
    let traced: Vec<_> =
        frame.agents.iter().step_by(stride).filter(|_| with_trails).map(|agent| (agent.id, agent.class)).collect();
    let mut trails: Vec<Trail> =
        traced.iter().map(|&(_, class)| Trail { class, points: Vec::new(), finished: false }).collect();
    let period = (Clock::steps_in(about.duration, about.time_step) / MOST_POINTS)
        .clamp(1, Clock::steps_in(1.0, about.time_step).max(1));
    let least_move = about.bounds.size().max_element() / 250.0;
    let ending = loop {
        watcher.see(&frame);
        for (trail, agent) in
            trails.iter_mut().zip(&traced).filter_map(|(trail, &(id, _))| Some((trail, frame.agent(id)?)))
        {
            let point = agent.position.truncate();
            let due = frame.step.is_multiple_of(period)
                && trail.points.last().is_none_or(|last| last.distance(point) > least_move);
            if !trail.finished && (due || agent.finished) && (trail.points.len() as u64) < MOST_POINTS {
                trail.points.push(point);
            }
            trail.finished |= agent.finished;
        }
        if let Some(ending) = simulation.ending() {
            break ending;
        }
        let began = Instant::now();
        simulation.step();
        stepping += began.elapsed();
        simulation.write_frame(&mut frame);
    };
    let tally = simulation.tally();
    Run {
        arrived: tally.finished as f64 / tally.agents.max(1) as f64,
        cleared_at: (ending == Ending::AllFinal).then(|| simulation.time()),
        quality: watcher.quality(),
        stuck: simulation.stuck().len(),
        step_ms: stepping.as_secs_f64() * 1000.0 / simulation.steps().max(1) as f64,
        trails,
    }
}
