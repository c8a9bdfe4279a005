<!-- RiMEA test 11, reconstructed. 1000 people in the west of a room choose between a nearer exit and a farther one. -->
<Project model="walker" duration="900">
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="fill" count="1000" min_x="0" max_x="19" min_y="0" max_y="20"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="21" p_y="20"/><Vertex p_x="0" p_y="20"/><Vertex p_x="0" p_y="0"/>
        <Vertex p_x="30" p_y="0"/><Vertex p_x="30" p_y="20"/><Vertex p_x="28" p_y="20"/>
      </Obstacle>
      <Obstacle><Vertex p_x="22" p_y="20"/><Vertex p_x="27" p_y="20"/></Obstacle>
    </ObstacleSet>
    <Line name="nearer" from_x="21" from_y="20" to_x="22" to_y="20"/>
    <Line name="farther" from_x="27" from_y="20" to_x="28" to_y="20"/>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="20" max_x="29" min_y="22" max_y="23"/>
    </GoalSet>
    <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
