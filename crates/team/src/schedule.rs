//! When the next sync is due. It is kept in small files beside the store, so that a hook can tell
//! without a query, and at most one background sync runs for a store whatever the database does.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use sakshi_files::private;

use serde::{Deserialize, Serialize};

use crate::team::{ASKS_LOCK, MEMORIES_LOCK};
use crate::{Protection, Result, TeamError};

const STATE: &str = "sync.json";
const AGAIN: &str = "sync.again";
const BACKGROUND: &str = "sync.lock";
/// Between two syncs while an agent waits for an answer, and after the first failure.
const SHORTLY: Duration = Duration::from_secs(2);

/// How the last syncs went.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SyncStatus {
    /// When a whole sync last began.
    pub tried: Timestamp,
    /// When one last went through.
    pub synced: Option<Timestamp>,
    /// How many in a row have failed.
    pub failures: u32,
    /// Why the last one did.
    pub error: Option<String>,
    /// An answer is awaited, or work is left over.
    pub(crate) is_eager: bool,
    /// Of the last connection.
    pub(crate) protection: Option<Protection>,
}

/// Why a sync is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SyncPriority {
    /// Nothing in particular has happened.
    Routine,
    /// Somebody is waiting for an answer.
    Waiting,
    /// There is something to send, if the database is there.
    News,
    /// An ask needs a ruling, or this may be the last chance.
    Pressing,
}

#[derive(Debug, Clone)]
pub struct SyncSchedule {
    folder: PathBuf,
}

impl SyncStatus {
    fn is_due(&self, priority: SyncPriority, interval: Duration, now: Timestamp) -> bool {
        let wait = match priority {
            SyncPriority::Pressing => Duration::ZERO,
            _ if self.failures > 0 => SHORTLY * (1 << (self.failures - 1).min(8)),
            SyncPriority::News => Duration::ZERO,
            SyncPriority::Waiting => SHORTLY,
            SyncPriority::Routine if self.is_eager => SHORTLY,
            SyncPriority::Routine => interval,
        };
        // A clock that was put back must not stop the syncs until it has caught up.
        now.duration_since(self.tried).unsigned_abs() >= wait.min(interval)
    }
}

impl SyncSchedule {
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    /// `None` unless the store is in a team.
    pub fn status(&self) -> Option<SyncStatus> {
        Some(serde_json::from_slice(&fs::read(self.folder.join(STATE)).ok()?).unwrap_or_default())
    }

    /// Whether to start a background sync now. One that is running is asked to go round again.
    pub fn calls_for_sync(&self, priority: SyncPriority, interval: Duration) -> bool {
        if !self.status().is_some_and(|status| status.is_due(priority, interval, Timestamp::now()))
        {
            return false;
        }
        // Left before the lock is tried, and looked for after it is let go, so none is missed.
        if priority >= SyncPriority::News {
            self.open(AGAIN).ok();
        }
        self.lock(BACKGROUND, Duration::ZERO).is_ok()
    }

    /// Runs `round` while it returns true or somebody asks for another, up to `deadline`, unless
    /// another process is doing so. A `rest` after each gathers a burst of news into one round.
    pub fn in_background(
        &self,
        deadline: Instant,
        rest: Duration,
        mut round: impl FnMut() -> bool,
    ) {
        // A hook that only tries the lock holds it for a moment.
        while let Ok(lock) = self.lock(BACKGROUND, Duration::from_millis(20)) {
            fs::remove_file(self.folder.join(AGAIN)).ok();
            self.note(|status| status.tried = Timestamp::now());
            let has_more = round();
            std::thread::sleep(rest);
            drop(lock);
            if !(has_more || self.folder.join(AGAIN).exists()) || Instant::now() >= deadline {
                return;
            }
        }
    }

    /// It is only a hint, so a failure to keep it is none of the sync's.
    pub(crate) fn note(&self, change: impl FnOnce(&mut SyncStatus)) {
        let mut status = self.status().unwrap_or_default();
        change(&mut status);
        let draft = format!("{STATE}.{}", sakshi_store::team::random_id());
        let written = self.open(&draft).and_then(|mut file| {
            file.write_all(serde_json::json!(status).to_string().as_bytes())?;
            fs::rename(self.folder.join(&draft), self.folder.join(STATE))
        });
        written.or_else(|_| fs::remove_file(self.folder.join(&draft))).ok();
    }

    /// Lets hooks start syncs, for a store that is in a team.
    pub fn start(&self) {
        if self.status().is_none() {
            self.note(|_| {});
        }
    }

    /// No hook starts a sync after this.
    pub fn stop(&self) {
        for name in [STATE, AGAIN] {
            fs::remove_file(self.folder.join(name)).ok();
        }
    }

    /// Waits for any sync to end, and keeps others off until the result is dropped. One that went on
    /// across a restore would leave its bookmarks in a store that lacks what they stand for.
    pub fn pause(&self, patience: Duration) -> Result<impl Sized + use<>> {
        let locks = self.status().into_iter().flat_map(|_| [BACKGROUND, ASKS_LOCK, MEMORIES_LOCK]);
        locks.map(|name| self.lock(name, patience)).collect::<Result<Vec<_>, _>>()
    }

    /// The lock ends with the process at the latest.
    pub(crate) fn lock(&self, name: &str, patience: Duration) -> Result<File> {
        match private::lock(&self.folder.join(name), Instant::now() + patience) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(TeamError::OutOfTime),
            locked => Ok(locked?),
        }
    }

    fn open(&self, name: &str) -> io::Result<File> {
        private::file().open(self.folder.join(name))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use jiff::Timestamp;

    use super::{SyncPriority, SyncStatus};

    #[test]
    fn a_sync_is_due_sooner_for_news_and_later_after_failures() {
        let first_due = |failures, is_eager, priority, direction: i64| {
            let tried = Timestamp::from_second(1000).unwrap();
            let status = SyncStatus { tried, failures, is_eager, ..SyncStatus::default() };
            let at = |seconds: i64| Timestamp::from_second(1000 + direction * seconds).unwrap();
            (0..)
                .find(|seconds| status.is_due(priority, Duration::from_secs(30), at(*seconds)))
                .unwrap()
        };
        assert_eq!(first_due(0, false, SyncPriority::Routine, 1), 30);
        assert_eq!(first_due(0, false, SyncPriority::Routine, -1), 30);
        assert_eq!(first_due(0, true, SyncPriority::Routine, 1), 2);
        assert_eq!(first_due(0, false, SyncPriority::Waiting, 1), 2);
        assert_eq!(first_due(0, false, SyncPriority::News, 1), 0);
        assert_eq!([1, 3, 99].map(|it| first_due(it, true, SyncPriority::News, 1)), [2, 8, 30]);
        assert_eq!(first_due(99, false, SyncPriority::Pressing, 1), 0);
    }
}
