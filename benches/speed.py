#!/usr/bin/env python3
"""Time throng beside RVO2 on the same agents, and print the ratios.

    benches/speed.py [--agents N] [--rounds N] [WORKLOAD...]

It builds throng, and builds RVO2 tuned for this processor in target/peer. It needs a C++ compiler and Python's venv.
Runs of the two alternate, and the best of each counts. See docs/performance.md.
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEER = ROOT / "target" / "peer"
STEPS, STEP_S = 50, 0.1
RADIUS, SPEED, MAX_SPEED, RANGE, NEIGHBOURS, TAU, WALL_TAU = 0.2, 1.34, 2.0, 5.0, 10, 3.0, 0.15
HEADINGS = ((1, 0), (0, 1), (-1, 0), (0, -1))
SPACING = {"crossflow": 1.0, "dense": 0.5, "blocks": 1.0}

Point = tuple[float, float]


def listed(tag: str, points: list[Point]) -> str:
    return "".join(f'<{tag} p_x="{x}" p_y="{y}"/>\n' for x, y in points)


@dataclass
class Workload:
    """Four interleaved streams, each a list of starts, and anticlockwise obstacles."""

    streams: list[list[Point]]
    obstacles: list[list[Point]]

    @classmethod
    def named(cls, name: str, agents: int) -> "Workload":
        built_up = name == "blocks"
        side = 10 * math.ceil(math.sqrt(agents / 75)) if built_up else math.ceil(math.sqrt(agents))
        cells = [(i, j) for j in range(side) for i in range(side) if not built_up or i % 10 >= 5 or j % 10 >= 5]
        draws = random.Random(1)
        streams: list[list[Point]] = [[] for _ in HEADINGS]
        for cell in cells[:agents]:
            x, y = (round((index + 0.5) * SPACING[name] + draws.uniform(-0.04, 0.04), 4) for index in cell)
            draws.choice(streams).append((x, y))
        lots = [step + 0.5 for step in range(0, side, 10)] if built_up else []
        return cls(streams, [[(x, y), (x + 4, y), (x + 4, y + 4), (x, y + 4)] for x in lots for y in lots])

    def project(self) -> str:
        groups = "".join(
            f'<AgentGroup><ProfileSelector type="const" name="all"/><StateSelector type="const" name="{number}"/>'
            f'<Generator type="explicit">{listed("Agent", starts)}</Generator></AgentGroup>'
            for number, starts in enumerate(self.streams)
        )
        obstacles = "".join(f'<Obstacle closed="1">{listed("Vertex", ring)}</Obstacle>' for ring in self.obstacles)
        states = "".join(
            f'<State name="{number}"><VelComponent type="const_dir" x="{x}" y="{y}"/></State>'
            for number, (x, y) in enumerate(HEADINGS)
        )
        return f"""<Project model="orca" duration="{STEPS * STEP_S}"><Experiment><Common time_step="{STEP_S}"/>
            <SpatialQuery type="kd-tree" test_visibility="0"/>
            <AgentProfile name="all"><ORCA tau="{TAU}" tauObst="{WALL_TAU}"/><Common r="{RADIUS}" pref_speed="{SPEED}"
              max_speed="{MAX_SPEED}" max_accel="1000" neighbor_dist="{RANGE}" max_neighbors="{NEIGHBOURS}"/></AgentProfile>
            {groups}<ObstacleSet type="explicit">{obstacles}</ObstacleSet></Experiment><BFSM>{states}</BFSM></Project>"""

    def progress(self, ends: list[Point]) -> float:
        """Mean metres gained along the preferred direction."""
        walkers = [(start, heading) for starts, heading in zip(self.streams, HEADINGS) for start in starts]
        gains = [(end[0] - x) * dx + (end[1] - y) * dy for ((x, y), (dx, dy)), end in zip(walkers, ends)]
        return sum(gains) / len(gains)


def run_peer(workload: Workload) -> tuple[float, float]:
    """Milliseconds per step, and progress. This runs inside the peer's environment."""
    import pyrvo  # type: ignore[import-not-found,import-untyped,unused-ignore]

    simulator = pyrvo.RVOSimulator(STEP_S, RANGE, NEIGHBOURS, TAU, WALL_TAU, RADIUS, MAX_SPEED)
    agents = []
    for starts, (x, y) in zip(workload.streams, HEADINGS):
        for start in starts:
            agents.append(simulator.add_agent(start))
            simulator.set_agent_pref_velocity(agents[-1], (x * SPEED, y * SPEED))
    for ring in workload.obstacles:
        simulator.add_obstacle(ring)
    simulator.process_obstacles()
    began = time.perf_counter()
    for _ in range(STEPS):
        simulator.do_step()
    step_ms = (time.perf_counter() - began) * 1000 / STEPS
    return step_ms, workload.progress([(end.x, end.y) for end in map(simulator.get_agent_position, agents)])


def peer_python() -> Path:
    """The published wheel is not tuned, and would flatter throng."""
    python, ready = PEER / "bin" / "python", PEER / "ready"
    if not ready.exists():
        subprocess.run([sys.executable, "-m", "venv", PEER], check=True)
        tuning = {
            "CXXFLAGS": "-march=native -fopenmp",
            "CMAKE_ARGS": "-DBUILD_SHARED_LIBS=OFF -DENABLE_OPENMP=ON -DENABLE_INTERPROCEDURAL_OPTIMIZATION=ON",
        }
        install = ["-m", "pip", "install", "-q", "--no-deps", "--no-cache-dir", "--no-binary", "pyrvo", "pyrvo==0.4.3"]
        subprocess.run([str(python), *install], env=os.environ | tuning, check=True)
        subprocess.run([str(python), "-m", "pip", "install", "-q", "numpy"], check=True)
        ready.touch()
    return python


def time_peer(name: str, agents: int, threads: int) -> list[float]:
    command = [str(peer_python()), __file__, "--as-peer", "--agents", str(agents), name]
    result: list[float] = json.loads(subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": str(threads)}))
    return result


def time_throng(throng: Path, project: Path, threads: int, *more: str) -> float:
    command = [str(throng), "run", str(project), "--json", "--threads", str(threads), *more]
    return float(json.loads(subprocess.check_output(command))["step_ms"])


def last_positions(trajectory: Path, agents: int) -> list[Point]:
    values = memoryview(trajectory.read_bytes()[-16 * agents :]).cast("f")
    return list(zip(values[0::4], values[1::4]))


def compare(throng: Path, name: str, agents: int, rounds: int) -> None:
    workload = Workload.named(name, agents)
    with tempfile.TemporaryDirectory() as folder:
        project, trajectory = Path(folder) / "project.xml", Path(folder) / "run.scb"
        project.write_text(workload.project())
        time_throng(throng, project, 2, "-o", str(trajectory))
        progress = workload.progress(last_positions(trajectory, agents))
        runs = [
            (time_peer(name, agents, 1), time_throng(throng, project, 1), time_throng(throng, project, 2))
            for _ in range(rounds)
        ]
    (peer, peer_progress), one, two = min(run[0] for run in runs), min(run[1] for run in runs), min(run[2] for run in runs)
    print(
        f"| {name} | {peer:.3g} ms | {one:.3g} ms | {peer / one:.1f}× | {one / two:.2f}× "
        f"| {peer_progress:.4f} m | {progress:.4f} m |",
        flush=True,
    )


def build_release() -> Path:
    """Builds the release binary and returns its path."""
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    return ROOT / "target" / "release" / "throng"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", default=list(SPACING))
    parser.add_argument("--agents", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--throng", type=Path, help="a binary to time, in place of a fresh release build")
    parser.add_argument("--as-peer", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.as_peer:
        print(json.dumps(run_peer(Workload.named(arguments.workloads[0], arguments.agents))))
        return
    throng = arguments.throng or build_release()
    print("| Workload | RVO2 | throng | Ratio | Two threads | Progress, RVO2 | Progress, throng |")
    print("|---" * 7 + "|")
    for name in arguments.workloads:
        compare(throng, name, arguments.agents, arguments.rounds)


if __name__ == "__main__":
    main()
