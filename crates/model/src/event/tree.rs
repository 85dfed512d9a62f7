//! What a look at the working tree has shown. It holds paths, digests and the few redacted words that a
//! finding quotes, and never a file's content.

use sakshi_audit::Inspection;
use sakshi_ci::ProjectChecks;
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

/// The working tree at one event. Paths are relative to `root`, and already redacted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TreeFacts {
    pub root: String,
    /// The id of the snapshot.
    pub snapshot: String,
    /// The commit that is checked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// `None` in another worktree than the one that the run began in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<TreeChanges>,
    /// The call's discarding commands that the snapshot can answer for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub discards: Vec<WorkAtRisk>,
    /// What the call's commands would stage, commit or push.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stagings: Vec<Staging>,
    /// Work of others that this session's calls have removed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub losses: Vec<Loss>,
    /// The files of this turn's earlier findings of lost work, which have not been brought back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost: Vec<String>,
    /// At a run's first look, and when a file has changed that names them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project_checks: Option<ProjectChecks>,
    /// At a stop, in a repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<GitState>,
}

/// How far a run's work has come.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GitState {
    /// The first of the files that it changed, and that differ from the last commit.
    pub uncommitted: Vec<String>,
    /// How many commits no remote has, if there is a remote.
    pub unpushed: Option<u32>,
}

impl TreeFacts {
    /// Whether the event's checks ran in another worktree than the one that the run began in.
    pub fn checks_other_worktree(&self) -> bool {
        self.changes.as_ref().is_none_or(|it| it.checks_other_worktree)
    }
}

/// What has changed since the session last heard of the tree.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TreeChanges {
    /// Names the content of all files that a check may read.
    pub code: Digest,
    /// The place of this look in the tree's journal. Later ones have higher numbers.
    pub position: u64,
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileChange>,
    /// The position of the latest change that there was no room for, and how many were the session's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlisted: Option<(u64, u32)>,
    /// For a result: the tree was seen before the call too, so its changes are known.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub saw_call: bool,
    /// The call runs in a folder that the snapshot does not hold.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_elsewhere: bool,
    /// Its checks run in another worktree of the repository.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub checks_other_worktree: bool,
    /// The places, among the edits that the call's text names, of those that the snapshot does not hold.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unseen_edits: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub position: u64,
    pub path: String,
    /// `None` where there is no such file.
    pub before: Option<Digest>,
    pub after: Option<Digest>,
    pub by: ChangedBy,
    /// The file is again as it was committed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_reversion: bool,
    /// It happened while the event's call ran.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_call: bool,
    /// What it does to the checks, if the session has changed the file at any time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inspection: Option<Box<Inspection>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangedBy {
    /// The event's own session.
    Session,
    OtherAgent,
    /// It happened between calls.
    Person,
    /// Git checked out other commits.
    Git,
    /// Calls of two agents overlapped, or a call's end was not seen.
    Unknown,
}

/// The uncommitted work of others that one command would discard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WorkAtRisk {
    /// The command's digest.
    pub command: Digest,
    /// Empty if it would discard only the session's own work, or nothing.
    pub files: Vec<String>,
    /// How many further files there are.
    #[serde(default)]
    pub more: usize,
}

/// The files that one command would stage, commit or push.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Staging {
    /// The command's digest.
    pub command: Digest,
    /// The first of them. Those that may hold secrets come before the others.
    pub files: Vec<Staged>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Staged {
    pub path: String,
    /// The command names it, but Git will leave it out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_ignored: bool,
    /// The last commit does not have it; for a push, the remote does not.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_new: bool,
    /// It is named like a file of secrets, and something in it looks like one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_secret: bool,
}

/// One file in which someone else's uncommitted work is gone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Loss {
    pub id: u64,
    pub path: String,
    pub how: LostBy,
    /// How many of their lines have gone with no other line in their place.
    #[serde(default)]
    pub lines: usize,
    /// The session whose work it was, if that is an agent still at work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The call named the very text that it replaced.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_targeted: bool,
    /// Another agent, or the person, may have done it while the call ran.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unsure: bool,
    /// The file was too large to be saved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unsaved: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LostBy {
    Deletion,
    /// The file is as it was committed.
    Reversion,
    Overwriting,
    /// The same, of a file that has never been committed and is not ignored.
    Rewriting,
    /// The stash or the fresh commit that held it is gone.
    Dropping,
}

/// Names a few files, and counts the rest: "`a`, `b` and 3 more".
pub fn name_files<'a>(files: impl IntoIterator<Item = &'a str>, more: usize) -> String {
    const NAMED: usize = 4;
    const LONGEST: usize = 48;
    let short = |file: &'a str| {
        let end = sakshi_text::tail(file, LONGEST);
        let cut = if end.len() < file.len() { "…" } else { "" };
        format!("`{cut}{}`", sakshi_text::excerpt(end, LONGEST))
    };
    let mut files = files.into_iter();
    let mut names: Vec<_> = files.by_ref().take(NAMED).map(short).collect();
    names.extend(Some(more + files.count()).filter(|it| *it > 0).map(|it| format!("{it} more")));
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}
