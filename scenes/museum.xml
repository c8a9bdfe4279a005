<!-- Each visitor looks at four exhibits, and then leaves. No more than eight head for one exhibit at a time. -->
<Project model="orca" duration="400">
  <Experiment>
    <Common time_step="0.1"/>
    <AgentProfile name="visitor">
      <Common r="0.22" max_speed="2" max_accel="5">
        <Property name="pref_speed" dist="n" mean="1.3" stddev="0.15"/>
      </Common>
      <ORCA tau="2" tauObst="0.5"/>
      <PedVO tau="2" tauObst="0.5"/>
    </AgentProfile>
    <AgentProfile name="pupil" inherits="visitor"><Common class="1" r="0.17"/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="visitor"/>
      <StateSelector type="const" name="Walking"/>
      <Generator type="rect_grid" anchor_x="-18" anchor_y="-2" offset_x="-1.4" offset_y="1.3" count_x="9" count_y="4"
                 displace_dist="u" displace_min="0" displace_max="0.3"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="pupil"/>
      <StateSelector type="const" name="Walking"/>
      <Generator type="rect_grid" anchor_x="-32" anchor_y="-1.5" offset_x="-1" offset_y="1" count_x="5" count_y="4"
                 displace_dist="u" displace_min="0" displace_max="0.2"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle closed="1">
        <Vertex p_x="-15" p_y="2"/><Vertex p_x="-15" p_y="10"/><Vertex p_x="15" p_y="10"/><Vertex p_x="15" p_y="-10"/>
        <Vertex p_x="-15" p_y="-10"/><Vertex p_x="-15" p_y="-2"/><Vertex p_x="-15.4" p_y="-2"/><Vertex p_x="-15.4" p_y="-10.4"/>
        <Vertex p_x="15.4" p_y="-10.4"/><Vertex p_x="15.4" p_y="10.4"/><Vertex p_x="-15.4" p_y="10.4"/><Vertex p_x="-15.4" p_y="2"/>
      </Obstacle>
      <Obstacle closed="1">
        <Vertex p_x="-6.2" p_y="2"/><Vertex p_x="-5.8" p_y="2"/><Vertex p_x="-5.8" p_y="10"/><Vertex p_x="-6.2" p_y="10"/>
      </Obstacle>
      <Obstacle closed="1">
        <Vertex p_x="-6.2" p_y="-10"/><Vertex p_x="-5.8" p_y="-10"/><Vertex p_x="-5.8" p_y="-2"/><Vertex p_x="-6.2" p_y="-2"/>
      </Obstacle>
      <Obstacle closed="1">
        <Vertex p_x="5.8" p_y="2"/><Vertex p_x="6.2" p_y="2"/><Vertex p_x="6.2" p_y="10"/><Vertex p_x="5.8" p_y="10"/>
      </Obstacle>
      <Obstacle closed="1">
        <Vertex p_x="5.8" p_y="-10"/><Vertex p_x="6.2" p_y="-10"/><Vertex p_x="6.2" p_y="-2"/><Vertex p_x="5.8" p_y="-2"/>
      </Obstacle>
      <Obstacle closed="1">
        <Vertex p_x="1.11" p_y="0.46"/><Vertex p_x="0.46" p_y="1.11"/><Vertex p_x="-0.46" p_y="1.11"/><Vertex p_x="-1.11" p_y="0.46"/>
        <Vertex p_x="-1.11" p_y="-0.46"/><Vertex p_x="-0.46" p_y="-1.11"/><Vertex p_x="0.46" p_y="-1.11"/><Vertex p_x="1.11" p_y="-0.46"/>
      </Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="circle" id="0" x="-11" y="6.5" radius="1.6" capacity="8"/>
      <Goal type="circle" id="1" x="-11" y="-6.5" radius="1.6" capacity="8"/>
      <Goal type="circle" id="2" x="-2.5" y="7.5" radius="1.6" capacity="8"/>
      <Goal type="circle" id="3" x="2.5" y="7.5" radius="1.6" capacity="8"/>
      <Goal type="circle" id="4" x="-2.5" y="-7.5" radius="1.6" capacity="8"/>
      <Goal type="circle" id="5" x="2.5" y="-7.5" radius="1.6" capacity="8"/>
      <Goal type="circle" id="6" x="11" y="6.5" radius="1.6" capacity="8"/>
      <Goal type="circle" id="7" x="11" y="-6.5" radius="1.6" capacity="8"/>
      <Goal type="circle" id="8" x="13" y="0" radius="1.6" capacity="8"/>
    </GoalSet>
    <GoalSet id="1">
      <Goal type="AABB" id="0" min_x="-22" max_x="-20" min_y="-4" max_y="4"/>
    </GoalSet>
    <State name="Walking">
      <GoalSelector type="random" goal_set="0"/>
      <VelComponent type="road_map" file_name="museum-roadmap.txt"/>
    </State>
    <State name="Looking">
      <Action type="offset_variable" variable="seen" dist="c" value="1"/>
    </State>
    <State name="Leaving">
      <GoalSelector type="explicit" goal_set="1" goal="0"/>
      <VelComponent type="road_map" file_name="museum-roadmap.txt"/>
    </State>
    <State name="Gone" final="1">
      <GoalSelector type="offset" dist="u" min_x="-14" max_x="-3" min_y="-6" max_y="6"/>
      <VelComponent type="goal"/>
    </State>
    <Transition from="Walking" to="Looking"><Condition type="goal_reached"/></Transition>
    <Transition from="Looking" to="Leaving">
      <Condition type="and">
        <Condition type="timer" dist="u" min="5" max="15"/>
        <Condition type="variable" variable="seen" min="4"/>
      </Condition>
    </Transition>
    <Transition from="Looking" to="Walking">
      <Condition type="and">
        <Condition type="timer" dist="u" min="5" max="15"/>
        <Condition type="variable" variable="seen" max="3"/>
      </Condition>
    </Transition>
    <Transition from="Leaving" to="Gone"><Condition type="goal_reached"/></Transition>
  </BFSM>
  <View z_up="1">
    <Camera xpos="-10" ypos="-36" zpos="38" xtgt="-4" ytgt="-1" ztgt="0" fov="35"/>
  </View>
</Project>
