#!/usr/bin/env python3
"""Time `throng measure` beside PedPy on one file, and show that its memory does not grow with the file.

    benches/measure.py [--rounds N]

Run it with a Python that has PedPy, such as target/ci-tools/bin/python. See docs/performance.md.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from speed import build_release

# A steady stream fills a corridor of 40 m by 6 m, and the area is its middle 10 m.
SCENE = """<Project model="walker"><Experiment>
    <Room name="corridor" walls="1" min_x="0" min_y="0" max_x="40" max_y="6"/><Exit name="east" from_x="40" from_y="0" to_x="40" to_y="6"/>
    <People rate="5" min_x="0.5" min_y="0.5" max_x="4" max_y="5.5"/></Experiment></Project>"""
AREA = [(15, 0), (25, 0), (25, 6), (15, 6)]
SECONDS = (200, 800, 3200)


def by_pedpy(tracks: Path, walls: Path) -> tuple[float, float]:
    """Seconds to load the file and compute the Voronoi density, without the import, and the mean density."""
    import pedpy

    began = time.perf_counter()
    loaded = pedpy.load_trajectory(trajectory_file=tracks)
    cells = pedpy.compute_individual_voronoi_polygons(traj_data=loaded, walkable_area=pedpy.WalkableArea(walls.read_text()))
    series, _ = pedpy.compute_voronoi_density(individual_voronoi_data=cells, measurement_area=pedpy.MeasurementArea(AREA))
    return time.perf_counter() - began, float(series["density"].mean())


def by_throng(throng: Path, tracks: Path, walls: Path) -> tuple[float, float, float]:
    """Seconds for the whole command, the mean density, and the peak memory in MB."""
    area = ",".join(str(value) for corner in AREA[::2] for value in corner)
    command = [str(throng), "measure", str(tracks), f"--area={area}", f"--walkable={walls}", "--json"]
    # A child's peak is never below its parent's, so a small process starts it.
    runner = (
        "import resource, subprocess, sys, time; began = time.perf_counter(); subprocess.run(sys.argv[1:], check=True);"
        "print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    figures, cost = subprocess.check_output([sys.executable, "-c", runner, *command], text=True).splitlines()
    seconds, kibibytes = map(float, cost.split())
    return seconds, json.loads(figures)["voronoi_density"], kibibytes * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--throng", type=Path, help="a binary to time, in place of a fresh release build")
    arguments = parser.parse_args()
    throng = arguments.throng or build_release()
    print("| File | throng | Peak memory | Density | PedPy | PedPy's density | PedPy / throng |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        scene, tracks, walls = (Path(folder) / f"run.{ending}" for ending in ("xml", "txt", "wkt"))
        scene.write_text(SCENE)
        for duration in SECONDS:
            subprocess.check_output([throng, "run", scene, f"--duration={duration}", "-o", tracks, "-o", walls])
            seconds, density, peak = min(by_throng(throng, tracks, walls) for _ in range(arguments.rounds))
            row = f"| {duration} s, {tracks.stat().st_size / 1e6:.0f} MB | {seconds:.2f} s | {peak:.0f} MB | {density:.4f} |"
            if duration == SECONDS[0]:
                peer, peer_density = min(by_pedpy(tracks, walls) for _ in range(arguments.rounds))
                print(f"{row} {peer:.1f} s | {peer_density:.4f} | {peer / seconds:.0f}× |", flush=True)
            else:
                print(f"{row} | | |", flush=True)


if __name__ == "__main__":
    main()
