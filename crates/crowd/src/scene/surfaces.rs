//! This module reads the regions of ground that routes prefer or avoid.

use super::spawn_area::read_outline;
use crate::behavior::shapes::OptionalBoxAttrs;
use crate::behavior::{LAYER, Loader};
use crate::site::{Surface, SurfaceKind};
use throng_core::geom::Bounds;
use throng_core::input::{Attr, Located, Node, Spec, attributes};

attributes! {
    struct SurfaceAttrs<'a> {
        kind: SurfaceKind = Attr::choice("kind", SurfaceKind::NAMES, "What it is, which sets its colour and its usual cost"),
        optional_box: OptionalBoxAttrs<'a>,
        cost: Option<f64> = Attr::number(
            "cost",
            "",
            "A metre of it counts as so many of plain ground; without it, 0.8 for pavement, 1.5 for grass and 3 for a road",
        )
        .optional()
        .within(0.1, 1e3),
        layer: Located<'a, &'a str> = LAYER,
    }
}

pub(crate) const SURFACE: Spec = Spec::tag(
    "Surface",
    "A box or polygon of ground that routes prefer or avoid. It does not change anyone's speed",
    SurfaceAttrs::ATTRS,
)
.holding(&["Vertex"]);

pub(crate) fn read_all(root: Node, loader: &mut Loader) -> Vec<Surface> {
    let surface = |node| {
        let attrs = SurfaceAttrs::from(SURFACE.read(node, &mut loader.report)?);
        let outline = read_outline(attrs.optional_box, &mut loader.report)?;
        let cost = attrs.cost.unwrap_or(match attrs.kind {
            SurfaceKind::Pavement => 0.8,
            SurfaceKind::Grass => 1.5,
            SurfaceKind::Road => 3.0,
        });
        let bounds = Bounds::of(outline.iter().copied());
        Some(Surface { outline, bounds, layer: loader.layer(attrs.layer), kind: attrs.kind, cost })
    };
    root.all(SURFACE.tag).filter_map(surface).collect()
}
