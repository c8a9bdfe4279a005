"""Gymnasium environments. Importing this module registers "throng/Crossing-v0", in which a robot crosses a circle of people."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Flags, Floats, floats, whole
from ._batch import Batch
from ._elements import Element, Normal
from ._geometry import Circle
from ._robots import DriveKind, Lidar, Seen
from ._scene import Scene
from .errors import CommandError, extra

if TYPE_CHECKING:
    import gymnasium
else:
    gymnasium = extra("gymnasium")

Observations = NDArray[np.float32]
Image = NDArray[np.uint8]

SUCCESS_REWARD = 1.0
COLLISION_REWARD = -0.25
# Within this many metres of someone's body, the robot loses this much for each metre of intrusion and each second.
COMFORT_DISTANCE = 0.2
DISCOMFORT_COST = 0.5
# People start in a ring of this half-width. The robot starts and ends this far outside its middle.
RING = 0.75
MARGIN = 2.0
# No observation is larger than this.
LIMIT = 1000.0
IMAGE_SIDE = 256


@dataclass(frozen=True)
class Crossing:
    """The keywords of the environment. People walk to the opposite side of a circle and back, while the robot crosses it."""

    people: int = 5
    model: str = "orca"
    dt: float = 0.25
    # The default circle has a radius of 4 m, or more for more than 16 people.
    circle: float | None = None
    seen: Seen = "shared"
    drive: DriveKind = "holonomic"
    robot_radius: float = 0.3
    max_speed: float = 1.0
    max_turn: float = 1.5
    # The robot observes this many of the nearest people within `sight` metres, and also scans with any `lidar`.
    nearest: int = 5
    sight: float = 10.0
    occlusion: bool = False
    lidar: Lidar | None = None
    # The default is twice the time that the straight way takes.
    time_limit: float | None = None
    # The robot gains this much for each metre by which it comes nearer to its goal.
    progress_reward: float = 0.0


class Worlds:
    """The task in a batch of worlds. Both environments are views of it."""

    def __init__(self, task: Crossing, count: int, history: bool) -> None:
        self.task = task
        self.count = count
        self.history = history
        circle = task.circle or max(4.0, task.people / 4)
        if not (2 * RING < circle < LIMIT / 4 and 0 < task.max_speed <= 100 and task.max_turn > 0 and 0 < task.sight <= LIMIT):
            raise CommandError("circle lies between 1.5 and 250 m, and max_speed, max_turn and sight must be positive")
        self.goal = np.array([0, circle + MARGIN])
        self.time_limit = task.time_limit or 4 * (circle + MARGIN) / task.max_speed
        self.scene = Scene(model=task.model, dt=task.dt, duration=self.time_limit)
        self.scene.add_behavior(
            Element(
                "State",
                Element("GoalSelector", type="mirror", mirror_x=True, mirror_y=True),
                Element("VelComponent", type="goal"),
                name="Cross",
            ),
            Element("Transition", Element("Condition", type="goal_reached", distance=0.3), from_="Cross", to="Cross"),
        )
        rings = [Circle((0, 0), circle + offset).corners() for offset in (RING, -RING)]
        ring = SimpleNamespace(__geo_interface__={"type": "Polygon", "coordinates": rings})
        if whole(task.people, "people"):
            self.scene.fill(ring, task.people, "Cross", pref_speed=Normal(1.0, 0.15))
        self.robot = self.scene.driven(-self.goal, radius=task.robot_radius, heading=np.pi / 2, drive=task.drive, seen=task.seen)
        self.batch: Batch | None = None

        size = 4 + 6 * whole(task.nearest, "nearest") + (task.lidar.rays if task.lidar else 0)
        self.observation_space = gymnasium.spaces.Box(-LIMIT, LIMIT, (size,), np.float32)
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,), np.float32)

    def started(self) -> Batch:
        if self.batch is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self.batch

    def start(self, seed: int | None, random: np.random.Generator) -> None:
        """Starts world i from `seed + i`, as Gymnasium's own vector environments do."""
        first = int(random.integers(2**62)) if seed is None else seed % 2**63
        self.batch = self.scene.batch(self.count, first, history=self.history)

    def observe(self) -> tuple[Observations, Floats, Floats]:
        """Returns the observations, the distance to the goal, and the gap to the nearest body."""
        batch = self.started()
        task = self.task
        pose = batch.pose(self.robot)
        velocity = batch.velocities[np.arange(self.count), batch.id_of(self.robot)]
        others = batch.nearest(self.robot, max(1, task.nearest), range=task.sight, occlusion=task.occlusion)
        gap = np.where(others.mask, others.distances - others.radii - task.robot_radius, np.inf).min(axis=1)
        angle = pose[:, 2] if task.drive == "differential" else np.zeros(self.count)

        def local(vectors: Floats) -> Floats:
            turned = (vectors[..., 0] + 1j * vectors[..., 1]) * np.exp(-1j * angle)[:, None]
            return np.stack([turned.real, turned.imag], axis=-1)

        to_goal = self.goal - pose[:, :2]
        own = local(np.stack([to_goal, velocity], axis=1))
        relative = [local(others.positions - pose[:, None, :2]), local(others.velocities - velocity[:, None])]
        people = np.dstack([*relative, others.radii, others.mask]) * others.mask[..., None]
        parts = [own, people[:, : task.nearest], *([batch.scan(self.robot, task.lidar)] if task.lidar else [])]
        observations = np.hstack([part.reshape(self.count, -1) for part in parts])
        return observations.clip(-LIMIT, LIMIT).astype(np.float32), np.linalg.norm(to_goal, axis=1), gap

    def step(self, actions: ArrayLike, restarting: Flags) -> tuple[Observations, Floats, Flags, Flags, dict[str, Flags]]:
        """Takes a step. The worlds that are `restarting` begin a new episode instead."""
        batch = self.started()
        task = self.task
        commands = floats(actions, "actions")
        if commands.shape != (self.count, 2) or not np.isfinite(commands).all():
            raise CommandError(f"each of {self.count} worlds needs an action of two finite numbers")
        commands = commands.clip(-1, 1)
        before = np.linalg.norm(self.goal - batch.pose(self.robot)[:, :2], axis=1)
        if task.drive == "differential":
            batch.drive(self.robot, speed=commands[:, 0] * task.max_speed, turn=commands[:, 1] * task.max_turn)
        else:
            batch.drive(self.robot, velocity=commands * task.max_speed / np.linalg.norm(commands, axis=1, keepdims=True).clip(1))
        batch.step()
        batch.reset(restarting)

        observations, distance, gap = self.observe()
        collision = batch.touched(self.robot)
        success = (distance < task.robot_radius) & ~collision
        discomfort = DISCOMFORT_COST * task.dt * (COMFORT_DISTANCE - gap).clip(0, COMFORT_DISTANCE)
        shaping = task.progress_reward * (before - distance) - discomfort
        rewards = np.select([restarting, collision, success], [0.0, COLLISION_REWARD, SUCCESS_REWARD], shaping)
        terminated = collision | success
        return observations, rewards, terminated, batch.ended & ~terminated, {"is_success": success, "collision": collision}

    def images(self) -> list[Image]:
        """Draws each world from above, with no need for OpenGL."""
        batch = self.started()
        axis = np.linspace(-1, 1, IMAGE_SIDE) * (self.goal[1] + 1)
        images = []
        for positions, radii, robot in zip(batch.positions, batch.radii, batch.id_of(self.robot), strict=True):
            image = np.full((IMAGE_SIDE, IMAGE_SIDE, 3), 255, np.uint8)
            colours = [(213, 94, 0) if own == robot else (0, 114, 178) for own in range(len(radii))]
            for (x, y), radius, colour in [
                (self.goal, self.task.robot_radius, (0, 158, 115)),
                *zip(positions, radii, colours, strict=True),
            ]:
                image[(axis - x) ** 2 + (axis[::-1, None] - y) ** 2 <= radius**2] = colour
            images.append(image)
        return images


class CrossingEnv(gymnasium.Env[Observations, Observations]):
    """One world of the task. It takes the keywords of `Crossing`, and docs/python-robots.md describes its spaces and rewards."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **task: Any) -> None:
        self._worlds = Worlds(Crossing(**task), 1, history=True)
        self.observation_space = self._worlds.observation_space
        self.action_space = self._worlds.action_space
        self.metadata = self.metadata | {"render_fps": max(1, round(1 / self._worlds.task.dt))}
        self.render_mode = render_mode
        self.robot = self._worlds.robot

    @property
    def batch(self) -> Batch:
        """The batch of this one world. `batch[0].so_far()` is the episode as a run."""
        return self._worlds.started()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, dict[str, Any]]:
        super().reset(seed=seed)
        self._worlds.start(seed, self.np_random)
        return self._worlds.observe()[0][0], {}

    def step(self, action: Observations) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        observations, rewards, terminated, truncated, info = self._worlds.step([action], np.zeros(1, np.bool_))
        return (
            observations[0],
            float(rewards[0]),
            bool(terminated[0]),
            bool(truncated[0]),
            {key: bool(it[0]) for key, it in info.items()},
        )

    def render(self) -> Any:
        return self._worlds.images()[0] if self.render_mode else None


class CrossingVectorEnv(gymnasium.vector.VectorEnv[Observations, Observations, NDArray[Any]]):
    """Many worlds of the task in one native batch. A world whose episode has ended is reset by the next step, whose action it ignores."""

    metadata = CrossingEnv.metadata | {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int = 1, render_mode: str | None = None, max_episode_steps: int | None = None, **task: Any
    ) -> None:
        if max_episode_steps is not None:
            task["time_limit"] = max_episode_steps * task.get("dt", Crossing.dt)
        self._worlds = Worlds(Crossing(**task), num_envs, history=False)
        self._is_over = np.zeros(num_envs, np.bool_)
        self.num_envs = num_envs
        self.single_observation_space = self._worlds.observation_space
        self.single_action_space = self._worlds.action_space
        self.observation_space = gymnasium.vector.utils.batch_space(self.single_observation_space, num_envs)
        self.action_space = gymnasium.vector.utils.batch_space(self.single_action_space, num_envs)
        self.render_mode = render_mode
        self.robot = self._worlds.robot

    @property
    def batch(self) -> Batch:
        return self._worlds.started()

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        if isinstance(seed, Sequence):
            raise CommandError("give one seed for all worlds")
        super().reset(seed=seed)
        mask = (options or {}).get("reset_mask")
        if mask is None:
            self._worlds.start(seed, self.np_random)
        else:
            self.batch.reset(mask)
        self._is_over[slice(None) if mask is None else mask] = False
        return self._worlds.observe()[0], {}

    def step(self, actions: Observations) -> tuple[Observations, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        observations, rewards, terminated, truncated, info = self._worlds.step(actions, self._is_over)
        has_info = {f"_{key}": ~self._is_over for key in info}
        self._is_over = terminated | truncated
        return observations, rewards, terminated, truncated, info | has_info

    def render(self) -> Any:
        return tuple(self._worlds.images()) if self.render_mode else None


gymnasium.register("throng/Crossing-v0", entry_point="throng.gym:CrossingEnv", vector_entry_point="throng.gym:CrossingVectorEnv")
