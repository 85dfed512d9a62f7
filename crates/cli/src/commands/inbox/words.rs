//! What the commands about asks all say in the same way.

use std::path::Path;

use jiff::Timestamp;
use sakshi_asks::{Ruling, StoredAsk, Waiting};
use sakshi_budget::Reason;
use sakshi_model::event::Checkout;

use crate::places;
use crate::terminal::{clean, counted};

pub(crate) fn reason(ruling: &Ruling) -> String {
    let bar = ruling.bar.map_or(0.0, |bar| bar.get());
    match ruling.reason {
        Reason::Excluded => "its source is excluded".to_owned(),
        Reason::HardCap => "the day's hard cap is reached".to_owned(),
        Reason::Quiet => "these are quiet hours".to_owned(),
        Reason::HighStakes => "its stakes are high".to_owned(),
        Reason::ClearedBar => format!("it cleared the day's bar of {bar:.2}"),
        _ => format!("it is below the day's bar of {bar:.2}"),
    }
}

/// Why an ask has interrupted nobody.
pub(crate) fn deferral(ask: &StoredAsk) -> String {
    const QUEUED: &str = "it is queued for the team's budget";
    match (&ask.team, ask.log.last()) {
        _ if ask.rule.is_some() => "a rule never interrupts".to_owned(),
        (Some(team), Some(ruling)) if team.is_fallback => {
            format!("{QUEUED}, and by this machine's fallback {}", reason(ruling))
        }
        (Some(team), _) if team.is_queued => QUEUED.to_owned(),
        (_, ruling) => ruling.map_or_else(|| QUEUED.to_owned(), reason),
    }
}

/// Where an ask comes from: the place, and the teammate if it is not this machine.
pub(crate) fn origin(ask: &StoredAsk) -> String {
    let place = reach(&ask.project, &ask.folder, &ask.checkouts);
    ask.teammate().map_or_else(|| place.clone(), |name| format!("{name} in {place}"))
}

/// Such as "3 asks wait (2 open, 1 deferred)".
pub(crate) fn waiting(Waiting { open, deferred, .. }: Waiting) -> Option<String> {
    let verb = match open + deferred {
        0 => return None,
        1 => "waits",
        _ => "wait",
    };
    let asks = counted((open + deferred).into(), "ask");
    Some(format!("{asks} {verb} ({open} open, {deferred} deferred)"))
}

/// Where an answer holds: its worktrees with their branches, or else its project.
pub(crate) fn reach(project: &str, folder: &str, checkouts: &[Checkout]) -> String {
    // The folder starts from the top of the run's own worktree, which is one of several.
    let within = Path::new(if checkouts.len() > 1 { "" } else { folder });
    let each = checkouts.iter().map(|Checkout { worktree, branch, commit }| {
        // It may lead into a worktree that is kept inside the run's own.
        let top = within.ancestors().find(|it| Path::new(worktree).ends_with(it));
        let below = top.and_then(|top| within.strip_prefix(top).ok()).unwrap_or(within);
        let place = place(worktree, &below.to_string_lossy());
        match (branch, commit) {
            (Some(branch), _) => format!("{place} on {branch}"),
            (_, Some(commit)) => format!("{place} at {commit}"),
            _ => place,
        }
    });
    each.reduce(|all, next| format!("{all} and {next}")).unwrap_or_else(|| place(project, folder))
}

/// A project, or a folder within it.
pub(crate) fn place(project: &str, folder: &str) -> String {
    let path = Path::new(project);
    let path = if folder.is_empty() { path.to_owned() } else { path.join(folder) };
    places::abbreviate(&path)
}

/// A command on one line, where a line break must not pass for a space.
pub(crate) fn one_line(command: &str) -> String {
    clean(&command.replace('\n', " ⏎ "))
}

/// Such as "in 5 h".
pub(crate) fn until(at: Timestamp) -> String {
    match at.duration_since(Timestamp::now()).as_mins() + 1 {
        minutes @ ..90 => format!("in {} min", minutes.max(1)),
        minutes @ ..2880 => format!("in {} h", (minutes + 30) / 60),
        minutes => format!("in {} days", (minutes + 720) / 1440),
    }
}
