//! `sakshi status`: how one run is going, as a page or as a host's status line.

use std::io::{IsTerminal, Write};
use std::time::Duration;

use sakshi_app::runs::{GetStatus, RunStatus, Status};
use sakshi_asks::Waiting;
use sakshi_checks::Outcome;
use sakshi_live::policy::PolicyProblem;
use sakshi_policy::Mode;
use sakshi_store::RunSummary;
use serde::Deserialize;

use super::inbox::words;
use crate::operations::call;
use crate::terminal::{
    self, ALERT, BAD, BOLD, GOOD, ago, clean, clip, counted, paint, wrap, wrap_painted,
};
use crate::{places, policy_files};

/// A finding stays on the status line for this many steps.
const FRESH_STEPS: u64 = 3;
/// The columns for a label.
const MARGIN: usize = 9;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The run to show, in place of this project's latest; the start of its name is enough
    run: Option<String>,
    /// Print one line, for the session that Claude Code's status line names on standard input
    #[arg(long, conflicts_with = "json")]
    line: bool,
    /// Print JSON: the run's summary with `last_finding`, `mind` and `asks`, or null
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let patience = Duration::from_millis(if args.line { 500 } else { 50 });
    let from_host = args.run.is_none().then(|| session_on_stdin(patience)).flatten();
    let status = call(match (&args.run, &from_host) {
        (Some(name), _) => GetStatus::Named(name),
        (_, Some(session)) => GetStatus::Session(session),
        _ => GetStatus::Latest,
    });
    if (args.line || from_host.is_some()) && !args.json {
        let line = match status {
            _ if places::is_off() => "off".to_owned(),
            Ok(Status { run, asks: Waiting { open, .. } }) => {
                let run = run.as_ref().map_or_else(|| "no steps yet".to_owned(), line);
                let asks = (open > 0).then(|| paint(ALERT, counted(open.into(), "open ask")));
                let caveat = caveat().map(|(brief, _)| paint(ALERT, brief));
                Vec::from_iter([run].into_iter().chain(asks).chain(caveat)).join(" · ")
            }
            Err(_) => paint(ALERT, "not working: run `sakshi doctor`"),
        };
        let mut out = terminal::coloured_stdout();
        writeln!(out, "sakshi: {line}")?;
        out.flush()?;
    } else if args.json {
        terminal::print_json([status?.run])?;
    } else {
        let none =
            || vec!["No run in this project yet. `sakshi runs` lists those of others.".to_owned()];
        let Status { run, asks } = status?;
        let mut lines = run.as_ref().map_or_else(none, page);
        lines.extend(words::waiting(asks).map(|it| paint(ALERT, format!("{it}: `sakshi inbox`."))));
        let width = terminal::width();
        lines.extend(caveat().into_iter().flat_map(|(_, full)| wrap_painted(ALERT, full, width)));
        terminal::print(&lines)?;
    }
    Ok(())
}

/// What keeps the policy from doing what one expects, in brief and in full.
fn caveat() -> Option<(&'static str, &'static str)> {
    let (layers, complaints) = policy_files::here();
    if complaints.iter().any(|it| matches!(it, PolicyProblem::Broken(..))) {
        return Some((
            "broken policy: run `sakshi doctor`",
            "A policy file is broken in part: `sakshi doctor` says where. The rest of it is in force.",
        ));
    }
    let watching = ("watch mode", "The mode is `watch`: sakshi records, and tells agents nothing.");
    (layers.policy().mode() == Mode::Watch).then_some(watching)
}

/// Standard input may be a pipe that nobody writes to, so it is read on the side.
fn session_on_stdin(patience: Duration) -> Option<String> {
    const LARGEST_PAYLOAD: u64 = 1 << 20;
    #[derive(Deserialize)]
    struct Payload {
        session_id: String,
    }
    if std::io::stdin().is_terminal() {
        return None;
    }
    let (sender, payload) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let stdin = std::io::Read::take(std::io::stdin().lock(), LARGEST_PAYLOAD);
        let mut reader = serde_json::Deserializer::from_reader(stdin);
        sender.send(Payload::deserialize(&mut reader).ok())
    });
    Some(payload.recv_timeout(patience).ok()??.session_id)
}

/// Such as "s1 (claude, active just now)".
pub(super) fn title(run: &RunSummary) -> String {
    let by: String = run.host.iter().chain(&run.agent).map(|name| format!("{name}, ")).collect();
    format!("{} ({by}active {})", run.run, ago(run.updated))
}

fn last_check(outcome: Outcome) -> String {
    match outcome {
        Outcome::Pass => paint(GOOD, "last check passed"),
        Outcome::Fail => paint(BAD, "last check failed"),
        Outcome::Missing => paint(ALERT, "last check showed nothing"),
        Outcome::Unknown => paint(ALERT, "last check not read"),
    }
}

fn line(RunStatus { run, last_finding, .. }: &RunStatus) -> String {
    let fresh = last_finding.iter().filter(|record| record.step + FRESH_STEPS > run.steps);
    let kinds = fresh.flat_map(|record| &record.verdict.findings).map(|kind| paint(ALERT, kind));
    let stuck = run.stuck.then(|| paint(BAD, "stuck"));
    let parts = stuck.into_iter().chain(kinds).chain([counted(run.steps, "step")]);
    parts.chain(run.last_check.map(last_check)).collect::<Vec<_>>().join(" · ")
}

fn page(status @ RunStatus { run, last_finding, mind, .. }: &RunStatus) -> Vec<String> {
    let room = terminal::width() - MARGIN;
    let mut lines = vec![paint(BOLD, clean(&places::shorten(run.project.as_ref())))];
    let mut add =
        |label: &str, texts: Vec<String>| lines.extend(terminal::labelled(label, MARGIN, texts));
    add("Run", vec![clip(&title(run), room)]);
    add("Request", run.goal.iter().map(|goal| clip(goal, room)).collect());
    add("Now", vec![line(status)]);
    let (failures, messages) = (counted(run.failures, "step"), counted(run.messages, "message"));
    add("So far", vec![format!("{failures} failed; {messages}")]);
    if let Some(record) = last_finding {
        let facts = record.verdict.finding().map_or("", |finding| &finding.detail);
        let text = format!("Step {}: {facts} (`sakshi why {}`)", record.step, record.id);
        add("Finding", wrap(&text, room));
    }
    let leading = mind.iter().flat_map(|mind| mind.factors().leading(4));
    let leading: Vec<_> =
        leading.map(|(factor, level)| format!("{} {level:.2}", factor.plain())).collect();
    if !leading.is_empty() {
        let text = format!("{} (its state, as sakshi models it)", leading.join(", "));
        add("Agent", wrap(&text, room));
    }
    if places::is_off() {
        lines.push(paint(ALERT, "SAKSHI_OFF is set here, so hooks do nothing."));
    }
    lines
}
