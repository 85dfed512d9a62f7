//! Our entries in Codex's settings, and its records of trust, which are only ever read.

use std::path::Path;
use std::time::Duration;

use sakshi_settings::{
    Editor, FoundHook, JsonEditor, Launcher, SettingsError, WindowsShell, resolved,
};
use sakshi_transcript::folders::folder_of;

use super::{PROFILE, config};
use crate::install::{Occasion, Problem, Scope, SettingsFile, Setup};

/// It stands for `~/.codex`.
pub(super) const FOLDER_VARIABLE: &str = "CODEX_HOME";
const APPROVE: &str = "Start `codex`, type /hooks, and trust each of sakshi's hooks.";

pub(super) const SETUP: Setup = Setup {
    user_folder: |environment| environment.path_or_in_home(FOLDER_VARIABLE, PROFILE.folder),
    server_file: |hooks, _, _| Some(config::beside(hooks.path())),
    editor,
    windows_shell: WindowsShell::Unsupported,
    unreadable_part: |found, has_mark| {
        found.has_comments.then_some("comments").or(has_mark.then_some("a byte-order mark"))
    },
    trust_problems,
    switch_problems,
    plugin: |_| None,
    caveat: |_| None,
    note,
};

fn editor(file: &SettingsFile) -> Box<dyn Editor> {
    if !file.has_hooks() {
        return Box::new(config::ServerEditor);
    }
    let hooks = Some(file.host().hook_list(Duration::from_secs(1), None));
    Box::new(JsonEditor { hooks, has_server: false, lists_variables: false })
}

/// The hashes are not compared, so a record may be for an earlier command.
fn trust_problems(
    file: &SettingsFile,
    hooks: &[FoundHook],
    user: &SettingsFile,
    project: &Path,
) -> Result<Vec<Problem>, SettingsError> {
    let config_path = config::beside(user.path());
    let config = config::read(&config_path)?;
    let mut problems = Vec::new();
    if file.scope() == Scope::Project && !trusts(&config, project) {
        problems.push(Problem::untrusted_folder(file.host(), project));
    }
    let field = |hook, name| record(&config, file.path(), hook)?.get(name);
    if hooks.iter().any(|hook| field(hook, "trusted_hash").is_none()) {
        problems.push(unapproved(file));
    }
    if hooks.iter().any(|hook| field(hook, "enabled") == Some(&toml::Value::Boolean(false))) {
        problems.push(Problem::switched_off("hooks.state", &config_path));
    }
    Ok(problems)
}

fn switch_problems(files: &[SettingsFile], _: &[Launcher]) -> Vec<Problem> {
    let found = files.iter().rev().map(|file| config::beside(file.path())).find_map(|path| {
        Some((config::read(&path).ok()?.get("features")?.get("hooks")?.as_bool()?, path))
    });
    let off = found.filter(|(is_on, _)| !is_on);
    Vec::from_iter(off.map(|(_, file)| Problem::switched_off("features.hooks", &file)))
}

fn note(occasion: Occasion) -> Option<String> {
    match occasion {
        // A record that Codex already has is for the hooks as they were.
        Occasion::HooksChanged { file, problems } => {
            let is_told = problems.unwrap_or_default().iter().any(|it| it.remedy == APPROVE);
            (!is_told).then(|| unapproved(file).with_remedy())
        }
        Occasion::ProjectServerChanged => {
            Some("This file names a path on this computer too.".into())
        }
        Occasion::OtherHooksMoved => {
            Some("Your later hooks move up a place, so trust them again in /hooks.".into())
        }
    }
}

fn unapproved(file: &SettingsFile) -> Problem {
    let path = file.path().display();
    Problem::new(
        format!("Codex silently skips sakshi's hooks in {path} until you approve them"),
        APPROVE,
    )
}

/// Codex files its trust in a hook under the hook's position.
fn record<'c>(config: &'c toml::Value, file: &Path, hook: &FoundHook) -> Option<&'c toml::Value> {
    let records = config.get("hooks")?.get("state")?;
    let (event, (group, index)) = (snake_case(&hook.event), hook.position);
    let under = |path: &Path| records.get(format!("{}:{event}:{group}:{index}", path.display()));
    // Codex resolves links in CODEX_HOME, but not a link that is the file itself.
    under(file).or_else(|| under(&resolved(folder_of(file)).join(file.file_name()?)))
}

fn trusts(config: &toml::Value, project: &Path) -> bool {
    let level =
        |folder: &Path| config.get("projects")?.get(folder.to_str()?)?.get("trust_level")?.as_str();
    let real = resolved(project);
    project.ancestors().chain(real.ancestors()).find_map(level) == Some("trusted")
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
