//! `--ablate`: the same runs again, with each faculty off in turn.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use sakshi_supervisor::Policy;
use sakshi_supervisor::policy::Faculty;

use super::account::{Account, Detail};
use super::replay::Notes;
use super::sources::Source;

pub(super) fn refuse_streams(paths: &[PathBuf]) -> anyhow::Result<()> {
    for path in paths {
        let is_pipe = path.exists() && !path.is_file() && !path.is_dir();
        ensure!(
            !is_pipe && path != Path::new("-"),
            "--ablate reads each run six times, and {} can be read only once; save it to a file",
            path.display()
        );
    }
    Ok(())
}

/// Each variant's name and accounts. What could not be read was reported on the way to `whole`.
pub(super) fn replay(
    sources: &[Source],
    policy: &Policy,
    whole: &[Account],
) -> anyhow::Result<Vec<(String, Vec<Account>)>> {
    let variant = |faculty| {
        let replays = super::replay_all(
            sources,
            &policy.clone().without(faculty),
            Detail::Scores,
            Notes::Dropped,
        );
        let accounts: Vec<_> = replays.into_iter().flatten().flat_map(|it| it.accounts).collect();
        let files =
            |accounts: &[Account]| Vec::from_iter(accounts.iter().map(|it| it.file.clone()));
        ensure!(files(&accounts) == files(whole), "the runs changed while they were being scored");
        Ok((format!("no-{faculty}"), accounts))
    };
    Faculty::ALL.into_iter().map(variant).collect()
}
