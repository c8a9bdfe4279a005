#!/usr/bin/env python3
"""Compare models with measured crowds and published figures, run the RiMEA cases, and write docs/validation.md.

    benches/validate.py DATA [--throng BINARY]     everything; DATA holds the experiments that the page lists
    benches/validate.py --check                    only walker's cases that need no data, on few seeds; writes nothing

It fails on any miss by walker. Without --throng it builds one. It needs numpy, and matplotlib except with --check.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean

import rimea
import scores
from layouts import (
    Box,
    Summary,
    corridor,
    door,
    hall,
    simulate,
    single_file_speed,
    table,
    throng_json,
)
from speed import ROOT
from tracks import Tracks

OTHER_MODELS = ["anticipation", "collision_free", "orca"]
# None of these was used in calibration.
SEEDS = [1, 2, 3, 4, 5]
# This share of the measured figures must hold with the default parameters.
LEAST_SHARE = 0.9
PAGE = ROOT / "docs" / "validation.md"


@dataclass
class Trial:
    """A figure that is taken from a run under some model and seed, and the range that passes."""

    name: str
    reference: str
    limits: tuple[float, float]
    # This gives None if the run should have cleared, and did not.
    figure: Callable[[Path, str, int], float | None]

    def passes(self, figures: list[float | None]) -> bool:
        return all(it is not None and self.limits[0] <= it <= self.limits[1] for it in figures)

    def cell(self, figures: list[float | None]) -> str:
        known = [it for it in figures if it is not None]
        spread = [f"{mean(known):.2f} ({min(known):.2f}–{max(known):.2f})"] if known else []
        text = ", ".join(spread + [f"{figures.count(None)} never cleared"] * (None in figures))
        return text if self.passes(figures) else f"**{text}**"


def file_speed(per_metre: float, throng: Path, model: str, seed: int) -> float:
    return float(simulate(throng, corridor(0.7, per_metre, 40), "--model", model, "--seed", seed)["areas"]["area"]["speed"] or 0)


def specific_flow(width: float, depth: float, component: str, throng: Path, model: str, seed: int) -> float | None:
    with tempfile.TemporaryDirectory() as folder:
        roadmap = Path(folder) / "roadmap.txt"
        roadmap.write_text(f"3\n1 -0.6 0\n2 {depth + 0.6} 0\n1 {depth + 1} 0\n2\n0 1\n1 2\n")
        scene = door(width, depth, component).replace('type="road_map"', f'type="road_map" file_name="{roadmap}"')
        run = simulate(throng, scene, "--model", model, "--seed", seed)
    return float(run["lines"]["line"]["flow"]) / width if run["ended"] == "all_final" else None


def peak_density(door_attributes: str | None, throng: Path, model: str, seed: int) -> float:
    squares: list[Box] = [(x / 2 - 2, y / 2 - 1, x / 2, y / 2 + 1) for x in range(-8, 1) for y in range(-2, 3)]
    return Tracks.simulated(throng, hall(door_attributes), "--model", model, "--seed", seed, steps_per_frame=5).peak_density(squares)


def file_trial(per_metre: float) -> Trial:
    law = single_file_speed(per_metre)
    return Trial(f"{per_metre} persons/m", f"{law:.2f}", (law - 0.2, law + 0.2), partial(file_speed, per_metre))


def door_trial(width: float) -> Trial:
    return Trial(f"{width} m", "1.8 to 2.4", (0.9 * 1.8, 1.1 * 2.4), partial(specific_flow, width, 0.5, "route"))


def gate_trial(component: str) -> Trial:
    return Trial(f"`{component}`", "clears, at 1 or more", (1, 1.1 * 2.4), partial(specific_flow, 0.6, 1.2, component))


def density_trial(name: str, door_attributes: str | None) -> Trial:
    return Trial(name, "under 6", (0, 6), partial(peak_density, door_attributes))


TRIALS = {
    "single-file": [file_trial(per_metre) for per_metre in (0.6, 0.9, 1.2, 1.6, 2.0)],
    "doors": [door_trial(width) for width in (1.0, 1.25, 1.5, 1.75, 2.0)],
    "packing": [density_trial("A gap", None), density_trial("A door at its design flow", ""), density_trial("A shut door", 'open_at="999"')],
}
GATES = [gate_trial(component) for component in ("route", "road_map", "nav_mesh", "goal")]


def trial_table(throng: Path, pool: Executor, trials: list[Trial], models: list[str], seeds: list[int]) -> tuple[str, bool]:
    """The table, and whether the first model passes every trial."""
    figures = [[list(pool.map(partial(trial.figure, throng, model), seeds)) for model in models] for trial in trials]
    rows = [[trial.name, trial.reference, *map(trial.cell, own)] for trial, own in zip(trials, figures, strict=True)]
    passes = all(trial.passes(own[0]) for trial, own in zip(trials, figures, strict=True))
    return table(["", "Expected", *(f"`{model}`" for model in models)], rows), passes


def concourse(throng: Path, pool: Executor, seeds: list[int]) -> tuple[str, bool]:
    def run(more: list[str], seed: int) -> Summary:
        return throng_json(throng, "run", "concourse", "--threads=1", "--seed", seed, *more)

    cases = {"As bundled": [], 'With `r="0.2"`': ["--set=Common.r=0.2"]}
    times = {name: [it["clearance_time"] for it in pool.map(partial(run, more), seeds) if it["clearance_time"]] for name, more in cases.items()}
    rows = [[name, f"{len(own)} of {len(seeds)}", f"{mean(own):.0f} s" if own else ""] for name, own in times.items()]
    return table(["", "Runs that clear", "Mean time"], rows), all(len(own) == len(seeds) for own in times.values())


def rimea_table(throng: Path, pool: Executor) -> tuple[str, bool]:
    verdicts = list(pool.map(lambda case: case[2](rimea.Runner(throng)), rimea.CASES))
    numbered = zip(range(1, 17), rimea.CASES, verdicts, strict=True)
    rows = [[f"{number}. {name}", rule, found, "yes" if passes else "**no**"] for number, (name, rule, _), (found, passes) in numbered]
    return table(["Case", "To pass", "Found", "Passed"], rows), all(passes for _, passes in verdicts)


def measured_tables(throng: Path, data: Path, pool: Executor) -> dict[str, tuple[str, bool]]:
    fitted = scores.score(throng, data, "walker", SEEDS, pool)
    shown = {scores.LEFT_OUT_HEAD: scores.score(throng, data, "walker", SEEDS, pool, left_out=True), scores.FITTED_HEAD: fitted}
    shown |= dict(scores.peer_scores(fitted))
    others = {f"`{model}`": scores.score(throng, data, model, SEEDS[:1], pool) for model in OTHER_MODELS}
    scores.plot(shown, PAGE.parent / "images" / "validation.png")
    passes = mean(it.holds() for it in fitted) >= LEAST_SHARE and all(it.has_cleared for it in fitted)
    return {"overview": (scores.overview(shown | others), passes), "runs": (scores.details(shown), True)}


def fill_page(tables: dict[str, tuple[str, bool]]) -> None:
    """Replaces what stands between each pair of markers."""
    page = PAGE.read_text()
    for name, (text, _) in tables.items():
        before, rest = page.split(f"<!-- {name} -->")
        page = f"{before}<!-- {name} -->\n{text}\n<!-- end -->{rest.split('<!-- end -->', 1)[1]}"
    PAGE.write_text(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--throng", type=Path)
    arguments = parser.parse_args()
    if bool(arguments.data) == arguments.check:
        parser.error("name the folder of the experiments, or pass --check")
    if not arguments.throng:
        subprocess.run(["cargo", "build", "--release", "--no-default-features", "--target-dir", "target/headless"], cwd=ROOT, check=True)
    throng = arguments.throng or ROOT / "target" / "headless" / "release" / "throng"
    models = ["walker"] if arguments.check else ["walker", "anticipation", "orca"]
    seeds = SEEDS[:1] if arguments.check else SEEDS
    many_seeds = list(range(1, 3 if arguments.check else 21))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tables = measured_tables(throng, arguments.data, pool) if arguments.data else {}
        tables |= {name: trial_table(throng, pool, trials, models, seeds) for name, trials in TRIALS.items()}
        tables["gates"] = trial_table(throng, pool, GATES, ["walker"], many_seeds)
        tables["concourse"] = concourse(throng, pool, many_seeds)
        tables["rimea"] = rimea_table(throng, pool)
    print("\n\n".join(text for text, _ in tables.values()))
    if not arguments.check:
        fill_page(tables)
    if missed := [name for name, (_, passes) in tables.items() if not passes]:
        sys.exit(f"walker has missed a target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
