import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import throng
import throng.gym

NAME = "throng/Crossing-v0"


@pytest.mark.parametrize(
    "task", [{}, {"model": "walker", "people": 20, "drive": "differential", "lidar": throng.Lidar(8, noise=0.1)}]
)
def test_the_environment_passes_the_check(task):
    check_env(gymnasium.make(NAME, **task).unwrapped)


def episode(action, seed=0, **task):
    env = gymnasium.make(NAME, **task)
    env.reset(seed=seed)
    while not any((outcome := env.step(np.array(action, np.float32)))[2:4]):
        pass
    return outcome[1:]


def test_an_episode_ends_in_success_a_timeout_or_a_collision():
    assert episode((0, 1), people=0) == (1, True, False, {"is_success": True, "collision": False})
    assert episode((1, 0), people=0, drive="differential")[3]["is_success"]
    assert episode((0, 0), people=0)[:3] == (0, False, True)
    assert episode((0, 1), people=60, circle=4, seen="unseen") == (-0.25, True, False, {"is_success": False, "collision": True})


def test_the_vector_form_is_native_seeded_and_resets_on_the_next_step():
    envs = gymnasium.make_vec(NAME, num_envs=32, people=12, seen="unseen")
    assert isinstance(envs.unwrapped, throng.gym.CrossingVectorEnv)
    first, _ = envs.reset(seed=0)
    assert first in envs.observation_space and len(np.unique(first, axis=0)) == 32
    was_over = np.zeros(32, bool)
    episodes = 0
    for _ in range(120):
        observations, rewards, terminated, truncated, _ = envs.step(np.tile([0, 1], (32, 1)))
        assert (observations[was_over, :4] == first[0, :4]).all() and not (rewards[was_over].any() or terminated[was_over].any())
        was_over = terminated | truncated
        episodes += was_over.sum()
    assert episodes >= 64
    assert (envs.reset(seed=0)[0] == first).all()


def test_each_world_starts_like_one_environment_with_the_next_seed():
    together = gymnasium.make_vec(NAME, num_envs=3).reset(seed=4)[0]
    alone = [gymnasium.make(NAME).reset(seed=seed)[0] for seed in (4, 5, 6)]
    assert np.array_equal(together, alone)
