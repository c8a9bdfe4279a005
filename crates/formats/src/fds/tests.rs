use super::*;
use std::path::Path;
use throng_core::input::{Files, Span};

fn record(bytes: &[u8]) -> Vec<u8> {
    let length = (bytes.len() as u32).to_le_bytes();
    [&length, bytes, &length].concat()
}

/// A slice with frames at 0 and 10 s, in which each value is its index, plus 100 in the second.
fn slice_file(quantity: &str, bounds: [u32; 6]) -> Vec<u8> {
    let mut bytes: Vec<u8> =
        [quantity, "short", "unit"].iter().flat_map(|name| record(format!("{name:30.30}").as_bytes())).collect();
    bytes.extend(record(bytemuck::cast_slice(&bounds)));
    let count: u32 = bounds.chunks(2).map(|ends| ends[1] - ends[0] + 1).product();
    for time in [0.0f32, 10.0] {
        let values: Vec<f32> = (0..count).map(|index| index as f32 + 10.0 * time).collect();
        bytes.extend([record(&time.to_le_bytes()), record(bytemuck::cast_slice(&values))].concat());
    }
    bytes
}

/// The mesh has 2 by 1 by 2 cells.
fn index(keyword: &str, quantity: &str, unit: &str, bounds: [u32; 6]) -> String {
    let bounds = bounds.map(|bound| bound.to_string()).join("  ");
    format!(
        "GRID   Mesh\n 2 1 2 0\n\nTRNX\n 0\n 0 0.0\n 1 1.0\n 2 3.0\n\nTRNY\n 1\n skipped\n 0 5.0\n 1 6.0\n\nTRNZ\n 0\n 0 0.0\n 1 1.0\n 2 2.0\n\n\
        SLCF 1 # STRUCTURED & 0 2 0 1 1 1 ! 1\n missing.sf\n TEMPERATURE\n temp\n C\n\
        {keyword} 1 # STRUCTURED %a&b & {bounds} ! 2\n one.sf\n {quantity}\n short\n {unit}\n"
    )
}

fn read(folder: &Path, index: &str, slice: &[u8]) -> Result<Vec<Slice>, String> {
    std::fs::write(folder.join("run.smv"), index).unwrap();
    std::fs::write(folder.join("one.sf"), slice).unwrap();
    let scene = Source::of_text(folder.join("scene.xml"), "run.smv".into(), Files::Disk);
    let mut report = Report::default();
    let slices = read_slices(FileName { text: "run.smv", place: scene.at(Span::new(0..7)) }, &mut report);
    slices.ok_or_else(|| report.into_diagnostics().iter().map(ToString::to_string).collect())
}

const SOOT: &str = "SOOT EXTINCTION COEFFICIENT";
const PLANE: [u32; 6] = [0, 2, 0, 1, 2, 2];

#[test]
fn values_in_cells_lie_between_their_node_and_the_one_before() {
    let folder = tempfile::tempdir().unwrap();
    for line_end in ["\n", "\r\n"] {
        let slices =
            read(folder.path(), &index("SLCC", SOOT, "1/m", PLANE).replace('\n', line_end), &slice_file(SOOT, PLANE))
                .unwrap();
        let [Slice { hazard, height, edges, times, read }] = &slices[..] else { panic!("there is one slice") };
        assert_eq!(
            (*hazard, *height, edges, &times[..]),
            (Hazard::Extinction, 1.5, &[vec![0.0, 1.0, 3.0], vec![5.0, 6.0]], &[0.0, 10.0][..])
        );
        assert_eq!(read(1).unwrap(), [104.0, 105.0]);
    }
}

#[test]
fn a_volume_of_gas_at_nodes_gives_a_slice_for_each_level() {
    let folder = tempfile::tempdir().unwrap();
    let gas = "CARBON MONOXIDE VOLUME FRACTION";
    let volume = [0, 2, 0, 1, 0, 2];
    let slices = read(folder.path(), &index("SLCF", gas, "mol/mol", volume), &slice_file(gas, volume)).unwrap();
    assert_eq!(slices.iter().map(|slice| slice.height).collect::<Vec<_>>(), [0.0, 1.0, 2.0]);
    assert_eq!(slices[1].edges[0], [0.0, 0.5, 2.0, 3.0]);
    assert_eq!((slices[1].read)(0).unwrap(), [6e6, 7e6, 8e6, 9e6, 10e6, 11e6]);
}

#[test]
fn a_cut_or_mismatched_file_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let listing = index("SLCC", SOOT, "1/m", PLANE);
    let whole = slice_file(SOOT, PLANE);
    let mut damaged = whole.clone();
    damaged[146 + 44] = 9;
    let cases = [
        (&listing[..], &whole[..whole.len() - 3], "cut short in frame 2"),
        (&listing, &whole[..100], "is cut short"),
        (&listing, &damaged, "frame 2 is damaged"),
        (&listing, &slice_file("TEMPERATURE", PLANE), "from another run"),
        (&listing, &slice_file(SOOT, [0, 1, 0, 1, 2, 2]), "from another run"),
        (&listing[..40], &whole, "TRNX is cut short"),
        (&index("SLCC", SOOT, "1/m", [0, 3, 0, 1, 2, 2]), &whole, "does not lie within its mesh"),
        (&index("SLCC", SOOT, "1/m", [0, 2, 1, 1, 0, 2]), &whole, "no horizontal slice"),
        (&index("SLCC", SOOT, "1/ft", PLANE), &whole, "not in 1/m"),
    ];
    for (listing, slice, words) in cases {
        let message = read(folder.path(), listing, slice).err().unwrap_or_default();
        assert!(message.contains(words), "{words}: {message}");
    }
}

#[test]
fn a_list_that_has_lost_its_last_slices_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let listing = index("SLCC", SOOT, "1/m", PLANE).replace("one.sf", "run_1_2.sf");
    let slice = slice_file(SOOT, PLANE);
    std::fs::write(folder.path().join("run_1_2.sf"), &slice).unwrap();
    assert!(read(folder.path(), &listing, &slice).is_ok());
    std::fs::write(folder.path().join("run_1_3.sf"), &slice).unwrap();
    assert!(read(folder.path(), &listing, &slice).err().unwrap().contains("run_1_3.sf is not listed"));
}

/// The folder is the room fire of the fdsvismap project, and the values are those that `fdsreader` gives.
#[test]
#[ignore = "needs THRONG_FDS_ROOM_FIRE"]
fn real_smoke_has_the_values_of_another_reader() {
    let folder = std::path::PathBuf::from(std::env::var("THRONG_FDS_ROOM_FIRE").unwrap());
    let scene = Source::of_text(folder.join("scene.xml"), "model.smv".into(), Files::Disk);
    let slices =
        read_slices(FileName { text: "model.smv", place: scene.at(Span::new(0..9)) }, &mut Report::default()).unwrap();
    let frames: Vec<Vec<f32>> = slices.iter().map(|slice| (slice.read)(150).unwrap()).collect();
    assert!((frames[0][15 * 50 + 25] - 0.077807).abs() < 1e-6 && (slices[0].height - 2.05).abs() < 1e-6);
    for (frame, most) in frames.iter().zip([0.2931, 0.4369, 0.0348, 0.4372, 0.4248, 0.7957, 0.1227, 0.4390]) {
        assert!((frame.iter().copied().fold(0.0, f32::max) - most).abs() < 1e-4);
    }
}
