<!-- RiMEA test 7, reconstructed. Fifty adults walk unhindered at speeds that depend on their age, which is their
     class. -->
<Project model="walker" duration="100">
  <Experiment>
    <AgentProfile name="aged 20">
      <Common class="20"><Property name="pref_speed" dist="n" mean="1.62" stddev="0.05"/></Common>
    </AgentProfile>
    <AgentProfile name="aged 30">
      <Common class="30"><Property name="pref_speed" dist="n" mean="1.54" stddev="0.05"/></Common>
    </AgentProfile>
    <AgentProfile name="aged 40">
      <Common class="40"><Property name="pref_speed" dist="n" mean="1.48" stddev="0.05"/></Common>
    </AgentProfile>
    <AgentProfile name="aged 50">
      <Common class="50"><Property name="pref_speed" dist="n" mean="1.41" stddev="0.05"/></Common>
    </AgentProfile>
    <AgentProfile name="aged 60">
      <Common class="60"><Property name="pref_speed" dist="n" mean="1.27" stddev="0.05"/></Common>
    </AgentProfile>
    <AgentProfile name="aged 70">
      <Common class="70"><Property name="pref_speed" dist="n" mean="1.07" stddev="0.05"/></Common>
    </AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="aged 20"/><StateSelector type="const" name="Walk"/>
      <Generator type="rect_grid" anchor_x="0" anchor_y="0" offset_x="0" offset_y="1.5" count_x="1" count_y="9"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="aged 30"/><StateSelector type="const" name="Walk"/>
      <Generator type="rect_grid" anchor_x="0" anchor_y="13.5" offset_x="0" offset_y="1.5" count_x="1" count_y="9"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="aged 40"/><StateSelector type="const" name="Walk"/>
      <Generator type="rect_grid" anchor_x="0" anchor_y="27" offset_x="0" offset_y="1.5" count_x="1" count_y="8"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="aged 50"/><StateSelector type="const" name="Walk"/>
      <Generator type="rect_grid" anchor_x="0" anchor_y="39" offset_x="0" offset_y="1.5" count_x="1" count_y="8"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="aged 60"/><StateSelector type="const" name="Walk"/>
      <Generator type="rect_grid" anchor_x="0" anchor_y="51" offset_x="0" offset_y="1.5" count_x="1" count_y="8"/>
    </AgentGroup>
    <AgentGroup>
      <ProfileSelector type="const" name="aged 70"/><StateSelector type="const" name="Walk"/>
      <Generator type="rect_grid" anchor_x="0" anchor_y="63" offset_x="0" offset_y="1.5" count_x="1" count_y="8"/>
    </AgentGroup>
  </Experiment>
  <BFSM>
    <State name="Walk"><VelComponent type="const_dir" x="1" y="0"/></State>
    <State name="Out" remove="1"/>
    <Transition from="Walk" to="Out"><Condition type="AABB" min_x="40" max_x="50" min_y="-5" max_y="80"/></Transition>
  </BFSM>
</Project>
