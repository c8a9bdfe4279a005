//! Generates buildings from a seed, and writes them as projects.
//!
//! Each storey is a rectangle from the origin, with a partition across its middle. A dog-leg stair stands on its east side.
//! The ground floor's west wall has two exits to a yard. Lengths are in metres, in the building's own frame.

use glam::DVec2;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub const YARD: f64 = 5.0;
pub const FLIGHT_RUN: f64 = 3.0;
pub const LANDING_DEPTH: f64 = 1.8;
pub const GOAL_RADIUS: f64 = 0.9;
/// The middle of the lower and of the upper flight of each stair.
pub const FLIGHT_Y: [f64; 2] = [2.0, 4.0];

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    /// A whole number of tenths.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        let share = f64::from(self.0.next_u32()) / f64::from(u32::MAX);
        ((low + (high - low) * share) * 10.0).round() / 10.0
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.0.next_u32().is_multiple_of(count)
    }
}

/// A door in a wall that runs north and south.
#[derive(Clone, Debug)]
pub struct Door {
    pub storey: usize,
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub flow_limit: Option<f64>,
    /// The seconds between which it is open.
    pub open: [f64; 2],
}

#[derive(Clone, Debug)]
pub struct Building {
    pub size: DVec2,
    pub storey_height: f64,
    pub stair_width: f64,
    /// How many people start on each storey.
    pub people: Vec<u32>,
    /// The two exits, and then the door in each storey's partition.
    pub doors: Vec<Door>,
    /// Whether a fence divides the yard, so that each exit leads to one goal only.
    pub has_fence: bool,
    /// How many people a source brings to the top storey.
    pub arrivals: u32,
    /// How many more people queue at a counter on the ground floor before they leave.
    pub customers: u32,
    pub longest_premove: f64,
    /// The building is turned by so many radians, and then moved.
    pub angle: f64,
    pub shift: DVec2,
}

impl Building {
    pub fn generate(seed: u8) -> Self {
        let mut dice = Dice::new(seed);
        let size = DVec2::new(dice.between(12.0, 18.0), dice.between(8.0, 11.0));
        let storeys = 1 + usize::from(seed % 3);
        let people = (0..storeys).map(|_| dice.between(25.0, 50.0) as u32).collect();
        let exits = [0.25, 0.75].map(|share| (0, 0.0, share * size.y));
        let partitions: Vec<_> = (0..storeys).map(|it| (it, size.x / 2.0, dice.between(2.0, size.y - 2.0))).collect();
        let door = |(storey, x, y)| Door {
            storey,
            x,
            y,
            width: dice.between(0.8, 1.6),
            flow_limit: dice.one_in(4).then(|| dice.between(0.5, 0.9)),
            open: [0.0, f64::INFINITY],
        };
        let mut doors: Vec<Door> = exits.into_iter().chain(partitions).map(door).collect();
        if dice.one_in(2) {
            doors[usize::from(dice.one_in(2))].open[1] = dice.between(4.0, 25.0);
        }
        if dice.one_in(3) {
            doors[2].open[0] = dice.between(10.0, 30.0);
        }
        Self {
            size,
            storey_height: dice.between(2.8, 3.8),
            stair_width: dice.between(1.0, 1.7),
            people,
            doors,
            has_fence: dice.one_in(2),
            arrivals: if dice.one_in(2) { 12 } else { 0 },
            customers: if dice.one_in(2) { 5 } else { 0 },
            longest_premove: if dice.one_in(2) { 8.0 } else { 0.0 },
            angle: 0.0,
            shift: DVec2::ZERO,
        }
    }

    pub fn population(&self) -> u32 {
        self.people.iter().sum::<u32>() + self.arrivals + self.customers
    }

    pub fn goals(&self) -> [DVec2; 2] {
        [0, 1].map(|exit| DVec2::new(-YARD + 1.5, self.doors[exit].y))
    }

    pub fn own_frame(&self, point: DVec2) -> DVec2 {
        DVec2::from_angle(-self.angle).rotate(point - self.shift)
    }

    /// The attributes of a point, whose names have this prefix.
    fn at(&self, prefix: &str, x: f64, y: f64) -> String {
        let point = DVec2::from_angle(self.angle).rotate(DVec2::new(x, y)) + self.shift;
        format!("{prefix}x='{:.6}' {prefix}y='{:.6}'", point.x, point.y)
    }

    fn vertices(&self, corners: &[[f64; 2]]) -> String {
        corners.iter().map(|&[x, y]| format!("<Vertex {}/>", self.at("p_", x, y))).collect()
    }

    fn rectangle(&self, [left, bottom, right, top]: [f64; 4]) -> String {
        self.vertices(&[[left, bottom], [right, bottom], [right, top], [left, top]])
    }

    fn wall(&self, storey: usize, ends: [[f64; 2]; 2]) -> String {
        format!(
            "<ObstacleSet type='explicit' layer='{}'><Obstacle>{}</Obstacle></ObstacleSet>",
            name(storey),
            self.vertices(&ends)
        )
    }

    /// The wall at this x, with its doors.
    fn wall_with_doors(&self, storey: usize, x: f64) -> String {
        let mut xml = String::new();
        let mut from = 0.0;
        for door in self.doors.iter().filter(|door| door.storey == storey && door.x == x) {
            let [south, north] = [door.y - door.width / 2.0, door.y + door.width / 2.0];
            let controls = [
                door.flow_limit.map(|limit| format!("flow_limit='{limit}'")),
                (door.open[0] > 0.0).then(|| format!("open_at='{}'", door.open[0])),
                door.open[1].is_finite().then(|| format!("close_at='{}'", door.open[1])),
            ];
            let controls = controls.map(Option::unwrap_or_default).join(" ");
            let ends = [self.at("from_", x, south), self.at("to_", x, north)].join(" ");
            xml += &self.wall(storey, [[x, from], [x, south]]);
            xml += &format!("<Door layer='{}' {ends} {controls}/>\n", name(storey));
            from = north;
        }
        xml + &self.wall(storey, [[x, from], [x, self.size.y]])
    }

    /// The stair that leads up to this storey.
    fn stair(&self, storey: usize) -> String {
        let near = self.size.x;
        let far = near + FLIGHT_RUN;
        let landing = format!("landing{storey}");
        let flight = |from: &str, to: &str, [from_x, to_x]: [f64; 2], y: f64| {
            let ends = [self.at("from_", from_x, y), self.at("to_", to_x, y)].join(" ");
            format!("<Stairs from='{from}' to='{to}' {ends} width='{}'/>\n", self.stair_width)
        };
        format!(
            "<Layer name='{landing}' height='{}'>{}</Layer>\n{}{}",
            (storey as f64 - 0.5) * self.storey_height,
            self.rectangle([far, 1.0, far + LANDING_DEPTH, 5.0]),
            flight(&name(storey - 1), &landing, [near, far], FLIGHT_Y[0]),
            flight(&landing, &name(storey), [far, near], FLIGHT_Y[1]),
        )
    }

    fn group(&self, storey: usize, state: &str, premove: f64, generator: &str, area: [f64; 4]) -> String {
        let premove = format!("premove_dist='u' premove_min='0' premove_max='{premove}'");
        format!(
            "<AgentGroup layer='{}' {}><ProfileSelector type='const' name='p'/><StateSelector type='const' name='{state}'/>
            <Generator {generator}>{}</Generator></AgentGroup>\n",
            name(storey),
            if generator.contains("fill") { &premove } else { "" },
            self.rectangle(area)
        )
    }

    /// A floor at this height that covers the building, with walls and a shut door, and no stair to it.
    pub fn unconnected_floor(&self, height: f64) -> String {
        let x = self.size.x / 3.0;
        let wall = |from: f64, to: f64| format!("<Obstacle>{}</Obstacle>", self.vertices(&[[x, from], [x, to]]));
        format!(
            "<Layer name='apart' height='{height}'>{}</Layer><Door layer='apart' open='0' {} {}/>
            <ObstacleSet type='explicit' layer='apart'>{}{}</ObstacleSet>",
            self.rectangle([-YARD, 0.0, self.size.x, self.size.y]),
            self.at("from_", x, 3.0),
            self.at("to_", x, 4.0),
            wall(0.0, 3.0),
            wall(4.0, self.size.y),
        )
    }

    /// `more` is added to the scene.
    pub fn project(&self, more: &str) -> String {
        let DVec2 { x: width, y: depth } = self.size;
        let mut scene = String::new();
        for (storey, people) in self.people.iter().enumerate() {
            let outline = self.rectangle([if storey == 0 { -YARD } else { 0.0 }, 0.0, width, depth]);
            let height = storey as f64 * self.storey_height;
            let fill = format!("type='fill' count='{people}'");
            scene += &format!("<Layer name='{}' height='{height}'>{outline}</Layer>\n", name(storey));
            scene += &self.wall_with_doors(storey, width / 2.0);
            scene += &self.group(storey, "Leave", self.longest_premove, &fill, [0.5, 0.5, width - 0.5, depth - 0.5]);
            scene += &if storey == 0 { self.wall_with_doors(0, 0.0) } else { self.stair(storey) };
        }
        if self.has_fence {
            scene += &self.wall(0, [[-YARD, depth / 2.0], [0.0, depth / 2.0]]);
        }
        if self.customers > 0 {
            let fill = format!("type='fill' count='{}'", self.customers);
            scene += &self.group(0, "Queue", 0.0, &fill, [width / 2.0 + 0.5, 0.5, width - 0.5, depth - 0.5]);
        }
        if self.arrivals > 0 {
            let source = format!("type='source' rate='0.6' count='{}'", self.arrivals);
            scene += &self.group(self.people.len() - 1, "Leave", 0.0, &source, [0.5, 3.0, 2.5, 5.0]);
        }
        scene += &format!(
            "<Line name='partition' {} {}/>",
            self.at("from_", width / 2.0, 0.0),
            self.at("to_", width / 2.0, depth)
        );
        scene += &format!("<Area name='lobby'>{}</Area>", self.rectangle([0.0, 0.0, 3.0, depth]));

        let goal = |id: usize| {
            let centre = self.goals()[id];
            format!("<Goal type='circle' id='{id}' {} radius='{GOAL_RADIUS}'/>", self.at("", centre.x, centre.y))
        };
        let counter = [0.6, 3.0].map(|gap| format!("<Point {}/>", self.at("", width - 2.0, depth - gap))).concat();
        format!(
            "<Project duration='400'><Experiment><AgentProfile name='p'/>\n{scene}{more}</Experiment><BFSM>
            <GoalSet id='0'>{}{}</GoalSet>
            <GoalSet id='1'><Goal type='queue' id='0' service_dist='c' service_value='3'>{counter}</Goal></GoalSet>
            <State name='Leave'><GoalSelector type='nearest' goal_set='0'/><VelComponent type='route'/></State>
            <State name='Queue'><GoalSelector type='shortest_queue' goal_set='1'/><VelComponent type='route'/></State>
            <State name='Out' remove='1'/>
            <Transition from='Queue' to='Leave'><Condition type='goal_reached'/></Transition>
            <Transition from='Leave' to='Out'><Condition type='goal_reached'/></Transition></BFSM></Project>",
            goal(0),
            goal(1)
        )
    }
}

fn name(storey: usize) -> String {
    if storey == 0 { "ground".into() } else { format!("floor{storey}") }
}
