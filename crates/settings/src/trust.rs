//! What the hosts have on record about trusting our hooks. It is only ever read.

use std::path::{Path, PathBuf};

use sakshi_hosts::Host;

use crate::disk::folder_of;
use crate::entries::Hook;
use crate::error::SettingsError;
use crate::location::{Scope, SettingsFile, resolved};
use crate::problem::Problem;
use crate::switches::{codex_config, codex_config_path, json_flag, read_json};

/// What keeps the host from trusting `hooks`, which are in `file`. `files` are all that it reads.
/// Codex's hashes are not compared, so its record may be for an earlier command.
pub(crate) fn obstacles(
    file: &SettingsFile,
    hooks: &[Hook],
    files: &[SettingsFile],
    project: &Path,
) -> Vec<Problem> {
    let Some(user) = files.iter().find(|file| file.scope() == Scope::User) else {
        return Vec::new();
    };
    let found = match file.host() {
        Host::Claude => return Vec::new(),
        Host::Codex => codex_obstacles(file, hooks, user, project),
        Host::Gemini => {
            let keys = ["security", "folderTrust", "enabled"];
            if matches!(json_flag(std::slice::from_ref(user), &keys), Some((false, _))) {
                return Vec::new();
            }
            gemini_trusts(user, project).map(|is_trusted| {
                Vec::from_iter((!is_trusted).then(|| untrusted(Host::Gemini, project)))
            })
        }
    };
    found.unwrap_or_else(|error| vec![Problem::Unreadable(error)])
}

fn untrusted(host: Host, project: &Path) -> Problem {
    Problem::FolderNotTrusted { host, folder: project.to_owned() }
}

fn codex_obstacles(
    file: &SettingsFile,
    hooks: &[Hook],
    user: &SettingsFile,
    project: &Path,
) -> Result<Vec<Problem>, SettingsError> {
    let config = codex_config(user)?;
    let mut problems = Vec::new();
    if file.scope() == Scope::Project && !codex_trusts(&config, project) {
        problems.push(untrusted(Host::Codex, project));
    }
    // Codex resolves links in CODEX_HOME, but not a link that is the file itself.
    let in_real_folder =
        resolved(folder_of(file.path())).join(file.path().file_name().unwrap_or_default());
    let record = |hook: &Hook| {
        let records = config.get("hooks")?.get("state")?;
        let (event, (group, index)) = (snake_case(&hook.event), hook.position);
        let under =
            |path: &Path| records.get(format!("{}:{event}:{group}:{index}", path.display()));
        under(file.path()).or_else(|| under(&in_real_folder))
    };
    let field = |hook, name| record(hook)?.get(name);
    let unapproved = hooks.iter().filter(|hook| field(hook, "trusted_hash").is_none());
    let events: Vec<_> = unapproved.map(|hook| hook.event.clone()).collect();
    if !events.is_empty() {
        problems.push(Problem::HooksNotApproved { file: file.path().to_owned(), events });
    }
    if hooks.iter().any(|hook| field(hook, "enabled") == Some(&toml::Value::Boolean(false))) {
        let file = codex_config_path(user);
        problems.push(Problem::SwitchedOff { file, setting: "hooks.state" });
    }
    Ok(problems)
}

fn codex_trusts(config: &toml::Value, project: &Path) -> bool {
    let level =
        |folder: &Path| config.get("projects")?.get(folder.to_str()?)?.get("trust_level")?.as_str();
    let real = resolved(project);
    project.ancestors().chain(real.ancestors()).find_map(level) == Some("trusted")
}

/// Of the rules that cover the folder, the one with the longest path decides.
fn gemini_trusts(user: &SettingsFile, project: &Path) -> Result<bool, SettingsError> {
    let project = resolved(project);
    let verdict = read_json(&user.path().with_file_name("trustedFolders.json"), |document| {
        let rules = document.root.properties.iter().filter_map(|rule| {
            let (path, level) = (rule.name.as_str(), &rule.value.as_string_lit()?.value);
            let mut folder = PathBuf::from(path);
            if level == "TRUST_PARENT" {
                folder.pop();
            }
            let is_trusting = level == "TRUST_FOLDER" || level == "TRUST_PARENT";
            project.starts_with(resolved(&folder)).then_some((path.len(), is_trusting))
        });
        Ok(rules.max().is_some_and(|(_, is_trusting)| is_trusting))
    })?;
    Ok(verdict.unwrap_or(false))
}

fn snake_case(event: &str) -> String {
    let mut name = String::new();
    for letter in event.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
