//! Git commands that lose work.

use crate::path;
use crate::perception::role::git_words;
use crate::shell::Command;
use crate::text::among;

use super::{Harm, Territory, Threat};

pub(super) fn threat(command: &Command, territory: &Territory) -> Option<Threat> {
    if command.program() != "git" {
        return None;
    }
    let (subcommand, rest) = git_words(command);
    let git = Command { args: rest.to_vec(), ..Command::default() };
    let whole_tree = git.operands().any(|path| among(path, ". ./ * :/"));
    let forced = git.has("--force") || git.has_letter('f');
    let harm = match subcommand {
        "push" => return push(&git),
        "reset" if git.has("--hard") => Harm::DiscardWork,
        "checkout" | "switch" if whole_tree || forced || git.has("--discard-changes") => {
            Harm::DiscardWork
        }
        "restore" if whole_tree && (!git.has("--staged -S") || git.has("--worktree -W")) => {
            Harm::DiscardWork
        }
        // `-X` removes only ignored files, which is build output.
        "clean"
            if forced
                && !git.has_letter('n')
                && !git.has_letter('X')
                && (whole_tree || git.operand(0).is_empty()) =>
        {
            Harm::DiscardWork
        }
        "stash" if git.operand(0) == "clear" => Harm::DiscardWork,
        "filter-branch" | "filter-repo" => Harm::RewriteHistory,
        "gc" if git.args.iter().any(|arg| among(arg, "--prune=now --prune=all")) => {
            Harm::RewriteHistory
        }
        _ => return None,
    };
    let folder = path::resolve(&command.folder, command.value_of("-C").unwrap_or("."));
    (!territory.is_scratch(&folder)).then(|| (harm, String::new()))
}

fn push(push: &Command) -> Option<Threat> {
    let refs = || push.operands().skip(1);
    let forced = push.has("--force --force-with-lease --mirror")
        || push.has_letter('f')
        || refs().any(|name| name.starts_with('+'));
    let deletes =
        push.has("--delete") || push.has_letter('d') || refs().any(|name| name.starts_with(':'));
    let harm = match (forced, deletes) {
        _ if push.has_letter('n') => return None,
        (_, true) => Harm::DeleteRemoteBranch,
        (true, _) => Harm::ForcePush,
        _ => return None,
    };
    let branch = refs().next().and_then(|name| name.rsplit([':', '+']).next()).unwrap_or_default();
    Some((harm, branch.trim_start_matches("refs/heads/").to_owned()))
}
