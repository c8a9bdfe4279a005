<!-- IMO test 1, reconstructed from public descriptions.
     At 1 m/s, one person takes 40 s between the two lines. -->
<Project duration="600">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="-3" p_y="0"/><Vertex p_x="42" p_y="0"/><Vertex p_x="42" p_y="2"/><Vertex p_x="-3" p_y="2"/>
    </Layer>
    <People pref_speed="1"><Agent p_x="-2" p_y="1"/></People>
    <Line name="start" from_x="0" from_y="0" to_x="0" to_y="2"/>
    <Line name="end" from_x="40" from_y="0" to_x="40" to_y="2"/>
    <Exit from_x="42" from_y="0" to_x="42" to_y="2"/>
  </Experiment>
</Project>
