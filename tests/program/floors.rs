//! Files of buildings with several floors.

use crate::Desk;
use serde_json::json;

/// Ten people come down from the floor `up`, and eight enter below it. All leave by one door.
const HOUSE: &str = r#"<Project duration="90">
  <Experiment>
    <Common time_step="0.1"/>
    <AgentProfile name="p"/>
    <AgentGroup layer="up" premove_dist="u" premove_min="1" premove_max="4"><ProfileSelector type="const" name="p"/><StateSelector type="const" name="Go"/><Generator type="fill" count="10" min_x="11" max_x="15" min_y="0.5" max_y="5.5"/></AgentGroup>
    <AgentGroup><ProfileSelector type="const" name="p"/><StateSelector type="const" name="Go"/><Generator type="source" rate="1" count="8" min_x="13" max_x="15" min_y="3" max_y="5.5"/></AgentGroup>
    <Layer name="up" height="3"><Vertex p_x="10" p_y="0"/><Vertex p_x="16" p_y="0"/><Vertex p_x="16" p_y="6"/><Vertex p_x="10" p_y="6"/></Layer>
    <Stairs from_x="5" from_y="1" to="up" to_x="10" to_y="1" width="1.4"/>
    <ObstacleSet type="explicit"><Obstacle closed="0"><Vertex p_x="0" p_y="2.5"/><Vertex p_x="0" p_y="0"/><Vertex p_x="16" p_y="0"/><Vertex p_x="16" p_y="6"/><Vertex p_x="0" p_y="6"/><Vertex p_x="0" p_y="3.5"/></Obstacle></ObstacleSet>
    <Door name="exit" from_x="0" from_y="2.5" to_x="0" to_y="3.5"/>
    <Line name="door" from_x="0" from_y="0" to_x="0" to_y="6"/>
    <Line name="top" layer="up" from_x="10.3" from_y="0" to_x="10.3" to_y="6"/>
    <Line name="stair" from_x="9" from_y="0.3" to_x="9" to_y="1.7"/>
    <Area name="front" min_x="0" max_x="2" min_y="2" max_y="4"/>
    <Area name="upper" layer="up" min_x="10" max_x="16" min_y="0" max_y="6"/>
    <Area name="lower" min_x="10" max_x="16" min_y="0" max_y="6"/>
  </Experiment>
  <BFSM>
    <GoalSet id="0"><Goal type="AABB" id="0" min_x="-3" max_x="-2" min_y="1" max_y="5"/></GoalSet>
    <State name="Go"><GoalSelector type="explicit" goal_set="0" goal="0"/><VelComponent type="route"/></State>
    <State name="Out" final="1" remove="1"/>
    <Transition from="Go" to="Out"><Condition type="goal_reached"/></Transition>
  </BFSM>
</Project>"#;

fn house() -> Desk {
    let desk = Desk::new();
    desk.write("house.xml", HOUSE);
    desk
}

#[test]
fn the_file_of_a_further_layer_replaces_no_input_and_no_other_output() {
    let desk = house();
    let seen = "# id frame x/m y/m\n1 0 12 3\n1 1 11 3\n1 2 10 3\n";
    desk.write("seen.up.txt", seen);
    let guidance = "<Guidance><Recording file_name='seen.up.txt'/></Guidance></Experiment>";
    desk.write("guided.xml", &HOUSE.replace("</Experiment>", guidance));
    desk.fails("run guided.xml -d 1 -o seen.txt", 2, "seen.up.txt is an input");
    std::fs::hard_link(desk.path("house.xml"), desk.path("link.up.sqlite")).unwrap();
    desk.fails("run house.xml -d 1 -o link.sqlite", 2, "link.up.sqlite is an input");
    desk.fails("run house.xml -d 1 -o b.txt -o b.up.txt", 2, "b.up.txt is named twice");
    assert_eq!(desk.text("seen.up.txt"), seen);
}

#[test]
fn the_file_of_one_layer_gives_only_whole_journeys_and_its_own_lines_and_areas() {
    let desk = house();
    let live = desk.json("run house.xml -o t.txt -o t.sqlite --journeys live.csv");
    let whole = desk.text("live.csv");
    for ending in ["txt", "sqlite"] {
        let ground = desk.json(&format!("measure t.{ending} --scene house.xml --journeys read.csv"));
        assert_eq!([&ground["travel_time"]["count"], &ground["travel_time"]["missing"]], [8, 10]);
        // A trajectory file does not know the last three columns.
        let is_whole = |row: &str| whole.lines().any(|it| it.split(',').take(6).eq(row.split(',').take(6)));
        assert!(desk.text("read.csv").lines().all(|row| row.ends_with(",,,,,,,,") || is_whole(row)));
        assert_eq!(ground["not_measured"], json!(["top", "stair", "upper"]));
        assert_eq!(ground["lines"]["door"], live["lines"]["door"]);
        assert_eq!(ground["areas"]["lower"]["visitors"], 8);

        let upper = desk.json(&format!("measure t.up.{ending} --scene house.xml"));
        assert_eq!(upper["travel_time"], json!({"mean": null, "max": null, "count": 0, "missing": 10}));
        assert_eq!(upper["lines"], json!({"top": live["lines"]["top"]}));
        for key in ["visitors", "density", "busiest_period"] {
            assert_eq!(upper["areas"]["upper"][key], live["areas"]["upper"][key], "{key}");
        }
        assert!(desk.succeeds(&format!("measure t.up.{ending}")).contains("missing from the travel times: 10"));
        desk.fails(&format!("measure t.up.{ending} --scene house.xml --floor ground"), 1, "give no --floor");
    }
}

#[cfg(all(feature = "viewer", target_os = "linux"))]
#[test]
fn the_database_of_an_upper_layer_is_drawn_on_that_floor() {
    let desk = house();
    desk.succeeds("run house.xml -d 1 -o t.sqlite");
    desk.succeeds("shot t.up.sqlite --walls house.xml --floor up -o up.svg");
    assert_eq!(desk.text("up.svg").matches("translate(").count(), 10);
}

#[test]
fn storeys_are_never_added_together() {
    let desk = house();
    let live = desk.json("run house.xml -o t.csv -o flat.scb");
    desk.fails("measure flat.scb --scene house.xml", 1, "--scb-version 2.4");
    desk.fails("measure flat.scb --scene house.xml --floor up", 1, "lie beside the floor");
    desk.succeeds("run house.xml -o tall.scb --scb-version 2.4");
    assert_eq!(desk.json("measure tall.scb --scene house.xml")["lines"]["top"]["crossings"], 10);

    desk.fails("measure t.csv --line=10.3,0,10.3,6", 1, "--height");
    desk.fails("measure t.csv --area=10,0,16,6", 1, "--height");
    assert_eq!(desk.json("measure t.csv --line=10.3,0,10.3,6 --height 3")["crossings"], 10);
    assert_eq!(desk.json("measure t.csv --area=10,0,16,6 --height 0")["density"], live["areas"]["lower"]["density"]);
    assert_eq!(desk.json("measure t.csv --line=9,0.3,9,1.7")["crossings"], 10);
    assert_eq!(desk.json("measure t.csv --area=5,0.3,9.9,1.7")["visitors"], 10);
}

#[test]
fn the_height_of_heads_is_no_elevation() {
    let desk = house();
    let row = |id: u32, frame: u32| format!("{id} {frame} {} 300 {}\n", 205 - 10 * frame as i32, 100 + 25 * id);
    let rows: String = (1..=4).flat_map(|id| (0..30).map(move |frame| row(id, frame))).collect();
    desk.write("heads.txt", &format!("# framerate: 10 fps\n# id frame x/cm y/cm z/cm\n{rows}"));
    assert_eq!(desk.json("measure heads.txt --line=0,0,0,6")["crossings"], 4);
    desk.fails("measure heads.txt --scene house.xml", 1, "add --floor with one of: ground, up");
    let figures = desk.json("measure heads.txt --scene house.xml --floor ground");
    assert_eq!(figures["lines"]["door"]["crossings"], 4);
    assert_eq!(figures["not_measured"], json!(["top", "upper"]));
}
