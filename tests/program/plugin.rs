//! Compiles the examples in C, and loads them.

use crate::Desk;

const SOURCE: &str = include_str!("../../examples/plugin.c");

const EXTENSIONS: &str = include_str!("../../examples/extensions.c");

fn built(source: &str) -> Desk {
    built_against(source, include_str!("../../include/throng_plugin.h"))
}

fn built_against(source: &str, header: &str) -> Desk {
    let desk = Desk::new();
    desk.write("plugin.c", source);
    desk.write("throng_plugin.h", header);
    let flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-I.", "plugin.c", "-o", "plugin.so", "-lm"];
    assert!(std::process::Command::new("cc").args(flags).current_dir(desk.path("")).status().unwrap().success());
    desk
}

#[test]
fn the_example_gives_a_model_and_a_component() {
    let desk = built(SOURCE);
    assert!(desk.succeeds("describe shy --plugin plugin.so").contains("comfort"));
    assert!(desk.succeeds("run counterflow --plugin plugin.so --model shy").starts_with("Everyone finished"));

    desk.write(
        "orbit.xml",
        r#"<Project duration="30" plugin="plugin.so"><Experiment><AgentProfile name="p"/><AgentGroup><ProfileSelector type="const" name="p"/>
        <StateSelector type="const" name="A"/><Generator type="explicit"><Agent p_x="1" p_y="1"/></Generator></AgentGroup></Experiment>
        <BFSM><State name="A"><VelComponent type="orbit" radius="5"/></State></BFSM></Project>"#,
    );
    desk.succeeds("run orbit.xml --plugin plugin.so -o out.csv");
    let rows = String::from_utf8(desk.read("out.csv")).unwrap();
    let last: Vec<f64> = rows.lines().last().unwrap().split(',').map(|cell| cell.parse().unwrap()).collect();
    assert!(((last[3] - 1.0).hypot(last[4] - 1.0) - 5.0).abs() < 0.1, "{last:?}");
    assert!(desk.throng("run orbit.xml").stderr.contains("has no type \"orbit\""), "a file cannot load it");
}

#[test]
fn a_library_that_does_not_fit_is_refused_with_the_reason() {
    for (old, new, words) in [
        ("{THRONG_ABI_VERSION,", "{99,", "version 99"),
        ("*throng_plugin(", "*other(", "does not export"),
        ("\"shy\"", "\"orca\"", "taken"),
        ("\"comfort\"", "0", "no name"),
    ] {
        let outcome = built(&SOURCE.replace(old, new)).throng("models --plugin plugin.so");
        assert!(outcome.status == Some(1) && outcome.stderr.contains(words), "{}", outcome.stderr);
    }
    assert!(built(SOURCE).throng("models --plugin plugin.c").stderr.starts_with("error: cannot use the plug-in"));
}

#[test]
fn a_library_for_the_first_version_still_loads() {
    let old = built_against(
        include_str!("../fixtures/plugin-1/plugin.c"),
        include_str!("../fixtures/plugin-1/throng_plugin.h"),
    );
    let command = "run counterflow --plugin plugin.so --model shy -o out.csv";
    let outputs = [old, built(SOURCE)].map(|desk| (desk.succeeds(command), desk.read("out.csv")).1);
    assert!(outputs[0] == outputs[1]);
}

/// One agent walks 10 m east up a slope, round a wall from y = -3 to 2, and tires beyond x = 7.
const EXTENDED: &str = r#"<Project model="orca" duration="40"><Experiment><SpatialQuery type="view_cone"/>
    <Elevation type="slope_file" file_name="slope.txt"/><AgentProfile name="p"><Common pref_speed="1"/></AgentProfile>
    <AgentGroup><ProfileSelector type="const" name="p"/><StateSelector type="const" name="Fresh"/>
    <Generator type="explicit"><Agent p_x="0" p_y="0"/></Generator></AgentGroup>
    <ObstacleSet type="explicit"><Obstacle><Vertex p_x="5" p_y="-3"/><Vertex p_x="5" p_y="2"/></Obstacle></ObstacleSet></Experiment>
    <BFSM><State name="Fresh"><GoalSelector type="eastwards"/><VelComponent type="detour"/></State>
    <State name="Tired"><Action type="tire"/><GoalSelector type="eastwards" distance="100"/><VelComponent type="detour"/></State>
    <Transition from="Fresh" to="Tired"><Condition type="east_of" x="7"/></Transition></BFSM></Project>"#;

fn extended(desk: &Desk, scene: &str) -> throng::Simulation {
    let mut registry = throng::Registry::new();
    registry.load_library(&desk.path("plugin.so")).unwrap();
    desk.write("slope.txt", "0.01 0");
    desk.write("scene.xml", scene);
    throng::Simulation::open_with(desk.path("scene.xml"), &throng::Options::new().registry(registry)).unwrap()
}

#[test]
fn extensions_of_every_kind_work_together() {
    let desk = built(EXTENSIONS);
    let mut simulation = extended(&desk, EXTENDED);
    let mut furthest_north: f64 = 0.0;
    while !simulation.has_ended() {
        simulation.step();
        furthest_north = furthest_north.max(simulation.positions()[0].y);
    }
    let end = simulation.positions()[0];
    assert!((2.2..2.8).contains(&furthest_north) && end.x > 15.0, "{furthest_north} {end}");
    assert!((end.z - 0.01 * end.x).abs() < 1e-9 && (simulation.velocities()[0].length() - 0.5).abs() < 0.02);

    // Someone faster comes from behind. The one in front steps aside only if it senses all round.
    let [blind, seeing] = ["90", "360"].map(|angle| {
        let mut simulation =
            extended(&desk, &EXTENDED.replace("\"view_cone\"", &format!("\"view_cone\" angle=\"{angle}\"")));
        let follower = simulation.add(throng::NewAgent::at([-1.0, -0.5]).velocity([2.0, 1.0])).unwrap();
        simulation.drive(follower, throng::Drive::Velocity([2.0, 1.0].into()), throng::Avoidance::Shared).unwrap();
        simulation.step();
        simulation.velocities()[0]
    });
    let mut alone = extended(&desk, EXTENDED);
    alone.step();
    assert!(blind == alone.velocities()[0] && seeing != blind);
}

#[test]
fn an_extension_can_refuse_its_attributes_and_find_no_way() {
    let desk = built(EXTENSIONS);
    let walled_in = EXTENDED.replace("<Obstacle>", r#"<Obstacle closed="1"><Vertex p_x="-5" p_y="0"/>"#);
    let walled_in = walled_in.replace(r#"p_y="-3""#, r#"p_y="30""#).replace(r#"p_y="2""#, r#"p_y="-30""#);
    let summary = extended(&desk, &walled_in).run();
    assert_eq!(summary.stuck[0].cause, "it cannot reach its goal");

    desk.write("slope.txt", "steep");
    let stderr = desk.throng("run scene.xml --plugin plugin.so").stderr;
    assert!(stderr.contains("scene.xml:2:") && stderr.contains("does not hold two numbers"), "{stderr}");
    for (old, new, words) in
        [("\"east_of\",", "\"timer\",", "taken"), (".act = tire", ".act = tire, .holds = east_of", "exactly one")]
    {
        assert!(built(&EXTENSIONS.replace(old, new)).throng("models --plugin plugin.so").stderr.contains(words));
    }
}
