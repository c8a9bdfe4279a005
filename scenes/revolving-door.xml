<!-- People enter and leave by a revolving door. After 15 s a side door opens; its button shuts and opens it again. -->
<Project model="orca" duration="300">
  <Experiment>
    <AgentProfile name="person">
      <Common max_speed="2" max_accel="5"><Property name="pref_speed" dist="n" mean="1.34" stddev="0.12"/></Common>
      <ORCA tau="1.5" tauObst="0.3"/>
    </AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/>
      <StateSelector type="const" name="Entering"/>
      <Generator type="rect_grid" anchor_x="-14" anchor_y="-4" offset_x="1" offset_y="1" count_x="6" count_y="5"
                 displace_dist="u" displace_min="0" displace_max="0.15"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/>
      <StateSelector type="const" name="Leaving"/>
      <Generator type="rect_grid" anchor_x="9" anchor_y="0" offset_x="1" offset_y="1" count_x="6" count_y="5"
                 displace_dist="u" displace_min="0" displace_max="0.15"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="0" p_y="9"/><Vertex p_x="16" p_y="9"/><Vertex p_x="16" p_y="-9"/><Vertex p_x="0" p_y="-9"/>
        <Vertex p_x="0" p_y="-2.1"/>
      </Obstacle>
      <Obstacle><Vertex p_x="0" p_y="2.1"/><Vertex p_x="0" p_y="6"/></Obstacle>
      <Obstacle><Vertex p_x="0" p_y="7.6"/><Vertex p_x="0" p_y="9"/></Obstacle>
      <Obstacle>
        <Vertex p_x="1.48" p_y="1.48"/><Vertex p_x="1.05" p_y="1.82"/><Vertex p_x="0.54" p_y="2.03"/><Vertex p_x="0" p_y="2.1"/>
        <Vertex p_x="-0.54" p_y="2.03"/><Vertex p_x="-1.05" p_y="1.82"/><Vertex p_x="-1.48" p_y="1.48"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="-1.48" p_y="-1.48"/><Vertex p_x="-1.05" p_y="-1.82"/><Vertex p_x="-0.54" p_y="-2.03"/><Vertex p_x="-0" p_y="-2.1"/>
        <Vertex p_x="0.54" p_y="-2.03"/><Vertex p_x="1.05" p_y="-1.82"/><Vertex p_x="1.48" p_y="-1.48"/>
      </Obstacle>
    </ObstacleSet>
    <ObstacleSet type="moving" spin="24">
      <Obstacle><Vertex p_x="-2" p_y="0"/><Vertex p_x="2" p_y="0"/></Obstacle>
      <Obstacle><Vertex p_x="0" p_y="-2"/><Vertex p_x="0" p_y="2"/></Obstacle>
    </ObstacleSet>
    <ObstacleSet type="explicit" name="side door">
      <Obstacle closed="1">
        <Vertex p_x="-0.1" p_y="6"/><Vertex p_x="0.1" p_y="6"/><Vertex p_x="0.1" p_y="7.6"/><Vertex p_x="-0.1" p_y="7.6"/>
      </Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="9" max_x="15" min_y="-8" max_y="-1"/>
      <Goal type="AABB" id="1" min_x="-15" max_x="-9" min_y="1" max_y="8"/>
    </GoalSet>
    <State name="Entering"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Leaving"><GoalSelector type="explicit" goal_set="0" goal="1"/><VelComponent type="route"/></State>
    <State name="Inside" final="1">
      <GoalSelector type="offset" dist="u" min_x="1.5" max_x="6" min_y="-6" max_y="0"/>
      <VelComponent type="goal"/>
    </State>
    <State name="Outside" final="1">
      <GoalSelector type="offset" dist="u" min_x="-6" max_x="-1.5" min_y="0" max_y="6"/>
      <VelComponent type="goal"/>
    </State>
    <Transition from="Entering" to="Inside"><Condition type="goal_reached"/></Transition>
    <Transition from="Leaving" to="Outside"><Condition type="goal_reached"/></Transition>
    <EventSystem>
      <Effect type="toggle_obstacles" name="swing" obstacle_set="side door"/>
      <Event><Trigger type="time" at="15"/><Response effect="swing"/></Event>
      <Event><Trigger type="external" name="side door"/><Response effect="swing"/></Event>
    </EventSystem>
  </BFSM>
  <View z_up="1"><Camera xpos="-8" ypos="-21" zpos="22" xtgt="0" ytgt="-0.5" ztgt="0" fov="40"/></View>
</Project>
