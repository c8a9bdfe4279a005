//! This part of the inspector draws the state machine as a graph, with live populations and the agent's state
//! highlighted.

use crate::viewer::style::{ThemeColors, exact};
use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, vec2};
use std::collections::{BTreeMap, BTreeSet};
use throng_core::draw::{Inspection, Palette, theme};
use throng_core::frame::Link;
use throng_core::sim::SimulationInfo;

/// If a machine has more states than this, only those next to the agent's state are drawn.
const MOST_STATES: usize = 30;
const ROW_HEIGHT: f32 = 46.0;
const NODE_HEIGHT: f32 = 22.0;

/// Arranges states in rows, by their distance from the states that no transition leads to.
fn rows(states: &BTreeSet<u32>, links: &[Link], per_row: usize) -> Vec<Vec<u32>> {
    let mut left = states.clone();
    let mut rows = Vec::<Vec<u32>>::new();
    let mut level = Vec::new();
    let roots: Vec<u32> = states
        .iter()
        .copied()
        .filter(|&state| !links.iter().any(|link| link.to == state && link.from != state))
        .collect();
    while let Some(&first) = left.first() {
        if level.is_empty() {
            // A row of roots at a time, so that separate machines do not run through each other.
            level.extend(roots.iter().filter(|root| left.contains(root)).take(per_row));
            if level.is_empty() {
                level.push(first);
            }
        }
        level.retain(|state| left.remove(state));
        rows.extend(level.chunks(per_row).map(<[u32]>::to_vec));
        let onward = |&state: &u32| links.iter().filter(move |link| link.from == state).map(|link| link.to);
        level = level.iter().flat_map(onward).filter(|state| left.contains(state)).collect();
    }
    rows
}

/// Takes up room for a graph whose longest name has so many letters, and returns the box of each state.
pub(super) fn layout(ui: &mut Ui, states: &BTreeSet<u32>, links: &[Link], longest: usize) -> BTreeMap<u32, Rect> {
    let widest = (longest as f32 * 5.6 + 40.0).clamp(70.0, 140.0);
    let rows = rows(states, links, ((ui.available_width() / widest) as usize).max(1));
    let (area, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), rows.len() as f32 * ROW_HEIGHT - 12.0), Sense::hover());
    // The margin leaves room for the bows.
    let area = area.shrink2(vec2(if links.len() >= states.len() { 10.0 } else { 0.0 }, 0.0));
    let mut boxes = BTreeMap::new();
    for (row, states) in rows.iter().enumerate() {
        let pitch = area.width() / states.len() as f32;
        for (column, &state) in states.iter().enumerate() {
            let centre =
                area.min + vec2(pitch * (column as f32 + 0.5), 6.0 + NODE_HEIGHT / 2.0 + ROW_HEIGHT * row as f32);
            boxes.insert(state, Rect::from_center_size(centre, vec2((pitch - 5.0).min(140.0), NODE_HEIGHT)));
        }
    }
    boxes
}

pub(super) fn show(
    ui: &mut Ui,
    info: &SimulationInfo,
    populations: &[usize],
    inspection: &Inspection,
    palette: Palette,
) {
    let current = inspection.state;
    // A return has no fixed end, so it is drawn only for this agent.
    let own = inspection.exits.iter().flat_map(|exit| &exit.to).map(|&to| Link { from: current, to });
    let mut links: Vec<Link> = info.links.iter().copied().chain(own).collect::<BTreeSet<_>>().into_iter().collect();
    let states: BTreeSet<u32> = if info.states.len() <= MOST_STATES {
        (0..info.states.len() as u32).collect()
    } else {
        links.retain(|link| link.from == current || link.to == current);
        links.truncate(MOST_STATES);
        links.iter().flat_map(|link| [link.from, link.to]).chain([current]).collect()
    };
    let longest = states.iter().map(|&state| info.states[state as usize].name.chars().count()).max().unwrap_or(0);
    let boxes = layout(ui, &states, &links, longest);
    links.sort_by_key(|link| link.from == current);
    for link in &links {
        let color = if link.from == current { theme::TEXT } else { theme::FAINT_TEXT.with_alpha(0.35) };
        arrow(ui, boxes[&link.from], boxes[&link.to], ui.themed(color));
    }
    for (&state, &rect) in &boxes {
        let own_color = info.state_color(palette, state);
        let info = &info.states[state as usize];
        let count = populations[state as usize];
        let painter = ui.painter_at(rect.expand(1.0));
        let edge = Stroke::new(
            if info.is_final { 2.0 } else { 1.0 },
            exact(own_color.with_alpha(if count > 0 { 0.9 } else { 0.3 })),
        );
        painter.rect(
            rect,
            11.0,
            if state == current { exact(theme::ACCENT) } else { ui.themed(theme::RAISED) },
            edge,
            StrokeKind::Inside,
        );
        let font = FontId::proportional(11.0);
        let color = ui.themed(if count > 0 { theme::TEXT } else { theme::FAINT_TEXT });
        let color = if state == current { Color32::WHITE } else { color };
        let number =
            painter.text(rect.right_center() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, count, font.clone(), color);
        let room = painter.with_clip_rect(rect.with_max_x(number.left() - 3.0));
        room.text(rect.left_center() + vec2(8.0, 0.0), Align2::LEFT_CENTER, &info.name, font, color);
        ui.interact(rect, ui.scope_id().with(("state", state)), Sense::hover())
            .on_hover_text(format!("{}: {count} agents", info.name));
    }
}

/// A `Curve` is a cubic Bézier curve, whose control points are given as offsets from its ends.
struct Curve {
    start: Pos2,
    start_handle: egui::Vec2,
    end: Pos2,
    end_handle: egui::Vec2,
}

/// Draws an arrow straight down to the next row, or otherwise in a curve round the side. Returns its middle.
pub(super) fn arrow(ui: &Ui, from: Rect, to: Rect, color: Color32) -> Pos2 {
    let drop = to.center().y - from.center().y;
    let down = vec2(0.0, 12.0);
    let bow = vec2((16.0 + drop.abs() * 0.1).min(28.0), 0.0);
    let Curve { start, start_handle, end, end_handle } = if from == to {
        Curve {
            start: from.right_center() - down / 2.0,
            start_handle: bow - down,
            end: from.right_center() + down / 2.0,
            end_handle: bow + down,
        }
    } else if drop == 0.0 {
        Curve {
            start: from.center_bottom(),
            start_handle: down * 1.3,
            end: to.center_bottom() + vec2(12.0, 0.0),
            end_handle: down * 1.3,
        }
    } else if drop > 1.5 * ROW_HEIGHT {
        Curve { start: from.left_center(), start_handle: -bow, end: to.left_center(), end_handle: -bow }
    } else if drop > 0.0 {
        Curve { start: from.center_bottom(), start_handle: down, end: to.center_top(), end_handle: -down }
    } else {
        Curve { start: from.right_center(), start_handle: bow, end: to.right_center(), end_handle: bow }
    };
    let points = [start, start + start_handle, end + end_handle, end];
    ui.painter().add(CubicBezierShape::from_points_stroke(
        points,
        false,
        Color32::TRANSPARENT,
        Stroke::new(1.2, color),
    ));
    let back = end_handle.normalized() * 6.0;
    ui.painter().add(Shape::convex_polygon(
        vec![end, end + back + back.rot90() * 0.55, end + back - back.rot90() * 0.55],
        color,
        Stroke::NONE,
    ));
    start.lerp(end, 0.5) + (start_handle + end_handle) * 0.375
}
