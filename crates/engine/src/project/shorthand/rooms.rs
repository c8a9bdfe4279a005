//! Reads named rooms, builds their walls and floors, and finds those from which no exit can be reached.

use super::element::{Element, OutlineAttrs, vertices};
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use std::collections::BTreeSet;
use throng_core::geom::{Region, polygon};
use throng_core::input::{Attr, Document, Node, NodeId, Report, Spec, attributes};
use throng_core::sim::{PassageKind, Simulation};

attributes! {
    struct RoomAttrs<'a> {
        name: &'a str = Attr::text("name", "What People call it. Several rooms may share a name"),
        purpose: Option<&'a str> = Attr::text("use", "A second name, such as Office").optional(),
        layer: &'a str = Attr::text("layer", "The Layer that it is on").or("ground"),
        outline: OutlineAttrs<'a>,
        walls: bool = Attr::flag("walls", "Whether it has thin walls all round, and adds its floor to its layer").or("0"),
    }
}

pub(super) const ROOM: Spec =
    Spec::tag("Room", "A named box or polygon to put people in", RoomAttrs::ATTRS).holding(&["Vertex"]);

pub(super) struct Room<'a> {
    pub name: &'a str,
    pub purpose: &'a str,
    pub layer: &'a str,
    pub outline: Vec<DVec2>,
    pub has_walls: bool,
    node: Node<'a>,
}

pub(super) fn read_all<'a>(scene: Node<'a>, report: &mut Report) -> Vec<Room<'a>> {
    let room = |node| {
        let RoomAttrs { name, purpose, layer, outline, walls, .. } = ROOM.read(node, report)?.into();
        Some(Room {
            name,
            purpose: purpose.unwrap_or_default(),
            layer,
            outline: outline.corners(report)?,
            has_walls: walls,
            node,
        })
    };
    scene.all(ROOM.tag).filter_map(room).collect()
}

/// Adds the walls and floors of the rooms that have them. The first room of a storey without an outline gives it one.
pub(super) fn build(document: &mut Document, root: NodeId) {
    // Any fault of a room is reported when its people are placed.
    let rooms = read_all(document.node(root), &mut Report::default()).into_iter().filter(|room| room.has_walls);
    for (origin, layer, outline) in rooms.map(|it| (it.node.id, it.layer.to_owned(), it.outline)).collect::<Vec<_>>() {
        let ring = [&outline[..], &outline[..1]].concat();
        Element::walls(&layer, [Element::thin_wall(&ring)]).append(document, root, origin);
        let is_bare =
            |node: &Node| node.first("Vertex").is_none() && layer != "ground" && node.flag("ground") != Some(true);
        let own = document.node(root).all("Layer").find(|node| node.attr("name") == Some(&layer));
        match own.filter(is_bare).map(|node| node.id) {
            Some(id) => {
                outline.iter().for_each(|&at| Element::new("Vertex").point("p_", at).append(document, id, origin))
            }
            None => Element::new("Floor").with("layer", &layer).outline(&outline).append(document, root, origin),
        }
    }
}

/// Returns how many square metres of an outline lie on the floors of a layer.
pub(super) fn floor_area(scene: Node, layer: &str, outline: &[DVec2]) -> f64 {
    let is_ground = |node: &Node| layer == "ground" && node.flag("ground") == Some(true);
    let own = scene.all("Layer").find(|node| node.attr("name") == Some(layer) || is_ground(node));
    let Some(own) = own.filter(|own| own.first("Vertex").is_some()) else { return polygon::signed_area(outline).abs() };
    let is_on_it = |floor: &Node| [Some(layer), own.attr("name")].contains(&floor.attr("layer").or(Some("ground")));
    let anticlockwise = |mut ring: Vec<DVec2>| {
        polygon::make_anticlockwise(&mut ring);
        ring.iter().map(DVec2::to_array).collect::<Vec<_>>()
    };
    // The loader reports any fault of these outlines.
    let rings =
        scene.all("Floor").filter(is_on_it).chain([own]).filter_map(|node| vertices(node, &mut Report::default()));
    let floors: Vec<_> = rings.filter(|ring| ring.len() > 2).map(anticlockwise).collect();
    let common = anticlockwise(outline.to_vec()).overlay(&floors, OverlayRule::Intersect, FillRule::NonZero);
    common
        .iter()
        .flatten()
        .map(|ring| polygon::signed_area(&ring.iter().copied().map(DVec2::from).collect::<Vec<_>>()))
        .sum::<f64>()
        .abs()
}

/// Warns of each room that walls and missing stairs cut off from every exit, even with all doors open.
pub fn warn_of_rooms_without_exit(scene: Node, simulation: &dyn Simulation, report: &mut Report) {
    let rooms = read_all(scene, &mut Report::default());
    let Some(egress) = rooms.first().and_then(|_| simulation.egress()) else { return };
    let layers = &simulation.info().layers;
    let floors: Vec<Region> = (0..layers.len()).map(|layer| simulation.walkable(layer as u8)).collect();
    let piece = |layer: usize, point: DVec2| Some((layer, floors[layer].piece_at(point)?));
    let mut reached = BTreeSet::new();
    let mut links = Vec::new();
    for passage in &egress.passages {
        match passage.entrances[..] {
            [(layer, line)] if passage.kind == PassageKind::Exit => reached.extend(piece(layer.into(), line.at(0.5))),
            [(from, foot), (to, head)] => {
                let ends = [foot, head].map(|end| end.at(0.5));
                links.extend(
                    piece(from.into(), ends[0].lerp(ends[1], 0.05)).zip(piece(to.into(), ends[1].lerp(ends[0], 0.05))),
                );
            }
            _ => {}
        }
    }
    let mut spread = |reached: &mut BTreeSet<_>| {
        while let Some(index) = links.iter().position(|(a, b)| reached.contains(a) || reached.contains(b)) {
            reached.extend(<[_; 2]>::from(links.swap_remove(index)));
        }
    };
    spread(&mut reached);
    let on_foot = reached.clone();
    // A lift is taken to lead out.
    for lift in scene.all("Lift") {
        let end = |end: &str| Some(DVec2::new(lift.number(&format!("{end}_x"))?, lift.number(&format!("{end}_y"))?));
        let serves =
            |name: &str| lift.attr("layers").is_none_or(|list| super::names(list).any(|served| served == name));
        let door = end("from").zip(end("to")).map(|(from, to)| from.midpoint(to));
        reached
            .extend((0..layers.len()).filter(|&layer| serves(&layers[layer])).filter_map(|layer| piece(layer, door?)));
    }
    spread(&mut reached);
    for room in &rooms {
        let layer = layers.iter().position(|name| name == room.layer).unwrap_or(0);
        let triangles = polygon::triangulate(&room.outline);
        let inside = triangles.chunks(3).filter_map(|corners| piece(layer, corners.iter().sum::<DVec2>() / 3.0));
        let is_among = |pieces: &BTreeSet<_>| inside.clone().any(|piece| pieces.contains(&piece));
        let fault = match (is_among(&reached), is_among(&on_foot)) {
            (false, _) => "has no way out",
            (true, false) if scene.first("Stairs").is_some() => "has no way out but by a lift",
            _ => continue,
        };
        let corner = room.outline[0];
        let message =
            format!("the room {:?} of {:?}, at ({:.1}, {:.1}), {fault}", room.name, room.layer, corner.x, corner.y);
        report.warning(room.node.place(), message).hint("look for a missing door or stair");
    }
}
