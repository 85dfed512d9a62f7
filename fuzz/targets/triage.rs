//! A batch of work. Nothing that was spent is given back, and a second run is like the first.
#![no_main]

use sakshi_budget::reference::Batch;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(Ok(batch)) = serde_json::from_str(text).map(Batch::new) else { return };
    let run = || {
        let mut statuses = Vec::new();
        let (store, _) = batch.run(|visit| statuses.push(visit.outcome.status()));
        (statuses, store.counters())
    };
    let first = run();
    for (scope, before) in batch.store.counters() {
        assert!(first.1.get(&scope).is_some_and(|after| *after >= before));
    }
    assert_eq!(first, run());
});
