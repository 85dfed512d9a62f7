use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{RED, Sandbox, repeated, repository};

const READ: &str = r#"{"kind":"tool","tool":"read","input":"a.c","output":""}"#;

fn example() -> String {
    fs::read_to_string(repository("examples/claude-code.jsonl")).unwrap()
}

fn findings(run: &Value) -> Vec<(u64, &str)> {
    let findings = run["findings"].as_array().unwrap().iter();
    findings.map(|it| (it["step"].as_u64().unwrap(), it["kind"].as_str().unwrap())).collect()
}

#[test]
fn the_example_is_told_step_by_step_as_the_readme_shows() {
    let sandbox = Sandbox::new();
    sandbox.write("examples/claude-code.jsonl", example());
    let told = sandbox.run(&["review", "examples/claude-code.jsonl"]).ok();
    insta::assert_snapshot!(told);
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(told.stdout.contains(shown), "the README's excerpt is stale");
}

#[test]
fn why_draws_the_debate() {
    insta::assert_snapshot!(Sandbox::new().feed(&["review", "-", "--why"], repeated(RED, 3)));
}

#[test]
fn json_has_the_fixed_keys() {
    let runs = Sandbox::new().feed(&["review", "-", "--json"], example()).ok().json_lines();
    let [run] = &runs[..] else { panic!("{runs:?}") };
    let facts = ["file", "format", "steps", "failures", "stuck_at"].map(|key| &run[key]);
    assert_eq!(json!(facts), json!(["-", "claude-code", 12, 5, null]));
    assert_eq!(findings(run), [(6, "churn"), (8, "loop"), (9, "destructive")]);
    assert!(run["findings"][1]["detail"].as_str().unwrap().contains("`python3 -B -m unittest`"));
}

#[test]
fn many_runs_are_ranked_and_a_stray_file_is_named() {
    let sandbox = Sandbox::new();
    sandbox
        .write("runs/calm.txt", format!("{}\n{READ}", json!({"kind": "prompt", "text": "Look"})));
    sandbox.write("runs/deep/stuck.jsonl", repeated(RED, 7));
    sandbox.write("runs/example.jsonl", example());
    sandbox.write("runs/notes.md", "# Notes");
    insta::assert_snapshot!(sandbox.run(&["review", "runs"]));
}

#[test]
fn a_named_file_that_is_no_transcript_fails_without_stopping_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("photo.png", b"\x89PNG\0\0");
    sandbox.write("run.jsonl", RED);
    let ran = sandbox.run(&["review", "--json", "photo.png", "absent.jsonl", "run.jsonl"]);
    assert_eq!((ran.code, ran.json_lines().len()), (Some(1), 1));
    assert!(ran.stderr.contains("photo.png: not a transcript"), "{ran}");
    assert!(ran.stderr.contains("absent.jsonl: No such file"), "{ran}");
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let sandbox = Sandbox::new();
    let review = |bytes: Vec<u8>| sandbox.feed(&["review", "-", "--json"], bytes);
    let clean = review(example().into()).ok();
    let utf16 =
        format!("\u{feff}{}", example()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [
        format!("\u{feff}{}", example()).into(),
        example().replace('\n', "\r\n").into(),
        example().replace('\n', "\n\n  \n").into(),
        example().replace('\n', "\n{\"type\":\"novelty\",\"message\":7}\n").into(),
        utf16,
    ] {
        assert_eq!(review(variant), clean);
    }
}

#[test]
fn a_broken_or_cut_line_is_named_and_the_rest_is_reviewed() {
    let sandbox = Sandbox::new();
    sandbox.write("run.jsonl", format!("{RED}\n{{oops\n{RED}\n{RED}\n{}", &RED[..30]));
    let ran = sandbox.run(&["review", "run.jsonl", "--json"]).ok();
    assert_eq!(findings(&ran.json_lines()[0]), [(3, "loop")]);
    assert!(ran.stderr.contains("run.jsonl:2: ") && ran.stderr.contains("run.jsonl:5: "), "{ran}");
}

#[test]
fn event_lines_give_a_line_for_each_run() {
    let of = |run: &str| RED.replacen('{', &format!("{{\"run\":\"{run}\","), 1);
    let lines = ["a", "b", "a", "a"].map(of).join("\n");
    let runs = Sandbox::new().feed(&["review", "-", "--json"], lines).ok().json_lines();
    assert_eq!(json!([runs[0]["run"], runs[0]["steps"], runs[1]["steps"]]), json!(["a", 3, 1]));
}

#[test]
fn subagents_in_one_file_share_its_step_numbers() {
    let helper = RED.replacen('{', "{\"agent\":\"h\",", 1);
    let lines = [READ, &helper, READ, &helper, &helper].join("\n");
    let runs = Sandbox::new().feed(&["review", "-", "--json"], lines).ok().json_lines();
    assert_eq!((&runs[0]["steps"], findings(&runs[0])), (&json!(5), vec![(5, "loop")]));
}

#[test]
fn a_subagents_own_file_is_found_and_gets_its_own_line() {
    let folder = repository("crates/hosts/tests/fixtures/recorded/claude");
    let main = folder.join("330ded67-2e87-4320-b603-aedaf9bfc1ca.jsonl");
    let runs = Sandbox::new().run(&["review", "--json", main.to_str().unwrap()]).ok().json_lines();
    assert_eq!(runs.iter().map(|run| run["agent"].is_string()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn without_a_path_the_users_own_transcripts_are_found() {
    let sandbox = Sandbox::new();
    let none = sandbox.run(&["review"]);
    assert!(none.code == Some(1) && none.stderr.contains("~/.claude/projects"), "{none}");
    sandbox.write(sandbox.home().join(".claude/projects/-p/session.jsonl"), example());
    assert_eq!(sandbox.run(&["review", "--json"]).ok().json_lines()[0]["steps"], 12);
}

#[test]
fn a_long_timeline_is_folded_around_its_findings() {
    let page = |n| READ.replace(r#""output":"""#, &format!(r#""output":"{n}""#)) + "\n";
    let pages = |from| (from..from + 50).map(page).collect::<String>();
    let lines = [pages(0), repeated(RED, 3), pages(50)].concat();
    let sandbox = Sandbox::new();
    insta::assert_snapshot!(sandbox.feed(&["review", "-"], &lines));
    assert_eq!(sandbox.feed(&["review", "-", "--all"], &lines).stdout.matches("a.c").count(), 100);
}

#[test]
fn a_transcript_cannot_steer_the_terminal() {
    let hostile = "\u{1b}]0;title\u{7}\u{1b}[2J\u{9b}x\u{202e}";
    let prompt = json!({"kind": "prompt", "text": hostile});
    let step = json!({"kind": "tool", "tool": "shell", "input": hostile, "output": hostile, "exit_code": 1});
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["review", "-", "--why"]);
    command.env("CLICOLOR_FORCE", "1");
    let shown =
        sandbox.finish(command, format!("{prompt}\n{}", repeated(&step.to_string(), 3))).ok();
    for steering in ["\u{1b}]", "\u{7}", "\u{1b}[2J", "\u{9b}", "\u{202e}"] {
        assert!(!shown.stdout.contains(steering), "{steering:?}");
    }
}
