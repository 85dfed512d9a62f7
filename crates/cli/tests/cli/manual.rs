//! `--help`, completions and manual pages.

use std::fs;

use crate::sandbox::Sandbox;

const COMMON: [&str; 5] = ["review", "install", "doctor", "inbox", "ui"];

/// The names that a help page lists.
fn listed(help: &str) -> Vec<&str> {
    let rows = help.lines().filter_map(|line| line.strip_prefix("  "));
    let rows = rows.filter(|row| row.starts_with(|c: char| c.is_ascii_lowercase()));
    rows.filter_map(|row| row.split(' ').next()).collect()
}

#[test]
fn help_leads_with_the_common_commands() {
    let sandbox = Sandbox::new();
    let help = sandbox.run(&["--help"]).ok().stdout;
    assert_eq!(listed(&help)[..5], COMMON);
    assert!(listed(&help).contains(&"study"), "{help}");
    assert!(!help.contains('\x1b'), "{help}");
    assert_eq!(sandbox.run(&["help"]).ok().stdout, help);
    assert_eq!(listed(&sandbox.run(&["-h"]).ok().stdout), listed(&help));
    // A command's own page is not the grouped one.
    assert!(listed(&sandbox.run(&["memory", "--help"]).ok().stdout).contains(&"recall"));
}

#[test]
fn the_bare_command_says_where_to_start_even_in_a_narrow_terminal() {
    let sandbox = Sandbox::new();
    let mut bare = sandbox.command(&[]);
    bare.env("COLUMNS", "40");
    let welcome = sandbox.finish(bare, "").ok().stdout;
    assert_eq!(listed(&welcome), COMMON);
    assert!(welcome.contains("sakshi --help"), "{welcome}");
    assert!(welcome.lines().all(|line| line.len() <= 40), "{welcome}");
}

#[test]
fn describing_the_commands_touches_no_store() {
    let sandbox = Sandbox::new();
    for args in [&[][..], &["man"], &["completions", "bash"]] {
        assert_eq!(sandbox.run(args).ok().stderr, "");
    }
    assert!(!sandbox.sakshi_home().exists());
}

#[test]
fn every_shell_gets_nested_commands_and_their_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.run(&["completions", shell]).ok().stdout;
        assert!(script.contains("supersede") && script.contains("text-only"), "{shell}");
    }
    let ran = sandbox.run(&["completions", "csh"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("bash, elvish, fish"), "{ran}");
}

#[test]
fn every_command_has_a_manual_page_that_the_first_one_names() {
    let sandbox = Sandbox::new();
    sandbox.run(&["man", "--out", "man/man1"]).ok();
    let page = |name: &str| {
        fs::read_to_string(sandbox.project().join(format!("man/man1/{name}.1"))).unwrap()
    };
    for name in listed(&sandbox.run(&["--help"]).ok().stdout) {
        assert!(page("sakshi").contains(&format!(r"\fBsakshi\-{name}\fR(1)")), "{name}");
        assert!(page(&format!("sakshi-{name}")).contains(&format!("\nsakshi {name}")), "{name}");
    }
    let recall = sandbox.run(&["man", "memory", "recall"]).ok().stdout;
    assert_eq!(recall, page("sakshi-memory-recall"));
    assert!(recall.contains(r"\-\-realm"), "{recall}");

    let ran = sandbox.run(&["man", "memory", "recite"]);
    assert!(ran.code == Some(1) && ran.stderr.contains("no command `memory recite`"), "{ran}");
}

#[test]
fn hosts_and_kinds_of_finding_are_offered_by_name() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run(&["mute", "loops"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("false-claim"), "{ran}");
    let help = sandbox.run(&["install", "--help"]).ok().stdout;
    assert!(help.contains("[possible values: claude, codex, gemini]"), "{help}");
    sandbox.run(&["install", "claude-code", "--dry-run"]).ok();
}
