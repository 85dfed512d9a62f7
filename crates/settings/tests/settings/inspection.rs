//! What `inspect` tells of an installation.

use std::fs;
use std::os::unix::fs::symlink;

use sakshi_hosts::Host;
use sakshi_settings::{Problem, Request, inspect};
use serde_json::json;

use crate::scratch::{Scratch, rewrite, set_mode, text, write};

fn switches(scratch: &Scratch, host: Host) -> Vec<&'static str> {
    let setting = |problem| match problem {
        Problem::SwitchedOff { setting, .. } => Some(setting),
        _ => None,
    };
    scratch.inspect(host).problems.into_iter().filter_map(setting).collect()
}

#[test]
fn hooks_are_absent_complete_partial_or_unknown() {
    let scratch = Scratch::new();
    let file = scratch.user(Host::Claude);
    let look = || {
        let inspection = scratch.inspect(Host::Claude);
        let remedies: Vec<_> = inspection.problems.iter().map(Problem::remedy).collect();
        (inspection.is_installed(), remedies.concat())
    };
    assert_eq!(look(), (false, String::new()));
    assert!(!scratch.path("home").exists());
    scratch.install(&file);
    assert_eq!(look(), (true, String::new()));
    rewrite(&file, |settings| settings["hooks"]["Stop"] = json!([]));
    let remedy = "Run `sakshi install claude` to add them.";
    assert_eq!(look(), (true, remedy.into()));
    write(file.path(), "{");
    assert!(matches!(scratch.inspect(Host::Claude).problems[..], [Problem::Unreadable(_)]));
}

#[test]
fn a_missing_event_is_added_and_the_users_own_timeout_is_kept() {
    let original = "{\n  \"theme\": \"dark\"\n}";
    for (host, event, brief) in [
        (Host::Claude, "PermissionRequest", 5),
        (Host::Codex, "PermissionRequest", 5),
        (Host::Gemini, "Notification", 5000),
    ] {
        let scratch = Scratch::new();
        let file = scratch.user_with(host, original);
        let outdated = || {
            let problems = scratch.inspect(host).problems.into_iter();
            problems
                .filter(|problem| problem.remedy().contains("sakshi install"))
                .collect::<Vec<_>>()
        };
        scratch.install(&file);
        rewrite(&file, |settings| {
            settings["hooks"].as_object_mut().unwrap().remove(event);
            settings["hooks"][host.stop_event()][0]["hooks"][0]["timeout"] = brief.into();
        });
        let missing = Problem::MissingEvents { file: file.clone(), events: vec![event] };
        assert_eq!(outdated(), [missing]);
        scratch.install(&file);
        assert_eq!(outdated(), []);
        let settings: serde_json::Value = serde_json::from_str(&text(&file)).unwrap();
        assert_eq!(settings["hooks"][host.stop_event()][0]["hooks"][0]["timeout"], brief);
        file.apply(Request::Uninstall).unwrap();
        assert_eq!(text(&file), original);
    }
}

#[test]
fn a_binary_that_cannot_run_is_named_once() {
    let scratch = Scratch::new();
    let (file, binary) = (scratch.project(Host::Claude), scratch.path("bin/sakshi"));
    scratch.install(&file);
    set_mode(&binary, 0o644);
    let problem = Problem::BinaryNotExecutable { file: file.clone(), binary: binary.clone() };
    assert_eq!(scratch.inspect(Host::Claude).problems, [problem]);
    fs::remove_file(&binary).unwrap();
    let problem = Problem::BinaryMissing { file, binary };
    assert!(problem.remedy().contains("`sakshi install claude --project`"));
    assert_eq!(scratch.inspect(Host::Claude).problems, [problem]);
}

#[test]
fn both_scopes_are_a_problem_unless_they_are_one_file() {
    let scratch = Scratch::new();
    scratch.install(&scratch.user(Host::Gemini));
    scratch.install(&scratch.project(Host::Gemini));
    assert!(scratch.inspect(Host::Gemini).problems.contains(&Problem::BothScopes(Host::Gemini)));
    assert_eq!(inspect(Host::Gemini, &scratch.homes(), &scratch.path("home")).files.len(), 1);
}

#[test]
fn each_hosts_off_switch_is_found_and_the_nearest_file_decides() {
    let scratch = Scratch::new();
    scratch.install(&scratch.user_with(Host::Claude, r#"{"disableAllHooks": true}"#));
    assert_eq!(switches(&scratch, Host::Claude), ["disableAllHooks"]);
    write(scratch.project(Host::Claude).path(), r#"{"disableAllHooks": false}"#);
    assert!(switches(&scratch, Host::Claude).is_empty());

    scratch.install(&scratch.user(Host::Codex));
    write(&scratch.path("home/.codex/config.toml"), "[features]\nhooks = false\n");
    assert_eq!(switches(&scratch, Host::Codex), ["features.hooks"]);

    let file = scratch.user_with(Host::Gemini, r#"{"hooksConfig": {"enabled": false}}"#);
    scratch.install(&file);
    assert_eq!(switches(&scratch, Host::Gemini), ["hooksConfig.enabled"]);
    let command = scratch.launcher().hook_command(Host::Gemini);
    rewrite(&file, |settings| settings["hooksConfig"] = json!({"disabled": [command]}));
    assert_eq!(switches(&scratch, Host::Gemini), ["hooksConfig.disabled"]);
}

#[test]
fn codex_needs_a_record_at_our_hooks_own_position() {
    let scratch = Scratch::new();
    let file = scratch.user_with(Host::Codex, r#"{"hooks": {"PreToolUse": [{"hooks": []}]}}"#);
    scratch.install(&file);
    let unapproved = |position: &str| {
        let key = format!("{}:pre_tool_use:{position}", file.path().display());
        let config = format!("[hooks.state.\"{key}\"]\ntrusted_hash = \"sha256:1\"\n");
        write(&scratch.path("home/.codex/config.toml"), config);
        match scratch.inspect(Host::Codex).problems.as_slice() {
            [Problem::HooksNotApproved { events, .. }] => events.contains(&"PreToolUse".into()),
            other => panic!("{other:?}"),
        }
    };
    assert!(unapproved("0:0"));
    assert!(!unapproved("1:0"));

    write(&scratch.path("home/.codex/config.toml"), "a = 1\nb =\n");
    let problem = scratch.inspect(Host::Codex).problems[0].to_string();
    assert!(problem.contains("config.toml:2: not valid TOML"), "{problem}");
}

#[test]
fn codex_must_also_trust_a_project_with_hooks() {
    let scratch = Scratch::new();
    scratch.install(&scratch.project(Host::Codex));
    let folder = scratch.path("work/project");
    let config = format!("[projects.{folder:?}]\ntrust_level = \"trusted\"\n");
    let untrusted = Problem::FolderNotTrusted { host: Host::Codex, folder };
    assert!(scratch.inspect(Host::Codex).problems.contains(&untrusted));
    write(&scratch.path("home/.codex/config.toml"), config);
    assert!(!scratch.inspect(Host::Codex).problems.contains(&untrusted));
}

#[test]
fn geminis_most_specific_folder_rule_decides() {
    let scratch = Scratch::new();
    let file = scratch.user(Host::Gemini);
    scratch.install(&file);
    let is_trusted = |rules: &[(&str, &str)]| {
        let rules =
            rules.iter().map(|&(path, level)| (scratch.path(path).display().to_string(), level));
        let rules: serde_json::Value = rules.collect();
        write(&scratch.path("home/.gemini/trustedFolders.json"), rules.to_string());
        let problems = scratch.inspect(Host::Gemini).problems;
        !problems.iter().any(|problem| matches!(problem, Problem::FolderNotTrusted { .. }))
    };
    assert!(!is_trusted(&[("work/other", "TRUST_FOLDER")]));
    assert!(is_trusted(&[("work/other", "TRUST_PARENT")]));
    assert!(!is_trusted(&[("work", "TRUST_FOLDER"), ("work/project", "DO_NOT_TRUST")]));
    rewrite(&file, |settings| settings["security"] = json!({"folderTrust": {"enabled": false}}));
    assert!(is_trusted(&[]));
}

#[test]
fn a_file_that_only_the_host_cannot_read_is_a_problem() {
    let scratch = Scratch::new();
    let file = scratch.user_with(Host::Codex, "{ /* mine */ }");
    scratch.install(&file);
    assert_eq!(
        scratch.inspect(Host::Codex).problems[0],
        Problem::Rejected { file, flaw: "comments" }
    );
}

#[test]
fn codexs_records_are_found_behind_a_linked_folder_with_a_linked_file() {
    let scratch = Scratch::new();
    write(&scratch.path("home/linked.json"), "{}");
    fs::create_dir(scratch.path("real")).unwrap();
    let real = scratch.path("real").canonicalize().unwrap().join("hooks.json");
    symlink(scratch.path("home/linked.json"), &real).unwrap();
    symlink(scratch.path("real"), scratch.path("home/.codex")).unwrap();
    scratch.install(&scratch.user(Host::Codex));
    let config = format!("[hooks.state.\"{}:stop:0:0\"]\nenabled = false\n", real.display());
    write(&scratch.path("real/config.toml"), config);
    assert_eq!(switches(&scratch, Host::Codex), ["hooks.state"]);
}
