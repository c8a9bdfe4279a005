use crate::Desk;

#[test]
fn a_comparison_tells_models_apart_and_keeps_names_as_text() {
    let (desk, name) = (Desk::new(), if cfg!(unix) { "<img>&'a" } else { "&'a" });
    desk.write(&format!("{name}.xml"), include_str!("../../scenes/doorway.xml"));
    let table = desk
        .succeeds(&format!("compare {name}.xml --models orca,Dummy --seeds 2 --set Generator.count_x=3 -o out.html"));
    let cell = |row: usize, column: usize| table.lines().nth(row).unwrap().split('|').nth(column).unwrap().trim();
    let mean = |row, column| cell(row, column).split(' ').next().unwrap().parse::<f64>().unwrap();
    assert_eq!([cell(0, 7), cell(2, 1), cell(3, 1), cell(2, 2)], ["Overlap %", "orca", "dummy", "100.0 ± 0.0"]);
    assert!(mean(3, 7) > mean(2, 7), "{table}");

    let page = String::from_utf8(desk.read("out.html")).unwrap();
    assert!(page.contains("&amp;&apos;a</h1>") && !page.contains("<img") && !page.contains("src="));
    assert_eq!((page.matches("<figure>").count(), page.matches("<path stroke").count()), (2, 66));
}

#[test]
fn a_wrong_model_is_named_before_anything_runs() {
    let outcome = Desk::new().throng("compare circle --models orca,helbnig");
    assert!(
        outcome.status == Some(1) && outcome.stderr.contains("did you mean \"helbing\"") && outcome.stdout.is_empty()
    );
}
