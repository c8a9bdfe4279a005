//! `throng measure`.

use super::files::{TableFlags, check_inputs_are_kept};
use super::hints::HintFlags;
use super::options::finite;
use super::output::{Failure, Outcome, print, remark, reported, show, wrote};
use glam::DVec2;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use throng_core::frame::{Detector, Detectors, Scale, Storey, Zone};
use throng_core::geom::{Bounds, Region, Segment, Shape, WORLD_LIMIT, rounded};
use throng_core::input::{Files, Report, Setting, Source};
use throng_core::sim::Simulation;
use throng_engine::measure::{Coverage, MeasurementResults, Overlap, Playback, has_elevations, ignore_heights};
use throng_engine::project::{Project, Registry, Request};
use throng_formats::record::commit_all;
use throng_formats::{Heights, LayerPart, TrackInfo, TracksByFrame, read_wkt};

/// A file is not of an upper or a lower floor if more than this share of its positions lies beside that floor.
const MOST_BESIDE_FLOOR: f64 = 0.1;

#[derive(clap::Args)]
pub(super) struct Measure {
    /// An .scb, .csv, .txt or .sqlite file, or the trajectories of Vadere or Viswalk
    trajectories: PathBuf,
    /// Count people at this line, in metres
    #[arg(long, value_name = "X,Y,X,Y", allow_hyphen_values = true, value_parser = line)]
    line: Option<Segment>,
    /// Measure density and speed in this box, in metres
    #[arg(long, value_name = "XMIN,YMIN,XMAX,YMAX", allow_hyphen_values = true, value_parser = area)]
    area: Option<Bounds>,
    /// The first and the last frame that count [default: from 20% to 80% of the line's crossings, or else all]
    #[arg(long, value_name = "A:B", allow_hyphen_values = true, value_parser = frames)]
    frames: Option<[i64; 2]>,
    /// A WKT polygon in metres that bounds Voronoi cells [default: the scene's or the database's]
    #[arg(long, value_name = "FILE")]
    walkable: Option<PathBuf>,
    #[command(flatten)]
    hints: HintFlags,
    /// Which of Fruin's tables gives the level of service of --area
    #[arg(long, value_name = "TABLE", default_value = "walkway", value_parser = super::options::choice::<Scale>())]
    scale: Scale,
    /// Count at --line and --area only those whose z is within 0.5 m of this
    #[arg(long, value_name = "METRES", allow_hyphen_values = true, value_parser = finite)]
    height: Option<f64>,
    /// Use the lines, areas and walls of this project or bundled scene
    #[arg(long, value_name = "FILE", conflicts_with_all = ["line", "area", "scale", "height"])]
    scene: Option<PathBuf>,
    /// The floor of that scene that everyone in the file is on, if the file does not say
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, requires = "scene")]
    floor: Option<String>,
    /// Change a parameter or an attribute of that scene
    #[arg(long = "set", value_name = "PATH=VALUE", requires = "scene")]
    settings: Vec<Setting>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tables: TableFlags,
}

fn two_points(text: &str) -> Result<[DVec2; 2], String> {
    match text.split(',').map(finite).collect::<Result<Vec<_>, _>>().as_deref() {
        Ok(all @ &[a, b, c, d]) if all.iter().all(|value| value.abs() <= WORLD_LIMIT) => {
            Ok([DVec2::new(a, b), DVec2::new(c, d)])
        }
        _ => Err("write four numbers with commas between, such as 0,-2,1.8,0".into()),
    }
}

fn line(text: &str) -> Result<Segment, String> {
    let [start, end] = two_points(text)?;
    if start.distance(end) < 1e-3 { Err("its two ends are one point".into()) } else { Ok(Segment::new(start, end)) }
}

fn area(text: &str) -> Result<Bounds, String> {
    let [min, max] = two_points(text)?;
    Some(Bounds { min, max })
        .filter(|area| area.size().min_element() >= 1e-3)
        .ok_or_else(|| "XMIN must be less than XMAX, and YMIN less than YMAX".into())
}

fn frames(text: &str) -> Result<[i64; 2], String> {
    let end = |text: &str, open| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
    let ends = text.split_once(':').and_then(|(first, last)| Some([end(first, i64::MIN)?, end(last, i64::MAX)?]));
    ends.filter(|[first, last]| first <= last)
        .ok_or_else(|| "write the first frame and the last, such as 200:800".into())
}

/// Shows what `read` reports.
fn with_report<T>(read: impl FnOnce(&mut Report) -> Option<T>) -> Result<T, Failure> {
    let mut report = Report::default();
    let value = read(&mut report);
    show(&report.into_diagnostics());
    value.ok_or(Failure::Reported)
}

impl Measure {
    pub fn execute(self, registry: &Registry) -> Outcome {
        self.tables.check([&self.trajectories].into_iter().chain(&self.walkable))?;
        let request = |file| Request { file: Some(file), settings: self.settings.clone(), ..Request::default() };
        let project = self.scene.clone().map(|file| reported(registry.open(&request(file)))).transpose()?;
        let files = Files::Disk.logged();
        let walkable = self.walkable.as_deref().map(|path| read_walkable(&files, path)).transpose()?;
        let hints = self.hints.hints();
        let by_frame = with_report(|report| TracksByFrame::open(&files, &self.trajectories, &hints, report))?;
        let tracks = &by_frame.info;
        let log = files.log();
        let of_scene = project.iter().flat_map(Project::files_on_disk);
        check_inputs_are_kept(log.iter().map(|(_, path)| path.as_path()).chain(of_scene), self.tables.paths())?;
        let scene = project.map(|project| project.simulation);
        let states = scene.iter().flat_map(|scene| &scene.info().states);
        let final_states: Vec<bool> = states.map(|state| state.is_final).collect();
        let own_walkable = walkable.as_ref().or(tracks.walkable.as_ref().filter(|_| scene.is_none()));
        let playback = self.playback(&by_frame, &final_states, own_walkable)?;

        let mut detectors = scene.as_ref().map_or_else(|| self.own_detectors(), |scene| scene.info().detectors.clone());
        if let Some(walkable) = own_walkable {
            detectors.divide_lines(walkable);
        }
        let left_out = match &scene {
            Some(scene) => self.fit_to_floors(&playback, &**scene, &mut detectors)?,
            None => Vec::new(),
        };
        self.check_heights(&playback, &detectors)?;
        let window = self.window(&playback, &detectors)?;
        let lines = detectors.lines.iter_mut().map(|it| (&mut it.window, self.frames.is_some()));
        for (own, applies) in lines.chain(detectors.areas.iter_mut().map(|it| (&mut it.window, true))) {
            *own =
                window.filter(|_| applies).map(|frames| frames.map(|frame| frame as f64 * playback.time_step)).or(*own);
        }
        let floor = |layer| {
            let known = walkable.clone().or_else(|| scene.as_ref().map(|scene| scene.walkable(layer)));
            known.or_else(|| tracks.walkable.clone()).unwrap_or_else(|| {
                remark("warning: without --walkable, Voronoi cells ignore walls and end 1 m outside the trajectories");
                let Bounds { min, max } = playback.bounds.union(self.area.unwrap_or_default()).grown(1.0);
                Region { pieces: vec![vec![Shape::aligned_box(min, max).outline()]] }
            })
        };
        let mut survey = playback.survey(&detectors, floor);
        let mut tables = self.tables.start(&survey.trace.columns, tracks.ids.clone())?;
        for notes in playback.play(&mut survey) {
            tables.write(&notes.map_err(|why| self.unreadable(why))?)?;
        }
        let written = commit_all(tables.close())?;
        let findings = survey.findings();
        let lines = findings.lines.iter().filter(|(_, line)| line.crossings == 0).map(|(name, _)| ("line", name));
        for (kind, name) in
            lines.chain(findings.areas.iter().filter(|(_, it)| it.visitors == 0).map(|(name, _)| ("area", name)))
        {
            let Bounds { min, max } = playback.bounds;
            let name = format!("{kind} {name}");
            let extent = format!("({:.2}, {:.2}) to ({:.2}, {:.2}) m", min.x, min.y, max.x, max.y);
            remark(&format!("warning: the {} has met nobody; the trajectories span {extent}", name.trim_end()));
        }

        let people = playback.people();
        let [first, last] = window.unwrap_or(playback.frames);
        let rate = tracks.frames_per_second;
        if self.json {
            let mut head = json!({"people": people, "frames": [first, last], "fps": rate});
            if let Some(floor) = self.floor_name(tracks) {
                head["floor"] = floor.into();
                head["changed_floor"] = tracks.layer.as_ref().map(|_| playback.changers.len()).into();
                head["not_measured"] = left_out.into();
            }
            return print(&format!("{}\n", self.object(head, &findings)));
        }
        let rate = rounded(rate.unwrap_or_default(), 1e6);
        let title = format!("{people} people; frames {first} to {last}, at {rate} a second.\n");
        let notes = self.note_on_ending(&playback) + &self.note_on_floor(&playback, &left_out);
        print(&(title + &findings.text() + &notes + &wrote(&written)))
    }

    fn unreadable(&self, why: std::io::Error) -> String {
        format!("cannot read {}: {why}", self.trajectories.display())
    }

    /// The one floor that the file is of, by its own word or the user's.
    fn floor_name<'a>(&'a self, tracks: &'a TrackInfo) -> Option<&'a str> {
        tracks.layer.as_ref().map(|part| part.name.as_str()).or(self.floor.as_deref())
    }

    /// Keeps each of the scene's lines and areas to its own floor. Returns the names of those that the file cannot measure.
    fn fit_to_floors(
        &self,
        playback: &Playback,
        scene: &dyn Simulation,
        detectors: &mut Detectors,
    ) -> Result<Vec<String>, String> {
        let tracks = playback.info();
        let info = scene.info();
        let file = self.trajectories.display();
        let floors = info.storeys.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
        let coverage = match (&tracks.layer, &self.floor) {
            (Some(part), Some(name)) if part.name != LayerPart::label(name) => {
                return Err(format!(
                    "{file} says that it is of the floor {:?}, not {name:?}; give no --floor",
                    part.name
                ));
            }
            (Some(part), _) => Coverage::of_part(part, info).ok_or_else(|| {
                format!("{file} is of the layer {:?}, which this scene lacks; give its own --scene", part.name)
            })?,
            (None, Some(_)) if tracks.heights == Heights::Elevation && info.storeys.len() > 1 => {
                return Err(format!("{file} says itself which floor people are on; give no --floor"));
            }
            (None, Some(name)) => {
                let coverage = Coverage::named(name, info)
                    .ok_or_else(|| format!("there is no floor {name:?}; there are: {floors}"))?;
                let layer = info.layers.iter().position(|own| own == name).filter(|&layer| layer > 0);
                let beside = layer.map_or(Ok(None), |layer| playback.outside(&scene.walkable(layer as u8)));
                let beside = beside.map_err(|why| self.unreadable(why))?;
                if let Some((share, _)) = beside.filter(|&(share, _)| share > MOST_BESIDE_FLOOR) {
                    return Err(format!(
                        "{:.0}% of the positions in {file} lie beside the floor {name:?}, so it is not of that --floor alone",
                        100.0 * share
                    ));
                }
                coverage
            }
            (None, None) if has_elevations(playback, info).map_err(|why| self.unreadable(why))? => {
                return Ok(Vec::new());
            }
            (None, None) if info.storeys.len() > 1 && !detectors.is_empty() => {
                let cause =
                    if tracks.heights == Heights::Absent { "it holds no heights" } else { "its z is no elevation" };
                return Err(format!(
                    "the scene has several floors, and {file} does not say who is on which: {cause}. If everyone in it \
                     is on one floor, add --floor with one of: {floors}. For a run on several, record a .csv file, or an \
                     .scb file with --scb-version 2.4"
                ));
            }
            (None, None) => {
                ignore_heights(detectors);
                return Ok(Vec::new());
            }
        };
        let left_out = coverage.restrict(detectors, info);
        if tracks.layer.is_none() {
            ignore_heights(detectors);
        }
        Ok(left_out)
    }

    /// Refuses a line or an area that would add storeys together, and a height for a file that has none.
    fn check_heights(&self, playback: &Playback, detectors: &Detectors) -> Result<(), String> {
        let file = self.trajectories.display();
        if self.height.is_some() && playback.info().heights == Heights::Absent {
            return Err(format!("{file} holds no heights; give no --height"));
        }
        let overlap = Overlap::find(playback, detectors).map_err(|why| self.unreadable(why))?;
        let Some(Overlap { place, heights: [low, high] }) = overlap else { return Ok(()) };
        let advice = match self.scene {
            None => "add --height with the z of the floor that you mean, or use the lines and areas of a --scene",
            Some(_) => "measure one floor at a time, with --height and --line or --area in place of --scene",
        };
        Err(format!(
            "people in {file} are on several floors, at heights of {low:.1} and {high:.1} m near ({:.1}, {:.1}); {advice}",
            place.x, place.y
        ))
    }

    /// Says what a file of one floor leaves out.
    fn note_on_floor(&self, playback: &Playback, left_out: &[String]) -> String {
        let Some(floor) = self.floor_name(playback.info()) else { return String::new() };
        let mut note = format!("The file holds only the floor {floor:?}.\n");
        if !playback.changers.is_empty() {
            note += &format!(
                "Also on another floor, and so missing from the travel times: {}. A .csv file has whole journeys.\n",
                playback.changers.len()
            );
        }
        if !left_out.is_empty() {
            let names: Vec<String> = left_out.iter().map(|name| format!("{name:?}")).collect();
            note += &format!("On another floor or on the stairs, and so not measured: {}.\n", names.join(", "));
        }
        note
    }

    /// Says who is left out of the travel times because the file does not tell whether they had finished.
    fn note_on_ending(&self, playback: &Playback) -> String {
        let tracks = playback.info();
        let can_use_states = tracks.has_states && self.scene.is_none();
        match if tracks.has_status { 0 } else { playback.underway_at_end } {
            0 => String::new(),
            count => format!(
                "Still there in the last frame, and so not counted as finished: {count}.{}\n",
                if can_use_states { " With --scene, those in a final state would be." } else { "" }
            ),
        }
    }

    /// `walkable` is the area that the user or the file has given.
    fn playback<'a>(
        &self,
        tracks: &'a TracksByFrame,
        final_states: &'a [bool],
        walkable: Option<&Region>,
    ) -> Result<Playback<'a>, String> {
        let rate = tracks.info.frames_per_second.ok_or("the frame rate is not known")?;
        let playback = Playback::new(tracks, rate, final_states).map_err(|why| self.unreadable(why))?;
        let outside = walkable.map_or(Ok(None), |walkable| playback.outside(walkable));
        if let Some((share, first)) = outside.map_err(|why| self.unreadable(why))? {
            let area = self.walkable.as_ref().unwrap_or(&self.trajectories).display();
            remark(&format!(
                "warning: {:.1}% of the positions lie outside the walkable area in {area}, the first at ({:.2}, {:.2}) m; \
                 check that both have the same origin and unit, as Voronoi figures depend on it",
                (100.0 * share).max(0.1),
                first.x,
                first.y
            ));
        }
        if playback.missing > 0.01 {
            remark(&format!(
                "warning: {:.0}% of the frames within tracks are missing, which lowers densities and times",
                100.0 * playback.missing
            ));
        }
        Ok(playback)
    }

    fn own_detectors(&self) -> Detectors {
        fn at_height<Place>(place: Place, floor: Option<f64>) -> Detector<Place> {
            let heights = floor.map(|_| Storey { floor, ..Storey::default() }.into());
            Detector { heights, ..Detector::new(place) }
        }
        let zone = |area: Bounds| Zone {
            outline: Shape::aligned_box(area.min, area.max).outline(),
            scale: self.scale,
            cutoff: None,
        };
        Detectors {
            lines: self.line.map(|line| at_height(line, self.height)).into_iter().collect(),
            areas: self.area.map(|area| at_height(zone(area), self.height)).into_iter().collect(),
        }
    }

    /// The frames that were asked for, or else those of steady flow at `--line`.
    fn window(&self, playback: &Playback, detectors: &Detectors) -> Result<Option<[i64; 2]>, String> {
        let [first, last] = playback.frames;
        match self.frames {
            Some([from, to]) if from > last || to < first => Err(format!("the file has only frames {first} to {last}")),
            Some([from, to]) => Ok(Some([from.max(first), to.min(last)])),
            None if self.line.is_none() => Ok(None),
            None => playback.steady_frames(detectors).map_err(|why| self.unreadable(why)),
        }
    }

    /// The figures of `--line` and `--area` stand at the top, and those of a scene under their names.
    fn object(&self, mut object: Value, findings: &MeasurementResults) -> Value {
        if self.scene.is_some() {
            merge(&mut object, json!(findings));
            return object;
        }
        // These keys are present even if there is no line or no area.
        for key in ["crossings", "flow", "density", "voronoi_density", "speed"] {
            object[key] = Value::Null;
        }
        merge(&mut object, json!({"travel_time": findings.travel_time, "waiting_time": findings.waiting_time}));
        merge(&mut object, json!(findings.line("")));
        merge(&mut object, json!(findings.area("")));
        object
    }
}

/// Copies the keys of `more` into `object`, if `more` is an object.
fn merge(object: &mut Value, more: Value) {
    if let Value::Object(more) = more {
        for (key, value) in more {
            object[key] = value;
        }
    }
}

fn read_walkable(files: &Files, path: &Path) -> Result<Region, Failure> {
    let source = with_report(|report| Source::open(files, path, None, report))?;
    Ok(read_wkt(&source.text).map_err(|why| format!("cannot read {}: {why}", path.display()))?)
}
