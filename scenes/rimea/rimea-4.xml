<!-- RiMEA test 4, reconstructed. Speed against density in a corridor. It is 4 m by 150 m, not 10 m by 1000 m: for
     the 70 s of the run, neither end of the crowd is felt at the areas. -->
<Project model="walker" duration="80">
  <Parameter name="density" value="1"/>
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="fill" count="{600 * density}" min_x="0" max_x="150" min_y="0" max_y="4"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle><Vertex p_x="-1" p_y="0"/><Vertex p_x="270" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="-1" p_y="4"/><Vertex p_x="270" p_y="4"/></Obstacle>
    </ObstacleSet>
    <Area name="main" min_x="110" max_x="112" min_y="1" max_y="3" start="10" end="70"/>
    <Area name="upstream" min_x="106" max_x="108" min_y="1" max_y="3" start="10" end="70"/>
    <Area name="by the wall" min_x="110" max_x="112" min_y="0" max_y="2" start="10" end="70"/>
  </Experiment>
  <BFSM>
    <State name="Walk"><VelComponent type="const_dir" x="1" y="0"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="timer" dist="c" value="70"/></Transition>
  </BFSM>
</Project>
