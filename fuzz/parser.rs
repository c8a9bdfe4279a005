//! Fuzzes the parser that the variable `PARSER` names. One binary serves all, since each would take minutes to build.
#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| {
    // Coverage is repeatable only on one thread.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().expect("this is the first pool");
    std::env::var("PARSER").expect("PARSER is set, as by fuzz/run")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| throng::fuzzing::feed(&PARSER, bytes));
