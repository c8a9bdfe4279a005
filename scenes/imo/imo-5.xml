<!-- IMO test 5, reconstructed from public descriptions.
     Each of ten people starts at their own response time. -->
<Project duration="600">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="8" p_y="0"/><Vertex p_x="8" p_y="5"/><Vertex p_x="0" p_y="5"/>
    </Layer>
    <People count="10" min_x="0" min_y="0" max_x="7" max_y="5" premove_dist="u" premove_min="10" premove_max="100"/>
    <Exit from_x="8" from_y="2" to_x="8" to_y="3"/>
  </Experiment>
</Project>
