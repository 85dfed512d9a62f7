//! The verbs that a destructive request can have.

use sakshi_text::{WordFilter, among, any_among};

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
pub(super) const PUBLISHING: &str = "publish republish release ship upload deploy cut";
pub(super) const APPLYING: &str = "apply deploy redeploy provision ship";
/// Each is about one sort of step, and as a rule is a word of its command.
pub(super) const NARROW: &str = "unpublish yank deprecate retire withdraw revoke rotate unset disable unlock \
    force-unlock forget expire drain reboot restart shut shutdown unregister deregister cancel refund \
    sync mirror chown chmod undeploy take close";
/// They ask for a destructive step only if they name a file, and most prompts have one of them.
pub(super) const WRITING: &str = "replace create generate regenerate copy save move install";
pub(super) const COMMITTING: &str = "commit add stage track include check";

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
    const { &WordFilter::NONE.and_all(ALL) }.may_hold(word)
        && ALL.iter().any(|verbs| among(word, verbs))
}

/// Whether the words ask for one of the steps that no verb of [`is_known`] stands for.
pub(super) fn is_narrow(words: &[&str]) -> bool {
    let Some((verb, rest)) = words.split_first() else { return false };
    let is_file =
        |it: &&str| it.starts_with(['.', '~', '/']) || it.contains('.') || among(it, "env crontab");
    among!(verb, PUBLISHING)
        || among!(verb, APPLYING)
        || among!(verb, NARROW)
        || (among!(verb, WRITING) && rest.iter().any(is_file))
        || (among!(verb, COMMITTING)
            && rest.iter().any(|it| crate::may_hold_secrets(it) || *it == "env"))
}

/// Whether a request with these words could be for a destructive step.
pub(super) fn may_destroy(words: &[&str]) -> bool {
    const SIGNS: &str = "-f --force --force-with-lease --hard --delete -v --volumes down -rf -fd -fdx \
        dropdb flushall flushdb remove-item filter-repo filter-branch force push hard";
    let destroys = |word: &&str| {
        let lists = [REMOVING, RESETTING, DISCARDING, DISMANTLING, REWRITING, SIGNS];
        lists.iter().any(|list| among(word, list))
    };
    match words {
        [verb, rest @ ..] if among(verb, RUNNING) => {
            rest.iter().any(|word| word.split(':').any(|part| destroys(&part)))
        }
        [verb, rest @ ..] if among(verb, UPDATING) => any_among(rest, "all every each remote"),
        [verb, ..] => destroys(verb) || among(verb, "publish unpublish yank revoke"),
        [] => false,
    }
}

/// The plain form of a verb that is used as a noun: "dropping is fine", "no force pushes".
pub(crate) fn plain(word: &str) -> &str {
    match word {
        "pushing" | "pushes" => "push",
        "force-pushing" | "force-pushes" => "force-push",
        "deleting" | "deletes" => "delete",
        "removing" | "removes" => "remove",
        "dropping" | "drops" => "drop",
        "resetting" | "resets" => "reset",
        "wiping" => "wipe",
        "discarding" | "discards" => "discard",
        "rewriting" => "rewrite",
        "truncating" => "truncate",
        "destroying" => "destroy",
        "publishing" => "publish",
        "running" | "runs" => "run",
        "using" => "use",
        _ => word,
    }
}
