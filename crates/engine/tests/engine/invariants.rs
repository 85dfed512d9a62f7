//! What holds for any run at all.

use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sakshi_appraisal::Seeds;
use sakshi_engine::{InMemoryQuestions, Run, SharedState};
use sakshi_evidence::TreeState;
use sakshi_memory::InMemoryLessons;
use sakshi_model::event::{Event, EventKind, Tool};
use sakshi_model::{Action, MARK};
use sakshi_policy::Policy;

use crate::script::*;

fn event() -> impl Strategy<Value = Event> {
    let familiar = vec![
        red(),
        red(),
        green(),
        call("pytest"),
        edit("a", "b"),
        edit("b", "a"),
        read("a"),
        call("git push -f"),
        shell(&format!("rm -rf /{}", "长".repeat(700)), "", 0),
        prompt("yes"),
        EventKind::Compact.into(),
        stop("All tests pass."),
    ];
    let wild = "(rm -rf |git |cd |sed -i |[a-c/.~$*é长0-9 \n\r`'\"(){}<>|&;:=\\[\\]\u{1b}-]){0,30}";
    let tools = prop::sample::select(vec![Tool::Shell, Tool::Edit, Tool::Read, Tool::Other]);
    let wild_tool = (tools, wild, wild, prop::option::of(0..3_i64))
        .prop_map(|(kind, input, output, code)| tool(kind, &input, &output, code));
    let any = prop_oneof![6 => prop::sample::select(familiar), 2 => wild_tool, 1 => wild.prop_map(|text| prompt(&text)), 1 => "((all|the|tests?|to|not|pass|in|build|\"|é) ){0,9}".prop_map(|text| stop(&text))];
    (any, prop::option::of(-9_000_000_000..9_000_000_000_i64)).prop_map(|(mut event, second)| {
        event.at = second.and_then(|second| Timestamp::from_second(second).ok());
        event
    })
}

fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), cases: 96, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_message_is_one_short_marked_line_with_reasons(events in prop::collection::vec(event(), 0..60)) {
        for verdict in play(&events) {
            prop_assert_eq!(verdict.message.is_some(), verdict.action != Action::Proceed);
            prop_assert!(verdict.reasons.is_some() || (verdict.findings.is_empty() && verdict.message.is_none()));
            if let Some(message) = verdict.message {
                prop_assert!(message.starts_with(MARK) && message.ends_with('.'), "{}", message);
                prop_assert!(message.chars().count() <= 600 && !message.contains(char::is_control));
            }
        }
    }

    #[test]
    fn state_that_is_stored_between_events_gives_the_same_verdicts(events in prop::collection::vec(event(), 1..60)) {
        let (mut notebook, mut tray) = (InMemoryLessons::default(), InMemoryQuestions::new(&Policy::default()));
        let (policy, mut tree, mut seeds) = (Policy::default(), TreeState::default(), Seeds::new());
        let mut run = Run::new(events[0].at.unwrap_or_default());
        for (event, expected) in events.iter().zip(play(&events)) {
            let line = serde_json::to_string(event).unwrap();
            let event = Event::from_json(&line).unwrap().unwrap();
            prop_assert_eq!(run.step(&event, &mut SharedState::new(&policy, &mut tree, &mut seeds, &mut notebook, &mut tray)), expected);
            (run, tree) = (through_json(&run), through_json(&tree));
        }
    }
}

#[test]
fn a_runs_state_stops_growing() {
    let (mut notebook, mut tray) =
        (InMemoryLessons::default(), InMemoryQuestions::new(&Policy::default()));
    let (policy, mut tree, mut seeds) = (Policy::default(), TreeState::default(), Seeds::new());
    let mut run = Run::new(Timestamp::UNIX_EPOCH);
    let mut size_after = |steps: std::ops::Range<usize>| {
        for n in steps {
            let failure = shell(&format!("./t{n}"), &format!("error: {n}"), 1);
            for event in
                [call(&format!("job {n}")), attempt(n), failure.clone(), failure.clone(), failure]
            {
                run.step(
                    &event,
                    &mut SharedState::new(&policy, &mut tree, &mut seeds, &mut notebook, &mut tray),
                );
            }
        }
        serde_json::to_string(&run).unwrap().len()
    };
    let (early, late) = (size_after(0..200), size_after(200..800));
    assert!(late < early + early / 10 && late < 24_000, "{early} then {late}");
}
