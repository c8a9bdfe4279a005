<!-- IMO test 9, reconstructed from public descriptions.
     1,000 people leave by four exits of 1 m. With north="0" two stay shut, which about doubles the time. -->
<Project duration="900">
  <Parameter name="north" value="1"/>
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="30" p_y="0"/><Vertex p_x="30" p_y="20"/><Vertex p_x="0" p_y="20"/>
    </Layer>
    <People count="1000" min_x="2" min_y="2" max_x="28" max_y="18" speed_dist="u" speed_min="0.97" speed_max="1.62"/>
    <Exit name="south west" from_x="7" from_y="0" to_x="8" to_y="0"/>
    <Exit name="south east" from_x="22" from_y="0" to_x="23" to_y="0"/>
    <Exit name="north west" from_x="7" from_y="20" to_x="8" to_y="20" open="{north}"/>
    <Exit name="north east" from_x="22" from_y="20" to_x="23" to_y="20" open="{north}"/>
  </Experiment>
</Project>
