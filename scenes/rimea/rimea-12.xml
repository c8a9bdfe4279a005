<!-- RiMEA test 12, reconstructed. 150 people pass from one room to another. Parts a, b and d vary the goal's
     distance, and the passage's length and width. -->
<Project model="walker" duration="600">
  <Parameter name="width" value="1"/>
  <Parameter name="length" value="5"/>
  <Parameter name="goal" value="9"/>
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="fill" count="150" min_x="-10" max_x="-5" min_y="-5" max_y="5"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="{length}" p_y="5"/><Vertex p_x="{length}" p_y="{width / 2}"/><Vertex p_x="0" p_y="{width / 2}"/>
        <Vertex p_x="0" p_y="5"/><Vertex p_x="-10" p_y="5"/><Vertex p_x="-10" p_y="-5"/>
        <Vertex p_x="0" p_y="-5"/><Vertex p_x="0" p_y="{-width / 2}"/><Vertex p_x="{length}" p_y="{-width / 2}"/>
        <Vertex p_x="{length}" p_y="-5"/><Vertex p_x="{length + 11}" p_y="-5"/><Vertex p_x="{length + 11}" p_y="5"/>
        <Vertex p_x="{length}" p_y="5"/>
      </Obstacle>
    </ObstacleSet>
    <Line name="passage" from_x="0" from_y="{-width / 2}" to_x="0" to_y="{width / 2}"/>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="{length + goal}" max_x="{length + goal + 1}" min_y="-5" max_y="5"/>
    </GoalSet>
    <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
