<!-- An underground platform. Three trains each let off 320 people, and have room for 128 of those who wait. -->
<Project duration="700">
  <Parameter name="alighting" value="320"/>
  <Parameter name="room" value="128"/>
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="90.4" p_y="-5"/><Vertex p_x="115" p_y="-5"/><Vertex p_x="115" p_y="10"/><Vertex p_x="90.4" p_y="10"/>
    </Layer>
    <Layer name="platform" height="-6">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="80" p_y="0"/><Vertex p_x="80" p_y="5"/><Vertex p_x="0" p_y="5"/>
    </Layer>
    <Train name="Westbound" layer="platform" from_x="72" from_y="0" to_x="0" to_y="0" doors="8"
           at="85" times="3" every="150" dwell="75" capacity="800" load="{800 - room}"/>
    <Escalator name="up" from="platform" from_x="80" from_y="0.6" to="ground" to_x="90.4" to_y="0.6" width="1"/>
    <Stairs name="stairs" from="platform" from_x="80" from_y="2.5" to="ground" to_x="90.4" to_y="2.5" width="2"/>
    <Escalator name="down" from="ground" from_x="90.4" from_y="4.4" to="platform" to_x="80" to_y="4.4" width="1"/>
    <GateLine name="out" from_x="102" from_y="-5" to_x="102" to_y="3" gates="6" one_way="right"/>
    <GateLine name="in" from_x="102" from_y="3" to_x="102" to_y="10" gates="3" one_way="left"/>
    <Exit name="east" from_x="115" from_y="-5" to_x="115" to_y="-1"/>
    <Exit name="north" from_x="106" from_y="10" to_x="110" to_y="10"/>
    <People from="Westbound" count="{alighting}" to="east: 70, north: 30"/>
    <People rate="1" count="280" arrivals="poisson" min_x="113" min_y="4" max_x="115" max_y="9" to="Westbound"/>
    <Area name="foot" layer="platform" scale="queue" min_x="75" min_y="0" max_x="80" max_y="5"/>
  </Experiment>
</Project>
