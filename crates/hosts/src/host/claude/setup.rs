//! Our entries in Claude Code's settings, and our plugin for it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sakshi_settings::{Editor, JsonEditor, Launcher, WindowsShell, read_json};

use super::PROFILE;
use crate::host::Environment;
use crate::install::{Occasion, Plugin, Problem, Scope, SettingsFile, Setup, nearest_setting};

/// It stands for `~/.claude`.
pub(super) const FOLDER_VARIABLE: &str = "CLAUDE_CONFIG_DIR";
/// A plugin goes by `NAME@MARKETPLACE`, and a team may list ours in a marketplace of its own.
const PLUGIN_PREFIX: &str = "sakshi@";

pub(super) const SETUP: Setup = Setup {
    user_folder: |environment| environment.path_or_in_home(FOLDER_VARIABLE, PROFILE.folder),
    server_file,
    editor,
    // It brings Git's bash.
    windows_shell: WindowsShell::Posix,
    unreadable_part: |found, _| found.has_comments.then_some("comments"),
    trust_problems: |_, _, _, _| Ok(Vec::new()),
    switch_problems,
    plugin,
    caveat: |_| None,
    note,
};

fn server_file(hooks: &SettingsFile, environment: &Environment, project: &Path) -> Option<PathBuf> {
    Some(match hooks.scope() {
        Scope::Project => project.join(".mcp.json"),
        Scope::User => environment.path_or_in_home(FOLDER_VARIABLE, "")?.join(".claude.json"),
    })
}

fn editor(file: &SettingsFile) -> Box<dyn Editor> {
    let hooks = || file.host().hook_list(Duration::from_secs(1), Some("statusLine"));
    Box::new(JsonEditor {
        hooks: file.has_hooks().then(hooks),
        has_server: !file.has_hooks(),
        lists_variables: false,
    })
}

fn switch_problems(files: &[SettingsFile], _: &[Launcher]) -> Vec<Problem> {
    let found = nearest_setting(files, |settings| settings["disableAllHooks"].as_bool());
    let off = found.filter(|(is_off, _)| *is_off);
    Vec::from_iter(off.map(|(_, file)| Problem::switched_off("disableAllHooks", file)))
}

fn plugin(files: &[SettingsFile]) -> Option<Plugin> {
    let mut latest = BTreeMap::new();
    for file in files {
        let settings = read_json(file.path()).unwrap_or_default();
        let plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
        let ours = plugins.filter(|(id, _)| id.starts_with(PLUGIN_PREFIX));
        latest.extend(
            ours.filter_map(|(id, is_on)| {
                Some((id.clone(), is_on.as_bool()?.then(|| file.path())))
            }),
        );
    }
    let file = latest.into_values().flatten().next()?.to_owned();
    Some(Plugin { file, removal: "claude plugin uninstall sakshi" })
}

fn note(occasion: Occasion) -> Option<String> {
    matches!(occasion, Occasion::ProjectServerChanged).then(|| {
        "Approve the server when Claude Code asks, and keep this path out of commits.".into()
    })
}
