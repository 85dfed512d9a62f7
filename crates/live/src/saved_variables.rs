//! The team's URL and the proxies, for a process that was started without them: the timer, or a
//! hook or MCP server whose host holds variables back. The user's own commands save theirs in a
//! private file beside the store.

use std::fs;

use anyhow::Context;
use sakshi_files::private;

use crate::{Environment, TEAM_URL, Variables};

pub(crate) const FILE: &str = "environment.json";

impl Environment {
    fn saved(&self) -> Variables {
        let file = self.data_folder.as_ref().map(|folder| folder.join(FILE));
        let bytes = file.filter(|file| file.is_file()).and_then(|file| fs::read(file).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub(crate) fn saved_team_url(&self) -> Option<String> {
        self.saved().remove(TEAM_URL)
    }

    /// This process's proxy variables, or the saved ones if it has none.
    pub fn proxies_or_saved(&self) -> Variables {
        match self.proxies.is_empty() {
            true => self.saved().into_iter().filter(|(name, _)| name != TEAM_URL).collect(),
            false => self.proxies.clone(),
        }
    }

    /// Saves the proxies as they are here, also if there are none.
    pub fn save_proxies(&self) -> anyhow::Result<()> {
        self.change_saved(|saved| {
            saved.retain(|name, _| name == TEAM_URL);
            saved.extend(self.proxies.clone());
        })
    }

    /// Saves the team's URL if a variable gives it here.
    pub fn save_team_url(&self) -> anyhow::Result<()> {
        self.change_saved(|saved| {
            saved.extend(self.team_url.clone().map(|url| (TEAM_URL.into(), url)))
        })
    }

    pub(crate) fn forget_team_url(&self) -> anyhow::Result<()> {
        self.change_saved(|saved| drop(saved.remove(TEAM_URL)))
    }

    fn change_saved(&self, edit: impl FnOnce(&mut Variables)) -> anyhow::Result<()> {
        let before = self.saved();
        let mut after = before.clone();
        edit(&mut after);
        // An agent must not decide where later hooks send things.
        if after == before || (self.is_agents_shell)() {
            return Ok(());
        }
        let folder = self.folder()?;
        let (file, json) = (folder.join(FILE), serde_json::json!(after).to_string());
        let written = match after.is_empty() {
            true => fs::remove_file(&file),
            false => private::create_folder(folder)
                .and_then(|()| private::replace_durably(&file, json.as_bytes())),
        };
        written.with_context(|| format!("cannot write {}", self.shorten(&file)))
    }
}
