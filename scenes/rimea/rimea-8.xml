<!-- RiMEA test 8, reconstructed. A building of three storeys empties, and one parameter is varied. Each storey is
     one hall; the guideline's plan of small rooms is not reproduced. -->
<Project model="walker" duration="900">
  <Parameter name="speed" value="1.3"/>
  <Parameter name="stair_width" value="1.5"/>
  <Experiment>
    <AgentProfile name="person"><Common pref_speed="{speed}"/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="fill" count="150" min_x="0" max_x="24" min_y="0" max_y="8"/>
    </AgentGroup>
    <AgentGroup layer="first">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="fill" count="149" min_x="0" max_x="24" min_y="0" max_y="8"/>
    </AgentGroup>
    <AgentGroup layer="second">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="fill" count="149" min_x="0" max_x="24" min_y="0" max_y="8"/>
    </AgentGroup>
    <Layer name="first" height="3">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="24" p_y="0"/><Vertex p_x="24" p_y="12"/>
      <Vertex p_x="0" p_y="12"/>
    </Layer>
    <Layer name="second" height="6">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="24" p_y="0"/><Vertex p_x="24" p_y="12"/>
      <Vertex p_x="0" p_y="12"/>
    </Layer>
    <Stairs from="second" from_x="3" from_y="10.5" to="first" to_x="9" to_y="10.5" width="{stair_width}"
            speed_up="{speed * 0.45}" speed_down="{speed * 0.55}"/>
    <Stairs from="first" from_x="13" from_y="10.5" to="ground" to_x="19" to_y="10.5" width="{stair_width}"
            speed_up="{speed * 0.45}" speed_down="{speed * 0.55}"/>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="24" p_y="8"/><Vertex p_x="24" p_y="12"/><Vertex p_x="0" p_y="12"/>
        <Vertex p_x="0" p_y="0"/><Vertex p_x="24" p_y="0"/><Vertex p_x="24" p_y="6"/>
      </Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="26" max_x="27" min_y="4" max_y="10"/>
    </GoalSet>
    <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
