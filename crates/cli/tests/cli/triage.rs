use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, repository};

fn example() -> String {
    fs::read_to_string(repository("examples/batch.json")).unwrap()
}

fn triage(batch: impl AsRef<[u8]>, columns: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("batch.json", batch);
    let mut command = sandbox.command(&["triage", "batch.json"]);
    command.env("COLUMNS", columns);
    let ran = sandbox.finish(command, "");
    assert!(!sandbox.sakshi_home().exists());
    ran
}

fn nested(depth: usize) -> String {
    let (open, close) = (r#"{"id":"s","streams":["#.repeat(depth - 1), "]}".repeat(depth - 1));
    let core = r#"{"id":"s","items":[{"id":"core","payload":"p","meta":{"a":[1]}}]}"#;
    format!(r#"{{"streams":[{open}{core}{close}]}}"#)
}

/// Equal in every key and value, with numbers within 1e-9.
fn agree(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Number(a), Value::Number(b)) => {
            (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= 1e-9
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && b.iter().all(|(key, b)| agree(&found[key], b))
        }
        _ => found == wanted,
    }
}

#[test]
fn every_reference_scenario_comes_out_with_exactly_its_keys() {
    let vectors =
        fs::read_to_string(repository("crates/budget/tests/budget/vectors.jsonl")).unwrap();
    assert_eq!(vectors.lines().count(), 63);
    let sandbox = Sandbox::new();
    for line in vectors.lines() {
        let scenario: Value = serde_json::from_str(line).unwrap();
        let ran = sandbox.feed(&["triage", "--json"], scenario["input"].to_string());
        if let Some(key) = scenario["error"].as_str() {
            assert_eq!((ran.code, &*ran.stdout), (Some(1), ""), "{}", scenario["name"]);
            assert!(ran.stderr.contains(key), "{ran}");
        } else {
            let wanted = json!([{"outcomes": scenario["expect"], "spent": scenario["spent"]}]);
            let found = json!(ran.ok().json_lines());
            assert!(agree(&found, &wanted), "{}:\n{found}\n{wanted}", scenario["name"]);
        }
    }
}

#[test]
fn the_example_is_drawn_as_the_manual_shows_it() {
    let manual = fs::read_to_string(repository("docs/triage.md")).unwrap();
    let shown = manual.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(triage(example(), "100").ok().stdout, shown);
}

#[test]
fn streams_are_drawn_as_a_tree_at_any_width() {
    let ask = |id: &str, sure: f64| json!({"id": id, "payload": "p", "stakes": 0.8, "model_confidence": sure});
    let batch = json!({
        "partition": true,
        "policy": {"budget": {"scopes": {"root/shop/api": {"ceiling": 1}}}},
        "exclusions": {"transient": ["bot"]},
        "streams": [
            {"id": "shop", "streams": [
                {"id": "api", "items": [ask("paging", 0.5), ask("limits", 0.1)]},
                {"id": "web", "items": [ask("a near miss, with a name that runs on", 0.504)]},
            ]},
            {"id": "docs", "source": "bot", "model_confidence": 0, "items": [ask("lost", 0.0)]},
        ],
    });
    assert_snapshot!("wide", triage(batch.to_string(), "100"));
    assert_snapshot!("narrow", triage(batch.to_string(), "44"));
}

#[test]
fn full_adds_the_record() {
    let lines = Sandbox::new().feed(&["triage", "--json", "--full"], example()).ok().json_lines();
    let wanted = json!({
        "kind": "item", "scope": "root", "depth": 0, "id": "schema", "status": "ESCALATED",
        "decision": 7, "trigger_fired": false, "stakes": 0.6, "effort": "medium",
        "model": "naive-mid", "rationale": "by stakes", "cause": "unsure",
        "question": "Drop the column?", "options": ["Drop it", "Archive it first"],
        "recommended": 1, "ask_confidence": 0.65, "reason": "cleared_bar",
        "required_confidence": 0.5, "pack": "naive", "pack_version": "1",
    });
    assert!(agree(&lines[0]["outcomes"][3], &wanted), "{lines:?}");
}

#[test]
fn windows_encodings_change_nothing() {
    let text = format!("\u{feff}{}", example().replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let plain = triage(example(), "100").ok();
    assert_eq!(triage(text, "100"), plain);
    assert_eq!(triage(utf16, "100"), plain);
}

#[test]
fn text_cannot_drive_the_terminal() {
    let spoilt = example().replace("schema", r"a\u001b[2J\nb").replace("Drop", r"\u0007\u202e");
    let drawn = triage(spoilt, "100").ok().stdout;
    assert!(drawn.contains("a\u{fffd}[2J b: \u{fffd}\u{fffd} the column?"), "{drawn}");
    assert!(drawn.chars().all(|c| c == '\n' || !c.is_control()), "{drawn:?}");
}

#[test]
fn streams_nest_up_to_the_limit_and_deeper_ones_are_refused() {
    let lines = Sandbox::new().feed(&["triage", "--json"], nested(50)).ok().json_lines();
    assert_eq!(lines[0]["outcomes"][50]["id"], "core");
    for depth in [51, 70, 5_000] {
        let ran = triage(nested(depth), "100");
        assert_eq!(ran.code, Some(1));
        assert!(ran.stderr.contains("streams nest at most 50 deep"), "{ran}");
    }
}

#[test]
fn errors_name_the_line_the_key_and_the_item() {
    let batch = example();
    let stakes = |value: &str| batch.replace("0.95", value);
    let with = |keys: &str| batch.replacen('{', &format!("{{{keys},\n"), 1);
    let spoilt = [
        stakes("7"),
        stakes("-0.1"),
        stakes("NaN"),
        stakes(r#""NaN""#),
        stakes("-Infinity"),
        stakes("1e999"),
        stakes("null"),
        stakes(r#""0.5""#),
        stakes("NaN").replace("Lint third_party/", r#"a \" NaN \\"#),
        batch.replace(r#""Reword the README""#, "NaN"),
        batch.replace("0.3", "30"),
        batch.replace("always_ask", "alwaysAsk"),
        batch.replace(r#""payload": "Reword the README", "#, ""),
        batch.replace(r#""id": "readme", "#, ""),
        batch.replace(r#""Drop it", "#, ""),
        batch.replace(r#""recommended": 1"#, r#""recommended": 2"#),
        with(r#""policy": {"budget": {"cap": 0.4}}"#),
        with(r#""policy": {"budget": {"daily": 4}}"#),
        with(r#""policy": {"budget": {"scopes": {"root/a": {"weight": NaN}}}}"#),
        with(r#""policy": {"budget": {"scopes": {"root/a": {"ceiling": 1.5}}}}"#),
        with(r#""policy": {"effort": {"levels": ["quick"]}}"#),
        with(r#""spent": {"root": -1}"#),
        with(r#""scope": """#),
        with(r#""streams": []"#),
        r#"{"streams": [{"id": "a", "streams": [{"stakes": 2, "id": "b"}]}]}"#.to_owned(),
        batch.lines().take(3).collect::<Vec<_>>().join("\n"),
        "{}".to_owned(),
        "7".to_owned(),
        r#"[{"id": "a", "payload": "b"}]"#.to_owned(),
        " \n".to_owned(),
    ];
    let refusals = spoilt.map(|batch| {
        let ran = triage(batch, "100");
        assert_eq!((ran.code, &*ran.stdout), (Some(1), ""));
        ran.stderr
    });
    assert_snapshot!(refusals.concat());
}
