<!-- The ground is a sum of functions. Its slope turns walkers aside, and slows those who climb. -->
<Project model="orca" duration="200">
  <Experiment>
    <Common time_step="0.1"/>
    <Elevation type="sum">
      <Elevation type="ramp" from_x="8" from_y="0" to_x="20" to_y="0" height="2"/>
      <Elevation type="bump" x="-4" y="5" radius="9" height="4"/>
      <Elevation type="bump" x="5" y="-7" radius="8" height="3"/>
      <Elevation type="bump" x="13" y="7" radius="6" height="2"/>
    </Elevation>
    <AgentProfile name="walker">
      <Common r="0.22" max_speed="2" max_accel="5">
        <Property name="pref_speed" dist="n" mean="1.3" stddev="0.15"/>
      </Common>
      <ORCA tau="2" tauObst="0.5"/>
      <PedVO tau="2" tauObst="0.5"/>
    </AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="walker"/>
      <StateSelector type="const" name="Walking"/>
      <Generator type="rect_grid" anchor_x="-15" anchor_y="-12" offset_x="-1.3" offset_y="1.5" count_x="8" count_y="17"
                 displace_dist="u" displace_min="0" displace_max="0.4"/>
    </AgentGroup>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="22" max_x="30" min_y="-14" max_y="14"/>
    </GoalSet>
    <State name="Walking">
      <GoalSelector type="explicit" goal_set="0" goal="0"/>
      <VelComponent type="goal"/>
      <VelModifier type="height_field" dir_weight="1.2"/>
    </State>
    <State name="Arrived" final="1">
      <GoalSelector type="offset" dist="u" min_x="2" max_x="7" min_y="-1" max_y="1"/>
      <VelComponent type="goal"/>
    </State>
    <Transition from="Walking" to="Arrived"><Condition type="goal_reached"/></Transition>
  </BFSM>
  <View z_up="1">
    <Camera xpos="-16" ypos="-52" zpos="32" xtgt="2" ytgt="-2" ztgt="0" fov="35"/>
  </View>
</Project>
