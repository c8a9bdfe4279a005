use super::*;
use proptest::prelude::*;
use throng_core::geom::Bounds;
use throng_core::input::Files;

/// This plan has a room of four loose lines, a bay with a half-round end, and two columns from a block, one of them
/// mirrored. A bar stands for each line break.
static PLAN: std::sync::LazyLock<String> =
    std::sync::LazyLock::new(|| include_str!("../../../../tests/fixtures/plan.dxf").trim_end().replace('\n', "|"));

fn drawing(text: &str) -> Result<Drawing, String> {
    let mut report = Report::default();
    read(&Source::new("plan.dxf".into(), text.into(), Files::Disk), &Selection::default(), &mut report)
        .ok_or_else(|| report.into_diagnostics()[0].to_string())
}

#[test]
fn lines_are_joined_curves_followed_and_blocks_placed() {
    for line_break in ["\n", "\r\n  ", "\r"] {
        let read = drawing(&PLAN.replace('|', line_break)).unwrap();
        let summary = |it: &Figure| {
            let Bounds { min, max } = Bounds::of(it.corners.iter().copied());
            format!("{} {} {min:.1} {max:.1} {}", it.layer, it.corners.len(), it.corners.first() == it.corners.last())
        };
        let expected = [
            "walls 5 [0.0, 0.0] [8.0, 6.0] true",
            "bay 13 [10.0, 0.0] [12.0, 4.0] false",
            "old 4 [0.0, 0.0] [1.0, 1.0] true",
            "columns 25 [3.5, 2.5] [4.5, 3.5] true",
            "mirrored 25 [-5.0, 2.0] [-3.0, 4.0] true",
        ];
        assert_eq!(
            (read.figures.iter().map(summary).collect::<Vec<_>>(), read.metres_per_unit),
            (expected.map(String::from).into(), Some(0.001))
        );
    }
}

#[test]
fn a_damaged_or_endless_drawing_is_refused_with_its_cause() {
    for (text, cause) in [
        (PLAN[..PLAN.len() - 30].to_owned(), "ends within this section"),
        (PLAN.replace("42|1", "42|one"), "must be a number"),
        (PLAN.replace("0|CIRCLE|8|0", "0|INSERT|2|col"), "limit"),
        (PLAN.replace("41|0.5", "70|30000|71|30000"), "limit"),
        (
            PLAN.replace("41|0.5", "70|4e9|71|4e9").replace("2|col|10|1|20|1|0|CIRCLE", "2|col|67|1|0|CIRCLE|67|1"),
            "limit",
        ),
    ] {
        assert!(drawing(&text.replace('|', "\n")).unwrap_err().contains(cause), "{cause}");
    }
}

/// Returns the box of each figure of a drawing in metres, which has these sections besides its entities.
fn boxes(entities: &str, sections: &str) -> Vec<String> {
    let header = "0|SECTION|2|HEADER|9|$INSUNITS|70|6|0|ENDSEC";
    let text = format!("{header}|{sections}0|SECTION|2|ENTITIES|{entities}|0|ENDSEC|0|EOF");
    let bounds = |it: &Figure| Bounds::of(it.corners.iter().map(|corner| (corner * 10.0).round() / 10.0 + 0.0));
    drawing(&text.replace('|', "\n"))
        .unwrap()
        .figures
        .iter()
        .map(bounds)
        .map(|it| format!("{} {}", it.min, it.max))
        .collect()
}

#[test]
fn each_kind_of_entity_lies_where_a_cad_program_shows_it() {
    for (entity, expected) in [
        ("0|LWPOLYLINE|43|1|10|0|20|0|10|4|20|0", "[0, -0.5] [4, 0.5]"),
        ("0|LWPOLYLINE|38|7|10|0|20|0|10|4|20|3|210|1|220|0|230|0", "[7, 0] [7, 4]"),
        ("0|POLYLINE|70|8|230|-1|0|VERTEX|10|3|20|0|0|VERTEX|10|3|20|2|0|SEQEND", "[3, 0] [3, 2]"),
        ("0|LWPOLYLINE|10|0|20|0|42|-0.05|10|40|20|0", "[0, 0] [40, 1]"),
        ("0|ELLIPSE|10|1|20|1|11|0|21|2|40|0.5", "[0, -1] [2, 3]"),
        ("0|SPLINE|71|2|40|0|40|0|40|0|40|1|40|1|40|1|10|0|20|0|10|1|20|2|10|2|20|0", "[0, 0] [2, 1]"),
        ("0|SPLINE|71|3|11|0|21|0|11|1|21|1|11|2|21|0", "[0, 0] [2, 1]"),
        ("0|SOLID|10|0|20|0|11|1|21|0|12|0|22|2|13|1|23|2", "[0, 0] [1, 2]"),
    ] {
        assert_eq!(boxes(entity, ""), [expected], "{entity}");
    }
}

#[test]
fn what_a_cad_program_hides_is_left_out() {
    let layers = "0|SECTION|2|TABLES|0|LAYER|2|Cold|70|1|0|LAYER|2|dark|62|-7|0|ENDSEC|";
    let lines = "0|LINE|8|COLD|11|1|0|LINE|8|dark|11|2|0|LINE|60|1|11|3|0|LINE|11|4";
    assert_eq!(boxes(lines, layers), ["[0, 0] [4, 0]"]);

    let block = "0|SECTION|2|BLOCKS|0|BLOCK|2|b|0|LINE|21|6|0|ENDBLK|0|ENDSEC|";
    let clip = "0|DICTIONARY|5|B|330|A|0|DICTIONARY|5|C|330|B|0|SPATIAL_FILTER|330|C|10|-1|20|-1|10|1|20|2";
    assert_eq!(
        boxes("0|INSERT|5|A|2|b|10|5", &format!("{block}0|SECTION|2|OBJECTS|{clip}|0|ENDSEC|")),
        ["[5, 0] [5, 2]"]
    );
}

#[test]
fn binary_files_and_code_pages_are_decoded() {
    let text = |bytes: &[u8]| decode(bytes.into(), "plan.dxf".as_ref(), &Files::Disk).map(|it| it.unwrap().text);
    let binary = [&b"AutoCAD Binary DXF\r\n\x1a\0\0\0LINE\0\x0a\0"[..], &2.5f64.to_le_bytes()].concat();
    assert_eq!(text(&binary).unwrap(), "0\nLINE\n10\n2.5\n");
    assert!(text(&binary[..binary.len() - 1]).unwrap_err().contains("cut short"));
    assert!(text(b"9\n$ACADVER\n1\nAC1015\n9\n$DWGCODEPAGE\n3\nANSI_1251\n8\n\xd1\xf2").unwrap().ends_with("Ст"));
    assert_eq!(unescaped("a\\U+5899b\\U+zz"), "a墙b\\U+zz");
}

proptest! {
    #![proptest_config(throng_core::testing::seeded(300))]

    #[test]
    fn no_damage_causes_a_panic(changes in prop::collection::vec((any::<prop::sample::Index>(), "|0|-1|1e14|70|ENDSEC|INSERT|ARC"), 1..4)) {
        let mut lines: Vec<String> = PLAN.split('|').map(String::from).collect();
        changes.into_iter().for_each(|(at, text)| *at.get_mut(&mut lines) = text);
        let figures = drawing(&lines.join("\n")).map(|it| it.figures).unwrap_or_default();
        prop_assert!(figures.iter().all(|it| it.corners.len() > 1 && it.corners.iter().all(|corner| corner.is_finite())));
    }
}
