<!-- Four streams meet on a square with a fountain. Each walks on past the line that ends its journey. -->
<Project model="orca" duration="200">
  <Experiment>
    <Common time_step="0.1"/>
    <AgentProfile name="east">
      <Common r="0.22" max_speed="2" max_accel="5">
        <Property name="pref_speed" dist="n" mean="1.3" stddev="0.15"/>
      </Common>
      <ORCA tau="2" tauObst="0.5"/>
      <PedVO tau="2" tauObst="0.5"/>
    </AgentProfile>
    <AgentProfile name="north" inherits="east"><Common class="1"/></AgentProfile>
    <AgentProfile name="west" inherits="east"><Common class="2"/></AgentProfile>
    <AgentProfile name="south" inherits="east"><Common class="3"/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="east"/>
      <StateSelector type="const" name="East"/>
      <Generator type="rect_grid" anchor_x="-12" anchor_y="-5.5" offset_x="-1" offset_y="1" count_x="12" count_y="6"
                 displace_dist="u" displace_min="0" displace_max="0.2"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="north"/>
      <StateSelector type="const" name="North"/>
      <Generator type="rect_grid" anchor_x="5.5" anchor_y="-12" offset_x="-1" offset_y="1" count_x="12" count_y="6" rotation="90"
                 displace_dist="u" displace_min="0" displace_max="0.2"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="west"/>
      <StateSelector type="const" name="West"/>
      <Generator type="rect_grid" anchor_x="12" anchor_y="5.5" offset_x="-1" offset_y="1" count_x="12" count_y="6" rotation="180"
                 displace_dist="u" displace_min="0" displace_max="0.2"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="south"/>
      <StateSelector type="const" name="South"/>
      <Generator type="rect_grid" anchor_x="-5.5" anchor_y="12" offset_x="-1" offset_y="1" count_x="12" count_y="6" rotation="270"
                 displace_dist="u" displace_min="0" displace_max="0.2"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle closed="1">
        <Vertex p_x="1.55" p_y="0.41"/><Vertex p_x="1.13" p_y="1.13"/><Vertex p_x="0.41" p_y="1.55"/><Vertex p_x="-0.41" p_y="1.55"/>
        <Vertex p_x="-1.13" p_y="1.13"/><Vertex p_x="-1.55" p_y="0.41"/><Vertex p_x="-1.55" p_y="-0.41"/><Vertex p_x="-1.13" p_y="-1.13"/>
        <Vertex p_x="-0.41" p_y="-1.55"/><Vertex p_x="0.41" p_y="-1.55"/><Vertex p_x="1.13" p_y="-1.13"/><Vertex p_x="1.55" p_y="-0.41"/>
      </Obstacle>
      <Obstacle closed="1">
        <Vertex p_x="7" p_y="10"/><Vertex p_x="10" p_y="7"/><Vertex p_x="24" p_y="7"/><Vertex p_x="24" p_y="24"/>
        <Vertex p_x="7" p_y="24"/>
      </Obstacle>
      <Obstacle closed="1">
        <Vertex p_x="7" p_y="-24"/><Vertex p_x="24" p_y="-24"/><Vertex p_x="24" p_y="-7"/><Vertex p_x="10" p_y="-7"/>
        <Vertex p_x="7" p_y="-10"/>
      </Obstacle>
      <Obstacle closed="1">
        <Vertex p_x="-7" p_y="24"/><Vertex p_x="-24" p_y="24"/><Vertex p_x="-24" p_y="7"/><Vertex p_x="-10" p_y="7"/>
        <Vertex p_x="-7" p_y="10"/>
      </Obstacle>
      <Obstacle closed="1">
        <Vertex p_x="-7" p_y="-10"/><Vertex p_x="-10" p_y="-7"/><Vertex p_x="-24" p_y="-7"/><Vertex p_x="-24" p_y="-24"/>
        <Vertex p_x="-7" p_y="-24"/>
      </Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="22" max_x="24" min_y="-6" max_y="6"/>
      <Goal type="AABB" id="1" min_x="-6" max_x="6" min_y="22" max_y="24"/>
      <Goal type="AABB" id="2" min_x="-24" max_x="-22" min_y="-6" max_y="6"/>
      <Goal type="AABB" id="3" min_x="-6" max_x="6" min_y="-24" max_y="-22"/>
    </GoalSet>
    <State name="East">
      <GoalSelector type="explicit" goal_set="0" goal="0"/>
      <VelComponent type="road_map" file_name="crossing-roadmap.txt"/>
    </State>
    <State name="North">
      <GoalSelector type="explicit" goal_set="0" goal="1"/>
      <VelComponent type="road_map" file_name="crossing-roadmap.txt"/>
    </State>
    <State name="West">
      <GoalSelector type="explicit" goal_set="0" goal="2"/>
      <VelComponent type="road_map" file_name="crossing-roadmap.txt"/>
    </State>
    <State name="South">
      <GoalSelector type="explicit" goal_set="0" goal="3"/>
      <VelComponent type="road_map" file_name="crossing-roadmap.txt"/>
    </State>
    <State name="Left east" final="1"><VelComponent type="const_dir" x="1" y="0"/></State>
    <State name="Left north" final="1"><VelComponent type="const_dir" x="0" y="1"/></State>
    <State name="Left west" final="1"><VelComponent type="const_dir" x="-1" y="0"/></State>
    <State name="Left south" final="1"><VelComponent type="const_dir" x="0" y="-1"/></State>
    <Transition from="East" to="Left east"><Condition type="goal_reached"/></Transition>
    <Transition from="North" to="Left north"><Condition type="goal_reached"/></Transition>
    <Transition from="West" to="Left west"><Condition type="goal_reached"/></Transition>
    <Transition from="South" to="Left south"><Condition type="goal_reached"/></Transition>
  </BFSM>
  <View z_up="1">
    <Camera xpos="14" ypos="-44" zpos="36" xtgt="0" ytgt="-2" ztgt="0" fov="35"/>
  </View>
</Project>
