<!-- RiMEA test 5, reconstructed. Ten people leave a room after pre-movement times of 10 to 100 s. -->
<Project model="walker" duration="200">
  <Experiment>
    <AgentProfile name="person"><Common/></AgentProfile>
    <AgentGroup premove_dist="c" premove_value="10">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="1.0" p_y="1"/></Generator>
    </AgentGroup>
    <AgentGroup premove_dist="c" premove_value="20">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="1.0" p_y="4"/></Generator>
    </AgentGroup>
    <AgentGroup premove_dist="c" premove_value="30">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="2.4" p_y="1"/></Generator>
    </AgentGroup>
    <AgentGroup premove_dist="c" premove_value="40">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="2.4" p_y="4"/></Generator>
    </AgentGroup>
    <AgentGroup premove_dist="c" premove_value="50">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="3.8" p_y="1"/></Generator>
    </AgentGroup>
    <AgentGroup premove_dist="c" premove_value="60">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="3.8" p_y="4"/></Generator>
    </AgentGroup>
    <AgentGroup premove_dist="c" premove_value="70">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="5.2" p_y="1"/></Generator>
    </AgentGroup>
    <AgentGroup premove_dist="c" premove_value="80">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="5.2" p_y="4"/></Generator>
    </AgentGroup>
    <AgentGroup premove_dist="c" premove_value="90">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="6.6" p_y="1"/></Generator>
    </AgentGroup>
    <AgentGroup premove_dist="c" premove_value="100">
      <ProfileSelector type="const" name="person"/><StateSelector type="const" name="Walk"/>
      <Generator type="explicit"><Agent p_x="6.6" p_y="4"/></Generator>
    </AgentGroup>
    <ObstacleSet type="explicit">
      <Obstacle>
        <Vertex p_x="8" p_y="3"/><Vertex p_x="8" p_y="5"/><Vertex p_x="0" p_y="5"/>
        <Vertex p_x="0" p_y="0"/><Vertex p_x="8" p_y="0"/><Vertex p_x="8" p_y="2"/>
      </Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="AABB" id="0" min_x="9" max_x="10" min_y="1" max_y="4"/>
    </GoalSet>
    <State name="Walk"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
