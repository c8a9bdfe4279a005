#!/usr/bin/env python3
"""Load throng's .txt, .sqlite and .wkt output with the real PedPy, and compare its figures with throng's.

    scripts/check_pedpy.py THRONG
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pedpy

# At the mouth of the passage in rimea-12.
LINE, AREA, FRAMES = [(0, -0.5), (0, 0.5)], [(-2, -1), (0, -1), (0, 1), (-2, 1)], (150, 500)
TOLERANCES = {"crossings": 0.0, "density": 0.01, "voronoi_density": 0.03, "speed": 0.01}


def by_pedpy(tracks: pedpy.TrajectoryData, walkable: pedpy.WalkableArea) -> dict[str, float]:
    if not pedpy.is_trajectory_valid(traj_data=tracks, walkable_area=walkable):
        sys.exit("someone walks outside the walkable area")
    area, (first, last) = pedpy.MeasurementArea(AREA), FRAMES
    counts = pedpy.compute_n_t(traj_data=tracks, measurement_line=pedpy.MeasurementLine(LINE))[0].set_index("frame")
    cells = pedpy.compute_individual_voronoi_polygons(traj_data=tracks, walkable_area=walkable)
    speeds = pedpy.compute_individual_speed(traj_data=tracks, frame_step=5, speed_calculation=pedpy.SpeedCalculation.BORDER_SINGLE_SIDED)
    series = {
        "density": pedpy.compute_classic_density(traj_data=tracks, measurement_area=area),
        "voronoi_density": pedpy.compute_voronoi_density(individual_voronoi_data=cells, measurement_area=area)[0],
        "speed": pedpy.compute_mean_speed_per_frame(traj_data=tracks, individual_speed=speeds, measurement_area=area),
    }
    means = {key: float(table.set_index("frame").loc[first:last].iloc[:, -1].mean()) for key, table in series.items()}
    return {"crossings": float(counts.cumulative_pedestrians[last] - counts.cumulative_pedestrians[first]), **means}


def main() -> None:
    throng = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        text, database, walls = (Path(folder) / f"run.{ending}" for ending in ("txt", "sqlite", "wkt"))
        subprocess.run([throng, "run", "rimea-12", "--duration", "55", "-o", text, "-o", database, "-o", walls], check=True)
        loaded = {
            text: (pedpy.load_trajectory(trajectory_file=text), pedpy.WalkableArea(walls.read_text())),
            database: (pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=database), pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=database)),
        }
        flags = ["--line=0,-0.5,0,0.5", "--area=-2,-1,0,1", f"--frames={FRAMES[0]}:{FRAMES[1]}", f"--walkable={walls}", "--json"]
        for path, (tracks, walkable) in loaded.items():
            own = json.loads(subprocess.check_output([throng, "measure", str(path), *flags]))
            for key, value in by_pedpy(tracks, walkable).items():
                print(f"{path.suffix} {key}: PedPy {value:.4f}, throng {own[key]:.4f}")
                if tracks.frame_rate != own["fps"] or not abs(own[key] / value - 1) <= TOLERANCES[key]:
                    sys.exit("the two disagree")


if __name__ == "__main__":
    main()
