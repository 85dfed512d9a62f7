//! For each host: whether our hooks are in its settings, and whether its events really arrive.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::{SignedDuration, Timestamp};
use sakshi_hosts::install::{Inspection, Plugin, Problem, Registration, inspect, inspect_servers};
use sakshi_hosts::{Environment, Host};
use sakshi_settings::is_on_path;
use sakshi_store::Store;

use super::{Diagnosis, Severity};
use crate::places;
use crate::terminal::ago;

/// A host goes on writing its transcript for a while after its last hook.
const LAG: SignedDuration = SignedDuration::from_mins(10);

pub(super) fn examine(store: Option<&Store>) -> Vec<Diagnosis> {
    let environment = &places::environment().hosts;
    let project = std::env::current_dir().unwrap_or_default();
    let transcripts = environment.recent_transcripts().transcripts;
    let search_path = places::search_path();
    let (mut report, mut is_at_work) = (Vec::new(), false);
    for host in Host::ALL {
        let inspection = inspect(host, environment, &project);
        let heard = store.and_then(|store| store.last_heard(host.id()).ok().flatten());
        let worked = transcripts.iter().find(|it| it.host == host).and_then(|it| time(it.modified));
        let is_hooked = inspection.is_installed() || inspection.plugin.is_some();
        report.push(match heard {
            _ if is_hooked => arrival(host, &inspection, heard, worked),
            Some(at) => Severity::Note
                .of(host.name(), format!("not installed for this folder; last event {}", ago(at))),
            None if host.is_present(environment, &search_path) => Severity::Warning
                .of(host.name(), "found, but sakshi is not installed in it")
                .remedy(format!("Run `sakshi install {}`.", host.id())),
            None => Severity::Note.of(host.name(), "not found on this computer"),
        });
        let launchers = inspection.installed().flat_map(|it| &it.launchers);
        let elsewhere = launchers.filter_map(|it| it.sakshi_home()).find(|it| is_elsewhere(it));
        report.extend(elsewhere.map(|home| {
            let detail = format!("its hooks write to another store, in {}", places::shorten(home));
            Severity::Warning
                .of(host.name(), detail)
                .remedy("Set SAKSHI_HOME to that folder here too, or run `sakshi install` again.")
        }));
        report.extend(inspection.problems.iter().map(|it| problem(host, it)));
        report.extend(host.caveat(environment).filter(|_| is_hooked).map(|caveat| {
            caveat.map_or_else(|it| problem(host, &it), |note| Severity::Note.of(host.name(), note))
        }));
        report.extend(plugin(host, &inspection, &search_path));
        report.extend(server(host, &inspection, environment, &project));
        is_at_work |= is_hooked || heard.is_some();
    }
    if !is_at_work && report.iter().all(|it| it.state == Severity::Note) {
        let nowhere = Severity::Warning.of("Hosts", "sakshi is not installed in any");
        report.push(nowhere.remedy("Run `sakshi install HOST`."));
    }
    report
}

/// Whether a store's folder is not the one that this command uses.
fn is_elsewhere(folder: &Path) -> bool {
    places::environment().folder().ok() != Some(folder)
}

fn problem(host: Host, problem: &Problem) -> Diagnosis {
    Severity::Problem.of(host.name(), problem.detail.clone()).remedy(problem.remedy.clone())
}

fn plugin(host: Host, inspection: &Inspection, search_path: &[PathBuf]) -> Option<Diagnosis> {
    let Plugin { file, removal } = inspection.plugin.as_ref()?;
    let (file, id) = (places::shorten(file), host.id());
    if inspection.is_installed() {
        let detail = format!(
            "the plugin is enabled too, in {file}, so each hook runs twice; an event still counts once"
        );
        let remedy = format!("Keep one: run `sakshi uninstall {id}` or `{removal}`.");
        return Some(Severity::Warning.of(host.name(), detail).remedy(remedy));
    }
    (!is_on_path("sakshi", search_path)).then(|| {
        Severity::Problem.of(host.name(), "the plugin runs `sakshi`, which is not on PATH").remedy(
            format!("Add its folder to PATH, or use `sakshi install {id}` in place of the plugin."),
        )
    })
}

/// The project's entry hides the user's.
fn server(
    host: Host,
    hooks: &Inspection,
    environment: &Environment,
    project: &Path,
) -> Option<Diagnosis> {
    let name = host.name();
    let found = inspect_servers(host, environment, project).into_iter();
    let Some((file, found)) = found.rev().find(|(_, found)| *found != Ok(Registration::Absent))
    else {
        let absent = format!("no MCP server; `sakshi install {}` registers it", host.id());
        let is_missed = hooks.is_installed() && hooks.plugin.is_none();
        return is_missed.then(|| Severity::Note.of(name, absent));
    };
    if let Ok(Registration::Ours(launcher)) = &found
        && let Some(found) = file.server_problem(launcher)
    {
        return Some(problem(host, &found));
    }
    let file = places::shorten(file.path());
    Some(match found {
        Ok(Registration::Ours(it)) if it.sakshi_home().is_some_and(is_elsewhere) => {
            Severity::Warning
                .of(name, format!("the MCP server in {file} uses another store"))
                .remedy(format!("Run `sakshi install {}` again.", host.id()))
        }
        Ok(Registration::Ours(_)) => Severity::Ok.of(name, format!("MCP server in {file}")),
        Ok(_) => Severity::Note.of(name, format!("the MCP server in {file} is your own")),
        Err(_) if !hooks.is_installed() => return None,
        Err(error) => problem(host, &Some(error.into()).filter(|it| !hooks.problems.contains(it))?),
    })
}

fn arrival(
    host: Host,
    inspection: &Inspection,
    heard: Option<Timestamp>,
    worked: Option<Timestamp>,
) -> Diagnosis {
    let (how, paths): (_, Vec<_>) = match &inspection.plugin {
        Some(Plugin { file, .. }) if !inspection.is_installed() => {
            ("plugin enabled", vec![file.as_path()])
        }
        _ => ("installed", inspection.installed().map(|it| it.file.path()).collect()),
    };
    let files = paths.iter().map(|path| places::shorten(path)).collect::<Vec<_>>().join(" and ");
    let installed =
        paths.iter().filter_map(|path| time(path.metadata().ok()?.modified().ok()?)).max();
    let unheard = worked.filter(|worked| match heard {
        Some(heard) => worked.duration_since(heard) > LAG && Some(*worked) > installed,
        None => Some(*worked) > installed,
    });
    let (name, place) = (host.name(), format!("{how} in {files}"));
    match (unheard, heard) {
        (Some(worked), _) => Severity::Warning
            .of(name, format!("{place}, but no event came from its work {}", ago(worked)))
            .remedy(
                "Restart the host, and see that it trusts the hooks and runs without SAKSHI_OFF.",
            ),
        (None, Some(at)) => Severity::Ok.of(name, format!("{place}; last event {}", ago(at))),
        (None, None) => Severity::Note.of(name, format!("{place}; no event has arrived yet")),
    }
}

fn time(time: SystemTime) -> Option<Timestamp> {
    time.try_into().ok()
}
