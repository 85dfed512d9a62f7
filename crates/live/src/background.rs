//! Starts `sakshi flush` and `sakshi team sync` when they are due, so that nobody waits for a network.

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use sakshi_asks::is_quiet;
use sakshi_files::FaultKind;
use sakshi_policy::Policy;
use sakshi_store::Store;
use sakshi_team::{SyncPriority, SyncSchedule};

use crate::{Environment, process};

/// A store that is busy is left to the next command.
const PATIENCE: Duration = Duration::from_millis(100);

impl Environment {
    /// Starts a flush if a notification is due. Without a transport it does nothing.
    pub(crate) fn start_flush(&self, store: &Store, policy: &Policy) {
        let transports: Vec<_> = policy.notify().transports().collect();
        if transports.is_empty() {
            return;
        }
        let (queues, now) = (store.queues().unwrap_or_default(), Timestamp::now());
        let is_due = queues.iter().any(|it| it.due <= now && transports.contains(&it.transport));
        if is_due && !is_quiet(policy, now) {
            self.start(FaultKind::Outbox, &["flush", "--due"]);
        }
    }

    /// Starts a sync if one is due. Without a team it does nothing.
    pub fn start_sync(&self, policy: &Policy, priority: SyncPriority) {
        if self.is_sync_due(policy, priority) {
            self.start(FaultKind::Team, &["team", "sync", "--background"]);
        }
    }

    /// Starts a flush if one is due, for a caller that has no store open. It reports no fault.
    pub fn start_flush_if_due(&self) -> Option<()> {
        let policy = Some(self.own_policy()).filter(|_| !self.is_off)?;
        policy.notify().transports().next()?;
        self.start_flush(&Store::open(self.existing_folder()?, PATIENCE).ok()?, &policy);
        Some(())
    }

    /// The same for a sync. `None` if this machine is in no team.
    pub fn start_sync_if_due(&self, priority: SyncPriority) -> Option<()> {
        let (folder, policy) = self.team_setup().filter(|_| !self.is_off)?;
        let store = Store::open(folder, PATIENCE).ok()?;
        store.membership().ok()??;
        // A store that was restored from a backup comes without the files beside it.
        SyncSchedule::of(folder).start();
        let has_news = store.unsent().is_ok_and(|it| it != Default::default());
        let least = if has_news { SyncPriority::News } else { SyncPriority::Routine };
        self.start_sync(&policy, priority.max(least));
        Some(())
    }

    pub(crate) fn is_sync_due(&self, policy: &Policy, priority: SyncPriority) -> bool {
        let is_due =
            |folder| SyncSchedule::of(folder).calls_for_sync(priority, policy.team().interval());
        policy.team().url.is_some() && self.data_folder.as_deref().is_some_and(is_due)
    }

    /// The store's folder and the user's policy, if there is a store and the policy names a team.
    pub(crate) fn team_setup(&self) -> Option<(&Path, Policy)> {
        let policy = Some(self.own_policy()).filter(|it| it.team().url.is_some())?;
        Some((self.existing_folder()?, policy))
    }

    pub(crate) fn log(&self, kind: FaultKind, cause: &str) {
        self.data_folder.iter().for_each(|folder| kind.log(folder, cause));
    }

    fn existing_folder(&self) -> Option<&Path> {
        self.data_folder.as_deref().filter(|folder| Store::exists(folder))
    }

    pub(crate) fn start(&self, kind: FaultKind, arguments: &[&str]) {
        let detach = |program| process::detach(program, arguments.iter().copied());
        if let Err(error) = (self.program)().and_then(detach) {
            let command =
                arguments.split(|it| it.starts_with('-')).next().unwrap_or_default().join(" ");
            self.log(kind, &format!("`sakshi {command}` could not be started: {error}"));
        }
    }
}
