//! Draws the plan of a storey as SVG, with a map over it.

use crate::measure::{EvacuationRecord, Plan};
use glam::DVec2;
use quick_xml::escape::escape;
use throng_core::geom::Bounds;

/// These colours run from light to dark, so that they keep their order when printed in grey.
const COLOURS: [&str; 5] = ["#fde8a0", "#fbb851", "#ef7b2d", "#cf3a2b", "#86123c"];

/// A scale says which figure of a square is mapped, and the least value of each colour.
pub(super) struct Scale {
    title: &'static str,
    column: usize,
    steps: [f64; 5],
}

pub(super) const SCALES: [Scale; 2] = [
    Scale { title: "highest density, persons/m²", column: 3, steps: [1.0, 2.0, 3.0, 4.0, 5.0] },
    Scale { title: "time in congestion, s", column: 4, steps: [1.0, 10.0, 30.0, 60.0, 120.0] },
];

/// Returns a box around the plans of all storeys, so that they share one scale.
pub(super) fn frame(plans: &[Plan]) -> Bounds {
    Bounds::of(plans.iter().flat_map(|plan| &plan.floors).flatten().flatten().copied().map(DVec2::from)).grown(1.5)
}

pub(super) fn figure(
    record: &EvacuationRecord,
    plan: &Plan,
    name: &str,
    frame: Bounds,
    squares: &[[f64; 5]],
    scale: &Scale,
) -> String {
    let local = |&[x, y]: &[f64; 2]| DVec2::new(x - frame.min.x, frame.max.y - y);
    let ring = |corners: &Vec<[f64; 2]>| {
        format!(
            "M{}Z",
            corners.iter().map(local).map(|it| format!("{:.2} {:.2}", it.x, it.y)).collect::<Vec<_>>().join(" ")
        )
    };
    let mut marks = String::new();
    for &square @ [x, y, side, ..] in squares {
        if let Some(step) = scale.steps.iter().rposition(|&least| square[scale.column] >= least) {
            let DVec2 { x, y } = local(&[x, y + side]);
            marks += &format!(
                "<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{side}\" height=\"{side}\" fill=\"{}\"/>",
                COLOURS[step]
            );
        }
    }
    for floor in &plan.floors {
        marks += &format!(
            "<path style=\"fill:#8882;fill-rule:evenodd\" d=\"{}\"/>",
            floor.iter().map(ring).collect::<String>()
        );
    }
    let size = frame.size();
    for (passage, corners) in
        plan.passages.iter().filter_map(|(index, corners)| Some((record.passages.get(*index)?, corners)))
    {
        let name = escape(&passage.name);
        let style = match passage.kind.as_str() {
            "exit" => "stroke:#1a9e55;stroke-width:4px",
            "door" | "gates" => "stroke:#3d8fdc;stroke-width:2px",
            _ => "fill:#3d8fdc33;stroke:#3d8fdc",
        };
        marks += &format!("<path style=\"{style}\" d=\"{}\"><title>{name}</title></path>", ring(corners));
        if let Some(DVec2 { x, y }) = corners.first().map(local).filter(|_| passage.kind == "exit") {
            let anchor = if x < size.x / 2.0 { "start" } else { "end" };
            let height = size.x / 45.0;
            marks += &format!(
                "<text x=\"{x:.2}\" y=\"{:.2}\" font-size=\"{height:.2}\" text-anchor=\"{anchor}\">{name}</text>",
                (y - height / 2.0).max(height)
            );
        }
    }
    let legend: String = COLOURS
        .iter()
        .zip(scale.steps)
        .map(|(colour, least)| format!("<span style=\"color:{colour}\">■</span>&nbsp;≥&nbsp;{least} "))
        .collect();
    let title = format!("{}: {}", escape(name), scale.title);
    format!(
        "<figure><figcaption>{title}</figcaption><svg class=\"plan\" viewBox=\"0 0 {:.2} {:.2}\" role=\"img\" aria-label=\"{title}\" \
        shape-rendering=\"geometricPrecision\">{marks}</svg><small>{legend}</small></figure>\n",
        size.x, size.y
    )
}
