//! `sakshi rules test`: the rules' examples, and what the rules would have held in past sessions.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sakshi_app::rules::ListRules;
use sakshi_git::Project;
use sakshi_live::policy::LARGEST_POLICY;
use sakshi_review::{Detail, Review, ReviewOptions, RunReview, Sources};
use sakshi_rules::{Effect, Entry, Origin, Rule, Rulebook, Source};
use serde::Serialize;

use crate::commands::review::{report_problems, with_progress};
use crate::operations::call;
use crate::terminal::{self, BAD, BOLD, DIM, beside, clean, clip, counted, paint, wrap};
use crate::{input, places, policy_files};

const MOST_SHOWN: usize = 3;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A rule's id, or a TOML file of rules that are not in force yet. With neither, all but the built-in ones
    rules: Option<String>,
    /// Try them on these transcripts, folders or archives, and not on this project's recent sessions
    #[arg(long, value_name = "PATH", num_args = 1..)]
    on: Vec<PathBuf>,
    /// How many of your recent transcripts to look through
    #[arg(long, value_name = "N", default_value_t = 200, conflicts_with = "on")]
    recent: usize,
    /// Take the sessions of all projects
    #[arg(long, conflicts_with = "on")]
    everywhere: bool,
}

#[derive(Serialize)]
struct Trial {
    id: String,
    source: String,
    text: String,
    examples: usize,
    failed: Vec<FailedExample>,
    /// How many sessions it was tried on.
    sessions: usize,
    fired: Vec<Firing>,
}

#[derive(Serialize)]
struct FailedExample {
    example: String,
    /// The list that it is in: `breaks` or `keeps`.
    list: &'static str,
}

#[derive(Serialize)]
struct Firing {
    file: String,
    step: u64,
    what: String,
}

pub(super) fn run(args: &Args, json: bool) -> anyhow::Result<ExitCode> {
    let (entries, faults) = chosen(args.rules.as_deref())?;
    let (runs, is_unread) =
        if entries.is_empty() { Default::default() } else { replay(args, &entries)? };
    let trials = Vec::from_iter(entries.iter().map(|entry| Trial::of(entry, &runs)));
    let failed: usize = trials.iter().map(|it| it.failed.len()).sum();
    if json {
        terminal::print_json(&trials)?;
    } else {
        let [examples, fired] = [|it: &Trial| it.examples, |it: &Trial| it.fired.len()]
            .map(|count| trials.iter().map(count).sum::<usize>() as u64);
        let past = match runs.len() as u64 {
            0 => "No past session was found; name some with --on PATH, or add --everywhere."
                .to_owned(),
            runs => format!("{} in {}.", counted(fired, "hit"), counted(runs, "past session")),
        };
        let closing = match trials.len() as u64 {
            0 => "There is no rule to test.".to_owned(),
            rules => format!(
                "{}, {}, {failed} failed. {past}",
                counted(rules, "rule"),
                counted(examples, "example")
            ),
        };
        terminal::print(trials.iter().flat_map(draw).chain([paint(BOLD, closing)]))?;
    }
    faults.iter().for_each(|fault| terminal::error(fault));
    Ok(if failed == 0 && faults.is_empty() && !is_unread {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// The rules that are meant, and the faults of those that cannot be read.
fn chosen(named: Option<&str>) -> anyhow::Result<(Vec<Entry>, Vec<String>)> {
    if let Some(file) =
        named.filter(|it| *it == "-" || it.ends_with(".toml") || Path::new(it).is_file())
    {
        let (name, text) = input::read(Some(Path::new(file)), LARGEST_POLICY)?;
        let (rules, faults) = sakshi_rules::read(&text);
        anyhow::ensure!(!rules.is_empty() || !faults.is_empty(), "{name} has no `[[rules]]` table");
        let source =
            |line| Source { origin: Origin::User, file: name.clone(), line, ..Source::default() };
        let entries = rules.into_iter().map(|(line, rule)| Entry::new(rule, source(line)));
        return Ok((
            entries.collect(),
            faults.iter().map(|it| format!("{name}:{}: {}", it.line, it.cause)).collect(),
        ));
    }
    let listing = call(ListRules { with_store: true })?;
    let id = named.map(|id| listing.find(id)).transpose()?.map(|it| &it.id);
    let meant =
        listing.rules.iter().filter(|it| id.map_or(it.origin != Origin::Pack, |id| it.id == *id));
    let entries =
        meant.filter_map(|it| Some(Entry { rule: it.rule.clone()?, source: it.place.clone() }));
    Ok((entries.collect(), if id.is_some() { Vec::new() } else { listing.faults.clone() }))
}

/// The past runs under these rules alone, and whether a transcript that was named could not be read.
fn replay(args: &Args, entries: &[Entry]) -> anyhow::Result<(Vec<RunReview>, bool)> {
    let recent = || {
        places::environment().hosts.recent_transcripts().transcripts.into_iter().take(args.recent)
    };
    let recent =
        if args.on.is_empty() { Vec::from_iter(recent().map(|it| it.path)) } else { Vec::new() };
    if recent.is_empty() && args.on.is_empty() {
        return Ok(Default::default());
    }
    let sources = Sources::find(&args.on, recent)?;
    // A built-in rule is in force as it is. Of the others, each breach counts, whatever would have come of it.
    let tried = entries.iter().filter(|it| it.source.origin != Origin::Pack).map(|it| Entry {
        rule: Rule { effect: Effect::Advise, ..it.rule.clone() },
        source: it.source.clone(),
    });
    let (policy, rules) = (policy_files::own(), Rulebook::new(&Vec::from_iter(tried)));
    let mut review = with_progress(sources.size(), |progress| {
        let (rules, detail) = (Some(&rules), Detail::Findings);
        Review::of(
            &sources,
            ReviewOptions { policy: &policy, rules, detail, learn: false, progress },
        )
    });
    sources.errors.iter().for_each(|error| terminal::error(error));
    let is_unread = report_problems(&review.problems, false) || !sources.errors.is_empty();
    review.remove_duplicates();
    if args.on.is_empty() && !args.everywhere {
        let here = places::project();
        review.runs.retain(|run| {
            run.project.as_ref().is_some_and(|it| Project::named(it).key() == here.key())
        });
    }
    Ok((review.runs, is_unread))
}

impl Trial {
    fn of(Entry { rule, source }: &Entry, runs: &[RunReview]) -> Self {
        let failed = match source.origin {
            Origin::Pack => sakshi_hazards::failed_examples(rule),
            _ => rule.failed_examples().collect(),
        };
        let failed = failed.into_iter().map(|(example, breaks)| FailedExample {
            example: example.to_owned(),
            list: if breaks { "breaks" } else { "keeps" },
        });
        let fired = runs.iter().flat_map(|run| {
            run.findings.iter().filter_map(|found| {
                let what = found.rules.iter().find(|it| it.id == rule.id)?.what.clone();
                Some(Firing { file: run.file.clone(), step: found.step, what })
            })
        });
        Self {
            id: rule.id.clone(),
            source: source.to_string(),
            text: sakshi_rulefiles::describe(rule),
            examples: rule.breaks.len() + rule.keeps.len(),
            failed: failed.collect(),
            sessions: runs.len(),
            fired: fired.collect(),
        }
    }
}

fn draw(trial: &Trial) -> Vec<String> {
    let indent = clean(&trial.id).chars().count() + 2;
    let room = terminal::width().saturating_sub(indent).max(20);
    let mut lines = wrap(&format!("{} ({})", trial.text, trial.source), room);
    for FailedExample { example, list } in &trial.failed {
        let does = if *list == "breaks" { "does not break" } else { "breaks" };
        lines.push(paint(
            BAD,
            clean(&format!("✗ `{example}` is under `{list}`, and {does} the rule")),
        ));
    }
    if !trial.fired.is_empty() {
        let sessions = BTreeSet::from_iter(trial.fired.iter().map(|it| &it.file)).len() as u64;
        lines.push(format!(
            "It would have fired {} in {}:",
            counted(trial.fired.len() as u64, "time"),
            counted(sessions, "session")
        ));
    }
    for Firing { file, step, what } in trial.fired.iter().take(MOST_SHOWN) {
        lines.push(clip(&clean(&format!("  {what}")), room));
        lines.push(paint(
            DIM,
            clean(&format!("    {}, step {step}", places::shorten(Path::new(file)))),
        ));
    }
    beside(&format!("{}  ", paint(BOLD, clean(&trial.id))), indent, lines)
}
