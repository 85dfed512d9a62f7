//! Saved environment variables.
// SWEEP: call these on `places::environment()`, and delete this file.

use crate::places::environment;

pub(crate) fn save_proxies() -> anyhow::Result<()> {
    environment().save_proxies()
}

pub(crate) fn save_team_url() -> anyhow::Result<()> {
    environment().save_team_url()
}
