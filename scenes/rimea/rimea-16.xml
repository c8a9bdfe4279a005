<!-- RiMEA test 16, reconstructed. Single file in a corridor 0.8 m wide; density is in persons per metre. It is
     straight, and for the 70 s of the run neither end of the file is felt at the area. -->
<Project model="walker" duration="80">
  <Parameter name="density" value="1.5"/>
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="rect_grid" anchor_x="0" anchor_y="0.4" offset_x="{1 / density}" offset_y="0" count_x="{170 * density}"
                 count_y="1" displace_dist="u" displace_min="0" displace_max="0.02"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle><Vertex p_x="-1" p_y="0"/><Vertex p_x="300" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="-1" p_y="0.8"/><Vertex p_x="300" p_y="0.8"/></Obstacle>
    </ObstacleSet>
    <Area name="file" min_x="110" max_x="120" min_y="0" max_y="0.8" start="10" end="70"/>
  </Experiment>
  <BFSM>
    <State name="Walk"><VelComponent type="const_dir" x="1" y="0"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="timer" dist="c" value="70"/></Transition>
  </BFSM>
</Project>
