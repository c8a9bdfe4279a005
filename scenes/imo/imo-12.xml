<!-- IMO test 12, reconstructed from public descriptions.
     The flow of a corridor is lower at a very high density than at a moderate one. -->
<Project duration="600">
  <Parameter name="density" value="2"/>
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="80" p_y="0"/><Vertex p_x="80" p_y="2"/><Vertex p_x="0" p_y="2"/>
    </Layer>
    <People density="{density}" min_x="0" min_y="0" max_x="80" max_y="2" speed_dist="u" speed_min="0.97" speed_max="1.62"/>
    <Area name="middle" min_x="36" min_y="0" max_x="44" max_y="2" start="5" end="20"/>
    <Exit from_x="80" from_y="0" to_x="80" to_y="2"/>
  </Experiment>
</Project>
