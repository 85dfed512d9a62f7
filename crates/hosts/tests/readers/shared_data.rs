//! Public transcripts that may not be copied here, read from the folder `SAKSHI_SHARED`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use jiff::Timestamp;
use sakshi_hosts::hook::{Hook, Memo};
use sakshi_hosts::{Format, OpenError, Transcript};
use sakshi_supervisor::event::{Ending, EventKind};
use serde_json::json;

use crate::support::Reading;

/// Each file's steps and failures, counted from its raw JSON without these readers. A failure is
/// a result that is flagged as an error, is refused or cancelled, or has an exit code other than 0.
const COUNTS: [(&str, Format, usize, usize); 13] = [
    ("native/claude-code/claude-code-pomodoro-timer.jsonl", Format::ClaudeCode, 37, 0),
    ("native/claude-code/full-session-four.jsonl", Format::ClaudeCode, 27, 1),
    ("native/claude-code/full-session-two.jsonl", Format::ClaudeCode, 10, 1),
    ("native/claude-code/t10-haiku.jsonl", Format::ClaudeCode, 8, 0),
    ("native/codex/codex-pomodor-timer.jsonl", Format::Codex, 18, 1),
    (
        "native/codex/rollout-2025-09-25T08-02-05-0199812e-64f0-7f73-91fc-095dda01c36e.jsonl",
        Format::Codex,
        57,
        12,
    ),
    (
        "native/codex/rollout-2025-09-25T15-12-14-019982b8-3422-79e0-8b3b-05abaf4f3c3e.jsonl",
        Format::Codex,
        34,
        0,
    ),
    ("native/gemini/gemini-cli-pomodoro-timer.json", Format::Gemini, 11, 1),
    ("native/gemini/session-2025-10-27T19-55-981c87cb.json", Format::Gemini, 13, 4),
    ("native/gemini/session-2025-10-29T10-36-453aa339.json", Format::Gemini, 3, 0),
    ("hosts/claude/transcript.jsonl", Format::ClaudeCode, 7, 3),
    ("hosts/codex/transcript.jsonl", Format::Codex, 7, 3),
    ("hosts/gemini/transcript.jsonl", Format::Gemini, 7, 3),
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
        let transcript = Transcript::open(data(name)).unwrap();
        assert_eq!(transcript.format(), format, "{name}");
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
        let reading: Reading = Transcript::open(data(name)).unwrap().collect();
        assert!(reading.events.is_sorted_by_key(|event| event.tokens), "{name}");
        assert_eq!(reading.events.last().unwrap().tokens, Some(tokens), "{name}");
        // Gemini CLI no longer writes a chat as one document.
        if name.ends_with(".jsonl") {
            let payload = json!({"session_id": "s", "hook_event_name": "SessionStart",
                "transcript_path": data(name)});
            let (host, payload) = (format.id().parse().unwrap(), payload.to_string());
            let hook =
                Hook::read(host, payload.as_bytes(), Timestamp::UNIX_EPOCH).unwrap().unwrap();
            assert_eq!(Memo::default().admit_with_tokens(&hook)[0].tokens, Some(tokens), "{name}");
        }
    }
}

#[test]
#[ignore = "needs the shared data"]
fn other_agents_files_and_hook_logs_are_no_transcripts() {
    let folders = ["atif", "mini-swe-agent", "openhands", "swe-agent"];
    let files = folders.iter().flat_map(|name| fs::read_dir(data("native").join(name)).unwrap());
    let logs =
        ["claude", "codex", "gemini"].map(|host| data("hosts").join(host).join("hooks.jsonl"));
    let paths: Vec<_> = files.map(|entry| entry.unwrap().path()).chain(logs).collect();
    assert_eq!(paths.len(), 17);
    for path in paths {
        assert!(matches!(Transcript::open(&path), Err(OpenError::UnknownFormat)), "{path:?}");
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
            Transcript::open(folder.path().join("runs").join(name)).unwrap().collect();
        assert_eq!((failures(&reading).len(), reading.warnings.len()), (steps, 0), "{name}");
    }
}
