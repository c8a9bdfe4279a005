//! The figures of a survey, as JSON and as text.

use super::area::AreaFigures;
use super::line::LineFigures;
use crate::frame::{Scale, counted};
use crate::geom::rounded;
use serde_json::{Map, Value, json};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Findings {
    /// The mean and the longest, in seconds, of those who have finished.
    pub travel: Option<[f64; 2]>,
    pub waiting: Option<[f64; 2]>,
    pub lines: Vec<(String, LineFigures)>,
    pub areas: Vec<(String, AreaFigures)>,
}

/// Without the digits that rounding leaves.
fn tidy(value: impl Into<Option<f64>>) -> Value {
    value.into().map(|value| rounded(value, 1e6)).into()
}

fn with_unit(value: Option<f64>, decimals: usize, unit: &str) -> String {
    value.map_or("none".into(), |value| format!("{value:.decimals$}{unit}"))
}

impl LineFigures {
    pub fn json(&self) -> Value {
        json!({
            "crossings": self.crossings,
            "flow": tidy(self.flow),
            "specific_flow": tidy(self.specific_flow),
            "rightwards": self.rightwards,
            "first_crossing": tidy(self.first),
            "last_crossing": tidy(self.last),
            "flow_frames": self.frames.as_ref().map(|frames| [frames.start(), frames.end()]),
        })
    }

    pub fn text(&self) -> String {
        let mut text = counted(self.crossings, "crossing");
        if let Some((first, last)) = self.first.zip(self.last) {
            text += &format!(" from {first:.1} to {last:.1} s");
        }
        if let Some((flow, specific)) = self.flow.zip(self.specific_flow) {
            text += &format!(", flow {flow:.3} persons/s ({specific:.2} for each metre of the line)");
        }
        text
    }
}

impl AreaFigures {
    pub fn letter(&self) -> Option<char> {
        self.level.map(|level| char::from(b'A' + level as u8))
    }

    pub fn json(&self) -> Value {
        let levels: Map<_, _> = ('A'..).map(String::from).zip(self.seconds_at_level.map(tidy)).collect();
        json!({
            "density": tidy(self.density),
            "voronoi_density": tidy(self.voronoi_density),
            "speed": tidy(self.speed),
            "voronoi_speed": tidy(self.voronoi_speed),
            "peak_density": tidy(self.peak_density),
            "level_of_service": self.letter(),
            "scale": Scale::NAMES[self.scale as usize],
            "seconds_at_level": levels,
            "visitors": self.visitors,
            "time_inside": tidy(self.time_inside),
            "waiting_inside": tidy(self.waiting_time),
        })
    }

    pub fn text(&self) -> String {
        let Some(letter) = self.letter() else { return "nobody was there".into() };
        let [density, voronoi] = [self.density, self.voronoi_density].map(|density| with_unit(density, 3, ""));
        format!(
            "density {density} persons/m² (Voronoi {voronoi}, peak {:.2}), speed {}, {} level {letter};\n  {}, each for {}, of which {} waiting",
            self.peak_density,
            with_unit(self.speed, 3, " m/s"),
            Scale::NAMES[self.scale as usize],
            counted(self.visitors, "visitor"),
            with_unit(self.time_inside, 1, " s"),
            with_unit(self.waiting_time, 1, " s"),
        )
    }
}

impl Findings {
    pub fn json(&self) -> Map<String, Value> {
        let spread = |it: Option<[f64; 2]>| json!({"mean": tidy(it.map(|it| it[0])), "max": tidy(it.map(|it| it[1]))});
        let lines = self.lines.iter().map(|(name, line)| (name.clone(), line.json())).collect();
        let areas = self.areas.iter().map(|(name, area)| (name.clone(), area.json())).collect();
        let values = [spread(self.travel), spread(self.waiting), Value::Object(lines), Value::Object(areas)];
        ["travel_time", "waiting_time", "lines", "areas"].map(String::from).into_iter().zip(values).collect()
    }

    pub fn text(&self) -> String {
        let times = self.travel.zip(self.waiting).map(|([travel, longest], [waiting, most])| {
            format!("Travel time {travel:.1} s (at most {longest:.1}), of which {waiting:.1} s waiting (at most {most:.1}).\n")
        });
        let titled = |kind: &str, name: &str, text| match name {
            "" => format!("{kind}: {text}.\n"),
            name => format!("{kind} {name:?}: {text}.\n"),
        };
        let lines = self.lines.iter().map(|(name, line)| titled("Line", name, line.text()));
        let areas = self.areas.iter().map(|(name, area)| titled("Area", name, area.text()));
        times.into_iter().chain(lines).chain(areas).collect()
    }
}
