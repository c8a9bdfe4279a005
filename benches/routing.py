#!/usr/bin/env python3
"""Print the tables of docs/navigation.md, and those on routes in docs/performance.md.

    benches/routing.py [--rounds N] [two-routes] [city] [queries]

`city` times throng on a grid city, beside RVO2, which it builds as benches/speed.py does.
"""

import argparse
import functools
import statistics
import subprocess
import tempfile
from pathlib import Path

import grid_city
from speed import ROOT, STEP_S, build_release, time_peer, time_throng

SEEDS = range(1, 6)
# In two-routes: the long way runs north of this y, the fork starts at this x, and this is the last state.
LONG_WAY_Y, FORK_X, ARRIVED = 15, -4, 2
# Paths are measured in long strides, so that jostling in a queue is no length.
STRIDE_M = 3
# The share on the long way is taken over intervals of these lengths, in seconds.
INTERVALS = (20, 5)


def frames(path: Path) -> list[list[tuple[complex, float]]]:
    """Everyone's place and state in each frame of an .scb file of version 2.1."""
    data = memoryview(path.read_bytes())
    people = data[4:8].cast("I")[0]
    values = data[12 + 4 * people :].cast("f")
    rows = list(zip(map(complex, values[0::4], values[1::4]), values[3::4]))
    return [rows[first : first + people] for first in range(0, len(rows), people)]


def swing(choices: list[tuple[float, bool]], interval: float) -> float:
    """The standard deviation of the share on the long way. The first 20 s and thin intervals are left out."""
    waves: dict[int, list[bool]] = {}
    for time, went_long in choices:
        if time >= INTERVALS[0]:
            waves.setdefault(int(time // interval), []).append(went_long)
    return statistics.pstdev(statistics.mean(wave) for wave in waves.values() if len(wave) >= 1.5 * interval)


def journeys(throng: Path, weight: float, period: float, seed: int) -> list[float]:
    """Mean seconds and metres, the share that went the long way, and how that share swings."""
    settings = [f"--set=State[Choosing].VelComponent.{it}" for it in (f"delay_weight={weight}", f"replan_period={period}")]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "run.scb"
        subprocess.check_output([throng, "run", "two-routes", f"--seed={seed}", "-o", output, "--scb-version=2.1", *settings])
        tracks = list(zip(*frames(output)))
    seconds, metres, choices = 0.0, 0.0, []
    for track in tracks:
        places = [place for place, _ in track[: [state for _, state in track].index(ARRIVED) + 1]]
        last = places[0]
        for place in places:
            if abs(place - last) >= STRIDE_M:
                metres, last = metres + abs(place - last), place
        metres += abs(places[-1] - last)
        seconds += (len(places) - 1) * STEP_S
        at_fork = next(step for step, place in enumerate(places) if place.real > FORK_X)
        choices.append((at_fork * STEP_S, any(place.imag > LONG_WAY_Y for place in places)))
    share = statistics.mean(went_long for _, went_long in choices)
    return [seconds / len(tracks), metres / len(tracks), share, *(swing(choices, interval) for interval in INTERVALS)]


def two_routes(throng: Path, rounds: int) -> None:
    print("| w | Replanning | Travel time | Path | Long way | Swing over 20 s | Swing over 5 s |\n" + "|---" * 7 + "|")
    for weight, period in [(0, 0), (1, 0), (1, 5), (4, 5)]:
        runs = [journeys(throng, weight, period, seed) for seed in SEEDS[:rounds]]
        seconds, metres, *shares = map(statistics.mean, zip(*runs))
        replanning = f"every {period} s" if period else "never"
        cells = " | ".join(f"{share:.0%}" for share in shares)
        print(f"| {weight} | {replanning} | {seconds:.0f} s | {metres:.0f} m | {cells} |", flush=True)


def city(throng: Path, rounds: int) -> None:
    print("| Threads | RVO2 | throng | throng / RVO2 | `walker` / `orca` | Seeing 350 m / seeing all |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder) / "city.xml"
        scene.write_text(grid_city.project())
        for threads in (1, 2):
            own = functools.partial(time_throng, throng, scene, threads, "--duration=30")
            variants = [(), ("--model=walker",), ("--set=VelComponent.view_distance=350",)]
            runs = [[time_peer("blocks", grid_city.PEOPLE, threads)[0], *(own(*it) for it in variants)] for _ in range(rounds)]
            peer, plain, walker, limited = map(min, zip(*runs))
            ratios = f"{plain / peer:.2f} | {walker / plain:.2f} | {limited / plain:.2f}"
            print(f"| {threads} | {peer:.1f} ms | {plain:.1f} ms | {ratios} |", flush=True)


def queries(_throng: Path, _rounds: int) -> None:
    build = "--release --locked -p throng-crowd --target-dir target/headless"
    command = f"cargo test -q {build} --lib print_timings -- --ignored --nocapture"
    lines = subprocess.check_output(command.split(), cwd=ROOT, text=True).splitlines()
    print("| Work | Cost |\n|---|---|", *(line for line in lines if line.startswith("|")), sep="\n")


def main() -> None:
    tables = {"two-routes": two_routes, "city": city, "queries": queries}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", default=list(tables))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--throng", type=Path, help="a binary to use, in place of a fresh release build")
    arguments = parser.parse_args()
    throng = arguments.throng or build_release()
    for name in arguments.tables:
        tables[name](throng, arguments.rounds)
        print()


if __name__ == "__main__":
    main()
