//! Recordings of flocks and of traffic replay with their own figures.

use crate::Desk;
use throng_core::frame::{AgentFrame, Figure};
use throng_core::sim::{Simulation, SimulationKind};
use throng_engine::project::{Registry, Request};

fn at_second(path: std::path::PathBuf, time: f64) -> Box<dyn Simulation> {
    let mut simulation = Registry::new()
        .open(&Request { file: Some(path), with_view: true, ..Request::default() })
        .project
        .unwrap()
        .simulation;
    while simulation.time() < time - 1e-6 {
        simulation.step();
    }
    simulation
}

fn figure_and_size(agent: &AgentFrame) -> (Figure, [f32; 2]) {
    (agent.flight.unwrap().figure, (2.0 * agent.semi_axes).to_array())
}

#[test]
fn a_flock_replays_with_the_figures_sizes_and_attitudes_of_its_run() {
    let desk = Desk::new();
    desk.write(
        "pair.xml",
        "<Flock><Species name='a' length='0.75'/><Species name='b' figure='fish' length='2'/><Urge y='90' z='20'/>
        <Boid species='a' z='3' vx='10'/><Boid species='b' y='40' vx='-10'/></Flock>",
    );
    desk.succeeds("run pair.xml -d 2 -o a.csv");
    let [live, replayed] = ["pair.xml", "a.csv"].map(|name| at_second(desk.path(name), 1.0));
    assert_eq!(replayed.info().simulation_kind, SimulationKind::Flock);
    assert_eq!(replayed.frame().agents.len(), 2);
    for (live, replayed) in live.frame().agents.iter().zip(&replayed.frame().agents) {
        let attitudes = [live, replayed].map(|agent| glam::Vec3::from(agent.flight.unwrap().attitude()));
        assert_eq!(figure_and_size(live), figure_and_size(replayed));
        assert!(live.position.distance(replayed.position) < 1e-3);
        assert!(attitudes[0].abs_diff_eq(attitudes[1], 1e-3) && attitudes[0].z.abs() > 0.05, "{attitudes:?}");
    }
}

#[test]
fn stored_files_of_flocks_and_traffic_replay_as_birds_and_cars() {
    let bird = (Figure::Bird, [0.5, 0.5]);
    let car = (Figure::Car, [4.5, 1.8]);
    for (name, wanted) in [("flock", bird), ("flock-2", bird), ("road", car), ("paths", car)] {
        let replay = at_second(format!("{}/tests/fixtures/outputs/{name}.csv", env!("CARGO_MANIFEST_DIR")).into(), 0.0);
        let first = replay.frame().agents[0];
        assert_eq!(figure_and_size(&first), wanted, "{name}");
        if wanted == car {
            assert!((first.position.y + 1.85).abs() < 1e-3 && first.facing.x > 0.999, "{name}: {first:?}");
        }
    }
}
