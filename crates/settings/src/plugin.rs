//! Our plugin for Claude Code. The host installs it, and we only see whether it is on.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sakshi_hosts::Host;

use crate::document::Document;
use crate::location::SettingsFile;
use crate::switches::read_json;

/// A plugin goes by `NAME@MARKETPLACE`, and a team may list ours in a marketplace of its own.
const PREFIX: &str = "sakshi@";

/// The file that enables the plugin. Files that cannot be read are reported elsewhere.
pub(crate) fn enabled_in(files: &[SettingsFile]) -> Option<PathBuf> {
    let mut latest = BTreeMap::new();
    for file in files.iter().filter(|file| file.host() == Host::Claude) {
        let found = read_json(file.path(), |document| Ok(switches(document)));
        let found = found.ok().flatten().unwrap_or_default();
        latest.extend(found.into_iter().map(|(id, is_on)| (id, is_on.then(|| file.path()))));
    }
    latest.into_values().flatten().next().map(PathBuf::from)
}

fn switches(document: &Document) -> Vec<(String, bool)> {
    let plugins = document.root.get_object("enabledPlugins").into_iter();
    plugins
        .flat_map(|plugins| &plugins.properties)
        .filter(|plugin| plugin.name.as_str().starts_with(PREFIX))
        .filter_map(|it| Some((it.name.as_str().to_owned(), it.value.as_boolean_lit()?.value)))
        .collect()
}
