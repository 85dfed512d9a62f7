//! Putting a backup in the place of the store, and keeping what it replaces.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use jiff::Timestamp;
use sakshi_files::private;
use sakshi_live::{Environment, backlog};
use sakshi_store::restore::{self, RestoreOptions, Restored};
use sakshi_store::{RULES_FILE, Store, StoreError, set_aside_files};
use sakshi_team::SyncSchedule;
use serde::Serialize;

use crate::archive::{self, BackupParts};
use crate::staging::Staging;
use crate::{Contents, policy, snapshot};

const REPLACED: &str = "replaced-";
/// Longer than a background sync lives.
const PATIENCE: Duration = Duration::from_secs(120);

/// What is to come back. The default permits nothing new.
#[derive(Debug, Clone, Copy, Default)]
pub struct RestoreRequest {
    pub with_grants: bool,
    pub with_forgotten: bool,
    /// Whether the backup's policy replaces the user's.
    pub with_policy: bool,
    /// Whether to find out what would happen, and change nothing.
    pub dry_run: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PolicyOutcome {
    Absent,
    /// It is the user's, secrets aside.
    Same,
    /// It differs from the user's, which stays.
    Differs,
    /// It replaces the user's.
    Restored,
}

/// What a restore has done, or would do.
#[derive(Debug, Serialize)]
pub struct RestoreReport {
    #[serde(flatten)]
    pub contents: Contents,
    pub policy: PolicyOutcome,
    /// What was kept from the present store.
    #[serde(flatten)]
    pub restored: Restored,
}

/// Restores the backup that errors call `name`. `input` opens it.
pub fn restore(
    environment: &Environment,
    name: &str,
    input: impl FnOnce() -> anyhow::Result<Box<dyn Read>>,
    request: RestoreRequest,
) -> anyhow::Result<RestoreReport> {
    let RestoreRequest { with_grants, with_forgotten, with_policy, dry_run } = request;
    let unchanged = || format!("cannot restore {name}, and nothing was changed");
    let folder = environment.folder()?;
    let backup = input().and_then(|it| Unpacked::read(environment, it)).with_context(unchanged)?;
    let present = policy::own(environment)?;
    let (outcome, new_policy) = match (&backup.parts.policy, present.as_deref()) {
        (None, _) if with_policy => bail!("{name} holds no policy; leave out --with-policy"),
        (None, _) => (PolicyOutcome::Absent, None),
        (Some(theirs), ours) if with_policy => {
            let merged = policy::from_backup(theirs, ours).with_context(unchanged)?;
            (PolicyOutcome::Restored, Some(merged))
        }
        (Some(theirs), Some(ours)) if policy::agree(theirs, ours) => (PolicyOutcome::Same, None),
        _ => (PolicyOutcome::Differs, None),
    };

    let schedule = SyncSchedule::of(folder);
    let _paused = schedule.pause(PATIENCE).context("a team sync is still running; try again")?;
    let (policy, now) = (&environment.own_policy(), Timestamp::now());
    let options = RestoreOptions { policy, now, with_grants, with_forgotten };
    let restored = match dry_run {
        true => backup.try_out(&options),
        false => backup.put_in_place(&options, present.as_deref().filter(|_| with_policy)),
    };
    let restored = restored.with_context(|| format!("cannot restore {name}"))?;
    if let Some(text) = new_policy.filter(|_| !dry_run) {
        let file = environment.user_policy_file()?;
        private::replace_durably(file, &text).with_context(|| {
            format!("the store is restored, but {} cannot be written", file.display())
        })?;
    }
    Ok(RestoreReport { contents: backup.contents, policy: outcome, restored })
}

/// How many runs have steps that a backup of this time lacks. `None` if the store cannot tell.
pub fn runs_active_since(folder: &Path, made: Timestamp) -> Option<u64> {
    let runs = Store::open(folder, PATIENCE).and_then(|store| store.runs(None, usize::MAX)).ok()?;
    Some(runs.iter().filter(|run| run.updated > made).count() as u64)
}

/// The backups of what restores have replaced, oldest first.
pub fn replaced_files(folder: &Path) -> Vec<PathBuf> {
    private::files_starting(folder, REPLACED)
}

/// A backup that has been read whole and found sound. While it lives, no other is made or read for
/// the same store.
struct Unpacked<'a> {
    /// The folder of the store that it may replace.
    target: &'a Path,
    parts: BackupParts,
    contents: Contents,
    staging: Staging,
}

impl<'a> Unpacked<'a> {
    /// Unpacks and checks it beside the store, upgrades it, and takes its spool in.
    fn read(environment: &'a Environment, input: impl Read) -> anyhow::Result<Self> {
        let target = environment.folder()?;
        let staging = Staging::of(target)?;
        let parts =
            archive::unpack(input, &staging.subfolder("incoming").map_err(StoreError::from)?)?;
        let contents = snapshot::examine(&parts).map_err(|error| match error {
            StoreError::Corrupt(cause) | StoreError::Other(cause) => restore::damaged(cause),
            error => error,
        })?;
        let mut store = Store::open(&parts.folder, PATIENCE)?;
        while !backlog::take_in(environment, &mut store, &parts.folder, Instant::now() + PATIENCE)?
        {
        }
        Ok(Self { target, parts, contents, staging })
    }

    /// `old_policy` is a policy file that is about to be replaced too, and is kept with the old store.
    fn put_in_place(
        &self,
        options: &RestoreOptions<'_>,
        old_policy: Option<&[u8]>,
    ) -> Result<Restored, StoreError> {
        let replace = |keeps: bool| {
            let keep = || keeps.then(|| self.keep_old_store(old_policy, options.now)).transpose();
            restore::replace(self.target, &self.parts.folder, options, keep)
        };
        match replace(Store::exists(self.target) || old_policy.is_some()) {
            Err(StoreError::Corrupt(_)) => {
                // A hook may have met the damage first.
                Store::set_aside(self.target, options.now)?;
                let set_aside = set_aside_files(self.target).pop();
                Ok(Restored { set_aside, ..replace(true)? })
            }
            result => result,
        }
    }

    /// Restores over a copy of the store. Of a corrupt one, only the rules are left.
    fn try_out(&self, options: &RestoreOptions<'_>) -> Result<Restored, StoreError> {
        let copy = self.staging.subfolder("trial")?;
        let is_sound = restore::check_in_use(self.target);
        match is_sound.and_then(|()| snapshot::take(self.target, &copy, None, options.now)) {
            Err(StoreError::Corrupt(_)) => drop(self.staging.subfolder("trial")?),
            copied => drop(copied?),
        }
        fs::copy(self.target.join(RULES_FILE), copy.join(RULES_FILE)).ok();
        restore::replace(&copy, &self.parts.folder, options, || Ok(None))
    }

    fn keep_old_store(&self, policy: Option<&[u8]>, now: Timestamp) -> Result<PathBuf, StoreError> {
        let copy = self.staging.subfolder("snapshot")?;
        let parts = snapshot::take(self.target, &copy, policy, now)?;
        let draft = copy.join("draft");
        let file = private::file().open(&draft)?;
        archive::pack(&parts, &file)?;
        file.sync_all()?;
        let kept =
            self.target.join(format!("{REPLACED}{}.tar.gz", now.strftime("%Y%m%d-%H%M%S%.6f")));
        fs::rename(draft, &kept)?;
        // Not every system can sync a folder.
        fs::File::open(self.target).and_then(|folder| folder.sync_all()).ok();
        Ok(kept)
    }
}
