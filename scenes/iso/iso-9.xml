<!-- ISO 20414 test 9, reconstructed from public descriptions, and not certified.
     The nearer of two exits shuts after 1 s, and nobody leaves by it. -->
<Project duration="600">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="10" p_y="0"/><Vertex p_x="10" p_y="15"/><Vertex p_x="0" p_y="15"/>
    </Layer>
    <People count="10" min_x="0" min_y="0" max_x="4" max_y="4"/>
    <Exit name="west" from_x="0" from_y="13" to_x="0" to_y="14" close_at="1"/>
    <Exit name="east" from_x="10" from_y="13" to_x="10" to_y="14"/>
  </Experiment>
</Project>
