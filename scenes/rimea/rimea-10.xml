<!-- RiMEA test 10, reconstructed. 23 people in twelve rooms use the exits that they were assigned: eight the second
     one, and the others the main one. -->
<Project model="walker" duration="200">
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="ToMain"/>
      <Generator type="fill" count="2" min_x="0" max_x="3" min_y="1.2" max_y="6.2"/>
      <Generator type="fill" count="2" min_x="0" max_x="3" min_y="-5" max_y="0"/>
      <Generator type="fill" count="2" min_x="3" max_x="6" min_y="1.2" max_y="6.2"/>
      <Generator type="fill" count="2" min_x="3" max_x="6" min_y="-5" max_y="0"/>
      <Generator type="fill" count="1" min_x="6" max_x="9" min_y="1.2" max_y="6.2"/>
      <Generator type="fill" count="2" min_x="6" max_x="9" min_y="-5" max_y="0"/>
      <Generator type="fill" count="2" min_x="10.5" max_x="13.5" min_y="1.2" max_y="6.2"/>
      <Generator type="fill" count="2" min_x="10.5" max_x="13.5" min_y="-5" max_y="0"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="ToSecond"/>
      <Generator type="fill" count="2" min_x="13.5" max_x="16.5" min_y="1.2" max_y="6.2"/>
      <Generator type="fill" count="2" min_x="13.5" max_x="16.5" min_y="-5" max_y="0"/>
      <Generator type="fill" count="2" min_x="16.5" max_x="19.5" min_y="1.2" max_y="6.2"/>
      <Generator type="fill" count="2" min_x="16.5" max_x="19.5" min_y="-5" max_y="0"/>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="1.1" p_y="1.2"/><Vertex p_x="0" p_y="1.2"/><Vertex p_x="0" p_y="6.2"/>
        <Vertex p_x="3" p_y="6.2"/><Vertex p_x="3" p_y="1.2"/><Vertex p_x="2" p_y="1.2"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="4.1" p_y="1.2"/><Vertex p_x="3" p_y="1.2"/><Vertex p_x="3" p_y="6.2"/>
        <Vertex p_x="6" p_y="6.2"/><Vertex p_x="6" p_y="1.2"/><Vertex p_x="5" p_y="1.2"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="7.1" p_y="1.2"/><Vertex p_x="6" p_y="1.2"/><Vertex p_x="6" p_y="6.2"/>
        <Vertex p_x="9" p_y="6.2"/><Vertex p_x="9" p_y="1.2"/><Vertex p_x="8" p_y="1.2"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="11.6" p_y="1.2"/><Vertex p_x="10.5" p_y="1.2"/><Vertex p_x="10.5" p_y="6.2"/>
        <Vertex p_x="13.5" p_y="6.2"/><Vertex p_x="13.5" p_y="1.2"/><Vertex p_x="12.5" p_y="1.2"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="14.6" p_y="1.2"/><Vertex p_x="13.5" p_y="1.2"/><Vertex p_x="13.5" p_y="6.2"/>
        <Vertex p_x="16.5" p_y="6.2"/><Vertex p_x="16.5" p_y="1.2"/><Vertex p_x="15.5" p_y="1.2"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="17.6" p_y="1.2"/><Vertex p_x="16.5" p_y="1.2"/><Vertex p_x="16.5" p_y="6.2"/>
        <Vertex p_x="19.5" p_y="6.2"/><Vertex p_x="19.5" p_y="1.2"/><Vertex p_x="18.5" p_y="1.2"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="1.1" p_y="0"/><Vertex p_x="0" p_y="0"/><Vertex p_x="0" p_y="-5"/>
        <Vertex p_x="3" p_y="-5"/><Vertex p_x="3" p_y="0"/><Vertex p_x="2" p_y="0"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="4.1" p_y="0"/><Vertex p_x="3" p_y="0"/><Vertex p_x="3" p_y="-5"/>
        <Vertex p_x="6" p_y="-5"/><Vertex p_x="6" p_y="0"/><Vertex p_x="5" p_y="0"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="7.1" p_y="0"/><Vertex p_x="6" p_y="0"/><Vertex p_x="6" p_y="-5"/>
        <Vertex p_x="9" p_y="-5"/><Vertex p_x="9" p_y="0"/><Vertex p_x="8" p_y="0"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="11.6" p_y="0"/><Vertex p_x="10.5" p_y="0"/><Vertex p_x="10.5" p_y="-5"/>
        <Vertex p_x="13.5" p_y="-5"/><Vertex p_x="13.5" p_y="0"/><Vertex p_x="12.5" p_y="0"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="14.6" p_y="0"/><Vertex p_x="13.5" p_y="0"/><Vertex p_x="13.5" p_y="-5"/>
        <Vertex p_x="16.5" p_y="-5"/><Vertex p_x="16.5" p_y="0"/><Vertex p_x="15.5" p_y="0"/>
      </Obstacle>
      <Obstacle>
        <Vertex p_x="17.6" p_y="0"/><Vertex p_x="16.5" p_y="0"/><Vertex p_x="16.5" p_y="-5"/>
        <Vertex p_x="19.5" p_y="-5"/><Vertex p_x="19.5" p_y="0"/><Vertex p_x="18.5" p_y="0"/>
      </Obstacle>
      <Obstacle><Vertex p_x="0" p_y="0"/><Vertex p_x="0" p_y="1.2"/></Obstacle>
      <Obstacle><Vertex p_x="9" p_y="0"/><Vertex p_x="10.5" p_y="0"/></Obstacle>
    </ObstacleSet>
    <Line name="main" from_x="9" from_y="6" to_x="10.5" to_y="6"/>
    <Line name="second" from_x="19.4" from_y="0" to_x="19.4" to_y="1.2"/>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="9" max_x="10.5" min_y="6.5" max_y="7.5"/>
      <Goal type="AABB" id="1" min_x="20" max_x="21" min_y="0" max_y="1.2"/>
    </GoalSet>
    <State name="ToMain"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="ToSecond"><GoalSelector type="explicit" goal_set="0" goal="1"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="ToMain,ToSecond" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
