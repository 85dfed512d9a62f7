//! `sakshi install` and `sakshi uninstall`.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

fn settings(path: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn outcomes(ran: &Ran) -> Vec<String> {
    let told = |line: &Value| format!("{} {}", line["host"], line["outcome"]).replace('"', "");
    ran.json_lines().iter().map(told).collect()
}

#[test]
fn install_then_uninstall_gives_back_the_file_and_keeps_the_store() {
    let sandbox = Sandbox::new();
    let original = "{\n    // mine\n    \"model\": \"opus\"\n}\n";
    let file = sandbox.write("../.claude/settings.json", original);
    let stored = sandbox.write(sandbox.sakshi_home().join("kept"), "");

    let first = sandbox.run(&["install", "claude"]).ok();
    assert!(first.stdout.starts_with("Claude Code: installed in ~/.claude/settings.json\n"));
    let again = sandbox.run(&["install", "claude", "--json"]).ok();
    assert_eq!(outcomes(&again), ["claude unchanged"; 2]);

    assert!(sandbox.run(&["uninstall"]).ok().stdout.contains("The store is kept"));
    assert_eq!(fs::read_to_string(file).unwrap(), original);
    assert!(stored.exists());
    let again = sandbox.run(&["uninstall", "claude", "--json"]).ok();
    assert_eq!(outcomes(&again), ["claude absent"]);
}

#[test]
fn without_a_host_it_takes_those_it_finds_and_a_bad_file_stops_only_its_own() {
    let sandbox = Sandbox::new();
    let none = sandbox.run(&["install"]);
    assert!(none.code == Some(1) && none.stderr.contains("found no agent"), "{none}");

    let bad = sandbox.write("../.claude/settings.json", "{\n\"hooks\": []}");
    sandbox.write("../.gemini/settings.json", "{}");
    let ran = sandbox.run(&["install", "--json"]);
    assert_eq!(outcomes(&ran), ["claude refused", "gemini installed"]);
    assert_eq!(ran.code, Some(1));
    assert!(ran.stderr.contains(".claude/settings.json:2: `hooks` must be an object"), "{ran}");
    assert_eq!(fs::read_to_string(bad).unwrap(), "{\n\"hooks\": []}");
}

#[test]
fn a_dry_run_shows_a_diff_and_makes_not_even_a_folder() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run(&["install", "codex", "--dry-run"]).ok();
    assert!(ran.stdout.contains("--- /dev/null\n+++ $SCRATCH/home/.codex/hooks.json\n"), "{ran}");
    assert!(ran.stdout.contains("\n+    \"PreToolUse\": [\n"), "{ran}");
    assert!(!sandbox.home().join(".codex").exists() && !sandbox.sakshi_home().exists());

    sandbox.run(&["install", "codex"]).ok();
    assert!(sandbox.run(&["uninstall", "--dry-run"]).ok().stdout.contains("\n-  \"hooks\": {\n"));
    assert!(sandbox.home().join(".codex/hooks.json").exists());
}

#[test]
fn trust_is_explained_and_never_given() {
    let sandbox = Sandbox::new();
    for (host, step, files) in [("codex", "type /hooks", 2), ("gemini", "trust the folder", 1)] {
        assert!(sandbox.run(&["install", host]).ok().stdout.contains(step));
        assert_eq!(fs::read_dir(sandbox.home().join(format!(".{host}"))).unwrap().count(), files);
    }
}

#[test]
fn the_hosts_variables_move_their_files_and_sakshi_home_reaches_the_hook() {
    let sandbox = Sandbox::new();
    for (host, variable, file) in [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
    ] {
        let folder = sandbox.home().join(host);
        let mut command = sandbox.command(&["install", host]);
        command.env(variable, &folder).env("SAKSHI_HOME", "my store");
        sandbox.finish(command, "").ok();
        let hook = &settings(folder.join(file))["hooks"]["SessionStart"][0]["hooks"][0];
        let store = sandbox.project().canonicalize().unwrap().join("my store");
        let start = format!("SAKSHI_HOME='{}' ", store.display());
        assert!(hook["command"].as_str().unwrap().starts_with(&start), "{hook}");
    }
}

#[test]
fn a_project_gets_claudes_personal_file_and_uninstall_also_clears_the_shared_one() {
    let sandbox = Sandbox::new();
    let folder = sandbox.project().join(".claude");
    sandbox.run(&["install", "claude", "--scope", "project"]).ok();
    assert!(!sandbox.home().join(".claude").exists() && !folder.join("settings.json").exists());
    let wrong_scope = sandbox.run(&["uninstall", "claude"]).ok();
    assert!(wrong_scope.stdout.contains("`sakshi uninstall claude --scope project`"));

    fs::copy(folder.join("settings.local.json"), folder.join("settings.json")).unwrap();
    sandbox.run(&["uninstall", "claude", "--project"]).ok();
    assert!(!folder.exists());
}

#[test]
fn the_status_line_is_set_only_where_it_would_hide_nobody_elses() {
    let sandbox = Sandbox::new();
    let line = |path: PathBuf| settings(path)["statusLine"]["command"].clone();
    let user = sandbox.write("../.claude/settings.json", r#"{"statusLine": {"command": "mine"}}"#);
    for scope in ["user", "project"] {
        let ran = sandbox.run(&["install", "claude", "--status-line", "--scope", scope]).ok();
        assert!(ran.stdout.contains("Another program has the status line"), "{ran}");
    }
    assert_eq!(line(user.clone()), json!("mine"));
    assert_eq!(line(sandbox.project().join(".claude/settings.local.json")), Value::Null);

    fs::remove_file(&user).unwrap();
    sandbox.run(&["install", "claude", "--status-line"]).ok();
    assert!(line(user).as_str().unwrap().ends_with(" status --line"));
}

#[test]
fn the_server_is_registered_unless_it_is_left_out_and_doctor_checks_it() {
    let sandbox = Sandbox::new();
    let original = "# mine\r\nmodel = 'a'";
    let config = sandbox.write("../.codex/config.toml", original);
    let doctor = || sandbox.run(&["doctor"]).stdout;
    for (host, file) in [
        ("claude", ".claude.json"),
        ("codex", ".codex/config.toml"),
        ("gemini", ".gemini/settings.json"),
    ] {
        let has_server =
            || fs::read_to_string(sandbox.home().join(file)).is_ok_and(|it| it.contains("\"mcp\""));
        sandbox.run(&["install", host]).ok();
        assert!(
            has_server() && doctor().contains(&format!("MCP server in ~/{file}")),
            "{}",
            doctor()
        );
        sandbox.run(&["install", host, "--no-mcp"]).ok();
        assert!(
            !has_server() && doctor().contains(&format!("no MCP server; `sakshi install {host}`"))
        );
        sandbox.run(&["install", host]).ok();
    }
    let registered = fs::read_to_string(&config).unwrap();
    fs::write(&config, registered.replace(env!("CARGO_BIN_EXE_sakshi"), "/gone/sakshi")).unwrap();
    assert!(doctor().contains("/gone/sakshi"), "{}", doctor());

    sandbox.run(&["uninstall"]).ok();
    assert_eq!(fs::read_to_string(config).unwrap(), original);
    assert_eq!(fs::read_dir(sandbox.home()).unwrap().count(), 2, "only .codex and the project");
}

#[test]
fn hosts_that_hold_variables_back_are_given_their_names_and_no_value() {
    let sandbox = Sandbox::new();
    let binary = env!("CARGO_BIN_EXE_sakshi");
    let hook = json!({"type": "command", "command": format!("{binary} hook gemini || true")});
    let older = json!({"hooks": {"BeforeTool": [{"hooks": [hook]}]}});
    let gemini = sandbox.write("../.gemini/settings.json", older.to_string());
    let older =
        format!("[mcp_servers.sakshi]\ncommand = '{binary}'\nargs = ['mcp']\nenv_vars = ['MINE']");
    let codex = sandbox.write("../.codex/config.toml", older);
    let is_told = || sandbox.run(&["doctor", "--json"]).stdout.contains("do not get SAKSHI_OFF");
    assert!(is_told());

    let mut install = sandbox.command(&["install"]);
    install.env("SAKSHI_TEAM_URL", "postgresql://me:hunter@127.0.0.1:1/x");
    sandbox.finish(install, "").ok();
    assert!(!is_told());
    let (gemini, codex) = (settings(gemini), fs::read_to_string(codex).unwrap());
    for name in ["SAKSHI_OFF", "SAKSHI_TEAM_URL", "HTTPS_PROXY"] {
        let passed = &gemini["hooks"]["BeforeTool"][0]["hooks"][0]["env"][name];
        assert_eq!(*passed, format!("${{{name}:-}}"));
        assert!(codex.contains(name) && codex.contains("MINE"), "{codex}");
    }
    assert_eq!(gemini["mcpServers"]["sakshi"]["env"]["SAKSHI_OFF"], "${SAKSHI_OFF:-}");
    assert!(!format!("{gemini}{codex}").contains("hunter"));
}

#[test]
fn the_doctor_says_that_geminis_sandbox_is_not_supervised() {
    for (setting, variable, is_on) in [
        (json!(false), "", false),
        (json!(false), "docker", true),
        (json!(true), "", true),
        (json!("podman"), "", true),
        (json!({"enabled": true}), "", true),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .write("../.gemini/settings.json", json!({"tools": {"sandbox": setting}}).to_string());
        sandbox.run(&["install", "gemini"]).ok();
        let mut doctor = sandbox.command(&["doctor", "--json"]);
        doctor.env("GEMINI_SANDBOX", variable);
        let ran = sandbox.finish(doctor, "");
        assert_eq!(ran.stdout.contains("runs unsupervised"), is_on, "{ran}");
        assert!(is_on || ran.stdout.contains("--sandbox is not supervised"), "{ran}");
    }
}
