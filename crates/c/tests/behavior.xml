<BFSM>
  <State name="Wait"><VelComponent type="zero"/></State>
  <State name="Walk"><VelComponent type="const_dir" x="0" y="1"/></State>
  <State name="Done" final="1"><VelComponent type="zero"/></State>
  <Transition from="Walk" to="Done"><Condition type="AABB" min_x="-9" max_x="9" min_y="8" max_y="99" inside="1"/></Transition>
  <EventSystem>
    <Target name="waiting" type="named_state_member" state="Wait" is_member="1"/>
    <Effect name="walk" type="set_agent_state"><StateSelector type="const" name="Walk"/></Effect>
    <Event name="start"><Trigger name="go" type="external"/><Response effect="walk" target="waiting"/></Event>
  </EventSystem>
</BFSM>
