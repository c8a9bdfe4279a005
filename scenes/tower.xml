<!-- A tower of 40 storeys and 8,000 people, who all leave by two stairs. -->
<Project duration="7200">
  <Parameter name="storeys" value="40"/>
  <Parameter name="stair" value="1.5"/>
  <Experiment>
    <Storeys count="{storeys}" height="3.5" min_x="0" min_y="0" max_x="40" max_y="40">
      <ObstacleSet type="explicit">
        <Obstacle closed="1">
          <Vertex p_x="15" p_y="15"/><Vertex p_x="25" p_y="15"/><Vertex p_x="25" p_y="25"/><Vertex p_x="15" p_y="25"/>
        </Obstacle>
      </ObstacleSet>
      <People count="200" min_x="1" min_y="1" max_x="39" max_y="39" population="office"
              premove_dist="lognormal" premove_median="45" premove_sigma="0.5" premove_max="300"/>
    </Storeys>
    <StairCore name="west" x="0" y="20" angle="180" width="{stair}" door_width="1.1" exit_width="1.5"/>
    <StairCore name="east" x="40" y="20" width="{stair}" door_width="1.1" exit_width="1.5"/>
    <Exit name="main" from_x="18.5" from_y="0" to_x="21.5" to_y="0"/>
  </Experiment>
</Project>
