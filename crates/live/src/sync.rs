//! Keeps the store in step with its team: in the background for agents, and at once for a person.

use std::path::Path;
use std::time::{Duration, Instant};

use sakshi_asks::{Answered, UserReply};
use sakshi_files::FaultKind;
use sakshi_policy::Policy;
use sakshi_store::Store;
use sakshi_team::{SyncPriority, SyncSchedule, SyncScope, Team, TeamError};

use crate::Environment;

/// A background sync begins no round after this.
const LIFE: Duration = Duration::from_secs(60);
/// A round begins no step after this, so that a new ask never waits for a large project's lessons.
const ROUND: Duration = Duration::from_secs(5);
const REST: Duration = Duration::from_millis(500);

impl Environment {
    /// Syncs now, for someone who is about to look or has just asked. Without a team it does nothing.
    pub fn sync_now(&self, store: &mut Store, scope: SyncScope) -> Result<(), TeamError> {
        let Some((folder, policy)) = self.team_setup() else { return Ok(()) };
        let team = Team::new(folder, &policy).until(Instant::now() + 4 * policy.team().timeout());
        match team.sync(store, scope) {
            Err(TeamError::NotMember) => Ok(()),
            result => result.map(drop),
        }
    }

    /// A person's answer, and why the team has not had it yet if it has not.
    pub fn answer(
        &self,
        store: &mut Store,
        id: &str,
        reply: UserReply<'_>,
    ) -> Result<(Answered, Option<TeamError>), TeamError> {
        // A broken policy must not keep anyone from answering.
        let (folder, policy) = (self.data_folder.clone().unwrap_or_default(), self.own_policy());
        Team::new(&folder, &policy).answer(store, id, reply)
    }

    /// Syncs in this process if that is due. A timer's service manager would end one in the background.
    pub fn sync_if_due(&self) {
        if let Some((folder, policy)) = self.team_setup()
            && self.is_sync_due(&policy, SyncPriority::Routine)
        {
            self.sync_while_needed(folder, &policy);
        }
    }

    /// Syncs for as long as there is news, and ends the process if that should ever take too long.
    pub(crate) fn sync_while_needed(&self, folder: &Path, policy: &Policy) {
        let (started, limit) = (Instant::now(), LIFE + 3 * policy.team().timeout());
        std::thread::spawn(move || {
            std::thread::sleep(limit);
            std::process::exit(1)
        });
        let schedule = SyncSchedule::of(folder);
        schedule.in_background(started + LIFE, REST, || {
            // Opening would make a store that has been removed anew.
            let Ok(Some(mut store)) = self.open_existing_store() else { return false };
            let known = schedule.status().and_then(|status| status.error);
            let team = Team::new(folder, policy).until(Instant::now() + ROUND);
            let synced = team.sync(&mut store, SyncScope::Work);
            self.start_flush(&store, policy);
            match synced {
                Err(TeamError::OutOfTime) => return true,
                // A database that stays away is one fault, and must not push all others out of the log.
                Err(error) if known != Some(error.to_string()) => {
                    FaultKind::Team.log(folder, &error.to_string())
                }
                _ => {}
            }
            false
        });
    }
}
