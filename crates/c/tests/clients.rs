//! Checks that the headers are those of the source, and compiles and runs programs in C and C# against the libraries.

#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};
use std::process::Command;

fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Cargo puts the libraries beside the test's own program.
fn libraries() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("")
}

fn succeeds(command: &mut Command) -> String {
    let output =
        command.current_dir(here("tests")).output().unwrap_or_else(|why| panic!("cannot start {command:?}: {why}"));
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}\n{stdout}{}", String::from_utf8_lossy(&output.stderr));
    stdout
}

fn run_c(source: &str, is_static: bool) -> String {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let library = libraries().join(if is_static { "libthrong_c.a" } else { "libthrong_c.so" });
    let flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-I../../../include", source];
    succeeds(Command::new("cc").args(flags).arg(library).args(["-lm", "-lpthread", "-ldl", "-o"]).arg(&program));
    succeeds(&mut Command::new(program))
}

#[test]
fn a_c_program_has_the_results_of_rust_with_either_library() {
    let mut simulation = throng_engine::Simulation::open("doorway").unwrap();
    (0..10).for_each(|_| _ = simulation.step());
    for is_static in [false, true] {
        assert_eq!(run_c("own_api.c", is_static), simulation.state_hash().to_string());
    }
    assert_eq!(run_c("../../../examples/embedding.c", false), "133 agents; the last is at (-2.0, -4.0)\n");
}

#[test]
fn menges_functions_have_menges_meaning() {
    run_c("menge_api.c", false);
}

#[test]
fn a_csharp_client_of_menge_runs_on_a_renamed_library() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("Client.exe");
    std::fs::copy(libraries().join("libthrong_c.so"), folder.path().join("libMengeCore.so")).unwrap();
    succeeds(Command::new("mcs").arg("Client.cs").arg(format!("-out:{}", program.display())));
    succeeds(Command::new("mono").arg(program));
}

const OWN_HEAD: &str = "\
/* The C interface of throng. It is generated from crates/c, and docs/c.md explains it.
 *
 * Units are metres, seconds and radians, with z up. Texts are UTF-8. Each pointer is NULL, or valid for what it names.
 * A function that fills an array takes its `capacity`, and writes the number of items to `count` unless that is NULL.
 * A NULL array with a capacity of 0 only asks for that number. A text is filled likewise, and its `size` counts the NUL. */";

const MENGE_HEAD: &str = "\
/* Menge's C API, on throng. It is generated from crates/c, and docs/c.md explains it.
 *
 * Results in three dimensions have y up: the scene's (x, y) comes out as (x, elevation, y). A bad index gives 0, -1 or NULL.
 * `throng_error` in throng.h says why a call failed. */";

/// With `THRONG_WRITE_HEADERS` set, this test rewrites the headers.
#[test]
fn the_headers_are_generated_from_the_source() {
    for (name, head, sources) in [
        ("throng.h", OWN_HEAD, &["boundary.rs", "lifecycle.rs", "reading.rs", "changing.rs"][..]),
        ("menge_c_api.h", MENGE_HEAD, &["menge/mod.rs"]),
    ] {
        let mut config = cbindgen::Config {
            language: cbindgen::Language::C,
            header: Some(head.into()),
            include_guard: Some(name.to_uppercase().replace('.', "_")),
            cpp_compat: true,
            usize_is_size_t: true,
            line_length: 130,
            style: cbindgen::Style::Both,
            documentation_style: cbindgen::DocumentationStyle::C99,
            ..Default::default()
        };
        config.enumeration.rename_variants = cbindgen::RenameRule::QualifiedScreamingSnakeCase;
        let builder = cbindgen::Builder::new().with_config(config);
        let builder = sources.iter().fold(builder, |builder, source| builder.with_src(here("src").join(source)));
        let mut generated = Vec::new();
        builder.generate().unwrap().write(&mut generated);
        let path = here("../../include").join(name);
        if std::env::var_os("THRONG_WRITE_HEADERS").is_some() {
            std::fs::write(&path, &generated).unwrap();
        }
        assert!(
            std::fs::read(path).unwrap() == generated,
            "{name} is out of date; run this test with THRONG_WRITE_HEADERS=1"
        );
    }
}
