//! This module explains one agent's next move. Everything is worked out on copies, so looking changes nothing.

use crate::agents::{Intent, Property};
use crate::behavior::{Agent, ImpatienceResponse, InState, Steering};
use crate::explanation::{Explanation, heading_text, number_text, point_text, velocity_text};
use crate::facilities::Facilities;
use crate::models::Batch;
use crate::step::{Crowd, Plan, Status, Steerer};
use glam::DVec3;
use std::sync::Arc;
use throng_core::draw::{Align, Anchor, Inspection, Overlay, theme};
use throng_core::frame::{Exit, STOREY, counted};
use throng_core::spatial::Found;

pub(crate) fn explain(crowd: &Crowd, slot: usize, neighbour: isize) -> Inspection {
    let agent = crowd.world.agent(slot);
    let mut out = Explanation::new(agent.position().extend(agent.height()), neighbour);
    let mut memory = crowd.steering.memories[slot].clone();
    let mut steering = Steering { agent, memory: &mut memory, found: &mut Found::default() };
    let intent = Steerer { plan: crowd.plan(), facilities: &crowd.facilities }.steer(&mut steering);

    motion(agent, intent, &mut out);
    behaviour(&mut steering, &crowd.facilities, &mut out);
    out.section(format!("Model: {}", crowd.plan().model_spec.name));
    let mut crowding = 0;
    crowd.sense_alone(slot, intent, |batch| {
        crowding = batch.groups[0].neighbours.counts[0];
        surroundings(agent, batch, &mut out);
        crowd.plan().model.explain(batch, &mut out);
    });
    properties(crowd.plan(), agent, &mut out);

    let exits = agent.state().transitions.iter().map(|transition| Exit {
        to: transition.target.options(Some(agent)).into_iter().map(|state| state.0).collect(),
        waiting_for: transition.condition.describe(agent),
    });
    let (sections, mut overlays) = out.finish();
    if agent.site().layers.are_several() || agent.site().elevation.is_some() {
        for (_, list) in &mut overlays {
            *list = Arc::new(list.draped(|point| nearest_ground(agent, point)));
        }
    }
    let status = crowd.stuck_detector().status(agent, intent, &memory);
    let at_facility = crowd.facilities.iter().find_map(|facility| facility.describe(agent));
    let controlled = match (agent.world.drivers.drives(agent.id()), agent.given_velocity()) {
        (true, _) => Some("A program drives it, in place of the pedestrian model.".to_owned()),
        (false, Some(_)) => Some("A program gives it its preferred velocity.".to_owned()),
        (false, None) => None,
    };
    let summary = at_facility
        .or(controlled)
        .filter(|_| !matches!(status, Status::Stuck(_)))
        .unwrap_or_else(|| summary(agent, intent, status, crowding));
    Inspection {
        id: agent.id(),
        state: agent.behavior_state().state.0,
        summary,
        sections,
        exits: exits.collect(),
        overlays,
    }
}

/// Returns the height of the floor or flight that is nearest to a point, or the point's own if none is near.
fn nearest_ground(agent: Agent, point: DVec3) -> f64 {
    let site = agent.site();
    let place = point.truncate();
    let has_floors = site.layers.are_several() || site.floors().is_some();
    if !has_floors {
        return site.height(place);
    }
    let layers = (0..site.layers.list.len()).map(|layer| layer as u8).filter(|&layer| site.layers.holds(place, layer));
    let heights = layers.map(|layer| site.height_on(place, layer)).chain(site.floors().map(|_| agent.height_at(place)));
    let distance = |height: &f64| (height - point.z).abs();
    heights
        .filter(|height| distance(height) < STOREY)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap_or(point.z)
}

fn summary(agent: Agent, intent: Intent, status: Status, neighbours: u32) -> String {
    let velocity = agent.motion().velocity;
    let along = velocity.dot(intent.direction);
    let across = intent.direction.perp_dot(velocity);
    let reason = if neighbours > 0 { "to keep clear of its neighbours" } else { "as far as walls and inertia allow" };
    match status {
        Status::Stuck(cause) if intent.hindrance.is_some() => format!("Waiting: {}.", cause.text()),
        Status::Stuck(cause) => format!("Stuck: {}.", cause.text()),
        Status::Waiting(wait) => format!("{}{}.", wait.text()[..1].to_uppercase(), &wait.text()[1..]),
        Status::Standing if velocity.length() > 0.05 => "It wants to stand, but is still moving.".into(),
        Status::Standing => "Standing, as it wants to.".into(),
        _ if agent.seconds_in_state() == 0.0 && velocity.length() == 0.0 => "About to set off.".into(),
        _ if across.abs() > 0.15 * intent.speed => {
            format!("Veering {} of its preferred course, {reason}.", if across > 0.0 { "left" } else { "right" })
        }
        _ if along < 0.97 * intent.speed => {
            format!("Moving at {:.0}% of the speed it wants, {reason}.", (100.0 * along / intent.speed).max(0.0))
        }
        _ if across.abs() > 0.01 * intent.speed || along < 0.995 * intent.speed => {
            "Walking almost as it wants to.".into()
        }
        _ => "Walking as it wants to.".into(),
    }
}

fn motion(agent: Agent, intent: Intent, out: &mut Explanation) {
    let motion = agent.motion();
    let params = agent.params();
    let origin = out.origin;
    out.section("Motion");
    out.note("Position", point_text(motion.position), "Of the body's centre");
    if agent.site().layers.are_several() {
        out.note(
            "Layer",
            &agent.site().layers.list[usize::from(agent.layer())].name,
            "It changes at the middle of a flight",
        );
    }
    if agent.site().elevation.is_some() || agent.site().layers.are_several() {
        let ground = agent.ground();
        let text = format!("{:.2} m, slope {:.0}%", ground.height, 100.0 * ground.gradient.length());
        out.note("Ground", text, "Its height here, and its steepest slope");
    }
    out.note("Preferred velocity", velocity_text(intent.velocity()), "How it would move alone; 0° is along +x");
    out.note("Actual velocity", velocity_text(motion.velocity), "What the model, the walls and max_accel allowed");
    out.note("Facing", heading_text(motion.facing), "Anticlockwise from +x");
    if motion.blocked >= 1.0 {
        out.note("Blocked for", format!("{:.1} s", motion.blocked), "Time in which it has gained less than its radius");
    }
    if params.patience > 0.0 {
        let now = if ImpatienceResponse::acting(agent).is_some() { ", as now" } else { "" };
        out.note(
            "When blocked",
            format!("{}{now}", ImpatienceResponse::of(agent).describe()),
            "What it does when its patience runs out",
        );
    }
    out.arrow(Overlay::Preferred, intent.velocity());
    out.arrow(Overlay::Velocity, motion.velocity);
    out.arrow(Overlay::Facing, motion.facing);
    for (overlay, radius) in [(Overlay::Range, params.neighbor_dist), (Overlay::SpeedLimit, params.max_speed)] {
        out.layer(overlay).color(overlay.color().with_alpha(0.08)).disc(origin, radius.into());
        out.layer(overlay).circle(origin, radius.into());
    }
}

fn behaviour(steering: &mut Steering, facilities: &Facilities, out: &mut Explanation) {
    let agent = steering.agent;
    out.section("Behaviour");
    out.note("State", &agent.state().name, "Its state in the behaviour file");
    out.note("Time in state", format!("{:.1} s", agent.seconds_in_state()), "Since it last entered");
    let Some(goal) = agent.goal() else { return out.note("Goal", "none yet", "It tries again when one is released") };
    let name =
        agent.behavior_state().aim.goal().map_or_else(|| point_text(goal.centroid()), |it| agent.world.goals.name(it));
    out.note("Goal", name, "What the state's goal selector chose");
    out.note(
        "Distance to goal",
        format!("{:.2} m", goal.distance(agent.position())),
        "In a straight line, to its edge",
    );
    out.layer(Overlay::Goal).region(goal, agent.site().height_on(goal.centroid(), agent.goal_layer()), theme::OWN_GOAL);
    for blended in &agent.state().components {
        out.note("Steering", blended.name, "The type of velocity component");
        blended.component.explain(steering, out);
    }
    if let Some(left) = agent.world.plan.premovement.seconds_left(agent.id(), agent.world.clock.now()) {
        out.note("Starts in", format!("{left:.1} s"), "What is left of its pre-movement time");
    }
    facilities.iter().for_each(|facility| facility.explain(agent, out));
    for (name, column) in agent.world.plan.variables.iter().zip(&agent.world.agents.variables) {
        out.note(name, number_text(column[agent.slot]), "A variable that actions set");
    }
}

fn surroundings(agent: Agent, batch: &Batch, out: &mut Explanation) {
    let group = &batch.groups[0];
    let origin = out.origin;
    let counts =
        format!("{}, {}", counted(group.neighbours.counts[0] as usize, "agent"), counted(group.walls(0).len(), "wall"));
    out.note("Senses", counts, "What the model takes into account");
    for (row, other) in group.others[..group.neighbours.counts[0] as usize].iter().enumerate() {
        let at = other.offset.get(0);
        let height = agent.world.find(batch.neighbour(group, row, 0).id()).map_or(origin.z, Agent::height);
        let centre = out.at(at).with_z(height);
        let canvas = out.layer(Overlay::Neighbours);
        canvas.circle(centre, f64::from(other.radius[0]) * 1.35);
        canvas.color(theme::NEIGHBOUR.with_alpha(0.3)).line_width(1.0).line(origin, centre);
        let label = format!("{:.2} m", at.length());
        out.layer(Overlay::Distances).write_aligned_text(
            &label,
            (origin + centre) / 2.0,
            Align::Center,
            Anchor::Middle,
        );
    }
    let grounded = |offset: glam::Vec2| {
        let point = origin.truncate() + offset.as_dvec2();
        point.extend(agent.height_at(point))
    };
    for (rank, wall) in group.walls(0).iter().enumerate() {
        let ends = [wall.start, wall.end].map(grounded);
        let nearest = grounded(wall.nearest);
        out.layer(Overlay::Neighbours).line_width(3.0).line(ends[0], ends[1]);
        out.layer(Overlay::Distances).write_text_radially(&format!("wall {}", rank + 1), nearest, nearest - origin);
    }
}

fn properties(plan: &Plan, agent: Agent, out: &mut Explanation) {
    out.section("Properties");
    out.note("Profile", &plan.profiles[agent.params().profile as usize].name, "The AgentProfile that it was made from");
    for property in Property::all(plan.model_spec.per_agent) {
        let value = format!("{} {}", number_text(property.get(agent.params())), property.attr.unit);
        out.note(property.attr.name, value.trim_end(), property.attr.help);
    }
}
