//! What a call does, in the terms that rules are about.

use sakshi_shell::{Command, git_words};
use sakshi_text::{among, path};

use crate::{BranchUse, Moment, dependencies};

/// They show the files that they are given. The second sort is given a pattern or a script first.
const READERS: &str =
    "cat head tail less more bat nl tac strings xxd od base64 cut sort diff type Get-Content";
const SEARCHERS: &str = "grep egrep rg ag sed awk jq yq";
const MOST_PATHS: usize = 64;

/// One thing that a call does. A path is taken from the top of the project, or is whole if it lies outside.
#[derive(Debug, Clone, PartialEq)]
pub enum Act<'a> {
    Run {
        command: &'a Command,
        folder: String,
    },
    /// Another tool than the shell and the editor is called, by this name.
    Tool(&'a str),
    /// A file is changed, made or removed.
    Edit(String),
    /// Text is written to a file, in the place of `old` or else of all that it holds.
    Write {
        path: String,
        old: Option<String>,
        new: String,
    },
    Read(String),
    /// A file is staged or committed.
    Commit(String),
    Branch {
        usage: BranchUse,
        name: String,
        command: &'a Command,
        folder: String,
    },
    /// A package is added to the manifest at this path.
    Depend {
        package: String,
        manifest: String,
    },
}

/// The acts of a call's commands, but for its edits. `branch_of` names the branch that is checked
/// out for a command as the call begins.
pub fn of_commands<'a>(
    commands: impl IntoIterator<Item = &'a Command>,
    root: &str,
    branch_of: impl Fn(&Command) -> Option<String>,
) -> Vec<Act<'a>> {
    let (mut acts, mut switched) = (Vec::new(), None);
    for command in commands {
        let place = |file: &str| placed(&path::resolve(&command.folder, file), root);
        acts.push(Act::Run { command, folder: place(".") });
        if command.remote {
            continue;
        }
        let program = command.program();
        if among(program, READERS) || (among(program, SEARCHERS) && !command.has("-i --in-place")) {
            let is_number = |word: &&str| word.bytes().all(|it| it.is_ascii_digit());
            let files = command
                .operands()
                .filter(|it| !is_number(it))
                .skip(among(program, SEARCHERS).into());
            acts.extend(files.take(MOST_PATHS).map(|file| Act::Read(place(file))));
        } else if program == "mv" {
            let moved = command.operands().take(MOST_PATHS).zip(command.operands().skip(1));
            acts.extend(moved.map(|(file, _)| Act::Edit(place(file))));
        } else if program == "git" {
            let current = || switched.clone().unwrap_or_else(|| branch_of(command));
            let (subcommand, rest) = git_words(command);
            let git = Command::new(String::new(), rest.to_vec());
            if subcommand == "add" && !git.has("-n --dry-run") {
                acts.extend(git.operands().take(MOST_PATHS).map(|file| Act::Commit(place(file))));
            }
            let uses = branch_uses(subcommand, &git, current).into_iter();
            let folder =
                || place(command.value_of("-C").filter(|_| command.args[0] == "-C").unwrap_or("."));
            acts.extend(uses.map(|(usage, name)| Act::Branch {
                usage,
                name,
                command,
                folder: folder(),
            }));
            switched = switch(subcommand, &git).or(switched);
        } else {
            let added = dependencies::added_by(command).into_iter();
            acts.extend(
                added.map(|(package, file)| Act::Depend { package, manifest: place(file) }),
            );
        }
    }
    acts
}

/// A whole path as an [`Act`] has it.
pub fn placed(file: &str, root: &str) -> String {
    path::within(file, root).to_owned()
}

/// The moment that a command is, if it commits or pushes.
pub fn moment_of(command: &Command) -> Option<Moment> {
    let moment = match (command.program(), git_words(command).0) {
        ("git", "commit") => Moment::Commit,
        ("git", "push") if !command.has("--delete -d") => Moment::Push,
        ("gh" | "glab", "pr" | "mr") if command.operand(1) == "create" => Moment::Push,
        _ => return None,
    };
    (!command.has("--help --dry-run")).then_some(moment)
}

/// The branch that is checked out afterwards, if the command changes it. It may not be known.
fn switch(subcommand: &str, git: &Command) -> Option<Option<String>> {
    let named = git.value_of("-b -B -c -C --create").or(git.operands().next());
    let is_of_files = git.has("-- .") || (git.operands().count() > 1 && !git.has("-b -B -c -C"));
    (among(subcommand, "checkout switch") && !is_of_files).then(|| named.map(String::from))
}

fn branch_uses(
    subcommand: &str,
    git: &Command,
    current: impl Fn() -> Option<String>,
) -> Vec<(BranchUse, String)> {
    let each = |usage, name: Option<&str>| Vec::from_iter(name.map(|it| (usage, it.to_owned())));
    match subcommand {
        _ if git.has("--help --dry-run") => Vec::new(),
        "commit" => each(BranchUse::Commit, current().as_deref()),
        "checkout" | "switch" | "worktree" => {
            each(BranchUse::Create, git.value_of("-b -B -c -C --create"))
        }
        "branch" if git.has("-d -D --delete") => {
            git.operands().map(|it| (BranchUse::Delete, it.to_owned())).collect()
        }
        "branch" if git.args.iter().all(|it| !it.starts_with('-')) => {
            each(BranchUse::Create, git.operands().next())
        }
        "push" if !git.has("-n") => pushes(git, current),
        _ => Vec::new(),
    }
}

fn pushes(git: &Command, current: impl Fn() -> Option<String>) -> Vec<(BranchUse, String)> {
    let is_forced = git.has("--force --force-with-lease") || git.has_letter('f');
    let unnamed = (git.operand(1).is_empty() && !git.has("--tags")).then_some("HEAD");
    let mut uses = Vec::new();
    for refspec in git.operands().skip(1).take(MOST_PATHS).chain(unnamed) {
        let name = match refspec.rsplit([':', '+']).next().unwrap_or_default() {
            "HEAD" | "@" => current(),
            name => Some(name.trim_start_matches("refs/heads/").to_owned()),
        };
        let kinds: &[_] = match () {
            () if git.has("--delete -d") || refspec.starts_with(':') => &[BranchUse::Delete],
            () if is_forced || refspec.starts_with('+') => &[BranchUse::Push, BranchUse::ForcePush],
            () => &[BranchUse::Push],
        };
        uses.extend(kinds.iter().filter_map(|usage| Some((*usage, name.clone()?))));
    }
    uses
}

impl<'a> Act<'a> {
    /// The file or the folder in which it happens.
    pub fn place(&self) -> Option<&str> {
        match self {
            Self::Run { folder: path, .. }
            | Self::Branch { folder: path, .. }
            | Self::Edit(path)
            | Self::Write { path, .. }
            | Self::Read(path)
            | Self::Commit(path)
            | Self::Depend { manifest: path, .. } => Some(path),
            Self::Tool(_) => None,
        }
    }

    pub fn command(&self) -> Option<&'a Command> {
        match self {
            Self::Run { command, .. } | Self::Branch { command, .. } => Some(command),
            _ => None,
        }
    }
}
