//! Public transcripts that may not be copied here, read from the folder `SAKSHI_SHARED`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use jiff::Timestamp;
use sakshi_hosts::hook::{Hook, HookSession};
use sakshi_hosts::{Archive, OpenError, formats};
use sakshi_model::event::{Ending, Event, EventKind};
use serde_json::json;

use crate::support::Reading;

/// Each file's steps and failures, counted from its raw JSON without these readers. A failure is
/// a result that is flagged as an error, is refused or cancelled, or has an exit code other than 0.
const COUNTS: [(&str, &str, usize, usize); 13] = [
    ("native/claude-code/claude-code-pomodoro-timer.jsonl", "claude-code", 37, 0),
    ("native/claude-code/full-session-four.jsonl", "claude-code", 27, 1),
    ("native/claude-code/full-session-two.jsonl", "claude-code", 10, 1),
    ("native/claude-code/t10-haiku.jsonl", "claude-code", 8, 0),
    ("native/codex/codex-pomodor-timer.jsonl", "codex", 18, 1),
    (
        "native/codex/rollout-2025-09-25T08-02-05-0199812e-64f0-7f73-91fc-095dda01c36e.jsonl",
        "codex",
        57,
        12,
    ),
    (
        "native/codex/rollout-2025-09-25T15-12-14-019982b8-3422-79e0-8b3b-05abaf4f3c3e.jsonl",
        "codex",
        34,
        0,
    ),
    ("native/gemini/gemini-cli-pomodoro-timer.json", "gemini", 11, 1),
    ("native/gemini/session-2025-10-27T19-55-981c87cb.json", "gemini", 13, 4),
    ("native/gemini/session-2025-10-29T10-36-453aa339.json", "gemini", 3, 0),
    ("hosts/claude/transcript.jsonl", "claude-code", 7, 3),
    ("hosts/codex/transcript.jsonl", "codex", 7, 3),
    ("hosts/gemini/transcript.jsonl", "gemini", 7, 3),
];

/// The tokens of each of those files, added up from its raw JSON in the same way.
const TOKENS: [u64; 13] = [
    68_407, 64_775, 63_247, 16_793, 48_971, 90_743, 71_168, 40_251, 63_876, 18_228, 8_080, 8_080,
    8_080,
];

fn data(name: &str) -> PathBuf {
    let shared = std::env::var_os("SAKSHI_SHARED").expect("SAKSHI_SHARED names the shared folder");
    Path::new(&shared).join("data").join(name)
}

/// For each result, whether it is a failure.
fn failures(reading: &Reading) -> Vec<bool> {
    let reports = reading.events.iter().filter_map(|event| match &event.kind {
        EventKind::Tool(_, report) => Some(report),
        _ => None,
    });
    reports.map(|report| report.exit_code != Some(0) && report.ending != Some(Ending::Ok)).collect()
}

#[test]
#[ignore = "needs the shared data"]
fn real_transcripts_have_their_steps_and_failures() {
    for (name, format, steps, failed) in COUNTS {
        let transcript = formats().open(data(name)).unwrap();
        assert_eq!(transcript.format.id, format, "{name}");
        let reading: Reading = transcript.collect();
        let failures = failures(&reading);
        assert_eq!(reading.warnings, [], "{name}");
        assert_eq!((reading.calls().len(), failures.len()), (steps, steps), "{name}");
        assert_eq!(failures.iter().filter(|&&is_failure| is_failure).count(), failed, "{name}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn real_transcripts_have_their_tokens_for_a_review_and_for_a_hook() {
    for ((name, format, ..), tokens) in COUNTS.into_iter().zip(TOKENS) {
        let reading: Reading = formats().open(data(name)).unwrap().collect();
        assert!(reading.events.is_sorted_by_key(|event| event.tokens), "{name}");
        assert_eq!(reading.events.last().unwrap().tokens, Some(tokens), "{name}");
        // Gemini CLI no longer writes a chat as one document.
        if name.ends_with(".jsonl") {
            let payload = json!({"session_id": "s", "hook_event_name": "SessionStart",
                "transcript_path": data(name)});
            let (host, payload) = (format.parse().unwrap(), payload.to_string());
            let hook =
                Hook::read(host, payload.as_bytes(), Timestamp::UNIX_EPOCH).unwrap().unwrap();
            assert_eq!(
                HookSession::default().admit_with_tokens(&hook)[0].tokens,
                Some(tokens),
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs the shared data"]
fn hook_logs_are_no_transcripts() {
    for host in ["claude", "codex", "gemini"] {
        let path = data("hosts").join(host).join("hooks.jsonl");
        assert!(matches!(formats().open(&path), Err(OpenError::UnknownFormat(_))), "{path:?}");
    }
}

/// Each file's steps, counted from its raw JSON, and whether the agent itself ended the run.
const BENCHMARKS: [(&str, &str, usize, bool); 14] = [
    ("swe-agent/6e44b9__sweagenttestrepo-1c2844.traj", "swe-agent", 4, true),
    ("swe-agent/apache__dubbo-7041.traj", "swe-agent", 25, false),
    ("swe-agent/marshmallow-code__marshmallow-1867.traj", "swe-agent", 12, true),
    ("swe-agent/pydicom__pydicom-1458.traj", "swe-agent", 11, true),
    ("mini-swe-agent/django__django-10999.traj.json", "mini-swe-agent", 17, true),
    ("mini-swe-agent/django__django-11163.traj.json", "mini-swe-agent", 12, true),
    ("mini-swe-agent/sympy__sympy-18199.traj.json", "mini-swe-agent", 53, true),
    ("openhands/demo1.events.json", "openhands", 4, true),
    ("openhands/django__django-13568.completion.json", "openhands", 50, false),
    ("openhands/django__django-16145.completion.json", "openhands", 28, true),
    ("openhands/sympy__sympy-13480.completion.json", "openhands", 17, true),
    ("atif/fix-git__6vk2hJ8_trajectory.json", "atif", 7, true),
    ("atif/t10-haiku.trajectory.json", "atif", 8, true),
    ("atif/t11-sonnet.trajectory.json", "atif", 3, true),
];

#[test]
#[ignore = "needs the shared data"]
fn real_trajectories_have_their_task_steps_and_stop() {
    for (name, format, steps, stops) in BENCHMARKS {
        let transcript = formats().open(data("native").join(name)).unwrap();
        assert_eq!(transcript.format.id, format, "{name}");
        let reading: Reading = transcript.collect();
        assert_eq!((reading.calls().len(), reading.warnings.len()), (steps, 0), "{name}");
        assert!(matches!(reading.events[1].kind, EventKind::Prompt(_)), "{name}");
        assert_eq!(
            matches!(reading.events.last().unwrap().kind, EventKind::Stop(_)),
            stops,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the shared data"]
fn real_trajectories_agree_with_the_same_runs_as_event_lines() {
    let twins = [
        (
            "swe-agent/apache__dubbo-7041.traj",
            "java-sweagent-2024.apache__dubbo-7041.deepseek-chat-v2",
        ),
        ("mini-swe-agent/django__django-10999.traj.json", "swev-mini-gemini3.django__django-10999"),
        ("mini-swe-agent/django__django-11163.traj.json", "swev-mini-gemini3.django__django-11163"),
        ("mini-swe-agent/sympy__sympy-18199.traj.json", "swev-mini-gemini3.sympy__sympy-18199"),
        (
            "openhands/django__django-13568.completion.json",
            "swev-openhands-claude35.django__django-13568",
        ),
        (
            "openhands/django__django-16145.completion.json",
            "swev-openhands-claude35.django__django-16145",
        ),
        (
            "openhands/sympy__sympy-13480.completion.json",
            "swev-openhands-claude35.sympy__sympy-13480",
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    Archive::open(&data("runs/runs.tar.gz")).unwrap().unpack(folder.path()).unwrap();
    // A command that went on has a second result here, and none in the event lines.
    let results = |path: PathBuf| -> Vec<_> {
        let mut answered = HashSet::new();
        let events = formats().open(path).unwrap().collect::<Reading>().events.into_iter();
        let result = |event: Event| match event.kind {
            EventKind::Tool(call, _) if call.id.clone().is_some_and(|id| !answered.insert(id)) => {
                None
            }
            EventKind::Tool(call, _) if call.input.ends_with("C-c") => Some(None),
            EventKind::Tool(call, report) => Some(Some((call.tool, report.exit_code))),
            _ => None,
        };
        events.filter_map(result).collect()
    };
    for (native, lines) in twins {
        let lines = folder.path().join(format!("runs/{lines}.jsonl"));
        assert_eq!(results(data("native").join(native)), results(lines), "{native}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn labelled_runs_have_the_steps_of_their_labels() {
    let folder = tempfile::tempdir().unwrap();
    let mut tar = Command::new("tar");
    tar.arg("-xzf").arg(data("runs/runs.tar.gz")).arg("-C").arg(folder.path());
    assert!(tar.status().unwrap().success());
    let labels = fs::read_to_string(data("runs/labels.csv")).unwrap();
    let rows: Vec<Vec<&str>> = labels.lines().skip(1).map(|row| row.split(',').collect()).collect();
    assert_eq!(rows.len(), 1030);
    for row in rows {
        let (name, steps) = (row[0], row[row.len() - 1].parse::<usize>().unwrap());
        let reading: Reading =
            formats().open(folder.path().join("runs").join(name)).unwrap().collect();
        assert_eq!((failures(&reading).len(), reading.warnings.len()), (steps, 0), "{name}");
    }
}
