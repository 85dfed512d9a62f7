//! The team's URL and the proxies, for a process that was started without them: the timer, or a
//! hook or MCP server whose host holds variables back. A person's own commands save theirs in a
//! file beside the store that only they can read.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::Context;
use sakshi_settings::PROXY_VARIABLES;

use crate::places::{self, TEAM_URL};
use crate::private;

/// Values by name. None is empty.
pub(crate) type Variables = BTreeMap<String, String>;

pub(crate) const FILE: &str = "environment.json";

fn file() -> anyhow::Result<PathBuf> {
    Ok(places::data()?.join(FILE))
}

fn present(names: &[&str]) -> Variables {
    let value = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
    names.iter().filter_map(|name| Some(((*name).to_owned(), value(name)?))).collect()
}

fn saved() -> Variables {
    let bytes = file().ok().filter(|file| file.is_file()).and_then(|file| fs::read(file).ok());
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

pub(crate) fn saved_team_url() -> Option<String> {
    saved().remove(TEAM_URL)
}

fn proxies() -> Variables {
    present(&PROXY_VARIABLES)
}

/// This process's proxy variables, or the saved ones if it has none.
pub(crate) fn proxies_or_saved() -> Variables {
    let saved = || saved().into_iter().filter(|(name, _)| name != TEAM_URL).collect();
    Some(proxies()).filter(|it| !it.is_empty()).unwrap_or_else(saved)
}

/// Saves the proxies as they are here, also if there are none.
pub(crate) fn save_proxies() -> anyhow::Result<()> {
    change(|saved| {
        saved.retain(|name, _| name == TEAM_URL);
        saved.extend(proxies());
    })
}

/// Saves the team's URL if a variable gives it here.
pub(crate) fn save_team_url() -> anyhow::Result<()> {
    change(|saved| saved.extend(present(&[TEAM_URL])))
}

pub(crate) fn forget_team_url() -> anyhow::Result<()> {
    change(|saved| drop(saved.remove(TEAM_URL)))
}

/// An agent must not decide where later hooks send things.
fn change(edit: impl FnOnce(&mut Variables)) -> anyhow::Result<()> {
    let before = saved();
    let mut after = before.clone();
    edit(&mut after);
    if after == before || places::is_agents_shell() {
        return Ok(());
    }
    let file = file()?;
    let written = match after.is_empty() {
        true => fs::remove_file(&file),
        false => sakshi_store::private_folder(&places::data()?).and_then(|()| {
            private::replace(&file, serde_json::json!(after).to_string().as_bytes())
        }),
    };
    written.with_context(|| format!("cannot write {}", places::shorten(&file)))
}
