<!-- IMO test 4, reconstructed from public descriptions.
     100 people leave by an exit of 1 m, at no more than 1.33 persons a second. -->
<Project duration="600">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="8" p_y="0"/><Vertex p_x="8" p_y="5"/><Vertex p_x="0" p_y="5"/>
    </Layer>
    <People count="100" min_x="0" min_y="0" max_x="8" max_y="5" speed_dist="u" speed_min="0.97" speed_max="1.62"/>
    <Exit name="exit" from_x="8" from_y="2" to_x="8" to_y="3"/>
  </Experiment>
</Project>
