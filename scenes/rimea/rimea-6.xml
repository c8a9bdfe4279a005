<!-- RiMEA test 6, reconstructed. Twenty people go round a corner. -->
<Project model="walker" duration="100">
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="fill" count="20" min_x="0" max_x="6" min_y="0" max_y="2"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="10" p_y="12"/><Vertex p_x="10" p_y="2"/><Vertex p_x="0" p_y="2"/>
        <Vertex p_x="0" p_y="0"/><Vertex p_x="12" p_y="0"/><Vertex p_x="12" p_y="12"/>
      </Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="10" max_x="12" min_y="11" max_y="12"/>
    </GoalSet>
    <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
