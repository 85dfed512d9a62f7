//! `sakshi why`: the reasons behind a stored verdict.

use sakshi_app::runs::Why;
use sakshi_model::{Action, Verdict};
use sakshi_store::{RunSummary, StoredEvent};
use serde_json::json;

use crate::operations::call;
use crate::places;
use crate::terminal::{self, ALERT, BOLD, DIM, ago, clean, paint, reasons, wrap};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The number of an intervention or finding, as --list, `status` and `runs --json` give it
    #[arg(value_parser = number)]
    id: Option<u64>,
    /// Look in this run, in place of this project; the start of its name is enough
    #[arg(long, conflicts_with = "id")]
    run: Option<String>,
    /// Take the finding at this step of the run, whether or not anything was said
    #[arg(long, requires = "run")]
    step: Option<u64>,
    /// List the latest interventions
    #[arg(long, conflicts_with_all = ["id", "step"])]
    list: bool,
    /// Print JSON: `id`, `run`, `agent`, `project`, `step`, `stored`, `event`, `verdict`
    #[arg(long)]
    json: bool,
}

type Found = (RunSummary, StoredEvent);

fn number(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "this takes a number from `sakshi why --list`. For a question use `sakshi inbox ID`, and for a run `sakshi why --run NAME`")
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let found =
        call(Why { id: args.id, run: args.run.as_deref(), step: args.step, list: args.list })?;
    if args.json {
        terminal::print_json(found.iter().map(|(run, StoredEvent { id, step, stored, event, verdict, .. })| {
            json!({"id": id, "run": run.run, "agent": run.agent, "project": run.project, "step": step, "stored": stored, "event": event, "verdict": verdict})
        }))
    } else if found.is_empty() {
        terminal::print(["sakshi has not spoken yet."])
    } else {
        let header = args
            .list
            .then(|| paint(DIM, format!("NUMBER  {:12} {:9} ACTION ABOUT", "WHEN", "STEP")));
        let lines = found.iter().flat_map(if args.list { row } else { page });
        terminal::print(header.into_iter().chain(lines))
    }
}

fn row((_, StoredEvent { id, stored, step, verdict, .. }): &Found) -> Vec<String> {
    let finding = verdict.finding().map(|it| format!("{}: {}", it.kind, it.detail));
    let facts = finding.or_else(|| verdict.message.clone()).unwrap_or_default();
    let start =
        format!("{id:>6}  {:12} step {step:<4} {:7}", ago(*stored), verdict.action.to_string());
    let room = terminal::width().saturating_sub(start.len()).max(20);
    vec![start + &terminal::clip(&facts, room)]
}

fn page((run, StoredEvent { id, stored, step, verdict, .. }): &Found) -> Vec<String> {
    let width = terminal::width();
    let effect = match verdict.action {
        Action::Proceed => "nothing was said",
        Action::Advise => "the agent was advised",
        Action::Deny => "the call was held back",
        Action::Block => "the agent was kept from stopping",
        Action::Ask if verdict.step.as_ref().is_some_and(|it| it.status.is_none()) => {
            "the call was held for your answer"
        }
        Action::Ask => "the agent was told to ask you",
    };
    let project = places::shorten(run.project.as_ref());
    let place = format!("{project} · run {} · {} · number {id}", run.run, ago(*stored));
    let title = paint(BOLD, format!("Step {step}: {effect}"));
    let mut lines = vec![title, paint(DIM, clean(&place)), String::new()];
    let Some(reasons) = &verdict.reasons else {
        lines.extend(verdict.message.iter().flat_map(|message| quoted(message, width)));
        lines.push("Nothing was found, so there was no debate.".to_owned());
        lines.extend(memories(verdict));
        return lines;
    };
    let silent = || {
        let facts: Vec<_> =
            reasons.findings.iter().map(|finding| finding.detail.as_str()).collect();
        let why = reasons.silence.map(|why| why.to_string()).unwrap_or_default();
        format!("{} No message: {why}.", facts.join(" "))
    };
    let said = verdict.message.clone().unwrap_or_else(silent);
    lines.extend(quoted(&said, width));
    lines.extend(reasons::full(reasons, width));
    lines.extend(memories(verdict));
    if let Some(remedy) = remedy(verdict) {
        lines.extend([String::new(), paint(DIM, clean(&remedy))]);
    }
    lines
}

/// A mute that lets calls through is too much to suggest for one of them.
fn remedy(verdict: &Verdict) -> Option<String> {
    let kind = verdict.finding().filter(|_| verdict.message.is_some())?.kind;
    match sakshi_detectors::holds_calls(kind) {
        Some(_) => verdict.ask.as_ref().map(|ask| format!("The question: sakshi inbox {}", ask.id)),
        None => Some(format!("If this was wrong: sakshi mute {kind} [--command WORDS]")),
    }
}

fn quoted(message: &str, width: usize) -> Vec<String> {
    let lines = message.lines().flat_map(|line| wrap(line, width - 2));
    lines.map(|line| format!("{} {line}", paint(ALERT, "┃"))).chain([String::new()]).collect()
}

fn memories(verdict: &Verdict) -> Option<String> {
    let ids = clean(&verdict.recalled.join(", "));
    (!ids.is_empty()).then(|| format!("Recalled: {ids} (`sakshi memory get ID` shows one)"))
}
