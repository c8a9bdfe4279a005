//! Compiles the example in C, and loads it.

use crate::Desk;

const SOURCE: &str = include_str!("../../examples/plugin.c");

fn built(source: &str) -> Desk {
    let desk = Desk::new();
    desk.write("plugin.c", source);
    desk.write("throng_plugin.h", include_str!("../../include/throng_plugin.h"));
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
