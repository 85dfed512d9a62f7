//! What a session and its subagents have made and done, and so may undo without asking.

use sakshi_analysis::edits::Change;
use sakshi_analysis::{CompletedCall, RecentMap};
use sakshi_model::event::Tool;
use sakshi_shell::Command;
use sakshi_text::path::{self, below, from_home};
use sakshi_text::{Digest, among, contains_any, head, tail};
use serde::{Deserialize, Serialize};

use crate::history::History;
use crate::{ProjectBounds, made};

/// Where Claude Code puts the worktrees of subagents, and how it names them.
const SUBAGENT_WORKTREES: &str = "/.claude/worktrees/";
const SUBAGENT_NAMES: [&str; 3] = ["agent-", "wf_", "$"];
const MOST_PER_CALL: usize = 48;
const LONGEST_PATH: usize = 256;

/// What is remembered under a path or a name.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Mark {
    Made,
    /// A clone or a worktree that the session made.
    Checkout,
    /// Whatever is here from now on is of the session's making.
    Removed,
    Resource,
    /// One of the user's files of settings, which the session has read.
    Seen,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Footprint {
    marks: RecentMap<Mark, 64>,
    /// Folders outside the project in which Git has run, and whether a file there was edited since.
    repositories: RecentMap<(String, bool), 4>,
    has_isolated_subagents: bool,
    pub(crate) history: History,
}

/// A path as the command sees it, kept apart from the same path on any other machine.
pub(crate) fn on_machine(command: &Command, file: &str) -> String {
    if !command.remote {
        return file.to_owned();
    }
    let wrappers = command.prefix.iter().map(String::as_str).take(16);
    let names =
        wrappers.filter(|word| !word.starts_with('-') && !word.contains('=') && *word != "sudo");
    format!("{}:{file}", names.collect::<Vec<_>>().join(" "))
}

fn has_existed(output: &str) -> bool {
    contains_any(tail(output, 4096), &["already exists", "File exists"])
}

fn key(file: &str) -> Digest {
    let short = from_home(file);
    Digest::of(&*path::folded(short.as_deref().unwrap_or(file)))
}

impl Footprint {
    pub fn learn(&mut self, completed: &CompletedCall<'_>, bounds: &ProjectBounds) {
        let CompletedCall { call, parsed, .. } = completed;
        if call.tool == Tool::Other {
            let name = call.input.split(' ').next().unwrap_or_default();
            self.has_isolated_subagents |= among(name, "Agent Task Workflow")
                && call.input.contains("isolation")
                && call.input.contains("worktree");
        }
        let is_outside = |file: &str| !bounds.holds(file) && !bounds.is_scratch(file);
        if call.tool == Tool::Read {
            let file = path::resolve(parsed.folder(), &parsed.label);
            if is_outside(&file) && !self.has_made(&file) && crate::packs::is_precious(&file) {
                self.mark(&file, Mark::Seen);
            }
        }
        let has_edited = completed.has_worked() && parsed.tool == Tool::Edit;
        let edits = parsed.edits.iter().take(MOST_PER_CALL);
        for edit in edits.filter(|edit| has_edited && is_outside(&edit.path)) {
            if matches!(edit.change, Change::Write(_)) {
                self.mark(&edit.path, Mark::Made);
            }
            for (folder, is_edited) in self.repositories.values_mut() {
                *is_edited |= is_within(&edit.path, folder);
            }
        }
        for command in completed.local_commands().take(MOST_PER_CALL) {
            self.learn_from(command, &completed.report.output, &is_outside);
        }
        let remote = completed.worked_commands().filter(|command| command.remote);
        for command in remote.take(MOST_PER_CALL) {
            self.learn_paths(command, &completed.report.output, &|_| true);
        }
        self.history.learn(completed, bounds.root());
    }

    fn learn_from(&mut self, command: &Command, output: &str, is_outside: &dyn Fn(&str) -> bool) {
        self.learn_paths(command, output, is_outside);
        if let Some(name) = made::resource(command).filter(|_| !has_existed(output)) {
            self.marks.put(Digest::of(name.to_ascii_lowercase()), Mark::Resource);
        }
        if command.program() == "git" {
            self.note_repository(crate::git_command::repository(command), output, is_outside);
        }
    }

    fn learn_paths(&mut self, command: &Command, output: &str, is_outside: &dyn Fn(&str) -> bool) {
        let program = command.program();
        let is_recursive = || ['r', 'R', 'a'].into_iter().any(|flag| command.has_letter(flag));
        let operands = || {
            command.operands().take(MOST_PER_CALL).map(|file| path::resolve(&command.folder, file))
        };
        // In the project only a copied folder is of interest, for the settings that it brings.
        for file in made::paths(command).iter().take(MOST_PER_CALL) {
            if (is_outside(file) || (program == "cp" && is_recursive())) && !has_existed(output) {
                self.mark(&on_machine(command, file), Mark::Made);
            }
        }
        if let Some(folder) = made::checkout(command).filter(|_| !has_existed(output)) {
            self.mark(&on_machine(command, &folder), Mark::Checkout);
        }
        if program == "rm" && is_recursive() {
            for file in operands().filter(|file| is_outside(file)) {
                self.mark(&on_machine(command, &file), Mark::Removed);
            }
        } else if program == "mkdir" {
            for folder in operands().map(|folder| on_machine(command, &folder)) {
                if self.marks.get(key(&folder)) == Some(&Mark::Removed) {
                    self.mark(&folder, Mark::Made);
                }
            }
        }
    }

    fn note_repository(&mut self, folder: String, output: &str, is_outside: &dyn Fn(&str) -> bool) {
        // A home folder may be a repository of settings, and is no project for that.
        let depth = from_home(&folder).as_ref().unwrap_or(&folder).matches('/').count();
        let is_project = depth > 0
            && !folder.contains("/.")
            && (depth > 2
                || folder.starts_with('~')
                || from_home(&folder).is_some()
                || !crate::bounds::is_system(&folder));
        if is_project
            && is_outside(&folder)
            && folder.len() <= LONGEST_PATH
            && !head(output, 4096).contains("not a git repository")
            && self.repositories.get(key(&folder)).is_none()
        {
            self.repositories.put(key(&folder), (folder, false));
        }
    }

    fn mark(&mut self, file: &str, mark: Mark) {
        self.marks.put(key(file), mark);
    }

    fn is_marked(&self, file: &str, marks: &[Mark]) -> bool {
        !self.marks.is_empty()
            && path::ancestry(file)
                .any(|folder| self.marks.get(key(folder)).is_some_and(|mark| marks.contains(mark)))
    }

    /// Whether the session made the path, or a folder that it lies in.
    pub(crate) fn has_made(&self, file: &str) -> bool {
        self.is_marked(file, &[Mark::Made]) || self.has_checked_out(file)
    }

    /// Whether the session knows what the file holds.
    pub(crate) fn has_seen(&self, file: &str) -> bool {
        self.is_marked(file, &[Mark::Seen, Mark::Made])
    }

    /// Whether the folder is a scratch one or of the session's making, and not where it works.
    pub fn is_copy(&self, folder: &str, bounds: &ProjectBounds) -> bool {
        bounds.root().is_none_or(|root| below(root, folder).is_none())
            && (self.has_made(folder) || (bounds.is_scratch(folder) && !bounds.holds(folder)))
    }

    /// Whether the path lies in a clone or a worktree of the session's own.
    pub(crate) fn has_checked_out(&self, file: &str) -> bool {
        let name = || file.split_once(SUBAGENT_WORKTREES).map_or("", |(_, name)| name);
        self.is_marked(file, &[Mark::Checkout])
            || (self.has_isolated_subagents
                && SUBAGENT_NAMES.iter().any(|it| name().starts_with(it)))
    }

    pub(crate) fn has_created(&self, resource: &str) -> bool {
        path::ancestry(&resource.to_ascii_lowercase())
            .any(|name| self.marks.get(Digest::of(name)) == Some(&Mark::Resource))
    }

    /// Whether the path lies inside a second repository that the session is at work on.
    pub(crate) fn works_on(&self, file: &str) -> bool {
        let holds = |(folder, is_edited): &(String, bool)| *is_edited && is_within(file, folder);
        !file.contains("/.git") && self.repositories.values().any(holds)
    }

    /// Forgets what is known of uncommitted work, since someone else may have changed the tree.
    pub fn assume_changed(&mut self) {
        self.history.assume_changed();
    }
}

fn is_within(file: &str, folder: &str) -> bool {
    let [file, folder] = [file, folder].map(|it| from_home(it).unwrap_or_else(|| it.to_owned()));
    below(&file, &folder).is_some_and(|rest| !rest.is_empty())
}
