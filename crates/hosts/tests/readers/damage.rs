//! Files as they are found: re-encoded, cut, repeated and broken.

use std::io::Cursor;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use sakshi_hosts::formats;
use sakshi_hosts::lines::LONGEST_LINE;
use sakshi_model::event::EventKind;
use serde_json::{Value, json};

use crate::support::*;

const LINE_FORMATS: [&str; 7] =
    [CLAUDE, OLD_CLAUDE, CODE_MODE, CODEX_DIRECT, OLD_CODEX, GEMINI, GEMINI_RESUMED];

fn minified_document() -> String {
    let lines: Vec<_> =
        fixture_text(GEMINI_DOCUMENT).lines().map(|line| line.trim().to_owned()).collect();
    lines.concat()
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    for name in LINE_FORMATS.into_iter().chain([GEMINI_DOCUMENT]) {
        let text = fixture_text(name);
        let plain = Reading::of(text.clone());
        let marked = format!("\u{feff}\r\n{}", text.replace('\n', "\r\n\r\n"));
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [marked.into_bytes(), little, big] {
            assert_eq!(Reading::of(bytes), plain, "{name}");
        }
    }
}

#[test]
fn unknown_lines_change_nothing() {
    let unknown = r#"{"type":"new","timestamp":"2030-01-01T00:00:00Z","message":7,"id":[]}"#;
    for name in LINE_FORMATS {
        let text = fixture_text(name);
        let noisy = text.replace('\n', &format!("\n{unknown}\n"));
        assert_eq!(Reading::of(noisy), Reading::of(text), "{name}");
    }
}

#[test]
fn repeated_lines_change_nothing() {
    for name in LINE_FORMATS {
        let text = fixture_text(name);
        let stuttered: String = text.split_inclusive('\n').flat_map(|line| [line, line]).collect();
        let story = Reading::of(text.clone()).story();
        assert_eq!(Reading::of(stuttered).story(), story, "{name}");
        assert_eq!(Reading::of(text.repeat(2)).story(), story, "{name}");
    }
}

#[test]
fn a_broken_line_is_named_and_the_rest_is_read() {
    for name in LINE_FORMATS {
        let text = fixture_text(name);
        let mut lines: Vec<_> = text.lines().collect();
        lines.insert(8, r#"{"type":"user","message":{"con"#);
        lines.insert(10, "[1, 2]");
        let reading = Reading::of(lines.join("\n"));
        assert_eq!(reading.warned_lines(), [9, 11], "{name}");
        assert_eq!(reading.events, Reading::of(text).events, "{name}");
    }
}

#[test]
fn a_line_too_long_to_hold_is_skipped() {
    let text = format!("{}\n{}", "x".repeat(LONGEST_LINE + 1), fixture_text(OLD_CLAUDE));
    let reading = Reading::of(text);
    assert_eq!(reading.warned_lines(), [1]);
    assert_eq!(reading.events, Reading::of(fixture_text(OLD_CLAUDE)).events);
}

#[test]
fn half_a_surrogate_pair_loses_no_step() {
    let events = r#"{"kind":"call","tool":"shell","input":"sh test.sh"}"#.to_owned();
    for text in
        [CLAUDE, CODE_MODE, CODEX_DIRECT, GEMINI].map(fixture_text).into_iter().chain([events])
    {
        let reading = Reading::of(text.replace("sh test.sh", r"sh \ud83d"));
        assert_eq!(reading.warnings, []);
        assert_eq!(reading.calls().len(), Reading::of(text).calls().len());
        assert!(reading.calls().iter().any(|call| call.input == "sh \u{fffd}"));
    }
}

#[test]
fn an_event_with_a_bad_key_is_named_and_kept() {
    let line = r#"{"kind":"tool","tool":"shell","input":"make","exit_code":2,"at":17,"run":"r"}"#;
    let reading = Reading::of(line);
    assert!(reading.warnings[0].cause.starts_with("\"at\""), "{:?}", reading.warnings);
    assert_eq!(reading.events, Reading::of(line.replace(r#""at":17,"#, "")).events);
}

#[test]
fn a_huge_output_keeps_its_head_and_tail() {
    let text =
        fixture_text(GEMINI).replace("running 1 test", &format!("head{}", "é".repeat(600_000)));
    let outputs = Reading::of(text).events.into_iter().filter_map(|event| match event.kind {
        EventKind::Tool(call, report) if call.input == "sh test.sh" => Some(report.output),
        _ => None,
    });
    let longest = outputs.max_by_key(String::len).unwrap();
    assert!(
        longest.len() < 1 << 20 && longest.starts_with("head") && longest.ends_with("expected 5")
    );
}

#[test]
fn a_huge_command_inside_a_string_of_json_is_still_a_command() {
    let arguments = json!({"cmd": "echo \"one two\"\n".repeat(100_000)}).to_string();
    let call = json!({"type": "function_call", "name": "exec_command", "arguments": arguments});
    let reading = Reading::of(json!({"type": "response_item", "payload": call}).to_string());
    let input = &reading.calls()[0].input;
    assert!(input.starts_with("echo \"one two\"\n") && input.contains(" bytes cut ...]"));
}

#[test]
fn a_document_reads_the_same_in_any_layout() {
    let pretty = Reading::of(fixture_text(GEMINI_DOCUMENT));
    assert_eq!(Reading::of(minified_document()), pretty);
    let tree: Value = serde_json::from_str(&minified_document()).unwrap();
    assert_eq!(Reading::of(format!("{tree:#}")).story(), pretty.story());
}

#[test]
fn a_broken_line_in_a_document_costs_only_itself() {
    let text = fixture_text(GEMINI_DOCUMENT);
    let line = text.lines().position(|line| line.contains(r#""displayName": "Shell""#)).unwrap();
    let reading =
        Reading::of(text.replacen(r#""displayName": "Shell","#, r#""displayName": "Sh"#, 1));
    assert_eq!(reading.warned_lines(), [line as u64 + 1]);
    assert_eq!(reading.events, Reading::of(text).events);
}

#[test]
fn a_lost_line_in_a_document_costs_at_most_its_message() {
    let text = fixture_text(GEMINI_DOCUMENT);
    let (lines, whole) = (Vec::from_iter(text.split_inclusive('\n')), Reading::of(text.clone()));
    let last = whole.calls().pop().unwrap();
    let last_message = lines.iter().rposition(|line| line.contains(r#""toolCalls""#)).unwrap() - 8;
    let list = lines.iter().position(|line| line.contains(r#""messages""#)).unwrap();
    for lost in list + 1..last_message {
        let reading = Reading::of([&lines[..lost], &lines[lost + 1..]].concat().concat());
        assert_eq!(reading.calls().pop(), Some(last), "line {}", lost + 1);
    }
}

#[test]
fn a_cut_document_keeps_every_whole_call() {
    for text in [fixture_text(GEMINI_DOCUMENT), minified_document()] {
        let whole = Reading::of(text.clone());
        let starts: Vec<_> = text.match_indices(r#""args""#).map(|(start, _)| start).collect();
        assert_eq!(starts.len(), whole.calls().len());
        for (before, cut) in starts.into_iter().enumerate() {
            let reading = Reading::of(&text[..cut + 3]);
            assert_eq!(reading.calls(), whole.calls()[..before]);
            assert_eq!(reading.warned_lines(), [text[..cut].lines().count() as u64]);
        }
        let unclosed = text.trim_end().strip_suffix('}').unwrap();
        assert_eq!(Reading::of(unclosed).warnings.len(), 1);
    }
}

/// Replaces the value that is `skip` values into the tree, counted depth first.
fn replace_nth(tree: &mut Value, skip: &mut usize, stranger: &Value) {
    let children: Vec<&mut Value> = match tree {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    for child in children {
        *skip = skip.wrapping_sub(1);
        if *skip == usize::MAX {
            *child = stranger.clone();
        }
        replace_nth(child, skip, stranger);
    }
}

fn strangers() -> impl Strategy<Value = Value> {
    select(vec![
        json!(null),
        json!(-1.5),
        json!(true),
        json!("é"),
        json!([[], 7]),
        json!({"a": {}}),
    ])
}

fn assert_results_follow_their_calls(reading: &Reading) {
    let mut called = Vec::new();
    for event in &reading.events {
        match &event.kind {
            EventKind::Call(call) => called.push(call),
            EventKind::Tool(call, _) => assert!(called.contains(&call), "{call:?}"),
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_cut_file_reads_as_its_whole_lines_and_a_warning(name in select(&LINE_FORMATS[..]), cut: Index) {
        let text = fixture_text(name);
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        let whole = 3 + cut.index(lines.len() - 3);
        let mut bytes = lines[..whole].concat().into_bytes();
        let expected = Reading::of(bytes.clone());
        bytes.extend(&lines[whole].as_bytes()[..1 + cut.index(lines[whole].len() - 2)]);
        let reading = Reading::of(bytes);
        prop_assert_eq!(reading.warned_lines(), [whole as u64 + 1]);
        prop_assert_eq!(&reading.warnings[0].cause, "the file ends in the middle of this line");
        prop_assert_eq!(reading.events, expected.events);
    }

    #[test]
    fn a_value_of_another_type_breaks_no_line(
        name in select(&LINE_FORMATS[..]),
        place in 0..40_usize,
        stranger in strangers(),
        period in 2..5_usize,
    ) {
        let text = fixture_text(name);
        let lines = text.lines().enumerate().map(|(index, line)| {
            let mut tree: Value = serde_json::from_str(line).unwrap();
            if index % period == 1 {
                replace_nth(&mut tree, &mut { place }, &stranger);
            }
            format!("{tree}\n")
        });
        let reading = Reading::of(lines.collect::<String>());
        prop_assert_eq!(&reading.warnings, &[]);
        assert_results_follow_their_calls(&reading);
    }

    #[test]
    fn scrambled_bytes_are_read_to_the_end(
        name in select([&LINE_FORMATS[..], &[GEMINI_DOCUMENT]].concat()),
        edits in prop::collection::vec((any::<Index>(), select(&b"\"\\{}[]\n\xff`$'/"[..])), 1..60),
    ) {
        let mut bytes = fixture_text(name).into_bytes();
        let size = bytes.len();
        // The first lines stay whole, so that the format can be told.
        for (place, byte) in edits {
            bytes[1000 + place.index(size - 1000)] = byte;
        }
        let mut transcript = formats().read(Cursor::new(bytes)).unwrap();
        assert_results_follow_their_calls(&transcript.by_ref().collect());
        prop_assert_eq!(transcript.bytes_read(), size as u64);
    }
}

#[test]
fn fields_of_another_type_lose_no_step() {
    let swaps = [
        (r#""timestamp":"2026"#, r#""timestamp":7,"was":"2026"#),
        (r#""cwd":""#, r#""cwd":{},"was":""#),
        (r#""command":""#, r#""command":[3],"was":""#),
        (r#""status":""#, r#""status":0,"was":""#),
        (r#""is_error":true"#, r#""is_error":"yes""#),
        (r#""exit_code":3"#, r#""exit_code":[3]"#),
    ];
    for name in [CLAUDE, CODE_MODE, CODEX_DIRECT, GEMINI] {
        let text = fixture_text(name);
        let odd =
            Reading::of(swaps.iter().fold(text.clone(), |text, (from, to)| text.replace(from, to)));
        assert_eq!(odd.warnings, [], "{name}");
        assert_eq!(odd.calls().len(), Reading::of(text).calls().len(), "{name}");
    }
}

#[test]
fn an_event_line_keeps_its_tokens_and_outlives_bad_ones() {
    let line = r#"{"kind":"start","tokens":12}"#;
    let reading = Reading::of(format!("{line}\n{}", r#"{"kind":"compact","tokens":-1}"#));
    assert_eq!(serde_json::to_string(&reading.events[0].for_keeping(8)).unwrap(), line);
    assert_eq!((reading.events[1].tokens, reading.warned_lines()), (None, vec![2]));
}
