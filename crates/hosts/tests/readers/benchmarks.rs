//! The formats of SWE-agent, mini-swe-agent, OpenHands and ATIF.

use std::io::Cursor;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sakshi_hosts::{OpenError, formats};
use sakshi_model::event::EventKind;
use serde_json::{Value, json};

use crate::support::*;

/// Each file, its format, and how many of its first lines it takes to tell that.
const FILES: [(&str, &str, usize); 12] = [
    ("swe-agent-0.traj", "swe-agent", 4),
    ("swe-agent-1.traj", "swe-agent", 3),
    ("mini-1.json", "mini-swe-agent", 2),
    ("mini-2.json", "mini-swe-agent", 2),
    ("openhands-events.json", "openhands", 2),
    ("openhands-output.jsonl", "openhands", 1),
    ("openhands-sdk.jsonl", "openhands", 1),
    ("openhands-prompted.json", "openhands", 6),
    ("openhands-native.json", "openhands", 11),
    ("atif-claude.json", "atif", 4),
    ("atif-terminus.json", "atif", 7),
    ("atif-agents.jsonl", "atif", 1),
];

fn text(name: &str) -> String {
    fixture_text(&format!("benchmarks/{name}"))
}

/// The length of the first lines of a file.
fn opening(text: &str, lines: usize) -> usize {
    text.split_inclusive('\n').take(lines).map(str::len).sum()
}

fn values(name: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(&text(name)).into_iter().map(Result::unwrap).collect()
}

fn open(bytes: impl Into<Vec<u8>>) -> Result<sakshi_transcript::Transcript, OpenError> {
    formats().read(Cursor::new(bytes.into()))
}

#[test]
fn each_file_tells_its_story() {
    for (name, format, _) in FILES {
        assert_eq!(open(text(name)).unwrap().format.id, format, "{name}");
        let reading = Reading::of(text(name));
        assert_eq!(reading.warnings, [], "{name}");
        let stories: String = reading.runs().iter().map(Reading::story).collect();
        insta::assert_snapshot!(name, stories);
    }
}

#[test]
fn layout_and_order_of_keys_change_nothing() {
    for (name, ..) in FILES {
        let mut values = values(name);
        values.iter_mut().for_each(Value::sort_all_objects);
        let pretty: String = values.iter().map(|value| format!("{value:#}\n")).collect();
        let variants = [
            values.iter().map(Value::to_string).collect(),
            pretty.replace('\n', "\r\n"),
            pretty.lines().map(|line| format!("{}\n", line.trim())).collect(),
            format!("\u{feff}\n{pretty}"),
        ];
        for variant in variants {
            assert_eq!(Reading::of(variant), Reading::of(text(name)), "{name}");
        }
    }
}

#[test]
fn bare_lists_and_histories_have_the_same_calls() {
    let same = |name: &str, other: Value| {
        assert_eq!(
            Reading::of(other.to_string()).calls(),
            Reading::of(text(name)).calls(),
            "{name}"
        );
    };
    for name in ["mini-1.json", "mini-2.json"] {
        same(name, values(name)[0]["messages"].take());
    }
    for name in ["openhands-sdk.jsonl", "openhands-output.jsonl", "atif-agents.jsonl"] {
        same(name, values(name).into());
    }
    let steps = values("atif-terminus.json")[0]["trajectory"]["steps"].take();
    same("atif-terminus.json", json!({"reward": 1, "trajectory": steps}));
    let steps = values("swe-agent-0.traj")[0]["trajectory"].take();
    let messages = steps.as_array().unwrap().iter().flat_map(|step| {
        [
            json!({"role": "assistant", "agent": "a", "action": step["action"]}),
            json!({"role": "user", "agent": "a", "content": step["observation"]}),
        ]
    });
    same("swe-agent-0.traj", json!({"history": messages.collect::<Vec<_>>()}));
}

#[test]
fn times_tokens_names_and_projects_are_kept() {
    let facts = |name| {
        let last = Reading::of(text(name)).events.pop().unwrap();
        json!([last.run, last.project, last.at, last.tokens])
    };
    assert_eq!(facts("mini-1.json"), json!(["shop-1", "/shop", "2025-10-09T08:53:20Z", 70]));
    assert_eq!(
        facts("atif-claude.json"),
        json!(["claude-code", "/shop", "2026-03-01T10:00:00Z", 70])
    );
    assert_eq!(facts("atif-terminus.json"), json!(["shop__1", "/shop", null, null]));
    assert_eq!(
        facts("openhands-events.json"),
        json!([null, "/shop", "2025-03-01T10:00:26Z", null])
    );
}

#[test]
fn a_time_may_be_in_milliseconds_or_have_no_date() {
    let times = [json!(1_760_054_399_000_u64), json!("23:59:59.5"), json!("00:00:07")];
    let steps = times.map(|at| json!({"source": "user", "message": "Go.", "timestamp": at}));
    let events = Reading::of(json!({"steps": steps}).to_string()).events;
    let times: Vec<_> = events[1..].iter().map(|event| event.at.unwrap().to_string()).collect();
    assert_eq!(times, ["2025-10-09T23:59:59Z", "2025-10-09T23:59:59.5Z", "2025-10-10T00:00:07Z"]);
}

#[test]
fn pythons_non_finite_numbers_and_a_last_comma_are_no_fault() {
    let odd = text("mini-1.json").replace("\"info\": {", "\"info\": {\"a\": [NaN, -Infinity,\n], ");
    assert_eq!(Reading::of(odd), Reading::of(text("mini-1.json")));
}

#[test]
fn a_broken_line_is_named_and_costs_only_itself() {
    let broken =
        Reading::of(text("swe-agent-1.traj").replace("\"action\": \"ls\"", "\"action\": \"ls"));
    assert_eq!((broken.warned_lines(), broken.calls().len()), (vec![10], 6));

    let runs = text("atif-agents.jsonl");
    for line in 0..2 {
        let cut = |(at, text): (usize, &str)| {
            format!("{}\n", if at == line { &text[..30] } else { text })
        };
        let reading = Reading::of(runs.lines().enumerate().map(cut).collect::<String>());
        assert_eq!((reading.warned_lines(), reading.runs().len()), (vec![line as u64 + 1], 5));
    }
}

#[test]
fn a_file_cut_before_its_first_step_is_damaged_and_no_other_file() {
    let error = open(&text("swe-agent-0.traj")[..80]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "too damaged to read: line 4: the JSON document is cut short here"
    );
    assert!(!error.is_other_file());
    for other in [
        r#"{"shop-1": {"model_patch": ""}}"#,
        "[INFO] \"role\" {\n",
        r#"{"steps": [{"run": "make"}]}"#,
    ] {
        assert!(open(other).unwrap_err().is_other_file(), "{other}");
    }
}

#[test]
fn bulk_and_huge_strings_do_not_use_up_the_room_of_a_run() {
    let bulk = format!("\"{}\",", "x".repeat(1 << 20)).repeat(70);
    let huge = "é\\n".repeat(20) + &"y".repeat(70 << 20);
    let run = format!(
        r#"{{"trajectory": [{{"action": "a", "observation": "{huge}", "query": [{bulk}0]}},
            {{"action": "b", "observation": ""}}]}}"#
    );
    let reading = Reading::of(run);
    assert_eq!((reading.calls().len(), reading.warnings.len()), (2, 0));
}

/// The logs that OpenHands writes for a run of `steps` commands, if it shows the model `most`.
fn logs(task: &str, steps: usize, most: usize) -> impl Iterator<Item = Value> {
    let reply = |step| json!({"role": "assistant", "content": format!("<function=execute_bash>\n<parameter=command>echo {step}</parameter>\n</function>")});
    let result = json!({"role": "user", "content": "EXECUTION RESULT of [execute_bash]:\nok"});
    (0..steps).map(move |step| {
        let first = if step > most { step - step % most - 1 } else { 0 };
        let history = (first..step).flat_map(|earlier| [reply(earlier), result.clone()]);
        let messages: Vec<_> = [json!({"role": "user", "content": task})].into_iter().chain(history).collect();
        json!({"messages": messages, "response": {"choices": [{"message": reply(step)}]}, "cost": 0, "timestamp": step})
    })
}

/// Writes a file for each value, named against their order, and reads the runs that they make.
fn runs_of_files(values: impl Iterator<Item = Value>) -> Vec<Reading> {
    let folder = tempfile::tempdir().unwrap();
    let file = |(at, value): (usize, Value)| {
        write(&folder.path().join((999 - at).to_string()), &format!("{value:#}"))
    };
    let mut paths: Vec<PathBuf> = values.enumerate().map(file).collect();
    paths.sort();
    let read =
        |paths| sakshi_hosts::Session::open(paths).unwrap().map(|it| it.1).collect::<Reading>();
    formats().group_sessions(paths).iter().flat_map(|paths| read(paths).runs()).collect()
}

#[test]
fn the_logs_of_one_run_are_one_run() {
    let steps = |runs: Vec<Reading>| runs.iter().map(|run| run.calls().len()).collect::<Vec<_>>();
    assert_eq!(steps(runs_of_files(logs("A", 5, 99).chain(logs("B", 3, 99)))), [3, 5]);
    let condensed = runs_of_files(logs("A", 11, 4));
    assert_eq!(condensed, runs_of_files(logs("A", 11, 99)));
    assert_eq!(steps(condensed), [11]);
    let copies = logs("A", 3, 99).skip(2).chain(logs("A", 3, 99).skip(2));
    assert_eq!(steps(runs_of_files(copies)), [3, 3]);
}

#[test]
fn a_file_for_each_event_is_one_run() {
    let numbered = values("openhands-events.json")[0].as_array().unwrap().clone();
    for (name, events) in [
        ("openhands-events.json", numbered),
        ("openhands-sdk.jsonl", values("openhands-sdk.jsonl")),
    ] {
        assert_eq!(runs_of_files(events.into_iter()), [Reading::of(text(name))], "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cut_file_keeps_the_calls_before_the_cut_and_says_so(file in select(&FILES[..]), cut: Index) {
        let whole = text(file.0);
        let kept = &whole[..cut.index(whole.trim_end().len())];
        let transcript = match open(kept) {
            Ok(transcript) => transcript,
            Err(error) => {
                prop_assert!(kept.len() < opening(&whole, file.2), "{error}");
                return Ok(());
            }
        };
        let (reading, full): (Reading, _) = (transcript.collect(), Reading::of(whole.clone()));
        // The call that the cut goes through may lack what its record says after the arguments.
        let calls = reading.calls();
        prop_assert!(calls.len() <= full.calls().len());
        prop_assert!(full.calls().starts_with(&calls[..calls.len().saturating_sub(1)]));
        let is_between_lines = file.0.ends_with('l') && (kept.ends_with('\n') || whole[kept.len()..].starts_with('\n'));
        prop_assert_eq!(reading.warnings.is_empty(), is_between_lines);
    }

    #[test]
    fn scrambled_bytes_are_read_to_the_end(file in select(&FILES[..]), changes: [(Index, u8); 3]) {
        let mut bytes = text(file.0).into_bytes();
        let (told, size) = (opening(&text(file.0), file.2), bytes.len());
        let is_opening_whole = changes.iter().all(|(place, _)| place.index(size) >= told);
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = b"{}[]\",:\\\n\xc3 0"[usize::from(byte) % 12];
        }
        let transcript = match open(bytes) {
            Ok(transcript) => transcript,
            Err(error) => {
                prop_assert!(!is_opening_whole, "{error}");
                return Ok(());
            }
        };
        for run in transcript.collect::<Reading>().runs() {
            prop_assert_eq!(&run.events[0].kind, &EventKind::Start);
            // This finds the call of every result.
            run.story();
        }
    }
}
