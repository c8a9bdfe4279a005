//! Builds the elements that an expansion adds, and reads the outlines that several kinds of element share.

use glam::DVec2;
use throng_core::geom::{Segment, Shape, polygon, rounded};
use throng_core::input::{Attr, Attrs, Document, Node, NodeId, Report, attributes};

#[derive(Clone)]
pub(super) struct Element {
    tag: &'static str,
    attrs: Vec<(String, String)>,
    children: Vec<Self>,
}

impl Element {
    pub fn new(tag: &'static str) -> Self {
        Self { tag, attrs: Vec::new(), children: Vec::new() }
    }

    pub fn typed(tag: &'static str, name: &str) -> Self {
        Self::new(tag).with("type", name)
    }

    /// Makes a set of walls on a layer.
    pub fn walls(layer: &str, obstacles: impl IntoIterator<Item = Self>) -> Self {
        Self::typed("ObstacleSet", "explicit").with("layer", layer).holding(obstacles)
    }

    pub fn thin_wall(corners: &[DVec2]) -> Self {
        Self::new("Obstacle").outline(corners)
    }

    pub fn solid(corners: &[DVec2]) -> Self {
        let mut corners = corners.to_vec();
        polygon::make_anticlockwise(&mut corners);
        Self::thin_wall(&corners).with("closed", 1)
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.attrs.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn number(self, name: &str, value: f64) -> Self {
        // With four decimals, a point is never taken for the separator of thousands.
        self.with(name, format!("{:.4}", rounded(value, 1e4)))
    }

    pub fn point(self, prefix: &str, point: DVec2) -> Self {
        self.number(&format!("{prefix}x"), point.x).number(&format!("{prefix}y"), point.y)
    }

    pub fn line(self, line: Segment) -> Self {
        self.point("from_", line.start).point("to_", line.end)
    }

    pub fn outline(self, corners: &[DVec2]) -> Self {
        self.holding(corners.iter().map(|&corner| Self::new("Vertex").point("p_", corner)))
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Copies the attributes of `node` that have one of these names. A name that ends in `_` is a prefix.
    pub fn passing(mut self, node: Node, names: &[&str]) -> Self {
        let is_wanted =
            |own: &str| names.iter().any(|name| own == *name || (name.ends_with('_') && own.starts_with(name)));
        let attrs = node.attrs().map(|(name, value)| (name.to_lowercase(), value.to_owned()));
        self.attrs.extend(attrs.filter(|(name, _)| is_wanted(name)));
        self
    }

    /// Copies the children of `node` that have this tag.
    pub fn adopting(self, node: Node, tag: &'static str) -> Self {
        let copy = |child: Node| child.attrs().fold(Self::new(tag), |copy, (name, value)| copy.with(name, value));
        self.holding(node.all(tag).map(copy))
    }

    pub fn xml(&self) -> String {
        let attrs: Vec<(&str, &str)> = self.attrs.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        throng_core::input::element(self.tag, &attrs, &self.children.iter().map(Self::xml).collect::<Vec<_>>())
    }

    /// Adds the element to a document. Its problems are reported at `origin`.
    pub fn append(&self, document: &mut Document, parent: NodeId, origin: NodeId) {
        let attrs: Vec<(&str, &str)> = self.attrs.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        let id = document.add(Some(parent), self.tag, origin, &attrs);
        self.children.iter().for_each(|child| child.append(document, id, origin));
    }
}

attributes! {
    pub(super) struct OutlineAttrs<'a> {
        min_x: Option<f64> = Attr::number("min_x", "m", "West side of the box").optional(),
        min_y: Option<f64> = Attr::number("min_y", "m", "South side of the box").optional(),
        max_x: Option<f64> = Attr::number("max_x", "m", "East side of the box").optional(),
        max_y: Option<f64> = Attr::number("max_y", "m", "North side of the box").optional(),
    }

    struct VertexAttrs<'a> {
        x: f64 = Attr::number("p_x", "m", "Its x"),
        y: f64 = Attr::number("p_y", "m", "Its y"),
    }
}

pub(super) fn vertices(node: Node, report: &mut Report) -> Option<Vec<DVec2>> {
    let corner = |vertex| {
        Attrs::check(vertex, VertexAttrs::ATTRS, report).map(VertexAttrs::from).map(|it| DVec2::new(it.x, it.y))
    };
    node.all("Vertex").map(corner).collect()
}

impl OutlineAttrs<'_> {
    pub fn is_given(&self) -> bool {
        self.min_x.or(self.min_y).or(self.max_x).or(self.max_y).is_some() || self.node.first("Vertex").is_some()
    }

    /// Returns the corners of the box or the polygon, or reports that there is none.
    pub fn corners(&self, report: &mut Report) -> Option<Vec<DVec2>> {
        let listed = vertices(self.node, report)?;
        let corners = match [self.min_x, self.min_y, self.max_x, self.max_y] {
            [Some(west), Some(south), Some(east), Some(north)] if listed.is_empty() => {
                Shape::aligned_box(DVec2::new(west, south), DVec2::new(east, north)).outline()
            }
            [None, None, None, None] => listed,
            _ => Vec::new(),
        };
        if corners.len() < 3 || polygon::signed_area(&corners) == 0.0 {
            let problem = report.error(self.place(), format!("this <{}> has no area", self.node.tag()));
            problem.hint("give either min_x, min_y, max_x and max_y, or three or more <Vertex p_x=\"…\" p_y=\"…\"/>");
            return None;
        }
        Some(corners)
    }
}

attributes! {
    pub(super) struct FrameAttrs<'a> {
        x: f64 = Attr::number("x", "m", "Its origin"),
        y: f64 = Attr::number("y", "m", "Its origin"),
        angle: f64 = Attr::number("angle", "°", "The direction in which it extends, anticlockwise from east").or("0"),
    }
}

impl FrameAttrs<'_> {
    /// Returns the point that lies so many metres ahead of the origin, and so many to the left.
    pub fn at(&self, ahead: f64, left: f64) -> DVec2 {
        DVec2::new(self.x, self.y) + throng_core::geom::unit_at(self.angle.to_radians()).rotate(DVec2::new(ahead, left))
    }

    pub fn rectangle(&self, [near, far]: [f64; 2], [right, left]: [f64; 2]) -> Vec<DVec2> {
        vec![self.at(near, right), self.at(far, right), self.at(far, left), self.at(near, left)]
    }
}
