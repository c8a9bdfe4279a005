//! Lifts, wheelchairs, assistants, parties, smoke, trains and doors that shut, all at once in generated buildings.

use super::building::Dice;
use crate::Desk;
use glam::DVec3;
use std::collections::BTreeMap;
use throng::{Options, Simulation};

const STOREY_HEIGHT: f64 = 3.5;

struct Mixture {
    xml: String,
    people: usize,
    lift_capacity: usize,
    train_room: f64,
    lift_fails: bool,
    is_toxic: bool,
}

fn generate(seed: u8) -> Mixture {
    let mut dice = Dice::new(seed);
    let [width, depth] = [dice.between(16.0, 24.0), dice.between(9.0, 13.0)];
    let storeys = 2 + usize::from(seed % 3);
    let floor = format!("min_x='4' min_y='1' max_x='{}' max_y='{}'", width - 1.0, depth - 1.0);
    let lift_capacity = dice.between(4.0, 10.0) as usize;
    let failure = seed.is_multiple_of(2).then(|| format!("fail_at='{}'", dice.between(5.0, 70.0)));
    let evacuation = if dice.one_in(2) { "evacuate_at='20'" } else { "" };
    let is_toxic = dice.one_in(3);
    let train_room = dice.between(4.0, 12.0).round();
    let xml = format!(
        "<Project duration='500'><Experiment>
        <Storeys count='{storeys}' height='{STOREY_HEIGHT}' min_x='0' min_y='0' max_x='{width}' max_y='{depth}'>
          <Refuge name='refuge' min_x='0.2' min_y='{}' max_x='3.8' max_y='{}'/>
          <People count='12' party_size='{}' population='public: 7, wheelchair: 1' {floor} premove_dist='u' premove_min='0' premove_max='15'/>
          <People count='6' lifts='prefer' herding='0.5' known_exits='east' {floor}/>
        </Storeys>
        <People count='1' assists='wheelchair' evacuation_chair='{}' {floor}/>
        <StairCore name='stair' x='0' y='3' angle='180' width='1.2' exit_width='1'/>
        <Lift name='A' from_x='8' from_y='{depth}' to_x='9.1' to_y='{depth}' width='1.7' depth='2' capacity='{lift_capacity}' {} {evacuation}/>
        <Exit name='east' from_x='{width}' from_y='2' to_x='{width}' to_y='3.2' close_at='{}'/>
        <Exit name='north' from_x='12' from_y='{depth}' to_x='13.2' to_y='{depth}'/>
        <Train name='T' from_x='{width}' from_y='0' to_x='4' to_y='0' doors='2' at='25, 110' capacity='{train_room}'/>
        <People from='T' count='6'/><People count='12' party_size='2' layer='F1' {floor} to='T'/>
        <Smoke layer='F1' min_x='{}' min_y='0' max_x='{width}' max_y='{depth}' extinction='{}' co_ppm='{}' rise='30'/>
        </Experiment></Project>",
        depth - 3.2,
        depth - 0.2,
        2 + seed % 3,
        u8::from(dice.one_in(2)),
        failure.clone().unwrap_or_default(),
        dice.between(5.0, 90.0),
        dice.between(5.0, 14.0),
        dice.between(0.3, 4.0),
        if is_toxic { 40_000 } else { 100 },
    );
    Mixture {
        xml,
        people: 18 * storeys + 1 + 12 + 12,
        lift_capacity,
        train_room,
        lift_fails: failure.is_some(),
        is_toxic,
    }
}

#[test]
fn everyone_gets_out_or_is_named_with_a_true_cause_and_no_capacity_is_exceeded() {
    let desk = Desk::new();
    for seed in 0..std::env::var("THRONG_BUILDINGS").map_or(8, |count| count.parse().unwrap()) {
        let mixture = generate(seed);
        println!("{seed}: {}", mixture.xml);
        desk.write("mixture.xml", &mixture.xml);
        let mut simulation =
            Simulation::open_with(desk.path("mixture.xml"), &Options::new().seed(seed.into())).unwrap();
        let mut last: BTreeMap<_, DVec3> = BTreeMap::new();
        let mut fork = None;
        let mut hash_at_80 = None;
        while !simulation.has_ended() {
            simulation.step();
            let now: BTreeMap<_, _> =
                simulation.ids().iter().copied().zip(simulation.positions().iter().copied()).collect();
            assert_eq!(now.len(), simulation.ids().len(), "somebody is there twice");
            assert!(
                now.iter().all(|(id, place)| last.get(id).is_none_or(|before| before.distance(*place) < 0.45)),
                "somebody has jumped"
            );
            let is_between_floors = |place: &&DVec3| place.x > 0.0 && (place.z / STOREY_HEIGHT).fract().abs() > 1e-3;
            assert!(now.values().filter(is_between_floors).count() <= mixture.lift_capacity);
            last = now;
            fork = fork.or_else(|| (simulation.steps() == 300).then(|| simulation.fork()));
            hash_at_80 = hash_at_80.or((simulation.steps() == 800).then(|| simulation.state_hash()));
        }
        let mut fork = fork.unwrap();
        (300..800).for_each(|_| _ = fork.step());
        assert_eq!(Some(fork.state_hash()), hash_at_80);

        let summary = simulation.summary();
        let crowd = summary.crowd.as_ref().unwrap();
        let figure = |table, name, key| crowd.facilities.get(table, name, key).unwrap();
        assert_eq!([summary.agents, summary.finished + last.len()], [mixture.people; 2]);
        assert!(["T 1", "T 2"].iter().all(|call| figure("trains", call, "boarded") <= mixture.train_room));
        for group in &crowd.remaining_reasons {
            let is_true = match group.reason.as_str() {
                "smoke has incapacitated it" => mixture.is_toxic,
                "it is trapped in a lift that has failed" => {
                    mixture.lift_fails && group.count as f64 <= figure("lifts", "A", "trapped")
                }
                "it cannot reach its goal" => mixture.lift_fails && group.state == "Going to a refuge with room",
                "the last train has left without it" => group.state == "Going to T",
                _ => mixture.lift_fails && group.state.starts_with("At refuge") && !group.stuck,
            };
            assert!(is_true, "{summary}");
        }
    }
}
