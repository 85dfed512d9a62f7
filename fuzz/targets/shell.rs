//! A command line, before it runs and after it has failed and passed.
#![no_main]

use sakshi_fuzz::watch::{POLICY, call, play, ran};
use sakshi_model::event::EventKind;

libfuzzer_sys::fuzz_target!(|command: &str| {
    let failure = ran(command, "error: no x", 1);
    play(
        &POLICY,
        [
            call(command),
            failure.clone(),
            failure.clone(),
            failure,
            call(command),
            ran(command, "1 failed, 2 passed in 0.03s", 0),
            EventKind::Stop("All tests pass.".into()),
        ],
    );
});
