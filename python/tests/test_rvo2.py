import numpy as np
import pyrvo
import pytest

from throng import rvo2


def circle(random):
    angles = np.arange(24) * np.pi / 12
    starts = 6 * np.column_stack([np.cos(angles), np.sin(angles)])
    return starts, -starts, []


def lattice(random):
    starts = np.array([(x, y) for x in (*range(-9, -4), *range(5, 10)) for y in range(-3, 4)], float)
    blocks = [[(x - 1, y - 1), (x + 1, y - 1), (x + 1, y + 1), (x - 1, y + 1)] for x in (-2, 2) for y in (-2, 2)]
    return starts, -starts, blocks


def clutter(random):
    def star(centre):
        angles = np.sort(random.uniform(0, 2 * np.pi, random.integers(2, 8)))
        return (centre + random.uniform(0.5, 2, (len(angles), 1)) * np.column_stack([np.cos(angles), np.sin(angles)])).tolist()

    room = [(-9, -9), (-9, 0), (-9, 9), (9, 9), (9, -9)]
    return random.uniform(-8, 8, (60, 2)), random.uniform(-10, 10, (60, 2)), [room, *map(star, random.uniform(-7, 7, (6, 2)))]


def differences(layout, seed, steps=120):
    """Steps both simulators from pyrvo's states, and returns how far each pair of velocities is apart."""
    random = np.random.default_rng(seed)
    starts, goals, obstacles = layout(random)
    parameters = (*[(0.25, 10, 10, 5, 5), (0.1, 3, 5, 2, 1)][seed % 2], 0.3, 1.2)
    theirs = pyrvo.RVOSimulator(*parameters)
    ours = rvo2.PyRVOSimulator(*parameters)
    for start in starts:
        assert theirs.add_agent(start) == ours.addAgent(start)
    for corners in obstacles:
        assert theirs.add_obstacle(corners) == ours.addObstacle(corners)
    theirs.process_obstacles()
    ours.processObstacles()
    assert theirs.get_num_obstacle_vertices() == ours.getNumObstacleVertices()
    for a, b, radius in zip(*random.uniform(-9, 9, (2, 200, 2)), random.choice([0, 0.4], 200), strict=True):
        assert theirs.query_visibility(a, b, radius) == ours.queryVisibility(a, b, radius)

    found = []
    for _ in range(steps):
        for agent, goal in enumerate(goals):
            position = theirs.get_agent_position(agent).to_tuple()
            wish = (goal - position) / max(1, np.linalg.norm(goal - position))
            theirs.set_agent_pref_velocity(agent, wish)
            ours.setAgentPrefVelocity(agent, wish)
            ours.setAgentPosition(agent, position)
            ours.setAgentVelocity(agent, theirs.get_agent_velocity(agent).to_tuple())
        theirs.do_step()
        ours.doStep()
        found += [np.subtract(theirs.get_agent_velocity(it).to_tuple(), ours.getAgentVelocity(it)) for it in range(len(goals))]
    return np.linalg.norm(found, axis=1)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("layout", [circle, lattice, clutter])
def test_velocities_are_those_of_rvo2(layout, seed):
    assert differences(layout, seed).max() < 1e-3


def test_two_agents_head_on_stop_as_in_rvo2():
    sim = rvo2.PyRVOSimulator(0.25, 10, 10, 5, 5, 0.3, 1)
    for x in (-2, 2):
        sim.setAgentPrefVelocity(sim.addAgent((x, 0)), (-x / 2, 0))
    for _ in range(200):
        sim.doStep()
    assert sim.getAgentPosition(0) == pytest.approx((-0.3, 0), abs=0.01) and sim.getGlobalTime() == 50
    assert (sim.getAgentAgentNeighbor(0, 0), sim.getAgentNumORCALines(0)) == (1, 1)


def test_mistakes_are_exceptions():
    sim = rvo2.PyRVOSimulator(0.25, 10, 10, 5, 5, 0.3, 1)
    for call, error in [
        (lambda: sim.getAgentPosition(0), IndexError),
        (lambda: sim.addAgent((0, 0), radius=0.9), ValueError),
        (lambda: sim.addAgent((np.nan, 0)), ValueError),
        (lambda: sim.addObstacle([(0, 0)]), RuntimeError),
    ]:
        with pytest.raises(error):
            call()
    sim.doStep()
    assert sim.getNumAgents() == 0
