//! Grouping files into sessions, and reading them as one.

use std::fs;
use std::path::{Path, PathBuf};

use sakshi_hosts::{Item, Session, SessionPaths, formats};
use sakshi_model::event::EventKind;
use serde_json::json;
use tempfile::tempdir;
use walkdir::WalkDir;

use crate::support::*;

fn files(sessions: &[SessionPaths]) -> Vec<Vec<&Path>> {
    sessions.iter().map(|session| session.all().collect()).collect()
}

fn claude_call(session: &str, agent: Option<&str>, second: u32, command: &str) -> String {
    let call = json!({"type": "tool_use", "id": format!("toolu_{command:_>24}"), "name": "Bash", "input": {"command": command}});
    let line = json!({
        "type": "assistant",
        "sessionId": session,
        "isSidechain": agent.is_some(),
        "agentId": agent,
        "timestamp": format!("2025-11-01T10:{:02}:{:02}Z", second / 60, second % 60),
        "message": {"content": [call]},
    });
    format!("{line}\n")
}

fn codex_header(id: &str, parent: Option<&str>) -> String {
    let source =
        parent.map(|parent| json!({"subagent": {"thread_spawn": {"parent_thread_id": parent}}}));
    let header = json!({"id": id, "cwd": "/p", "source": source});
    format!("{}\n", json!({"type": "session_meta", "payload": header}))
}

fn commands(reading: &Reading) -> Vec<&str> {
    reading.calls().iter().map(|call| call.input.as_str()).collect()
}

#[test]
fn a_folder_of_files_falls_into_sessions_with_each_file_once() {
    let walk =
        WalkDir::new(fixture("recorded")).into_iter().map(|entry| entry.unwrap().into_path());
    let mut paths: Vec<PathBuf> = walk.filter(|path| path.is_file()).collect();
    paths.sort();
    let sessions = formats().group_sessions(paths.iter().chain(&paths));
    let mains: Vec<_> = sessions.iter().map(SessionPaths::main).collect();
    assert_eq!(
        mains,
        [CLAUDE, CODE_MODE, CODEX_DIRECT, CODEX_FORK, GEMINI, GEMINI_RESUMED].map(fixture)
    );
    let mut grouped = files(&sessions).concat();
    grouped.sort();
    assert_eq!(grouped, paths);
}

#[test]
fn entries_name_their_file_and_all_bytes_are_counted() {
    let mut session = Session::open(&formats().group_sessions([fixture(CODE_MODE)])[0]).unwrap();
    let listed: Vec<_> =
        session.files.iter().map(|file| (file.path.clone(), file.format.id)).collect();
    assert_eq!(listed, [CODE_MODE, CODE_MODE_SUBAGENT].map(|name| (fixture(name), "codex")));
    for (file, entry) in session.by_ref() {
        assert!(matches!(entry, Item::Event(event) if event.agent.is_some() == (file == 1)));
    }
    let size = fixture_text(CODE_MODE).len() + fixture_text(CODE_MODE_SUBAGENT).len();
    assert_eq!(session.bytes_read(), size as u64);
}

#[test]
fn a_subagent_alone_is_a_transcript_of_its_parents_run() {
    let claude = "recorded/claude/330ded67-2e87-4320-b603-aedaf9bfc1ca/subagents/agent-a61b49bbad70b92bb.jsonl";
    let gemini = "recorded/gemini/730aacb5-d177-4bad-8171-56a275049ec2/6a47130e-75ac-4579-aad1-0b7d2a7a185a.jsonl";
    for (subagent, parent) in [(claude, CLAUDE), (CODE_MODE_SUBAGENT, CODE_MODE), (gemini, GEMINI)]
    {
        let reading = Reading::of_session(&fixture(subagent));
        assert_eq!(commands(&reading), ["sh test.sh"]);
        assert_eq!(reading.events[0].kind, EventKind::Start);
        let run = &Reading::of(fixture_text(parent)).events[0].run;
        assert!(reading.events.iter().all(|event| event.run == *run && event.agent.is_some()));
    }
}

#[test]
fn sibling_subagents_are_merged_by_time_without_what_they_inherited() {
    let folder = tempdir().unwrap();
    let file = |name: &str, lines: &[String]| write(&folder.path().join(name), &lines.concat());
    let main =
        file("s.jsonl", &[claude_call("s", None, 1, "one"), claude_call("s", None, 4, "four")]);
    file(
        "agent-a.jsonl",
        &[claude_call("s", Some("a"), 3, "three"), claude_call("s", Some("a"), 5, "five")],
    );
    file(
        "agent-b.jsonl",
        &[claude_call("s", Some("b"), 1, "one"), claude_call("s", Some("b"), 2, "two")],
    );
    file("agent-c.jsonl", &[claude_call("other", Some("c"), 2, "foreign")]);
    file("agent-empty.jsonl", &[]);
    let reading = Reading::of_session(&main);
    assert_eq!(commands(&reading), ["one", "two", "three", "four", "five"]);
    assert_eq!(reading.warnings, []);
}

#[test]
fn more_subagents_at_once_than_files_stay_open_are_all_read() {
    let folder = tempdir().unwrap();
    let main = write(&folder.path().join("s.jsonl"), &claude_call("s", None, 0, "main"));
    for agent in (0..100).map(|number| number.to_string()) {
        let call =
            |second, word| claude_call("s", Some(&agent), second, &format!("{word} {agent}"));
        let path = folder.path().join(format!("s/subagents/agent-{agent}.jsonl"));
        write(&path, &(call(1, "first") + &call(900, "last")));
    }
    assert_eq!(Reading::of_session(&main).calls().len(), 201);
}

#[test]
fn copies_of_a_session_keep_their_own_subagents() {
    let folder = tempdir().unwrap();
    let copy = |name: &str| {
        let root = folder.path().join(name);
        let main = write(&root.join("s.jsonl"), &claude_call("s", None, 1, "one"));
        [
            main,
            write(&root.join("s/subagents/agent-a.jsonl"), &claude_call("s", Some("a"), 2, "two")),
        ]
    };
    let (first, second) = (copy("first"), copy("second"));
    assert_eq!(files(&formats().group_sessions([&first[0], &second[0]])), [&first, &second]);
}

#[test]
fn codex_subagents_are_found_on_later_days_and_through_their_parents() {
    let folder = tempdir().unwrap();
    let file = |name: &str, id, parent| write(&folder.path().join(name), &codex_header(id, parent));
    let family = [
        file("2025/10/31/rollout-a.jsonl", "a", None),
        file("2025/11/01/rollout-b.jsonl", "b", Some("a")),
        file("2025/11/02/rollout-c.jsonl", "c", Some("b")),
    ];
    file("2025/11/01/rollout-d.jsonl", "d", None);
    file("2025/11/01/rollout-e.jsonl", "e", Some("d"));
    assert_eq!(files(&formats().group_sessions([&family[0]])), [&family]);
}

#[test]
fn files_that_belong_nowhere_are_sessions_of_their_own() {
    let folder = tempdir().unwrap();
    let paths = [
        write(&folder.path().join("notes.txt"), "hello"),
        folder.path().join("absent.jsonl"),
        write(&folder.path().join("x.jsonl"), &codex_header("x", Some("y"))),
        write(&folder.path().join("y.jsonl"), &codex_header("y", Some("x"))),
    ];
    let sessions = formats().group_sessions(&paths);
    assert_eq!(files(&sessions), paths.each_ref().map(|path| [path]));
    let opened: Vec<_> = sessions.iter().map(|paths| Session::open(paths).is_ok()).collect();
    assert_eq!(opened, [false, false, true, true]);
}

#[test]
fn a_gemini_document_gives_way_to_the_lines_that_it_was_copied_into() {
    let folder = tempdir().unwrap();
    let document = write(&folder.path().join("session-1.json"), &fixture_text(GEMINI_DOCUMENT));
    let lines = write(&folder.path().join("session-1.jsonl"), &fixture_text(GEMINI));
    assert_eq!(files(&formats().group_sessions([&document, &lines])), [[&lines]]);
    assert_eq!(files(&formats().group_sessions([&document])), [[&document]]);
}

#[test]
fn a_file_is_opened_once_and_one_that_has_vanished_is_a_warning() {
    let folder = tempdir().unwrap();
    let main = write(&folder.path().join("s.jsonl"), &claude_call("s", None, 1, "one"));
    let subagent =
        write(&folder.path().join("agent-a.jsonl"), &claude_call("s", Some("a"), 2, "two"));
    let sessions = formats().group_sessions([main]);
    fs::remove_file(subagent).unwrap();
    let last = Session::open(&sessions[0]).unwrap().last();
    assert!(matches!(last, Some((1, Item::Event(_)))), "{last:?}");
    let last = Session::open(&sessions[0]).unwrap().last();
    assert!(matches!(last, Some((1, Item::Warning(_)))), "{last:?}");
}
