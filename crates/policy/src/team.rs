//! Where a team's database is, and how long to wait for it.

use std::time::Duration;

use serde::Deserialize;

use crate::{Fault, Secret};

/// The `[team]` table.
#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TeamRules {
    /// The database, with its password.
    pub url: Option<Secret>,
    /// The day's interruptions on this machine while the database is away.
    pub fallback_interrupts: u32,
    /// Whether the asks of other machines are sent as notifications too.
    pub announce: bool,
    sync_seconds: u32,
    timeout_seconds: u32,
}

/// Not in `default.toml`, which every hook reads.
impl Default for TeamRules {
    fn default() -> Self {
        Self {
            url: None,
            fallback_interrupts: 2,
            announce: false,
            sync_seconds: 10,
            timeout_seconds: 10,
        }
    }
}

impl TeamRules {
    /// How long a machine with nothing urgent goes between two syncs.
    pub fn interval(&self) -> Duration {
        Duration::from_secs(self.sync_seconds.into())
    }

    /// How long the database may take to accept a connection, or to answer one query.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.into())
    }

    pub(crate) fn validate(&self) -> Result<(), Fault> {
        crate::within("team.fallback_interrupts", self.fallback_interrupts.into(), 1.0, 1e6)?;
        crate::within("team.sync_seconds", self.sync_seconds.into(), 1.0, 86_400.0)?;
        crate::within("team.timeout_seconds", self.timeout_seconds.into(), 1.0, 120.0)
    }
}
