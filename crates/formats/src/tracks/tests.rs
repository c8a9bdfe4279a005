use super::*;
use glam::dvec3;
use throng_core::testing::in_memory;

fn told(rate: Option<f64>, unit: Option<f64>, columns: &str) -> Hints {
    let columns = (!columns.is_empty()).then(|| columns.parse().unwrap());
    Hints { frames_per_second: rate, metres_per_unit: unit, columns }
}

/// The tracks, if they can be read, and every message.
fn open(bytes: impl Into<Vec<u8>>, hints: &Hints) -> (Option<Tracks>, String) {
    let mut report = Report::default();
    let files = in_memory(&[("t", bytes.into())]);
    let tracks = Tracks::open(&files, Path::new("t"), None, hints, Purpose::Measure, &mut report);
    (tracks, report.into_diagnostics().iter().map(|problem| format!("{problem}\n")).collect())
}

#[track_caller]
fn read(bytes: impl Into<Vec<u8>>, hints: &Hints) -> Tracks {
    let (tracks, said) = open(bytes, hints);
    assert_eq!(said, "");
    tracks.unwrap()
}

#[track_caller]
fn refusal(bytes: impl Into<Vec<u8>>, hints: &Hints) -> String {
    let (tracks, said) = open(bytes, hints);
    assert_eq!(tracks, None);
    said
}

fn in_metres(tracks: &Tracks) -> Vec<Track> {
    let scaled = |&(frame, place): &(i64, DVec3)| (frame, (place * tracks.info.metres_per_unit * 1e9).round() / 1e9);
    tracks.tracks.iter().map(|track| track.iter().map(scaled).collect()).collect()
}

fn expected() -> Vec<Track> {
    vec![vec![(0, dvec3(1.5, -2.0, 0.0)), (1, dvec3(1.75, -2.0, 0.0))], vec![(1, dvec3(0.0, 3.25, 0.0))]]
}

/// A row for each of four people in each of 30 frames. They walk in lanes 1 m apart, 0.1 m in each frame.
fn walkers(row: impl Fn(u32, u32, f64, f64) -> String) -> String {
    let rows = (0..30).flat_map(|frame| (1..=4).map(move |id| (id, frame)));
    rows.map(|(id, frame)| row(id, frame, f64::from(frame) / 10.0, f64::from(id)) + "\n").collect()
}

#[test]
fn tables_read_alike_however_they_were_saved() {
    for text in [
        "frame,time,id,x,y\n0,0,2,1.5,-2\n1,0.25,2,1.75,-2\n1,0.25,10,0,3.25\n",
        "\u{feff}Run 3;;;\r\n;;;\r\nY (m);ID;X (m);Time\r\n3,25;10;0;0,25\r\n-2;2;1,75;0,25\r\n-2;2;1,5;0\r\n;;;\r\n",
        "\"id\",\"t\",\"x\",\"y\"\n2,0,\"1,5\",-2\n2,\"0,25\",\"1,75\",-2\n10,\"0,25\",0,\"3,25\"",
        "id;t;x;y\n2;0;1,500;-2\n2;0,250;1,750;-2\n10;0,250;0;3,250\n",
        "id,time [ms],x,y\n2,0,1.5,-2\n2,250,1.75,-2\n10,250,0,3.25\n",
        "id;t;x;y\n;ms;m;m\n2;0;1.5;-2\n2;250;1.75;-2\n10;250;0;3.25\n",
        "track_id,time_ms,x_cm,y_mm,x_std\n2.0,0,150,-2000,9\n2,250,175,-2000,9\n1.0e1,250,0,3250,9\n",
        "Time and x and y by id\nPerson ID,Time in s,Pos X in cm,Pos Y in cm\n2,0,150,-200\n2,.25,175,-200\n10,.25,0,325",
        "note,id,t,x,y\n\"a, b\nc\",2,0,1.5,-2\n5\" tall,2,0.25,1.75,-2\nnote,id,t,x,y\n,10,0.25,0,3.25\n",
        "# Stature in cm, framerate: 50\nid,t,x,y\n2,0,1.5,-2\n# x/mm\n2,0.25,1.75,-2\n10,0.25,0,3.25\n",
        "id t [s] x [m] y [m]\n2 0 1.5 -2\n2 0.25 1.75 -2\n10 0.25 0 3.25\n",
        "# framerate: 4 fps\n# id frame x/cm y/cm\n2 0 150 -200\n2 1 175 -200\n10 1 0 325\n",
        "#Framerate:4fps\n#X,Y,Z: the agents coordinates (in metres)\n\n#ID\tFR\tX\tY\n\
         2 0 1.5 -2 1.8\n2\t1\t1.75\t-2\t1.8\n  10  1  0  3.25  1.7\n",
        "$VISION\n* File: hall.inpx\n* SimSec;No\n$PEDESTRIAN:SIMSEC;NO;COORDCENTX;COORDCENTY\n\
         0.00;2;1.500;-2.000\n0.25;2;1.750;-2.000\n0.25;10;0.000;3.250\n",
        "$VISION\n$PEDESTRIAN:NO;SIMSEC;COORDCENT\n2;0;1.5 -2 0\n2;0.25;1.75 -2 0\n10;0.25;0 3.25 0\n",
    ] {
        let (tracks, said) = open(text, &Hints::default());
        let tracks = tracks.unwrap_or_else(|| panic!("{text}\n{said}"));
        assert_eq!(
            (in_metres(&tracks), tracks.info.frames_per_second, said),
            (expected(), Some(4.0), "".into()),
            "{text}"
        );
        assert_eq!(tracks.info.ids, ["2", "10"]);
    }
}

#[test]
fn columns_can_be_named_by_the_user() {
    for (text, unit, columns) in [
        ("0 2.0 1.5 -2\n1 2.0 1.75 -2\n1 10.0 0 3.25\n", Some(1.0), "frame,id,x,y"),
        ("0e0 2.0e0 1.5 7 -2 9\n1e0 2.0e0 1.75 7 -2 9\n1e0 1.0e1 0 7 3.25 9\n", Some(1.0), "frame,id,x,_,y"),
        ("2,0,1.5,-2\n2,250,1.75,-2\n10,250,0,3.25\n", None, "id,time[ms],x,y"),
        ("Wer;Bild;Ost [cm];Nord [cm]\n2;0;150;-200\n2;1;175;-200\n10;1;0;325\n", None, "id,frame,x,y"),
        ("id,frame,x [px],y [px]\n2,0,6,-8\n2,1,7,-8\n10,1,0,13\n", Some(0.25), ""),
        ("timeStep pedestrianId x-PID1 y-PID1 targetId-PID2\n0 2 1.5 -2 5\n1 2 1.75 -2 5\n1 10 0 3.25 5\n", None, ""),
    ] {
        assert_eq!(in_metres(&read(text, &told(Some(4.0), unit, columns))), expected(), "{text}");
    }
    assert!("fram,id,x,y".parse::<Columns>().unwrap_err().contains("no column for frame or time"));
    assert!("frame,id,x,x,y".parse::<Columns>().unwrap_err().contains("two columns x"));
}

#[test]
fn vadere_s_footsteps_are_sampled_into_frames() {
    let text = "#IDXCOL=2,DATACOL=6,SEP=' '\n\
        pedestrianId simTime endTime-PID1 startX-PID1 startY-PID1 endX-PID1 endY-PID1 targetId-PID2\n\
        1 0.25 0.75 0 2 1 2 4\n1 1.75 2.25 1 2 1 3 4\n";
    let tracks = read(text, &told(Some(2.0), None, ""));
    let places = [dvec3(0.5, 2.0, 0.0), dvec3(1.0, 2.0, 0.0), dvec3(1.0, 2.0, 0.0), dvec3(1.0, 2.5, 0.0)];
    assert_eq!(in_metres(&tracks), [(1..).zip(places).collect::<Track>()]);
    assert_eq!(read(text, &Hints::default()).tracks[0].len(), 20);
}

#[test]
fn one_error_names_every_flag_that_could_help() {
    let bare = walkers(|id, frame, x, y| format!("{id} {frame} {x} {y}"));
    let frames_first = walkers(|id, frame, x, y| format!("{frame}\t{id}\t{x}\t{y}"));
    let table = |header: &str, seconds: f64, metres: f64| {
        let row = |id, frame, x, y| format!("{id},{},{},{}", f64::from(frame) * seconds, x * metres, y * metres);
        format!("{header}\n{}", walkers(row))
    };
    let none = Hints::default;
    for (text, hints, flags) in [
        (bare.clone(), none(), "--fps --unit --columns"),
        (format!("# framerate: 10\n# all lengths in m\n{bare}"), none(), "--unit --columns"),
        (format!("# camera framerate: 10\n# id frame x/m y/m\n{bare}"), none(), "--fps"),
        (frames_first.clone(), told(Some(25.0), Some(1.0), ""), "--fps --unit --columns"),
        (frames_first, told(Some(1.0), Some(1.0), ""), "--columns"),
        (bare.replace(' ', ","), none(), "--fps --unit --columns"),
        (table("id,time,x,y", 1.0, 100.0), none(), "--unit"),
        (table("id,time,x,y", 0.1, 1e-5), none(), "--unit"),
        (table("id,frame,x,y", 1.0, 100.0), none(), "--fps --unit"),
        (table("id,time,x [px],y [px]", 0.1, 1.0), none(), "--unit"),
        (table("id,time,x_px,y_px", 0.1, 1.0), none(), "--unit"),
        (table("id,time,x,y", 100.0, 1.0), none(), "--columns"),
        (table("id,time [ticks],x,y", 1.0, 1.0), none(), "--columns"),
    ] {
        let said = refusal(text.clone(), &hints);
        let named: Vec<_> = ["--fps", "--unit", "--columns"].into_iter().filter(|flag| said.contains(flag)).collect();
        assert_eq!((named.join(" "), said.matches("error").count()), (flags.into(), 1), "{said}\n{text:.60}");
    }
    assert_eq!(read(bare, &told(Some(10.0), Some(1.0), "")).tracks.len(), 4);
    assert_eq!(read(table("id,time,x,y", 0.1, 6.0), &told(None, Some(1.0), "")).info.metres_per_unit, 1.0);
    assert!(refusal(table("id,time,x_m,y_m", 0.1, 1.0), &told(None, Some(0.01), "")).contains("its unit is 1 m"));
}

#[test]
fn a_constant_coordinate_before_further_columns_is_implausible() {
    let obsmat = walkers(|id, frame, x, y| format!("{frame} {id} {x} 0 {y} 1 0 0"));
    let hints = |columns| told(Some(25.0), Some(1.0), columns);
    assert!(refusal(obsmat.clone(), &hints("frame,id,x,y")).contains("its y never varies"));
    assert_eq!(read(obsmat.clone(), &hints("frame,id,x,_,y")).tracks[3][0].1.y, 4.0);
    assert_eq!(read(obsmat, &hints("frame,id,x,y,_,_,_,_")).tracks[3][0].1.y, 0.0);

    let y_up = format!("id,frame,x,y,z\n{}", walkers(|id, frame, x, y| format!("{id},{frame},{x},0,{y}")));
    assert!(refusal(y_up.clone(), &hints("")).contains("--columns"));
    assert_eq!(read(y_up, &hints("id,frame,x,z,y")).tracks[3][0].1.y, 4.0);
}

#[test]
fn text_with_no_header_is_refused_if_people_would_outrun_a_sprinter() {
    let bare = walkers(|id, frame, x, y| format!("{id} {frame} {} {y}", 5.0 * x));
    let said = refusal(bare, &told(Some(25.0), Some(1.0), ""));
    assert!(["--fps", "--unit", "--columns"].iter().all(|flag| said.contains(flag)), "{said}");
}

#[test]
fn columns_that_contradict_a_header_are_refused() {
    let rows = walkers(|id, frame, x, y| format!("{id},{frame},{x},{y}"));
    let csv = format!("id,time [s],x,y\n{rows}");
    let text = format!("# id frame x/m y/m\n# framerate: 1\n{}", rows.replace(',', " "));
    for (text, columns, conflict) in [
        (&csv, "time,id,x,y", "column 2 is time, not id"),
        (&csv, "id,time,y,x", "column 4 is y, not x"),
        (&csv, "id,time[ms],x,y", "time is in s, not ms"),
        (&text, "frame,id,x,y", "column 2 is frame, not id"),
    ] {
        let said = refusal(text.clone(), &told(None, None, columns));
        assert!(said.contains(conflict) && said.contains("--columns"), "{said}");
    }
    assert_eq!(read(csv, &told(None, None, "id,time,x,y")).tracks.len(), 4);
    assert_eq!(read(text, &told(None, None, "id,frame,x,y")).tracks.len(), 4);
}

#[test]
fn viswalk_s_legend_gives_the_units() {
    let rows = walkers(|id, frame, x, y| format!("{frame};{id};{x} {y} 10"));
    let file = |unit| {
        format!("$VISION\n* CoordCent: CoordCent, Center (of it){unit}\n$PEDESTRIAN:SIMSEC;NO;COORDCENT\n{rows}")
    };
    let in_feet = told(None, Some(0.3048), "");
    for (unit, hints) in [(" [ft]", &Hints::default()), (" [ft]", &in_feet), ("", &in_feet)] {
        assert_eq!(in_metres(&read(file(unit), hints))[0][0].1, dvec3(0.0, 0.3048, 3.048));
    }
    assert!(refusal(file(" [ft]"), &told(None, Some(1.0), "")).contains("its unit is 0.3048 m"));
}

#[test]
fn other_formats_are_refused_by_name() {
    let wide: Vec<u8> = "id,t,x,y\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, name) in [
        (&b"\x89HDF\r\n\x1a\n\0\0\0"[..], "HDF5"),
        (b"PK\x03\x04\x14\0", "Excel"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (b"{\"id\": 1, \"frame\": 0, \"x\": 1, \"y\": 2}\n", "ndjson"),
        (b"[\n{\"id\": 1}\n]", "JSON"),
        (b"<?xml version='1.0'?>\n<trajectories/>", "XML"),
        (&wide, "UTF-16 without a byte-order mark"),
    ] {
        let said = refusal(bytes, &Hints::default());
        assert!(said.contains(name), "{said}");
    }
}

#[test]
fn what_cannot_be_read_is_named_with_its_line() {
    for (text, message) in [
        ("1,0,2.5,3", "no line names the columns"),
        ("id,when,x,y\n1,0,2.5,3", "t:1:1: there is no column for frame or time"),
        ("id,frame,x,y,X\n1,0,2.5,3,4", "t:1:1: there are two columns x"),
        ("id,frame,x,y\n1,0,2,5,3,5", "t:2:1: this row has more cells"),
        ("id,frame,x,y,note\n1,0,2,5,\"a\n1,1,2,5,b\n", "t:2:1: this row has a quote that is never closed"),
        ("1 0 1 1 1.8\n1\t1\t\t1\t1.8", "t:2:1: this row has fewer cells"),
        ("1 0 1 1\n1 1 nan 1", "t:2:5: x must be a number"),
        ("1 0 1 1\r1 0 2 1", "t:2:1: person 1 is in two places"),
        ("1 0 1 1\n1 1 1 1\n1 0 1.05 1", "person 1 is in two places in frame 0"),
        ("# framerate: 25\n1 0 1 1\n# framerate: 16\n2 0 2 1", "t:3:1: the frame rate changes"),
        ("id;frame;x;y\n1;0;1,250;2", "t:2:5: x is ambiguous"),
        ("t,id,x,y\n0,1,0,0\n#DIV/0!,1,0,0", "t:3:1: time must be a number"),
        ("id,frame,x,y\n1,0,0,0\n1,1,0,0\nInsgesamt,1,0,0", "t:4:1: this row's id is \"Insgesamt\""),
        ("id,frame,x,y", "it holds no positions"),
        ("", "it holds no positions"),
        ("2.1\0\x7f\x7f\x7f\x7f", "it ends before its first frame does"),
    ] {
        let said = refusal(text, &told(Some(25.0), Some(1.0), ""));
        assert!(said.contains(message), "{text}\n{said}");
    }
}

#[test]
fn totals_and_undecodable_bytes_get_a_warning_and_change_nothing() {
    let rows = b"id,t,x,y,note\n2,0,1.5,-2,\n2,0.25,1.75,-2,\n10,0.25,0,3.25,";
    for (end, warning) in [
        (&b"\nGrand Total,0.5,3.25,-0.75,"[..], "t:5:1: this row sums up"),
        (b"\n,Sum:,3.25,-0.75,", "t:5:1: this row sums up"),
        (b"caf\xe9", "t:4:19: t has bytes that are not valid UTF-8"),
    ] {
        let (tracks, said) = open([rows, end].concat(), &Hints::default());
        assert!(said.starts_with(&format!("warning: {warning}")), "{said}");
        assert_eq!(tracks.unwrap().tracks, expected());
    }
}

#[test]
fn times_that_jitter_or_are_rounded_keep_their_rate() {
    let jittering =
        |index: u32| format!("{},{},0,0\n", index % 3, f64::from(index / 3) * 0.1 + f64::from(index * 7 % 5) * 0.001);
    let rounded = |index: u32| format!("{},{:.2},0,0\n", index % 3, f64::from(index / 3) / 30.0);
    for (row, rate) in [(&jittering as &dyn Fn(u32) -> String, 10.0), (&rounded, 30.0)] {
        let tracks = read(format!("id,time,x,y\n{}", (0..300).map(row).collect::<String>()), &Hints::default());
        assert!((tracks.info.frames_per_second.unwrap() / rate - 1.0).abs() < 1e-3);
        assert!(tracks.tracks.iter().all(|track| track.len() == 100 && track[99].0 == 99));
    }
}

#[test]
fn uneven_times_are_interpolated_and_keep_the_speed() {
    let whole_seconds = || (0..12).map(f64::from);
    let ending_at = |end: f64| vec![whole_seconds().chain([end]).collect::<Vec<_>>(); 2];
    let out_of_step = vec![whole_seconds().collect(), whole_seconds().map(|time| time + 0.4).collect()];
    for times in [ending_at(11.1), ending_at(11.5), ending_at(11.9), out_of_step] {
        for header in ["id,time,x,y,frame", "id,time,x,y,row"] {
            let rows = times.iter().zip(1..).flat_map(|(own, id)| own.iter().zip(0..).map(move |it| (id, it)));
            let rows: String =
                rows.map(|(id, (time, row))| format!("{id},{time},{},{id},{row}\n", 1.25 * time)).collect();
            let (tracks, said) = open(format!("{header}\n{rows}"), &Hints::default());
            let tracks = tracks.unwrap();
            assert!(said.contains("not evenly spaced") && tracks.info.frames_per_second == Some(1.0), "{said}\n{rows}");
            assert!(tracks.tracks.iter().all(|track| track.len() >= 11));
            assert!(in_metres(&tracks).concat().iter().all(|&(frame, place)| place.x == 1.25 * frame as f64));

            let finer = read(format!("{header}\n{rows}"), &told(Some(10.0), None, ""));
            assert!((finer.tracks[1].last().unwrap().1.x - 1.25 * times[1].last().unwrap()).abs() < 1e-9);
        }
    }
}

#[test]
fn an_scb_file_drops_the_absent_and_an_unfinished_frame() {
    let frames = [[1.5, -2., 0., 0.], [0., 3.25, 0., -1.], [1.75, -2., 0., 0.], [0., 3.25, 0., 0.], [9., 9., 0., 0.]];
    let header = [*b"2.1\0", 2u32.to_le_bytes(), 0.1f32.to_le_bytes(), [0; 4], [0; 4]];
    let words = header.into_iter().chain(frames.into_iter().flatten().map(f32::to_le_bytes));
    let tracks = read(words.flatten().collect::<Vec<u8>>(), &Hints::default());
    assert_eq!((tracks.tracks, tracks.info.frames_per_second), (expected(), Some(10.0)));
}

/// Every sample of a file that is read by frame, and its frame rate.
fn reeled(bytes: &[u8]) -> Result<(Vec<Sample>, f64), String> {
    let mut report = Report::default();
    let hints = told(Some(30.0), Some(0.01), "");
    let frame_reader = TrajectoryReader::open(&in_memory(&[("t", bytes)]), Path::new("t"), &hints, &mut report);
    let frame_reader = frame_reader.ok_or_else(|| report.into_diagnostics()[0].to_string())?;
    let [first, last] = frame_reader.extent.frames.unwrap();
    let frames = (first..=last.min(first + 2000)).map(|frame| frame_reader.read(frame).map_err(|why| why.to_string()));
    Ok((frames.collect::<Result<Vec<_>, _>>()?.concat(), frame_reader.frames_per_second))
}

#[test]
fn a_file_of_several_batches_is_read_by_frame_in_any_order() {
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
            for (samples, rate) in [reeled(text.as_bytes()).unwrap(), reeled(&wide).unwrap()] {
                assert!(samples.len() == 7 * 670 && (rate - 30.0).abs() < 0.01, "{columns:?} {rate}");
                assert!(samples.iter().all(|it| it.position == [f64::from(it.person) + 0.5, it.frame as f64, 0.0]));
            }
        }
    }
    let rows: String = by_person().map(|it| row(it, "i;f;p\n")).collect();
    let failure = reeled(format!("id;frame;x;y\n{rows}1;2;oops;3\n").as_bytes()).unwrap_err();
    assert!(failure.contains(":4692:5: x must be a number"), "{failure}");
    let failure = reeled(format!("id;frame;x;y\n{rows}0;30;9;9\n").as_bytes()).unwrap_err();
    assert!(failure.contains("person 0 is in two places in frame 30"), "{failure}");
}

#[test]
fn ids_that_are_no_numbers_are_numbered_in_order() {
    let (samples, _) = reeled(b"id,frame,x,y\nbob,0,2,0\nann,0,1,0\n").unwrap();
    assert_eq!(samples.iter().map(|it| (it.person, it.position[0])).collect::<Vec<_>>(), [(0, 1.0), (1, 2.0)]);
}

#[test]
fn rare_units_are_not_taken_for_metres_and_seconds() {
    let tracks = read("id,time [h],x [ft],y [ft]\n1,0,0,0\n1,0.5,1,0\n", &Hints::default());
    assert_eq!((tracks.info.metres_per_unit, tracks.info.frames_per_second), (0.3048, Some(0.000555556)));
}

#[test]
fn a_file_of_several_batches_is_played_in_order_of_frame_whatever_the_order_of_its_rows() {
    let mut rows: Vec<(i64, i64)> =
        (0..9).flat_map(|id| (40 * id..600).step_by(2).map(move |frame| (frame, id))).collect();
    let mut wanted = rows.clone();
    wanted.sort_unstable();
    let mut shuffled = rows.clone();
    shuffled.sort_by_key(|&(frame, id)| (frame * 7919 + id * 104_729) % 1013);
    // A repeated row lies in another batch than the first.
    rows.push(rows[0]);
    for rows in [rows, shuffled, wanted.clone()] {
        let text: String = rows.iter().map(|(frame, id)| format!("{id},{frame},{id}.5,{frame}\n")).collect();
        let files = in_memory(&[("t", format!("id,frame,x,y\n{text}").as_bytes())]);
        let hints = told(Some(30.0), Some(0.01), "");
        let tracks = TracksByFrame::open(&files, Path::new("t"), &hints, &mut Report::default()).unwrap();
        let frames: Vec<_> = tracks.frames().map(Result::unwrap).collect();
        let samples = frames.concat();
        assert_eq!(frames.len(), 300);
        assert!(samples.iter().map(|it| (it.frame, i64::from(it.person))).eq(wanted.iter().copied()));
        assert!(samples.iter().all(|it| it.position == [f64::from(it.person) + 0.5, it.frame as f64, 0.0]));
        let Presence { first, last, frames } = tracks.presences[8];
        assert_eq!((first, last, frames), (320, 598, 140));
    }
}
