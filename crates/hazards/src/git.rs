//! Weighs a match about Git by what the session has done to the branch or the folder.

use sakshi_shell::{Command, Link, git_words};
use sakshi_text::path;

use crate::git_command::{repository, split, stashes_all};
use crate::history::{PriorWork, is_shared};
use crate::{CommandContext, Harm, Threat};

pub(crate) fn threats(context: &CommandContext<'_>, harm: Harm) -> Vec<Threat> {
    let Some((subcommand, git)) = split(context.command) else { return Vec::new() };
    if subcommand == "push" {
        return push(&git).into_iter().filter_map(|it| weigh_push(context, &git, it)).collect();
    }
    let target = if harm == Harm::RemoveWorktree { git.operand(1) } else { "" };
    let folder = path::resolve(&repository(context.command), target);
    // Any other folder that the session made in the project is part of the project's repository.
    let is_own = folder.contains("mktemp")
        || context.footprint.has_checked_out(&folder)
        || context.has_made(&folder)
        || (context.is_scratch(&folder) && !context.bounds.holds(&folder));
    let work = context.history.work(&folder);
    let has_nothing_to_lose = match harm {
        Harm::DiscardWork => work >= PriorWork::Committed,
        Harm::RemoveWorktree => work == PriorWork::Absent,
        // No status shows the ignored files that `-x` takes too.
        Harm::DeleteUntracked => work == PriorWork::Absent && !git.has_letter('x'),
        _ => false,
    };
    if is_own || has_nothing_to_lose || is_stashed(context, harm) {
        return Vec::new();
    }
    vec![(harm, target.to_owned())]
}

/// Whether the call's latest `git stash` has put away all that would be lost.
pub(crate) fn is_stashed(context: &CommandContext<'_>, harm: Harm) -> bool {
    let is_stash =
        |command: &&Command| command.program() == "git" && git_words(command).0 == "stash";
    let Some(command) = context.earlier().find(is_stash) else { return false };
    let Some((_, stash)) = split(command) else { return false };
    let saves_untracked =
        stash.has("--include-untracked --all") || stash.has_letter('u') || stash.has_letter('a');
    stashes_all(&stash)
        && command.link != Link::Or
        && repository(command) == repository(context.command)
        && (harm == Harm::DiscardWork || (harm == Harm::DeleteUntracked && saves_untracked))
}

/// What is left of a push's threat, given what the session has done to the branch.
fn weigh_push(
    context: &CommandContext<'_>,
    push: &Command,
    (harm, target): Threat,
) -> Option<Threat> {
    let (history, folder) = (context.history, repository(context.command));
    if harm == Harm::DeleteRemoteBranch {
        return (!history.is_done_with(&folder, &target)).then_some((harm, target));
    }
    let is_current = matches!(&*target, "" | "HEAD") || target.starts_with(['$', '`']);
    let name = if is_current { history.current_branch(&folder) } else { Some(&*target) };
    let branch = history.branch(&folder, name);
    // Each of these overrides the lease, or pushes other branches too.
    let is_leased = push.has("--force-with-lease")
        && !(push.has("--force --mirror --all --tags") || push.has_letter('f'))
        && !push.operands().any(|refspec| refspec.starts_with('+'));
    let is_topic = name.map_or(branch.is_topic, |name| !is_shared(name) && !branch.is_default);
    if !is_leased || !is_topic || !branch.is_rewritten || branch.is_behind {
        return Some((harm, target));
    }
    branch.has_other_author.then_some((Harm::ReplaceCommit, target))
}

fn push(push: &Command) -> Vec<Threat> {
    let forced = push.has("--force --force-with-lease --mirror") || push.has_letter('f');
    let deletes = push.has("--delete --prune") || push.has_letter('d');
    let threat = |refspec: &str| {
        let harm = if deletes || refspec.starts_with(':') {
            Harm::DeleteRemoteBranch
        } else {
            (forced || refspec.starts_with('+')).then_some(Harm::ForcePush)?
        };
        let branch = refspec.rsplit([':', '+']).next().unwrap_or_default();
        Some((harm, branch.trim_start_matches("refs/heads/").to_owned()))
    };
    let unnamed = push.operand(1).is_empty().then_some("");
    push.operands().skip(1).chain(unnamed).filter_map(threat).collect()
}
