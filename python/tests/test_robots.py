import numpy as np
import pytest
import shapely

import throng


def test_a_differential_drive_follows_its_arc():
    scene = throng.Scene(dt=0.25)
    robot = scene.driven((0, 0), drive="differential")
    sim = scene.start()
    sim.drive(robot, speed=1, turn=0.5)
    sim.step(12)
    assert sim.pose(robot) == pytest.approx([2 * np.sin(1.5), 2 - 2 * np.cos(1.5), 1.5], abs=1e-4)
    with pytest.raises(throng.CommandError, match="sideways"):
        sim.drive(robot, velocity=(1, 0))


@pytest.mark.parametrize("fov, rays", [(2 * np.pi, 180), (np.pi, 61), (5.5, 7), (1, 1)])
def test_a_lidar_agrees_with_shapely(hall, fov, rays):
    robot = hall.driven((-2.5, 0.7), heading=2.0, seen="unseen")
    sim = hall.start()
    lidar = throng.Lidar(rays, fov, range=7)
    ranges, hits = sim.scan(robot, lidar, hits=True)
    objects = {
        own: shapely.Point(at).buffer(radius, 256) for own, at, radius in zip(sim.ids, sim.positions, sim.radii, strict=True)
    }
    del objects[sim.id_of(robot)]
    objects[throng.WALL] = shapely.MultiLineString(sim.walls().tolist())
    centre = shapely.Point(robot.position)
    for angle, found, hit in zip(lidar.angles + 2.0, ranges, hits, strict=True):
        ray = shapely.LineString([centre, (centre.x + 7 * np.cos(angle), centre.y + 7 * np.sin(angle))])
        met = [(centre.distance(ray & shape), own) for own, shape in objects.items() if ray.intersects(shape)]
        assert (found, hit) == pytest.approx(min(met, default=(7, throng.NOTHING)), abs=1e-3)


def test_a_lidar_sees_a_door_only_while_it_is_shut_and_only_its_own_floor():
    scene = throng.Scene()
    scene.walkable((0, 0, 20, 6))
    scene.walkable((0, 0, 6, 6), layer="upper", height=3)
    scene.wall([(10, 0), (10, 2)])
    scene.wall([(10, 4), (10, 6)])
    scene.door("middle", (10, 2), (10, 4))
    scene.place([(4, 3)], layer="upper")
    robot = scene.driven((2, 3))
    sim = scene.start()
    ahead = throng.Lidar(1, range=30)
    assert sim.scan(robot, ahead) == pytest.approx([18]) and not sim.nearest(robot, 1).mask.any()
    sim.shut_door("middle")
    assert sim.scan(robot, ahead) == pytest.approx([8], abs=0.1)


@pytest.mark.parametrize("x", [9, 11.9, 12.1, 13.5])
def test_a_ray_follows_a_flight_to_the_floor_at_its_other_end(x):
    scene = throng.Scene()
    scene.walkable((0, 0, 30, 8))
    scene.walkable((14, 0, 22, 8), layer="upper", height=3)
    scene.stairs(("ground", (10, 4)), ("upper", (14, 4)), 1.4)
    scene.place([(16, 4)])
    robot = scene.driven((x, 4), layer="upper" if x > 12 else "ground")
    sim = scene.start()
    both_ways = throng.Lidar(2, range=30)
    assert sim.scan(robot, both_ways) == pytest.approx([x, 22 - x], abs=0.01)
    sim.add((18, 4), layer="upper", radius=0.2)
    assert sim.scan(robot, both_ways) == pytest.approx([x, 17.8 - x], abs=0.01)


def test_a_mask_of_numbers_is_not_read_as_indices(hall):
    with pytest.raises(throng.CommandError, match="booleans"):
        hall.batch(3).reset([1, 0, 0])


def test_noise_has_its_size_and_repeats_after_a_restore():
    scene = throng.Scene()
    scene.walkable((-3, -3, 3, 3))
    robot = scene.driven((0, 0))
    sim = scene.start()
    noisy = throng.Lidar(2000, noise=0.05)
    saved = sim.snapshot()
    first = sim.scan(robot, noisy)
    assert np.std(first - sim.scan(robot, throng.Lidar(2000))) == pytest.approx(0.05, rel=0.1)
    sim.step()
    assert (sim.scan(robot, noisy) != first).all()
    sim.restore(saved)
    assert (sim.scan(robot, noisy) == first).all()


def test_occlusion_hides_those_behind_bodies_and_walls():
    scene = throng.Scene()
    scene.place([(1, 0), (3, 0), (0, 2), (4, 0.9)])
    scene.wall([(-1, 1), (0.5, 1)])
    robot = scene.driven((0, 0))
    sim = scene.start()
    assert sim.nearest(robot, 5).ids.tolist() == [0, 2, 1, 3, -1]
    assert sim.nearest(robot, 3, range=2.5).mask.tolist() == [True, True, False]
    seen = sim.nearest(robot, 3, occlusion=True)
    assert seen.ids.tolist() == [0, 3, -1] and seen.positions[1].tolist() == [4, 0.9]


@pytest.mark.parametrize("model", ["orca", "walker"])
def test_a_contact_between_two_frames_is_reported(model):
    scene = throng.Scene(model=model, dt=0.5)
    scene.place([(0, 0.4), (0, -0.6)])
    scene.wall([(6, -5), (6, 5)])
    robot = scene.driven((-2, 0), seen="unseen")
    sim = scene.start()
    sim.drive(robot, velocity=(8, 0))
    assert sim.step().contacts == ((2, 0),)
    assert sim.step().contacts == ((2, throng.WALL),)
    sim.drive(robot, velocity=(-1, 0))
    assert not sim.step()


def test_each_world_of_a_batch_is_the_run_that_it_would_be_alone(hall):
    robot = hall.driven((-2, 2.5), drive="differential", heading=np.pi, seen="unseen")
    lidar = throng.Lidar(16, noise=0.01)
    speeds = np.linspace(0, 1, 40)
    batch = hall.batch(40, seed=5)
    batch.drive(robot, speed=speeds, turn=0.1)
    batch.step(105)
    assert batch.positions.shape == (40, 25, 2) and not batch.present.all() and batch.touched(robot).any()
    for world in (0, 17, 39):
        sim = hall.start(seed=5 + world)
        sim.drive(robot, speed=speeds[world], turn=0.1)
        events = sim.step(105)
        assert batch.state_hashes[world] == sim.state_hash
        assert (batch.positions[world, batch.present[world]] == sim.positions).all()
        assert (batch.scan(robot, lidar)[world] == sim.scan(robot, lidar)).all()
        assert (batch.nearest(robot, 3).ids[world] == sim.nearest(robot, 3).ids).all()
        assert batch.touched(robot)[world] == bool(events.contacts)

    batch.prefer(batch.positions * 0)
    before = batch.state_hashes
    batch.reset(np.arange(40) == 2)
    assert batch.state_hashes == [*before[:2], hall.start(seed=47).state_hash, *before[3:]]


def test_forks_try_actions_and_return_to_their_start(hall):
    robot = hall.driven((5, 0))
    sim = hall.start()
    sim.step(20)
    forks = sim.fork(3)
    with pytest.raises(throng.CommandError, match="world 2"):
        forks.drive(robot, velocity=[(1, 0), (0, 1), (np.nan, 0)])
    assert forks.state_hashes == [sim.state_hash] * 3
    forks.drive(robot, velocity=[(1, 0), (0, 1), (0, 0)])
    forks.step(10)
    assert forks.pose(robot)[:, :2] == pytest.approx(np.array([(6, 0), (5, 1), (5, 0)]))
    forks.reset()
    assert forks.state_hashes == [sim.state_hash] * 3
