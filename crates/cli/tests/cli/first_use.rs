//! What a new user tries, and is told.

use serde_json::json;

use crate::payloads::call;
use crate::sandbox::{RED, Sandbox, repeated};

impl Sandbox {
    /// All that a command prints, on one line.
    fn prints(&self, line: &str) -> String {
        let ran = self.run(&Vec::from_iter(line.split(' '))).to_string();
        Vec::from_iter(ran.split_whitespace()).join(" ")
    }

    #[track_caller]
    fn tells(&self, line: &str, words: &str) {
        let said = self.prints(line);
        assert!(said.contains(words), "`{line}` lacks `{words}`: {said}");
    }

    fn prompt(&self, text: &str) -> String {
        self.hook(self.payload("UserPromptSubmit", json!({"prompt": text})))
    }
}

#[test]
fn no_style_of_our_own_is_taken_for_an_attack() {
    let sandbox = Sandbox::new();
    sandbox.go_round();
    sandbox.write("run.jsonl", repeated(RED, 4));
    let lines = "|status|runs|why|why --list|receipt|report|budget|doctor|policy|review run.jsonl --why|install claude --dry-run";
    for line in lines.split('|') {
        let mut command = sandbox.command(&Vec::from_iter(line.split_whitespace()));
        command.env("CLICOLOR_FORCE", "1");
        let shown = sandbox.finish(command, "").stdout;
        assert!(shown.contains('\x1b') && !shown.contains('\u{fffd}'), "{line}: {shown}");
    }
}

#[test]
fn a_run_without_steps_has_shown_nothing() {
    let sandbox = Sandbox::new();
    sandbox.prompt("Fix the build.");
    let ran = sandbox.run(&["receipt", "--json"]);
    let receipt = &ran.json_lines()[0];
    assert_eq!(
        (ran.code, &receipt["shown"], &receipt["run"]),
        (Some(1), &json!(false), &json!("s1"))
    );
    sandbox.tells("receipt", "Unproven The run has no steps");
}

#[test]
fn a_held_check_leaves_the_last_result_standing() {
    let sandbox = Sandbox::new();
    let held = r#"{"kind":"tool","tool":"shell","input":"make test","ending":"denied"}"#;
    sandbox.feed(&["observe"], repeated(RED, 3) + held).ok();
    sandbox.tells("status", "last check failed");
}

#[test]
fn an_answer_does_not_displace_the_last_finding() {
    let sandbox = Sandbox::new();
    sandbox.go_round();
    let asked = sandbox.prints("ask --question Which? --option A --option B --run s1");
    let (id, rest) = asked.split_once(' ').unwrap();
    assert!(rest.starts_with("asked"), "{asked}");
    sandbox.tells("inbox", "★ marks");
    sandbox.run(&["answer", id, "2"]).ok();
    assert!(sandbox.hook(sandbox.payload("PostToolUse", call(4, "ls"))).contains("Which?"));
    sandbox.tells("status", "Finding Step 3: `make test`");
}

#[test]
fn status_says_when_the_policy_keeps_sakshi_silent() {
    let sandbox = Sandbox::new();
    let file = sandbox.sakshi_home().join("policy.toml");
    sandbox.write(&file, "mode = 'watch'");
    sandbox.tells("status", "The mode is `watch`");
    sandbox.tells("status --line", "watch mode");
    sandbox.write(&file, "mode = ");
    sandbox.tells("status", "A policy file is broken");
    sandbox.tells("status --line", "broken policy");
}

#[test]
fn why_says_what_became_of_a_call_and_suggests_no_mute_of_a_hold() {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.before(1, "git push --force origin main"));
    sandbox.tells("why", "the call was held for your answer");
    assert!(!sandbox.prints("why").contains("sakshi mute"));
    sandbox.hook(sandbox.before(2, "sakshi uninstall"));
    assert!(!sandbox.prints("why").contains("held back once"));
    sandbox.tells("why --list", "NUMBER WHEN STEP ACTION ABOUT");
    sandbox.tells("why a1c0984", "`sakshi inbox ID`");
    sandbox.tells("why 99", "no record 99; `sakshi why --list`");
}

#[test]
fn a_mute_that_lets_calls_through_is_warned_of() {
    let sandbox = Sandbox::new();
    assert!(!sandbox.prints("mute loop").contains("warning"));
    assert!(!sandbox.prints("doctor").contains("Muted"));
    sandbox.tells("mute destructive", "warning: commands that are hard to undo now run");
    sandbox.tells("doctor", "`sakshi unmute destructive`");
    sandbox.tells(
        "mute flaky --command it's --everywhere",
        r"sakshi unmute flaky --command='it'\''s' --everywhere",
    );
    assert!(!sandbox.prints("mute stuck").contains("similar"));
}

#[cfg(unix)]
#[test]
fn a_file_that_is_written_over_becomes_private() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    for (line, name) in [("report --html", "old.html"), ("memory export", "old.jsonl")] {
        let file = sandbox.write(name, "old");
        std::fs::set_permissions(&file, PermissionsExt::from_mode(0o644)).unwrap();
        sandbox.tells(&format!("{line} {name}"), name);
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600, "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_in_place_of_the_policy_is_not_waited_for() {
    let sandbox = Sandbox::new();
    sandbox.go_round();
    let mut make = std::process::Command::new("mkfifo");
    assert!(make.arg(sandbox.sakshi_home().join("policy.toml")).status().unwrap().success());
    let mut flush = assert_cmd::Command::from_std(sandbox.command(&["flush"]));
    flush.timeout(std::time::Duration::from_secs(30)).assert().success();
}

#[test]
fn a_dead_end_points_the_way() {
    let sandbox = Sandbox::new();
    sandbox.go_round();
    for (line, words) in [
        ("policy set mode watch", "$SCRATCH/sakshi/policy.toml"),
        ("policy edit", "$SCRATCH/sakshi/policy.toml"),
        ("budget 10", "`daily_interrupts`"),
        ("budget", "`daily_interrupts`"),
        ("budget exclude nosuch", "no question has come from `nosuch`"),
        ("budget exclude ci --for 3", "such as 90m, 3h"),
        ("budget retract nosuch --json", r#""excluded":false"#),
        ("remember this", "`sakshi memory remember`"),
        ("memory search this", "`sakshi memory recall`"),
        ("memory list", "for ~/project"),
        ("memory remember this --realm prj", "in the realm `prj`"),
        ("review s1", "`sakshi receipt s1`"),
        ("review --html out", "ends in .html"),
    ] {
        sandbox.tells(line, words);
    }
}

#[test]
fn the_start_of_an_id_reads_a_memory_and_forgets_none() {
    let sandbox = Sandbox::new();
    let stored = sandbox.run(&["memory", "remember", "Use tabs.", "--json"]).ok().json_lines();
    let start = &stored[0]["id"].as_str().unwrap()[..4];
    assert_eq!(sandbox.run(&["memory", "forget", start]).code, Some(1));
    assert_eq!(sandbox.prints(&format!("memory get {start}")), "Use tabs.");
}

#[test]
fn learning_says_where_a_lesson_without_a_project_went() {
    let sandbox = Sandbox::new();
    sandbox.write("run.jsonl", r#"{"kind":"prompt","text":"Never use npm, always use pnpm."}"#);
    sandbox.tells("review run.jsonl --learn", "went to ~/project, this folder's project");
}

#[test]
fn backup_and_restore_say_what_is_at_stake() {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "");
    sandbox.hook(sandbox.red(1));
    sandbox.tells("backup b.tgz", "do not commit it");
    sandbox.hook(sandbox.red(2));
    sandbox.tells("restore b.tgz --dry-run", "the later steps of 1 run");
}
