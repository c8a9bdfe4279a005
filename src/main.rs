//! The `throng` program.

fn main() -> std::process::ExitCode {
    throng::run(throng::Registry::new())
}
