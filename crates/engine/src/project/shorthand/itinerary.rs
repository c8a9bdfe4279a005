//! Writes the goals, states and transitions that take people to their visits, and then out.

use super::destinations::{self, Destination, Kind, Refuge};
use super::element::Element;
use std::collections::{BTreeMap, BTreeSet};
use throng_core::input::{Attr, Document, Located, Node, NodeId, Report, Spec, attributes, number};

/// People look for a quicker exit once in this many seconds.
const REPLAN_PERIOD: f64 = 10.0;
/// The state of those who wait in a refuge has this name, followed by that of the refuge.
const AT_REFUGE: &str = "At refuge ";

attributes! {
    struct VisitAttrs<'a> {
        to: Located<'a, &'a str> = Attr::text("to", "Places or counters to take the best of, or to share as in bar: 2, shop: 1"),
        share: f64 = Attr::number("share", "", "The share of the people who make this visit").or("1").within(0.0, 1.0),
    }
}

pub(super) const VISIT: Spec = Spec::tag("Visit", "One stop of the People that hold it", VisitAttrs::ATTRS);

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

pub(super) struct Machine<'a> {
    destinations: Vec<Destination<'a>>,
    refuges: Vec<Refuge<'a>>,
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
        let destinations = destinations::read_all(scene, report);
        let has_exits = destinations.iter().any(|it| it.kind == Kind::Exit);
        let own = |tag| own.into_iter().flat_map(move |machine| machine.all(tag));
        Self {
            destinations,
            refuges: destinations::read_refuges(scene, report),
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

    /// Returns the state that begins the itinerary of these people.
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
            Some(to) => self.leg(self.choices(to, false, report)?, None),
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
            let visiting = self.leg(self.choices(visit.to, true, report)?, Some(&state));
            state = self.branch(vec![(visiting, visit.share), (state, 1.0 - visit.share)]);
        }
        Some(state)
    }

    /// Returns the state of assistants who fetch someone, and then go on to `next`.
    pub fn fetching(&mut self, next: &str) -> String {
        self.state(format!("fetching {next}"), "Fetching", |name| {
            let walking =
                Element::new("State").with("name", name).holding([Element::typed("GoalSelector", "identity"), route()]);
            vec![walking, transition(name, next, Element::typed("Condition", "fetched"))]
        })
    }

    /// Adds the states of those whose route is cut off in the state `from`: going to a refuge, and waiting in each.
    /// An assistant with an evacuation chair takes them on from there.
    fn add_way_to_refuges(&mut self, from: &str) {
        let goals: Vec<Element> =
            self.refuges.iter().enumerate().map(|(id, it)| it.goal.clone().with("id", id)).collect();
        let set = self.goal_set(Vec::new(), goals);
        let going = self.state(format!("refuge {from}"), "Going to a refuge with room", |name| {
            let selector = Element::typed("GoalSelector", "quickest_route").with("goal_set", set).with("persistent", 1);
            vec![Element::new("State").with("name", name).holding([selector, route()])]
        });
        let put_in_chair = || Element::typed("Condition", "put_in_chair");
        let mut transitions = vec![
            transition(from, &going, Element::typed("Condition", "cut_off")),
            transition(&going, from, put_in_chair()),
        ];
        for index in 0..self.refuges.len() {
            let waiting = self.state(
                format!("refuge {index} {from}"),
                &format!("{AT_REFUGE}{}", self.refuges[index].name),
                |name| {
                    let selector = Element::typed("GoalSelector", "shared").with("state_name", &going);
                    vec![Element::new("State").with("name", name).holding([selector, route()])]
                },
            );
            let parts = [Element::typed("Condition", "goal_reached"), self.refuges[index].is_inside.clone()];
            transitions.push(transition(&going, &waiting, Element::typed("Condition", "and").holding(parts)));
            transitions.push(transition(&waiting, from, put_in_chair()));
        }
        self.elements.extend(transitions.into_iter().map(|element| (self.origin, element)));
    }

    /// Returns the id of the goal set of these destinations, and declares it with these goals if it is new.
    fn goal_set(&mut self, names: Vec<&'a str>, goals: Vec<Element>) -> usize {
        let new_set = self.first_set + self.sets.len();
        let set = *self.sets.entry(names).or_insert(new_set);
        if set == new_set {
            self.elements.push((self.origin, Element::new("GoalSet").with("id", set).holding(goals)));
        }
        set
    }

    fn choices(
        &self,
        list: Located<'a, &'a str>,
        is_visit: bool,
        report: &mut Report,
    ) -> Option<Vec<(&'a str, Option<f64>)>> {
        let known: Vec<&str> = self
            .destinations
            .iter()
            .filter(|it| !is_visit || matches!(it.kind, Kind::Place | Kind::Counter))
            .map(|it| it.name)
            .collect();
        let choices =
            shares(list, if is_visit { "place or counter" } else { "exit, place, counter or train" }, &known, report)?;
        let is_train =
            |choice: &(&str, _)| self.destinations.iter().any(|it| it.name == choice.0 && it.kind == Kind::Train);
        if choices.len() > 1 && choices[0].1.is_none() && choices.iter().any(is_train) {
            report
                .error(list.place, "people cannot take the quickest of a train and something else")
                .hint("give each a share, as in north: 2, south: 1");
            return None;
        }
        Some(choices)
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
        let [are_exits, are_counters, is_train] =
            [Kind::Exit, Kind::Counter, Kind::Train].map(|kind| chosen.iter().all(|it| it.kind == kind));
        let takes_any_exit =
            are_exits && chosen.len() == self.destinations.iter().filter(|it| it.kind == Kind::Exit).count();
        let selector = match chosen.len() {
            _ if are_counters => Element::typed("GoalSelector", "shortest_queue"),
            _ if is_train => Element::typed("GoalSelector", "random"),
            1 => Element::typed("GoalSelector", "explicit").with("goal", 0),
            _ => Element::typed("GoalSelector", "quickest_route")
                .with("replan_period", if are_exits { REPLAN_PERIOD } else { 0.0 }),
        };
        let goals = chosen.iter().enumerate().map(|(id, it)| it.goal.clone().with("id", id)).collect();
        let set = self.goal_set(names.clone(), goals);
        let next = match next {
            Some(next) => next.to_owned(),
            None if are_exits => self.out(),
            None if is_train => {
                // Those who pass an exit enter the first state that removes them, which must not be this one.
                self.needs_removal.then(|| self.out());
                self.state("aboard".into(), "Aboard", |name| {
                    vec![Element::new("State").with("name", name).with("remove", 1)]
                })
            }
            None => self.state("arrived".into(), "Arrived", |name| {
                vec![Element::new("State").with("name", name).with("final", 1)]
            }),
        };
        let verb = if are_exits { "Leaving by" } else { "Going to" };
        let wanted = if takes_any_exit { "Leaving".into() } else { format!("{verb} {}", names.join(" or ")) };
        let key = format!("{set} {next}");
        let is_new = !self.states.contains_key(&key);
        let name = self.state(key, &wanted, |name| {
            let state = Element::new("State").with("name", name).holding([selector.with("goal_set", set), route()]);
            vec![state, transition(name, &next, Element::typed("Condition", "goal_reached"))]
        });
        if is_new && are_exits && !self.refuges.is_empty() {
            self.add_way_to_refuges(&name);
        }
        name
    }
}

fn route() -> Element {
    Element::typed("VelComponent", "route")
}

fn transition(from: &str, to: &str, condition: Element) -> Element {
    Element::new("Transition").with("from", from).with("to", to).holding([condition])
}
