"""Measures real and simulated trajectories with the same code, which is independent of throng's own."""

import math
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from layouts import Box, simulate

Floats = NDArray[np.float64]
# A speed is taken over this many seconds to each side. That spans a stride, so the sway of a head does not count.
HALF_STRIDE = 0.5


@dataclass
class Tracks:
    """The rows are in order of person and time, and `interval` seconds apart."""

    ids: Floats
    times: Floats
    points: Floats
    interval: float
    # This is false if a simulation left people behind.
    is_complete: bool = True

    @classmethod
    def of(cls, ids: Floats, times: Floats, points: Floats, interval: float, is_complete: bool = True) -> "Tracks":
        order = np.lexsort((times, ids))
        return cls(ids[order], times[order], points[order], interval, is_complete)

    @classmethod
    def simulated(cls, throng: Path, scene: str, *arguments: object, steps_per_frame: int = 1) -> "Tracks":
        """Simulates in steps of 0.1 s. Fewer frames do not change the motion, and are quicker to read."""
        interval = 0.1 * steps_per_frame
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder) / "tracks.csv"
            summary = simulate(throng, scene, "--dt", interval, "--sub-steps", steps_per_frame - 1, "-o", output, *arguments)
            rows = np.loadtxt(output, delimiter=",", skiprows=1, usecols=(1, 2, 3, 4))
        return cls.of(rows[:, 1], rows[:, 0], rows[:, 2:], interval, summary["ended"] == "all_final")

    @cached_property
    def ends(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The first and the last row of each person."""
        first = np.flatnonzero(np.diff(self.ids, prepend=-1))
        return first, np.append(first[1:], len(self.ids)) - 1

    def speeds(self) -> Floats:
        first, last = self.ends
        rows = np.arange(len(self.ids))
        span = max(1, round(HALF_STRIDE / self.interval))
        before = np.maximum(rows - span, np.repeat(first, last - first + 1))
        after = np.minimum(rows + span, np.repeat(last, last - first + 1))
        distances: Floats = np.linalg.norm(self.points[after] - self.points[before], axis=1)
        return distances / np.maximum(self.times[after] - self.times[before], 1e-9)

    def crossings(self, line: Box) -> Floats:
        """The sorted times at which each person first crosses a line."""
        along = np.subtract(line[2:], line[:2])
        offsets = self.points - line[:2]
        side = offsets @ (-along[1], along[0])
        is_beside = np.abs(offsets @ along / (along @ along) - 0.5) <= 0.5
        rows = np.flatnonzero((np.diff(self.ids) == 0) & np.diff(side > 0) & (is_beside[:-1] | is_beside[1:]))
        rows = rows[np.unique(self.ids[rows], return_index=True)[1]]
        return np.sort(self.times[rows] + self.interval * side[rows] / (side[rows] - side[rows + 1]))

    def inside(self, area: Box) -> NDArray[np.bool_]:
        return np.asarray(((self.points >= area[:2]) & (self.points < area[2:])).all(axis=1))

    def steady_figures(self, line: Box, area: Box) -> dict[str, float]:
        """Flow, speed and density between the 20th and 80th percentiles of the crossing times."""
        crossings = self.crossings(line)
        if len(crossings) < 10:
            return {"flow": 0.0, "speed": 0.0, "density": 0.0}
        first = math.ceil(0.2 * len(crossings)) - 1
        last = math.floor(0.8 * len(crossings)) - 1
        seconds = crossings[last] - crossings[first]
        speeds = self.speeds()[self.inside(area) & (self.times >= crossings[first]) & (self.times < crossings[last])]
        return {
            "flow": float((last - first) / seconds),
            "speed": float(speeds.mean()) if len(speeds) else 0.0,
            "density": float(len(speeds) * self.interval / seconds / ((area[2] - area[0]) * (area[3] - area[1]))),
        }

    def laps_per_second(self, centre: tuple[float, float]) -> float:
        """The mean rate at which people go round a point, apart from the first 20 s and the last 10 s."""
        steady = (self.times >= 20) & (self.times < self.times.max() - 10)
        angles = np.arctan2(*(self.points[steady] - centre).T[::-1])
        turns = (np.diff(angles) + math.pi) % math.tau - math.pi
        return float(turns[np.diff(self.ids[steady]) == 0].mean()) / math.tau / self.interval

    def peak_density(self, areas: list[Box], seconds: float = 10) -> float:
        """The highest density that any of the areas has on average over `seconds`."""
        frames = np.rint(self.times / self.interval).astype(int)
        window = np.ones(round(seconds / self.interval))

        def peak(area: Box) -> float:
            counts = np.bincount(frames[self.inside(area)], minlength=len(window))
            return float(np.convolve(counts, window / len(window), "valid").max()) / ((area[2] - area[0]) * (area[3] - area[1]))

        return max(map(peak, areas))

    def mean_acceleration(self) -> float:
        changes = np.linalg.norm(np.diff(self.points, n=2, axis=0), axis=1)
        return float(changes[self.ids[2:] == self.ids[:-2]].mean()) / self.interval**2
