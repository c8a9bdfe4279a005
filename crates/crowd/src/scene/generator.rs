//! A generator says where agents start.

use super::source::Arrivals;
use crate::behavior::{Factory, Loader};
use crate::nav::PolygonId;
use crate::site::TrackedMesh;
use glam::DVec2;
use std::ops::Range;
use throng_core::geom::unit_at;
use throng_core::input::{Attr, Distribution, FileName, Located, Node, Spec, attributes, choices};

/// A floor is the range of a mesh's polygons on which agents may start.
pub(crate) type Floor = (TrackedMesh, Range<PolygonId>);

/// Returns the floor's highest polygon at a point.
pub(crate) fn polygon_at((tracked, polygons): &Floor, point: DVec2) -> Option<PolygonId> {
    tracked
        .mesh
        .best_at(point, |polygon| polygons.contains(&polygon).then(|| -tracked.mesh.polygon(polygon).height(point)))
}

pub(crate) trait Generator {
    fn count(&self) -> u64;

    /// Returns the start position of one agent. `noise` is that agent's random displacement.
    fn position(&self, index: u64, noise: DVec2) -> DVec2;

    /// Returns the floor of a mesh that the generator's agents must stand on.
    fn floor(&self) -> Option<Floor> {
        None
    }

    /// If there is an outline, agents start at free positions inside it, and [`Self::position`] is not used.
    fn fills(&self) -> Option<&[DVec2]> {
        None
    }

    /// Arrivals enter during the run, and [`Self::count`] leaves them out.
    fn arrivals(&self) -> Option<Arrivals> {
        None
    }
}

attributes! {
    struct AgentAttrs<'a> {
        p_x: f64 = Attr::number("p_x", "m", "Its x"),
        p_y: f64 = Attr::number("p_y", "m", "Its y"),
        enters_at: Option<f64> =
            Attr::number("enters_at", "s", "With this, it enters then, or as soon after as its place is free")
                .optional()
                .at_least(0.0),
    }
}

pub(crate) const AGENT: Spec = Spec::tag("Agent", "One agent's start", AgentAttrs::ATTRS);

pub(super) fn has_entry_time(agent: Node) -> bool {
    agent.attr("enters_at").is_some_and(|time| !time.is_empty())
}

choices! {
    enum Alignment {
        Left = "left",
        Center = "center",
        Right = "right",
    }

    enum RowDirection {
        X = "x",
        Y = "y",
    }
}

attributes! {
    pub(crate) struct DisplaceAttrs<'a> {
        displace: Option<Distribution> =
            Attr::distribution("displace_", "m", "How far each agent is moved, in a random direction").optional(),
    }

    struct PlacementAttrs<'a> {
        anchor_x: f64 = Attr::number("anchor_x", "m", "Where the pattern starts"),
        anchor_y: f64 = Attr::number("anchor_y", "m", "Where the pattern starts"),
        rotation: f64 = Attr::number("rotation", "°", "Turns the pattern anticlockwise about the anchor").or("0"),
        displace: DisplaceAttrs<'a>,
    }

    struct NavMeshExplicitAttrs<'a> {
        file_name: FileName<'a> = Attr::file("file_name", "The navigation mesh"),
        group_name: Located<'a, Option<&'a str>> =
            Attr::text("group_name", "The group of polygons to stand on; without it, the highest floor").optional(),
        displace: DisplaceAttrs<'a>,
    }

    struct RectGridAttrs<'a> {
        placement: PlacementAttrs<'a>,
        offset_x: f64 = Attr::number("offset_x", "m", "From one column to the next"),
        offset_y: f64 = Attr::number("offset_y", "m", "From one row to the next"),
        count_x: u32 = Attr::whole("count_x", "Agents in a row"),
        count_y: u32 = Attr::whole("count_y", "Number of rows"),
    }

    struct HexLatticeAttrs<'a> {
        placement: PlacementAttrs<'a>,
        alignment: Alignment =
            Attr::choice("alignment", Alignment::NAMES, "Which part of the front row is on the anchor").or("center"),
        row_direction: RowDirection =
            Attr::choice("row_direction", RowDirection::NAMES, "The axis along which agents are nearest").or("x"),
        density: f64 = Attr::number("density", "1/m²", "Agents per square metre").at_least(1e-9),
        width: f64 = Attr::number("width", "m", "Width of the front").at_least(0.0),
        population: u32 = Attr::whole("population", "The least number of agents"),
    }
}

pub(crate) const GENERATORS: &[Factory<dyn Generator>] = &[
    Factory {
        spec: Spec::typed("Generator", "explicit", "Agents listed one by one", &[DisplaceAttrs::GROUP])
            .holding(&["Agent"]),
        read: |attrs, loader| Some(Box::new(Explicit::read(attrs.node, loader))),
    },
    Factory {
        spec: Spec::typed(
            "Generator",
            "nav_mesh_explicit",
            "Agents listed one by one, on a chosen floor of a mesh",
            NavMeshExplicitAttrs::ATTRS,
        )
        .holding(&["Agent"]),
        read: |attrs, loader| {
            let attrs = NavMeshExplicitAttrs::from(attrs);
            Some(Box::new(Explicit { floor: Some(read_floor(attrs, loader)?), ..Explicit::read(attrs.node, loader) }))
        },
    },
    Factory {
        spec: Spec::typed(
            "Generator",
            "rect_grid",
            "Rows and columns, with the first agent on the anchor",
            RectGridAttrs::ATTRS,
        ),
        read: |attrs, _| {
            let attrs = RectGridAttrs::from(attrs);
            let counts = [attrs.count_x.into(), attrs.count_y.into()];
            Some(Box::new(Grid {
                placement: Placement::read(attrs.placement),
                spacing: DVec2::new(attrs.offset_x, attrs.offset_y),
                counts,
            }))
        },
    },
    Factory {
        spec: Spec::typed(
            "Generator",
            "hex_lattice",
            "A honeycomb that starts at the anchor and grows along y. Whole rows are filled, so it exceeds the population",
            HexLatticeAttrs::ATTRS,
        ),
        read: |attrs, _| Some(Box::new(HexLattice::read(attrs.into()))),
    },
    super::fill::FILL,
    super::source::SOURCE,
    super::trains::ALIGHTING,
];

struct Explicit {
    positions: Vec<DVec2>,
    late: Vec<(f64, DVec2)>,
    floor: Option<Floor>,
}

impl Explicit {
    fn read(node: Node, loader: &mut Loader) -> Self {
        let mut positions = Vec::new();
        let mut late = Vec::new();
        for agent in node.all("Agent").filter_map(|node| AGENT.read(node, &mut loader.report).map(AgentAttrs::from)) {
            match agent.enters_at {
                Some(time) => late.push((time, DVec2::new(agent.p_x, agent.p_y))),
                None => positions.push(DVec2::new(agent.p_x, agent.p_y)),
            }
        }
        late.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { positions, late, floor: None }
    }
}

fn read_floor(attrs: NavMeshExplicitAttrs, loader: &mut Loader) -> Option<Floor> {
    let tracked = loader.mesh(attrs.file_name)?;
    let name = attrs.group_name.value.unwrap_or_default();
    let polygons = match tracked.mesh.groups.iter().find(|(group, _)| group == name) {
        Some((_, polygons)) => polygons.clone(),
        None if name.is_empty() => 0..PolygonId::MAX,
        None => {
            let known = tracked.mesh.groups.iter().map(|(group, _)| group.as_str());
            loader
                .report
                .error(attrs.group_name.place, format!("the mesh has no group {name:?}"))
                .choose_from(name, known);
            return None;
        }
    };
    Some((tracked, polygons))
}

impl Generator for Explicit {
    fn count(&self) -> u64 {
        self.positions.len() as u64
    }

    fn position(&self, index: u64, noise: DVec2) -> DVec2 {
        self.positions[index as usize] + noise
    }

    fn floor(&self) -> Option<Floor> {
        self.floor.clone()
    }

    fn arrivals(&self) -> Option<Arrivals> {
        (!self.late.is_empty()).then(|| Arrivals::Listed(self.late.clone()))
    }
}

struct Placement {
    anchor: DVec2,
    axis: DVec2,
}

impl Placement {
    fn read(attrs: PlacementAttrs) -> Self {
        Self { anchor: DVec2::new(attrs.anchor_x, attrs.anchor_y), axis: unit_at(attrs.rotation.to_radians()) }
    }

    fn place(&self, local: DVec2) -> DVec2 {
        self.anchor + self.axis.rotate(local)
    }
}

struct Grid {
    placement: Placement,
    spacing: DVec2,
    counts: [u64; 2],
}

impl Generator for Grid {
    fn count(&self) -> u64 {
        self.counts[0] * self.counts[1]
    }

    fn position(&self, index: u64, noise: DVec2) -> DVec2 {
        let cell = DVec2::new((index % self.counts[0]) as f64, (index / self.counts[0]) as f64);
        self.placement.place(cell * self.spacing + noise)
    }
}

struct HexLattice {
    placement: Placement,
    rows_along_x: bool,
    /// The x component separates neighbours in a row, and the y component separates rows.
    spacing: DVec2,
    /// A full row holds this many agents.
    row_length: u64,
    count: u64,
    shift: f64,
}

impl HexLattice {
    fn read(attrs: HexLatticeAttrs) -> Self {
        let root_three = 3f64.sqrt();
        let spacing = DVec2::new(2.0, root_three) / (2.0 * root_three * attrs.density).sqrt();
        let rows_along_x = attrs.row_direction == RowDirection::X;
        let population = u64::from(attrs.population);
        let pitch = if rows_along_x { spacing.x } else { spacing.y };
        let across = ((attrs.width / pitch) as u64).max(1);
        let (row_length, count) = if rows_along_x {
            let pair_of_rows = 2 * across - 1;
            let full = pair_of_rows * (population / pair_of_rows + 1);
            (across, if full - (across - 1) > population { full - (across - 1) } else { full })
        } else {
            (population / across + 1, across * (population / across + 1))
        };
        let share = match attrs.alignment {
            Alignment::Left => 0.0,
            Alignment::Center => 0.5,
            Alignment::Right => 1.0,
        };
        Self {
            placement: Placement::read(attrs.placement),
            rows_along_x,
            spacing,
            row_length,
            count,
            shift: share * (across - 1) as f64 * pitch,
        }
    }
}

impl Generator for HexLattice {
    fn count(&self) -> u64 {
        self.count
    }

    fn position(&self, index: u64, noise: DVec2) -> DVec2 {
        let length = self.row_length;
        let (row, place) = match (self.rows_along_x, index / (2 * length - 1), index % (2 * length - 1)) {
            (true, pair, place) if place < length => (2 * pair, place),
            (true, pair, place) => (2 * pair + 1, place - length),
            (false, ..) => (index / length, index % length),
        };
        let local = DVec2::new(place as f64 + 0.5 * (row % 2) as f64, row as f64) * self.spacing;
        let local = if self.rows_along_x { local } else { DVec2::new(local.y, local.x) };
        self.placement.place(local + noise - DVec2::X * self.shift)
    }
}
