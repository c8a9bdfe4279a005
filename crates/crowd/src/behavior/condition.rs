//! A condition decides when an agent takes a transition.

use super::quantity::{PROPERTY, Quantity, VARIABLE};
use super::region_layer::{REGION_LAYER, RegionLayer};
use super::{Agent, Factory, InState, Loader, arrival, shapes};
use crate::agents::{Aim, Stage};
use crate::explanation::{number_text, point_text};
use glam::DVec2;
use std::sync::OnceLock;
use throng_core::geom::{Bounds, Shape};
use throng_core::input::{Attr, Attrs, Distribution, Located, Spec, attributes};
use throng_core::sim::Random;

pub(crate) trait Condition: Send + Sync {
    fn holds(&self, agent: Agent) -> bool;

    /// Describes what the condition waits for, and how near the agent is to meeting it.
    fn describe(&self, agent: Agent) -> String;

    fn awaits_goal(&self) -> bool {
        false
    }

    /// Returns whether the condition's value changes only when the agent or its goal moves.
    fn is_about_place(&self) -> bool {
        self.awaits_goal()
    }

    /// Returns whether the condition comes to hold for an agent that has no route, which then needs no warning.
    fn answers_no_route(&self) -> bool {
        false
    }

    /// Returns the condition's value, if that is the same for every agent at every time.
    fn constant(&self) -> Option<bool> {
        None
    }

    /// Returns false if the condition only tests regions that name no layer, and the agent is not on their layer.
    /// The condition's negation then fails too.
    fn applies_to(&self, _agent: Agent) -> bool {
        true
    }

    /// Gives each region that must be entered its parts beyond exit doors, by layer.
    fn move_beyond_doors(&self, _parts_of: &mut dyn FnMut(Shape) -> Vec<(u8, Shape)>) {}
}

attributes! {
    struct RegionAttrs<'a> {
        inside: bool =
            Attr::flag("inside", "Whether it holds inside the shape, or outside it on the same layer").or("1"),
        layer: Option<Located<'a, &'a str>> = REGION_LAYER,
    }

    struct RangeAttrs<'a> {
        min: Option<f64> = Attr::number("min", "", "The least value for which it holds").optional(),
        max: Option<f64> = Attr::number("max", "", "The greatest value for which it holds").optional(),
    }
}

const fn spec(name: &'static str, help: &'static str, attrs: &'static [Attr]) -> Spec {
    Spec::typed("Condition", name, help, attrs)
}

attributes! {
    struct GoalReachedAttrs<'a> {
        distance: f64 = Attr::number("distance", "m", "How near to the goal's edge; never less than 1 cm for a point")
            .or("0")
            .at_least(0.0),
    }

    struct TimerAttrs<'a> {
        duration: Distribution = Attr::distribution("", "s", "How long"),
        per_agent: bool =
            Attr::flag("per_agent", "Draw at each entry; otherwise once, for everyone").or("1").alias("perAgent"),
    }

    struct InCircleAttrs<'a> {
        center_x: f64 = Attr::number("center_x", "m", "The centre"),
        center_y: f64 = Attr::number("center_y", "m", "The centre"),
        radius: f64 = shapes::RADIUS,
        region: RegionAttrs<'a>,
    }

    struct InAlignedBoxAttrs<'a> {
        aligned_box: shapes::AlignedBoxAttrs<'a>,
        region: RegionAttrs<'a>,
    }

    struct InTurnedBoxAttrs<'a> {
        pivot_x: f64 = Attr::number("pivot_x", "m", "The corner"),
        pivot_y: f64 = Attr::number("pivot_y", "m", "The corner"),
        turned_size: shapes::TurnedSizeAttrs<'a>,
        region: RegionAttrs<'a>,
    }

    struct ClearAttrs<'a> {
        aligned_box: shapes::AlignedBoxAttrs<'a>,
        relative: bool =
            Attr::flag("relative", "Whether the box is measured from the agent, and so lies on its floor").or("0"),
        agent_class: f64 = Attr::mask("agent_class", "Only agents of this class count; -1 for all").or("-1"),
        layer: Option<Located<'a, &'a str>> = REGION_LAYER,
    }

    struct PropertyRangeAttrs<'a> {
        property: &'a str = PROPERTY,
        range: RangeAttrs<'a>,
    }

    struct VariableRangeAttrs<'a> {
        variable: &'a str = VARIABLE,
        range: RangeAttrs<'a>,
    }
}

pub(crate) const CONDITIONS: &[Factory<dyn Condition>] = &[
    Factory { spec: spec("auto", "Always holds", &[]), read: |_, _| Some(Box::new(Always)) },
    Factory {
        spec: spec(
            "goal_reached",
            "The agent's centre is near its goal with no wall or door between, or it has had its turn at a queue or waiting area",
            GoalReachedAttrs::ATTRS,
        ),
        read: |attrs, _| {
            let attrs = GoalReachedAttrs::from(attrs);
            Some(Box::new(GoalReached(attrs.distance)))
        },
    },
    Factory {
        spec: spec("timer", "The agent has been in its state for some time", TimerAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = TimerAttrs::from(attrs);
            Some(Box::new(Timer { duration: loader.random(attrs.duration), per_agent: attrs.per_agent }))
        },
    },
    Factory {
        spec: spec("circle", "The agent's centre is in a circle", InCircleAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = InCircleAttrs::from(attrs);
            let circle = Shape::Circle { centre: DVec2::new(attrs.center_x, attrs.center_y), radius: attrs.radius };
            Region::of(circle, attrs.region, loader)
        },
    },
    Factory {
        spec: spec("AABB", "The agent's centre is in a box along the axes", InAlignedBoxAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = InAlignedBoxAttrs::from(attrs);
            Region::of(shapes::aligned(attrs.aligned_box, &mut loader.report), attrs.region, loader)
        },
    },
    Factory {
        spec: spec("OBB", "The agent's centre is in a turned box", InTurnedBoxAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = InTurnedBoxAttrs::from(attrs);
            Region::of(attrs.turned_size.at_corner(DVec2::new(attrs.pivot_x, attrs.pivot_y)), attrs.region, loader)
        },
    },
    Factory {
        spec: spec("clear_AABB", "No other agent's centre is in a box", ClearAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = ClearAttrs::from(attrs);
            let area = Bounds::of(shapes::aligned(attrs.aligned_box, &mut loader.report).outline());
            let class = (attrs.agent_class >= 0.0).then_some(attrs.agent_class as u32);
            let relative = attrs.relative;
            let layer = (!relative || attrs.layer.is_some()).then(|| RegionLayer::read(attrs.layer, loader));
            Some(Box::new(Clear { area, relative, class, layer }))
        },
    },
    Factory {
        spec: spec("property", "One of the agent's properties is in a range", PropertyRangeAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = PropertyRangeAttrs::from(attrs);
            InRange::read(attrs.range, Quantity::property(attrs.property), loader)
        },
    },
    Factory {
        spec: spec("variable", "One of the agent's variables is in a range", VariableRangeAttrs::ATTRS),
        read: |attrs, loader| {
            let attrs = VariableRangeAttrs::from(attrs);
            InRange::read(attrs.range, Quantity::variable(attrs.variable, loader), loader)
        },
    },
    Factory {
        spec: spec("and", "All of two or more conditions hold", &[]).holding(&["Condition"]),
        read: |attrs, loader| Some(Box::new(Joined { parts: children(attrs, loader, false)?, decisive: false })),
    },
    Factory {
        spec: spec("or", "Any of two or more conditions holds", &[]).holding(&["Condition"]),
        read: |attrs, loader| Some(Box::new(Joined { parts: children(attrs, loader, false)?, decisive: true })),
    },
    Factory {
        spec: spec("not", "One condition fails", &[]).holding(&["Condition"]),
        read: |attrs, loader| Some(Box::new(Not(children(attrs, loader, true)?.pop()?))),
    },
    super::rescue::CUT_OFF,
    super::rescue::FETCHED,
    super::rescue::PUT_IN_CHAIR,
];

struct Always;

impl Condition for Always {
    fn holds(&self, _: Agent) -> bool {
        true
    }

    fn describe(&self, _: Agent) -> String {
        "nothing".into()
    }

    fn constant(&self) -> Option<bool> {
        Some(true)
    }
}

struct GoalReached(f64);

impl Condition for GoalReached {
    fn awaits_goal(&self) -> bool {
        true
    }

    fn holds(&self, agent: Agent) -> bool {
        match agent.behavior_state().aim {
            Aim::Placed { stage, .. } => return stage == Stage::Served,
            Aim::Listed(goal) if agent.world.goals.is_queue_layout(goal) => return false,
            _ => {}
        }
        let is_train = |goal: u32| agent.world.goals.get(goal).train_door().is_some();
        agent.goal().is_some_and(|goal| arrival::has_reached(agent, goal, self.0))
            && !agent.behavior_state().aim.goal().is_some_and(is_train)
    }

    fn describe(&self, agent: Agent) -> String {
        if let Aim::Placed { stage, .. } = agent.behavior_state().aim {
            let now = ["on its way there", "waiting", "waiting in vain", "being served", "served"][stage as usize];
            return format!("having had its turn at its goal (now {now})");
        }
        let now = agent
            .goal()
            .map_or("it has none".into(), |goal| format!("now {:.2}\u{a0}m", goal.distance(agent.position())));
        if self.0 == 0.0 {
            return format!("reaching its goal ({now})");
        }
        format!("coming within {}\u{a0}m of its goal ({now})", self.0)
    }
}

struct Timer {
    duration: Random,
    per_agent: bool,
}

impl Timer {
    fn seconds_left(&self, agent: Agent) -> f64 {
        (if self.per_agent { agent.sample(&self.duration) } else { self.duration.sample(0, 0) })
            - agent.seconds_in_state()
    }
}

impl Condition for Timer {
    fn holds(&self, agent: Agent) -> bool {
        self.seconds_left(agent) <= 1e-9
    }

    fn describe(&self, agent: Agent) -> String {
        format!("a timer ({:.1} s left)", self.seconds_left(agent).max(0.0))
    }

    fn constant(&self) -> Option<bool> {
        matches!(self.duration.law, throng_core::input::Law::Constant(..=0.0)).then_some(true)
    }
}

struct Region {
    shape: Shape,
    inside: bool,
    layer: RegionLayer,
    /// For each layer, this holds the part of the region beyond an exit door that it is drawn across.
    beyond_doors: OnceLock<Vec<(u8, Shape)>>,
}

impl Region {
    /// Returns the shape that the agent must enter.
    /// An agent whose goal lies in the region, but before the door, is not meant to pass that door.
    fn shape_for(&self, agent: Agent) -> Shape {
        let own = self.beyond_doors.get().and_then(|parts| parts.iter().find(|(layer, _)| *layer == agent.layer()));
        let Some(&(_, beyond)) = own else { return self.shape };
        let goal = agent.goal().filter(|_| agent.state().goal_choice.has_selector).map(|goal| goal.centroid());
        if goal.is_some_and(|goal| self.shape.contains(goal) && !beyond.contains(goal)) { self.shape } else { beyond }
    }

    fn of(shape: Shape, attrs: RegionAttrs, loader: &mut Loader) -> Option<Box<dyn Condition>> {
        let layer = RegionLayer::read(attrs.layer, loader);
        Some(Box::new(Self { shape, inside: attrs.inside, layer, beyond_doors: OnceLock::new() }))
    }
}

impl Condition for Region {
    fn applies_to(&self, agent: Agent) -> bool {
        self.layer.is_named() || self.layer.holds(agent)
    }

    fn is_about_place(&self) -> bool {
        true
    }

    fn holds(&self, agent: Agent) -> bool {
        self.shape_for(agent).contains(agent.position()) == self.inside && self.layer.holds(agent)
    }

    fn move_beyond_doors(&self, parts_of: &mut dyn FnMut(Shape) -> Vec<(u8, Shape)>) {
        if self.inside {
            self.beyond_doors.get_or_init(|| parts_of(self.shape));
        }
    }

    fn describe(&self, agent: Agent) -> String {
        let kind = if matches!(self.shape, Shape::Circle { .. }) { "circle" } else { "box" };
        let centre = point_text(self.shape.centroid()) + &self.layer.describe(agent);
        match self.inside {
            true => {
                format!(
                    "entering the {kind} around {centre} ({:.2} m away)",
                    self.shape_for(agent).distance(agent.position())
                )
            }
            false => format!("leaving the {kind} around {centre}"),
        }
    }
}

struct Clear {
    area: Bounds,
    relative: bool,
    class: Option<u32>,
    /// With `None`, the box lies on the agent's own floor.
    layer: Option<RegionLayer>,
}

impl Clear {
    fn occupants<'a>(&self, agent: Agent<'a>) -> impl Iterator<Item = Agent<'a>> {
        let shift = if self.relative { agent.position() } else { glam::DVec2::ZERO };
        let counts = move |other: &Agent| {
            let is_level =
                self.layer.map_or_else(|| agent.shares_floor_with(*other), |it| it.of(agent) == other.layer());
            is_level && other.slot != agent.slot && self.class.is_none_or(|class| other.params().class == class)
        };
        agent.world.agents_in(Bounds { min: self.area.min + shift, max: self.area.max + shift }).filter(counts)
    }
}

impl Condition for Clear {
    fn holds(&self, agent: Agent) -> bool {
        self.occupants(agent).next().is_none()
    }

    fn describe(&self, agent: Agent) -> String {
        format!("a box to clear ({} in it)", self.occupants(agent).count())
    }
}

struct InRange {
    quantity: Quantity,
    limits: [Option<f64>; 2],
}

impl InRange {
    fn read(attrs: RangeAttrs, quantity: Quantity, loader: &mut Loader) -> Option<Box<dyn Condition>> {
        let limits = [attrs.min, attrs.max];
        if matches!(limits, [None, None]) || matches!(limits, [Some(min), Some(max)] if min > max) {
            loader
                .report
                .error(attrs.place(), "this condition needs a range")
                .hint("give min, max or both, with min the smaller");
            return None;
        }
        Some(Box::new(Self { quantity, limits }))
    }
}

impl Condition for InRange {
    fn holds(&self, agent: Agent) -> bool {
        // Properties are kept in single precision, where 0.3 must still be within a limit of 0.3.
        let value = self.quantity.get(agent) as f32;
        let [min, max] = self.limits;
        min.is_none_or(|min| value >= min as f32) && max.is_none_or(|max| value <= max as f32)
    }

    fn describe(&self, agent: Agent) -> String {
        let ends = self.limits.iter().zip(["≥", "≤"]).filter_map(|(limit, sign)| Some(format!("{sign} {}", (*limit)?)));
        format!(
            "{} {} (now {})",
            self.quantity.name(agent),
            ends.collect::<Vec<_>>().join(" and "),
            number_text(self.quantity.get(agent))
        )
    }
}

fn children(attrs: Attrs, loader: &mut Loader, only_one: bool) -> Option<Vec<Box<dyn Condition>>> {
    let count = attrs.node.all("Condition").count();
    if count == 0 || only_one != (count == 1) {
        let wanted = if only_one { "exactly one <Condition>" } else { "two or more <Condition>s" };
        loader.report.error(attrs.place(), format!("this condition needs {wanted} inside it, and has {count}"));
        return None;
    }
    Some(loader.read_all(attrs.node, "Condition"))
}

struct Joined {
    parts: Vec<Box<dyn Condition>>,
    /// Any one part with this value decides the whole: true for `or`, and false for `and`.
    decisive: bool,
}

impl Condition for Joined {
    fn applies_to(&self, agent: Agent) -> bool {
        self.parts.iter().any(|part| part.applies_to(agent))
    }

    fn move_beyond_doors(&self, parts_of: &mut dyn FnMut(Shape) -> Vec<(u8, Shape)>) {
        self.parts.iter().for_each(|part| part.move_beyond_doors(parts_of));
    }

    fn is_about_place(&self) -> bool {
        self.parts.iter().all(|part| part.is_about_place())
    }

    fn holds(&self, agent: Agent) -> bool {
        self.parts.iter().any(|part| part.holds(agent) == self.decisive) == self.decisive
    }

    fn describe(&self, agent: Agent) -> String {
        let parts: Vec<String> = self.parts.iter().map(|part| part.describe(agent)).collect();
        format!("[{}]", parts.join(if self.decisive { " or " } else { " and " }))
    }

    fn constant(&self) -> Option<bool> {
        let answers: Vec<Option<bool>> = self.parts.iter().map(|part| part.constant()).collect();
        if answers.contains(&Some(self.decisive)) {
            Some(self.decisive)
        } else {
            (!answers.contains(&None)).then_some(!self.decisive)
        }
    }
}

struct Not(Box<dyn Condition>);

impl Condition for Not {
    fn applies_to(&self, agent: Agent) -> bool {
        self.0.applies_to(agent)
    }

    fn is_about_place(&self) -> bool {
        self.0.is_about_place()
    }

    fn holds(&self, agent: Agent) -> bool {
        !self.0.holds(agent) && self.applies_to(agent)
    }

    fn describe(&self, agent: Agent) -> String {
        format!("not {}", self.0.describe(agent))
    }

    fn constant(&self) -> Option<bool> {
        self.0.constant().map(|answer| !answer)
    }
}
