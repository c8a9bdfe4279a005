//! This module shows lifts: in the inspector, in the summary, and in the scene.

use super::super::boarding::{draw_block, draw_leaves};
use super::Lifts;
use super::car::{Car, Phase};
use crate::behavior::Agent;
use crate::site::{Lift, Site};
use glam::DVec2;
use throng_core::draw::{Align, Anchor, Canvas, Color, Primitive, theme};
use throng_core::frame::FigureTable;
use throng_core::geom::polygon;

const CAR_HEIGHT: f64 = 2.2;
/// The doors and the sides of a car are drawn this many metres high, so that those inside can be seen.
const PANEL_HEIGHT: f64 = 1.1;
const CAR: Color = Color::rgb(86, 140, 190);
const STEEL: Color = Color::rgb(170, 180, 192);

/// Says where a car is and what it is doing, as this agent sees it.
fn whereabouts(car: &Car, lift: &Lift, agent: Agent) -> String {
    let height = car.height(lift, agent.world.clock.now());
    let nearest = lift.landings.iter().min_by_key(|landing| (landing.height - height).abs().to_bits());
    let floor = nearest.map_or("", |landing| &agent.site().layers.list[usize::from(landing.layer)].name);
    let doing = match car.phase {
        Phase::Flying { to, .. } => {
            let is_rising = to > car.landing;
            let comes = (agent.height() > height + 0.01 && is_rising) || (agent.height() < height - 0.01 && !is_rising);
            format!("and {} {}", if comes { "coming" } else { "going" }, if is_rising { "up" } else { "down" })
        }
        Phase::Idle => "with its doors shut".into(),
        Phase::Closing { .. } => "and closing its doors".into(),
        Phase::Failed { .. } => "and has failed".into(),
        _ => "with its doors open".into(),
    };
    format!("is at {floor} {doing}")
}

impl Lifts {
    pub(super) fn sentence(&self, agent: Agent) -> Option<String> {
        let site = agent.site();
        let Some(passenger) = self.passengers.get(&agent.id()) else {
            let index = self.car_of(agent.id())?;
            let lift = &site.lifts[index];
            let rider = self.cars[index].riders.iter().find(|rider| rider.id == agent.id())?;
            let to = &site.layers.list[usize::from(lift.landings[rider.to].layer)].name;
            return Some(format!(
                "Riding to {to} in lift {}, which {}.",
                lift.name,
                whereabouts(&self.cars[index], lift, agent)
            ));
        };
        let distance = |&index: &usize| {
            (self.cars[index].height(&site.lifts[index], agent.world.clock.now()) - agent.height()).abs().to_bits()
        };
        let index = passenger
            .called_by
            .or_else(|| self.working(site, passenger.bank).min_by_key(distance))
            .unwrap_or(passenger.lift);
        let lift = &site.lifts[index];
        Some(match passenger {
            _ if passenger.called_by.is_some() => format!("Boarding lift {}.", lift.name),
            _ if !passenger.can_board => format!("Waiting at lift {} for the rest of its party.", lift.name),
            _ => format!("Waiting for lift {}, which {}.", lift.name, whereabouts(&self.cars[index], lift, agent)),
        })
    }

    pub(super) fn table(&self, site: &Site) -> FigureTable {
        let row = |(car, lift): (&Car, &Lift)| {
            let tally = &car.tally;
            let has_carried = tally.carried > 0;
            let trapped = if matches!(car.phase, Phase::Failed { .. }) { car.riders.len() } else { 0 };
            let values = vec![
                Some(tally.carried.into()),
                Some(tally.trips.into()),
                Some(tally.most_aboard as f64),
                has_carried.then(|| tally.waited / f64::from(tally.carried)),
                has_carried.then_some(tally.longest_wait),
                Some(trapped as f64),
            ];
            (lift.name.clone(), values)
        };
        FigureTable {
            key: "lifts",
            title: "Lift",
            columns: &[
                ("carried", "carried"),
                ("flights", "flights"),
                ("most_aboard", "most aboard"),
                ("mean_wait", "mean wait, s"),
                ("longest_wait", "longest wait, s"),
                ("trapped", "trapped"),
            ],
            rows: self.cars.iter().zip(&site.lifts).map(row).collect(),
        }
    }
}

pub(super) fn draw(car: &Car, lift: &Lift, time: f64, canvas: &mut Canvas) {
    let floor = car.height(lift, time);
    let middle = lift.at(DVec2::new(0.0, lift.size.y / 2.0));
    let outline: Vec<DVec2> = lift.outline().into_iter().map(|corner| corner.move_towards(middle, 0.12)).collect();
    let color = if matches!(car.phase, Phase::Failed { .. }) { theme::FORBIDDEN } else { CAR };
    draw_block(canvas.color(color), &outline, [floor - 0.15, floor + 0.02]);
    for side in polygon::edges(&outline).skip(1) {
        draw_block(canvas, &side.strip(0.02, 0.0), [floor, floor + PANEL_HEIGHT]);
    }
    canvas
        .line_width(1.5)
        .begin(Primitive::LineLoop)
        .vertices(outline.iter().map(|corner| corner.extend(floor + CAR_HEIGHT)));
    canvas
        .begin(Primitive::Lines)
        .vertices(outline.iter().flat_map(|corner| [corner.extend(floor), corner.extend(floor + CAR_HEIGHT)]));
    for (index, landing) in lift.landings.iter().enumerate() {
        let openness = if index == car.landing { car.openness(lift, time) } else { 0.0 };
        draw_leaves(canvas.color(STEEL), lift.door, openness, [landing.height, landing.height + PANEL_HEIGHT]);
    }
    canvas.color(theme::TEXT).text_size(11.0);
    canvas.write_aligned_text(&lift.name, middle.extend(floor + CAR_HEIGHT), Align::Center, Anchor::Bottom);
}
