<!-- RiMEA test 12c, reconstructed. 150 people pass two equal bottlenecks. A jam forms only at the first. -->
<Project model="walker" duration="600">
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="fill" count="150" min_x="-10" max_x="-5" min_y="-5" max_y="5"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="20" p_y="0.5"/><Vertex p_x="15" p_y="0.5"/><Vertex p_x="15" p_y="5"/>
        <Vertex p_x="5" p_y="5"/><Vertex p_x="5" p_y="0.5"/><Vertex p_x="0" p_y="0.5"/>
        <Vertex p_x="0" p_y="5"/><Vertex p_x="-10" p_y="5"/><Vertex p_x="-10" p_y="-5"/>
        <Vertex p_x="0" p_y="-5"/><Vertex p_x="0" p_y="-0.5"/><Vertex p_x="5" p_y="-0.5"/>
        <Vertex p_x="5" p_y="-5"/><Vertex p_x="15" p_y="-5"/><Vertex p_x="15" p_y="-0.5"/>
        <Vertex p_x="20" p_y="-0.5"/>
      </Obstacle>
    </ObstacleSet>
    <Area name="first" min_x="-3" max_x="0" min_y="-1.5" max_y="1.5"/>
    <Area name="second" min_x="12" max_x="15" min_y="-1.5" max_y="1.5"/>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="21" max_x="22" min_y="-2" max_y="2"/>
    </GoalSet>
    <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
