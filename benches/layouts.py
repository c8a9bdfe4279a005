"""Builds and runs scenes: their parts, and plain layouts for which published figures exist."""

import json
import math
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from speed import Point, listed

Box = tuple[float, float, float, float]
Summary = dict[str, Any]


def box(corners: Box) -> str:
    return 'min_x="{}" min_y="{}" max_x="{}" max_y="{}"'.format(*corners)


def line(ends: Box) -> str:
    return 'from_x="{}" from_y="{}" to_x="{}" to_y="{}"'.format(*ends)


def wall(corners: Sequence[Point], closed: bool = False) -> str:
    return f'<Obstacle closed="{int(closed)}">{listed("Vertex", list(corners))}</Obstacle>'


def group(state: str, generator: str) -> str:
    return f'<AgentGroup><ProfileSelector type="const" name="person"/><StateSelector type="const" name="{state}"/>{generator}</AgentGroup>'


def project(duration: float, scene: str, walls: str, behavior: str, properties: str = "") -> str:
    """Each model runs with its own defaults, apart from `properties`, and no design capacity limits it."""
    return f"""<Project duration="{duration}" flows="free"><Experiment><AgentProfile name="person"><Common>{properties}</Common></AgentProfile>
        {scene}<ObstacleSet type="explicit">{walls}</ObstacleSet></Experiment><BFSM>{behavior}</BFSM></Project>"""


def leave_by(exits: list[Box], component: str = "route") -> str:
    """State `To0` leads to the first exit, and so on. Nobody looks for another way, as nobody in a laboratory may."""
    steering = f'type="{component}"' + (' delay_weight="0"' if component == "route" else "")
    goals = "".join(f'<Goal type="AABB" id="{index}" {box(corners)}/>' for index, corners in enumerate(exits))
    states = "".join(
        f"""<State name="To{index}"><GoalSelector type="explicit" goal_set="0" goal="{index}"/><VelComponent {steering}/></State>
        <Transition from="To{index}" to="Out"><Condition type="goal_reached"/></Transition>"""
        for index in range(len(exits))
    )
    return f'<GoalSet id="0">{goals}</GoalSet>{states}<State name="Out" remove="1"/>'


def table(heads: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [list(heads), *map(list, rows)]
    return "\n".join("| " + " | ".join(cells) + " |" for cells in [lines[0], ["---"] * len(lines[0]), *lines[1:]])


def throng_json(throng: Path, *arguments: object) -> Summary:
    done = subprocess.run([str(throng), *map(str, arguments), "--json"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    summary: Summary = json.loads(done.stdout)
    return summary


def simulate(throng: Path, text: str, *arguments: object) -> Summary:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "scene.xml").write_text(text)
        return throng_json(throng, "run", Path(folder) / "scene.xml", "--threads", 1, *arguments)


def single_file_speed(per_metre: float) -> float:
    """Seyfried and others (2005): a person at v m/s needs 0.36 + 1.06 v metres."""
    return (1 / per_metre - 0.36) / 1.06


def crowd_speed(density: float) -> float:
    """Weidmann (1993): the speed in m/s at this many persons per square metre."""
    return 1.34 * (1 - math.exp(-1.913 * (1 / density - 1 / 5.4)))


def corridor(width: float, per_metre: float, seconds: float = 20) -> str:
    """A straight corridor that is filled evenly. It is measured where neither end of the crowd is felt in time."""
    behind = seconds * min(1.5, 2.0 * max(width, 0.5) / per_metre) + 2
    length = behind + 16 + 0.5 * seconds
    count = round(length * per_metre)
    if width < 1:
        people = f'<Generator type="rect_grid" anchor_x="0" anchor_y="{width / 2}" offset_x="{1 / per_metre}" offset_y="0" count_x="{count}" count_y="1" displace_dist="u" displace_min="0" displace_max="0.02"/>'
    else:
        people = f'<Generator type="fill" count="{count}" {box((0, 0, length, width))}/>'
    area = f'<Area name="area" {box((behind, 0, behind + 16, width))} start="{seconds / 2}"/>'
    walls = "".join(wall([(-1, y), (length + 2 * seconds, y)]) for y in (0, width))
    return project(seconds, group("On", people) + area, walls, '<State name="On"><VelComponent type="const_dir" x="1" y="0"/></State>')


def door(width: float, depth: float = 0.2, component: str = "route", count: int = 0) -> str:
    """A room of 8 m by 8 m empties through one door."""
    half, beyond = width / 2, depth + 3
    room = [(depth, half), (0, half), (0, 4), (-8, 4), (-8, -4), (0, -4), (0, -half), (depth, -half)]
    people = f'<Generator type="fill" count="{count or round(40 + 50 * width)}" {box((-8, -4, 0, 4))}/>'
    way_out = (beyond, -4, beyond + 1, 4) if component == "route" else (depth + 0.5, -half, depth + 1.5, half)
    scene = group("To0", people) + f'<Line name="line" {line((0, -half, 0, half))}/>'
    return project(300, scene, wall(room), leave_by([way_out], component))


def hall(door_attributes: str | None) -> str:
    """300 people make for an opening of 0.8 m for 90 s. With attributes, even none, it is a declared door."""
    room = [(0, 0.4), (0, 6), (-12, 6), (-12, -6), (0, -6), (0, -0.4)]
    people = group("To0", f'<Generator type="fill" count="300" {box((-12, -6, 0, 6))}/>')
    declared = "" if door_attributes is None else f"<Door {line((0, -0.4, 0, 0.4))} {door_attributes}/>"
    return project(90, people + declared, wall(room), leave_by([(3, -4, 4, 4)])).replace(' flows="free"', "")
