//! One run that a benchmark's folder records in several forms.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::shared_data::shared;

const CALLS: [&str; 3] = ["ls", "cat cart.py", "pytest -q"];
const OTHER_CALLS: [&str; 3] = ["ls", "cat cart.py", "pytest -x"];

/// A line of OpenHands' `output.jsonl`.
pub(crate) fn evaluated(instance: &str, calls: &[&str]) -> String {
    let events = calls.iter().enumerate().flat_map(|(n, command)| {
        let id = 2 * n;
        [
            json!({"id": id, "source": "agent", "action": "run", "args": {"command": command}}),
            json!({"id": id + 1, "source": "agent", "cause": id, "observation": "run", "content": "ok"}),
        ]
    });
    let history: Vec<_> = events.collect();
    format!("{}\n", json!({"instance_id": instance, "test_result": {}, "history": history}))
}

/// OpenHands' log of its last call of the model.
fn logged(calls: &[&str]) -> String {
    let turns = calls.iter().enumerate().flat_map(|(n, command)| {
        let function = json!({"name": "execute_bash", "arguments": json!({"command": command}).to_string()});
        [
            json!({"role": "assistant", "tool_calls": [{"id": n.to_string(), "function": function}]}),
            json!({"role": "tool", "tool_call_id": n.to_string(), "content": "ok"}),
        ]
    });
    let task = json!({"role": "user", "content": "Mend the cart."});
    let messages: Vec<_> = [task].into_iter().chain(turns).collect();
    json!({"messages": messages, "response": {}, "kwargs": {}}).to_string()
}

pub(crate) fn converted(session: &str, calls: &[&str]) -> String {
    let step = |(n, command): (usize, &&str)| {
        let call = json!({"tool_call_id": n.to_string(), "function_name": "bash", "arguments": {"command": command}});
        json!({"step_id": n + 1, "source": "agent", "message": "", "tool_calls": [call]})
    };
    let steps: Vec<_> = calls.iter().enumerate().map(step).collect();
    json!({"schema_version": "ATIF-v1.5", "session_id": session, "agent": {"name": "x"}, "steps": steps})
        .to_string()
}

fn claudes(session: &str, calls: &[&str]) -> String {
    let line = |(n, command): (usize, &&str)| {
        let call = json!({"type": "tool_use", "id": format!("t{n}"), "name": "Bash", "input": {"command": command}});
        let message = json!({"role": "assistant", "content": [call]});
        let line = json!({"type": "assistant", "sessionId": session, "uuid": format!("u{n}"), "message": message});
        format!("{line}\n")
    };
    calls.iter().enumerate().map(line).collect()
}

fn evaluation() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("out/output.jsonl", evaluated("a", &CALLS) + &evaluated("b", &OTHER_CALLS));
    sandbox.write("out/llm_completions/a/1.json", logged(&CALLS));
    sandbox.write("out/llm_completions/b/1.json", logged(&OTHER_CALLS));
    sandbox
}

/// Each run's file, and the one that it repeats.
fn twins(sandbox: &Sandbox) -> Value {
    let runs = sandbox.run(&["review", "out", "--json"]).ok().json_lines();
    runs.iter().map(|run| json!([run["file"], run["same_as"]])).collect()
}

#[test]
fn a_person_sees_each_run_once_and_a_script_every_record() {
    let sandbox = evaluation();
    let ran = sandbox.run(&["review", "out"]).ok();
    assert!(ran.stdout.starts_with("2 runs of 6 steps"), "{ran}");
    assert_eq!(
        ran.stderr,
        "note: left out out/llm_completions/a/1.json, a second record of a run in out/output.jsonl, \
         and 1 more like it (--json has them under `same_as`)\n"
    );
    assert_eq!(
        twins(&sandbox),
        json!([
            ["out/llm_completions/a/1.json", "out/output.jsonl"],
            ["out/llm_completions/b/1.json", "out/output.jsonl"],
            ["out/output.jsonl", null],
            ["out/output.jsonl", null],
        ])
    );
}

#[test]
fn a_label_on_any_record_scores_the_run_once() {
    let sandbox = evaluation();
    sandbox.write("out/trial/agent/own.jsonl", claudes("s", &["make"]));
    sandbox.write("out/trial/agent/trajectory.json", converted("s", &["make"]));
    for (name, labels) in [
        ("ids.json", r#"{"resolved": ["a", "trial"]}"#),
        ("files.csv", "file,resolved\na/1.json,1\nb,0\ntrajectory.json,1"),
    ] {
        sandbox.write(name, labels);
        let ran = sandbox.run(&["review", "out", "--json", "--ablate", "--labels", name]).ok();
        let sheet = ran.json_lines().remove(0);
        let all = &sheet["groups"][0];
        let counts = json!([all["resolved_runs"], all["failed_runs"], sheet["left_out"]]);
        assert_eq!(counts, json!([2, 1, []]), "{name}");
    }
}

#[test]
fn attempts_that_went_alike_each_keep_their_own_conversion() {
    let sandbox = Sandbox::new();
    for trial in ["1", "2"] {
        sandbox.write(format!("out/{trial}/atif.json"), converted(trial, &CALLS));
        sandbox.write(format!("out/{trial}/own.json"), evaluated("a", &CALLS));
    }
    assert_eq!(
        twins(&sandbox),
        json!([
            ["out/1/atif.json", "out/1/own.json"],
            ["out/1/own.json", null],
            ["out/2/atif.json", "out/2/own.json"],
            ["out/2/own.json", null],
        ])
    );
}

#[test]
fn runs_that_only_resemble_each_other_stay_apart() {
    for (why, one, other) in [
        ("two agents", claudes("s", &CALLS), evaluated("a", &CALLS)),
        ("two attempts", evaluated("a", &CALLS), evaluated("a", &CALLS)),
        ("one task", evaluated("a", &CALLS), converted("a", &OTHER_CALLS)),
        ("too short to tell", evaluated("a", &CALLS[..2]), logged(&CALLS[..2])),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("out/1", one);
        sandbox.write("out/2", other);
        assert_eq!(twins(&sandbox), json!([["out/1", null], ["out/2", null]]), "{why}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn of_the_public_transcripts_one_is_a_conversion_of_another() {
    let folder = shared("data/native");
    let ran = Sandbox::new().run(&["review", "--json", folder.to_str().unwrap()]).ok();
    let mut runs = ran.json_lines();
    runs.retain(|run| !run["same_as"].is_null());
    let names = ["atif/t10-haiku.trajectory.json", "claude-code/t10-haiku.jsonl"];
    let found = runs.iter().map(|run| json!([run["file"], run["same_as"]]));
    assert_eq!(Vec::from_iter(found), [json!(names.map(|name| folder.join(name)))]);

    // Without its session's id, the conversion is known by its calls.
    let sandbox = Sandbox::new();
    let [conversion, own] = names.map(|name| std::fs::read_to_string(folder.join(name)).unwrap());
    sandbox.write("out/1", conversion.replace(runs[0]["run"].as_str().unwrap(), "renamed"));
    sandbox.write("out/2", own);
    assert_eq!(twins(&sandbox), json!([["out/1", "out/2"], ["out/2", null]]));
}
