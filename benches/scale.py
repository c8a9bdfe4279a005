#!/usr/bin/env python3
"""Measure throng at the ends of its range: millions of agents, 25 agents, far-flung groups, writing and drawing.

    benches/scale.py [--rounds N] [MEASURE...]

The workloads are those of speed.py. The two sides of a ratio alternate, and but for writing the best of each counts.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from speed import STEPS, Workload, build_release, time_peer


@dataclass
class Cost:
    step_ms: float
    wall_s: float
    processor_s: float
    peak_bytes: int


@dataclass
class Bench:
    throng: Path
    folder: Path
    rounds: int

    def scene(self, name: str, workload: Callable[[], Workload]) -> Path:
        path = self.folder / f"{name}.xml"
        # In a process of its own, since a child's peak of memory is never below its parent's.
        if (child := os.fork()) == 0:
            path.write_text(workload().project())
            os._exit(0)
        os.waitpid(child, 0)
        return path

    def crossflow(self, agents: int) -> Path:
        return self.scene(str(agents), partial(Workload.named, "crossflow", agents))

    def run(self, scene: Path, threads: int, *more: str) -> Cost:
        command, began = [str(self.throng), "run", str(scene), "--json", "--threads", str(threads), *more], time.perf_counter()
        with tempfile.TemporaryFile() as summary:
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=summary).pid, 0)
            wall_s = time.perf_counter() - began
            if status != 0:
                raise SystemExit(f"{' '.join(command)} failed")
            summary.seek(0)
            return Cost(json.load(summary)["step_ms"], wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)

    def best(self, *sides: Callable[[], float], rounds: int = 0) -> list[float]:
        return [min(times) for times in zip(*([side() for side in sides] for _ in range(rounds or self.rounds)))]

    def million(self) -> None:
        large, small, peaks = self.crossflow(1_000_000), self.crossflow(100_000), []

        def step_ms(threads: int) -> float:
            cost = self.run(large, threads)
            peaks.append(cost.peak_bytes)
            return cost.step_ms

        peer, two, one, tenth = self.best(
            lambda: time_peer("crossflow", 1_000_000, 2)[0],
            lambda: step_ms(2),
            lambda: step_ms(1),
            lambda: self.run(small, 1).step_ms,
        )
        row("1,000,000 agents, two threads: RVO2 against throng", peer, two)
        row("The same: one thread against two", one, two)
        row("One thread: a tenth of that step, against 100,000 agents", one / 10, tenth)
        print(f"| Peak memory at 1,000,000, loading included | | | {max(peaks) / 1e6:.0f} bytes each |")

    def ten_million(self) -> None:
        large, small = self.crossflow(10_000_000), self.crossflow(1_000_000)
        costs = [(self.run(large, 2), self.run(small, 2)) for _ in range(self.rounds)]
        ten, one = (min(cost.step_ms for cost in side) for side in zip(*costs))
        row("Two threads: a tenth of a step of 10,000,000 agents, against 1,000,000", ten / 10, one)
        print(f"| Peak memory at 10,000,000, loading included | | | {costs[0][0].peak_bytes / 1e7:.0f} bytes each |")

    def loading(self) -> None:
        for agents in (100_000, 1_000_000):
            scene = self.scene("blocks", partial(Workload.named, "blocks", agents))
            loaded, running = self.run(scene, 2, "--duration", "0"), self.run(scene, 2, "--duration", "2")
            peaks = f"{loaded.peak_bytes / 1e6:.0f} MB | {running.peak_bytes / 1e6:.0f} MB"
            print(f"| {agents:,} | {scene.stat().st_size / 1e6:.0f} MB | {loaded.wall_s:.2f} s | {peaks} |")

    def few(self) -> None:
        scene = self.crossflow(25)
        sides = (lambda: time_peer("crossflow", 25, 1)[0], lambda: self.run(scene, 1).step_ms)
        row("25 agents: RVO2 against throng", *self.best(*sides, rounds=3 * self.rounds))

    def apart(self) -> None:
        def twins(dx: float, dy: float) -> Workload:
            streams = Workload.named("crossflow", 50_000).streams
            return Workload([starts + [(round(x + dx, 4), round(y + dy, 4)) for x, y in starts] for starts in streams], [])

        far, near = self.scene("far", lambda: twins(80_000, 60_000)), self.scene("near", lambda: twins(225, 0))
        title = "Two groups of 50,000: 100 km apart, against side by side"
        row(title, *self.best(lambda: self.run(far, 1).step_ms, lambda: self.run(near, 1).step_ms))
        row("The same: peak memory", self.run(far, 1).peak_bytes / 1e6, self.run(near, 1).peak_bytes / 1e6, unit="MB")

    def writing(self) -> None:
        scene, output = self.crossflow(100_000), self.folder / "out.scb"

        def cost(*more: str) -> Cost:
            output.unlink(missing_ok=True)
            return self.run(scene, 1, *more)

        # The difference is smaller than the machine's moods, so each round makes a ratio, and the median counts.
        rounds = [(cost("-o", str(output)), cost(), cost("--duration", "0")) for _ in range(8 * self.rounds)]
        titles = {"wall_s": "100,000 agents: a step with `.scb` against one without", "processor_s": "The same: processor time"}
        for clock, title in titles.items():
            times = [[getattr(cost, clock) * 1000 / STEPS for cost in costs] for costs in rounds]
            pairs = [(written - loading, plain - loading) for written, plain, loading in times]
            row(title, *sorted(pairs, key=lambda pair: pair[0] / pair[1])[len(pairs) // 2])

    def drawing(self) -> None:
        for agents, camera in [(1_000, "oblique"), (100_000, "top"), (100_000, "oblique"), (1_000_000, "top")]:
            for quality in ("low", "medium", "high"):
                view = ["--time", "1", "--camera", camera, "--quality", quality, "--size", "1280x720", "--benchmark"]
                command = [str(self.throng), "shot", str(self.crossflow(agents)), *view, "-o", str(self.folder / "out.png")]
                print(f"{camera}, {quality}: {subprocess.check_output(command, text=True).splitlines()[0]}", flush=True)


def row(title: str, first: float, second: float, *, unit: str = "ms") -> None:
    print(f"| {title} | {first:.3g} {unit} | {second:.3g} {unit} | {first / second:.2f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    measures = ["million", "ten_million", "loading", "few", "apart", "writing", "drawing"]
    parser.add_argument("measures", nargs="*", default=measures, help=", ".join(measures))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--throng", type=Path, help="a binary to time, in place of a fresh release build")
    arguments = parser.parse_args()
    throng = arguments.throng or build_release()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(throng, Path(folder), arguments.rounds)
        for measure in arguments.measures:
            getattr(bench, measure)()


if __name__ == "__main__":
    main()
