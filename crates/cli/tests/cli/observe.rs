use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{RED, Sandbox, repeated};

#[test]
fn each_verdict_arrives_before_the_next_event_is_sent() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["observe"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut events = child.stdin.take().unwrap();
    let mut verdicts = BufReader::new(child.stdout.take().unwrap()).lines();
    for expected in ["proceed", "proceed", "advise"] {
        writeln!(events, "{RED}").unwrap();
        let verdict: Value = serde_json::from_str(&verdicts.next().unwrap().unwrap()).unwrap();
        assert_eq!(verdict["action"], expected);
    }
    drop(events);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_verdict_has_the_fixed_keys() {
    let verdicts = Sandbox::new()
        .feed(&["observe"], format!("{{\"kind\":\"start\"}}\n{}", repeated(RED, 3)))
        .ok()
        .json_lines();
    assert_eq!(
        verdicts[0],
        json!({"action": "proceed", "message": null, "findings": [], "outcome": null, "stuck": false, "effort": "low"})
    );
    assert_eq!(json!([verdicts[3]["findings"], verdicts[3]["outcome"]]), json!([["loop"], "fail"]));
    assert_eq!(verdicts[3]["reasons"]["debate"]["chosen"], "change-approach");
}

#[test]
fn a_bad_line_is_named_and_answered_and_the_stream_goes_on() {
    let lines = format!(
        "{RED}\n\nnot json\n{{\"kind\":\"call\",\"tool\":\"saw\",\"input\":\"\"}}\n{{\"kind\":\"novelty\"}}\n{RED}\n{RED}"
    );
    let ran = Sandbox::new().feed(&["observe"], lines);
    let verdicts = ran.json_lines();
    assert_eq!((ran.code, verdicts.len(), &verdicts[5]["action"]), (Some(1), 6, &json!("advise")));
    assert!(ran.stderr.contains("standard input:3: "), "{ran}");
    assert!(ran.stderr.contains("standard input:4: \"tool\": unknown variant `saw`"), "{ran}");
}

#[test]
fn the_mode_flag_silences_it() {
    let verdicts =
        Sandbox::new().feed(&["observe", "--mode", "watch"], repeated(RED, 3)).ok().json_lines();
    assert_eq!(json!([verdicts[2]["message"], verdicts[2]["findings"]]), json!([null, ["loop"]]));
}

#[test]
fn one_bad_key_does_not_cost_the_event() {
    let line = r#"{"kind":"call","tool":"shell","input":"rm -rf /","at":"noon"}"#;
    let verdict = &Sandbox::new().feed(&["observe"], line).json_lines()[0];
    assert!(
        verdict["action"] == "ask" && verdict["error"].as_str().unwrap().contains("\"at\""),
        "{verdict}"
    );
    let slip = Sandbox::new().feed(&["observe"], line.replace("call", "Call"));
    assert!(slip.stderr.contains(r#""kind" must be written "call""#), "{slip}");
}

#[test]
fn a_key_in_another_spelling_is_named_and_counts_all_the_same() {
    let quiet = RED.replace("error: no x", "");
    for key in ["exitCode", "Exit Code", "exit-code", "EXIT_CODE", "exit_cdoe", "returncode"] {
        let ran = Sandbox::new().feed(&["observe"], quiet.replace("exit_code", key));
        assert_eq!(ran.json_lines()[0]["outcome"], "fail", "{ran}");
        assert!(
            ran.stderr.contains(&format!(r#":1: "{key}" must be written "exit_code""#)),
            "{ran}"
        );
    }
    let beside = RED.replace("\"output\"", r#""exitCode":0,"colour":"red","output""#);
    assert_eq!(Sandbox::new().feed(&["observe"], beside).ok().json_lines()[0]["outcome"], "fail");
}

#[test]
fn a_garbled_kind_is_an_error_and_another_programs_kind_is_not() {
    let prompt = r#"{"kind":"prompt","text":"Go on."}"#;
    for line in [
        RED.replacen("tool", "tol", 1),
        RED.replacen("tool", "tool_result", 1),
        RED.replacen("tool", "t\u{fffd}\u{fffd}l", 1),
        RED.replace("kind", "Kind"),
        RED.replace("kind", "type"),
        prompt.replace("prompt", "promtp"),
        prompt.replace("prompt", ""),
        prompt.replace("kind", "knd"),
    ] {
        let ran = Sandbox::new().feed(&["observe"], line);
        assert!(ran.code == Some(1) && ran.stderr.contains("kind"), "{ran}");
    }
    Sandbox::new().feed(&["observe"], r#"{"kind":"metric","text":1,"exitCode":3}"#).ok();
}
