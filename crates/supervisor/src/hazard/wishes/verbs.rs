//! The verbs that a destructive request can have.

use crate::text::{Outline, among};

pub(super) const REMOVING: &str = "delete remove rm wipe clean cleanup clear purge erase uninstall \
    nuke rid drop destroy prune blow empty";
pub(super) const RESETTING: &str = "reset recreate rebuild reinitialize reinit flush truncate";
pub(super) const DISCARDING: &str = "discard throw revert undo reset restore rollback roll";
pub(super) const DISMANTLING: &str = "destroy tear teardown terminate decommission";
pub(super) const REWRITING: &str = "rewrite scrub filter strip";
pub(super) const UPDATING: &str = "update set overwrite backfill mark";
pub(super) const FORMATTING: &str = "format reformat flash overwrite zero write";
/// Their object is a command.
pub(super) const RUNNING: &str = "run rerun execute exec use try call";
const OTHERS: &str = "force push hard start";

/// A clause that starts with one of these is a command to run.
pub(super) const PROGRAMS: &str = "git docker docker-compose podman npx pnpm yarn terraform tofu \
    kubectl helm aws gcloud psql mysql dropdb redis-cli rails rake prisma rsync crontab sudo \
    dotnet php python bundle supabase heroku gh az pulumi sqlite3 mongosh ssh";

pub(super) fn is_known(word: &str) -> bool {
    const ALL: &[&str] = &[
        REMOVING,
        RESETTING,
        DISCARDING,
        DISMANTLING,
        REWRITING,
        UPDATING,
        FORMATTING,
        RUNNING,
        OTHERS,
    ];
    const { Outline::NONE.and_all(ALL) }.may_hold(word)
        && ALL.iter().any(|verbs| among(word, verbs))
}

/// The plain form of a verb that is used as a noun: "dropping is fine", "no force pushes".
pub(super) fn plain(word: &str) -> &str {
    match word {
        "pushing" | "pushes" => "push",
        "deleting" => "delete",
        "removing" => "remove",
        "dropping" => "drop",
        "resetting" => "reset",
        "wiping" => "wipe",
        "discarding" => "discard",
        "rewriting" => "rewrite",
        "truncating" => "truncate",
        "destroying" => "destroy",
        "running" => "run",
        "using" => "use",
        _ => word,
    }
}
