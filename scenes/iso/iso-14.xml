<!-- ISO 20414 test 14, reconstructed from public descriptions, and not certified.
     A party of four at 1.25 m/s and one at 0.5 passes ten people at 0.2, and reaches the exit within 10 s. -->
<Project duration="600">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="15" p_y="0"/><Vertex p_x="15" p_y="20"/><Vertex p_x="0" p_y="20"/>
    </Layer>
    <People party="family" pref_speed="1.25">
      <Agent p_x="5.5" p_y="19"/><Agent p_x="6.5" p_y="19"/><Agent p_x="8.5" p_y="19"/><Agent p_x="9.5" p_y="19"/>
    </People>
    <People party="family" pref_speed="0.5"><Agent p_x="7.5" p_y="19"/></People>
    <People count="10" min_x="3" min_y="13" max_x="12" max_y="16" pref_speed="0.2"/>
    <Exit name="exit" from_x="7" from_y="0" to_x="8" to_y="0"/>
  </Experiment>
</Project>
