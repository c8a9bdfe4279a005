//! Reads the rows of a table of trajectories, and the remarks that its format defines.

use super::hints::SuggestedFlag;
use super::layout::{self, Layout};
use super::scan::{Facts, Fault, IdNumbering, Scan, Unit};
use super::{Appearance, Body, Heights, LayerPart, Purpose, Status, StatusChange};
use crate::Quantity;
use crate::table::{Line, Recognition, Separator, Table, is_remark};
use glam::{DVec3, Vec2};
use throng_core::frame::Figure;
use throng_core::geom::WORLD_LIMIT;
use throng_core::input::number::{self, Unreadable};
use throng_core::input::{Diagnostic, Report, Severity};

/// No time or frame number may be larger than this.
const LARGEST_NUMBER: f64 = 1e15;
/// Up to this many non-numeric ids are checked as possible mistakes, in a file whose other ids are numbers.
const MOST_ODD_IDS: usize = 16;

pub(super) struct Row {
    pub person: u32,
    pub frame: Option<i64>,
    /// The time is in seconds.
    pub time: Option<f64>,
    pub position: DVec3,
    pub look: Appearance,
    /// A footstep ends at this time and position.
    pub end: Option<(f64, DVec3)>,
}

/// This struct holds what is kept of one person's rows.
struct Seen {
    count: usize,
    last: (Option<i64>, Option<f64>),
    position: DVec3,
}

pub(super) struct Rows<'a> {
    scan: &'a Scan<'a>,
    table: Table<'static>,
    pub layout: Layout,
    facts: Facts,
    /// The user's list or the convention covers this many columns. It is `None` if a header names them.
    listed: Option<usize>,
    first_height: Option<f64>,
    numbering: IdNumbering,
    seen: Vec<Seen>,
    /// A body is `None` if the file does not name its figure. It is then a bird if anyone `leaves_ground`, or else a car.
    bodies: Vec<Option<Body>>,
    leaves_ground: bool,
    /// These become errors unless later rows clear them: a number such as `1,250`, and people whose ids are words.
    ambiguous: Option<Diagnostic>,
    odd_ids: Vec<(u32, Diagnostic)>,
}

/// Returns the value of a remark such as `# framerate: 25`, if the remark begins with `key`.
fn field(line: &Line, key: &str) -> Option<String> {
    let text = line.text.trim_start_matches([' ', '\t', '"']).strip_prefix('#')?.trim_start().to_lowercase();
    let text = text.replacen("frame rate", "framerate", 1);
    Some(text.strip_prefix(key)?.trim_start_matches([':', '=', ' ', '\t']).to_owned())
}

/// Reads the frame rate, which PeTrack, JuPedSim and PedPy all write as `# framerate: 25`, perhaps with `fps`.
fn frame_rate(line: &Line) -> Option<f64> {
    let value = field(line, "framerate")?;
    let (rate, rest) = number::leading_with(value.trim_end_matches([',', ';', '"', '\t']), || true).ok()?;
    (["", "fps", "hz"].contains(&rest) && rate > 0.0).then_some(rate)
}

/// Reads the unit from the line `#X,Y,Z: the agents coordinates (in metres)` of JuPedSim's text files.
fn coordinate_unit(line: &Line) -> Option<f64> {
    let value = field(line, "x,y,z:")?;
    Quantity::Length.size_of(value.rsplit_once("in ")?.1.trim_end_matches([')', ' ', '\t']))
}

impl<'a> Rows<'a> {
    pub fn open(scan: &'a Scan<'a>) -> Result<Self, Fault> {
        let columns = scan.hints.columns.as_ref();
        let numeric = columns.map(|columns| columns.numeric());
        let recognition = numeric.as_deref().map_or(Recognition::Names(&layout::rate), Recognition::Numbers);
        let table = scan.open().and_then(|(input, _)| Table::open(input, scan.path, recognition));
        let table = table.map_err(|why| scan.refusal(why))?;

        let naming = columns.and_then(|_| layout::naming_header(&table));
        let conflict = columns.zip(naming.as_ref()).and_then(|(columns, header)| columns.conflict_with(header));
        if let Some(conflict) = conflict.as_ref().filter(|_| scan.purpose != Purpose::Replay) {
            let mut refusal = scan.refusal(format!("its header says that {conflict}"));
            let flag = if scan.purpose == Purpose::Guidance { "columns" } else { "--columns" };
            refusal.hint(format!("give no {flag} for this file, or correct its header"));
            return Err(refusal);
        }
        let columns = columns.filter(|_| conflict.is_none());

        let layout = match (columns, naming.as_ref().or(table.header.as_ref())) {
            (Some(columns), _) if !table.has_rows => {
                let error = scan.refusal(format!("no row has numbers in the columns {columns}"));
                return Err(scan.question(*error, &[SuggestedFlag::Columns]));
            }
            (Some(columns), header) => Layout::of_columns(columns, header),
            (None, Some(header)) => Layout::of_header(header),
            (None, None)
                if table.separator == Separator::Space && table.preamble.iter().all(|it| is_remark(&it.text)) =>
            {
                Ok(Layout::conventional())
            }
            (None, None) => {
                Err(("no line names the columns id, frame or time, x and y".into(), SuggestedFlag::Columns))
            }
        };
        let layout = layout.map_err(|(why, remedy)| {
            let error = match &table.header {
                Some(header) => table.error_at(&header.line, why),
                None => *scan.refusal(why),
            };
            let mut question = scan.question(error, &[remedy]);
            if remedy == SuggestedFlag::Columns {
                let others = scan.purpose.advice(&[SuggestedFlag::Rate, SuggestedFlag::Unit]).replace('\n', ", and ");
                question.hint(format!("{}\nunless the file states them, {others}", scan.purpose.advice(&[remedy])));
            }
            question
        })?;
        let facts = Facts { overruled_columns: conflict, ..Self::facts_above_rows(scan, &table, &layout)? };
        let listed = columns.map(|columns| columns.count()).or(facts.assumes_columns.then_some(4));
        Ok(Self {
            scan,
            table,
            layout,
            facts,
            listed,
            first_height: None,
            numbering: IdNumbering::default(),
            seen: Vec::new(),
            bodies: Vec::new(),
            leaves_ground: false,
            ambiguous: None,
            odd_ids: Vec::new(),
        })
    }

    fn facts_above_rows(scan: &Scan, table: &Table, layout: &Layout) -> Result<Facts, Fault> {
        let mut rates = table.preamble.iter().filter_map(|line| Some((line, frame_rate(line)?)));
        let frames_per_second = rates.next().map(|(_, rate)| rate);
        if let Some((line, _)) = rates.find(|&(_, rate)| Some(rate) != frames_per_second) {
            return Err(table.error_at(line, "an earlier line gives another frame rate".into()).into());
        }
        let has_names = table.header.as_ref().is_some_and(|header| !is_remark(&header.line.text));
        let is_csv = table.separator != Separator::Space && (table.separator != Separator::Tab || has_names);
        let unit = match (&layout.unit, table.preamble.iter().find_map(coordinate_unit)) {
            (Unit::Missing, Some(metres)) => Unit::Stated(metres),
            (Unit::Missing, None) if is_csv => Unit::Conventional,
            (unit, _) => unit.clone(),
        };
        let is_petrack = !is_csv && !has_names && table.preamble.iter().all(|line| coordinate_unit(line).is_none());
        let heights = match () {
            _ if layout.height.is_none() && layout.place[0] != layout.place[1] => Heights::Absent,
            _ if layout.is_own => Heights::Elevation,
            // Remarks at the end may still show that throng wrote the file.
            _ if is_petrack => Heights::Body,
            _ => Heights::Unspecified,
        };
        Ok(Facts {
            frames_per_second,
            unit,
            assumes_seconds: layout.time.is_some() && layout.seconds_per_unit.is_none(),
            assumes_columns: table.header.is_none() && scan.hints.columns.is_none(),
            heights,
            has_states: layout.is_own,
            has_status: layout.status.is_some(),
            ..Facts::default()
        })
    }

    pub fn next(&mut self) -> Result<Option<Row>, Fault> {
        let has_row = self.table.advance().map_err(|why| self.scan.refusal(why))?;
        self.read_remarks()?;
        if !has_row {
            return Ok(None);
        } else if let Some(fault) = self.table.misalignment() {
            return Err(self.fault(None, format!("this row {fault}"), "mend the row, or delete it"));
        }
        let person = self.person()?;
        let seconds_per_unit = self.layout.seconds_per_unit.unwrap_or(1.0);
        let place = self.place(self.layout.place)?;
        let height = self.layout.height.and_then(|column| self.optional(column)).unwrap_or(place.z);
        let position = place.with_z(height) * self.layout.stretch;
        let time = self.layout.time.map(|column| self.number(column, "time")).transpose()?;
        let frame = self.layout.frame.map(|column| self.frame(column)).transpose()?;
        let end = match self.layout.footstep_end {
            Some([time, x, y]) => Some((self.number(time, "time")?, self.place([x, y])?)),
            None => None,
        };
        let row =
            Row { person, frame, time: time.map(|time| time * seconds_per_unit), position, look: self.look()?, end };
        self.note(&row)?;
        if !self.layout.is_of_people {
            self.note_body(&row);
        }
        self.note_spare_columns(position.z);
        Ok(Some(row))
    }

    /// Reads the remarks at the end of throng's own text files, on who finished and on the layer.
    /// Any other remark is ignored, unless it changes the frame rate.
    fn read_remarks(&mut self) -> Result<(), Fault> {
        for line in &self.table.remarks {
            self.facts.status_changes.extend(StatusChange::from_remark(&line.text));
            if let Some(frame) = line.text.strip_prefix(StatusChange::LAST_FRAME_REMARK) {
                self.facts.last_frame = frame.trim().parse::<u32>().ok().map(i64::from);
                self.facts.has_status = true;
                if self.facts.heights == Heights::Body {
                    self.facts.heights = Heights::Elevation;
                }
            } else if let Some(name) = line.text.strip_prefix(LayerPart::REMARK) {
                self.facts.layer.get_or_insert_default().name = LayerPart::label(name);
            } else if let Some(frames) = line.text.strip_prefix(LayerPart::OCCUPIED_REMARK) {
                self.facts.layer.get_or_insert_default().occupied = LayerPart::parse_frames(frames);
            } else if let Some(id) = line.text.strip_prefix(LayerPart::CHANGER_REMARK) {
                self.facts.layer.get_or_insert_default().changers.extend(id.trim().parse::<u32>());
            } else if frame_rate(line).is_some_and(|rate| Some(rate) != self.facts.frames_per_second) {
                return Err(self.table.error_at(line, "the frame rate changes here".into()).into());
            }
        }
        Ok(())
    }

    fn fault(&self, cell: Option<usize>, message: String, hint: &str) -> Fault {
        let mut error = self.table.at(cell, Severity::Error, message);
        if self.facts.assumes_columns && self.seen.len() < 2 {
            return self.scan.question(error, &[SuggestedFlag::Columns]);
        }
        error.hint(hint);
        error.into()
    }

    fn person(&mut self) -> Result<u32, Fault> {
        let cell = self.table.cell(self.layout.id);
        if cell.is_empty() {
            return Err(self.fault(None, "this row has no id".into(), "fill it in, or delete the row"));
        }
        // NumPy writes whole numbers as `1.0` or `1.000e+00`. Beside decimal commas, `1.000` is a thousand.
        let has_point = cell.contains('.') && self.table.separator != Separator::Semicolon;
        let whole = has_point.then(|| cell.parse::<f64>().ok()).flatten();
        let whole = whole.filter(|id| id.fract() == 0.0 && id.abs() < LARGEST_NUMBER).map(|id| id.to_string());
        let id = whole.as_deref().unwrap_or(cell);
        let person = self.numbering.number(id).map_err(|why| self.scan.refusal(why))?;
        if person as usize == self.seen.len() && self.odd_ids.len() <= MOST_ODD_IDS && id.parse::<f64>().is_err() {
            let message = format!("this row's id is {id:?}, where the others are numbers");
            let mut error = self.table.at(Some(self.layout.id), Severity::Error, message);
            error.hint("delete the row if it is no position, or give it a number");
            self.odd_ids.push((person, error));
        }
        Ok(person)
    }

    fn place(&mut self, [x, y]: [usize; 2]) -> Result<DVec3, Fault> {
        if x != y {
            return Ok(DVec3::new(self.number(x, "x")?, self.number(y, "y")?, 0.0));
        }
        let mut values = self.table.cell(x).split_whitespace().map(|word| word.parse::<f64>().ok());
        let mut next = || values.next().flatten().filter(|value| value.abs() <= WORLD_LIMIT);
        let place = next().zip(next()).map(|(x, y)| DVec3::new(x, y, next().unwrap_or(0.0)));
        place.ok_or_else(|| self.fault(Some(x), "this is no position".into(), "write x, y and z with spaces between"))
    }

    fn frame(&mut self, column: usize) -> Result<i64, Fault> {
        let frame = self.number(column, "frame")?;
        if frame.fract() == 0.0 {
            return Ok(frame as i64);
        }
        let error = self.table.at(Some(column), Severity::Error, "the frame must be a whole number".into());
        Err(self.scan.question(error, &[SuggestedFlag::Columns]))
    }

    fn number(&mut self, column: usize, name: &str) -> Result<f64, Fault> {
        let cell = self.table.cell(column);
        let explain = |why: Unreadable| {
            let (complaint, hint) = why.explain(cell);
            self.fault(Some(column), format!("{name} {complaint}"), &hint)
        };
        let value = match self.table.number(column, self.table.has_decimal_commas || self.ambiguous.is_some()) {
            _ if cell.is_empty() => {
                return Err(self.fault(None, format!("this row has no {name}"), "fill it in, or delete the row"));
            }
            Err(Unreadable::Ambiguous) => {
                let value = self.table.number(column, true).map_err(explain)?;
                self.ambiguous = Some(*explain(Unreadable::Ambiguous));
                value
            }
            read => read.map_err(explain)?,
        };
        if value.abs() > if matches!(name, "x" | "y") { WORLD_LIMIT } else { LARGEST_NUMBER } {
            return Err(self.fault(Some(column), format!("{name} is past the limit"), "look for a slip in it"));
        }
        Ok(value)
    }

    /// Reads an optional number. Real recordings leave such a cell empty, or put other things there.
    fn optional(&self, column: usize) -> Option<f64> {
        self.table.number(column, true).ok().filter(|value| value.abs() <= WORLD_LIMIT)
    }

    fn look(&self) -> Result<Appearance, Fault> {
        let [facing, state, class] = self.layout.look.map(|column| self.optional(column?));
        let look =
            Appearance::new(facing.map(|it| it as f32), state.unwrap_or(0.0) as u16, class.unwrap_or(0.0) as u16);
        let angle = |column| self.optional(column).unwrap_or(0.0) as f32;
        let look = self.layout.tilt.map_or(look, |columns| look.tilted(columns.map(angle)));
        let Some(column) = self.layout.status else { return Ok(look) };
        let code = self.optional(column).filter(|code| code.fract() == 0.0 && *code >= 0.0);
        let status = code.and_then(|code| Status::from_code(code as u16));
        let wrong = || self.fault(Some(column), "status must be 0, 1, 2 or 3".into(), "mend the row, or delete it");
        Ok(look.with_status(status.ok_or_else(wrong)?))
    }

    /// Notes the body of a bird, a fish or a car from its first row.
    fn note_body(&mut self, row: &Row) {
        self.leaves_ground |= row.position.z != 0.0 || row.look.tilt() != [0.0; 2];
        if row.person as usize == self.bodies.len() {
            let [figure, length, width] = self.layout.body;
            let is_named =
                |own: &Figure| figure.is_some_and(|column| self.table.cell(column).eq_ignore_ascii_case(own.name()));
            let size = |column: Option<usize>| Some(self.optional(column?).filter(|&size| size > 0.0)? as f32);
            let body = |figure| {
                size(length)
                    .zip(size(width))
                    .map_or(Body::usual(figure), |size| Body { figure, size: Vec2::from(size) })
            };
            let body = Figure::ALL.into_iter().find(is_named).map(body);
            self.bodies.push(body);
        }
    }

    /// Notes whether a spare column could be a coordinate.
    /// Under a header, only a z that varies could be the second coordinate of the ground.
    fn note_spare_columns(&mut self, height: f64) {
        let has_spare = match self.listed {
            Some(count) => !self.table.cell(count).is_empty(),
            None => self.facts.heights == Heights::Unspecified && *self.first_height.get_or_insert(height) != height,
        };
        self.facts.has_spare_columns |= has_spare && !self.layout.is_own;
    }

    /// Records a person's row. Two positions in one frame are caught here if they are that person's consecutive rows,
    /// so that the error has a line.
    fn note(&mut self, row: &Row) -> Result<(), Fault> {
        let before = self.seen.get(row.person as usize);
        let count = before.map_or(0, |seen| seen.count) + 1;
        let now = Seen { count, last: (row.frame, row.time), position: row.position.with_z(0.0) };
        match before {
            Some(seen) if seen.last == now.last && seen.position != now.position && row.end.is_none() => {
                let message =
                    format!("person {} is in two places in this frame", self.numbering.ids[row.person as usize]);
                return Err(self
                    .scan
                    .question(self.table.at(None, Severity::Error, message), &[SuggestedFlag::Columns]));
            }
            Some(_) => self.seen[row.person as usize] = now,
            None => self.seen.push(now),
        }
        Ok(())
    }

    /// Returns the file's facts after the last row, or an error that later rows have not cleared.
    pub fn finish(mut self, report: &mut Report) -> Result<Facts, Fault> {
        report.extend(self.table.take_warnings());
        if let Some(layer) = &mut self.facts.layer {
            layer.changers.sort_unstable();
        }
        if let Some(error) = self.ambiguous.filter(|_| !self.table.has_decimal_commas) {
            return Err(error.into());
        }
        let usual = Body::usual(if self.leaves_ground { Figure::Bird } else { Figure::Car });
        self.facts.bodies = self.bodies.iter().map(|body| body.unwrap_or(usual)).collect();
        let has_numbers = self.odd_ids.len() <= MOST_ODD_IDS && self.odd_ids.len() < self.seen.len();
        // An id with a single row is a note or a total.
        // An id with a `#` is a row that was commented out, or a spreadsheet's error.
        let is_nobody = |person: usize| self.seen[person].count == 1 || self.numbering.ids[person].starts_with('#');
        match self.odd_ids.into_iter().find(|&(person, _)| has_numbers && is_nobody(person as usize)) {
            Some((_, error)) => Err(error.into()),
            None => Ok(Facts { ids: self.numbering.ids, ..self.facts }),
        }
    }
}
