//! Listing the hosts' own folders.

use std::fs::File;
use std::time::{Duration, SystemTime};

use sakshi_hosts::Environment;
use tempfile::tempdir;

use crate::support::*;

#[test]
fn main_transcripts_are_listed_newest_first() {
    let home = tempdir().unwrap();
    let file = |name: &str, text: &str, seconds| {
        let path = write(&home.path().join(name), text);
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
        File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        (path, time)
    };
    let expected = [
        (file(".codex/sessions/2026/12/25/rollout-a.jsonl", &fixture_text(CODE_MODE), 40), "codex"),
        (file(".gemini/tmp/p/chats/session-2.jsonl", "{}", 30), "gemini"),
        (file(".claude/projects/-p/s.jsonl", "{}", 20), "claude-code"),
        (file(".gemini/tmp/p/chats/session-1.json", "{}", 10), "gemini"),
    ];
    file(".codex/sessions/2026/12/25/rollout-b.jsonl", &fixture_text(CODE_MODE_SUBAGENT), 50);
    file(".claude/projects/-p/empty.jsonl", "", 50);
    for other in [
        ".claude/projects/-p/agent-a.jsonl",
        ".claude/projects/-p/s/subagents/agent-b.jsonl",
        ".gemini/tmp/p/chats/session-2.json",
        ".gemini/tmp/p/chats/s/subagent.jsonl",
        ".gemini/tmp/p/logs.json",
    ] {
        file(other, "{}", 50);
    }

    let recent = Environment::read(Some(home.path().into()), |_| None).recent_transcripts();
    let found: Vec<_> = recent
        .transcripts
        .into_iter()
        .map(|found| ((found.path, found.modified), found.host.format().id))
        .collect();
    assert_eq!(found, expected);
}

#[test]
fn variables_move_the_folders_unless_they_are_empty() {
    let root = tempdir().unwrap();
    let at = |name: &str| root.path().join(name);
    let environment = Environment::read(Some(at("home")), |name| match name {
        "CLAUDE_CONFIG_DIR" => Some(at("claude").into()),
        "CODEX_HOME" => Some("".into()),
        "GEMINI_CLI_HOME" => Some(at("gemini").into()),
        _ => None,
    });
    let searched = [
        "claude/projects",
        "home/.codex/sessions",
        "home/.codex/archived_sessions",
        "gemini/.gemini/tmp",
    ]
    .map(at);
    assert_eq!(environment.recent_transcripts().searched, searched);
    assert!(Environment::default().recent_transcripts().searched.is_empty());
}

#[test]
fn a_rollout_is_found_once_with_its_subagent_whether_packed_or_archived() {
    let (live, archived) = (".codex/sessions/2026/12/25", ".codex/archived_sessions");
    let whole = Reading::of_session(&fixture(CODE_MODE));
    for folders in [[live, live], [archived, live], [live, archived], [archived, archived]] {
        let home = tempdir().unwrap();
        let pack = |(name, folder): (&str, &str)| {
            let (file, text) = (name.rsplit('/').next().unwrap(), fixture_text(name));
            let path = write(&home.path().join(folder).join(format!("{file}.zst")), "");
            std::fs::write(&path, zstd::encode_all(text.as_bytes(), 3).unwrap()).unwrap();
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(1_798_200_000);
            File::options().write(true).open(&path).unwrap().set_modified(written).unwrap();
            path
        };
        let [main, _] = [(CODE_MODE, folders[0]), (CODE_MODE_SUBAGENT, folders[1])].map(pack);
        let listed = || {
            let environment = Environment::read(Some(home.path().into()), |_| None);
            Vec::from_iter(
                environment.recent_transcripts().transcripts.into_iter().map(|it| it.path),
            )
        };
        assert_eq!(listed(), std::slice::from_ref(&main));
        assert_eq!(Reading::of_session(&main).events, whole.events, "{folders:?}");
        let resumed = write(&main.with_extension(""), &fixture_text(CODE_MODE));
        assert_eq!(listed(), [resumed]);
    }
}
