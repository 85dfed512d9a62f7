//! Notifications.
// SWEEP: call these on `places::environment()`, and delete this file.

#[cfg(feature = "embeddings")]
pub(crate) use sakshi_live::notify::proxy;

use crate::places::environment;

pub(crate) fn summon_if_due() -> Option<()> {
    environment().start_flush_if_due()
}
