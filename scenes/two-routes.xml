<!-- A thousand people choose their way 30 m before a fork. The short way is narrow, and the wide way is long.
     Try the sliders, or set VelComponent.delay_weight and VelComponent.replan_period on the command line. -->
<Project model="orca" duration="900">
  <Experiment>
    <AgentProfile name="person">
      <Common max_speed="2" max_accel="5"><Property name="pref_speed" dist="n" mean="1.34" stddev="0.12"/></Common>
      <ORCA tau="1.5" tauObst="0.3"/>
    </AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/>
      <StateSelector type="const" name="Approaching"/>
      <Generator type="rect_grid" anchor_x="-205" anchor_y="-4.2" offset_x="0.8" offset_y="2.8" count_x="250" count_y="4"
                 displace_dist="u" displace_min="0" displace_max="0.15"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="58" p_y="-8"/><Vertex p_x="40" p_y="-8"/><Vertex p_x="40" p_y="-0.45"/><Vertex p_x="11" p_y="-0.45"/>
        <Vertex p_x="8" p_y="-5"/><Vertex p_x="-207" p_y="-5"/><Vertex p_x="-207" p_y="5"/><Vertex p_x="0" p_y="5"/>
        <Vertex p_x="0" p_y="32"/><Vertex p_x="46" p_y="32"/><Vertex p_x="46" p_y="8"/><Vertex p_x="58" p_y="8"/>
      </Obstacle>
      <Obstacle closed="1">
        <Vertex p_x="4" p_y="5"/><Vertex p_x="8" p_y="5"/><Vertex p_x="11" p_y="0.45"/><Vertex p_x="40" p_y="0.45"/>
        <Vertex p_x="42" p_y="5"/><Vertex p_x="42" p_y="28"/><Vertex p_x="4" p_y="28"/>
      </Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0"><Goal type="AABB" id="0" min_x="52" max_x="56" min_y="-8" max_y="8"/></GoalSet>
    <State name="Approaching"><VelComponent type="const_dir" x="1" y="0"/></State>
    <State name="Choosing">
      <GoalSelector type="explicit" goal_set="0" goal="0"/>
      <VelComponent type="route" delay_weight="1" replan_period="5"/>
    </State>
    <State name="Arrived" final="1"><VelComponent type="const_dir" x="1" y="0"/></State>
    <Transition from="Approaching" to="Choosing">
      <Condition type="AABB" min_x="-30" max_x="20" min_y="-5" max_y="5"/>
    </Transition>
    <Transition from="Choosing" to="Arrived"><Condition type="goal_reached"/></Transition>
  </BFSM>
  <View z_up="1"><Camera xpos="20" ypos="-50" zpos="110" xtgt="20" ytgt="14" ztgt="0" fov="40"/></View>
</Project>
