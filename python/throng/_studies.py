"""Sweeps and fits, which share many runs among threads."""

from __future__ import annotations

import itertools
import math
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._arrays import Floats, floats, whole
from ._scores import Scorer
from ._table import Table
from ._trajectories import Trajectories
from .errors import CommandError, caution

if TYPE_CHECKING:
    from ._project import Project, Settings

MOST_RUNS = 1_000_000
# Each round of a fit searches a box that is this share of the last one's size, round the best values so far.
SHRINKAGE = 0.6


def flattened(summary: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in summary.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{key}.")
        elif not isinstance(value, list):
            yield prefix + key, value


def seeds_of(project: Project, seeds: int | Iterable[int], settings: Settings) -> list[int]:
    if isinstance(seeds, Iterable):
        listed = [whole(seed, "a seed", most=2**64 - 1) for seed in itertools.islice(seeds, MOST_RUNS + 1)]
        whole(len(listed), "the number of seeds", 1, MOST_RUNS)
        return listed
    first = project.start(set=settings, history=False).seed
    return list(range(first, first + whole(seeds, "seeds", 1, MOST_RUNS)))


def run_cases(
    project: Project, cases: list[dict[str, Any]], seeds: list[int], settings: Settings, scorer: Scorer | None
) -> list[dict[str, Any]]:
    """Returns a row for each case and seed. The first failure, or Ctrl-C, stops all runs."""
    stop = threading.Event()

    def run(case: dict[str, Any], seed: int) -> dict[str, Any]:
        simulation = project.start(seed, set={**settings, **case}, history=False)
        tracks = simulation._native.run(scorer is not None, stop)
        summary = simulation.summary
        figures = dict(flattened(summary)) | {"stuck": len(summary["stuck"]), "cleared": summary["ended"] == "all_final"}
        if scorer and tracks:
            score = scorer.score(Trajectories(tracks, "run"), summary)
            figures |= {"error": score.error} | {f"score.{name}": value for name, value in score.simulated.items()}
        # A parameter may have the name of a figure, such as `agents`, and then both are kept.
        clashes = case.keys() & figures.keys() - {"model"}
        return case | {"seed": seed} | {f"run.{key}" if key in clashes else key: value for key, value in figures.items()}

    # A case that cannot start should not cost the runs before it.
    for case in cases:
        project.start(seeds[0], set={**settings, **case}, history=False)
    pool = ThreadPoolExecutor(_native.thread_count())
    try:
        return [job.result() for job in [pool.submit(run, case, seed) for case in cases for seed in seeds]]
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def sweep(
    project: Project, vary: Mapping[str, Iterable[Any]], seeds: int | Iterable[int], settings: Settings, scorer: Scorer | None
) -> Table:
    values: dict[str, list[Any]] = {}
    for name, own in vary.items():
        values[name] = [] if isinstance(own, str) or not isinstance(own, Iterable) else list(itertools.islice(own, MOST_RUNS + 1))
        if name in settings:
            raise CommandError(f"{name} cannot be both varied and set")
        if not values[name]:
            raise CommandError(f"{name} needs a list of values, not {own!r}")
    seeds = seeds_of(project, seeds, {**settings, **{name: own[0] for name, own in values.items()}})
    whole(math.prod(map(len, values.values())) * len(seeds), "the number of runs", 1, MOST_RUNS)
    cases = [dict(zip(values, case, strict=True)) for case in itertools.product(*values.values())]
    rows = run_cases(project, cases, seeds, settings, scorer)
    if unfinished := sum(not row["cleared"] for row in rows):
        caution(f"in {unfinished} of {len(rows)} runs, not everyone finished, so their clearance_time is NaN")
    return Table(rows, list(values))


@dataclass(frozen=True)
class Fit:
    """The best values that a fit found, which `set` takes.

    Both errors are means over seeds that the search did not use, so luck with its own seeds does not flatter `error`.
    """

    parameters: dict[str, float]
    error: float
    # This is the error without the fitted values.
    error_before: float
    # The table has every run of the search.
    table: Table = field(repr=False)


def latin_hypercube(random: np.random.Generator, count: int, low: Floats, high: Floats) -> Floats:
    strata = np.column_stack([random.permutation(count) for _ in low])
    return np.asarray(low + (high - low) * (strata + random.random(strata.shape)) / count)


def fit(
    project: Project,
    bounds: Mapping[str, Sequence[float]],
    seeds: int | Iterable[int],
    settings: Settings,
    scorer: Scorer,
    rounds: int,
    samples: int | None,
) -> Fit:
    limits = floats(list(bounds.values()), "bounds")
    if limits.ndim != 2 or limits.shape[1] != 2 or not (np.isfinite(limits).all() and (limits[:, 0] < limits[:, 1]).all()):
        raise CommandError("bounds needs one or more parameters, each with (low, high)")
    low, high = limits.T
    count = 4 + 4 * len(bounds) if samples is None else whole(samples, "samples", 2, MOST_RUNS)
    seeds = seeds_of(project, seeds, settings)
    random = np.random.default_rng(seeds[0])
    rows: list[dict[str, Any]] = []
    centre = (low + high) / 2
    for number in range(whole(rounds, "rounds", 1, 1000)):
        half = (high - low) / 2 * SHRINKAGE**number
        tried = latin_hypercube(random, count, np.maximum(low, centre - half), np.minimum(high, centre + half))
        rows += run_cases(project, [dict(zip(bounds, it, strict=True)) for it in tried.tolist()], seeds, settings, scorer)
        best = min(Table(rows, list(bounds)).means(), key=lambda row: row["error"])
        centre = np.array([best[name] for name in bounds])

    parameters = dict(zip(bounds, centre.tolist(), strict=True))
    fresh = [(max(seeds) + 1 + offset) % 2**64 for offset in range(len(seeds))]
    errors = np.reshape([row["error"] for row in run_cases(project, [parameters, {}], fresh, settings, scorer)], (2, -1))
    return Fit(parameters, float(errors[0].mean()), float(errors[1].mean()), Table(rows, list(bounds)))
