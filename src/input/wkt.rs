//! Walkable areas and walls as well-known text.

use super::{Drawing, Figure, limits};
use crate::geom::{Region, WORLD_LIMIT, polygon};
use glam::DVec2;
use wkt::Wkt;
use wkt::types::{LineString, Polygon};

pub(crate) fn read_wkt(text: &str) -> Result<Region, String> {
    match read_shapes(text)? {
        (_, lines) if !lines.is_empty() => Err("it holds lines, and an area needs polygons".into()),
        (region, _) if region.pieces.is_empty() => Err("it holds no polygon".into()),
        (region, _) => Ok(region),
    }
}

/// Polygons are where one can walk, and lines are thin walls.
pub(super) fn read_walls(text: &str) -> Result<Drawing, String> {
    let (region, lines) = read_shapes(text)?;
    if region.rings().chain(&lines).map(Vec::len).sum::<usize>() > limits::CORNERS {
        return Err(format!("it has more corners than the limit of {}", limits::CORNERS));
    }
    let mut drawing = Drawing::around(&region);
    let walls = lines.into_iter().filter(|corners| corners.len() > 1);
    drawing.figures.extend(walls.map(|corners| Figure { corners, is_solid: false, layer: String::new() }));
    Ok(drawing)
}

type Shapes = (Region, Vec<Vec<DVec2>>);

/// One or more, perhaps in quotes or behind an SRID.
fn read_shapes(text: &str) -> Result<Shapes, String> {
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
    let (mut all, mut depth) = (Shapes::default(), 0);
    let shapes = text.split_inclusive(|letter| {
        depth += i64::from(letter == '(') - i64::from(letter == ')');
        letter == ')' && depth == 0
    });
    for shape in shapes.map(|shape| shape.trim_matches(|it: char| it.is_whitespace() || "\",;".contains(it))) {
        if !shape.is_empty() {
            gather(shape.parse().map_err(|why| format!("it is not a WKT polygon ({why})"))?, &mut all)?;
        }
    }
    Ok(all)
}

fn gather(shape: Wkt<f64>, all: &mut Shapes) -> Result<(), String> {
    let (region, lines) = &mut *all;
    let mut add = |shape: &Polygon<f64>| {
        let rings: Vec<_> = shape.rings().iter().map(ring).collect::<Result<_, _>>()?;
        region.pieces.extend((!rings.is_empty()).then_some(rings));
        Ok(())
    };
    match shape {
        Wkt::Polygon(polygon) => add(&polygon),
        Wkt::MultiPolygon(polygons) => polygons.polygons().iter().try_for_each(add),
        Wkt::GeometryCollection(shapes) => shapes.into_inner().0.into_iter().try_for_each(|it| gather(it, all)),
        Wkt::LineString(line) => corners(&line).map(|line| lines.push(line)),
        Wkt::MultiLineString(many) => {
            many.line_strings().iter().try_for_each(|it| corners(it).map(|it| lines.push(it)))
        }
        _ => Err("it holds points, which are neither an area nor a wall".into()),
    }
}

fn corners(line: &LineString<f64>) -> Result<Vec<DVec2>, String> {
    let mut corners: Vec<DVec2> = line.coords().iter().map(|at| DVec2::new(at.x, at.y)).collect();
    corners.dedup();
    let is_inside = corners.iter().all(|corner| corner.abs().cmple(DVec2::splat(WORLD_LIMIT)).all());
    if is_inside { Ok(corners) } else { Err(format!("it has a corner past the limit of {WORLD_LIMIT} m")) }
}

fn ring(line: &LineString<f64>) -> Result<Vec<DVec2>, String> {
    let mut corners = corners(line)?;
    if corners.first() == corners.last() {
        corners.pop();
    }
    let has_area = corners.len() > 2 && polygon::signed_area(&corners) != 0.0;
    if has_area { Ok(corners) } else { Err("one of its rings has no area".into()) }
}
