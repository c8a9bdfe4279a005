//! Builds an enclosed stair, with its landings and its doors, through several storeys.

use super::element::{Element, FrameAttrs, vertices};
use glam::DVec2;
use throng_core::geom::{Segment, polygon};
use throng_core::input::{Attr, Attrs, Located, Node, Report, Spec, attributes, choices};

/// Flights that lie side by side are this many metres apart.
const WELL: f64 = 0.1;
/// A landing overlaps its storey by this many metres, so that rounding leaves no crack.
const OVERLAP: f64 = 0.05;

choices! {
    enum Layout {
        DogLeg = "dog-leg",
        Straight = "straight",
    }
}

attributes! {
    struct CoreAttrs<'a> {
        name: &'a str = Attr::text("name", "Its doors and flights are named after this and their storeys"),
        frame: FrameAttrs<'a>,
        layout: Layout = Attr::choice("layout", Layout::NAMES, "Two flights to a storey with a half landing, or one").or("dog-leg"),
        layers: Option<Located<'a, &'a str>> = Attr::text("layers", "The storeys that it serves, with commas between; without it, all").optional(),
        width: f64 = Attr::number("width", "m", "Of each flight, between its rails").or("1.2").within(0.6, 10.0),
        riser: f64 = Attr::number("riser", "m", "The height of a step").or("0.175").within(0.05, 0.3),
        tread: f64 = Attr::number("tread", "m", "The going of a step").or("0.28").within(0.15, 1.0),
        door_width: Located<'a, f64> = Attr::number("door_width", "m", "The clear width of the door on each storey").or("0.9").within(0.5, 20.0),
        exit_width: Option<f64> =
            Attr::number("exit_width", "m", "With this, an Exit leads outdoors from the left side of the ground's landing").optional().within(0.5, 20.0),
        _close_at: () = Attr::number("close_at", "s", "Its doors close then. Those who are inside go on").optional().at_least(0.0),
    }
}

pub(super) const STAIR_CORE: Spec = Spec::tag(
    "StairCore",
    "An enclosed stair. Its origin is the middle of its doors, and it extends away from them",
    CoreAttrs::ATTRS,
);

struct Storey<'a> {
    name: &'a str,
    height: f64,
    is_ground: bool,
    /// The first outline is the layer's own, and is empty if the layer has no edge. The others are its rooms.
    outlines: Vec<Vec<DVec2>>,
}

fn storeys<'a>(scene: Node<'a>, wanted: Option<Located<&str>>, report: &mut Report) -> Option<Vec<Storey<'a>>> {
    let rooms = super::rooms::read_all(scene, &mut Report::default());
    let storey = |node: Node<'a>| {
        let name = node.attr("name")?;
        let is_ground = name == "ground" || node.flag("ground") == Some(true);
        let own_rooms =
            rooms.iter().filter(|room| room.has_walls && room.layer == name).map(|room| room.outline.clone());
        let outlines = [vertices(node, report)?].into_iter().chain(own_rooms).collect();
        Some(Storey { name, height: node.number("height").unwrap_or(0.0), is_ground, outlines })
    };
    let mut all: Vec<Storey> =
        scene.all("Layer").filter(|node| node.flag("landing") != Some(true)).filter_map(storey).collect();
    if !all.iter().any(|storey| storey.is_ground) {
        all.push(Storey { name: "ground", height: 0.0, is_ground: true, outlines: vec![Vec::new()] });
    }
    if let Some(Located { value, place, .. }) = wanted {
        if let Some(unknown) = super::names(value).find(|name| !all.iter().any(|storey| storey.name == *name)) {
            report
                .error(place, format!("no layer is named {unknown:?}"))
                .choose_from(unknown, all.iter().map(|storey| storey.name));
            return None;
        }
        all.retain(|storey| super::names(value).any(|name| name == storey.name));
    }
    all.sort_by(|a, b| a.height.total_cmp(&b.height));
    Some(all)
}

/// A core's measures are in metres ahead of its doors, and to the left of them.
struct Core<'a> {
    attrs: CoreAttrs<'a>,
    half_width: f64,
    /// The landing behind the doors is this deep.
    landing: f64,
}

pub(super) fn expand(attrs: Attrs, scene: Node, report: &mut Report) -> Option<Vec<Element>> {
    let attrs = CoreAttrs::from(attrs);
    let storeys = storeys(scene, attrs.layers, report)?;
    if storeys.len() < 2 || storeys.array_windows().any(|[lower, upper]| upper.height - lower.height < 1.0) {
        let problem =
            report.error(attrs.place(), "a stair core needs two or more storeys, each at least 1 m above the last");
        problem.hint("declare them with <Storeys> or <Layer>, and choose among them with layers=\"…\"");
        return None;
    }
    // Straight flights that follow one another need a lane each way, and a passage back to the doors.
    let lanes = if attrs.layout == Layout::Straight && storeys.len() > 2 { 3.0 } else { 2.0 };
    let half_width = (lanes * attrs.width + (lanes - 1.0) * WELL) / 2.0;
    if attrs.door_width.value > 2.0 * half_width - 0.1 {
        report.error(
            attrs.door_width.place,
            format!("the door does not fit the core, which is {:.2} m wide", 2.0 * half_width),
        );
        return None;
    }
    let core = Core { attrs, half_width, landing: attrs.width.max(1.5).max(attrs.exit_width.unwrap_or(0.0) + 0.4) };
    let runs: Vec<f64> = storeys.array_windows().map(|[lower, upper]| core.run(upper.height - lower.height)).collect();
    let depth = core.landing + runs.iter().copied().fold(0.0, f64::max) + attrs.width;
    let mut elements: Vec<Element> = storeys.iter().flat_map(|storey| core.lobby(storey, depth)).collect();
    for (index, [lower, upper]) in storeys.array_windows().enumerate() {
        elements.extend(match attrs.layout {
            Layout::DogLeg => core.dog_leg(lower, upper, runs[index], scene),
            Layout::Straight => core.straight(lower, upper, runs[index], index % 2 == 0, depth),
        });
    }
    Some(elements)
}

impl Core<'_> {
    /// Returns the length in plan of one flight of a storey.
    fn run(&self, rise: f64) -> f64 {
        let flights = if self.attrs.layout == Layout::DogLeg { 2.0 } else { 1.0 };
        (rise / flights * self.attrs.tread / self.attrs.riser).max(1.01)
    }

    fn floor(&self, layer: &str, ahead: [f64; 2], left: [f64; 2]) -> Element {
        Element::new("Floor").with("layer", layer).outline(&self.attrs.frame.rectangle(ahead, left))
    }

    /// Returns a flight in a lane, which is counted from the right.
    fn flight(&self, name: String, [from, to]: [&str; 2], lane: f64, [foot, head]: [f64; 2]) -> Element {
        let CoreAttrs { frame, width, .. } = self.attrs;
        let left = -self.half_width + width / 2.0 + lane * (width + WELL);
        let stairs = Element::new("Stairs").with("name", name).with("from", from).with("to", to).number("width", width);
        stairs.line(Segment::new(frame.at(foot, left), frame.at(head, left)))
    }

    /// Returns a storey's landing, with its walls, its door and any exit.
    fn lobby(&self, storey: &Storey, depth: f64) -> Vec<Element> {
        let CoreAttrs { node, name, frame, door_width, exit_width, .. } = self.attrs;
        let half = self.half_width;
        let jamb = door_width.value / 2.0;
        let is_indoors =
            storey.outlines.iter().any(|it| it.is_empty() || polygon::contains(it, frame.at(depth / 2.0, 0.0)));
        let side = |sign: f64| {
            let end = if is_indoors { depth } else { self.landing };
            let corners = [
                frame.at(0.0, sign * jamb),
                frame.at(0.0, sign * half),
                frame.at(end, sign * half),
                frame.at(end, 0.0),
            ];
            Element::thin_wall(&corners[..if is_indoors { 4 } else { 3 }])
        };
        let is_way_out = storey.is_ground && exit_width.is_none();
        let on_it = |tag| Element::new(tag).with("layer", storey.name);
        let door = on_it("Door")
            .with("name", format!("{name} {}", storey.name))
            .with("opens_wall", 1)
            .passing(node, if is_way_out { &[] } else { &["close_at"] });
        let mut elements = vec![
            self.floor(storey.name, [-OVERLAP, self.landing], [-half, half]),
            Element::walls(storey.name, [side(1.0), side(-1.0)]),
            door.line(Segment::new(frame.at(0.0, -jamb), frame.at(0.0, jamb))),
        ];
        if let Some(width) = exit_width.filter(|_| storey.is_ground) {
            let [start, end] = [-width, width].map(|offset| frame.at((self.landing + offset) / 2.0, half));
            elements.push(
                on_it("Exit")
                    .with("name", format!("{name} exit"))
                    .with("outside", "left")
                    .line(Segment::new(start, end)),
            );
        }
        elements
    }

    fn dog_leg(&self, lower: &Storey, upper: &Storey, run: f64, scene: Node) -> Vec<Element> {
        let CoreAttrs { name, frame, width, node, .. } = self.attrs;
        let half_landing = format!("landing between {} and {}", lower.name, upper.name);
        let far = self.landing + run;
        let outline = frame.rectangle([far, far + width], [-self.half_width, self.half_width]);
        // All cores share the layer, so that a tall building stays within the limit of layers.
        let is_alike = |other: &Node| ["layers", "layout"].iter().all(|name| other.attr(name) == node.attr(name));
        let first = scene.all(STAIR_CORE.tag).find(is_alike).unwrap_or(node);
        let half_landing = if first.id == scene.first(STAIR_CORE.tag).unwrap_or(node).id {
            half_landing
        } else {
            format!("{half_landing} of {}", first.attr("name").unwrap_or_default())
        };
        let ground = match first.id == node.id {
            true => Element::new("Layer")
                .with("name", &half_landing)
                .with("landing", 1)
                .number("height", lower.height.midpoint(upper.height)),
            false => Element::new("Floor").with("layer", &half_landing),
        };
        vec![
            ground.outline(&outline),
            self.flight(format!("{name}, above {}", lower.name), [lower.name, &half_landing], 0.0, [self.landing, far]),
            self.flight(format!("{name}, below {}", upper.name), [&half_landing, upper.name], 1.0, [far, self.landing]),
        ]
    }

    /// Returns a flight that leads away from the doors, with the passage back to them, or one that returns to them.
    fn straight(&self, lower: &Storey, upper: &Storey, run: f64, leads_away: bool, depth: f64) -> Vec<Element> {
        let name = format!("{}, below {}", self.attrs.name, upper.name);
        let half = self.half_width;
        let far = self.landing + run;
        let far_landing = self.floor(if leads_away { upper.name } else { lower.name }, [far, depth], [-half, half]);
        if !leads_away {
            return vec![far_landing, self.flight(name, [lower.name, upper.name], 1.0, [far, self.landing])];
        }
        let passage = self.floor(upper.name, [0.0, depth], [half - self.attrs.width, half]);
        vec![far_landing, passage, self.flight(name, [lower.name, upper.name], 0.0, [self.landing, far])]
    }
}
