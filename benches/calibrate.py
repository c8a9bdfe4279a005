#!/usr/bin/env python3
"""Search for the parameters of `walker` that fit all the targets at once, by CMA-ES, starting from its defaults.

    benches/calibrate.py DATA [--minutes N] [--throng BINARY] [NAME=VALUE ...]

It needs the package cma. With no minutes, it only shows how the parameters do. See docs/validation.md.
"""

import argparse
import os
import re
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from experiments import (
    BOTTLENECKS,
    ONE_WAY,
    TWO_WAY,
    Summary,
    bend,
    corridor,
    door,
    simulate,
    single_file_speed,
)
from speed import ROOT

# The search changes each parameter by about this share.
FIRST_STEP = 0.08


@dataclass
class Target:
    name: str
    scene: str
    figure: Callable[[Summary], float]
    value: float
    # A miss of this size costs 1.
    scale: float


def speed(summary: Summary) -> float:
    return float(summary["areas"]["area"]["speed"] or 0)


def flow(summary: Summary, width: float = 1, enough: float = 99) -> float:
    return min(enough, float(summary["lines"]["line"]["flow"] or 0) / width)


def targets(throng: Path, data: Path) -> list[Target]:
    all_of_them = []
    for name, experiment in BOTTLENECKS.items():
        value = experiment.measured(throng, data)["flow"]
        all_of_them.append(Target(name, experiment.scene(data), flow, value, 0.04 * value))
        all_of_them.append(Target(f"{name}, beeline", experiment.scene(data, "goal"), flow, value, 0.04 * value))
    for index, experiment in enumerate(ONE_WAY):
        real = experiment.measured(throng, data)
        all_of_them.append(Target(experiment.file, experiment.scene(data), speed, real["speed"], 0.05))
        if index in (1, 3, 4, 5):
            all_of_them.append(Target(f"even, {real['density']:.2f}/m²", corridor(1.8, 1.8 * real["density"]), speed, real["speed"], 0.08))
    all_of_them.append(Target("two-way", TWO_WAY.scene(data), flow, TWO_WAY.measured(throng, data)["flow"], 0.2))
    for width, density in ((0.55, 0.75), (0.55, 1), (0.8, 1), (0.8, 1.5), (0.8, 2)):
        all_of_them.append(Target(f"file, {width} m, {density}/m", corridor(width, density), speed, single_file_speed(density), 0.06))
    for width, depth, component, value in ((0.6, 1.2, "route", 2.0), (1, 0.2, "route", 2.0), (2, 0.2, "route", 2.1), (1.4, 0.2, "goal", 2.1), (1.2, 4, "route", 1.9)):
        all_of_them.append(Target(f"door, {width} by {depth} m", door(width, depth, component), partial(flow, width=width), value, 0.16))
    # Not a measurement: a bend should pass no less than the design flow.
    return [*all_of_them, Target("bend", bend(4), partial(flow, width=4, enough=1.3), 1.3, 0.18)]


def attempt(throng: Path, parameters: dict[str, float], seed: int, target: Target) -> float:
    shared = " ".join(f'{name}="{value}"' for name, value in parameters.items() if name != "time_gap")
    scene = target.scene.replace("<Experiment>", f"<Experiment><Walker {shared}/>")
    return target.figure(simulate(throng, scene.replace("<Common/>", f'<Walker time_gap="{parameters["time_gap"]}"/>'), "--model=walker", f"--seed={seed}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("start", nargs="*")
    parser.add_argument("--minutes", type=float, default=0)
    parser.add_argument("--throng", type=Path, default=ROOT / "target" / "release" / "throng")
    arguments = parser.parse_intermixed_args()
    described = subprocess.check_output([arguments.throng, "describe", "walker"], text=True)
    pairs = re.findall(r"^  (\w+) +number.*?  ([\d.]+) ", described, re.MULTILINE) + [pair.split("=") for pair in arguments.start]
    best, wanted, pool = {name: float(value) for name, value in pairs}, targets(arguments.throng, arguments.data), ThreadPoolExecutor(os.cpu_count())

    def figures(parameters: dict[str, float], seed: int) -> list[float]:
        return list(pool.map(partial(attempt, arguments.throng, parameters, seed), wanted))

    def cost(found: list[float]) -> float:
        misses = [abs(figure - target.value) / target.scale for figure, target in zip(found, wanted, strict=True)]
        return sum(miss * miss if miss < 3 else 6 * miss - 9 for miss in misses)

    if arguments.minutes:
        import cma  # type: ignore[import-not-found,import-untyped,unused-ignore]

        def scaled(shares: list[float], start: dict[str, float] = best) -> dict[str, float]:
            return {name: round(float(value * share), 3) for (name, value), share in zip(start.items(), shares, strict=True)}

        search = cma.CMAEvolutionStrategy([1.0] * len(best), FIRST_STEP, {"bounds": [0.4, 1.55], "seed": 1, "verbose": -9})
        end = time.monotonic() + 60 * arguments.minutes
        while time.monotonic() < end:
            # Each round has a seed of its own, apart from those of the validation.
            tried = search.ask()
            search.tell(tried, [cost(figures(scaled(shares), 1000 + search.countiter)) for shares in tried])
            best = scaled(search.result.xfavorite)
            print(*(f"{name}={value}" for name, value in best.items()), flush=True)
    runs = [figures(best, seed) for seed in range(901, 907)]
    for index, target in enumerate(wanted):
        print(f"{target.name:26}{target.value:5.2f} |", *(f"{run[index]:5.2f}" for run in runs))
    print("Cost:", *(f"{cost(run):.0f}" for run in runs))


if __name__ == "__main__":
    main()
