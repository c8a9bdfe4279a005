"""Reads shapes: lists of points, boxes, circles, and anything with a `__geo_interface__`, such as shapely's geometries."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import Floats, floats, points
from ._elements import Element
from .errors import CommandError

# A shape is corner points, a box of (min_x, min_y, max_x, max_y), a Circle, or a shapely geometry.
Shape = Any
# A polygon is its outline, followed by its holes.
Polygon = list[Floats]
# A circle becomes a polygon with this many corners.
CIRCLE_CORNERS = 64


@dataclass(frozen=True)
class Circle:
    centre: tuple[float, float]
    radius: float

    def corners(self) -> Floats:
        angles = np.arange(CIRCLE_CORNERS) * math.tau / CIRCLE_CORNERS
        return np.asarray(point(self.centre, "centre") + self.radius * np.stack([np.cos(angles), np.sin(angles)], axis=1))


def finite(array: Floats, name: str) -> Floats:
    if not np.isfinite(array).all():
        raise CommandError(f"{name} has a number that is not finite")
    return array


def point(value: Any, name: str) -> Floats:
    array = floats(getattr(value, "__geo_interface__", {"coordinates": value}).get("coordinates"), name)
    if array.shape != (2,):
        raise CommandError(f"{name} must be a point (x, y), not {value!r}")
    return finite(array, name)


def signed_area(ring: Floats) -> float:
    offsets = ring - ring[0]
    return float(np.sum(offsets[:-1, 0] * offsets[1:, 1] - offsets[1:, 0] * offsets[:-1, 1])) / 2


def wound(ring: Floats, anticlockwise: bool) -> Floats:
    return ring if (signed_area(ring) > 0) == anticlockwise else ring[::-1]


def ring_of(corners: Any, name: str) -> Floats:
    ring = finite(points(corners, name), name)
    ring = np.compress((ring != np.roll(ring, -1, axis=0)).any(axis=1), ring, axis=0)
    if len(ring) < 3 or signed_area(ring) == 0:
        raise CommandError(f"{name} has no area, or its outline crosses itself")
    return ring


def polygons(shape: Shape, name: str) -> list[Polygon]:
    if isinstance(shape, Circle):
        return [[ring_of(shape.corners(), name)]]
    if hasattr(shape, "__geo_interface__"):
        geometry = shape.__geo_interface__
        if geometry["type"] not in ("Polygon", "MultiPolygon") or not geometry["coordinates"]:
            raise CommandError(f"{name} must be a polygon that is not empty, and is {shape}"[:200])
        pieces = [geometry["coordinates"]] if geometry["type"] == "Polygon" else geometry["coordinates"]
        return [[ring_of([corner[:2] for corner in ring], name) for ring in piece] for piece in pieces]
    array = floats(shape, name)
    if array.shape == (4,):
        west, south, east, north = array
        if not (west < east and south < north):
            raise CommandError(f"{name} is a box of (min_x, min_y, max_x, max_y), and {tuple(array.tolist())} is none")
        array = np.array([[west, south], [east, south], [east, north], [west, north]])
    return [[ring_of(array, name)]]


def polygon(shape: Shape, name: str) -> Polygon:
    pieces = polygons(shape, name)
    if len(pieces) > 1:
        raise CommandError(f"{name} must be in one piece, and has {len(pieces)}")
    return pieces[0]


def outline(shape: Shape, name: str) -> Floats:
    ring, *holes = polygon(shape, name)
    if holes:
        raise CommandError(f"{name} cannot have holes")
    return ring


def without_holes(rings: Polygon) -> Floats:
    """Joins each hole to the outline by a cut of no width, which leaves the inside as it was."""
    joined = wound(rings[0], anticlockwise=True)
    for hole in rings[1:]:
        hole = wound(hole, anticlockwise=False)
        at, start = np.unravel_index(np.linalg.norm(joined[:, None] - hole, axis=2).argmin(), (len(joined), len(hole)))
        joined = np.concatenate([joined[: at + 1], hole[start:], hole[: start + 1], joined[at:]])
    return joined


def lines(shape: Shape, name: str) -> list[Floats]:
    geometry = getattr(shape, "__geo_interface__", {"type": "LineString", "coordinates": shape})
    if geometry["type"] not in ("LineString", "LinearRing", "MultiLineString"):
        raise CommandError(f"{name} must be a line, and is a {geometry['type']}")
    parts = geometry["coordinates"] if geometry["type"] == "MultiLineString" else [geometry["coordinates"]]
    found = [finite(points(part, name), name) for part in parts]
    if not found or min(map(len, found)) < 2:
        raise CommandError(f"{name} needs two or more points")
    return found


def vertices(ring: Floats) -> list[Element]:
    return [Element("Vertex", p_x=x, p_y=y) for x, y in ring]


def goal_element(shape: Shape, name: str, attributes: dict[str, Any]) -> Element:
    """Returns the `<Goal>` of a rectangle or a circle, which are the areas that a goal can be."""
    if isinstance(shape, Circle):
        x, y = point(shape.centre, name)
        return Element("Goal", type="circle", x=x, y=y, radius=shape.radius, **attributes)
    ring = wound(outline(shape, name), anticlockwise=True)
    centre = ring.mean(axis=0)
    distances = np.linalg.norm(ring - centre, axis=1)
    sides = np.roll(ring, -1, axis=0) - ring
    lengths = np.linalg.norm(sides, axis=1)
    is_cyclic = np.allclose(distances, distances[0], rtol=1e-6)
    if is_cyclic and len(ring) == 4 and (sides == 0).any(axis=1).all():
        (min_x, min_y), (max_x, max_y) = ring.min(axis=0), ring.max(axis=0)
        return Element("Goal", type="AABB", min_x=min_x, min_y=min_y, max_x=max_x, max_y=max_y, **attributes)
    if is_cyclic and len(ring) == 4:
        angle = math.degrees(math.atan2(sides[0, 1], sides[0, 0]))
        return Element(
            "Goal", type="OBB", x=ring[0, 0], y=ring[0, 1], width=lengths[0], height=lengths[1], angle=angle, **attributes
        )
    if is_cyclic and len(ring) >= 16 and np.allclose(lengths, lengths[0], rtol=1e-3):
        return goal_element(Circle((centre[0], centre[1]), float(distances[0])), name, attributes)
    raise CommandError(f"{name} must be a rectangle or a circle; give several the same name for another shape")
