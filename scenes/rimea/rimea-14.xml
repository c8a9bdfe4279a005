<!-- RiMEA test 14, reconstructed. Start and goal are on the ground. The short way leads over two stairs and an upper
     storey, and the long way stays level. -->
<Project model="walker" duration="600">
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="fill" count="100" min_x="0" max_x="6" min_y="0" max_y="8"/>
    </AgentGroup>
    <Layer name="upper" height="3">
      <Vertex p_x="14" p_y="0"/><Vertex p_x="20" p_y="0"/><Vertex p_x="20" p_y="4"/>
      <Vertex p_x="14" p_y="4"/>
    </Layer>
    <Stairs from_x="8" from_y="2" to="upper" to_x="14" to_y="2" width="2" speed_up="0.7" speed_down="0.85"/>
    <Stairs from_x="26" from_y="2" to="upper" to_x="20" to_y="2" width="2" speed_up="0.7" speed_down="0.85"/>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="0" p_y="0"/><Vertex p_x="34" p_y="0"/><Vertex p_x="34" p_y="22"/>
        <Vertex p_x="0" p_y="22"/><Vertex p_x="0" p_y="0"/>
      </Obstacle>
      <Obstacle><Vertex p_x="17" p_y="0"/><Vertex p_x="17" p_y="19"/></Obstacle>
    </ObstacleSet>
    <Line name="upstairs" from_x="17" from_y="0" to_x="17" to_y="4" layer="upper"/>
    <Line name="level" from_x="17" from_y="19" to_x="17" to_y="22"/>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="32" max_x="34" min_y="0" max_y="6"/>
    </GoalSet>
    <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
