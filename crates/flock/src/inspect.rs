//! Explains one boid's next move. Everything is worked out on a copy, so looking changes nothing.

use super::avoid::{Avoidance, Environment};
use super::boid::Boid;
use super::life::Habitat;
use super::mind::Intention;
use super::peer::Peer;
use super::perception::Perception;
use super::rules::{Demands, NAMES, Requests};
use super::{Flock, drawing};
use glam::{DVec3, Vec3Swizzles};
use std::f64::consts::TAU;
use std::sync::Arc;
use throng_core::draw::{Canvas, Color, Inspection, Overlay, Palette, Primitive, theme};
use throng_core::frame::{AgentId, Flight, Section, counted};
use throng_core::geom::unit_at;
use throng_core::sim::Simulation;

/// An acceleration of the whole budget is drawn `BUDGET_ARROW` body lengths long.
/// A velocity is drawn as the distance covered in `VELOCITY_ARROW` seconds.
const BUDGET_ARROW: f64 = 10.0;
const VELOCITY_ARROW: f64 = 0.3;

impl Flock {
    pub(crate) fn explain(&self, original: &Boid) -> Inspection {
        let plan = &*self.plan;
        let mut boid = *original;
        let mut rays = Vec::new();
        let environment = Environment::new(plan, self.strengths, self.time());
        let species = plan.species_of(original);
        let reach = plan.reach_of(original);
        let is_near = |other: &&Boid| other.id != boid.id && other.position.distance(boid.position) < reach;
        let peers: Vec<Peer> = self.boids.iter().filter(is_near).map(|other| Peer::of(other, plan)).collect();
        let perception = plan.perceive(&boid, reach, &peers);
        let habitat = Habitat::new(self, &environment);
        let mut demands = Demands::default();
        let avoidance = habitat.decide(&mut boid, &perception, Some(&mut rays), (&mut demands, 0));
        let [requests, granted] = environment.allocate_one(demands);
        let at = boid.position;

        let layer = |overlay: Overlay, draw: &dyn Fn(&mut Canvas)| {
            let mut canvas = Canvas::without_depth(at);
            draw(canvas.color(overlay.color()).line_width(1.2));
            (overlay, Arc::new(canvas.finish()))
        };
        let mut overlays = vec![
            layer(Overlay::Network, &|canvas| {
                let guides = plan.bodies().filter(|body| !body.is_visible);
                guides.for_each(|it| {
                    drawing::solid(&it.solid, it.pose(environment.time), canvas.color(theme::NETWORK.with_alpha(0.03)))
                });
            }),
            layer(Overlay::View, &|canvas| view(&boid, reach, species.view_cosine, canvas)),
            layer(Overlay::Goal, &|canvas| self.aims(&boid, &habitat, canvas)),
            layer(Overlay::Neighbours, &|canvas| {
                for peer in
                    peers.iter().filter(|it| species.sees(boid.forward(), it.position - at, it.position.distance(at)))
                {
                    let weight = libm::pow(species.spacing / peer.position.distance(at), species.power);
                    canvas
                        .color(theme::NEIGHBOUR.with_alpha(0.15 + 0.7 * weight.min(1.0) as f32))
                        .line(at, peer.position);
                }
            }),
            layer(Overlay::Rays, &|canvas| {
                let ahead = [(at + boid.velocity * species.look_ahead, false)];
                for &(end, has_hit) in if rays.is_empty() { &ahead[..] } else { &rays } {
                    canvas
                        .color(if has_hit { theme::FORBIDDEN } else { theme::PERMITTED }.with_alpha(0.5))
                        .line(at, end);
                }
            }),
            layer(Overlay::Rules, &|canvas| {
                arrows(at, [requests, granted], BUDGET_ARROW * species.length / species.max_accel, canvas)
            }),
            layer(Overlay::Velocity, &|canvas| canvas.line_width(2.5).arrow(at, at + boid.velocity * VELOCITY_ARROW)),
        ];
        overlays.retain(|(overlay, list)| *overlay != Overlay::Network || !list.vertices.is_empty());
        let mut sections = vec![self.motion(original), budget(requests, granted, species.max_accel)];
        sections.extend(self.state_of_mind(&boid));
        sections.push(self.perception(&boid, &perception, avoidance));
        let summary = self.summary(original, &boid, granted);
        Inspection {
            id: AgentId(boid.id),
            state: original.mind.intention.state(),
            summary,
            sections,
            exits: Vec::new(),
            overlays,
        }
    }

    fn summary(&self, original: &Boid, boid: &Boid, granted: Requests) -> String {
        let strongest = granted
            .iter()
            .zip(NAMES)
            .max_by(|a, b| a.0.length().total_cmp(&b.0.length()))
            .filter(|it| it.0.length() > 0.01);
        match (original.mind.intention, strongest) {
            (Intention::Lead, _) => "Leading: it follows its keys, and not the rules.".into(),
            _ if self.solution.as_ref().is_some_and(|it| it.place(boid.id, self.steps + 1).is_some()) => {
                "On a path that meets the constraints. Below is what the rules would do.".into()
            }
            (_, Some((_, rule))) => format!(
                "{}. Its strongest pull is {}.",
                Intention::STATES[boid.mind.intention.state() as usize],
                rule.to_lowercase()
            ),
            (_, None) => "Cruising, with nothing to correct.".into(),
        }
    }

    fn motion(&self, boid: &Boid) -> Section {
        let mut section = Section::new("Motion");
        let frame = self.agent_frame(boid);
        let [heading, pitch, roll] = frame.flight.map(Flight::attitude).unwrap_or_default().map(f32::to_degrees);
        section.add("Species", &self.plan.species_of(boid).name, "As in the file");
        section.add(
            "Position",
            format!("({:.1}, {:.1}, {:.1}) m", boid.position.x, boid.position.y, boid.position.z),
            "z is up",
        );
        section.add("Speed", format!("{:.2} m/s", boid.velocity.length()), "Its arrow shows the next 0.3 s");
        section.add(
            "Heading, pitch",
            format!("{heading:.0}°, {pitch:.0}°"),
            "Anticlockwise from +x, and above the level",
        );
        section.add(
            "Bank",
            format!("{:.0}° {}", roll.abs(), if roll > 0.0 { "right" } else { "left" }),
            "It leans into a turn",
        );
        section
    }

    fn perception(&self, boid: &Boid, perception: &Perception, avoidance: Option<Avoidance>) -> Section {
        let mut section = Section::new("Perception");
        let soon = |seconds: Option<f64>| seconds.map_or("none".into(), |it| format!("in {it:.2} s"));
        section.add(
            "Neighbours",
            counted(perception.flockmates as usize, "boid"),
            "Of its own kind, in its field of view",
        );
        section.add("Range", format!("{:.1} m", self.plan.reach_of(boid)), "It shrinks among more than max_neighbors");
        section.add("Collision", soon(perception.threat.map(|it| it.seconds)), "With another boid, if neither turned");
        section.add(
            "Impact",
            soon(avoidance.map(|it| it.seconds)),
            "On the scenery, if it did not turn. Red rays are blocked, and green ones clear",
        );
        section
    }

    fn state_of_mind(&self, boid: &Boid) -> Option<Section> {
        let mind_params = self.plan.species_of(boid).mind_params.as_ref()?;
        let mind = boid.mind;
        let time = self.time();
        let mut section = Section::new("Mind");
        let name = |intention: Intention| match intention {
            Intention::Eat(Some(target)) => {
                format!("Feeding, on {} {target}", if mind_params.prey.is_some() { "boid" } else { "item" })
            }
            Intention::Eat(None) => "Feeding, with nothing in sight".into(),
            other => Intention::STATES[other.state() as usize].into(),
        };
        section.add(
            "Intention",
            name(mind.intention),
            "The first that applies of avoiding, fear, what was interrupted, desire and comfort",
        );
        section.add("Interrupted", mind.interrupted.map_or("nothing".into(), name), "What it will go back to");
        section.add(
            "Hunger",
            format!("{:.2}", mind.hunger(mind_params, time)),
            "From 0 to 1; it grows as its last meal is digested",
        );
        section.add("Fear", format!("{:.2}", mind.fear), "From 0 to 1, of the predators that it sees");
        section.add(
            "Libido",
            format!("{:.2}", mind.libido(mind_params, time)),
            "From 0 to 1; it grows with time, and less when it is hungry",
        );
        Some(section)
    }

    fn aims(&self, boid: &Boid, habitat: &Habitat, canvas: &mut Canvas) {
        let mind_params = self.plan.species_of(boid).mind_params.as_ref();
        let meal = if let Intention::Eat(Some(target)) = boid.mind.intention {
            mind_params.and_then(|it| habitat.meal(it, target))
        } else {
            None
        };
        let mut mark = |at: DVec3, color: Color| {
            canvas.color(color.with_alpha(0.45)).line(boid.position, at);
            canvas.color(color).dot(at, 7.0);
        };
        if let Some(aim) = meal.map(|(at, _)| at).or(habitat.environment.aim(boid)) {
            mark(aim, theme::OWN_GOAL);
        }
        if let Some(mind_params) = mind_params {
            for (predator, _) in habitat.predators(boid, mind_params) {
                mark(predator, theme::FORBIDDEN);
            }
        }
    }
}

fn budget(requests: Requests, granted: Requests, budget: f64) -> Section {
    let mut section = Section::new("Granted of requested, m/s²");
    for ((name, asked), got) in NAMES.into_iter().zip(requests).zip(granted) {
        let text =
            if asked == DVec3::ZERO { "–".into() } else { format!("{:.2} of {:.2}", got.length(), asked.length()) };
        section.add(name, text, "In order of priority. A thin arrow is the request, and a thick one what was granted");
    }
    section.add(
        "Budget",
        format!("{:.2} of {budget}", granted.iter().map(|it| it.length()).sum::<f64>()),
        "What is used of max_accel",
    );
    section
}

fn arrows(at: DVec3, [requests, granted]: [Requests; 2], scale: f64, canvas: &mut Canvas) {
    for (rule, name) in NAMES.into_iter().enumerate() {
        let asked = requests[rule];
        let got = granted[rule];
        if asked.length() * scale > 0.05 {
            canvas.color(Palette::Vivid.category(rule as u32)).line_width(1.0).line(at, at + asked * scale);
            canvas.line_width(3.0).arrow(at, at + got * scale);
            canvas.text_size(11.0).write_text_radially(name, at + asked * scale, asked);
        }
    }
}

/// Draws arcs over a boid's field of view, and the rim of its blind cone.
fn view(boid: &Boid, reach: f64, cosine: f64, canvas: &mut Canvas) {
    let at = boid.position;
    let half = libm::acos(cosine);
    let point = |off: f64, round: f64| {
        at + boid.orientation.as_dquat() * (unit_at(round) * unit_at(off).y).extend(unit_at(off).x).zxy() * reach
    };
    let shares = |count: u32| (0..=count).map(move |part| f64::from(part) / f64::from(count));
    canvas
        .color(Overlay::View.color().with_alpha(0.05))
        .begin(Primitive::TriangleFan)
        .vertex(at)
        .vertices(shares(48).map(|it| point((2.0 * it - 1.0) * half, 0.0)));
    canvas.color(Overlay::View.color().with_alpha(0.45));
    for round in [0.0, 0.25, 0.5, 0.75].map(|share| share * TAU) {
        canvas.begin(Primitive::LineStrip).vertices(shares(24).map(|it| point(it * half, round))).vertex(at);
    }
    canvas.begin(Primitive::LineStrip).vertices(shares(32).map(|it| point(half, it * TAU)));
}
