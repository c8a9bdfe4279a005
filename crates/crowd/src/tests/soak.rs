//! These tests are long runs, which need an optimised build: `cargo test --release -p throng-crowd --lib soak --
//! --ignored`.

use super::*;
use crate::conditions::Conditions;
use crate::load::Elements;
use crate::nav::{Wall, WallKind};
use crate::step::Crowd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use throng_core::geom::Segment;
use throng_core::input::{Document, Files, Report, Setting, substitute};
use throng_core::sim::AgentCounts;

/// A run stops after so many steps of single agents, or as many as `THRONG_SOAK` says.
const AGENT_STEPS: usize = 20_000;

/// `None` if it is no crowd.
fn open(path: &Path, model: &str, duration: Option<f64>, change: impl Fn(&mut Document)) -> Option<Crowd> {
    let mut report = Report::default();
    let mut documents = [Document::parse(Source::open(&Files::Disk, path, None, &mut report)?, &mut report)?];
    change(&mut documents[0]);
    substitute(&mut documents, &mut report);
    let root = documents[0].root();
    let duration = duration.or(root.number("duration")).unwrap_or(400.0);
    let conditions = Conditions {
        model,
        model_named_at: None,
        read_walks: throng_formats::read_walks,
        read_slices: throng_formats::read_slices,
        allows_empty: false,
        slopes: None,
        has_menge_form: false,
        flows: Flows::Design,
        integrator: None,
        duration,
        time_step: None,
        sub_steps: 0,
        seed: 1,
    };
    let elements = Arc::new(Elements::default());
    let scene = root.first("Experiment")?;
    // A scene without a state machine needs the engine to expand it, which this crate cannot call.
    let crowd = crate::load(&elements, Some(scene), Some(root.first("BFSM")?), conditions, &mut report);
    Some(crowd.unwrap_or_else(|| panic!("{} under {model}: {:?}", path.display(), report.into_diagnostics())))
}

/// Takes a step, and checks that all are finite and that none has passed through a wall.
fn step_soundly(crowd: &mut Crowd, name: &str) {
    let before: Vec<_> = crowd.world.everyone().map(|agent| (agent.id(), agent.spot())).collect();
    crowd.step();
    for (agent, from) in before.into_iter().filter_map(|(id, from)| Some((crowd.world.find(id)?, from))) {
        let motion = agent.motion();
        let way = Segment::new(from.point, agent.position());
        let said = || format!("{name}: agent {} at {} s, {way:?}", agent.id(), crowd.time());
        assert!(
            motion.position.is_finite() && motion.velocity.is_finite() && motion.facing.is_normalized(),
            "{}",
            said()
        );
        // A step that is taken in parts is no straight line, and may lead round the end of a wall.
        let rounds = |wall: &Wall| {
            crowd.plan().parts > 1
                && [wall.segment.start, wall.segment.end].iter().any(|&end| way.distance(end) < way.length())
        };
        let crosses = |wall: &Wall| wall.kind == WallKind::Fixed && wall.cuts(way) && !rounds(wall);
        let has_jumped = crowd.world.plan.machine.teleports && way.length() > 1.0;
        assert!(has_jumped || from.layer != agent.layer() || !agent.meets_wall(way, 0.0, crosses), "{}", said());
    }
}

#[test]
#[ignore = "takes minutes without optimisation"]
fn every_bundled_crowd_is_sound_under_every_model() {
    let budget = std::env::var("THRONG_SOAK").map_or(AGENT_STEPS, |text| text.parse().unwrap());
    let folders =
        ["scenes", "scenes/rimea"].map(|folder| Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).join(folder));
    let paths = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|it| it == "xml")).collect();
    paths.sort();
    let mut runs = [0; 2];
    for (path, model) in paths.iter().flat_map(|path| guarantees::models().into_iter().map(move |model| (path, model)))
    {
        let Some(mut crowd) = open(path, model, None, |_| {}) else { continue };
        let name = format!("{} under {model}", path.file_stem().unwrap().display());
        let mut spent = 0;
        while crowd.ending().is_none() && spent < budget {
            step_soundly(&mut crowd, &name);
            spent += crowd.world.agents.len();
        }
        let AgentCounts { finished, agents, .. } = crowd.agent_counts();
        println!("{name}: {:?} at {:.0} s, {finished} of {agents} finished", crowd.ending(), crowd.time());
        runs[usize::from(crowd.ending().is_some())] += 1;
    }
    println!("{} runs ended, and {} were cut short", runs[1], runs[0]);
    assert!(runs[0] + runs[1] >= 30 * 21);
}

#[test]
#[ignore = "takes minutes without optimisation"]
fn a_day_of_arrivals_is_sound_and_takes_no_more_room_than_an_hour() {
    let hall = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).join("tests/fixtures/hall.xml");
    let all_day = |document: &mut Document| {
        for setting in ["Generator.count=86000", "Generator.rate=1"] {
            assert!(setting.parse::<Setting>().unwrap().apply(0, document));
        }
    };
    let mut crowd = open(&hall, "walker", Some(86_400.0), all_day).unwrap();
    let mut largest = [0; 2];
    while crowd.ending().is_none() {
        step_soundly(&mut crowd, "the hall");
        let own = &mut largest[usize::from(crowd.time() > 3600.0)];
        *own = crowd.footprint().max(*own);
    }
    assert_eq!((crowd.agent_counts().finished, crowd.take_warnings().len()), (86_000, 0));
    assert!(largest[1] < 2 * largest[0], "{largest:?}");
}
