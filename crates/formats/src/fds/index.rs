//! Parses the meshes and the slices that a Smokeview file lists.

use std::ops::RangeInclusive;

#[derive(Default)]
pub(super) struct Index {
    /// Each mesh has the coordinates of its nodes along the three axes.
    pub meshes: Vec<[Vec<f64>; 3]>,
    pub slices: Vec<Listed>,
}

pub(super) struct Listed {
    pub mesh: usize,
    /// These are the first and the last node along x, then along y, and then along z.
    pub bounds: [usize; 6],
    pub is_in_cells: bool,
    pub file: String,
    pub quantity: String,
    pub unit: String,
}

impl Listed {
    pub fn range(&self, axis: usize) -> RangeInclusive<usize> {
        self.bounds[2 * axis]..=self.bounds[2 * axis + 1]
    }

    pub fn is_horizontal(&self) -> bool {
        [0, 1].iter().all(|&axis| self.range(axis).count() > 1)
    }

    /// Reads a slice from the rest of its keyword's line, and the four lines after it.
    fn parse<'a>(header: &str, is_in_cells: bool, lines: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let mesh = header.split_whitespace().next()?.parse::<usize>().ok()?.checked_sub(1)?;
        let bounds = numbers(header.rsplit_once('&')?.1)?;
        let [file, quantity, _, unit] = [(); 4].map(|()| lines.next().map(|line| line.trim().to_owned()));
        Some(Self { mesh, bounds, is_in_cells, file: file?, quantity: quantity?, unit: unit? })
    }
}

/// Parses the first numbers of a line.
fn numbers<T: std::str::FromStr, const N: usize>(line: &str) -> Option<[T; N]> {
    line.split_whitespace().take(N).map(|word| word.parse().ok()).collect::<Option<Vec<T>>>()?.try_into().ok()
}

/// Reads the nodes of an axis that has this many cells.
fn nodes<'a>(cells: usize, lines: &mut impl Iterator<Item = &'a str>) -> Option<Vec<f64>> {
    let [skipped] = numbers(lines.next()?)?;
    let node = |line| numbers::<f64, 2>(line).map(|[_, coordinate]| coordinate).filter(|it| it.is_finite());
    let nodes: Vec<f64> = lines.skip(skipped).take(cells.checked_add(1)?).map(node).collect::<Option<_>>()?;
    (nodes.len() == cells + 1 && nodes.is_sorted_by(|before, after| before < after)).then_some(nodes)
}

impl Index {
    /// Returns the names that FDS would give the slices after the last that is listed, if the meshes have equally many.
    /// If any such file is there, the list has lost its end.
    pub fn later_files(&self) -> impl Iterator<Item = String> {
        let parts = |slice: &Listed| {
            let (rest, number) = slice.file.strip_suffix(".sf")?.rsplit_once('_')?;
            Some((rest.rsplit_once('_')?.0.to_owned(), slice.mesh + 1, number.parse::<usize>().ok()?))
        };
        let last = self.slices.iter().filter_map(parts).max_by_key(|&(_, mesh, number)| (mesh, number));
        let most = self.slices.iter().filter_map(parts).map(|it| it.2).max().unwrap_or(0).min(100) + 1;
        last.into_iter().flat_map(move |(run, mesh, number)| {
            let all = (mesh..=self.meshes.len()).flat_map(move |mesh| (1..=most).map(move |number| (mesh, number)));
            all.filter(move |&slice| slice > (mesh, number))
                .map(move |(mesh, number)| format!("{run}_{mesh}_{number}.sf"))
        })
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let mut index = Self::default();
        let mut cells = [0; 3];
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
            let damaged = || format!("an entry {keyword} is cut short or damaged");
            if let Some(axis) = ["TRNX", "TRNY", "TRNZ"].iter().position(|&name| name == keyword) {
                index.meshes.last_mut().ok_or_else(damaged)?[axis] =
                    nodes(cells[axis], &mut lines).ok_or_else(damaged)?;
            } else if keyword == "GRID" {
                cells = lines.next().and_then(numbers).ok_or_else(damaged)?;
                index.meshes.push(Default::default());
            } else if ["SLCF", "SLCC"].contains(&keyword) {
                index.slices.push(Listed::parse(rest, keyword == "SLCC", &mut lines).ok_or_else(damaged)?);
            }
        }
        let fits = |slice: &&Listed| {
            let within = |nodes: &[Vec<f64>; 3]| {
                (0..3).all(|axis| nodes[axis].get(slice.range(axis)).is_some_and(|it| !it.is_empty()))
            };
            index.meshes.get(slice.mesh).is_some_and(within)
        };
        match index.slices.iter().find(|slice| !fits(slice)) {
            Some(slice) => Err(format!("the slice {} does not lie within its mesh", slice.file)),
            None => Ok(index),
        }
    }
}
