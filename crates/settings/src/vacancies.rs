//! What was there, but empty, before we filled it.
//!
//! Once it holds our hooks, the user's `"hooks": {}` looks like one that we added, and their empty
//! file like one that we made. A note beside the settings tells them apart. Most installations need
//! none, and it never holds anything of the user's but white space.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jsonc_parser::ast::Value;
use sakshi_hosts::Host;
use serde::{Deserialize, Serialize};

use crate::disk;
use crate::document::{Document, is_blank};
use crate::entries::HOOKS;
use crate::error::SettingsError;
use crate::server::json::SERVERS;
use crate::splice::Container;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Vacancies {
    pub(crate) empty_folder: bool,
    pub(crate) blank_file: Option<String>,
    /// The white space in each empty container, by the keys that lead to it.
    containers: BTreeMap<String, String>,
}

impl Vacancies {
    /// A lost or damaged note only means that empty containers are tidied away with our hooks.
    pub(crate) fn load(settings: &Path) -> Self {
        let text = disk::read(&note_path(settings)).ok().flatten().unwrap_or_default();
        let noted: Self = serde_json::from_str(&text).unwrap_or_default();
        // A repository can ship a note, and must not get text into the settings that way.
        let is_harmless = noted.containers.values().chain(&noted.blank_file).all(|s| is_blank(s));
        if is_harmless { noted } else { Self::default() }
    }

    pub(crate) fn save(&self, settings: &Path) -> Result<(), SettingsError> {
        let path = note_path(settings);
        match serde_json::to_string(self) {
            Ok(json) if *self != Self::default() => disk::replace(&path, &(json + "\n")),
            _ => disk::remove(&path),
        }
        .map_err(|error| SettingsError::io(&path, "write", &error))
    }

    /// Notes the empty containers that an installation fills, with `host`'s hooks and with the server.
    pub(crate) fn survey(&mut self, document: &Document, host: Option<Host>, server: bool) {
        let mut note = |keys: &[&str], container: Container| {
            if let Some(space) = container.vacancy(document.text) {
                self.containers.insert(keys.join("."), space.to_owned());
            }
        };
        note(&[], (&document.root).into());
        if let Some(Value::Object(servers)) = document.get(&[SERVERS]).filter(|_| server) {
            note(&[SERVERS], servers.into());
        }
        let Some(host) = host else { return };
        if let Some(Value::Object(events)) = document.get(&[HOOKS]) {
            note(&[HOOKS], events.into());
        }
        for event in host.hook_events() {
            if let Some(Value::Array(groups)) = document.get(&[HOOKS, event]) {
                note(&[HOOKS, event], groups.into());
            }
        }
    }

    pub(crate) fn space_in(&self, keys: &[String]) -> Option<&str> {
        self.containers.get(&keys.join(".")).map(String::as_str)
    }
}

fn note_path(settings: &Path) -> PathBuf {
    let name = settings.file_name().unwrap_or_default().to_string_lossy();
    settings.with_file_name(format!(".{name}.sakshi"))
}
