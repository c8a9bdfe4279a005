//! This module shows trains: in the inspector, in the summary, and in the scene.

use super::super::boarding::{draw_block, draw_leaves};
use super::Trains;
use super::call::Call;
use crate::behavior::{Agent, World};
use crate::site::{Site, Train, outwards};
use throng_core::draw::{Canvas, Color, Primitive, theme};
use throng_core::frame::FigureTable;
use throng_core::geom::Segment;

const WIDTH: f64 = 2.8;
const HEIGHT: f64 = 2.3;
/// A train is drawn for this many seconds before and after its stay, in which it travels its own length.
const RUNNING_TIME: f64 = 9.0;
const BODY: Color = Color::rgb(196, 202, 210);
const WINDOWS: Color = Color::rgb(44, 58, 76);
const DOORS: Color = Color::rgb(200, 64, 56);

impl Trains {
    pub(super) fn sentence(&self, agent: Agent) -> Option<String> {
        let boarder = self.boarders.get(&agent.id())?;
        let [service, door] = boarder.door;
        let train = &agent.site().trains[service];
        let name = &train.name;
        Some(match self.calls[service].last().filter(|call| call.closed_at.is_none()) {
            _ if boarder.is_called || boarder.is_crossing => format!("Boarding {name}."),
            Some(call) if call.is_alighting_at(door) => format!("Waiting for people to get off {name}."),
            Some(call) if call.boarded == train.room => format!("Left behind, as {name} is full."),
            Some(_) => format!("Waiting for its turn to board {name}."),
            None => format!(
                "Waiting for {name}, which is due in {:.0} s.",
                self.next_arrival(agent.site(), service)? - agent.world.clock.now()
            ),
        })
    }

    pub(super) fn table(&self, site: &Site) -> FigureTable {
        let row = |train: &Train, number: usize, call: &Call| {
            let since_arrival = |time: Option<f64>| time.map(|time| time - call.arrived_at);
            let values = vec![
                Some(call.arrived_at),
                since_arrival(call.leaves_at(train)),
                Some(call.alighted.into()),
                Some(call.boarded.into()),
                call.closed_at.map(|_| call.left_behind.into()),
                since_arrival(call.cleared_at),
            ];
            (format!("{} {}", train.name, number + 1), values)
        };
        let calls = self.calls.iter().zip(&site.trains);
        FigureTable {
            key: "trains",
            title: "Train",
            columns: &[
                ("arrival", "arrival, s"),
                ("dwell", "dwell, s"),
                ("alighted", "alighted"),
                ("boarded", "boarded"),
                ("left_behind", "left behind"),
                ("clearance_time", "platform clearance, s"),
            ],
            rows: calls
                .flat_map(|(calls, train)| calls.iter().enumerate().map(move |(number, call)| row(train, number, call)))
                .collect(),
        }
    }

    /// Returns how many of its lengths a service's train is from its stop, and how far its doors are open, if it is in view.
    fn pose(&self, service: usize, world: &World) -> Option<[f64; 2]> {
        let train = &world.site.trains[service];
        let now = world.clock.now();
        let present = self.calls[service].last().map(|call| {
            let leaving = call.leaves_at(train).map_or(0.0, |time| ((now - time) / RUNNING_TIME).max(0.0));
            let opened =
                (now - call.opens_at(train) + 1.5).min(call.closed_at.map_or(f64::INFINITY, |time| time + 1.5 - now));
            [leaving * leaving, opened / 1.5]
        });
        let coming = self.next_arrival(&world.site, service).map(|time| [-((time - now) / RUNNING_TIME).powi(2), 0.0]);
        present.into_iter().chain(coming).find(|[lengths, _]| lengths.abs() < 1.0)
    }

    pub(super) fn draw_service(&self, service: usize, world: &World, canvas: &mut Canvas) {
        let train = &world.site.trains[service];
        let floor = world.site.height_on(train.edge.at(0.5), train.layer);
        let shifted = |line: Segment, ahead: f64, inwards: f64| {
            let offset = train.edge.vector() * ahead - outwards(train.edge) * inwards;
            Segment::new(line.start + offset, line.end + offset)
        };
        for (inwards, height, color) in [(-0.4, 0.02, theme::WARNING), (0.75, -0.5, BODY), (2.2, -0.5, BODY)] {
            let line = shifted(train.edge, 0.0, inwards);
            canvas
                .color(color)
                .line_width(2.0)
                .begin(Primitive::Lines)
                .vertices([line.start, line.end].map(|end| end.extend(floor + height)));
        }
        let Some([ahead, openness]) = self.pose(service, world) else { return };
        let axis = shifted(train.edge, ahead, 0.15 + WIDTH / 2.0);
        for (color, heights) in [(BODY, [-0.4, 1.0]), (WINDOWS, [1.0, 1.8]), (BODY, [1.8, HEIGHT])] {
            draw_block(canvas.color(color), &axis.strip(WIDTH / 2.0, 0.0), heights.map(|height| floor + height));
        }
        for door in train.doors.iter().map(|&door| shifted(door, ahead, 0.13)) {
            draw_block(canvas.color(theme::BACKGROUND), &door.strip(0.01, 0.0), [floor, floor + 2.0]);
            draw_leaves(canvas.color(DOORS), door, openness, [floor, floor + 2.0]);
        }
    }
}
