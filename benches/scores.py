"""Scores models on the measured runs, and shows the scores as tables and as a picture."""

import json
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean

import peer
from calibrate import LEFT_OUT, Parameters, with_parameters
from experiments import EXPERIMENTS, RUNS, Run, tolerance
from layouts import table
from tracks import Tracks

Figures = dict[str, float]
UNITS = {"flow": "persons/s", "speed": "m/s", "density": "persons/m²"}
LEFT_OUT_HEAD = "`walker`, left out"
FITTED_HEAD = "`walker`, fitted"


@dataclass
class Score:
    """One figure of one run, as a model gives it."""

    run: Run
    figure: str
    real: float
    found: float
    has_cleared: bool

    def holds(self) -> bool:
        return self.has_cleared and abs(self.found - self.real) <= tolerance(self.figure, self.real)

    def error(self) -> float:
        return abs(self.found / self.real - 1)

    def cell(self) -> str:
        text = f"{self.found:.2f}" + ("" if self.has_cleared else " †")
        return text if self.holds() else f"**{text}**"


def scored(run: Run, real: Figures, found: Figures) -> list[Score]:
    return [Score(run, figure, value, found[figure], bool(found["cleared"])) for figure, value in real.items()]


def repeat(throng: Path, data: Path, model: str, seeds: list[int], run: Run, parameters: Parameters) -> list[Score]:
    real = run.recording.tracks(data)
    scene = with_parameters(run.scene(real), parameters)
    repeats = [Tracks.simulated(throng, scene, "--model", model, "--seed", seed) for seed in seeds]
    figures = [run.figures(tracks) for tracks in repeats]
    means = {figure: mean(it[figure] for it in figures) for figure in figures[0]}
    return scored(run, run.figures(real), means | {"cleared": all(map(run.is_sound, repeats))})


def score(throng: Path, data: Path, model: str, seeds: list[int], pool: Executor, left_out: bool = False) -> list[Score]:
    """With `left_out`, each run gets the parameters that were fitted without its experiment."""
    folds = json.loads(LEFT_OUT.read_text()) if left_out else {}
    parameters = [folds.get(run.experiment, {}) for run in RUNS]
    return [it for scores in pool.map(partial(repeat, throng, data, model, seeds), RUNS, parameters) for it in scores]


def peer_scores(like: list[Score]) -> Iterator[tuple[str, list[Score]]]:
    for model, results in json.loads(peer.RESULTS.read_text()).items():
        known = [(it, results[it.run.recording.file]) for it in like if it.run.recording.file in results]
        yield f"JuPedSim's `{model}`", [Score(it.run, it.figure, it.real, found[it.figure], found["cleared"]) for it, found in known]


def overview(columns: dict[str, list[Score]]) -> str:
    def row(name: str, scores: list[Score]) -> list[str]:
        by_experiment = [[it.error() for it in scores if it.run.experiment == experiment] for experiment in EXPERIMENTS]
        uncleared = {it.run.recording.file for it in scores if not it.has_cleared}
        held = f"{sum(it.holds() for it in scores)} of {len(scores)}"
        return [name, held, str(len(uncleared)), f"{mean(it.error() for it in scores):.1%}", *(f"{mean(it):.0%}" if it else "" for it in by_experiment)]

    return table(["", "Figures that hold", "Runs not cleared", "Mean error", *EXPERIMENTS], (row(*column) for column in columns.items()))


def details(columns: dict[str, list[Score]]) -> str:
    def row(first: Score) -> list[str]:
        own = [[it.cell() for it in scores if (it.run, it.figure) == (first.run, first.figure)] for scores in columns.values()]
        is_new_run = first.figure == "flow" or first.run.experiment == EXPERIMENTS[-1]
        return [f"{first.run.experiment}, {first.run.name}" if is_new_run else "", first.figure, f"{first.real:.2f}", *map("".join, own)]

    return table(["Run", "Figure", "Measured", *columns], map(row, columns[FITTED_HEAD]))


def plot(columns: dict[str, list[Score]], path: Path) -> None:
    import matplotlib.pyplot as plt

    picture, axes = plt.subplots(1, len(UNITS), figsize=(13, 4.6), layout="constrained")
    for axis, (figure, unit) in zip(axes, UNITS.items(), strict=True):
        reals = sorted(it.real for it in columns[FITTED_HEAD] if it.figure == figure)
        axis.fill_between(reals, *([it + sign * tolerance(figure, it) for it in reals] for sign in (-1, 1)), color="0.88", label="tolerance")
        for (name, scores), marker in zip(columns.items(), "o.x+", strict=True):
            own = [it for it in scores if it.figure == figure]
            axis.plot([it.real for it in own], [it.found for it in own], marker, label=name.replace("`", ""))
        axis.set(title=f"{figure.capitalize()}, {unit}", xlabel="measured", ylabel="simulated", xlim=0, ylim=0)
    axes[0].legend()
    picture.savefig(path, dpi=90)
