"""Converts and checks the numbers that callers pass."""

import operator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import CommandError

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def floats(values: Any, name: str) -> Floats:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"they are of the type {array.dtype}")
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise CommandError(f"{name} must be numbers: {error}") from None


def points(values: Any, name: str) -> Floats:
    """Returns one point or a list of them as rows of x and y."""
    array = floats(values, name)
    if array.shape in ((2,), (0,)):
        return array.reshape(-1, 2)
    if array.ndim != 2 or array.shape[1] != 2:
        raise CommandError(f"{name} must be (x, y) or rows of them, and not of the shape {array.shape}")
    return array


def spread(values: ArrayLike, shape: tuple[int, ...], name: str) -> Floats:
    """Returns a value for each of `shape[0]` rows, from one for all or one for each."""
    array = floats(values, name)
    if array.shape not in (shape, shape[1:]):
        raise CommandError(f"{name} must have the shape {shape[1:]} or {shape}, not {array.shape}")
    return np.broadcast_to(array, shape)


def whole(value: SupportsIndex, name: str, least: int = 0, most: int = 2**63 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise CommandError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise CommandError(f"{name} must lie between {least} and {most}, not {number}")
    return number
