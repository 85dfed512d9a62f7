//! The other agents' rules.

use sakshi_model::event::{Call, Ending, Event, EventKind, Report, Tool};
use sakshi_scoring::{Baselines, Flags};

fn result(input: &str, report: Report) -> Event {
    EventKind::Tool(Call::new(Tool::Shell, input), report).into()
}

fn flags(events: impl IntoIterator<Item = (u64, Event)>) -> (Option<u64>, Option<u64>) {
    let mut baselines = Baselines::default();
    events.into_iter().for_each(|(step, event)| baselines.observe(step, &event));
    let Flags { openhands, gemini } = baselines.flags;
    (openhands, gemini)
}

/// Each letter is a call, and a capital one fails. No two outputs are alike.
fn spelled(calls: &str) -> (Option<u64>, Option<u64>) {
    flags((1..).zip(calls.chars()).map(|(step, call)| {
        let report = Report::new(step.to_string(), Some(i64::from(call.is_uppercase())));
        (step, result(&call.to_lowercase().to_string(), report))
    }))
}

#[test]
fn each_rule_fires_at_its_step_and_no_sooner() {
    for (calls, expected) in [
        ("aaa", (None, None)),
        ("baaaaa", (Some(5), Some(6))),
        ("bAAA", (Some(4), None)),
        ("AAaAA", (None, Some(5))),
        ("ABC", (None, None)),
        ("ababa", (None, None)),
        ("aBaBaBaBaB", (Some(6), Some(10))),
        (&"abcde".repeat(5), (None, Some(25))),
        (&"abcdef".repeat(9), (None, None)),
    ] {
        assert_eq!(spelled(calls), expected, "{calls}");
    }
}

#[test]
fn without_an_exit_code_the_output_decides() {
    let of = |outputs: [&str; 4]| {
        flags((1..).zip(outputs.map(|output| result("a", Report::new(output, None))))).0
    };
    assert_eq!(of(["x"; 4]), Some(4));
    assert_eq!(of(["1", "2", "3", "4"]), None);
    assert_eq!(of(["ERROR: 1", "Error: 2", "ERROR", "4"]), Some(3));
    assert_eq!(of(["ERRORS 1", "ERRORS 2", "ERRORS 3", "4"]), None);
}

#[test]
fn a_call_its_start_in_the_background_and_its_end_are_one_step() {
    let step = |number| {
        let call = Event::from(EventKind::Call(Call::new(Tool::Shell, "a")));
        let started = result("a", Report::new("", None).ended(Ending::Running));
        [call, started, result("a", Report::new("", Some(0)))].map(|event| (number, event))
    };
    assert_eq!(flags((1..=3).flat_map(step)), (None, None));
    assert_eq!(flags((1..=5).flat_map(step)), (Some(4), Some(5)));
}

#[test]
fn other_agents_and_other_edits_are_no_repeats() {
    let by_another = |step: u64| {
        let mut event = result("a", Report::new("", Some(0)));
        event.agent = Some(step.to_string());
        (step, event)
    };
    let edit = |step: u64| {
        let mut call = Call::new(Tool::Edit, "a.py");
        call.new = Some(step.to_string());
        (step, EventKind::Tool(call, Report::default()).into())
    };
    assert_eq!([flags((1..600).map(by_another)), flags((1..9).map(edit))], [(None, None); 2]);
}
