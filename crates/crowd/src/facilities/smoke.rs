//! This facility exposes people to smoke: it slows them, adds to their doses, and shows them where not to go.

use super::{Facility, news};
use crate::agents::{Intent, Memory};
use crate::behavior::{Agent, InState, World};
use crate::explanation::Explanation;
use crate::nav::MarkId;
use crate::site::{Air, Patch, Site, Smoke};
use glam::DVec2;
use std::sync::Arc;
use throng_core::draw::{Canvas, Color, Primitive};
use throng_core::frame::FigureTable;
use throng_core::geom::{Bounds, polygon};
use throng_core::input::{Diagnostic, Severity};
use throng_core::sim::Clock;

/// People see smoke from this many metres away.
const SIGHT: f64 = 20.0;
/// Each patch is shown to those near it once in this many seconds.
const SHOWING_PERIOD: f64 = 1.0;
/// Smoke is drawn as sheets at these heights above the floor, in metres.
const SHEETS: [f64; 3] = [0.4, 0.9, 1.4];
/// The smoke of a fire model is drawn in squares with sides of at least this many metres, and at most this many along a side.
const DRAWN_SIDE: f64 = 0.5;
const MOST_DRAWN: f64 = 40.0;
const SOOT: Color = Color::rgb(150, 140, 132);

/// This is the record of one layer.
#[derive(Clone, Copy, Default)]
struct Floor {
    /// Someone who had not finished was last on the layer at this second.
    last_occupied_at: Option<f64>,
    highest_dose: f64,
}

#[derive(Clone)]
pub(super) struct Exposure {
    /// Each agent has a fractional effective dose, by id.
    doses: Vec<f64>,
    floors: Vec<Floor>,
    /// For each patch, this holds whether its smoke is thick enough to be avoided.
    is_thick: Vec<bool>,
}

fn air_at(agent: Agent) -> Air {
    agent.site().smoke.as_ref().map_or(Air::CLEAN, |smoke| agent.world.smoke.air(smoke, agent.spot()))
}

fn warn(world: &mut World, kind: &'static str, message: String, hint: &str) {
    if world.warned.insert((0, kind)) {
        let mut warning = Diagnostic::new(Severity::Warning, message);
        warning.hint(hint);
        world.warnings.push(warning);
    }
}

/// Says whether an agent sees a patch. Someone inside a zone cannot keep out of it, and so takes no note of it.
fn notices(agent: Agent, patch: &Patch) -> bool {
    let position = agent.position();
    let sees = |point: DVec2| agent.sees(point.move_towards(position, 0.05), SIGHT);
    match patch.is_zone {
        true => {
            !polygon::contains(&patch.outline, position)
                && polygon::edges(&patch.outline).any(|edge| sees(edge.nearest(position)) || sees(edge.at(0.5)))
        }
        false => sees(patch.probe.point),
    }
}

impl Exposure {
    pub fn new(site: &Site) -> Self {
        let patches = site.smoke.as_ref().map_or(0, |smoke| smoke.patches.len());
        Self {
            doses: Vec::new(),
            floors: vec![Floor::default(); site.layers.list.len()],
            is_thick: vec![false; patches],
        }
    }

    fn show_patches(&mut self, smoke: &Smoke, world: &mut World) {
        let period = Clock::steps_in(SHOWING_PERIOD, world.clock.dt).max(1);
        let first = (world.clock.tick % period) as usize;
        for (index, patch) in smoke.patches.iter().enumerate().skip(first).step_by(period as usize) {
            let mark = MarkId::Smoke(index as u32);
            let is_thick = world.smoke.air(smoke, patch.probe).extinction() >= smoke.avoided_extinction;
            if std::mem::replace(&mut self.is_thick[index], is_thick) && !is_thick {
                world.knowledge.retract(mark);
            }
            if is_thick {
                let area = Bounds::of(patch.outline.iter().copied()).grown(SIGHT);
                news::show_to(world, mark, (area, patch.probe.layer), |agent| notices(agent, patch));
            }
        }
    }

    fn add_doses(&mut self, smoke: &Smoke, world: &mut World) {
        self.doses.resize(world.agents.entered() as usize, 0.0);
        let mut overcome = Vec::new();
        for agent in world.visible().filter(|agent| !agent.state().is_final) {
            let dose = &mut self.doses[agent.id().0 as usize];
            if !world.incapacitated.contains(&agent.id()) {
                *dose += air_at(agent).dose_rate() * world.clock.dt;
                overcome.extend((*dose >= smoke.incapacitating_dose).then(|| agent.id()));
            }
            let floor = &mut self.floors[usize::from(agent.layer())];
            *floor = Floor { last_occupied_at: Some(world.clock.now()), highest_dose: floor.highest_dose.max(*dose) };
        }
        world.incapacitated.extend(overcome);
    }
}

impl Facility for Exposure {
    fn before_thinking(&mut self, world: &mut World, _: &[Intent], _: &[Memory]) {
        if let Some(smoke) = &Arc::clone(&world.site).smoke {
            self.show_patches(smoke, world);
        }
    }

    fn steers(&self) -> bool {
        true
    }

    fn steer(&self, agent: Agent, intent: Intent) -> Intent {
        let Some(smoke) = agent.site().smoke.as_ref().filter(|_| !agent.world.incapacitated.contains(&agent.id()))
        else {
            return Intent::default();
        };
        let share = smoke.law.share(agent.params().pref_speed.into(), air_at(agent).extinction());
        Intent { speed: intent.speed * share as f32, ..intent }
    }

    fn after_moving(&mut self, world: &mut World, _: &[Intent]) {
        if let Some(smoke) = &Arc::clone(&world.site).smoke {
            self.add_doses(smoke, world);
        }
    }

    fn after_arrivals(&mut self, world: &mut World) {
        let site = Arc::clone(&world.site);
        let Some(smoke) = &site.smoke else { return };
        let now = world.clock.now();
        if let Err(error) = world.smoke.advance(smoke, now) {
            warn(
                world,
                "smoke unreadable",
                format!("the smoke is held as it was at {now:.0} s, as this cannot be read: {error}"),
                "the file has changed since the scene was opened",
            );
        }
        let end = smoke.slices.iter().filter_map(|it| it.slice.times.last().copied()).reduce(f64::min);
        if let Some(end) = end.filter(|&end| now > end + 1.0 && !world.warned.contains(&(0, "smoke ended"))) {
            warn(
                world,
                "smoke ended",
                format!("the fire model ends at {end:.0} s, and its smoke stays as it then is"),
                "run FDS for as long as the evacuation takes",
            );
        }
    }

    fn explain(&self, agent: Agent, out: &mut Explanation) {
        let extinction = air_at(agent).extinction();
        if extinction > 0.01 {
            out.note(
                "Smoke",
                format!("{extinction:.2} /m, visibility {:.1} m", 3.0 / extinction),
                "The extinction coefficient here",
            );
        }
        if let Some(dose) = self.doses.get(agent.id().0 as usize).filter(|&&dose| dose > 0.0) {
            out.note(
                "Dose",
                format!("{dose:.3}"),
                "Its fractional effective dose of carbon monoxide and lack of oxygen",
            );
        }
    }

    fn figures(&self, world: &World) -> Option<FigureTable> {
        let smoke = world.site.smoke.as_ref()?;
        let row = |layer: usize| {
            let Floor { last_occupied_at, highest_dose } = self.floors[layer];
            let present =
                || world.visible().filter(|agent| usize::from(agent.layer()) == layer && !agent.state().is_final);
            let last_out = last_occupied_at.filter(|_| present().next().is_none());
            let untenable_at = smoke.untenable_at[layer];
            // A layer that someone has not left has no margin to spare.
            let most = if last_out.is_some() { f64::INFINITY } else { 0.0 };
            let margin = untenable_at.zip(last_occupied_at).map(|(untenable, out)| (untenable - out).min(most));
            let values = vec![
                untenable_at,
                last_out,
                margin,
                Some(present().count() as f64),
                Some(highest_dose),
                Some(present().filter(|agent| world.incapacitated.contains(&agent.id())).count() as f64),
            ];
            (world.site.layers.list[layer].name.clone(), values)
        };
        let has_smoke = |&layer: &usize| smoke.patches.iter().any(|patch| usize::from(patch.probe.layer) == layer);
        Some(FigureTable {
            key: "smoke",
            title: "Smoke on",
            columns: &[
                ("untenable_at", "untenable from, s"),
                ("last_out", "last out, s"),
                ("margin", "margin, s"),
                ("still_inside", "still inside"),
                ("highest_dose", "highest dose"),
                ("incapacitated", "incapacitated"),
            ],
            rows: (0..self.floors.len()).filter(has_smoke).map(row).collect(),
        })
    }

    fn draw(&self, world: &World, canvas: &mut Canvas) {
        let Some(smoke) = &world.site.smoke else { return };
        let tint =
            |spot| SOOT.with_alpha(0.3 * (1.0 - (-1.5 * world.smoke.air(smoke, spot).extinction() as f32).exp()));
        canvas.depth_mask(false);
        for height in SHEETS {
            let lifted =
                |point: DVec2, layer: u8| point.extend(world.site.layers.list[usize::from(layer)].height + height);
            for patch in smoke.patches.iter().filter(|patch| patch.is_zone) {
                let corners =
                    polygon::triangulate(&patch.outline).into_iter().map(|corner| lifted(corner, patch.probe.layer));
                canvas.color(tint(patch.probe)).begin(Primitive::Triangles).vertices(corners);
            }
            for slice in smoke.slices.iter().filter(|it| it.slice.hazard == throng_core::sim::Hazard::Extinction) {
                let area = slice.bounds();
                let counts = (area.size() / DRAWN_SIDE).ceil().min(DVec2::splat(MOST_DRAWN));
                for (&layer, row) in
                    slice.layers.iter().flat_map(|layer| (0..counts.y as u32).map(move |row| (layer, row)))
                {
                    let mut strip = canvas.begin(Primitive::QuadStrip);
                    for corner in (0..=counts.x as u32)
                        .flat_map(|column| [row + 1, row].map(|row| DVec2::new(column.into(), row.into())))
                    {
                        let point = area.min + area.size() * corner / counts;
                        strip.color(tint(crate::nav::Spot { point, layer })).vertex(lifted(point, layer));
                    }
                }
            }
        }
    }
}
