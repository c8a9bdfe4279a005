//! Writes a short project that links to an architect's plan.

use super::draft::reference;
use super::ends_in;
use glam::DVec2;
use quick_xml::escape::escape;
use serde::Serialize;
use std::fmt;
use std::path::Path;
use throng_core::frame::counted;
use throng_core::geom::{Bounds, rounded};
use throng_core::input::{Files, Report};
use throng_formats::{Building, Drawing, Selection};

/// An import describes a plan. Its fields have the names of the keys of `throng import --json`.
#[derive(Serialize)]
pub struct Import {
    storeys: Vec<Storey>,
    stairs: usize,
    exits: usize,
    /// The size is the width and the depth in metres.
    size: [f64; 2],
    /// This is the text of the project.
    #[serde(skip)]
    pub project: String,
    /// These are the lines of its scene. The first is the link to the plan.
    #[serde(skip)]
    pub elements: Vec<String>,
}

#[derive(Serialize)]
struct Storey {
    name: String,
    height: f64,
    /// A drawing does not say what is floor.
    floor_area: Option<f64>,
    doors: usize,
    rooms: usize,
}

impl Import {
    /// Reads an IFC, DXF or WKT plan, for a project that will be saved at `output`. `unit` is as the user wrote it.
    pub fn new(
        plan: &Path,
        output: Option<&Path>,
        layers: &[String],
        unit: Option<&str>,
        report: &mut Report,
    ) -> Option<Self> {
        let metres_per_unit =
            unit.map(Selection::unit_named).transpose().map_err(|why| _ = report.error(None, why)).ok()?;
        let selection =
            Selection { layers: layers.iter().map(|name| name.trim().to_owned()).collect(), metres_per_unit };
        let mut link = format!("file_name=\"{}\"", escape(reference(plan, output)));
        link.extend(unit.map(|unit| format!(" unit=\"{}\"", escape(unit))));
        if !ends_in(plan, &["ifc", "ifczip", "ifcxml"]) {
            link.extend((!layers.is_empty()).then(|| format!(" layers=\"{}\"", escape(layers.join(",")))));
            return Some(Self::of_drawing(
                &Drawing::open_in_metres(&Files::Disk, plan, &selection, None, report)?,
                &link,
            ));
        }
        if !layers.is_empty() {
            report.error(None, "layers are chosen, and only DXF has them");
            return None;
        }
        Some(Self::of_building(&Building::open(&Files::Disk, plan, &selection, None, report)?, &link))
    }

    fn of(storeys: Vec<Storey>, bounds: Bounds, elements: &[String]) -> Self {
        let lines: String = elements.iter().map(|element| format!("    {element}\n")).collect();
        let project = format!("<Project duration=\"1800\">\n  <Experiment>\n{lines}  </Experiment>\n</Project>\n");
        Self {
            storeys,
            stairs: 0,
            exits: 0,
            size: bounds.size().to_array().map(|side| rounded(side, 1e3)),
            project,
            elements: elements.into(),
        }
    }

    fn of_building(building: &Building, link: &str) -> Self {
        let storey = |level: &throng_formats::Level| Storey {
            name: level.name.clone(),
            height: rounded(level.height, 1e3),
            floor_area: Some(rounded(level.floor_area, 1e2)),
            doors: level.doors.len(),
            rooms: level.space_count,
        };
        let rooms = || building.levels.iter().flat_map(|level| &level.rooms);
        // A name that an open room shares cannot be excepted, so its people are reported as stuck.
        let is_excepted = |name: &&str| {
            !name.contains(',') && rooms().all(|room| room.is_sealed || (room.name != *name && room.long_name != *name))
        };
        let sealed: Vec<&str> = rooms().map(|room| room.name.as_str()).filter(is_excepted).collect();
        let except =
            if sealed.is_empty() { String::new() } else { format!(" except=\"{}\"", escape(sealed.join(", "))) };
        let place = match rooms().count() > sealed.len() {
            true => format!("room=\"*\"{except} density=\"0.1\""),
            false => format!("count=\"10\" {}", box_of(building.bounds())),
        };
        let elements = [
            format!("<Building {link}/>"),
            "<!-- These are starting values. Give the real numbers of people, and their pre-movement times. -->".into(),
            format!("<People {place} population=\"office\""),
            "        premove_dist=\"lognormal\" premove_median=\"52\" premove_sigma=\"0.236\"/>".into(),
        ];
        let storeys = building.levels.iter().filter(|level| !level.is_landing).map(storey).collect();
        Self {
            stairs: building.stair_count,
            exits: building.exit_count(),
            ..Self::of(storeys, building.bounds(), &elements)
        }
    }

    fn of_drawing(drawing: &Drawing, link: &str) -> Self {
        let elements = [
            format!("<ObstacleSet type=\"file\" {link}/>"),
            "<!-- Add each exit as <Exit from_x=\"…\" from_y=\"…\" to_x=\"…\" to_y=\"…\"/>, and say where the people are. -->".into(),
            format!("<People count=\"1\" {}/>", box_of(drawing.bounds())),
        ];
        Self::of(
            vec![Storey { name: "ground".into(), height: 0.0, floor_area: None, doors: 0, rooms: 0 }],
            drawing.bounds(),
            &elements,
        )
    }

    pub fn json(&self) -> serde_json::Value {
        crate::json::to_value(self)
    }
}

fn box_of(bounds: Bounds) -> String {
    let Bounds { min, max } = Bounds { max: bounds.max.max(bounds.min + DVec2::ONE), ..bounds };
    format!("min_x=\"{:.2}\" min_y=\"{:.2}\" max_x=\"{:.2}\" max_y=\"{:.2}\"", min.x, min.y, max.x, max.y)
}

impl fmt::Display for Import {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [width, depth] = self.size;
        writeln!(
            out,
            "The plan is {width:.1} m by {depth:.1} m, with {} and {}.",
            counted(self.stairs, "stair"),
            counted(self.exits, "exit")
        )?;
        for Storey { name, height, floor_area, doors, rooms } in &self.storeys {
            if let Some(area) = floor_area {
                writeln!(
                    out,
                    "  {name:?} at {height} m: {area:.0} m², {}, {}.",
                    counted(*rooms, "room"),
                    counted(*doors, "door")
                )?;
            }
        }
        Ok(())
    }
}
