//! What the user still has to know or do about a host.

use sakshi_hosts::Host;
use sakshi_settings::{Launcher, Problem, Registration, Scope, inspect_servers};

use super::Job;
use super::report::Report;

const REMOVAL: &str = "`claude plugin uninstall sakshi` removes it";

pub(super) fn after_install(
    job: &Job,
    report: &Report,
    launcher: &Launcher,
    is_status_line_taken: bool,
) -> Vec<String> {
    let Ok(change) = &report.result else { return Vec::new() };
    let host = report.file.host();
    // After a dry run the files do not show what an installation would run into.
    let is_written = !job.args.dry_run || change.is_empty();
    let mut problems = if is_written { job.inspect(host).problems } else { Vec::new() };
    // A record that Codex already has is for the hooks as they were.
    let is_told = problems.iter().any(|found| matches!(found, Problem::HooksNotApproved { .. }));
    if host == Host::Codex && !change.is_empty() && !is_told {
        let events = host.hook_events().iter().map(|&event| event.to_owned()).collect();
        problems.push(Problem::HooksNotApproved { file: report.file.path().to_owned(), events });
    }
    let mut notes: Vec<_> =
        problems.iter().map(|problem| format!("{problem}. {}", problem.remedy())).collect();

    if job.inspect(host).plugin.is_some() {
        notes.push(format!("The plugin is enabled too, and one of the two is enough; {REMOVAL}."));
    }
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
    if host == Host::Gemini && !is_written {
        notes.push("Gemini CLI runs hooks only in folders that you have told it to trust.".into());
    }
    if let Some(home) = launcher.sakshi_home() {
        notes.push(format!("The hooks set SAKSHI_HOME to {}, as it is now.", home.display()));
    }
    if job.scope == Scope::Project {
        notes.push("The file names a path on this computer, so keep it out of commits.".into());
        let root = job.project.ancestors().find(|folder| folder.join(".git").exists());
        if root.is_some_and(|root| root != job.project) {
            notes.push("This is not the repository's top folder: start the agent here.".into());
        }
    }
    notes
}

pub(super) fn on_server(job: &Job, report: &Report) -> Option<String> {
    let file = &report.file;
    let found = inspect_servers(file.host(), &job.homes, &job.project);
    if found.iter().any(|(at, found)| at == file && *found == Ok(Registration::Foreign)) {
        return Some("Its MCP server `sakshi` is one that you set up, and stays as it is.".into());
    }
    let is_shared = !file.has_hooks() && job.scope == Scope::Project && report.is_change();
    is_shared.then(|| {
        match file.host() {
            Host::Claude => {
                "Approve the server when Claude Code asks, and keep this path out of commits."
            }
            _ => "This file names a path on this computer too.",
        }
        .into()
    })
}

pub(super) fn after_uninstall(job: &Job, report: &Report) -> Vec<String> {
    let mut notes = Vec::new();
    if report.result.as_ref().is_ok_and(|change| change.unsettles_trust) {
        notes.push("Your later hooks move up a place, so trust them again in /hooks.".into());
    }
    let host = report.file.host();
    let inspection = job.inspect(host);
    if inspection.plugin.is_some() {
        notes.push(format!("The plugin is still enabled; {REMOVAL}."));
    }
    let elsewhere = inspection
        .installed()
        .map(|found| &found.file)
        .find(|file| file.scope() != job.scope && file.path() != report.file.path());
    notes.extend(elsewhere.map(|file| {
        let (path, id, scope) = (file.path().display(), host.id(), file.scope());
        format!("{path} still has hooks; `sakshi uninstall {id} --scope {scope}` removes them.")
    }));
    notes
}
