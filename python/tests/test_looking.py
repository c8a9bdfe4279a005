import html
import io
import os
import re
import subprocess
import time
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
from PIL import Image

import throng

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def test_a_picture_and_a_clip_show_what_the_program_did(hall):
    robot = hall.driven((8, 0))
    sims = [hall.start() for _ in range(3)]
    for sim, speed in zip(sims, (0, 0, -1), strict=True):
        sim.step(5)
        sim.drive(robot, velocity=(speed, 0))
        sim.step(20)
    still, again, moved = (np.array(Image.open(io.BytesIO(sim.picture(size=(320, 200), quality="low").data))) for sim in sims)
    assert still.shape[:2] == (200, 320) and (still == again).all() and (still != moved).any()
    assert Image.open(io.BytesIO(sims[2].so_far().clip(size=(160, 100), rate=2, quality="low").data)).n_frames >= 5
    with pytest.raises(throng.ViewerError, match="camera"):
        sims[0].picture(camera="drone")


def test_names_stay_text_in_the_player():
    scene = throng.Scene(duration=1)
    scene.walkable((0, 0, 5, 5), layer="</script><b>", height=3)
    scene.place([(1, 1)])
    page = scene.run()._repr_html_()
    assert html.unescape(page).count("</script>") == 1 and "http" not in page


@pytest.fixture
def display(monkeypatch):
    reader, writer = os.pipe()
    with subprocess.Popen(["Xvfb", "-displayfd", str(writer), "-screen", "0", "800x600x24"], pass_fds=[writer]) as server:
        os.close(writer)
        with os.fdopen(reader) as pipe:
            monkeypatch.setenv("DISPLAY", ":" + pipe.readline().strip())
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        yield
        server.terminate()


def test_the_window_opens_twice_and_follows_a_restore(hall, display, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    sim = hall.start()
    start = sim.snapshot()
    for _ in range(2):
        with sim.viewer(speed=None) as window:
            subprocess.run(["xdotool", "search", "--sync", "--name", "throng"], check=True, timeout=200, capture_output=True)
            for step in range(30):
                sim.restore(start) if step == 20 else sim.step()
                window.sync()
            assert window.is_open
        assert not window.is_open


def test_a_window_without_a_display_says_so(hall, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(throng.ViewerError, match="display"), hall.start().viewer() as window:
        deadline = time.monotonic() + 200
        while window.is_open and time.monotonic() < deadline:
            time.sleep(0.05)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    nbclient.NotebookClient(notebook, timeout=900, resources={"metadata": {"path": str(tmp_path)}}).execute()
    assert "<iframe" in nbformat.writes(notebook)


@pytest.mark.parametrize("page", ["python.md", "python-robots.md"])
def test_the_examples_of_the_manual_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (Path(__file__).parents[2] / "docs" / page).read_text()
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names := {})  # noqa: S102
    assert "sim" in names
