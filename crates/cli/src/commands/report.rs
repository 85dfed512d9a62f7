//! `sakshi report`: what the supervisor did over some days, and what came after.

mod cases;
mod estimate;
mod interruptions;
mod lessons;
mod sequel;
mod summary;
mod topic;
mod view;

use std::process::ExitCode;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use sakshi_store::asks::Shelf;
use sakshi_store::{Project, Store};

use crate::html::HtmlFlag;
use crate::{places, policy_files, storage, terminal};
use cases::Follower;
use estimate::Estimate;
use interruptions::Interruptions;
use summary::Summary;

/// A run that has been silent for this long is taken to have ended.
const ENDED_AFTER: SignedDuration = SignedDuration::from_hours(1);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many days to look back
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    days: u32,
    /// Look back to this local date or time, such as 2026-03-01
    #[arg(long, value_name = "WHEN", conflicts_with = "days", value_parser = past_moment)]
    since: Option<Timestamp>,
    /// Only this folder's project
    #[arg(long)]
    here: bool,
    /// Print one object of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    html: HtmlFlag,
}

fn past_moment(text: &str) -> Result<Timestamp, &'static str> {
    let local = || TimeZone::system().to_timestamp(text.parse::<DateTime>()?);
    match text.parse().or_else(|_| local()) {
        Ok(moment) if moment <= Timestamp::now() => Ok(moment),
        Ok(_) => Err("that is in the future"),
        Err(_) => Err("write a date as 2026-03-01, or a time as 2026-03-01T09:00"),
    }
}

fn days_before(now: Timestamp, days: u32) -> Timestamp {
    let moment = now.checked_sub(SignedDuration::from_hours(24 * i64::from(days)));
    moment.unwrap_or_default().max(Timestamp::UNIX_EPOCH)
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(path) = args.html.input() {
        anyhow::bail!("{} does not end in .html", path.display());
    }
    let (now, project) = (Timestamp::now(), args.here.then(places::project));
    let since = args.since.unwrap_or(days_before(now, args.days));
    let mut summary = Summary::empty(since, now, project.as_ref().map(Project::name));
    if let Some(store) = storage::open_existing()? {
        gather(&store, project.as_ref(), &mut summary)?;
    }
    if summary.unreadable > 0 {
        let records = terminal::counted(summary.unreadable, "stored record");
        terminal::warning(&format!(
            "{records} could not be read; `sakshi doctor` checks the store"
        ));
    }
    if args.json {
        terminal::print_json([&summary])?;
    } else if args.html.is_set() {
        args.html.write(&view::page(&summary).html())?;
    } else {
        terminal::print(&view::lines(&summary))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn gather(store: &Store, project: Option<&Project>, summary: &mut Summary) -> anyhow::Result<()> {
    let policy = policy_files::own_aloud();
    let retention = policy.retention();
    let first_kept = (store.latest_record()? + 1).saturating_sub(retention.most_events.into());
    // A full store has lost younger events too.
    let limit = match store.record(first_kept)? {
        Some(_) => summary.until,
        None => days_before(summary.until, retention.event_days),
    };
    if let Some(kept) = store.pruned_until()?.map(|oldest| oldest.min(limit)) {
        (summary.is_shortened, summary.since) = (summary.since < kept, summary.since.max(kept));
    }
    let (since, runs) = (summary.since, store.runs(project, usize::MAX)?);
    summary.last_active = runs.first().map(|run| run.updated);

    let mut episodes = Vec::new();
    for run in &runs {
        let (is_recent, was_told) = (run.updated >= since, run.messages > 0);
        if is_recent {
            summary.count_run(run, store.steps_since(run, since)?);
        }
        // An earlier run in which nothing was said may serve as the estimate's reference.
        if is_recent || !was_told {
            let mut follower = Follower::new(run, since);
            let from = if was_told { since } else { Timestamp::UNIX_EPOCH };
            summary.unreadable += store.follow(run, from, |passage| follower.see(&passage))?;
            let followed = follower.finish(summary.until.duration_since(run.updated) > ENDED_AFTER);
            summary.count_remarks(&followed);
            summary.messages.extend(followed.messages);
            episodes.extend(followed.episodes);
        }
    }
    summary.messages.sort_by_key(|message| std::cmp::Reverse(message.id));
    summary.lessons = lessons::used(store, &summary.messages)?;
    summary.estimate = Estimate::of(&episodes);

    let mut asks = store.inbox(Shelf::All, &policy)?;
    asks.retain(|ask| ask.teammate().is_none());
    asks.retain(|ask| project.is_none_or(|project| project.name() == ask.project));
    summary.interruptions = Interruptions::of(&asks, since);
    Ok(())
}
