<!-- ISO 20414 test 7, reconstructed from public descriptions, and not certified.
     24 people follow a wide, slow person up a ramp of 1.5 m. With r="0.18" speed="1.25" that person is like the rest. -->
<Project duration="600">
  <Parameter name="r" value="0.38"/>
  <Parameter name="speed" value="0.4"/>
  <Experiment>
    <AgentProfile name="impaired" wheelchair="1"><Common class="1" r="{r}" pref_speed="{speed}"/></AgentProfile>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="5" p_y="0"/><Vertex p_x="5" p_y="4"/><Vertex p_x="0" p_y="4"/>
    </Layer>
    <Layer name="upper" height="0.33">
      <Vertex p_x="9" p_y="0"/><Vertex p_x="14" p_y="0"/><Vertex p_x="14" p_y="4"/><Vertex p_x="9" p_y="4"/>
    </Layer>
    <Stairs to="upper" from_x="5" from_y="2" to_x="9" to_y="2" width="1.5"/>
    <People population="impaired"><Agent p_x="4.4" p_y="2"/></People>
    <People count="24" min_x="0" min_y="0" max_x="3.8" max_y="4" pref_speed="1.25"/>
    <Line name="ramp" layer="upper" from_x="9" from_y="1.25" to_x="9" to_y="2.75"/>
    <Exit name="exit" layer="upper" from_x="14" from_y="1" to_x="14" to_y="3"/>
  </Experiment>
</Project>
