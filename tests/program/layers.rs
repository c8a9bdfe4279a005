//! A folder of `src` imports only from the rows above its own.

use std::path::{Path, PathBuf};

const ROWS: &[&str] = &[
    "geom", "input", "frame", "draw", "sim", "spatial", "nav", "measure", "crowd", "flock", "traffic", "record",
    "project", "study", "render", "viewer", "cli",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn imports_run_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for folder in root.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let row = ROWS.iter().position(|row| folder.ends_with(row)).expect("every folder has a row");
        for file in sources(&folder) {
            let code: String = std::fs::read_to_string(&file)
                .unwrap()
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"))
                .collect();
            for used in code.split("crate::").skip(1) {
                let name = used.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(name == "testing" || ROWS[..=row].contains(&name), "{} uses crate::{name}", file.display());
            }
        }
    }
}
