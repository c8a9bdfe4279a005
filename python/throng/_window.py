"""The live window, which runs in a child process because a window needs a process's main thread."""

from __future__ import annotations

import contextlib
import subprocess
import tempfile
import time
from typing import TYPE_CHECKING

from . import _native
from ._pictures import follow_command
from .errors import CommandError, ViewerError

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._simulation import Simulation


class Window:
    """A window that repeats a simulation as of each `sync`. In it you can click an agent and rewind, but not change the run."""

    def __init__(self, simulation: Simulation, speed: float | None) -> None:
        if speed is not None and not speed > 0:
            raise CommandError(f"speed must be above 0, or None, not {speed}")
        self._simulation = simulation
        self._speed = speed
        self._open()

    def _open(self) -> None:
        self._writer = _native.HistoryWriter()
        first = self._writer.advance(self._simulation._native.history())
        # The file lasts as long as the child, and `close` closes it.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        command = follow_command([], self._simulation._context.plugins)
        self._child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=self._log, stderr=self._log)
        self._send(first or b"")
        self._shown = (self._simulation.time, time.monotonic())

    def _send(self, data: bytes) -> None:
        assert self._child.stdin
        # The user may close the window at any moment.
        with contextlib.suppress(OSError):
            self._child.stdin.write(data)
            self._child.stdin.flush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_open(self) -> bool:
        """Whether the user has yet to close the window. It raises ViewerError if the window has failed."""
        if self._log.closed:
            return False
        status = self._child.poll()
        if status is not None and status > 0:
            self._log.seek(0)
            raise ViewerError(self._log.read().decode(errors="replace").strip())
        return status is None

    def sync(self) -> None:
        """Shows the simulation as it is now."""
        if not self.is_open:
            return
        update = self._writer.advance(self._simulation._native.history())
        if update is None:
            # The simulation has been restored from a snapshot of another run.
            self.close()
            return self._open()
        simulated, real = self._shown
        due = real + (self._simulation.time - simulated) / self._speed if self._speed else 0.0
        time.sleep(max(0.0, due - time.monotonic()))
        self._send(update)
        self._shown = (self._simulation.time, time.monotonic())

    def wait(self) -> None:
        """Returns when the user has closed the window."""
        while self.is_open:
            time.sleep(0.05)

    def close(self) -> None:
        assert self._child.stdin
        self._child.kill()
        self._child.wait()
        with contextlib.suppress(OSError):
            self._child.stdin.close()
        self._log.close()
