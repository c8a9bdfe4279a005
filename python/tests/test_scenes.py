import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import shapely

import throng


def test_a_scene_in_code_gives_the_summary_of_its_file(hall, command, tmp_path):
    hall.save(tmp_path / "hall.xml")
    expected = json.loads(command("run", tmp_path / "hall.xml", "--seed", 3, "--json"))
    del expected["step_ms"]
    assert hall.run(seed=3).summary == expected
    assert expected["lines"]["middle"]["crossings"] == 24


@pytest.mark.parametrize("name, parameters", [("concourse", {"gates": 4}), ("doorway", {}), ("office", {}), ("highway", {})])
def test_a_loaded_scene_has_the_hash_of_the_command(name, parameters, command):
    flags = [f"--set={key}={value}" for key, value in parameters.items()]
    expected = json.loads(command("run", name, "--duration", 5, "--json", *flags))["state_hash"]
    assert throng.load(name, duration=5, **parameters).run().state_hash == expected


def test_the_installed_command_reports_failure_and_names_itself_to_a_scheduler(tmp_path):
    program = Path(sys.executable).with_name("throng")
    assert subprocess.run([program, "run", "nowhere"], capture_output=True, check=False).returncode == 1
    words = [program, "sweep", "doorway", "--seeds=1", "-d", "1", "--commands=parallel", "-o", tmp_path]
    subprocess.run(subprocess.check_output(words, text=True), shell=True, check=True)
    assert "error" not in subprocess.check_output([program, "sweep", tmp_path], text=True, stderr=subprocess.STDOUT)


def test_an_error_has_its_file_and_line_and_survives_a_pickle(tmp_path):
    file = tmp_path / "broken.xml"
    file.write_text(
        '<Project>\n<Experiment>\n<AgentProfile name="a"><Common r="wide"/></AgentProfile></Experiment><BFSM/></Project>'
    )
    with pytest.raises(throng.InputError, match="wide") as caught:
        throng.load(file).start()
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.file, copy.line) == (str(file), 3)


def test_a_misspelt_attribute_is_reported(hall):
    with pytest.raises(throng.CommandError, match="did you mean pref_speed"):
        hall.fill((4, -3, 6, 3), 2, "east", pref_sped=1)
    hall.fill((4, -3, 6, 3), 2, "east", wheelchiar=True)
    with pytest.warns(throng.ThrongWarning, match="wheelchiar"):
        hall.start()


def test_a_speed_above_the_limit_is_reported(hall):
    hall.fill((4, -3, 6, 3), 2, "east", pref_speed=3)
    with pytest.warns(throng.ThrongWarning, match="max_speed of 2.5"):
        hall.start()


def test_a_door_takes_a_parameter():
    scene = throng.Scene(duration=60)
    scene.walkable((0, 0, 8, 8))
    scene.parameter("width", 1.0)
    scene.door("door", (8, 3), (8, "{3 + width}"))
    scene.exit("out", (8.5, 3, 9.5, 4))
    scene.fill((3, 1, 7, 7), 30, "out")
    narrow, wide = (scene.run(set={"width": width}).summary["clearance_time"] for width in (1, 2))
    assert wide < 0.7 * narrow
    with pytest.raises(throng.CommandError, match="both varied and set"):
        scene.sweep({"width": [1, 2]}, set={"width": 3})


def test_a_hole_in_a_fill_stays_empty():
    scene = throng.Scene()
    holes = shapely.box(-6, -2, -2, 2) | shapely.box(2, -2, 6, 2)
    scene.fill(shapely.box(-8, -4, 8, 4) - holes, 100)
    positions = scene.start().positions
    assert len(positions) == 100
    assert not shapely.contains_xy(holes, *positions.T).any()


@pytest.mark.parametrize(
    "shape",
    [
        (4, -1, 6, 1),
        shapely.affinity.rotate(shapely.box(4, -2, 6, 2), 30),
        shapely.Point(5, 0).buffer(1),
        throng.Circle((5, 0), 1),
    ],
)
def test_people_stop_in_a_goal_of_each_shape(shape):
    scene = throng.Scene()
    scene.place([(0, 0)], scene.goal("there", shape))
    end = scene.run().resume().positions[0]
    assert 3 < end[0] < 4.5 and abs(end[1]) < 1.5


def test_a_shape_that_cannot_be_used_changes_nothing(hall):
    before = hall.text
    for call in [
        lambda: hall.exit("odd", [(0, 0), (1, 0), (0, 1)]),
        lambda: hall.walkable(shapely.box(0, 0, 1, 1) | shapely.box(2, 0, 3, 1)),
        lambda: hall.obstacle([(0, 0), (1, np.nan), (0, 1)]),
        lambda: hall.fill((0, 0, 1, 1), -1, "east"),
        lambda: hall.fill((0, 0, 1, 1), 1, "east", pref_speed=[1, 2]),
        lambda: hall.area("hall", (1, 1, 0, 0)),
    ]:
        with pytest.raises(throng.CommandError):
            call()
    assert hall.text == before


def test_floors_doors_parameters_and_premovement_work_together():
    scene = throng.Scene()
    scene.walkable((0, 0, 20, 6))
    scene.walkable((0, 0, 6, 6), layer="upper", height=3)
    scene.stairs(("upper", (6, 3)), ("ground", (12, 3)), 1.5)
    scene.door("main", (20, 2), (20, 4), open_at=scene.parameter("opens", 0))
    scene.fill((1, 1, 5, 5), 8, scene.exit("out", (19.5, 2, 20.5, 4)), layer="upper", premove=throng.Uniform(2, 3))
    sim = pickle.loads(pickle.dumps(scene)).start()
    start = sim.positions
    sim.step(15)
    assert np.allclose(sim.positions, start, atol=0.05) and (sim.heights == 3).all() and (sim.layers == 1).all()
    assert sim.run().summary["clearance_time"] < 60 < scene.run(set={"opens": 60}).summary["clearance_time"]
