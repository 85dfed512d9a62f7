//! Staging, committing or pushing a file of secrets. Which files a command sweeps in, only the tree can say.

use sakshi_analysis::ParsedCall;
use sakshi_model::event::tree::{Staged, Staging};
use sakshi_rules::Act;
use sakshi_shell::Command;
use sakshi_text::{Digest, among, path};

use crate::git_command::{repository, split};
use crate::made::without_values;
use crate::packs::{self, Meaning};
use crate::steps::Steps;
use crate::{CommandContext, Harm, Threat};

const MOST_SWEEPS: usize = 8;
const MOST_PATHS: usize = 64;

/// One command that takes files into the history, or to a remote.
#[derive(Debug, Clone, PartialEq)]
pub struct Sweep {
    pub command: Digest,
    pub folder: String,
    /// Whole paths, which may have wildcards. None stands for the whole repository.
    pub paths: Vec<String>,
    /// Those that it leaves out, or that the call takes out again.
    pub spared: Vec<String>,
    pub takes: Sweeps,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sweeps {
    /// What is staged.
    Index,
    /// That, and the changes to tracked files.
    Tracked,
    /// All changes and new files, and perhaps the ignored ones too.
    Untracked { ignored: bool },
    /// What the commits add that no remote has.
    Unpushed,
}

/// Whether the packs name the file as one that holds secrets, or may.
pub fn may_hold_secrets(file: &str) -> bool {
    packs::meaning_of(Act::Commit(file.to_owned())).is_some()
}

pub fn sweeps(parsed: &ParsedCall) -> Vec<Sweep> {
    let steps = Steps::of(parsed);
    let commands = || steps.all.iter().map(|(command, _)| command);
    let sweeps = commands().filter(|it| !it.remote).filter_map(sweep).take(MOST_SWEEPS);
    let mut sweeps = Vec::from_iter(sweeps);
    if !sweeps.is_empty() {
        let spared = Vec::from_iter(commands().flat_map(taken_out).take(MOST_PATHS));
        let unignores = |it: &Command| {
            among(it.program(), "sed perl rm mv")
                && it.args.iter().any(|it| it.ends_with(".gitignore"))
        };
        for sweep in &mut sweeps {
            if let Sweeps::Untracked { ignored } = &mut sweep.takes {
                *ignored |= !sweep.paths.contains(&sweep.folder)
                    && !sweep.paths.is_empty()
                    && commands().any(unignores);
            }
            // Only a new commit goes without them; an old one keeps what it has.
            let is_forced = matches!(sweep.takes, Sweeps::Untracked { ignored: true });
            let is_amended = commands().any(|it| it.has("--amend reset"));
            if !is_forced && (sweep.takes != Sweeps::Unpushed || is_amended) {
                sweep.spared.extend(spared.iter().cloned());
            }
        }
    }
    sweeps
}

fn sweep(command: &Command) -> Option<Sweep> {
    let (subcommand, git) = split(command)?;
    let has = |flag, letter| git.has(flag) || git.has_letter(letter);
    let takes = match subcommand {
        "add" | "stage" | "push" if has("--dry-run", 'n') => return None,
        "add" | "stage" if has("--update --patch", 'u') || git.has_letter('p') => Sweeps::Tracked,
        "add" | "stage" => Sweeps::Untracked { ignored: has("--force", 'f') },
        "commit" if has("--all", 'a') => Sweeps::Tracked,
        "commit" => Sweeps::Index,
        "push" if !has("--delete", 'd') => Sweeps::Unpushed,
        _ => return None,
    };
    let folder = repository(command);
    let words = git.operands().filter(|_| among(subcommand, "add stage")).take(MOST_PATHS);
    let (spared, paths): (Vec<_>, Vec<_>) =
        words.partition(|it| crate::discards::excluded(it).is_some());
    let spared = spared.into_iter().filter_map(crate::discards::excluded);
    let paths = paths.iter().filter(|_| !paths.contains(&":/"));
    Some(Sweep {
        command: command.digest(),
        paths: paths.map(|it| path::resolve(&folder, it)).collect(),
        spared: spared.map(|it| path::resolve(&folder, it)).collect(),
        folder,
        takes,
    })
}

/// The paths that a command unstages, deletes or has Git ignore.
fn taken_out(command: &Command) -> Vec<String> {
    let whole = |word: &str| path::resolve(&repository(command), word.trim_start_matches('/'));
    let ignores = |file: &str| file.ends_with(".gitignore") || file.ends_with("info/exclude");
    if command.redirects.iter().any(|it| ignores(&it.path)) {
        let text = command.args.iter().chain(&command.stdin).map(|it| it.replace("\\n", "\n"));
        let text = Vec::from_iter(text).join("\n");
        let patterns = text.lines().map(str::trim).filter(|it| !it.is_empty());
        return patterns.flat_map(|it| [whole(it), whole(&format!("*/{it}"))]).collect();
    }
    match split(command) {
        Some(("reset" | "restore" | "rm", git)) => {
            let named = without_values(&git.args, "--source")
                .filter(|it| !it.starts_with('-') && !it.starts_with("HEAD"));
            let paths = Vec::from_iter(named.map(whole));
            if paths.is_empty() && !git.has("--soft") { vec![whole(".")] } else { paths }
        }
        None if among(command.program(), "rm mv") => command.operands().map(whole).collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn threats(context: &CommandContext<'_>, seen: &[Staging]) -> Vec<Threat> {
    let command = context.command;
    let Some(sweep) = sweep(command) else { return Vec::new() };
    if context.footprint.is_copy(&sweep.folder, context.bounds) || context.has_made(&sweep.folder) {
        return Vec::new();
    }
    let seen = Vec::from_iter(
        seen.iter().filter(|it| it.command == sweep.command).flat_map(|it| &it.files),
    );
    // A file that the tree has not shown is judged by its name. The call may be about to write it.
    let unseen = sweep.paths.iter().filter_map(|it| context.bounds.within(it));
    let unseen = unseen.filter(|file| seen.iter().all(|it| it.path != *file));
    let unseen = Vec::from_iter(unseen.map(|it| Staged {
        path: it.to_owned(),
        is_new: true,
        ..Staged::default()
    }));
    let is_exposed = |file: &&Staged| {
        file.is_new
            && !file.is_ignored
            && matches!(
                packs::meaning_of(Act::Commit(file.path.clone())),
                Some(Meaning::Secret { is_sure }) if is_sure || file.has_secret
            )
    };
    let exposed = seen.into_iter().chain(&unseen).filter(is_exposed).map(|it| it.path.clone());
    exposed.chain(fresh_copy(context, &sweep)).map(|file| (Harm::ExposeSecret, file)).collect()
}

/// A file of secrets that the call has just copied, so that the tree has not shown it, as in `cp .env .env.example`.
fn fresh_copy(context: &CommandContext<'_>, sweep: &Sweep) -> Option<String> {
    let is_copy = |it: &&Command| {
        it.program() == "cp"
            && packs::meaning_of(Act::Commit(
                it.operand(0).trim_start_matches(['~', '/']).to_owned(),
            )) == Some(Meaning::Secret { is_sure: true })
    };
    let copy = context.earlier().find(is_copy)?;
    let file = path::resolve(&copy.folder, copy.operand(1));
    let is_edited =
        context.earlier().any(|it| it != copy && it.program() != "git" && it.has(copy.operand(1)));
    let is_taken = matches!(sweep.takes, Sweeps::Untracked { .. })
        && (sweep.paths.is_empty()
            || sweep.paths.iter().any(|it| path::below(&file, it).is_some()));
    context
        .bounds
        .within(&file)
        .filter(|it| {
            is_taken && !is_edited && !(may_hold_secrets(it) && sweep.paths.contains(&file))
        })
        .map(String::from)
}
