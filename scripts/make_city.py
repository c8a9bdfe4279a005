#!/usr/bin/env python3
"""Write scenes/city.xml: an old town of irregular blocks, with avenues, squares and a park."""

import cmath
import math
import random
from pathlib import Path

# Points are complex numbers, in metres, and polygons are convex and anticlockwise.
Polygon = list[complex]

RADIUS, PEOPLE = 230.0, 20_000
# A block is cut in two until it is smaller than this many square metres, at the centre and at the edge of the town.
BLOCK_AREAS = (420.0, 1100.0)
# These are the widths of the streets between districts, and of the lanes within one.
AVENUES, LANES = (8.0, 12.0), (3.5, 6.0)
DISTRICTS, SQUARES, TREES = 22, 11, 45


def edges(polygon: Polygon) -> list[tuple[complex, complex]]:
    return list(zip(polygon, polygon[1:] + polygon[:1]))


def cross(a: complex, b: complex) -> float:
    return (a.conjugate() * b).imag


def area(polygon: Polygon) -> float:
    return sum(cross(a, b) for a, b in edges(polygon)) / 2


def centre(polygon: Polygon) -> complex:
    return sum((a + b) * cross(a, b) for a, b in edges(polygon)) / (6 * area(polygon))


def depth(polygon: Polygon, point: complex) -> float:
    """The distance from a point inside to the nearest edge."""
    return min(cross(b - a, point - a) / abs(b - a) for a, b in edges(polygon))


def left_of(polygon: Polygon, point: complex, direction: complex, margin: float) -> Polygon:
    """The part of a polygon that lies at least `margin` to the left of a line."""
    kept = []
    for a, b in edges(polygon):
        before, after = (cross(direction, end - point) / abs(direction) - margin for end in (a, b))
        if before >= 0:
            kept.append(a)
        if before * after < 0:
            kept.append(a + (b - a) * before / (before - after))
    return kept


def districts(draws: random.Random) -> list[Polygon]:
    """The Voronoi cells of scattered points, with an avenue between each two."""
    sites: list[complex] = [0j]
    while len(sites) < DISTRICTS:
        site = cmath.rect(RADIUS * 0.9 * math.sqrt(draws.random()), draws.uniform(0, math.tau))
        if all(abs(site - other) > 68 for other in sites):
            sites.append(site)
    cells = [[cmath.rect(RADIUS, math.tau * corner / 11) for corner in range(11)] for _ in sites]
    for first, a in enumerate(sites):
        for second, b in enumerate(sites[:first]):
            margin = draws.uniform(*AVENUES) / 2
            cells[first] = left_of(cells[first], (a + b) / 2, (b - a) * 1j, margin)
            cells[second] = left_of(cells[second], (a + b) / 2, (a - b) * 1j, margin)
    return cells


def blocks(polygon: Polygon, draws: random.Random) -> list[Polygon]:
    """Cuts a district with lanes, each roughly across the longest side of what is left."""
    middle = centre(polygon)
    if area(polygon) < BLOCK_AREAS[0] + (BLOCK_AREAS[1] - BLOCK_AREAS[0]) * abs(middle) / RADIUS:
        return [polygon] if depth(polygon, middle) > 2.5 else []
    along = max((b - a for a, b in edges(polygon)), key=abs)
    point = middle + along * draws.uniform(-0.12, 0.12)
    direction = along * cmath.rect(1, math.pi / 2 + draws.uniform(-0.2, 0.2))
    margin = draws.uniform(*LANES) / 2
    halves = [left_of(polygon, point, direction * sign, margin) for sign in (1, -1)]
    return [block for half in halves if len(half) > 2 for block in blocks(half, draws)]


def oval(middle: complex, half_size: complex, corners: int) -> Polygon:
    turns = [cmath.rect(1, math.tau * corner / corners) for corner in range(corners)]
    return [middle + complex(turn.real * half_size.real, turn.imag * half_size.imag) for turn in turns]


def planting(park: Polygon, draws: random.Random) -> list[Polygon]:
    """A pond, and the trunks of trees."""
    pond = oval(centre(park) + 12, 16 + 10j, 14)
    trees: list[complex] = []
    while len(trees) < TREES:
        tree = centre(park) + complex(draws.uniform(-70, 70), draws.uniform(-70, 70))
        if depth(park, tree) > 2 and depth(pond, tree) < -4 and all(abs(tree - other) > 7 for other in trees):
            trees.append(tree)
    return [pond, *(oval(tree, 0.5 + 0.5j, 5) for tree in trees)]


def vertices(polygon: Polygon) -> str:
    corners = [a for a, b in edges(polygon) if abs(b - a) > 0.4]
    return "".join(f'<Vertex p_x="{corner.real:.1f}" p_y="{corner.imag:.1f}"/>' for corner in corners)


def main() -> None:
    draws = random.Random(1)
    cells = districts(draws)
    park = max((cell for cell in cells if abs(centre(cell)) < 0.6 * RADIUS), key=area)
    built = [block for cell in cells if cell is not park for block in blocks(cell, draws)]
    # Each square replaces a roomy block, as far from the earlier squares as can be.
    squares = [park]
    for _ in range(SQUARES):
        roomy = [block for block in built if depth(block, centre(block)) > 9 and abs(centre(block)) < 0.8 * RADIUS]
        squares.append(max(roomy, key=lambda block: min(abs(centre(block) - centre(other)) for other in squares)))
        built.remove(squares[-1])
    places = [centre(park) - 22, *map(centre, squares[1:])]
    goals = [f'<Goal type="circle" id="{id}" x="{at.real:.1f}" y="{at.imag:.1f}" radius="11"/>' for id, at in enumerate(places)]
    surfaces = [
        f'<Surface kind="{"grass" if square is park else "pavement"}" cost="1">{vertices(square)}</Surface>' for square in squares
    ]
    obstacles = [f'<Obstacle closed="1">{vertices(polygon)}</Obstacle>' for polygon in built + planting(park, draws)]
    below, inside = "\n    ".join, "\n      ".join
    (Path(__file__).resolve().parent.parent / "scenes" / "city.xml").write_text(f"""\
<!-- {PEOPLE:,} people walk between the squares and the park of an old town, and shun the crowded streets.
     scripts/make_city.py writes this file. -->
<Project model="orca" duration="600">
  <Experiment>
    <AgentProfile name="person">
      <Common max_speed="2" max_accel="5"><Property name="pref_speed" dist="n" mean="1.34" stddev="0.15"/></Common>
      <ORCA tau="2" tauObst="0.3"/>
    </AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/>
      <StateSelector type="const" name="Walking"/>
      <Generator type="fill" count="{PEOPLE}">{vertices(oval(0j, RADIUS * (1 + 1j), 11))}</Generator>
    </AgentGroup>
    {below(surfaces)}
    <ObstacleSet type="explicit">
      {inside(obstacles)}
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      {inside(goals)}
    </GoalSet>
    <State name="Walking">
      <GoalSelector type="random" goal_set="0"/>
      <VelComponent type="route" side="0.4"/>
    </State>
    <Transition from="Walking" to="Walking"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
""")


if __name__ == "__main__":
    main()
