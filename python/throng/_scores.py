"""Compares a run with a recording."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._geometry import Shape
from ._trajectories import Trajectories
from .errors import CommandError

# A speed is taken over this many seconds, so that the sway of a head does not count.
STRIDE = 1.0
# A figure that the run cannot give, and a run that does not clear, count as at least this error.
FAILURE = 1.0


@dataclass(frozen=True)
class Score:
    """How far a run is from a recording. `error` is the mean relative error of its figures, and at least 1 unless it cleared."""

    error: float
    real: dict[str, float]
    simulated: dict[str, float | None]
    cleared: bool

    def __repr__(self) -> str:
        def row(name: str, real: float) -> str:
            own = self.simulated[name]
            return f"{name:<12}{real:>9.3f}" + (f"{'none':>11}" if own is None else f"{own:>11.3f}{own / real - 1:>+8.1%}")

        note = "" if self.cleared else "; not everyone finished"
        rows = [f"{'':<12}{'real':>9}{'simulated':>11}", *(row(*item) for item in self.real.items())]
        return "\n".join([*rows, f"Mean error: {self.error:.1%}{note}"])


def whole_figures(tracks: Trajectories) -> dict[str, float | None]:
    people = tracks._people
    times = tracks.times
    if not len(people):
        return dict.fromkeys(["travel_time", "speed", "outflow"])
    first = np.flatnonzero(np.diff(people, prepend=-1))
    last = np.append(first[1:], len(people)) - 1

    is_own = people[1:] == people[:-1]
    span = max(1, round(STRIDE / float(np.median(np.diff(times)[is_own])))) if is_own.any() else 1
    is_own = people[span:] == people[:-span]
    positions = tracks.positions
    distance = np.linalg.norm(positions[span:] - positions[:-span], axis=1)[is_own].sum()
    seconds = (times[span:] - times[:-span])[is_own].sum()

    departures = np.sort(times[last])
    early = int(0.2 * (len(departures) - 1))
    late = len(departures) - 1 - early
    window = departures[late] - departures[early]
    return {
        "travel_time": float(np.mean(times[last] - times[first])),
        "speed": float(distance / seconds) if seconds > 0 else None,
        "outflow": float((late - early) / window) if window > 0 and len(departures) >= 10 else None,
    }


class Scorer:
    """Measures a recording once, and then scores runs against it."""

    def __init__(self, real: Trajectories, line: Shape | None, area: Shape | None) -> None:
        self._line = line
        self._area = area
        figures = self._figures(real)
        self._real = {name: value for name, value in figures.items() if value}
        missing = figures.keys() - self._real.keys()
        if not self._real or (missing and (line is not None or area is not None)):
            raise CommandError(f"the recording has no {' or '.join(sorted(missing))} there; too few people pass the line or area")

    def _figures(self, tracks: Trajectories) -> dict[str, float | None]:
        figures = whole_figures(tracks)
        if self._line is None and self._area is None:
            return figures
        measured = tracks.measure(line=self._line, area=self._area)
        return {"travel_time": figures["travel_time"]} | {
            key: measured[key] for key in ("flow", "density", "speed") if key in measured
        }

    def score(self, tracks: Trajectories, summary: dict[str, Any]) -> Score:
        figures = self._figures(tracks)
        # Someone who found no room where the real person appeared has spent that time in the same queue.
        if figures["travel_time"] is not None:
            figures["travel_time"] += summary["entry_delay"]
        simulated = {name: figures[name] for name in self._real}
        errors = [FAILURE if own is None else abs(own / self._real[name] - 1) for name, own in simulated.items()]
        cleared = summary["ended"] == "all_final"
        return Score(max(float(np.mean(errors)), 0.0 if cleared else FAILURE), dict(self._real), simulated, cleared)
