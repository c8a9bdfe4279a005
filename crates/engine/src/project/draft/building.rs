//! Adds what the user has drawn, each piece in its proper place and joined to what is there.

use super::items::GROUND;
use super::reshaping::{WELDED, metres};
use super::saving::reference;
use super::{Change, Draft, EditError, Form, Item, Role};
use crate::project::Part;
use glam::DVec2;
use std::path::PathBuf;
use throng_core::geom::{Bounds, Segment, WORLD_LIMIT, polygon};
use throng_core::input::{Node, element};
use throng_formats::Figure;

pub enum Piece {
    Walls(Vec<Figure>),
    /// A door opens the wall that it lies on, if any.
    Door(Segment),
    Goal(Bounds),
    Source(Bounds),
    Group(Bounds),
    Line(Segment),
    Area(Bounds),
    /// A floor plan has an image, a south-west corner and a width.
    FloorPlan(PathBuf, DVec2, f64),
    Strokes(Vec<Vec<DVec2>>),
}

type Attributes = Vec<(&'static str, String)>;

fn point(tag: &str, names: [&str; 2], at: DVec2) -> String {
    element(tag, &[0, 1].map(|axis| (names[axis], metres(at[axis]))), &[])
}

fn vertex(at: DVec2) -> String {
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

fn obstacle(figure: &Figure) -> String {
    let mut corners = figure.corners[..figure.corners.len() - usize::from(figure.is_solid)].to_vec();
    if figure.is_solid {
        polygon::make_anticlockwise(&mut corners);
    }
    let closed = text(if figure.is_solid { &[("closed", "1")] } else { &[] });
    element("Obstacle", &closed, &corners.into_iter().map(vertex).collect::<Vec<_>>())
}

impl Draft {
    fn root(&self, part: Option<Part>, tag: &str) -> Result<(usize, Node<'_>), EditError> {
        let found = part
            .map(|part| (part.0, self.resolved(part)))
            .filter(|(_, node)| node.is(tag) && node.first("AgentSet").is_none());
        found.ok_or_else(|| EditError::MissingRoot { tag: tag.into() })
    }

    /// Returns a change that adds `xml` after the last element with this tag, to keep the file's order.
    fn beside_its_like(&self, tag: &str, xml: String) -> Result<Change, EditError> {
        let (document, scene) = self.root(self.scene(), "Experiment")?;
        Ok(match scene.children().filter(|child| child.is(tag)).last() {
            Some(last) => Change::After((document, last.id), xml),
            None => Change::Append((document, scene.id), xml),
        })
    }

    fn named(&self, word: &str) -> Attributes {
        let is_free =
            |name: &String| self.resolved.iter().flat_map(|it| it.nodes()).all(|node| node.attr("name") != Some(name));
        vec![("name", (1..).map(|number| format!("{word} {number}")).find(is_free).unwrap_or_default())]
    }

    pub fn add(&mut self, piece: Piece, layer: &str) -> Result<(), EditError> {
        let on_layer = text(&[("layer", layer)]).into_iter().filter(|_| layer != GROUND).collect::<Attributes>();
        let simple = |tag, word, place| {
            self.beside_its_like(tag, element(tag, &[self.named(word), place, on_layer.clone()].concat(), &[]))
        };
        let (changes, tag) = match piece {
            Piece::Walls(figures) => (vec![self.walls(&figures, layer, &on_layer)?], "Obstacle"),
            Piece::Door(span) => {
                (self.opening(span, layer)?.into_iter().chain([simple("Door", "door", ends(span))?]).collect(), "Door")
            }
            Piece::Line(span) => (vec![simple("Line", "line", ends(span))?], "Line"),
            Piece::Area(area) => (vec![simple("Area", "area", sides(area))?], "Area"),
            Piece::Goal(area) => (vec![self.goal([sides(area), on_layer].concat())?], "Goal"),
            Piece::Source(area) => {
                let source = text(&[("type", "source"), ("rate", "2"), ("count", "50")]);
                (vec![self.group([source, sides(area)].concat(), &on_layer)?], "Generator")
            }
            Piece::Group(area) => {
                let count = area.size().element_product().clamp(1.0, 1000.0).floor().to_string();
                (
                    vec![self.group([text(&[("type", "fill"), ("count", &count)]), sides(area)].concat(), &on_layer)?],
                    "Generator",
                )
            }
            Piece::FloorPlan(path, corner, width) => {
                let home =
                    self.scene().filter(|_| self.has_home).map(|scene| self.node(scene).document.source.path.as_path());
                let attrs = [
                    ("file_name", reference(&path, home)),
                    ("x", metres(corner.x)),
                    ("y", metres(corner.y)),
                    ("width", metres(width)),
                ];
                (vec![self.beside_its_like("FloorPlan", element("FloorPlan", &attrs, &[]))?], "FloorPlan")
            }
            Piece::Strokes(strokes) => {
                let row =
                    |points: &[DVec2]| points.iter().map(|&at| point("Point", ["x", "y"], at)).collect::<String>();
                let stroke =
                    |points: &Vec<DVec2>| element("Stroke", &text(&[]), &points.chunks(3).map(row).collect::<Vec<_>>());
                let xml = element("Guidance", &text(&[]), &strokes.iter().map(stroke).collect::<Vec<_>>());
                (vec![self.beside_its_like("Guidance", xml)?], "Stroke")
            }
        };
        self.change(&changes, Some(tag))
    }

    /// Returns a change that adds walls to the layer's last set of ordinary fixed walls, or to a new set.
    fn walls(&self, figures: &[Figure], layer: &str, on_layer: &Attributes) -> Result<Change, EditError> {
        if !figures.iter().flat_map(|it| &it.corners).all(|corner| corner.abs().max_element() <= WORLD_LIMIT) {
            return Err(EditError::PastWorldLimit);
        }
        let (document, scene) = self.root(self.scene(), "Experiment")?;
        let obstacles = figures.iter().map(obstacle).collect::<Vec<_>>();
        let is_ordinary = |set: &Node| {
            set.attr("type").is_some_and(|kind| kind.eq_ignore_ascii_case("explicit"))
                && set.attr("layer").unwrap_or(GROUND) == layer
                && set.attr("name").is_none()
                && set.flag("present") != Some(false)
                && set.number("class").is_none_or(|class| class == 1.0)
        };
        match scene.all("ObstacleSet").filter(is_ordinary).last() {
            Some(set) => Ok(Change::Append((document, set.id), obstacles.join("\n"))),
            None => self.beside_its_like(
                "ObstacleSet",
                element("ObstacleSet", &[text(&[("type", "explicit")]), on_layer.clone()].concat(), &obstacles),
            ),
        }
    }

    /// Returns a change that adds a goal to the set of the selected goal, or else to the last set.
    fn goal(&self, place: Attributes) -> Result<Change, EditError> {
        let (document, behavior) = self.root(self.parts.behavior, "BFSM")?;
        let chosen = self
            .selected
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
        let (_, scene) = self.root(self.scene(), "Experiment")?;
        let (_, behavior) = self.root(self.parts.behavior, "BFSM")?;
        let selector = |tag: &str, root: Node, choice: &str| {
            let usual = scene.all("AgentGroup").last().and_then(|group| group.first(tag)?.attr("name"));
            let name = usual
                .or(root.first(choice).and_then(|first| first.attr("name")))
                .ok_or(EditError::MissingElement { tag: choice.into() })?;
            Ok::<_, EditError>(element(tag, &[("type", "const"), ("name", name)], &[]))
        };
        let inside = [
            selector("ProfileSelector", scene, "AgentProfile")?,
            selector("StateSelector", behavior, "State")?,
            element("Generator", &generator, &[]),
        ];
        self.beside_its_like("AgentGroup", element("AgentGroup", on_layer, &inside))
    }

    /// Takes a span out of every wall that runs along it, as two rooms may share a side.
    fn opening(&self, span: Segment, layer: &str) -> Result<Vec<Change>, EditError> {
        let shared = |edge: &Segment| {
            let part = Segment::new(edge.nearest(span.start), edge.nearest(span.end));
            (part.length() > WELDED && span.distance(part.start).max(span.distance(part.end)) < WELDED).then_some(part)
        };
        let mut changes = Vec::new();
        for item in self.items.iter().filter(|item| item.layer == layer) {
            match (item.role, item.edges().iter().zip(0..).find_map(|(edge, index)| Some((index, shared(edge)?)))) {
                (Role::Wall, Some((edge, part))) => changes.extend(self.cut(item, edge, part)?),
                (Role::Floor, Some(_)) => return Err(EditError::DoorOnFloorEdge),
                _ => {}
            }
        }
        Ok(changes)
    }

    /// Cuts a span out of a wall. A loop stays one wall, and an open line becomes two.
    fn cut(&self, wall: &Item, edge: usize, span: Segment) -> Result<Vec<Change>, EditError> {
        if wall.is_filled() {
            return Err(EditError::DoorInSolid);
        }
        let span = if span.vector().dot(wall.edges()[edge].vector()) < 0.0 { span.reversed() } else { span };
        let document = wall.part.0;
        let count = wall.handles.len();
        let written = |range: std::ops::Range<usize>| range.map(|index| self.written_corner(wall, index));
        let joined = |corners: Vec<(DVec2, String)>| {
            let distinct = corners.chunk_by(|a, b| a.0.distance(b.0) < WELDED).map(|same| same[0].1.clone());
            distinct.collect::<Vec<_>>()
        };
        let removal =
            |from: usize| wall.handles[from..].iter().map(move |handle| Change::Remove((document, handle.node)));
        let [start, end] = [span.start, span.end].map(|at| [(at, vertex(at))]);
        let outline = wall.outline();
        if outline[0].distance(outline[outline.len() - 1]) < WELDED {
            let corners = joined(
                end.into_iter().chain(written(edge + 1..count)).chain(written(0..edge + 1)).chain(start).collect(),
            );
            let opened = (wall.form == Form::Loop).then(|| Change::Set(wall.part, "closed".into(), "0".into()));
            return Ok(removal(0).chain(opened).chain([Change::Append(wall.part, corners.join("\n"))]).collect());
        }
        let rest = joined(end.into_iter().chain(written(edge + 1..count)).collect());
        let mut changes: Vec<Change> = (rest.len() > 1)
            .then(|| Change::After(wall.part, element("Obstacle", &text(&[]), &rest)))
            .into_iter()
            .collect();
        match (outline[edge].distance(span.start) < WELDED, edge) {
            (true, 0) => changes.push(Change::Remove(wall.part)),
            (true, _) => changes.extend(removal(edge + 1)),
            (false, _) => changes.extend(removal(edge + 1).chain([Change::Append(wall.part, vertex(span.start))])),
        }
        Ok(changes)
    }

    /// Returns a corner's position and its XML as the file has it, with any parameters.
    fn written_corner(&self, wall: &Item, index: usize) -> (DVec2, String) {
        let handle = &wall.handles[index];
        (handle.at, self.node((wall.part.0, handle.node)).text().lines().map(str::trim).collect::<Vec<_>>().join(" "))
    }

    /// Scales the selected floor plan, or else the last, so that a span of it has this length and keeps its start.
    pub fn scale_plan(&mut self, span: Segment, length: f64) -> Result<(), EditError> {
        let chosen = self.floor_plans().find(|(part, _)| Some(*part) == self.selected).or(self.floor_plans().last());
        let (part, plan) = chosen.ok_or(EditError::NoFloorPlan)?;
        let factor = length / span.length();
        let corner = span.start + (plan.corner.truncate() - span.start) * factor;
        let values = [("x", corner.x), ("y", corner.y), ("width", plan.width * factor)];
        self.change(&values.map(|(name, value)| Change::Set(*part, name.into(), metres(value))), None)
    }
}
