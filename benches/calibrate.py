#!/usr/bin/env python3
"""Fit the parameters of `walker` to the measured runs, and cross-validate the fit by experiment.

    benches/calibrate.py DATA                  fit all runs, and print the parameters
    benches/calibrate.py DATA --leave-out      fit once without each experiment, and write benches/left_out.json

Every fit starts from the same round numbers, and not from the defaults. It needs numpy. See docs/validation.md.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from experiments import EXPERIMENTS, RUNS, Run, tolerance
from layouts import Box, corridor, crowd_speed, door, single_file_speed
from speed import ROOT
from tracks import Floats, Tracks

Parameters = dict[str, float]
LEFT_OUT = ROOT / "benches" / "left_out.json"
# Each parameter has its starting value, and the standard deviation of its logarithm before any data are seen.
PRIORS = {
    "specific_flow": (1.5, 0.3),
    "jam_density": (6.0, 0.4),
    "density_range": (3.0, 0.4),
    "caution": (3.0, 0.5),
    "counterflow": (0.3, 0.7),
    "pressure": (0.3, 1.0),
    "convergence": (1.0, 1.0),
    "urgency": (1.5, 0.7),
    "relief": (0.8, 0.3),
    "standstill": (0.8, 0.15),
    "time_gap": (1.2, 0.3),
    "least_time_gap": (0.2, 0.3),
    "anticipation": (0.5, 0.4),
    "lane": (1.2, 0.3),
    "acceleration": (2.0, 0.3),
    "inertia": (0.3, 1.0),
    "spacing": (1.0, 0.7),
    "evasion": (0.5, 0.7),
    "overtaking": (0.5, 0.7),
    "spreading": (1.0, 0.7),
    "segregation": (0.3, 1.0),
    "wall_strength": (3.0, 0.5),
    "wall_range": (0.2, 0.5),
}
# Each round tries this many sets of parameters, which are spread by this share of the priors' deviations.
SAMPLES = 24
SPREAD = 0.2
# The slopes are estimated from this many of the latest rounds.
MEMORY = 4
# These weigh the squared distance from the start, and the squared length of a step, against the squared errors.
PRIOR_WEIGHT = 0.3
DAMPING = 4.0
# Beyond this many tolerances an error grows only with its logarithm, so that one jam cannot steer the fit.
LARGE_ERROR = 3.0


@dataclass
class Target:
    """A scene, and a function that gives its errors in units of their tolerances."""

    name: str
    scene: str
    errors: Callable[[Tracks], list[float]]
    steps_per_frame: int = 5


def run_errors(run: Run, real: dict[str, float], tracks: Tracks) -> list[float]:
    found = run.figures(tracks)
    return [(found[key] - value) / tolerance(key, value) for key, value in real.items()] + [3.0 * (not run.is_sound(tracks))]


def speed_errors(wanted: float, tracks: Tracks) -> list[float]:
    """Compares the speed of the rear half of a filled corridor, which the open front has not yet thinned."""
    first, last = tracks.ends
    starts = tracks.points[first, 0]
    own = (starts > np.quantile(starts, 0.25)) & (starts < np.quantile(starts, 0.5))
    middle = (first + last) // 2
    speeds = (tracks.points[last, 0] - tracks.points[middle, 0]) / (tracks.times[last] - tracks.times[middle])
    return [(float(speeds[own].mean()) - wanted) / 0.15]


def door_errors(width: float, tracks: Tracks) -> list[float]:
    """A door passes about 2 persons per metre and second, and its crowd neither packs tightly nor jitters."""
    squares: list[Box] = [(x - 2, -1, x, 1) for x in (0, -0.5, -1, -2)]
    flow = tracks.steady_figures((0, -width / 2, 0, width / 2), squares[0])["flow"] / width
    return [(flow - 2) / 0.3, max(0.0, tracks.peak_density(squares) - 5.3) / 0.3, max(0.0, tracks.mean_acceleration() - 0.4) / 0.15]


def targets(data: Path, left_out: str = "") -> list[Target]:
    """The measured runs, and a few published figures and limits that keep the fit sound beyond them."""
    kept = [(run, run.recording.tracks(data)) for run in RUNS if run.experiment != left_out]
    return [
        *(Target(f"{run.experiment}, {run.name}", run.scene(real), partial(run_errors, run, run.figures(real))) for run, real in kept),
        *(Target(f"File, {it}/m", corridor(0.7, it, 12), partial(speed_errors, single_file_speed(it))) for it in (0.9, 2.0)),
        *(Target(f"Crowd, {it}/m²", corridor(5, 5 * it, 8), partial(speed_errors, crowd_speed(it))) for it in (1, 2)),
        Target("Door, 0.8 m", door(0.8, count=130), partial(door_errors, 0.8), steps_per_frame=1),
    ]


def with_parameters(scene: str, parameters: Parameters) -> str:
    shared = " ".join(f'{name}="{value}"' for name, value in parameters.items() if name != "time_gap")
    own = f'<Walker time_gap="{parameters["time_gap"]}"/>' if parameters else ""
    return scene.replace("<Experiment>", f"<Experiment><Walker {shared}/>").replace("</AgentProfile>", f"{own}</AgentProfile>")


def parameters_at(point: Floats) -> Parameters:
    """A point gives each parameter's distance from its start, in standard deviations of its prior."""
    values = {name: start * np.exp(deviation * it) for (name, (start, deviation)), it in zip(PRIORS.items(), point, strict=True)}
    values["anticipation"] = min(values["anticipation"], 0.9)
    return {name: float(f"{value:.3g}") for name, value in values.items()}


def attempt(throng: Path, wanted: list[Target], point: Floats, seed: int) -> Floats:
    def errors(target: Target) -> list[float]:
        scene = with_parameters(target.scene, parameters_at(point))
        return target.errors(Tracks.simulated(throng, scene, "--seed", seed, steps_per_frame=target.steps_per_frame))

    return np.asarray(LARGE_ERROR * np.arcsinh(np.concatenate([errors(target) for target in wanted]) / LARGE_ERROR))


def improved(centre: Floats, points: Floats, errors: Floats) -> Floats:
    """Takes a damped Gauss-Newton step. The slopes come from a regression, because single runs are noisy."""
    offsets = points - points.mean(axis=0)
    ridge = SPREAD**2 * np.eye(len(centre))
    slopes = np.linalg.solve(offsets.T @ offsets + ridge, offsets.T @ (errors - errors.mean(axis=0))).T
    expected = errors.mean(axis=0) + slopes @ (centre - points.mean(axis=0))
    step = np.zeros(len(centre))
    for _ in range(20):
        # Errors near their tolerance weigh most, because the aim is that many figures hold.
        squares = (expected + slopes @ step) ** 2
        weighted = slopes.T * (0.3 + 3 * squares / (1 + squares**2))
        curvature = weighted @ slopes + (PRIOR_WEIGHT + DAMPING) * np.eye(len(centre))
        step = (step - np.linalg.solve(curvature, weighted @ expected + PRIOR_WEIGHT * centre)) / 2
    return centre + step


def fit(throng: Path, wanted: list[Target], rounds: int, pool: Executor, start: Floats) -> Floats:
    random = np.random.default_rng(1)
    centres = [start]
    points: list[Floats] = []
    errors: list[Floats] = []
    for _ in range(rounds):
        offsets = random.normal(0, SPREAD, (SAMPLES // 2, len(PRIORS)))
        tried = [*(centres[-1] + offsets), *(centres[-1] - offsets)]
        # The seeds differ from those of the validation, and opposite offsets share one, which cancels some noise.
        seeds = 2 * list(range(1000 + len(points), 1000 + len(points) + len(offsets)))
        errors += pool.map(partial(attempt, throng, wanted), tried, seeds)
        points += tried
        centres.append(improved(centres[-1], np.array(points[-MEMORY * SAMPLES :]), np.array(errors[-MEMORY * SAMPLES :])))
        print(f"Squared error: {np.sum(np.mean(errors[-SAMPLES:], axis=0) ** 2):.1f}", file=sys.stderr, flush=True)
    return np.asarray(np.mean(centres[-3:], axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--leave-out", action="store_true")
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--throng", type=Path, default=ROOT / "target" / "release" / "throng")
    arguments = parser.parse_args()
    with ProcessPoolExecutor(os.cpu_count()) as pool:

        def fitted(left_out: str = "") -> Parameters:
            return parameters_at(fit(arguments.throng, targets(arguments.data, left_out), arguments.rounds, pool, np.zeros(len(PRIORS))))

        if arguments.leave_out:
            LEFT_OUT.write_text(json.dumps({experiment: fitted(experiment) for experiment in EXPERIMENTS}, indent=1) + "\n")
        else:
            print(json.dumps(fitted(), indent=1))


if __name__ == "__main__":
    main()
