<!-- ISO 20414 test 21, reconstructed from public descriptions, and not certified.
     One person stands on an escalator that is 10 m long on its slope, and takes the time that its speed gives. -->
<Project duration="600">
  <Parameter name="speed" value="0.5"/>
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="-3" p_y="0"/><Vertex p_x="0" p_y="0"/><Vertex p_x="0" p_y="2"/><Vertex p_x="-3" p_y="2"/>
    </Layer>
    <Layer name="upper" height="5">
      <Vertex p_x="8.66" p_y="0"/><Vertex p_x="12" p_y="0"/><Vertex p_x="12" p_y="2"/><Vertex p_x="8.66" p_y="2"/>
    </Layer>
    <Escalator to="upper" from_x="0" from_y="1" to_x="8.66" to_y="1" width="1" speed="{speed}"/>
    <People pref_speed="1"><Agent p_x="-2" p_y="1"/></People>
    <Line name="start" from_x="0" from_y="0" to_x="0" to_y="2"/>
    <Line name="end" layer="upper" from_x="8.66" from_y="0" to_x="8.66" to_y="2"/>
    <Exit layer="upper" from_x="12" from_y="0" to_x="12" to_y="2"/>
  </Experiment>
</Project>
