import json

import numpy as np
import pedpy
import pytest
import shapely

import throng

LINE = [(3, -4), (3, 4)]


def test_tables_and_files_agree_with_the_command(hall, command, tmp_path):
    hall.save(tmp_path / "hall.xml")
    run = hall.run(seed=1)
    for ending in ("csv", "scb", "glb"):
        command("run", tmp_path / "hall.xml", "-o", tmp_path / f"theirs.{ending}")
        run.save(tmp_path / f"ours.{ending}")
        assert (tmp_path / f"ours.{ending}").read_bytes() == (tmp_path / f"theirs.{ending}").read_bytes()
    stored = throng.read(tmp_path / "ours.csv").to_pandas()
    assert np.allclose(run.to_pandas()[["id", "time", "x", "y"]], stored[["id", "time", "x", "y"]], atol=1e-3)
    assert pedpy.compute_n_t(traj_data=run.to_pedpy(), measurement_line=pedpy.MeasurementLine(LINE))[1].shape[0] == 24

    expected = json.loads(command("measure", tmp_path / "ours.csv", "--line=3,-4,3,4", "--area=2,-4,4,4", "--json"))
    found = run.trajectories().measure(line=LINE, area=(2, -4, 4, 4))
    for key in ("flow", "density", "speed"):
        assert found[key] == pytest.approx(expected[key], rel=1e-3)


@pytest.mark.parametrize("ending", ["csv", "scb", "sqlite", "txt"])
def test_a_file_has_those_whom_the_program_added(ending, tmp_path):
    sim = throng.Scene().start()
    first = sim.add((0, 0), goal=(5, 0))
    sim.step(10)
    sim.add((0, 2), goal=(5, 2))
    sim.step(10)
    sim.remove(first)
    sim.step(10)
    sim.so_far().save(tmp_path / f"run.{ending}")
    spans = throng.read(tmp_path / f"run.{ending}").to_pandas().groupby("id")["frame"].agg(["min", "max"])
    assert spans.to_numpy().tolist() == [[0, 19], [10, 30]]


def test_a_run_does_not_overwrite_its_input(tmp_path):
    plan = tmp_path / "plan.wkt"
    plan.write_text("POLYGON ((0 0, 10 0, 10 5, 0 5, 0 0))")
    scene = throng.Scene(duration=1)
    scene.add(throng.Element("ObstacleSet", type="file", file_name=plan))
    with pytest.raises(OSError, match="is an input"):
        scene.run().save(plan)


def test_floors_are_not_mixed_up():
    run = throng.load("office", duration=1).run()
    for call in (run.to_pedpy, lambda: run.trajectories().measure(line=LINE), lambda: throng.Scene.repeating(run.trajectories())):
        with pytest.raises(throng.CommandError, match="floors"):
            call()
    layer = run.to_pandas()["layer"].iloc[-1]
    assert 0 < run.to_pedpy(layer).data["id"].nunique() < run.summary["agents"]


def test_a_sweep_has_the_figures_of_single_runs(hall):
    with pytest.warns(throng.ThrongWarning, match="4 of 8"):
        table = hall.sweep({"model": ["orca", "walker"], "duration": [5, 60]}, seeds=2)
    assert table["seed"].tolist() == [1, 2] * 4
    assert table["state_hash"][-1] == hall.run(seed=2).state_hash
    assert np.isnan(table.means()["clearance_time"]).tolist() == [True, False] * 2
    assert table.to_pandas()["lines.middle.crossings"].iloc[-1] == 24


@pytest.fixture
def recording(tmp_path):
    """People at 0.9 m/s round a corner, as a text file in centimetres with no header."""
    area = shapely.box(0, 0, 8, 2) | shapely.box(6, 0, 8, 8)
    scene = throng.Scene()
    scene.walkable(area)
    scene.source((0.3, 0.3, 1, 1.7), 0.8, scene.exit("north", (6, 7, 8, 8)), count=14, pref_speed=0.9)
    table = scene.run().to_pandas()
    np.savetxt(
        tmp_path / "corner.txt",
        np.column_stack([table.id + 1, table.frame + 50, 100 * table.x, 100 * table.y]),
        "%d %d %.1f %.1f",
    )
    with pytest.raises(throng.InputError, match="fps="):
        throng.read(tmp_path / "corner.txt")
    return throng.read(tmp_path / "corner.txt", walls=area, fps=10, unit="cm")


def test_a_fit_finds_the_speed_of_a_recording(recording):
    repeat = throng.Scene.repeating(recording, pref_speed=1.3)
    assert repeat.run().score(recording).error > 0.15
    fit = repeat.fit(recording, {"Common.pref_speed": (0.5, 1.5)}, seeds=1, rounds=3, samples=5)
    assert fit.parameters["Common.pref_speed"] == pytest.approx(0.9, abs=0.05)
    assert fit.error < 0.04 < fit.error_before
    assert repeat.run(set=fit.parameters).score(recording, line=[(4, 0), (4, 2)], area=(3, 0, 5, 2)).error < 0.1
