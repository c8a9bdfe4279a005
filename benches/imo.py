"""Judges IMO's 12 verification tests, which are in scenes/imo.

The tests are reconstructed from public descriptions, which set no tolerances. Those below are throng's own.
"""

import csv
import math
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from layouts import Summary, throng_json
from rimea import Verdict, falls, listed

Rows = list[dict[str, str]]


@dataclass
class Runner:
    throng: Path
    suite: str = "imo"

    def __call__(self, test: int, *more: object) -> Summary:
        return throng_json(self.throng, "run", f"{self.suite}-{test}", "--threads", 1, *more)

    def cleared(self, test: int, *more: object) -> Summary:
        summary = self(test, *more)
        if summary["ended"] != "all_final":
            raise RuntimeError(f"test {test} did not clear with {more}: {summary['remaining_reasons']}")
        return summary

    def tables(self, test: int) -> tuple[Rows, Rows]:
        """The trajectories and the journeys."""
        with tempfile.TemporaryDirectory() as folder:
            paths = Path(folder) / "tracks.csv", Path(folder) / "journeys.csv"
            self.cleared(test, "-o", paths[0], "--journeys", paths[1])
            tracks, journeys = (list(csv.DictReader(path.read_text().splitlines())) for path in paths)
        return tracks, journeys


# A test has its name, its criterion and its judge.
Test = tuple[str, str, Callable[[Runner], Verdict]]


def place(row: dict[str, str]) -> tuple[float, float]:
    return float(row["x"]), float(row["y"])


def walk(test: int, expected: float, run: Runner, *more: object) -> Verdict:
    start, end = (line["first_crossing"] for line in run.cleared(test, *more)["lines"].values())
    return f"{end - start:.1f} s", abs(end - start - expected) <= 0.05 * expected


def exit_flow(run: Runner) -> Verdict:
    door = run.cleared(4)["exits"]["exit"]
    flow = door["count"] / door["last"]
    return f"{flow:.2f} persons/s", door["count"] == 100 and flow <= 1.33


def responses(run: Runner) -> Verdict:
    tracks, journeys = run.tables(5)
    errors = []
    for person in journeys:
        own = [row for row in tracks if row["id"] == person["id"]]
        # Someone who waits may step aside for a passer-by, so the start is when they have gone a metre.
        start = next(row for row in own if math.dist(place(row), place(own[0])) > 1)
        errors.append(float(start["time"]) - float(person["premove_time"]))
    in_range = all(10 <= float(person["premove_time"]) <= 100.1 for person in journeys)
    return f"{min(errors):.1f} to {max(errors):.1f} s", in_range and min(errors) > 0 and max(errors) <= 2


def corner(run: Runner) -> Verdict:
    places = [place(row) for row in run.tables(6)[0]]
    outside = sum(not (0 <= x <= 12 and y >= 0 and (x >= 10 or y <= 2)) for x, y in places)
    return f"{outside} positions in a wall", outside == 0


def speeds(run: Runner) -> Verdict:
    tracks = run.tables(7)[0]
    before, after = ({row["id"]: place(row) for row in tracks if float(row["time"]) == time} for time in (5, 15))
    found = sorted(math.dist(after[person], start) / 10 for person, start in before.items())
    # This is the Kolmogorov-Smirnov distance from the uniform distribution, which 50 draws exceed 0.23 once in 100.
    distance = max(abs((speed - 0.97) / 0.65 - (rank + side) / 50) for rank, speed in enumerate(found) for side in (0, 1))
    return f"{found[0]:.2f} to {found[-1]:.2f} m/s, distance {distance:.2f}", found[0] > 0.96 and found[-1] < 1.63 and distance < 0.23


def counterflow(run: Runner) -> Verdict:
    times = [run.cleared(8, f"--set=against={count}")["lines"]["far room"]["last_crossing"] for count in (0, 10, 50, 100)]
    return f"{listed(times, 0)} s", falls(times[::-1])


def large_room(run: Runner) -> Verdict:
    four, two = (run.cleared(9, f"--set=north={is_open}")["clearance_time"] for is_open in (1, 0))
    return f"{four:.0f} and {two:.0f} s", 1.7 <= two / four <= 2.2


def assigned_exits(run: Runner) -> Verdict:
    main, second = (door["count"] for door in run.cleared(10)["exits"].values())
    return f"{main} by the main exit, {second} by the second", (main, second) == (15, 8)


def queues(run: Runner) -> Verdict:
    densities = [area["busiest_period"]["density"] for area in run.cleared(11)["areas"].values()]
    return f"{listed(densities, 1)} persons/m²", min(densities) > 2


def diagram(run: Runner) -> Verdict:
    areas = [run(12, f"--set=density={density}", "--duration=20")["areas"]["middle"] for density in (2, 5)]
    moderate, dense = (area["density"] * area["speed"] for area in areas)
    return f"{moderate:.2f} at 2 persons/m², and {dense:.2f} at 5", dense < moderate


TESTS: list[Test] = [
    ("Corridor", "40 s, within 5%", partial(walk, 1, 40)),
    ("Up stairs", "10 s, within 5%", partial(walk, 2, 10)),
    ("Down stairs", "10 s, within 5%", partial(walk, 3, 10)),
    ("Exit flow", "At most 1.33 persons/s", exit_flow),
    ("Response times", "Each has gone a metre within 2 s after its time", responses),
    ("Corner", "All get round, and nobody enters a wall", corner),
    ("Speeds", "Uniform from 0.97 to 1.62 m/s", speeds),
    ("Counterflow", "The time rises against 0, 10, 50 and 100 people", counterflow),
    ("Large room", "Half the exits take 1.7 to 2.2 times as long", large_room),
    ("Assigned exits", "Everyone uses their own exit", assigned_exits),
    ("Queues", "Over 2 persons/m² before the corridor and the stair", queues),
    ("Flow and density", "Fewer persons per metre and second in the denser crowd", diagram),
]
