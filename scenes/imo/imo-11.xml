<!-- IMO test 11, reconstructed from public descriptions.
     150 people jam at the start of a corridor, and again at the foot of a stair. -->
<Project duration="600">
  <Experiment>
    <AgentProfile name="men" stairs_up="0.486" stairs_down="0.66">
      <Common><Property name="pref_speed" dist="u" min="0.97" max="1.62"/></Common>
    </AgentProfile>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="6" p_y="0"/><Vertex p_x="6" p_y="3"/><Vertex p_x="18" p_y="3"/>
      <Vertex p_x="18" p_y="5"/><Vertex p_x="6" p_y="5"/><Vertex p_x="6" p_y="8"/><Vertex p_x="0" p_y="8"/>
    </Layer>
    <Layer name="deck" height="3">
      <Vertex p_x="23" p_y="3"/><Vertex p_x="26" p_y="3"/><Vertex p_x="26" p_y="5"/><Vertex p_x="23" p_y="5"/>
    </Layer>
    <Stairs to="deck" from_x="18" from_y="4" to_x="23" to_y="4" width="2"/>
    <People count="150" min_x="0" min_y="0" max_x="6" max_y="8" population="men"/>
    <Area name="mouth" min_x="4" min_y="3" max_x="6" max_y="5"/>
    <Area name="foot" min_x="16" min_y="3" max_x="18" max_y="5"/>
    <Exit layer="deck" from_x="26" from_y="3" to_x="26" to_y="5"/>
  </Experiment>
</Project>
