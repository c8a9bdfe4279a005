<?xml version="1.0"?>
<!-- At 12 s every bird is within an upright ring. The paths are solved for before the first step. -->
<Project duration="18">
  <Flock>
    <Species name="dove" length="0.8" radius="0.3" spacing="2" range="6" centring_gain="0.5" wander="1.5"/>
    <Boids count="40" x="-55" y="-8" z="16" heading="0"/>
    <Urge towards="direction" x="1"/>
    <Terrain hills="3" wavelength="70"/>
    <Constraint on="shape" time="12" shape="ring" radius="8" size_z="1.2" x="55" y="6" z="20" roll="90" heading="35"/>
    <Solver proposals="6000"/>
  </Flock>
  <View z_up="1">
    <Camera xpos="78" ypos="-52" zpos="34" xtgt="28" ytgt="0" ztgt="13" fov="45"/>
  </View>
</Project>
