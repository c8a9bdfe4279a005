//! Reads the geometry of one DXF entity, in the coordinates of its block.

use super::Reader;
use super::curves::{arc, polyline, spline, through, widened};
use super::records::{Record, fail};
use glam::{DAffine2, DVec2, DVec3, dvec2};
use std::f64::consts::TAU;
use throng_core::geom::unit_at;
use throng_core::input::number;

/// Entities of these kinds could be walls but are not read, so they give a warning.
const UNREAD: [&str; 10] =
    ["HATCH", "MPOLYGON", "MESH", "MLINE", "3DFACE", "REGION", "3DSOLID", "BODY", "SURFACE", "ACAD_PROXY_ENTITY"];

/// These are the lines of an entity, and whether they are the outlines of solids.
pub(super) type Lines = (Vec<Vec<DVec2>>, bool);

impl Reader<'_> {
    fn parse(&mut self, text: &str) -> Option<f64> {
        match number::leading(text, self.source) {
            Ok((value, "")) if value.abs() < 1e15 => Some(value),
            _ => fail(
                self.source,
                self.report,
                text,
                format!("this must be a number, not {text:?}"),
                "save the drawing again",
            ),
        }
    }

    pub(super) fn number(&mut self, record: &Record, code: i32, default: f64) -> Option<f64> {
        record.text(code).map_or(Some(default), |text| self.parse(text))
    }

    pub(super) fn numbers(&mut self, record: &Record, code: i32) -> Option<Vec<f64>> {
        record.all(code).map(|text| self.parse(text)).collect()
    }

    pub(super) fn point(&mut self, record: &Record, code: i32) -> Option<DVec2> {
        Some(dvec2(self.number(record, code, 0.0)?, self.number(record, code + 10, 0.0)?))
    }

    pub(super) fn points(&mut self, record: &Record, code: i32) -> Option<Vec<DVec2>> {
        Some(self.numbers(record, code)?.into_iter().zip(self.numbers(record, code + 10)?).map(DVec2::from).collect())
    }

    fn normal(&mut self, record: &Record) -> Option<DVec3> {
        Some(self.point(record, 210)?.extend(self.number(record, 230, 1.0)?).normalize_or(DVec3::Z))
    }

    /// Returns the projection from an entity's object coordinate system onto the plan, by the arbitrary axis algorithm.
    pub(super) fn projection(&mut self, record: &Record) -> Option<DAffine2> {
        let is_spatial = record.is("POLYLINE") && record.whole(70) & 8 != 0;
        if is_spatial || ["LINE", "SPLINE", "ELLIPSE"].iter().any(|kind| record.is(kind)) || record.text(230).is_none()
        {
            return Some(DAffine2::IDENTITY);
        }
        let normal = self.normal(record)?;
        let up = if normal.truncate().abs().max_element() < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z };
        let across = up.cross(normal).normalize();
        let elevation = self.number(record, if record.is("LWPOLYLINE") { 38 } else { 30 }, 0.0)?;
        Some(DAffine2::from_cols(across.truncate(), normal.cross(across).truncate(), normal.truncate() * elevation))
    }

    /// Returns an entity's lines. `following` holds the vertices of an old-style polyline.
    pub(super) fn lines(&mut self, record: &Record, following: &[Record], tolerance: f64) -> Option<Lines> {
        let kind = record.kind.to_ascii_uppercase();
        let is_mesh = kind == "POLYLINE" && record.whole(70) & (16 | 64) != 0;
        let line = match kind.as_str() {
            _ if is_mesh || UNREAD.contains(&kind.as_str()) => None,
            "LINE" => Some(vec![self.point(record, 10)?, self.point(record, 11)?]),
            "CIRCLE" | "ARC" => {
                let centre = self.point(record, 10)?;
                let radius = self.number(record, 40, 0.0)?;
                let angles = [self.number(record, 50, 0.0)?, self.number(record, 51, 0.0)?].map(f64::to_radians);
                Some(sweep(angles, tolerance / radius.abs(), |unit| centre + unit * radius))
            }
            "ELLIPSE" => {
                let centre = self.point(record, 10)?;
                let major = self.point(record, 11)?.extend(self.number(record, 31, 0.0)?);
                let minor = self.normal(record)?.cross(major) * self.number(record, 40, 1.0)?;
                let angles = [self.number(record, 41, 0.0)?, self.number(record, 42, TAU)?];
                Some(sweep(angles, tolerance / major.length(), |unit| {
                    centre + (major * unit.x + minor * unit.y).truncate()
                }))
            }
            "SPLINE" => self.spline(record)?,
            "SOLID" | "TRACE" => {
                let last = if record.text(13).is_some() { 13 } else { 12 };
                Some([10, 11, last, 12, 10].into_iter().map(|code| self.point(record, code)).collect::<Option<_>>()?)
            }
            "LWPOLYLINE" | "POLYLINE" => return self.polyline(record, following, tolerance),
            _ => return Some((Vec::new(), false)),
        };
        if line.is_none() {
            let hint = "lines, polylines, arcs, circles, ellipses, splines and solids are read; convert it to those";
            self.warn(record, format!("this {kind} is left out"), hint);
        }
        Some((line.into_iter().collect(), matches!(kind.as_str(), "CIRCLE" | "SOLID" | "TRACE")))
    }

    /// Returns `Some(None)` for a spline whose numbers do not describe a curve.
    fn spline(&mut self, record: &Record) -> Option<Option<Vec<DVec2>>> {
        let weights = self.numbers(record, 41)?.into_iter().chain(std::iter::repeat(1.0));
        let controls: Vec<DVec3> = self.points(record, 10)?.into_iter().zip(weights).map(DVec3::from).collect();
        if controls.is_empty() {
            let mut points = self.points(record, 11)?;
            points.extend(points.first().copied().filter(|_| record.whole(70) & 1 != 0));
            points.dedup();
            return Some(through(&points));
        }
        Some(spline(record.whole(71) as usize, &self.numbers(record, 40)?, &controls))
    }

    fn polyline(&mut self, record: &Record, following: &[Record], tolerance: f64) -> Option<Lines> {
        let mut corners = Vec::<(DVec2, f64)>::new();
        let mut width = 0.0f64;
        for &(code, text) in &record.groups {
            match (code, corners.last_mut()) {
                (10, _) if record.is("LWPOLYLINE") => corners.push((dvec2(self.parse(text)?, 0.0), 0.0)),
                (20, Some((corner, _))) => corner.y = self.parse(text)?,
                (42, Some((_, bulge))) => *bulge = self.parse(text)?,
                (40 | 41 | 43, _) => width = width.max(self.parse(text)?),
                _ => {}
            }
        }
        // Vertices with flag 16 are only the control points of a spline.
        for vertex in following.iter().take_while(|it| it.is("VERTEX")).filter(|it| it.whole(70) & 16 == 0) {
            corners.push((self.point(vertex, 10)?, self.number(vertex, 42, 0.0)?));
            width = width.max(self.number(vertex, 40, 0.0)?).max(self.number(vertex, 41, 0.0)?);
        }
        let line = polyline(corners, record.whole(70) & 1 != 0, tolerance);
        Some(if width > 0.0 { (widened(&line, width), true) } else { (vec![line], false) })
    }
}

/// Returns the points of an arc of the unit circle, each placed by `place`. Equal angles make a closed curve.
fn sweep([from, to]: [f64; 2], tolerance: f64, place: impl Fn(DVec2) -> DVec2) -> Vec<DVec2> {
    let angle = Some((to - from).rem_euclid(TAU)).filter(|angle| (1e-6..TAU - 1e-6).contains(angle));
    let mut curve: Vec<DVec2> = arc(DVec2::ZERO, unit_at(from), angle.unwrap_or(TAU), tolerance).map(place).collect();
    if let (None, [first, .., last]) = (angle, &mut curve[..]) {
        *last = *first;
    }
    curve
}
