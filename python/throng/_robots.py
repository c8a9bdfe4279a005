"""Robots, how they are driven, and what they sense."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Flags, Floats, Integers, spread, whole
from ._native import Lidar as NativeLidar
from .errors import CommandError

# These ids stand for what is no agent, in the hits of a lidar and in contacts.
NOTHING = -1
WALL = -2
MOST_SIGHTINGS = 100_000

Seen = Literal["avoided", "shared", "unseen"]
DriveKind = Literal["holonomic", "differential"]


@dataclass(frozen=True)
class Robot:
    """A body that a program drives. `Project.driven` makes one, and every simulation of that project then has it."""

    index: int
    position: tuple[float, float]
    heading: float
    radius: float
    drive: DriveKind
    seen: Seen
    layer: str | None
    state: str | None


def index_among(robot: Robot, robots: tuple[Robot, ...]) -> int:
    if robots[robot.index : robot.index + 1] != (robot,):
        raise CommandError("this robot belongs to another scene, or was added after the start")
    return robot.index


def drive_numbers(
    robot: Robot | None,
    rows: int,
    velocity: ArrayLike | None,
    speed: ArrayLike | None,
    turn: ArrayLike | None,
    pose: ArrayLike | None,
) -> tuple[str, Floats]:
    """Returns the kind of a command to drive, and its numbers for each of so many worlds."""
    has_wheels = speed is not None or turn is not None
    if (velocity is not None) + has_wheels + (pose is not None) != 1:
        raise CommandError("give either velocity, or speed and turn, or pose")
    if pose is not None:
        return "pose", spread(pose, (rows, 3), "pose")
    if velocity is not None:
        if robot and robot.drive == "differential":
            raise CommandError("a differential drive cannot move sideways, so give it speed and turn")
        return "velocity", spread(velocity, (rows, 2), "velocity")
    numbers = np.empty((rows, 2))
    numbers[:, 0] = spread(0 if speed is None else speed, (rows,), "speed")
    numbers[:, 1] = spread(0 if turn is None else turn, (rows,), "turn")
    return "wheels", numbers


@dataclass(frozen=True)
class Lidar:
    """A planar range scanner. Its rays run anticlockwise across `fov` radians, centred on the heading.

    A ray that hits nothing reads `range`. `noise` is the standard deviation of a normal error in every other.
    """

    rays: int = 360
    fov: float = math.tau
    range: float = 10.0
    noise: float = 0.0
    _native: NativeLidar = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_native", NativeLidar(whole(self.rays, "rays"), self.fov, self.range, self.noise))

    def __reduce__(self) -> tuple[Any, ...]:
        return Lidar, (self.rays, self.fov, self.range, self.noise)

    @property
    def angles(self) -> Floats:
        """The angle of each ray from the heading."""
        return np.array(self._native.angles())


@dataclass(frozen=True)
class Sightings:
    """The nearest others, nearest first and in the scene's axes. Where `mask` is false, a row is padding of -1 and zeros."""

    ids: Integers
    positions: Floats
    velocities: Floats
    radii: Floats
    distances: Floats
    mask: Flags


def sightings_of(table: Floats) -> Sightings:
    ids = table[..., 0].astype(np.int64)
    return Sightings(ids, table[..., 1:3], table[..., 3:5], table[..., 5], table[..., 6], ids != NOTHING)
