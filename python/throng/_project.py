"""A scene that can be started, run, swept and fitted."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, get_args

from numpy.typing import ArrayLike

from . import _native, _studies
from ._arrays import whole
from ._batch import MOST_WORLDS, Batch
from ._elements import text_of
from ._geometry import Shape, point
from ._robots import DriveKind, Robot, Seen
from ._run import Run
from ._scores import Scorer
from ._simulation import Context, Simulation, newcomers
from ._table import Table
from ._trajectories import Trajectories
from .errors import CommandError

PathLike = str | os.PathLike[str]
Settings = Mapping[str, Any]
# These keys of a setting are options of a run, and no parameters of its scene.
OPTIONS = ("model", "dt", "duration")


def robot_columns(robot: Robot) -> tuple[SimpleNamespace, str]:
    position = point(robot.position, "position")[None]
    columns = newcomers(
        position, headings=[robot.heading], properties={"r": [robot.radius]}, layer=robot.layer, state=robot.state
    )
    return columns, robot.seen


class Project:
    """A scene with its settings, from `load`. A `Scene` is a project that is built in code.

    In its methods, `set` changes parameters and attributes as `--set` does, such as {"gates": 8, "Walker.urgency": 2.5}. It also
    takes "model", "dt" and "duration".
    """

    def __init__(self, file: str, settings: Settings, behavior: str | None = None, plugins: Iterable[PathLike] = ()) -> None:
        self._file = file
        self._settings = dict(settings)
        self._behavior = behavior
        self._plugins = tuple(os.path.abspath(path) for path in plugins)
        self._robots: tuple[Robot, ...] = ()

    def __repr__(self) -> str:
        return f"<throng.{type(self).__name__} {self._file!r}>"

    def driven(
        self,
        position: ArrayLike,
        *,
        radius: float = 0.3,
        heading: float = 0.0,
        drive: DriveKind = "holonomic",
        seen: Seen = "avoided",
        layer: str | None = None,
        state: str | None = None,
    ) -> Robot:
        """Adds a robot to each simulation that starts from now on. It stands until it is driven.

        People do all the avoiding if it is "avoided", expect it to do half if "shared", and walk through it if "unseen". It
        starts in the behaviour's first state, or in `state`.
        """
        if drive not in get_args(DriveKind) or seen not in get_args(Seen):
            raise CommandError(f"drive is one of {get_args(DriveKind)}, and seen is one of {get_args(Seen)}")
        x, y = point(position, "position").tolist()
        robot = Robot(len(self._robots), (x, y), float(heading), float(radius), drive, seen, layer, state)
        self._robots += (robot,)
        return robot

    def _open(self, options: SimpleNamespace) -> _native.Simulation:
        return _native.Simulation.open(self._file, options)

    def start(self, seed: int | None = None, *, set: Settings | None = None, history: bool = True) -> Simulation:
        """Checks the scene, and starts a simulation of it. Without a seed, it has the scene's own, or 1.

        Without `history`, the calls are not logged, so the simulation cannot be pickled, saved, tabulated or shown.
        """
        settings = self._settings | dict(set or {})
        options = SimpleNamespace(
            **{name: settings.pop(name, None) for name in OPTIONS},
            seed=None if seed is None else whole(seed, "seed", most=2**64 - 1),
            settings=[(path, text_of(value, path)) for path, value in settings.items()],
            behavior=self._behavior,
            plugins=self._plugins,
            robots=[robot_columns(robot) for robot in self._robots],
            history=history,
        )
        return Simulation(self._open(options), Context(Path(self._file).stem, self._robots, self._plugins))

    def run(self, seed: int | None = None, *, set: Settings | None = None) -> Run:
        """Simulates to the end, as `throng run` does."""
        return self.start(seed, set=set).run()

    def batch(self, count: int, seed: int | None = None, *, set: Settings | None = None, history: bool = False) -> Batch:
        """Starts so many worlds, whose seeds count up from `seed`."""
        first = self.start(seed, set=set, history=history)
        return Batch(_native.Batch.seeded(first._native, whole(count, "count", 1, MOST_WORLDS)), first, count)

    def sweep(
        self,
        vary: Mapping[str, Iterable[Any]] | None = None,
        seeds: int | Iterable[int] = 10,
        *,
        set: Settings | None = None,
        score: Trajectories | None = None,
        line: Shape | None = None,
        area: Shape | None = None,
    ) -> Table:
        """Runs every combination of the values in `vary` with each seed, and returns a row of figures for each run.

        With `score`, each row also has its `error` against that recording, as in `Run.score`.
        """
        if score is None and (line is not None or area is not None):
            raise CommandError("line and area are for a score; to measure a sweep, add them to the scene")
        return _studies.sweep(self, vary or {}, seeds, set or {}, None if score is None else Scorer(score, line, area))

    def fit(
        self,
        real: Trajectories,
        bounds: Mapping[str, Sequence[float]],
        seeds: int | Iterable[int] = 3,
        *,
        set: Settings | None = None,
        line: Shape | None = None,
        area: Shape | None = None,
        rounds: int = 4,
        samples: int | None = None,
    ) -> _studies.Fit:
        """Searches between the (low, high) of each parameter for the values with the least error in `Run.score`.

        Each round tries `samples` sets of values with every seed; the default is 4, and 4 more for each parameter.
        """
        return _studies.fit(self, bounds, seeds, set or {}, Scorer(real, line, area), rounds, samples)


def load(
    file: PathLike,
    /,
    *,
    behavior: PathLike | None = None,
    plugins: Iterable[PathLike] = (),
    set: Settings | None = None,
    **parameters: Any,
) -> Project:
    """Names a project file or a bundled scene, which is read and checked when it starts.

    `parameters` and `set` hold for all its runs. `behavior` is for a scene file in Menge's form, and `plugins` are C libraries.
    """
    path = os.fspath(file)
    behavior = None if behavior is None else os.path.abspath(behavior)
    return Project(os.path.abspath(path) if os.path.exists(path) else path, dict(set or {}) | parameters, behavior, plugins)
