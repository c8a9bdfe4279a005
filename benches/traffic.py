#!/usr/bin/env python3
"""Print the figures of docs/traffic.md.

    benches/traffic.py speed            an hour of four lanes on 1 km, at one car a second
    benches/traffic.py us101 FOLDER     the clips in FOLDER/us101_trajectories.csv, beside interpolation
    benches/traffic.py records          the records of the bundled highway
"""

import argparse
import csv
import io
import json
import math
import random
import subprocess
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from speed import build_release

HEADER = "id,length,width,entry_time,entry_lane,entry_speed,exit_time,exit_lane,exit_speed"
LANES, STEP_S, CHANGE_S = 4, 0.1, 4.0
US101_LANE_M = 3.4

Rows = list[dict[str, float]]


@dataclass
class Car:
    record: str
    length: float
    wish: float
    speed: float
    lane: int
    s: float = 0.0
    # While it changes lane it also blocks the one that it leaves.
    left_lane: int = 0
    changed_at: float = -CHANGE_S

    def acceleration(self, leader: "Car | None") -> float:
        """By the intelligent driver model."""
        free = 1 - (self.speed / self.wish) ** 4
        if not leader:
            return 1.2 * free
        wanted = 2 + max(0, self.speed * 1.2 + self.speed * (self.speed - leader.speed) / 3.1)
        return max(-3, 1.2 * (free - (wanted / max(0.1, leader.s - self.s - (leader.length + self.length) / 2)) ** 2))


def synthetic(length: float, seconds: float) -> str:
    """Records, in order of exit, of drivers who follow and overtake each other. One arrives each second on average."""
    draws, rows, arrived, entered = random.Random(1), [HEADER], 0, 0
    cars: list[Car] = []
    for step in range(round((seconds + length / 10) / STEP_S)):
        now = step * STEP_S
        lanes = [[car for car in cars if lane in (car.lane, car.left_lane)] for lane in range(LANES + 2)]

        def ahead(car: Car, lane: int, lanes: list[list[Car]] = lanes) -> Car | None:
            return min((it for it in lanes[lane] if it.s > car.s), key=lambda it: it.s, default=None)

        for car in cars:
            car.left_lane *= now - car.changed_at < CHANGE_S
            own = min(car.acceleration(ahead(car, lane)) for lane in (car.lane, car.left_lane or car.lane))
            other = car.lane + draws.choice((-1, 1))
            if draws.random() < 0.05 and not car.left_lane and 1 <= other <= LANES and car.s < length - 150:
                is_free = all(abs(it.s - car.s) > 20 + 4 * abs(it.speed - car.speed) for it in lanes[other])
                if is_free and car.acceleration(ahead(car, other)) > own + 0.2:
                    car.left_lane, car.lane, car.changed_at = car.lane, other, now
                    lanes[other].append(car)
            car.speed = max(0, car.speed + own * STEP_S)
            car.s += car.speed * STEP_S
            if car.s >= length:
                rows.append(f"{car.record},{now - (car.s - length) / car.speed:.2f},{car.lane},{car.speed:.2f}")
        cars = [car for car in cars if car.s < length]
        arrived += now < seconds and draws.random() < STEP_S
        lane = draws.randint(1, LANES)
        if entered < arrived and all(car.s > 40 for car in lanes[lane]):
            is_lorry, entered = lane > 2 and draws.random() < 0.2, entered + 1
            size, wish = ((12.0, 2.5), draws.uniform(21, 24)) if is_lorry else ((4.5, 1.8), draws.uniform(26, 34) - lane + 1)
            speed = min([wish] + [car.speed + 1 for car in lanes[lane] if car.s < 100])
            cars.append(Car(f"{entered},{size[0]},{size[1]},{now:.2f},{lane},{speed:.2f}", size[0], wish, speed, lane))
    return "\n".join(rows) + "\n"


def grouped(text: str, *keys: str) -> dict[tuple[str, ...], Rows]:
    groups: dict[tuple[str, ...], Rows] = defaultdict(list)
    for row in csv.DictReader(io.StringIO(text)):
        groups[tuple(row[key] for key in keys)].append({name: float(row[name]) for name in row if name not in keys})
    return groups


def reconstruct(throng: Path, records: str, *road: str) -> tuple[Any, str, float]:
    """The summary, the paths, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as folder:
        output, began = Path(folder) / "paths.csv", time.perf_counter()
        command = [str(throng), "traffic", "-", *road, "--json", "-o", str(output)]
        summary = json.loads(subprocess.check_output(command, input=records, text=True))
        seconds = time.perf_counter() - began
        return summary, output.read_text(), seconds


def overlaps(paths: dict[tuple[str, ...], Rows], records: str) -> int:
    sizes, count = grouped(records, "id"), 0
    moments: dict[float, Rows] = defaultdict(list)
    for car, path in paths.items():
        for row in path:
            moments[row["time"]].append({**row, "length": sizes[car][0]["length"], "width": sizes[car][0]["width"]})
    for cars in moments.values():
        cars.sort(key=lambda it: it["s"])
        for index, a in enumerate(cars):
            near = cars[index + 1 : index + 12]
            count += sum(2 * (b["s"] - a["s"]) < a["length"] + b["length"] and 2 * abs(b["d"] - a["d"]) < a["width"] + b["width"] for b in near)
    return count


def speed(throng: Path, seconds: float) -> None:
    records = synthetic(1000, seconds)
    summary, paths, took = reconstruct(throng, records, "--lanes", str(LANES), "--length", "1000")
    print(f"{summary['reconstructed']} reconstructed, {len(summary['failed'])} failed, {summary['lane_changes']} lane changes")
    print(f"{took:.1f} s, {seconds / took:.0f} times real time; {overlaps(grouped(paths, 'id'), records)} overlaps")


def us101(throng: Path, folder: Path) -> None:
    clips: dict[str, dict[str, Rows]] = defaultdict(dict)
    for (clip, car), rows in grouped((folder / "us101_trajectories.csv").read_text(), "clip", "vehicle").items():
        if rows[-1]["t"] >= 4 and all(row["lane"] <= 5 for row in rows):
            clips[clip][car] = rows[: (len(rows) - 1) // 5 * 5 + 1]
    errors: dict[str, list[float]] = defaultdict(list)
    done = touching = changes = same_lane = 0
    for cars in clips.values():
        ends = {car: [[end[key] for key in ("t", "lane", "speed", "s")] for end in (rows[0], rows[-1])] for car, rows in cars.items()}
        lines = [[car, cars[car][0]["length"], cars[car][0]["width"], *a[:3], *b[:3], a[3], b[3]] for car, (a, b) in ends.items()]
        records = "\n".join([HEADER + ",entry_s,exit_s", *(",".join(map(str, line)) for line in lines)])
        summary, text, _ = reconstruct(throng, records, "--lanes", "5", "--length", "300", "--lane-width", str(US101_LANE_M))
        paths = grouped(text, "id")
        done, touching, changes = done + len(paths), touching + overlaps(paths, records), changes + summary["lane_changes"]
        for (car,), path in paths.items():
            (_, _, v0, s0), (seconds, _, v1, s1) = ends[car]
            for planned, real in zip(path, cars[car]):
                u = real["t"] / seconds
                cubic = s0 + (s1 - s0) * u * u * (3 - 2 * u) + seconds * u * (1 - u) * (v0 * (1 - u) - v1 * u)
                for name, s in (("throng", planned["s"]), ("Cubic Hermite", cubic), ("Linear", s0 + (s1 - s0) * u)):
                    errors[name].append((s - real["s"]) ** 2)
                same_lane += planned["lane"] == real["lane"]
    print(f"{done} of {sum(map(len, clips.values()))} cars, {touching} overlaps, {changes} lane changes")
    print(f"In the right lane {same_lane / len(errors['throng']):.1%} of the time")
    for name, squares in errors.items():
        print(f"| {name} | {math.sqrt(sum(squares) / len(squares)):.3f} m |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["speed", "us101", "records"])
    parser.add_argument("folder", nargs="?", type=Path, default=Path())
    parser.add_argument("--seconds", type=float, default=3600)
    parser.add_argument("--throng", type=Path, help="a binary to use, in place of a fresh release build")
    arguments = parser.parse_args()
    if arguments.what == "records":
        print(synthetic(400, 120), end="")
        return
    throng = arguments.throng or build_release()
    if arguments.what == "speed":
        speed(throng, arguments.seconds)
    else:
        us101(throng, arguments.folder)


if __name__ == "__main__":
    main()
