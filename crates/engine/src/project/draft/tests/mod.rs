mod arranging;
mod building;

use super::*;
use crate::project::Registry;
use glam::{DVec2, dvec2};
use proptest::prelude::*;
use std::path::Path;
use throng_core::geom::{Bounds, Segment};
use throng_formats::Figure;

/// As someone might type it.
const TYPED: &str = "<?xml version=\"1.0\" encoding=\"windows-1252\"?>\r\n<!-- Café -->\r\n<Project model=orca>\r\n\t<Parameter name='w' value='4'/>\r\n\t<Experiment>\r\n\t\t<AgentProfile name=“p”><Common/></AgentProfile>\r\n\t\t<Odd é='1'>text &amp; more</Odd>\r\n\t\t<AgentGroup><ProfileSelector type=\"const\" name=\"p\"/><StateSelector type=\"const\" name=\"s\"/>\r\n\t\t\t<Generator type=\"explicit\"><Agent p_x=\"1\"p_y=\"1,5\" /></Generator></AgentGroup>\r\n\t\t<ObstacleSet type=\"explicit\">\r\n\t\t\t<Obstacle CLOSED = 1> <!-- the room -->\r\n\t\t\t\t<Vertex p_x=\"0\" p_y=\"0\"/>\r\n\t\t\t\t<Vertex p_x=\"0\" p_y=\"3\"/>\r\n\t\t\t\t<Vertex p_x=\"{w}\" p_y=\"3\"/> <!-- east -->\r\n\t\t\t\t<Vertex p_x=\"{w}\" p_y=\"0\"/>\r\n\t\t\t</Obstacle>\r\n\t\t</ObstacleSet>\r\n\t</EXPERIMENT><!-- </Experiment> -->\r\n\t<BFSM><State name=\"s\"/></BFSM>\r\n</Project>\r\n";

fn request(path: &Path) -> Request {
    Request { file: Some(path.into()), with_view: true, ..Request::default() }
}

fn draft_of(text: &str) -> Draft {
    Draft::open(&Request { drafts: vec![("a.xml".into(), text.into())], ..request("a.xml".as_ref()) }).unwrap()
}

impl Draft {
    fn text(&self) -> &str {
        &self.documents()[0].source.text
    }

    fn find(&self, role: Role) -> usize {
        self.items.iter().position(|item| item.role == role).unwrap()
    }

    /// Loads the draft with some settings, and someone to run it for if it has no people.
    #[track_caller]
    fn load(&self, settings: &[&str]) -> Box<dyn throng_core::sim::Simulation> {
        let settings = settings.iter().map(|text| text.parse().unwrap()).collect();
        let mut request = self.request(&Request { settings, with_view: true, ..Request::default() });
        request.drafts = self.texts();
        if !self.has_people() {
            let someone = "<People><Agent p_x='-50' p_y='-50'/></People></Experiment>";
            request.drafts[0].1 = self.text().replace("</Experiment>", someone).into();
        }
        let opened = Registry::new().open(&request);
        opened.project.unwrap_or_else(|| panic!("{:?}\n{}", opened.diagnostics, self.text())).simulation
    }

    /// Returns the length of the walls that the simulation has, to the nearest 5 cm.
    #[track_caller]
    fn wall_length(&self) -> f64 {
        (self.load(&[]).info().walls.iter().map(|wall| wall.length()).sum::<f64>() * 20.0).round() / 20.0
    }

    fn part(&self, name: &str) -> Part {
        self.elements().find(|(_, node)| node.attr("name") == Some(name)).unwrap().0
    }

    fn item(&self, name: &str) -> usize {
        self.items.iter().position(|item| item.part == self.part(name)).unwrap()
    }

    fn drag(&mut self, item: usize, shift: DVec2) {
        self.reshape(item, &self.moved(DragTarget { item, handle: None }, shift)).unwrap();
    }
}

#[test]
fn a_file_is_saved_as_it_was_spelt_but_for_the_edit() {
    let spellings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}\u{1a}").into(),
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").replace("\r\n", "\r").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let folder = tempfile::tempdir().unwrap();
    let [path, copy] = ["scene.xml", "copy.xml"].map(|name| folder.path().join(name));
    for spell in spellings {
        std::fs::write(&path, spell(TYPED)).unwrap();
        Draft::open(&request(&path)).unwrap().save_as(&copy).unwrap();
        assert_eq!(std::fs::read(&copy).unwrap(), spell(TYPED));

        let mut draft = Draft::open(&request(&path)).unwrap();
        let wall = draft.find(Role::Wall);
        draft.reshape(wall, &draft.moved(DragTarget { item: wall, handle: Some(2) }, dvec2(0.5, -1.0))).unwrap();
        draft.add(Piece::Span(SpanKind::Line, Segment::new(DVec2::ZERO, DVec2::X)), "ground").unwrap();
        draft.save().unwrap();
        let line = "</ObstacleSet>\r\n\t\t<Line name=\"line 1\" from_x=\"0\" from_y=\"0\" to_x=\"1\" to_y=\"0\"/>";
        let expected = TYPED.replace("{w}\" p_y=\"3\"", "{w + 0.5}\" p_y=\"2\"").replace("</ObstacleSet>", line);
        assert_eq!(std::fs::read(&path).unwrap(), spell(&expected));

        (0..2).for_each(|_| draft.undo(false));
        draft.save().unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), spell(TYPED));
    }
}

#[test]
fn a_door_opens_any_wall_and_stays_within_it() {
    let span = |from: f64, to: f64| Segment::new(dvec2(4.0, from), dvec2(4.0, to));
    let open = TYPED.replace("CLOSED = 1", "");
    for (text, door) in
        [(TYPED, span(1.0, 2.0)), (&open, span(2.0, 1.0)), (&open, span(0.0, 1.0)), (TYPED, span(3.0, 2.0))]
    {
        let mut draft = draft_of(text);
        let before = draft.wall_length();
        draft.add(Piece::Span(SpanKind::Door, door), "ground").unwrap();
        assert_eq!(draft.wall_length(), before - 1.0, "{}", draft.text());
        draft.remove_selected().unwrap();
        assert_eq!(draft.text(), text);
    }
    let mut draft = draft_of(TYPED);
    draft.add(Piece::Span(SpanKind::Door, span(1.0, 2.0)), "ground").unwrap();
    let door = draft.find(Role::Door);
    draft.resize(door, 0, 2.5).unwrap();
    assert_eq!(draft.wall_length(), 11.5);
    assert!(draft.resize(door, 0, 3.5).unwrap_err().to_string().contains("no room"));
    draft.drag(door, dvec2(0.4, 0.1));
    assert_eq!(
        (draft.wall_length(), draft.items[door].outline()[0].map(|it| (it * 100.0).round())),
        (11.5, dvec2(400.0, 35.0))
    );
}

#[test]
fn a_door_in_a_gap_takes_the_wall_along_and_closes_it_when_it_leaves() {
    let corners = [(4, 2), (4, 3), (0, 3), (0, 0), (4, 0), (4, 1)]
        .map(|(x, y)| format!("<Vertex p_x='{x}' p_y='{y}'/>"))
        .concat();
    let text = format!(
        "<Project><Experiment><ObstacleSet type='explicit'><Obstacle>{corners}</Obstacle></ObstacleSet>\
        <Door name='d' from_x='4' from_y='1' to_x='4' to_y='2'/></Experiment></Project>"
    );
    let mut draft = draft_of(&text);
    draft.resize(draft.item("d"), 0, 2.0).unwrap();
    assert_eq!(draft.wall_length(), 12.0);
    draft.drag(draft.item("d"), dvec2(-2.0, 1.4));
    assert_eq!((draft.wall_length(), draft.items[draft.item("d")].bounds().centre()), (12.0, dvec2(2.0, 3.0)));

    let mut draft = draft_of(&text);
    draft.select(Some(draft.part("d")));
    draft.remove_selected().unwrap();
    assert_eq!((draft.wall_length(), draft.assembly(draft.find(Role::Wall)).len()), (14.0, 2));
}

#[test]
fn a_copy_in_another_folder_runs_as_the_original_does() {
    let folder = tempfile::tempdir().unwrap();
    let hash = |request: &Request| {
        let mut run = Registry::new().open(request).project.unwrap().simulation;
        (0..20).for_each(|_| run.step());
        run.state_hash()
    };
    let [first, second, third] = ["a/museum.xml", "b/c/copy.xml", "b/parts.xml"].map(|name| folder.path().join(name));
    [&first, &second].iter().for_each(|path| std::fs::create_dir_all(path.parent().unwrap()).unwrap());
    let original = hash(&request("museum".as_ref()));
    let mut draft = Draft::open(&request("museum".as_ref())).unwrap();
    for path in [&first, &second] {
        draft.save_as(path).unwrap();
        assert_eq!(hash(&request(path)), original);
    }
    assert!(draft.text().contains("\"../../a/museum-roadmap.txt\""));

    for (name, tag) in [("s.xml", "Experiment"), ("b.xml", "BFSM")] {
        std::fs::write(second.with_file_name(name), draft.documents()[0].root().first(tag).unwrap().text()).unwrap();
    }
    let model = draft.documents()[0].root().attr("model").unwrap();
    std::fs::write(&second, format!("<Project scene='s.xml' behavior='b.xml' model='{model}'/>")).unwrap();
    Draft::open(&request(&second)).unwrap().save_as(&third).unwrap();
    std::fs::remove_dir_all(second.parent().unwrap()).unwrap();
    assert!(hash(&request(&third)) == original && third.with_file_name("parts-scene.xml").exists());
}

#[test]
fn a_save_that_fails_leaves_the_file_and_the_edits() {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = Draft::untitled();
    draft.add(Piece::Box(BoxKind::Area, Bounds::at(DVec2::ZERO).grown(1.0)), "ground").unwrap();
    assert!(draft.save_as(&folder.path().join("no/such.xml")).unwrap_err().to_string().contains("there is no folder"));
    assert!(draft.is_edited() && draft.is_untitled() && folder.path().read_dir().unwrap().count() == 0);
}

proptest! {
    #![proptest_config(throng_core::testing::seeded(64))]

    #[test]
    fn any_edits_keep_the_text_well_formed_and_can_be_undone(edits in prop::collection::vec((0..8u8, any::<prop::sample::Index>(), "[a<&\"'=>{ é]{0,6}"), 1..12)) {
        let mut draft = draft_of(TYPED);
        for (kind, pick, value) in edits {
            let part = (0, pick.index(draft.documents()[0].nodes().count()) as u32);
            let name = draft.node(part).attrs().last().map_or("new", |(name, _)| name).to_owned();
            let area = Bounds::at(DVec2::ONE).grown(0.5);
let item = (!draft.items.is_empty()).then(|| pick.index(draft.items.len()));
            let outcome = match (kind, item) {
                (0, _) => {
                    draft.change(&[Change::Set(part, name.clone(), value.clone())], None).unwrap();
                    prop_assert_eq!(draft.node(part).attr(&name), Some(value.trim()));
                    Ok(())
                }
                (1, _) => draft.change(&[Change::Unset(part, name)], None),
                (2, _) => draft.change(&[Change::Remove(part)], None),
                (3, _) => draft.change(&[Change::Append(part, "<New/>".into())], Some("New")),
                (4, _) => draft.add(Piece::Walls(vec![Figure { corners: vec![area.min, area.max], is_solid: false, layer: value }]), "ground"),
                (5, _) => draft.add(Piece::Box(BoxKind::Source, area), &value).and_then(|()| draft.add(Piece::Box(BoxKind::Goal, area), "ground")),
                (6, Some(item)) => draft.reshape(item, &draft.moved(DragTarget { item, handle: None }, DVec2::ONE)),
                _ => draft.add(Piece::Span(SpanKind::Door, Segment::new(dvec2(0.0, 1.0), dvec2(0.0, 2.0))), "ground"),
            };
            prop_assert!(!outcome.map_err(|error| error.to_string()).is_err_and(|why| why.contains("break the file") && !why.contains("file is given")), "{}", draft.text());
        }
        let edited = draft.text().to_owned();
        (0..30).for_each(|_| draft.undo(false));
        prop_assert_eq!(draft.text(), TYPED);
        (0..30).for_each(|_| draft.undo(true));
        prop_assert_eq!(draft.text(), edited);
    }
}

fn with_rooms(corners: &[[DVec2; 2]], doors: &[[DVec2; 2]]) -> Draft {
    let mut draft = Draft::untitled();
    for &[min, max] in corners {
        draft.add(Piece::Box(BoxKind::Room, Bounds { min, max }), "ground").unwrap();
    }
    doors
        .iter()
        .for_each(|&[from, to]| draft.add(Piece::Span(SpanKind::Door, Segment::new(from, to)), "ground").unwrap());
    draft
}

#[test]
fn a_door_between_two_rooms_opens_both() {
    let rooms = [[DVec2::ZERO, dvec2(4.0, 4.0)], [dvec2(4.0, 0.0), dvec2(8.0, 4.0)]];
    assert_eq!(with_rooms(&rooms, &[[dvec2(4.0, 1.0), dvec2(4.0, 2.0)]]).wall_length(), 30.0);
}

#[test]
fn a_room_with_two_doors_moves_and_grows_as_one() {
    let doors = [[dvec2(10.0, 3.0), dvec2(10.0, 4.0)], [dvec2(4.5, 8.0), dvec2(5.5, 8.0)]];
    let mut draft = with_rooms(&[[DVec2::ZERO, dvec2(10.0, 8.0)]], &doors);
    let wall = draft.find(Role::Wall);
    draft.reshape(wall, &draft.moved(DragTarget { item: wall, handle: None }, dvec2(0.0, -2.0))).unwrap();
    draft.resize(wall, 0, 14.0).unwrap();
    let doors: Vec<_> = draft.items.iter().filter(|it| it.role == Role::Door).map(Item::outline).collect();
    assert_eq!(doors, [[dvec2(14.0, 1.0), dvec2(14.0, 2.0)], [dvec2(4.5, 6.0), dvec2(5.5, 6.0)]]);
    assert_eq!((draft.dimensions(wall), draft.wall_length()), (vec![14.0, 8.0], 42.0));
}

#[test]
fn saving_keeps_what_another_program_wrote_to_a_file_without_edits() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, behavior] = ["s.xml", "b.xml"].map(|name| folder.path().join(name));
    std::fs::write(&scene, "<Experiment/>").unwrap();
    std::fs::write(&behavior, "<BFSM/>").unwrap();
    let mut draft = Draft::open(&Request { behavior: Some(behavior.clone()), ..request(&scene) }).unwrap();
    draft.add(Piece::Span(SpanKind::Line, Segment::new(DVec2::ZERO, DVec2::X)), "ground").unwrap();
    let newer = "<BFSM><State name='new'/></BFSM>";
    std::fs::write(&behavior, newer).unwrap();
    assert!(draft.is_outdated() && draft.conflicts().is_empty());
    draft.save().unwrap();
    draft.catch_up();
    draft.undo(false);
    draft.save().unwrap();
    assert_eq!([&scene, &behavior].map(|path| std::fs::read_to_string(path).unwrap()), ["<Experiment/>", newer]);
    assert!(!draft.is_outdated() && draft.documents().iter().any(|it| it.source.text == newer));
}

#[test]
fn undecodable_bytes_are_never_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let [path, copy] = ["scene.xml", "copy.xml"].map(|name| folder.path().join(name));
    let stored = encoding_rs::WINDOWS_1252.encode("<Project><!-- Café --><Experiment/><BFSM/></Project>").0;
    std::fs::write(&path, &stored).unwrap();
    let mut draft = Draft::open(&request(&path)).unwrap();
    draft.add(Piece::Span(SpanKind::Line, Segment::new(DVec2::ZERO, DVec2::X)), "ground").unwrap();
    for outcome in [draft.save(), draft.save_as(&path)] {
        assert!(outcome.unwrap_err().to_string().contains("not valid UTF-8"));
    }
    draft.save_as(&copy).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), *stored);
    assert!(std::fs::read_to_string(&copy).unwrap().contains("<Line"));
}

#[test]
fn a_copy_cannot_replace_a_file_that_the_scene_names() {
    let folder = tempfile::tempdir().unwrap();
    let [path, behavior] = ["scene.xml", "behavior.xml"].map(|name| folder.path().join(name));
    std::fs::write(&path, "<Project behavior='behavior.xml'><Experiment/></Project>").unwrap();
    std::fs::write(&behavior, "<BFSM/>").unwrap();
    assert!(Draft::open(&request(&path)).unwrap().save_as(&behavior).unwrap_err().to_string().contains("is an input"));
    assert_eq!(std::fs::read_to_string(&behavior).unwrap(), "<BFSM/>");
}
