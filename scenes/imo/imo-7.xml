<!-- IMO test 7, reconstructed from public descriptions.
     The speeds of 50 men of 30 to 50 fit the range from 0.97 to 1.62 m/s. They are too far apart to meet. -->
<Project duration="600">
  <Experiment>
    <Layer name="ground">
      <Vertex p_x="0" p_y="0"/><Vertex p_x="30" p_y="0"/><Vertex p_x="30" p_y="400"/><Vertex p_x="0" p_y="400"/>
    </Layer>
    <People speed_dist="u" speed_min="0.97" speed_max="1.62">
      <Agent p_x="1" p_y="4"/><Agent p_x="1" p_y="12"/><Agent p_x="1" p_y="20"/><Agent p_x="1" p_y="28"/>
      <Agent p_x="1" p_y="36"/><Agent p_x="1" p_y="44"/><Agent p_x="1" p_y="52"/><Agent p_x="1" p_y="60"/>
      <Agent p_x="1" p_y="68"/><Agent p_x="1" p_y="76"/><Agent p_x="1" p_y="84"/><Agent p_x="1" p_y="92"/>
      <Agent p_x="1" p_y="100"/><Agent p_x="1" p_y="108"/><Agent p_x="1" p_y="116"/><Agent p_x="1" p_y="124"/>
      <Agent p_x="1" p_y="132"/><Agent p_x="1" p_y="140"/><Agent p_x="1" p_y="148"/><Agent p_x="1" p_y="156"/>
      <Agent p_x="1" p_y="164"/><Agent p_x="1" p_y="172"/><Agent p_x="1" p_y="180"/><Agent p_x="1" p_y="188"/>
      <Agent p_x="1" p_y="196"/><Agent p_x="1" p_y="204"/><Agent p_x="1" p_y="212"/><Agent p_x="1" p_y="220"/>
      <Agent p_x="1" p_y="228"/><Agent p_x="1" p_y="236"/><Agent p_x="1" p_y="244"/><Agent p_x="1" p_y="252"/>
      <Agent p_x="1" p_y="260"/><Agent p_x="1" p_y="268"/><Agent p_x="1" p_y="276"/><Agent p_x="1" p_y="284"/>
      <Agent p_x="1" p_y="292"/><Agent p_x="1" p_y="300"/><Agent p_x="1" p_y="308"/><Agent p_x="1" p_y="316"/>
      <Agent p_x="1" p_y="324"/><Agent p_x="1" p_y="332"/><Agent p_x="1" p_y="340"/><Agent p_x="1" p_y="348"/>
      <Agent p_x="1" p_y="356"/><Agent p_x="1" p_y="364"/><Agent p_x="1" p_y="372"/><Agent p_x="1" p_y="380"/>
      <Agent p_x="1" p_y="388"/><Agent p_x="1" p_y="396"/>
    </People>
    <Exit from_x="30" from_y="0" to_x="30" to_y="400"/>
  </Experiment>
</Project>
