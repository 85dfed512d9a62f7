//! What is installed for a host, found without writing anything.

use std::path::{Path, PathBuf};

use sakshi_hosts::{Homes, Host};

use crate::document::{Document, split_mark};
use crate::edit::{missing_events, with_variables};
use crate::entries::{Hook, STATUS_LINE, our_hooks, our_status_line};
use crate::launcher::Launcher;
use crate::location::{Scope, SettingsFile};
use crate::problem::Problem;
use crate::programs::is_executable;
use crate::switches::{read_json, sandboxed, switched_off};
use crate::{plugin, powershell, trust};

/// One host's settings, as they bear on sakshi in one project.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inspection {
    /// Each file that the host reads, the user's first.
    pub files: Vec<Installation>,
    /// The file that enables our plugin, which brings hooks and a server of its own.
    pub plugin: Option<PathBuf>,
    /// What is wrong. Not being installed is no problem.
    pub problems: Vec<Problem>,
}

/// What one file holds of ours.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Installation {
    /// The file, which need not exist.
    pub file: SettingsFile,
    /// The different ways in which our hooks start sakshi; normally one.
    pub launchers: Vec<Launcher>,
    /// Who has its status line.
    pub status_line: StatusLine,
}

/// Who has Claude Code's one status line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatusLine {
    /// Nobody.
    Free,
    /// sakshi.
    Ours,
    /// Another program.
    Taken,
}

/// Looks at every file that `host` reads when it is started in `project`.
pub fn inspect(host: Host, homes: &Homes, project: &Path) -> Inspection {
    let files = SettingsFile::all(host, homes, project);
    let plugin = plugin::enabled_in(&files);
    let mut inspection = Inspection { files: Vec::new(), plugin, problems: Vec::new() };
    for file in &files {
        inspection.look_at(file, &files, project);
    }
    if inspection.is_installed() || inspection.plugin.is_some() {
        let launchers: Vec<_> = inspection.installed().flat_map(|i| i.launchers.clone()).collect();
        inspection.report(switched_off(host, &files, &launchers));
        inspection.report(sandboxed(host, &files));
    }
    let is_in = |scope| inspection.installed().any(|found| found.file.scope() == scope);
    if is_in(Scope::User) && is_in(Scope::Project) {
        inspection.problems.push(Problem::BothScopes(host));
    }
    inspection
}

impl Inspection {
    /// The files that have at least one of our hooks.
    pub fn installed(&self) -> impl Iterator<Item = &Installation> {
        self.files.iter().filter(|found| !found.launchers.is_empty())
    }

    /// Whether any file has one of our hooks.
    pub fn is_installed(&self) -> bool {
        self.installed().next().is_some()
    }

    fn look_at(&mut self, file: &SettingsFile, files: &[SettingsFile], project: &Path) {
        let mut found = Installation {
            file: file.clone(),
            launchers: Vec::new(),
            status_line: StatusLine::Free,
        };
        let read = read_json(file.path(), |document| {
            found.status_line = status_line(document);
            let hooks = our_hooks(document, file.host())?;
            if with_variables(document, file.host(), &hooks).is_some() {
                self.report([Problem::VariablesLost(file.clone())]);
            }
            Ok((hooks, document.comments().next().is_some()))
        });
        match read {
            Ok(Some((hooks, has_comments))) if !hooks.is_empty() => {
                self.report(rejection(file, has_comments));
                self.check_hooks(&mut found, &hooks);
                self.report(trust::obstacles(file, &hooks, files, project));
            }
            Ok(_) => {}
            Err(error) => self.report([Problem::Unreadable(error)]),
        }
        self.files.push(found);
    }

    fn check_hooks(&mut self, found: &mut Installation, hooks: &[Hook]) {
        let events = missing_events(found.file.host(), hooks);
        if !events.is_empty() {
            self.report([Problem::MissingEvents { file: found.file.clone(), events }]);
        }
        // Claude Code brings Git's bash to Windows.
        let host = found.file.host();
        let is_posix = |hook: &Hook| powershell::parse(&hook.entry.command, host.id()).is_none();
        if cfg!(windows) && host != Host::Claude && hooks.iter().any(is_posix) {
            self.report([Problem::WrongShell(found.file.clone())]);
        }
        for launcher in hooks.iter().map(|hook| &hook.entry.launcher) {
            if !found.launchers.contains(launcher) {
                self.report(binary_problem(&found.file, launcher.binary()));
                found.launchers.push(launcher.clone());
            }
        }
    }

    fn report(&mut self, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            if !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        }
    }
}

fn status_line(document: &Document) -> StatusLine {
    match (our_status_line(document), document.root.get(STATUS_LINE)) {
        (Some(_), _) => StatusLine::Ours,
        (None, Some(_)) => StatusLine::Taken,
        (None, None) => StatusLine::Free,
    }
}

fn rejection(file: &SettingsFile, has_comments: bool) -> Option<Problem> {
    let text = crate::disk::read(file.path()).ok()??;
    let has_mark = !split_mark(&text).0.is_empty();
    let flaw = match file.host() {
        Host::Claude | Host::Codex if has_comments => "comments",
        Host::Codex | Host::Gemini if has_mark => "a byte-order mark",
        _ => return None,
    };
    Some(Problem::Rejected { file: file.clone(), flaw })
}

fn binary_problem(file: &SettingsFile, binary: &Path) -> Option<Problem> {
    // A bare name is looked up on the host's search path, which is not known here.
    if binary.is_relative() || is_executable(binary) {
        return None;
    }
    let (file, binary) = (file.clone(), binary.to_owned());
    Some(if binary.exists() {
        Problem::BinaryNotExecutable { file, binary }
    } else {
        Problem::BinaryMissing { file, binary }
    })
}
