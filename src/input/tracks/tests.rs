use super::*;
use crate::testing::in_memory;
use glam::dvec3;

fn read(bytes: impl Into<Vec<u8>>) -> Result<Tracks, String> {
    let mut report = Report::default();
    let tracks = Tracks::open(&in_memory(&[("t", bytes.into())]), Path::new("t"), None, &mut report);
    tracks.ok_or_else(|| report.into_diagnostics()[0].to_string())
}

fn expected() -> Vec<Track> {
    vec![vec![(0, dvec3(1.5, -2.0, 0.0)), (1, dvec3(1.75, -2.0, 0.0))], vec![(1, dvec3(0.0, 3.25, 0.0))]]
}

#[test]
fn tables_read_alike_however_they_were_saved() {
    for text in [
        "frame,time,id,x,y\n0,0,2,1.5,-2\n1,0.25,2,1.75,-2\n1,0.25,10,0,3.25\n",
        "\u{feff}Run 3;;;\r\n;;;\r\nY (m);ID;X (m);Time\r\n3,25;10;0;0,25\r\n-2;2;1,75;0,25\r\n-2;2;1,5;0\r\n;;;\r\n",
        "\"id\",\"t\",\"x\",\"y\"\n2,0,\"1,5\",-2\n2,\"0,25\",\"1,75\",-2\n10,\"0,25\",0,\"3,25\"",
        "id,time [ms],x,y\n2,0,1.5,-2\n2,250,1.75,-2\n10,250,0,3.25\n",
        "id;t;x;y\n;ms;m;m\n2;0;1.5;-2\n2;250;1.75;-2\n10;250;0;3.25\n",
        "#Framerate:4fps\n\n#ID\tFR\tX\tY\n2 0 1.5 -2 1.8\n2\t1\t1.75\t-2\t1.8\n  10  1  0  3.25  1.7\n",
    ] {
        let tracks = read(text).unwrap();
        assert_eq!((tracks.tracks, tracks.frames_per_second), (expected(), Some(4.0)), "{text}");
    }
}

#[test]
fn times_that_jitter_keep_their_rate() {
    let row =
        |index: u32| format!("{},{},0,0\n", index % 3, f64::from(index / 3) * 0.1 + f64::from(index * 7 % 5) * 0.001);
    let tracks = read(format!("id,time,x,y\n{}", (0..300).map(row).collect::<String>())).unwrap();
    assert!(
        (tracks.frames_per_second.unwrap() - 10.0).abs() < 0.01 && tracks.tracks.iter().all(|track| track[99].0 == 99)
    );
}

#[test]
fn the_unit_is_what_the_file_says_and_never_a_guess() {
    let unit = |header: &str| read(format!("{header}\n1 0 1 1")).unwrap().metres_per_unit;
    assert_eq!(unit("# id frame x/cm y/cm"), Some(0.01));
    assert_eq!(unit("# id frame x/mm y/mm"), Some(0.001));
    assert_eq!(unit("#X,Y,Z: coordinates (in metres)"), Some(1.0));
    assert_eq!(unit("# made in menge"), None);
}

#[test]
fn what_cannot_be_read_is_named_with_its_line() {
    for (text, message) in [
        ("1,0,2.5,3", "t:1:1: this is not a row"),
        ("id,frame,x,y\n1,0,2,5,3,5", "t:2:1: this row has more cells"),
        ("1 0 1 1\n1 1 nan 1", "t:2:5: x must be a number"),
        ("1 0 1 1\n1 0 2 1", "t:2:1: person 1 is in two places"),
        ("id;frame;x;y\n1;0;1,250;2", "x is ambiguous"),
        ("t,id,x,y\n0,1,0,0\n#DIV/0!,1,0,0", "t:3:1: time must be a number"),
        ("id,frame,x,y", "it holds no positions"),
        ("2.1\0\x7f\x7f\x7f\x7f", "it ends before its first frame does"),
    ] {
        assert!(read(text).unwrap_err().contains(message), "{:?}", read(text));
    }
}

#[test]
fn an_scb_file_drops_the_absent_and_an_unfinished_frame() {
    let frames = [[1.5, -2., 0., 0.], [0., 3.25, 0., -1.], [1.75, -2., 0., 0.], [0., 3.25, 0., 0.], [9., 9., 0., 0.]];
    let header = [*b"2.1\0", 2u32.to_le_bytes(), 0.1f32.to_le_bytes(), [0; 4], [0; 4]];
    let words = header.into_iter().chain(frames.into_iter().flatten().map(f32::to_le_bytes));
    let tracks = read(words.flatten().collect::<Vec<u8>>()).unwrap();
    assert_eq!((tracks.tracks, tracks.frames_per_second), (expected(), Some(10.0)));
}

/// Every sample of a file that is read in pieces of this size, and its frame rate.
fn reeled(bytes: &[u8], piece: usize) -> Result<(Vec<Sample>, Option<f64>), String> {
    let (folder, mut report) = (tempfile::tempdir().unwrap(), Report::default());
    std::fs::write(folder.path().join("t"), bytes).unwrap();
    let reel = Reel::open_in_pieces(&folder.path().join("t"), piece, &mut report);
    let reel = reel.ok_or_else(|| report.into_diagnostics()[0].to_string())?;
    let [first, last] = reel.extent.frames.unwrap();
    let frames = (first..=last.min(first + 2000)).map(|frame| reel.read(frame).map_err(|why| why.to_string()));
    Ok((frames.collect::<Result<Vec<_>, _>>()?.concat(), reel.facts.frames_per_second))
}

#[test]
fn a_file_reads_alike_whole_and_in_pieces_in_any_order() {
    let by_person = || (0..7).flat_map(|id| (30..700).map(move |frame| (id, frame)));
    let mut by_frame: Vec<_> = by_person().collect();
    by_frame.sort_by_key(|&(_, frame)| frame);
    let row = |(id, frame): (i32, i32), columns: &str| {
        let row = columns.replace('i', &id.to_string()).replace('f', &frame.to_string());
        row.replace('t', &format!("{:.3}", f64::from(frame) / 30.0)).replace('p', &format!("{id}.5;{frame}"))
    };
    for (head, columns) in [("Run 1\r\nid;frame;time;x;y\r\n", "i;f;t;p\r\n"), ("time;x;y;id\r", "t;p;i\r")] {
        for rows in [by_person().collect(), by_frame.clone()] {
            let text = head.to_owned() + &rows.into_iter().map(|it| row(it, columns)).collect::<String>();
            let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            let (whole, _) = reeled(text.as_bytes(), 1 << 24).unwrap();
            assert!(
                whole.len() == 7 * 670
                    && whole.iter().all(|it| it.position == [f64::from(it.person) + 0.5, it.frame as f64, 0.0])
            );
            for (pieces, rate) in [reeled(text.as_bytes(), 3000).unwrap(), reeled(&wide, 6000).unwrap()] {
                assert!(pieces == whole && (rate.unwrap() - 30.0).abs() < 0.01, "{columns:?} {rate:?}");
            }
        }
    }
    let rows: String = by_person().map(|it| row(it, "i;f;p\n")).collect();
    let failure = reeled(format!("id;frame;x;y\n{rows}1;2;oops;3\n").as_bytes(), 3000).unwrap_err();
    assert!(failure.contains(":4692:5: x must be a number"), "{failure}");
    let failure = reeled(format!("id;frame;x;y\n{rows}0;30;9;9\n").as_bytes(), 3000).unwrap_err();
    assert!(failure.contains("person 0 is in two places in frame 30"), "{failure}");
}

#[test]
fn ids_that_are_no_numbers_are_numbered_in_order() {
    let (samples, _) = reeled(b"id,frame,x,y\nbob,0,2,0\nann,0,1,0\n", 3000).unwrap();
    assert_eq!(samples.iter().map(|it| (it.person, it.position[0])).collect::<Vec<_>>(), [(0, 1.0), (1, 2.0)]);
}

#[test]
fn rare_units_are_not_taken_for_metres_and_seconds() {
    let tracks = read("id,time [h],x [ft],y [ft]\n1,0,0,0\n1,0.5,1,0\n").unwrap();
    assert_eq!((tracks.metres_per_unit, tracks.frames_per_second), (Some(0.3048), Some(0.000556)));
}
