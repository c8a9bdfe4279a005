<!-- RiMEA test 1, reconstructed. One person walks 40 m along a corridor at 1.33 m/s. -->
<Project model="walker" duration="60">
  <Experiment>
    <AgentProfile name="person"><Common pref_speed="1.33"/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="0" p_y="1"/></Generator>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle><Vertex p_x="-1" p_y="0"/><Vertex p_x="41" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="-1" p_y="2"/><Vertex p_x="41" p_y="2"/></Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="40" max_x="41" min_y="0" max_y="2"/>
    </GoalSet>
    <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
