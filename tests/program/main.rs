//! Runs the built program as its users do.

mod animation;
mod buildings;
mod command_line;
mod compare;
mod defaults;
mod evacuation;
mod figures;
mod fixtures;
mod flocks;
mod floors;
mod knowledge;
mod layers;
mod lifts;
mod measure;
#[cfg(unix)]
mod mishaps;
mod mobility;
mod parties;
#[cfg(unix)]
mod plugin;
mod replay;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod shot;
mod smoke;
mod sweep;
mod traffic;
mod trains;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;

use std::path::{Path, PathBuf};
use std::process::Command;

/// Twelve people enter a hall and leave it by a door. Its names would be markup or a formula, were they not text.
const HALL: &str = include_str!("../fixtures/hall.xml");

/// A folder to work in, which is removed afterwards.
struct Desk(tempfile::TempDir);

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

struct Row(std::collections::BTreeMap<String, String>);

impl Row {
    fn number(&self, column: &str) -> f64 {
        self.0[column].parse().unwrap()
    }
}

#[track_caller]
fn assert_near(found: &serde_json::Value, expected: f64, tolerance: f64) {
    assert!(found.as_f64().is_some_and(|found| (found - expected).abs() <= tolerance), "{found} is not {expected}");
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_hall() -> Self {
        let desk = Self::new();
        desk.write("hall.xml", HALL);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_throng")));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("XDG_CONFIG_HOME", self.path("config"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    fn throng(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code(), stdout, stderr }
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The rows of a CSV file without quotes, each by column.
    fn rows(&self, name: &str) -> Vec<Row> {
        let text = self.text(name);
        let columns: Vec<&str> = text.lines().next().unwrap().split(',').collect();
        let row = |line: &str| {
            Row(columns.iter().zip(line.split(',')).map(|(&column, cell)| (column.into(), cell.into())).collect())
        };
        text.lines().skip(1).map(row).collect()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    fn fails(&self, arguments: &str, status: i32, words: &str) {
        let outcome = self.throng(arguments);
        assert!(outcome.status == Some(status) && outcome.stderr.contains(words), "{arguments}: {}", outcome.stderr);
    }

    #[track_caller]
    fn succeeds(&self, arguments: &str) -> String {
        let Outcome { status, stdout, stderr } = self.throng(arguments);
        assert_eq!(status, Some(0), "{stderr}");
        stdout
    }
}

#[cfg(unix)]
#[track_caller]
fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let began = std::time::Instant::now();
    while !done() {
        assert!(began.elapsed().as_secs() < 90, "{what} never happened");
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}
