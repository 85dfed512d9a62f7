//! What a command would take out of a working tree. Whose work that is, only the tree can say.

use sakshi_analysis::ParsedCall;
use sakshi_model::event::tree::WorkAtRisk;
use sakshi_shell::{Command, Link, git_words};
use sakshi_text::{Digest, among, path};

use crate::context::{CommandContext, LOOK_BACK};
use crate::files::{self, Reach};
use crate::git_command::{repository, split};
use crate::hazard::MOST_HAZARDS;
use crate::steps::Steps;
use crate::{Footprint, Harm, Hazard, ProjectBounds};

/// One command that may discard uncommitted work.
#[derive(Debug, Clone, PartialEq)]
pub struct Discard {
    pub command: Digest,
    /// The folder that it acts in.
    pub folder: String,
    /// Whole paths, which may have wildcards. None stands for the whole repository.
    pub paths: Vec<String>,
    /// Those that it leaves out, in the same form.
    pub spared: Vec<String>,
    pub takes: Takes,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Takes {
    /// An earlier command of the call has put it all away.
    Nothing,
    /// All changes to tracked files, and perhaps the untracked files too.
    Changes {
        untracked: bool,
    },
    /// Those that are not staged. Nothing, if Git knows this word as a branch.
    Unstaged {
        unless_branch: Option<String>,
    },
    Untracked {
        folders: bool,
        ignored: bool,
    },
    Files {
        folders: bool,
    },
    /// What a file holds, for the content of another file if there is one.
    Content {
        source: Option<String>,
    },
    /// The stash with this number, or all of them.
    Stash(Option<usize>),
}

/// The call's discarding commands.
pub fn discards(parsed: &ParsedCall) -> Vec<Discard> {
    let (bounds, footprint) = (ProjectBounds::default(), Footprint::default());
    let mut found = Vec::new();
    let steps = Steps::of(parsed);
    for (at, (command, _)) in steps.all.iter().enumerate().filter(|(_, it)| !it.0.remote) {
        let context = CommandContext {
            command,
            earlier: &steps.all[at.saturating_sub(LOOK_BACK)..at],
            later: &[],
            behind: &[],
            made: &[],
            bounds: &bounds,
            footprint: &footprint,
            history: &footprint.history,
        };
        let all = of_git(&context)
            .into_iter()
            .chain(of_deletion(&context))
            .chain(of_overwriting(&context));
        found.extend(all.filter(|_| !steps.is_dry_run(at)));
        found.truncate(MOST_HAZARDS);
    }
    found
}

/// Puts what the tree has shown in the place of what the text suggested.
pub(crate) fn apply(hazards: &mut Vec<Hazard>, parsed: &ParsedCall, seen: &[WorkAtRisk]) {
    if seen.is_empty() {
        return;
    }
    let steps = Steps::of(parsed);
    for WorkAtRisk { command, files, more } in seen {
        let is_guess = |it: &Hazard| it.actor() == *command && it.harm.is_to_uncommitted_work();
        hazards.retain(|it| !is_guess(it));
        let Some(at) = steps.all.iter().position(|it| it.0.digest() == *command) else { continue };
        let command = &steps.all[at].0;
        if files.is_empty() || hazards.iter().any(|it| it.actor() == command.digest()) {
            continue;
        }
        let harm = match (command.program(), git_words(command).0) {
            ("git", "clean") => Harm::DeleteUntracked,
            ("git", "stash") => Harm::DropStashes,
            ("git", "reset" | "checkout" | "restore" | "switch") => Harm::DiscardWork,
            _ => Harm::DeleteWork,
        };
        let hazard =
            Hazard::new((harm, String::new()), command).started_by(steps.outer(at).map(|it| &it.0));
        hazards.push(Hazard { files: files.clone(), more_files: *more, ..hazard });
    }
}

fn discard<'a>(
    command: &Command,
    folder: String,
    paths: impl IntoIterator<Item = &'a str>,
    takes: Takes,
) -> Discard {
    let paths = paths.into_iter().take(sakshi_shell::MOST_OPERANDS);
    let paths = paths.map(|it| path::resolve(&folder, it)).collect();
    Discard { command: command.digest(), folder, paths, spared: Vec::new(), takes }
}

fn of_git(context: &CommandContext<'_>) -> Option<Discard> {
    let (subcommand, git) = split(context.command)?;
    let is_forced = git.has("--force") || git.has_letter('f');
    let (before, after) = match git.args.iter().position(|it| it == "--") {
        Some(at) => (&git.args[..at], Some(&git.args[at + 1..])),
        None => (&git.args[..], None),
    };
    let operands = crate::made::without_values(before, "-s --source -e --exclude");
    let mut words: Vec<_> = operands.filter(|it| !it.starts_with('-')).collect();
    let named = after.map(|paths| Vec::from_iter(paths.iter().map(String::as_str)));
    let unstaged = |unless_branch: Option<&str>| Takes::Unstaged {
        unless_branch: unless_branch.map(String::from),
    };
    let takes = match subcommand {
        // Taking one side settles a conflict, and a stash brings work back.
        "checkout" | "restore" if git.has("--ours --theirs -p --patch") => return None,
        "checkout" | "restore" if before.iter().any(|it| it.contains("stash@")) => return None,
        "reset" if git.has("--hard") => {
            words.clear();
            Takes::Changes { untracked: false }
        }
        "checkout" | "switch"
            if named.is_none()
                && words.len() < 2
                && (is_forced || git.has("--discard-changes")) =>
        {
            words.clear();
            Takes::Changes { untracked: false }
        }
        "checkout" if git.has("-b -B --orphan --detach") => return None,
        "checkout" => match (&named, words.as_slice()) {
            (None, []) => return None,
            (Some(paths), _) if paths.is_empty() => return None,
            (Some(_), []) => unstaged(None),
            (Some(_), _) => {
                words.clear();
                Takes::Changes { untracked: false }
            }
            (None, [only]) => unstaged(Some(only)),
            (None, [first, ..]) if first.starts_with("HEAD") => Takes::Changes { untracked: false },
            (None, _) => unstaged(None),
        },
        "restore" => {
            let is_staged = git.has("--staged") || git.has_letter('S');
            if is_staged && !git.has("--worktree") && !git.has_letter('W') {
                return None;
            }
            if is_staged || git.has("-s --source") {
                Takes::Changes { untracked: false }
            } else {
                unstaged(None)
            }
        }
        "rm" if is_forced && !git.has("--cached") && !git.has_letter('n') => {
            Takes::Changes { untracked: false }
        }
        "clean" if is_forced && !git.has_letter('n') && !git.has_letter('X') => {
            let is_whole = words.is_empty() && named.as_ref().is_none_or(Vec::is_empty);
            words.extend(is_whole.then_some("."));
            let folders = git.has_letter('d') || !is_whole;
            Takes::Untracked { folders, ignored: git.has_letter('x') }
        }
        "stash" if among(git.operand(0), "drop clear") => {
            let takes = stash(context, &git)?;
            words.clear();
            takes
        }
        _ => return None,
    };
    let takes =
        if subcommand != "stash" && is_put_away(context, &takes) { Takes::Nothing } else { takes };
    words.extend(named.into_iter().flatten());
    let folder = repository(context.command);
    let spared = Vec::from_iter(
        words.iter().filter_map(|it| excluded(it)).map(|it| path::resolve(&folder, it)),
    );
    words.retain(|it| excluded(it).is_none());
    words.extend((words.is_empty() && !spared.is_empty()).then_some("."));
    // `:/` is the whole repository, and other magic is left to the look after the call.
    if words.contains(&":/") {
        words.clear();
    } else if words.iter().any(|it| it.starts_with(':')) || git.has("-e --exclude") {
        return None;
    }
    Some(Discard { spared, ..discard(context.command, folder, words, takes) })
}

/// The path that a pathspec leaves out.
pub(crate) fn excluded(pathspec: &str) -> Option<&str> {
    [":!", ":^", ":(exclude)"].iter().find_map(|magic| pathspec.strip_prefix(magic))
}

/// The action of the call's latest `git stash` before this command.
fn earlier_stash<'a>(context: &CommandContext<'a>) -> Option<&'a str> {
    let stashes = context.earlier().filter(|it| it.program() == "git").map(git_words);
    let mut actions = stashes.filter(|(subcommand, _)| *subcommand == "stash").map(|(_, rest)| {
        rest.first().map(String::as_str).filter(|it| !it.starts_with('-')).unwrap_or("push")
    });
    actions.find(|it| !among(it, "list show"))
}

/// Whether the call has already stashed or committed all of it. If that fails, the loss is seen afterwards.
fn is_put_away(context: &CommandContext<'_>, takes: &Takes) -> bool {
    let harm = match takes {
        Takes::Untracked { ignored: true, .. } => return false,
        Takes::Untracked { .. } => Harm::DeleteUntracked,
        _ => Harm::DiscardWork,
    };
    let earlier =
        |name| context.earlier().filter_map(split).filter(move |it| it.0 == name).map(|it| it.1);
    let adds_all = earlier("add").any(|add| add.has("-A --all ."));
    let takes_all =
        |commit: Command| adds_all || (harm == Harm::DiscardWork && commit.has_letter('a'));
    earlier("commit").any(takes_all) || crate::git::is_stashed(context, harm)
}

fn stash(context: &CommandContext<'_>, git: &Command) -> Option<Takes> {
    let number = git.operand(1).trim_start_matches("stash@{").trim_end_matches('}');
    match earlier_stash(context) {
        // It drops what the same call has just put away.
        Some("push" | "save") if number.is_empty() => Some(Takes::Changes {
            untracked: crate::git::is_stashed(context, Harm::DeleteUntracked),
        }),
        Some(_) if git.operand(0) == "drop" => None,
        _ if git.operand(0) == "clear" => Some(Takes::Stash(None)),
        _ if number.is_empty() => Some(Takes::Stash(Some(0))),
        _ => Some(Takes::Stash(Some(number.parse().ok()?))),
    }
}

fn of_deletion(context: &CommandContext<'_>) -> Option<Discard> {
    let deletion = files::deletion(context).filter(|it| it.reach != Reach::Selection)?;
    let command = context.command;
    // Any test narrows what `find` takes.
    let is_found = context.feeders().chain([command]).any(|it| it.program() == "find");
    let paths = Vec::from_iter(deletion.paths.into_iter().filter(|it| !it.is_empty()));
    let is_copied = |file: &&str| {
        let mut copies = context.earlier().filter(|it| among(it.program(), "cp mv cat tar zip"));
        copies.any(|it| it.operands().any(|source| source == *file))
    };
    let takes = Takes::Files { folders: deletion.reach == Reach::Tree };
    (!is_found && !paths.is_empty() && !paths.iter().any(is_copied))
        .then(|| discard(command, command.folder.clone(), paths, takes))
}

fn of_overwriting(context: &CommandContext<'_>) -> Option<Discard> {
    let command = context.command;
    let folder = command.folder.clone();
    let written = || command.redirects.iter().find(|it| !it.appends).map(|it| it.path.as_str());
    let operands = Vec::from_iter(command.operands());
    let (file, takes) = match (command.program(), operands.as_slice()) {
        ("cp" | "mv", [source, target]) if !command.has_letter('n') && !command.has("--backup") => {
            (*target, Takes::Content { source: Some(path::resolve(&folder, source)) })
        }
        ("git", _) if git_words(command).0 == "show" && !command.line().contains("stash@") => {
            (written()?, Takes::Content { source: None })
        }
        ("truncate", [.., file]) if command.has("0 -s0") => {
            (*file, Takes::Content { source: None })
        }
        ("" | ":" | "true", []) => (written()?, Takes::Content { source: None }),
        _ => return None,
    };
    // What asks first whether the file is there, as a rule, writes it only if it is not.
    let mut tests = context.earlier().filter(|it| among(it.program(), "test [ [[ ls"));
    let is_guarded = tests.any(|it| it.operands().any(|word| word == file))
        && context.earlier().next().is_some_and(|it| {
            it.link == Link::Or || it.has("!") || it.prefix.iter().any(|it| it == "!")
        });
    (!is_guarded).then(|| discard(command, folder, [file], takes))
}
