use super::*;

fn source(bytes: &[u8]) -> Source {
    Source::new("test.xml".into(), bytes.to_vec(), Files::Disk)
}

fn parse(text: &str) -> Result<Document, String> {
    let mut report = Report::default();
    Document::parse(source(text.as_bytes()), &mut report).ok_or_else(|| said(report))
}

fn said(report: Report) -> String {
    report.into_diagnostics().iter().map(|problem| format!("{problem}\n")).collect()
}

#[test]
fn numbers_are_read_as_people_type_them() {
    let plain = source(b"");
    let cases = [
        (" .19 ", 0.19),
        ("-.2", -0.2),
        ("2.64402e-005", 2.64402e-5),
        ("1.0f", 1.0),
        ("1,34", 1.34),
        ("0,125", 0.125),
        ("−3", -3.0),
        ("+2", 2.0),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1,000,000", 1e6),
        ("1,5E+2", 150.0),
    ];
    for (text, value) in cases {
        assert_eq!(number::leading(text, &plain), Ok((value, "")), "{text}");
    }
    for text in ["", "abc", "nan", "inf", "1e999", "1 000", "1'000", "1.2.3", "-"] {
        assert_eq!(number::leading(text, &plain), Err(number::Unreadable::NotANumber), "{text}");
    }
}

#[test]
fn a_comma_before_three_digits_needs_evidence_from_the_file() {
    assert_eq!(number::leading("1,250", &source(b"a='0.5'")), Err(number::Unreadable::Ambiguous));
    assert_eq!(number::leading("1,250", &source(b"a='0,5'")), Ok((1.25, "")));
}

fn opened(bytes: &[u8]) -> (Option<String>, String) {
    let mut report = Report::default();
    let source = Source::open(&crate::testing::in_memory(&[("t.xml", bytes)]), "t.xml".as_ref(), None, &mut report);
    (source.map(|source| source.text), said(report))
}

#[test]
fn the_encoding_is_that_of_the_mark_or_else_of_the_declaration() {
    let text = "<?xml version='1.0' encoding='ISO-8859-1'?><a b='café'/>";
    let marked = format!("\u{feff}{text}");
    let saved = [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
    ];
    for bytes in saved {
        assert_eq!(opened(&bytes), (Some(text.into()), String::new()));
    }
    for text in
        ["<a b='café'/>", "<?xml version='1.0' encoding='utf-16'?><a b='café'/>", "<a encoding='latin1' b='é'/>"]
    {
        assert_eq!(opened(text.as_bytes()), (Some(text.into()), String::new()));
    }
}

#[test]
fn undecodable_bytes_are_replaced_with_a_warning_at_their_place() {
    let (text, said) = opened(b"<a\nb='caf\xe9'/>");
    assert_eq!(text.unwrap(), "<a\nb='caf\u{fffd}'/>");
    assert!(said.starts_with("warning: t.xml:2:7: t.xml has bytes that are not valid UTF-8"), "{said}");

    let (text, said) = opened(&"<a/>".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(text.is_none() && said.contains("UTF-16 without a byte-order mark"), "{said}");
}

#[test]
fn the_quirks_that_menge_tolerates_are_read() {
    let text = "<!-- a -- b --->\n<?xml verion=\"1.0\"?><Root> // remark > & more\n\
        <A x=1 y = '2'z=\"a & b < c\" w=\"&lt;&#65;\" v=“3”/></root> stray=\"text <Another>";
    let document = parse(text).unwrap();
    let values = ["x", "Y", "z", "w", "v"].map(|name| document.root().first("a").unwrap().attr(name).unwrap());
    assert_eq!(values, ["1", "2", "a & b < c", "<A", "3"]);
}

#[test]
fn broken_xml_is_explained_at_its_cause() {
    let cases = [
        ("<A>\n <B>\n</A>", "test.xml:2:3: <B> is not closed before </A>"),
        ("<A>\r <B>\r", "test.xml:2:3: <B> is not closed before the file ends"),
        ("<A>\n<B x=\"1 y=\"2\"/></A>", "test.xml:2:6: this quote is never closed"),
        ("<A><B x=1\" y=\"2\"/></A>", "this value has no opening quote"),
        ("<A><B x='1'\n<C/></A>", "the tag <B has no closing >"),
        ("<A x='1' x='2'/>", "x is given twice"),
        ("<A></B></A>", "</B> closes nothing"),
        ("<A><!-- x </A>", "comment is never closed"),
        ("  ", "the file is empty"),
        ("3 1 2", "not an XML file"),
        (&"<A>".repeat(100), "deeper than the limit"),
    ];
    for (text, expected) in cases {
        let message = parse(text).unwrap_err();
        assert!(message.contains(expected), "{text:?} gave {message}");
    }
}

const BOX: Spec =
    Spec::tag("Box", "", &[Attr::number("width", "m", "Its width").at_least(0.0), Attr::flag("open", "").or("1")]);

#[test]
fn one_check_reports_every_problem_and_groups_repeats() {
    let document =
        parse("<A><Box widht='1'/><Box widht='2'/><Box width='-1' open='maybe'/><Box width='20cm'/></A>").unwrap();
    let mut report = Report::default();
    let read: Vec<bool> = document.root().children().map(|node| BOX.read(node, &mut report).is_some()).collect();
    assert_eq!(read, [false, false, false, true]);
    let said = said(report);
    for expected in
        ["did you mean \"width\"?", "and 1 more like it", "at least 0 m, not -1", "must be a flag", "the \"cm\" after"]
    {
        assert!(said.contains(expected), "{expected} is not in {said}");
    }
}

#[test]
fn a_flood_of_different_problems_is_cut_short() {
    let mut report = Report::default();
    for i in 0..10_000 {
        report.error(None, format!("problem {i}"));
    }
    assert_eq!(report.errors(), 10_000);
    assert_eq!(report.into_diagnostics().len(), 51);
}

#[test]
fn a_setting_changes_only_the_elements_that_it_names() {
    let mut document =
        parse("<A><G name='a.b'><Box width='1'/></G><G><Box width='2'/><Box width='3'/></G></A>").unwrap();
    for (text, number) in ["G[a.b].Box.width=7", "G[#2].Box[#2].width=9"].into_iter().zip(0..) {
        assert!(text.parse::<Setting>().unwrap().apply(number, &mut document));
    }
    let widths: Vec<&str> = document.nodes().filter_map(|node| node.attr("width")).collect();
    assert_eq!(widths, ["7", "2", "9"]);
    assert!("=1".parse::<Setting>().is_err());
}

#[test]
fn parameters_are_put_into_attributes() {
    let expanded = |value: &str| {
        let declared =
            "<Parameter name='w' value='0,6'/><Parameter name='half' value='{w/2}'/><Parameter name='m' value='orca'/>";
        let source = Source::new("p".into(), format!("<P>{declared}<A v='{value}'/></P>").into(), Files::Disk);
        let mut report = Report::default();
        let mut documents = [Document::parse(source, &mut report).unwrap()];
        match substitute(&mut documents, &mut report) {
            Some(()) => documents[0].root().first("A").unwrap().attr("v").unwrap().to_owned(),
            None => report.into_diagnostics()[0].message.clone(),
        }
    };
    for (value, result) in [
        ("{w}", "0,6"),
        ("{ 4 - half * (1 + 1) / -2 }", "4.3"),
        ("{0.1+0.2}", "0.3"),
        ("{1e-1 - w - w}", "-1.1"),
        ("a {m} of {w*1}", "a orca of 0.6"),
        ("{wide}", "no parameter is named \"wide\""),
        ("{m + 1}", "the parameter m must be a number here"),
        ("{1 / (w - w)}", "divides by 0"),
        ("{2 w}", "cannot be read from \"w\""),
        ("{(w}", "ends too soon"),
        ("{w", "never closed"),
        (&format!("{{{}1}}", "(-".repeat(9000)), "nested too deeply"),
    ] {
        assert!(
            expanded(value) == result || result.len() > 9 && expanded(value).contains(result),
            "{value}: {}",
            expanded(value)
        );
    }
}

#[test]
fn the_lines_around_some_places_give_the_same_diagnostics_as_the_whole_file() {
    for line_break in ["\n", "\r\n", "\r", ""] {
        let text = ["<Root>", "<É/>", "  <First/><Second/>", "<Between/>", "\t<Last/>", "</Root>"].join(line_break);
        let document = parse(&text).unwrap();
        let spans = ["Second", "First", "Last"].map(|tag| document.root().first(tag).unwrap().place().span);
        let piece = document.source.lines_around(spans.into_iter());
        assert_eq!(piece.text.contains("Root"), line_break.is_empty());
        for span in spans {
            let [whole, cut] =
                [&*document.source, &piece].map(|it| Diagnostic::new(Severity::Warning, "here").at(it.at(span)));
            assert_eq!((cut.to_string(), cut.origin()), (whole.to_string(), whole.origin()));
        }
    }
}

#[test]
fn an_attribute_is_found_by_its_whole_name_however_it_is_spaced() {
    let mut document = parse("<A size_x = '1' SIZE\n='2' sizeé='3'/>").unwrap();
    document.set(0, "siz", "a=b");
    let root = document.root();
    assert_eq!(["size", "size_x", "siz", "si"].map(|name| root.attr(name)), [Some("2"), Some("1"), Some("a=b"), None]);
    assert_eq!(root.attrs().map(|(name, _)| name).collect::<Vec<_>>(), ["size_x", "SIZE", "sizeé", "siz"]);
}
