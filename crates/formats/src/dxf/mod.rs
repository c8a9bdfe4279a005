//! Reads the lines of a DXF drawing, seen from above: those of its model space and of the blocks placed there.

pub(crate) mod curves;
mod entities;
mod records;

pub(crate) use records::decode;

use crate::{Drawing, Figure, Selection};
use glam::{DAffine2, DVec2, dvec2};
use records::{Record, fail, records, unescaped};
use std::collections::{BTreeMap, BTreeSet};
use throng_core::input::{Report, Source, Span, limits};

/// A curve's chords stay within this many metres of it.
const TOLERANCE: f64 = 0.02;

struct Reader<'a> {
    source: &'a Source,
    report: &'a mut Report,
    /// Each block begins with its own `BLOCK` record.
    blocks: BTreeMap<String, &'a [Record<'a>]>,
    /// Each layer is listed under its name in lower case.
    layers: BTreeMap<String, Layer>,
    /// These layers have been asked for, in lower case. With none, all that are shown are read.
    chosen: Vec<String>,
    /// Each clipping boundary is listed under the handle of the block reference that it clips.
    clips: BTreeMap<&'a str, &'a Record<'a>>,
    /// The tolerance is in the drawing's units.
    tolerance: f64,
    figures: Vec<Figure>,
    /// The work is a weighted count of the corners and records so far. Blocks within blocks can multiply them.
    work: usize,
}

#[derive(Clone, Default)]
struct Layer {
    name: String,
    is_frozen: bool,
    is_off: bool,
}

/// Returns the size in metres of the unit with this value of `$INSUNITS`.
fn unit_size(code: &str) -> Option<f64> {
    Some(match code.parse::<u8>().ok()? {
        1 => 0.0254,
        2 => 0.3048,
        3 => 1609.344,
        4 => 0.001,
        5 => 0.01,
        6 => 1.0,
        7 => 1000.0,
        10 => 0.9144,
        14 => 0.1,
        15 => 10.0,
        16 => 100.0,
        21 => 1200.0 / 3937.0,
        _ => return None,
    })
}

pub(crate) fn read(source: &Source, selection: &Selection, report: &mut Report) -> Option<Drawing> {
    let records = records(source, report)?;
    let section = |name: &str| {
        let is_named = |records: &&[Record]| {
            records.first().and_then(|it| it.text(2)).is_some_and(|it| it.eq_ignore_ascii_case(name))
        };
        records.split(|record| record.is("ENDSEC")).find(is_named).unwrap_or_default()
    };
    let header = section("HEADER").first().map_or(&[][..], |header| &header.groups);
    let unit = header.windows(2).find(|pair| pair[0] == (9, "$INSUNITS")).and_then(|pair| unit_size(pair[1].1));
    let blocks = section("BLOCKS").get(1..).unwrap_or_default().split(|record| record.is("ENDBLK"));
    let layer = |record: &Record| {
        let name = unescaped(record.text(2)?);
        Some((name.to_lowercase(), Layer { name, is_frozen: record.whole(70) & 1 != 0, is_off: record.whole(62) < 0 }))
    };
    let mut reader = Reader {
        source,
        report,
        blocks: blocks.filter_map(|block| Some((block.first()?.text(2)?.to_uppercase(), block))).collect(),
        layers: section("TABLES").iter().filter(|record| record.is("LAYER")).filter_map(layer).collect(),
        chosen: selection.layers.iter().map(|name| name.to_lowercase()).collect(),
        clips: clips(section("OBJECTS")),
        tolerance: selection.metres_per_unit.or(unit).map_or(f64::INFINITY, |unit| TOLERANCE / unit),
        figures: Vec::new(),
        work: 0,
    };
    reader.draw(section("ENTITIES"), DAffine2::IDENTITY, "0", 0)?;
    if let Some(unknown) = selection.layers.iter().find(|name| !reader.layers.contains_key(&name.to_lowercase())) {
        let problem = reader.report.error(None, format!("{} has no layer {unknown:?}", source.path.display()));
        problem.choose_from(unknown, reader.layers.values().map(|layer| layer.name.as_str()));
        return None;
    }
    Some(Drawing { figures: joined(reader.figures), metres_per_unit: unit })
}

/// Finds each clipping boundary's block reference, which owns it by way of two dictionaries.
fn clips<'a>(objects: &'a [Record<'a>]) -> BTreeMap<&'a str, &'a Record<'a>> {
    let owners: BTreeMap<&str, &str> =
        objects.iter().filter_map(|it| Some((it.text(5)?, it.all(330).last()?))).collect();
    let filters = objects.iter().filter(|it| it.is("SPATIAL_FILTER") && it.text(71) != Some("0"));
    filters.filter_map(|filter| Some((*owners.get(owners.get(filter.all(330).last()?)?)?, filter))).collect()
}

impl Reader<'_> {
    fn warn(&mut self, record: &Record, message: String, hint: &str) {
        self.report.warning(self.source.at(Span::within(&self.source.text, record.kind)), message).hint(hint);
    }

    /// Adds the figures of `records`. Entities on layer 0 of a block take the layer `placed_on`.
    fn draw(&mut self, records: &[Record], placing: DAffine2, placed_on: &str, depth: usize) -> Option<()> {
        for (index, record) in records.iter().enumerate() {
            self.work += 1;
            if depth > limits::NESTING {
                let message = format!("the drawing's blocks are nested deeper than the limit of {}", limits::NESTING);
                return fail(self.source, self.report, record.kind, message, "look for a block that contains itself");
            }
            if self.work > 20 * limits::CORNERS {
                let message = format!("the drawing has more corners than the limit of {}", limits::CORNERS);
                return fail(self.source, self.report, record.kind, message, "choose only the layers of its walls");
            }
            let is_on_paper = record.whole(67) == 1;
            if is_on_paper || record.whole(60) == 1 {
                continue;
            }
            let name = unescaped(record.text(8).filter(|&layer| layer != "0").unwrap_or(placed_on));
            let key = name.to_lowercase();
            let is_chosen = self.chosen.contains(&key);
            let layer = self.layers.entry(key).or_insert(Layer { name, ..Layer::default() }).clone();
            // A frozen layer hides a whole block, and one that is off only the entities that are on it.
            if record.is("INSERT") && (is_chosen || !layer.is_frozen) {
                let placing = placing * self.projection(record)?;
                self.insert(record, placing, &layer.name, depth)?;
            } else if is_chosen || (self.chosen.is_empty() && !layer.is_frozen && !layer.is_off) {
                let scale = placing.matrix2.x_axis.length().max(placing.matrix2.y_axis.length()).max(1e-9);
                let (lines, is_solid) = self.lines(record, &records[index + 1..], self.tolerance / scale)?;
                let placing = placing * self.projection(record)?;
                for line in lines {
                    self.work += 10 * line.len();
                    let mut corners: Vec<DVec2> =
                        line.into_iter().map(|corner| placing.transform_point2(corner)).collect();
                    corners.dedup();
                    self.figures.extend((corners.len() > 1).then(|| Figure {
                        corners,
                        is_solid,
                        layer: layer.name.clone(),
                    }));
                }
            }
        }
        Some(())
    }

    fn insert(&mut self, record: &Record, placing: DAffine2, layer: &str, depth: usize) -> Option<()> {
        let name = record.text(2).unwrap_or_default();
        let Some(&block) = self.blocks.get(&name.to_uppercase()) else {
            self.warn(
                record,
                format!("the block {name:?} is not in the file, and is left out"),
                "save the drawing again",
            );
            return Some(());
        };
        if block[0].whole(70) & 4 != 0 && block.len() == 1 {
            let message =
                format!("the external reference to {:?} is missing from the plan", block[0].text(1).unwrap_or(name));
            self.warn(record, message, "bind it into the drawing, or link that file too");
        }
        let [wide, high, columns, rows] = [41, 42, 70, 71].map(|code| self.number(record, code, 1.0));
        let [turn, across, up] = [50, 44, 45].map(|code| self.number(record, code, 0.0));
        let placing = placing * DAffine2::from_angle_translation(turn?.to_radians(), self.point(record, 10)?);
        let own = DAffine2::from_scale(dvec2(wide?, high?)) * DAffine2::from_translation(-self.point(&block[0], 10)?);
        let first = self.figures.len();
        for row in 0..(rows? as u32).max(1) {
            for column in 0..(columns? as u32).max(1) {
                let shift = DAffine2::from_translation(dvec2(across? * f64::from(column), up? * f64::from(row)));
                self.draw(block, placing * shift * own, layer, depth + 1)?;
            }
        }
        match record.text(5).and_then(|handle| self.clips.get(handle)) {
            Some(&filter) => self.clip(first, filter, placing * own),
            None => Some(()),
        }
    }

    /// Clips the figures from `first` on to the boundary of a spatial filter.
    fn clip(&mut self, first: usize, filter: &Record, placing: DAffine2) -> Option<()> {
        let mut boundary = self.points(filter, 10)?;
        if let [low, high] = boundary[..] {
            boundary = vec![low, low.with_x(high.x), high, low.with_y(high.y)];
        }
        // The filter ends with two matrices of three rows. The first leads into the coordinates of the block.
        let numbers = self.numbers(filter, 40)?;
        let into_block = numbers
            .last_chunk::<24>()
            .map_or(DAffine2::IDENTITY, |it| DAffine2::from_cols_array(&[it[0], it[4], it[1], it[5], it[3], it[7]]));
        boundary.iter_mut().for_each(|corner| *corner = (placing * into_block).transform_point2(*corner));
        for figure in self.figures.split_off(first) {
            self.work += figure.corners.len() * boundary.len() / 10;
            if self.work > 20 * limits::CORNERS {
                let message = "this clipping boundary has too many corners for so large a block".into();
                return fail(
                    self.source,
                    self.report,
                    filter.kind,
                    message,
                    "explode the block, or simplify the boundary",
                );
            }
            for corners in curves::within(&figure.corners, &boundary) {
                let is_solid = figure.is_solid && corners.first() == corners.last();
                self.figures.push(Figure { corners, is_solid, layer: figure.layer.clone() });
            }
        }
        Some(())
    }
}

/// Joins the figures of a layer that meet end to end, so that a room of four lines is one wall.
fn joined(figures: Vec<Figure>) -> Vec<Figure> {
    let key = |figure: &Figure, at: DVec2| (figure.layer.clone(), (at * 1e5).round().as_i64vec2().to_array());
    let ends =
        |figure: &Figure| [figure.corners[0], figure.corners[figure.corners.len() - 1]].map(|at| key(figure, at));
    let mut loose = BTreeMap::<_, BTreeSet<usize>>::new();
    for (index, [start, end]) in figures.iter().map(ends).enumerate().filter(|(_, [start, end])| start != end) {
        [start, end].into_iter().for_each(|place| _ = loose.entry(place).or_default().insert(index));
    }
    let mut left: Vec<_> = figures.into_iter().map(Some).collect();
    let mut chains = Vec::new();
    for index in 0..left.len() {
        let Some(mut chain) = left[index].take() else { continue };
        for _ in 0..2 {
            while let [start, end] = ends(&chain)
                && start != end
                && let Some(meeting) = loose.get_mut(&end)
                && let Some(mut next) = std::iter::from_fn(|| meeting.pop_first()).find_map(|other| left[other].take())
            {
                if ends(&next)[0] != end {
                    next.corners.reverse();
                }
                chain.corners.extend(&next.corners[1..]);
            }
            chain.corners.reverse();
        }
        chains.push(chain);
    }
    chains
}

#[cfg(test)]
mod tests;
