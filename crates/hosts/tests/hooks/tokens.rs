//! Tokens, counted from hook to hook and by a review of the same transcript.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::PathBuf;

use jiff::Timestamp;
use sakshi_hosts::Host;
use sakshi_hosts::Host::{Claude, Codex, Gemini};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;
use crate::tape::review;

struct Growing {
    host: Host,
    live: Live,
    folder: TempDir,
}

impl Growing {
    fn new(host: Host) -> Self {
        Self { host, live: Live::new(host), folder: tempfile::tempdir().unwrap() }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("session.jsonl")
    }

    fn append(&self, text: &str) {
        let mut file = OpenOptions::new().create(true).append(true).open(self.path()).unwrap();
        file.write_all(text.as_bytes()).unwrap();
    }

    /// The tokens of the next hook's event, with the session stored in between.
    fn count(&mut self) -> Option<u64> {
        let payload = json!({"transcript_path": self.path(), "turn": self.live.now});
        let hook = self.live.read(stop_event(self.host), payload).unwrap();
        self.live.session = serde_json::from_value(json!(self.live.session)).unwrap();
        self.live.session.admit_with_tokens(&hook).last().unwrap().tokens
    }
}

fn time(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

fn claude(reply: i64, output: u64) -> Value {
    let usage = json!({"input_tokens": 1, "cache_creation_input_tokens": 99,
        "cache_read_input_tokens": 5_000, "output_tokens": output});
    json!({"type": "assistant", "timestamp": time(reply), "message": {"id": format!("msg_{reply:020}"),
        "content": [{"type": "text", "text": "Hm."}], "usage": usage}})
}

fn codex_usage(replies: u64) -> Value {
    json!({"input_tokens": 600 * replies, "cached_input_tokens": 500 * replies,
        "output_tokens": 10 * replies, "reasoning_output_tokens": 4 * replies})
}

fn codex_count(replies: u64) -> Value {
    let info =
        json!({"total_token_usage": codex_usage(replies), "last_token_usage": codex_usage(1)});
    json!({"type": "event_msg", "payload": {"type": "token_count", "info": info}})
}

fn gemini(reply: i64) -> Value {
    json!({"type": "gemini", "id": format!("{reply:036}"), "timestamp": time(reply), "content": "Hm.",
        "tokens": {"input": 600, "cached": 500, "output": 6, "thoughts": 4, "total": 610}})
}

/// The counts after each line, once a review and a single late hook have agreed with the last.
fn counts(host: Host, lines: &[Value]) -> Vec<u64> {
    let mut growing = Growing::new(host);
    let mut count = |line: &Value| {
        growing.append(&format!("{line}\n"));
        growing.count().unwrap_or(0)
    };
    let counts: Vec<_> = lines.iter().map(&mut count).collect();
    if host == Codex {
        count(&json!({"type": "event_msg", "payload": {"type": "user_message", "message": "On."}}));
    }
    assert_eq!(review(&growing.path()).last().unwrap().tokens.as_ref(), counts.last());
    growing.live = Live::new(host);
    assert_eq!(growing.count().as_ref(), counts.last());
    counts
}

#[test]
fn a_reply_that_is_written_again_counts_once_at_its_largest() {
    let lines = [claude(1, 1), claude(1, 10), claude(2, 10), claude(1, 1), claude(2, 10)];
    assert_eq!(counts(Claude, &lines), [101, 110, 220, 220, 220]);
    assert_eq!(counts(Gemini, &[1, 1, 2, 1, 2].map(gemini)), [110, 110, 220, 220, 220]);
    assert_eq!(counts(Codex, &[1, 1, 2, 2].map(codex_count)), [110, 110, 220, 220]);
}

#[test]
fn history_that_a_resumed_session_copies_is_not_counted_again() {
    let replies = || (1..=30).chain(1..=31);
    let lines: Vec<_> = replies().map(|reply| claude(reply, 10)).collect();
    assert_eq!(counts(Claude, &lines).pop(), Some(31 * 110));
    assert_eq!(counts(Gemini, &replies().map(gemini).collect::<Vec<_>>()).pop(), Some(31 * 110));
}

#[test]
fn short_ids_that_a_model_server_uses_again_are_new_replies() {
    let lines = [(1, "a"), (2, "b"), (3, "a")].map(|(reply, id)| {
        let mut line = claude(reply, 10);
        line["message"]["id"] = id.into();
        line
    });
    assert_eq!(counts(Claude, &lines), [110, 220, 330]);
}

#[test]
fn codex_totals_that_start_anew_or_are_told_twice_add_up() {
    let lines: Vec<_> = (1..=12).chain(1..=2).map(codex_count).collect();
    assert_eq!(counts(Codex, &lines).pop(), Some(14 * 110));
    let record = |replies| {
        let usage = json!({"usage": codex_usage(1), "thread_token_usage": codex_usage(replies)});
        json!({"type": "token_usage_record", "payload": usage})
    };
    let lines = [codex_count(1), record(2), codex_count(7), record(3)];
    assert_eq!(counts(Codex, &lines), [110, 220, 220, 330]);
}

#[test]
fn a_fork_of_codex_does_not_pay_for_its_parent() {
    let header = json!({"type": "session_meta", "payload": {"id": "child",
        "parent_thread_id": "parent", "subagent_history_start_ordinal": 2}});
    let numbered = |n| with(codex_count(n), json!({"ordinal": n}));
    assert_eq!(counts(Codex, &[header, numbered(1), numbered(2)]), [0, 0, 110]);
}

#[test]
fn without_a_record_or_a_request_there_is_no_count() {
    let mut growing = Growing::new(Claude);
    assert_eq!(growing.count(), None);
    growing.append(&format!(
        "not JSON \"usage\"\n{}\n",
        with(claude(1, 10), json!({"isSidechain": true}))
    ));
    assert_eq!(growing.count(), None);
    growing.append(&format!("{}\n", claude(2, 10)));
    let mut live = Live::new(Claude);
    assert_eq!(live.events("Stop", json!({"transcript_path": growing.path()}))[0].tokens, None);
    assert_eq!(growing.count(), Some(110));
}

#[test]
fn half_a_line_waits_and_a_file_that_is_written_anew_loses_nothing() {
    let (mut growing, second) = (Growing::new(Claude), claude(2, 10).to_string());
    growing.append(&format!("{}\n{}", claude(1, 10), &second[..40]));
    assert_eq!(growing.count(), Some(110));
    growing.append(&format!("{}\n{}\n", &second[40..], " ".repeat(100)));
    assert_eq!(growing.count(), Some(220));
    fs::write(growing.path(), format!("{second}\n{}\n", claude(3, 10))).unwrap();
    assert_eq!(growing.count(), Some(330));
}

#[test]
fn a_long_backlog_is_shared_out_among_hooks_and_a_huge_line_is_passed() {
    let mut growing = Growing::new(Claude);
    growing.append(&format!("{}\n{}\n{}\n", claude(1, 10), "x".repeat(9 << 20), claude(2, 10)));
    assert_eq!([(); 4].map(|()| growing.count().unwrap()), [110, 110, 110, 220]);
}
