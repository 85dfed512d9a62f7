//! `sakshi doctor`: what works, what does not, and how to mend it. It changes nothing.

mod hosts;
mod outbox;
mod snapshots;
mod store;
mod team;

use std::process::ExitCode;

use sakshi_files::FaultLog;
use sakshi_live::policy::PolicyProblem;
use sakshi_store::StoredMute;
use serde::Serialize;

use super::mute;
use crate::terminal::{self, ALERT, BAD, BOLD, DIM, GOOD, counted, paint, wrap};
use crate::{places, policy_files};

#[derive(clap::Args)]
#[command(after_help = "Exit code: 1 if there is a problem, and otherwise 0, even with warnings.")]
pub(crate) struct Args {
    /// First empty the log of the hooks' own faults
    #[arg(long)]
    clear: bool,
    /// Print a line of JSON for each finding: `subject`, `state`, `detail`, `remedy`
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Ok,
    /// Neither good nor bad, such as a host that is not on this computer.
    Note,
    Warning,
    Problem,
}

#[derive(Serialize)]
struct Diagnosis {
    subject: &'static str,
    state: Severity,
    detail: String,
    remedy: Option<String>,
}

impl Severity {
    fn of(self, subject: &'static str, detail: impl Into<String>) -> Diagnosis {
        Diagnosis { subject, state: self, detail: detail.into(), remedy: None }
    }
}

impl Diagnosis {
    fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let folder = places::data()?;
    if args.clear {
        FaultLog::of(&folder).clear()?;
        sakshi_files::Notices::of(&folder).clear();
    }
    let off = Severity::Warning
        .of("Switch", "SAKSHI_OFF is set, so hooks started from here do nothing")
        .remedy("Unset it.");
    let (store_report, store) = store::examine(&folder);
    let mut report: Vec<_> = places::is_off().then_some(off).into_iter().collect();
    report.extend(hosts::examine(store.as_ref()));
    report.extend(policy());
    report.extend(rules());
    report.extend(store_report);
    report.extend(snapshots::examine());
    report.extend(outbox::examine(store.as_ref()));
    report.extend(team::examine(&folder, store.as_ref()));
    report.extend(store.iter().flat_map(mutes));
    report.extend(store.as_ref().and_then(inbox));
    report.extend(store::faults(&folder));

    let count = |state| report.iter().filter(|it| it.state == state).count() as u64;
    if args.json {
        terminal::print_json(&report)?;
    } else {
        let mut lines: Vec<_> = report.iter().flat_map(draw).collect();
        let total = match (count(Severity::Problem), count(Severity::Warning)) {
            (0, 0) => "All is in order.".to_owned(),
            (problems, warnings) => {
                format!("{} and {}.", counted(problems, "problem"), counted(warnings, "warning"))
            }
        };
        lines.extend([String::new(), paint(BOLD, total)]);
        terminal::print(&lines)?;
    }
    Ok(if count(Severity::Problem) == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn inbox(store: &sakshi_store::Store) -> Option<Diagnosis> {
    let waiting = super::inbox::words::waiting(store.waiting().ok()?)?;
    Some(Severity::Note.of("Inbox", waiting).remedy("`sakshi inbox` shows them."))
}

/// Those that let calls through.
fn mutes(store: &sakshi_store::Store) -> Vec<Diagnosis> {
    let diagnose = |StoredMute { mute, project, .. }: &StoredMute| {
        let calls = sakshi_detectors::holds_calls(mute.kind)?;
        let detail =
            format!("{}: {calls} are not held back", mute::describe(mute, project.as_deref()));
        let place = if project.is_some() { ", in that project," } else { "" };
        let remedy =
            format!("`{}`{place} takes it back.", mute::unmute_command(mute, project.is_none()));
        Some(Severity::Warning.of("Muted", detail).remedy(remedy))
    };
    store.mutes().unwrap_or_default().iter().filter_map(diagnose).collect()
}

fn policy() -> Vec<Diagnosis> {
    let (layers, complaints) = policy_files::here();
    if complaints.is_empty() {
        return vec![Severity::Ok.of("Policy", format!("{} mode", layers.policy().mode()))];
    }
    let diagnose = |complaint| match complaint {
        PolicyProblem::Ignored(cause) => Severity::Warning
            .of("Policy", cause)
            .remedy("Correct that line, or move it to your own policy file."),
        PolicyProblem::Broken(_, cause) => Severity::Problem
            .of("Policy", cause)
            .remedy("Correct that. Until then it is passed over."),
    };
    complaints.into_iter().map(diagnose).collect()
}

/// The faults of written rules are among those of the policy.
fn rules() -> Vec<Diagnosis> {
    let (summary, faults) = super::rules::summary();
    let unread = faults.into_iter().map(|fault| Severity::Warning.of("Rules", fault));
    let summary = Severity::Note.of("Rules", summary).remedy("`sakshi rules` lists them.");
    [summary].into_iter().chain(unread).collect()
}

fn draw(diagnosis: &Diagnosis) -> Vec<String> {
    let mark = match diagnosis.state {
        Severity::Ok => paint(GOOD, "✓"),
        Severity::Note => paint(DIM, "-"),
        Severity::Warning => paint(ALERT, "!"),
        Severity::Problem => paint(BAD, "✗"),
    };
    let room = terminal::width() - 15;
    let remedy = diagnosis.remedy.iter().flat_map(|remedy| wrap(&format!("→ {remedy}"), room));
    let label = format!("{mark} {} ", paint(BOLD, format!("{:12}", diagnosis.subject)));
    terminal::beside(&label, 15, wrap(&diagnosis.detail, room).into_iter().chain(remedy))
}
