<!-- IMO test 6, reconstructed from public descriptions.
     20 people round a left turn, and none passes through a wall. -->
<Project duration="600">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="12" p_y="0"/><Vertex p_x="12" p_y="12"/><Vertex p_x="10" p_y="12"/>
      <Vertex p_x="10" p_y="2"/><Vertex p_x="0" p_y="2"/>
    </Layer>
    <People count="20" min_x="0" min_y="0" max_x="4" max_y="2" speed_dist="u" speed_min="0.97" speed_max="1.62"/>
    <Exit from_x="10" from_y="12" to_x="12" to_y="12"/>
  </Experiment>
</Project>
