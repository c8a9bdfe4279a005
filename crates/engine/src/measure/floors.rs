//! Keeps the floors of a recording apart, so that no figure adds storeys together.

use super::Playback;
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use throng_core::frame::{Detector, Detectors, STOREY, Storey, Zone};
use throng_core::geom::{Bounds, Segment, polygon};
use throng_core::sim::SimulationInfo;
use throng_formats::{Heights, LayerPart};

/// A mean z in this range, in metres, is the height of heads and not of the ground.
pub(crate) const STATURES: Range<f64> = 0.8..2.3;
/// A z within this many metres of a floor's height lies on that floor.
const ON_FLOOR: f64 = 0.5;
/// A line or an area is tested against the floors at this many points each way.
const PROBES: u32 = 32;
/// Heights are compared in cells with sides of this many metres.
const CELL: f64 = 0.5;
/// Heights are compared up to this many cells away.
const REACH: i64 = 6;
/// No stair rises by more than this many metres for each horizontal metre.
const STEEPEST: f64 = 1.0;

/// The coverage is the part of a scene that a trajectory file holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    /// The file is one of those that throng writes for each layer. A stair is divided between two such files.
    LayerFile(u8),
    Layer(u8),
    /// The file holds the storey at this height.
    Storey(f64),
}

impl Coverage {
    /// Returns the coverage of a layer's file, or `None` if the scene has no such layer.
    pub fn of_part(part: &LayerPart, scene: &SimulationInfo) -> Option<Self> {
        let layer = scene.layers.iter().position(|name| LayerPart::label(name) == part.name)?;
        Some(Self::LayerFile(layer as u8))
    }

    /// Returns the coverage of the storey or the layer of this name.
    pub fn named(name: &str, scene: &SimulationInfo) -> Option<Self> {
        let storey = scene.storeys.iter().find(|(own, _)| own == name).map(|&(_, height)| Self::Storey(height));
        storey.or_else(|| scene.layers.iter().position(|own| own == name).map(|layer| Self::Layer(layer as u8)))
    }

    /// Removes the lines and areas that a file of this coverage cannot measure, and returns their names.
    pub fn restrict(self, detectors: &mut Detectors, scene: &SimulationInfo) -> Vec<String> {
        let lines = detectors.lines.extract_if(.., |line| !self.covers(line, &along(line.place), scene));
        let areas = detectors.areas.extract_if(.., |area| !self.covers(area, &within(&area.place), scene));
        lines.map(|line| line.name).chain(areas.map(|area| area.name)).collect()
    }

    fn covers<Place>(self, detector: &Detector<Place>, points: &[DVec2], scene: &SimulationInfo) -> bool {
        let storey = detector.heights.as_deref();
        match self {
            Self::LayerFile(layer) => {
                detector.layer == layer && !storey.is_some_and(|storey| leaves_floor(storey, points, scene.heights))
            }
            Self::Layer(layer) => detector.layer == layer,
            Self::Storey(height) => match storey.and_then(|storey| storey.floor) {
                Some(floor) => (floor - height).abs() < STOREY,
                None => points.iter().any(|point| detector.is_level_with(point.extend(height))),
            },
        }
    }
}

fn shares() -> impl Iterator<Item = f64> {
    (0..PROBES).map(|index| (f64::from(index) + 0.5) / f64::from(PROBES))
}

fn along(line: Segment) -> Vec<DVec2> {
    shares().map(|share| line.at(share)).collect()
}

fn within(zone: &Zone) -> Vec<DVec2> {
    let bounds = Bounds::of(zone.outline.iter().copied());
    let grid = shares().flat_map(|x| shares().map(move |y| bounds.min + bounds.size() * DVec2::new(x, y)));
    grid.filter(|&point| polygon::contains(&zone.outline, point)).collect()
}

/// Returns whether one of `points` lies on a stair flight or a landing of the storey, clear of its floor.
fn leaves_floor(storey: &Storey, points: &[DVec2], [low, high]: [f64; 2]) -> bool {
    let Some(floor) = storey.floor else { return false };
    let stairs = Storey { floor: Some(f64::INFINITY), terrain: None, ..storey.clone() };
    let span = (high - low).min(1000.0) + ON_FLOOR;
    let steps = (span / ON_FLOOR).ceil() as i32;
    // The heights just beside the floor's are left out, so that the foot of a flight still counts as the floor.
    let mut heights = (-steps..=steps).filter(|step| step.abs() > 1).map(|step| floor + f64::from(step) * ON_FLOOR);
    heights.any(|height| points.iter().any(|point| stairs.holds(point.extend(height))))
}

/// Makes the lines and areas count people at any height.
pub fn ignore_heights(detectors: &mut Detectors) {
    detectors.lines.iter_mut().for_each(|line| line.heights = None);
    detectors.areas.iter_mut().for_each(|area| area.heights = None);
}

/// Returns whether z tells which floor of the scene a person is on.
/// Another program's z does if most of its values lie on the scene's floors.
pub fn has_elevations(playback: &Playback, scene: &SimulationInfo) -> io::Result<bool> {
    Ok(match playback.info().heights {
        Heights::Elevation => true,
        Heights::Absent | Heights::Body => false,
        Heights::Unspecified => {
            let is_on_floor = |z: f64| scene.storeys.iter().any(|(_, floor)| (z - floor).abs() <= ON_FLOOR);
            let mut on_floors = 0;
            playback.visit(|_, at| on_floors += usize::from(is_on_floor(at.z)))?;
            // Heads pass the height of a floor on the stairs, and may all be level with a half landing.
            2 * on_floors > playback.samples && !playback.heights.iter().all(|z| STATURES.contains(z))
        }
    })
}

/// An overlap is a place where people use a line or an area above one another.
#[derive(Clone, Copy, Debug)]
pub struct Overlap {
    pub place: DVec2,
    /// The lower height comes first.
    pub heights: [f64; 2],
}

impl Overlap {
    /// Finds an overlap among the lines and areas that count people at any height.
    pub fn find(playback: &Playback, detectors: &Detectors) -> io::Result<Option<Self>> {
        let [lowest, highest] = playback.heights;
        let is_flat = match playback.info().heights {
            Heights::Absent => true,
            Heights::Body if highest < STATURES.end => true,
            _ => highest - lowest <= STOREY,
        };
        let lines = detectors.lines.iter().filter(|line| line.heights.is_none());
        let mut lines: Vec<_> = lines.map(|line| (line.place, HeightCells::default())).collect();
        let areas = detectors.areas.iter().filter(|area| area.heights.is_none());
        let mut areas: Vec<_> = areas.map(|area| (&area.place.outline, HeightCells::default())).collect();
        if is_flat || (lines.is_empty() && areas.is_empty()) {
            return Ok(None);
        }
        let mut latest = vec![None; playback.people()];
        playback.visit(|person, at| {
            let before = latest[person].replace(at);
            for (line, cells) in &mut lines {
                if let Some(point) = before.and_then(|before| crossing(before, at, *line)) {
                    cells.add(point);
                }
            }
            for (_, cells) in areas.iter_mut().filter(|(outline, _)| polygon::contains(outline, at.truncate())) {
                cells.add(at);
            }
        })?;
        Ok(lines.iter().map(|it| &it.1).chain(areas.iter().map(|it| &it.1)).find_map(HeightCells::overlap))
    }
}

/// Each cell of the ground holds the lowest and the highest point that has been seen in it.
#[derive(Default)]
struct HeightCells(BTreeMap<[i64; 2], [DVec3; 2]>);

impl HeightCells {
    fn add(&mut self, point: DVec3) {
        let cell = [point.x, point.y].map(|value| (value / CELL).floor() as i64);
        let [lowest, highest] = self.0.entry(cell).or_insert([point; 2]);
        if point.z < lowest.z {
            *lowest = point;
        } else if point.z > highest.z {
            *highest = point;
        }
    }

    /// Finds two points whose heights differ by a storey more than a stair between them could explain.
    fn overlap(&self) -> Option<Overlap> {
        let cells = &self.0;
        cells.iter().find_map(|(&[column, row], &[low, _])| {
            let near =
                (column - REACH..=column + REACH).flat_map(|at| cells.range([at, row - REACH]..=[at, row + REACH]));
            let is_above = |high: &DVec3| high.z - low.z > STOREY + STEEPEST * (*high - low).truncate().length();
            let high = near.map(|(_, &[_, high])| high).find(is_above)?;
            Some(Overlap { place: low.truncate(), heights: [low.z, high.z] })
        })
    }
}

/// Returns the point at which a step meets a line.
fn crossing(from: DVec3, to: DVec3, line: Segment) -> Option<DVec3> {
    let stride = Segment::new(from.truncate(), to.truncate());
    let share = stride.meets_line_at(line).filter(|share| (0.0..=1.0).contains(share))?;
    Some(from.lerp(to, share)).filter(|point| line.distance(point.truncate()) < 1e-3)
}
