//! Flocks on the command line.

use super::*;
use gltf::animation::util::ReadOutputs;

const PAIR: &str = "<Flock><Species name='a' length='0.7'/><Boid x='1' y='2' z='3' vx='10'/><Boid y='40' vx='10'/><Urge y='90' z='20'/></Flock>";

#[test]
fn an_independent_reader_finds_the_csv_s_paths_in_the_gltf() {
    let desk = Desk::new();
    desk.write("pair.xml", PAIR);
    assert_eq!(desk.json("run pair.xml -d 2 -o a.csv -o a.glb -o a.gltf")["agents"], 2);
    let table = desk.text("a.csv");
    assert!(table.starts_with(
        "frame,time,id,x,y,z,vx,vy,vz,facing,state,class,qw,qx,qy,qz,heading,pitch,roll,figure,length,width\n"
    ));
    let last: Vec<f32> =
        table.lines().nth_back(1).unwrap().split(',').take(19).map(|cell| cell.parse().unwrap()).collect();
    let is_near = |values: &[f32], columns: &[usize]| {
        values.iter().zip(columns).all(|(value, &column)| (value - last[column]).abs() < 1e-3)
    };
    // It climbs, and banks to its left.
    assert!(last[17] > 0.05 && last[18] < -0.1);

    let file = gltf::Gltf::from_slice(&desk.read("a.glb")).unwrap();
    let channels: Vec<_> = file.animations().next().unwrap().channels().collect();
    assert_eq!((channels.len(), file.meshes().count()), (4, 1));
    for channel in channels.iter().filter(|it| it.target().node().name() == Some("boid 0")) {
        let reader = channel.reader(|_| file.blob.as_deref());
        assert_eq!(reader.read_inputs().unwrap().enumerate().last(), Some((120, 2.0)));
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(places) => assert!(is_near(&places.last().unwrap(), &[3, 4, 5])),
            ReadOutputs::Rotations(turns) => assert!(is_near(&turns.into_f32().last().unwrap(), &[13, 14, 15, 12])),
            _ => panic!("nobody was eaten"),
        }
    }
    let up = file.default_scene().unwrap().nodes().next().unwrap().transform().matrix()[2];
    assert!((up[1] - 1.0).abs() < 1e-6);
    assert_eq!(gltf::Gltf::from_slice(&desk.read("a.gltf")).unwrap().accessors().count(), file.accessors().count());
}

#[test]
fn a_flock_is_checked_and_swept_and_what_does_not_suit_it_is_refused() {
    let desk = Desk::new();
    desk.write("pair.xml", PAIR);
    assert!(desk.succeeds("check pair.xml").contains("2 agents"));
    let table = desk.succeeds("sweep pair.xml -d 1 --seeds 2 --vary Urge.y=90,-90 -o s");
    assert!(table.contains("Contacts with obstacles") && !table.contains("Clear"), "{table}");
    desk.fails("run pair.xml --model orca", 1, "no pedestrian model");
    desk.fails("run pair.xml -o a.wkt", 1, "no walkable area");
}
