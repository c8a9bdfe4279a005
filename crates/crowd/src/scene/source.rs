//! A source says when and where agents enter during a run.

use super::generator::Floor;
use super::spawn_area::{SpawnArea, read_outline};
use super::{Generator, Profile, ProfileSelector};
use crate::agents::{AgentParams, StateId};
use crate::behavior::shapes::OptionalBoxAttrs;
use crate::behavior::{Factory, Loader};
use crate::nav::Spot;
use crate::site::Site;
use glam::DVec2;
use throng_core::geom::Bounds;
use throng_core::input::{Attr, Diagnostic, Located, Node, Report, Severity, Spec, attributes, choices};
use throng_core::sim::Stream;

choices! {
    enum Spacing {
        Steady = "steady",
        Poisson = "poisson",
    }
}

attributes! {
    struct SourceAttrs<'a> {
        rate: Option<f64> = Attr::number("rate", "1/s", "Agents per second").optional().within(1e-9, 10_000.0),
        count: Option<u32> =
            Attr::whole("count", "How many the rate brings; without it or an end, there is no last one").optional(),
        start: Located<'a, f64> = Attr::number("start", "s", "When the rate begins").or("0").at_least(0.0),
        end: Located<'a, Option<f64>> = Attr::number("end", "s", "When the rate stops").optional().at_least(0.0),
        arrivals: Spacing =
            Attr::choice("arrivals", Spacing::NAMES, "Evenly spaced in time, or at random").or("steady"),
        optional_box: OptionalBoxAttrs<'a>,
    }
}

pub(crate) const SOURCE: Factory<dyn Generator> = Factory {
    spec: Spec::typed(
        "Generator",
        "source",
        "Agents enter in a box or polygon, at a rate or in waves. They wait their turn when it is full",
        SourceAttrs::ATTRS,
    )
    .holding(&["Vertex", "Wave"]),
    read: |attrs, loader| Some(Box::new(read(attrs.into(), &mut loader.report)?)),
};

attributes! {
    struct WaveAttrs<'a> {
        at: f64 = Attr::number("at", "s", "When it begins").at_least(0.0),
        count: u32 = Attr::whole("count", "How many agents it brings"),
        over: f64 = Attr::number("over", "s", "The time that they are spread over; with 0, all are due at once")
            .or("0")
            .at_least(0.0),
        times: u32 = Attr::whole("times", "How often it comes").or("1").within(0.0, 10_000.0),
        every: Option<f64> = Attr::number("every", "s", "From each time to the next").optional().at_least(0.0),
    }
}

pub(crate) const WAVE: Spec =
    Spec::tag("Wave", "One entry in the schedule of a source, such as a train", WaveAttrs::ATTRS);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wave {
    pub start: f64,
    /// No agent is due from this second on.
    pub end: f64,
    /// The mean interval between two agents is this many seconds.
    pub gap: f64,
    pub count: Option<u64>,
    pub is_random: bool,
    /// The agents come this many at a time.
    pub party_size: u64,
}

impl Wave {
    /// Returns how many agents the wave brings, unless that is random or has no end.
    pub fn total(&self) -> Option<u64> {
        let parties = ((self.end - 1e-9 - self.start) / (self.gap * self.party_size as f64)).ceil() as u64;
        let in_time = parties.max(u64::from(self.end - 1e-9 > self.start)).saturating_mul(self.party_size);
        match self.end.is_finite() {
            true => (!self.is_random).then(|| in_time.min(self.count.unwrap_or(u64::MAX))),
            false => self.count,
        }
    }
}

/// Arrivals describe the agents that a generator brings in during the run.
#[derive(Clone)]
pub(crate) enum Arrivals {
    Waves(Vec<Wave>, Vec<DVec2>),
    /// Each listed agent has an entry time and a position. The list is in order of time.
    Listed(Vec<(f64, DVec2)>),
    /// Each train of the service with this index brings `count` agents, and all of them bring `total`.
    Train {
        train: usize,
        count: u32,
        total: u64,
    },
}

fn read(attrs: SourceAttrs, report: &mut Report) -> Option<Arrivals> {
    let is_random = attrs.arrivals == Spacing::Poisson;
    let mut waves = Vec::new();
    let start = attrs.start.value;
    let end = attrs.end.value.unwrap_or(f64::INFINITY);
    let count = attrs.count.map(u64::from);
    match attrs.rate {
        _ if end <= start => _ = report.error(attrs.end.place, "this source ends before it starts"),
        Some(rate) => waves.push(Wave { start, end, gap: 1.0 / rate, count, is_random, party_size: 1 }),
        None if attrs.node.first(WAVE.tag).is_none()
            || attrs.count.is_some()
            || attrs.start.is_written
            || attrs.end.is_written =>
        {
            let problem = report.error(attrs.place(), "this source needs the attribute rate");
            problem.hint(
                "add rate=\"…\" in agents per second, or give times and counts only in <Wave at=\"…\" count=\"…\"/>",
            );
        }
        None => {}
    }
    for node in attrs.node.all(WAVE.tag) {
        let Some(wave) = WAVE.read(node, report).map(WaveAttrs::from) else { continue };
        if (wave.times > 1) != wave.every.is_some() && wave.times > 0 {
            report.error(node.place(), "a wave that comes again needs both times and every");
        }
        let gap = wave.over / f64::from(wave.count.max(1));
        let count = Some(wave.count.into());
        let starts = (0..wave.times).map(|time| wave.at + f64::from(time) * wave.every.unwrap_or_default());
        waves.extend(starts.map(|start| Wave { start, end: f64::INFINITY, gap, count, is_random, party_size: 1 }));
    }
    waves.sort_by(|a, b| a.start.total_cmp(&b.start));
    Some(Arrivals::Waves(waves, read_outline(attrs.optional_box, report)?))
}

impl Arrivals {
    /// Returns how many agents arrive, unless that is random or has no end.
    pub fn total(&self) -> Option<u64> {
        match self {
            Self::Waves(waves, _) => waves.iter().map(Wave::total).sum(),
            Self::Listed(listed) => Some(listed.len() as u64),
            Self::Train { total, .. } => Some(*total),
        }
    }
}

impl Generator for Arrivals {
    fn count(&self) -> u64 {
        0
    }

    fn position(&self, _: u64, noise: DVec2) -> DVec2 {
        noise
    }

    fn arrivals(&self) -> Option<Arrivals> {
        Some(self.clone())
    }
}

/// An entry says how a source's agents begin.
pub(crate) struct Entry {
    pub state: StateId,
    pub layer: u8,
    pub moving: bool,
    pub floor: Option<Floor>,
    pub party_size: u32,
}

pub(crate) enum ArrivalSchedule {
    /// This holds the waves in order of their starts, the area in which agents enter, and one free place in it.
    Waves(Vec<Wave>, SpawnArea, DVec2),
    Listed(Vec<(f64, DVec2)>),
    /// A train asks for each agent when it can alight. `place` is on the platform.
    Train {
        train: usize,
        count: u32,
        total: u64,
        place: DVec2,
    },
}

pub(crate) struct Source {
    pub schedule: ArrivalSchedule,
    pub entry: Entry,
    /// The three streams draw arrival times, positions, and the keys of the agents' parameters.
    pub streams: [Stream; 3],
    choice: ProfileSelector,
    /// This empty warning points at the source's element.
    blank: Diagnostic,
}

impl Source {
    pub(super) fn new(
        arrivals: Arrivals,
        (choice, profiles): (&ProfileSelector, &[Profile]),
        mut entry: Entry,
        site: &Site,
        node: Node,
        loader: &mut Loader,
    ) -> Option<Self> {
        let streams = [(); 3].map(|()| loader.set_stream_scope(&["sources"]).stream());
        let schedule = match arrivals {
            Arrivals::Listed(listed) => {
                if let Some((_, at)) = listed.iter().find(|&&(_, at)| !site.layers.holds(at, entry.layer)) {
                    let problem = loader
                        .report
                        .error(node.place(), format!("an agent enters outside its layer, at ({}, {})", at.x, at.y));
                    problem.hint("move it inside that outline, or name another layer in its group");
                }
                ArrivalSchedule::Listed(listed)
            }
            Arrivals::Train { .. } if entry.party_size > 1 => {
                loader
                    .report
                    .error(node.place(), "those who alight from a train cannot be parties")
                    .hint("remove party_size");
                return None;
            }
            Arrivals::Train { train, count, total } => {
                let door = loader.trains[train].doors[0];
                entry.layer = loader.trains[train].layer;
                ArrivalSchedule::Train { train, count, total, place: door.at(0.5) + crate::site::outwards(door) * 0.3 }
            }
            Arrivals::Waves(mut waves, outline) => {
                waves.iter_mut().for_each(|wave| wave.party_size = entry.party_size.into());
                let spawn_area = SpawnArea::new(outline, entry.layer, site);
                let mut draws = streams[1].draws(0, u64::MAX);
                // The largest body is tested, because an agent that did not fit would hold up all the others.
                let params =
                    (0..1000).map(|key| choice.draw(profiles, key)).max_by_key(|params| params.radius.to_bits())?;
                let is_free = |&at: &DVec2| spawn_area.has_room(at, &params);
                let Some(place) = (0..10_000).map(|_| spawn_area.draw(&mut draws)).find(is_free) else {
                    let message = format!("nobody with a radius of {:.2} m fits in this source", params.radius);
                    loader.report.error(node.place(), message).hint("move it onto its layer and clear of the walls");
                    return None;
                };
                ArrivalSchedule::Waves(waves, spawn_area, place)
            }
        };
        let blank = Diagnostic::new(Severity::Warning, "").at(node.place());
        Some(Self { schedule, entry, streams, choice: choice.clone(), blank })
    }

    /// Returns the parameters of the source's agent with this number, whenever it enters and whatever id it gets.
    pub fn params(&self, profiles: &[Profile], number: u64) -> AgentParams {
        self.choice.draw(profiles, self.streams[2].draws(0, number).below(1 << 31) as u32 | 1 << 31)
    }

    /// Returns the parameters of a few sample agents of each profile that the source may bring.
    pub fn samples<'a>(&'a self, profiles: &'a [Profile]) -> impl Iterator<Item = AgentParams> + Clone + 'a {
        self.choice
            .weights
            .iter()
            .flat_map(move |&(profile, _)| (0..32).map(move |key| profiles[profile as usize].draw(key)))
    }

    /// Returns places where agents will enter.
    pub fn entrances(&self) -> impl Iterator<Item = Spot> {
        let (place, listed) = match &self.schedule {
            ArrivalSchedule::Waves(.., place) | ArrivalSchedule::Train { place, .. } => (Some(*place), &[][..]),
            ArrivalSchedule::Listed(listed) => (None, &listed[..]),
        };
        place
            .into_iter()
            .chain(listed.iter().map(|&(_, point)| point))
            .map(|point| Spot { point, layer: self.entry.layer })
    }

    pub fn outline(&self) -> Option<&[DVec2]> {
        match &self.schedule {
            ArrivalSchedule::Waves(_, spawn_area, _) => Some(&spawn_area.corners),
            ArrivalSchedule::Listed(_) | ArrivalSchedule::Train { .. } => None,
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.entrances().map(|spot| spot.point).chain(self.outline().into_iter().flatten().copied()))
    }

    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        let mut warning = self.blank.clone();
        warning.message = message.into();
        warning
    }
}
