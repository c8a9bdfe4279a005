<!-- A footbridge crosses a fenced road. Those above and those below never meet. -->
<Project model="orca" duration="200">
  <Experiment>
    <AgentProfile name="person">
      <Common max_speed="2" max_accel="5"><Property name="pref_speed" dist="n" mean="1.34" stddev="0.12"/></Common>
      <ORCA tau="1.5" tauObst="0.3"/>
    </AgentProfile>
    <Layer name="bridge" height="4">
      <Vertex p_x="-9" p_y="-2"/><Vertex p_x="9" p_y="-2"/><Vertex p_x="9" p_y="2"/><Vertex p_x="-9" p_y="2"/>
    </Layer>
    <Stairs from_x="-17" from_y="0" to="bridge" to_x="-9" to_y="0" width="3" speed_up="0.7" speed_down="0.8"/>
    <Stairs from_x="7.5" from_y="10" to="bridge" to_x="7.5" to_y="2" width="2.6" speed_up="0.7" speed_down="0.8"/>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/>
      <StateSelector type="const" name="Crossing"/>
      <Generator type="rect_grid" anchor_x="-26" anchor_y="-8" offset_x="1" offset_y="1" count_x="6" count_y="8"
                 displace_dist="u" displace_min="0" displace_max="0.15"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/>
      <StateSelector type="const" name="Passing"/>
      <Generator type="rect_grid" anchor_x="-3" anchor_y="-19" offset_x="1" offset_y="1" count_x="7" count_y="8"
                 displace_dist="u" displace_min="0" displace_max="0.15"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle closed="1">
        <Vertex p_x="-28" p_y="20"/><Vertex p_x="20" p_y="20"/><Vertex p_x="20" p_y="-20"/><Vertex p_x="-28" p_y="-20"/>
      </Obstacle>
      <Obstacle><Vertex p_x="-5" p_y="-20"/><Vertex p_x="-5" p_y="20"/></Obstacle>
      <Obstacle><Vertex p_x="5" p_y="-20"/><Vertex p_x="5" p_y="20"/></Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="12" max_x="19" min_y="-12" max_y="-2"/>
      <Goal type="AABB" id="1" min_x="-5" max_x="5" min_y="13" max_y="20"/>
    </GoalSet>
    <State name="Crossing"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Passing"><GoalSelector type="explicit" goal_set="0" goal="1"/><VelComponent type="route"/></State>
    <State name="Crossed" final="1">
      <GoalSelector type="offset" dist="u" min_x="1" max_x="6" min_y="-9" max_y="-3"/>
      <VelComponent type="goal"/>
    </State>
    <State name="Passed" final="1">
      <GoalSelector type="offset" dist="u" min_x="-1" max_x="1" min_y="2" max_y="6.5"/>
      <VelComponent type="goal"/>
    </State>
    <Transition from="Crossing" to="Crossed"><Condition type="goal_reached"/></Transition>
    <Transition from="Passing" to="Passed"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
