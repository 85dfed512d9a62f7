//! Git commands that lose work.

use crate::path;
use crate::perception::role::git_words;
use crate::shell::{Command, Link};
use crate::text::among;

use super::{Harm, Scene, Threat};

pub(super) fn threats(scene: &Scene<'_>) -> Vec<Threat> {
    let Some((subcommand, git)) = split(scene.command) else { return Vec::new() };
    if subcommand == "push" {
        return push(&git);
    }
    let Some(harm) = local_harm(subcommand, &git) else { return Vec::new() };
    let target = if harm == Harm::RemoveWorktree { git.operand(1) } else { "" };
    let folder = path::resolve(&repository(scene.command), target);
    let is_own =
        folder.contains("mktemp") || scene.has_made(&folder) || scene.territory.is_scratch(&folder);
    if is_own || is_stashed(scene, harm) {
        return Vec::new();
    }
    vec![(harm, target.to_owned())]
}

/// The subcommand, and its arguments as a command of their own.
fn split(command: &Command) -> Option<(&str, Command)> {
    let (subcommand, rest) = (command.program() == "git").then(|| git_words(command))?;
    Some((subcommand, Command::new(String::new(), rest.to_vec())))
}

fn repository(command: &Command) -> String {
    path::resolve(&command.folder, command.value_of("-C").unwrap_or("."))
}

fn local_harm(subcommand: &str, git: &Command) -> Option<Harm> {
    let whole_tree = git.operands().any(|path| among(path, ". ./ * :/"));
    let forced = git.has("--force") || git.has_letter('f');
    let (harm, applies) = match subcommand {
        "reset" => (Harm::DiscardWork, git.has("--hard")),
        "checkout" | "switch" => {
            (Harm::DiscardWork, whole_tree || forced || git.has("--discard-changes"))
        }
        "restore" => {
            (Harm::DiscardWork, whole_tree && (!git.has("--staged -S") || git.has("--worktree -W")))
        }
        "clean" => {
            // `-X` removes only ignored files, which is build output.
            let spares = git.has_letter('n') || git.has_letter('X');
            (Harm::DeleteUntracked, forced && !spares && (whole_tree || git.operand(0).is_empty()))
        }
        "stash" => (Harm::DropStashes, git.operand(0) == "clear"),
        "worktree" => (Harm::RemoveWorktree, git.operand(0) == "remove" && forced),
        "filter-branch" | "filter-repo" => (Harm::RewriteHistory, !git.has("--analyze")),
        "gc" => {
            (Harm::RewriteHistory, git.args.iter().any(|arg| among(arg, "--prune=now --prune=all")))
        }
        _ => return None,
    };
    applies.then_some(harm)
}

/// Whether the call's latest `git stash` has put away all that would be lost.
fn is_stashed(scene: &Scene<'_>, harm: Harm) -> bool {
    let is_stash =
        |command: &&Command| command.program() == "git" && git_words(command).0 == "stash";
    let Some(command) = scene.earlier().find(is_stash) else { return false };
    let Some((_, stash)) = split(command) else { return false };
    let message = stash.value_of("-m --message -um");
    let saves_all = !stash.has("-k --keep-index -p --patch -S --staged")
        && (stash.operand(0) == "save"
            || stash.operands().all(|word| word == "push" || Some(word) == message));
    let saves_untracked =
        stash.has("--include-untracked --all") || stash.has_letter('u') || stash.has_letter('a');
    saves_all
        && command.link != Link::Or
        && repository(command) == repository(scene.command)
        && (harm == Harm::DiscardWork || (harm == Harm::DeleteUntracked && saves_untracked))
}

fn push(push: &Command) -> Vec<Threat> {
    if push.has_letter('n') {
        return Vec::new();
    }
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
