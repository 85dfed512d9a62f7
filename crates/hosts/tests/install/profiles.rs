//! What every host's profile must keep to, and what the environment tells through it.

use std::fs;
use std::path::Path;

use sakshi_hosts::{Environment, Host};
use serde_json::json;
use walkdir::WalkDir;

fn with_variable(variable: &str, value: &str) -> Environment {
    Environment::read(None, |name| (name == variable).then(|| value.into()))
}

#[test]
fn a_host_is_stored_and_named_by_its_id() {
    for host in Host::ALL {
        assert_eq!(json!(host), host.id());
        assert_eq!([host.id(), host.profile().alias].map(str::parse), [Ok(host), Ok(host)]);
        assert!(!host.profile().project_hook_files.is_empty());
    }
    let unknown = "vim".parse::<Host>().unwrap_err().to_string();
    assert!(unknown.starts_with("`vim` is not a host; use claude, codex"), "{unknown}");
}

#[test]
fn an_agents_shell_is_known_by_its_hosts_variables() {
    assert!(with_variable("CODEX_THREAD_ID", "1").is_agents_shell(|| true));
    assert!(!with_variable("CODEX_THREAD_ID", "").is_agents_shell(|| false));
    assert!(with_variable("CLAUDECODE", "1").is_agents_shell(|| false));
    assert!(!with_variable("CLAUDECODE", "1").is_agents_shell(|| true));
}

#[test]
fn a_hosts_variables_speak_only_for_that_host() {
    let started = with_variable("GEMINI_PROJECT_DIR", "/p");
    let folders = [Host::Gemini, Host::Claude].map(|host| started.start_folder(host));
    assert_eq!(folders, [Some("/p".into()), None]);
    let serving = with_variable("CLAUDE_CODE_SESSION_ID", "s");
    let session = |client| serving.mcp_session(Host::of_mcp_client(client)?);
    assert_eq!(["claude-code", "gemini-cli-mcp-client"].map(session), [Some("s".into()), None]);
}

#[test]
fn no_code_outside_a_hosts_folder_names_that_host() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let sources =
        ["hosts", "settings", "trajectories", "transcript"].map(|it| crates.join(it).join("src"));
    for file in sources.iter().flat_map(WalkDir::new).map(|entry| entry.unwrap().into_path()) {
        if file.is_dir() || file.ends_with("host.rs") {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap().to_lowercase();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for word in code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric())) {
            let is_foreign =
                |host: &Host| host.id() == word && !file.parent().unwrap().ends_with(word);
            assert!(!Host::ALL.iter().any(is_foreign), "{} names {word}", file.display());
        }
    }
}
