//! Trajectories as text: PedPy's and PeTrack's columns, and CSV as programs and spreadsheets save it.

use super::{Look, Tracks};
use crate::geom::WORLD_LIMIT;
use crate::input::{Place, Report, Source, Span, number};
use glam::{DVec3, Vec2};
use std::collections::BTreeMap;

/// Titles and remarks may take up this many lines above the names of the columns.
const MOST_TITLE_LINES: usize = 50;
/// A space stands for any run of white space.
pub(in crate::input) const SEPARATORS: [char; 5] = [',', ';', '\t', '|', ' '];
const COLUMNS_HINT: &str =
    "name the columns id, frame (or time), x and y; without names, give those four with spaces between";

#[derive(Clone, Copy, PartialEq)]
struct Layout {
    separator: char,
    id: usize,
    frame: Option<usize>,
    time: Option<usize>,
    place: [usize; 2],
    height: Option<usize>,
    /// Facing, state and class.
    look: [Option<usize>; 3],
    seconds_per_unit: f64,
}

const UNNAMED: Layout = Layout {
    separator: ' ',
    id: 0,
    frame: Some(1),
    time: None,
    place: [2, 3],
    height: None,
    look: [None; 3],
    seconds_per_unit: 1.0,
};

/// What the later pieces of a file need from the earlier ones.
#[derive(Default)]
pub(super) struct Sequel {
    /// All that stands above the first row.
    pub head: Option<String>,
    /// The time of the first piece's first frame, and its number.
    start: Option<(f64, i64)>,
    /// Frames per second, and the seconds over which they were counted.
    rate: Option<(f64, f64)>,
}

pub(in crate::input) fn cells(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let parts = line.split(move |letter: char| {
        quoted ^= letter == '"';
        !quoted && (letter == separator || (separator == ' ' && letter.is_whitespace()))
    });
    let filled = parts.filter(move |part| separator != ' ' || !part.is_empty());
    filled.map(|part| part.trim().trim_matches(['"', '\'']).trim())
}

fn seconds_in(unit: &str) -> f64 {
    match unit.trim_matches(|letter: char| !letter.is_alphabetic()) {
        "us" | "µs" | "μs" | "microseconds" => 1e-6,
        "ms" | "msec" | "milliseconds" => 1e-3,
        "min" | "minutes" => 60.0,
        "h" | "hours" => 3600.0,
        _ => 1.0,
    }
}

/// A row that begins with a spreadsheet's error, such as `#N/A`, is none.
fn is_remark(line: &str) -> bool {
    let rest = line.trim_start_matches([' ', '\t', '"']).strip_prefix('#');
    let word = rest.and_then(|rest| rest.split(|it: char| it.is_whitespace() || ",;|\"".contains(it)).next());
    let errors = ["N/A", "NV", "DIV/0!", "VALUE!", "WERT!", "REF!", "BEZUG!", "NUM!", "ZAHL!", "NULL!", "NAME?"];
    word.is_some_and(|word| !errors.contains(&word))
}

/// The layout that a line of names gives, and the unit that is written beside x.
fn named_columns(line: &str) -> Option<(Layout, Option<f64>)> {
    let line = line.trim_start_matches('#').to_lowercase();
    SEPARATORS.into_iter().find_map(|separator| {
        let split = |cell: &str| {
            let (name, unit) = cell.split_once(['/', '(', '[']).unwrap_or((cell, ""));
            (name.replace(|letter: char| !letter.is_alphanumeric(), ""), unit.to_owned())
        };
        let names: Vec<(String, String)> = cells(&line, separator).map(split).collect();
        let find = |known: &[&str]| known.iter().find_map(|known| names.iter().position(|(name, _)| name == known));
        let (frame, time) = (find(&["frame", "fr", "step"]), find(&["time", "t"]));
        let place = [find(&["x", "posx", "px"])?, find(&["y", "posy", "py"])?];
        let id = find(&["id", "agent", "agentid", "person", "personid", "pedid", "persid"])?;
        let (height, seconds_per_unit) =
            (find(&["z", "posz", "pz"]), time.map_or(1.0, |time| seconds_in(&names[time].1)));
        let look = ["facing", "state", "class"].map(|name| find(&[name]));
        let layout = Layout { separator, id, frame, time, place, height, look, seconds_per_unit };
        let is_own = line.starts_with(Tracks::OWN_COLUMNS);
        frame.or(time).map(|_| (layout, Tracks::metres_in(&names[place[0]].1).or(is_own.then_some(1.0))))
    })
}

struct Reader<'a> {
    source: &'a Source,
    report: &'a mut Report,
}

struct Row<'a> {
    frame: Option<i64>,
    time: Option<f64>,
    point: DVec3,
    look: Look,
    line: &'a str,
}

impl<'a> Reader<'a> {
    /// `text` is part of the source.
    fn place(&self, text: &str) -> Place<'a> {
        self.source.at(Span::within(&self.source.text, text))
    }

    fn fail<T>(&mut self, at: &str, message: String, hint: &str) -> Option<T> {
        self.report.error(self.place(at), message).hint(hint);
        None
    }

    fn number(&mut self, line: &str, cell: Option<&str>, name: &str) -> Option<f64> {
        let Some(cell) = cell.filter(|cell| !cell.is_empty()) else {
            return self.fail(line, format!("this row has no {name}"), "fill it in, or delete the row");
        };
        match number::leading(cell, self.source) {
            Ok((value, "")) if value.abs() <= if matches!(name, "x" | "y") { WORLD_LIMIT } else { 1e15 } => Some(value),
            Ok((_, "")) => self.fail(cell, format!("{name} is past the limit"), "look for a slip in it"),
            unread => {
                let (complaint, hint) = unread.err().unwrap_or(number::Unreadable::NotANumber).explain(cell);
                self.fail(cell, format!("{name} {complaint}"), &hint)
            }
        }
    }

    fn row(&mut self, line: &'a str, cells: &[&str], layout: Layout) -> Option<Row<'a>> {
        // Few need it, and real recordings leave it out or put other things there.
        let extra = |column: Option<usize>| Some(number::leading(cells.get(column?)?, self.source).ok()?.0);
        let (z, [facing, state, class]) = (extra(layout.height).unwrap_or(0.0), layout.look.map(extra));
        let facing = facing.map_or(Vec2::ZERO, |angle| Vec2::from_angle(angle as f32).normalize_or_zero()).into();
        let look = Look { facing, state: state.unwrap_or(0.0) as u16, class: class.unwrap_or(0.0) as u16 };
        let mut read = |column: usize, name| self.number(line, cells.get(column).copied(), name);
        let point = DVec3::new(read(layout.place[0], "x")?, read(layout.place[1], "y")?, z);
        let time =
            if let Some(column) = layout.time { Some(read(column, "time")? * layout.seconds_per_unit) } else { None };
        let frame = if let Some(column) = layout.frame { Some(read(column, "frame")?) } else { None };
        if frame.is_some_and(|frame| frame.fract() != 0.0) {
            return self.fail(line, "the frame must be a whole number".into(), COLUMNS_HINT);
        }
        Some(Row { frame: frame.map(|frame| frame as i64), time, point, look, line })
    }

    /// From a remark such as `# framerate: 25 fps` or `# x/cm`.
    fn remark(&self, line: &str, tracks: &mut Tracks) {
        let line = line.to_lowercase().replace("frame rate", "framerate");
        let after = line.split_once("framerate").map(|(_, rest)| rest.trim_start_matches([':', '=', ' ', '\t']));
        let rate = after.and_then(|text| number::leading(text.split(char::is_whitespace).next()?, self.source).ok());
        tracks.frames_per_second = rate.map(|(rate, _)| rate).filter(|&rate| rate > 0.0).or(tracks.frames_per_second);
        let units = line.split("x/").skip(1).chain(line.split("in ").skip(1));
        let unit = units.filter_map(|rest| Tracks::metres_in(rest.split_whitespace().next()?)).next();
        tracks.metres_per_unit = unit.or(tracks.metres_per_unit);
    }

    /// Gives frames to rows that have only times, and finds the frame rate. `usual` is a short time from one of a
    /// person's rows to their next.
    fn pace(&mut self, rows: &mut [&mut Row], usual: Option<f64>, sequel: &mut Sequel) -> Option<Option<f64>> {
        let mut times: Vec<(f64, Option<i64>)> = rows.iter().filter_map(|row| Some((row.time?, row.frame))).collect();
        let is_numbered = times.first().is_some_and(|(_, frame)| frame.is_some());
        times.extend(sequel.start.map(|(time, frame)| (time, is_numbered.then_some(frame))));
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        times.dedup();
        let (Some(&(start, first)), Some(&(end, last))) = (times.first(), times.last()) else { return Some(None) };
        let shortest =
            usual.unwrap_or_else(|| times.windows(2).map(|pair| pair[1].0 - pair[0].0).fold(f64::MAX, f64::min));
        // Rounding and jitter make that too short, so each gap is counted in it by itself.
        let counted = match sequel.rate {
            Some((rate, _)) => ((end - start) * rate).round(),
            None => times.windows(2).map(|pair| ((pair[1].0 - pair[0].0) / shortest).round()).sum(),
        };
        let rate = first.zip(last).map_or(counted, |(first, last)| (last - first) as f64) / (end - start);
        let rate = Some((rate * 1e6).round() / 1e6).filter(|rate| rate.is_finite() && *rate > 0.0);
        // The longer the time, the better the rate is known.
        sequel.rate = sequel.rate.filter(|&(_, span)| span > end - start).or(rate.map(|rate| (rate, end - start)));
        let rate = sequel.rate.map(|(rate, _)| rate);
        let (origin, base) =
            *sequel.start.get_or_insert((start, first.unwrap_or((start * rate.unwrap_or(0.0)).round() as i64)));
        for row in rows.iter_mut().filter(|row| row.frame.is_none()) {
            let frame = (row.time? - origin) * rate.unwrap_or(0.0);
            if (frame - frame.round()).abs() > 0.25 || (rate.is_none() && end > start) {
                return self.fail(row.line, "the times are not evenly spaced".into(), "add a column of frame numbers");
            }
            row.frame = Some((frame.round() + base as f64) as i64);
        }
        Some(rate)
    }
}

pub(super) fn read(source: &Source, sequel: &mut Sequel, report: &mut Report) -> Option<Tracks> {
    let (mut reader, mut tracks) = (Reader { source, report }, Tracks::default());
    let is_blank = |line: &str| line.chars().all(|letter| letter.is_whitespace() || ",;|\"".contains(letter));
    let lines = || source.text.split(['\n', '\r']).filter(|line| !is_blank(line));
    let header =
        lines().take(MOST_TITLE_LINES).enumerate().find_map(|(at, line)| Some((at, line, named_columns(line)?)));
    let (mut skipped, mut layout) = match header {
        // Names in a remark say nothing of what separates the values below.
        Some((_, line, (layout, _))) if is_remark(line) && layout.separator == '\t' => {
            (0, Layout { separator: ' ', ..layout })
        }
        Some((at, _, (layout, _))) => (at + 1, layout),
        None => (0, UNNAMED),
    };
    let mut unit = header.and_then(|(.., (_, unit))| unit);
    // Units may have a row of their own.
    let below = lines()
        .nth(skipped)
        .filter(|line| skipped > 0 && !is_remark(line) && !line.contains(|it: char| it.is_ascii_digit()));
    let cell = |column: usize| cells(below?, layout.separator).nth(column);
    if let Some(metres) = cell(layout.place[0]).and_then(Tracks::metres_in) {
        (unit, skipped) = (Some(metres), skipped + 1);
        layout.seconds_per_unit =
            layout.time.and_then(cell).filter(|unit| !unit.is_empty()).map_or(layout.seconds_per_unit, seconds_in);
    }
    let width = header.map_or(0, |(_, names, _)| cells(names, ',').count());
    let (mut people, mut row_cells) = (BTreeMap::<(usize, &str), Vec<Row>>::new(), Vec::new());
    for (index, line) in lines().enumerate() {
        if index < skipped || is_remark(line) {
            reader.remark(line, &mut tracks);
        } else if header.is_none_or(|(_, names, _)| names != line) {
            sequel.head.get_or_insert_with(|| source.text[..reader.place(line).span.start as usize].to_owned());
            row_cells.clear();
            row_cells.extend(cells(line, layout.separator));
            let id = row_cells.get(layout.id).copied().filter(|id| !id.is_empty());
            let Some(id) = id.filter(|_| header.is_some() || row_cells.len() >= 4) else {
                return reader.fail(line, "this is not a row of a trajectory".into(), COLUMNS_HINT);
            };
            if layout.separator == ',' && row_cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                let hint = "with decimal commas, separate the cells by semicolons";
                return reader.fail(line, "this row has more cells than there are columns".into(), hint);
            }
            people.entry((id.len(), id)).or_default().push(reader.row(line, &row_cells, layout)?);
        }
    }
    let mut gaps = Vec::new();
    for rows in people.values_mut().filter(|_| layout.frame.is_none()) {
        rows.sort_by(|a, b| a.time.partial_cmp(&b.time).unwrap_or(std::cmp::Ordering::Equal));
        gaps.extend(rows.windows(2).filter_map(|pair| Some(pair[1].time? - pair[0].time?)).filter(|&gap| gap > 0.0));
    }
    gaps.sort_by(f64::total_cmp);
    let rate = reader.pace(
        &mut people.values_mut().flatten().collect::<Vec<_>>(),
        gaps.get(gaps.len() / 10).copied(),
        sequel,
    )?;
    for ((_, id), rows) in &mut people {
        rows.sort_by_key(|row| row.frame);
        rows.dedup_by(|a, b| (a.frame, a.point.truncate()) == (b.frame, b.point.truncate()));
        if let Some(pair) = rows.windows(2).find(|pair| pair[0].frame == pair[1].frame) {
            return reader.fail(pair[1].line, format!("person {id} is in two places in this frame"), COLUMNS_HINT);
        }
        tracks.ids.push((*id).to_owned());
        tracks.tracks.push(rows.iter().filter_map(|row| Some((row.frame?, row.point))).collect());
        tracks.looks.extend((layout.look != [None; 3]).then(|| rows.iter().map(|row| row.look).collect()));
    }
    tracks.has_heights = layout.height.is_some();
    tracks.frames_per_second = rate.or(tracks.frames_per_second);
    tracks.metres_per_unit = unit.or(tracks.metres_per_unit);
    Some(tracks)
}
