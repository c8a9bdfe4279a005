//! Dependencies run one way: between the crates, and between the folders of a crate.

use std::path::{Path, PathBuf};

/// In each folder, a module imports only from those that are listed before it.
const ORDERS: &[(&str, &[&str])] = &[
    ("crates/core/src", &["testing", "bit_set", "geom", "input", "frame", "draw", "sim", "spatial"]),
    ("src", &["render", "viewer", "cli"]),
];

/// Each crate, with what it must not depend on.
const FORBIDDEN: &[(&str, &[&str])] = &[
    ("core", &["throng-", "rusqlite"]),
    ("meshes", &["throng-crowd", "throng-formats", "throng-engine"]),
    ("formats", &["throng-crowd", "throng-flock", "throng-traffic"]),
    ("crowd", &["throng-formats", "rusqlite"]),
    ("flock", &["throng-crowd"]),
    ("traffic", &["throng-crowd"]),
    ("engine", &[]),
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn imports_run_one_way() {
    for (parent, order) in ORDERS {
        for folder in root().join(parent).read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if !folder.is_dir() {
                continue;
            }
            let row = order.iter().position(|row| folder.ends_with(row)).expect("every folder has a row");
            for file in sources(&folder) {
                let text = std::fs::read_to_string(&file).unwrap();
                let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
                for used in code.split("crate::").skip(1) {
                    let name =
                        used.trim_start_matches('{').split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                    // This macro belongs to `input`, but Rust exports every macro from the root.
                    let name = if name == "attributes" { "input" } else { name };
                    assert!(order[..=row].contains(&name), "{} uses crate::{name}", file.display());
                }
            }
        }
    }
}

#[test]
fn no_engine_crate_needs_a_command_line_signals_or_a_window() {
    for (name, forbidden) in FORBIDDEN {
        let manifest = std::fs::read_to_string(root().join(format!("crates/{name}/Cargo.toml"))).unwrap();
        let dependencies = manifest.split("[dependencies]").nth(1).unwrap().split("\n[").next().unwrap();
        for other in ["clap", "signal-hook", "glow", "winit", "egui"].iter().chain(*forbidden) {
            assert!(!dependencies.contains(other), "{name} depends on {other}");
        }
    }
}
