<!-- RiMEA test 3, reconstructed. One person descends a stair that is 10 m long on its slope. -->
<Project model="walker" duration="60">
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="-2" p_y="1"/></Generator>
    </AgentGroup>
    <Layer name="landing" height="-6">
      <Vertex p_x="8" p_y="0"/><Vertex p_x="12" p_y="0"/><Vertex p_x="12" p_y="2"/>
      <Vertex p_x="8" p_y="2"/>
    </Layer>
    <Stairs from_x="0" from_y="1" to="landing" to_x="8" to_y="1" width="2" speed_up="0.6" speed_down="0.7"/>
    <Line name="start" from_x="0" from_y="0" to_x="0" to_y="2"/>
    <Line name="end" from_x="8" from_y="0" to_x="8" to_y="2" layer="landing"/>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" layer="landing" min_x="11" max_x="12" min_y="0" max_y="2"/>
    </GoalSet>
    <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
