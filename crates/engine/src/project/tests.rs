use super::*;
use glam::dvec3;
use proptest::prelude::*;
use throng_core::frame::AgentId;
use throng_core::input::Severity;
use throng_core::sim::{Ending, Focus, SimulationKind};
use throng_core::testing::{MENGE_FOLDER, in_memory, seeded};

type Edit<'a> = &'a dyn Fn(&str) -> Vec<u8>;
type Folder = Vec<(&'static str, Vec<u8>)>;

fn folder() -> Folder {
    MENGE_FOLDER.map(|(name, bytes)| (name, bytes.into())).into()
}

fn old_folder() -> Folder {
    vec![
        ("project.xml", include_bytes!("../../../../tests/fixtures/2013/project.xml").into()),
        ("scene.xml", include_bytes!("../../../../tests/fixtures/2013/scene.xml").into()),
        ("behavior.xml", include_bytes!("../../../../tests/fixtures/2013/behavior.xml").into()),
    ]
}

fn edited(mut folder: Folder, edit: impl Fn(&str) -> Vec<u8>) -> Folder {
    folder
        .iter_mut()
        .filter(|(name, _)| !name.ends_with("png"))
        .for_each(|(_, bytes)| *bytes = edit(str::from_utf8(bytes).unwrap()));
    folder
}

fn open(folder: &Folder, request: Request) -> Opened {
    Registry::new().open_from(&Request { file: Some("project.xml".into()), ..request }, &in_memory(folder))
}

fn messages(opened: &Opened) -> String {
    opened.diagnostics.iter().map(|problem| format!("{problem}\n")).collect()
}

fn finished(opened: Opened) -> Box<dyn Simulation> {
    assert_eq!(messages(&opened), "");
    let mut simulation = opened.project.unwrap().simulation;
    while simulation.ending().is_none() {
        simulation.step();
    }
    simulation
}

#[test]
fn files_as_people_save_them_give_the_same_run() {
    let hash = |edit: Edit| finished(open(&edited(folder(), edit), Request::default())).state_hash();
    let decimal_commas = |text: &str| {
        let digit_follows = |at: usize| text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        text.char_indices()
            .map(|(at, c)| if c == '.' && digit_follows(at) { ',' } else { c })
            .collect::<String>()
            .into_bytes()
    };
    let variants: [Edit; 7] = [
        &|text| format!("\u{feff}{text}").into(),
        &|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        &|text| text.replace('\n', "\r\n").into(),
        &decimal_commas,
        &|text| text.replace("=\"", " = \" ").into(),
        &|text| text.replace("closed=\"1", "closed=\"True").replace("final=\"0", "final=\"false").into(),
        &|text| text.replace("AABB", "aabb").replace("road_map", "Road_Map").replace("orca", "ORCA").into(),
    ];
    assert_eq!(variants.map(hash), [hash(&|text| text.into()); 7]);
}

#[test]
fn one_load_reports_the_problems_of_every_file_with_their_places() {
    let slips = |text: &str| {
        text.replace("r=\"0.25", "radius=\"0.25")
            .replace("to=\"Mesh", "to=\"Mseh")
            .replace("count_x=\"3", "count_x=\"x")
            .replace("1 2\n", "1 7\n")
            .into()
    };
    let opened = open(&edited(folder(), slips), Request::default());
    let text = messages(&opened);
    assert!(opened.project.is_none());
    for expected in [
        "warning: scene.xml:7:13",
        "error: scene.xml:12:",
        "behavior.xml:13:32",
        "did you mean \"Mesh\"?",
        "error: roads.txt:7:3",
        "field.txt:5:",
    ] {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
}

#[test]
fn input_past_a_limit_is_refused_before_it_is_allocated() {
    for (old, new) in [
        ("count_y=\"2", "count_y=\"2000000000"),
        ("3\n1 9.5", "4000000000\n1 9.5"),
        ("1 2\n6.5", "900000 900000\n6.5"),
        ("<BFSM>", &"<BFSM>".repeat(99)),
    ] {
        let opened = open(&edited(folder(), |text| text.replace(old, new).into()), Request::default());
        assert!(opened.project.is_none() && messages(&opened).contains("limit"), "{}", messages(&opened));
    }
}

#[test]
fn requests_outrank_the_files_and_a_setting_must_change_something() {
    let with = |settings: &[&str]| {
        let settings = settings.iter().map(|text| text.parse().unwrap()).collect();
        open(&folder(), Request { settings, time_step: Some(0.05), sub_steps: Some(1), ..Request::default() })
    };
    let simulation = finished(with(&["Generator.count_x=1", "Project.duration=1"]));
    assert_eq!((simulation.agent_counts().agents, simulation.steps()), (2, 20));
    assert!(messages(&with(&["Generatr.count_x=1"])).contains("matches no element"));
    assert!(messages(&with(&["Generator.count=1"])).contains("has no attribute count"));
}

#[test]
fn an_old_view_is_turned_upright() {
    let opened = open(&folder(), Request { with_view: true, ..Request::default() });
    assert!(messages(&opened).contains("y up"));
    let view_config = opened.project.unwrap().view_config;
    assert!(
        view_config.cameras[0].camera.eye().abs_diff_eq(dvec3(1.0, -5.0, 10.0), 1e-9)
            && view_config.cameras[0].camera.is_plan_view()
    );
    assert_eq!((view_config.lights[0].position, view_config.size), (dvec3(0.0, -2.0, 1.0), Some([640, 480])));
    assert!(view_config.watermark.is_some_and(|mark| mark.opacity == 1.0 && mark.placement == glam::DVec2::X));
}

#[test]
fn the_2013_dialect_gives_each_class_its_own_machine() {
    let first = open(&old_folder(), Request::default()).project.unwrap().simulation.frame();
    assert_eq!([first.agents[0].velocity.x, first.agents[1].velocity.x], [2.0, 0.0]);
    let simulation = finished(open(&old_folder(), Request::default()));
    let info = simulation.info();
    let frame = simulation.frame();
    let states: Vec<&str> = frame.agents.iter().map(|agent| info.states[agent.state as usize].name.as_str()).collect();
    assert_eq!((states, info.time_step), (vec!["Rest (class 1)", "Rest (class 2)"], 0.05));
    let classless = open(
        &edited(old_folder(), |text| text.replace("<Common class=\"2", "<Common class=\"5").into()),
        Request::default(),
    );
    assert!(messages(&classless).contains("scene.xml:3:28: class 5 has no behaviour"), "{}", messages(&classless));
}

#[test]
fn every_bundled_scene_finishes_without_a_warning() {
    for scene in BUNDLED.iter().filter(|scene| scene.name != "city") {
        let simulation = finished(Registry::new().open(&Request {
            file: Some(scene.name.into()),
            with_view: true,
            ..Request::default()
        }));
        assert!(
            (simulation.ending() == Some(Ending::AllFinal)
                || simulation.info().simulation_kind == SimulationKind::Flock)
                && simulation.time() > scene.highlight,
            "{}: {:?}",
            scene.name,
            simulation.stuck()
        );
    }
}

#[test]
fn the_city_is_as_large_as_it_says_and_everyone_in_it_sets_off() {
    let opened = Registry::new().open(&Request { file: Some("city".into()), ..Request::default() });
    assert!(opened.diagnostics.is_empty());
    let mut city = opened.project.unwrap().simulation;
    assert!(city.info().walls.len() >= 900 && city.info().bounds.size().min_element() >= 400.0);
    city.step();
    assert_eq!((city.agent_counts().agents, city.stuck().len()), (20_000, 0));
    // A few start inside the goal that they draw, and stand until they have drawn another.
    let mut has_set_off = vec![false; 20_000];
    for _ in 0..4 {
        city.frame().agents.iter().for_each(|agent| has_set_off[agent.id.0 as usize] |= agent.preferred.length() > 0.5);
        city.step();
    }
    assert_eq!(has_set_off.iter().filter(|&&it| it).count(), 20_000);
}

#[test]
fn minding_the_crowd_takes_a_fifth_by_the_long_way_and_saves_a_sixth_of_the_time() {
    let [(blind, none), (aware, some)] = [0, 1].map(|weight| {
        let settings = vec![format!("State[Choosing].VelComponent.delay_weight={weight}").parse().unwrap()];
        let request = Request { file: Some("two-routes".into()), settings, ..Request::default() };
        let mut run = Registry::new().open(&request).project.unwrap().simulation;
        let mut steps_walked = 0;
        let mut went_long = std::collections::BTreeSet::new();
        while run.ending().is_none() {
            run.step();
            steps_walked += run.agent_counts().agents - run.agent_counts().finished;
            went_long.extend(run.frame().agents.iter().filter(|agent| agent.position.y > 15.0).map(|agent| agent.id));
        }
        (steps_walked as f64, went_long.len())
    });
    assert!(none == 0 && some >= 200 && aware < 0.84 * blind, "{none} and {some} took {blind} and {aware} steps");
}

#[test]
fn the_reference_page_is_current() {
    let page = include_str!("../../../../docs/reference.md").replace('\r', "");
    assert!(page == reference::markdown(&Registry::new()), "run `throng describe --markdown > docs/reference.md`");
}

const SPLINTERS: &[&str] = &[
    "",
    "0",
    "-1",
    "1e30",
    "1e-30",
    "99999999",
    "4294967295",
    "nan",
    "0.0001",
    "<",
    "\"",
    "é",
    "&#0;",
    "1,000",
    "State",
];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn damaged_files_load_or_are_refused_but_never_panic(
        old in prop::bool::weighted(0.2),
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), prop::sample::select(SPLINTERS), 0..20), 1..3),
    ) {
        let mut folder = if old { old_folder() } else { folder() };
        for (file, place, splinter, kind) in edits {
            let bytes = &mut file.get_mut(&mut folder).1;
            let in_word = |at: usize| bytes.get(at).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'.');
            let is_start = |&at: &usize| in_word(at) && !in_word(at.wrapping_sub(1)) && (kind < 5 || bytes[at].is_ascii_digit());
            let starts: Vec<usize> = (0..bytes.len()).filter(is_start).chain([0]).collect();
            let start = *place.get(&starts);
            let end = if kind == 0 { bytes.len() } else { (start..).find(|&at| !in_word(at)).unwrap() };
            bytes.splice(start..end, splinter.bytes());
        }
        let Opened { project, diagnostics } = open(&folder, Request { with_view: true, ..Request::default() });
        prop_assert_eq!(project.is_none(), diagnostics.iter().any(|problem| problem.severity == Severity::Error));
        prop_assert!(diagnostics.iter().all(|problem| !problem.render(false).is_empty()));
        if let Some(Project { mut simulation, .. }) = project {
            (0..7).for_each(|_| simulation.step());
            prop_assert!(simulation.frame().agents.iter().all(|agent| agent.position.is_finite() && agent.facing.is_finite()));
            let focus = Focus { id: AgentId(0), neighbour: 0 };
 prop_assert!(simulation.inspect(focus).is_some());
        }
    }
}

#[test]
fn an_unrelated_edit_does_not_change_the_draws() {
    let hash = |old: &str, new: &str| {
        finished(open(&edited(folder(), |text| text.replace(old, new).into()), Request::default())).state_hash()
    };
    let unused = r#"<BFSM><State name="Spare"><GoalSelector type="offset" dist="u" min_x="0" max_x="1" min_y="0" max_y="1"/></State>"#;
    assert_eq!(hash("r=\"0.25\"", "priority=\"0\" r=\"0.25\""), hash("", ""));
    assert_eq!(hash("</BFSM>", &(unused.replace("<BFSM>", "") + "</BFSM>")), hash("", ""));
}

#[test]
fn slips_that_would_spoil_a_run_are_named_once() {
    for (old, new, words) in [
        ("class=\"1\">", "class=\"0\">", "no agent avoids"),
        ("1 2\n6.5", "1 1\n6.5", "the rest is ignored"),
        ("</Experiment>", "</Experiment><View/>", "ends here"),
        ("max_x=\"6", "max_x=\"12/2", "one number"),
        ("<GoalSet id=\"0", "<GoalSet id=\"a", "must be a number"),
    ] {
        let opened = open(&edited(folder(), |text| text.replace(old, new).into()), Request::default());
        assert!(opened.diagnostics.len() == 1 && messages(&opened).contains(words), "{}", messages(&opened));
    }
}

#[test]
fn every_kind_of_element_can_come_from_outside() {
    use glam::DVec2;
    use throng_crowd::plugin::{self, Actor, Agent, Crowd, Declaration, Steering, Surroundings};

    struct Obedient;
    impl plugin::Model for Obedient {
        fn advance(&self, around: &Surroundings) -> DVec2 {
            assert_eq!(around.neighbours().count(), usize::from(around.agent().id().number() == 1));
            assert_eq!(around.walls().count(), 1);
            around.preferred_velocity() * around.agent().property("zeal").unwrap()
        }

        fn is_limited(&self) -> bool {
            false
        }
    }
    struct Straight;
    impl plugin::VelComponent for Straight {
        fn preferred_velocity(&self, steering: &mut Steering) -> DVec2 {
            *steering.memory::<u32>() += 1;
            (steering.agent().target().unwrap() - steering.agent().position()).normalize_or_zero()
                * steering.agent().preferred_speed()
        }
    }
    let mine = || Declaration::new("mine", "").number("size", 1.0, "m", "");
    let mut registry = Registry::new();
    for element in [
        plugin::model(mine().per_agent("zeal", 1.0, "", ""), |_| Ok(Obedient)),
        plugin::component(mine(), |_| Ok(Straight)),
        plugin::integrator(mine(), |_| Ok(vec![[0.5, 1.0], [0.5, 0.0]])),
        plugin::spatial_query(mine(), |_| Ok(|own: &Agent, other: &Agent| other.id() < own.id())),
        plugin::elevation(mine(), |_| Ok(|point: DVec2| point.x)),
        plugin::generator(mine(), |attrs| Ok(vec![DVec2::ZERO, DVec2::Y * attrs.number("size")])),
        plugin::obstacle_set(mine(), |_| Ok(vec![vec![DVec2::new(-9.0, -0.5), DVec2::new(20.0, -0.5)]])),
        plugin::profile_selector(mine(), |_| Ok(vec![("p".to_owned(), 1.0)])),
        plugin::state_selector(mine(), |_| Ok("Go".to_owned())),
        plugin::event_target(mine(), |_| Ok(|agent: &Agent| agent.position().x < 9.0)),
        plugin::goal(mine(), |_| Ok(|time: f64| (DVec2::X * (1e6 + time), 0.0))),
        plugin::goal_selector(mine(), |_| Ok(|agent: &Agent| agent.position())),
        plugin::modifier(mine(), |_| Ok(|_: &mut Steering, velocity: DVec2| velocity * 0.5)),
        plugin::action(mine(), |_| Ok(|actor: &mut Actor| assert!(actor.set_property("pref_speed", 1.0)))),
        plugin::condition(mine(), |_| Ok(|agent: &Agent| agent.position().x > 9.0)),
        plugin::transition_target(mine(), |_| Ok(|_: &Agent| "Done".to_owned())),
        plugin::trigger(mine(), |_| {
            Ok(|crowd: &Crowd| crowd.agents().all(|agent| (0.95..2.0).contains(&agent.position().x)))
        }),
        plugin::effect(mine(), |_| Ok(|actor: &mut Actor| actor.teleport(actor.agent().position() + DVec2::X * 10.0))),
    ] {
        registry.add(element);
    }
    let project = r#"<Project slopes="0" model="mine"><Experiment><Integrator type="mine"/><SpatialQuery type="mine"/><Elevation type="mine"/>
        <AgentProfile name="p"><mine zeal="2"/></AgentProfile><AgentGroup><ProfileSelector type="mine"/>
        <StateSelector type="mine"/><Generator type="mine" size="3"/></AgentGroup><ObstacleSet type="mine"/></Experiment>
        <BFSM><GoalSet id="0"><Goal type="mine" id="0"/></GoalSet><State name="Go"><GoalSelector type="explicit" goal_set="0" goal="0"/>
        <Action type="mine"/><VelComponent type="mine"/><VelModifier type="mine"/></State>
        <State name="Done" final="1"><GoalSelector type="mine"/></State>
        <Transition from="Go"><Condition type="mine"/><Target type="mine"/></Transition>
        <EventSystem><Target type="mine" name="t"/><Effect type="mine" name="e"/>
        <Event><Trigger type="mine"/><Response effect="e" target="t"/></Event></EventSystem></BFSM></Project>"#;
    let simulation =
        finished(registry.open_from(
            &Request { file: Some("p.xml".into()), ..Request::default() },
            &in_memory(&[("p.xml", project)]),
        ));
    assert!(
        simulation.steps() == 11 && simulation.frame().agents[1].position.abs_diff_eq(dvec3(11.0, 3.0, 11.0), 1e-4)
    );
}
