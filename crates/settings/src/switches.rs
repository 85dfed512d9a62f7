//! The settings with which a host turns hooks off.

use std::path::{Path, PathBuf};

use sakshi_hosts::Host;

use crate::disk;
use crate::document::{Document, is_blank, split_mark};
use crate::error::{Flaw, SettingsError};
use crate::launcher::Launcher;
use crate::location::SettingsFile;
use crate::problem::Problem;

/// Reads something from a JSON file, or `None` if the file is absent or blank.
pub(crate) fn read_json<T>(
    path: &Path,
    read: impl FnOnce(&Document) -> Result<T, Flaw>,
) -> Result<Option<T>, SettingsError> {
    let text = disk::read(path)?.unwrap_or_default();
    let (_, body) = split_mark(&text);
    let found = (!is_blank(body)).then(|| read(&Document::parse(body)?));
    found.transpose().map_err(|flaw| flaw.in_file(path))
}

/// The `config.toml` beside one of Codex's hook files; empty if there is none.
pub(crate) fn codex_config(hooks: &SettingsFile) -> Result<toml::Value, SettingsError> {
    let path = codex_config_path(hooks);
    let text = disk::read(&path)?.unwrap_or_default();
    text.parse().map(toml::Value::Table).map_err(|error: toml::de::Error| {
        Flaw::of_toml(&text, error.span(), error.message()).in_file(&path)
    })
}

pub(crate) fn codex_config_path(hooks: &SettingsFile) -> PathBuf {
    hooks.path().with_file_name("config.toml")
}

/// A boolean setting as the host sees it, and the file that decides it.
pub(crate) fn json_flag(files: &[SettingsFile], keys: &[&str]) -> Option<(bool, PathBuf)> {
    files.iter().rev().find_map(|file| {
        let flag = read_json(file.path(), |document| Ok(document.flag(keys))).ok()???;
        Some((flag, file.path().to_owned()))
    })
}

/// The switch that keeps our hooks from running. Files that cannot be read are reported elsewhere.
pub(crate) fn switched_off(
    host: Host,
    files: &[SettingsFile],
    launchers: &[Launcher],
) -> Option<Problem> {
    let when = |off: bool, setting, found: Option<(bool, PathBuf)>| {
        let (_, file) = found.filter(|(flag, _)| *flag == off)?;
        Some(Problem::SwitchedOff { file, setting })
    };
    match host {
        Host::Claude => when(true, "disableAllHooks", json_flag(files, &["disableAllHooks"])),
        Host::Codex => when(false, "features.hooks", files.iter().rev().find_map(codex_feature)),
        Host::Gemini => {
            let listed = || files.iter().find(|file| lists_as_disabled(file, launchers));
            when(false, "hooksConfig.enabled", json_flag(files, &["hooksConfig", "enabled"]))
                .or_else(|| {
                    let file = listed()?.path().to_owned();
                    Some(Problem::SwitchedOff { file, setting: "hooksConfig.disabled" })
                })
        }
    }
}

/// `tools.sandbox` is a boolean, the name of a program, or an object with `enabled`.
pub(crate) fn sandboxed(host: Host, files: &[SettingsFile]) -> Option<Problem> {
    let is_on = |document: &Document| {
        let program = document.get(&["tools", "sandbox"])?.as_string_lit();
        let named = program.map(|it| !["", "0", "false"].contains(&&*it.value));
        let flag = document.flag(&["tools", "sandbox"]);
        named.or(flag).or_else(|| document.flag(&["tools", "sandbox", "enabled"]))
    };
    let (is_on, file) = files.iter().rev().filter(|_| host == Host::Gemini).find_map(|file| {
        Some((read_json(file.path(), |document| Ok(is_on(document))).ok()???, file))
    })?;
    is_on.then(|| Problem::Sandboxed(format!("`tools.sandbox` in {}", file.path().display())))
}

fn codex_feature(hooks: &SettingsFile) -> Option<(bool, PathBuf)> {
    let is_on = codex_config(hooks).ok()?.get("features")?.get("hooks")?.as_bool()?;
    Some((is_on, codex_config_path(hooks)))
}

/// Gemini CLI's `/hooks disable` lists a hook without a name under its command.
fn lists_as_disabled(file: &SettingsFile, launchers: &[Launcher]) -> bool {
    let is_ours = |name: &str| launchers.iter().any(|ours| ours.hook_command(file.host()) == name);
    let found = read_json(file.path(), |document| {
        let list = document.get(&["hooksConfig", "disabled"]).and_then(|list| list.as_array());
        let names = list.into_iter().flat_map(|list| &list.elements);
        Ok(names.filter_map(|name| name.as_string_lit()).any(|name| is_ours(&name.value)))
    });
    found == Ok(Some(true))
}
