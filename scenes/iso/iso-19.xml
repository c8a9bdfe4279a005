<!-- ISO 20414 test 19, reconstructed from public descriptions, and not certified.
     Someone who stands in these gases reaches a dose of 1 after 208.7 s. -->
<Project duration="240">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="10" p_y="0"/><Vertex p_x="10" p_y="10"/><Vertex p_x="0" p_y="10"/>
    </Layer>
    <Smoke co_ppm="5000" co2_percent="2" o2_percent="18" min_x="0" min_y="0" max_x="10" max_y="10"/>
    <People premove_dist="c" premove_value="10000"><Agent p_x="5" p_y="5"/></People>
    <Exit from_x="10" from_y="4" to_x="10" to_y="5"/>
  </Experiment>
</Project>
