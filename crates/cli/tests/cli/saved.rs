//! Every file that people write, as editors, shells and word processors really leave it.

use std::fs;

use serde_json::json;

use crate::sandbox::{Ran, Sandbox, repository};

/// A kind of file: its name, a sound sample, and the commands that read it.
struct Kind(&'static str, String, &'static [&'static str]);

const POLICY: &str = "# Mine\n[checks]\ncommands = [\"bin/é\"]\n[loop]\nfailures = 4\n";
const EVENTS: &str =
    "{\"kind\":\"prompt\",\"text\":\"Café\"}\n{\"kind\":\"stop\",\"text\":\"Done\"}\n";
const NOTES: &str = "{\"id\":\"a\",\"text\":\"Café\"}\n{\"id\":\"b\",\"text\":\"Use pnpm\"}\n";
const MODEL: &str = "## GNNSection\nHMM\n## GNNVersionAndFlags\nGNN v1\n## ModelName\nCafé\n\
    ## StateSpaceBlock\nD[2]\n## Connections\nD>D\n## InitialParameterization\nD={(0.5, 0.5)}\n";
const RECORD: &str = "[GOTCHA] [db] reset→loss G:0 A:-0.4,0.5\n[TRIPLET] reset drops data\n";
const IMPORT: &[&str] = &["memory import FILE", "memory recall café pnpm reset --text-only"];

fn kinds() -> Vec<Kind> {
    let example = |name| fs::read_to_string(repository(&format!("examples/{name}"))).unwrap();
    vec![
        Kind("../../sakshi/policy.toml", POLICY.into(), &["policy checks", "policy loop"]),
        Kind(".sakshi.toml", POLICY.into(), &["policy checks", "policy loop"]),
        Kind(
            "tuning.toml",
            "[decay]\ngrasping_slower = 2.5\n".into(),
            &["appraise --show-tuning --tuning FILE"],
        ),
        Kind("notes.md", "# Café\n- Use pnpm.\n- Never reset\n  the data.\n".into(), IMPORT),
        Kind("notes.ssl", RECORD.into(), IMPORT),
        Kind("notes.jsonl", NOTES.into(), IMPORT),
        Kind("record.txt", RECORD.into(), &["memory check FILE"]),
        Kind("events.jsonl", EVENTS.into(), &["observe --no-store FILE"]),
        Kind("run.jsonl", EVENTS.into(), &["review FILE"]),
        Kind("contacts.jsonl", example("contacts.jsonl"), &["appraise FILE"]),
        Kind("debate.json", example("traitor.json"), &["debate FILE"]),
        Kind("batch.json", example("batch.json"), &["triage FILE"]),
        Kind("sheet.csv", "task,old,né\na,1,2\nb,1,3\n".into(), &["compare --resamples 100 FILE"]),
        Kind(
            "labels.csv",
            "file,resolved\nrun.jsonl,1\n".into(),
            &["review run.jsonl --labels FILE"],
        ),
        Kind(
            "labels.json",
            "{\"resolved_ids\":\n[\"run\"]}\n".into(),
            &["review run.jsonl --labels FILE"],
        ),
        Kind("model.md", MODEL.into(), &["model check FILE"]),
    ]
}

/// What the first command that fails leaves behind, or else all of them.
fn read(name: &str, bytes: &[u8], commands: &[&str], is_piped: bool) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("run.jsonl", EVENTS);
    sandbox.write(name, bytes);
    let mut all = Ran { code: Some(0), stdout: String::new(), stderr: String::new() };
    for command in commands {
        let command = command.replace("FILE", if is_piped { "-" } else { name });
        let ran = sandbox.feed(&Vec::from_iter(command.split(' ')), bytes);
        if ran.code != Some(0) {
            return ran;
        }
        all.stdout += &ran.stdout;
        all.stderr += &ran.stderr;
    }
    all
}

pub(crate) fn utf_16(text: &str) -> Vec<u8> {
    text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    type Saver = fn(&str) -> Vec<u8>;
    let savers: [(&str, Saver); 2] = [
        ("Notepad", |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into()),
        ("PowerShell's >", |text| utf_16(&format!("\u{feff}{text}"))),
    ];
    for Kind(name, text, commands) in kinds() {
        for is_piped in [false, true] {
            let clean = read(name, text.as_bytes(), commands, is_piped).ok();
            assert_eq!(clean.stderr, "", "{name}");
            for (saver, save) in savers {
                assert_eq!(read(name, &save(&text), commands, is_piped), clean, "{name}, {saver}");
            }
        }
    }
}

#[test]
fn a_windows_code_page_is_read_in_a_sheet_and_named_elsewhere() {
    for Kind(name, text, commands) in kinds().into_iter().filter(|kind| kind.1.contains('é')) {
        let western = read(name, &encoding_rs::WINDOWS_1252.encode(&text).0, commands, false);
        match name.ends_with(".csv") {
            true => assert_eq!(western, read(name, text.as_bytes(), commands, false)),
            false => assert!(western.stderr.contains("not UTF-8"), "{name}: {western}"),
        }
    }
}

#[test]
fn bad_json_is_refused_with_its_line_by_every_reader() {
    let readers: [(_, &[_]); 9] = [
        ("a.json", &["debate FILE"]),
        ("a.json", &["triage FILE"]),
        ("a.json", &["appraise FILE"]),
        ("a.json", &["observe --no-store FILE"]),
        ("a.json", &["review FILE"]),
        ("a.json", &["compare FILE"]),
        ("a.json", &["review run.jsonl --labels FILE"]),
        ("a.jsonl", IMPORT),
        (".claude/settings.local.json", &["install claude --project"]),
    ];
    for line in [
        r#"{“kind”: “stop”}"#,
        r#"{'kind': 'stop'}"#,
        r#"'{"kind": "stop"}' "#,
        r#"{kind: stop}"#,
        "{\"kind\":\u{a0}\"stop\"}",
        r#"{"kind": "C:\Users\me"}"#,
        r#"{"kind": "stop", "rounds_remaining": 0,5}"#,
        r#"{"kind": "stop", "rounds_remaining": −1}"#,
        r#"{"kind": "stop",}"#,
    ] {
        for (name, commands) in readers {
            // A batch refuses an unknown key before it comes to the slip.
            let line =
                line.replace("kind", if commands == ["triage FILE"] { "scope" } else { "kind" });
            let told = read(name, format!("{line}\n").as_bytes(), commands, false);
            let has_line =
                [".json:1", ".jsonl:1", "line 1"].iter().any(|it| told.stderr.contains(it));
            // Readers of sheets take a text that does not open as JSON for one.
            let is_sheet = matches!(commands, ["compare FILE" | "review run.jsonl --labels FILE"])
                && line.starts_with('\'');
            let has_cause =
                if is_sheet { told.stderr.contains("no row names the columns") } else { has_line };
            assert!(told.code == Some(1) && has_cause, "{commands:?} {line}: {told}");
        }
    }
}

#[test]
fn bad_toml_is_refused_with_its_line_by_every_reader() {
    let readers: [(_, &[_]); 4] = [
        ("../../sakshi/policy.toml", &["policy"]),
        (".sakshi.toml", &["policy"]),
        ("a.toml", &["appraise --tuning FILE"]),
        (".codex/config.toml", &["install codex --project"]),
    ];
    for line in [
        "a = “watch”",
        r#"a = ["C:\Users\me\gate.exe"]"#,
        "a = 0,5",
        "// Mine",
        "; Mine",
        "```toml",
        "a\u{a0}= 1",
    ] {
        for (name, commands) in readers {
            let told = read(name, format!("[checks]\n{line}\n").as_bytes(), commands, false);
            assert!(told.to_string().contains(".toml:2: "), "{name} {line}: {told}");
        }
    }
    let quoted = read(".sakshi.toml", b"[loop]\nfailures = \"4\"", &["policy"], false);
    assert!(quoted.stderr.contains("expected a whole number"), "{quoted}");
}

#[test]
fn what_is_valid_but_hardly_meant_draws_a_warning() {
    for (name, command) in [(".sakshi.toml", "policy"), ("a.toml", "policy --policy FILE")] {
        let path = read(name, b"[checks]\ncommands = [\"bin\\test\"]", &[command], false).ok();
        assert!(
            path.stderr.contains(".toml:2: ") && path.stderr.contains("double each backslash"),
            "{path}"
        );
    }
    for slip in ["-0,4,0,5", "−0.4,0.5"] {
        let records = format!("{RECORD}\n{}", RECORD.replace("-0.4,0.5", slip));
        let affect = read("a.ssl", records.as_bytes(), IMPORT, false).ok();
        assert!(
            affect.stderr.starts_with("warning: a.ssl:4: ")
                && affect.stderr.contains("1 faulty record"),
            "{affect}"
        );
    }
}

#[test]
fn a_rule_from_a_word_processor_or_windows_holds() {
    let (deploy, amend) = (("shell", "make deploy"), ("shell", "git commit --amend"));
    for (rules, (tool, input)) in [
        ("•\tUse pnpm.\n•\tNever run `make deploy`.\n", deploy),
        ("-\u{a0}Use pnpm.\n-\u{a0}Never\u{a0}run `make\u{a0}deploy`.\n", deploy),
        ("– Use pnpm.\n– Never run ‘make deploy’.\n", deploy),
        ("- Use pnpm.\n- Never run “git commit –amend”.\n", amend),
        ("- Use pnpm.\n- Never edit `src\\gen\\api.ts`.\n", ("edit", "src/gen/api.ts")),
    ] {
        let sandbox = Sandbox::new();
        sandbox.feed(&["memory", "import"], rules).ok();
        let kept = sandbox.run(&["memory", "export"]).json_lines();
        assert_eq!(
            json!([kept.len(), kept[0]["text"], kept[1]["type"]]),
            json!([2, "Use pnpm.", "preference"])
        );
        let call = json!({"kind": "call", "tool": tool, "input": input}).to_string();
        assert_eq!(
            sandbox.feed(&["observe"], call).json_lines()[0]["findings"],
            json!(["known-trap"]),
            "{rules}"
        );
    }
}

#[test]
fn a_dash_in_a_sentence_and_a_bullet_in_code_stay() {
    let (sandbox, note) = (Sandbox::new(), "It is slow\n– but sure.\n\n```\n• passed\n```");
    sandbox.feed(&["memory", "import"], note).ok();
    assert_eq!(sandbox.run(&["memory", "export"]).json_lines()[0]["text"], note);
}
