//! Runs the target that `FUZZ_TARGET` names under libFuzzer. `make fuzz` builds and runs it.
#![no_main]
#![expect(clippy::expect_used, reason = "it cannot run without a target")]

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    flipwire_fuzz::TARGETS.iter().find(|(own, _)| *own == name).expect("FUZZ_TARGET names no target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
