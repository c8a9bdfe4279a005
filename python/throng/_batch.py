"""Many worlds of one scene, stepped in one call."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Flags, Floats, Integers, floats, whole
from ._robots import MOST_SIGHTINGS, Lidar, Robot, Seen, Sightings, drive_numbers, index_among, sightings_of
from ._simulation import LAST_ID, Agent, Simulation
from .errors import CommandError, HistoryError

MOST_WORLDS = 1_000_000


class Batch:
    """Independent worlds, each with the result that it would give alone.

    In its arrays, the first axis is the world and the second is the agent's id. An agent that is not `present` has NaN.
    """

    def __init__(self, native: _native.Batch, first: Simulation, count: int) -> None:
        self._native = native
        self._context = first._context
        self._axes = first._axes
        self._count = count
        self.state_names = first.state_names

    def __repr__(self) -> str:
        return f"<throng.Batch of {len(self)} worlds of {self._context.name!r}>"

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Simulation:
        """Returns a copy of one world. Changing it leaves the batch as it is."""
        return Simulation(self._native.world(range(len(self))[whole(index, "an index", least=-(2**63))]), self._context)

    def __iter__(self) -> Iterator[Simulation]:
        return (self[index] for index in range(len(self)))

    def __copy__(self) -> Batch:
        return Batch(self._native.copy(), self[0], len(self))

    def __deepcopy__(self, memo: dict[int, Any]) -> Batch:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        raise HistoryError("a batch cannot be pickled; pickle its scene, or its worlds if it was made with history=True")

    def step(self, count: int = 1) -> None:
        """Advances every world by so many time steps, whether or not it has ended."""
        self._native.step(whole(count, "count"))

    def reset(self, worlds: ArrayLike | None = None) -> None:
        """Starts all worlds afresh, or those of a mask or a list of indices.

        A fork returns to the moment of forking. Any other world adds the size of the batch to its seed.
        """
        chosen = np.arange(len(self)) if worlds is None else np.atleast_1d(worlds)
        try:
            indices = np.unique(np.arange(len(self))[chosen]) if chosen.size else chosen
        except IndexError as error:
            raise CommandError(f"worlds must be a mask or indices for {len(self)} worlds: {error}") from None
        if chosen.dtype != np.bool_ and len(indices) < len(chosen):
            raise CommandError("worlds repeats an index; a mask must be of booleans, not of 0 and 1")
        self._native.reset(indices.tolist())

    @property
    def positions(self) -> Floats:
        return self._native.vectors("positions", self._axes)

    @property
    def heights(self) -> Floats:
        return self._native.vectors("positions", 3)[..., 2].copy()

    @property
    def velocities(self) -> Floats:
        return self._native.vectors("velocities", self._axes)

    @property
    def facings(self) -> Floats:
        return self._native.vectors("facings", self._axes)

    @property
    def goals(self) -> Floats:
        return self._native.vectors("goals", self._axes)

    @property
    def radii(self) -> Floats:
        return self._native.radii()

    @property
    def states(self) -> Integers:
        """Indices into `state_names`, or -1."""
        return self._native.states()

    @property
    def present(self) -> Flags:
        return self._native.states() >= 0

    @property
    def times(self) -> Floats:
        return self._native.times()

    @property
    def ended(self) -> Flags:
        return self._native.ended()

    @property
    def seeds(self) -> list[int]:
        return self._native.seeds()

    @property
    def state_hashes(self) -> list[str]:
        return [f"{it:016x}" for it in self._native.state_hashes()]

    def id_of(self, agent: Agent) -> Integers:
        """Returns the id of a robot in each world."""
        if isinstance(agent, Robot):
            return self._native.robot_ids(index_among(agent, self._context.robots))
        return np.full(len(self), whole(agent, "an id", most=LAST_ID), dtype=np.int64)

    def pose(self, agent: Agent) -> Floats:
        """Returns an agent's x, y and heading in each world."""
        ids = self.id_of(agent)
        if ids.max() >= self._native.width():
            raise CommandError(f"agent {ids.max()} is not in the scene")
        own = np.arange(len(self)), ids
        facings = self.facings[own]
        return np.column_stack([self.positions[own][:, :2], np.arctan2(facings[:, 1], facings[:, 0])])

    def prefer(self, velocities: ArrayLike) -> None:
        """Gives everyone who is present a preferred velocity, from an array like `positions`. The places of absent agents are ignored."""
        array = floats(velocities, "velocities")
        if array.ndim != 3:
            raise CommandError(f"the velocities need the shape ({len(self)}, {self._native.width()}, 2), not {array.shape}")
        self._native.prefer(array)

    def drive(
        self,
        agent: Agent,
        *,
        velocity: ArrayLike | None = None,
        speed: ArrayLike | None = None,
        turn: ArrayLike | None = None,
        pose: ArrayLike | None = None,
        seen: Seen | None = None,
    ) -> None:
        """Works like `Simulation.drive`, with one command for all worlds or one for each."""
        robot = agent if isinstance(agent, Robot) else None
        kind, numbers = drive_numbers(robot, len(self), velocity, speed, turn, pose)
        self._native.drive(self.id_of(agent).tolist(), kind, numbers, seen or (robot.seen if robot else "avoided"))

    def release(self, agents: Iterable[Agent]) -> None:
        """Hands these agents back to their states and the model, in every world where they are present."""
        for ids in [self.id_of(agent).tolist() for agent in agents]:
            self._native.release(ids)

    def touched(self, agent: Agent, *, people: bool = True, walls: bool = True) -> Flags:
        """Returns the worlds in which a driven agent touched someone or a wall during the last call of `step`."""
        return self._native.touched(self.id_of(agent).tolist(), people, walls)

    @overload
    def scan(self, agent: Agent, lidar: Lidar, hits: Literal[False] = False) -> Floats: ...
    @overload
    def scan(self, agent: Agent, lidar: Lidar, hits: Literal[True]) -> tuple[Floats, Integers]: ...
    def scan(self, agent: Agent, lidar: Lidar, hits: bool = False) -> Floats | tuple[Floats, Integers]:
        """Works like `Simulation.scan` in each world."""
        found = self._native.scan(self.id_of(agent).tolist(), lidar._native)
        return found if hits else found[0]

    def nearest(self, agent: Agent, k: int, *, range: float = math.inf, occlusion: bool = False) -> Sightings:
        """Works like `Simulation.nearest` in each world."""
        count = whole(k, "k", most=MOST_SIGHTINGS)
        return sightings_of(self._native.nearest(self.id_of(agent).tolist(), count, range, occlusion))
