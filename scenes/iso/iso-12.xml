<!-- ISO 20414 test 12, reconstructed from public descriptions, and not certified.
     100 people go down a stair. Its flow rises with its width. -->
<Project duration="600">
  <Parameter name="width" value="1.2"/>
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="5" p_y="0"/><Vertex p_x="9" p_y="0"/><Vertex p_x="9" p_y="4"/><Vertex p_x="5" p_y="4"/>
    </Layer>
    <Layer name="upper" height="3">
      <Vertex p_x="-8" p_y="-2"/><Vertex p_x="0" p_y="-2"/><Vertex p_x="0" p_y="6"/><Vertex p_x="-8" p_y="6"/>
    </Layer>
    <Stairs from="upper" from_x="0" from_y="2" to="ground" to_x="5" to_y="2" width="{width}"/>
    <People count="100" layer="upper" min_x="-8" min_y="-2" max_x="0" max_y="6"/>
    <Line name="foot" from_x="5.3" from_y="0" to_x="5.3" to_y="4"/>
    <Exit from_x="9" from_y="0" to_x="9" to_y="4"/>
  </Experiment>
</Project>
