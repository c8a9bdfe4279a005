//! Decides which column of a table holds what, by its header, by the user's list, or by PeTrack's convention.

use super::Tracks;
use super::hints::SuggestedFlag;
use super::scan::Unit;
use crate::Quantity;
use crate::table::{self, Column, Header, Heading, Match, Table, is_remark};
use glam::DVec3;
use std::fmt;
use std::str::FromStr;

/// These are the names that each column may have, in lower case and without punctuation, the likeliest first.
struct Names {
    id: &'static [&'static str],
    frame: &'static [&'static str],
    time: &'static [&'static str],
    place: [&'static [&'static str]; 3],
}

const USUAL: Names = Names {
    id: &[
        "id",
        "agentid",
        "personid",
        "pedestrianid",
        "pedid",
        "persid",
        "trackid",
        "objectid",
        "agent",
        "person",
        "pedestrian",
    ],
    frame: &["frame", "frameid", "framenumber", "frameno", "fr", "timestep", "step"],
    time: &["time", "t", "simtime", "timestamp"],
    place: [
        &["x", "posx", "px", "xpos", "positionx", "xposition", "xcoordinate"],
        &["y", "posy", "py", "ypos", "positiony", "yposition", "ycoordinate"],
        &["z", "posz", "pz", "zpos", "positionz", "zposition", "zcoordinate"],
    ],
};
/// In Viswalk's files, `COORDCENT` holds all three coordinates.
const VISWALK: Names = Names {
    id: &["no"],
    frame: &[],
    time: &["simsec"],
    place: [&["coordcentx", "coordcent"], &["coordcenty", "coordcent"], &["coordcentz"]],
};
/// Each row of Vadere's `.traj` file is a footstep, from a start to an end.
const FOOTSTEPS: Names =
    Names { id: &["pedestrianid"], frame: &[], time: &["simtime"], place: [&["startx"], &["starty"], &[]] };
const PATHS: Names = Names { place: [&["s"], &["d"], &[]], ..USUAL };
const PATH_COLUMNS: [&str; 6] = ["id", "time", "s", "d", "speed", "lane"];
const FOOTSTEP_END: [&str; 3] = ["endtime", "endx", "endy"];

/// This is the user's list of a table's columns, such as `frame,id,x,_,y`.
/// A name may have a unit, and unknown names are skipped.
#[derive(Clone, Debug, PartialEq)]
pub struct Columns {
    text: String,
    headings: Vec<Heading>,
}

impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names: Vec<&str> =
            if text.contains(',') { text.split(',').collect() } else { text.split_whitespace().collect() };
        let columns = Self { text: text.to_owned(), headings: names.into_iter().map(Heading::parse).collect() };
        let example = "name the columns in their order, such as frame,id,x,y, with _ for one to skip";
        Found::among(&columns.headings, &USUAL).map_err(|why| format!("{why}; {example}"))?;
        Ok(columns)
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Columns {
    /// Returns the indices of the columns that hold numbers in every row.
    pub(super) fn numeric(&self) -> Vec<usize> {
        Found::among(&self.headings, &USUAL).map_or(Vec::new(), |found| found.numeric().collect())
    }

    /// Returns how many columns the list covers, including those that it skips.
    pub(super) fn count(&self) -> usize {
        self.headings.len()
    }

    /// Describes the first column to which `header` gives another meaning or unit.
    /// A column with an unknown name never conflicts.
    pub(super) fn conflict_with(&self, header: &Header) -> Option<String> {
        let given = Found::among(&self.headings, &USUAL).ok()?;
        let names = Dialect::of(header).names();
        let [x, y] = given.place.map(Some);
        let roles = [
            ("id", Some(given.id), names.id),
            ("frame", given.frame, names.frame),
            ("time", given.time, names.time),
            ("x", x, names.place[0]),
            ("y", y, names.place[1]),
            ("z", given.height, names.place[2]),
        ];
        let stated_at = |index: usize| {
            let heading = header.headings.get(index..=index)?;
            roles.iter().find_map(|(role, _, names)| Some((*role, table::find(heading, names).ok()??.unit)))
        };
        // Game engines have y point up, and their ground is x and z.
        let y_is_up = roles[4].1.as_ref().and_then(|y| stated_at(y.index)).is_some_and(|(role, _)| role == "z");
        roles.iter().find_map(|(role, column, _)| {
            let Column { index, unit } = column.as_ref()?;
            let (stated, stated_unit) = stated_at(*index)?;
            if stated != *role && !(y_is_up && matches!((*role, stated), ("y", "z") | ("z", "y"))) {
                return Some(format!("column {} is {stated}, not {role}", index + 1));
            }
            let quantity = if *role == "time" { Quantity::Time } else { Quantity::Length };
            let (own, other) = stated_unit.zip(unit.as_ref())?;
            (quantity.size_of(&own)? != quantity.size_of(other)?).then(|| format!("{role} is in {own}, not {other}"))
        })
    }
}

/// Returns the line that names the columns of a table that was opened by the user's list.
/// A remark counts only if it names all the needed columns.
pub(super) fn naming_header(table: &Table) -> Option<Header> {
    let plain = table.header.clone().filter(|header| !is_remark(&header.line.text));
    let mut remarks = table.preamble.iter().rev().map(|line| Header::parse(line, table.separator));
    let is_complete = |header: &Header| matches!(rate(header), Match::Complete(_));
    plain
        .clone()
        .filter(is_complete)
        .or_else(|| remarks.find(|it| is_remark(&it.line.text) && is_complete(it)))
        .or(plain)
}

/// These are the columns that were found in a list of headings.
struct Found {
    id: Column,
    frame: Option<Column>,
    time: Option<Column>,
    place: [Column; 2],
    height: Option<Column>,
}

impl Found {
    fn among(headings: &[Heading], names: &Names) -> Result<Self, String> {
        let find = |names| table::find(headings, names);
        let id = find(names.id)?;
        let frame = find(names.frame)?;
        let time = find(names.time)?;
        let x = find(names.place[0])?;
        let y = find(names.place[1])?;
        let has_clock = frame.is_some() || time.is_some();
        let needed = [("id", id.is_some()), ("frame or time", has_clock), ("x", x.is_some()), ("y", y.is_some())];
        match (id, x, y) {
            (Some(id), Some(x), Some(y)) if has_clock => {
                Ok(Self { id, frame, time, place: [x, y], height: find(names.place[2])? })
            }
            _ => {
                let missing: Vec<&str> = needed.iter().filter(|(_, is_there)| !is_there).map(|it| it.0).collect();
                Err(format!("there is no column for {}", missing.join(", nor for ")))
            }
        }
    }

    fn numeric(&self) -> impl Iterator<Item = usize> {
        self.frame.iter().chain(&self.time).chain(&self.place).map(|column| column.index)
    }

    fn last(&self) -> usize {
        self.numeric().fold(self.id.index, usize::max)
    }
}

/// A dialect is the program that wrote a header. All but `Other` imply seconds, and by default metres.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Throng,
    /// This is the output of `throng traffic`.
    VehiclePaths,
    Viswalk,
    Vadere,
    VadereFootsteps,
    Other,
}

impl Dialect {
    fn of(header: &Header) -> Self {
        let is_vadere = header.has(&["pedestrianid"]);
        match () {
            _ if header.line.text.to_lowercase().starts_with("$pedestrian:") => Self::Viswalk,
            _ if is_vadere && header.has(&["startx"]) => Self::VadereFootsteps,
            _ if is_vadere && header.separator == table::Separator::Space && header.has(&["timestep", "simtime"]) => {
                Self::Vadere
            }
            _ if Tracks::OWN_COLUMNS.split(',').all(|name| header.has(&[name])) => Self::Throng,
            _ if PATH_COLUMNS.iter().all(|&name| header.has(&[name])) && !header.has(USUAL.place[0]) => {
                Self::VehiclePaths
            }
            _ => Self::Other,
        }
    }

    fn names(self) -> &'static Names {
        match self {
            Self::Viswalk => &VISWALK,
            Self::VadereFootsteps => &FOOTSTEPS,
            Self::VehiclePaths => &PATHS,
            _ => &USUAL,
        }
    }
}

/// Rates how well a line serves as the header of trajectories.
pub(super) fn rate(header: &Header) -> Match {
    let names = Dialect::of(header).names();
    if let Ok(found) = Found::among(&header.headings, names) {
        return Match::Complete(found.last());
    }
    let present = [names.id, names.frame, names.time, names.place[0], names.place[1]].map(|names| header.has(names));
    match present.into_iter().filter(|&is_there| is_there).count() {
        0 => Match::None,
        count => Match::Partial(count),
    }
}

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub id: usize,
    pub frame: Option<usize>,
    pub time: Option<usize>,
    /// The columns of x and y are the same if one cell holds all coordinates.
    pub place: [usize; 2],
    pub height: Option<usize>,
    /// These are the columns of the facing, the state and the class.
    pub look: [Option<usize>; 3],
    pub status: Option<usize>,
    /// These are the columns of the pitch and the roll, in a file of a flock or of traffic.
    pub tilt: Option<[usize; 2]>,
    /// These are the columns of the figure, the length and the width.
    pub body: [Option<usize>; 3],
    /// This is false for a file of birds, fish or cars.
    pub is_of_people: bool,
    /// These are the columns of the time, x and y at which a footstep ends.
    pub footstep_end: Option<[usize; 3]>,
    pub is_own: bool,
    /// This is the unit of x. It is [`Unit::Missing`] even where a convention may still apply.
    pub unit: Unit,
    /// These factors convert y and z to the unit of x.
    pub stretch: DVec3,
    /// The unit of time is `None` if the file does not state one.
    pub seconds_per_unit: Option<f64>,
}

/// This pair says what is wrong with the columns, and which hint could fix it.
pub(super) type Unusable = (String, SuggestedFlag);

impl Layout {
    /// Returns PeTrack's layout, `id frame x y`.
    pub fn conventional() -> Self {
        Self {
            id: 0,
            frame: Some(1),
            time: None,
            place: [2, 3],
            height: None,
            look: [None; 3],
            status: None,
            tilt: None,
            body: [None; 3],
            is_of_people: true,
            footstep_end: None,
            is_own: false,
            unit: Unit::Missing,
            stretch: DVec3::ONE,
            seconds_per_unit: None,
        }
    }

    pub fn of_header(header: &Header) -> Result<Self, Unusable> {
        let dialect = Dialect::of(header);
        let found = Found::among(&header.headings, dialect.names()).map_err(|why| (why, SuggestedFlag::Columns))?;
        let mut layout = Self::of(found)?;
        let index = |name: &str| header.find(&[name]).ok().flatten().map(|column| column.index);
        layout.look = ["facing", "state", "class"].map(index);
        layout.is_own = dialect == Dialect::Throng;
        layout.status = index("status").filter(|_| layout.is_own);
        if let (true, Some(pitch), Some(roll)) = (layout.is_own, index("pitch"), index("roll")) {
            layout.tilt = Some([pitch, roll]);
            layout.body = ["figure", "length", "width"].map(index);
            layout.is_of_people = false;
        } else if dialect == Dialect::VehiclePaths {
            // The road runs along x, and `d` counts to the right of it.
            layout.stretch.y *= -1.0;
            layout.is_of_people = false;
        } else if dialect == Dialect::VadereFootsteps {
            let [Some(time), Some(x), Some(y)] = FOOTSTEP_END.map(index) else {
                return Err((
                    "Vadere's footsteps need the columns endTime, endX and endY".into(),
                    SuggestedFlag::Columns,
                ));
            };
            layout.footstep_end = Some([time, x, y]);
        }
        if dialect != Dialect::Other {
            layout.seconds_per_unit.get_or_insert(1.0);
            if layout.unit == Unit::Missing {
                // Viswalk writes the units of its network, so only its legend can state them.
                layout.unit = if dialect == Dialect::Viswalk { Unit::Conventional } else { Unit::Stated(1.0) };
            }
        }
        Ok(layout)
    }

    /// Returns the layout of the user's list.
    /// A column for which the user names no unit keeps the one in the file's `header`.
    pub fn of_columns(columns: &Columns, header: Option<&Header>) -> Result<Self, Unusable> {
        // A list adds nothing to throng's own header, and using it would lose the heights and statuses.
        if let Some(own) = header.filter(|header| Dialect::of(header) == Dialect::Throng) {
            return Self::of_header(own);
        }
        let mut found = Found::among(&columns.headings, &USUAL).map_err(|why| (why, SuggestedFlag::Columns))?;
        let headings = header.map(|header| &header.headings).filter(|headings| headings.len() > found.last());
        for column in found.time.iter_mut().chain(&mut found.place).chain(&mut found.height) {
            column.unit = column.unit.take().or_else(|| headings?.get(column.index)?.unit());
        }
        Self::of(found)
    }

    fn of(Found { id, frame, time, place: [x, y], height }: Found) -> Result<Self, Unusable> {
        let seconds = |unit: &String| {
            Quantity::Time.size_of(unit).ok_or((format!("the unit {unit:?} is no known time"), SuggestedFlag::TimeUnit))
        };
        let seconds_per_unit = time.as_ref().and_then(|column| column.unit.as_ref()).map(seconds).transpose()?;
        let names =
            [x.unit.as_ref().or(y.unit.as_ref()), y.unit.as_ref(), height.as_ref().and_then(|it| it.unit.as_ref())];
        let sizes = names.map(|name| Quantity::Length.size_of(name.or(names[0])?));
        let unit = match (names[0], sizes) {
            (None, _) => Unit::Missing,
            (_, [Some(size), Some(_), _]) => Unit::Stated(size),
            (Some(name), [None, None, _]) => Unit::Unknown(name.clone()),
            _ => return Err(("x and y are in units that cannot be compared".into(), SuggestedFlag::Columns)),
        };
        // Heights in a unit that cannot be compared with that of x are of no use.
        let has_heights = names[2].is_none() || names[2] == names[0] || sizes[0].and(sizes[2]).is_some();
        Ok(Self {
            id: id.index,
            frame: frame.map(|column| column.index),
            time: time.map(|column| column.index),
            place: [x.index, y.index],
            height: height.filter(|_| has_heights).map(|column| column.index),
            unit,
            stretch: sizes.map(|size| size.zip(sizes[0]).map_or(1.0, |(own, of_x)| own / of_x)).into(),
            seconds_per_unit,
            ..Self::conventional()
        })
    }
}
