"""Builds a scene in code."""

from __future__ import annotations

import copy
import difflib
from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any

from numpy.typing import ArrayLike

from . import _geometry as geometry
from . import _native
from ._arrays import Floats, points, spread, whole
from ._elements import Distribution, Element, attribute_pairs, properties_element, property_name, text_of
from ._geometry import Shape
from ._project import PathLike, Project
from ._trajectories import Trajectories
from .errors import CommandError, caution

DEFAULT_PROFILE = "person"
# These are the attributes of `<Common>` and of `<AgentGroup>`. Any other that a group is given belongs to `<AgentProfile>`.
COMMON = {"r", "pref_speed", "max_speed", "max_accel", "max_angle_vel", "neighbor_dist", "priority", "max_neighbors"}
COMMON |= {"obstacleSet", "class", "patience"}
OF_GROUP = {"layer", "moving", "party", "party_size", "premove"}


def profile_element(name: str, values: Mapping[str, Any]) -> Element:
    for key in values.keys() - COMMON:
        if meant := difflib.get_close_matches(key, [*COMMON, "radius"], 1, cutoff=0.85):
            raise CommandError(f"{key} is no property; did you mean {meant[0]}?")
    common = properties_element("Common", {key: it for key, it in values.items() if key in COMMON})
    models = [properties_element(tag, it) for tag, it in values.items() if isinstance(it, Mapping)]
    own = {key: it for key, it in values.items() if key not in COMMON and not isinstance(it, Mapping)}
    return Element("AgentProfile", common, *models, name=name, **own)


def obstacle_set(outlines: Iterable[Floats], closed: bool, attributes: Mapping[str, Any]) -> Element:
    obstacles = [Element("Obstacle", *geometry.vertices(outline), closed=closed) for outline in outlines]
    return Element("ObstacleSet", *obstacles, type="explicit", **attributes)


def coordinates(point: Any, name: str) -> list[float | str]:
    """Returns x and y, either of which may be a text with a parameter in it."""
    if isinstance(point, tuple | list) and len(point) == 2 and any(isinstance(it, str) for it in point):
        return list(point)
    return list(geometry.point(point, name))


def ends(start: ArrayLike, end: ArrayLike) -> dict[str, float | str]:
    numbers = [*coordinates(start, "start"), *coordinates(end, "end")]
    return dict(zip(["from_x", "from_y", "to_x", "to_y"], numbers, strict=True))


class Scene(Project):
    """A scene under construction. It is the same document as a project file, with the same checks and the same results.

    A shape is a list of corners, a box of (min_x, min_y, max_x, max_y), a `Circle` or a shapely geometry. Further keywords of a
    method are attributes of its element, such as `layer`. `start` reports mistakes, with the lines of `text`.
    """

    def __init__(
        self,
        *,
        model: str | None = None,
        dt: float | None = None,
        duration: float | None = None,
        flows: str | None = None,
        plugins: Iterable[PathLike] = (),
    ) -> None:
        super().__init__("unsaved.xml", {}, plugins=plugins)
        self._profiles: dict[str, dict[str, Any]] = {}
        self._group_profiles = 0
        self._begin(_native.Document(), {"model": model, "timeStep": dt, "duration": duration, "flows": flows})

    def _begin(self, document: _native.Document, project: dict[str, Any]) -> None:
        if project.get("timeStep") is not None and not project["timeStep"] > 0:
            raise CommandError(f"a time step cannot be {project['timeStep']} s")
        self._document = document
        for name, value in attribute_pairs(project):
            document.set_project(name, value)
        self.profile(DEFAULT_PROFILE)

    @classmethod
    def repeating(cls, real: Trajectories, *, model: str | None = None, dt: float | None = None, **profile: Any) -> Scene:
        """Builds a scene with a recording's walls, in which people enter where and when the real ones did, and leave where they did.

        `profile` describes them. Give the participants' free speed if it is known, such as pref_speed=Normal(1.55, 0.18).
        """
        scene = cls()
        scene._begin(_native.Document.repeating(real._native), {"model": model, "timeStep": dt})
        scene.profile(DEFAULT_PROFILE, **profile)
        if not real.walls:
            caution("the recording has no walls, so people will walk straight to their exits; give read() its walls")
        return scene

    def __copy__(self) -> Scene:
        return copy.deepcopy(self)

    def _open(self, options: SimpleNamespace) -> _native.Simulation:
        return _native.Simulation.start(self._document, options)

    @property
    def text(self) -> str:
        """The XML of the project file."""
        return self._document.text()

    def save(self, path: PathLike) -> None:
        """Writes the project file, which the viewer and every command can open. Robots are no part of it."""
        self._document.save(path)

    # Walls and floors

    def walkable(self, shape: Shape, *, layer: str = "ground", height: float = 0.0, **attributes: Any) -> str:
        """Gives the ground, or another floor, its outline. The edge is a wall, and holes are obstacles."""
        ring, *holes = geometry.polygon(shape, "the walkable area")
        floor = Element("Layer", *geometry.vertices(ring), name=layer, height=height, **attributes)
        solids = obstacle_set((geometry.wound(hole, anticlockwise=True) for hole in holes), True, {"layer": layer})
        self.add(floor, *([solids] if holes else []))
        return layer

    def obstacle(self, shape: Shape, **attributes: Any) -> None:
        """Adds a solid obstacle."""
        pieces = geometry.polygons(shape, "an obstacle")
        rings = (geometry.wound(ring, anticlockwise=index == 0) for piece in pieces for index, ring in enumerate(piece))
        self.add(obstacle_set(rings, True, attributes))

    def wall(self, line: Shape, **attributes: Any) -> None:
        """Adds a thin wall through these points."""
        self.add(obstacle_set(geometry.lines(line, "a wall"), False, attributes))

    def door(self, name: str, start: ArrayLike, end: ArrayLike, **attributes: Any) -> str:
        """Adds a door across a gap in the walls, or on the edge of a floor. It keeps to its design capacity."""
        self.add(Element("Door", name=name, **ends(start, end), **attributes))
        return name

    def stairs(self, start: tuple[str, ArrayLike], end: tuple[str, ArrayLike], width: float, **attributes: Any) -> None:
        """Adds a flight. Each end is the name of a floor, and the middle of the step there."""
        self.add(Element("Stairs", from_=start[0], to=end[0], width=width, **ends(start[1], end[1]), **attributes))

    # Places

    def exit(self, name: str, shape: Shape, **attributes: Any) -> str:
        """Adds a rectangle or a circle in which people leave, and returns its name. They take the nearest of one name."""
        self._document.add_place(name, geometry.goal_element(shape, "an exit", attributes), True)
        return name

    def goal(self, name: str, shape: Shape, **attributes: Any) -> str:
        """Adds a rectangle or a circle in which people finish and stay, and returns its name."""
        self._document.add_place(name, geometry.goal_element(shape, "a goal", attributes), False)
        return name

    def line(self, name: str, start: ArrayLike, end: ArrayLike, /, **attributes: Any) -> str:
        """Adds a line at which people are counted."""
        self.add(Element("Line", name=name, **ends(start, end), **attributes))
        return name

    def area(self, name: str, shape: Shape, **attributes: Any) -> str:
        """Adds an area in which density and speed are measured."""
        self.add(Element("Area", *geometry.vertices(geometry.outline(shape, "an area")), name=name, **attributes))
        return name

    # People

    def profile(self, name: str = DEFAULT_PROFILE, **values: Any) -> str:
        """Adds a kind of person, or changes one. Groups are of the profile "person" unless they choose another.

        `values` are properties such as radius and pref_speed, which may be distributions; attributes of `<AgentProfile>`, such
        as wheelchair; and dictionaries for the tags of models, such as ORCA={"tau": 5}.
        """
        merged = self._profiles.get(name, {}) | {property_name(key): value for key, value in values.items()}
        self._document.add_profile(profile_element(name, merged))
        self._profiles[name] = merged
        return name

    def _group(self, generator: Element, goal: str, profile: str, values: dict[str, Any]) -> None:
        if not isinstance(goal, str):
            raise CommandError(f"goal must be the name of an exit, a goal or a state, not {goal!r}")
        if isinstance(values.get("premove"), int | float):
            values["premove"] = Distribution("c", value=values["premove"])
        attributes = attribute_pairs({key: value for key, value in values.items() if key in OF_GROUP})
        if own := {key: value for key, value in values.items() if key not in OF_GROUP}:
            population = self._profiles.get(profile, {}).get("population", profile)
            name = f"{profile}_group_{self._group_profiles + 1}"
            profile = self.profile(name, **({"inherits": profile, "population": population} | own))
            self._group_profiles += 1
        self._document.add_group(generator, goal, profile, attributes)

    def fill(self, shape: Shape, count: int, goal: str = "Standing", *, profile: str = DEFAULT_PROFILE, **values: Any) -> None:
        """Scatters people over a shape, clear of walls and of each other. They head for the exit, goal or state named `goal`.

        `values` are those of `profile`, and the group's layer, moving, party, party_size and premove, its pre-movement time.
        """
        ring = geometry.without_holes(geometry.polygon(shape, "the area to fill"))
        self._group(
            Element("Generator", *geometry.vertices(ring), type="fill", count=whole(count, "count")), goal, profile, values
        )

    def place(
        self,
        positions: ArrayLike,
        goal: str = "Standing",
        *,
        enters_at: ArrayLike | None = None,
        profile: str = DEFAULT_PROFILE,
        **values: Any,
    ) -> None:
        """Puts people at these points, at the start or at the given times. It takes the `values` of `fill`."""
        places = geometry.finite(points(positions, "positions"), "positions")
        times = spread(0 if enters_at is None else enters_at, (len(places),), "enters_at")
        agents = [Element("Agent", p_x=x, p_y=y, enters_at=time or None) for (x, y), time in zip(places, times, strict=True)]
        self._group(Element("Generator", *agents, type="explicit"), goal, profile, values)

    def source(
        self,
        shape: Shape,
        rate: float,
        goal: str,
        *,
        count: int | None = None,
        start: float | None = None,
        end: float | None = None,
        arrivals: str | None = None,
        profile: str = DEFAULT_PROFILE,
        **values: Any,
    ) -> None:
        """Lets people enter a shape at a rate per second, "steady" or "poisson". It takes the `values` of `fill`."""
        corners = geometry.vertices(geometry.without_holes(geometry.polygon(shape, "a source")))
        generator = Element("Generator", *corners, type="source", rate=rate, count=count, start=start, end=end, arrivals=arrivals)
        self._group(generator, goal, profile, values)

    # Anything else

    def parameter(self, name: str, value: float | str) -> str:
        """Declares a parameter for `set` and `sweep`, and returns the text that stands for it in an attribute."""
        self.add(Element("Parameter", name=name, value=text_of(value, name)))
        return "{" + name + "}"

    def add(self, *elements: Element) -> None:
        """Adds any elements to the scene's `<Experiment>`, such as a `GateLine` or a `Lift`."""
        for element in elements:
            self._document.add(element)

    def add_behavior(self, *elements: Element) -> None:
        """Adds any elements to the behaviour's `<BFSM>`, such as a `State` or an `EventSystem`."""
        for element in elements:
            self._document.add_behavior(element)
