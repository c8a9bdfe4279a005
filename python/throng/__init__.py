"""A crowd simulator for studies, experiments and robots among people. Lengths are in metres and times in seconds."""

from . import _native
from ._batch import Batch
from ._elements import Distribution, Element, LogNormal, Normal, Triangular, Uniform
from ._geometry import Circle
from ._pictures import Picture
from ._project import Project, load
from ._robots import NOTHING, WALL, Lidar, Robot, Sightings
from ._run import Run
from ._scene import Scene
from ._scores import Score
from ._simulation import Events, Simulation, Snapshot
from ._studies import Fit
from ._table import Table
from ._trajectories import Trajectories, read
from ._window import Window
from .errors import CommandError, Diagnostic, HistoryError, InputError, ThrongError, ThrongWarning, ViewerError

__version__ = _native.VERSION
__all__ = [
    "NOTHING", "WALL", "Batch", "Circle", "CommandError", "Diagnostic", "Distribution", "Element", "Events", "Fit", "HistoryError",
    "InputError", "Lidar", "LogNormal", "Normal", "Picture", "Project", "Robot", "Run", "Scene", "Score", "Sightings",
    "Simulation", "Snapshot", "Table", "ThrongError", "ThrongWarning", "Trajectories", "Triangular", "Uniform", "ViewerError",
    "Window", "load", "read", "set_threads", "thread_count",
]  # fmt: skip


def set_threads(count: int | None) -> None:
    """Sets how many threads large crowds, batches and sweeps use, or one for each core with None. Results do not depend on it."""
    if count is not None and not 1 <= count <= 4096:
        raise CommandError(f"the number of threads lies between 1 and 4096, not {count}")
    _native.set_threads(count or 0)


def thread_count() -> int:
    """Returns how many threads large crowds, batches and sweeps use."""
    return _native.thread_count()
