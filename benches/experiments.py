"""The measured runs, each with a scene that repeats it. docs/validation.md lists the data and gives the method."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from layouts import Box, group, leave_by, project, wall
from speed import Point
from tracks import Tracks

# A figure may be off by this share of the real one or, if that is more, by this much in its own unit.
TOLERANCES = {"flow": (0.10, 0.0), "speed": (0.10, 0.05), "density": (0.15, 0.05)}
# The speed on the oval is steady long before the two minutes of a recording are over.
OVAL_SECONDS = 60


def tolerance(figure: str, real: float) -> float:
    share, least = TOLERANCES[figure]
    return max(share * real, least)


@dataclass(frozen=True)
class Recording:
    file: str
    fps: int
    metres_per_unit: float
    # The participants' free speed in m/s has this mean and standard deviation. It is all that differs between scenes.
    free_speed: tuple[float, float]

    def tracks(self, data: Path) -> Tracks:
        rows = np.loadtxt(data / self.file, usecols=range(4), encoding="latin-1")
        return Tracks.of(rows[:, 0], (rows[:, 1] - rows[:, 1].min()) / self.fps, rows[:, 2:] * self.metres_per_unit, 1 / self.fps)

    def scene(self, real: Tracks, states: list[int], walls: str, behavior: str, duration: float) -> str:
        """Each agent enters where and when a real person appeared, in the state `To0`, `To1` and so on."""
        agents = dict.fromkeys(sorted(states), "")
        for row, state in zip(real.ends[0], states, strict=True):
            later = f' enters_at="{real.times[row]:.3f}"' if real.times[row] else ""
            x, y = real.points[row]
            agents[state] += f'<Agent p_x="{x:.3f}" p_y="{y:.3f}"{later}/>'
        groups = "".join(group(f"To{state}", f'<Generator type="explicit">{own}</Generator>') for state, own in agents.items())
        speed = '<Property name="pref_speed" dist="n" mean="{}" stddev="{}"/>'.format(*self.free_speed)
        return project(round(duration), groups, walls, behavior, speed)


@dataclass(frozen=True)
class Passage:
    """People pass a line and an area on their way to an exit."""

    experiment: str
    name: str
    recording: Recording
    walls: list[list[Point]]
    exits: list[Box]
    line: Box
    area: Box

    def exits_taken(self, real: Tracks) -> list[int]:
        """For each person, the exit that lies in the direction in which they walked."""
        first, last = real.ends
        centres = np.array(self.exits).reshape(-1, 2, 2).mean(axis=1)
        return [int(np.argmax((centres - start) @ (end - start))) for start, end in zip(real.points[first], real.points[last], strict=True)]

    def time_limit(self, real: Tracks) -> float:
        return float(3 * real.times.max() + 30)

    def scene(self, real: Tracks) -> str:
        walls = "".join(wall(corners, closed=corners[0] == corners[-1]) for corners in self.walls)
        return self.recording.scene(real, self.exits_taken(real), walls, leave_by(self.exits), self.time_limit(real))

    def figures(self, tracks: Tracks) -> dict[str, float]:
        return tracks.steady_figures(self.line, self.area)

    def is_sound(self, tracks: Tracks) -> bool:
        return tracks.is_complete


@dataclass(frozen=True)
class Oval:
    """People walk anticlockwise in single file, on a track that is 0.8 m wide."""

    experiment: str
    name: str
    recording: Recording
    centre: Point = (-2.98, 3.01)
    straight: float = 2.3
    radius: float = 1.65

    def ring(self, outwards: float, count: int) -> list[Point]:
        x, y = self.centre
        radius = self.radius + outwards
        angles = (np.arange(count) + 0.5) * math.tau / count
        return [(x + radius * math.cos(it), y + radius * math.sin(it) + math.copysign(self.straight / 2, math.sin(it))) for it in angles]

    def scene(self, real: Tracks) -> str:
        marks = self.ring(0, 8)
        bearings = np.arctan2(*np.subtract(marks, self.centre).T[::-1])
        starts = np.arctan2(*(real.points[real.ends[0]] - self.centre).T[::-1])
        states = [int(np.argmin((bearings - start - 0.7) % math.tau)) for start in starts]
        goals = "".join(f'<Goal type="point" id="{index}" x="{x:.3f}" y="{y:.3f}"/>' for index, (x, y) in enumerate(marks))
        laps = "".join(
            f"""<State name="To{index}"><GoalSelector type="explicit" goal_set="0" goal="{index}"/><VelComponent type="route" delay_weight="0"/></State>
            <Transition from="To{index}" to="To{(index + 1) % len(marks)}"><Condition type="goal_reached" distance="1"/></Transition>"""
            for index in range(len(marks))
        )
        walls = wall(self.ring(-0.4, 32), closed=True) + wall(self.ring(0.4, 32)[::-1], closed=True)
        return self.recording.scene(real, states, walls, f'<GoalSet id="0">{goals}</GoalSet>{laps}', OVAL_SECONDS)

    def figures(self, tracks: Tracks) -> dict[str, float]:
        return {"speed": tracks.laps_per_second(self.centre) * (2 * self.straight + math.tau * self.radius)}

    def is_sound(self, _: Tracks) -> bool:
        return True


Run = Passage | Oval


def hermes(file: str, free_speed: float) -> Recording:
    return Recording(file, 16, 0.01, (free_speed, 0.18))


def block(west: float, south: float, east: float, north: float) -> list[Point]:
    return [(west, south), (east, south), (east, north), (west, north), (west, south)]


def corridor_walls(width: float) -> list[list[Point]]:
    return [[(-1.5, 4), (0, 4), (0, -4), (-1.5, -4)], [(width + 1.5, 4), (width, 4), (width, -4), (width + 1.5, -4)]]


def one_way(name: str, file: str, free_speed: float, width: float = 1.8, opening: float = 0) -> Passage:
    jamb = (width - opening) / 2
    jambs: list[list[Point]] = [[(0, -4), (jamb, -4)], [(width - jamb, -4), (width, -4)]] if opening else []
    experiment = "Narrowed exit" if opening else "One-way corridor"
    exits: list[Box] = [(-1, -6.5, width + 1, -6)]
    return Passage(experiment, name, hermes(file, free_speed), corridor_walls(width) + jambs, exits, (0, 0, width, 0), (0, -2, width, 0))


def corner(inflow: int) -> Passage:
    recording = hermes(f"corner-240/eo-240-{inflow:03}-240_combined_MB.txt", 1.55)
    walls: list[list[Point]] = [[(0, 7), (0, 0), (7, 0)], [(-2.4, 7), (-2.4, -2.4), (7, -2.4)]]
    return Passage("Corner", f"entrance of {inflow / 100} m", recording, walls, [(-2.4, 6, 0, 6.5)], (-2.4, 2, 0, 2), (1, -2.4, 3, 0))


def two_way(inflow: int) -> Passage:
    recording = hermes(f"corridor-bi-360/bot-360-{inflow:03}-{inflow:03}.txt", 1.55)
    exits: list[Box] = [(-1, -8.5, 4.6, -8), (-1, 8, 4.6, 8.5)]
    name = f"3.6 m, entrances of {inflow / 100} m"
    return Passage("Two-way corridor", name, recording, corridor_walls(3.6), exits, (0, 0, 3.6, 0), (0, -1, 3.6, 1))


def gate() -> Passage:
    east: list[Point] = [(0.25, -1.1), (0.7, -1.1), (0.7, -0.3), (3.05, -0.3), (3.05, 9), (2.8, 9), (2.8, 0), (0.4, 0), (0.25, -0.15), (0.25, -1.1)]
    recording = Recording("bottleneck-050/040_c_56_h-.txt", 25, 1, (1.34, 0.18))
    walls = [[(-x, y) for x, y in reversed(east)], east]
    return Passage("Bottleneck", "gate of 0.5 m", recording, walls, [(-3.5, -2.5, 3.5, -2)], (-1, -0.5, 1, -0.5), (-1, 0.5, 1, 2))


def opening() -> Passage:
    recording = Recording("bottleneck-300/ao-300.txt", 16, 1, (1.55, 0.18))
    walls = [block(-12, -0.53, -0.6, 0.53), block(2.4, -0.53, 14, 0.53)]
    return Passage("Bottleneck", "opening of 3 m", recording, walls, [(-2.25, 5.75, 4, 6.25)], (-0.6, 0, 2.4, 0), (-0.6, -0.53, 2.4, 0.53))


def wide_two_way() -> Passage:
    recording = Recording("corridor-bi-400/bi_corr_400_b_03.txt", 25, 0.01, (1.34, 0.18))
    walls = [block(-5, -1, 5, 0), block(-5, 4.1, 5, 5)]
    return Passage("Two-way corridor", "4 m", recording, walls, [(6.5, -1, 7, 5), (-7.5, -1, -7, 5)], (0, 0, 0, 4.1), (-2, 0, 2, 4))


RUNS: list[Run] = [
    gate(),
    opening(),
    *(one_way(f"entrance of {cm / 100} m", f"corridor-uni-180/uo-{cm:03}-180-180.txt", 1.42) for cm in (50, 100, 145, 180)),
    one_way("0.7 of 1.8 m", "corridor-uni-180/uo-180-180-070.txt", 1.42, opening=0.7),
    one_way("0.95 of 1.8 m", "corridor-exits/uo-180-180-095.txt", 1.42, opening=0.95),
    one_way("1.2 of 1.8 m", "corridor-uni-180/uo-180-180-120.txt", 1.42, opening=1.2),
    one_way("1.6 of 2.4 m", "corridor-exits/uo-240-240-160.txt", 1.55, width=2.4, opening=1.6),
    *map(corner, (60, 100, 150, 240)),
    *map(two_way, (50, 160)),
    wide_two_way(),
    *(Oval("Single file", f"{count} people", Recording(f"single-file-oval/croma_female_{count:02}_1.txt", 25, 1, (1.12, 0.06))) for count in (4, 16, 24)),
]
EXPERIMENTS = list(dict.fromkeys(run.experiment for run in RUNS))
