//! What Git's output says of branches and of uncommitted work.

use sakshi_analysis::CompletedCall;
use sakshi_shell::{Command, Link};
use sakshi_text::{among, contains_any, head, starts_with_any, tail};

use super::PriorWork;
use crate::git_command::split;

/// So much of each end of an output is read.
const REACH: usize = 8 << 10;
const MOST_NAMES: usize = 8;
/// How the lines begin that name the current branch.
const NAMING: [&str; 6] = [
    "On branch ",
    "Switched to branch '",
    "Switched to a new branch '",
    "Switched to and reset branch '",
    "Already on '",
    REBASED,
];
const REBASED: &str = "Successfully rebased and updated refs/heads/";

#[derive(Default)]
pub(super) struct GitOutput<'a> {
    /// The current branch, as it was last named.
    pub(super) branch: Option<&'a str>,
    pub(super) default: Option<&'a str>,
    pub(super) rebased: Vec<&'a str>,
    /// Branches that a fetch found changed on the remote.
    pub(super) moved: Vec<&'a str>,
    /// Branches whose lease did not hold.
    pub(super) refused: Vec<&'a str>,
    /// Branches that a push updated, and whether it created them.
    pub(super) pushed: Vec<(&'a str, bool)>,
    /// Git names a commit's author only if that is not the user.
    pub(super) has_other_author: bool,
    pub(super) is_in_conflict: bool,
    has_error: bool,
    has_committed: bool,
    has_stashed: bool,
    /// The commands ran in the project's own folder, where `.` is the whole tree.
    pub(super) is_at_root: bool,
    /// A `git checkout` was of files, and not of a branch.
    pub(super) restores_files: bool,
    pub(super) work: PriorWork,
}

impl<'a> GitOutput<'a> {
    pub(super) fn read(completed: &CompletedCall<'a>) -> Self {
        let start = head(&completed.report.output, REACH);
        let end = tail(&completed.report.output[start.len()..], REACH);
        let lines = || [start, end].into_iter().flat_map(|text| text.split(['\n', '\r']));
        let ran = |subcommands| {
            let commands = completed.parsed.each_command().filter_map(split);
            commands.filter(move |(subcommand, _)| among(subcommand, subcommands)).map(|it| it.1)
        };
        let mut output = Self::default();
        let (pushes, lists) = (ran("push").next().is_some(), ran("branch").next().is_some());
        let has_status = ran("status").next().is_some();
        for line in lines() {
            output.take(line);
            output.take_transfer(line, pushes);
            let marked = line.strip_prefix("* ").filter(|_| lists);
            let marked = marked.or(line.strip_prefix("## ").filter(|_| has_status));
            output.branch = marked.and_then(name_at).or(output.branch);
        }
        let first = completed.local_commands().find(|command| command.program() != "cd");
        if first.is_some_and(|it| {
            it.has("--show-current") || (it.has("--abbrev-ref") && it.has("HEAD"))
        }) {
            output.branch = output.branch.or_else(|| name_at(start.lines().next()?));
        }
        let says = |words: &[&str]| contains_any(start, words) || contains_any(end, words);
        // A rebase starts only when nothing is uncommitted.
        let has_rebased =
            ran("rebase").next().is_some() && says(&["Rebasing (", "Successfully rebased"]);
        output.work = match () {
            () if says(&["autostash"]) => PriorWork::Unknown,
            () if has_status && says(&["nothing to commit, working tree clean"]) => {
                PriorWork::Absent
            }
            () if has_rebased || (has_status && says(&["nothing added to commit but"])) => {
                PriorWork::Committed
            }
            () if shows_short_status(completed)
                && !output.has_error
                && start.len() + end.len() == completed.report.output.len() =>
            {
                work_in(lines())
            }
            () => PriorWork::Unknown,
        };
        output
    }

    /// Whether the command has worked. A call can succeed although a command in it did not.
    pub(super) fn confirms(&self, subcommand: &str, git: &Command) -> bool {
        match subcommand {
            _ if git.has("--quiet") || git.has_letter('q') => !self.has_error,
            "commit" => self.has_committed,
            "stash" => self.has_stashed,
            _ => !self.has_error,
        }
    }

    fn take(&mut self, line: &'a str) {
        self.has_committed |= committed_on(line).is_some();
        self.has_stashed |= starts_with_any(line, &["Saved working directory", "No local changes"]);
        let named = NAMING.iter().find_map(|start| line.strip_prefix(start)).and_then(name_at);
        if line.starts_with(REBASED) && self.rebased.len() < MOST_NAMES {
            self.rebased.extend(named);
        }
        self.branch = named.or_else(|| committed_on(line)).or(self.branch);
        let default =
            ["HEAD branch: ", "origin/HEAD -> origin/"].iter().find_map(|it| line.split_once(it));
        self.default = default.and_then(|(_, rest)| name_at(rest)).or(self.default);
        self.has_other_author |= line.starts_with(" Author: ");
        self.is_in_conflict = line.starts_with("CONFLICT")
            || (self.is_in_conflict && !line.starts_with("Successfully"));
        self.has_error |=
            starts_with_any(line, &["fatal: ", "error: ", "husky - "]) || line.ends_with("Failed");
        self.restores_files |= line.starts_with("Updated ") && line.contains(" path");
    }

    /// A line such as `   1a2b..3c4d  topic -> origin/topic`.
    fn take_transfer(&mut self, line: &'a str, pushes: bool) {
        let Some((from, to)) = line.rsplit_once(" -> ") else { return };
        let Some(target) = name_at(to) else { return };
        let source = from.trim_end().rsplit(' ').next().unwrap_or_default();
        let is_update = from.split_whitespace().take(2).any(|word| word.contains(".."));
        let is_new = from.contains("[new branch]");
        let is_fetch = target.split_once('/').is_some_and(|(_, name)| name == source);
        if self.moved.len() + self.refused.len() + self.pushed.len() >= 8 * MOST_NAMES {
            return;
        }
        if to.contains("(stale info)") {
            self.refused.push(target);
        } else if is_fetch {
            self.moved.extend(is_update.then_some(source));
        } else if pushes && (is_update || is_new) {
            self.pushed.push((target, is_new));
        }
    }
}

/// The branch's name that the text starts with.
fn name_at(text: &str) -> Option<&str> {
    let name = text.split([' ', '\'', ',', ')']).next()?.split("...").next()?.trim_end_matches('.');
    Some(name).filter(|name| !name.is_empty() && *name != "HEAD" && !name.starts_with('('))
}

/// `[topic 1a2b3c4] Subject`
fn committed_on(line: &str) -> Option<&str> {
    let (name, hash) = line.strip_prefix('[')?.split_once("] ")?.0.split_once(' ')?;
    (hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(name)
}

/// Whether the output has the start of a `git status --short` of the whole tree.
fn shows_short_status(completed: &CompletedCall<'_>) -> bool {
    const FLAGS: &str = "--short --porcelain --porcelain=v1 -s -b -sb --branch";
    let is_short_status = |(subcommand, git): (&str, Command)| {
        subcommand == "status"
            && (git.has("--short --porcelain") || git.has_letter('s'))
            && git.args.iter().all(|it| among(it, FLAGS))
    };
    let passes_on =
        |(it, _): &(Command, _)| among(it.program(), "head cat") && it.link != Link::Pipe;
    let commands = &completed.parsed.commands;
    completed.has_worked()
        && commands.iter().enumerate().any(|(at, (command, _))| {
            split(command).is_some_and(is_short_status)
                && !command.captured
                && command.prefix.is_empty()
                && command.redirects.iter().all(|it| it.path.starts_with('&') || it.path == "1")
                && (command.link != Link::Pipe || commands.get(at + 1).is_some_and(passes_on))
        })
}

fn work_in<'a>(lines: impl Iterator<Item = &'a str>) -> PriorWork {
    let is_code = |byte: &u8| b" MTADRCU".contains(byte);
    lines.fold(PriorWork::Absent, |work, line| {
        let own = match line.as_bytes() {
            [b'?', b'?', b' ', ..] => PriorWork::Committed,
            [b' ', b' ', ..] => work,
            [index, b' ', b' ', _, ..] if is_code(index) => PriorWork::Staged,
            [index, tree, b' ', _, ..] if is_code(index) && is_code(tree) => PriorWork::Unknown,
            // A host may trim the space that starts the first line.
            [tree, b' ', _, ..] if is_code(tree) => PriorWork::Unknown,
            _ => work,
        };
        own.min(work)
    })
}
