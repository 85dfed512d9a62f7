//! Bad payloads and bad transcripts.

use jiff::Timestamp;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use sakshi_hosts::Host;
use sakshi_hosts::hook::{Hook, HookError, HookSession};
use sakshi_model::event::EventKind;
use serde_json::{Value, json};

use crate::say;
use crate::support::*;
use crate::tape::{TRAPS, payloads};

fn read(host: Host, payload: impl AsRef<[u8]>) -> Result<Option<Hook>, HookError> {
    Hook::read(host, payload.as_ref(), Timestamp::UNIX_EPOCH)
}

#[test]
fn an_error_names_its_cause_and_quotes_nothing() {
    let cases = [
        (" \n", "is empty"),
        (r#"{"session_id": "hunter2"#, "is truncated"),
        ("hunter2", "is not JSON"),
        (r#"["hunter2"]"#, "is not JSON"),
        (r#"{"a": hunter2}"#, "is not JSON"),
        (r#"{"session_id": "hunter2"}"#, "`hook_event_name`"),
        (r#"{"hook_event_name": "SessionStart", "session_id": ""}"#, "`session_id`"),
        (r#"{"hook_event_name": "hunter2", "session_id": "s"}"#, "unknown event"),
    ];
    for host in Host::ALL {
        for (payload, cause) in cases {
            let message = read(host, payload).unwrap_err().to_string();
            assert!(message.contains(cause) && !message.contains("hunter2"), "{message}");
        }
    }
}

#[test]
fn another_hosts_event_is_unknown_and_an_idle_one_is_nothing() {
    let event = |name| json!({"hook_event_name": name, "session_id": "s"}).to_string();
    assert_eq!(read(Host::Gemini, event("Stop")), Err(HookError::UnknownEvent(Host::Gemini)));
    assert_eq!(read(Host::Gemini, event("PreCompress")), Ok(None));
    assert_eq!(read(Host::Codex, event("PreToolUse")), Err(HookError::Missing("tool_name")));
}

#[test]
fn bytes_that_are_not_utf8_are_replaced() {
    let payload =
        b"{\"hook_event_name\":\"BeforeAgent\",\"session_id\":\"s\",\"prompt\":\"a\xffb\"}";
    let hook = read(Host::Gemini, payload).unwrap().unwrap();
    assert_eq!(HookSession::default().admit(&hook)[0].kind, EventKind::Prompt("a\u{fffd}b".into()));
}

#[test]
fn a_huge_output_keeps_its_ends() {
    for filler in ["x", "\\", "\"", "\\\"\n", "é\u{1}"] {
        let error = format!("Exit code 1\n{}the end", filler.repeat(1 << 20));
        let payload = with(bash("1", "make"), json!({"error": error}));
        let events = Live::new(Host::Claude).events("PostToolUseFailure", payload);
        let EventKind::Tool(_, report) = &events[1].kind else { panic!("no result") };
        assert_eq!(report.exit_code, Some(1));
        assert!(report.output.len() < 1 << 20 && report.output.ends_with("the end"));
    }
}

#[cfg(unix)]
#[test]
fn a_transcript_that_is_a_pipe_a_folder_or_a_terabyte_is_no_obstacle() {
    let folder = tempfile::tempdir().unwrap();
    let [pipe, sparse, absent] = ["pipe", "sparse", "absent"].map(|name| folder.path().join(name));
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::fs::File::create(&sparse).unwrap().set_len(1 << 40).unwrap();
    for path in [pipe, sparse, absent, folder.path().to_owned()] {
        let payload = with(bash("1", "make"), json!({"transcript_path": path}));
        let mut live = Live::new(Host::Codex);
        assert_eq!(live.hear("PreToolUse", payload.clone()), ["call make"]);
        assert_eq!(live.hear("PostToolUse", payload), ["make -> unknown"]);
    }
}

/// Replaces one value at any depth.
fn replace(value: &mut Value, path: &[Index], junk: Value) {
    match (value, path) {
        (Value::Object(members), [step, rest @ ..]) if !members.is_empty() => {
            let chosen = step.index(members.len());
            replace(members.values_mut().nth(chosen).unwrap(), rest, junk);
        }
        (Value::Array(items), [step, rest @ ..]) if !items.is_empty() => {
            replace(step.get_mut(items), rest, junk);
        }
        (value, _) => *value = junk,
    }
}

fn junk() -> impl Strategy<Value = Value> {
    let odd = json!([null, true, i64::MAX, -1.5, [], {}, [[{}]], "", "Exit code ", "toolu_009"]);
    prop_oneof![select(odd.as_array().unwrap().clone()), any::<String>().prop_map(Value::from)]
}

proptest! {
    #![proptest_config(Config {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn damaged_payloads_in_any_order_give_events_of_their_session_and_never_an_allow(
        (host, name) in select(&TRAPS[..]),
        picks in vec((any::<Index>(), vec(any::<Index>(), 1..4), junk(), 0..3_usize), 1..80),
    ) {
        let (recorded, mut session) = (payloads(name), HookSession::default());
        for (pick, path, junk, event) in picks {
            let mut payload = pick.get(&recorded).clone();
            payload["transcript_path"] = Value::Null;
            payload["agent_transcript_path"] = Value::Null;
            replace(&mut payload, &path, junk);
            let Ok(Some(hook)) = read(host, payload.to_string()) else { continue };
            for event in session.admit(&hook) {
                prop_assert_eq!(event.run.as_deref(), Some(hook.session()));
            }
            let says = [say::deny, say::block, say::advice].map(|say| (event, say("T")));
            let reply = session.respond(&hook, &says).unwrap_or_default();
            prop_assert!(["allow", "ask", "defer"].iter().all(|word| !reply.contains(word)));
        }
    }

    #[test]
    fn a_cut_payload_is_truncated((host, name) in select(&TRAPS[..]), pick: Index, cut: Index) {
        let payload = pick.get(&payloads(name)).to_string();
        let start = &payload.as_bytes()[..1 + cut.index(payload.len() - 1)];
        prop_assert!(matches!(read(host, start), Err(HookError::Truncated)));
    }
}
