"""Renders pictures and clips in a child process, which keeps OpenGL out of the caller's."""

import base64
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _native
from ._elements import text_of
from .errors import CommandError, ViewerError

MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml", "gif": "image/gif", "mp4": "video/mp4"}
SIZE = (960, 540)


@dataclass(frozen=True)
class Picture:
    """A picture or a clip, which shows itself in a notebook."""

    format: str
    data: bytes = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        if Path(path).suffix.lower() != f".{self.format}":
            raise CommandError(f"this is a .{self.format} file; for another, render it with format=...")
        Path(path).write_bytes(self.data)

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_html_(self) -> str | None:
        source = f"data:{MEDIA_TYPES[self.format]};base64,{base64.b64encode(self.data).decode()}"
        if self.format == "mp4":
            return f'<video controls loop src="{source}"></video>'
        return None if self.format == "png" else f'<img alt="The simulation" src="{source}">'


def follow_command(words: list[str], plugins: Iterable[str]) -> list[str]:
    """Returns a `throng` command that takes its run from standard input."""
    return [sys.executable, "-m", "throng", *words, "Python", "--follow", *(f"--plugin={path}" for path in plugins)]


def flag_words(flags: dict[str, Any]) -> Iterable[str]:
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, list | tuple):
            separator = {"size": "x", "range": ":"}.get(name, ",")
            yield f"{flag}={separator.join(text_of(it, name) for it in value)}"
        elif value is True:
            yield flag
        elif value is not None and value is not False:
            yield f"{flag}={text_of(value, name)}"


def shoot(history: _native.History, plugins: Iterable[str], format: str, flags: dict[str, Any]) -> Picture:
    if format not in MEDIA_TYPES:
        raise CommandError(f"format is one of {', '.join(MEDIA_TYPES)}, not {format!r}")
    if settled := flags.keys() & {"model", "seed", "dt", "duration", "set", "sub_steps", "integrator", "behavior"}:
        raise CommandError(f"the run has settled its {', '.join(sorted(settled))}, so a picture cannot change that")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, f"picture.{format}")
        command = follow_command(["shot", f"--output={output}", *flag_words({"size": SIZE} | flags)], plugins)
        done = subprocess.run(command, input=history.to_bytes(), capture_output=True, check=False)
        if done.returncode:
            raise ViewerError(done.stderr.decode(errors="replace").strip())
        return Picture(format, output.read_bytes())
