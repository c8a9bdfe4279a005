//! What revolving doors, stairs, escalators and gates add to the cost of a way.

use crate::crowd::obstacles::Body;
use crate::crowd::scene::Site;
use crate::nav::{CorridorMap, FREE_SPEED, Leg, Toll};

/// What each metre against the sweep of a body that spins in place costs, and against an escalator, in metres.
const AGAINST_THE_SPIN: f64 = 20.0;
const AGAINST_THE_BELT: f64 = 1000.0;

/// A toll's `wait` is the least that the leg's may be; the rest is added.
pub(super) fn tolls<'a>(map: &CorridorMap, site: &Site, spinners: impl Iterator<Item = Body<'a>>) -> Vec<(Leg, Toll)> {
    let (mut tolls, fixed) = (Vec::new(), |metres: f64| Toll { fixed: metres as f32, ..Toll::default() });
    for body in spinners {
        for (number, stretch) in map.stretches().filter(|(_, stretch)| stretch.layer == body.outlines[0].layer) {
            let [start, end] = stretch.ends.map(|end| end - body.motion.pivot);
            let swept = start.perp_dot(end) / start.midpoint(end).length() * body.motion.spin.signum();
            if start.midpoint(end).length() < body.reach {
                tolls.push((Leg::towards(number, usize::from(swept < 0.0)), fixed(AGAINST_THE_SPIN * swept.abs())));
            }
        }
    }
    let gates = site.doors.iter().filter(|door| door.period() > 0.0);
    if site.layers.flights.is_empty() && gates.clone().next().is_none() {
        return tolls;
    }
    for (number, stretch, end) in map.stretches().flat_map(|(number, stretch)| [0, 1].map(|end| (number, stretch, end)))
    {
        let (leg, way) = (Leg::towards(number, end), stretch.ends[end] - stretch.ends[1 - end]);
        if let Some((flight, _)) = site.layers.flight_at(stretch.at(0.5), stretch.layer) {
            let delay = |speed: f64| (stretch.length * (f64::from(FREE_SPEED) / speed - 1.0).max(0.0)) as f32;
            tolls.extend(match flight.speed_along(way) {
                _ if flight.belt.is_some() && way.dot(flight.run.vector()) < 0.0 => {
                    Some((leg, fixed(AGAINST_THE_BELT * stretch.length)))
                }
                speed => speed.map(|speed| (leg, Toll { delay: delay(speed), ..Toll::default() })),
            });
        }
        for door in gates.clone().filter(|door| door.layer == stretch.layer) {
            let is_its_neck = |span: &crate::geom::Segment| {
                span.distance(stretch.ends[end]) < 1.0 && stretch.clearances[end] < 0.55 * span.length()
            };
            let wait = FREE_SPEED * door.period() as f32;
            tolls.extend(door.openings.iter().any(is_its_neck).then_some((leg, Toll { wait, ..Toll::default() })));
        }
    }
    tolls
}
