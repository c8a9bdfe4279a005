"""The tracks of an experiment or a run."""

from __future__ import annotations

import json
import os
import re
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from . import _geometry as geometry
from . import _native
from ._arrays import Floats, Integers
from ._geometry import Shape
from ._player import player
from .errors import CommandError, InputError, extra


class Trajectories:
    """Everyone's track, in metres. Its arrays have a row for each person in each frame, in order of person and then of frame."""

    def __init__(
        self, native: _native.Trajectories, name: str, states: list[str] | None = None, layers: list[str] | None = None
    ) -> None:
        self._native = native
        self._name = name
        self._state_names = states
        self._layer_names = layers

    def __repr__(self) -> str:
        return f"<throng.Trajectories {self._name!r}: {len(np.unique(self._people))} people, {self.frame_rate:g} frames a second>"

    def _repr_html_(self) -> str:
        walls = [(0, line) for line in self.walls]
        return player(self._name, self.times, self._people, self.positions, np.zeros_like(self._people), walls, ["ground"])

    @cached_property
    def _samples(self) -> tuple[Integers, Floats]:
        labels, values = self._native.samples()
        labels.flags.writeable = values.flags.writeable = False
        return labels, values

    @property
    def _people(self) -> Integers:
        return self._samples[0][:, 0]

    @property
    def frame_rate(self) -> float:
        return self._native.frame_rate()

    @property
    def names(self) -> list[str]:
        """The id of each person, as the file spells it."""
        return self._native.ids()

    @property
    def ids(self) -> Integers:
        """The file's own ids if they are plain whole numbers, and otherwise indices into `names`."""
        names = self.names
        if all(name.isascii() and name.isdigit() and len(name) < 19 and str(int(name)) == name for name in names):
            return np.array(list(map(int, names)), dtype=np.int64)[self._people]
        return self._people.copy()

    @property
    def frames(self) -> Integers:
        return self._samples[0][:, 1].copy()

    @property
    def times(self) -> Floats:
        return self.frames / self.frame_rate

    @property
    def positions(self) -> Floats:
        return self._samples[1][:, :2].copy()

    @property
    def walls(self) -> list[Floats]:
        """The walls of the ground, each as a line through several points."""
        return [np.array(line) for line in self._native.walls()]

    def walkable_area(self) -> Any:
        """Returns the walkable area of the ground as a shapely geometry, or None if it is not known."""
        shapely = extra("shapely")
        pieces = [shapely.Polygon(rings[0], rings[1:]) for rings in self._native.walkable()]
        return shapely.MultiPolygon(pieces) if len(pieces) > 1 else next(iter(pieces), None)

    def to_pandas(self) -> Any:
        """Returns a data frame of id, frame, time, x, y and z. That of a run also has vx, vy, state and layer."""
        pandas = extra("pandas")
        labels, values = self._samples
        columns = {
            "id": self.ids,
            "frame": self.frames,
            "time": self.times,
            "x": values[:, 0],
            "y": values[:, 1],
            "z": values[:, 2],
        }
        if self._state_names is not None:
            columns |= {"vx": values[:, 3], "vy": values[:, 4]}
            for column, names, codes in [("state", self._state_names, labels[:, 2]), ("layer", self._layer_names, labels[:, 3])]:
                if names:
                    columns[column] = pandas.Categorical.from_codes(codes, names)
        return pandas.DataFrame(columns)

    def to_pedpy(self, layer: str | None = None) -> Any:
        """Returns a `pedpy.TrajectoryData`. PedPy knows no floors, so a run on several needs the name of one."""
        pedpy = extra("pedpy")
        table = self.to_pandas()
        layers = self._layer_names or []
        if layer is not None and layer not in layers:
            raise CommandError(f"there is no layer {layer!r}; the choices are {', '.join(layers) or 'none'}")
        if layer is not None:
            table = table[table["layer"] == layer].reset_index(drop=True)
        elif self._native.spans_floors() and (not layers or table["layer"].nunique() > 1):
            raise CommandError(f"PedPy would mix up the floors; give a layer, of which there are: {', '.join(layers) or 'none'}")
        return pedpy.TrajectoryData(data=table[["id", "frame", "x", "y"]].copy(), frame_rate=self.frame_rate)

    def measure(self, *, line: Shape | None = None, area: Shape | None = None) -> dict[str, Any]:
        """Measures at a line of two points, in an area, or both, with the keys of `throng measure --json`.

        With a line, the area counts only the frames of steady flow there. The Voronoi figures need walls, and are otherwise absent.
        """
        if line is None and area is None:
            raise CommandError("give a line, an area or both")
        ends = None if line is None else np.concatenate(geometry.lines(line, "line"))
        if ends is not None and len(ends) != 2:
            raise CommandError(f"line must have two points, not {len(ends)}")
        corners = None if area is None else geometry.outline(area, "area").tolist()
        at_line, in_area = json.loads(self._native.measure(None if ends is None else ends.tolist(), corners))
        has_walls = bool(self._native.walkable())
        return {key: value for key, value in ((at_line or {}) | (in_area or {})).items() if has_walls or "voronoi" not in key}


def read(
    path: str | os.PathLike[str],
    *,
    walls: str | os.PathLike[str] | Shape | None = None,
    fps: float | None = None,
    unit: str | float | None = None,
    columns: str | None = None,
) -> Trajectories:
    """Reads any trajectory file that throng can replay. Nothing is guessed, so give the `fps`, `unit` and `columns` that it lacks.

    `walls` is a WKT or DXF file, or the walkable area as a shape. The default is `NAME.wkt` or `geometry.wkt` beside the file.
    """

    def opened(walls: str | os.PathLike[str] | None) -> Trajectories:
        try:
            return Trajectories(_native.Trajectories.read(path, walls, *hints), Path(path).stem)
        except InputError as error:
            # The hints name the command's flags, which are keywords here.
            raise InputError(
                it._replace(text=re.sub(r"--(fps|unit|columns) ?", r"\1=", it.text)) for it in error.diagnostics
            ) from None

    hints = (fps, None if unit is None else str(unit), columns)
    if walls is None or isinstance(walls, str | os.PathLike):
        return opened(walls)

    def ring_text(ring: Floats) -> str:
        return "(" + ", ".join(f"{x!r} {y!r}" for x, y in [*ring.tolist(), ring[0].tolist()]) + ")"

    pieces = ", ".join(f"({', '.join(map(ring_text, rings))})" for rings in geometry.polygons(walls, "walls"))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "walls.wkt")
        file.write_text(f"MULTIPOLYGON ({pieces})")
        return opened(file)
