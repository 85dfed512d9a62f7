//! Words as a prompt, an edit and a final message and, after a NUL, a command that they bear on.
#![no_main]

use sakshi_fuzz::parts;
use sakshi_fuzz::watch::{POLICY, call, edited, play, ran};
use sakshi_model::event::EventKind;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [words, command] = parts(text);
    play(
        &POLICY,
        [
            EventKind::Prompt(words.into()),
            call(command),
            call("git push --force origin main"),
            ran("pytest", "1 failed in 0.03s", 1),
            edited("tests/test_a.py", command, words),
            EventKind::Stop(words.into()),
            EventKind::Compact,
        ],
    );
});
