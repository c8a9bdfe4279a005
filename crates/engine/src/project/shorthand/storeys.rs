//! Repeats a typical floor.

use super::element::{Element, OutlineAttrs};
use throng_core::input::{Attr, Document, Node, NodeId, Report, Spec, attributes};

attributes! {
    struct StoreysAttrs<'a> {
        count: u32 = Attr::whole("count", "How many, with the ground").within(1.0, 120.0),
        height: f64 = Attr::number("height", "m", "From one floor to the next").or("3.5").within(2.0, 100.0),
        outline: OutlineAttrs<'a>,
    }
}

pub(super) const STOREYS: Spec = Spec::tag(
    "Storeys",
    "Layers named ground, F1, F2 and so on, of one box or polygon. Each gets a copy of what this holds",
    StoreysAttrs::ATTRS,
)
.holding(&["Vertex", "ObstacleSet", "Door", "GateLine", "Room", "People", "Seating", "Refuge", "Sign", "Line", "Area"]);

/// The names of these must be unique, so each copy's name begins with that of its layer.
const NAMED: [&str; 5] = ["Door", "GateLine", "Refuge", "Line", "Area"];

pub(super) fn expand(document: &mut Document, root: NodeId, report: &mut Report) {
    let Some(node) = document.node(root).single(STOREYS.tag, report) else { return };
    let Some(attrs) = STOREYS.read(node, report).map(StoreysAttrs::from) else { return };
    let Some(outline) = attrs.outline.corners(report) else { return };
    let StoreysAttrs { count, height, .. } = attrs;
    let origin = node.id;
    let is_copied = |child: &Node| STOREYS.children[1..].iter().any(|tag| child.is(tag));
    if let Some(child) = node.children().filter(is_copied).find(|child| child.attr("layer").is_some()) {
        report
            .error(child.place_of("layer"), "this is copied to every storey, and so takes no layer")
            .hint("move it out of <Storeys>");
    }
    let name = |child: Node| child.attr("name").filter(|_| NAMED.iter().any(|tag| child.is(tag))).map(str::to_owned);
    let contents: Vec<_> =
        node.children().filter(is_copied).map(|child| (child.id, child.tag().to_owned(), name(child))).collect();
    for number in 0..count {
        let layer = if number == 0 { "ground".to_owned() } else { format!("F{number}") };
        let element = Element::new("Layer").with("name", &layer).number("height", height * f64::from(number));
        element.outline(&outline).append(document, root, origin);
        for (original, tag, name) in &contents {
            let copy = document.copy(root, tag, *original);
            document.set(copy, "layer", &layer);
            name.iter().for_each(|name| _ = document.set(copy, "name", &format!("{layer} {name}")));
        }
    }
}
