//! These contexts draw a draft from its own text, so that it shows whether or not it can run.

use super::wording::title;
use super::{Editor, EditorTool};
use crate::viewer::dimension::dimension;
use glam::{DVec2, DVec3, dvec2};
use throng_core::draw::{Align, Anchor, Canvas, Color, Context, FloorPlan, Pass, Primitive, theme};
use throng_core::geom::{Bounds, Shape};
use throng_core::input::Severity;
use throng_engine::project::draft::{Form, Item, Role};

/// At most this many items are labelled, since more would hide the drawing.
const MOST_NAMED: usize = 200;

pub(in crate::viewer) struct Underlay<'a>(pub &'a Editor);
pub(in crate::viewer) struct Outlines<'a>(pub &'a Editor);

impl Editor {
    fn color_of(&self, item: &Item) -> Color {
        match item.role {
            Role::Door if self.draft.node(item.part).is("Exit") => theme::GOAL,
            Role::Door => theme::VELOCITY,
            Role::Line | Role::Area => theme::GAUGE,
            Role::Wall | Role::Floor => theme::WALL_EDGE,
            Role::Goal => theme::GOAL,
            Role::People => theme::SOURCE,
            Role::Other => theme::PREFERRED,
        }
    }

    /// Returns an item in the shape that a drag under way gives it.
    fn shown(&self, index: usize) -> &Item {
        self.drag.as_ref().and_then(|drag| drag.reshaped.get(&index)).unwrap_or(&self.draft.items[index])
    }
}

impl Context for Underlay<'_> {
    fn draw_3d(&mut self, pass: &mut Pass) {
        for (part, plan) in self.0.draft.floor_plans() {
            let item = self.0.draft.items.iter().position(|item| item.part == *part).map(|index| self.0.shown(index));
            let corner = item.map_or(plan.corner, |item| item.handles[0].at.extend(plan.corner.z));
            FloorPlan { corner, ..plan.clone() }.draw(pass.canvas);
        }
    }
}

/// An item with more dots than this has only a sample of them drawn.
const MOST_DOTS: usize = 20_000;

fn outline(item: &Item, height: f64, canvas: &mut Canvas) {
    let primitive = if item.form == Form::Dots { Primitive::Points } else { Primitive::LineStrip };
    let corners = item.outline();
    let every = if item.form == Form::Dots { corners.len().div_ceil(MOST_DOTS).max(1) } else { 1 };
    canvas.point_size(7.0).begin(primitive).vertices(corners.iter().step_by(every).map(|corner| corner.extend(height)));
}

/// Draws dimension lines along the north and west sides of a box.
fn box_dimensions(Bounds { min, max }: Bounds, height: f64, gap: f64, canvas: &mut Canvas) {
    let north = [dvec2(max.x, max.y + gap), dvec2(min.x, max.y + gap)];
    let west = [dvec2(min.x - gap, max.y), dvec2(min.x - gap, min.y)];
    for ends in [north, west].into_iter().filter(|[from, to]| from != to) {
        dimension(canvas, ends.map(|end| end.extend(height)), theme::FAINT_TEXT);
    }
}

impl Outlines<'_> {
    /// Returns an item's caption and its place, unless the scene shows that item's name itself.
    fn caption(&self, item: &Item) -> Option<(String, DVec2)> {
        let node = self.0.draft.resolved(item.part);
        let bounds = item.bounds();
        let points = self.0.metres_per_point;
        let place = match item.role {
            _ if node.is("Room") => (bounds.size().min_element() > 60.0 * points)
                .then(|| bounds.centre().with_y(bounds.max.y - 16.0 * points))?,
            _ if (node.is("Area") || node.is("Lift")) && !self.0.is_broken => return None,
            Role::Door if node.is("Exit") || node.is("Lift") => {
                let span = item.as_segment()?;
                span.at(0.5) + span.vector().normalize_or_zero().perp() * dvec2(40.0, 22.0) * points
            }
            Role::People | Role::Goal | Role::Area => bounds.centre(),
            Role::Other if node.attr("name").is_some() => bounds.centre(),
            _ => return None,
        };
        Some((title(node), place))
    }

    fn problems(&self, height: f64, canvas: &mut Canvas) {
        for &(index, severity) in self.0.marked.iter().filter(|it| self.0.draft.items[it.0].is_on(&self.0.layer)) {
            let item = self.0.shown(index);
            let color = if severity == Severity::Error { theme::ERROR } else { theme::WARNING };
            if item.is_closed() {
                canvas.color(color.with_alpha(0.16)).filled_shape(&item.outline(), height);
            }
            outline(item, height, canvas.color(color).line_width(4.0));
            canvas.text_size(22.0).write_text("!", (item.bounds().max + 4.0 * self.0.metres_per_point).extend(height));
        }
    }

    fn selection(&self, index: usize, height: f64, canvas: &mut Canvas) {
        let members: Vec<&Item> = self.0.draft.assembly(index).into_iter().map(|member| self.0.shown(member)).collect();
        let item = members[0];
        let pieces = members.iter().filter(|member| member.role == members[0].role);
        pieces.for_each(|piece| outline(piece, height, canvas.color(theme::SELECTED).line_width(2.5)));
        let gap = 16.0 * self.0.metres_per_point;
        match item.as_segment().filter(|_| members.len() == 1) {
            Some(span) => {
                let aside = -span.vector().normalize_or_zero().perp() * gap;
                dimension(canvas, [span.start, span.end].map(|end| (end + aside).extend(height)), theme::FAINT_TEXT);
            }
            None => box_dimensions(Bounds::of(members.iter().flat_map(|it| it.outline())), height, gap, canvas),
        }
        let handles = item.handles.iter().step_by(item.handles.len().div_ceil(MOST_DOTS).max(1));
        if self.0.tool == EditorTool::Select {
            for at in handles.map(|handle| handle.at.extend(height)) {
                canvas.color(theme::SELECTED).dot(at, 11.0);
                canvas.color(theme::ACCENT).dot(at, 7.0);
            }
        }
    }

    fn shape_under_way(&self, height: f64, canvas: &mut Canvas) {
        let editor = self.0;
        let tool = self.0.tool;
        let is_marked = tool == EditorTool::Scale && editor.corners.len() == 2;
        let marked = editor.corners.last().copied().filter(|_| is_marked);
        let Some(cursor) = marked.or(editor.typed_corner()).or(editor.cursor) else { return };
        let mut corners: Vec<DVec3> = editor.corners.iter().map(|corner| corner.extend(height)).collect();
        if !is_marked {
            corners.push(cursor.extend(height));
        }
        match corners[..] {
            [first, last] if tool.draws_box() => {
                let area = Bounds::of([first, last].map(DVec3::truncate));
                canvas.region(Shape::aligned_box(area.min, area.max), height, tool.color());
                box_dimensions(area, height, 16.0 * editor.metres_per_point, canvas);
            }
            [.., from, to] => {
                canvas
                    .color(tool.color())
                    .line_width(3.0)
                    .begin(Primitive::LineStrip)
                    .vertices(corners.iter().copied());
                dimension(canvas, [from, to], theme::TEXT);
            }
            _ => {}
        }
        canvas.color(tool.color()).dot(cursor.extend(height), 8.0);
        if !editor.typed.is_empty() {
            let beside = (cursor + DVec2::splat(12.0 * editor.metres_per_point)).extend(height);
            canvas.color(theme::SELECTED).text_size(16.0).write_text(&format!("{} m", editor.typed), beside);
        }
    }
}

impl Context for Outlines<'_> {
    fn draw_3d(&mut self, pass: &mut Pass) {
        let editor = self.0;
        let height = self.0.height();
        let canvas = pass.canvas.depth_test(false).depth_mask(false);
        for item in editor.items_below() {
            outline(item, height, canvas.color(theme::FAINT_TEXT.with_alpha(0.4)).line_width(1.5));
        }
        let mut items: Vec<_> = editor.items().map(|(index, _)| (index, editor.shown(index))).collect();
        items.sort_by_key(|(_, item)| (item.role == Role::Line, std::cmp::Reverse(item.role)));
        for &(index, item) in &items {
            if item.is_filled() && item.role != Role::Floor && (editor.is_broken || item.role == Role::People) {
                canvas.color(editor.color_of(item).with_alpha(0.14)).filled_shape(&item.outline(), height);
            }
            let is_hovered =
                editor.hovered.is_some_and(|target| target.item == index) && editor.tool == EditorTool::Select;
            let width = match item.role {
                Role::Door => 5.0,
                Role::Wall if editor.is_broken && !item.is_filled() => 3.0,
                _ => 1.5,
            };
            outline(
                item,
                height,
                canvas
                    .color(editor.color_of(item).mix(theme::SELECTED, if is_hovered { 0.6 } else { 0.0 }))
                    .line_width(width),
            );
        }
        self.problems(height, canvas);
        for (item, (name, at)) in
            items.iter().filter_map(|(_, item)| Some((item, self.caption(item)?))).take(MOST_NAMED)
        {
            canvas.color(editor.color_of(item)).text_size(12.0);
            canvas.write_aligned_text(&name, at.extend(height), Align::Center, Anchor::Middle);
        }
        match editor.draft.selected_items()[..] {
            _ if editor.is_drawing() => {}
            [index] => self.selection(index, height, canvas),
            ref several => several
                .iter()
                .for_each(|&index| outline(editor.shown(index), height, canvas.color(theme::SELECTED).line_width(2.5))),
        }
        if let Some(area) = editor.drag.as_ref().and_then(|drag| drag.marquee()) {
            canvas.region(Shape::aligned_box(area.min, area.max), height, theme::ACCENT);
        }
        if editor.tool != EditorTool::Select {
            self.shape_under_way(height, canvas);
        }
    }
}
