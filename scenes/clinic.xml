<!-- A clinic on fire. Families, wheelchairs and their assistants leave by a stair and two lifts, of which one fails. -->
<Project duration="600">
  <Parameter name="failure" value="45"/>
  <Experiment>
    <Storeys count="3" min_x="0" min_y="0" max_x="24" max_y="12">
      <Refuge name="refuge" min_x="0.2" min_y="0.2" max_x="3" max_y="2.4"/>
      <People count="18" min_x="4" min_y="1" max_x="23" max_y="8" party_size="3"
              premove_dist="lognormal" premove_median="15" premove_sigma="0.5" premove_max="60"/>
      <People count="2" min_x="4" min_y="1" max_x="23" max_y="8" population="wheelchair"/>
    </Storeys>
    <People count="2" min_x="10" min_y="1" max_x="14" max_y="4" population="office" assists="wheelchair"/>
    <StairCore name="west" x="0" y="7" angle="180" width="1.2"/>
    <Lift name="A" bank="lifts" from_x="9" from_y="12" to_x="10.1" to_y="12" width="1.6" depth="2"
          evacuate_at="0" fail_at="{failure}"/>
    <Lift name="B" bank="lifts" from_x="12" from_y="12" to_x="13.1" to_y="12" width="1.6" depth="2"/>
    <Exit name="main" from_x="11" from_y="0" to_x="13" to_y="0"/>
    <Smoke layer="F2" min_x="17" min_y="0" max_x="24" max_y="12" extinction="2" co_ppm="1500" start="5" rise="120"/>
  </Experiment>
</Project>
