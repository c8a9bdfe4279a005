"""The exceptions and warnings of throng."""

import importlib
import inspect
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple


class Diagnostic(NamedTuple):
    """One problem in a file. `text` is the whole report, with an excerpt and a hint."""

    severity: str
    message: str
    text: str
    file: str | None
    line: int | None
    column: int | None


class ThrongError(Exception):
    """The base of throng's exceptions. A call that raises one has changed nothing."""


class InputError(ThrongError, ValueError):
    """A scene or a recording has mistakes. `file`, `line` and `column` are those of the first error that has a place."""

    def __init__(self, diagnostics: Iterable[tuple[Any, ...]]) -> None:
        self.diagnostics = [Diagnostic(*fields) for fields in diagnostics]
        super().__init__(self.diagnostics)
        first = next((it for it in self.diagnostics if it.severity == "error" and it.file), None)
        self.file = first.file if first else None
        self.line = first.line if first else None
        self.column = first.column if first else None

    def __str__(self) -> str:
        return "\n".join(it.text for it in self.diagnostics)


class CommandError(ThrongError, ValueError):
    """An argument cannot be used, or names something that the scene does not have."""


class HistoryError(ThrongError):
    """A run cannot be repeated, and so cannot be pickled, saved, tabulated or shown."""


class ViewerError(ThrongError):
    """The window could not be opened, or a picture could not be made."""


class ThrongWarning(UserWarning):
    """A likely mistake, with which the scene still runs."""


def caution(text: str) -> None:
    """Gives a warning that points at the first caller outside this package."""
    frame = inspect.currentframe()
    level = 1
    while frame and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame = frame.f_back
        level += 1
    warnings.warn(text, ThrongWarning, stacklevel=level)


def warn(diagnostics: Iterable[tuple[Any, ...]]) -> None:
    """Gives one warning for all that differ only in their numbers and places."""
    alike: dict[str, list[str]] = {}
    for it in (Diagnostic(*fields) for fields in diagnostics):
        alike.setdefault(re.sub(r"[\d.]+", "", it.message), []).append(it.text.removeprefix("warning: "))
    for first, *others in alike.values():
        caution(first + (f"\nand {len(others)} more like it" if others else ""))


def extra(name: str) -> Any:
    """Imports an optional package, or says how to install it."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f'this needs {name}: pip install "throng-sim[{name}]"', name=name) from error
