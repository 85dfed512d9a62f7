//! What the user still has to know or do about a host.

use sakshi_hosts::install::{
    Launcher, Occasion, Plugin, Problem, Registration, Scope, inspect_servers,
};

use super::Installer;
use super::report::Report;

pub(super) fn after_install(
    installer: &Installer,
    report: &Report,
    launcher: &Launcher,
    is_status_line_taken: bool,
) -> Vec<String> {
    let Ok(change) = &report.result else { return Vec::new() };
    let host = report.file.host();
    // After a dry run the files do not show what an installation would run into.
    let is_written = !installer.args.dry_run || change.is_empty();
    let inspection = installer.inspect(host);
    let problems = is_written.then_some(inspection.problems.as_slice());
    let mut notes: Vec<_> = problems.unwrap_or_default().iter().map(Problem::with_remedy).collect();
    if !change.is_empty() {
        notes.extend(host.note(Occasion::HooksChanged { file: &report.file, problems }));
    }
    notes.extend(inspection.plugin.map(|Plugin { removal, .. }| {
        format!("The plugin is enabled too, and one of the two is enough; `{removal}` removes it.")
    }));
    if is_status_line_taken {
        notes.push(
            "Another program has the status line, and keeps it. \
             To show both, call `sakshi status --line` from that program."
                .into(),
        );
    }
    if change.is_empty() {
        return notes;
    }
    if let Some(home) = launcher.sakshi_home() {
        notes.push(format!("The hooks set SAKSHI_HOME to {}, as it is now.", home.display()));
    }
    if installer.scope == Scope::Project {
        notes.push("The file names a path on this computer, so keep it out of commits.".into());
        let root = installer.project.ancestors().find(|folder| folder.join(".git").exists());
        if root.is_some_and(|root| root != installer.project) {
            notes.push("This is not the repository's top folder: start the agent here.".into());
        }
    }
    notes
}

pub(super) fn on_server(installer: &Installer, report: &Report) -> Option<String> {
    let file = &report.file;
    let found = inspect_servers(file.host(), &installer.environment, &installer.project);
    if found.iter().any(|(at, found)| at == file && *found == Ok(Registration::Foreign)) {
        return Some("Its MCP server `sakshi` is one that you set up, and stays as it is.".into());
    }
    let is_shared = !file.has_hooks() && installer.scope == Scope::Project && report.is_change();
    is_shared.then(|| file.host().note(Occasion::ProjectServerChanged))?
}

pub(super) fn after_uninstall(installer: &Installer, report: &Report) -> Vec<String> {
    let (host, mut notes) = (report.file.host(), Vec::new());
    if report.result.as_ref().is_ok_and(|change| change.moves_other_hooks) {
        notes.extend(host.note(Occasion::OtherHooksMoved));
    }
    let inspection = installer.inspect(host);
    if let Some(Plugin { removal, .. }) = inspection.plugin {
        notes.push(format!("The plugin is still enabled; `{removal}` removes it."));
    }
    let elsewhere = inspection
        .installed()
        .map(|found| &found.file)
        .find(|file| file.scope() != installer.scope && file.path() != report.file.path());
    notes.extend(elsewhere.map(|file| {
        let (path, id, scope) = (file.path().display(), host.id(), file.scope());
        format!("{path} still has hooks; `sakshi uninstall {id} --scope {scope}` removes them.")
    }));
    notes
}
