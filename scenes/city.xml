<!-- 20,000 people walk between the squares and the park of an old town, and shun the crowded streets.
     scripts/make_city.py writes this file. -->
<Project model="orca" duration="600">
  <Experiment>
    <AgentProfile name="person">
      <Common max_speed="2" max_accel="5"><Property name="pref_speed" dist="n" mean="1.34" stddev="0.15"/></Common>
      <ORCA tau="2" tauObst="0.3"/>
    </AgentProfile>
    <AgentGroup>
      <ProfileSelector type="const" name="person"/>
      <StateSelector type="const" name="Walking"/>
      <Generator type="fill" count="20000"><Vertex p_x="230.0" p_y="0.0"/><Vertex p_x="193.5" p_y="124.3"/><Vertex p_x="95.5" p_y="209.2"/><Vertex p_x="-32.7" p_y="227.7"/><Vertex p_x="-150.6" p_y="173.8"/><Vertex p_x="-220.7" p_y="64.8"/><Vertex p_x="-220.7" p_y="-64.8"/><Vertex p_x="-150.6" p_y="-173.8"/><Vertex p_x="-32.7" p_y="-227.7"/><Vertex p_x="95.5" p_y="-209.2"/><Vertex p_x="193.5" p_y="-124.3"/></Generator>
    </AgentGroup>
    <Surface kind="grass" cost="1"><Vertex p_x="78.1" p_y="70.6"/><Vertex p_x="55.7" p_y="44.4"/><Vertex p_x="62.2" p_y="-3.4"/><Vertex p_x="115.1" p_y="-49.3"/><Vertex p_x="130.8" p_y="-40.8"/><Vertex p_x="144.5" p_y="35.7"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="-198.2" p_y="9.0"/><Vertex p_x="-157.6" p_y="-5.3"/><Vertex p_x="-156.8" p_y="24.1"/><Vertex p_x="-193.2" p_y="20.4"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="-36.7" p_y="174.1"/><Vertex p_x="-33.5" p_y="152.5"/><Vertex p_x="-0.1" p_y="166.8"/><Vertex p_x="-5.8" p_y="183.9"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="-67.8" p_y="-159.8"/><Vertex p_x="-61.4" p_y="-156.0"/><Vertex p_x="-76.8" p_y="-121.4"/><Vertex p_x="-95.5" p_y="-143.7"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="89.2" p_y="-125.9"/><Vertex p_x="90.9" p_y="-173.6"/><Vertex p_x="102.7" p_y="-173.8"/><Vertex p_x="118.8" p_y="-149.2"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="-43.7" p_y="-4.0"/><Vertex p_x="-39.1" p_y="15.6"/><Vertex p_x="-66.0" p_y="20.5"/><Vertex p_x="-69.9" p_y="-1.5"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="134.2" p_y="145.0"/><Vertex p_x="117.2" p_y="124.5"/><Vertex p_x="141.9" p_y="103.8"/><Vertex p_x="154.8" p_y="114.2"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="-143.2" p_y="136.7"/><Vertex p_x="-116.1" p_y="114.6"/><Vertex p_x="-108.0" p_y="132.7"/><Vertex p_x="-121.1" p_y="158.9"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="148.5" p_y="-79.6"/><Vertex p_x="166.5" p_y="-87.4"/><Vertex p_x="187.3" p_y="-54.3"/><Vertex p_x="166.3" p_y="-52.3"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="6.7" p_y="-95.9"/><Vertex p_x="5.2" p_y="-72.1"/><Vertex p_x="-13.3" p_y="-72.0"/><Vertex p_x="-12.2" p_y="-96.0"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="-35.6" p_y="79.1"/><Vertex p_x="-35.0" p_y="98.4"/><Vertex p_x="-66.7" p_y="103.5"/><Vertex p_x="-70.7" p_y="82.6"/></Surface>
    <Surface kind="pavement" cost="1"><Vertex p_x="-94.4" p_y="-60.9"/><Vertex p_x="-133.0" p_y="-58.5"/><Vertex p_x="-131.1" p_y="-83.9"/><Vertex p_x="-93.4" p_y="-77.5"/></Surface>
    <ObstacleSet type="explicit">
      <Obstacle closed="1"><Vertex p_x="8.7" p_y="44.5"/><Vertex p_x="-9.9" p_y="46.8"/><Vertex p_x="-12.0" p_y="22.7"/><Vertex p_x="-2.4" p_y="19.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-14.1" p_y="47.3"/><Vertex p_x="-22.4" p_y="48.3"/><Vertex p_x="-27.4" p_y="27.4"/><Vertex p_x="-16.1" p_y="24.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="7.6" p_y="32.1"/><Vertex p_x="1.6" p_y="18.7"/><Vertex p_x="26.3" p_y="11.3"/><Vertex p_x="31.6" p_y="24.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="38.4" p_y="41.0"/><Vertex p_x="13.0" p_y="44.0"/><Vertex p_x="9.5" p_y="36.3"/><Vertex p_x="33.4" p_y="28.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="50.2" p_y="4.1"/><Vertex p_x="45.3" p_y="40.1"/><Vertex p_x="43.3" p_y="40.4"/><Vertex p_x="30.9" p_y="9.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="5.5" p_y="-35.5"/><Vertex p_x="24.3" p_y="-22.3"/><Vertex p_x="18.9" p_y="-17.1"/><Vertex p_x="-1.7" p_y="-32.8"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="14.6" p_y="-12.9"/><Vertex p_x="-0.5" p_y="1.7"/><Vertex p_x="-10.1" p_y="-29.7"/><Vertex p_x="-8.2" p_y="-30.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="28.7" p_y="-19.3"/><Vertex p_x="51.2" p_y="-3.5"/><Vertex p_x="50.8" p_y="-0.8"/><Vertex p_x="34.9" p_y="3.9"/><Vertex p_x="24.8" p_y="-15.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="30.8" p_y="5.2"/><Vertex p_x="3.1" p_y="13.5"/><Vertex p_x="1.2" p_y="7.4"/><Vertex p_x="21.7" p_y="-12.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-22.8" p_y="-24.9"/><Vertex p_x="-15.1" p_y="-27.8"/><Vertex p_x="-8.4" p_y="-5.8"/><Vertex p_x="-23.1" p_y="-4.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-34.6" p_y="-2.7"/><Vertex p_x="-38.4" p_y="-19.0"/><Vertex p_x="-26.5" p_y="-23.5"/><Vertex p_x="-26.9" p_y="-3.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-2.0" p_y="15.0"/><Vertex p_x="-15.7" p_y="19.1"/><Vertex p_x="-17.5" p_y="-0.2"/><Vertex p_x="-7.0" p_y="-1.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-20.4" p_y="20.5"/><Vertex p_x="-28.5" p_y="22.9"/><Vertex p_x="-33.5" p_y="1.7"/><Vertex p_x="-22.3" p_y="0.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="69.9" p_y="-57.7"/><Vertex p_x="56.5" p_y="-71.4"/><Vertex p_x="66.3" p_y="-84.6"/><Vertex p_x="80.5" p_y="-72.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="103.0" p_y="-53.4"/><Vertex p_x="87.4" p_y="-39.9"/><Vertex p_x="73.3" p_y="-54.3"/><Vertex p_x="84.1" p_y="-69.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="99.6" p_y="-92.0"/><Vertex p_x="108.9" p_y="-58.4"/><Vertex p_x="105.9" p_y="-55.9"/><Vertex p_x="81.7" p_y="-76.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="82.9" p_y="-107.1"/><Vertex p_x="95.3" p_y="-95.9"/><Vertex p_x="77.5" p_y="-80.1"/><Vertex p_x="68.6" p_y="-87.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="23.7" p_y="-104.9"/><Vertex p_x="26.3" p_y="-107.4"/><Vertex p_x="48.8" p_y="-108.1"/><Vertex p_x="55.0" p_y="-77.5"/><Vertex p_x="53.1" p_y="-74.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="53.4" p_y="-108.3"/><Vertex p_x="78.4" p_y="-109.1"/><Vertex p_x="58.6" p_y="-82.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="25.2" p_y="-67.5"/><Vertex p_x="50.0" p_y="-69.7"/><Vertex p_x="54.4" p_y="-65.2"/><Vertex p_x="43.8" p_y="-52.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="27.4" p_y="-34.0"/><Vertex p_x="12.6" p_y="-44.5"/><Vertex p_x="14.0" p_y="-66.5"/><Vertex p_x="16.9" p_y="-66.8"/><Vertex p_x="40.0" p_y="-48.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="14.4" p_y="-72.2"/><Vertex p_x="16.1" p_y="-97.9"/><Vertex p_x="19.4" p_y="-101.0"/><Vertex p_x="44.9" p_y="-74.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="56.9" p_y="-13.4"/><Vertex p_x="31.4" p_y="-31.3"/><Vertex p_x="41.6" p_y="-43.1"/><Vertex p_x="66.2" p_y="-21.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="44.6" p_y="-46.6"/><Vertex p_x="57.7" p_y="-61.8"/><Vertex p_x="72.3" p_y="-46.9"/><Vertex p_x="56.2" p_y="-36.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="75.4" p_y="-43.8"/><Vertex p_x="83.0" p_y="-36.0"/><Vertex p_x="69.7" p_y="-24.5"/><Vertex p_x="59.5" p_y="-33.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-24.2" p_y="226.4"/><Vertex p_x="-32.7" p_y="227.7"/><Vertex p_x="-43.8" p_y="222.6"/><Vertex p_x="-41.5" p_y="207.0"/><Vertex p_x="-15.2" p_y="205.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-40.6" p_y="200.9"/><Vertex p_x="-37.4" p_y="179.0"/><Vertex p_x="-7.7" p_y="188.4"/><Vertex p_x="-12.5" p_y="199.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="45.1" p_y="216.5"/><Vertex p_x="11.4" p_y="221.3"/><Vertex p_x="12.1" p_y="194.6"/><Vertex p_x="39.8" p_y="203.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="5.4" p_y="222.2"/><Vertex p_x="-19.1" p_y="225.7"/><Vertex p_x="-3.5" p_y="189.7"/><Vertex p_x="6.2" p_y="192.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="11.5" p_y="146.4"/><Vertex p_x="17.7" p_y="147.7"/><Vertex p_x="27.8" p_y="173.2"/><Vertex p_x="0.4" p_y="179.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="29.4" p_y="177.0"/><Vertex p_x="37.5" p_y="197.5"/><Vertex p_x="-1.4" p_y="185.2"/><Vertex p_x="-1.1" p_y="184.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-32.8" p_y="147.9"/><Vertex p_x="-32.2" p_y="144.1"/><Vertex p_x="-25.2" p_y="138.4"/><Vertex p_x="7.0" p_y="145.4"/><Vertex p_x="1.3" p_y="162.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-130.7" p_y="86.8"/><Vertex p_x="-150.4" p_y="84.9"/><Vertex p_x="-150.9" p_y="66.9"/><Vertex p_x="-130.3" p_y="68.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-151.0" p_y="62.7"/><Vertex p_x="-151.6" p_y="39.1"/><Vertex p_x="-129.8" p_y="42.6"/><Vertex p_x="-130.2" p_y="63.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-104.9" p_y="46.6"/><Vertex p_x="-99.2" p_y="60.1"/><Vertex p_x="-121.9" p_y="87.6"/><Vertex p_x="-126.2" p_y="87.2"/><Vertex p_x="-125.3" p_y="43.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-152.7" p_y="-7.0"/><Vertex p_x="-141.0" p_y="-11.1"/><Vertex p_x="-127.4" p_y="-5.8"/><Vertex p_x="-123.0" p_y="4.5"/><Vertex p_x="-152.1" p_y="18.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-121.1" p_y="8.8"/><Vertex p_x="-107.2" p_y="41.3"/><Vertex p_x="-128.0" p_y="38.0"/><Vertex p_x="-122.1" p_y="9.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-131.9" p_y="37.4"/><Vertex p_x="-151.7" p_y="34.2"/><Vertex p_x="-151.9" p_y="24.0"/><Vertex p_x="-126.6" p_y="11.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-220.7" p_y="47.0"/><Vertex p_x="-220.7" p_y="16.9"/><Vertex p_x="-203.1" p_y="10.7"/><Vertex p_x="-186.6" p_y="48.8"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-156.7" p_y="29.9"/><Vertex p_x="-156.2" p_y="50.4"/><Vertex p_x="-180.8" p_y="49.1"/><Vertex p_x="-190.6" p_y="26.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-211.6" p_y="78.9"/><Vertex p_x="-220.7" p_y="64.8"/><Vertex p_x="-220.7" p_y="51.8"/><Vertex p_x="-190.9" p_y="53.4"/><Vertex p_x="-192.3" p_y="80.8"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-186.6" p_y="53.6"/><Vertex p_x="-156.1" p_y="55.2"/><Vertex p_x="-155.4" p_y="84.4"/><Vertex p_x="-188.0" p_y="81.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="21.3" p_y="-127.8"/><Vertex p_x="15.1" p_y="-143.1"/><Vertex p_x="35.0" p_y="-154.8"/><Vertex p_x="44.2" p_y="-138.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="56.4" p_y="-116.9"/><Vertex p_x="26.1" p_y="-115.8"/><Vertex p_x="22.8" p_y="-124.1"/><Vertex p_x="46.2" p_y="-135.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="82.0" p_y="-182.2"/><Vertex p_x="81.0" p_y="-154.4"/><Vertex p_x="39.8" p_y="-157.0"/><Vertex p_x="39.6" p_y="-157.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="80.7" p_y="-145.1"/><Vertex p_x="79.7" p_y="-117.6"/><Vertex p_x="62.3" p_y="-117.1"/><Vertex p_x="57.7" p_y="-125.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="55.9" p_y="-128.4"/><Vertex p_x="43.2" p_y="-151.1"/><Vertex p_x="79.5" p_y="-148.8"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="25.2" p_y="-191.9"/><Vertex p_x="17.0" p_y="-149.1"/><Vertex p_x="13.5" p_y="-147.0"/><Vertex p_x="-1.2" p_y="-183.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-17.6" p_y="-225.5"/><Vertex p_x="4.8" p_y="-222.3"/><Vertex p_x="-1.2" p_y="-189.6"/><Vertex p_x="-3.4" p_y="-188.9"/><Vertex p_x="-17.7" p_y="-224.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="9.6" p_y="-221.6"/><Vertex p_x="30.3" p_y="-218.6"/><Vertex p_x="26.5" p_y="-198.6"/><Vertex p_x="3.9" p_y="-191.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="45.3" p_y="-216.4"/><Vertex p_x="83.0" p_y="-211.0"/><Vertex p_x="82.2" p_y="-187.1"/><Vertex p_x="70.0" p_y="-180.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="57.0" p_y="-172.4"/><Vertex p_x="21.3" p_y="-151.5"/><Vertex p_x="27.0" p_y="-181.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="34.0" p_y="-218.1"/><Vertex p_x="40.1" p_y="-217.2"/><Vertex p_x="66.7" p_y="-178.1"/><Vertex p_x="63.1" p_y="-176.0"/><Vertex p_x="28.0" p_y="-186.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="196.4" p_y="51.0"/><Vertex p_x="156.1" p_y="34.6"/><Vertex p_x="154.3" p_y="24.4"/><Vertex p_x="180.3" p_y="15.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="230.0" p_y="0.0"/><Vertex p_x="224.6" p_y="18.3"/><Vertex p_x="184.6" p_y="14.4"/><Vertex p_x="184.2" p_y="13.5"/><Vertex p_x="229.2" p_y="-2.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="223.5" p_y="22.1"/><Vertex p_x="213.0" p_y="57.8"/><Vertex p_x="201.9" p_y="53.3"/><Vertex p_x="186.4" p_y="18.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="224.4" p_y="-18.9"/><Vertex p_x="227.7" p_y="-7.8"/><Vertex p_x="191.3" p_y="5.4"/><Vertex p_x="187.7" p_y="-15.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="182.9" p_y="-42.5"/><Vertex p_x="216.6" p_y="-45.6"/><Vertex p_x="223.2" p_y="-23.0"/><Vertex p_x="187.0" p_y="-19.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="153.4" p_y="19.0"/><Vertex p_x="148.7" p_y="-6.7"/><Vertex p_x="182.5" p_y="-15.3"/><Vertex p_x="186.4" p_y="7.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="147.7" p_y="-12.5"/><Vertex p_x="143.0" p_y="-38.7"/><Vertex p_x="177.8" p_y="-42.0"/><Vertex p_x="181.5" p_y="-21.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-39.1" p_y="-106.5"/><Vertex p_x="-62.1" p_y="-106.7"/><Vertex p_x="-68.3" p_y="-112.7"/><Vertex p_x="-60.8" p_y="-129.6"/><Vertex p_x="-33.5" p_y="-115.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-58.7" p_y="-134.2"/><Vertex p_x="-51.2" p_y="-151.1"/><Vertex p_x="-21.5" p_y="-133.2"/><Vertex p_x="-30.7" p_y="-119.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="15.0" p_y="-111.2"/><Vertex p_x="9.5" p_y="-106.1"/><Vertex p_x="-32.3" p_y="-106.4"/><Vertex p_x="-16.6" p_y="-130.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-14.2" p_y="-165.5"/><Vertex p_x="-45.7" p_y="-153.7"/><Vertex p_x="-49.1" p_y="-155.8"/><Vertex p_x="-37.8" p_y="-181.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-23.2" p_y="-213.7"/><Vertex p_x="-5.0" p_y="-168.9"/><Vertex p_x="-8.3" p_y="-167.7"/><Vertex p_x="-35.7" p_y="-185.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-1.3" p_y="-159.8"/><Vertex p_x="16.2" p_y="-116.5"/><Vertex p_x="-11.5" p_y="-133.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-15.6" p_y="-135.6"/><Vertex p_x="-40.4" p_y="-150.5"/><Vertex p_x="-4.9" p_y="-163.8"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-132.6" p_y="182.1"/><Vertex p_x="-150.6" p_y="173.8"/><Vertex p_x="-163.7" p_y="153.5"/><Vertex p_x="-146.5" p_y="139.4"/><Vertex p_x="-123.0" p_y="162.8"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-166.2" p_y="149.6"/><Vertex p_x="-181.1" p_y="126.4"/><Vertex p_x="-162.0" p_y="112.6"/><Vertex p_x="-165.1" p_y="148.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-183.9" p_y="122.0"/><Vertex p_x="-204.4" p_y="90.1"/><Vertex p_x="-160.4" p_y="94.4"/><Vertex p_x="-161.4" p_y="105.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-155.0" p_y="94.9"/><Vertex p_x="-123.6" p_y="98.0"/><Vertex p_x="-118.1" p_y="110.2"/><Vertex p_x="-133.2" p_y="122.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-137.5" p_y="126.1"/><Vertex p_x="-160.2" p_y="144.7"/><Vertex p_x="-156.5" p_y="102.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="59.0" p_y="98.9"/><Vertex p_x="39.1" p_y="118.6"/><Vertex p_x="31.4" p_y="109.7"/><Vertex p_x="54.8" p_y="94.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="27.7" p_y="105.4"/><Vertex p_x="19.6" p_y="95.9"/><Vertex p_x="40.7" p_y="80.4"/><Vertex p_x="50.8" p_y="90.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="62.2" p_y="64.6"/><Vertex p_x="71.9" p_y="76.0"/><Vertex p_x="72.9" p_y="85.0"/><Vertex p_x="63.0" p_y="94.9"/><Vertex p_x="45.3" p_y="77.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="19.6" p_y="54.6"/><Vertex p_x="18.3" p_y="92.0"/><Vertex p_x="17.1" p_y="93.0"/><Vertex p_x="0.0" p_y="73.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-13.9" p_y="56.8"/><Vertex p_x="14.2" p_y="53.4"/><Vertex p_x="-3.0" p_y="69.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="35.2" p_y="50.8"/><Vertex p_x="49.0" p_y="49.2"/><Vertex p_x="59.6" p_y="61.6"/><Vertex p_x="48.2" p_y="70.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="23.6" p_y="52.2"/><Vertex p_x="30.5" p_y="51.4"/><Vertex p_x="44.8" p_y="72.5"/><Vertex p_x="22.3" p_y="89.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-22.6" p_y="120.8"/><Vertex p_x="-23.4" p_y="97.6"/><Vertex p_x="5.7" p_y="102.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-23.5" p_y="91.7"/><Vertex p_x="-24.5" p_y="60.6"/><Vertex p_x="-21.7" p_y="57.7"/><Vertex p_x="-18.2" p_y="57.3"/><Vertex p_x="-4.1" p_y="73.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-0.9" p_y="77.4"/><Vertex p_x="14.8" p_y="95.9"/><Vertex p_x="12.8" p_y="97.2"/><Vertex p_x="-17.1" p_y="92.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="18.7" p_y="138.9"/><Vertex p_x="-22.3" p_y="130.0"/><Vertex p_x="-22.5" p_y="126.7"/><Vertex p_x="3.4" p_y="109.5"/><Vertex p_x="21.7" p_y="135.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="7.9" p_y="106.5"/><Vertex p_x="18.1" p_y="99.7"/><Vertex p_x="36.5" p_y="121.2"/><Vertex p_x="25.6" p_y="132.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-141.9" p_y="-65.4"/><Vertex p_x="-143.6" p_y="-43.9"/><Vertex p_x="-178.5" p_y="-40.1"/><Vertex p_x="-182.9" p_y="-51.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-144.0" p_y="-38.6"/><Vertex p_x="-145.4" p_y="-19.6"/><Vertex p_x="-167.5" p_y="-11.8"/><Vertex p_x="-176.5" p_y="-35.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-200.4" p_y="-96.4"/><Vertex p_x="-195.6" p_y="-103.8"/><Vertex p_x="-178.0" p_y="-97.6"/><Vertex p_x="-184.6" p_y="-55.8"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-161.2" p_y="-91.6"/><Vertex p_x="-140.5" p_y="-84.3"/><Vertex p_x="-141.6" p_y="-69.3"/><Vertex p_x="-152.4" p_y="-65.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-174.4" p_y="-96.3"/><Vertex p_x="-166.4" p_y="-93.5"/><Vertex p_x="-156.6" p_y="-64.2"/><Vertex p_x="-180.8" p_y="-56.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-220.7" p_y="-39.5"/><Vertex p_x="-220.7" p_y="-64.8"/><Vertex p_x="-204.3" p_y="-90.4"/><Vertex p_x="-186.9" p_y="-45.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-203.5" p_y="-36.7"/><Vertex p_x="-184.7" p_y="-40.0"/><Vertex p_x="-173.0" p_y="-9.9"/><Vertex p_x="-195.8" p_y="-1.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-220.7" p_y="6.9"/><Vertex p_x="-220.7" p_y="-33.6"/><Vertex p_x="-209.0" p_y="-35.7"/><Vertex p_x="-201.1" p_y="-0.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="66.9" p_y="104.4"/><Vertex p_x="78.4" p_y="93.0"/><Vertex p_x="96.7" p_y="115.1"/><Vertex p_x="80.3" p_y="124.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="53.6" p_y="117.7"/><Vertex p_x="63.2" p_y="108.1"/><Vertex p_x="75.9" p_y="127.2"/><Vertex p_x="64.9" p_y="133.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="99.5" p_y="118.5"/><Vertex p_x="109.8" p_y="131.0"/><Vertex p_x="77.8" p_y="151.4"/><Vertex p_x="67.4" p_y="137.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="37.0" p_y="134.1"/><Vertex p_x="50.8" p_y="120.5"/><Vertex p_x="74.5" p_y="153.5"/><Vertex p_x="53.3" p_y="167.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="38.0" p_y="176.8"/><Vertex p_x="25.5" p_y="145.5"/><Vertex p_x="34.3" p_y="136.8"/><Vertex p_x="50.2" p_y="169.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="54.2" p_y="171.3"/><Vertex p_x="72.3" p_y="159.8"/><Vertex p_x="86.6" p_y="179.9"/><Vertex p_x="69.7" p_y="192.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="50.1" p_y="207.1"/><Vertex p_x="39.5" p_y="180.7"/><Vertex p_x="51.2" p_y="173.2"/><Vertex p_x="66.8" p_y="194.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="102.9" p_y="202.9"/><Vertex p_x="95.5" p_y="209.2"/><Vertex p_x="53.3" p_y="215.3"/><Vertex p_x="52.1" p_y="212.1"/><Vertex p_x="89.6" p_y="184.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="141.5" p_y="169.4"/><Vertex p_x="123.5" p_y="185.0"/><Vertex p_x="107.2" p_y="166.4"/><Vertex p_x="129.8" p_y="155.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="120.2" p_y="187.8"/><Vertex p_x="106.1" p_y="200.1"/><Vertex p_x="88.7" p_y="175.6"/><Vertex p_x="103.2" p_y="168.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="86.4" p_y="172.4"/><Vertex p_x="75.9" p_y="157.5"/><Vertex p_x="112.5" p_y="134.2"/><Vertex p_x="127.3" p_y="152.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="107.1" p_y="-173.8"/><Vertex p_x="136.0" p_y="-174.1"/><Vertex p_x="142.9" p_y="-168.2"/><Vertex p_x="121.7" p_y="-151.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="91.1" p_y="-179.2"/><Vertex p_x="92.2" p_y="-209.7"/><Vertex p_x="95.5" p_y="-209.2"/><Vertex p_x="129.7" p_y="-179.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="126.9" p_y="-151.0"/><Vertex p_x="145.7" p_y="-165.8"/><Vertex p_x="169.1" p_y="-145.5"/><Vertex p_x="137.6" p_y="-125.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="103.9" p_y="-103.2"/><Vertex p_x="88.9" p_y="-116.8"/><Vertex p_x="89.0" p_y="-121.2"/><Vertex p_x="104.7" p_y="-133.5"/><Vertex p_x="120.6" p_y="-114.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="108.3" p_y="-136.4"/><Vertex p_x="122.7" p_y="-147.7"/><Vertex p_x="133.2" p_y="-122.2"/><Vertex p_x="124.5" p_y="-116.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-111.7" p_y="-191.6"/><Vertex p_x="-81.8" p_y="-205.3"/><Vertex p_x="-60.6" p_y="-161.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-67.7" p_y="-211.7"/><Vertex p_x="-32.7" p_y="-227.7"/><Vertex p_x="-29.6" p_y="-227.2"/><Vertex p_x="-43.7" p_y="-195.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-77.4" p_y="-207.3"/><Vertex p_x="-73.7" p_y="-208.9"/><Vertex p_x="-46.0" p_y="-190.4"/><Vertex p_x="-57.1" p_y="-165.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-78.6" p_y="-117.4"/><Vertex p_x="-79.0" p_y="-116.6"/><Vertex p_x="-99.8" p_y="-117.9"/><Vertex p_x="-109.0" p_y="-135.9"/><Vertex p_x="-98.9" p_y="-141.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-132.8" p_y="-181.9"/><Vertex p_x="-117.6" p_y="-188.9"/><Vertex p_x="-96.9" p_y="-176.8"/><Vertex p_x="-115.8" p_y="-149.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-92.2" p_y="-174.1"/><Vertex p_x="-71.6" p_y="-162.0"/><Vertex p_x="-110.8" p_y="-139.2"/><Vertex p_x="-113.0" p_y="-143.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-120.3" p_y="-15.0"/><Vertex p_x="-123.0" p_y="-14.2"/><Vertex p_x="-136.0" p_y="-19.3"/><Vertex p_x="-133.5" p_y="-52.5"/><Vertex p_x="-120.6" p_y="-53.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-100.5" p_y="-21.4"/><Vertex p_x="-115.0" p_y="-16.7"/><Vertex p_x="-115.3" p_y="-53.6"/><Vertex p_x="-96.6" p_y="-54.8"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-65.2" p_y="-56.7"/><Vertex p_x="-62.9" p_y="-33.4"/><Vertex p_x="-77.7" p_y="-28.7"/><Vertex p_x="-85.8" p_y="-55.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-82.0" p_y="-27.3"/><Vertex p_x="-96.8" p_y="-22.6"/><Vertex p_x="-93.0" p_y="-55.0"/><Vertex p_x="-90.4" p_y="-55.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-67.7" p_y="-83.1"/><Vertex p_x="-65.7" p_y="-62.6"/><Vertex p_x="-88.4" p_y="-61.2"/><Vertex p_x="-87.0" p_y="-85.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-78.2" p_y="-106.5"/><Vertex p_x="-69.1" p_y="-97.8"/><Vertex p_x="-68.1" p_y="-87.5"/><Vertex p_x="-86.7" p_y="-89.9"/><Vertex p_x="-85.7" p_y="-107.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-126.6" p_y="-89.1"/><Vertex p_x="-102.3" p_y="-108.0"/><Vertex p_x="-91.6" p_y="-107.4"/><Vertex p_x="-93.1" p_y="-83.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-74.1" p_y="65.2"/><Vertex p_x="-36.1" p_y="64.1"/><Vertex p_x="-35.8" p_y="73.8"/><Vertex p_x="-71.7" p_y="77.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-113.4" p_y="91.9"/><Vertex p_x="-91.7" p_y="65.7"/><Vertex p_x="-79.6" p_y="65.3"/><Vertex p_x="-75.4" p_y="87.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-74.5" p_y="91.8"/><Vertex p_x="-72.1" p_y="104.4"/><Vertex p_x="-107.3" p_y="110.1"/><Vertex p_x="-113.2" p_y="96.8"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-69.4" p_y="132.4"/><Vertex p_x="-99.2" p_y="128.3"/><Vertex p_x="-105.2" p_y="114.8"/><Vertex p_x="-70.6" p_y="109.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-47.9" p_y="135.4"/><Vertex p_x="-65.6" p_y="132.9"/><Vertex p_x="-66.8" p_y="108.6"/><Vertex p_x="-54.0" p_y="106.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-34.8" p_y="103.4"/><Vertex p_x="-34.0" p_y="130.5"/><Vertex p_x="-41.1" p_y="136.3"/><Vertex p_x="-42.8" p_y="136.1"/><Vertex p_x="-49.1" p_y="105.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="180.9" p_y="135.2"/><Vertex p_x="149.0" p_y="162.9"/><Vertex p_x="137.2" p_y="148.7"/><Vertex p_x="158.3" p_y="117.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="194.7" p_y="120.3"/><Vertex p_x="193.5" p_y="124.3"/><Vertex p_x="185.5" p_y="131.3"/><Vertex p_x="168.4" p_y="117.6"/><Vertex p_x="183.2" p_y="99.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="164.8" p_y="114.7"/><Vertex p_x="146.5" p_y="100.0"/><Vertex p_x="171.7" p_y="78.8"/><Vertex p_x="180.8" p_y="95.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="210.0" p_y="68.2"/><Vertex p_x="196.8" p_y="113.2"/><Vertex p_x="175.8" p_y="75.3"/><Vertex p_x="192.7" p_y="61.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="140.8" p_y="49.5"/><Vertex p_x="151.0" p_y="44.2"/><Vertex p_x="186.4" p_y="58.6"/><Vertex p_x="165.4" p_y="76.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="118.5" p_y="61.3"/><Vertex p_x="137.2" p_y="51.5"/><Vertex p_x="162.3" p_y="78.9"/><Vertex p_x="146.4" p_y="92.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="115.5" p_y="85.9"/><Vertex p_x="126.4" p_y="75.9"/><Vertex p_x="143.3" p_y="94.8"/><Vertex p_x="128.8" p_y="107.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="113.5" p_y="119.9"/><Vertex p_x="98.4" p_y="101.7"/><Vertex p_x="111.4" p_y="89.7"/><Vertex p_x="124.6" p_y="110.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="95.9" p_y="98.7"/><Vertex p_x="84.7" p_y="85.2"/><Vertex p_x="84.1" p_y="79.4"/><Vertex p_x="114.9" p_y="63.2"/><Vertex p_x="123.8" p_y="73.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-79.0" p_y="171.2"/><Vertex p_x="-62.1" p_y="141.8"/><Vertex p_x="-44.0" p_y="144.3"/><Vertex p_x="-48.2" p_y="172.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-54.8" p_y="217.6"/><Vertex p_x="-71.6" p_y="209.9"/><Vertex p_x="-56.9" p_y="176.6"/><Vertex p_x="-48.8" p_y="177.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-75.1" p_y="208.3"/><Vertex p_x="-95.1" p_y="199.2"/><Vertex p_x="-81.4" p_y="175.4"/><Vertex p_x="-61.0" p_y="176.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-108.0" p_y="151.4"/><Vertex p_x="-100.5" p_y="136.5"/><Vertex p_x="-66.8" p_y="141.2"/><Vertex p_x="-79.9" p_y="164.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-99.0" p_y="197.4"/><Vertex p_x="-125.0" p_y="185.5"/><Vertex p_x="-109.7" p_y="155.0"/><Vertex p_x="-81.9" p_y="167.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="129.1" p_y="-107.9"/><Vertex p_x="146.5" p_y="-119.2"/><Vertex p_x="163.8" p_y="-91.7"/><Vertex p_x="141.8" p_y="-82.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="114.7" p_y="-70.2"/><Vertex p_x="108.0" p_y="-94.2"/><Vertex p_x="125.7" p_y="-105.7"/><Vertex p_x="138.1" p_y="-80.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="117.5" p_y="-59.8"/><Vertex p_x="116.0" p_y="-65.4"/><Vertex p_x="143.4" p_y="-77.3"/><Vertex p_x="160.2" p_y="-51.8"/><Vertex p_x="136.4" p_y="-49.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="202.1" p_y="-95.0"/><Vertex p_x="213.3" p_y="-56.7"/><Vertex p_x="191.8" p_y="-54.7"/><Vertex p_x="175.0" p_y="-81.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="194.1" p_y="-122.4"/><Vertex p_x="200.8" p_y="-99.3"/><Vertex p_x="172.6" p_y="-85.2"/><Vertex p_x="161.2" p_y="-103.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="149.8" p_y="-121.4"/><Vertex p_x="176.7" p_y="-138.9"/><Vertex p_x="192.0" p_y="-125.6"/><Vertex p_x="159.2" p_y="-106.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-189.4" p_y="-113.5"/><Vertex p_x="-173.1" p_y="-138.9"/><Vertex p_x="-152.8" p_y="-130.3"/><Vertex p_x="-161.5" p_y="-103.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-148.0" p_y="-128.2"/><Vertex p_x="-112.0" p_y="-113.0"/><Vertex p_x="-135.7" p_y="-94.5"/><Vertex p_x="-156.6" p_y="-101.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-170.8" p_y="-142.4"/><Vertex p_x="-150.6" p_y="-173.8"/><Vertex p_x="-143.2" p_y="-177.2"/><Vertex p_x="-128.8" p_y="-149.3"/><Vertex p_x="-153.2" p_y="-134.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-126.2" p_y="-144.3"/><Vertex p_x="-112.5" p_y="-117.6"/><Vertex p_x="-146.8" p_y="-132.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-56.9" p_y="-67.1"/><Vertex p_x="-57.8" p_y="-77.0"/><Vertex p_x="-32.5" p_y="-79.9"/><Vertex p_x="-33.5" p_y="-68.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-58.2" p_y="-81.2"/><Vertex p_x="-59.7" p_y="-96.4"/><Vertex p_x="-31.0" p_y="-96.2"/><Vertex p_x="-32.1" p_y="-84.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-55.0" p_y="-47.8"/><Vertex p_x="-56.4" p_y="-61.6"/><Vertex p_x="-34.0" p_y="-63.2"/><Vertex p_x="-35.6" p_y="-45.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-37.1" p_y="-28.5"/><Vertex p_x="-42.3" p_y="-26.6"/><Vertex p_x="-53.6" p_y="-33.0"/><Vertex p_x="-54.5" p_y="-42.7"/><Vertex p_x="-36.1" p_y="-40.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="4.9" p_y="-68.5"/><Vertex p_x="3.3" p_y="-43.8"/><Vertex p_x="-8.8" p_y="-39.2"/><Vertex p_x="-22.3" p_y="-68.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-14.0" p_y="-37.3"/><Vertex p_x="-32.6" p_y="-30.3"/><Vertex p_x="-29.1" p_y="-68.2"/><Vertex p_x="-28.3" p_y="-68.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-17.1" p_y="-72.0"/><Vertex p_x="-28.8" p_y="-71.9"/><Vertex p_x="-26.6" p_y="-96.1"/><Vertex p_x="-16.0" p_y="-96.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-47.1" p_y="-18.0"/><Vertex p_x="-45.0" p_y="-9.5"/><Vertex p_x="-70.9" p_y="-7.0"/><Vertex p_x="-73.2" p_y="-19.8"/><Vertex p_x="-58.5" p_y="-24.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-91.0" p_y="25.1"/><Vertex p_x="-101.4" p_y="27.0"/><Vertex p_x="-115.7" p_y="-6.2"/><Vertex p_x="-96.3" p_y="-12.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-89.8" p_y="6.3"/><Vertex p_x="-92.6" p_y="-13.6"/><Vertex p_x="-76.9" p_y="-18.6"/><Vertex p_x="-73.2" p_y="1.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-69.7" p_y="21.2"/><Vertex p_x="-87.2" p_y="24.4"/><Vertex p_x="-89.3" p_y="9.8"/><Vertex p_x="-72.6" p_y="5.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-67.2" p_y="53.8"/><Vertex p_x="-89.7" p_y="54.4"/><Vertex p_x="-99.8" p_y="30.9"/><Vertex p_x="-75.6" p_y="26.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-50.3" p_y="53.3"/><Vertex p_x="-61.6" p_y="53.6"/><Vertex p_x="-70.3" p_y="25.5"/><Vertex p_x="-56.1" p_y="22.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="-38.1" p_y="19.7"/><Vertex p_x="-30.8" p_y="50.4"/><Vertex p_x="-33.1" p_y="52.8"/><Vertex p_x="-45.2" p_y="53.2"/><Vertex p_x="-51.1" p_y="22.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="128.3" p_y="13.3"/><Vertex p_x="126.7" p_y="17.6"/><Vertex p_x="122.3" p_y="21.1"/><Vertex p_x="115.9" p_y="23.0"/><Vertex p_x="108.7" p_y="23.0"/><Vertex p_x="102.3" p_y="21.1"/><Vertex p_x="97.9" p_y="17.6"/><Vertex p_x="96.3" p_y="13.3"/><Vertex p_x="97.9" p_y="8.9"/><Vertex p_x="102.3" p_y="5.4"/><Vertex p_x="108.7" p_y="3.5"/><Vertex p_x="115.9" p_y="3.5"/><Vertex p_x="122.3" p_y="5.4"/><Vertex p_x="126.7" p_y="8.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="68.3" p_y="32.6"/><Vertex p_x="67.9" p_y="33.1"/><Vertex p_x="67.4" p_y="32.9"/><Vertex p_x="67.4" p_y="32.3"/><Vertex p_x="67.9" p_y="32.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="89.8" p_y="-18.7"/><Vertex p_x="89.4" p_y="-18.2"/><Vertex p_x="88.9" p_y="-18.4"/><Vertex p_x="88.9" p_y="-19.0"/><Vertex p_x="89.4" p_y="-19.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="90.0" p_y="5.1"/><Vertex p_x="89.6" p_y="5.6"/><Vertex p_x="89.1" p_y="5.4"/><Vertex p_x="89.1" p_y="4.8"/><Vertex p_x="89.6" p_y="4.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="103.9" p_y="-29.1"/><Vertex p_x="103.5" p_y="-28.7"/><Vertex p_x="103.0" p_y="-28.9"/><Vertex p_x="103.0" p_y="-29.4"/><Vertex p_x="103.5" p_y="-29.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="81.2" p_y="66.1"/><Vertex p_x="80.8" p_y="66.6"/><Vertex p_x="80.3" p_y="66.4"/><Vertex p_x="80.3" p_y="65.8"/><Vertex p_x="80.8" p_y="65.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="121.3" p_y="-1.5"/><Vertex p_x="120.9" p_y="-1.1"/><Vertex p_x="120.4" p_y="-1.2"/><Vertex p_x="120.4" p_y="-1.8"/><Vertex p_x="120.9" p_y="-2.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="90.6" p_y="25.7"/><Vertex p_x="90.2" p_y="26.2"/><Vertex p_x="89.7" p_y="26.0"/><Vertex p_x="89.7" p_y="25.4"/><Vertex p_x="90.2" p_y="25.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="77.9" p_y="-5.2"/><Vertex p_x="77.6" p_y="-4.7"/><Vertex p_x="77.0" p_y="-4.9"/><Vertex p_x="77.0" p_y="-5.5"/><Vertex p_x="77.6" p_y="-5.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="107.9" p_y="32.5"/><Vertex p_x="107.6" p_y="33.0"/><Vertex p_x="107.0" p_y="32.8"/><Vertex p_x="107.0" p_y="32.2"/><Vertex p_x="107.6" p_y="32.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="75.2" p_y="14.5"/><Vertex p_x="74.9" p_y="14.9"/><Vertex p_x="74.3" p_y="14.8"/><Vertex p_x="74.3" p_y="14.2"/><Vertex p_x="74.9" p_y="14.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="70.3" p_y="44.9"/><Vertex p_x="70.0" p_y="45.4"/><Vertex p_x="69.4" p_y="45.2"/><Vertex p_x="69.4" p_y="44.6"/><Vertex p_x="70.0" p_y="44.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="92.7" p_y="-5.8"/><Vertex p_x="92.4" p_y="-5.3"/><Vertex p_x="91.8" p_y="-5.5"/><Vertex p_x="91.8" p_y="-6.1"/><Vertex p_x="92.4" p_y="-6.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="112.9" p_y="-39.6"/><Vertex p_x="112.6" p_y="-39.1"/><Vertex p_x="112.0" p_y="-39.3"/><Vertex p_x="112.0" p_y="-39.9"/><Vertex p_x="112.6" p_y="-40.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="66.3" p_y="20.5"/><Vertex p_x="65.9" p_y="21.0"/><Vertex p_x="65.4" p_y="20.8"/><Vertex p_x="65.4" p_y="20.2"/><Vertex p_x="65.9" p_y="20.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="85.7" p_y="34.7"/><Vertex p_x="85.3" p_y="35.2"/><Vertex p_x="84.8" p_y="35.0"/><Vertex p_x="84.8" p_y="34.4"/><Vertex p_x="85.3" p_y="34.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="126.6" p_y="-15.2"/><Vertex p_x="126.3" p_y="-14.7"/><Vertex p_x="125.7" p_y="-14.9"/><Vertex p_x="125.7" p_y="-15.5"/><Vertex p_x="126.3" p_y="-15.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="118.4" p_y="36.3"/><Vertex p_x="118.0" p_y="36.8"/><Vertex p_x="117.5" p_y="36.6"/><Vertex p_x="117.5" p_y="36.0"/><Vertex p_x="118.0" p_y="35.8"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="129.9" p_y="-8.6"/><Vertex p_x="129.5" p_y="-8.2"/><Vertex p_x="129.0" p_y="-8.3"/><Vertex p_x="129.0" p_y="-8.9"/><Vertex p_x="129.5" p_y="-9.1"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="126.1" p_y="23.9"/><Vertex p_x="125.7" p_y="24.3"/><Vertex p_x="125.2" p_y="24.2"/><Vertex p_x="125.2" p_y="23.6"/><Vertex p_x="125.7" p_y="23.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="115.8" p_y="-20.5"/><Vertex p_x="115.5" p_y="-20.0"/><Vertex p_x="114.9" p_y="-20.2"/><Vertex p_x="114.9" p_y="-20.8"/><Vertex p_x="115.5" p_y="-20.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="74.2" p_y="27.9"/><Vertex p_x="73.9" p_y="28.4"/><Vertex p_x="73.3" p_y="28.2"/><Vertex p_x="73.3" p_y="27.6"/><Vertex p_x="73.9" p_y="27.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="93.0" p_y="41.2"/><Vertex p_x="92.6" p_y="41.7"/><Vertex p_x="92.1" p_y="41.5"/><Vertex p_x="92.1" p_y="40.9"/><Vertex p_x="92.6" p_y="40.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="80.7" p_y="53.1"/><Vertex p_x="80.3" p_y="53.6"/><Vertex p_x="79.8" p_y="53.4"/><Vertex p_x="79.8" p_y="52.8"/><Vertex p_x="80.3" p_y="52.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="128.9" p_y="-31.1"/><Vertex p_x="128.5" p_y="-30.6"/><Vertex p_x="128.0" p_y="-30.8"/><Vertex p_x="128.0" p_y="-31.4"/><Vertex p_x="128.5" p_y="-31.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="138.1" p_y="13.8"/><Vertex p_x="137.7" p_y="14.3"/><Vertex p_x="137.2" p_y="14.1"/><Vertex p_x="137.2" p_y="13.6"/><Vertex p_x="137.7" p_y="13.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="111.2" p_y="-5.5"/><Vertex p_x="110.8" p_y="-5.1"/><Vertex p_x="110.3" p_y="-5.2"/><Vertex p_x="110.3" p_y="-5.8"/><Vertex p_x="110.8" p_y="-6.0"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="71.9" p_y="2.1"/><Vertex p_x="71.6" p_y="2.6"/><Vertex p_x="71.0" p_y="2.4"/><Vertex p_x="71.0" p_y="1.8"/><Vertex p_x="71.6" p_y="1.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="115.9" p_y="29.7"/><Vertex p_x="115.6" p_y="30.2"/><Vertex p_x="115.0" p_y="30.0"/><Vertex p_x="115.0" p_y="29.4"/><Vertex p_x="115.6" p_y="29.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="82.7" p_y="20.8"/><Vertex p_x="82.4" p_y="21.3"/><Vertex p_x="81.8" p_y="21.1"/><Vertex p_x="81.8" p_y="20.5"/><Vertex p_x="82.4" p_y="20.3"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="107.5" p_y="-18.1"/><Vertex p_x="107.2" p_y="-17.6"/><Vertex p_x="106.6" p_y="-17.8"/><Vertex p_x="106.6" p_y="-18.4"/><Vertex p_x="107.2" p_y="-18.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="79.8" p_y="6.9"/><Vertex p_x="79.5" p_y="7.3"/><Vertex p_x="78.9" p_y="7.2"/><Vertex p_x="78.9" p_y="6.6"/><Vertex p_x="79.5" p_y="6.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="140.3" p_y="31.0"/><Vertex p_x="139.9" p_y="31.5"/><Vertex p_x="139.3" p_y="31.3"/><Vertex p_x="139.3" p_y="30.8"/><Vertex p_x="139.9" p_y="30.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="102.5" p_y="-7.0"/><Vertex p_x="102.2" p_y="-6.5"/><Vertex p_x="101.6" p_y="-6.7"/><Vertex p_x="101.6" p_y="-7.2"/><Vertex p_x="102.2" p_y="-7.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="120.9" p_y="-29.3"/><Vertex p_x="120.6" p_y="-28.8"/><Vertex p_x="120.0" p_y="-29.0"/><Vertex p_x="120.0" p_y="-29.5"/><Vertex p_x="120.6" p_y="-29.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="74.6" p_y="60.0"/><Vertex p_x="74.3" p_y="60.5"/><Vertex p_x="73.7" p_y="60.3"/><Vertex p_x="73.7" p_y="59.8"/><Vertex p_x="74.3" p_y="59.6"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="110.6" p_y="41.2"/><Vertex p_x="110.3" p_y="41.7"/><Vertex p_x="109.7" p_y="41.5"/><Vertex p_x="109.7" p_y="40.9"/><Vertex p_x="110.3" p_y="40.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="127.1" p_y="36.0"/><Vertex p_x="126.7" p_y="36.5"/><Vertex p_x="126.2" p_y="36.3"/><Vertex p_x="126.2" p_y="35.7"/><Vertex p_x="126.7" p_y="35.5"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="92.3" p_y="57.4"/><Vertex p_x="92.0" p_y="57.8"/><Vertex p_x="91.4" p_y="57.6"/><Vertex p_x="91.4" p_y="57.1"/><Vertex p_x="92.0" p_y="56.9"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="139.4" p_y="21.2"/><Vertex p_x="139.1" p_y="21.6"/><Vertex p_x="138.5" p_y="21.5"/><Vertex p_x="138.5" p_y="20.9"/><Vertex p_x="139.1" p_y="20.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="83.2" p_y="-11.7"/><Vertex p_x="82.9" p_y="-11.2"/><Vertex p_x="82.3" p_y="-11.4"/><Vertex p_x="82.3" p_y="-12.0"/><Vertex p_x="82.9" p_y="-12.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="63.7" p_y="12.8"/><Vertex p_x="63.4" p_y="13.3"/><Vertex p_x="62.8" p_y="13.1"/><Vertex p_x="62.8" p_y="12.5"/><Vertex p_x="63.4" p_y="12.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="124.2" p_y="-36.8"/><Vertex p_x="123.8" p_y="-36.3"/><Vertex p_x="123.3" p_y="-36.5"/><Vertex p_x="123.3" p_y="-37.1"/><Vertex p_x="123.8" p_y="-37.2"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="135.9" p_y="0.9"/><Vertex p_x="135.5" p_y="1.3"/><Vertex p_x="135.0" p_y="1.1"/><Vertex p_x="135.0" p_y="0.6"/><Vertex p_x="135.5" p_y="0.4"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="112.7" p_y="-31.2"/><Vertex p_x="112.4" p_y="-30.7"/><Vertex p_x="111.8" p_y="-30.9"/><Vertex p_x="111.8" p_y="-31.5"/><Vertex p_x="112.4" p_y="-31.7"/></Obstacle>
      <Obstacle closed="1"><Vertex p_x="119.0" p_y="-13.8"/><Vertex p_x="118.7" p_y="-13.4"/><Vertex p_x="118.1" p_y="-13.6"/><Vertex p_x="118.1" p_y="-14.1"/><Vertex p_x="118.7" p_y="-14.3"/></Obstacle>
    </ObstacleSet>
  </Experiment>
  <BFSM>
    <GoalSet id="0">
      <Goal type="circle" id="0" x="78.3" y="13.3" radius="11"/>
      <Goal type="circle" id="1" x="-173.8" y="11.4" radius="11"/>
      <Goal type="circle" id="2" x="-19.4" y="169.0" radius="11"/>
      <Goal type="circle" id="3" x="-77.4" y="-142.6" radius="11"/>
      <Goal type="circle" id="4" x="100.4" y="-152.3" radius="11"/>
      <Goal type="circle" id="5" x="-54.9" y="7.8" radius="11"/>
      <Goal type="circle" id="6" x="136.3" y="123.0" radius="11"/>
      <Goal type="circle" id="7" x="-123.4" y="136.3" radius="11"/>
      <Goal type="circle" id="8" x="167.4" y="-68.6" radius="11"/>
      <Goal type="circle" id="9" x="-3.4" y="-84.1" radius="11"/>
      <Goal type="circle" id="10" x="-52.3" y="90.8" radius="11"/>
      <Goal type="circle" id="11" x="-114.3" y="-70.2" radius="11"/>
    </GoalSet>
    <State name="Walking">
      <GoalSelector type="random" goal_set="0"/>
      <VelComponent type="route" side="0.4"/>
    </State>
    <Transition from="Walking" to="Walking"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>
