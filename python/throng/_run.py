"""A run that has been simulated."""

from __future__ import annotations

import html
import math
import os
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ._arrays import whole
from ._geometry import Shape
from ._pictures import Picture, shoot
from ._player import MOST_FRAMES, MOST_SAMPLES, player
from ._scores import Score, Scorer
from ._simulation import Simulation
from ._trajectories import Trajectories


class Run:
    """A run from its start, which shows as a player in a notebook.

    It keeps no tracks, however large it is. A method that needs them simulates the run again, with the same result.
    """

    def __init__(self, end: Simulation) -> None:
        self._end = end
        # This has the keys of `throng run --json`.
        self.summary = end.summary

    def __reduce__(self) -> tuple[Any, ...]:
        return Run, (self._end,)

    def __repr__(self) -> str:
        return self._end._native.summary_text().rstrip()

    def _repr_html_(self) -> str:
        end = self._end
        frames = min(MOST_FRAMES, max(20, MOST_SAMPLES // max(1, self.summary["agents"])))
        tracks = self.trajectories(every=math.ceil(max(1, end.steps) / frames))
        walls = [(layer, np.array(ends)) for ends, layer in end._native.walls()]
        layers = tracks._samples[0][:, 3]
        shown = player(end._context.name, tracks.times, tracks._people, tracks.positions, layers, walls, end.layer_names)
        return f"{shown}<pre>{html.escape(repr(self))}</pre>"

    @property
    def state_hash(self) -> str:
        return self._end.state_hash

    def resume(self) -> Simulation:
        """Returns a simulation that goes on from the end of this run."""
        return self._end.fork()

    def trajectories(self, every: int = 1) -> Trajectories:
        """Returns everyone's track, from one step in `every`."""
        return self._all_tracks if every == 1 else self._tracks(whole(every, "every", least=1))

    def _tracks(self, every: int) -> Trajectories:
        end = self._end
        return Trajectories(end._native.history().trajectories(every), end._context.name, end.state_names, end.layer_names)

    @cached_property
    def _all_tracks(self) -> Trajectories:
        return self._tracks(1)

    def to_pandas(self, every: int = 1) -> Any:
        """Returns a data frame of id, frame, time, x, y, z, vx, vy, state and layer."""
        return self.trajectories(every).to_pandas()

    def to_pedpy(self, layer: str | None = None, every: int = 1) -> Any:
        """Returns a `pedpy.TrajectoryData`. PedPy knows no floors, so a run on several needs the name of one."""
        return self.trajectories(every).to_pedpy(layer)

    def score(self, real: Trajectories, *, line: Shape | None = None, area: Shape | None = None) -> Score:
        """Compares the run with a recording, by measuring both in the same way.

        The figures are the mean travel time, and the flow at `line` and the density and speed in `area`. Without either, they
        are the mean travel time, the mean speed, and the rate at which the middle 60% of the people leave.
        """
        return Scorer(real, line, area).score(self.trajectories(), self.summary)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .csv, .txt, .sqlite, .scb, .glb, .gltf or .wkt file, as `throng run -o` does."""
        self._end._native.history().save(path)

    def picture(self, time: float | None = None, *, format: Literal["png", "svg"] = "png", **flags: Any) -> Picture:
        """Renders one moment, or the end. `flags` are those of `throng shot`, such as camera="top" or show="heat"."""
        return self._end.picture(format=format, time=self._end.time if time is None else time, **flags)

    def clip(
        self, start: float = 0.0, end: float | None = None, *, format: Literal["gif", "mp4"] = "gif", **flags: Any
    ) -> Picture:
        """Renders a clip, with flags such as speed=4 and rate=10. An mp4 needs ffmpeg."""
        times = {"time": start, "to": self._end.time if end is None else end}
        return shoot(self._end._native.history(), self._end._context.plugins, format, times | flags)
