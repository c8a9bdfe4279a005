//! This module reads zones of smoke and the results of fire models, and finds when each layer becomes untenable.

use super::spawn_area::read_outline;
use crate::behavior::Loader;
use crate::behavior::shapes::OptionalBoxAttrs;
use crate::nav::Spot;
use crate::site::{Air, Patch, PlacedSlice, Site, Smoke, SmokeConditions, SpeedInSmoke, Zone};
use glam::DVec2;
use std::collections::BTreeSet;
use throng_core::geom::{Bounds, Shape, polygon};
use throng_core::input::{Attr, FileName, Located, Node, Report, Spec, attributes};
use throng_core::sim::{Hazard, Slice};

/// People notice the smoke of a fire model in squares with sides of this many metres.
const PATCH_SIDE: f64 = 2.0;
const MOST_PATCHES: usize = 200_000;
/// A slice serves a layer if it lies between these heights above it, in metres. The one nearest to `EYES` is taken.
const USABLE_HEIGHTS: [f64; 2] = [1.0, 2.6];
const EYES: f64 = 1.8;
/// Slices that are within this many metres of each other in height are one, cut up among meshes.
const SAME_HEIGHT: f64 = 0.3;
/// Tenability is judged at no more than this many times.
const MOST_JUDGEMENTS: f64 = 20_000.0;

attributes! {
    struct SmokeAttrs<'a> {
        optional_box: OptionalBoxAttrs<'a>,
        layer: Option<Located<'a, &'a str>> = Attr::text("layer", "The Layer of a zone; without it, the ground").optional(),
        extinction: Option<f64> = Attr::number("extinction", "1/m", "The extinction coefficient of a zone").optional().within(0.0, 1e3),
        co_ppm: Option<f64> = Attr::number("co_ppm", "ppm", "Its carbon monoxide").optional().within(0.0, 1e6),
        co2_percent: Option<f64> = Attr::number("co2_percent", "%", "Its carbon dioxide, by volume").optional().within(0.0, 100.0),
        o2_percent: Option<f64> = Attr::number("o2_percent", "%", "Its oxygen, by volume; without it, 20.9").optional().within(0.0, 100.0),
        start: f64 = Attr::number("start", "s", "When a zone's smoke appears, or the time at which a file's fire starts").or("0"),
        rise: Option<f64> = Attr::number("rise", "s", "How long a zone takes to reach its values").optional().at_least(0.0),
        end: Option<f64> = Attr::number("end", "s", "When a zone clears").optional().at_least(0.0),
        file_name: Option<FileName<'a>> = Attr::file("file_name", "The .smv file of a run of FDS, in place of a zone").optional(),
        x: f64 = Attr::number("x", "m", "Where the file's origin lies in the scene").or("0"),
        y: f64 = Attr::number("y", "m", "Where the file's origin lies in the scene").or("0"),
        z: f64 = Attr::number("z", "m", "Where the file's origin lies in the scene").or("0"),
        law: Option<SpeedInSmoke> =
            Attr::choice("law", SpeedInSmoke::NAMES, "How all smoke slows people; without it, by Frantzich and Nilsson").optional(),
        avoided_extinction: Option<f64> =
            Attr::number("avoided_extinction", "1/m", "People look for a way round thicker smoke; without it, 0.5").optional().at_least(1e-3),
        incapacitating_dose: Option<f64> =
            Attr::number("incapacitating_dose", "", "The fractional effective dose that stops a person; without it, 1").optional().at_least(1e-3),
        tenable_extinction: Option<f64> =
            Attr::number("tenable_extinction", "1/m", "Thicker smoke makes a floor untenable; without it, 0.3").optional().at_least(1e-3),
        tenable_dose: Option<f64> =
            Attr::number("tenable_dose", "", "So does a greater dose at any one place; without it, 0.3").optional().at_least(1e-3),
    }
}

pub(crate) const SMOKE: Spec =
    Spec::tag("Smoke", "Smoke and gases in a box or polygon, or from the slices of FDS", SmokeAttrs::ATTRS)
        .holding(&["Vertex"]);

/// Returns a setting that holds for all smoke, and reports any element that gives another value.
fn shared<'a, T: PartialEq>(
    all: &[SmokeAttrs<'a>],
    name: &str,
    get: fn(&SmokeAttrs<'a>) -> Option<T>,
    report: &mut Report,
) -> Option<T> {
    let first = all.iter().find_map(get)?;
    if let Some(other) = all.iter().find(|attrs| get(attrs).is_some_and(|value| value != first)) {
        report.error(
            other.node.place_of(name),
            format!("{name} holds for all smoke, and an earlier element gives another"),
        );
    }
    Some(first)
}

pub(crate) fn read_all(root: Node, site: &Site, duration: f64, loader: &mut Loader) -> Option<Smoke> {
    let all: Vec<SmokeAttrs> =
        root.all(SMOKE.tag).filter_map(|node| SMOKE.read(node, &mut loader.report)).map(Into::into).collect();
    let first = all.first()?;
    let report = &mut loader.report;
    let mut smoke = Smoke {
        zones: Vec::new(),
        slices: Vec::new(),
        patches: Vec::new(),
        law: shared(&all, "law", |it| it.law, report).unwrap_or(SpeedInSmoke::FrantzichNilsson),
        avoided_extinction: shared(&all, "avoided_extinction", |it| it.avoided_extinction, report).unwrap_or(0.5),
        incapacitating_dose: shared(&all, "incapacitating_dose", |it| it.incapacitating_dose, report).unwrap_or(1.0),
        untenable_at: Vec::new(),
    };
    let limits = [
        shared(&all, "tenable_extinction", |it| it.tenable_extinction, report).unwrap_or(0.3),
        shared(&all, "tenable_dose", |it| it.tenable_dose, report).unwrap_or(0.3),
    ];
    for &attrs in &all {
        match attrs.file_name {
            Some(file_name) => _ = add_file(&mut smoke, attrs, file_name, site, loader),
            None => _ = add_zone(&mut smoke, attrs, site, loader),
        }
    }
    match untenable_times(&smoke, site, limits, duration) {
        Ok(times) => smoke.untenable_at = times,
        Err(error) => _ = loader.report.error(first.place(), format!("the smoke cannot be read at {error}")),
    }
    Some(smoke)
}

fn add_zone(smoke: &mut Smoke, attrs: SmokeAttrs, site: &Site, loader: &mut Loader) -> Option<()> {
    let given = [attrs.extinction, attrs.co_ppm, attrs.co2_percent, attrs.o2_percent];
    let fault = if given.iter().all(Option::is_none) {
        "smoke needs an extinction, a gas or a file_name"
    } else if attrs.end.is_some_and(|end| end <= attrs.start) {
        "this smoke ends before it starts"
    } else if [attrs.x, attrs.y, attrs.z] != [0.0; 3] {
        "x, y and z move a file; give a zone its place as a box or by vertices"
    } else {
        ""
    };
    if !fault.is_empty() {
        loader.report.error(attrs.place(), fault);
        return None;
    }
    let outline = read_outline(attrs.optional_box, &mut loader.report)?;
    let layer = loader.optional_layer(attrs.layer).unwrap_or(0);
    let middle = |triangle: &[DVec2; 3]| triangle.iter().sum::<DVec2>() / 3.0;
    let inner: Vec<DVec2> = polygon::triangulate(&outline).as_chunks().0.iter().map(middle).collect();
    let floor = site.layers.list[usize::from(layer)].outline.as_ref();
    if floor.is_some_and(|floor| !Bounds::of(floor.iter().copied()).overlaps(Bounds::of(outline.iter().copied())))
        && !inner.iter().any(|&point| site.layers.holds(point, layer))
    {
        loader
            .report
            .error(attrs.place(), "this smoke lies outside its layer")
            .hint("name the right one with layer=\"…\"");
    }
    smoke.patches.push(Patch {
        outline: outline.clone(),
        probe: Spot { point: *inner.first()?, layer },
        is_zone: true,
    });
    // A stair's landings are layers of their own, and share the air of the storeys that they join.
    let joined = site.layers.flights_of(layer).filter_map(|flight| flight.other_layer(layer));
    let landings = joined.filter(|&other| site.layers.list[usize::from(other)].is_landing);
    smoke.zones.push(Zone {
        outline,
        layers: landings.chain([layer]).collect(),
        air: Air([0, 1, 2, 3].map(|hazard| given[hazard].unwrap_or(Air::CLEAN.0[hazard]))),
        rise: [attrs.start, attrs.start + attrs.rise.unwrap_or(0.0)],
        end: attrs.end.unwrap_or(f64::INFINITY),
    });
    Some(())
}

/// Gives each layer, for each hazard, the slices that lie nearest to eye height above it.
fn place(slices: Vec<Slice>, site: &Site) -> Vec<PlacedSlice> {
    let layers_of = |slice: &Slice| {
        let serves = |floor: f64| {
            let is_usable = |other: &&Slice| {
                other.hazard == slice.hazard
                    && (USABLE_HEIGHTS[0]..=USABLE_HEIGHTS[1]).contains(&(other.height - floor))
            };
            let miss = |other: &Slice| (other.height - floor - EYES).abs();
            let is_better = |other: &Slice| {
                let is_of_same_mesh = other.edges[0][0] == slice.edges[0][0] && other.edges[1][0] == slice.edges[1][0];
                miss(other) < miss(slice) - if is_of_same_mesh { 1e-9 } else { SAME_HEIGHT } && covers(other, slice)
            };
            is_usable(&slice) && !slices.iter().filter(is_usable).any(is_better)
        };
        (0..).zip(&site.layers.list).filter(|(_, layer)| serves(layer.height)).map(|(index, _)| index).collect()
    };
    let layers: Vec<Vec<u8>> = slices.iter().map(layers_of).collect();
    slices
        .into_iter()
        .zip(layers)
        .map(|(slice, layers)| PlacedSlice { slice, layers })
        .filter(|it| !it.layers.is_empty())
        .collect()
}

fn covers(one: &Slice, other: &Slice) -> bool {
    one.edges.iter().zip(&other.edges).all(|(own, others)| own[0] <= others[0] && own.last() >= others.last())
}

fn add_file(smoke: &mut Smoke, attrs: SmokeAttrs, file_name: FileName, site: &Site, loader: &mut Loader) -> Option<()> {
    let of_zone = [
        "layer",
        "extinction",
        "co_ppm",
        "co2_percent",
        "o2_percent",
        "rise",
        "end",
        "min_x",
        "min_y",
        "max_x",
        "max_y",
    ];
    if let Some(name) = of_zone.iter().find(|name| attrs.node.attr(name).is_some()) {
        loader
            .report
            .error(attrs.node.place_of(name), format!("{name} belongs to a zone, and this smoke comes from a file"));
        return None;
    }
    let mut slices = (loader.read_slices)(file_name, &mut loader.report)?;
    for slice in &mut slices {
        slice.height += attrs.z;
        slice.times.iter_mut().for_each(|time| *time += attrs.start);
        for (edges, offset) in slice.edges.iter_mut().zip([attrs.x, attrs.y]) {
            edges.iter_mut().for_each(|edge| *edge += offset);
        }
    }
    let lowest = slices.iter().map(|slice| slice.height).fold(f64::INFINITY, f64::min);
    let placed = place(slices, site);
    let Some(area) = placed.iter().map(PlacedSlice::bounds).reduce(Bounds::union) else {
        let message = format!("no slice lies 1 to 2.6 m above any layer; the lowest is at {lowest:.2} m");
        loader.report.error(file_name.place, message).hint("move the file's origin with z=\"…\"");
        return None;
    };
    let walls = site.bounds();
    if walls.size().is_finite() && !walls.grown(-1e-3).overlaps(area) {
        let message = format!(
            "these slices span ({:.1}, {:.1}) to ({:.1}, {:.1}), outside the scene",
            area.min.x, area.min.y, area.max.x, area.max.y
        );
        loader.report.error(file_name.place, message).hint("move the file's origin with x=\"…\" and y=\"…\"");
        return None;
    }
    let mut storeys = (0..)
        .zip(&site.layers.list)
        .filter(|(index, layer)| !layer.is_landing && !placed.iter().any(|it| it.layers.contains(index)));
    if let Some((_, layer)) = storeys.next() {
        let problem = loader.report.warning(
            file_name.place,
            format!("no slice lies at head height on {:?}, so its air counts as clean", layer.name),
        );
        problem.also(storeys.count());
    }
    warn_of_uncovered_floor(&placed, file_name, site, &mut loader.report);
    let mut squares = BTreeSet::new();
    for slice in &placed {
        let [min, max] = [slice.bounds().min, slice.bounds().max]
            .map(|corner| ((corner - area.min) / PATCH_SIDE - 0.5).ceil().as_i64vec2());
        let all = (min.y..max.y)
            .flat_map(|y| (min.x..max.x).flat_map(move |x| slice.layers.iter().map(move |&layer| (layer, x, y))));
        squares.extend(all.take(MOST_PATCHES + 1));
        if squares.len() > MOST_PATCHES {
            loader.report.error(file_name.place, "these slices cover more than the limit of 800,000 m²");
            return None;
        }
    }
    for (layer, x, y) in squares {
        let corner = area.min + DVec2::new(x as f64, y as f64) * PATCH_SIDE;
        let probe = Spot { point: corner + PATCH_SIDE / 2.0, layer };
        if site.is_open_ground(probe.point, layer) {
            smoke.patches.push(Patch {
                outline: Shape::aligned_box(corner, corner + PATCH_SIDE).outline(),
                probe,
                is_zone: false,
            });
        }
    }
    smoke.slices.extend(placed);
    Some(())
}

/// Warns of the first layer that has slices, but not over all of its floor.
fn warn_of_uncovered_floor(placed: &[PlacedSlice], file_name: FileName, site: &Site, report: &mut Report) {
    const SAMPLES: u32 = 20;
    for (index, layer) in (0..).zip(&site.layers.list) {
        let covered: Vec<Bounds> =
            placed.iter().filter(|it| it.layers.contains(&index)).map(PlacedSlice::bounds).collect();
        let area = layer.outline.as_ref().map_or(site.bounds(), |outline| Bounds::of(outline.iter().copied()));
        if covered.is_empty() || !area.size().is_finite() {
            continue;
        }
        let share =
            |sample: u32| (DVec2::new((sample % SAMPLES).into(), (sample / SAMPLES).into()) + 0.5) / f64::from(SAMPLES);
        let samples = (0..SAMPLES * SAMPLES).map(|sample| area.min + area.size() * share(sample));
        let floor: Vec<DVec2> = samples.filter(|&point| site.is_open_ground(point, index)).collect();
        let missed = floor.iter().filter(|&&point| !covered.iter().any(|bounds| bounds.contains(point))).count();
        if missed * 10 > floor.len() {
            let percent = 100 * missed / floor.len();
            let message =
                format!("the slices leave out about {percent}% of {:?}, whose air counts as clean", layer.name);
            report.warning(file_name.place, message).hint("check the file's origin and its meshes");
            return;
        }
    }
}

/// Returns for each layer the second at which any place first passes one of the limits of extinction and dose.
/// Extinction is judged in every cell of a slice, and the dose at the patches.
fn untenable_times(
    smoke: &Smoke,
    site: &Site,
    [extinction, dose]: [f64; 2],
    duration: f64,
) -> std::io::Result<Vec<Option<f64>>> {
    let ends = smoke.slices.iter().filter_map(|it| it.slice.times.last().copied());
    let changes = smoke.zones.iter().flat_map(|zone| [zone.rise[1], zone.end]).filter(|time| time.is_finite());
    let horizon = ends.chain(changes).fold(0.0, f64::max).min(duration);
    let step = (horizon / MOST_JUDGEMENTS).max(1.0);
    let mut conditions = SmokeConditions::default();
    let mut doses = vec![0.0; smoke.patches.len()];
    let mut times: Vec<Option<f64>> = vec![None; site.layers.list.len()];
    let mut closed_cells = BTreeSet::new();
    let last = (horizon / step).ceil() as u32;
    for index in 0..=last {
        let time = f64::from(index) * step;
        conditions.advance(smoke, time)?;
        for (number, placed) in smoke.slices.iter().enumerate().filter(|(_, it)| it.slice.hazard == Hazard::Extinction)
        {
            for &layer in &placed.layers {
                let own = &mut times[usize::from(layer)];
                let mut thick = conditions
                    .cells_above(number, extinction)
                    .filter(|&cell| closed_cells.insert((number, layer, cell)));
                if own.is_none() && thick.any(|cell| site.is_open_ground(placed.middle_of(cell), layer)) {
                    *own = Some(time);
                }
            }
        }
        for (patch, taken) in smoke.patches.iter().zip(&mut doses) {
            let air = conditions.air(smoke, patch.probe);
            // The air is steady after the last judgement.
            let span = if index == last { duration - time } else { step };
            let by_dose =
                Some((dose - *taken).max(0.0) / air.dose_rate()).filter(|&left| left <= span).map(|left| time + left);
            let found = if air.extinction() > extinction { Some(time) } else { by_dose };
            let own = &mut times[usize::from(patch.probe.layer)];
            *own = own.iter().copied().chain(found).reduce(f64::min);
            *taken += air.dose_rate() * step;
        }
    }
    Ok(times)
}
