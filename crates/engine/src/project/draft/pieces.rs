//! Adds what the user has drawn, each piece in its proper place and with values that can run.

use super::expressions::metres;
use super::saving::reference;
use super::{Change, Draft, EditError, Role};
use glam::{DVec2, dvec2};
use std::path::PathBuf;
use throng_core::geom::{Bounds, Segment, WORLD_LIMIT, polygon};
use throng_core::input::{Node, element};
use throng_formats::Figure;

pub enum Piece {
    Walls(Vec<Figure>),
    Span(SpanKind, Segment),
    Box(BoxKind, Bounds),
    /// A floor plan has an image, a south-west corner and a width.
    FloorPlan(PathBuf, DVec2, f64),
    /// An import has the lines of XML that link to a model, and then those that put people in it.
    Import(Vec<String>),
    Strokes(Vec<Vec<DVec2>>),
}

/// These pieces are drawn as a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpanKind {
    Door,
    Exit,
    Gates,
    /// The line starts at the doors of a stair core, and points into it.
    StairCore,
    /// A flight or an escalator leads to the storey above, or from the highest to the one below.
    Flight,
    Escalator,
    Lift,
    Counter,
    Train,
    Line,
}

/// These pieces are drawn as a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoxKind {
    Room,
    Goal,
    Source,
    People,
    Place,
    Refuge,
    Seating,
    Smoke,
    Area,
}

pub(super) type Attributes = Vec<(&'static str, String)>;

fn point(tag: &str, names: [&str; 2], at: DVec2) -> String {
    element(tag, &[0, 1].map(|axis| (names[axis], metres(at[axis]))), &[])
}

pub(super) fn vertex(at: DVec2) -> String {
    point("Vertex", ["p_x", "p_y"], at)
}

fn ends(Segment { start, end }: Segment) -> Attributes {
    ["from_x", "from_y", "to_x", "to_y"].into_iter().zip([start.x, start.y, end.x, end.y].map(metres)).collect()
}

fn sides(Bounds { min, max }: Bounds) -> Attributes {
    ["min_x", "min_y", "max_x", "max_y"].into_iter().zip([min.x, min.y, max.x, max.y].map(metres)).collect()
}

fn text(attrs: &[(&'static str, &str)]) -> Attributes {
    attrs.iter().map(|&(name, value)| (name, value.to_owned())).collect()
}

pub(super) fn obstacle(figure: &Figure) -> String {
    let mut corners = figure.corners[..figure.corners.len() - usize::from(figure.is_solid)].to_vec();
    if figure.is_solid {
        polygon::make_anticlockwise(&mut corners);
    }
    let closed = text(if figure.is_solid { &[("closed", "1")] } else { &[] });
    element("Obstacle", &closed, &corners.into_iter().map(vertex).collect::<Vec<_>>())
}

impl Draft {
    pub fn add(&mut self, piece: Piece, layer: &str) -> Result<(), EditError> {
        let (change, tag) = match piece {
            Piece::Walls(figures) => (self.walls(&figures, layer)?, "Obstacle"),
            Piece::Span(kind, span) => self.span(kind, span, layer)?,
            Piece::Box(kind, area) => self.boxed(kind, area, layer)?,
            Piece::Import(lines) => {
                let wanted = if self.has_people() { &lines[..1] } else { &lines };
                (self.beside_its_like("Building", wanted.join("\n"))?, "Building")
            }
            Piece::FloorPlan(path, corner, width) => {
                let attrs = [
                    ("file_name", reference(&path, self.scene_home())),
                    ("x", metres(corner.x)),
                    ("y", metres(corner.y)),
                    ("width", metres(width)),
                ];
                (self.beside_its_like("FloorPlan", element("FloorPlan", &attrs, &[]))?, "FloorPlan")
            }
            Piece::Strokes(strokes) => {
                let row =
                    |points: &[DVec2]| points.iter().map(|&at| point("Point", ["x", "y"], at)).collect::<String>();
                let stroke =
                    |points: &Vec<DVec2>| element("Stroke", &text(&[]), &points.chunks(3).map(row).collect::<Vec<_>>());
                let xml = element("Guidance", &text(&[]), &strokes.iter().map(stroke).collect::<Vec<_>>());
                (self.beside_its_like("Guidance", xml)?, "Stroke")
            }
        };
        self.change(&[change], Some(tag))
    }

    pub fn has_people(&self) -> bool {
        ["People", "Seating", "AgentGroup", "AgentSet"].iter().any(|tag| self.has(tag))
    }

    fn on_layer(&self, layer: &str) -> Attributes {
        text(&[("layer", layer)]).into_iter().filter(|_| layer != self.ground()).collect()
    }

    fn plain(&self, tag: &'static str, attrs: &[Attributes]) -> Result<(Change, &'static str), EditError> {
        Ok((self.beside_its_like(tag, element(tag, &attrs.concat(), &[]))?, tag))
    }

    fn span(&self, kind: SpanKind, span: Segment, layer: &str) -> Result<(Change, &'static str), EditError> {
        let name = |word| vec![("name", self.numbered_name(word))];
        let placed = |tag, word, more: &[(&'static str, &str)]| {
            self.plain(tag, &[name(word), ends(span), self.on_layer(layer), text(more)])
        };
        let least = match kind {
            SpanKind::Flight | SpanKind::Escalator => 1.0,
            SpanKind::Gates | SpanKind::Lift => 0.6,
            SpanKind::Train => 1.4,
            _ => 0.0,
        };
        if span.length() < least {
            return Err(EditError::TooShort(least));
        }
        let next = || {
            self.storey_beside(layer, 1).or(self.storey_beside(layer, -1)).ok_or(EditError::Lacks("a second storey"))
        };
        let flight = |tag, word, width| {
            self.plain(
                tag,
                &[name(word), text(&[("from", layer), ("to", next()?)]), ends(span), text(&[("width", width)])],
            )
        };
        match kind {
            SpanKind::Door if self.lies_on(span, layer, Role::Wall) => placed("Door", "door", &[("opens_wall", "1")]),
            SpanKind::Door if self.lies_on(span, layer, Role::Floor) => Err(EditError::DoorOnFloorEdge),
            SpanKind::Door => placed("Door", "door", &[]),
            SpanKind::Exit => placed("Exit", "exit", &[]),
            SpanKind::Line => placed("Line", "line", &[]),
            SpanKind::Gates => {
                let gates = (span.length() / 0.9).floor().clamp(1.0, 1000.0).to_string();
                placed("GateLine", "gates", &[("gates", &gates)])
            }
            SpanKind::Counter => {
                placed("Counter", "counter", &[("service_dist", "u"), ("service_min", "5"), ("service_max", "15")])
            }
            SpanKind::Train => {
                let doors = (span.length() / 9.0).round().clamp(1.0, 200.0).to_string();
                placed("Train", "train", &[("doors", &doors), ("at", "60")])
            }
            SpanKind::Flight => flight("Stairs", "flight", "1.2"),
            SpanKind::Escalator => flight("Escalator", "escalator", "1"),
            SpanKind::StairCore => {
                next()?;
                let frame =
                    [("x", span.start.x), ("y", span.start.y), ("angle", span.vector().to_angle().to_degrees())];
                self.plain("StairCore", &[name("stairs"), frame.map(|(name, value)| (name, metres(value))).into()])
            }
            SpanKind::Lift => {
                next()?;
                let names = ('A'..='Z').map(String::from).chain((27..).map(|number: u32| number.to_string()));
                let width = metres((span.length() + 0.5).min(20.0));
                self.plain("Lift", &[vec![("name", self.free_name(names))], ends(span), vec![("width", width)]])
            }
        }
    }

    fn boxed(&self, kind: BoxKind, area: Bounds, layer: &str) -> Result<(Change, &'static str), EditError> {
        let on_layer = self.on_layer(layer);
        let named = |tag, word, more: &[(&'static str, &str)]| {
            self.plain(tag, &[vec![("name", self.numbered_name(word))], sides(area), on_layer.clone(), text(more)])
        };
        let people = |kind, numbers: &[(&'static str, &str)]| match self.has_states() {
            true => Ok((
                self.group([text(&[("type", kind)]), text(numbers), sides(area)].concat(), &on_layer)?,
                "Generator",
            )),
            false => self.plain("People", &[text(numbers), sides(area), on_layer.clone()]),
        };
        match kind {
            BoxKind::Room => named("Room", "room", &[("walls", "1")]),
            BoxKind::Area => named("Area", "area", &[]),
            BoxKind::Place => named("Place", "place", &[("wait_dist", "c"), ("wait_value", "30")]),
            BoxKind::Refuge => named("Refuge", "refuge", &[]),
            BoxKind::Smoke => {
                self.plain("Smoke", &[sides(area), on_layer, text(&[("extinction", "2"), ("rise", "60")])])
            }
            BoxKind::Goal => Ok((self.goal([sides(area), on_layer].concat())?, "Goal")),
            BoxKind::Source => people("source", &[("rate", "2"), ("count", "50")]),
            BoxKind::People => {
                people("fill", &[("count", &area.size().element_product().clamp(1.0, 1000.0).floor().to_string())])
            }
            BoxKind::Seating => {
                let [seats, rows] =
                    (area.size() / dvec2(0.55, 0.9) + 1e-6).floor().clamp(DVec2::ONE, DVec2::splat(300.0)).into();
                let values = [("x", area.max.x), ("y", area.min.y), ("angle", 90.0), ("rows", rows), ("seats", seats)];
                self.plain("Seating", &[values.map(|(name, value)| (name, metres(value))).into(), on_layer])
            }
        }
    }

    /// Returns a change that adds walls to the layer's last set of ordinary fixed walls, or to a new set.
    fn walls(&self, figures: &[Figure], layer: &str) -> Result<Change, EditError> {
        if !figures.iter().flat_map(|it| &it.corners).all(|corner| corner.abs().max_element() <= WORLD_LIMIT) {
            return Err(EditError::PastWorldLimit);
        }
        let ((document, _), scene) = self.experiment()?;
        let obstacles = figures.iter().map(obstacle).collect::<Vec<_>>();
        let is_ordinary = |set: &Node| {
            set.attr("type").is_some_and(|kind| kind.eq_ignore_ascii_case("explicit"))
                && set.attr("layer").unwrap_or(self.ground()) == layer
                && set.attr("name").is_none()
                && set.flag("present") != Some(false)
                && set.number("class").is_none_or(|class| class == 1.0)
        };
        match scene.all("ObstacleSet").filter(is_ordinary).last() {
            Some(set) => Ok(Change::Append((document, set.id), obstacles.join("\n"))),
            None => self.beside_its_like(
                "ObstacleSet",
                element("ObstacleSet", &[text(&[("type", "explicit")]), self.on_layer(layer)].concat(), &obstacles),
            ),
        }
    }

    /// Returns a change that adds a goal to the set of the selected goal, or else to the last set.
    fn goal(&self, place: Attributes) -> Result<Change, EditError> {
        let ((document, _), behavior) = self.machine()?;
        let chosen = self
            .selected()
            .map(|part| self.resolved(part))
            .and_then(|it| if it.is("Goal") { it.parent() } else { Some(it) });
        let set = chosen.filter(|it| it.is("GoalSet")).or(behavior.all("GoalSet").last());
        let id =
            set.iter().flat_map(|set| set.all("Goal")).filter_map(|goal| goal.number("id")).fold(-1.0, f64::max) + 1.0;
        let xml = element("Goal", &[text(&[("type", "AABB"), ("id", &id.to_string())]), place].concat(), &[]);
        Ok(match set {
            Some(set) => Change::Append((document, set.id), xml),
            None => Change::Append((document, behavior.id), element("GoalSet", &text(&[("id", "0")]), &[xml])),
        })
    }

    /// Returns a change that adds a group with the last group's profile and state, or else the first profile and state.
    fn group(&self, generator: Attributes, on_layer: &Attributes) -> Result<Change, EditError> {
        let (_, scene) = self.experiment()?;
        let (_, behavior) = self.machine()?;
        let selector = |tag: &str, root: Node, choice: &str| {
            let usual = scene.all("AgentGroup").last().and_then(|group| group.first(tag)?.attr("name"));
            let name = usual
                .or(root.first(choice).and_then(|first| first.attr("name")))
                .ok_or(EditError::Lacks("a profile"))?;
            Ok::<_, EditError>(element(tag, &[("type", "const"), ("name", name)], &[]))
        };
        let inside = [
            selector("ProfileSelector", scene, "AgentProfile")?,
            selector("StateSelector", behavior, "State")?,
            element("Generator", &generator, &[]),
        ];
        self.beside_its_like("AgentGroup", element("AgentGroup", on_layer, &inside))
    }

    /// Scales the selected floor plan, or else the last, so that a span of it has this length and keeps its start.
    pub fn scale_plan(&mut self, span: Segment, length: f64) -> Result<(), EditError> {
        let chosen = self.floor_plans().find(|(part, _)| Some(*part) == self.selected()).or(self.floor_plans().last());
        let (part, plan) = chosen.ok_or(EditError::NoFloorPlan)?;
        let factor = length / span.length();
        let corner = span.start + (plan.corner.truncate() - span.start) * factor;
        let values = [("x", corner.x), ("y", corner.y), ("width", plan.width * factor)];
        self.change(&values.map(|(name, value)| Change::Set(*part, name.into(), metres(value))), None)
    }

    /// Says whether an element stands for a plan in another file.
    pub fn is_linked(&self, part: super::Part) -> bool {
        let node = self.node(part);
        node.is("Building") || (node.is("ObstacleSet") && node.attr("file_name").is_some())
    }

    /// Replaces a linked plan by the elements that it stands for, so that they can be edited.
    pub fn detach(&mut self, part: super::Part) -> Result<(), EditError> {
        let mut report = throng_core::input::Report::default();
        let xml = crate::project::shorthand::detached(self.resolved(part), &mut report);
        let cause = || report.into_diagnostics().pop().map(|problem| problem.message).unwrap_or_default();
        let xml = xml.ok_or_else(|| EditError::UnreadablePlan(cause()))?;
        self.change(&[Change::Remove(part), Change::After(part, xml)], None)
    }
}
