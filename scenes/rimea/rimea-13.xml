<!-- RiMEA test 13, reconstructed. 100 people leave a room by a corridor with a stair in it, which goes down if rise
     is below 0. -->
<Project model="walker" duration="600">
  <Parameter name="rise" value="3"/>
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="fill" count="100" min_x="-10" max_x="0" min_y="-4" max_y="6"/>
    </AgentGroup>
    <Layer name="beyond" height="{rise}">
      <Vertex p_x="9" p_y="0"/><Vertex p_x="14" p_y="0"/><Vertex p_x="14" p_y="2"/>
      <Vertex p_x="9" p_y="2"/>
    </Layer>
    <Stairs from_x="5" from_y="1" to="beyond" to_x="9" to_y="1" width="2" speed_up="0.7" speed_down="0.85"/>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="5" p_y="2"/><Vertex p_x="0" p_y="2"/><Vertex p_x="0" p_y="6"/>
        <Vertex p_x="-10" p_y="6"/><Vertex p_x="-10" p_y="-4"/><Vertex p_x="0" p_y="-4"/>
        <Vertex p_x="0" p_y="0"/><Vertex p_x="5" p_y="0"/>
      </Obstacle>
    </ObstacleSet>
    <Area name="stair" min_x="5.5" max_x="8.5" min_y="0" max_y="2" scale="stairs"/>
    <Area name="foot" min_x="2" max_x="5" min_y="0" max_y="2"/>
    <Line name="end" from_x="9" from_y="0" to_x="9" to_y="2" layer="beyond"/>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" layer="beyond" min_x="13" max_x="14" min_y="0" max_y="2"/>
    </GoalSet>
    <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
