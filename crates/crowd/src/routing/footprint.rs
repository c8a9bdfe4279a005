//! This module estimates the memory that a snapshot keeps alive, for the budget of a timeline.

use super::{MapsByWallClass, Routing};
use crate::agents::Memory;
use crate::nav::{CorridorMap, Grid};

/// Each node of a map takes about `MAP_BYTES` in the map itself, and `TABLE_BYTES` in one search or table of costs.
const MAP_BYTES: usize = 2048;
const TABLE_BYTES: usize = 96;
const LEG_BYTES: usize = 12;
const FIELD_CELL_BYTES: f64 = 8.0;

impl Routing {
    /// Estimates the bytes that the maps take.
    /// Maps that have never changed are shared by all snapshots, and do not count.
    pub fn footprint(&self) -> usize {
        let whole = |map: &CorridorMap| map.node_count() * MAP_BYTES;
        let each = |MapsByWallClass { static_maps, forecast, bypass, fields, .. }: &MapsByWallClass| {
            let table = static_maps.map.node_count() * TABLE_BYTES;
            let field = |key: &super::FieldKey| {
                (Grid::cells_over(self.area, f64::from_bits(key.cell_size_bits), static_maps.spaces.len())
                    * FIELD_CELL_BYTES) as usize
            };
            let rebuilt = 2 * whole(&static_maps.map) + static_maps.map.trees.sum(|_| table);
            table
                + forecast.congestion_costs.sum(|_| table)
                + forecast.trees.sum(|_| table)
                + bypass.map.as_deref().map_or(0, |map| whole(map))
                + if self.version > 0 { fields.sum(field) } else { 0 }
                + if self.map_version > 0 { rebuilt } else { 0 }
        };
        self.map_sets.iter().map(each).sum()
    }

    pub fn trip_footprint(&self, memory: &Memory) -> usize {
        self.trip(memory).map_or(0, |trip| trip.path.legs.len() * LEG_BYTES + trip.jams.footprint())
    }
}
