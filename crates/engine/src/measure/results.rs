//! Defines the results of measuring a crowd, with their JSON and their text.
//!
//! The fields hold full precision, and have the names and the order of the JSON keys. JSON rounds them.

use crate::json::{four_decimals, named, six_decimals};
use serde::{Serialize, Serializer};
use throng_core::frame::{Scale, counted};
use throng_core::geom::rounded;

/// These are the travel times of a crowd, and the results of the scene's measurement lines and areas.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MeasurementResults {
    /// A person's travel time runs from entering to finishing.
    pub travel_time: TimeStatistics,
    /// A person's waiting time is the part of the travel time spent below 0.2 m/s, apart from pre-movement.
    pub waiting_time: TimeStatistics,
    /// Each measurement line is listed with its name, in the order of the scene.
    #[serde(with = "named")]
    pub lines: Vec<(String, LineResults)>,
    /// Each measurement area is listed with its name, in the order of the scene.
    #[serde(with = "named")]
    pub areas: Vec<(String, AreaResults)>,
    /// Each exit is listed with its name, in the order of the scene.
    #[serde(with = "named", skip_serializing_if = "Vec::is_empty")]
    pub exits: Vec<(String, ExitResults)>,
}

/// These are the people who have left by one exit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct ExitResults {
    /// This many people have left.
    pub count: usize,
    /// The first left at this time, in seconds.
    #[serde(serialize_with = "six_decimals")]
    pub first: Option<f64>,
    /// The last left at this time, in seconds.
    #[serde(serialize_with = "six_decimals")]
    pub last: Option<f64>,
}

impl ExitResults {
    pub(super) fn add(&mut self, time: f64) {
        self.count += 1;
        self.first = Some(self.first.map_or(time, |first| first.min(time)));
        self.last = Some(self.last.map_or(time, |last| last.max(time)));
    }

    /// Describes the results in a phrase, as `throng run` prints it.
    pub fn text(&self) -> String {
        match self.first.zip(self.last) {
            Some((first, last)) => format!("{} from {first:.1} to {last:.1} s", counted(self.count, "person")),
            None => "nobody".into(),
        }
    }
}

/// These statistics describe a duration over the people who have finished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TimeStatistics {
    /// The mean is in seconds. It is `None` if nobody has finished.
    #[serde(serialize_with = "six_decimals")]
    pub mean: Option<f64>,
    /// The maximum is in seconds. It is `None` if nobody has finished.
    #[serde(serialize_with = "six_decimals")]
    pub max: Option<f64>,
    /// The statistics cover this many people.
    pub count: usize,
    /// The statistics leave out this many people, who had not finished or were yet to enter.
    pub missing: usize,
}

/// These are the counts and the flow at one measurement line.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LineResults {
    /// This many people crossed the line. Each counts once.
    pub crossings: usize,
    /// The line was passed this many times, in either direction.
    pub passes: usize,
    /// The flow is in passes per second. It is `None` if there are no [`flow_frames`](Self::flow_frames).
    #[serde(serialize_with = "six_decimals")]
    pub flow: Option<f64>,
    /// The specific flow is the flow for each metre of [`open_width`](Self::open_width).
    #[serde(serialize_with = "six_decimals")]
    pub specific_flow: Option<f64>,
    /// Walls leave this many metres of the line open.
    #[serde(serialize_with = "four_decimals")]
    pub open_width: f64,
    /// This many of the people first crossed from left to right, as seen from the start of the line.
    pub rightwards: usize,
    /// The first crossing was at this time, in seconds.
    #[serde(serialize_with = "six_decimals")]
    pub first_crossing: Option<f64>,
    /// The last crossing was at this time, in seconds.
    #[serde(serialize_with = "six_decimals")]
    pub last_crossing: Option<f64>,
    /// The flow is measured between these two frames. By default, they are the 20th and 80th percentiles of the passes.
    pub flow_frames: Option<[i64; 2]>,
}

/// These are the densities, speeds and times in one measurement area.
///
/// Densities are in persons per square metre, and speeds in metres per second. A mean of no values is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AreaResults {
    /// This is the mean, over all frames, of the head count divided by the area.
    #[serde(serialize_with = "six_decimals")]
    pub density: Option<f64>,
    /// This is the mean, over all frames, of the density by the Voronoi method.
    #[serde(serialize_with = "six_decimals")]
    pub voronoi_density: Option<f64>,
    /// This is the mean speed of the people inside, over the frames that have one.
    #[serde(serialize_with = "six_decimals")]
    pub speed: Option<f64>,
    /// This is the mean speed by the Voronoi method, over the frames that have one.
    #[serde(serialize_with = "six_decimals")]
    pub voronoi_speed: Option<f64>,
    /// This is the highest density of any one frame.
    #[serde(serialize_with = "six_decimals")]
    pub peak_density: f64,
    /// The level of service, from `A` to `F`, is that of the busiest period. It is `None` if nobody was there.
    pub level_of_service: Option<char>,
    /// The busiest period is `None` if nobody was there.
    pub busiest_period: Option<BusiestPeriod>,
    /// The levels of service come from this one of Fruin's tables.
    pub scale: Scale,
    /// The area was occupied for this many seconds at each level of service, from A to F.
    #[serde(serialize_with = "by_level")]
    pub seconds_at_level: [f64; 6],
    /// This many people were inside at some time.
    pub visitors: usize,
    /// This many visitors were inside and had not finished at the end, so their times are cut short.
    pub still_inside: usize,
    /// A visitor was inside for this many seconds on average.
    #[serde(serialize_with = "six_decimals")]
    pub time_inside: Option<f64>,
    /// A visitor waited inside for this many seconds on average.
    #[serde(serialize_with = "six_decimals")]
    pub waiting_inside: Option<f64>,
}

/// The busiest period is the 10 s in which an area held the most people.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BusiestPeriod {
    /// The period starts at this time, in seconds.
    #[serde(serialize_with = "six_decimals")]
    pub start: f64,
    /// The period ends at this time, in seconds.
    #[serde(serialize_with = "six_decimals")]
    pub end: f64,
    /// This is the mean density of the period, in persons per square metre.
    #[serde(serialize_with = "six_decimals")]
    pub density: f64,
}

fn by_level<S: Serializer>(seconds: &[f64; 6], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(('A'..='F').zip(seconds.map(|seconds| rounded(seconds, 1e6))))
}

fn with_unit(value: Option<f64>, decimals: usize, unit: &str) -> String {
    value.map_or("none".into(), |value| format!("{value:.decimals$}{unit}"))
}

impl LineResults {
    /// Describes the results in a phrase, as `throng run` prints it.
    pub fn text(&self) -> String {
        let mut text = counted(self.crossings, "crossing");
        if self.passes != self.crossings {
            let noun = if self.passes == 1 { "pass" } else { "passes" };
            text = format!("{} {noun} by {}", self.passes, counted(self.crossings, "person"));
        }
        if let Some((first, last)) = self.first_crossing.zip(self.last_crossing) {
            text += &format!(" from {first:.1} to {last:.1} s");
        }
        if let Some((flow, specific)) = self.flow.zip(self.specific_flow) {
            let width = self.open_width;
            text += &format!(", flow {flow:.3} persons/s ({specific:.2} per metre of the {width:.2} m that are open)");
        }
        text
    }
}

impl AreaResults {
    /// Describes the results in a few lines, as `throng run` prints them.
    pub fn text(&self) -> String {
        let Some(BusiestPeriod { start, end, density: busiest }) = self.busiest_period else {
            return "nobody was there".into();
        };
        let density = with_unit(self.density, 3, "");
        let voronoi = with_unit(self.voronoi_density, 3, "");
        let mut text = format!(
            "{} level {} in its busiest period, {start:.1} to {end:.1} s, at {busiest:.2} persons/m²;\n  \
            mean density {density} persons/m² (Voronoi {voronoi}, peak {:.2}), speed {};\n  \
            {}, each for {}, of which {} waiting",
            Scale::NAMES[self.scale as usize],
            self.scale.letter(busiest),
            self.peak_density,
            with_unit(self.speed, 3, " m/s"),
            counted(self.visitors, "visitor"),
            with_unit(self.time_inside, 1, " s"),
            with_unit(self.waiting_inside, 1, " s"),
        );
        if self.still_inside > 0 {
            text += &format!("; {} had not left by the end", self.still_inside);
        }
        text
    }
}

impl MeasurementResults {
    /// Returns the results of the measurement line of this name.
    pub fn line(&self, name: &str) -> Option<&LineResults> {
        named::find(&self.lines, name)
    }

    /// Returns the results of the measurement area of this name.
    pub fn area(&self, name: &str) -> Option<&AreaResults> {
        named::find(&self.areas, name)
    }

    /// Describes the results in whole lines, as `throng run` prints them.
    pub fn text(&self) -> String {
        let mut text = String::new();
        if let TimeStatistics { mean: Some(travel), max: Some(longest), count, missing } = self.travel_time
            && let TimeStatistics { mean: Some(waiting), max: Some(most), .. } = self.waiting_time
        {
            text += &format!(
                "Travel time {travel:.1} s (at most {longest:.1}), of which {waiting:.1} s waiting (at most {most:.1})"
            );
            if missing > 0 {
                text += &format!(",\n  of only the {count} who finished: {missing} missing");
            }
            text += ".\n";
        }
        let titled = |kind: &str, name: &str, text| match name {
            "" => format!("{kind}: {text}.\n"),
            name => format!("{kind} {name:?}: {text}.\n"),
        };
        text.extend(self.exits.iter().map(|(name, exit)| titled("Exit", name, exit.text())));
        text.extend(self.lines.iter().map(|(name, line)| titled("Line", name, line.text())));
        text.extend(self.areas.iter().map(|(name, area)| titled("Area", name, area.text())));
        text
    }
}
