#!/usr/bin/env python3
"""Repeat the measured runs in JuPedSim, and write their figures to benches/peer.json for benches/validate.py.

    benches/peer.py DATA

It needs the packages jupedsim 1.4 and shapely. The models keep their defaults, and the oval is left out.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from experiments import RUNS, Passage
from speed import ROOT
from tracks import Tracks

RESULTS = ROOT / "benches" / "peer.json"
# Each model has its name in throng, and the name of its class in JuPedSim.
MODELS = {"collision_free": "CollisionFreeSpeedModel", "anticipation": "AnticipationVelocityModel"}
# JuPedSim's own radius of 0.2 m cannot reach the measured densities.
RADIUS = 0.15
STEP_S = 0.01
STEPS_PER_FRAME = 10


def walkable_area(run: Passage) -> Any:
    import shapely  # type: ignore[import-untyped,unused-ignore]

    area = shapely.box(-20, -20, 20, 20)
    for corners in run.walls:
        is_solid = corners[0] == corners[-1]
        area -= shapely.Polygon(corners) if is_solid else shapely.LineString(corners).buffer(0.01, cap_style="square", join_style="mitre")
    return max(shapely.get_parts(area), key=shapely.area)


def simulated(model: str, run: Passage, real: Tracks) -> Tracks:
    import jupedsim  # type: ignore[import-not-found,import-untyped,unused-ignore]
    import shapely
    from shapely.ops import nearest_points  # type: ignore[import-untyped,unused-ignore]

    area = walkable_area(run)
    simulation = jupedsim.Simulation(model=getattr(jupedsim, model)(), geometry=area, dt=STEP_S)
    stages = [simulation.add_exit_stage((shapely.box(*box) & area).envelope.buffer(-0.02, join_style="mitre")) for box in run.exits]
    journeys = [simulation.add_journey(jupedsim.JourneyDescription([stage])) for stage in stages]
    room_for_centres = area.buffer(-RADIUS - 0.01)
    first = real.ends[0]
    speeds = np.random.default_rng(1).normal(*run.recording.free_speed, len(first))
    exits = run.exits_taken(real)

    def enters(person: int) -> bool:
        """JuPedSim refuses someone whose spot is taken, who then tries again in the next frame."""
        spot = nearest_points(room_for_centres, shapely.Point(real.points[first[person]]))[0].coords[0]
        own = {"journey_id": journeys[exits[person]], "stage_id": stages[exits[person]], "desired_speed": speeds[person]}
        try:
            simulation.add_agent(getattr(jupedsim, f"{model}AgentParameters")(position=spot, radius=RADIUS, **own))
        except RuntimeError:
            return False
        return True

    outside = list(np.argsort(real.times[first]))
    rows: list[tuple[float, ...]] = []
    while (outside or simulation.agent_count()) and (now := simulation.elapsed_time()) < run.time_limit(real):
        outside = [person for person in outside if real.times[first[person]] > now or not enters(person)]
        rows += [(agent.id, now, *agent.position) for agent in simulation.agents()]
        simulation.iterate(STEPS_PER_FRAME)
    table = np.array(rows)
    return Tracks.of(table[:, 0], table[:, 1], table[:, 2:], STEP_S * STEPS_PER_FRAME, not outside and not simulation.agent_count())


def outcome(data: Path, model: str, run: Passage) -> dict[str, float]:
    tracks = simulated(model, run, run.recording.tracks(data))
    return {name: round(value, 3) for name, value in run.figures(tracks).items()} | {"cleared": tracks.is_complete}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    runs = [run for run in RUNS if isinstance(run, Passage)]
    files = [run.recording.file for run in runs]
    with ProcessPoolExecutor() as pool:
        results = {name: dict(zip(files, pool.map(partial(outcome, data, model), runs), strict=True)) for name, model in MODELS.items()}
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()
