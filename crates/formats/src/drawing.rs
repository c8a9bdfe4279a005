//! Reads walls that were drawn in another program.

use crate::{dxf, wkt};
use glam::DVec2;
use std::path::Path;
use throng_core::geom::{Bounds, Region};
use throng_core::input::{Files, Place, Report, Source};

/// A plan is between these numbers of metres long, unless its declared unit is wrong.
const PLAUSIBLE_SIZE: std::ops::RangeInclusive<f64> = 2.0..=3000.0;

/// A selection says what to take from a plan.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// With no layers named, all that the drawing shows are taken.
    pub layers: Vec<String>,
    /// This unit replaces the one that the file declares.
    pub metres_per_unit: Option<f64>,
}

impl Selection {
    /// Reads the name of a unit, or its size in metres.
    pub fn unit_named(text: &str) -> Result<f64, String> {
        let size = crate::Quantity::Length.size_of(text).or_else(|| text.trim().replace(',', ".").parse().ok());
        size.filter(|size| (1e-9..=1e6).contains(size)).ok_or_else(|| {
            format!("{text:?} is no unit of length; write m, cm, mm, ft or in, or the metres in one unit")
        })
    }

    /// Returns the metres in one unit of a plan that is `size` units across, or reports why they are in doubt.
    pub(crate) fn unit_for(
        &self,
        declared: Option<f64>,
        size: DVec2,
        path: &Path,
        named_at: Option<Place>,
        report: &mut Report,
    ) -> Option<f64> {
        let message = match (self.metres_per_unit, declared) {
            (Some(unit), _) => return Some(unit),
            (None, Some(unit)) if PLAUSIBLE_SIZE.contains(&(size.max_element() * unit)) => return Some(unit),
            (None, Some(unit)) => {
                let metres = (size * unit).map(|side| throng_core::geom::rounded(side, 1e3));
                format!("by its own unit, {} would be {} m by {} m", path.display(), metres.x, metres.y)
            }
            (None, None) => format!("{} names no unit", path.display()),
        };
        let how = if named_at.is_some() { "unit=\"…\" here, or --unit when you import it" } else { "--unit" };
        report
            .error(named_at, message)
            .hint(format!("it is {:.1} by {:.1} units; give the real unit with {how}", size.x, size.y));
        None
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// A closed figure repeats its first corner at the end.
    pub corners: Vec<DVec2>,
    /// A solid figure is a loop with nothing but wall inside.
    pub is_solid: bool,
    pub layer: String,
}

#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub figures: Vec<Figure>,
    /// The unit is `None` if the file does not state it.
    pub metres_per_unit: Option<f64>,
}

impl Drawing {
    pub const ENDINGS: [&str; 2] = ["wkt", "dxf"];

    /// Reads a WKT or DXF file, telling the format by its content.
    pub fn open(files: &Files, path: &Path, report: &mut Report) -> Option<Self> {
        Self::read(files, path, &Selection::default(), None, report)
    }

    /// Reads some layers of a file, and converts them to metres. `named_at` is where a scene refers to the file.
    pub fn open_in_metres(
        files: &Files,
        path: &Path,
        selection: &Selection,
        named_at: Option<Place>,
        report: &mut Report,
    ) -> Option<Self> {
        let drawing = Self::read(files, path, selection, named_at, report)?;
        let unit = selection.unit_for(drawing.metres_per_unit, drawing.bounds().size(), path, named_at, report)?;
        Some(drawing.in_metres(unit))
    }

    fn read(
        files: &Files,
        path: &Path,
        selection: &Selection,
        named_at: Option<Place>,
        report: &mut Report,
    ) -> Option<Self> {
        let drawing = match dxf::decode(Source::bytes(files, path, named_at, report)?, path, files) {
            Ok(Some(source)) => Ok(dxf::read(&source, selection, report)?),
            Ok(None) if !selection.layers.is_empty() => Err("layers are chosen, and only DXF has them".into()),
            Ok(None) => wkt::read_walls(&Source::open(files, path, named_at, report)?.text),
            Err(why) => Err(why),
        };
        drawing
            .and_then(|it| if it.figures.is_empty() { Err("it holds no lines".into()) } else { Ok(it) })
            .map_err(|why| _ = report.error(named_at, format!("cannot read {}: {why}", path.display())))
            .ok()
    }

    /// Returns the edges of a walkable area. Its holes become solids, unless they contain another piece of the area.
    pub fn around(region: &Region) -> Self {
        let figure = |(index, ring): (usize, &Vec<DVec2>)| {
            let holds = |piece: &Vec<Vec<DVec2>>| throng_core::geom::polygon::contains(ring, piece[0][0]);
            let is_solid = index > 0 && !region.pieces.iter().any(holds);
            Figure { corners: ring.iter().chain(ring.first()).copied().collect(), is_solid, layer: String::new() }
        };
        let figures = region.pieces.iter().flat_map(|rings| rings.iter().enumerate().map(figure));
        Self { figures: figures.collect(), metres_per_unit: Some(1.0) }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.figures.iter().flat_map(|figure| &figure.corners).copied())
    }

    pub fn in_metres(mut self, metres_per_unit: f64) -> Self {
        self.figures.iter_mut().flat_map(|figure| &mut figure.corners).for_each(|corner| *corner *= metres_per_unit);
        Self { metres_per_unit: Some(1.0), ..self }
    }
}
