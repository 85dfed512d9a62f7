//! What is installed for a host, found without writing anything.

use std::path::{Path, PathBuf};

use sakshi_settings::{
    FoundHooks, Launcher, Registration, SettingsError, StatusLine, WindowsShell, is_executable,
    read_text, resolved,
};

use super::file::{Scope, SettingsFile};
use super::problem::Problem;
use crate::host::{Environment, Host};

/// One host's settings, as they bear on sakshi in one project.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inspection {
    /// Each file that the host reads, the user's first.
    pub files: Vec<Installation>,
    pub plugin: Option<Plugin>,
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
    pub status_line: StatusLine,
}

/// Our plugin for a host, which brings hooks and a server of its own. The host installs it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plugin {
    /// The file that enables it.
    pub file: PathBuf,
    /// The command that removes it.
    pub removal: &'static str,
}

/// Looks at every file that `host` reads when it is started in `project`.
pub fn inspect(host: Host, environment: &Environment, project: &Path) -> Inspection {
    let (setup, files) = (host.setup(), SettingsFile::all(host, environment, project));
    let user = files.iter().find(|file| file.scope() == Scope::User);
    let plugin = (setup.plugin)(&files);
    let mut inspection = Inspection { files: Vec::new(), plugin, problems: Vec::new() };
    for file in &files {
        inspection.look_at(file, user, project);
    }
    if inspection.is_installed() || inspection.plugin.is_some() {
        let launchers: Vec<_> = inspection.installed().flat_map(|i| i.launchers.clone()).collect();
        inspection.report((setup.switch_problems)(&files, &launchers));
    }
    let is_in = |scope| inspection.installed().any(|found| found.file.scope() == scope);
    if is_in(Scope::User) && is_in(Scope::Project) {
        let (name, id) = (host.name(), host.id());
        inspection.problems.push(Problem::new(
            format!("{name} has sakshi's hooks both for the user and for this project, and may run them twice"),
            format!("Run `sakshi uninstall {id} --project` to keep only the user's."),
        ));
    }
    inspection
}

/// What a host's files hold of our server when it is started in `project`, the user's first.
pub fn inspect_servers(
    host: Host,
    environment: &Environment,
    project: &Path,
) -> Vec<(SettingsFile, Result<Registration, SettingsError>)> {
    let file = |scope| SettingsFile::of_server(host, scope, environment, project);
    let mut files: Vec<_> = [Scope::User, Scope::Project].into_iter().filter_map(file).collect();
    files.dedup_by_key(|file| resolved(file.path()));
    let examine = |file: SettingsFile| {
        let found = read_text(file.path(), |text| file.editor().server(text));
        (file, found.map(|(registration, _)| registration))
    };
    files.into_iter().map(examine).collect()
}

impl SettingsFile {
    /// The problem if the server that this file registers with `launcher` cannot start.
    pub fn server_problem(&self, launcher: &Launcher) -> Option<Problem> {
        let (path, binary) = (self.path().display(), broken_binary(launcher)?.display());
        Some(Problem::new(
            format!("the MCP server in {path} is {binary}, which cannot be run"),
            format!("Run `{}` to point it at this binary.", self.install_command()),
        ))
    }
}

impl Inspection {
    /// The files that have at least one of our hooks.
    pub fn installed(&self) -> impl Iterator<Item = &Installation> {
        self.files.iter().filter(|found| !found.launchers.is_empty())
    }

    pub fn is_installed(&self) -> bool {
        self.installed().next().is_some()
    }

    fn look_at(&mut self, file: &SettingsFile, user: Option<&SettingsFile>, project: &Path) {
        let read = read_text(file.path(), |text| file.editor().hooks(text));
        let (found, has_mark) = read.unwrap_or_else(|error| {
            self.report([error.into()]);
            Default::default()
        });
        let mut launchers: Vec<Launcher> = Vec::new();
        for hook in &found.hooks {
            if !launchers.contains(&hook.launcher) {
                launchers.push(hook.launcher.clone());
            }
        }
        if !launchers.is_empty() {
            self.report(file_problems(file, &found, has_mark));
            self.report(launchers.iter().filter_map(|launcher| binary_problem(file, launcher)));
            if let Some(user) = user {
                let trust = (file.host().setup().trust_problems)(file, &found.hooks, user, project);
                self.report(trust.unwrap_or_else(|error| vec![error.into()]));
            }
        }
        self.files.push(Installation {
            file: file.clone(),
            launchers,
            status_line: found.status_line,
        });
    }

    fn report(&mut self, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            if !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        }
    }
}

fn file_problems(file: &SettingsFile, found: &FoundHooks, has_mark: bool) -> Vec<Problem> {
    let (host, path, install) = (file.host(), file.path().display(), file.install_command());
    let (name, shell) = (host.name(), host.setup().windows_shell);
    let mut problems = Vec::new();
    if found.lacks_variables {
        problems.push(Problem::new(
            format!("the hooks in {path} do not get SAKSHI_OFF and the like where {name} holds variables back"),
            format!("Run `{install}` to mend them."),
        ));
    }
    if let Some(part) = (host.setup().unreadable_part)(found, has_mark) {
        let detail = format!("{name} cannot read {path}, because it has {part}");
        problems.push(Problem::new(detail, format!("Save the file without {part}.")));
    }
    let mut missing = host.hook_events();
    missing.retain(|event| !found.hooks.iter().any(|hook| hook.event == *event));
    if !missing.is_empty() {
        let detail = format!("{path} has no sakshi hook for {}", missing.join(", "));
        problems.push(Problem::new(detail, format!("Run `{install}` to add them.")));
    }
    if cfg!(windows) && shell != WindowsShell::Posix && found.hooks.iter().any(|it| it.is_posix) {
        problems.push(Problem::new(
            format!("the hooks in {path} are written for a POSIX shell, which {name} does not use on Windows"),
            match shell {
                WindowsShell::Unsupported => format!("Run {name} and sakshi in WSL."),
                _ => format!("Run `{install}` to mend them."),
            },
        ));
    }
    problems
}

fn binary_problem(file: &SettingsFile, launcher: &Launcher) -> Option<Problem> {
    let (binary, install) = (broken_binary(launcher)?, file.install_command());
    let (state, remedy) = if binary.exists() {
        ("is not executable", format!("Make it executable, or run `{install}` to use this binary."))
    } else {
        ("does not exist", format!("Run `{install}` to point them at this binary."))
    };
    let (path, binary) = (file.path().display(), binary.display());
    Some(Problem::new(format!("the hooks in {path} run {binary}, which {state}"), remedy))
}

/// A bare name is looked up on the host's search path, which is not known here.
fn broken_binary(launcher: &Launcher) -> Option<&Path> {
    Some(launcher.binary()).filter(|binary| binary.is_absolute() && !is_executable(binary))
}
