<!-- IMO test 3, reconstructed from public descriptions.
     At 1 m/s, one person takes 10 s down a stair that is 10 m long on its slope. -->
<Project duration="600">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="-3" p_y="0"/><Vertex p_x="0" p_y="0"/><Vertex p_x="0" p_y="2"/><Vertex p_x="-3" p_y="2"/>
    </Layer>
    <Layer name="far" height="-5">
      <Vertex p_x="8.66" p_y="0"/><Vertex p_x="12" p_y="0"/><Vertex p_x="12" p_y="2"/><Vertex p_x="8.66" p_y="2"/>
    </Layer>
    <Stairs to="far" from_x="0" from_y="1" to_x="8.66" to_y="1" width="2" speed_down="1"/>
    <People pref_speed="1"><Agent p_x="-2" p_y="1"/></People>
    <Line name="start" from_x="0" from_y="0" to_x="0" to_y="2"/>
    <Line name="end" layer="far" from_x="8.66" from_y="0" to_x="8.66" to_y="2"/>
    <Exit layer="far" from_x="12" from_y="0" to_x="12" to_y="2"/>
  </Experiment>
</Project>
