<?xml version="1.0"?>
<!-- Fish school over a sea bed, feed when they are hungry, and flee from a hunter. An unseen tank keeps them near. -->
<Project duration="90">
  <Flock>
    <Species name="herring" figure="fish" length="0.4" radius="0.12" min_speed="0.4" cruise_speed="1.5" max_speed="3.5"
             max_accel="7" range="3.5" spacing="0.8" banking="0.3">
      <Mind hunger="0.35" appetite="2" caution="0.4" sight="12" terror_distance="1.6" libido_time="90" min_warmth="0.3"/>
    </Species>
    <Species name="hunter" figure="fish" length="1.8" radius="0.4" min_speed="0.6" cruise_speed="1.6" max_speed="4.2"
             max_accel="6" range="4" spacing="1.2" banking="0.3">
      <Mind prey="herring" hunger="0.3" appetite="3" digestion_time="60" libido_time="0" schools="0" caution="0.8"/>
    </Species>
    <Boids species="herring" count="140" x="-6" y="0" z="6"/>
    <Boid species="hunter" x="13" y="7" z="7" vx="-1"/>
    <Food x="5" y="-5" z="4" radius="2.5" count="70" regrowth="20"/>
    <Food x="-9" y="6" z="7" radius="2" count="50" regrowth="20"/>
    <!-- Cold water, which herring leave. -->
    <Zone x="12" y="-7" z="6" radius="3" warmth="0.1"/>
    <Terrain hills="1.6" wavelength="18"/>
    <Body shape="sphere" radius="2.2" x="1" y="3" z="1.4"/>
    <Body shape="cylinder" radius="0.7" size_z="7" x="-4" y="-6" z="3.5"/>
    <Body shape="box" size_x="34" size_y="24" size_z="14" z="5" inside="1" visible="0"/>
  </Flock>
  <View z_up="1">
    <Camera xpos="3" ypos="-27" zpos="17" xtgt="0" ytgt="-1" ztgt="4" fov="45"/>
  </View>
</Project>
