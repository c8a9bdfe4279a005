"""A grid city for benchmarks: 36 × 36 lots, of which 16 are squares, and 50,000 people in the streets between them."""

import random

LOTS, PITCH, PEOPLE = 36, 14.5, 50_000
SQUARES = [(4 + 9 * column + row % 2, 4 + 9 * row - column % 2) for row in range(4) for column in range(4)]


def building(column: int, row: int, draws: random.Random) -> str:
    """A slightly skew box. Every sixth street is an avenue."""

    def setback(street: int) -> float:
        return draws.uniform(1.7, 2.5) + (1.2 if street % 6 == 0 else 0)

    left, bottom = (index * PITCH + setback(index) for index in (column, row))
    right, top = ((index + 1) * PITCH - setback(index + 1) for index in (column, row))
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    vertices = "".join(
        f'<Vertex p_x="{x + draws.uniform(-0.3, 0.3):.1f}" p_y="{y + draws.uniform(-0.3, 0.3):.1f}"/>' for x, y in corners
    )
    return f'<Obstacle closed="1">{vertices}</Obstacle>'


def crowds() -> list[str]:
    """Two files of people along each street, ten to a lot."""
    generators, left = [], PEOPLE
    for street in range(1, LOTS):
        for along, across in ("xy", "yx"):
            count = min(10 * LOTS, left // 2)
            left -= 2 * count
            generators.append(
                f'<Generator type="rect_grid" anchor_{along}="{PITCH / 20}" anchor_{across}="{street * PITCH - 0.25}" '
                f'offset_{along}="{PITCH / 10}" offset_{across}="0.5" count_{along}="{count}" count_{across}="2"/>'
            )
    return generators


def project() -> str:
    draws = random.Random(1)
    lots = [(column, row) for row in range(LOTS) for column in range(LOTS) if (column, row) not in SQUARES]
    goals = [
        f'<Goal type="circle" id="{number}" x="{(column + 0.5) * PITCH}" y="{(row + 0.5) * PITCH}" radius="9"/>'
        for number, (column, row) in enumerate(SQUARES)
    ]
    inside = "\n      ".join
    return f"""\
<Project model="orca" duration="600">
  <Experiment>
    <!-- As in RVO2, people sense each other round corners. -->
    <SpatialQuery type="kd-tree" test_visibility="0"/>
    <AgentProfile name="person">
      <Common max_speed="2" max_accel="5"><Property name="pref_speed" dist="n" mean="1.34" stddev="0.15"/></Common>
      <ORCA tau="2" tauObst="0.3"/>
    </AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/>
      <StateSelector type="const" name="Walking"/>
      {inside(crowds())}
    </AgentGroup>
    <ObstacleSet type="explicit">
      {inside(building(column, row, draws) for column, row in lots)}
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
"""
