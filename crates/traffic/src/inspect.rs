//! Explains one car by its plan and its records, and all of them by their lines in space and time.

use super::road::TICKS;
use super::scene::{STATES, Traffic};
use super::trip::places;
use super::{Plan, TICK};
use std::sync::Arc;
use throng_core::draw::{Canvas, Inspection, Overlay, Primitive};
use throng_core::frame::{AgentId, Section};
use throng_core::sim::Timetable;

impl Traffic {
    /// Returns the line of each car in the space-time diagram.
    pub(crate) fn build_timetable(&self) -> Timetable {
        let line = |plan: &Arc<Plan>| {
            let point = |(tick, it): (i64, &super::planner::Sample)| {
                ([(tick - self.origin) as f64 * TICK, it.s], self.geometry.road.lane_at(it.d))
            };
            (plan.first_tick..).zip(&plan.samples).step_by(TICKS).map(point).collect()
        };
        self.plans.iter().map(line).collect()
    }

    pub(crate) fn explain(&self, id: AgentId, plan: &Plan, index: usize) -> Inspection {
        let road = &self.geometry.road;
        let vehicle = &plan.vehicle;
        let now = plan.samples[index];
        let [a, b] = plan.pair(index);
        let mut motion = Section::new("Now");
        motion.add(
            "Place",
            format!("{:.1} m, lane {}", now.s, road.lane_at(now.d)),
            "Of its centre; lane 1 is the leftmost",
        );
        motion.add("Speed", format!("{:.1} m/s, {:.0} km/h", now.speed, now.speed * 3.6), "Along the road");
        motion.add("Acceleration", format!("{:.1} m/s²", (b.speed - a.speed) / TICK), "It stays between -3 and 3");
        let mut path = Section::new("Plan");
        let [seconds, metres, speed] = plan.residuals;
        path.add("Lane changes", plan.lane_changes.to_string(), "Over the whole road");
        path.add(
            "Cost",
            format!("{:.1}", plan.cost),
            "Of its lane changes, its changes of speed, its nearness to earlier cars and its straying",
        );
        path.add(
            "Off its records",
            format!("{seconds:.2} s, {metres:.2} m, {speed:.2} m/s"),
            "At most. They are rounded where no path meets them exactly",
        );
        let mut record = Section::new("Records");
        record.add("Vehicle", format!("{}, on line {}", vehicle.id, vehicle.line), "Its id in the file");
        record.add("Size", format!("{} by {} m", vehicle.length, vehicle.width), "Its length and width");
        for ((name, end), s) in ["Entry", "Exit"].into_iter().zip(vehicle.ends).zip(places(road, vehicle)) {
            record.add(
                name,
                format!("{:.2} s, {s} m, lane {}, {:.1} m/s", end.time, end.lane, end.speed),
                "What the sensor saw, by its own clock",
            );
        }

        let at = |it: &super::planner::Sample| self.geometry.at(it.s, it.d);
        let mut canvas = Canvas::without_depth(self.geometry.at(now.s, now.d));
        for (part, alpha) in [(&plan.samples[..=index], 0.35), (&plan.samples[index..], 1.0)] {
            canvas
                .color(Overlay::Path.color().with_alpha(alpha))
                .line_width(2.0)
                .begin(Primitive::LineStrip)
                .vertices(part.iter().map(at));
        }
        [0, plan.samples.len() - 1].into_iter().for_each(|end| canvas.dot(at(&plan.samples[end]), 8.0));
        let state = plan.state(index);
        let exit = vehicle.ends[1];
        let left = (plan.last_tick() - self.tick) as f64 * TICK;
        let summary =
            format!("{}. It is due in lane {} at its exit in {left:.1} s.", STATES[state as usize], exit.lane);
        Inspection {
            id,
            state,
            summary,
            sections: vec![motion, path, record],
            exits: Vec::new(),
            overlays: vec![(Overlay::Path, Arc::new(canvas.finish()))],
        }
    }
}
