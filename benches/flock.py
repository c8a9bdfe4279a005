#!/usr/bin/env python3
"""Time a flock of 100,000 beside one of 10,000, and beside RVO2 on crossflow.

    benches/flock.py [--rounds N]

It builds RVO2 as benches/speed.py does. Runs alternate, and the best of each counts. See docs/performance.md.
"""

import argparse
import tempfile
from pathlib import Path

from speed import build_release, time_peer, time_throng

SMALL, LARGE = 10_000, 100_000
SECONDS = 5


def project(boids: int) -> str:
    """Every default, from a random start. The pillar stands in the middle of the flock."""
    return f"""<Project duration="{SECONDS}"><Flock><Boids count="{boids}" z="200"/><Urge towards="direction" x="1"/>
        <Terrain/><Body shape="cylinder" radius="4" size_z="400" z="200"/></Flock></Project>"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--throng", type=Path, help="a binary to time, in place of a fresh release build")
    arguments = parser.parse_args()
    throng = arguments.throng or build_release()
    print("| Threads | 10,000 boids | 100,000 boids | Cost per boid | RVO2, 100,000 | Ratio |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{boids}.xml" for boids in (SMALL, LARGE)]
        for path in paths:
            path.write_text(project(int(path.stem)))
        for threads in (1, 2):
            runs = [
                [*(time_throng(throng, path, threads) for path in paths), time_peer("crossflow", LARGE, threads)[0]]
                for _ in range(arguments.rounds)
            ]
            small, large, peer = map(min, zip(*runs))
            cost = large / LARGE / (small / SMALL)
            print(f"| {threads} | {small:.3g} ms | {large:.3g} ms | {cost:.2f}× | {peer:.3g} ms | {peer / large:.2f}× |", flush=True)


if __name__ == "__main__":
    main()
