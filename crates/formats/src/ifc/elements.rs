//! Sorts the products of an IFC model into storeys, and notes those that cannot be used.

use super::areas::{self, Ring};
use super::bodies::{Bodies, Body};
use super::stairs::{self, HIGHEST_RISER, Part, Tread};
use super::step::{Entity, Model};
use super::storey::{Door, Storey};
use super::{Building, Flight, Level};
use std::collections::{BTreeMap, BTreeSet};
use throng_core::geom::{Bounds, Region, Segment, polygon};

const WALLS: &[&str] =
    &["WALL", "WALLSTANDARDCASE", "WALLELEMENTEDCASE", "COLUMN", "COLUMNSTANDARDCASE", "CURTAINWALL", "CHIMNEY"];
const SLABS: &[&str] = &["SLAB", "SLABSTANDARDCASE", "SLABELEMENTEDCASE"];
const DOORS: &[&str] = &["DOOR", "DOORSTANDARDCASE"];
const WINDOWS: &[&str] = &["WINDOW", "WINDOWSTANDARDCASE"];
/// People might walk on these or round them, so each one that is left out is named.
const UNREAD: &[&str] = &["RAMP", "RAMPFLIGHT", "TRANSPORTELEMENT", "BUILDINGELEMENTPROXY"];
const FURNITURE: &[&str] = &["FURNISHINGELEMENT", "FURNITURE", "SYSTEMFURNITUREELEMENT"];

/// A note names at most this many places of products that are alike.
const MOST_PLACES: usize = 8;
/// Walls are cut at these heights above a floor, in metres. An opening must clear both, and the headroom.
const CUTS: [f64; 2] = [0.4, 1.0];
const HEADROOM: f64 = 1.6;
/// A floor reaches this many metres beyond the end of a flight, which bridges a gap of one tread.
const PAD: f64 = 0.35;

pub(super) struct Reader<'a> {
    model: &'a Model<'a>,
    bodies: &'a Bodies,
    notes: &'a mut Vec<String>,
    /// The places of products are listed under their kind and name, and what is said of them.
    remarks: BTreeMap<[String; 2], Vec<String>>,
    storeys: Vec<Storey>,
    landings: Vec<Level>,
    flights: Vec<Flight>,
    /// These map an element to its parts and to its openings, and an opening to the door or window in it.
    parts: BTreeMap<u64, Vec<Entity<'a>>>,
    openings: BTreeMap<u64, Vec<Entity<'a>>>,
    fillings: BTreeMap<u64, Vec<Entity<'a>>>,
    /// These elements are parts of stairs, roofs or walls, and are not read on their own.
    owned: BTreeSet<u64>,
    /// Each door that fills an opening has the part of the wall that the opening takes out.
    reveals: BTreeMap<u64, Region>,
}

fn name_of(product: &Entity) -> String {
    Some(product.text(2)).filter(|name| !name.is_empty()).unwrap_or_else(|| format!("#{}", product.id))
}

/// Returns `name`, with a number if it has been taken.
fn unique(name: String, taken: &mut BTreeMap<String, usize>) -> String {
    let count = taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
    if *count == 1 { name } else { unique(format!("{name} ({count})"), taken) }
}

impl<'a> Reader<'a> {
    pub fn new(model: &'a Model<'a>, bodies: &'a Bodies, notes: &'a mut Vec<String>) -> Self {
        let related = |kind: &str| {
            let mut map = BTreeMap::<u64, Vec<Entity>>::new();
            for relation in model.all(&[kind]) {
                let Some(whole) = relation.at(4) else { continue };
                map.entry(whole.id).or_default().extend(relation.list(5).into_iter().chain(relation.at(5)));
            }
            map
        };
        let parts = related("RELAGGREGATES");
        let owners = model.all(&[WALLS, &["STAIR", "ROOF", "RAMP"]].concat());
        Self {
            owned: owners.iter().filter_map(|owner| parts.get(&owner.id)).flatten().map(|part| part.id).collect(),
            openings: related("RELVOIDSELEMENT"),
            fillings: related("RELFILLSELEMENT"),
            parts,
            model,
            bodies,
            notes,
            remarks: BTreeMap::new(),
            storeys: Vec::new(),
            landings: Vec::new(),
            flights: Vec::new(),
            reveals: BTreeMap::new(),
        }
    }

    pub fn building(mut self) -> Building {
        self.read_storeys();
        self.products(SLABS).iter().filter(|slab| slab.word(8) != "ROOF").for_each(|slab| self.read_slab(slab));
        self.products(&["SPACE"]).iter().for_each(|space| self.read_space(space));
        self.drop_bare_storeys();
        self.products(WALLS).iter().for_each(|wall| self.read_wall(wall));
        self.products(&[WINDOWS, &["RAILING"]].concat()).iter().for_each(|barrier| self.read_barrier(barrier));
        let mut names = BTreeMap::new();
        self.model.all(DOORS).iter().for_each(|door| self.read_door(door, &mut names));
        let stair_count =
            self.products(&["STAIR", "STAIRFLIGHT"]).iter().filter(|stair| self.read_stair(stair)).count();
        self.note_unread();
        for ([subject, what], places) in &self.remarks {
            let more = if places.len() > MOST_PLACES {
                format!(" and {} more places", places.len() - MOST_PLACES)
            } else {
                String::new()
            };
            self.notes
                .push(format!("{subject} at {}{more} {what}", places[..places.len().min(MOST_PLACES)].join(", ")));
        }

        let entrances =
            (0..self.storeys.len()).filter(|&at| self.storeys[at].outer_sides().iter().any(Option::is_some));
        let nearest_zero =
            |a: &usize, b: &usize| self.storeys[*a].height.abs().total_cmp(&self.storeys[*b].height.abs());
        let ground = entrances.min_by(nearest_zero).or((0..self.storeys.len()).min_by(nearest_zero)).unwrap_or(0);
        let mut levels = Vec::new();
        for (index, storey) in self.storeys.iter().enumerate() {
            let (level, floorless) = storey.level(index <= ground);
            let name = &storey.name;
            self.notes.extend(
                floorless.iter().map(|room| format!("the room {room:?} of {name:?} has no floor, and is left empty")),
            );
            for (door, _) in storey.doors.iter().zip(storey.outer_sides()).filter(|it| it.1.is_some() && index > ground)
            {
                self.notes.push(format!(
                    "the outer door {:?} is above the entrance storey, and is not taken for an exit",
                    door.name
                ));
            }
            for room in level.rooms.iter().filter(|room| room.is_sealed) {
                self.notes.push(format!("the room {:?} of {name:?} has no door, opening or stair", room.name));
            }
            levels.push(level);
        }
        levels.append(&mut self.landings);
        Building { levels, flights: self.flights, stair_count, ground }
    }

    fn products(&self, kinds: &[&str]) -> Vec<Entity<'a>> {
        self.model.all(kinds).into_iter().filter(|product| !self.owned.contains(&product.id)).collect()
    }

    fn note(&mut self, product: &Entity, what: &str) {
        let place = match self
            .bodies
            .read(product)
            .map(|body| (Bounds::of(body.plan().rings().flatten().copied()), body.heights()))
        {
            Ok((plan, [low, _])) if plan.min.is_finite() => Some(plan.centre().extend(low)),
            _ => self.bodies.placing(product).map(|placing| placing.translation),
        };
        let place = place.map(|at| format!("({:.1}, {:.1}, {:.1})", at.x, at.y, at.z));
        let subject = format!("IFC{} {:?}", product.kind(), name_of(product));
        self.remarks
            .entry([subject, what.to_owned()])
            .or_default()
            .push(place.unwrap_or_else(|| "no known place".into()));
    }

    fn body(&mut self, product: &Entity) -> Option<Body> {
        self.bodies.read(product).map_err(|why| self.note(product, &format!("is left out: {why}"))).ok()
    }

    /// Returns the bodies of a product's parts that are `wanted`, or else its own.
    fn bodies_of(&mut self, product: &Entity, wanted: impl Fn(&str) -> bool) -> Vec<Body> {
        let mut parts = self.parts.get(&product.id).cloned().unwrap_or_default();
        parts.retain(|part| wanted(part.kind()));
        if parts.is_empty() || self.bodies.read(product).is_ok() {
            return self.body(product).into_iter().collect();
        }
        parts.iter().filter_map(|part| self.body(part)).collect()
    }

    /// Returns the storey whose floor is nearest to a height, if it is within `reach` metres.
    fn storey_at(&self, height: f64, reach: f64) -> Option<usize> {
        let distance = |index: &usize| (self.storeys[*index].height - height).abs();
        (0..self.storeys.len())
            .filter(|index| distance(index) <= reach)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn read_storeys(&mut self) {
        let mut names = BTreeMap::new();
        for entity in self.model.all(&["BUILDINGSTOREY"]) {
            let placed = entity.at(5).and_then(|_| self.bodies.placing(&entity)).map(|it| it.translation.z);
            let Some(height) = placed.or(entity.number(9).map(|it| it * self.bodies.metres)) else {
                self.note(&entity, "is left out: it has no height");
                continue;
            };
            match self.storey_at(height, 0.05) {
                Some(other) => {
                    self.note(&entity, &format!("is merged into {:?}, which is as high", self.storeys[other].name))
                }
                None => self.storeys.push(Storey {
                    name: unique(name_of(&entity), &mut names),
                    height,
                    ..Storey::default()
                }),
            }
        }
        self.storeys.sort_by(|a, b| a.height.total_cmp(&b.height));
    }

    fn read_slab(&mut self, slab: &Entity) {
        let Some(body) = self.body(slab) else { return };
        let mut by_storey = BTreeMap::<usize, Vec<Vec<Ring>>>::new();
        for (height, face) in body.tops() {
            self.storey_at(height, HIGHEST_RISER)
                .into_iter()
                .for_each(|at| by_storey.entry(at).or_default().push(face.clone()));
        }
        if by_storey.is_empty() {
            return self.note(slab, "is left out: it is level with no storey");
        }
        let mut holes = Vec::new();
        for opening in self.openings.get(&slab.id).cloned().unwrap_or_default() {
            // An opening that does not reach the underside is only a recess.
            holes.extend(
                self.body(&opening).filter(|it| it.heights()[0] < body.heights()[0] + 0.05).map(|it| it.plan()),
            );
        }
        for (storey, faces) in by_storey {
            self.storeys[storey].slabs.push(areas::minus(&areas::covered(faces), &areas::union(&holes)));
        }
    }

    fn read_space(&mut self, space: &Entity) {
        let Some(body) = self.body(space) else { return };
        match self.storey_at(body.heights()[0], 1.0) {
            Some(storey) => self.storeys[storey].spaces.push(([name_of(space), space.text(7)], body.plan())),
            None => self.note(space, "is left out: it is level with no storey"),
        }
    }

    fn drop_bare_storeys(&mut self) {
        for storey in self.storeys.iter_mut().filter(|storey| storey.slabs.iter().all(|slab| slab.pieces.is_empty())) {
            storey.slabs =
                storey.spaces.iter().map(|space| space.1.clone()).filter(|it| !it.pieces.is_empty()).collect();
            let outcome = if storey.slabs.is_empty() { "it is left out" } else { "its spaces serve as its floor" };
            self.notes.push(format!("the storey {:?} has no slab, so {outcome}", storey.name));
        }
        self.storeys.retain(|storey| !storey.slabs.is_empty());
    }

    fn read_wall(&mut self, wall: &Entity) {
        let bodies = self.bodies_of(wall, |kind| !DOORS.contains(&kind));
        let openings = self.openings.get(&wall.id).cloned().unwrap_or_default();
        let openings: Vec<(u64, Body)> = openings.iter().filter_map(|it| Some((it.id, self.body(it)?))).collect();
        for storey in &mut self.storeys {
            let cuts = CUTS.map(|cut| storey.height + cut);
            let reaches = |body: &&Body| body.heights()[0] < cuts[1] && body.heights()[1] > cuts[0];
            let sections: Vec<Region> =
                bodies.iter().filter(reaches).flat_map(|body| cuts.map(|cut| body.section(cut))).collect();
            let whole = areas::union(&sections);
            let mut rest = whole.clone();
            for (id, opening) in &openings {
                let [low, high] = opening.heights();
                let filling = self.fillings.get(id).and_then(|it| it.first());
                if low < cuts[0]
                    && high > storey.height + HEADROOM
                    && filling.is_none_or(|it| DOORS.contains(&it.kind()))
                {
                    let plan = opening.plan();
                    self.reveals.extend(filling.map(|door| (door.id, areas::common(&plan, &whole))));
                    rest = areas::minus(&rest, &plan);
                }
            }
            if !whole.pieces.is_empty() {
                storey.walls.push(rest);
                storey.whole_walls.push(whole);
            }
        }
    }

    /// Reads a railing, or a window that reaches down to the floor. Neither is solid, so its whole plan counts.
    fn read_barrier(&mut self, barrier: &Entity) {
        let Some(body) = self.body(barrier) else { return };
        let [low, high] = body.heights();
        // A railing that rises with a stair is replaced by the flight's own.
        let Some(storey) =
            self.storey_at(low, CUTS[0]).filter(|_| barrier.kind() != "RAILING" || high - low < HEADROOM)
        else {
            return;
        };
        let plan = body.plan();
        self.storeys[storey].whole_walls.push(plan.clone());
        self.storeys[storey].railings.push(plan);
    }

    fn read_door(&mut self, door: &Entity, names: &mut BTreeMap<String, usize>) {
        let reveal = self.reveals.get(&door.id).and_then(areas::axis_of);
        let body = if reveal.is_some() { self.bodies.read(door).ok() } else { self.body(door) };
        let foot = body.as_ref().map(|it| it.heights()[0]).or(self.bodies.placing(door).map(|it| it.translation.z));
        let Some((line, depth)) = reveal.or_else(|| areas::axis_of(&body.as_ref()?.section(foot? + CUTS[1] / 2.0)))
        else {
            return body.into_iter().for_each(|_| self.note(door, "is left out: its width is unclear"));
        };
        let width = door.number(9).map_or(line.length(), |width| line.length().min(width * self.bodies.metres));
        let Some(storey) = foot.and_then(|foot| self.storey_at(foot, CUTS[0])).filter(|_| width > 0.3) else {
            return self.note(door, "is left out: it is level with no storey, or too small to pass");
        };
        let half = line.vector().normalize() * width / 2.0;
        let storey = &mut self.storeys[storey];
        let name = unique(format!("{} {}", storey.name, name_of(door)), names);
        storey.doors.push(Door {
            name,
            line: Segment::new(line.at(0.5) - half, line.at(0.5) + half),
            depth: depth.max(0.05),
        });
    }

    /// Reads a stair, and returns whether it could be used.
    fn read_stair(&mut self, stair: &Entity) -> bool {
        let bodies = self.bodies_of(stair, |kind| kind == "STAIRFLIGHT" || SLABS.contains(&kind));
        let treads = stairs::treads(bodies.iter().flat_map(Body::tops).collect());
        let ends = match &treads[..] {
            [first, .., last] => self
                .storey_at(first.height - 0.17, HIGHEST_RISER)
                .zip(self.storey_at(last.height + 0.08, HIGHEST_RISER)),
            _ => None,
        };
        let Some((lower, upper)) = ends.filter(|(lower, upper)| lower < upper) else {
            if !bodies.is_empty() {
                self.note(stair, "is left out: it has no treads that join two storeys");
            }
            return false;
        };
        let name = name_of(stair);
        if let Some(parts) = stairs::parts(&treads) {
            self.add_parts(&name, parts, [lower, upper]);
        } else if let Some((run, width)) = self.substitute(&treads, [lower, upper]) {
            self.note(
                stair,
                &format!(
                    "has no plain flights, and is replaced by a straight one, {width:.2} m wide and {:.2} m long",
                    run.length()
                ),
            );
            self.add_flight(Flight { name, run, levels: [lower, upper], width });
        } else {
            self.note(
                stair,
                "is left out: it has no plain flights, and no straight one fits in its place; add <Stairs> for it",
            );
            return false;
        }
        true
    }

    fn add_parts(&mut self, name: &str, parts: Vec<Part>, [lower, upper]: [usize; 2]) {
        let mut level = lower;
        let mut climbing = None;
        let mut number = 0;
        let last = parts.len() - 1;
        for (index, part) in parts.into_iter().enumerate() {
            let next = match part {
                Part::Flight(run, width) => {
                    climbing = Some((run, width));
                    (index == last).then_some(upper)
                }
                Part::Landing(height, outline) => {
                    let own = if index == 0 {
                        lower
                    } else if index == last {
                        upper
                    } else {
                        self.landing_at(height)
                    };
                    self.add_floor(own, outline);
                    Some(own)
                }
            };
            if let Some(next) = next
                && let Some((run, width)) = climbing.take()
            {
                number += 1;
                self.add_flight(Flight { name: format!("{name}, flight {number}"), run, levels: [level, next], width });
                level = next;
            }
        }
    }

    /// Returns the level of the storey or the landings at a height.
    fn landing_at(&mut self, height: f64) -> usize {
        self.storey_at(height, 0.1).unwrap_or_else(|| {
            let known = self.landings.iter().position(|landing| (landing.height - height).abs() < 0.02);
            let name = format!("landing at {height:.2} m");
            self.landings.extend(known.is_none().then(|| Level { name, height, is_landing: true, ..Level::default() }));
            self.storeys.len() + known.unwrap_or(self.landings.len() - 1)
        })
    }

    fn add_floor(&mut self, level: usize, outline: Ring) {
        match level.checked_sub(self.storeys.len()) {
            Some(landing) => self.landings[landing].floors.push(outline),
            None => self.storeys[level].slabs.push(areas::covered(vec![vec![outline]])),
        }
    }

    fn add_flight(&mut self, flight: Flight) {
        for (level, run) in flight.levels.into_iter().zip([flight.run.reversed(), flight.run]) {
            let way = run.vector().normalize();
            self.add_floor(
                level,
                Segment::new(run.end - way * 0.02, run.end + way * PAD).strip(flight.width / 2.0, 0.0),
            );
            if let Some(storey) = self.storeys.get_mut(level) {
                storey.flights.push(run.strip((flight.width + 0.1) / 2.0, PAD));
            }
        }
        self.flights.push(flight);
    }

    /// Finds a straight flight that stands clear of walls and other flights, and has a floor at both ends.
    fn substitute(&self, treads: &[Tread], levels: [usize; 2]) -> Option<(Segment, f64)> {
        let storeys = levels.map(|level| &self.storeys[level]);
        let floors = storeys.map(Storey::floor);
        let walls = storeys.map(|storey| areas::union(&storey.walls));
        let fits = |&(run, width): &(Segment, f64)| {
            let way = run.vector().normalize() * 0.6;
            let halves = [Segment::new(run.at(0.5), run.start - way), Segment::new(run.at(0.5), run.end + way)];
            let footprint = run.strip(width / 2.0, 0.0);
            (0..2).all(|end| {
                let ground = areas::covered(vec![vec![halves[end].strip((width - 0.1) / 2.0, 0.0)]]);
                let clashes = |other: &Ring| {
                    footprint.iter().chain([&run.at(0.5)]).any(|&at| polygon::contains(other, at))
                        || other.iter().any(|&at| polygon::contains(&footprint, at))
                };
                areas::holds(&floors[end], halves[end].at(0.9))
                    && areas::common(&ground, &walls[end]).pieces.is_empty()
                    && !storeys[end].flights.iter().any(clashes)
            })
        };
        stairs::substitutes(treads).into_iter().filter(|it| it.1 > 0.4).find(fits)
    }

    fn note_unread(&mut self) {
        for product in self.products(UNREAD) {
            let is_overhead = |[low, high]: [f64; 2]| {
                self.storeys.iter().all(|it| low > it.height + HEADROOM || high < it.height + 0.1)
            };
            if product.kind() != "BUILDINGELEMENTPROXY"
                || self.bodies.read(&product).is_ok_and(|body| !is_overhead(body.heights()))
            {
                self.note(&product, "is left out: this kind of element is not read");
            }
        }
        let count = self.model.all(FURNITURE).len();
        if count > 0 {
            self.notes.push(format!("furniture is no obstacle, so its {count} pieces are left out"));
        }
    }
}
