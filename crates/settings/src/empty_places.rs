//! What was there, but empty, before we filled it.
//!
//! Once it holds our hooks, the user's `"hooks": {}` looks like one that we added, and their empty
//! file like one that we made. A note beside the settings tells them apart. Most installations need
//! none, and it never holds anything of the user's but white space.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::disk::{self, is_blank};
use crate::error::SettingsError;

/// The folder, the file and the containers in it that were empty before an installation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EmptyPlaces {
    pub(crate) empty_folder: bool,
    pub(crate) blank_file: Option<String>,
    /// The white space in each empty container, by the keys that lead to it.
    containers: BTreeMap<String, String>,
}

impl EmptyPlaces {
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

    /// Notes that the container under these keys held nothing but this white space.
    pub(crate) fn note(&mut self, keys: &[&str], space: &str) {
        self.containers.insert(keys.join("."), space.to_owned());
    }

    pub(crate) fn space_in(&self, keys: &[String]) -> Option<&str> {
        self.containers.get(&keys.join(".")).map(String::as_str)
    }
}

fn note_path(settings: &Path) -> PathBuf {
    let name = settings.file_name().unwrap_or_default().to_string_lossy();
    settings.with_file_name(format!(".{name}.sakshi"))
}
