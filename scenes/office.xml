<!-- An office of four storeys and 480 people, with a stair at each end and a main entrance. docs/office.md is its tutorial. -->
<Project duration="900">
  <Parameter name="stair" value="1.2"/>
  <!-- The doors of the west stair close at this time. -->
  <Parameter name="lost" value="9999"/>
  <Experiment>
    <Storeys count="4" height="3.5" min_x="0" min_y="0" max_x="40" max_y="20">
      <ObstacleSet type="explicit">
        <Obstacle closed="1">
          <Vertex p_x="18" p_y="12"/><Vertex p_x="22" p_y="12"/><Vertex p_x="22" p_y="15"/><Vertex p_x="18" p_y="15"/>
        </Obstacle>
      </ObstacleSet>
      <People count="120" min_x="1" min_y="1" max_x="39" max_y="19" population="office: 95, reduced_mobility: 5"
              premove_dist="lognormal" premove_median="45" premove_sigma="0.5" premove_max="300"/>
    </Storeys>
    <StairCore name="west" x="0" y="9.3" angle="180" width="{stair}" exit_width="1" close_at="{lost}"/>
    <StairCore name="east" x="40" y="9.3" width="{stair}" exit_width="1"/>
    <Exit name="main" from_x="19.1" from_y="0" to_x="20.9" to_y="0"/>
  </Experiment>
</Project>
