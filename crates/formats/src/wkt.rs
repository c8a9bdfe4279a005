//! Reads walkable areas and walls from well-known text (WKT).

use crate::{Drawing, Figure};
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;
use throng_core::geom::{Bounds, Region, WORLD_LIMIT, polygon, rounded};
use throng_core::input::limits;
use wkt::Wkt;
use wkt::types::{LineString, Polygon};

/// These SRIDs are WGS 84, ETRS89 and NAD83, whose coordinates are longitude and latitude.
const SRIDS_IN_DEGREES: [&str; 4] = ["4326", "4979", "4258", "4269"];

pub fn read_wkt(text: &str) -> Result<Region, String> {
    match read_shapes(text)? {
        (_, lines) if !lines.is_empty() => Err("it holds lines, and an area needs polygons".into()),
        (region, _) if region.pieces.is_empty() => Err("it holds no polygon".into()),
        (region, _) => Ok(region),
    }
}

/// Reads walls. Polygons are walkable areas, and lines are thin walls.
pub(crate) fn read_walls(text: &str) -> Result<Drawing, String> {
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

/// Reads one or more shapes, each of which may be in quotes or follow an SRID.
fn read_shapes(text: &str) -> Result<Shapes, String> {
    let depths = text.bytes().scan(0, |depth, byte| {
        *depth += i64::from(byte == b'(') - i64::from(byte == b')');
        Some(*depth)
    });
    if depths.max().unwrap_or(0) > limits::NESTING as i64 {
        return Err(format!("it is nested deeper than the limit of {}", limits::NESTING));
    }
    let text = text.trim().to_ascii_uppercase();
    if text.len() > 20 && text.trim_start_matches("\\X").bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err("it is WKB, which throng does not read; export it as WKT, in PostGIS with ST_AsText".into());
    }
    // The parser silently stops at the end of a shape, so several in a row are given to it one by one.
    let mut all = Shapes::default();
    let mut depth = 0;
    let shapes = text.split_inclusive(|letter| {
        depth += i64::from(letter == '(') - i64::from(letter == ')');
        letter == ')' && depth == 0
    });
    for shape in shapes.map(|shape| shape.trim_matches(|it: char| it.is_whitespace() || "\"',;".contains(it))) {
        if !shape.is_empty() {
            let shape = flattened(without_srid(shape)?)?;
            gather(shape.parse().map_err(|why| format!("it is not a WKT polygon ({why})"))?, &mut all)?;
        }
    }
    Ok((unite(all.0), all.1))
}

fn without_srid(shape: &str) -> Result<&str, String> {
    match shape.strip_prefix("SRID=").and_then(|rest| rest.split_once(';')) {
        Some((srid, _)) if SRIDS_IN_DEGREES.contains(&srid.trim()) => {
            Err(format!("SRID {srid} is in degrees; project it to metres, in PostGIS with ST_Transform"))
        }
        Some((_, rest)) => Ok(rest),
        None => Ok(shape),
    }
}

/// Drops heights and measures. PostGIS writes them with no `Z` after the keyword, or with an `M` joined to it.
fn flattened(shape: &str) -> Result<String, String> {
    let mut flat = String::with_capacity(shape.len());
    let mut dimensions = None;
    for part in shape.split_inclusive(['(', ')', ',']) {
        let content = part.trim_end_matches(['(', ')', ',']);
        let words: Vec<&str> = content.split_whitespace().collect();
        if words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) {
            let keywords = words.iter().map(|word| word.trim_end_matches(['Z', 'M']));
            flat += &keywords.collect::<Vec<_>>().join(" ");
            dimensions = None;
        } else if !words.is_empty() {
            // Decimal commas would split corners into pieces of differing lengths.
            let is_sound = (2..=4).contains(&words.len()) && *dimensions.get_or_insert(words.len()) == words.len();
            if !is_sound {
                return Err(format!("it is not a WKT polygon ({:?} is no corner like the others)", content.trim()));
            }
            flat += &words[..2].join(" ");
        }
        flat += &part[content.len()..];
    }
    Ok(flat)
}

/// Merges the pieces that overlap or share an edge, as PedPy does. Corners are rounded to a micrometre.
pub(crate) fn unite(region: Region) -> Region {
    if region.pieces.len() < 2 {
        return region;
    }
    let origin = Bounds::of(region.rings().flatten().copied()).centre().round();
    // With outlines anticlockwise and holes clockwise, the union is where the winding number is not zero.
    let mut pieces = region.pieces;
    pieces.iter_mut().for_each(|rings| polygon::wind_with_holes(rings));
    let local = |ring: &Vec<DVec2>| ring.iter().map(|&corner| (corner - origin).to_array()).collect::<Vec<_>>();
    let rings: Vec<_> = pieces.iter().flatten().map(local).collect();
    let restored = |ring: Vec<[f64; 2]>| {
        ring.into_iter().map(|corner| (DVec2::from(corner) + origin).map(|value| rounded(value, 1e6))).collect()
    };
    let shapes = rings.simplify_shape_as::<i64>(FillRule::NonZero);
    Region { pieces: shapes.into_iter().map(|rings| rings.into_iter().map(restored).collect()).collect() }
}

fn gather(shape: Wkt<f64>, all: &mut Shapes) -> Result<(), String> {
    let (region, lines) = &mut *all;
    let mut add = |shape: &Polygon<f64>| {
        let rings: Vec<_> = shape.rings().iter().map(ring).collect::<Result<_, _>>()?;
        if !rings.is_empty() {
            region.pieces.push(rings);
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walkable_areas_read_alike_however_they_were_saved() {
        let clean = read_wkt("POLYGON ((0 0, 4 0, 4 4, 0 0), (2 1, 3 1, 3 2, 2 1))").unwrap();
        assert_eq!(
            (clean.pieces[0].len(), clean.piece_at((3.5, 1.0).into()), clean.piece_at((2.9, 1.2).into())),
            (2, Some(0), None)
        );
        for text in [
            "\"polygon((0 0,4 0,4 4),\r\n(2 1,3 1,3 2,2 1))\"\r\n",
            "SRID=25832;MULTIPOLYGON Z (((0 0 1, 4 0 1, 4 4 1, 0 0 1), (2 1 1, 3 1 1, 3 2 1, 2 1 1)))",
            "GEOMETRYCOLLECTION (POLYGON ((0 0, 4 0, 4 4, 0 0), (2 1, 3 1, 3 2, 2 1)))",
            "SRID=3857;POLYGON((0 0 3,4 0 3,4 4 3,0 0 3),(2 1 3,3 1 3,3 2 3,2 1 3))",
            "MULTIPOLYGONM(((0 0 7,4 0 7,4 4 7,0 0 7),(2 1 7,3 1 7,3 2 7,2 1 7)))",
            "POLYGON ZM ((0 0 3 7,4 0 3 7,4 4 3 7,0 0 3 7),(2 1 3 7,3 1 3 7,3 2 3 7,2 1 3 7))",
        ] {
            assert_eq!(read_wkt(text).as_ref(), Ok(&clean), "{text}");
        }
        assert_eq!(read_wkt("POLYGON ((0 0, 1 0, 1 1))\nPOLYGON ((5 5, 6 5, 6 6))").unwrap().pieces.len(), 2);
        for wrong in [
            "",
            "POINT (1 2)",
            "POLYGON ((0,5 0, 4 0, 4 4))",
            "POLYGON ((0 0, 1 1))",
            "POLYGON ((0 0, 4 0 4 4, 0 4, 0 0))",
            "SRID=4326;POLYGON ((6.1 50.1, 6.2 50.1, 6.2 50.2))",
            &"GEOMETRYCOLLECTION(".repeat(99_999),
        ] {
            assert!(read_wkt(wrong).is_err());
        }
    }

    #[test]
    fn polygons_that_overlap_or_touch_are_united() {
        use throng_core::geom::polygon::signed_area;
        let room = "POLYGON ((0 0, 5 0, 5 3, 0 3), (1 1, 2 1, 2 2, 1 2))";
        // Each case lists the pieces and the area of the union. The third covers half of the room's pillar.
        for (other, pieces, area) in [
            ("POLYGON ((3 0, 3 3, 8 3, 8 0))", 1, 23.0),
            ("POLYGON ((5 1, 7 1, 7 2, 5 2))", 1, 16.0),
            ("POLYGON ((1.5 0, 3 0, 3 3, 1.5 3))", 1, 14.5),
            (room, 1, 14.0),
            ("POLYGON ((6 0, 7 0, 7 1, 6 1))", 2, 15.0),
        ] {
            let region = read_wkt(&format!("GEOMETRYCOLLECTION ({room}, {other})")).unwrap();
            let found: f64 = region.rings().map(|ring| signed_area(ring)).sum();
            assert_eq!((region.pieces.len(), found), (pieces, area), "{other}");
        }
    }
}
