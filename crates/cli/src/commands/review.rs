//! `sakshi review`: replays transcripts through the loop.

mod ablation;
mod account;
mod learning;
mod page;
mod ranking;
mod replay;
mod scoring;
mod sources;
mod timeline;
mod twins;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;
use sakshi_supervisor::{Policy, Receipt};

use crate::html::HtmlFlag;
use crate::policy_files::PolicyFlags;
use crate::{storage, terminal};
use account::{Account, Detail};
use replay::{Notes, Replay};
use sources::{Source, Unread};

/// One session with more runs than this gets a summary in place of timelines.
const MOST_TIMELINES: usize = 8;
/// How many of a folder's files that cannot be read are named.
const MOST_SKIPS_NAMED: usize = 10;
/// Work that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(400);

const EXAMPLES: &str = "Examples:
  sakshi review                   your recent runs, the most troubled first
  sakshi review run.jsonl         one run, step by step
  sakshi review run.jsonl --why   with the reasons for each message
  sakshi review --learn           keep the lessons of all your transcripts";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Transcripts, or folders or tar archives of them; `-` for standard input. With none, your recent transcripts
    paths: Vec<PathBuf>,
    /// Print a line of JSON for each run
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    html: HtmlFlag,
    /// Leave nothing out: every step of a timeline, every run of a summary
    #[arg(long)]
    all: bool,
    /// Draw the whole debate behind each intervention
    #[arg(long, conflicts_with = "json")]
    why: bool,
    /// Keep what the runs teach: your standing corrections, and the fixes of failures
    #[arg(long)]
    learn: bool,
    /// How many of your recent transcripts to take when no path is given [default: 20; with --learn or --labels, all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    recent: Option<u32>,
    #[command(flatten)]
    policy: PolicyFlags,
    #[command(flatten)]
    scoring: scoring::Flags,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let policy = args.policy.load()?.into_policy().guarding(crate::places::premises());
    let labels = args.scoring.labels()?;
    let recent = args.recent.unwrap_or(if args.learn || labels.is_some() { u32::MAX } else { 20 });
    let paths: Vec<_> = args.html.input().into_iter().chain(&args.paths).cloned().collect();
    if args.scoring.ablate {
        ablation::refuse_streams(&paths)?;
    }
    let found = sources::find(&paths, recent as usize)?;
    let detail = match found.sources.len() {
        _ if labels.is_some() => Detail::Scores,
        among if args.html.is_set() => Detail::Page { among },
        _ if args.json => Detail::Findings,
        1 => Detail::Steps,
        _ => Detail::Ranking,
    };
    let notes = if args.learn { Notes::Kept } else { Notes::Dropped };
    let replays = replay_all(&found.sources, &policy, detail, notes);

    found.errors.iter().for_each(|error| terminal::error(error));
    let mut failed = !found.errors.is_empty();
    let (mut accounts, mut taught, mut skipped) = (Vec::new(), Vec::new(), 0);
    let mut other_files = Vec::new();
    for (source, replay) in found.sources.iter().zip(replays) {
        match replay {
            Ok(replay) => {
                replay.warnings.iter().for_each(|warning| terminal::warning(warning));
                taught.extend(replay.taught.into_iter().map(|(at, it)| (accounts.len() + at, it)));
                accounts.extend(replay.accounts);
            }
            Err(error) if source.was_named() => {
                terminal::error(&error.to_string());
                failed = true;
            }
            Err(Unread { name, error }) if error.is_other_file() => other_files.push(name),
            Err(error) => {
                skipped += 1;
                if skipped <= MOST_SKIPS_NAMED || args.all {
                    terminal::warning(&format!("skipped {error}"));
                }
            }
        }
    }
    if skipped > MOST_SKIPS_NAMED && !args.all {
        terminal::warning(&format!(
            "skipped {} more files that cannot be read (--all names them)",
            skipped - MOST_SKIPS_NAMED
        ));
    }
    sources::note_other_files(&other_files, args.all);
    paths.iter().filter_map(|path| mix_up(path, args)).for_each(|tip| terminal::note(&tip));
    if accounts.is_empty() && !failed {
        anyhow::bail!("found no transcript to review");
    }
    let ablated = match args.scoring.ablate {
        true => ablation::replay(&found.sources, &policy, &accounts)?,
        false => Vec::new(),
    };
    drop(found.scratch);
    twins::mark(&mut accounts);
    taught.retain(|(at, _)| accounts[*at].twin_of.is_none());
    // A label may name any record of a run, and a script gets them all.
    if labels.is_none() && !args.json {
        twins::leave_out(&mut accounts).inspect(|line| terminal::note(line));
    }
    let taught = taught.into_iter().map(|(_, taught)| taught).collect();
    // Before any output, since a reader that leaves early ends the command.
    let learned = args.learn.then(|| learning::keep(taught, &policy)).transpose()?;
    if let Some(labels) = &labels {
        let mut variants = vec![("sakshi", &accounts[..])];
        variants.extend(ablated.iter().map(|(name, accounts)| (&**name, &accounts[..])));
        args.scoring.report(labels, &variants, args.json)?;
    } else if !args.html.is_set() {
        report(args, &accounts, detail)?;
    } else if !accounts.is_empty() {
        args.html.write(&page::of(accounts)?)?;
    }
    match learned {
        Some(lines) if args.json || args.html.is_set() => {
            writeln!(terminal::stderr(), "{}", lines.join("\n"))?
        }
        Some(lines) => terminal::print(&[vec![String::new()], lines].concat())?,
        None => {}
    }
    Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// What may have been meant by a path that is not there.
fn mix_up(path: &PathBuf, args: &Args) -> Option<String> {
    let name = path.to_str().filter(|name| *name != "-" && !path.exists())?;
    if args.html.input() == Some(path) {
        return Some(format!(
            "`{name}` was taken for a transcript; the name of a page ends in .html"
        ));
    }
    storage::session(storage::open_existing().ok()?.as_ref(), name).ok()?;
    Some(format!(
        "`{name}` is a stored run, not a transcript: see `sakshi status {name}` and `sakshi receipt {name}`"
    ))
}

/// The receipt of the one session in a transcript, and the number of its steps.
pub(crate) fn receipt(path: PathBuf, policy: &Policy) -> anyhow::Result<(Receipt, u64)> {
    let found = sources::find(&[path], 1)?;
    let replay = replay_all(&found.sources, policy, Detail::Findings, Notes::Dropped)
        .pop()
        .context("found no transcript")?;
    let replay = replay.map_err(anyhow::Error::msg)?;
    replay.warnings.iter().for_each(|warning| terminal::warning(warning));
    let steps = replay.accounts.iter().map(|account| account.steps).sum();
    let mut receipts = replay.accounts.into_iter().filter_map(|account| account.receipt);
    let receipt = receipts.next().unwrap_or_default();
    anyhow::ensure!(
        receipts.next().is_none(),
        "the file holds several runs; `sakshi review --json` gives the receipt of each"
    );
    Ok((receipt, steps))
}

fn replay_all(
    sources: &[Source],
    policy: &Policy,
    detail: Detail,
    notes: Notes,
) -> Vec<Result<Replay, Unread>> {
    let bar = ProgressBar::with_draw_target(
        Some(sources.iter().map(Source::size).sum()),
        ProgressDrawTarget::hidden(),
    );
    if let Ok(style) =
        ProgressStyle::with_template("reviewing {wide_bar} {bytes}/{total_bytes}, {eta} left")
    {
        bar.set_style(style);
    }
    let started = Instant::now();
    let shown = std::sync::Once::new();
    let advance = |bytes| {
        if started.elapsed() > PATIENCE {
            shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(bytes);
    };
    let replay = |source: &Source| Ok(Replay::of(source.open()?, policy, detail, notes, &advance));
    let replays = sources.par_iter().with_max_len(1).map(replay).collect();
    bar.finish_and_clear();
    replays
}

fn report(args: &Args, accounts: &[Account], detail: Detail) -> std::io::Result<()> {
    if args.json {
        return terminal::print_json(accounts);
    }
    let lines = if detail == Detail::Steps && accounts.len() <= MOST_TIMELINES {
        let view = timeline::View { width: terminal::width(), all: args.all, why: args.why };
        accounts.iter().map(|account| view.draw(account)).collect::<Vec<_>>().join(&String::new())
    } else {
        ranking::draw(accounts, terminal::width(), args.all)
    };
    terminal::print(&lines)
}
