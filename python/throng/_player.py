"""Writes the notebook's player, which is one piece of HTML that needs no network."""

import base64
import html
import json
import math
from importlib import resources

import numpy as np

from ._arrays import Floats, Integers

# These limits keep a player under about 5 MB. It skips frames first, and then people.
MOST_FRAMES = 600
MOST_SAMPLES = 400_000
LEAST_FRAMES = 20


def player(
    name: str,
    times: Floats,
    people: Integers,
    positions: Floats,
    layers: Integers,
    walls: list[tuple[int, Floats]],
    floors: list[str],
) -> str:
    moments, frames = np.unique(times, return_inverse=True)
    frame_count = max(LEAST_FRAMES, min(MOST_FRAMES, MOST_SAMPLES * len(moments) // max(1, len(times))))
    frame_stride = max(1, math.ceil(len(moments) / frame_count))
    person_stride = max(1, math.ceil(len(times) / frame_stride / MOST_SAMPLES))
    kept = np.flatnonzero((frames % frame_stride == 0) & (people % person_stride == 0))
    kept = kept[np.argsort(frames[kept], kind="stable")]

    everything = np.concatenate([positions, *(line for _, line in walls)]) if len(positions) or walls else np.zeros((1, 2))
    low = everything.min(axis=0) - 1
    size = everything.max(axis=0) + 1 - low
    rows = np.column_stack([(positions[kept] - low) / size * 65535, people[kept] % 65536, layers[kept]])
    data = {
        "title": name + (f" (one person in {person_stride})" if person_stride > 1 else ""),
        "size": size.tolist(),
        "times": moments[::frame_stride].tolist(),
        "counts": np.bincount(frames[kept] // frame_stride, minlength=len(moments[::frame_stride])).tolist(),
        "rows": base64.b64encode(np.rint(rows).astype("<u2").tobytes()).decode(),
        "walls": [[layer, np.round(line - low, 3).tolist()] for layer, line in walls],
        "floors": floors,
    }
    # Escaping "<" keeps a name from ending the script.
    page = (
        resources.files("throng")
        .joinpath("player.html")
        .read_text("utf-8")
        .replace("DATA", json.dumps(data).replace("<", "\\u003c"))
    )
    style = "width:100%;max-width:900px;height:440px;border:0"
    return f'<iframe sandbox="allow-scripts" title="throng" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
