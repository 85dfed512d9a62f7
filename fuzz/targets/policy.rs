//! A policy file with its rules. One that is accepted can be run, and a repository's leaves the mode alone.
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
        let mut examples = Vec::new();
        for entry in layers.policy().rules().entries().take(8) {
            entry.rule.failed_examples().for_each(drop);
            let texts = entry.rule.breaks.iter().chain(&entry.rule.keeps).take(8);
            examples.extend(
                texts.flat_map(|it| [call(it), edited("a.ts", "", it), edited(it, "", "")]),
            );
        }
        play(layers.policy(), round.into_iter().cycle().take(7).chain(examples).chain(end));
    }
});
