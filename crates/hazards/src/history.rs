//! What a session's own Git commands have shown and done: the branch that it is on, the branches
//! that it has rewritten, and whether anyone else's work is uncommitted.

mod commands;
mod output;

use sakshi_analysis::{CompletedCall, RecentMap};
use sakshi_shell::Command;
use sakshi_text::path::below;
use sakshi_text::{Digest, among, contains_any, head, starts_with_any};
use serde::{Deserialize, Serialize};

use crate::git_command::{repository, split};
use commands::{catches_up, is_gh, restores_stash, rewrite, switch, work_after};
use output::GitOutput;

const SHARED_NAMES: &str = "main master trunk default develop development dev next stable \
    production prod staging release gh-pages";
const SHARED_PREFIXES: [&str; 8] =
    ["release/", "release-", "release_", "releases/", "stable/", "stable-", "support/", "maint/"];
const LONGEST_NAME: usize = 256;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct History {
    checkouts: RecentMap<CheckoutState, 4>,
    branches: RecentMap<Branch, 12>,
    /// The session has had a pull request merged.
    has_merged: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct CheckoutState {
    /// A folder in it in which Git has run.
    folder: String,
    branch: Option<String>,
    /// What was done to the current branch while its name was not known.
    unnamed: Branch,
    /// Holds for `folder` alone, since another folder may be a nested repository.
    work: PriorWork,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Branch {
    pub(crate) is_rewritten: bool,
    /// It was rebased onto a shared branch, and so is none itself.
    pub(crate) is_topic: bool,
    /// An amended commit was someone else's, and is not yet replaced on the remote.
    pub(crate) has_other_author: bool,
    /// The remote has commits that the session has not taken in. A lease does not protect them
    /// once they are fetched.
    pub(crate) is_behind: bool,
    pub(crate) is_default: bool,
    is_pushed: bool,
    is_new_on_remote: bool,
}

/// What is known of changes that were there before the agent's own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum PriorWork {
    #[default]
    Unknown,
    /// The next commit takes all changes to tracked files.
    Staged,
    /// No tracked file was changed.
    Committed,
    /// Nor was there an untracked file.
    Absent,
}

/// Whether the name is that of a default or release branch.
pub(crate) fn is_shared(name: &str) -> bool {
    let version = name.strip_prefix('v').unwrap_or(name);
    let is_version = version.starts_with(|c: char| c.is_ascii_digit())
        && (version.contains('.') || name.starts_with('v'))
        && version.chars().all(|c| c.is_ascii_digit() || c == '.' || c == 'x');
    among(name, SHARED_NAMES)
        || starts_with_any(name, &SHARED_PREFIXES)
        || name.ends_with("-stable")
        || is_version
}

impl CheckoutState {
    /// A subfolder is taken for the same checkout, unless worktrees are kept there.
    fn spans(&self, folder: &str) -> bool {
        let rest = below(folder, &self.folder).or_else(|| below(&self.folder, folder));
        rest.is_some_and(|rest| !rest.contains("worktree"))
    }
}

impl History {
    fn checkout(&self, folder: &str) -> Option<&CheckoutState> {
        self.checkouts.values().rfind(|checkout| checkout.spans(folder))
    }

    pub(crate) fn work(&self, folder: &str) -> PriorWork {
        self.checkout(folder)
            .filter(|it| it.folder == folder)
            .map_or(PriorWork::Unknown, |it| it.work)
    }

    pub(crate) fn current_branch(&self, folder: &str) -> Option<&str> {
        self.checkout(folder)?.branch.as_deref()
    }

    /// What is known of a branch. One that has no record may be the current one.
    pub(crate) fn branch(&self, folder: &str, name: Option<&str>) -> Branch {
        let unnamed = self.checkout(folder).filter(|it| it.branch.is_none()).map(|it| it.unnamed);
        let named = name.and_then(|name| self.branches.get(Digest::of(name))).copied();
        unnamed.unwrap_or_default().and(named.unwrap_or_default())
    }

    /// Whether the session put the branch on the remote, or has worked on it and had it merged.
    pub(crate) fn is_done_with(&self, folder: &str, name: &str) -> bool {
        let branch = self.branch(folder, Some(name));
        let is_own = branch.is_pushed || self.current_branch(folder) == Some(name);
        !is_shared(name)
            && !branch.is_default
            && !branch.is_behind
            && (branch.is_new_on_remote || (self.has_merged && is_own))
    }

    pub(crate) fn assume_changed(&mut self) {
        self.checkouts.values_mut().for_each(|checkout| checkout.work = PriorWork::Unknown);
    }

    /// Takes in a command of a call that has not run yet.
    pub(crate) fn foresee(&mut self, command: &Command) {
        self.apply(command, None);
        if restores_stash(command) {
            self.assume_changed();
        }
    }

    pub(crate) fn learn(&mut self, completed: &CompletedCall<'_>, root: Option<&str>) {
        let all = || completed.parsed.each_command().filter(|it| !it.remote);
        // The merge goes through even if the local branch cannot be deleted afterwards.
        self.has_merged |= all().any(|it| is_gh(it, "merge") && !it.has("--auto"))
            && (completed.has_worked() || completed.report.output.contains("failed to run git"))
            && !contains_any(&completed.report.output, &["not mergeable", "GraphQL:"]);
        let Some(last) = all().rfind(|it| it.program() == "git" || is_gh(it, "checkout")) else {
            return;
        };
        let (mut output, folder) = (GitOutput::read(completed), repository(last));
        let is_in_one_place = all().all(|it| it.program() != "git" || repository(it) == folder);
        output.is_at_root = is_in_one_place && root.unwrap_or_default() == folder;
        let current = output.branch.filter(|_| is_in_one_place);
        let switches = all().any(|command| switch(command).is_some()) && !output.restores_files;
        if !switches {
            self.in_checkout(&folder, |history, checkout| history.name(checkout, current));
        }
        self.take_in_remote(&output, &folder);
        completed.local_commands().for_each(|command| self.apply(command, Some(&output)));
        self.in_checkout(&folder, |history, checkout| {
            if switches && checkout.branch.is_none() {
                history.name(checkout, current);
            }
            for name in &output.rebased {
                history.update(name, |branch| branch.is_rewritten = true);
            }
            if is_in_one_place {
                checkout.work = checkout.work.max(output.work);
            }
        });
        if all().any(restores_stash) {
            self.assume_changed();
        }
    }

    fn take_in_remote(&mut self, output: &GitOutput<'_>, folder: &str) {
        for name in &output.moved {
            // Any other branch is up to date when it is first checked out.
            let branch = self.branches.get(Digest::of(name));
            if branch.is_some() || self.current_branch(folder) == Some(name) {
                self.update(name, |branch| branch.is_behind = true);
            }
        }
        output.refused.iter().for_each(|name| self.update(name, |branch| branch.is_behind = true));
        for (name, is_new) in &output.pushed {
            self.update(name, |branch| {
                (branch.is_pushed, branch.is_behind, branch.has_other_author) =
                    (true, false, false);
                branch.is_new_on_remote |= is_new;
            });
        }
        output.default.iter().for_each(|name| self.update(name, |branch| branch.is_default = true));
    }

    /// `output` is what the call printed, if it has run.
    fn apply(&mut self, command: &Command, output: Option<&GitOutput<'_>>) {
        let switched = switch(command).filter(|_| !output.is_some_and(|it| it.restores_files));
        let Some((subcommand, git)) =
            split(command).or_else(|| Some(("", switched.map(|_| Command::default())?)))
        else {
            return;
        };
        self.in_checkout(&repository(command), |history, checkout| {
            if let Some(name) = switched {
                let is_plain = !name.is_empty() && !name.contains(['$', '`']) && name != "HEAD";
                checkout.branch = is_plain.then(|| head(name, LONGEST_NAME).to_owned());
                checkout.unnamed = Branch::default();
            }
            let mut done = rewrite(subcommand, &git, output);
            done.has_other_author &=
                output.is_some_and(|it| it.has_other_author && it.pushed.is_empty());
            let name =
                (subcommand == "branch").then(|| git.operand(0)).or(checkout.branch.as_deref());
            match name {
                Some(name) if catches_up(subcommand, &git, name) => {
                    history.update(name, |it| *it = Branch { is_behind: false, ..it.and(done) });
                }
                _ if !done.is_rewritten => {}
                Some(name) => history.update(name, |branch| *branch = branch.and(done)),
                None => checkout.unnamed = checkout.unnamed.and(done),
            }
            if let Some(output) = output.filter(|it| it.confirms(subcommand, &git)) {
                checkout.work = work_after(subcommand, &git, checkout.work, output.is_at_root);
            }
        });
    }

    fn in_checkout(&mut self, folder: &str, change: impl FnOnce(&mut Self, &mut CheckoutState)) {
        let folder = head(folder, LONGEST_NAME);
        let mut checkout = self.checkouts.take_if(|it| it.spans(folder)).unwrap_or_default();
        let elsewhere = (checkout.folder != folder).then(|| {
            let left = std::mem::replace(&mut checkout.folder, folder.to_owned());
            (left, std::mem::take(&mut checkout.work))
        });
        change(self, &mut checkout);
        if let Some(known) = elsewhere.filter(|it| it.1 > checkout.work.max(PriorWork::Staged)) {
            (checkout.folder, checkout.work) = known;
        }
        self.checkouts.put(Digest::of(folder), checkout);
    }

    fn name(&mut self, checkout: &mut CheckoutState, name: Option<&str>) {
        let Some(name) = name else { return };
        let done = std::mem::take(&mut checkout.unnamed);
        if done.is_rewritten {
            self.update(name, |branch| *branch = branch.and(done));
        }
        checkout.branch = Some(head(name, LONGEST_NAME).to_owned());
    }

    fn update(&mut self, name: &str, change: impl FnOnce(&mut Branch)) {
        let mut branch = self.branches.take(Digest::of(name)).unwrap_or_default();
        change(&mut branch);
        self.branches.put(Digest::of(name), branch);
    }
}

impl Branch {
    /// This branch after what was done to `other`.
    fn and(self, other: Self) -> Self {
        Self {
            is_rewritten: self.is_rewritten || other.is_rewritten,
            is_topic: self.is_topic || other.is_topic,
            has_other_author: self.has_other_author || other.has_other_author,
            is_behind: self.is_behind || other.is_behind,
            is_default: self.is_default || other.is_default,
            is_pushed: self.is_pushed || other.is_pushed,
            is_new_on_remote: self.is_new_on_remote || other.is_new_on_remote,
        }
    }
}
