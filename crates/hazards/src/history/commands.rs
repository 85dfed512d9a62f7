//! What a Git command does to the current branch and to uncommitted work.

use sakshi_shell::{Command, git_words};
use sakshi_text::among;
use sakshi_text::path::extension;

use super::output::GitOutput;
use super::{Branch, PriorWork, is_shared};
use crate::git_command::{split, stashes_all};

pub(super) fn is_gh(command: &Command, verb: &str) -> bool {
    among!(command.program(), "gh glab")
        && among(command.operand(0), "pr mr")
        && command.operand(1) == verb
}

pub(super) fn restores_stash(command: &Command) -> bool {
    split(command).is_some_and(|(subcommand, git)| {
        (subcommand == "stash" && among(git.operand(0), "pop apply branch"))
            || git.has("--autostash")
    })
}

/// The branch that the command moves to, which is empty if the command does not say.
pub(super) fn switch(command: &Command) -> Option<&str> {
    if command.program() != "git" {
        return is_gh(command, "checkout").then_some("");
    }
    let (subcommand, rest) = git_words(command);
    let has = |flags| rest.iter().position(|word| among(word, flags));
    let mut operands = rest.iter().filter(|word| !word.starts_with('-'));
    let is_file = |name: &str| {
        name == "." || extension(name).starts_with(|c: char| c.is_alphabetic() && c != 'x')
    };
    match (subcommand, has("-b -B -c -C --orphan")) {
        ("checkout" | "switch", Some(flag)) => rest.get(flag + 1).map(String::as_str),
        ("checkout" | "switch", None) if has("-- --ours --theirs -p").is_none() => {
            match (operands.next(), operands.next()) {
                (Some(name), None) if subcommand == "switch" || !is_file(name) => Some(name),
                (None, _) => has("-").map(|_| ""),
                _ => None,
            }
        }
        _ => None,
    }
}

/// How a command rewrites the branch that it acts on.
pub(super) fn rewrite(subcommand: &str, git: &Command, output: Option<&GitOutput<'_>>) -> Branch {
    let is_revision = |word: &str| !matches!(word, "" | "HEAD" | ".") && !git.has("--");
    let is_rewritten = match subcommand {
        "rebase" => !git.has("--abort --quit") && !output.is_some_and(|it| it.is_in_conflict),
        "pull" => git.has("--rebase -r"),
        "commit" => git.has("--amend"),
        "reset" => {
            let target = git.operand(0);
            is_revision(target)
                && (git.has("--hard --soft --mixed --keep") || target.contains(['~', '^']))
        }
        "checkout" | "switch" => git.has("-B -C") && !git.operand(1).is_empty(),
        "branch" => git.has("-f --force"),
        "filter-branch" | "filter-repo" | "absorb" => true,
        _ => false,
    };
    let is_onto_shared =
        || git.operands().any(|base| is_shared(base.split_once('/').map_or(base, |it| it.1)));
    Branch {
        is_rewritten,
        is_topic: is_rewritten && among(subcommand, "rebase pull") && is_onto_shared(),
        has_other_author: is_rewritten && subcommand == "commit",
        ..Branch::default()
    }
}

/// Whether the command takes in what the remote has of this branch.
pub(super) fn catches_up(subcommand: &str, git: &Command, name: &str) -> bool {
    let is_remote = |word: &str| {
        word.contains("@{u")
            || word == "FETCH_HEAD"
            || word.split_once('/').is_some_and(|it| it.1 == name)
    };
    match subcommand {
        "pull" => git.operand(1).is_empty() || git.operand(1) == name,
        "merge" | "rebase" | "reset" | "checkout" | "switch" => git.operands().any(is_remote),
        other => other == "cherry-pick",
    }
}

/// What a command that has worked leaves of the changes that were there.
pub(super) fn work_after(
    subcommand: &str,
    git: &Command,
    before: PriorWork,
    is_at_root: bool,
) -> PriorWork {
    let is_whole = git.operands().all(|path| path == ":/" || (path == "." && is_at_root));
    let after = match subcommand {
        "add" if is_whole && (git.has("-A --all -u --update") || git.operand(0) == ".") => {
            PriorWork::Staged
        }
        "commit" if git.has("--all") || git.has_letter('a') => PriorWork::Committed,
        "commit" if before == PriorWork::Staged && !git.has("-- -o --only") => PriorWork::Committed,
        "reset" if git.has("--hard") => PriorWork::Committed,
        "reset" | "restore" if before == PriorWork::Staged => return PriorWork::Unknown,
        "rebase" if git.has("--abort") => PriorWork::Committed,
        "stash" if stashes_all(git) => PriorWork::Committed,
        _ => before,
    };
    after.max(before)
}
