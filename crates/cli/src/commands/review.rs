//! `sakshi review`: replays transcripts through the loop.

mod learning;
mod scoring;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use sakshi_app::memory::Learn;
use sakshi_app::runs::GetStatus;
use sakshi_hosts::Host;
use sakshi_policy::Faculty;
use sakshi_review::{Detail, Problem, Review, ReviewOptions, RunReview, Sources};

use crate::html::HtmlFlag;
use crate::operations::call;
use crate::policy_files::PolicyFlags;
use crate::terminal::review::{ranking, timeline};
use crate::{places, terminal};

/// One session with more runs than this gets a summary in place of timelines.
const MOST_TIMELINES: usize = 8;
/// How many of a folder's files that cannot be read are named.
const MOST_SKIPS_NAMED: usize = 10;
/// How many of the files that are no transcripts are named.
const MOST_OTHER_FILES_NAMED: usize = 3;
/// Work that ends sooner shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(400);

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
    let policy = args.policy.load_guarded()?;
    let labels = args.scoring.labels()?;
    let recent = args.recent.unwrap_or(if args.learn || labels.is_some() { u32::MAX } else { 20 });
    let paths: Vec<_> = args.html.input().into_iter().chain(&args.paths).cloned().collect();
    if args.scoring.ablate {
        refuse_streams(&paths)?;
    }
    let recent = if paths.is_empty() { self::recent(recent as usize)? } else { Vec::new() };
    let sources = Sources::find(&paths, recent)?;
    let detail = match sources.count() {
        _ if labels.is_some() => Detail::Scores,
        among if args.html.is_set() => Detail::Page { among },
        _ if args.json => Detail::Findings,
        1 => Detail::Steps,
        _ => Detail::Ranking,
    };
    let options = ReviewOptions {
        policy: &policy,
        rules: None,
        detail,
        learn: args.learn,
        progress: &|_| {},
    };
    let mut review = with_progress(sources.size(), |progress| {
        Review::of(&sources, ReviewOptions { progress, ..options })
    });

    sources.errors.iter().for_each(|error| terminal::error(error));
    let failed = report_problems(&review.problems, args.all) || !sources.errors.is_empty();
    for tip in paths.iter().filter_map(|path| tip_for_missing(path, args)) {
        terminal::note(&tip);
    }
    ensure!(failed || !review.runs.is_empty(), "found no transcript to review");
    let variants = match args.scoring.ablate {
        true => with_progress(sources.size() * Faculty::ALL.len() as u64, |progress| {
            review.ablate(&sources, ReviewOptions { progress, ..options })
        })?,
        false => Vec::new(),
    };
    drop(sources);
    // A label may name any record of a run, and a script gets them all.
    if labels.is_none() && !args.json {
        note_duplicates(&review.remove_duplicates());
    }
    // Before any output, since a reader that leaves early ends the command.
    let notes = std::mem::take(&mut review.notes);
    let learned =
        args.learn.then(|| call(Learn(notes, &policy))).transpose()?.map(learning::describe);
    if let Some(labels) = &labels {
        args.scoring.report(labels, (&review, &variants), args.json)?;
    } else if !args.html.is_set() {
        report(args, &review.runs, detail)?;
    } else if !review.runs.is_empty() {
        args.html.write(&sakshi_web::review_page(&review.runs, places::shorten)?)?;
    }
    match learned {
        Some(lines) if args.json || args.html.is_set() => {
            writeln!(terminal::stderr(), "{}", lines.join("\n"))?
        }
        Some(lines) => terminal::print([vec![String::new()], lines].concat())?,
        None => {}
    }
    Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// What may have been meant by a path that is not there.
fn tip_for_missing(path: &PathBuf, args: &Args) -> Option<String> {
    let name = path.to_str().filter(|name| *name != "-" && !path.exists())?;
    if args.html.input() == Some(path) {
        return Some(format!(
            "`{name}` was taken for a transcript; the name of a page ends in .html"
        ));
    }
    call(GetStatus::Named(name)).ok()?;
    Some(format!(
        "`{name}` is a stored run, not a transcript: see `sakshi status {name}` and `sakshi receipt {name}`"
    ))
}

fn recent(most: usize) -> anyhow::Result<Vec<PathBuf>> {
    let recent = places::environment().hosts.recent_transcripts();
    if recent.transcripts.is_empty() {
        let folders: Vec<_> =
            recent.searched.iter().map(|folder| places::shorten(folder)).collect();
        bail!(
            "found no transcripts of {} in {}\nName a file or folder: sakshi review PATH",
            Host::names("or"),
            folders.join(", ")
        );
    }
    if recent.transcripts.len() > most {
        let total = recent.transcripts.len();
        terminal::note(&format!(
            "taking the newest {most} of your {total} transcripts; --recent N takes more"
        ));
    }
    Ok(recent.transcripts.into_iter().take(most).map(|transcript| transcript.path).collect())
}

fn refuse_streams(paths: &[PathBuf]) -> anyhow::Result<()> {
    for path in paths {
        let is_pipe = path.exists() && !path.is_file() && !path.is_dir();
        ensure!(
            !is_pipe && path != Path::new("-"),
            "--ablate reads each run six times, and {} can be read only once; save it to a file",
            path.display()
        );
    }
    Ok(())
}

/// Returns whether a file that the user named could not be read.
pub(super) fn report_problems(problems: &[Problem], all: bool) -> bool {
    let (mut skipped, mut other_files) = (0, Vec::new());
    for problem in problems {
        match problem {
            Problem::BadPart(warning) => terminal::warning(warning),
            Problem::Unreadable(failure) => terminal::error(&failure.to_string()),
            Problem::OtherFile(name) => other_files.push(&**name),
            Problem::Skipped(failure) => {
                skipped += 1;
                if skipped <= MOST_SKIPS_NAMED || all {
                    terminal::warning(&format!("skipped {failure}"));
                }
            }
        }
    }
    if skipped > MOST_SKIPS_NAMED && !all {
        terminal::warning(&format!(
            "skipped {} more files that cannot be read (--all names them)",
            skipped - MOST_SKIPS_NAMED
        ));
    }
    note_other_files(&other_files, all);
    problems.iter().any(|problem| matches!(problem, Problem::Unreadable(_)))
}

/// One line on the files that a folder holds by the way, if there are any.
fn note_other_files(names: &[&str], all: bool) {
    let named = &names[..if all { names.len() } else { names.len().min(MOST_OTHER_FILES_NAMED) }];
    let more = match names.len() - named.len() {
        0 => String::new(),
        more => format!(" and {more} more (--all names them)"),
    };
    match names {
        [] => {}
        [name] => terminal::note(&format!("skipped {name}, which is no transcript")),
        _ => terminal::note(&format!("skipped what is no transcript: {}{more}", named.join(", "))),
    }
}

fn note_duplicates(duplicates: &[RunReview]) {
    let [RunReview { file, same_as: Some(original), .. }, others @ ..] = duplicates else { return };
    let more = match others.len() {
        0 => String::new(),
        more => format!(", and {more} more like it (--json has them under `same_as`)"),
    };
    terminal::note(&format!("left out {file}, a second record of a run in {original}{more}"));
}

/// Does `work`, which tells its argument how many more of the bytes it has read.
pub(super) fn with_progress<T>(bytes: u64, work: impl FnOnce(&(dyn Fn(u64) + Sync)) -> T) -> T {
    let bar = ProgressBar::with_draw_target(Some(bytes), ProgressDrawTarget::hidden());
    if let Ok(style) =
        ProgressStyle::with_template("reviewing {wide_bar} {bytes}/{total_bytes}, {eta} left")
    {
        bar.set_style(style);
    }
    let started = Instant::now();
    let shown = std::sync::Once::new();
    let advance = |bytes| {
        if started.elapsed() > PROGRESS_DELAY {
            shown.call_once(|| bar.set_draw_target(ProgressDrawTarget::stderr()));
        }
        bar.inc(bytes);
    };
    let result = work(&advance);
    bar.finish_and_clear();
    result
}

fn report(args: &Args, runs: &[RunReview], detail: Detail) -> anyhow::Result<()> {
    if args.json {
        return terminal::print_json(runs);
    }
    let lines = if detail == Detail::Steps && runs.len() <= MOST_TIMELINES {
        let view = timeline::View { width: terminal::width(), all: args.all, why: args.why };
        runs.iter().map(|run| view.draw(run)).collect::<Vec<_>>().join(&String::new())
    } else {
        ranking::draw(runs, terminal::width(), args.all, places::shorten)
    };
    terminal::print(&lines)
}
