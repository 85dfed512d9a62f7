//! What each fixture reads as. `tests/fixtures/README.md` says where they come from.

use crate::support::*;

#[test]
fn every_fixture_tells_its_story() {
    let fixtures = [
        ("claude", CLAUDE),
        ("claude-2025", OLD_CLAUDE),
        ("codex-code-mode", CODE_MODE),
        ("codex-direct", CODEX_DIRECT),
        ("codex-fork", CODEX_FORK),
        ("codex-2025", OLD_CODEX),
        ("codex-without-envelope", BARE_CODEX),
        ("gemini", GEMINI),
        ("gemini-resumed", GEMINI_RESUMED),
        ("gemini-2025", GEMINI_DOCUMENT),
    ];
    for (name, path) in fixtures {
        let reading = Reading::of_session(&fixture(path));
        assert_eq!(reading.warnings, [], "{name}");
        insta::assert_snapshot!(name, reading.story());
    }
}

#[test]
fn events_say_where_and_when_and_whose_they_are() {
    let runs = [
        (CLAUDE, "330ded67-2e87-4320-b603-aedaf9bfc1ca"),
        (CODE_MODE, "01a2ab3e-6212-7592-b376-308f214df971"),
        (GEMINI, "730aacb5-d177-4bad-8171-56a275049ec2"),
    ];
    for (path, run) in runs {
        let events = Reading::of_session(&fixture(path)).events;
        assert!(events.iter().any(|event| event.agent.is_some()), "{path}");
        for event in events {
            assert_eq!(event.run.as_deref(), Some(run));
            assert_eq!(event.project.as_deref(), Some("/home/user/project"));
            assert!(event.at.is_some() && event.cwd.is_some(), "{event:?}");
        }
    }
}

#[test]
fn event_lines_read_back_as_they_were_written() {
    let events = Reading::of_session(&fixture(CODE_MODE)).events;
    let lines: Vec<_> = events.iter().map(|event| serde_json::to_string(event).unwrap()).collect();
    assert_eq!(Reading::of(lines.join("\n")), Reading { events, warnings: Vec::new() });
}
