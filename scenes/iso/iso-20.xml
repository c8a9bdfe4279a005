<!-- ISO 20414 test 20, reconstructed from public descriptions, and not certified.
     A lift fetches one person from 3.5 m up, who then leaves. -->
<Project duration="600">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="8" p_y="0"/><Vertex p_x="8" p_y="5"/><Vertex p_x="0" p_y="5"/>
    </Layer>
    <Layer name="F1" height="3.5">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="8" p_y="0"/><Vertex p_x="8" p_y="5"/><Vertex p_x="0" p_y="5"/>
    </Layer>
    <Lift name="A" from_x="4" from_y="0" to_x="3" to_y="0" width="1.5" speed="2.5"/>
    <People layer="F1" pref_speed="1"><Agent p_x="3.5" p_y="1"/></People>
    <Exit name="exit" from_x="3" from_y="5" to_x="4" to_y="5"/>
  </Experiment>
</Project>
