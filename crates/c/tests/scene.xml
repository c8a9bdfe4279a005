<Experiment version="2.0">
  <Common time_step="0.5"/>
  <AgentProfile name="p"><Common r="0.25" class="3" pref_speed="1" max_accel="100"/></AgentProfile>
  <AgentGroup>
    <ProfileSelector type="const" name="p"/>
    <StateSelector type="const" name="Wait"/>
    <Generator type="explicit"><Agent p_x="1" p_y="2"/><Agent p_x="3" p_y="2"/></Generator>
  </AgentGroup>
  <ObstacleSet type="explicit">
    <Obstacle closed="1"><Vertex p_x="6" p_y="1"/><Vertex p_x="7" p_y="1"/><Vertex p_x="7" p_y="3"/></Obstacle>
    <Obstacle closed="0"><Vertex p_x="-3" p_y="0"/><Vertex p_x="-3" p_y="4"/><Vertex p_x="-4" p_y="4"/></Obstacle>
  </ObstacleSet>
</Experiment>
