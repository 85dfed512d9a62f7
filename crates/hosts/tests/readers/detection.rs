//! Telling a format from the content.

use std::io::{self, Cursor};

use sakshi_hosts::{Host, OpenError, formats};

use crate::support::*;

fn detect(bytes: impl Into<Vec<u8>>) -> Result<&'static str, OpenError> {
    formats().read(Cursor::new(bytes.into())).map(|transcript| transcript.format.id)
}

#[test]
fn junk_before_the_first_record_does_not_hide_the_format() {
    let texts = [
        (r#"{"kind":"start"}"#.to_owned(), "events"),
        (fixture_text(CLAUDE), "claude-code"),
        (fixture_text(CODE_MODE), "codex"),
        (fixture_text(BARE_CODEX), "codex"),
        (fixture_text(GEMINI), "gemini"),
    ];
    for (text, format) in texts {
        let text = format!("\n{{\"type\":\"new\"}}\n{{\"cut\":\n{text}");
        assert_eq!(detect(text.clone()).unwrap(), format);
        assert_eq!(Reading::of(text).warned_lines(), [3], "{format}");
    }
}

#[test]
fn a_transcript_that_lost_its_header_keeps_its_steps() {
    for name in [CLAUDE, CODE_MODE, CODEX_DIRECT, OLD_CODEX, GEMINI] {
        let text = fixture_text(name);
        let headless = Reading::of(text.split_once('\n').unwrap().1);
        assert_eq!(headless.calls(), Reading::of(text).calls(), "{name}");
    }
}

#[test]
fn other_json_is_no_transcript() {
    let texts = [
        r#"{"session_id":"s","transcript_path":"/t","cwd":"/","hook_event_name":"Stop"}"#,
        r#"{"display":"hello","timestamp":1,"project":"/p","sessionId":"s"}"#,
        r#"[{"sessionId":"s","messageId":0,"type":"user","message":"hello"}]"#,
        "{\n  \"info\": {},\n  \"messages\": [\n    {\"role\": \"user\", \"content\": \"hi\"}\n  ]\n}",
        r#"{"apiVersion":"v1","kind":"Pod"}"#,
        "# A page of prose\n",
    ];
    for text in texts {
        assert!(matches!(detect(text), Err(OpenError::UnknownFormat(_))), "{text}");
    }
}

#[test]
fn errors_say_what_the_file_is() {
    let message = |bytes: &[u8]| detect(bytes).unwrap_err().to_string();
    assert_eq!(message(b""), "not a transcript: it is empty");
    assert_eq!(message("\u{feff} \r\n\n".as_bytes()), "not a transcript: it is empty");
    assert_eq!(message(b"\x7fELF\x02\x01\x00\x00"), "not a transcript: it is a binary file");
    assert!(message(b"{}").ends_with(
        "(event lines, Claude Code, Codex, Gemini CLI, SWE-agent, mini-swe-agent, OpenHands, ATIF)"
    ));
    assert!(matches!(formats().open(fixture("absent")), Err(OpenError::Io(_))));
}

#[test]
fn endless_zeros_are_refused_at_once() {
    assert!(matches!(formats().read(io::repeat(0)), Err(OpenError::Binary)));
}

#[test]
fn a_format_serializes_as_its_id() {
    assert_eq!(serde_json::to_string(&Host::Claude.format()).unwrap(), r#""claude-code""#);
    assert_eq!(Host::Gemini.format().to_string(), "Gemini CLI");
}
