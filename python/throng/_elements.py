"""The elements of a scene file, and the distributions that their attributes can take."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from .errors import CommandError


class Distribution:
    """A value that is drawn afresh for each person. `kind` and `values` are those of `dist` in a scene file."""

    def __init__(self, kind: str, **values: float | str | None) -> None:
        self.attributes = {"dist": kind} | {name: value for name, value in values.items() if value is not None}

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self.attributes.items() if name != "dist")
        return f"{type(self).__name__}({values})"


class Normal(Distribution):
    """A normal distribution. It is truncated to `min` and `max`, or without them clamped at three standard deviations."""

    def __init__(self, mean: float, stddev: float, min: float | None = None, max: float | None = None) -> None:
        super().__init__("n", mean=mean, stddev=stddev, min=min, max=max)


class Uniform(Distribution):
    def __init__(self, min: float, max: float) -> None:
        super().__init__("u", min=min, max=max)


class Triangular(Distribution):
    def __init__(self, min: float, mode: float, max: float) -> None:
        super().__init__("triangular", min=min, mode=mode, max=max)


class LogNormal(Distribution):
    """A log-normal distribution. `sigma` is that of the logarithm, and `min` and `max` truncate the value after `shift`."""

    def __init__(
        self, median: float, sigma: float, shift: float | None = None, min: float | None = None, max: float | None = None
    ) -> None:
        super().__init__("lognormal", median=median, sigma=sigma, shift=shift, min=min, max=max)


def text_of(value: Any, name: str) -> str:
    if isinstance(value, bool | np.bool_):
        return "1" if value else "0"
    if isinstance(value, int | np.integer):
        return str(int(value))
    if isinstance(value, float | np.floating):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    raise CommandError(f"{name} must be a number, a flag or a text, not {value!r}")


def attribute_pairs(attributes: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Spells attributes as a file does. A distribution named `x` becomes `x_dist`, `x_mean` and so on."""
    pairs = []
    for name, value in attributes.items():
        if not name.isidentifier():
            raise CommandError(f"{name!r} is no name of an attribute")
        if isinstance(value, Distribution):
            prefix = name.removesuffix("dist").rstrip("_")
            pairs += attribute_pairs({f"{prefix}_{key}".lstrip("_"): own for key, own in value.attributes.items()})
        elif value is not None:
            pairs.append((name.removesuffix("_"), text_of(value, name)))
    return pairs


class Element:
    """Any element of a scene file. `throng describe TAG` lists its attributes. Write `from_` for `from`, and `class_` for `class`."""

    def __init__(self, tag: str, /, *children: "Element", **attributes: Any) -> None:
        if not tag.isidentifier():
            raise CommandError(f"{tag!r} is no tag")
        self.tag = tag
        self.children = list(children)
        self._pairs = attribute_pairs(attributes)

    def __repr__(self) -> str:
        parts = [repr(self.tag), *map(repr, self.children), *(f"{name}={value!r}" for name, value in self._pairs)]
        return f"Element({', '.join(parts)})"


def property_name(name: str) -> str:
    return {"radius": "r", "class_": "class"}.get(name, name)


def properties_element(tag: str, values: Mapping[str, Any]) -> Element:
    """Returns a profile's `<Common>` or the tag of a model, with a `<Property>` for each distribution."""
    drawn = [Element("Property", name=name, dist=it) for name, it in values.items() if isinstance(it, Distribution)]
    return Element(tag, *drawn, **{name: it for name, it in values.items() if not isinstance(it, Distribution)})
