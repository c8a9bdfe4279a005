<!-- IMO test 8, reconstructed from public descriptions.
     100 people cross to the far room. The more who come the other way, the later the last one enters it. -->
<Project duration="900">
  <Parameter name="against" value="50"/>
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="10" p_y="0"/><Vertex p_x="10" p_y="4"/><Vertex p_x="20" p_y="4"/>
      <Vertex p_x="20" p_y="0"/><Vertex p_x="30" p_y="0"/><Vertex p_x="30" p_y="10"/><Vertex p_x="20" p_y="10"/>
      <Vertex p_x="20" p_y="6"/><Vertex p_x="10" p_y="6"/><Vertex p_x="10" p_y="10"/><Vertex p_x="0" p_y="10"/>
    </Layer>
    <People count="100" min_x="0" min_y="0" max_x="4" max_y="10" speed_dist="u" speed_min="0.97" speed_max="1.62" to="east"/>
    <People count="{against}" min_x="26" min_y="0" max_x="30" max_y="10" speed_dist="u" speed_min="0.97" speed_max="1.62" to="west"/>
    <Line name="far room" from_x="20" from_y="4" to_x="20" to_y="6"/>
    <Exit name="west" from_x="0" from_y="0" to_x="0" to_y="10"/>
    <Exit name="east" from_x="30" from_y="0" to_x="30" to_y="10"/>
  </Experiment>
</Project>
