import copy
import pickle

import numpy as np
import pytest

import throng


def test_arrays_are_copies_in_order_of_id(hall):
    sim = hall.start(seed=1)
    sim.step(10)
    sim.positions[:] = 0
    assert sim.ids.tolist() == list(range(24)) and sim.time == pytest.approx(1)
    assert sim.positions.shape == sim.velocities.shape == sim.facings.shape == (24, 2)
    assert (sim.positions[:, 0] < -2).all() and (sim.goals[:, 0] > 9).all()
    assert {sim.state_names[it] for it in sim.states} == {"east"}
    buffer = np.empty((2, 24)).T
    sim.read(positions=buffer)
    assert (buffer == sim.positions).all()
    with pytest.raises(throng.CommandError):
        sim.read(positions=np.empty((23, 2)))


def test_agents_are_added_changed_and_removed(hall):
    sim = hall.start()
    new = sim.add([[-8, 3.5], [-7, 3.5]], velocities=[[1, 0], [1, 0]], goal="east")
    sim.set(new, pref_speed=[0.8, 0.9], goal=(5, 2), state="Standing")
    sim.remove(new[:1])
    assert new.tolist() == [24, 25] and sim.add((0, 3)).tolist() == [26]
    assert sim.step().entered == (25, 26)
    events = sim.step(400)
    assert sorted(events.left) == list(range(24))
    assert np.allclose(sim.pose(25)[:2], (5, 2), atol=0.1)


def test_a_bad_row_changes_nothing(hall):
    sim = hall.start()
    twin = sim.fork()
    for call, words in [
        (lambda: sim.add([[5, 0], [0, 0]]), "row 1"),
        (lambda: sim.add([[5, 0], [np.nan, 0]]), "row 1"),
        (lambda: sim.add([[5, 0]], goal="west"), "east"),
        (lambda: sim.set([0, 1], pref_speed=[0.5, -1]), "pref_speed"),
        (lambda: sim.set([0, 99], goal=(5, 0)), "99"),
        (lambda: sim.remove([0, 99]), "99"),
        (lambda: sim.remove(sim.ids < 3), "mask"),
        (lambda: sim.remove([0.5]), "whole"),
        (lambda: sim.prefer([[1, 0], [np.inf, 0]], [0, 1]), "row 1"),
        (lambda: sim.prefer(np.zeros((3, 2))), "shape"),
        (lambda: sim.step(-1), "count"),
    ]:
        with pytest.raises(throng.CommandError, match=words):
            call()
    sim.step(30)
    twin.step(30)
    assert sim.state_hash == twin.state_hash


def test_a_preferred_velocity_holds_until_it_is_released(hall):
    sim = hall.start()
    walker = sim.add((5, 0), goal="east")[0]
    sim.prefer((0, 1), walker)
    sim.step(60)
    assert sim.pose(walker)[0] == pytest.approx(5, abs=0.4) and 3.4 < sim.pose(walker)[1] < 4
    sim.release(walker)
    assert walker in sim.step(80).left


def test_many_agents_are_added_as_if_one_by_one():
    places = np.random.default_rng(0).uniform(-20, 20, (300, 2))
    together, singly = (throng.Scene(model="orca").start() for _ in range(2))
    together.add(places, goal=-places)
    for place in places:
        singly.add(place, goal=-place)
    together.step(20)
    singly.step(20)
    assert together.state_hash == singly.state_hash


def eventful(hall):
    robot = hall.driven((8, 0), drive="differential", heading=np.pi)
    sim = hall.start(seed=2)
    for step in range(150):
        sim.drive(robot, speed=0.8, turn=np.sin(step / 10))
        if step == 40:
            sim.set(sim.add([[-8, 0], [-8, 1]], goal="east"), pref_speed=0.7)
            sim.remove([3])
            sim.prefer((0.5, 0.1), 4)
        sim.step()
    return sim, robot


@pytest.mark.parametrize("duplicate", [lambda it: it, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_snapshot_continues_exactly(hall, duplicate):
    sim, robot = eventful(hall)
    saved = duplicate(sim.snapshot())
    sim.step(30)
    first = sim.state_hash, sim.summary, sim.pose(robot).tolist()
    sim.restore(saved)
    sim.step(30)
    assert (sim.state_hash, sim.summary, sim.pose(robot).tolist()) == first
    assert pickle.loads(pickle.dumps(sim)).state_hash == first[0]


def test_a_pickle_outlasts_an_edit_of_its_scene_but_not_of_a_plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plan.wkt").write_text("POLYGON ((0 0, 10 0, 10 5, 0 5, 0 0))")
    scene = throng.Scene()
    scene.add(throng.Element("ObstacleSet", type="file", file_name="plan.wkt"))
    scene.fill((1, 1, 3, 4), 5, scene.exit("east", (9, 0, 10, 5)))
    scene.save("scene.xml")
    sim = throng.load("scene.xml").start()
    sim.step(10)
    (tmp_path / "scene.xml").write_text("gone")
    monkeypatch.chdir("/")
    stored = pickle.dumps(sim)
    assert pickle.loads(stored).state_hash == sim.state_hash
    (tmp_path / "plan.wkt").write_text("POLYGON ((0 0, 11 0, 11 5, 0 5, 0 0))")
    with pytest.raises(throng.HistoryError, match="plan.wkt"):
        pickle.loads(stored)


def test_a_flock_has_three_axes_and_refuses_changes():
    sim = throng.load("flock", duration=1).start()
    assert sim.positions.shape == (len(sim), 3)
    with pytest.raises(throng.CommandError, match="only a crowd"):
        sim.remove([0])
