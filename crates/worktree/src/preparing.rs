//! Trees that a hook cannot read in its time: a pause, and a longer look in the background.

use std::fs;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::database::to_json;
use crate::scan::Scope;
use crate::{Error, Place, Result, Worktree};

/// How long a hook may take for a snapshot.
pub const HOOK_TIME: Duration = Duration::from_millis(450);
const PREPARING_TIME: Duration = Duration::from_secs(120);
const EXAMINING_TIME: Duration = Duration::from_secs(15);
/// After these, hooks try again.
const LONG_PAUSE: Duration = Duration::from_hours(6);
const SHORT_PAUSE: Duration = Duration::from_secs(60);
const TOO_SLOW: &str = "the tree is too large to be read within a hook's time";

#[derive(Serialize, Deserialize)]
struct Pause {
    cause: String,
    until: Timestamp,
}

/// How a tree's snapshots are doing.
#[derive(Debug, Clone)]
pub struct Health {
    pub files: usize,
    /// Those that are too large to be saved.
    pub large_files: Vec<String>,
}

impl Place {
    /// Fails while hooks are to leave the tree alone.
    pub fn check_pause(&self, now: Timestamp) -> Result<()> {
        let pause = fs::read(self.file("paused"))
            .ok()
            .and_then(|json| serde_json::from_slice::<Pause>(&json).ok());
        let is_in_force = |it: &Pause| {
            now < it.until && it.until.duration_since(now).unsigned_abs() <= LONG_PAUSE
        };
        pause.filter(is_in_force).map_or(Ok(()), |it| Err(Error::Paused(it.cause)))
    }

    /// Spares the next hooks a look that would fail in the same way. Returns whether
    /// [`Self::prepare`] may put that right.
    pub fn pause_after(&self, error: &Error, now: Timestamp) -> bool {
        match error {
            Error::TimedOut => {
                return self.pause(
                    "a large change is being read in the background",
                    PREPARING_TIME,
                    now,
                );
            }
            Error::TooLarge => self.pause(&error.to_string(), LONG_PAUSE / 6, now),
            Error::Database(_) | Error::Io(_) => self.pause(&error.to_string(), SHORT_PAUSE, now),
            _ => false,
        };
        false
    }

    fn pause(&self, cause: &str, length: Duration, now: Timestamp) -> bool {
        let pause =
            Pause { cause: cause.to_owned(), until: now.checked_add(length).unwrap_or(now) };
        to_json(&pause).is_ok_and(|json| {
            sakshi_files::private::replace(&self.file("paused"), json.as_bytes()).is_ok()
        })
    }

    /// Reads the tree without a hook's hurry, and then lets hooks go on if they will be quick enough.
    pub fn prepare(&self) -> Result<Health> {
        let health = Worktree::open(self.clone(), Instant::now() + PREPARING_TIME)
            .and_then(|mut it| it.examine(true));
        let now = Timestamp::now();
        match &health {
            Ok(_) => _ = fs::remove_file(self.file("paused")),
            Err(Error::TimedOut | Error::Paused(_)) => _ = self.pause(TOO_SLOW, LONG_PAUSE, now),
            Err(error) => _ = self.pause_after(error, now),
        }
        health
    }

    /// Tries what a hook would do, and keeps nothing.
    pub fn examine(&self) -> Result<Health> {
        let deadline = Instant::now() + EXAMINING_TIME;
        if self.folder().exists() && !self.folder().is_dir() {
            return Err(
                std::io::Error::other(format!("{} is no folder", self.folder().display())).into()
            );
        }
        let open = if self.has_snapshots() { Worktree::open } else { Worktree::in_memory };
        open(self.clone(), deadline)?.examine(false)
    }
}

impl Worktree {
    fn examine(&mut self, keeps: bool) -> Result<Health> {
        let (look, health) = self.transaction(keeps, |tree| {
            tree.look(&Scope::default(), None, None, Timestamp::now())?;
            keeps.then(|| tree.prune_if_due(Timestamp::now())).transpose()?;
            // A busy moment must not cost the tree its snapshots, so the best of a few counts.
            let mut look = Duration::MAX;
            for _ in 0..3 {
                let started = Instant::now();
                if look > HOOK_TIME / 2 {
                    tree.look(&Scope::default(), None, None, Timestamp::now())?;
                    look = look.min(started.elapsed());
                }
            }
            let files = tree
                .entries_from("".into())?
                .iter()
                .filter(|it| it.entry.content().is_some())
                .count();
            Ok((look, Health { files, large_files: tree.large_files()? }))
        })?;
        if look > HOOK_TIME * 3 / 4 { Err(Error::Paused(TOO_SLOW.into())) } else { Ok(health) }
    }
}
