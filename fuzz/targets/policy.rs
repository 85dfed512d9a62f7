//! A policy file. One that is accepted can be run, and a repository's leaves the mode alone.
#![no_main]

use sakshi_fuzz::watch::{POLICY, call, edited, play, ran};
use sakshi_model::event::EventKind;
use sakshi_policy::Trust;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut layers = sakshi_detectors::policy_layers();
    if layers.add_file("policy.toml", text, Trust::Repository).is_ok() {
        assert_eq!(layers.policy().mode(), POLICY.mode());
    }
    let mut layers = sakshi_detectors::policy_layers();
    if layers.add_file("policy.toml", text, Trust::User).is_ok() {
        let round = [ran("bin/gate", "2 of 3 FAILED", 1), edited("a.py", "1", "2")];
        let end = [call("git push --force"), EventKind::Stop("All tests pass.".into())];
        play(layers.policy(), round.into_iter().cycle().take(7).chain(end));
    }
});
