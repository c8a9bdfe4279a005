#!/usr/bin/env python3
"""Time each model for one agent and step, and two of them beside JuPedSim's. All runs have one thread.

    benches/models.py [--agents N] [--throng BINARY]

It installs JuPedSim in target/jupedsim. See docs/performance.md.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from speed import RADIUS, ROOT, SPEED, Point, Workload, listed, time_throng

PEER = ROOT / "target" / "jupedsim"
PEER_STEP_S, PEER_STEPS = 0.01, 100
ROUNDS = 3


def hall(agents: int) -> tuple[list[Point], list[Point], list[Point]]:
    """Starts at one agent to the square metre, the clockwise walls around them, and an exit along the east wall."""
    starts = [start for stream in Workload.named("crossflow", agents).streams for start in stream]
    side = math.ceil(math.sqrt(agents)) + 5.0
    return starts, [(-5, -5), (-5, side), (side, side), (side, -5)], [(side - 1, -5), (side, -5), (side, side), (side - 1, side)]


def hall_project(agents: int) -> str:
    starts, walls, exit_corners = hall(agents)
    (west, south), (east, north) = exit_corners[0], exit_corners[2]
    return f"""<Project duration="{PEER_STEPS * PEER_STEP_S}"><Experiment><Common time_step="{PEER_STEP_S}"/>
        <AgentProfile name="all"><Common r="{RADIUS}" pref_speed="{SPEED}" max_accel="1000"/></AgentProfile>
        <AgentGroup><ProfileSelector type="const" name="all"/><StateSelector type="const" name="Walk"/>
        <Generator type="explicit">{listed("Agent", starts)}</Generator></AgentGroup>
        <ObstacleSet type="explicit"><Obstacle closed="1">{listed("Vertex", walls)}</Obstacle></ObstacleSet></Experiment>
        <BFSM><GoalSet id="0"><Goal type="point" id="0" x="{(west + east) / 2}" y="{(south + north) / 2}"/></GoalSet>
        <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="goal"/></State></BFSM></Project>"""


def run_peer(model: str, agents: int) -> float:
    """Milliseconds per step. This runs inside the peer's environment."""
    import jupedsim  # type: ignore[import-not-found]

    starts, walls, exit_corners = hall(agents)
    kind, parameters = {
        "helbing": (jupedsim.SocialForceModel, jupedsim.SocialForceModelAgentParameters),
        "collision_free": (jupedsim.CollisionFreeSpeedModel, jupedsim.CollisionFreeSpeedModelAgentParameters),
    }[model]
    simulation = jupedsim.Simulation(model=kind(), geometry=walls, dt=PEER_STEP_S)
    stage = simulation.add_exit_stage(exit_corners)
    journey = simulation.add_journey(jupedsim.JourneyDescription([stage]))
    facing = {"orientation": (1.0, 0.0)} if model == "helbing" else {}
    for start in starts:
        simulation.add_agent(parameters(position=start, journey_id=journey, stage_id=stage, desired_speed=SPEED, radius=RADIUS, **facing))
    began = time.perf_counter()
    simulation.iterate(PEER_STEPS)
    return (time.perf_counter() - began) * 1000 / PEER_STEPS


def time_peer(model: str, agents: int) -> float:
    python, ready = str(PEER / "bin" / "python"), PEER / "ready"
    if not ready.exists():
        subprocess.run([sys.executable, "-m", "venv", PEER], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "jupedsim==1.4.2"], check=True)
        ready.touch()
    return float(json.loads(subprocess.check_output([python, __file__, "--as-peer", model, "--agents", str(agents)])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--agents", type=int, default=10_000)
    parser.add_argument("--throng", type=Path, default=ROOT / "target" / "release" / "throng")
    parser.add_argument("--as-peer", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    throng, agents = arguments.throng, arguments.agents
    if arguments.as_peer:
        print(run_peer(arguments.as_peer, agents))
        return
    with tempfile.TemporaryDirectory() as folder:
        project, crossflow = Path(folder) / "project.xml", Workload.named("crossflow", agents).project()

        def best(text: str, model: str, *more: str) -> float:
            project.write_text(text)
            return min(time_throng(throng, project, 1, "--model", model, *more) for _ in range(ROUNDS))

        print("| Model | µs for one agent and 0.1 s |\n|---|---|")
        names = [line.split()[0] for line in subprocess.check_output([throng, "models"], text=True).splitlines()]
        costs = {name: best(crossflow, name, "--duration", "2") for name in names}
        more_samples = crossflow.replace("<Experiment>", '<Experiment><Sampled rounds="10"/>')
        costs["sampled, 150 samples"] = best(more_samples, "sampled", "--duration", "2")
        for name, step_ms in costs.items():
            print(f"| {name} | {step_ms * 1000 / agents:.2f} |")
        print(f"\nclearpath is {costs['sampled, 150 samples'] / costs['clearpath']:.1f}× as fast as 150 samples.\n")

        print("| Model | JuPedSim | throng | Ratio |\n|---|---|---|---|")
        for name in ("collision_free", "helbing"):
            runs = [(time_peer(name, agents), best(hall_project(agents), name)) for _ in range(2)]
            peer, own = min(run[0] for run in runs), min(run[1] for run in runs)
            print(f"| {name} | {peer:.3g} ms | {own:.3g} ms | {peer / own:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
