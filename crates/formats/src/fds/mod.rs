//! Reads the slices of smoke and gases that the Fire Dynamics Simulator writes.

mod index;
mod slice_file;
#[cfg(test)]
mod tests;

use index::{Index, Listed};
use slice_file::SliceFile;
use std::sync::Arc;
use throng_core::input::{FileName, Report, Source};
use throng_core::sim::{Hazard, Slice};

/// Returns the hazard that a quantity of FDS gives, with the factor to the hazard's unit.
fn hazard_of(Listed { quantity, unit, .. }: &Listed) -> Result<Option<(Hazard, f32)>, String> {
    let (hazard, expected, factor) = match quantity.as_str() {
        name if name.ends_with("EXTINCTION COEFFICIENT") => (Hazard::Extinction, "1/m", 1.0),
        name if name.ends_with("OPTICAL DENSITY") => (Hazard::Extinction, "1/m", std::f32::consts::LN_10),
        "CARBON MONOXIDE VOLUME FRACTION" => (Hazard::CarbonMonoxide, "mol/mol", 1e6),
        "CARBON DIOXIDE VOLUME FRACTION" => (Hazard::CarbonDioxide, "mol/mol", 100.0),
        "OXYGEN VOLUME FRACTION" => (Hazard::Oxygen, "mol/mol", 100.0),
        _ => return Ok(None),
    };
    if unit == expected {
        Ok(Some((hazard, factor)))
    } else {
        Err(format!("{quantity} is in {unit:?}, and not in {expected}"))
    }
}

/// Returns the edges of the cells along one axis of a slice, and the index of the first value that belongs to a cell.
/// A value at a node stands for the space half way to its neighbours.
fn edges(nodes: &[f64], is_in_cells: bool) -> (Vec<f64>, usize) {
    if is_in_cells {
        return (nodes.to_vec(), 1);
    }
    let middles = nodes.array_windows().map(|[before, after]| before.midpoint(*after));
    ([nodes[0]].into_iter().chain(middles).chain([nodes[nodes.len() - 1]]).collect(), 0)
}

/// Returns a slice for each horizontal plane of a listed slice. A vertical one has none.
fn planes(listed: &Listed, nodes: &[Vec<f64>; 3], (hazard, factor): (Hazard, f32), file: SliceFile) -> Vec<Slice> {
    let [(xs, first_x), (ys, first_y)] = [0, 1].map(|axis| edges(&nodes[axis][listed.range(axis)], listed.is_in_cells));
    let [columns, rows] = [0, 1].map(|axis| listed.range(axis).count());
    let file = Arc::new(file);
    let levels = listed.range(2);
    let has_spare_level = listed.is_in_cells && levels.start() < levels.end();
    let plane = |(plane, level): (usize, usize)| {
        let below = if listed.is_in_cells { level.saturating_sub(1) } else { level };
        let own = Arc::clone(&file);
        let read = move |frame| {
            let values = own.read(frame, plane * columns * rows, columns * rows)?;
            Ok(values
                .chunks(columns)
                .skip(first_y)
                .flat_map(|row| &row[first_x..])
                .map(|value| value * factor)
                .collect())
        };
        Slice {
            hazard,
            height: nodes[2][below].midpoint(nodes[2][level]),
            edges: [xs.clone(), ys.clone()],
            times: file.times.clone(),
            read: Box::new(read),
        }
    };
    levels.enumerate().skip(usize::from(has_spare_level)).map(plane).collect()
}

/// Reads a Smokeview file, and checks the slice files that it names for smoke and gases. Other files may be missing.
pub fn read_slices(name: FileName, report: &mut Report) -> Option<Vec<Slice>> {
    let files = &name.place.source.files;
    let source = Source::open(files, &name.path(), Some(name.place), report)?;
    let read = || -> Result<Vec<Slice>, String> {
        let index = Index::parse(&source.text)?;
        if let Some(name) = index.later_files().find(|name| source.resolve(name).exists()) {
            return Err(format!("the slice {name} is not listed, so the list is cut short or from another run"));
        }
        let mut slices = Vec::new();
        for listed in index.slices.iter().filter(|listed| listed.is_horizontal()) {
            let Some(hazard) = hazard_of(listed)? else { continue };
            let file = SliceFile::open(files, &source.resolve(&listed.file), listed);
            let file = file.map_err(|problem| format!("its slice {} cannot be read: {problem}", listed.file))?;
            slices.extend(planes(listed, &index.meshes[listed.mesh], hazard, file));
        }
        Ok(slices)
    };
    match read() {
        Ok(slices) if slices.is_empty() => {
            let problem =
                report.error(name.place, format!("{} lists no horizontal slice of smoke or gases", name.text));
            problem.hint("name the .smv file of a run with &SLCF PBZ=1.8, QUANTITY='EXTINCTION COEFFICIENT' /");
            None
        }
        Ok(slices) => Some(slices),
        Err(problem) => {
            report.error(name.place, format!("in {}, {problem}", name.text));
            None
        }
    }
}
