<!-- IMO test 10, reconstructed from public descriptions.
     Those in cabins 1 to 4 and 7 to 10 take the main exit, and the others the second. -->
<Project duration="600">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="12" p_y="0"/><Vertex p_x="12" p_y="5"/><Vertex p_x="13.2" p_y="5"/>
      <Vertex p_x="13.2" p_y="0"/><Vertex p_x="19.2" p_y="0"/><Vertex p_x="19.2" p_y="10.9"/><Vertex p_x="0" p_y="10.9"/>
    </Layer>
    <ObstacleSet type="explicit">
      <Obstacle><Vertex p_x="1.05" p_y="5.9"/><Vertex p_x="0" p_y="5.9"/><Vertex p_x="0" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="1.95" p_y="5.9"/><Vertex p_x="3" p_y="5.9"/><Vertex p_x="3" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="4.05" p_y="5.9"/><Vertex p_x="3" p_y="5.9"/><Vertex p_x="3" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="4.95" p_y="5.9"/><Vertex p_x="6" p_y="5.9"/><Vertex p_x="6" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="7.05" p_y="5.9"/><Vertex p_x="6" p_y="5.9"/><Vertex p_x="6" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="7.95" p_y="5.9"/><Vertex p_x="9" p_y="5.9"/><Vertex p_x="9" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="10.05" p_y="5.9"/><Vertex p_x="9" p_y="5.9"/><Vertex p_x="9" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="10.95" p_y="5.9"/><Vertex p_x="12" p_y="5.9"/><Vertex p_x="12" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="14.25" p_y="5.9"/><Vertex p_x="13.2" p_y="5.9"/><Vertex p_x="13.2" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="15.15" p_y="5.9"/><Vertex p_x="16.2" p_y="5.9"/><Vertex p_x="16.2" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="17.25" p_y="5.9"/><Vertex p_x="16.2" p_y="5.9"/><Vertex p_x="16.2" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="18.15" p_y="5.9"/><Vertex p_x="19.2" p_y="5.9"/><Vertex p_x="19.2" p_y="10.9"/></Obstacle>
      <Obstacle><Vertex p_x="1.05" p_y="5"/><Vertex p_x="0" p_y="5"/><Vertex p_x="0" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="1.95" p_y="5"/><Vertex p_x="3" p_y="5"/><Vertex p_x="3" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="4.05" p_y="5"/><Vertex p_x="3" p_y="5"/><Vertex p_x="3" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="4.95" p_y="5"/><Vertex p_x="6" p_y="5"/><Vertex p_x="6" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="7.05" p_y="5"/><Vertex p_x="6" p_y="5"/><Vertex p_x="6" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="7.95" p_y="5"/><Vertex p_x="9" p_y="5"/><Vertex p_x="9" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="10.05" p_y="5"/><Vertex p_x="9" p_y="5"/><Vertex p_x="9" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="10.95" p_y="5"/><Vertex p_x="12" p_y="5"/><Vertex p_x="12" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="14.25" p_y="5"/><Vertex p_x="13.2" p_y="5"/><Vertex p_x="13.2" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="15.15" p_y="5"/><Vertex p_x="16.2" p_y="5"/><Vertex p_x="16.2" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="17.25" p_y="5"/><Vertex p_x="16.2" p_y="5"/><Vertex p_x="16.2" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="18.15" p_y="5"/><Vertex p_x="19.2" p_y="5"/><Vertex p_x="19.2" p_y="0"/></Obstacle>
    </ObstacleSet>
    <Room name="1" min_x="0" min_y="5.9" max_x="3" max_y="10.9"/>
    <Room name="2" min_x="3" min_y="5.9" max_x="6" max_y="10.9"/>
    <Room name="3" min_x="6" min_y="5.9" max_x="9" max_y="10.9"/>
    <Room name="4" min_x="9" min_y="5.9" max_x="12" max_y="10.9"/>
    <Room name="5" min_x="13.2" min_y="5.9" max_x="16.2" max_y="10.9"/>
    <Room name="6" min_x="16.2" min_y="5.9" max_x="19.2" max_y="10.9"/>
    <Room name="7" min_x="0" min_y="0" max_x="3" max_y="5"/>
    <Room name="8" min_x="3" min_y="0" max_x="6" max_y="5"/>
    <Room name="9" min_x="6" min_y="0" max_x="9" max_y="5"/>
    <Room name="10" min_x="9" min_y="0" max_x="12" max_y="5"/>
    <Room name="11" min_x="13.2" min_y="0" max_x="16.2" max_y="5"/>
    <Room name="12" min_x="16.2" min_y="0" max_x="19.2" max_y="5"/>
    <People count="2" room="1, 2, 4, 7, 8, 9, 10" speed_dist="u" speed_min="0.97" speed_max="1.62" to="main"/>
    <People count="1" room="3" speed_dist="u" speed_min="0.97" speed_max="1.62" to="main"/>
    <People count="2" room="5, 6, 11, 12" speed_dist="u" speed_min="0.97" speed_max="1.62" to="second"/>
    <Exit name="main" from_x="12" from_y="10.9" to_x="13.2" to_y="10.9"/>
    <Exit name="second" from_x="19.2" from_y="5" to_x="19.2" to_y="5.9"/>
  </Experiment>
</Project>
