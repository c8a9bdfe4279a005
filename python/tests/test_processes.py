import multiprocessing
import os
import signal
import threading

import pytest

import throng


def large():
    scene = throng.Scene(model="orca", duration=1e6)
    scene.fill((0, 0, 100, 100), 6000, scene.goal("far", (1e4, 0, 1e4 + 1, 100)))
    return scene


def hashes(scene):
    sim = scene.start()
    sim.step(3)
    batch = throng.load("doorway").batch(16)
    batch.step(3)
    return sim.state_hash, sim.summary["agents"], batch.state_hashes


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_gives_the_same_result_as_any_number_of_threads():
    expected = hashes(large())
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(hashes, [large()] * 2).get(timeout=300) == [expected] * 2
    for count in (1, 3):
        throng.set_threads(count)
        assert hashes(large()) == expected
    throng.set_threads(None)


@pytest.mark.parametrize("job", ["steps", "batch", "sweep"])
def test_ctrl_c_stops_a_long_call_between_steps(job):
    scene = large()
    sim = scene.start()
    calls = {
        "steps": lambda: sim.step(10**9),
        "batch": lambda: sim.fork(2).step(10**9),
        "sweep": lambda: scene.sweep(seeds=[1, 2, 3]),
    }
    # The timer is a Python thread, so it can send the signal only if the call has released the GIL.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        calls[job]()
    twin = scene.start()
    twin.step(sim.steps)
    assert sim.state_hash == twin.state_hash
