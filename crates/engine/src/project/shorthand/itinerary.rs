//! Writes the goals, states and transitions that take people to their visits, and then out.

use super::element::{Element, OutlineAttrs};
use glam::DVec2;
use std::collections::{BTreeMap, BTreeSet};
use throng_core::geom::{Bounds, Segment, polygon};
use throng_core::input::{Attr, Distribution, Document, Located, Node, NodeId, Report, Spec, attributes, number};

/// An exit's goal reaches this many metres to each side of it.
const EXIT_DEPTH: f64 = 0.45;
/// People look for a quicker exit once in this many seconds.
const REPLAN_PERIOD: f64 = 10.0;
/// A place holds this many persons for each square metre, unless it gives its capacity.
const PLACE_DENSITY: f64 = 1.5;

attributes! {
    struct VisitAttrs<'a> {
        to: Located<'a, &'a str> = Attr::text("to", "Places or counters to take the best of, or to share as in bar: 2, shop: 1"),
        share: f64 = Attr::number("share", "", "The share of the people who make this visit").or("1").within(0.0, 1.0),
    }

    struct PlaceAttrs<'a> {
        name: &'a str = Attr::text("name", "What People and Visit call it. Several places may share a name"),
        outline: OutlineAttrs<'a>,
        wait: Option<Distribution> = Attr::distribution("wait_", "s", "How long each stays").optional().at_least(0.0),
        capacity: Option<u32> =
            Attr::whole("capacity", "How many may be inside; without it, 1.5 a square metre if they stay, or else any number").optional().at_least(1.0),
        _layer: () = Attr::text("layer", "The Layer that it is on").or("ground"),
    }

    struct CounterAttrs<'a> {
        name: &'a str = Attr::text("name", "What Visit calls it. People join the shortest queue of those that share a name"),
        from_x: f64 = Attr::number("from_x", "m", "Where people are served"),
        from_y: f64 = Attr::number("from_y", "m", "Where people are served"),
        to_x: f64 = Attr::number("to_x", "m", "The back of the queue"),
        to_y: f64 = Attr::number("to_y", "m", "The back of the queue"),
        _service: () = Attr::distribution("service_", "s", "How long each is served").at_least(0.0),
        _layer: () = Attr::text("layer", "The Layer that it is on").or("ground"),
    }
}

pub(super) const VISIT: Spec = Spec::tag("Visit", "One stop of the People that hold it", VisitAttrs::ATTRS);
pub(super) const PLACE: Spec =
    Spec::tag("Place", "A box that people pass through, wait in, or end in", PlaceAttrs::ATTRS);
pub(super) const COUNTER: Spec = Spec::tag("Counter", "A service with a straight queue", CounterAttrs::ATTRS);

/// Reads a list of `known` names, of which either all or none have a share after a colon.
pub(super) fn shares<'a>(
    list: Located<&'a str>,
    kind: &str,
    known: &[&str],
    report: &mut Report,
) -> Option<Vec<(&'a str, Option<f64>)>> {
    let entry = |text: &'a str| {
        let share = |(name, share): (&'a str, &str)| match number::leading(
            share.trim().trim_end_matches('%').trim(),
            list.place.source,
        ) {
            Ok((share, "")) if (0.0..1e9).contains(&share) => Some((name.trim(), Some(share))),
            _ => None,
        };
        text.rsplit_once(':').filter(|_| !known.contains(&text)).and_then(share).unwrap_or((text, None))
    };
    let entries: Vec<_> = if known.contains(&list.value) {
        vec![(list.value, None)]
    } else {
        list.value.split(',').map(str::trim).map(entry).collect()
    };
    if let Some((unknown, _)) = entries.iter().find(|(name, _)| !known.contains(name)) {
        let problem = report.error(list.place, format!("no {kind} is named {unknown:?}"));
        if unknown.parse::<u32>().is_ok() {
            problem.hint("commas part the entries, so write a share with a decimal point");
        } else {
            problem.choose_from(unknown, known.iter().copied());
        }
        return None;
    }
    if entries.iter().any(|it| it.1.is_some() != entries[0].1.is_some()) || entries.iter().all(|it| it.1 == Some(0.0)) {
        report.error(list.place, "either every name has a share or none has, and not all shares are 0");
        return None;
    }
    Some(entries)
}

/// Gives a name to each exit that has none, since results list them by name.
pub(super) fn name_exits(document: &mut Document, root: NodeId) {
    let exits =
        document.node(root).all("Exit").zip(1..).filter(|(exit, _)| exit.attr("name").is_none_or(str::is_empty));
    for (exit, number) in exits.map(|(exit, number)| (exit.id, number)).collect::<Vec<(_, u32)>>() {
        document.set(exit, "name", &format!("exit {number}"));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Exit,
    Place,
    Counter,
}

struct Destination<'a> {
    name: &'a str,
    kind: Kind,
    goal: Element,
}

fn exit(node: Node) -> Option<Destination> {
    let point =
        |prefix: &str| Some(DVec2::new(node.number(&format!("{prefix}_x"))?, node.number(&format!("{prefix}_y"))?));
    let line = Segment::new(point("from").unwrap_or_default(), point("to").unwrap_or(DVec2::X));
    let axis = line.vector().normalize_or(DVec2::X);
    let goal = Element::typed("Goal", "OBB")
        .point("", line.start - axis.perp() * EXIT_DEPTH)
        .number("angle", axis.to_angle().to_degrees());
    let goal =
        goal.number("width", line.length().max(0.01)).number("height", 2.0 * EXIT_DEPTH).passing(node, &["layer"]);
    Some(Destination { name: node.attr("name")?, kind: Kind::Exit, goal })
}

fn place<'a>(node: Node<'a>, report: &mut Report) -> Option<Destination<'a>> {
    let PlaceAttrs { name, outline, wait, capacity, .. } = PLACE.read(node, report)?.into();
    let corners = outline.corners(report)?;
    let fitting = (polygon::signed_area(&corners).abs() * PLACE_DENSITY).max(1.0) as u32;
    let goal = match capacity.or(wait.map(|_| fitting)) {
        Some(capacity) => Element::typed("Goal", "waiting_area").with("capacity", capacity),
        None => Element::typed("Goal", "AABB"),
    };
    let Bounds { min, max } = Bounds::of(corners);
    Some(Destination {
        name,
        kind: Kind::Place,
        goal: goal.point("min_", min).point("max_", max).passing(node, &["layer", "wait_"]),
    })
}

fn counter<'a>(node: Node<'a>, report: &mut Report) -> Option<Destination<'a>> {
    let CounterAttrs { name, from_x, from_y, to_x, to_y, .. } = COUNTER.read(node, report)?.into();
    let points = [DVec2::new(from_x, from_y), DVec2::new(to_x, to_y)].map(|at| Element::new("Point").point("", at));
    Some(Destination {
        name,
        kind: Kind::Counter,
        goal: Element::typed("Goal", "queue").passing(node, &["layer", "service_"]).holding(points),
    })
}

pub(super) struct Machine<'a> {
    destinations: Vec<Destination<'a>>,
    /// Each list of destinations has its goal set, whose ids begin after those of the scene's own machine.
    sets: BTreeMap<Vec<&'a str>, usize>,
    first_set: usize,
    /// Each state is listed under what it does and what follows it, so that people of one itinerary share their states.
    states: BTreeMap<String, String>,
    taken_names: BTreeSet<String>,
    needs_removal: bool,
    origin: NodeId,
    elements: Vec<(NodeId, Element)>,
}

impl<'a> Machine<'a> {
    pub fn new(scene: Node<'a>, own: Option<Node>, report: &mut Report) -> Self {
        let mut destinations: Vec<Destination> = scene.all("Exit").filter_map(exit).collect();
        let has_exits = !destinations.is_empty();
        destinations.extend(scene.all(PLACE.tag).filter_map(|node| place(node, report)));
        destinations.extend(scene.all(COUNTER.tag).filter_map(|node| counter(node, report)));
        let own = |tag| own.into_iter().flat_map(move |machine| machine.all(tag));
        Self {
            destinations,
            sets: BTreeMap::new(),
            first_set: own("GoalSet").filter_map(|set| set.number("id")).map(|id| id as usize + 1).max().unwrap_or(0),
            states: BTreeMap::new(),
            taken_names: own("State").filter_map(|state| state.attr("name")).map(str::to_owned).collect(),
            needs_removal: has_exits && !own("State").any(|state| state.flag("remove") == Some(true)),
            origin: scene.id,
            elements: Vec::new(),
        }
    }

    /// Returns the new elements of the machine, each with the element of the scene that it comes from.
    pub fn finish(mut self) -> Vec<(NodeId, Element)> {
        if self.needs_removal {
            self.out();
        } else if self.taken_names.is_empty() {
            self.staying();
        }
        self.elements
    }

    /// Returns the state in which these people start.
    pub fn first_state(
        &mut self,
        people: Node<'a>,
        to: Option<Located<'a, &'a str>>,
        report: &mut Report,
    ) -> Option<String> {
        self.origin = people.id;
        let exits: Vec<_> =
            self.destinations.iter().filter(|it| it.kind == Kind::Exit).map(|it| (it.name, None)).collect();
        let mut state = match to {
            Some(to) => self.leg(self.choices(to, None, report)?, None),
            None if exits.is_empty() => {
                report
                    .warning(people.place(), "the scene has no exit, so these people never leave")
                    .hint("add an <Exit>");
                self.staying()
            }
            None => self.leg(exits, None),
        };
        for node in people.all(VISIT.tag).collect::<Vec<_>>().into_iter().rev() {
            let visit = VisitAttrs::from(VISIT.read(node, report)?);
            let visiting = self.leg(self.choices(visit.to, Some(Kind::Exit), report)?, Some(&state));
            state = self.branch(vec![(visiting, visit.share), (state, 1.0 - visit.share)]);
        }
        Some(state)
    }

    fn choices(
        &self,
        list: Located<'a, &'a str>,
        barred: Option<Kind>,
        report: &mut Report,
    ) -> Option<Vec<(&'a str, Option<f64>)>> {
        let known: Vec<&str> =
            self.destinations.iter().filter(|it| Some(it.kind) != barred).map(|it| it.name).collect();
        shares(list, if barred.is_some() { "place or counter" } else { "exit, place or counter" }, &known, report)
    }

    /// Returns the state that has this key. If it is new, `declare` makes its elements from its name.
    fn state(&mut self, key: String, wanted: &str, declare: impl FnOnce(&str) -> Vec<Element>) -> String {
        if let Some(name) = self.states.get(&key) {
            return name.clone();
        }
        // A transition reads a comma as the end of a name.
        let wanted = wanted.replace(',', "");
        let mut names = std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted} ({number})")));
        let name = names.find(|name| !self.taken_names.contains(name)).unwrap_or_default();
        self.elements.extend(declare(&name).into_iter().map(|element| (self.origin, element)));
        self.taken_names.insert(name.clone());
        self.states.insert(key, name.clone());
        name
    }

    fn out(&mut self) -> String {
        self.state("out".into(), "Out", |name| vec![Element::new("State").with("name", name).with("remove", 1)])
    }

    fn staying(&mut self) -> String {
        self.state("staying".into(), "Staying", |name| vec![Element::new("State").with("name", name)])
    }

    /// Returns a state that leads at once to one of several, by their weights.
    fn branch(&mut self, mut ways: Vec<(String, f64)>) -> String {
        ways.retain(|way| way.1 > 0.0);
        if let [(only, _)] = &ways[..] {
            return only.clone();
        }
        self.state(format!("{ways:?}"), "Choosing", |name| {
            let ways = ways
                .iter()
                .map(|(name, weight)| Element::new("State").with("name", name).with("weight", format!("{weight:.9}")));
            let parts = [Element::typed("Condition", "auto"), Element::typed("Target", "prob").holding(ways)];
            vec![Element::new("State").with("name", name), Element::new("Transition").with("from", name).holding(parts)]
        })
    }

    /// Returns the state that begins a leg to these destinations. Without a `next` state, the leg is the last.
    fn leg(&mut self, choices: Vec<(&'a str, Option<f64>)>, next: Option<&str>) -> String {
        if choices[0].1.is_none() {
            return self.walk(choices.into_iter().map(|it| it.0).collect(), next);
        }
        let shared = choices.into_iter().filter_map(|(name, share)| Some((name, share.filter(|&share| share > 0.0)?)));
        let ways = shared.map(|(name, share)| (self.walk(vec![name], next), share)).collect();
        self.branch(ways)
    }

    fn walk(&mut self, names: Vec<&'a str>, next: Option<&str>) -> String {
        let chosen: Vec<&Destination> = self.destinations.iter().filter(|it| names.contains(&it.name)).collect();
        let [are_exits, are_counters] = [Kind::Exit, Kind::Counter].map(|kind| chosen.iter().all(|it| it.kind == kind));
        let takes_any_exit =
            are_exits && chosen.len() == self.destinations.iter().filter(|it| it.kind == Kind::Exit).count();
        let selector = match chosen.len() {
            _ if are_counters => Element::typed("GoalSelector", "shortest_queue"),
            1 => Element::typed("GoalSelector", "explicit").with("goal", 0),
            _ => Element::typed("GoalSelector", "quickest_route")
                .with("replan_period", if are_exits { REPLAN_PERIOD } else { 0.0 }),
        };
        let new_set = self.first_set + self.sets.len();
        let set = *self.sets.entry(names.clone()).or_insert(new_set);
        if set == new_set {
            let goals = chosen.iter().enumerate().map(|(id, it)| it.goal.clone().with("id", id));
            self.elements.push((self.origin, Element::new("GoalSet").with("id", set).holding(goals)));
        }
        let next = match next {
            Some(next) => next.to_owned(),
            None if are_exits => self.out(),
            None => self.state("arrived".into(), "Arrived", |name| {
                vec![Element::new("State").with("name", name).with("final", 1)]
            }),
        };
        let verb = if are_exits { "Leaving by" } else { "Going to" };
        let wanted = if takes_any_exit { "Leaving".into() } else { format!("{verb} {}", names.join(" or ")) };
        self.state(format!("{set} {next}"), &wanted, |name| {
            let state = Element::new("State")
                .with("name", name)
                .holding([selector.with("goal_set", set), Element::typed("VelComponent", "route")]);
            vec![
                state,
                Element::new("Transition")
                    .with("from", name)
                    .with("to", &next)
                    .holding([Element::typed("Condition", "goal_reached")]),
            ]
        })
    }
}
