//! Collects the floors, walls, doors and spaces that lie at one storey's height, and turns them into a level.

use super::areas::{self, Ring};
use super::{Doorway, Level, Room};
use crate::Figure;
use glam::DVec2;
use std::collections::BTreeSet;
use throng_core::geom::{Region, Segment, polygon};

/// A door's lining and stop take this many metres of its overall width.
const FRAME: f64 = 0.1;
/// The floor reaches this many metres beyond an exit, so that people can step through it.
const PORCH: f64 = 1.0;
/// Nobody passes a gap of this many metres.
const CRACK: f64 = 0.15;
/// A room with fewer square metres of floor than this holds nobody.
const SMALLEST_ROOM: f64 = 0.6;

pub(super) struct Door {
    pub name: String,
    /// The line runs along the middle of the wall, over the door's overall width.
    pub line: Segment,
    pub depth: f64,
}

#[derive(Default)]
pub(super) struct Storey {
    pub name: String,
    pub height: f64,
    pub slabs: Vec<Region>,
    /// The walls have their openings cut out, and the whole walls do not.
    pub walls: Vec<Region>,
    pub whole_walls: Vec<Region>,
    pub railings: Vec<Region>,
    pub doors: Vec<Door>,
    /// Each space has its name and its long name.
    pub spaces: Vec<([String; 2], Region)>,
    /// These are the footprints of the flights that begin or end here.
    pub flights: Vec<Ring>,
}

fn region_of(rings: impl Iterator<Item = Ring>) -> Region {
    areas::covered(rings.map(|ring| vec![ring]).collect())
}

impl Storey {
    fn thresholds(&self) -> Region {
        region_of(self.doors.iter().map(|door| door.line.strip((door.depth + 0.1) / 2.0, 0.0)))
    }

    pub fn floor(&self) -> Region {
        areas::union(self.slabs.iter().chain([&self.thresholds()]))
    }

    /// Returns, for each door, whether its left side is the outer one, or `None` if it is not in an outer wall.
    pub fn outer_sides(&self) -> Vec<Option<bool>> {
        let thresholds = self.thresholds();
        let built =
            areas::union(self.whole_walls.iter().chain(self.spaces.iter().map(|it| &it.1)).chain([&thresholds]));
        let is_outdoors = |point: DVec2| !built.pieces.iter().any(|piece| polygon::contains(&piece[0], point));
        let side = |door: &Door| {
            let reach = door.line.vector().normalize().perp() * (door.depth / 2.0 + 0.3);
            let [left, right] = [reach, -reach].map(|reach| is_outdoors(door.line.at(0.5) + reach));
            (left != right).then_some(left)
        };
        self.doors.iter().map(side).collect()
    }

    /// Returns the parts of the ground from which a door or a flight can be reached.
    fn reached(&self, ground: &Region, walls: &[Region], doors: &[Doorway]) -> Region {
        // Walls are thickened, so that a crack between two of them is not taken for a way out.
        let edges = walls.iter().flat_map(Region::rings).flat_map(|ring| polygon::edges(ring));
        let skins = region_of(edges.map(|edge| edge.strip(CRACK / 2.0, CRACK / 2.0)));
        let free = areas::minus(ground, &areas::union(walls.iter().chain([&skins])));
        let ways_out =
            doors.iter().map(|door| door.line.at(0.5)).chain(self.flights.iter().map(|it| areas::centroid(it)));
        let open: BTreeSet<usize> = ways_out.filter_map(|point| free.piece_at(point)).collect();
        Region { pieces: open.into_iter().map(|index| free.pieces[index].clone()).collect() }
    }

    /// Returns the level, and the names of the rooms that have no floor. Outer doors are exits if `has_exits` is set.
    pub fn level(&self, has_exits: bool) -> (Level, Vec<String>) {
        let mut floor = self.floor();
        let mut walls = self.walls.clone();
        let flights = region_of(self.flights.iter().cloned());
        walls.extend(self.railings.iter().map(|railing| areas::minus(railing, &flights)));
        let mut doors = Vec::new();
        for (door, side) in self.doors.iter().zip(self.outer_sides()) {
            let jamb = FRAME / 2.0 / door.line.length();
            let line = Segment::new(door.line.at(jamb), door.line.at(1.0 - jamb));
            let jambs =
                [Segment::new(door.line.at(-jamb), line.start), Segment::new(line.end, door.line.at(1.0 + jamb))];
            walls.push(region_of(jambs.into_iter().map(|jamb| jamb.strip(door.depth / 2.0, 0.0))));
            if let Some(is_left) = side.filter(|_| has_exits) {
                let outwards = line.vector().normalize().perp() * if is_left { PORCH } else { -PORCH };
                let porch = Segment::new(line.at(0.5), line.at(0.5) + outwards).strip(line.length() / 2.0, 0.0);
                floor = areas::union([&floor, &region_of([porch].into_iter())]);
            }
            doors.push(Doorway { name: door.name.clone(), line, is_outside_left: side.filter(|_| has_exits) });
        }
        let reached = self.reached(&areas::union([&floor, &flights]), &walls, &doors);
        let mut rooms = Vec::new();
        let mut floorless = Vec::new();
        for ([name, long_name], space) in &self.spaces {
            let pieces = areas::minus(&areas::common(space, &floor), &flights).pieces;
            let large = pieces.iter().filter(|it| areas::size(it) > SMALLEST_ROOM);
            let Some(piece) = large.max_by(|a, b| areas::size(a).total_cmp(&areas::size(b))) else {
                floorless.push(name.clone());
                continue;
            };
            let is_sealed =
                areas::common(space, &reached).pieces.iter().all(|it| areas::size(it) < SMALLEST_ROOM / 4.0);
            rooms.push(Room {
                name: name.clone(),
                long_name: long_name.clone(),
                is_sealed,
                outline: areas::keyhole(piece),
            });
        }
        let usable = if self.spaces.is_empty() {
            areas::minus(&floor, &areas::union(&walls))
        } else {
            areas::union(self.spaces.iter().map(|it| &it.1))
        };
        let mut pieces = floor.pieces;
        pieces.sort_by(|a, b| areas::size(b).total_cmp(&areas::size(a)));
        let level = Level {
            name: self.name.clone(),
            height: self.height,
            is_landing: false,
            floor_area: usable.pieces.iter().map(|piece| areas::size(piece)).sum(),
            space_count: self.spaces.len(),
            floors: pieces.iter().map(|piece| areas::keyhole(piece)).collect(),
            walls: walls.iter().flat_map(|wall| &wall.pieces).flat_map(|piece| figures(piece)).collect(),
            doors,
            rooms,
        };
        (level, floorless)
    }
}

/// Returns a wall as a solid, or as the lines of its faces if it runs all round a room.
fn figures(piece: &[Ring]) -> impl Iterator<Item = Figure> {
    piece.iter().map(|ring| Figure {
        corners: ring.iter().chain(ring.first()).copied().collect(),
        is_solid: piece.len() == 1,
        layer: String::new(),
    })
}
