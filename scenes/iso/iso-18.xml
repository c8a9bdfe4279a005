<!-- ISO 20414 test 18, reconstructed from public descriptions, and not certified.
     At 1.25 m/s in clear air, 100 m take 87.0 s in smoke of 1/m. -->
<Project duration="600">
  <Parameter name="extinction" value="1"/>
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="-3" p_y="0"/><Vertex p_x="102" p_y="0"/><Vertex p_x="102" p_y="2"/><Vertex p_x="-3" p_y="2"/>
    </Layer>
    <Smoke extinction="{extinction}" min_x="-3" min_y="0" max_x="102" max_y="2"/>
    <People pref_speed="1.25"><Agent p_x="-2" p_y="1"/></People>
    <Line name="start" from_x="0" from_y="0" to_x="0" to_y="2"/>
    <Line name="end" from_x="100" from_y="0" to_x="100" to_y="2"/>
    <Exit from_x="102" from_y="0" to_x="102" to_y="2"/>
  </Experiment>
</Project>
