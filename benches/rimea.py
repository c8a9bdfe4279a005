"""The 16 RiMEA cases of scenes/rimea, each with what counts as passing it."""

import csv
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import mean

from layouts import Summary, throng_json

Row = dict[str, float]
# What was found, and whether that passes.
Verdict = tuple[str, bool]


@dataclass
class Runner:
    throng: Path
    seed: int = 1

    def __call__(self, case: str, *more: object, **parameters: float) -> Summary:
        settings = [f"--set={name}={value}" for name, value in parameters.items()]
        summary = throng_json(self.throng, "run", f"rimea-{case}", "--threads", 1, "--seed", self.seed, *settings, *more)
        if summary["ended"] != "all_final":
            raise RuntimeError(f"case {case} did not clear with {parameters}: {summary['stuck'][:3]}")
        return summary

    def tracks(self, case: str) -> list[list[Row]]:
        with tempfile.TemporaryDirectory() as folder:
            self(case, "-o", Path(folder) / "tracks.csv")
            people: dict[str, list[Row]] = {}
            for row in csv.DictReader((Path(folder) / "tracks.csv").read_text().splitlines()):
                people.setdefault(row["id"], []).append({key: float(value) for key, value in row.items()})
        return list(people.values())


def listed(values: list[float], decimals: int) -> str:
    return ", ".join(f"{value:.{decimals}f}" for value in values)


def falls(values: list[float]) -> bool:
    return all(first > second for first, second in pairwise(values))


def corridor(run: Runner) -> Verdict:
    time = run("1")["travel_time"]["max"]
    return f"{time:.1f} s", 26 <= time <= 34


def stair(run: Runner, case: str, speed: float) -> Verdict:
    lines = run(case)["lines"]
    time = lines["end"]["first_crossing"] - lines["start"]["first_crossing"]
    return f"{time:.1f} s against {10 / speed:.1f} s", abs(time * speed / 10 - 1) <= 0.05


def diagram(run: Runner) -> Verdict:
    areas = [run("4", density=density)["areas"].values() for density in (0.5, 1, 2, 3, 4, 5, 6)]
    speeds = [mean(area["speed"] for area in three) for three in areas]
    return f"{listed(speeds, 2)} m/s", falls(speeds)


def premovement(run: Runner) -> Verdict:
    starts = [next(row["time"] for row in track if (row["x"], row["y"]) != (track[0]["x"], track[0]["y"])) for track in run.tracks("5")]
    error = max(abs(start - 10 * (index + 1)) for index, start in enumerate(starts))
    return f"At most {error:.1f} s off", error <= 0.5


def corner(run: Runner) -> Verdict:
    rows = [row for track in run.tracks("6") for row in track]
    inside = sum(not (0 < row["x"] < 12 and row["y"] > 0 and (row["y"] < 2 or row["x"] > 10)) for row in rows)
    return f"All arrive; {inside} positions in a wall", inside == 0


def ages(run: Runner) -> Verdict:
    assigned, tracks = {20: 1.62, 30: 1.54, 40: 1.48, 50: 1.41, 60: 1.27, 70: 1.07}, run.tracks("7")
    found = [mean(track[-1]["x"] / track[-1]["time"] for track in tracks if track[0]["class"] == age) for age in assigned]
    error = max(abs(speed / wanted - 1) for speed, wanted in zip(found, assigned.values(), strict=True))
    return f"{listed(found, 2)} m/s; at most {error:.1%} off", error <= 0.05


def building(run: Runner) -> Verdict:
    times = [run("8", speed=speed)["clearance_time"] for speed in (0.5, 0.75, 1.0, 1.3)]
    return f"{listed(times, 0)} s", falls(times)


def large_room(run: Runner) -> Verdict:
    four, two = (run("9", north_open=is_open)["clearance_time"] for is_open in (1, 0))
    return f"{four:.0f} s and {two:.0f} s: {two / four:.2f} times", 1.7 <= two / four <= 2.2


def assigned_routes(run: Runner) -> Verdict:
    by_second = [index for index, track in enumerate(run.tracks("10")) if track[-1]["x"] > 19]
    return f"{23 - len(by_second)} by the main exit, {len(by_second)} by the second", by_second == list(range(15, 23))


def exit_choice(run: Runner) -> Verdict:
    nearer, farther = (line["crossings"] for line in run("11")["lines"].values())
    return f"{nearer} by the nearer, {farther} by the farther", nearer > farther > 0


def bottlenecks(run: Runner) -> Verdict:
    near, far = (run("12", goal=goal)["clearance_time"] for goal in (0, 10))
    short, long = (run("12", length=length)["clearance_time"] for length in (0.2, 5))
    waits = [area["waiting_inside"] for area in run("12c")["areas"].values()]
    flows = [run("12", width=width)["lines"]["passage"]["flow"] for width in (0.8, 1.0, 1.2)]
    found = f"a: {near:.0f} and {far:.0f} s; b: {short:.0f} and {long:.0f} s; c: waits of {listed(waits, 1)} s; d: {listed(flows, 2)} a second"
    return found, near <= far and short < long and waits[1] < waits[0] / 4 and falls(flows[::-1])


def loaded_stairs(run: Runner) -> Verdict:
    up, down = (run("13", rise=rise) for rise in (3, -3))
    speeds, times = [it["areas"]["stair"]["speed"] for it in (up, down)], [it["clearance_time"] for it in (up, down)]
    queue = up["areas"]["foot"]["peak_density"]
    found = f"Up and down: {listed(speeds, 2)} m/s level, clear in {listed(times, 0)} s; up to {queue:.1f} persons/m² at the foot"
    return found, speeds[0] < speeds[1] and times[0] > times[1] and queue > 2


def storeys(run: Runner) -> Verdict:
    upstairs, level = (line["crossings"] for line in run("14")["lines"].values())
    return f"{upstairs} over the stairs, {level} on the level", upstairs + level == 100


def crowd_at_corner(run: Runner) -> Verdict:
    bend, short, long = (line["last_crossing"] for line in run("15")["lines"].values())
    return f"Short {short:.0f} s, bend {bend:.0f} s, long {long:.0f} s", short < bend < long


def single_file(run: Runner) -> Verdict:
    bands = {0.3: (0.84, 1.47), 1.5: (0.11, 0.49), 2.7: (0.02, 0.21)}
    speeds = [run("16", density=density)["areas"]["file"]["speed"] for density in bands]
    return f"{listed(speeds, 2)} m/s", all(low <= speed <= high for speed, (low, high) in zip(speeds, bands.values(), strict=True))


# Each with its name and its criterion.
CASES: list[tuple[str, str, Callable[[Runner], Verdict]]] = [
    ("Corridor", "40 m in 26 to 34 s", corridor),
    ("Up stairs", "The assigned speed within 5%", lambda run: stair(run, "2", 0.6)),
    ("Down stairs", "The same", lambda run: stair(run, "3", 0.7)),
    ("Fundamental diagram", "Speed falls at 0.5, 1, 2, 3, 4, 5 and 6 persons/m²", diagram),
    ("Pre-movement", "Each starts within 0.5 s of its time", premovement),
    ("Corner", "All get round, and nobody enters a wall", corner),
    ("Speeds by age", "Each age's mean within 5%", ages),
    ("Parameter study", "Time falls at speeds of 0.5, 0.75, 1 and 1.3 m/s", building),
    ("Large room", "Half the exits take 1.7 to 2.2 times as long", large_room),
    ("Assigned routes", "Everyone uses their own exit", assigned_routes),
    ("Exit choice", "Most take the nearer exit, and some divert", exit_choice),
    ("Bottlenecks", "A nearer goal is no slower; a longer passage is; of two in a row, the second has under a quarter of the wait; flow rises with width", bottlenecks),
    ("Stairs under load", "Descent is faster, and a queue forms at the foot", loaded_stairs),
    ("Choice between storeys", "None: the route is reported", storeys),
    ("Crowd at a corner", "The bend's time lies between the two straight ones'", crowd_at_corner),
    ("Single file", "0.84 to 1.47, 0.11 to 0.49 and 0.02 to 0.21 m/s at 0.3, 1.5 and 2.7 persons/m", single_file),
]
