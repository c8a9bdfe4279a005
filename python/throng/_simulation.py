"""One running simulation."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Floats, Integers, floats, points, spread, whole
from ._elements import property_name
from ._pictures import Picture, shoot
from ._robots import MOST_SIGHTINGS, Lidar, Robot, Seen, Sightings, drive_numbers, index_among, sightings_of
from ._window import Window
from .errors import CommandError, caution

if TYPE_CHECKING:
    from ._batch import Batch
    from ._run import Run

Agent = int | np.integer[Any] | Robot
Agents = Agent | Sequence[Agent] | Integers
LAST_ID = 2**32 - 1


@dataclass(frozen=True)
class Events:
    """What happened during a call of `step`, in order of time. It is false if nothing did."""

    entered: tuple[int, ...] = ()
    left: tuple[int, ...] = ()
    # Each item is an agent's id, and the names of its old and its new state.
    changed_state: tuple[tuple[int, str, str], ...] = ()
    # Each item is a driven agent's id, and the id of what it touched, or WALL. A pair is listed once.
    contacts: tuple[tuple[int, int], ...] = ()
    # These are the names of the scene's events that fired, and texts such as "east shuts".
    fired: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.entered or self.left or self.changed_state or self.contacts or self.fired)


NO_EVENTS = Events()


@dataclass(frozen=True)
class Context:
    """These facts about a simulation are known only in Python."""

    name: str
    robots: tuple[Robot, ...]
    plugins: tuple[str, ...]


def newcomers(positions: Floats, **columns: Any) -> SimpleNamespace:
    defaults = {"velocities": [(0, 0)] * len(positions), "properties": {}}
    absent = dict.fromkeys(["headings", "goals", "layer", "profile", "state"])
    return SimpleNamespace(positions=positions.tolist(), **(defaults | absent | columns))


def goal_rows(goal: ArrayLike, count: int, layer: str | None) -> list[tuple[float, float, str | None]]:
    return [(x, y, layer) for x, y in spread(goal, (count, 2), "goal").tolist()]


def property_columns(properties: dict[str, ArrayLike], count: int) -> dict[str, list[float]]:
    return {property_name(name): spread(values, (count,), name).tolist() for name, values in properties.items()}


def state_of(goal: ArrayLike | str | None, state: str | None) -> str | None:
    if isinstance(goal, str) and state is not None:
        raise CommandError("the name of a goal is a state, so give either that or state")
    return goal if isinstance(goal, str) else state


def replayed(history: bytes, context: Context) -> Simulation:
    return Simulation(_native.History(history, list(context.plugins)).replay(), context)


class Simulation:
    """A running crowd, flock or road, from `Project.start`.

    Its arrays are copies, with one row for each agent that is present, in order of id. Vectors have x and y, and in a flock
    also z. The same scene, seed and calls give the same result, bit for bit.
    """

    def __init__(self, native: _native.Simulation, context: Context) -> None:
        self._native = native
        self._context = context
        self._axes = 3 if native.is_flock() else 2

    def __repr__(self) -> str:
        return f"<throng.Simulation {self._context.name!r}: {len(self)} agents at {self.time:g} s>"

    def __len__(self) -> int:
        return self._native.count()

    def __bool__(self) -> bool:
        return True

    def __copy__(self) -> Simulation:
        return Simulation(self._native.copy(), self._context)

    def __deepcopy__(self, memo: dict[int, Any]) -> Simulation:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return replayed, (self._native.history().to_bytes(), self._context)

    # Stepping

    def step(self, count: int = 1) -> Events:
        """Advances by so many time steps. A crowd goes on after it has `ended`. Ctrl-C stops it between two steps."""
        rows = self._native.step(count if type(count) is int and count > 0 else whole(count, "count"))
        if rows is None:
            return NO_EVENTS
        names = self.state_names
        return Events(
            entered=tuple(row[1] for row in rows if row[0] == "entered"),
            left=tuple(row[1] for row in rows if row[0] == "left"),
            changed_state=tuple((row[1], names[row[2]], names[row[3]]) for row in rows if row[0] == "changed_state"),
            contacts=tuple(dict.fromkeys((row[1], row[2]) for row in rows if row[0] == "contact")),
            fired=tuple(row[4] for row in rows if row[4] is not None),
        )

    def run(self) -> Run:
        """Steps until the simulation has ended, and returns the whole run."""
        self._native.run(False, None)
        run = self.so_far()
        if stuck := run.summary["stuck"]:
            caution(f"{len(stuck)} stuck at the end, such as agent {stuck[0]['id']}: {stuck[0]['cause']}")
        return run

    def so_far(self) -> Run:
        """Returns the run from its start to now, for tables, files and the notebook's player."""
        from ._run import Run

        return Run(self.__copy__())

    # Reading

    @property
    def time(self) -> float:
        return self._native.time()

    @property
    def steps(self) -> int:
        return self._native.steps()

    @property
    def dt(self) -> float:
        return self._native.time_step()

    @property
    def seed(self) -> int:
        return self._native.seed()

    @property
    def ended(self) -> bool:
        """Whether everyone has finished and nobody is still to come, or the duration is over. A robot never finishes."""
        return self._native.has_ended()

    @property
    def state_hash(self) -> str:
        """A digest that is equal for runs that agree to the last bit, as `throng run --json` prints it."""
        return f"{self._native.state_hash():016x}"

    @property
    def summary(self) -> dict[str, Any]:
        """The figures so far, with the keys of `throng run --json`."""
        return dict(json.loads(self._native.summary()))

    @property
    def measurements(self) -> dict[str, float]:
        """The latest readings of the lines and areas, such as "gates.flow". Until the end, they lag by about 0.6 s."""
        return dict(self._native.measurements())

    @property
    def ids(self) -> Integers:
        return self._native.labels("ids")

    @property
    def positions(self) -> Floats:
        return self._native.vectors("positions", self._axes)

    @property
    def heights(self) -> Floats:
        """The height of the floor under each agent."""
        return self._native.vectors("positions", 3)[:, 2].copy()

    @property
    def velocities(self) -> Floats:
        return self._native.vectors("velocities", self._axes)

    @property
    def preferred_velocities(self) -> Floats:
        """The velocity that each agent wanted in the last step."""
        return self._native.vectors("preferred_velocities", self._axes)

    @property
    def facings(self) -> Floats:
        """The unit vector along which each agent faces."""
        return self._native.vectors("facings", self._axes)

    @property
    def goals(self) -> Floats:
        """The nearest place in each agent's goal where its body fits, or NaN if it has none."""
        return self._native.vectors("goals", self._axes)

    @property
    def radii(self) -> Floats:
        return self._native.radii()

    @property
    def states(self) -> Integers:
        """Indices into `state_names`."""
        return self._native.labels("states")

    @property
    def layers(self) -> Integers:
        """Indices into `layer_names`."""
        return self._native.labels("layers")

    @property
    def classes(self) -> Integers:
        return self._native.labels("classes")

    @property
    def state_names(self) -> list[str]:
        return self._native.state_names()

    @property
    def layer_names(self) -> list[str]:
        return self._native.layer_names()

    @property
    def triggers(self) -> list[str]:
        return self._native.triggers()

    def walls(self, layer: str | None = None) -> Floats:
        """Returns the two ends of each wall, shut door and edge of a floor. The default layer is the ground."""
        if layer is not None and layer not in self.layer_names:
            raise CommandError(f"there is no layer {layer!r}; the choices are {', '.join(self.layer_names)}")
        index = 0 if layer is None else self.layer_names.index(layer)
        return np.array([ends for ends, own in self._native.walls() if own == index], dtype=np.float64).reshape(-1, 2, 2)

    def read(self, **buffers: Floats) -> None:
        """Fills the caller's own float64 arrays: positions, velocities, preferred_velocities, facings or goals."""
        shapes = ((len(self), self._axes), (len(self), 3))
        for name, buffer in buffers.items():
            if name not in ("positions", "velocities", "preferred_velocities", "facings", "goals"):
                raise CommandError(f"{name} cannot be read into a buffer")
            if not (
                isinstance(buffer, np.ndarray)
                and buffer.dtype == np.float64
                and buffer.shape in shapes
                and buffer.flags.writeable
            ):
                raise CommandError(f"{name} must be a writable float64 array of the shape {shapes[0]}")
        for name, buffer in buffers.items():
            self._native.fill(name, buffer)

    def id_of(self, agent: Agent) -> int:
        """Returns the id of a robot."""
        if isinstance(agent, Robot):
            return self._native.robots()[index_among(agent, self._context.robots)]
        return whole(agent, "an id", most=LAST_ID)

    def _ids_of(self, agents: Agents) -> list[int]:
        listed: list[Any] = np.ravel(np.asarray(agents, dtype=object)).tolist()
        if any(isinstance(agent, bool | np.bool_) for agent in listed):
            raise CommandError("give ids, and not a mask; `sim.ids[mask]` has them")
        return [self.id_of(agent) for agent in listed]

    def row_of(self, agent: Agent) -> int:
        """Returns an agent's row in the arrays, which changes as others leave."""
        ids = self.ids
        wanted = self.id_of(agent)
        row = int(np.searchsorted(ids, wanted))
        if row == len(ids) or ids[row] != wanted:
            raise CommandError(f"agent {wanted} is not in the scene")
        return row

    def pose(self, agent: Agent) -> Floats:
        """Returns an agent's x and y, and its heading in radians anticlockwise from +x."""
        row = self.row_of(agent)
        facing = self.facings[row]
        return np.array([*self.positions[row, :2], math.atan2(facing[1], facing[0])])

    # Changing

    def add(
        self,
        positions: ArrayLike,
        *,
        velocities: ArrayLike = (0, 0),
        headings: ArrayLike | None = None,
        goal: ArrayLike | str | None = None,
        goal_layer: str | None = None,
        state: str | None = None,
        profile: str | None = None,
        layer: str | None = None,
        **properties: ArrayLike,
    ) -> Integers:
        """Adds agents, and returns their ids. Each other array has one value for all, or one for each.

        `goal` is the name of an exit or a goal, or points. `properties` are those of a profile, such as radius and pref_speed.
        An agent that is sent to a point waits there and never finishes, so `run` lasts for the whole duration.
        """
        if "velocity" in properties:
            raise CommandError("velocity is no property; did you mean velocities?")
        places = points(positions, "positions")
        count = len(places)
        columns = newcomers(
            places,
            velocities=spread(velocities, (count, 2), "velocities").tolist(),
            headings=None if headings is None else spread(headings, (count,), "headings").tolist(),
            goals=None if goal is None or isinstance(goal, str) else goal_rows(goal, count, goal_layer),
            properties=property_columns(properties, count),
            state=state_of(goal, state),
            profile=profile,
            layer=layer,
        )
        first, end = self._native.add(columns)
        return np.arange(first, end, dtype=np.int64)

    def remove(self, agents: Agents) -> None:
        """Takes agents away. They do not count as finished, and their ids are never reused."""
        self._native.remove(self._ids_of(agents))

    def set(
        self,
        agents: Agents,
        *,
        goal: ArrayLike | str | None = None,
        goal_layer: str | None = None,
        state: str | None = None,
        velocity: ArrayLike | None = None,
        **properties: ArrayLike,
    ) -> None:
        """Changes agents' goals, states, velocity or properties, which take the values that they take in `add`.

        A point replaces an agent's goal until it leaves its state, so someone who was heading for an exit leaves on reaching it.
        Add `state="Standing"` for them to stay there.
        """
        ids = self._ids_of(agents)
        columns: list[list[Any]] = [[(name, it) for it in own] for name, own in property_columns(properties, len(ids)).items()]
        if (state := state_of(goal, state)) is not None:
            columns.insert(0, [state] * len(ids))
        if goal is not None and not isinstance(goal, str):
            columns.append([{"goal": row} for row in goal_rows(goal, len(ids), goal_layer)])
        if velocity is not None:
            columns.append([{"velocity": row} for row in spread(velocity, (len(ids), 2), "velocity").tolist()])
        self._native.change([(own, column[row]) for row, own in enumerate(ids) for column in columns])

    def prefer(self, velocities: ArrayLike, agents: Agents | None = None) -> None:
        """Gives everyone, or these agents, preferred velocities until they are released. The model still makes them avoid."""
        if agents is None and type(velocities) is np.ndarray and velocities.ndim == 2 and velocities.dtype == np.float64:
            return self._native.prefer(velocities, None)
        ids = None if agents is None else self._ids_of(agents)
        self._native.prefer(spread(floats(velocities, "velocities"), (len(self if ids is None else ids), 2), "velocities"), ids)

    def drive(
        self,
        agent: Agent,
        *,
        velocity: ArrayLike | None = None,
        speed: float | None = None,
        turn: float | None = None,
        pose: ArrayLike | None = None,
        seen: Seen | None = None,
    ) -> None:
        """Moves a robot, or any agent, in place of the pedestrian model. The command holds until the next one.

        `velocity` is in the scene's axes. `speed` is along the heading, and `turn` in radians per second anticlockwise. Both
        ways slide along walls. `pose` is the x, y and heading to have after the next step, whatever is in the way.
        """
        robot = agent if isinstance(agent, Robot) else None
        kind, numbers = drive_numbers(robot, 1, velocity, speed, turn, pose)
        own = self.id_of(agent)
        by_id = dict(zip(self._native.robots(), self._context.robots, strict=True))
        self._native.drive(own, kind, numbers[0].tolist(), seen or (by_id[own].seen if own in by_id else "avoided"))

    def release(self, agents: Agents) -> None:
        """Hands agents that are driven, or have been given a preferred velocity, back to their states and the model."""
        self._native.change([(own, None) for own in self._ids_of(agents)])

    def open_door(self, name: str) -> None:
        self._native.set_door(name, True)

    def shut_door(self, name: str) -> None:
        self._native.set_door(name, False)

    def fire(self, trigger: str) -> None:
        """Raises an external trigger. Its events fire in the next step."""
        self._native.fire(trigger)

    # Sensing

    @overload
    def scan(self, agent: Agent, lidar: Lidar, hits: Literal[False] = False) -> Floats: ...
    @overload
    def scan(self, agent: Agent, lidar: Lidar, hits: Literal[True]) -> tuple[Floats, Integers]: ...
    def scan(self, agent: Agent, lidar: Lidar, hits: bool = False) -> Floats | tuple[Floats, Integers]:
        """Returns the range of each ray to a wall or a body. `hits` adds what it met: an id, WALL or NOTHING."""
        found = self._native.scan(self.id_of(agent), lidar._native)
        return found if hits else found[0]

    def nearest(self, agent: Agent, k: int, *, range: float = math.inf, occlusion: bool = False) -> Sightings:
        """Returns the k nearest others on an agent's floor. `occlusion` leaves out those whom walls or bodies wholly hide."""
        return sightings_of(self._native.nearest(self.id_of(agent), whole(k, "k", most=MOST_SIGHTINGS), range, occlusion))

    # Copying

    def snapshot(self) -> Snapshot:
        """Copies the whole state, for `restore`."""
        return Snapshot(self.__copy__())

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back, or forward, to a snapshot. The run then continues exactly as it did from there."""
        self.__dict__.update(snapshot._simulation.__copy__().__dict__)

    @overload
    def fork(self) -> Simulation: ...
    @overload
    def fork(self, count: int) -> Batch: ...
    def fork(self, count: int | None = None) -> Simulation | Batch:
        """Returns an independent copy, or a batch of so many copies."""
        from ._batch import MOST_WORLDS, Batch

        if count is None:
            return self.__copy__()
        return Batch(_native.Batch.forks(self._native, whole(count, "count", 1, MOST_WORLDS)), self, count)

    # Looking

    def picture(self, *, format: Literal["png", "svg"] = "png", **flags: Any) -> Picture:
        """Renders the present moment. `flags` are those of `throng shot`, such as camera="top", select=3 or show="trails"."""
        return shoot(self._native.history(), self._context.plugins, format, {"time": self.time} | flags)

    def viewer(self, speed: float | None = 1.0) -> Window:
        """Opens a window in another process, which shows this simulation as of each call of its `sync`.

        `sync` waits so that the run takes `speed` simulated seconds each second. With None, it does not wait.
        """
        return Window(self, speed)


class Snapshot:
    """The whole state of a simulation at one moment.

    Its pickle holds the scene and the calls so far, so loading it takes as long as the run took, and needs the same version of throng.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation

    def __repr__(self) -> str:
        return f"<throng.Snapshot at {self.time:g} s>"

    @property
    def time(self) -> float:
        return self._simulation.time

    def resume(self) -> Simulation:
        """Returns a new simulation in this state."""
        return self._simulation.fork()
