import subprocess
import sys

import pytest
import shapely

import throng


@pytest.fixture
def hall():
    """A hall with a pillar, 24 people who leave in the east, and a line across it."""
    scene = throng.Scene(model="walker", dt=0.1, duration=60)
    scene.walkable(shapely.box(-10, -4, 10, 4) - shapely.box(-1, -1, 1, 1))
    east = scene.exit("east", shapely.box(9, -4, 10, 4))
    scene.fill(shapely.box(-9, -3, -4, 3), count=24, goal=east, pref_speed=throng.Normal(1.34, 0.2))
    scene.line("middle", (3, -4), (3, 4))
    return scene


@pytest.fixture
def command():
    def run(*words):
        return subprocess.run(
            [sys.executable, "-m", "throng", *map(str, words)], check=True, capture_output=True, text=True
        ).stdout

    return run
