#!/usr/bin/env python3
"""Time a Python loop round 25 agents under ORCA, in throng and in a tuned build of pyrvo, on one thread.

    benches/embedding.py

Run it with a Python that has throng installed. Each step sets every preferred velocity, advances, and reads all positions into an
array. The agents cross a circle with CrowdNav's parameters. See docs/performance.md.
"""

import argparse
import os
import statistics
import subprocess
import time
from collections.abc import Callable

import numpy as np

from speed import peer_python
from tracks import Floats

AGENTS = 25
WORLDS = 1024
STEPS = 40
STEP_S = 0.25
RANGE = 10.0
NEIGHBOURS = 10
HORIZON = 5.0
RADIUS = 0.31
SPEED = 1.0
CIRCLE = 4.0


def starts(worlds: int) -> Floats:
    """Each world has the agents on a circle, shifted a little so that no two worlds are alike."""
    angles = np.arange(AGENTS) * 2 * np.pi / AGENTS
    shifts = np.random.default_rng(1).uniform(-0.12, 0.12, (WORLDS, AGENTS, 2))
    return np.asarray(CIRCLE * np.column_stack([np.cos(angles), np.sin(angles)]) + shifts[:worlds])


def episode(start: Floats, step: Callable[[Floats], Floats]) -> float:
    """Returns the seconds of one step. Working out the preferred velocities is the caller's own job, and is not timed."""
    positions = start
    seconds = 0.0
    for _ in range(STEPS):
        offsets = -start - positions
        preferred = offsets * SPEED / np.linalg.norm(offsets, axis=-1, keepdims=True).clip(SPEED)
        began = time.perf_counter()
        positions = step(preferred)
        seconds += time.perf_counter() - began
    return seconds / STEPS


def peer_episode(start: Floats) -> float:
    import pyrvo  # type: ignore[import-not-found,import-untyped,unused-ignore]

    simulator = pyrvo.RVOSimulator(STEP_S, RANGE, NEIGHBOURS, HORIZON, HORIZON, RADIUS, SPEED)
    ids = [simulator.add_agent(position) for position in start.tolist()]
    prefer = simulator.set_agent_pref_velocity
    position_of = simulator.get_agent_position

    def step(preferred: Floats) -> Floats:
        for agent, velocity in enumerate(preferred.tolist()):
            prefer(agent, velocity)
        simulator.do_step()
        return np.array([position_of(agent).to_tuple() for agent in ids])

    return episode(start, step)


def throng_episode(start: Floats) -> float:
    import throng

    scene = throng.Scene(model="orca", dt=STEP_S)
    limits = {"radius": RADIUS, "max_speed": SPEED, "max_accel": 1e6, "neighbor_dist": RANGE, "max_neighbors": NEIGHBOURS}
    scene.profile("person", **limits, ORCA={"tau": HORIZON, "tauObst": HORIZON})
    world: throng.Simulation | throng.Batch
    if start.ndim == 2:
        scene.place(start)
        world = scene.start()
    else:
        scene.place(start[0])
        world = scene.batch(len(start))
        # Driving each agent to its own start makes the worlds differ as the single ones do.
        for agent in range(AGENTS):
            world.drive(agent, pose=np.column_stack([start[:, agent], np.zeros(len(start))]), seen="shared")
        world.step(2)
        world.release(range(AGENTS))

    def step(preferred: Floats) -> Floats:
        world.prefer(preferred)
        world.step()
        return world.positions

    return episode(start, step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--as-peer", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    singles = starts(64)
    if arguments.as_peer:
        print(statistics.mean(map(peer_episode, singles)))
        return
    import throng

    throng.set_threads(1)
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    command = [str(peer_python()), __file__, "--as-peer"]
    rounds = [
        (
            float(subprocess.check_output(command, env=environment)),
            statistics.mean(map(throng_episode, singles)),
            throng_episode(starts(WORLDS)) / WORLDS,
        )
        for _ in range(arguments.rounds)
    ]
    for index, name in enumerate(["pyrvo, tuned", "throng, one world", f"throng, each of {WORLDS} worlds"]):
        ratios = sorted(times[0] / times[index] for times in rounds)
        microseconds = 1e6 * statistics.median(times[index] for times in rounds)
        print(
            f"{name:<30}{microseconds:7.2f} µs{statistics.median(ratios):7.1f} times as fast ({ratios[0]:.1f} to {ratios[-1]:.1f})"
        )


if __name__ == "__main__":
    main()
