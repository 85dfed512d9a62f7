//! What `inspect` tells of an installation.

use std::fs;
use std::os::unix::fs::symlink;

use sakshi_hosts::Host;
use sakshi_hosts::install::{Request, inspect};
use serde_json::json;

use crate::scratch::{Scratch, rewrite, set_mode, text, write};

/// The problems, with the scratch folder left out of their paths.
fn problems(scratch: &Scratch, host: Host) -> Vec<String> {
    let root = scratch.path("").display().to_string();
    scratch.inspect(host).problems.iter().map(|it| it.with_remedy().replace(&root, "")).collect()
}

fn has_problem(scratch: &Scratch, host: Host, words: &str) -> bool {
    problems(scratch, host).iter().any(|problem| problem.contains(words))
}

fn switches(scratch: &Scratch, host: Host) -> Vec<String> {
    let off =
        problems(scratch, host).into_iter().filter(|it| it.contains("turns sakshi's hooks off"));
    off.map(|problem| problem.split('`').nth(1).unwrap().to_owned()).collect()
}

#[test]
fn hooks_are_absent_complete_partial_or_unknown() {
    let scratch = Scratch::new();
    let file = scratch.user(Host::Claude);
    let look = || {
        let inspection = scratch.inspect(Host::Claude);
        let remedies: Vec<_> = inspection.problems.iter().map(|it| it.remedy.clone()).collect();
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
    assert_eq!(look(), (false, "Mend that file; sakshi does not touch it until then.".into()));
}

#[test]
fn a_missing_event_is_added_and_the_users_own_timeout_is_kept() {
    let original = "{\n  \"theme\": \"dark\"\n}";
    for (host, event, stop, brief) in [
        (Host::Claude, "PermissionRequest", "Stop", 5),
        (Host::Codex, "PermissionRequest", "Stop", 5),
        (Host::Gemini, "Notification", "AfterAgent", 5000),
    ] {
        let scratch = Scratch::new();
        let file = scratch.user_with(host, original);
        let outdated = || {
            let problems = scratch.inspect(host).problems.into_iter();
            problems
                .filter(|problem| problem.remedy.contains("sakshi install"))
                .map(|problem| problem.detail)
                .collect::<Vec<_>>()
        };
        scratch.install(&file);
        rewrite(&file, |settings| {
            settings["hooks"].as_object_mut().unwrap().remove(event);
            settings["hooks"][stop][0]["hooks"][0]["timeout"] = brief.into();
        });
        let missing = format!("{} has no sakshi hook for {event}", file.path().display());
        assert_eq!(outdated(), [missing]);
        scratch.install(&file);
        assert!(outdated().is_empty());
        let settings: serde_json::Value = serde_json::from_str(&text(&file)).unwrap();
        assert_eq!(settings["hooks"][stop][0]["hooks"][0]["timeout"], brief);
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
    let named = "the hooks in work/project/.claude/settings.local.json run bin/sakshi, which";
    let install = "`sakshi install claude --project`";
    let problem = format!(
        "{named} is not executable. Make it executable, or run {install} to use this binary."
    );
    assert_eq!(problems(&scratch, Host::Claude), [problem]);
    fs::remove_file(&binary).unwrap();
    let problem = format!("{named} does not exist. Run {install} to point them at this binary.");
    assert_eq!(problems(&scratch, Host::Claude), [problem]);
}

#[test]
fn both_scopes_are_a_problem_unless_they_are_one_file() {
    let scratch = Scratch::new();
    scratch.install(&scratch.user(Host::Gemini));
    scratch.install(&scratch.project(Host::Gemini));
    assert!(has_problem(&scratch, Host::Gemini, "both for the user and for this project"));
    assert_eq!(inspect(Host::Gemini, &scratch.environment(), &scratch.path("home")).files.len(), 1);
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
    let command = Host::Gemini.hook_command(&scratch.launcher());
    rewrite(&file, |settings| settings["hooksConfig"] = json!({"disabled": [command]}));
    assert_eq!(switches(&scratch, Host::Gemini), ["hooksConfig.disabled"]);
}

#[test]
fn codex_needs_a_record_at_our_hooks_own_position() {
    let scratch = Scratch::new();
    let file = scratch.user_with(Host::Codex, r#"{"hooks": {"PreToolUse": [{"hooks": []}]}}"#);
    scratch.install(&file);
    let is_unapproved = |position: &str| {
        let events = ["session_start", "user_prompt_submit", "permission_request", "post_tool_use"];
        let events = events.into_iter().chain(["subagent_start", "subagent_stop", "stop"]);
        let keys =
            events.map(|event| format!("{event}:0:0")).chain([format!("pre_tool_use:{position}")]);
        let record = |key| {
            format!(
                "[hooks.state.\"{}:{key}\"]\ntrusted_hash = \"sha256:1\"\n",
                file.path().display()
            )
        };
        write(&scratch.path("home/.codex/config.toml"), keys.map(record).collect::<String>());
        has_problem(&scratch, Host::Codex, "until you approve them")
    };
    assert!(is_unapproved("0:0"));
    assert!(!is_unapproved("1:0"));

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
    let untrusted = "Codex does not trust work/project";
    assert!(has_problem(&scratch, Host::Codex, untrusted));
    write(&scratch.path("home/.codex/config.toml"), config);
    assert!(!has_problem(&scratch, Host::Codex, untrusted));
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
        !has_problem(&scratch, Host::Gemini, "does not trust")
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
    assert!(problems(&scratch, Host::Codex)[0].contains("hooks.json, because it has comments"));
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
