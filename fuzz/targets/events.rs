//! Event lines through `Run::step`. State that is stored between them gives the same verdicts.
#![no_main]

use jiff::Timestamp;
use sakshi_appraisal::Seeds;
use sakshi_fuzz::through_json;
use sakshi_fuzz::watch::{POLICY, check};
use sakshi_hosts::EventLine;
use sakshi_supervisor::asking::Tray;
use sakshi_supervisor::event::Event;
use sakshi_supervisor::memory::Notebook;
use sakshi_supervisor::{Run, Tree, Verdict, World};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let events: Vec<_> = text.lines().filter_map(|line| EventLine::read(line).event).collect();
    assert_eq!(verdicts(&events, false), verdicts(&events, true));
});

fn verdicts(events: &[Event], is_stored: bool) -> Vec<Verdict> {
    let (mut run, mut tree) = (Run::new(Timestamp::UNIX_EPOCH), Tree::default());
    let (mut seeds, mut notebook, mut tray) =
        (Seeds::new(), Notebook::default(), Tray::new(&POLICY));
    let step = |event| {
        let mut world = World::new(&POLICY, &mut tree, &mut seeds, &mut notebook, &mut tray);
        let verdict = run.step(event, &mut world);
        check(event, &verdict);
        if is_stored {
            (run, tree) = (through_json(&run), through_json(&tree));
        }
        verdict
    };
    events.iter().map(step).collect()
}
