//! Holds the tracks of an experiment or of a run in memory, and measures them.

use super::{Error, Simulation};
use crate::measure::{MeasurementResults, Playback, STATURES};
use crate::project::{ends_in, walls_beside};
use glam::{DVec2, DVec3, Vec2};
use std::path::{Path, PathBuf};
use throng_core::frame::{Detector, Detectors, STOREY, Scale, Zone};
use throng_core::geom::{Bounds, Region, Segment, Shape, WORLD_LIMIT, polygon};
use throng_core::input::{Diagnostic, Files, Report, Source, limits};
use throng_formats::{Drawing, Heights, Hints, Purpose, Selection, TrackInfo, Tracks, TracksByFrame, read_wkt};

/// The tracks of a run are refused beyond this many samples, which take about 5 GB.
const MOST_SAMPLES: usize = 100_000_000;

/// These options say what a trajectory file does not, as the flags of `throng measure` do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The file has this many frames per second.
    pub frame_rate: Option<f64>,
    /// The positions have this unit, such as `cm`, or this many metres in one unit.
    pub unit: Option<String>,
    /// The columns have this order, such as `frame,id,x,y`.
    pub columns: Option<String>,
    /// The walls are in this WKT or DXF file. The default is the file's own, or else `NAME.wkt` or `geometry.wkt` beside it.
    pub walls: Option<PathBuf>,
}

/// A sample is one person in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// This is the person's index in [`Trajectories::ids`].
    pub person: usize,
    /// This is the number of the frame.
    pub frame: i64,
    /// The position is in metres.
    pub position: DVec3,
    /// A run also knows the velocity in metres per second, the index of the state and the index of the layer.
    pub simulated: Option<(Vec2, u32, u8)>,
}

/// Trajectories are the tracks of all people in a recording or a run, in metres.
#[derive(Debug)]
pub struct Trajectories {
    pub(super) tracks: Tracks,
    pub(super) walls: Drawing,
    /// For a run, this list parallels the tracks.
    simulated: Vec<Vec<(Vec2, u32, u8)>>,
    every: u64,
    samples: usize,
    warnings: Vec<Diagnostic>,
}

impl Trajectories {
    /// Reads any trajectory file that throng can replay.
    pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        if let Some(rate) = options.frame_rate.filter(|rate| !limits::FRAME_RATES.contains(rate)) {
            return Err(Error::Option(format!("a frame rate cannot be {rate}")));
        }
        let hints = Hints {
            frames_per_second: options.frame_rate,
            metres_per_unit: options.unit.as_deref().map(Selection::unit_named).transpose().map_err(Error::Option)?,
            columns: options.columns.as_deref().map(str::parse).transpose().map_err(Error::Option)?,
        };
        let mut report = Report::default();
        let read = Self::read_with(path.as_ref(), &hints, options.walls.clone(), &mut report);
        match read.filter(|_| !report.has_failed()) {
            Some(read) => Ok(Self { warnings: report.into_diagnostics(), ..read }),
            None => Err(Error::Scene(report.into_diagnostics())),
        }
    }

    fn read_with(path: &Path, hints: &Hints, walls: Option<PathBuf>, report: &mut Report) -> Option<Self> {
        let mut tracks = Tracks::open(&Files::Disk, path, None, hints, Purpose::Measure, report)?;
        let unit = std::mem::replace(&mut tracks.info.metres_per_unit, 1.0);
        tracks.tracks.iter_mut().flatten().for_each(|(_, position)| *position *= unit);
        let walls = match walls.or_else(|| walls_beside(path).filter(|_| tracks.info.walkable.is_none())) {
            None => tracks.info.walkable.as_ref().map(Drawing::around).unwrap_or_default(),
            Some(walls) if ends_in(&walls, &["dxf"]) => {
                tracks.info.walkable = None;
                Drawing::open_in_metres(&Files::Disk, &walls, &Selection::default(), None, report)?
            }
            Some(walls) => {
                let drawing = Drawing::open(&Files::Disk, &walls, report)?;
                tracks.info.walkable = read_wkt(&Source::open(&Files::Disk, &walls, None, report)?.text).ok();
                drawing
            }
        };
        let samples = tracks.tracks.iter().map(Vec::len).sum();
        Some(Self { tracks, walls, simulated: Vec::new(), every: 1, samples, warnings: Vec::new() })
    }

    /// Starts the trajectories of a run, which take one step in `every`.
    pub fn empty(simulation: &Simulation, every: u64) -> Self {
        let every = every.max(1);
        // Open ground has no edge, and the box that stands in for one need not hold the agents that a program adds.
        let walkable =
            (!simulation.walls().is_empty()).then(|| simulation.inner.walkable(0)).filter(|it| !it.pieces.is_empty());
        Self {
            walls: walkable.as_ref().map(Drawing::around).unwrap_or_default(),
            tracks: Tracks {
                info: TrackInfo {
                    heights: Heights::Elevation,
                    frames_per_second: Some(1.0 / (simulation.time_step() * every as f64)),
                    metres_per_unit: 1.0,
                    walkable,
                    ..TrackInfo::default()
                },
                ..Tracks::default()
            },
            simulated: Vec::new(),
            every,
            samples: 0,
            warnings: Vec::new(),
        }
    }

    /// Adds the present step of a run, if it is one that these trajectories take.
    pub fn record(&mut self, simulation: &Simulation) -> Result<(), Error> {
        let number = (simulation.steps() / self.every) as i64;
        if !simulation.steps().is_multiple_of(self.every) || self.tracks.info.last_frame >= Some(number) {
            return Ok(());
        }
        let frame = simulation.inner.frame();
        self.samples += frame.agents.len();
        if self.samples > MOST_SAMPLES {
            let advice = "take only some of its steps, or save it to a file";
            return Err(Error::Option(format!("this run has more than {MOST_SAMPLES} positions; {advice}")));
        }
        let people = frame.agents.last().map_or(0, |last| last.id.0 as usize + 1).max(self.simulated.len());
        self.tracks.info.ids.extend((self.simulated.len()..people).map(|id| id.to_string()));
        self.tracks.tracks.resize(people, Vec::new());
        self.simulated.resize(people, Vec::new());
        for agent in &frame.agents {
            self.tracks.tracks[agent.id.0 as usize].push((number, agent.position));
            self.simulated[agent.id.0 as usize].push((agent.velocity.truncate(), agent.state, agent.layer));
        }
        self.tracks.info.last_frame = Some(number);
        Ok(())
    }

    /// The frames per second.
    pub fn frame_rate(&self) -> f64 {
        self.tracks.info.frames_per_second.unwrap_or(f64::NAN)
    }

    /// The id of each person, as the file spells it.
    pub fn ids(&self) -> &[String] {
        &self.tracks.info.ids
    }

    /// All samples, in order of person and then of frame.
    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        self.tracks.tracks.iter().enumerate().flat_map(move |(person, track)| {
            track.iter().enumerate().map(move |(index, &(frame, position))| Sample {
                person,
                frame,
                position,
                simulated: self.simulated.get(person).map(|own| own[index]),
            })
        })
    }

    /// The walls, each as a line through several points. A closed one repeats its first point.
    pub fn walls(&self) -> impl Iterator<Item = &[DVec2]> {
        self.walls.figures.iter().map(|figure| &figure.corners[..])
    }

    /// The pieces of the walkable area on the ground, each as an outline followed by its holes. There are none if it is not known.
    pub fn walkable(&self) -> &[Vec<Vec<DVec2>>] {
        self.tracks.info.walkable.as_ref().map_or(&[], |region| &region.pieces)
    }

    /// The warnings from reading the file.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Whether people's floors differ in height by more than a storey, so that a view from above would mix them.
    pub fn spans_floors(&self) -> bool {
        let heights = Bounds::of(self.samples().map(|sample| DVec2::splat(sample.position.z)));
        let is_elevation = match self.tracks.info.heights {
            Heights::Elevation => true,
            Heights::Unspecified => self.samples().any(|sample| !STATURES.contains(&sample.position.z)),
            Heights::Absent | Heights::Body => false,
        };
        is_elevation && heights.size().x > STOREY
    }

    pub(super) fn refuse_several_floors(&self) -> Result<(), Error> {
        match self.spans_floors() {
            true => Err(Error::Option("these people are on several floors, which would be mixed up".into())),
            false => Ok(()),
        }
    }

    /// Measures at a line, in an area, or both, as `throng measure` does.
    ///
    /// With a line, the area counts only the frames of steady flow there. Without a walkable area, Voronoi cells ignore walls and
    /// end 1 m outside the tracks.
    pub fn measure(&self, line: Option<[DVec2; 2]>, area: Option<&[DVec2]>) -> Result<MeasurementResults, Error> {
        self.refuse_several_floors()?;
        let mut points = line.iter().flatten().chain(area.unwrap_or_default());
        if !points.all(|point| point.length() <= WORLD_LIMIT) {
            return Err(Error::Option("a line or an area has a point that is not finite, or too far away".into()));
        } else if line.is_some_and(|[from, to]| from.distance(to) < 1e-3) {
            return Err(Error::Option("the line's two ends are one point".into()));
        } else if area.is_some_and(|outline| outline.len() < 3 || polygon::signed_area(outline).abs() < 1e-6) {
            return Err(Error::Option("the area has no size".into()));
        }
        self.survey(line, area).map_err(|error| Error::Option(error.to_string()))
    }

    fn survey(&self, line: Option<[DVec2; 2]>, area: Option<&[DVec2]>) -> std::io::Result<MeasurementResults> {
        let tracks = TracksByFrame::of(&self.tracks)?;
        let playback = Playback::new(&tracks, self.frame_rate(), &[])?;
        let lines = line.map(|[from, to]| Detector::new(Segment::new(from, to))).into_iter().collect();
        let mut detectors = Detectors { lines, areas: Vec::new() };
        if let Some(walkable) = &self.tracks.info.walkable {
            detectors.divide_lines(walkable);
        }
        if let Some(outline) = area {
            let mut outline = outline.to_vec();
            polygon::make_anticlockwise(&mut outline);
            let window =
                playback.steady_frames(&detectors)?.map(|frames| frames.map(|it| it as f64 * playback.time_step));
            detectors
                .areas
                .push(Detector { window, ..Detector::new(Zone { outline, scale: Scale::Walkway, cutoff: None }) });
        }
        let Bounds { min, max } =
            playback.bounds.union(Bounds::of(area.unwrap_or_default().iter().copied())).grown(1.0);
        let around = || Region { pieces: vec![vec![Shape::aligned_box(min, max).outline()]] };
        let mut survey = playback.survey(&detectors, |_| self.tracks.info.walkable.clone().unwrap_or_else(around));
        playback.play_through(&mut survey)?;
        Ok(survey.findings())
    }
}
