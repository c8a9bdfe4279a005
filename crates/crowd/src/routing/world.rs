//! This module adds the maps to the world of the site, and keeps them in step with its walls.

use super::{NO_DIAGRAM, Routing, StaticMaps, open_spaces};
use crate::nav::WallKind;
use crate::site::{AgentRef, SiteWorld};
use glam::DVec2;
use std::borrow::Borrow;
use std::ops::{Deref, DerefMut, RangeInclusive};
use std::sync::Arc;
use throng_core::frame::AgentId;
use throng_core::geom::Bounds;
use throng_core::input::{Diagnostic, Severity};

/// This is the state of a run as far as routing knows it. It dereferences to the world of the site.
#[derive(Clone)]
pub(crate) struct RoutingWorld {
    base: SiteWorld,
    /// There are maps only if some element finds its routes from the walls.
    pub routing: Option<Routing>,
}

pub(crate) type Agent<'a> = AgentRef<'a, RoutingWorld>;

impl RoutingWorld {
    pub fn new(base: SiteWorld) -> Self {
        Self { base, routing: None }
    }

    #[inline]
    pub fn agent(&self, slot: usize) -> Agent<'_> {
        Agent { world: self, slot }
    }

    pub fn find(&self, id: AgentId) -> Option<Agent<'_>> {
        self.agents.slot(id).map(|slot| self.agent(slot))
    }

    /// Returns every visible agent whose centre is in `area`, in no fixed order and perhaps twice.
    pub fn agents_in(&self, area: Bounds) -> impl Iterator<Item = Agent<'_>> {
        self.base.agents_in(area).map(|agent| self.agent(agent.slot))
    }

    /// Works like [`Self::agents_in`] for one layer.
    pub fn agents_on(&self, layer: u8, area: Bounds) -> impl Iterator<Item = Agent<'_>> {
        self.base.agents_on(layer, area).map(|agent| self.agent(agent.slot))
    }

    /// Returns the maps, to an element that has asked for them while loading.
    #[inline]
    pub fn routing(&self) -> &Routing {
        self.routing.as_ref().expect("maps are made for every element that asks")
    }

    /// Updates the corridor maps after a change to the walls that stand still.
    fn update_maps(&mut self) {
        let Some(mut routing) = self.routing.take() else { return };
        for map_set in &mut routing.map_sets {
            let spaces = open_spaces(&self.base, &map_set.fixed, map_set.classes);
            match StaticMaps::new(&self.base, spaces, &map_set.walled_doors, &map_set.static_maps.map) {
                Some(static_maps) => {
                    map_set.static_maps = Arc::new(static_maps);
                    map_set.forecast = Arc::default();
                }
                None => {
                    let message =
                        format!("{NO_DIAGRAM} at {:.1} s, so routes still follow the old ones", self.clock.now());
                    self.warnings.push(Diagnostic::new(Severity::Warning, message));
                }
            }
        }
        routing.map_version += 1;
        self.routing = Some(routing);
        self.drop_outdated();
        self.count_crowds(None);
    }

    /// Drops whatever was made with the shut doors as walls, and the searches that avoided any.
    fn drop_outdated(&mut self) {
        let Some(routing) = &mut self.routing else { return };
        for map_set in &mut routing.map_sets {
            map_set.bypass = Default::default();
            map_set.fields = Arc::default();
            map_set.meshes = Arc::default();
            map_set.static_maps.map.trees.retain(|key| key.avoided.is_empty());
        }
        routing.version += 1;
    }

    /// Gives each of the dynamic sets the presence that `change` makes of its old one.
    pub fn switch_obstacles(&mut self, sets: &[usize], change: fn(bool) -> bool) {
        if !self.base.set_presence(sets, change) {
            return;
        }
        let map_sets = self.routing.iter().flat_map(|routing| &routing.map_sets);
        let is_only_marked = |set: &usize| {
            self.site.dynamic[*set].outlines.iter().all(|outline| outline.kind == WallKind::Door)
                && !map_sets.clone().any(|map_set| map_set.walled_doors.contains(set))
        };
        if sets.iter().all(is_only_marked) { self.drop_outdated() } else { self.update_maps() }
    }

    pub fn drop_obstacle(&mut self, area: Bounds, heights: &RangeInclusive<f64>) {
        self.base.add_box(area, heights);
        self.update_maps();
    }

    pub fn lift_obstacle(&mut self, point: DVec2, heights: &RangeInclusive<f64>) {
        if self.base.remove_box(point, heights) {
            self.update_maps();
        }
    }
}

impl Deref for RoutingWorld {
    type Target = SiteWorld;

    #[inline(always)]
    fn deref(&self) -> &SiteWorld {
        &self.base
    }
}

impl DerefMut for RoutingWorld {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut SiteWorld {
        &mut self.base
    }
}

impl Borrow<SiteWorld> for RoutingWorld {
    #[inline(always)]
    fn borrow(&self) -> &SiteWorld {
        self
    }
}
