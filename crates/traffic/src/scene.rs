//! Plays a reconstruction as a simulation. All cars are planned before the first frame.

use super::drawing::RoadGeometry;
use super::road::USUAL_TOP_SPEED;
use super::{Plan, Planner, Ramp, Road, TICK};
use glam::{DVec2, Vec2};
use std::sync::Arc;
use throng_core::draw::Inspection;
use throng_core::frame::{AgentFrame, AgentId, Figure, Figures, Flight, Frame, StateInfo, Statistic};
use throng_core::input::{Attr, Diagnostic, FileName, Node, Report, Severity, Source, Spec, attributes};
use throng_core::sim::{
    AgentCounts, Capabilities, Clock, Drawable, Ending, FigureSource, Fingerprint, Focus, Inspectable, Preparable,
    Scenery, Simulation, SimulationInfo, SimulationKind, Timetable, TimetableSource,
};
use throng_formats::Vehicles;

attributes! {
    struct TrafficAttrs<'a> {
        file_name: FileName<'a> = Attr::file("file_name", "The records, as for throng traffic"),
        lanes: u32 = Attr::whole("lanes", "How many").within(1.0, Road::MOST_LANES as f64),
        length: f64 =
            Attr::number("length", "m", "From the first sensor to the last").within(Road::LENGTHS[0], Road::LENGTHS[1]),
        lane_width: f64 = Attr::number("lane_width", "m", "Of each lane")
            .or("3.7")
            .within(Road::LANE_WIDTHS[0], Road::LANE_WIDTHS[1]),
        max_speed: Option<f64> = Attr::number(
            "max_speed",
            "m/s",
            "Leaves out any faster vehicle. Without it, each may go as fast as its records need",
        )
        .optional()
        .within(Road::MAX_SPEEDS[0], Road::MAX_SPEEDS[1]),
        bend: f64 =
            Attr::number("bend", "°", "How far the road turns left over its length. It changes only the picture")
                .or("0")
                .within(-180.0, 180.0),
    }
}

const TRAFFIC: Spec = Spec::tag(
    "Traffic",
    "A road whose traffic is reconstructed from sensor records. It stands in place of a scene, and needs no behaviour",
    TrafficAttrs::ATTRS,
)
.holding(&["OnRamp", "OffRamp", "Parameter"]);

attributes! {
    struct RampAttrs<'a> {
        from: f64 = Attr::number("from", "m", "Where along the road it begins").at_least(0.0),
        to: f64 = Attr::number("to", "m", "Where it ends").at_least(0.0),
    }
}

const ON_RAMP: Spec =
    Spec::tag("OnRamp", "A further lane on the right, from which vehicles join the road", RampAttrs::ATTRS);
const OFF_RAMP: Spec =
    Spec::tag("OffRamp", "A further lane on the right, by which vehicles leave the road", RampAttrs::ATTRS);
pub const TAGS: [&Spec; 3] = [&TRAFFIC, &ON_RAMP, &OFF_RAMP];

/// A car counts as speeding up or braking beyond this many metres per second squared.
const NOTICEABLE: f64 = 0.5;

/// A vehicle is in one of these states, which trajectory files number from 0.
pub const STATES: [&str; 5] = ["Cruising", "Speeding up", throng_core::sim::BRAKING, "Changing lane", "Left"];
/// Records that begin within this many seconds after 0 keep their own clock.
const OWN_CLOCK: f64 = 60.0;

#[derive(Clone)]
pub struct Traffic {
    info: Arc<SimulationInfo>,
    pub(crate) geometry: RoadGeometry,
    /// The run starts at this tick of the records' clock.
    pub(crate) origin: i64,
    planner: Option<Planner>,
    /// The plans are indexed by id, which is in order of entry.
    pub(crate) plans: Arc<Vec<Arc<Plan>>>,
    /// The longest plan takes this many ticks.
    longest: i64,
    timetable: Timetable,
    failed: usize,
    records: String,
    pub(crate) tick: i64,
    steps: u64,
    warnings: Vec<Diagnostic>,
}

/// A car is a vehicle that is on the road at the current tick.
pub(crate) struct Car<'a> {
    id: u32,
    plan: &'a Plan,
    /// The index of the plan's current sample equals the ticks since the car entered.
    index: usize,
}

/// Reads a `<Traffic>` element and its records. Without a `duration`, the run lasts until the last car has left.
pub fn load(root: Node, duration: Option<f64>, time_step: Option<f64>, report: &mut Report) -> Option<Traffic> {
    let attrs = TrafficAttrs::from(TRAFFIC.read(root, report)?);
    let TrafficAttrs { length, lane_width, max_speed, .. } = attrs;
    let mut ramps = Vec::new();
    for (spec, is_on_ramp) in [(ON_RAMP, true), (OFF_RAMP, false)] {
        let read = root.all(spec.tag).filter_map(|node| spec.read(node, report)).map(RampAttrs::from);
        ramps.extend(read.map(|RampAttrs { from, to, .. }| Ramp { from, to, is_on_ramp }));
    }
    let road = Road { lanes: attrs.lanes as u8, ramps: ramps.into(), length, lane_width, max_speed };
    road.check_ramps().map_err(|why| _ = report.error(root.place(), why)).ok()?;
    let place = attrs.file_name.place;
    if time_step.is_some_and(|step| step != TICK) {
        report.error(root.place(), format!("traffic has a time step of {TICK} s, which cannot be changed"));
    }
    let path = attrs.file_name.path();
    let bytes = Source::bytes(&root.document.source.files, &path, Some(place), report)?;
    let records = path.display().to_string();
    let refuse = |report: &mut Report, why: String| _ = report.error(place, format!("{records}: {why}"));
    let mut reader = Vehicles::open(bytes.as_slice(), &path).map_err(|why| refuse(report, why)).ok()?;
    let mut planner = Planner::new(road.clone(), 0.0);
    let mut failed = 0;
    while let Some(row) = reader.read().map_err(|why| refuse(report, why)).ok()? {
        if let Err(unplaced) = row.and_then(|vehicle| planner.add(vehicle)) {
            failed += 1;
            report.warning(None, format!("{records}, {unplaced}"));
        }
    }
    report.extend(reader.take_warnings());
    planner.close();
    let Some(first) = planner.pending().next().map(|vehicle| vehicle.ends[0].time) else {
        report.error(place, format!("{records} has no vehicle that could be on this road"));
        return None;
    };
    let start = if (0.0..OWN_CLOCK).contains(&first) { 0.0 } else { first.floor() };
    let end = planner.pending().map(|vehicle| vehicle.ends[1].time).fold(first, f64::max).ceil() + 2.0;
    let geometry = RoadGeometry { road, curvature: attrs.bend.to_radians() / length };
    let info = SimulationInfo {
        model: "traffic",
        time_step: TICK,
        duration: duration.unwrap_or(end - start),
        states: STATES.iter().map(|&name| StateInfo { name: name.into(), is_final: name == "Left" }).collect(),
        bounds: geometry.bounds(),
        coloured_by_speed: true,
        has_turnover: true,
        simulation_kind: SimulationKind::Road,
        ..SimulationInfo::default()
    };
    let origin = (start / TICK).round() as i64;
    Some(Traffic {
        info: Arc::new(info),
        geometry,
        origin,
        planner: Some(planner),
        plans: Default::default(),
        longest: 0,
        timetable: Default::default(),
        failed,
        records,
        tick: origin,
        steps: 0,
        warnings: Default::default(),
    })
}

impl Plan {
    /// Returns the car's state as an index into [`STATES`], at `index` ticks after its entry.
    pub(crate) fn state(&self, index: usize) -> u32 {
        let [now, next] = self.pair(index);
        if (next.d - now.d).abs() > 1e-9 {
            3
        } else {
            let acceleration = (next.speed - now.speed) / TICK;
            u32::from(acceleration > NOTICEABLE) + 2 * u32::from(acceleration < -NOTICEABLE)
        }
    }

    /// Returns the samples at `index` and at the next tick, or the last two samples at the exit.
    pub(crate) fn pair(&self, index: usize) -> [super::planner::Sample; 2] {
        [0, 1].map(|next| self.samples[index.min(self.samples.len() - 2) + next])
    }
}

impl Traffic {
    fn entered(&self) -> usize {
        self.plans.partition_point(|plan| plan.first_tick <= self.tick)
    }

    /// Returns the cars that are on the road, in order of id.
    pub(crate) fn present(&self) -> impl Iterator<Item = Car<'_>> {
        let first = self.plans.partition_point(|plan| plan.first_tick < self.tick - self.longest);
        let entered =
            (first as u32..).zip(&self.plans[first..self.entered()]).filter(|(_, plan)| plan.last_tick() >= self.tick);
        entered.map(|(id, plan)| Car { id, plan, index: (self.tick - plan.first_tick) as usize })
    }

    fn agent_frame(&self, Car { id, plan, index }: Car) -> AgentFrame {
        let sample = plan.samples[index];
        let [a, b] = plan.pair(index);
        let heading = self.geometry.curvature * sample.s - libm::atan2(b.d - a.d, b.s - a.s);
        let facing = throng_core::geom::unit_at(heading);
        let half = throng_core::geom::unit_at(heading / 2.0).as_vec2();
        AgentFrame {
            id: AgentId(id),
            position: self.geometry.at(sample.s, sample.d),
            velocity: (facing * sample.speed).extend(0.0).as_vec3(),
            preferred: Vec2::X * self.geometry.road.max_speed.unwrap_or(USUAL_TOP_SPEED) as f32,
            facing: facing.as_vec2(),
            semi_axes: (DVec2::new(plan.vehicle.length, plan.vehicle.width) / 2.0).as_vec2(),
            class: plan.vehicle.ends[0].lane as u32,
            state: plan.state(index),
            flight: Some(Flight { figure: Figure::Car, orientation: [0.0, 0.0, half.y, half.x], altitude: 0.0 }),
            ..AgentFrame::default()
        }
    }
}

impl Simulation for Traffic {
    fn info(&self) -> &Arc<SimulationInfo> {
        &self.info
    }

    fn step(&mut self) {
        while self.prepare().is_some() {}
        self.steps += 1;
        self.tick += 1;
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn ending(&self) -> Option<Ending> {
        let is_clear = self.planner.is_none() && self.entered() == self.plans.len() && self.present().next().is_none();
        is_clear
            .then_some(Ending::AllFinal)
            .or((self.steps >= Clock::steps_in(self.info.duration, TICK)).then_some(Ending::Duration))
    }

    fn write_frame(&self, frame: &mut Frame) {
        frame.step = self.steps;
        frame.time = self.time();
        frame.agents.clear();
        frame.agents.extend(self.present().map(|car| self.agent_frame(car)));
    }

    fn snapshot(&self) -> Box<dyn Simulation> {
        Box::new(self.clone())
    }

    fn footprint(&self) -> usize {
        size_of::<Self>()
    }

    fn state_hash(&self) -> u64 {
        let samples = self.plans[..self.entered()].iter().flat_map(|plan| &plan.samples);
        Fingerprint::default().with(self.steps).with_floats(samples.flat_map(|it| [it.s, it.d, it.speed])).0
    }

    fn agent_counts(&self) -> AgentCounts {
        let agents = self.entered();
        let unplanned = self.planner.as_ref().map_or(0, |planner| planner.pending().len());
        let left = agents - self.present().count();
        AgentCounts {
            agents,
            finished: left,
            removed: left,
            to_come: Some(self.plans.len() - agents + unplanned),
            ..AgentCounts::default()
        }
    }

    fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }
}

impl Drawable for Traffic {
    fn scenery(&self) -> Scenery {
        self.geometry.scenery()
    }
}

impl Inspectable for Traffic {
    fn inspect(&self, focus: Focus) -> Option<Inspection> {
        self.present().find(|car| car.id == focus.id.0).map(|car| self.explain(focus.id, car.plan, car.index))
    }

    fn populations(&self) -> Vec<usize> {
        let mut counts = vec![0, 0, 0, 0, self.agent_counts().removed];
        for car in self.present() {
            counts[car.plan.state(car.index) as usize] += 1;
        }
        counts
    }
}

impl Capabilities for Traffic {
    fn as_preparable(&mut self) -> Option<&mut dyn Preparable> {
        Some(self)
    }

    fn as_figure_source(&self) -> Option<&dyn FigureSource> {
        Some(self)
    }

    fn as_timetable_source(&self) -> Option<&dyn TimetableSource> {
        Some(self)
    }
}

impl Preparable for Traffic {
    fn prepare(&mut self) -> Option<f64> {
        let planner = self.planner.as_mut()?;
        match planner.plan_next() {
            Some(Ok(plan)) => {
                self.longest = self.longest.max(plan.last_tick() - plan.first_tick);
                Arc::make_mut(&mut self.plans).push(plan);
            }
            Some(Err(unplaced)) => {
                self.failed += 1;
                self.warnings.push(Diagnostic::new(Severity::Warning, format!("{}, {unplaced}", self.records)));
            }
            None => {
                self.planner = None;
                self.timetable = self.build_timetable();
                return None;
            }
        }
        Some(self.plans.len() as f64 / (self.plans.len() + planner.pending().len()).max(1) as f64)
    }
}

impl FigureSource for Traffic {
    fn figures(&self) -> Figures {
        let lane_changes: usize = self.plans.iter().map(|plan| plan.lane_changes).sum();
        let values = vec![
            Statistic { key: "placed", value: self.plans.len() as f64, help: "Vehicles that have a path" },
            Statistic {
                key: "failed",
                value: self.failed as f64,
                help: "Vehicles that have none. The warnings say why",
            },
            Statistic { key: "lane_changes", value: lane_changes as f64, help: "Of all paths" },
        ];
        Figures { title: "Traffic", values }
    }
}

impl TimetableSource for Traffic {
    fn timetable(&self) -> Timetable {
        Arc::clone(&self.timetable)
    }
}
