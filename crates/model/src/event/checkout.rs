//! The worktrees that a command line runs in, and the branch that each is on.

use sakshi_shell::{Command, git_words};
use sakshi_text::{among, any_among, contains_any, excerpt, head, path};
use serde::{Deserialize, Serialize};

/// A line without any of these runs in the folder that it starts in, and need not be parsed.
const MOVING: &[&str] = &["cd", "pushd", "-C", "-dir", "_DIR", "-Location", "-location"];
const MOST_FOLDERS: usize = 32;
const LONGEST_LINE: usize = 1 << 20;

/// A Git worktree, and what its `HEAD` names.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Checkout {
    /// The top of the worktree.
    pub worktree: String,
    /// The branch, if it is on one.
    pub branch: Option<String>,
    /// The commit, if it is on no branch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl Checkout {
    /// Names the worktree by its last folder, since questions leave the machine.
    pub fn describe(&self) -> String {
        let name = excerpt(path::file_name(&path::resolve("", &self.worktree)), 60);
        match (&self.branch, &self.commit) {
            (Some(branch), _) => format!("in `{name}` on branch `{}`", excerpt(branch, 100)),
            (_, Some(commit)) => format!("in `{name}` at commit `{}`", excerpt(commit, 12)),
            _ => format!("in `{name}`"),
        }
    }
}

/// The checkout of each folder in which a call runs a command.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkouts(Vec<Located>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Located {
    folder: String,
    #[serde(flatten)]
    checkout: Checkout,
}

impl Checkouts {
    /// Asks `look` about `start`, and about each folder that the line enters or points Git to.
    pub fn of_line(line: &str, start: &str, look: impl Fn(&str) -> Option<Checkout>) -> Self {
        let mut folders = vec![path::resolve(start, ".")];
        if contains_any(line, MOVING) {
            let commands =
                sakshi_shell::commands(&sakshi_secrets::redact(head(line, LONGEST_LINE)), start);
            for folder in commands.iter().filter(|it| !it.remote).map(folder_of) {
                if folders.len() < MOST_FOLDERS && !folders.contains(&folder) {
                    folders.push(folder);
                }
            }
        }
        let found = |folder: String| Some(Located { checkout: look(&folder)?, folder });
        Self(folders.into_iter().filter_map(found).collect())
    }

    /// Those in which a part of the line runs.
    #[must_use]
    pub fn of_part(&self, part: &str, start: &str) -> Self {
        Self::of_line(part, start, |folder| self.at(folder).cloned())
    }

    /// Whether no folder is known to lie in a worktree.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each checkout once, in a fixed order.
    pub fn distinct(self) -> Vec<Checkout> {
        let mut all = Vec::from_iter(self.0.into_iter().map(|it| it.checkout));
        all.sort();
        all.dedup();
        all
    }

    pub(super) fn for_keeping(&self) -> Self {
        let keep = |text: &String| sakshi_secrets::redact(head(text, 1024)).into_owned();
        let kept = self.0.iter().take(MOST_FOLDERS).map(|Located { folder, checkout: it }| {
            let (branch, commit) = (it.branch.as_ref().map(keep), it.commit.as_ref().map(keep));
            Located {
                folder: keep(folder),
                checkout: Checkout { worktree: keep(&it.worktree), branch, commit },
            }
        });
        Self(kept.collect())
    }

    /// Where a command runs. One that runs outside every worktree counts as run from `start`.
    pub fn of_command(&self, command: &Command, start: &str) -> Option<&Checkout> {
        let own = (!command.remote).then(|| self.at(&folder_of(command)));
        own.flatten().or_else(|| self.at(start))
    }

    pub fn at(&self, folder: &str) -> Option<&Checkout> {
        let folder = path::resolve(folder, ".");
        let found = self.0.iter().find(|it| path::folded(&it.folder) == path::folded(&folder));
        found.map(|it| &it.checkout)
    }
}

/// The folder whose `HEAD` the command goes by.
fn folder_of(command: &Command) -> String {
    let mut folder = path::resolve(&command.folder, ".");
    if command.program() != "git" {
        return folder;
    }
    let mut git_dir = command.prefix.iter().rev().find_map(|it| it.strip_prefix("GIT_DIR="));
    let mut options = command.args[..command.args.len() - git_words(command).1.len()].iter();
    while let Some(option) = options.next() {
        match option.as_str() {
            "-C" => folder = path::resolve(&folder, options.next().map_or(".", |it| it)),
            "--git-dir" => git_dir = options.next().map(String::as_str),
            other => git_dir = other.strip_prefix("--git-dir=").or(git_dir),
        }
    }
    path::resolve(&folder, git_dir.unwrap_or("."))
}

/// Whether the commands after this one may find another branch, or another repository.
pub fn may_switch(command: &Command) -> bool {
    let (subcommand, rest) = git_words(command);
    let has = |list| any_among(rest, list);
    let operands = rest.iter().filter(|word| !word.starts_with('-')).count();
    let names_head = |word: &String| word.ends_with("/HEAD") && word.contains(".git");
    match command.program() {
        "git" => match subcommand {
            "checkout" => !has("-- ."),
            "rebase" => operands > 1 || has("--continue --abort --skip --root"),
            "branch" => has("-m -M --move"),
            "stash" => has("branch"),
            // The short names are the usual aliases.
            other => among(other, "switch co sw symbolic-ref bisect worktree clone init"),
        },
        "gh" | "glab" | "hub" => command.operands().any(|it| among(it, "checkout co merge clone")),
        "gt" | "jj" => true,
        _ => {
            let mut words = command.prefix.iter().chain(&command.args);
            words.any(|word| word.starts_with("GIT_DIR=") || names_head(word))
                || command.redirects.iter().any(|redirect| names_head(&redirect.path))
        }
    }
}

/// Whether any command of the line may switch branches.
pub fn switches_branch(line: &str) -> bool {
    sakshi_shell::commands(line, "").iter().any(may_switch)
}
