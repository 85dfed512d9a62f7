//! Event lines through `Run::step`. State that is stored between them gives the same verdicts.
#![no_main]

use jiff::Timestamp;
use sakshi_appraisal::Seeds;
use sakshi_engine::{InMemoryQuestions, Run, SharedState};
use sakshi_evidence::TreeState;
use sakshi_fuzz::through_json;
use sakshi_fuzz::watch::{POLICY, check};
use sakshi_hosts::EventLine;
use sakshi_memory::InMemoryLessons;
use sakshi_model::Verdict;
use sakshi_model::event::Event;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let events: Vec<_> = text.lines().filter_map(|line| EventLine::read(line).event).collect();
    assert_eq!(verdicts(&events, false), verdicts(&events, true));
});

fn verdicts(events: &[Event], is_stored: bool) -> Vec<Verdict> {
    let (mut run, mut tree) = (Run::new(Timestamp::UNIX_EPOCH), TreeState::default());
    let (mut seeds, mut lessons, mut questions) =
        (Seeds::new(), InMemoryLessons::default(), InMemoryQuestions::new(&POLICY));
    let step = |event| {
        let mut shared =
            SharedState::new(&POLICY, &mut tree, &mut seeds, &mut lessons, &mut questions);
        let verdict = run.step(event, &mut shared);
        check(event, &verdict);
        if is_stored {
            (run, tree) = (through_json(&run), through_json(&tree));
        }
        verdict
    };
    events.iter().map(step).collect()
}
