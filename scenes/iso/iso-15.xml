<!-- ISO 20414 test 15, reconstructed from public descriptions, and not certified.
     One person, halfway between two exits, is swayed by another who takes the east exit. With others="0" nobody does. -->
<Project duration="600">
  <Parameter name="others" value="1"/>
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="10" p_y="0"/><Vertex p_x="10" p_y="15"/><Vertex p_x="0" p_y="15"/>
    </Layer>
    <People count="1" min_x="4.5" min_y="0.5" max_x="5.5" max_y="1.5" herding="0.5"/>
    <People count="{others}" min_x="4.5" min_y="3" max_x="5.5" max_y="4" to="east"/>
    <Exit name="west" from_x="0" from_y="13" to_x="0" to_y="14"/>
    <Exit name="east" from_x="10" from_y="13" to_x="10" to_y="14"/>
  </Experiment>
</Project>
