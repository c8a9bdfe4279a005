"""A small table that needs no pandas."""

from __future__ import annotations

import html
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import extra

MOST_ROWS_SHOWN = 30
# A table shows its factors and these columns. The others are there to be asked for.
SHOWN = ("seed", "runs", "cleared", "agents", "finished", "stuck", "clearance_time", "travel_time.mean", "error")


def column_of(values: list[Any]) -> NDArray[Any]:
    if all(value is None or isinstance(value, int | float | np.number) for value in values):
        return np.array([np.nan if value is None else value for value in values])
    return np.array(values, dtype=object)


def cell_text(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


class Table:
    """The figures of a sweep. `table[name]` is a column, in which NaN stands for a figure that a run does not have."""

    def __init__(self, rows: list[dict[str, Any]], factors: list[str]) -> None:
        self.rows = rows
        self.factors = factors
        self.columns = list(dict.fromkeys(name for row in rows for name in row))

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.columns:
            raise KeyError(f"there is no column {name!r}; the choices are {', '.join(self.columns)}")
        return column_of([row.get(name) for row in self.rows])

    def means(self) -> Table:
        """Returns a row for each case, with the mean of each figure. That is NaN if any seed lacks it, so no slow run is dropped."""
        cases: dict[tuple[Any, ...], list[int]] = {}
        for index, row in enumerate(self.rows):
            cases.setdefault(tuple(row[name] for name in self.factors), []).append(index)
        columns = {name: self[name] for name in self.columns if name not in (*self.factors, "seed")}
        numbers = {name: column for name, column in columns.items() if column.dtype != object}

        def row_of(case: tuple[Any, ...], own: list[int]) -> dict[str, Any]:
            means = {name: float(column[own].mean()) for name, column in numbers.items()}
            return dict(zip(self.factors, case, strict=True)) | {"runs": len(own)} | means

        return Table([row_of(*item) for item in cases.items()], self.factors)

    def to_pandas(self) -> Any:
        return extra("pandas").DataFrame({name: self[name] for name in self.columns})

    def _cells(self) -> tuple[list[list[str]], str]:
        names = [*self.factors, *(name for name in SHOWN if name in self.columns and name not in self.factors)]
        rows = [[cell_text(row.get(name)) for name in names] for row in self.rows[:MOST_ROWS_SHOWN]]
        return [names, *rows], f"{len(rows)} of {len(self)} rows, and {len(names)} of {len(self.columns)} columns"

    def __repr__(self) -> str:
        cells, note = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        return "\n".join(
            [*("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in cells), note]
        )

    def _repr_html_(self) -> str:
        cells, note = self._cells()
        tags = ["th", *["td"] * (len(cells) - 1)]
        rows = ("".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) for tag, row in zip(tags, cells, strict=True))
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + f"</table><p>{note}</p>"
