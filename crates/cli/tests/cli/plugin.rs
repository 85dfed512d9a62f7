//! The plugin for Claude Code: its files, what `doctor` makes of it, and the real host with it.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::live::{COUNTED_SCRIPT, COUNTED_TEST, Driven, folder, say, shell};
use crate::sandbox::{Sandbox, repository};

const BINARY: &str = env!("CARGO_BIN_EXE_sakshi");
const ENABLED: &str = r#"{"enabledPlugins": {"other@sakshi": false, "sakshi@acme": true}}"#;

fn read(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn binary_folder() -> &'static str {
    Path::new(BINARY).parent().unwrap().to_str().unwrap()
}

fn command_of<'a>(hooks: &'a mut Value, event: &str) -> &'a mut Value {
    &mut hooks["hooks"][event][0]["hooks"][0]["command"]
}

#[test]
fn it_holds_what_install_writes() {
    let sandbox = Sandbox::new();
    let mut install = sandbox.command(&["install", "claude"]);
    install.env_remove("SAKSHI_HOME");
    sandbox.finish(install, "").ok();
    let mut written = read(sandbox.home().join(".claude/settings.json"));
    let mut plugin = read(repository("plugin/hooks/hooks.json"));
    let events: Vec<_> = written["hooks"].as_object().unwrap().keys().cloned().collect();
    for event in events {
        let command = command_of(&mut written, &event);
        let (_, arguments) = command.as_str().unwrap().rsplit_once(" hook ").unwrap();
        *command = format!("sakshi hook {arguments}").into();
    }
    // Only this one says that the program is missing, where the others say nothing.
    let start = command_of(&mut plugin, "SessionStart");
    *start = format!("{}true", start.as_str().unwrap().split_once("echo ").unwrap().0).into();
    assert_eq!(plugin, written);

    let mut servers = read(sandbox.home().join(".claude.json"));
    servers["mcpServers"]["sakshi"]["command"] = "sakshi".into();
    assert_eq!(read(repository("plugin/.mcp.json")), servers);

    let manifest = read(repository("plugin/.claude-plugin/plugin.json"));
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn without_the_program_no_hook_fails_and_the_person_is_told_once() {
    let sandbox = Sandbox::new();
    let mut hooks = read(repository("plugin/hooks/hooks.json"));
    let events: Vec<_> = hooks["hooks"].as_object().unwrap().keys().cloned().collect();
    for event in events {
        let mut hook = Command::new("/bin/sh");
        hook.env_clear().env("PATH", sandbox.project());
        hook.args(["-c", command_of(&mut hooks, &event).as_str().unwrap()]);
        let replies = sandbox.finish(hook, "").ok().json_lines();
        let told: Vec<_> = replies.iter().map(|reply| reply["systemMessage"].is_string()).collect();
        assert_eq!(told, if event == "SessionStart" { vec![true] } else { vec![] }, "{event}");
    }
}

/// What `doctor` says of Claude Code, a line for each finding.
fn diagnosis(sandbox: &Sandbox, search_path: &str) -> Vec<String> {
    let mut doctor = sandbox.command(&["doctor", "--json"]);
    doctor.env("PATH", search_path);
    let found = sandbox.finish(doctor, "").json_lines().into_iter();
    found
        .filter(|it| it["subject"] == "Claude Code")
        .map(|it| format!("{}: {}", it["state"].as_str().unwrap(), it["detail"].as_str().unwrap()))
        .collect()
}

#[test]
fn doctor_knows_the_plugin_and_what_keeps_it_from_running() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home().join(".claude/settings.json"), ENABLED);
    sandbox.hook(sandbox.red(1));
    let found = diagnosis(&sandbox, binary_folder());
    assert!(
        matches!(&found[..], [one] if one.starts_with("ok: plugin enabled in ~/.claude/settings.json")),
        "{found:?}"
    );
    assert_eq!(
        diagnosis(&sandbox, "")[1],
        "problem: the plugin runs `sakshi`, which is not on PATH"
    );

    sandbox.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
    assert!(diagnosis(&sandbox, binary_folder())[1].starts_with("problem: `disableAllHooks`"));
    sandbox.write(".claude/settings.json", ENABLED.replace("true", "false"));
    assert!(diagnosis(&sandbox, binary_folder())[0].contains("not installed for this folder"));
}

#[test]
fn having_both_the_plugin_and_the_hooks_is_pointed_out() {
    let sandbox = Sandbox::new();
    let settings = sandbox.write(sandbox.home().join(".claude/settings.json"), ENABLED);
    let installed = sandbox.run(&["install", "claude"]).ok();
    assert!(installed.stdout.contains("The plugin is enabled too"), "{installed}");
    assert!(diagnosis(&sandbox, "")[1].starts_with("warning: the plugin is enabled too"));
    let removed = sandbox.run(&["uninstall", "claude"]).ok();
    assert!(removed.stdout.contains("The plugin is still enabled"), "{removed}");
    assert_eq!(fs::read_to_string(settings).unwrap(), ENABLED);
}

/// The host validates the plugin, installs it from this repository, and plays the script.
fn drive(has_program: bool, setup: &str, script: &[Value]) -> Driven {
    let (claude, root) = (folder("SAKSHI_HOSTS").join("claude"), repository(""));
    let (claude, root) = (claude.display(), root.canonicalize().unwrap());
    let root = root.display();
    // These commands run hooks too, which the driver is not to take for the session's.
    let setup = format!(
        "{setup} && echo '{COUNTED_SCRIPT}' > counted.sh && \
         '{claude}' plugin validate --strict '{root}' && \
         '{claude}' plugin validate --strict '{root}/plugin' && \
         '{claude}' plugin marketplace add '{root}' && '{claude}' plugin install sakshi@sakshi && \
         rm -f ../../hooks.jsonl"
    );
    let usual = std::env::var("PATH").unwrap();
    let usual = usual.split(':').filter(|it| !Path::new(it).join("sakshi").exists());
    let path: Vec<_> = has_program.then(binary_folder).into_iter().chain(usual).collect();
    let path = format!("--env=PATH={}", path.join(":"));
    let flags = [&path, "--host-arg=--allowedTools=mcp__plugin_sakshi_sakshi"];
    Driven::within(Arc::new(Sandbox::new()), "claude", &setup, script, &flags)
}

fn plugin_alone() -> String {
    format!("'{BINARY}' uninstall claude")
}

fn four_failures() -> Vec<Value> {
    [vec![shell(COUNTED_TEST); 4], vec![say("One test still fails.")]].concat()
}

#[test]
#[ignore = "needs the real hosts"]
fn the_real_host_is_supervised_once_with_the_plugin_alone_or_beside_the_hooks() {
    for setup in [&plugin_alone(), "true"] {
        let driven = drive(true, setup, &four_failures());
        assert_eq!(driven.mentions("main", "has failed 3 times")[..4], [0, 0, 0, 1], "{setup}");
        assert_eq!(driven.spoken_after("main"), [3, 4], "{setup}");
        assert_eq!(driven.counted_runs(), 3, "{setup}");
        driven.assert_found(&[(4, &[(3, "loop"), (4, "loop")])]);
    }
}

#[test]
#[ignore = "needs the real hosts"]
fn the_real_host_calls_the_plugins_server_and_doctor_sees_its_installation() {
    let reflect = json!({"tool": "mcp__plugin_sakshi_sakshi__reflect", "input": {}});
    let driven = drive(true, &plugin_alone(), &[shell("sh test.sh"), reflect, say("One fails.")]);
    let heard = driven.mentions("main", "Something here is taken for granted");
    assert!(matches!(heard[..], [0, 0, (1..)]), "{heard:?}");

    let mut doctor = driven.sandbox.command(&["doctor"]);
    doctor.env("HOME", driven.project().parent().unwrap()).env("PATH", binary_folder());
    let ran = driven.sandbox.finish(doctor, "").ok();
    assert!(ran.stdout.contains("plugin enabled in ~/.claude/settings.json; last event"), "{ran}");
}

#[test]
#[ignore = "needs the real hosts"]
fn the_real_host_works_on_when_the_program_is_missing() {
    let driven = drive(false, &plugin_alone(), &four_failures());
    assert_eq!(driven.counted_runs(), 4);
    assert_eq!(driven.mentions("main", "[sakshi]"), [0; 5]);
    assert_eq!(driven.sandbox.runs(), [Value::Null; 0]);
}
