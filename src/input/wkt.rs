//! Walkable areas as well-known text.

use super::limits;
use crate::geom::{Region, WORLD_LIMIT, polygon};
use glam::DVec2;
use wkt::Wkt;
use wkt::types::{LineString, Polygon};

/// One or more polygons, perhaps in quotes or behind an SRID.
pub(crate) fn read_wkt(text: &str) -> Result<Region, String> {
    let depths = text.bytes().scan(0, |depth, byte| {
        *depth += i64::from(byte == b'(') - i64::from(byte == b')');
        Some(*depth)
    });
    if depths.max().unwrap_or(0) > limits::NESTING as i64 {
        return Err(format!("it is nested deeper than the limit of {}", limits::NESTING));
    }
    let text = text.trim().trim_matches('"').to_ascii_uppercase();
    let text = text.strip_prefix("SRID=").and_then(|rest| Some(rest.split_once(';')?.1)).unwrap_or(&text);
    // The parser stops at the end of a shape without a word, so several in a row are given to it one by one.
    let (mut region, mut depth) = (Region::default(), 0);
    let shapes = text.split_inclusive(|letter| {
        depth += i64::from(letter == '(') - i64::from(letter == ')');
        letter == ')' && depth == 0
    });
    for shape in shapes.map(|shape| shape.trim_matches(|it: char| it.is_whitespace() || "\",;".contains(it))) {
        if !shape.is_empty() {
            gather(shape.parse().map_err(|why| format!("it is not a WKT polygon ({why})"))?, &mut region)?;
        }
    }
    if region.pieces.is_empty() { Err("it holds no polygon".into()) } else { Ok(region) }
}

fn gather(shape: Wkt<f64>, region: &mut Region) -> Result<(), String> {
    let mut add = |shape: &Polygon<f64>| {
        let rings: Vec<_> = shape.rings().iter().map(ring).collect::<Result<_, _>>()?;
        region.pieces.extend((!rings.is_empty()).then_some(rings));
        Ok(())
    };
    match shape {
        Wkt::Polygon(polygon) => add(&polygon),
        Wkt::MultiPolygon(polygons) => polygons.polygons().iter().try_for_each(add),
        Wkt::GeometryCollection(shapes) => shapes.into_inner().0.into_iter().try_for_each(|it| gather(it, region)),
        _ => Err("it holds points or lines, and an area needs polygons".into()),
    }
}

fn ring(line: &LineString<f64>) -> Result<Vec<DVec2>, String> {
    let mut corners: Vec<DVec2> = line.coords().iter().map(|at| DVec2::new(at.x, at.y)).collect();
    corners.dedup();
    if corners.first() == corners.last() {
        corners.pop();
    }
    match corners.iter().all(|corner| corner.abs().cmple(DVec2::splat(WORLD_LIMIT)).all()) {
        true if corners.len() > 2 && polygon::signed_area(&corners) != 0.0 => Ok(corners),
        true => Err("one of its rings has no area".into()),
        false => Err(format!("it has a corner past the limit of {WORLD_LIMIT} m")),
    }
}
