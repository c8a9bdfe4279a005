//! Feeds any bytes to each of the project's parsers, for the targets in `fuzz/`. No ordinary build holds this.
//!
//! Each function panics if the bytes are neither read soundly nor refused with a message.

use std::path::Path;
use std::sync::LazyLock;
use throng_core::frame::AgentId;
use throng_core::input::{Diagnostic, Document, Files, Report, Severity, Source, Splices};
use throng_core::sim::Focus;
use throng_core::testing::{MENGE_FOLDER, in_memory};
use throng_engine::measure::Playback;
use throng_engine::project::{Opened, Project, Registry, Request};
use throng_formats::{Building, Drawing, Selection, TracksByFrame, TrajectoryReader};
use throng_formats::{Hints, Quantity, Vehicles, read_wkt};

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::new);

/// Runs the target of this name.
pub fn feed(target: &str, bytes: &[u8]) {
    match target {
        "project" | "dialect" => project_with("project.xml", bytes, Request::default()),
        "roadmap" => project_with("roads.txt", bytes, Request::default()),
        "mesh" => project_with("floor.nav", bytes, Request::default()),
        "field" => project_with("field.txt", bytes, Request::default()),
        "formation" => project_with("shape.txt", bytes, Request::default()),
        "table" | "scb" | "sqlite" => trajectories(bytes),
        "dxf" | "wkt" => drawing(bytes),
        "ifc" => building(bytes),
        "smoke" => smoke(bytes),
        "vehicles" => vehicles(bytes),
        "arguments" => arguments(&String::from_utf8_lossy(bytes)),
        "editing" => editing(bytes),
        _ => panic!("there is no target {target}"),
    }
}

fn check_refusal(is_refused: bool, diagnostics: &[Diagnostic]) {
    assert_eq!(is_refused, diagnostics.iter().any(|problem| problem.severity == Severity::Error));
    assert!(diagnostics.iter().all(|problem| !problem.render(false).is_empty()));
}

fn checked<T>(read: impl FnOnce(&mut Report) -> Option<T>) -> Option<T> {
    let mut report = Report::default();
    let value = read(&mut report);
    check_refusal(value.is_none(), &report.into_diagnostics());
    value
}

/// What loads must also run.
fn project_with(replaced: &str, bytes: &[u8], request: Request) {
    let files = in_memory(&MENGE_FOLDER.map(|(name, own)| (name, if name == replaced { bytes } else { own })));
    let request = Request { file: Some("project.xml".into()), with_view: true, ..request };
    let Opened { project, diagnostics } = REGISTRY.open_from(&request, &files);
    check_refusal(project.is_none(), &diagnostics);
    if let Some(Project { mut simulation, .. }) = project.filter(|it| it.simulation.info().is_crowd()) {
        let steps = if replaced == "project.xml" { 2 } else { 7 };
        for _ in 0..steps {
            simulation.step();
        }
        assert!(simulation.frame().agents.iter().all(|agent| agent.position.is_finite() && agent.facing.is_finite()));
        simulation.inspect(Focus { id: AgentId(0), neighbour: 0 });
    }
}

fn on_disk(bytes: &[u8], read: impl FnOnce(&Path)) {
    let file = tempfile::NamedTempFile::new().expect("there is a folder for temporary files");
    std::fs::write(&file, bytes).expect("it has room");
    read(file.path());
}

fn trajectories(bytes: &[u8]) {
    let columns = "frame,id,x,y".parse().ok();
    let told = Hints { frames_per_second: Some(25.0), metres_per_unit: Quantity::Length.size_of("m"), columns };
    on_disk(bytes, |path| {
        for hints in [Hints::default(), Hints { columns: None, ..told.clone() }, told] {
            if let Some(tracks) = checked(|report| TracksByFrame::open(&Files::Disk, path, &hints, report)) {
                let samples: Vec<_> = tracks.frames().flat_map(|frame| frame.expect("it was read before")).collect();
                assert!(samples.is_sorted_by(|a, b| (a.frame, a.person) < (b.frame, b.person)));
                assert!(samples.iter().flat_map(|sample| sample.position).all(f64::is_finite));
                assert!(
                    Playback::new(&tracks, 10.0, &[]).is_ok_and(|playback| playback.people() == tracks.info.ids.len())
                );
            }
            if let Some(frame_reader) = checked(|report| TrajectoryReader::open(&Files::Disk, path, &hints, report)) {
                frame_reader.extent.frames.into_iter().flatten().for_each(|frame| _ = frame_reader.read(frame));
            }
        }
    });
}

fn drawing(bytes: &[u8]) {
    _ = read_wkt(&String::from_utf8_lossy(bytes));
    on_disk(bytes, |path| {
        for figure in checked(|report| Drawing::open(&Files::Disk, path, report)).iter().flat_map(|it| &it.figures) {
            assert!(figure.corners.len() > 1 && figure.corners.iter().all(|corner| corner.is_finite()));
        }
    });
}

fn building(bytes: &[u8]) {
    let files = in_memory(&[("model.ifc", bytes)]);
    let building = checked(|report| Building::open(&files, "model.ifc".as_ref(), &Selection::default(), None, report));
    assert!(building.is_none_or(|building| !building.bounds().size().is_nan()));
}

/// The bytes are a Smokeview file, and then after a NUL the slice file `one.sf`.
fn smoke(bytes: &[u8]) {
    const SCENE: &str = "<Project><Experiment><AgentProfile name='all'/><AgentGroup><ProfileSelector type='const' name='all'/>
        <StateSelector type='const' name='A'/><Generator type='explicit'><Agent p_x='1' p_y='1'/></Generator></AgentGroup>
        <Smoke file_name='run.smv'/></Experiment><BFSM><State name='A'><VelComponent type='const_dir' x='0' y='1'/></State></BFSM></Project>";
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    for (name, bytes) in [("scene.xml", Some(SCENE.as_bytes())), ("run.smv", parts.next()), ("one.sf", parts.next())] {
        std::fs::write(folder.path().join(name), bytes.unwrap_or_default()).expect("it has room");
    }
    let request = Request { file: Some(folder.path().join("scene.xml")), ..Request::default() };
    let Opened { project, diagnostics } = REGISTRY.open(&request);
    check_refusal(project.is_none(), &diagnostics);
    if let Some(Project { mut simulation, .. }) = project {
        (0..12).for_each(|_| simulation.step());
        assert!(simulation.frame().agents.iter().all(|agent| agent.position.is_finite()));
    }
}

fn vehicles(bytes: &[u8]) {
    let Ok(mut records) = Vehicles::open(bytes, "records.csv".as_ref()) else { return };
    while let Ok(Some(record)) = records.read() {
        assert!(record.map_or_else(|left_out| !left_out.reason.is_empty(), |vehicle| !vehicle.id.is_empty()));
    }
}

/// One argument on each line. Those that are settings are also applied.
fn arguments(text: &str) {
    assert!(crate::cli::explain_arguments(text.lines()).is_none_or(|message| !message.is_empty()));
    let settings: Vec<_> = text.lines().filter_map(|line| line.parse().ok()).collect();
    if !settings.is_empty() {
        project_with("", &[], Request { settings, ..Request::default() });
    }
}

/// Every kind of edit can be made to a document that parses, and saving keeps its text.
fn editing(bytes: &[u8]) {
    let source = |bytes: &[u8]| Source::new("edited.xml".into(), bytes.into(), Files::Disk);
    let Some(document) = checked(|report| Document::parse(source(bytes), report)) else { return };
    let text = &document.source.text;
    let encoding = &document.source.encoding;
    assert!(encoding.is_lossy || source(&encoding.encode(text)).text == *text);
    for node in document.nodes().take(6) {
        let own = node.attrs().take(2).flat_map(|(name, _)| [node.setting(name, "<'=\">"), node.unsetting(name)]);
        let beside = (node.id > 0).then(|| [node.removal(), node.insertion_after("<New/>")]);
        for splice in
            own.chain([node.setting("new", "1"), node.insertion_within("<New/>")]).chain(beside.into_iter().flatten())
        {
            let mut splices = Splices::default();
            splices.push(splice);
            let edited = splices.apply(text).0;
            // The editor refuses an edit that would break the file.
            checked(|report| Document::parse(Source::of_text("edited.xml".into(), edited, Files::Disk), report));
        }
    }
}

#[test]
fn what_the_fuzzer_found_stays_mended() {
    let findings = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/findings").read_dir().unwrap();
    for path in findings.map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        println!("{name}");
        feed(name.split('-').next().unwrap(), &std::fs::read(&path).unwrap());
    }
}
