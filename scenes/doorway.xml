<!-- A hall empties through one door. People notice the alarm after 1 to 8 s, or at once when it is raised by hand. -->
<Project model="orca" duration="200">
  <Experiment>
    <Common time_step="0.1"/>
    <AgentProfile name="person">
      <Common r="0.22" max_speed="2" max_accel="5">
        <Property name="pref_speed" dist="n" mean="1.3" stddev="0.15"/>
      </Common>
      <ORCA tau="2" tauObst="0.5"/>
      <PedVO tau="2" tauObst="0.5"/>
    </AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/>
      <StateSelector type="const" name="Unaware"/>
      <Generator type="rect_grid" anchor_x="-15" anchor_y="-5" offset_x="1" offset_y="1" count_x="12" count_y="11"
                 displace_dist="u" displace_min="0" displace_max="0.25"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle closed="1">
        <Vertex p_x="0" p_y="0.8"/><Vertex p_x="0.3" p_y="0.8"/><Vertex p_x="0.3" p_y="7.3"/><Vertex p_x="-17.3" p_y="7.3"/>
        <Vertex p_x="-17.3" p_y="-7.3"/><Vertex p_x="0.3" p_y="-7.3"/><Vertex p_x="0.3" p_y="-0.8"/><Vertex p_x="0" p_y="-0.8"/>
        <Vertex p_x="0" p_y="-7"/><Vertex p_x="-17" p_y="-7"/><Vertex p_x="-17" p_y="7"/><Vertex p_x="0" p_y="7"/>
      </Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="-0.2" max_x="0.5" min_y="-0.6" max_y="0.6"/>
    </GoalSet>
    <State name="Unaware"><VelComponent type="goal"/></State>
    <State name="Leaving">
      <GoalSelector type="explicit" goal_set="0" goal="0"/>
      <VelComponent type="goal"/>
    </State>
    <State name="Outside" final="1">
      <GoalSelector type="offset" dist="u" min_x="4" max_x="13" min_y="-6" max_y="6"/>
      <VelComponent type="goal"/>
    </State>
    <Transition from="Unaware" to="Leaving"><Condition type="timer" dist="u" min="1" max="8"/></Transition>
    <Transition from="Leaving" to="Outside">
      <Condition type="AABB" min_x="0" max_x="20" min_y="-10" max_y="10"/>
    </Transition>
    <EventSystem>
      <Target type="named_state_member" name="unaware" state="Unaware"/>
      <Effect type="change_state" name="leave" state="Leaving"/>
      <Event>
        <Trigger type="external" name="alarm"/>
        <Response effect="leave" target="unaware"/>
      </Event>
    </EventSystem>
  </BFSM>
  <View z_up="1">
    <Camera xpos="8" ypos="-26" zpos="24" xtgt="-3" ytgt="-0.5" ztgt="0" fov="35"/>
  </View>
</Project>
