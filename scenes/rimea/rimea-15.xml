<!-- RiMEA test 15, reconstructed. 500 people walk each of three corridors 20 m wide: one with a bend, and two
     straight ones as long as its inner wall and as a path along its outer wall. -->
<Project model="walker" duration="400">
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Bend"/>
      <Generator type="fill" count="500" min_x="0" max_x="10" min_y="0" max_y="20"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Short"/>
      <Generator type="fill" count="500" min_x="0" max_x="10" min_y="-25" max_y="-5"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Long"/>
      <Generator type="fill" count="500" min_x="0" max_x="10" min_y="-50" max_y="-30"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="30" p_y="41"/><Vertex p_x="30" p_y="20"/><Vertex p_x="0" p_y="20"/>
        <Vertex p_x="0" p_y="0"/><Vertex p_x="50" p_y="0"/><Vertex p_x="50" p_y="41"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="51" p_y="-5"/><Vertex p_x="0" p_y="-5"/><Vertex p_x="0" p_y="-25"/>
        <Vertex p_x="51" p_y="-25"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="82.4" p_y="-30"/><Vertex p_x="0" p_y="-30"/><Vertex p_x="0" p_y="-50"/>
        <Vertex p_x="82.4" p_y="-50"/>
      </Obstacle>
    </ObstacleSet>
    <Line name="bend" from_x="30" from_y="40" to_x="50" to_y="40"/>
    <Line name="short" from_x="50" from_y="-25" to_x="50" to_y="-5"/>
    <Line name="long" from_x="81.4" from_y="-50" to_x="81.4" to_y="-30"/>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="30" max_x="50" min_y="40.5" max_y="41"/>
      <Goal type="AABB" id="1" min_x="50.5" max_x="51" min_y="-25" max_y="-5"/>
      <Goal type="AABB" id="2" min_x="81.9" max_x="82.4" min_y="-50" max_y="-30"/>
    </GoalSet>
    <State name="Bend"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Short"><GoalSelector type="explicit" goal_set="0" goal="1"/><VelComponent type="route"/></State>
    <State name="Long"><GoalSelector type="explicit" goal_set="0" goal="2"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Bend,Short,Long" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
