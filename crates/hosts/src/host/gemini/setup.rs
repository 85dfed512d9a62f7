//! Our entries in Gemini CLI's settings, and its records of trust, which are only ever read.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sakshi_settings::{
    Editor, FoundHook, JsonEditor, Launcher, SettingsError, WindowsShell, read_json, resolved,
};

use super::PROFILE;
use crate::host::Environment;
use crate::install::{Occasion, Problem, SettingsFile, Setup, nearest_setting};

/// It stands for `~` itself.
pub(super) const HOME_VARIABLE: &str = "GEMINI_CLI_HOME";
pub(super) const SANDBOX_VARIABLE: &str = "GEMINI_SANDBOX";
const SANDBOX_OFF: [&str; 3] = ["", "0", "false"];

pub(super) const SETUP: Setup = Setup {
    user_folder: |it| Some(it.path_or_in_home(HOME_VARIABLE, "")?.join(PROFILE.folder)),
    server_file: |hooks, _, _| Some(hooks.path().to_owned()),
    editor,
    windows_shell: WindowsShell::PowerShell,
    unreadable_part: |_, has_mark| has_mark.then_some("a byte-order mark"),
    trust_problems,
    switch_problems,
    plugin: |_| None,
    caveat,
    note,
};

/// In GitHub Actions, or when told to redact, it gives a hook few variables but its own `env`.
fn editor(file: &SettingsFile) -> Box<dyn Editor> {
    let hooks = Some(file.host().hook_list(Duration::from_millis(1), None));
    Box::new(JsonEditor { hooks, has_server: true, lists_variables: true })
}

fn trust_problems(
    file: &SettingsFile,
    _: &[FoundHook],
    user: &SettingsFile,
    project: &Path,
) -> Result<Vec<Problem>, SettingsError> {
    let settings = read_json(user.path()).unwrap_or_default();
    let is_trusted =
        settings["security"]["folderTrust"]["enabled"] == false || trusts(user, project)?;
    Ok(Vec::from_iter((!is_trusted).then(|| Problem::untrusted_folder(file.host(), project))))
}

fn switch_problems(files: &[SettingsFile], launchers: &[Launcher]) -> Vec<Problem> {
    let off = match nearest_setting(files, |it| it["hooksConfig"]["enabled"].as_bool()) {
        Some((false, file)) => Some(Problem::switched_off("hooksConfig.enabled", file)),
        _ => files
            .iter()
            .find(|file| lists_as_disabled(file, launchers))
            .map(|file| Problem::switched_off("hooksConfig.disabled", file.path())),
    };
    let sandbox = nearest_setting(files, is_sandboxed).filter(|(is_on, _)| *is_on);
    let sandbox =
        sandbox.map(|(_, file)| sandboxed(&format!("`tools.sandbox` in {}", file.display())));
    off.into_iter().chain(sandbox).collect()
}

/// The flag leaves no trace here, so it is always mentioned.
fn caveat(environment: &Environment) -> Option<Result<&'static str, Problem>> {
    let value = environment.get(SANDBOX_VARIABLE).and_then(|it| it.to_str()).unwrap_or_default();
    Some(match SANDBOX_OFF.contains(&value.trim().to_lowercase().as_str()) {
        true => Ok("a session that is started with --sandbox is not supervised"),
        false => Err(sandboxed(SANDBOX_VARIABLE)),
    })
}

fn note(occasion: Occasion) -> Option<String> {
    matches!(occasion, Occasion::HooksChanged { problems: None, .. })
        .then(|| "Gemini CLI runs hooks only in folders that you have told it to trust.".into())
}

/// Of the rules that cover the folder, the one with the longest path decides.
fn trusts(user: &SettingsFile, project: &Path) -> Result<bool, SettingsError> {
    let (project, rules) =
        (resolved(project), read_json(&user.path().with_file_name("trustedFolders.json"))?);
    let covering = rules.as_object().into_iter().flatten().filter_map(|(path, level)| {
        let (mut folder, level) = (PathBuf::from(path), level.as_str()?);
        if level == "TRUST_PARENT" {
            folder.pop();
        }
        let is_trusting = level == "TRUST_FOLDER" || level == "TRUST_PARENT";
        project.starts_with(resolved(&folder)).then_some((path.len(), is_trusting))
    });
    Ok(covering.max().is_some_and(|(_, is_trusting)| is_trusting))
}

/// `/hooks disable` lists a hook without a name under its command.
fn lists_as_disabled(file: &SettingsFile, launchers: &[Launcher]) -> bool {
    let settings = read_json(file.path()).unwrap_or_default();
    let mut names = settings["hooksConfig"]["disabled"].as_array().into_iter().flatten();
    names.any(|name| launchers.iter().any(|ours| *name == file.host().hook_command(ours)))
}

/// `tools.sandbox` is a boolean, the name of a program, or an object with `enabled`.
fn is_sandboxed(settings: &serde_json::Value) -> Option<bool> {
    let sandbox = &settings["tools"]["sandbox"];
    let named = sandbox.as_str().map(|program| !SANDBOX_OFF.contains(&program));
    named.or(sandbox.as_bool()).or(sandbox["enabled"].as_bool())
}

fn sandboxed(cause: &str) -> Problem {
    Problem::new(
        format!(
            "{cause} turns Gemini CLI's sandbox on, where sakshi's hooks are dropped or cannot reach the store, so it runs unsupervised"
        ),
        "Turn it off, or start Gemini CLI in a container of your own that has sakshi.",
    )
}
