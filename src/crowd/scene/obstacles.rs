//! Obstacle sets.

use crate::crowd::elements::Maker;
use crate::crowd::loader::Loader;
use crate::input::{Attr, Attrs, Node, NodeId, Report, Spec};
use crate::nav::Outline;
use glam::DVec2;

/// Corners nearer than this many metres are one.
const SAME_CORNER: f64 = 1e-6;

pub(crate) const CLASS: Attr =
    Attr::mask("class", "Agents avoid these walls if their obstacleSet shares a bit with this").or("1");

pub(super) const OBSTACLE: Spec = Spec::tag(
    "Obstacle",
    "An outline. Closed and anticlockwise it is a pillar, closed and clockwise a room; otherwise a thin wall",
    &[Attr::flag("closed", "Whether the last vertex joins the first").or("0"), Attr::ignored("boundingbox")],
)
.holding(&["Vertex"]);
pub(super) const VERTEX: Spec = Spec::tag(
    "Vertex",
    "A corner of an obstacle",
    &[Attr::number("p_x", "m", "Its x"), Attr::number("p_y", "m", "Its y")],
);

/// Outlines, each with the element that drew it.
pub(crate) struct ObstacleSet(Vec<(Outline, NodeId)>);

impl ObstacleSet {
    /// Closed outlines, except that two corners make a thin wall.
    pub fn of(polygons: impl Iterator<Item = Vec<DVec2>>, attrs: Attrs) -> Self {
        let outlines = polygons.filter_map(|corners| {
            let closed = corners.len() > 2;
            outline(corners, closed, attrs.whole("class"))
        });
        Self(outlines.map(|outline| (outline, attrs.node.id)).collect())
    }
}

pub(crate) const OBSTACLE_SETS: &[Maker<ObstacleSet>] = &[
    Maker {
        spec: Spec::typed("ObstacleSet", "explicit", "Walls listed vertex by vertex", &[CLASS]).holding(&["Obstacle"]),
        read: |attrs, loader| {
            if attrs.whole("class") == 0 {
                loader
                    .report
                    .warning(attrs.place_of("class"), "no agent avoids walls of class 0")
                    .hint("the class is a bit mask; 1 is usual");
            }
            let read = |node: Node| Some((read_outline(node, attrs.whole("class"), &mut loader.report)?, node.id));
            Some(Box::new(ObstacleSet(attrs.node.all("Obstacle").filter_map(read).collect())))
        },
    },
    Maker {
        spec: Spec::typed(
            "ObstacleSet",
            "nav_mesh",
            "The walls of a navigation mesh",
            &[Attr::file("file_name", "The mesh"), CLASS],
        ),
        read: |attrs, loader| {
            let mesh = loader.resource(attrs, crate::nav::Mesh::read)?;
            let classed =
                |outline: &Outline| (Outline { mask: attrs.whole("class"), ..outline.clone() }, attrs.node.id);
            Some(Box::new(ObstacleSet(mesh.outlines.iter().map(classed).collect())))
        },
    },
];

/// Edges are numbered across all sets, in the order of the file.
pub(super) fn read_all<'a>(root: Node<'a>, loader: &mut Loader) -> (Vec<Outline>, Vec<Node<'a>>) {
    let mut numbers = 0..;
    let outlines = loader.read_all::<ObstacleSet>(root, "ObstacleSet").into_iter().flat_map(|set| set.0);
    let numbered = |(outline, node): (Outline, NodeId)| {
        (Outline { ids: numbers.by_ref().take(outline.edge_count()).collect(), ..outline }, root.document.node(node))
    };
    outlines.map(numbered).unzip()
}

fn read_outline(node: Node, mask: u32, report: &mut Report) -> Option<Outline> {
    let closed = OBSTACLE.read(node, report)?.flag("closed");
    if node.all("Vertex").count() < 2 {
        report.error(node.place(), "an obstacle needs at least two vertices").hint("add <Vertex p_x=\"…\" p_y=\"…\"/>");
        return None;
    }
    let corners =
        node.all("Vertex").filter_map(|vertex| Some(VERTEX.read(vertex, report)?.point("p_x", "p_y"))).collect();
    outline(corners, closed, mask)
}

fn outline(mut corners: Vec<DVec2>, closed: bool, mask: u32) -> Option<Outline> {
    corners.dedup_by(|a, b| a.distance(*b) < SAME_CORNER);
    while closed && matches!(corners[..], [first, .., last] if first.distance(last) < SAME_CORNER) {
        corners.pop();
    }
    (corners.len() > 1).then(|| Outline { corners, closed, mask, ..Outline::default() })
}
